//! Other programs' files, as people save and paste them.

use std::io::Write;

use cellarium_engine::{Boundary, MemoryLimit, Stepper};
use cellarium_formats::{Notice, PatternFile};
use flate2::{Compression, write::GzEncoder};
use glam::i64vec2;
use proptest::{
    prelude::*,
    sample::{Index, select},
};

use crate::{any_bytes, shape, try_open, universe};

/// Each is the same glider, under Life.
const GLIDERS: &[&str] = &[
    "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
    "#N Glider\n#O Guy\n#C It walks.\nx=3,y=3,rule=23/3\nbo$2b\no$3\no!\nFound in 1969, at a cost of $0.",
    "X = 3, Y = 3, RULE = B3/S23\nBO$2BO$3O!",
    "My glider\n\n   x = 99, y = 1\n\n   bo$2bo$\n#C between\n   3o",
    "> x = 3, y = 3\n> bo$2bo$3o!",
    "[code]x = 3, y = 3, rule = Life\nbo$2bo$3o![/code]",
    "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
    "bo$2bo$3o!",
    "#CXRLE Pos=-70,9 Gen=0\nx = 4, y = 3, rule = b3s23\nbo$2bo$3o!",
    "!Name: Glider\n!\n.O\n..O\nOOO",
    ". * .\n. . *\n* * *",
    "A glider:\n_X_\n__X\nXXX\nEnjoy",
    ".#.\n..#\n###",
    " O\n  O\nOOO",
    "#Life 1.05\n#D It walks.\n#N\n#P -1 -1\n.*\n..*\n#P -1 1\n***",
    "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1",
    "1 0\n2 1\n0 2\n1 2\n2 2",
    "[M2] (mine)\n#R B3/S23\n.*$..*$***$\n4 0 1 0 0",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D It walks.\n#L .A$..A\n#L $3A",
    "Generation 0:\n0 1 0\n0 0 1\n1 1 1",
    "0,1,0\n0,0,1\n1,1,1",
    "A title;;\n;1;\n;;1\n1;1;1",
    "0\t1\t0\n0\t0\t1\n1\t1\t1",
    "\"0\",\"1.0\",\"0\"\nFALSE,FALSE,TRUE\n1,1,1",
    "010\n001\n111",
    "[[0, 1, 0],\n [0, 0, 1],\n [1, 1, 1]]",
    "(rule: \"Life\", boundary: Open, cells: [Rle(code: \"bo$2bo$3o!\", at: [-5, -900])])",
    "OXO\nOOX\nXXX",
    "[[0,1,0],[0,0,1],[1,1,1]]",
    "{ {0, 1, 0}, {0, 0, 1}, {1, 1, 1} };",
    "[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]",
    "(0,-1)\n(1,0)\n(-1,1) (0,1) (1,1)",
    "x = 3, y = 3\n.O.\n..O\nOOO!",
    "#Life 1.06\n1 0 # its nose\n2 1\n0 2\n1 2\n2 2",
    "x,y\n1,0\n2,1\n0,2\n1,2\n2,2",
    "bo0$2b0o$3o!",
    "#C 12/3/4\nx = 3, y = 3\nbo$2bo$3o!\nx = 1, y = 1, rule = WireWorld\nA!",
    "I set x = 5, y = 5 and got this<br>\nx = 3, y = 3, rule = B3/S23<br>\nbo$2bo$3o!<br>",
    "x = 3, y = 3\n20240101\nAuthor: me\nbo$2bo$3o!",
    "x = 3, y = 3\nbo$\n2\nbo$3o!",
    "x = 3, y = 3\nbo$2bo$3o\n\nx = 3, y = 1, rule = B36/S23\n3o!",
    "`bo$2bo$3o!`",
    "```bo$2bo$3o!```",
    "```rle\nx = 3, y = 3\nbo$2bo$3o!```",
    "\"bo$2bo$3o!\",",
    "<pre>.O.\n..O\nOOO</pre>",
    "x = 3, y = 3\n.#.\n..#\n###",
    "x = 3, y = 3\n.*.\n..*\n***",
    "x = 3, y = 3\nbz$2bx$a2y!",
    "x=3, y=3, h=-1, v=-1, rule=B3/S2-3, gen=0\nbo$2bo$3o!",
    "x = 3, y = 3, rule = B3/S2,3 (Conway's)\nbo$2bo$3o!",
    "#C rule of thumb: it walks\n#C Rule: any with three births will do\nbo$2bo$3o!",
    "#Life 1.05\n#N\nx = 3, y = 3\nbo$2bo$3o!",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\nbo$2bo$3o!",
    "#R\nx = 3, y = 3\nbo$2bo$3o!",
    "xq4_456",
    "A glider\nxq4_456 B3/S23",
    "https://catagolue.hatsya.com/object/xq4_456/b3s23",
    "! \"glider\" (cells 5 length 3 width 3 generation 0)\n1k1h@!\n.O\n..O\nOOO",
    "! A glider\n11.O\n12.O\n10.3O",
    "#A\n101 100\n102 101\n100 102\n101 102\n102 102",
    "#N glider\n#U life\n#R 1 0\n0 0\n1 1\n#P 0 2\n***",
    "#D\n1 0\n1 1\n-2 1\n1 0\n1 0\n#R",
    "#B top\n#M\nx = 3, y = 2\nbo$2bo!\n#E\n#B post\n#P\n*\n*\n*\n#E\n#I :top\n#I :post 2 2 1",
    "#B g\n#P\n***\n..*\n.*\n#E\n#B h\n#I :g 5 5 0 -1 0\n#E\n#I :h -9 3",
    "1,0\n2,1\n0,2\n1,2\n2,2",
    "row;col\n0;1\n1;2\n2;0\n2;1\n2;2",
    ",x,y,alive\n0,1,0,1\n1,2,1,1\n2,0,2,1\n3,1,2,1\n4,2,2,1\n5,0,0,0",
    "[[1,0],[2,1],[0,2],[1,2],[2,2]]",
    "glider = {(1, 0), (2, 1),\n  (0, 2), (1, 2), (2, 2)}",
    "[\n  [\n    0,\n    1,\n    0\n  ],\n  [0, 0, 1], // its nose\n  [1, 1, 1],\n]",
    "g = np.array([[0, 1, 0],\n  [0, 0, 1],\n  [1, 1, 1]], dtype=int)",
    "[[0 1 0]\n [0 0 1]\n [1 1 1]]",
    "[0, 1, 0],\n[0, 0, 1],\n[1, 1, 1]",
    "((0, 1, 0), (0, 0, 1), (1, 1, 1))",
    "[\".O.\", \"..O\", \"OOO\"]",
    r#"{"name": "G", "size": [3, 3], "world": {"cells": [[false,true,false],[0,0,1],[1,1,1]]}}"#,
    r#"{"width": 3, "cells": [0,1,0,0,0,1,1,1,1], "birth": [3], "survival": [2, 3]}"#,
    r#"{"rule": "B3/S23", "live_cells": [[1,0],[2,1],[0,2],[1,2],[2,2]]}"#,
    r#"[{"y":0,"x":1},{"y":1,"x":2},{"y":2,"x":0},{"y":2,"x":1},{"y":2,"x":2}]"#,
    "```json\n{\"tags\": [\"small\"], \"rle\": \"bo$2bo$3o!\"}\n```",
    "!Name: Glider\n.O\n!Its nose:\n..O\nOOO\n!Name: Block\nOO\nOO",
    "Glider:\n.O.\n..O\nOOO\nBlock:\nOO\nOO",
    ".O.\n..O\nOOO\n-----\nOOO",
    "0,1,0\n0,0,1\n1,1,1\n\n1,1\n1,1\n0,0",
    "Glider\n0,1,0\n0,0,1\n1,1,1\n\nBlinker\n1,1,1",
    "a = [[0,1,0],[0,0,1],[1,1,1]]\nb = [[1,1,1],[0,0,0],[0,0,0]]",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n#Life 1.06\n9 9",
    "#MCell 4\n#L .A$..A$3A\n#MCell 4\n#L 3A",
    "[M2]\n.*$..*$***$\n4 0 1 0 0\n[M2]\n**$\n4 1 0 0 0",
    "bo$2bo$3o!\n#r 23/36\nx = 2, y = 1\n2o!",
    "xq4_456\nxs4_33",
];

