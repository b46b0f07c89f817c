//! A person's first minutes with the panels, over the windowless app.

use bevy_egui::egui::Shape;
use cellarium_engine::{Boundary, MemoryLimit, Stepper, World};
use egui_kittest::{Harness, kittest::Queryable};

use super::tests::{Bench, click, is_on, usual};

fn world(harness: &Harness<Bench>) -> World {
    harness.state().app.world()
}

fn title(harness: &Harness<Bench>) -> String {
    harness.state().app.scene().title()
}

fn play(harness: &mut Harness<Bench>, seconds: u32) {
    harness.state_mut().app.play(seconds, 30);
    harness.run_steps(3);
}

/// Whether the control is painted amber.
fn is_lit(harness: &Harness<Bench>, label: &str) -> bool {
    let middle = harness.get_by_label(label).rect().center();
    let topmost = harness.output().shapes.iter().rev().find_map(|clipped| match &clipped.shape {
        Shape::Rect(shape) if shape.rect.contains(middle) && shape.fill.a() > 0 => Some(shape.fill),
        _ => None,
    });
    let [red, green, blue, _] = topmost.unwrap().to_array();
    red > 110 && red - 20 > green && red - 40 > blue
}

#[test]
fn a_person_picks_a_preset_pauses_switches_a_count_and_steps() {
    let mut harness = usual();
    click(&mut harness, "All presets");
    click(&mut harness, "Growing masses");
    click(&mut harness, "Amoeba");
    assert_eq!(title(&harness), "Amoeba");
    play(&mut harness, 1);
    click(&mut harness, "Pause");
    let mut expected = harness.state().app.universe();
    assert!(expected.generation() > 0);

    assert!(!is_on(&harness, "Born with 4") && !is_lit(&harness, "Born with 4"));
    for label in ["Born with 4", "Step", "Step"] {
        click(&mut harness, label);
    }
    assert!(is_on(&harness, "Born with 4") && is_lit(&harness, "Born with 4"));
    expected.set_rule("9-26/4-7,12-13,15/5/M".parse().unwrap(), MemoryLimit::DEFAULT).unwrap();
    let mut stepper = Stepper::default();
    (0..2).for_each(|_| stepper.advance(&mut expected).unwrap());
    assert_eq!(harness.state().app.universe(), expected);
}

#[test]
fn a_person_makes_a_klein_bottle() {
    let mut harness = usual();
    for label in ["Try in 2D", "World", "Klein"] {
        click(&mut harness, label);
    }
    assert_eq!(world(&harness).boundary(), Boundary::Klein);
}

#[test]
fn a_person_finishes_an_exercise_and_goes_on_to_the_next() {
    let mut harness = usual();
    click(&mut harness, "Lab");
    harness.get_by_label_contains("The four laws").click();
    harness.run_steps(3);
    assert_eq!(title(&harness), "The four laws");
    for onwards in ["Next", "Next", "Next", "Finish"] {
        let before = world(&harness);
        click(&mut harness, "Empty");
        play(&mut harness, 2);
        assert_ne!(world(&harness).cells(), before.cells());
        assert!(is_lit(&harness, onwards));
        click(&mut harness, onwards);
    }
    click(&mut harness, "Next exercise");
    assert_eq!(title(&harness), "Still lifes and oscillators");
}
