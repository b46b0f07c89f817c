//! Rule tables and long jumps, as a person meets them in the window.

use std::fs;

use bevy::{math::I64Vec2, tasks::block_on};
use bevy_egui::egui::Key;
use cellarium_engine::{Area, Spaceship, Stepper};
use cellarium_session::{Command, RuleChange, Source, tools::Drawing};
use egui_kittest::kittest::Queryable;

use super::{
    tests::{click, usual},
    *,
};
use crate::testing::{TestApp, preset};

fn pasted(text: &str) -> Edit {
    Edit::Load(Source::Pasted(text.into()))
}

#[test]
fn a_pattern_that_lacks_its_rule_opens_once_that_is_pasted() {
    let rule = |name: &str| {
        format!("@RULE {name}\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n")
    };
    let mut app = TestApp::open(preset("glider"));
    app.send(pasted("x = 2, y = 1, rule = Awaited\nAB!"));
    assert!(app.has_reported("Awaited.rule"));
    app.send(pasted(&rule("Awaited")));
    assert_eq!((app.rule().as_str(), app.universe().population()), ("Awaited", 2));

    // Any other rule takes over the cells in hand, and can be undone.
    app.send(pasted(&rule("Another")));
    assert_eq!((app.rule().as_str(), app.universe().population()), ("Another", 2));
    app.send(Command::Undo);
    assert_eq!(app.rule(), "Awaited");
    app.send(pasted("x = 1, y = 1, rule = Another\nB!"));
    assert_eq!((app.rule().as_str(), app.universe().population()), ("Another", 1));
}

#[test]
fn the_brush_paints_the_state_that_is_clicked() {
    let mut harness = usual();
    harness.state_mut().app.send(pasted("x = 1, y = 1, rule = WireWorld\nC!"));
    harness.run_steps(3);
    harness.get_by_label_contains("State 2,").click();
    harness.run_steps(3);
    assert!(harness.query_all_by_label_contains("State 2,").count() == 2);
}

#[test]
fn a_trillion_generations_can_be_gone_to_edited_and_rewound() {
    let mut harness = usual();
    harness.state_mut().app.send(Edit::Load(preset("gosper-gun")));
    harness.run_steps(3);
    click(&mut harness, "Generation to go to");
    harness.get_by_label("Generation to go to").type_text("10^12");
    harness.key_press(Key::Enter);
    harness.run_steps(3);
    let (app, goal) = (&mut harness.state_mut().app, 1_000_000_000_000);
    app.until(|app| app.universe().generation() == goal && !app.simulation().is_playing());
    let far = app.universe();

    app.send(Edit::Draw(Drawing::Paint {
        boxes: vec![Area::of_cell(I64Vec2::splat(-900))],
        state: 1,
    }));
    assert_eq!(app.universe().population(), far.population() + 1);
    app.send(Command::GoTo(goal - 30));
    assert_eq!(app.universe().population(), far.population() - 5);
    app.send(Command::ToggleSpaceTime);
    assert_eq!(app.scene().past_span(), Some(goal - 285..=goal - 30));
    app.send(Command::GoTo(goal));
    assert_eq!(app.universe().population(), far.population() + 1);
}

#[test]
fn the_speed_goes_on_up_by_powers_of_two_only_where_a_world_can_leap() {
    for (id, fastest) in [("gosper-gun", 2_f32.powi(40)), ("r-pentomino", f32::INFINITY)] {
        let mut app = TestApp::open(preset(id));
        (0..60).for_each(|_| app.post(Command::Faster));
        app.send(Command::TogglePlay);
        assert_eq!(app.scene().speed.rate(), fastest);
    }
}

#[test]
fn the_colours_of_a_table_can_be_left_and_come_back_to() {
    let mut harness = usual();
    harness.state_mut().app.send(pasted("x = 1, y = 1, rule = WireWorld\nC!"));
    harness.run_steps(3);
    click(&mut harness, "Appearance");
    for has_palette in [true, false] {
        click(&mut harness, "The rule's own colours");
        assert_eq!(harness.state().app.scene().appearance.palette.is_some(), has_palette);
        assert_eq!(harness.query_by_label("Glacier").is_some(), has_palette);
    }
}

#[test]
fn a_glider_has_one_speed_wherever_it_is_among_joined_edges() {
    for grid in ["T0,20", "T20+3,20", "K20*,20", "T20,20"] {
        let text = format!("x = 3, y = 3, rule = B3/S23:{grid}\nbo$2bo$3o!");
        let (mut world, mut found) =
            (TestApp::open(Source::Pasted(text.into())).universe(), Vec::new());
        for _ in 0..90 {
            Stepper::default().advance(&mut world).unwrap();
            found.extend(block_on(Spaceship::find(world.clone())).map(|ship| ship.to_string()));
        }
        found.dedup();
        assert_eq!(found, ["c/4 spaceship, period 4"], "{grid}");
    }
}

#[test]
fn a_rule_file_that_has_changed_is_taken_up_by_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let save_rule = |states: u8| {
        let text =
            format!("@RULE Mine\n@TABLE\nn_states:{states}\nneighborhood:Moore\nsymmetries:none\n");
        fs::write(folder.path().join("Mine.rule"), text).unwrap()
    };
    save_rule(3);
    fs::write(folder.path().join("a.rle"), "x = 2, y = 1, rule = Mine\nAB!").unwrap();
    let mut app = TestApp::open(Source::File(folder.path().join("a.rle")));
    save_rule(5);
    app.send(Edit::Rule(RuleChange::Find("Mine".to_owned())));
    assert_eq!((app.universe().rule().states(), app.universe().population()), (5, 2));
}
