//! Rule files and HashLife from the command line.

use std::fs;

use serde_json::Value;

use crate::{output, printed};

const RULE: &str = "@RULE Creep\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n000011\n100002\n100022\n";
const SEED: &str = "x = 1, y = 1, rule = Creep\nA!";

#[test]
fn a_rule_is_found_in_a_folder_or_beside_its_pattern_and_then_travels_with_the_world() {
    let root = tempfile::tempdir().unwrap();
    let (folder, rules) = (root.path(), root.path().join("mine"));
    let missing = String::from_utf8(output(folder, "run -", SEED).stderr).unwrap();
    assert!(missing.contains("Creep.rule") && missing.contains("the current folder"), "{missing}");
    assert!(
        String::from_utf8(output(folder, "run glider --rules mine", "").stderr)
            .unwrap()
            .contains("no folder")
    );

    fs::create_dir(&rules)
        .and(fs::write(rules.join("Creep.rule"), RULE))
        .and(fs::write(rules.join("seed.rle"), SEED))
        .unwrap();
    let board = "Generation 3:\n2 2 2 1\n";
    assert_eq!(printed(folder, "run - --rules mine -n 3 --print board -o saved.ron", SEED), board);
    assert_eq!(printed(folder, "run mine/seed.rle -n 3 --print board", ""), board);
    assert_eq!(printed(folder, "run - --rule Creep --rules mine -n 3 --print board", "o!"), board);
    let link = printed(folder, "run mine/seed.rle --print link", "");
    fs::remove_dir_all(rules).unwrap();
    assert_eq!(printed(folder, "run saved.ron --rule Creep --print board", ""), board);
    assert_eq!(printed(folder, &format!("run {link} -n 3 --print board"), ""), board);
}

#[test]
fn every_algorithm_gives_the_same_cells_and_a_trillion_generations_are_exact() {
    let root = tempfile::tempdir().unwrap();
    let run = |arguments: &str| printed(root.path(), &format!("run {arguments}"), "");
    let [auto, blocks, hashlife] = ["auto", "blocks", "hashlife"]
        .map(|it| run(&format!("acorn -n 1234 --algorithm {it} --print board")));
    assert!(auto == blocks && blocks == hashlife);

    // The gun adds a glider of five cells every 30 generations.
    let population = |arguments: &str| {
        let record: Value =
            serde_json::from_str(&run(&format!("{arguments} --print json"))).unwrap();
        record["population"].as_u64().unwrap()
    };
    let early = population("gosper-gun -n 1000");
    assert_eq!(population("gosper-gun -n 10^12 -o far.mc"), early + (1_000_000_000_000 - 1000) / 6);
    assert_eq!(population("far.mc -n 30"), population("far.mc") + 5);

    let refusal = output(root.path(), "run pyroclastic --algorithm hashlife", "");
    assert!(String::from_utf8(refusal.stderr).unwrap().contains("only in open space"));
}