/// Others that hold more than a glider does.
const RICHER: &[&str] = &[
    "#CXRLE Pos=-2,-1 Gen=7\nx = 4, y = 2, rule = 345/2/30:K9,8*\nApB$2.2X!",
    "x = 3, y = 1, rule = R2,C3,M1,S2..9,B3..5,NC:T9,9\nABA!",
    "x = 3, y = 1, rule = B02-a3/S1e2/C3\n3o!",
    "3D version=1 size=5 pos=1,1,1 gen=2\nx=2 y=2 z=2 rule=3D4,5/5\n2o$o/bo!",
    "[M2]\n#R /2/3\n#G 9\n1 1 2 0 1\n2 1 0 0 1\n3 2 2 0 2",
    "#MCell 4\n#GAME Generations\n#RULE 345/2/4\n#BOARD 9x8\n#WRAP 1\n#L AB$2C",
    "0 1 0\n2 0 0\n\n1 1 0\n0 0 1\n",
    "#CXRLE Pos=-1,0 Gen=1\n#CELLARIUM boundary=loop birth-on-0=as-written\nx = 3, y = 1, rule = B03/S23:P5,4\n3o!",
    "x,y,z\n0,0,0\n1,-2,3",
    "xq1_3_03/g3b2s",
    "#N A - B\nx = 2, y = 2, rule = Lenia(R=2,T=10,b=[1,1/2],m=0.3,s=0.05)\npAyO$\n.A!",
    "R=2;k=quad4(1,1/2);d=gaus(0.3,0.05)*0.1;cells=(zip)Á.É1/10É",
];

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

