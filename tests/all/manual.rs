//! Runs the commands of the README, the manual and `--help`.
#![cfg(target_os = "linux")]

use std::{env, fs, path::Path, process::Command};

use crate::{desktop::Desktop, printed};

/// These build, install or test the program itself, so a test of it can't run them.
const ABOUT_THE_CHECKOUT: [&str; 9] = [
    "cargo install --locked ",
    "cargo test",
    "cargo build --release && scripts/benchmark",
    "cd crates/formats && cargo fuzz ",
    "MONKEY_ACTIONS=",
    "scripts/headless scripts/monkey",
    "scripts/web",
    "npm --prefix web ",
    "sudo apt install ",
];

/// The lines of the blocks in `page` that are fenced as `language`.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// The files that the commands take for granted.
fn furnish(folder: &Path, root: &Path) {
    let first = fs::read_to_string(root.join("docs/command-line.md")).unwrap();
    fs::write(folder.join("first.ron"), blocks(&first, "ron").next().unwrap()).unwrap();
    let formulas = fs::read_to_string(root.join("docs/formulas.md")).unwrap();
    fs::write(folder.join("spirals.ron"), blocks(&formulas, "ron").next().unwrap()).unwrap();
    let creature = r#"[{"code": "O2u", "name": "Blob", "params": {"R": 5, "T": 10, "b": "1", "m": 0.15, "s": 0.04, "kn": 1, "gn": 1}, "cells": "2pA$2pA!"}]"#;
    fs::write(folder.join("animals.json"), creature).unwrap();
    fs::copy(root.join("tests/samples/flight.ron"), folder.join("flight.ron")).unwrap();
    printed(folder, "run coral --size 48x48x48 -o mine.ron", "");
    printed(folder, "run gosper-gun -o gun.rle", "");
    fs::create_dir(folder.join("docs")).unwrap();
}

#[test]
fn every_formula_in_the_manual_runs() {
    let formulas: Vec<_> = blocks(include_str!("../../docs/formulas.md"), "text").collect();
    assert_eq!(formulas.len(), 3);
    for formula in formulas {
        let file = format!("(rule: \"formula\", size: [32, 32], formula: {formula:?})");
        let record = printed(Path::new("."), "run - -n 9 --print json", &file);
        assert!(record.contains("\"sums\"") && !record.contains("\"population\":0"), "{record}");
    }
}

#[test]
#[ignore = "needs Xvfb, a graphics driver and ffmpeg; run under scripts/headless"]
fn every_command_in_the_manual_works() {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    furnish(folder.path(), root);
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    // Each command, and the start of what it is shown to print.
    let mut commands: Vec<(String, String)> = Vec::new();
    for page in pages
        .chain(["README.md", "ARCHITECTURE.md"].map(|name| root.join(name)))
        .map(|path| fs::read_to_string(path).unwrap())
    {
        commands.extend(
            blocks(&page, "sh").flat_map(str::lines).map(|line| (line.into(), String::new())),
        );
        for shown in blocks(&page, "console").flat_map(|block| block.split("$ ").skip(1)) {
            let (command, output) = shown.split_once('\n').unwrap();
            commands.push((command.into(), output.trim_end_matches("...\n").into()));
        }
    }
    for subcommand in ["run", "render", "discover"] {
        let help = printed(folder.path(), &format!("{subcommand} --help"), "");
        let examples = help.lines().filter_map(|line| line.strip_prefix("  cellarium "));
        commands.extend(examples.map(|example| (format!("cellarium {example}"), String::new())));
    }
    assert!(commands.len() > 25);

    let program = Path::new(env!("CARGO_BIN_EXE_cellarium"));
    let path = format!("{}:{}", program.parent().unwrap().display(), env::var("PATH").unwrap());
    for (command, shown) in commands {
        let mut command = command
            .replace("cargo run --release", "cellarium")
            .replace("cellarium -- ", "cellarium ");
        if ABOUT_THE_CHECKOUT.iter().any(|start| command.starts_with(start)) {
            continue;
        }
        if command == "cellarium" {
            Desktop::open("").wait_for_title("Pyroclastic");
            continue;
        }
        // At their own sizes, the films would take a software driver an hour.
        if command.starts_with("cellarium render") {
            let (before, after) = command.split_once(" --pixels ").unwrap_or((&command, ""));
            command =
                format!("{before} --pixels 16x10 {}", after.split_once(' ').unwrap_or_default().1);
        }
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &command])
            .current_dir(&folder)
            .env("PATH", &path)
            .env("HOME", folder.path());
        let output = shell.output().unwrap();
        assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
        assert!(output.stdout.starts_with(shown.as_bytes()), "{command}");
    }
}
