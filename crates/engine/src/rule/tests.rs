use proptest::prelude::*;

use super::*;
use crate::{Counts, Neighbourhood};

#[test]
fn every_spelling_is_written_back_in_one_form() {
    for (text, written) in [
        ("B3/S23", "B3/S23"),
        (" b 3 / s 32 ", "B3/S23"),
        ("B2/S/C3", "B2/S/C3"),
        ("B2/S34H", "B2/S34H"),
        ("B1/S1/C4V", "B1/S1/C4V"),
        ("B03/SV", "B03/SV"),
        ("B3S23", "B3/S23"),
        ("B1S1357G100", "B1/S1357/C101"),
        ("B3S23G1", "B3/S23"),
        ("S23/B3", "B3/S23"),
        ("23/3", "B3/S23"),
        ("345/2/4", "B2/S345/C4"),
        ("/2/3", "B2/S/C3"),
        ("1/1/4V", "B1/S1/C4V"),
        ("B2/S/G3", "B2/S/C3"),
        ("B2/S/3", "B2/S/C3"),
        ("g4b2s345", "B2/S345/C4"),
        ("B234", "B234/S"),
        ("B3_S23", "B3/S23"),
        ("B/S", "B/S"),
        ("4/4/5/M", "4/4/5/M"),
        ("9-26/5-7,12-13,15/5/M", "9-26/5-7,12-13,15/5/M"),
        ("4–7/6–8/10/m", "4-7/6-8/10/M"),
        ("/1/2/N", "/1/2/N"),
        ("/1/2/VN", "/1/2/N"),
        ("/1/2/V", "/1/2/N"),
        ("/1/2/F", "/1/2/N"),
        ("12/10/2/E", "12/10/2/E"),
        ("3,2/8/2/C", "2-3/8/2/C"),
        ("//2/H", "//2/H"),
        ("4/4/M", "4/4/2/M"),
        ("B4/S4/C5/M", "4/4/5/M"),
        ("B5/S4,5", "4-5/5/2/M"),
        ("B13-14/S13", "13/13-14/2/M"),
        ("3D4,5/5", "4-5/5/2/M"),
        ("3D12/13", "12/13/2/M"),
        ("3D0..6/1,3F", "0-6/1,3/2/N"),
        ("3D4/3H", "4/3/2/H"),
        ("4555", "4-5/5/2/M"),
        ("B2-a/S12", "B2-a/S12"),
        ("b2CEIKN s12", "B2-a/S12"),
        ("B2S2C3", "B2/S2c3"),
        ("12/2-a/5", "B2-a/S12/C5"),
        ("B3/S2aceikn3", "B3/S23"),
        ("mapARYXfw==/C3", "MAPARYXfw/3"),
        ("MAP/////w", "MAP/////w"),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("R5,C2,S33-57,B34-45", "R5,C0,M0,S33..57,B34..45,NM"),
        ("r2,c3,s9,2-4,5,b,nc", "R2,C3,S2-5,9,B,NC"),
        ("R2,C0,M1,S3,5,B4,NN", "R2,C2,S2,4,B4,NN"),
        ("life", "B3/S23"),
        ("Day & Night", "B3678/S34678"),
        ("brian’s brain", "B2/S/C3"),
        ("4/4/5/Moore", "4/4/5/M"),
        ("0-6/1,3/2/von Neumann", "0-6/1,3/2/N"),
        ("B3/S23/Moore", "B3/S23"),
        ("B13/S13/vonNeumann", "B13/S13V"),
        ("B4/S4,5/C5/Moore", "4-5/4/5/M"),
        ("b03s23  Emulated", "B03/S23 emulated"),
        ("AntiLife emulated", "B0123478/S01234678 emulated"),
        ("DryLife", "B37/S23"),
        ("WalledCities", "B45678/S2345"),
        ("ebb_and_flow", "B36/S012478/C18"),
        ("Crystal Growth 1", "0-6/1,3/2/N"),
        ("Coral 3D", "5-8/6-7,9,12/4/M"),
    ] {
        let read = text.parse::<Rule>().map(|rule| rule.to_string());
        assert_eq!(read.as_deref(), Ok(written), "{text}");
    }
}

