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
        ("R2,C2,S2-3,5,B3,n+", "R2,C2,S2-3,5,B3,N+"),
        ("R2,C0,S2-3,B3,N#", "R2,C0,M0,S2..3,B3..3,N#"),
        ("R2,C0,M1,S2..3,B3..3,N@891891h", "R2,C0,M1,S2..3,B3..3,N@891891H"),
        ("R1,C2,S,B3,NW010203040889010203", "R1,C2,S,B3,NW010203040889010203"),
        ("R1,C2,S,B3,NW010203048087010203", "R1,C2,S,B3,NW12340f123"),
        ("R1,C3,S,B3,NW123401323,B1Cl", "R1,C3,S,B3,NW123401323,b1cL"),
        ("R1,NW111101111,S2-3,B3", "R1,C0,M0,S2..3,B3..3,NW111101111"),
        ("R1,C0,M1,S9..9,B3..9,NW111101111", "R1,C2,S,B3-8,NW111101111"),
        ("r2b4t5s4t7", "R2,C0,M1,S4..7,B4..5,NM"),
        ("g3r2b4t5s4t7", "R2,C3,M1,S4..7,B4..5,NM"),
        ("w22", "W22"),
        ("W0", "W0"),
        ("W254", "W254"),
        ("B2o3m/S2-p34H", "B2o3m/S2-p34H"),
        ("b2mos2omp34-mp5h", "B2-p/S234o5H"),
        ("12m3o4m5/2o3-o4m/5H", "B2o3-o4m/S12m3o4m5/C5H"),
        ("g3b2o6s2-o34m56h", "B2o6/S2-o34m56/C3H"),
        ("B2omp/S34H", "B2/S34H"),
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
        ("B2a/S1V", "a", "4 neighbours"),
        ("B2a/S1H", "a", "letters are omp"),
        ("B2o/S5oH", "o", "no letters"),
        ("B2o/S7H", "7", "6 neighbours"),
        ("MAPAAAA", "MAPAAAA", "86, 22 or 6"),
        ("MAPAA?AAA", "?", "no meaning"),
        ("R501,C0,M1,S1..2,B3..4,NM", "501", "limit of 1 to 500"),
        ("R1,C0,M0,S1..9,B3..4,NM", "1..9", "0 to 8"),
        ("R2,C0,M0,S5..4,B3..4,NM", "5..4", "ascend"),
        ("R2,C2,S5,B3,NQ", "NQ", "M N C 2"),
        ("R51,C2,S5,B3,NG", "51", "limit of 1 to 50"),
        ("R251,C2,S5,B3,NL", "251", "limit of 1 to 250"),
        ("R2,C2,S9,B3,N+", "9", "0 to 8"),
        ("R2,C2,S5,B3,N@8918", "@8918", "has 6 hexadecimal digits"),
        ("R1,C2,S5,B3,NW", "W", "9 or 18"),
        ("R1,C2,S5,B3,NW1111z1111", "z", "no meaning"),
        ("R1,C3,S5,B3,NW111101111,01", "01", "3 states"),
        ("r2b4t5s4t26", "4t26", "0 to 25"),
        ("r2b4ts4t7", "t", "missing"),
        ("R2,C2,S5", "R2,C2,S5", "both S and B"),
        ("W31", "31", "odd"),
        ("W256", "256", "W0 to W254"),
        ("B3/S23:T30,20", ":T30,20", "suffix"),
        ("B3/S23|B2/S", "B3/S23|B2/S", "alternating"),
        ("B3/S23;B2/S", ";", "no meaning"),
        ("B45/S34L", "B45/S34L", "triangles"),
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
        (":T30+7,20", "30x20", "torus-x+7"),
        (":T30,20-3", "30x20", "torus-y-3"),
        (":K30,20*+1", "30x20", "klein+1"),
        (":K30*+1,20", "30x20", "klein-x+1"),
        (":T0,20", "", "tube-0x20"),
        (":P30,0", "", "strip-30x0"),
    ] {
        let grid = grid(suffix).unwrap();
        let written = [
            grid.size().map(|it| it.to_string()).unwrap_or_default(),
            grid.boundary().to_string(),
            grid.to_string(),
        ];
        assert_eq!(boundary.parse(), Ok(grid.boundary()));
        assert_eq!(written, [size, boundary, suffix]);
    }
    assert_eq!(grid(": t 7"), grid(":T7,7"));
    assert_eq!([grid(":T7+9,7"), grid(":K7*+1,7")], [grid(":T7+2,7"), grid(":K7*,7")]);
    assert_eq!(Rule::read_with_grid("Life:T0,0", None).unwrap().grid, None);
    for (suffix, mentions) in [
        (":T30+1,20+1", ":T30+5,20"),
        (":P30+1,20", ":T30+5,20"),
        (":T30+1,0", ":T0,20"),
        (":K0,20", ":T0,20"),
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

fn arranged(text: &str) -> NonTotalisticRule {
    let Ok(Rule::NonTotalistic(rule)) = text.parse() else { panic!("{text} goes by arrangement") };
    rule
}

#[test]
fn a_hexagonal_letter_takes_the_shapes_of_its_name() {
    // From the north-west, clockwise.
    let ring = [0o400, 0o200, 0o010, 0o001, 0o002, 0o040];
    for (letter, alive) in [
        ("2o", "001100"),
        ("2m", "010100"),
        ("2p", "010010"),
        ("3o", "100011"),
        ("3m", "011010"),
        ("3p", "010101"),
        ("4o", "110011"),
        ("4m", "101011"),
        ("4p", "101101"),
    ] {
        let square: usize = alive.chars().zip(ring).filter(|it| it.0 == '1').map(|it| it.1).sum();
        let rule = arranged(&format!("B{letter}/SH"));
        // The north-east and the south-west are not neighbours.
        assert!(rule.lives(square) && rule.lives(square | 0o104), "{letter}");
    }
}

#[test]
fn a_changed_rule_is_written_as_what_it_does() {
    for (text, form) in [("B2o3m/S2-p34/C3H", 'B'), ("W30", 'W')] {
        let rule = arranged(text);
        let children = (1..SQUARES).map(|square| rule.with_shape_toggled(square));
        assert!(
            children.clone().all(|it| it.to_string().starts_with(form) && !it.has_birth_on_0())
        );
        let switched =
            (0..=6).flat_map(|it| [rule.with_birth_toggled(it), rule.with_survival_toggled(it)]);
        for changed in children.chain(switched).chain([Rule::NonTotalistic(rule).with_states(5)]) {
            assert_eq!(changed.neighbourhood(), Some(rule.neighbourhood()));
            assert_eq!(changed.to_string().parse(), Ok(changed));
        }
    }
    let weighted: Rule = "R1,C3,S2,20,B3,NW111101111,013".parse().unwrap();
    let written = [2, 4].map(|states| weighted.clone().with_states(states).to_string());
    assert_eq!(written, ["R1,C0,M0,S2..2,B3..3,NW111101111,01", "R1,C4,S2,20,B3,NW111101111,0130"]);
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
    assert_eq!(
        sentence("W22"),
        "Each row is the next generation of the one above, by Wolfram's rule 22. Live cells stay, and a cell is born if the three above it are 100, 010 or 001."
    );
    assert_eq!(
        sentence("B2o/S2m34H"),
        "Where the 6 hexagonal neighbours are matters. A cell is born with some shapes of 2; survives with 3 or 4, or some shapes of 2; and otherwise dies at once."
    );
    assert_eq!(
        sentence("R2,C2,S2-3,5,B3,N+"),
        "A cell counts the 8 cells within 2 in its row and column, without itself. It is born with 3, survives with 2 to 3 or 5, and otherwise dies at once."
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
    fn no_ranged_or_hexagonal_text_panics(
        text in "R1,(C3,|M1,)?S[0-2]?,B[0-2]?,N[@WLG+]?([0-9a-f]{2}|[0-9a-f]{9})?[,0-9bchlé]{0,4}|g?[0-3]?r[0-2]?b[0-9]?t[0-9]?s[0-9]?t[0-9]?|W[0-9]{0,12}|B[0-7ompa/S-]{0,8}H",
    ) {
        match text.parse::<Rule>() {
            Ok(rule) => prop_assert_eq!(rule.to_string().parse(), Ok(rule)),
            Err(error) => prop_assert!(text.get(error.span).is_some()),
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
