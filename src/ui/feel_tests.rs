//! Lenia, the sandbox and the classroom, through the panels.

use std::fs;

use bevy_egui::egui::{Pos2, Shape, pos2, vec2};
use cellarium_engine::Law;
use cellarium_session::{Command, Edit};
use egui_kittest::{Harness, kittest::Queryable};

use super::{
    commands,
    find_tests::{click_containing, send, wait_for, wait_until},
    layout,
    tests::{Bench, click, usual},
    theme,
};
use crate::{
    files::{FileRequest, Pasting},
    lab::Exercise,
    testing::preset,
};

fn press(harness: &mut Harness<Bench>, point: Pos2) {
    harness.hover_at(point);
    harness.drag_at(point);
    harness.drop_at(point);
    harness.run_steps(4);
}

/// Clicks so far `along` the slider that is named `name`.
fn slide(harness: &mut Harness<Bench>, name: &str, along: f32) {
    let row = harness.get_by_label(name).rect().center().y;
    let rails =
        harness.get_all_by_role(bevy_egui::egui::accesskit::Role::Slider).map(|it| it.rect());
    let rail = { rails }.find(|rail| rail.y_range().contains(row)).unwrap();
    press(harness, rail.shrink(7.0).lerp_inside(vec2(along, 0.5)));
}

fn law(harness: &Harness<Bench>) -> Law {
    harness.state().app.universe().rule().as_continuous().unwrap().law().clone()
}

/// The mass after a few hundred more steps, over the square of the radius.
fn lasting_mass(harness: &mut Harness<Bench>) -> f64 {
    send(harness, Command::RunTo(harness.state().app.universe().generation() + 300));
    harness.state().app.scene().now.census.amount() / law(harness).radius().powi(2)
}

#[test]
fn orbium_lives_through_most_of_its_sliders_and_grows_with_its_radius() {
    let mut harness = usual();
    for (name, along) in
        [("Mean m", 0.2), ("Mean m", 0.65), ("Width s", 0.8), ("Radius R", 0.0), ("Radius R", 1.0)]
    {
        send(&mut harness, Edit::Load(preset("orbium")));
        let before = law(&harness);
        slide(&mut harness, name, along);
        assert_ne!(law(&harness), before);
        assert!((0.33..0.55).contains(&lasting_mass(&mut harness)), "{:?}", law(&harness));
    }
    click(&mut harness, "Restart");
    assert!((0.33..0.55).contains(&lasting_mass(&mut harness)));
}

#[test]
fn the_map_finds_where_orbium_lives_and_its_children_live_too() {
    let mut harness = usual();
    send(&mut harness, Edit::Load(preset("orbium")));
    let map = harness.get_by_label("Where it lives").rect();
    let places = |it: &Harness<Bench>| -> Vec<_> {
        let green = theme::DARK.right.gamma_multiply(0.8);
        let tiles = it.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
            Shape::Rect(tile) if tile.fill == green && map.contains_rect(tile.rect) => {
                Some(tile.rect.center())
            }
            _ => None,
        });
        tiles.collect()
    };
    wait_until(&mut harness, "a living region", |it| places(it).len() > 20);
    let (before, place) = (law(&harness), places(&harness)[20]);
    press(&mut harness, place);
    assert_ne!(law(&harness), before);
    assert!((0.2..0.9).contains(&lasting_mass(&mut harness)));

    let parent = law(&harness);
    click(&mut harness, "Mutate");
    wait_for(&mut harness, "Child 1: ");
    click_containing(&mut harness, "Child 1: ");
    click(&mut harness, "Done");
    assert!(law(&harness) != parent && harness.state().app.scene().now.census.amount() > 100.0);
}