#[test]
fn a_text_with_two_readings_says_which_was_taken() {
    let solid = |text| Rule::read(text, Some(Dimensions::Three)).unwrap();
    assert_eq!(solid("B3/S23").rule.to_string(), "2-3/3/2/M");
    assert!(matches!(solid("B3/S23").ambiguity, Some(Ambiguity::DigitByDigit(_))));
    assert_eq!(solid("B3/S23/M").rule.to_string(), "23/3/2/M");
    assert_eq!(solid("4/4/5").ambiguity, None);
    assert_eq!(solid("B2/S34H").rule.dimensions(), Dimensions::Two);
    assert_eq!(solid("Coral").rule.dimensions(), Dimensions::Three);
    let waiting = Rule::read("B2SG3", None).unwrap();
    assert!(matches!(waiting.ambiguity, Some(Ambiguity::WaitNotStates(_))));
    assert_eq!(Rule::read("Coral", None).unwrap().ambiguity, Some(Ambiguity::SharedName("Coral")));
}

#[test]
fn a_flat_pattern_stays_flat_whatever_parts_its_counts() {
    let flat = |text| Rule::read_flat(text).map(|reading| reading.rule.to_string());
    for (text, written) in [
        ("B2-3/S", "B23/S"),
        ("B36/S2–3:T9,9", "B36/S23"),
        ("2,3/3", "B3/S23"),
        ("B2/S3,4H", "B2/S34H"),
        ("B3/S1..5/C14", "B3/S12345/C14"),
        ("B2-c/S12", "B2-c/S12"),
        ("B2-3/S2e", "B23/S2e"),
        ("1-2/1,3/5/N", "1-2/1,3/5/N"),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("4-7/6-8/10/M", "4-7/6-8/10/M"),
        ("3D4,5/5", "4-5/5/2/M"),
    ] {
        assert_eq!(flat(text).as_deref(), Ok(written), "{text}");
    }
    for text in ["B3/S2-4", "B5,12/S4"] {
        assert_eq!(flat(text).unwrap_err().fault, RuleFault::ListInDoubt, "{text}");
    }
}

#[test]
fn errors_point_at_the_fault() {
    for (text, culprit, mentions) in [
        ("B3/S2 39", "9", "count of 9"),
        ("B5/S1V", "5", "4 neighbours"),
        ("4-27/4/5/M", "27", "26 neighbours"),
        ("7-4/4/5/M", "7-4", "backwards"),
        ("4-/4/5/M", "-", "missing"),
        ("4,/4/5/M", ",", "missing"),
        ("4/4/1/M", "1", "2 to 256"),
        ("4/4/99999999999/M", "99999999999", "2 to 256"),
        ("4/4/5/Q", "Q", "neighbourhood"),
        ("B3S23G256", "256", "1 to 255"),
        ("B3/B4", "B4", "twice"),
        ("B3/S2é", "é", "no meaning"),
        ("B2z/S12", "z", "letters are aceikn"),
        ("B2a/S8c", "c", "no letters"),
        ("B2a/S1V", "a", "4 or 6 neighbours"),
        ("MAPAAAA", "MAPAAAA", "86, 22 or 6"),
        ("MAPAA?AAA", "?", "no meaning"),
        ("R501,C0,M1,S1..2,B3..4,NM", "501", "limit of 1 to 500"),
        ("R1,C0,M0,S1..9,B3..4,NM", "1..9", "0 to 8"),
        ("R2,C0,M0,S5..4,B3..4,NM", "5..4", "ascend"),
        ("R2,C2,S5,B3,NX", "NX", "NM, NN or NC"),
        ("R2,C2,S5", "R2,C2,S5", "both S and B"),
        ("W110", "W110", "one-dimensional"),
        ("B3/S23:T30,20", ":T30,20", "suffix"),
        ("B3/S23|B2/S", "B3/S23|B2/S", "alternating"),
        ("B3/S23;B2/S", ";", "no meaning"),
        ("B45/S34L", "B45/S34L", "triangles"),
        ("B3/S23Super", "B3/S23Super", "Super rules"),
        ("B3/S23/D", "B3/S23/D", "deficient"),
        ("R1/T3/C3/NM", "R1/T3/C3/NM", "cyclic"),
        ("MS,D0;8;4", "MS,D0;8;4", "Margolus"),
        ("B3/S23 emulated", " emulated", "birth on 0"),
        ("Codd", "Codd", "Codd"),
        ("Hihglife", "Hihglife", "did you mean HighLife?"),
        ("23", "23", "one list"),
        ("", "", "empty"),
    ] {
        let error = text.parse::<Rule>().unwrap_err();
        assert_eq!(&text[error.span.clone()], culprit, "{text}");
        assert!(error.to_string().contains(mentions), "{text}: {error}");
    }
}

