//! `run`, `presets`, and how bad input is refused. None of it needs a display or a driver.

use std::{fs, io::Read, path::Path, process::Stdio};

use serde_json::{Value, json};

use crate::{cellarium, output, printed};

fn here() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn the_first_example_of_the_manual_prints_what_the_manual_shows() {
    let manual = include_str!("../../docs/command-line.md").replace("\r\n", "\n");
    let blocks: Vec<_> = manual.split("```").collect();
    let (pattern, shown) =
        (blocks[1].strip_prefix("ron\n").unwrap(), blocks[3].strip_prefix("console\n").unwrap());
    let (command, shown) = shown.split_once('\n').unwrap();
    assert_eq!(command, "$ cellarium run first.ron -n 5 --every 1 --print board");

    let boards = printed(here(), "run - -n 5 --every 1 --print board", pattern);
    let start = "0 0 0 0 0\n0 1 1 0 0\n0 0 1 0 0\n0 0 0 0 0\n0 0 0 0 0\n";
    let block = "0 0 0 0 0\n0 1 1 0 0\n0 1 1 0 0\n0 0 0 0 0\n0 0 0 0 0\n";
    let expected =
        (0..=5).map(|n| format!("Generation {n}:\n{}", if n == 0 { start } else { block }));
    assert_eq!(boards, expected.collect::<String>());
    assert!(boards.starts_with(shown.trim_end_matches("...\n")));
}

#[test]
fn a_blank_line_ends_each_layer() {
    let pattern = r#"(rule: "4/4/5/M", size: [2, 1, 2], cells: [Rle(code: "AD/.B")])"#;
    assert_eq!(printed(here(), "run - --print board", pattern), "Generation 0:\n1 4\n\n0 2\n\n");
}

#[test]
fn json_has_the_fields_of_csv_and_the_device() {
    let run = "run crystal --size 64x64x64 --boundary box-0 -n 20 --every 8 --print";
    let lines = printed(here(), &format!("{run} json"), "");
    let mut records: Vec<Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        records.iter().map(|record| &record["generation"]).collect::<Vec<_>>(),
        [0, 8, 16, 20]
    );
    assert!(records[3]["step_seconds"].take().is_f64());
    let last = json!({"generation": 20, "rule": "0-6/1,3/2/N", "size": [64, 64, 64], "boundary": "box",
        "population": 2713, "device": "cpu", "step_seconds": null});
    assert_eq!(records[3], last);

    let csv = printed(here(), &format!("{run} csv"), "");
    let rows: Vec<_> = csv.lines().collect();
    assert_eq!((rows.len(), rows[0]), (5, "generation,rule,size,boundary,population,step_seconds"));
    assert!(rows[4].starts_with("20,\"0-6/1,3/2/N\",64x64x64,box,2713,"));
}

#[test]
fn a_saved_run_goes_on_as_it_would_have_on_any_threads() {
    let folder = tempfile::tempdir().unwrap();
    let world = "coral --size 70x50x40 --boundary loop --seed 5";
    printed(folder.path(), &format!("run {world} -n 30 --threads 1 -o half.ron"), "");
    assert_eq!(
        printed(folder.path(), "run half.ron -n 30 --threads 3 --print board", ""),
        printed(folder.path(), &format!("run {world} -n 60 --print board"), "")
    );
}

#[test]
fn a_file_wins_over_a_preset_of_its_name() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("coral"), r#"(rule: "HighLife")"#).unwrap();
    assert!(
        printed(folder.path(), "run coral", "")
            .starts_with("Rule B36/S23 (HighLife) in a 256x256 torus\n")
    );
}

#[test]
fn notices_go_to_standard_error() {
    let run = output(here(), "run --rule B3/S23 --size 9x9x9 --print json", "");
    assert_eq!(serde_json::from_slice::<Value>(&run.stdout).unwrap()["rule"], "2-3/3/2/M");
    assert_eq!(String::from_utf8(run.stderr).unwrap().matches("digit by digit").count(), 1);
}

#[test]
fn the_presets_are_listed() {
    let presets: Vec<Value> = serde_json::from_str(&printed(here(), "presets --json", "")).unwrap();
    let first = json!({"id": "pyroclastic", "name": "Pyroclastic", "category": "growth", "rule": "4-7/6-8/10/M",
        "size": [128, 128, 128]});
    assert!(presets.len() >= 25);
    assert_eq!(presets[0], first);
}

