//! Beside `bgolly`, and on Golly's own patterns where Debian's `golly` package puts them.

use std::{collections::BTreeMap, fs, path::Path, process::Command};

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use cellarium_engine::{MemoryLimit, Rule, Universe};
use cellarium_formats::{Export, Notice, Overrides, Pattern};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{select, subsequence},
};
use walkdir::WalkDir;

use crate::{later, shape, try_open};

const COLLECTION: &str = "/usr/share/golly/Patterns";

/// `bgolly`, set to advance `file` under a rule like `rule`.
fn bgolly(file: &Path, rule: &Rule, generations: u64, output: Option<&Path>) -> Command {
    let algorithm = match rule {
        Rule::Ranged(_) => "Larger than Life",
        _ if rule.states() > 2 => "Generations",
        _ if file.to_string_lossy().contains(".mc")
            && !file.to_string_lossy().ends_with(".mcl") =>
        {
            "HashLife"
        }
        _ => "QuickLife",
    };
    let mut command = Command::new("bgolly");
    command.args(["-a", algorithm, "-m", &generations.to_string()]);
    command.args(output.into_iter().flat_map(|path| [Path::new("-o"), path])).arg(file);
    command
}

/// The population on the last line, which reads `50: 1,234`.
fn population(mut bgolly: Command) -> Option<u64> {
    let printed = String::from_utf8(bgolly.output().unwrap().stdout).ok()?;
    printed.lines().last()?.split_once(": ")?.1.trim().replace(',', "").parse().ok()
}

#[test]
#[ignore = "needs Debian's golly package"]
fn the_collection_runs_as_in_bgolly_or_is_refused_by_cause() {
    let (mut alike, mut others) = (0, BTreeMap::<String, Vec<String>>::new());
    let files = WalkDir::new(COLLECTION).sort_by_file_name().into_iter().map(Result::unwrap);
    for file in files.filter(|entry| entry.file_type().is_file()) {
        let (path, name) = (file.path(), file.file_name().to_string_lossy().into_owned());
        let (_, world, notices) = match try_open(fs::read(path).unwrap()) {
            Ok(opened) => opened,
            Err(error) => {
                others.entry(error.to_string()).or_default().push(name);
                continue;
            }
        };
        let theirs = population(bgolly(path, world.rule(), world.generation() + 50, None));
        if theirs == Some(later(50, world).population()) {
            alike += 1;
            continue;
        }
        let excuse = notices.iter().find(|notice| matches!(notice, Notice::History(_)));
        others
            .entry(excuse.map_or("differs".to_owned(), Notice::to_string))
            .or_default()
            .push(name);
    }
    others.iter().for_each(|(cause, names)| println!("{cause}: {names:?}"));
    println!("{alike} are alike");
    assert_eq!(others.get("differs"), None);
    assert!(alike >= 225, "{alike}");
}

fn with_states(rule: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (rule, select(&["", "", "/3", "/7"])).prop_map(|(rule, states)| rule + states)
}

fn isotropic() -> impl Strategy<Value = String> {
    let list = || {
        let letters = ["ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce"];
        let counts = letters
            .map(|letters| subsequence(letters.chars().collect::<Vec<_>>(), 0..=letters.len()));
        counts.prop_map(|counts| {
            let taken = (1..).zip(counts).filter(|(_, letters)| !letters.is_empty());
            taken
                .map(|(count, letters)| format!("{count}{}", String::from_iter(letters)))
                .collect::<String>()
        })
    };
    with_states((list(), list()).prop_map(|(birth, survival)| format!("B{birth}/S{survival}")))
}

fn hexagonal() -> impl Strategy<Value = String> {
    let shapes = vec!["1", "2o", "2m", "2p", "3o", "3m", "3p", "4o", "4m", "4p", "5", "6"];
    let list = || subsequence(shapes.clone(), 0..=shapes.len()).prop_map(|taken| taken.concat());
    with_states((list(), list()).prop_map(|(birth, survival)| format!("B{birth}/S{survival}")))
        .prop_map(|rule| rule + "H")
}

fn map() -> impl Strategy<Value = String> {
    with_states(select(&[4, 16, 64]).prop_flat_map(|bytes| vec(any::<u8>(), bytes)).prop_map(
        |mut bits| {
            // The first bit is birth on 0.
            bits[0] &= 0x7f;
            format!("MAP{}", BASE64_STANDARD_NO_PAD.encode(bits))
        },
    ))
}

fn ranged() -> impl Strategy<Value = String> {
    (
        1..12_u32,
        select(&[0, 3, 6]),
        0..2,
        select(&["M", "N", "C"]),
        [0.1..0.5, 0.1..0.5, 0.1..0.5, 0.1..0.5],
    )
        .prop_map(|(range, states, middle, reach, shares)| {
            let [s, more_s, b, more_b] =
                shares.map(|share: f64| (share * f64::from(2 * range * (range + 1))) as u32);
            format!(
                "R{range},C{states},M{middle},S{s}..{},B{}..{},N{reach}",
                s + more_s,
                b.max(1),
                b.max(1) + more_b
            )
        })
}

