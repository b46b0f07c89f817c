//! Beside `bgolly`, and on Golly's own patterns where Debian's `golly` package puts them.

use std::{collections::BTreeMap, fmt::Write, fs, path::Path, process::Command};

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use cellarium_engine::{MemoryLimit, Rule, Stepper, Universe};
use cellarium_formats::{Export, Overrides, Pattern, PatternFile, Tables};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select, subsequence},
};
use walkdir::WalkDir;

use crate::{later, shape, tables::Disk, try_open, universe};

const COLLECTION: &str = "/usr/share/golly/Patterns";
const RULES: &str = "/usr/share/golly/Rules/";

/// `bgolly`, set to advance `file` under a rule like `rule`, whose table may be in `rules`.
fn bgolly(
    file: &Path,
    rule: &Rule,
    rules: &str,
    generations: u64,
    output: Option<&Path>,
) -> Command {
    let algorithm = match rule {
        Rule::Ranged(_) => "Larger than Life",
        Rule::Table(table) if ["JvN29", "Nobili32", "Hutton32"].contains(&table.name()) => "JvN",
        Rule::Table(_) => "RuleLoader",
        _ if rule.states() > 2 => "Generations",
        _ if file.to_string_lossy().contains(".mc")
            && !file.to_string_lossy().ends_with(".mcl") =>
        {
            "HashLife"
        }
        _ => "QuickLife",
    };
    let mut command = Command::new("bgolly");
    command.args(["-a", algorithm, "-s", rules, "-m", &generations.to_string()]);
    command.args(output.into_iter().flat_map(|path| [Path::new("-o"), path])).arg(file);
    command
}

/// The population on the last line, which reads `50: 1,234`.
fn population(mut bgolly: Command) -> Option<u128> {
    let printed = String::from_utf8(bgolly.output().unwrap().stdout).ok()?;
    printed.lines().last()?.split_once(": ")?.1.trim().replace(',', "").parse().ok()
}

#[test]
#[ignore = "needs Debian's golly package"]
fn every_file_of_the_collection_runs_as_in_bgolly_or_is_a_script() {
    let (mut alike, mut others) = (0, BTreeMap::<String, Vec<String>>::new());
    let files = WalkDir::new(COLLECTION).sort_by_file_name().into_iter().map(Result::unwrap);
    for entry in files.filter(|entry| entry.file_type().is_file()) {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        let tables =
            Tables { installed: vec![RULES.into()], files: Some(&Disk), ..Tables::default() };
        let limit = MemoryLimit::DEFAULT;
        let file = PatternFile::decode(&fs::read(path).unwrap(), limit).unwrap();
        let world = match file
            .pattern_among(&tables, limit, &mut Vec::new())
            .and_then(|it| it.universe(limit))
        {
            Ok(world) => world,
            Err(error) => {
                others.entry(error.to_string()).or_default().push(name);
                continue;
            }
        };
        // `bgolly` opens no zip file.
        let folder = tempfile::tempdir().unwrap();
        let (mut path, mut rules) = (path.to_owned(), RULES.to_owned());
        if let Some(inner) = file.name_in_zip() {
            zip::ZipArchive::new(fs::File::open(&path).unwrap()).unwrap().extract(&folder).unwrap();
            path = folder.path().join(inner);
            let is_its_rule = |it: &walkdir::DirEntry| {
                it.path().file_stem().is_some_and(|stem| *stem == *world.rule().to_string())
            };
            let own = WalkDir::new(&folder)
                .into_iter()
                .flatten()
                .filter(|it| it.file_type().is_file())
                .find(is_its_rule);
            rules = own.map_or(rules, |own| format!("{}/", own.path().parent().unwrap().display()));
        }
        match population(bgolly(&path, world.rule(), &rules, world.generation() + 50, None)) {
            theirs if theirs == Some(later(50, world).population()) => alike += 1,
            _ => others.entry("differs".to_owned()).or_default().push(name),
        }
    }
    println!("{alike} are alike, and these are not: {others:#?}");
    assert!(others.keys().all(|cause| cause.contains("script")) && alike >= 345, "{alike}");
}

