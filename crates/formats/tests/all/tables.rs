//! Patterns under rule tables: finding the table, and carrying it.

use std::{
    fs,
    io::{self, Cursor, Write},
    path::{Path, PathBuf},
};

use cellarium_engine::{MemoryLimit, Rule, TableRule, Universe};
use cellarium_formats::{Export, Link, Overrides, PatternError, PatternFile, RuleFiles, Tables};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{assert_refused, later, try_open, universe};

const LIMIT: MemoryLimit = MemoryLimit::DEFAULT;
const SEED: &str = "x = 1, y = 1, rule = Spread\nA!\n";

/// A table under which a cell puts `state` to its east, and dies.
fn spreading(state: u8) -> String {
    format!("n_states:9\nneighborhood:vonNeumann\nsymmetries:none\n0,0,0,0,1,{state}\n100000\n")
}

fn rule_file(state: u8) -> String {
    format!("@RULE Spread\n\nIt says \"#hello\".\n@TABLE\n{}", spreading(state))
}

/// Which of the tables that [`spreading`] makes `world` is under.
fn spread_by(world: Universe) -> u8 {
    later(1, world).get(glam::I64Vec2::X)
}

pub(crate) struct Disk;

impl RuleFiles for Disk {
    fn read(&self, path: &Path) -> Option<io::Result<Vec<u8>>> {
        path.exists().then(|| fs::read(path))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
    }
}

fn open_among(tables: &Tables, text: &str) -> Result<Universe, PatternError> {
    PatternFile::decode(text.as_bytes(), LIMIT)?
        .pattern_among(tables, LIMIT, &mut Vec::new())?
        .universe(LIMIT)
}