#[test]
fn bad_input_exits_1_and_bad_usage_2_with_the_cause() {
    let refuse = "run crates/formats/tests/cases/refuse";
    for (arguments, code, words) in [
        (
            format!("{refuse}/misspelt.ron").as_str(),
            1,
            "misspelt.ron:1:18: Unexpected field named `bondary`",
        ),
        (&format!("{refuse}/future.ron"), 1, "future.ron:1:11: the file is version 99"),
        (&format!("{refuse}/too-big.ron"), 1, "memory limit of 4 GiB"),
        (&format!("{refuse}/outside.ron"), 1, "do not fit"),
        ("run pyroclastik", 1, "did you mean `pyroclastic`?"),
        ("--size 9x9x9 run", 1, "`cellarium run`"),
        ("run missing.ron", 1, "missing.ron"),
        ("run --rule B3/S239", 1, "--rule:1:7: a count of 9"),
        ("run --rule 4/4/5/M --size 9x9", 1, "--size"),
        ("run coral --size 5x5x5", 1, "do not fit"),
        ("run coral --size 0x5x5", 1, "1 or more"),
        ("run coral --boundary moebius", 1, "torus, box"),
        ("run coral --boundary klein", 1, "no meaning in 3D"),
        ("run --rule Life --size 8x9 --boundary sphere", 1, "must be square"),
        ("run crystal --trials 3", 1, "none of these cells are random"),
        ("run crystal --boundary all -o all.ron", 1, "one world"),
        ("run coral --random 30", 1, "0 to 1"),
        ("run coral --max-memory 1MiB", 1, "limit of 1 MiB"),
        ("run coral -n 999999999 -o coral.txt", 1, ".ron"),
        ("run coral -n 999999999 -o no/such/folder.ron", 1, "folder does not exist"),
        (&format!("run coral -n 999999999 -o {}.ron", "n".repeat(300)), 1, "too long"),
        ("run coral -n 999999999 -o folder.ron/", 1, "is a directory"),
        ("run coral --size 700x700x700 -n 999999999 -o big.csv", 1, "limit of 512 MiB"),
        ("run glider --size 16383x32768 -n 999999999 -o big.cells", 1, "limit of 512 MiB"),
        ("run --rule elements --size 1x9 -n 999999999999 -o thin.csv", 1, "one column"),
        ("run coral --every 0", 2, "--every"),
        ("run coral --print xml", 2, "summary, board, json, csv"),
        ("bench --only nothing", 1, "life, 2d-any"),
        ("bench --simd mmx", 2, "this machine has"),
        ("render coral", 2, "--output"),
    ] {
        let run = output(here(), arguments, "");
        let message = String::from_utf8(run.stderr).unwrap();
        assert!(message.contains(words) && run.stdout.is_empty(), "{arguments}: {message}");
        assert_eq!(run.status.code(), Some(code), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for format in ["board", "json", "csv", "summary"] {
        let mut command = cellarium(
            here(),
            &format!("run glider-5766 -n 999999999999 --every 1 --print {format}"),
        );
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let run = child.wait_with_output().unwrap();
        assert!(run.status.success() && run.stderr.is_empty(), "{format}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_driver_it_says_what_to_install() {
    let folder = tempfile::tempdir().unwrap();
    for arguments in ["", "render coral -o coral.png"] {
        let run =
            cellarium(folder.path(), arguments).env("WGPU_BACKEND", "metal").output().unwrap();
        assert!(String::from_utf8(run.stderr).unwrap().contains("mesa-vulkan-drivers"));
        assert_eq!(run.status.code(), Some(1));
    }
}

#[test]
fn the_example_of_the_pattern_file_runs() {
    let example = include_str!("../../docs/pattern-file.md").split("```").nth(1).unwrap();
    let summary = printed(here(), "run - -n 400", example.strip_prefix("ron").unwrap());
    assert!(summary.contains("population 20,"), "{summary}");
}

fn json_lines(arguments: &str, input: &str) -> Vec<Value> {
    let lines = printed(here(), &format!("{arguments} --print json"), input);
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

const R_PENTOMINO: &str = r#"(rule: "Life", size: [25, 25], cells: [Rle(code: "b2o$2o$bo!")])"#;

#[test]
fn until_stable_stops_at_the_first_repeat_or_gives_nulls() {
    let fates = |options| {
        let records = json_lines(&format!("run - --until-stable {options}"), R_PENTOMINO);
        records
            .iter()
            .map(|r| json!([r["generation"], r["settled_at"], r["period"]]))
            .collect::<Vec<_>>()
    };
    assert_eq!(fates(""), [json!([109, 107, 2])]);
    assert_eq!(fates("-n 108"), [json!([108, null, null])]);
    assert_eq!(
        fates("--every 100"),
        [json!([0, null, null]), json!([100, null, null]), json!([109, 107, 2])]
    );
    let csv = printed(here(), "run - --until-stable -n 5 --print csv", R_PENTOMINO);
    assert!(csv.contains("step_seconds,settled_at,period\n") && csv.ends_with(",,\n"), "{csv}");
    assert!(
        printed(here(), "run - --until-stable", R_PENTOMINO)
            .ends_with("since generation 107, with period 2\n")
    );
}

#[test]
fn boundary_all_runs_each_that_applies() {
    let results = json_lines("run - --boundary all -n 100", R_PENTOMINO);
    let populations: Vec<_> =
        results.iter().filter(|r| r["boundary"] != "klein-x").map(|r| &r["population"]).collect();
    assert_eq!(populations, [27, 38, 74, 142, 22, 56, 62, 62, 49]);
    assert_eq!(json_lines("run - --boundary all --size 25x26", R_PENTOMINO).len(), 9);
    assert_eq!(json_lines("run glider-5766 --boundary all", "").len(), 5);
}

#[test]
fn each_trial_is_the_run_of_its_seed() {
    let run = "run --rule Life --size 12x12 --boundary mobius --until-stable";
    let trials = json_lines(&format!("{run} --seed 4 --trials 3"), "");
    let mut times = Vec::new();
    for (trial, seed) in trials.iter().zip(4..) {
        assert_eq!(trial["seed"], seed);
        assert_eq!(
            trial["settled_at"],
            json_lines(&format!("{run} --seed {seed}"), "")[0]["settled_at"]
        );
        times.push(trial["settled_at"].as_u64().unwrap());
    }
    times.sort_unstable();
    let summary = format!(
        "3 of 3 trials settled, at generations {} to {}; median {},",
        times[0], times[2], times[1]
    );
    assert!(printed(here(), &format!("{run} --seed 4 --trials 3"), "").contains(&summary));
}

#[test]
fn a_file_is_converted_by_its_extension_and_what_is_lost_is_said() {
    let (folder, acorn) = (tempfile::tempdir().unwrap(), "#N Acorn\nx = 7, y = 3\nbo$3bo$2o2b3o!");
    let board = |arguments: &str, input| {
        printed(folder.path(), &format!("run {arguments} --print board"), input)
            .split_once('\n')
            .unwrap()
            .1
            .to_owned()
    };
    for (name, lost) in [
        ("a.ron", ""),
        ("a.RLE", ""),
        ("a.cells", "the generation is lost"),
        ("a.csv", "only the cells"),
    ] {
        let notices = String::from_utf8(
            output(folder.path(), &format!("run - -n 100 -o {name}"), acorn).stderr,
        )
        .unwrap();
        assert!(
            notices.contains(lost) && notices.is_empty() == lost.is_empty(),
            "{name}: {notices}"
        );
        assert_eq!(board(&format!("{name} -n 50"), ""), board("- -n 150", acorn), "{name}");
    }
}

#[test]
fn an_open_world_has_the_size_of_its_cells() {
    let gliders = "bo$2bo$3o1000000000$1000000000bbo$1000000000b2bo$1000000000b3o!";
    let last = &json_lines("run - -n 4000 --max-memory 16KiB", gliders)[0];
    assert_eq!(
        json!([last["size"], last["boundary"], last["population"]]),
        json!([[1_000_000_003, 1_000_000_005], "open", 10])
    );
}

#[test]
fn an_open_world_stops_whole_at_its_limit_and_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let run = output(
        folder.path(),
        "run gosper-gun -n 999999 --max-memory 32KiB --print json -o last.rle",
        "",
    );
    assert!(
        String::from_utf8(run.stderr).unwrap().contains("limit of 32 KiB")
            && run.status.code() == Some(1)
    );
    let generation = &serde_json::from_slice::<Value>(&run.stdout).unwrap()["generation"];
    assert_eq!(
        printed(folder.path(), "run last.rle --print board", ""),
        printed(here(), &format!("run gosper-gun -n {generation} --print board"), "")
    );
}

#[test]
fn bench_gives_a_rate_for_each_row_that_is_asked_for() {
    let results: Value =
        serde_json::from_str(&printed(here(), "bench --json --only blob --repeats 1", "")).unwrap();
    let [row] = &results["rows"].as_array().unwrap()[..] else { panic!("{results}") };
    assert_eq!(
        json!([row["id"], row["size"], row["blob"]]),
        json!(["1024-blob", "1024x1024x1024", 32])
    );
    assert!(
        row["cells_per_second"].is_f64()
            && results["copy_cells_per_second"].is_f64()
            && results["simd"].is_string()
    );
}

#[test]
fn the_other_families_add_their_fields_and_their_boards_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str, input: &str| printed(folder.path(), arguments, input);
    let json =
        |arguments: &str| serde_json::from_str::<serde_json::Value>(&run(arguments, "")).unwrap();
    assert!(
        (292.0..298.0).contains(&json("run orbium -n 1000 --print json")["mass"].as_f64().unwrap())
    );
    let counts = ["run hourglass --print json", "run hourglass -n 50 --print json"]
        .map(|arguments| json(arguments)["counts"].clone());
    assert!(
        counts[0] == counts[1] && counts[0]["sand"].as_u64() > Some(1000) && counts[0]["fire"] == 0
    );
    for id in ["orbium", "campfire"] {
        let board = run(&format!("run {id} -n 9 --print board"), "");
        assert_eq!(run("run - --print board", &board), board);
    }
}

#[test]
fn a_list_of_creatures_prints_its_choices_until_one_is_picked() {
    let folder = tempfile::tempdir().unwrap();
    let entry = |code, b| {
        format!(
            r#"{{"code": "{code}", "name": "Test {code}", "params": {{"R": 4, "T": 5, "b": "{b}", "m": 0.2, "s": 0.03}}, "cells": "3o!"}}"#
        )
    };
    let list = format!("[{}, {}]", entry("X", 0), entry("Y", 1));
    let listed = output(folder.path(), "run -", &list);
    let lines = String::from_utf8(listed.stdout).unwrap();
    assert!(
        listed.status.code() == Some(1)
            && lines.contains("sums to zero")
            && lines.contains("Test Y")
    );
    assert!(printed(folder.path(), "run - --pick y", &list).contains("mass 3.000"));
}

#[test]
fn discover_writes_the_same_patterns_for_a_seed_and_they_run() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["a", "b"].map(|name| {
        let paths =
            printed(folder.path(), &format!("discover --dims 2 --count 4 --seed 5 -o {name}"), "");
        paths
            .lines()
            .map(|path| std::fs::read_to_string(folder.path().join(path)).unwrap())
            .collect::<Vec<_>>()
    });
    assert_eq!((first.len(), &first), (4, &second));
    assert!(
        printed(folder.path(), "run - -n 200 --print json", &first[0])
            .contains(r#""generation":200"#)
    );
}

#[test]
fn discover_keeps_a_find_that_was_edited_and_repeats_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let discover = || -> Vec<_> {
        let paths = printed(folder.path(), "discover --dims 2 --count 2 --seed 5 -o .", "");
        paths.lines().map(|path| folder.path().join(path)).collect()
    };
    let first = discover();
    let found = fs::read_to_string(&first[0]).unwrap();
    let edited = found.replacen("name: \"", "name: \"My ", 1);
    fs::write(&first[0], &edited).unwrap();
    let second = discover();
    assert_eq!(
        [&first[0], &second[0]].map(|path| fs::read_to_string(path).unwrap()),
        [edited, found]
    );
    assert_eq!((&second[1], folder.path().read_dir().unwrap().count()), (&first[1], 3));
}

#[test]
fn a_link_is_printed_and_is_a_source() {
    let folder = tempfile::tempdir().unwrap();
    let run =
        |arguments: &str, input: &str| printed(folder.path(), &format!("run {arguments}"), input);
    assert_eq!(run("pyroclastic --print link", ""), "http://localhost:8080/#pyroclastic\n");

    let link = run("glider --rule HighLife -n 3 --print link --page https://a.org/toy/", "");
    assert!(link.starts_with("https://a.org/toy/#1.glider."), "{link}");
    let expected = run("glider --rule HighLife -n 8 --print board", "");
    assert_eq!(run(&format!("{} -n 5 --print board", link.trim()), ""), expected);
    assert_eq!(run("- -n 5 --print board", &link), expected);

    for (arguments, words) in [
        ("--rule Life --size 1024x1024 -n 1 --print link", "too large for a link"),
        ("https://a.org/#lab/glider", "only in the window"),
    ] {
        let refused = output(folder.path(), &format!("run {arguments}"), "");
        let said = String::from_utf8(refused.stderr).unwrap();
        assert!(refused.status.code() == Some(1) && said.contains(words), "{said}");
    }
}