#[test]
fn a_suffix_gives_the_size_and_the_boundary_or_is_refused_by_name() {
    let grid = |suffix| {
        Rule::read_with_grid(&format!("Life{suffix}"), None).map(|reading| reading.grid.unwrap())
    };
    for (suffix, size, boundary) in [
        (":T30,20", "30x20", "torus"),
        (":P30,20", "30x20", "box"),
        (":K30,20*", "30x20", "klein"),
        (":K30*,20", "30x20", "klein-x"),
        (":C30,20", "30x20", "cross"),
        (":S30", "30x30", "sphere"),
    ] {
        let grid = grid(suffix).unwrap();
        let written = [grid.size().to_string(), grid.boundary().to_string(), grid.to_string()];
        assert_eq!(written, [size, boundary, suffix]);
    }
    assert_eq!(grid(": t 7"), grid(":T7,7"));
    for (suffix, mentions) in [
        (":T30+1,20", "shift"),
        (":T0,20", "endless"),
        (":S3,4", ":S30"),
        (":T9999999999", "limit"),
    ] {
        assert!(grid(suffix).unwrap_err().to_string().contains(mentions), "{suffix}");
    }
}

#[test]
fn a_count_taken_in_part_is_marked_and_switches_on_whole() {
    let Ok(Rule::NonTotalistic(rule)) = "B2-a3/S12".parse() else { panic!("it is isotropic") };
    assert_eq!([rule.birth().wholly, rule.birth().partly].map(Counts::digits), ["3", "2"]);
    assert_eq!(rule.with_birth_toggled(2).to_string(), "B23/S12");
    assert_eq!(rule.with_survival_toggled(2).to_string(), "B2-a3/S1");
}

#[test]
fn the_sentence_says_what_the_rule_does() {
    let sentence = |text: &str| text.parse::<Rule>().unwrap().sentence();
    assert_eq!(
        sentence("Life"),
        "A cell is born with 3 of its 8 neighbours alive, survives with 2 or 3, and otherwise dies at once."
    );
    assert_eq!(
        sentence("/1,3-5/10/N"),
        "A cell is born with 1 or 3 to 5 of its 6 face neighbours alive, never survives, and fades for 8 generations."
    );
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(20_000))]

    #[test]
    fn no_text_panics(text in "(3D|MAP|R2,|R1,S,B|B3:)?[0-9BSCGMVNHKTfea/_,.:*=é –-]{0,10}") {
        if let Err(error) = Rule::read_with_grid(&text, None) {
            prop_assert!(text.get(error.span).is_some());
        }
    }

    #[test]
    fn no_continuous_text_panics(text in "(lenia|smoothlife) ([RTmsbd]=?[0-9/,.e=é –-]{0,5}){0,4}") {
        if let Err(error) = Rule::read_with_grid(&text, None) {
            prop_assert!(text.get(error.span).is_some());
        }
    }

    #[test]
    fn what_is_written_reads_back(index in 0..8_usize, birth: u32, survival: u32, states in 2..=256_u16) {
        let neighbourhood = [Dimensions::Two, Dimensions::Three].map(Neighbourhood::all).concat()[index];
        let counts = |set: u32| (0..27).filter(|n| set >> n & 1 == 1).collect::<Counts>();
        let rule = Rule::from(LifeRule::new(neighbourhood, counts(birth), counts(survival), states));
        if let Some(bsg) = rule.as_life().and_then(LifeRule::to_bsg) {
            prop_assert_eq!(bsg.parse(), Ok(rule.clone()));
        }
        prop_assert_eq!(rule.to_string().parse(), Ok(rule));
    }
}
