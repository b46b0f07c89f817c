//! Formulas from the command line, on both devices.

use std::{fs, path::Path};

use serde_json::Value;

use crate::{output, printed};

/// Each is the answer of an independent program, which worked in 64-bit floats.
const CASES: &str = include_str!("../../crates/formats/tests/cases/formulas.jsonl");

const COUNTER: &str = r#"(rule: "formula", size: [3, 1], formula: r"
    state s of 9
    state u of 9
    slider pace = 1 in 0..4 step 1
    start u = x + 2
    next s = s + pace
")"#;

fn check_known_answers(device: &str) {
    let folder = tempfile::tempdir().unwrap();
    for line in CASES.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let (formula, size) = (case["formula"].as_str().unwrap(), &case["size"]);
        let file = format!("(rule: \"formula\", size: {size}, formula: r\"{formula}\")");
        let (boundary, generations) = (case["boundary"].as_str().unwrap(), &case["generations"]);
        let run = format!("run - --boundary {boundary} -n {generations} --device {device}");
        let record = printed(folder.path(), &format!("{run} --print json -o end.ron"), &file);
        let record: Value = serde_json::from_str(&record).unwrap();
        assert_eq!(record["device"], device);

        let saved = fs::read(folder.path().join("end.ron")).unwrap();
        let pattern = cellarium_formats::RonFile::decode(&saved).unwrap().pattern(&mut Vec::new());
        let world = pattern.unwrap().universe(cellarium_engine::MemoryLimit::DEFAULT).unwrap();
        let world = world.formula().unwrap();
        for (number, channel) in world.formula().channels().iter().enumerate() {
            let cells = world.cells().iter(number).zip((0..97).cycle());
            let weighted = cells.map(|(value, weight)| f64::from(value) * f64::from(weight)).sum();
            let is_exact = formula.contains(&format!("state {} ", channel.name));
            let sum = record["sums"][&channel.name].as_f64().unwrap();
            for (key, found) in [("sums", sum), ("weighted", weighted)] {
                let expected = case[key][&channel.name].as_f64().unwrap();
                let allowed = if is_exact { 0.0 } else { 1e-4 * expected.abs() };
                assert!((found - expected).abs() <= allowed, "{key} is {found}: {line}");
            }
        }
    }
}

#[test]
fn the_known_answers_hold_on_the_processor() {
    check_known_answers("cpu");
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn the_known_answers_hold_on_the_graphics_device() {
    check_known_answers("gpu");
}

#[test]
fn a_slider_is_set_and_a_channel_is_printed_by_its_name() {
    let run = |options: &str| printed(Path::new("."), &format!("run - -n 2 {options}"), COUNTER);
    assert_eq!(run("--print board"), "Generation 2:\n2 2 2\n");
    assert_eq!(run("--print board --set pace=3"), "Generation 2:\n6 6 6\n");
    assert_eq!(run("--print board --channel u"), "Generation 2:\n1 2 3\n");
    for (options, cause) in [
        ("- --set pase=2", "did you mean `pace`"),
        ("- --set pace=7", "from 0 to 4"),
        ("- --set pace", "feed=0.04"),
        ("- --print board --channel v", "no channel"),
        ("glider --set pace=2", "formula"),
    ] {
        let input =
            if options.starts_with('-') && options != "- --set pace" { COUNTER } else { "" };
        let refused = output(Path::new("."), &format!("run {options}"), input);
        let message = String::from_utf8_lossy(&refused.stderr);
        assert!(!refused.status.success() && message.contains(cause), "{options}: {message}");
    }
}