#[test]
fn every_format_gives_the_same_glider_however_it_was_saved() {
    let glider = shape(&universe(r#"(rule: "Life", cells: [Rows(rows: [".O.", "..O", "OOO"])])"#));
    for text in GLIDERS {
        let utf16: Vec<u8> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        let windows = format!("\u{feff}\r\n{}\r\n\r\n", text.replace('\n', "\r\n"));
        for bytes in [
            text.as_bytes(),
            &utf16,
            windows.as_bytes(),
            text.replace('\n', "\r").as_bytes(),
            &gzipped(text.as_bytes()),
        ] {
            let (_, world, _) = try_open(bytes).unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!(
                (shape(&world), world.rule().name(), world.boundary()),
                (glider.clone(), Some("Life"), Boundary::Open),
                "{text}"
            );
        }
    }
}

#[test]
fn names_credits_comments_places_and_generations_are_kept() {
    let (pattern, ..) = try_open(GLIDERS[1]).unwrap();
    assert_eq!(
        [pattern.name, pattern.credit, pattern.description],
        ["Glider", "Guy", "It walks.\nFound in 1969, at a cost of $0."]
    );
    let world = universe(RICHER[0]);
    assert_eq!((world.generation(), world.boundary()), (7, Boundary::Klein));
    assert_eq!(
        [i64vec2(2, 3), i64vec2(3, 3), i64vec2(5, 4)].map(|cell| world.get(cell)),
        [1, 26, 24]
    );
}

#[test]
fn a_rule_out_of_its_place_is_never_taken_for_life() {
    for text in [
        "rule = {}, x = 3, y = 1\n3o!",
        "= 3, y = 1, rule = {}\n3o!",
        "#Rule {}\n3o!",
        "#C rule = {}\n3o!",
        "x: 3, y: 1, rule: {}\n3o!",
        "width = 3, height = 1, rule = {}\n3o!",
        "x 3; y 1; rule {}\n3o!",
        "#C my blinker x = 3, y = 1, rule = {}\n3o!",
        "x = 3, y = 1\n3o!\nrule = {}",
        "x = 3, y = 1\n3o!\n#r {}",
        "#C Rule: {} (as found)\nx = 3, y = 1\n3o!",
        "x = 3, y = 1, rule = {}, h = 4\n3o!",
        "#U {}\n#P\n***",
        "xp2_7/{}",
        "{\"rule\": \"{}\", \"grid\": [[1, 1, 1]]}",
    ] {
        let file = |rule| text.replace("{}", rule);
        assert_eq!(universe(&file("B36/S23")).rule().name(), Some("HighLife"), "{text}");
        assert!(try_open(file("Nowhere")).unwrap_err().to_string().contains("`Nowhere"), "{text}");
    }
    for text in ["B36/S23\nbo$3o!", "#C S23/B36\nbo$3o!", "x = 3, y = 2, rule =\nB36/S23\nbo$3o!"] {
        let world = universe(text);
        assert_eq!((world.rule().name(), world.population()), (Some("HighLife"), 4), "{text}");
    }
    let ranged = "R5,C0,M1,S34..58,B34..45,NM";
    assert_eq!(universe(&format!("#C {ranged}\n3o!")).rule(), &ranged.parse().unwrap());
}

#[test]
fn a_reading_that_could_be_otherwise_is_told() {
    for (text, words) in [
        (GLIDERS[11], "read as comments"),
        (GLIDERS[16], "Life 1.06"),
        (RICHER[2], "runs as written"),
        (RICHER[6], "layers of a 3D world"),
        ("x = 3, y = 9\nbo$2bo", "cut off"),
        ("x = 1, y = 1\no!\nx = 2, y = 1\n2o!", "the first was read"),
    ] {
        let notices = try_open(text).unwrap().2;
        assert!(
            notices.iter().any(|notice| notice.to_string().contains(words)),
            "{text}: {notices:?}"
        );
    }
    assert_eq!(try_open(GLIDERS[1]).unwrap().2, Vec::<Notice>::new());
    assert_eq!(universe(RICHER[2]).boundary(), Boundary::Torus);
}

#[test]
fn bad_files_are_refused_by_cause_and_at_the_fault() {
    for (text, words, culprit) in [
        ("x = 1, y = 1, rule = Nowhere\nA!", "`Nowhere`", "Nowhere"),
        ("x = 1, y = 1, Nowhere\nA!", "`Nowhere`", "Nowhere"),
        ("@RULE Mine\n@TABLE\n0,1,0", "`n_states` must be given", "0,1,0"),
        ("#MCell 4\n#GAME Checkers\n#L A", "`Checkers`", "Checkers"),
        ("x = 1, y = 1, rule = R501,C0,M1,S1..2,B1..2,NM\no!", "limit of 1 to 500", "R501"),
        ("x = 9, y = 1, rule = B3/S23:P4,4\n9o!", "do not fit", ""),
        ("x = 3, y = 1\nooC!", "state 3", "C"),
        ("x = 3, y = 2\n3o$o?o!", "no such character", "?"),
        ("x = 1, y = 1\n999999999999o!", "memory limit", ""),
        ("x = 1, y = 1\n99999999999999999999999o!", "limit of 2^61", "o"),
        (".O.\n.Q.\nOOO", "not a cell", "Q"),
        (".O. its nose\n..O\nOOO", "text follows a row", "its nose"),
        ("0,1,0\n0,1.5,1", "not a state", "1.5"),
        ("0,2,0\n0,0.5,1", "from 0 to 1", "2"),
        ("[M2]\n*$\n5 1 0 0 0", "one level lower", "5 1"),
        ("local g = golly()\nlocal p = [[\nx = 1, y = 1\no!]]", "script", ""),
        (".1.\n..1\n111", "look like cells", ".1."),
        ("#Life 1.06\n0 −1", "two whole numbers", "0 −1"),
        ("x = 1, y = 1, rule = B2a/S2c3V\no!", "isotropic letters", "B2a"),
        ("Dear all,\nthanks!", "no cells", ""),
    ] {
        let error = try_open(text).expect_err(text);
        assert!(error.to_string().contains(words), "{text}: {error}");
        let span = PatternFile::decode(text.as_bytes(), MemoryLimit::DEFAULT)
            .unwrap()
            .locate(&error)
            .unwrap_or_default();
        assert!(text[span].starts_with(culprit), "{text}");
    }
}

#[test]
fn an_archive_that_is_damaged_or_unpacks_past_the_limit_is_refused() {
    let whole = gzipped(GLIDERS[1].as_bytes());
    assert!(try_open(&whole[..whole.len() - 12]).unwrap_err().to_string().contains("damaged"));
    assert!(try_open("PK\u{3}\u{4}\0\0zip").unwrap_err().to_string().contains("zip file"));
    let bomb = gzipped(&[b'b'; 1 << 20]).repeat(513);
    assert!(try_open(bomb).unwrap_err().to_string().contains("limit of 512 MiB"));
}

#[test]
fn gzipped_code_with_too_many_blocks_is_refused_as_it_is_unpacked() {
    let limit = MemoryLimit::from_bytes(1 << 20);
    for header in ["", "#C https://example.org\r\nx = 1, y = 1, rule = B3/S23\r\n#C Hi!\r\n"] {
        for code in ["o64$", "2bA70$\r\n", "640o9$", "o$o63$\n", "o 64$\n#C Hi!\n", "o64b"] {
            let file = gzipped(format!("{header}{}!", code.repeat(2000)).as_bytes());
            let error = PatternFile::decode(&file, limit).unwrap_err();
            assert!(error.to_string().contains("memory limit"), "{code}: {error}");
        }
    }
    let fading = format!("x = 1, y = 1, rule = /2/3\n{}!", "B64$".repeat(2000));
    assert!(PatternFile::decode(&gzipped(fading.as_bytes()), limit).is_err());
    // Here the cells begin only after the part that is unpacked first.
    let late = format!("x = 1, y = 1\n{}{}!", "b".repeat(100_000), "o64$".repeat(300_000));
    assert!(PatternFile::decode(&gzipped(late.as_bytes()), limit).is_err());
    let wide = "o63b".repeat(2000);
    for fits in [
        format!("bo$2bo$3o!\nx = 1, y = 1\n{wide}$o!"),
        format!("x = 1, y = 1\no$o!\n{wide}$o!"),
        format!("x = 1, y = 1\no\nx = 1, y = 1\n{wide}$o!"),
        format!("x = 1, y = 1\n{}O!", "B64$".repeat(2000)),
        "1703980800\nAcorn by me\nbo$3bo$2o2b3o!".into(),
        "x = 3, y = 1\n20240101\n3o!".into(),
    ] {
        let file = PatternFile::decode(&gzipped(fits.as_bytes()), limit).unwrap();
        file.pattern(limit, &mut Vec::new()).unwrap();
    }
}

#[test]
fn a_long_thin_world_opens_again_within_the_limit_that_it_ran_under() {
    any_bytes::check(b"513o50011bob4o$97bo!");
}

#[test]
fn a_rule_table_that_lacks_a_heading_is_not_read_as_cells() {
    for table in ["n_states:2\nsymmetries:none\n010001\n100000", "num_states=2\n1 0 1\n1 1 0"] {
        assert!(try_open(table).unwrap_err().to_string().contains("must be given"), "{table}");
    }
}

#[test]
fn an_open_world_stops_whole_at_its_limit() {
    let (pattern, ..) = try_open("x = 1, y = 1, rule = B1/S012345678\no!").unwrap();
    let (mut world, mut stepper) =
        (pattern.universe(MemoryLimit::from_bytes(20_000)).unwrap(), Stepper::default());
    let (before, error) =
        (0..1000).find_map(|_| Some(world.clone()).zip(stepper.advance(&mut world).err())).unwrap();
    assert!(error.to_string().contains("memory limit"));
    assert_eq!(world, before);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(20_000))]

    #[test]
    fn mutated_files_never_panic(
        text in select([GLIDERS, RICHER].concat()),
        edits in prop::collection::vec((any::<Index>(), 0..3_usize, "[0-9]{0,20}|[-$/!#=:,;.*obAOpx é\n\t]{0,4}"), 1..4),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        for (index, length, text) in edits {
            let at = index.index(bytes.len() + 1);
            bytes.splice(at..(at + length).min(bytes.len()), text.bytes());
        }
        any_bytes::check(&bytes);
    }

    #[test]
    fn what_is_refused_as_it_is_unpacked_would_be_refused_whole(
        place in [-70..70, -70..70],
        code in "((6[2-5]|12[79])?[bo$](\n| |\n#C 9o!\n)?){1,24}",
        blocks in 1..8_u64,
    ) {
        let text = format!("#CXRLE Pos={},{}\nx = 1, y = 1\n{code}!", place[0], place[1]);
        let limit = MemoryLimit::from_bytes(blocks * 1056);
        if PatternFile::decode(&gzipped(text.as_bytes()), limit).is_err() {
            let whole = PatternFile::decode(text.as_bytes(), limit).unwrap();
            prop_assert!(whole.pattern(limit, &mut Vec::new()).is_err());
        }
    }

    #[test]
    fn arbitrary_bytes_never_panic(bytes: Vec<u8>) {
        any_bytes::check(&bytes);
    }
}