#[test]
fn a_table_is_taken_from_the_nearest_place_and_a_missing_one_names_them_all() {
    let root = tempfile::tempdir().unwrap();
    let [beside, own, golly] = ["beside", "own", "golly"].map(|name| root.path().join(name));
    let pattern = beside.join("seed.rle");
    let mut tables = Tables {
        pattern: Some(&pattern),
        folders: vec![own.clone()],
        installed: vec![golly.clone()],
        files: Some(&Disk),
        ..Tables::default()
    };
    let missing = open_among(&tables, SEED).unwrap_err().to_string();
    for part in
        ["Spread.rule", beside.to_str().unwrap(), own.to_str().unwrap(), golly.to_str().unwrap()]
    {
        assert!(missing.contains(part), "{missing}");
    }
    let put = |folder: &Path, name: &str, text: String| {
        fs::create_dir_all(folder).and_then(|()| fs::write(folder.join(name), text)).unwrap()
    };
    let taken = |tables: &Tables| spread_by(open_among(tables, SEED).unwrap());
    put(&golly, "SPREAD.RULE", rule_file(2));
    assert_eq!(taken(&tables), 2);
    put(&own, "Spread.table", spreading(3).replace('\n', "\r\n"));
    assert_eq!(taken(&tables), 3);
    tables.given.push(TableRule::read(&rule_file(4), "Spread").unwrap());
    assert_eq!(taken(&tables), 4);
    put(&beside, "Spread.rule", format!("\u{feff}{}", rule_file(5)));
    assert_eq!(taken(&tables), 5);
    assert_eq!(spread_by(open_among(&tables, &format!("{SEED}{}", rule_file(6))).unwrap()), 6);

    // The person's file goes before a built-in rule of its name, but Golly's does not.
    let named =
        |name: &str| open_among(&tables, &SEED.replace("Spread", name)).unwrap().rule().states();
    put(&own, "Seeds.rule", rule_file(2));
    put(&golly, "WireWorld.rule", rule_file(2));
    assert_eq!([named("Seeds"), named("WireWorld")], [9, 4]);
    let saved = open_among(&tables, r#"(rule: "Seeds", size: [4, 4])"#).unwrap();
    assert_eq!(saved.rule().states(), 2);

    put(&beside, "Spread.rule", rule_file(9));
    let broken = open_among(&tables, SEED).unwrap_err().to_string();
    assert!(broken.contains("Spread.rule, line 8: there is no state 9"), "{broken}");
    assert!(open_among(&tables, &SEED.replace("Spread", "../own/Spread")).is_err());
}

#[test]
fn a_rule_may_come_before_its_cells_or_after_them_as_a_forum_has_it() {
    let rule = rule_file(3);
    let plain = universe(&format!("{SEED}{rule}"));
    for text in [
        format!("{rule}\n#C A seed\n{SEED}"),
        format!("[code]{SEED}[/code]\n[code]{rule}[/code]"),
        format!("{SEED}{rule}").lines().map(|line| format!("> {line}\r\n")).collect(),
    ] {
        assert_eq!(universe(&text), plain, "{text}");
    }
    assert_refused(
        &format!("{SEED}{}#", rule.replace("100000", "1,0,0,b,0,0")),
        "`b`",
        "1,0,0,b,0,0",
    );
    assert_refused(&format!("{rule}{}", SEED.replace("A!", "AJ!")), "state 10", "J");
    assert_eq!(universe(&rule).rule(), plain.rule());
}

#[test]
fn a_saved_world_its_link_and_its_rle_carry_the_table() {
    for grid in ["", ":T9+2,7", ":P0,5"] {
        let (pattern, world, _) = try_open(format!(
            "{}{}",
            SEED.replace("Spread", &format!("Spread{grid}")),
            rule_file(1)
        ))
        .unwrap();
        let world = later(12, world);
        for format in [Export::Ron, Export::Rle] {
            assert_eq!(universe(&format.write(&pattern, &world, &mut Vec::new()).unwrap()), world);
        }
        let Ok(Link::World(link)) = Link::to(&pattern.with_universe(&world), None) else {
            panic!("it is a world")
        };
        assert_eq!(link.unpack(None).unwrap().universe(LIMIT), Ok(world));
    }
}

#[test]
fn a_zip_gives_a_pattern_with_its_rule() {
    let zipped = |files: &[(&str, &str)]| {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in files {
            zip.start_file(*name, SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap().into_inner()
    };
    let (rule, pair) = (rule_file(7), SEED.replace("A!", "2A!"));
    let all = zipped(&[
        ("README", "Hi"),
        ("__MACOSX/._a.rle", "\0"),
        ("p/b.rle", &pair),
        ("p/a.rle", SEED),
        ("r/Spread.rule", &rule),
    ]);
    let (_, first, notices) = try_open(&all).unwrap();
    assert_eq!(spread_by(first), 7);
    assert!(notices[0].to_string().contains("has 2 patterns"), "{notices:?}");
    assert_eq!(
        PatternFile::decode(&all, LIMIT).unwrap().choices_in_zip(),
        ["p/a.rle", "p/b.rle"].map(Path::new)
    );
    let chosen = |choice| {
        PatternFile::decode_choosing(&all, Some(choice), LIMIT).map(|file| file.text().to_owned())
    };
    assert_eq!([chosen("2"), chosen("B")], [Ok(pair.clone()), Ok(pair)]);
    assert!(chosen("c").unwrap_err().to_string().contains("no such pattern"));
    let colours = ("LifeHistory.rule", "@RULE LifeHistory\n@COLORS\n1 9 9 9");
    let marked = zipped(&[colours, ("a.rle", "x = 1, y = 1, rule = LifeHistory\nC!")]);
    assert_eq!(try_open(marked).unwrap().1.rule().states(), 7);

    assert_eq!(
        try_open(zipped(&[("Old.table", &spreading(2))])).unwrap().1.rule().to_string(),
        "Old"
    );
    for (bytes, cause) in [
        (zipped(&[("run.lua", "local g = golly()")]), "script"),
        (zipped(&[("a.jpg", "")]), "no pattern"),
        (all[..all.len() - 30].to_vec(), "can't be unpacked"),
    ] {
        assert!(try_open(bytes).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn history_super_and_a_tube_give_gollys_populations() {
    for (text, generations, population) in [
        ("x = 3, y = 3, rule = B3/S23:T0,6\n3o$obo$obo!", 12, 16),
        ("x = 7, y = 9, rule = LifeHistory\n.A4.F$2.A3.F$3A3.F$6.F$6.F$6.F$6.F$6.F$6.F!", 40, 30),
        ("x = 4, y = 3, rule = LifeSuper\n.2AB$2AB$.C!", 10, 32),
    ] {
        assert_eq!(later(generations, universe(text)).population(), population, "{text}");
    }
}

#[test]
fn under_a_plain_rule_a_history_keeps_just_its_live_cells() {
    let plain = Overrides { rule: Some("Life".to_owned()), ..Overrides::default() };
    let marked = try_open("x = 6, y = 1, rule = LifeHistory\nABCDEF!").unwrap().0;
    assert_eq!(
        plain.apply(marked, LIMIT, &mut Vec::new()).unwrap().universe(LIMIT),
        Ok(universe("obobo!"))
    );
}

#[test]
fn the_history_of_a_rule_with_hexagonal_letters_is_written_as_golly_reads_it() {
    let rule: Rule = "B2o3m/S2-p34HHistory".parse().unwrap();
    let spelt = rule.to_golly();
    assert!(spelt.starts_with("MAP") && spelt.ends_with("History"), "{spelt}");
    assert_eq!(spelt.parse::<Rule>().unwrap().states(), 7);
}
