//! Files that could pass for another world than the one that was meant.

use std::{fs, path::Path};

use glam::i64vec2;
use serde_json::{Map, Value};

use crate::{later, shape, try_open, universe};

#[test]
fn reported_files_give_their_known_answers() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/reported");
    let cases: Map<String, Value> =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert_eq!(cases.len() + 1, folder.read_dir().unwrap().count());
    for (name, case) in cases {
        match (try_open(fs::read(folder.join(&name)).unwrap()), case["mentions"].as_str()) {
            (Err(error), Some(word)) => {
                assert!(error.to_string().contains(word), "{name}: {error}")
            }
            (Ok((_, world, _)), None) => {
                let end = later(case["generations"].as_u64().unwrap(), world);
                assert_eq!(end.population() as u64, case["population"], "{name}");
            }
            (opened, _) => panic!("{name}: {:?}", opened.map(|(_, world, _)| world.population())),
        }
    }
}

#[test]
fn a_rule_in_a_comment_may_have_spaces_and_a_remark() {
    for (comment, rule) in [
        ("#C Rule: B36 / S23", "B36/S23"),
        ("#C rule = 23/36 - HighLife", "B36/S23"),
        ("#C Rule: HighLife (B36/S23).", "B36/S23"),
        ("#C Rule B36/S23 by Nathan Thompson", "B36/S23"),
        ("#C B36/S23 (HighLife)", "B36/S23"),
        ("#C HighLife (B36/S23)", "B36/S23"),
        ("#C Rule: Day & Night", "B3678/S34678"),
        ("#C Rule: Life without Death", "B3/S012345678"),
        ("#C The rule is B36/S23.", "B36/S23"),
        ("# rule Star Wars", "B2/S345/C4"),
        ("#C Rulestring: \"B2/S\"", "B2/S"),
        ("#C Found 12/3/4, by me", "B3/S23"),
    ] {
        assert_eq!(
            universe(&format!("{comment}\nx = 3, y = 1\n3o!")).rule().to_string(),
            rule,
            "{comment}"
        );
    }
    let notices = try_open("#C It works in B36/S23 too.\n3o!").unwrap().2;
    assert!(notices[0].to_string().contains("Life was taken"));
}

#[test]
fn a_separator_at_the_end_of_a_row_adds_no_column() {
    for (text, width) in [
        ("0,1,0,\n0,0,1,\n1,1,1,", 3),
        ("0;1;0;\n0;0;1;\n1;1;1", 3),
        ("0\t1\t0\t\n1\t1\t1\t", 3),
        ("0.5,1,0,\n0,0,1,\n1,1,1,", 3),
        ("1,1,1,\n1,1,1,", 3),
        ("A title,,,\n,,,\n0,1,0,", 3),
        (",1,,\n,,1,\n1,1,1,", 4),
    ] {
        assert_eq!(try_open(text).unwrap().0.size.unwrap().extent().x, width, "{text}");
    }
}

#[test]
fn a_short_line_of_points_is_no_numbered_grid() {
    for text in [
        "0,0\n1,0\n2,0",
        "0 0 0\n1 0 0\n2 0 0",
        "[[0,0,0],[1,0,0],[2,0,0]]",
        "x y\n0 0\n1.0e+00 0\n2.0 0",
    ] {
        assert_eq!(universe(text).population(), 3, "{text}");
    }
}

#[test]
fn an_apgcode_has_gaps_strips_and_fading_cells() {
    let apart = universe("xs5_1w1x1y11zz01");
    assert_eq!(shape(&apart), shape(&universe("o2bo3bo5bo10$bo!")));
    let ship = universe("xq1_3_03/g3b2s");
    assert_eq!([ship.get(i64vec2(0, 1)), ship.get(i64vec2(1, 1))], [1, 2]);
    assert_eq!(shape(&later(9, ship.clone())), shape(&ship));
    let longer = universe("xq1_3_033_03/g4b2s");
    assert_eq!(shape(&later(9, longer.clone())), shape(&longer));
}

#[test]
fn what_would_be_another_world_is_refused_by_its_cause() {
    let doubling: String =
        (0..40).map(|n| format!("#B b{n}\n#I :b{0}\n#I :b{0} 1 1\n#E\n", n + 1)).collect();
    for (text, cause) in [
        ("x = 3, y = 1, rule = LifeHistory\nAGA!", "state 7"),
        ("x = 3, y = 1, rule = B3/S23|B2/S\n3o!", "alternating"),
        ("#C Rule: B3/S23 | B2/S\n3o!", "alternating"),
        ("#C Rule: B2/S34 (hexagonal)\n3o!", "B2/S34 (hexagonal)"),
        ("#C Rule: Life without Deth\n3o!", "did you mean"),
        ("x = 3, y = 1, rule = B3/S2-4\n3o!", "range"),
        ("[M2]\n#R B3/S23\n", "cut short"),
        ("[M2]\n**$\n", "cut short"),
        ("[M2]\n**$\n4 1 0 0 0\n*$\n4 0 3 0 0", "cut short"),
        ("[M2]\n**$\n4 1 0", "cut short"),
        ("x = 3, y = 3\n!\nbo$2bo$3o!", "after the closing"),
        ("x = 0, y = 0\n#C bo$2bo$3o!", "in a comment"),
        ("#Life 1.06\nx=1 and so on", "no cells were found"),
        ("#Life 1.06\n0 0\n1;0", "two whole numbers"),
        ("#MCell 4\n#RULE 23/3\nAAA", "no cells were found"),
        ("x,y\n1,0\n2", "whole number"),
        ("x,y\n#N/A,0\n2,1", "whole number"),
        ("x,y\nNaN,0\n2,1", "whole number"),
        ("[[0,1,0],[0,0,1],[1,", "cut short"),
        (r#"{"before": [[0,1]], "after": [[1,0]]}"#, "both"),
        (r#"{"name": "nothing"}"#, "no cells"),
        (r#"{"rule": 30, "grid": [[0,1]]}"#, "rule"),
        ("xs4_3", "cut short"),
        ("xq1_3_03", "rule"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "holds no cells"),
        ("#I glider 0 0", "another file"),
        ("#B a\n#P\n*\n#E", "only defines"),
        ("#B a\n#P\n*\n#E\n#I :a 0 0 0 1 5", "delay"),
        ("#B a\n#I :a\n#E\n#I :a", "includes itself"),
        (&format!("{doubling}#B b40\n#P\n*\n#E\n#I :b0"), "limit of 64 MiB"),
        ("! Rows\n3O\n2.O4", "row of dblife"),
    ] {
        let error = try_open(text).expect_err(text).to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