/// The text of a table with every kind of neighbourhood, symmetry and variable.
fn table() -> impl Strategy<Value = String> {
    const KINDS: [(&str, usize, &[&str]); 4] = [
        ("vonNeumann", 5, &["rotate4", "rotate4reflect", "reflect_horizontal"]),
        (
            "Moore",
            9,
            &["rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"],
        ),
        ("hexagonal", 7, &["rotate2", "rotate3", "rotate6", "rotate6reflect"]),
        ("oneDimensional", 3, &["reflect"]),
    ];
    let lines = vec(vec(any::<Index>(), 10), 5..25);
    let choices = vec(subsequence(vec![0, 1, 2, 3], 1..=4).prop_shuffle(), 3);
    (select(&KINDS), any::<Index>(), choices, lines).prop_map(
        |((ring, cells, symmetries), symmetry, choices, lines)| {
            let symmetry = *symmetry.get(&[symmetries, &["none", "permute"]].concat());
            let mut text = format!(
                "@RULE Random\n@TABLE\nn_states:4\nneighborhood:{ring}\nsymmetries:{symmetry}\n"
            );
            for (name, states) in ["y", "x", "z"].iter().zip(choices) {
                writeln!(
                    text,
                    "var {name}={{{}}}",
                    format!("{states:?}").replace(['[', ']', ' '], "")
                )
                .unwrap();
            }
            (0..cells).for_each(|cell| writeln!(text, "var any{cell}={{0,1,2,3}}").unwrap());
            writeln!(text, "{}0", "0,".repeat(cells)).unwrap();
            // Golly spells every permutation out, which takes it minutes unless most neighbours are alike.
            let free = if symmetry == "permute" { 5 } else { cells };
            for line in lines {
                let word = |cell: usize| match *line[cell]
                    .get(&["0", "1", "2", "x", "y", "z", "", "", ""])
                {
                    _ if cell >= free => "0".to_owned(),
                    "" => format!("any{cell}"),
                    word => word.to_owned(),
                };
                let inputs: Vec<_> = (0..cells).map(word).collect();
                let outputs = [&inputs[..], &["1", "2", "3"].map(String::from)].concat();
                writeln!(text, "{},{}", inputs.join(","), line[9].get(&outputs)).unwrap();
            }
            text
        },
    )
}

/// The text of a tree of three states, which leaves empty space empty.
fn tree() -> impl Strategy<Value = String> {
    (select(&[4, 8]), vec(0..4_usize, 9 * 4 * 3)).prop_map(|(neighbours, choices)| {
        let mut text = format!(
            "@RULE Random\n@TREE\nnum_states=3\nnum_neighbors={neighbours}\nnum_nodes={}\n",
            4 * neighbours + 1
        );
        for (node, choices) in choices.chunks(3).enumerate().take(4 * neighbours + 1) {
            let entry = |state: usize| match (
                node / 4,
                if node % 4 == 0 && state == 0 { 0 } else { choices[state] },
            ) {
                (0, choice) => choice % 3,
                (level, choice) => 4 * (level - 1) + choice,
            };
            writeln!(text, "{} {} {} {}", node / 4 + 1, entry(0), entry(1), entry(2)).unwrap();
        }
        text
    })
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
    let run = bgolly(&from, world.rule(), RULES, 25, Some(&to)).output().unwrap();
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
        grid in select(&["", "", ":T70,30", ":P71,33", ":K70,31*", ":K73*,30", ":C70,33", ":S71", ":T70+9,30", ":T70,31-4", ":K70*+1,30", ":K71,30*+1"]),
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
    fn random_tables_and_trees_equal_bgolly(
        rule in prop_oneof![3 => table(), 1 => tree()],
        grid in select(&["", "", ":T20,14", ":P21,13", ":K20*+1,14", ":C20,14", ":S20", ":T20-3,14", ":T0,13", ":P20,0"]),
        cells in vec(select(&[".", ".", "A", "B"]), 18 * 12),
        extension in select(&["rle", "mc"]),
    ) {
        let rows: Vec<_> = cells.chunks(18).map(<[_]>::concat).collect();
        let text = format!("x = 18, y = 12, rule = Random{grid}\n{}!\n", rows.join("$"));
        let (pattern, mut ours, _) = try_open(format!("{text}{rule}")).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let [from, to, table] = [&format!("from.{extension}"), "to.rle", "Random.rule"].map(|name| folder.path().join(name));
        let exported = Export::Macrocell.write(&pattern, &ours, &mut Vec::new()).unwrap();
        fs::write(&from, if extension == "mc" { exported } else { text }).and(fs::write(table, &rule)).unwrap();
        let run = bgolly(&from, ours.rule(), &format!("{}/", folder.path().display()), 12, Some(&to)).output().unwrap();
        let theirs = universe(&(fs::read_to_string(to).unwrap_or_else(|_| panic!("{run:?}")) + &rule));
        prop_assert_eq!(shape(&later(12, ours.clone())), shape(&theirs));
        let mut stepper = Stepper::default();
        while ours.can_leap() && let most @ 1.. = 12 - ours.generation() {
            stepper.leap(&mut ours, most).unwrap();
        }
        prop_assert!(!ours.can_leap() || shape(&ours) == shape(&theirs));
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
        prop_assert_eq!(theirs.population(), ours.volume() - ours.population());
        prop_assert_eq!(shape(&as_golly_would), shape(&theirs));
    }

    #[test]
    #[ignore = "needs Debian's golly package"]
    fn larger_than_life_worlds_equal_bgolly(rule in ranged(), grid in select(&["", ":T70,30", ":P71,33"]), seed: u64) {
        let (ours, theirs) = run_both(&rule, grid, seed);
        prop_assert_eq!((shape(&ours), ours.rule()), (shape(&theirs), theirs.rule()));
    }
}
