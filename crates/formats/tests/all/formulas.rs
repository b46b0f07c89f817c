//! Formulas in pattern files.

use cellarium_engine::{MemoryLimit, Universe};
use cellarium_formats::RonFile;

use crate::{assert_refused, later, try_open, universe};

const WAVES: &str = r##"(
    rule: "formula",
    size: [9, 7],
    seed: 5,
    formula: r#"
        # A "quoted" word, and a \ too.
        field a = 1
        state s of 4
        start a = random()
        next a = a + laplace(a) / 9 - s / 7
        next s = (s + (random() < 0.5)) % 4
    "#,
)"##;

fn channel(world: &Universe, number: usize) -> Vec<f32> {
    world.formula().unwrap().cells().iter(number).collect()
}

#[test]
fn a_saved_world_keeps_its_text_its_channels_and_its_luck() {
    let (pattern, start, _) = try_open(WAVES).unwrap();
    let halfway = later(5, start.clone());
    let saved = RonFile::of(&pattern.with_universe(&halfway)).unwrap();
    assert!(saved.text().contains("\n        # A \"quoted\" word, and a \\ too.\n"));
    let (reopened, world, notices) = try_open(saved.text()).unwrap();
    assert_eq!((&world, notices), (&halfway, vec![]));
    assert_eq!(later(5, world), later(10, start.clone()));
    assert_eq!(reopened.recipe().universe(MemoryLimit::DEFAULT).unwrap(), start);
    assert_ne!(universe(&WAVES.replace("seed: 5", "seed: 6")), start);
}

#[test]
fn line_ends_and_indents_make_no_difference() {
    for text in [WAVES.replace('\n', "\r\n"), WAVES.replace("    ", "\t")] {
        assert_eq!(universe(&text), universe(WAVES));
    }
}

#[test]
fn plain_cells_go_into_the_first_channel_that_they_would_change() {
    let world = universe(&WAVES.replace("seed: 5", "cells: [Solid(size: [9, 7])]"));
    assert_eq!([channel(&world, 0), channel(&world, 1)], [[1.0; 63]; 2]);
}

#[test]
fn a_mistake_is_shown_where_it_is_in_the_file() {
    assert_refused(&WAVES.replace("laplace", "laplase"), "did you mean `laplace`", "laplase");
    let escaped = r#"(rule: "formula", formula: "state s of 2\n\tnext s = summ(s)")"#;
    assert_refused(escaped, "did you mean `sum`", "summ");
    assert_refused(&WAVES.replace("\"formula\"", "\"Life\""), "only the rule `formula`", "Life");
}