#[test]
fn a_new_sandbox_is_wide_and_running_and_pours_as_much_at_any_frame_rate() {
    let poured = [5, 60].map(|frames_a_second| {
        let mut harness = usual();
        send(&mut harness, commands::NEW.action.clone());
        ["Sandbox", "Create", "Water"].into_iter().for_each(|name| click(&mut harness, name));
        assert!(
            ["Gunpowder", "Acid", "Seed"].iter().all(|name| harness.query_by_label(name).is_some())
        );
        assert!(
            ["Ember", "Cinder", "Blaze"].iter().all(|name| harness.query_by_label(name).is_none())
        );
        harness.hover_at(pos2(800.0, 450.0));
        harness.drag_at(pos2(800.0, 450.0));
        harness.run_steps(3);
        harness.state_mut().app.play(2, frames_a_second);
        harness.drop_at(pos2(800.0, 450.0));
        harness.run_steps(3);
        let world = harness.state().app.universe();
        assert!(world.generation() > 110 && world.size().unwrap().sides() == [256, 160]);

        // All that was poured is part of the run, and of one step of undo.
        send(&mut harness, Command::GoTo(0));
        send(&mut harness, Command::GoTo(world.generation()));
        assert_eq!(harness.state().app.universe(), world);
        send(&mut harness, Command::Undo);
        assert_eq!(harness.state().app.universe().population(), 0);
        world.population() as f64 / world.generation() as f64
    });
    assert!(poured[0] > 3.0 && (poured[0] / poured[1] - 1.0).abs() < 0.03, "{poured:?}");
}

const BLINKER: &str = r#"(
    title: "My blinker",
    questions: [(text: "What becomes of it?", ask: Fate,
        world: (rule: "Life", size: [7, 7], cells: [Rle(code: "3o!")], speed: 60))],
)"#;

#[test]
fn a_teachers_exercise_opens_from_a_file_or_a_link_and_stays_when_the_panels_hide() {
    let (mut harness, folder) = (usual(), tempfile::tempdir().unwrap());
    let file = folder.path().join("mine.ron");
    for (wrong, cause) in [
        ("ask: Period(marks: [0, 0])", "question 1: it needs 1 to 9 marks"),
        ("ask: Fat", "line 3"),
    ] {
        fs::write(&file, BLINKER.replace("ask: Fate", wrong)).unwrap();
        send(&mut harness, FileRequest::Open(file.clone()));
        harness.get_by_label_contains(cause);
    }
    fs::write(&file, format!("\u{feff}{}", BLINKER.replace('\n', "\r\n"))).unwrap();
    send(&mut harness, FileRequest::Open(file));
    harness.get_by_label("What becomes of it?");

    let (mut harness, link) =
        (usual(), Exercise::read(BLINKER).unwrap().link().unwrap().fragment());
    send(
        &mut harness,
        FileRequest::Pasted(format!("https://a.org/#{link}").into(), Pasting::AsItSuits),
    );
    wait_for(&mut harness, "What becomes of it?");
    send(&mut harness, commands::OVERLAY.action.clone());
    assert!(harness.query_by_label("What becomes of it?").is_none());
    send(&mut harness, commands::CAPTION.action.clone());
    harness.get_by_label("Generation 0");
    click(&mut harness, "It repeats for ever");
    harness.state_mut().app.play(1, 30);
    wait_for(&mut harness, "Right!");
}

#[test]
fn a_cell_on_a_twisted_seam_is_seen_faintly_beyond_the_far_edge_upside_down() {
    let mut harness = usual();
    let corner = r#"(rule: "Life", size: [9, 9], boundary: Box(0), cells: [Points(points: [[0, 1]])], generation: 1)"#;
    send(&mut harness, Edit::Load(cellarium_session::Source::Pasted(corner.into())));
    click(&mut harness, "World");
    let mut ghosts_under = |boundary| -> Vec<_> {
        click(&mut harness, boundary);
        let faint = theme::DARK.text.gamma_multiply(0.3);
        let ghosts = harness.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
            Shape::Rect(tile) if tile.fill == faint => Some(tile.rect.center()),
            _ => None,
        });
        ghosts.map(|ghost| (ghost.x > 800.0, ghost.y > 600.0)).collect()
    };
    assert_eq!(ghosts_under("Box 1"), []);
    assert_eq!(ghosts_under("Loop"), [(true, false)]);
    assert_eq!(ghosts_under("Möbius"), [(true, true)]);
}

#[test]
fn the_interface_grows_by_steps_but_never_past_its_window() {
    let mut harness = usual();
    for _ in 0..2 {
        click(&mut harness, "View");
        click_containing(&mut harness, "Larger interface");
    }
    let steps = harness.state().overlay.preferences.scale;
    assert!((layout::scaled(1.0, steps, vec2(1920.0, 1080.0)) - 1.21).abs() < 1e-3);
    assert!(layout::scaled(1.0, i8::MAX, vec2(400.0, 300.0)) < 1.31);
}