/// Writes a random world as RLE, and has both programs advance it.
fn run_both(rule: &str, grid: &str, seed: u64) -> (Universe, Universe) {
    let start = format!(
        "(rule: \"Life\", size: [70, 30], boundary: Open, cells: [Random(size: [66, 21], seed: {seed}, at: [1, 2], density: 0.35)])"
    );
    let overrides = Overrides { rule: Some(format!("{rule}{grid}")), ..Default::default() };
    let pattern =
        overrides.apply(try_open(start).unwrap().0, MemoryLimit::DEFAULT, &mut Vec::new()).unwrap();
    // Once it has grown, it no longer lies in the middle.
    let world = later(3, pattern.universe(MemoryLimit::DEFAULT).unwrap()).at_generation(0);
    let folder = tempfile::tempdir().unwrap();
    let [from, to] = ["from.rle", "to.rle"].map(|name| folder.path().join(name));
    fs::write(&from, Export::Rle.write(&pattern, &world, &mut Vec::new()).unwrap()).unwrap();
    let run = bgolly(&from, world.rule(), 25, Some(&to)).output().unwrap();
    let theirs = try_open(fs::read(to).unwrap_or_else(|_| panic!("{run:?}"))).unwrap().1;
    (later(25, world), theirs)
}

/// Rules with birth on 0, with and without survival in a full world.
fn birth_on_0() -> impl Strategy<Value = String> {
    let named = [
        "B0123478/S01234678",
        "B013568/S01",
        "B0124-k/S1c25",
        "B02ce3/S2-a48",
        "B02/S34H",
        "B01/S24V",
    ];
    let map = vec(any::<u8>(), 64).prop_map(|mut bits| {
        bits[0] |= 0x80;
        format!("MAP{}", BASE64_STANDARD_NO_PAD.encode(bits))
    });
    prop_oneof![3 => select(named.to_vec()).prop_map(String::from), 1 => map]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(300))]

    #[test]
    #[ignore = "needs Debian's golly package"]
    fn nearest_neighbour_worlds_equal_bgolly(
        rule in prop_oneof![isotropic(), map(), select(&["B3/S23", "B2/S345/C4", "B2/S34H", "B13/S012V"]).prop_map(String::from)],
        grid in select(&["", "", ":T70,30", ":P71,33", ":K70,31*", ":K73*,30", ":C70,33", ":S71"]),
        seed: u64,
    ) {
        let (ours, theirs) = run_both(&rule, grid, seed);
        prop_assert_eq!((shape(&ours), ours.size(), ours.boundary()), (shape(&theirs), theirs.size(), theirs.boundary()));
    }

    #[test]
    #[ignore = "needs Debian's golly package"]
    fn wolfram_and_hexagonal_worlds_equal_bgolly(
        rule in prop_oneof![(0..128).prop_map(|half| format!("W{}", 2 * half)), hexagonal()],
        grid in select(&["", ":T70,30", ":P71,33"]),
        seed: u64,
    ) {
        let (ours, theirs) = run_both(&rule, grid, seed);
        prop_assert_eq!(shape(&ours), shape(&theirs));
    }

    #[test]
    #[ignore = "needs Debian's golly package"]
    fn emulated_worlds_equal_bgolly(
        rule in birth_on_0(),
        grid in select(&["", "", ":T70,30", ":P71,33", ":K70,31*", ":C70,33", ":S71"]),
        seed: u64,
    ) {
        let (ours, theirs) = run_both(&format!("{rule} emulated"), grid, seed);
        prop_assert_eq!((shape(&ours), ours.rule()), (shape(&theirs), theirs.rule()));
    }

    #[test]
    #[ignore = "needs Debian's golly package"]
    fn bgolly_shows_what_differs_from_the_background_of_a_world_as_written(
        rule in birth_on_0(),
        grid in select(&[":T70,30", ":K70,31*", ":C70,33", ":S71"]),
        seed: u64,
    ) {
        let (ours, theirs) = run_both(&rule, grid, seed);
        // The background is on at any odd generation.
        let rewritten = Export::Rle.write(&Pattern::new(ours.rule().clone()), &ours, &mut Vec::new()).unwrap();
        let as_golly_would = try_open(rewritten.replace("#CELLARIUM", "#C")).unwrap().1;
        prop_assert_eq!(theirs.population(), ours.volume() as u64 - ours.population());
        prop_assert_eq!(shape(&as_golly_would), shape(&theirs));
    }

    #[test]
    #[ignore = "needs Debian's golly package"]
    fn larger_than_life_worlds_equal_bgolly(rule in ranged(), grid in select(&["", ":T70,30", ":P71,33"]), seed: u64) {
        let (ours, theirs) = run_both(&rule, grid, seed);
        prop_assert_eq!((shape(&ours), ours.rule()), (shape(&theirs), theirs.rule()));
    }
}
