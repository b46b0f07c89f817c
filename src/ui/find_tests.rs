//! Finding and keeping things, through the panels.

use std::{
    fs,
    time::{Duration, Instant},
};

use bevy_egui::egui::{Key, vec2};
use cellarium_engine::Dimensions;
use cellarium_session::{Command, Edit, Source};
use egui_kittest::{
    Harness,
    kittest::{NodeT, Queryable},
};

use super::{
    commands, start,
    tests::{Bench, click, open, usual},
    thumbnails::Thumbnails,
};
use crate::{
    breeding::Breeding, files::FileRequest, platform::Home, requests::Request, testing::preset,
};

pub(super) fn send(harness: &mut Harness<Bench>, request: impl Into<Request>) {
    harness.state_mut().app.send(request);
    harness.run_steps(4);
}

pub(super) fn wait_until(
    harness: &mut Harness<Bench>,
    what: &str,
    is_so: impl Fn(&Harness<Bench>) -> bool,
) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_so(harness) {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(30));
        harness.step();
    }
    harness.run_steps(3);
}

pub(super) fn wait_for(harness: &mut Harness<Bench>, words: &str) {
    wait_until(harness, words, |it| it.query_all_by_label_contains(words).next().is_some());
}

pub(super) fn click_containing(harness: &mut Harness<Bench>, words: &str) {
    harness.get_by_label_contains(words).click();
    harness.run_steps(4);
}

/// Types in the field that has the keyboard.
fn enter(harness: &mut Harness<Bench>, text: &str) {
    harness.event(bevy_egui::egui::Event::Text(text.into()));
    harness.run_steps(2);
    harness.key_press(Key::Enter);
    harness.run_steps(4);
}

fn enter_in(harness: &mut Harness<Bench>, hint: &str, text: &str) {
    harness.get_by(|node| node.placeholder() == Some(hint)).click();
    harness.run_steps(2);
    enter(harness, text);
}

fn title(harness: &Harness<Bench>) -> String {
    harness.state().app.scene().title()
}

#[test]
fn an_exact_name_comes_first_and_the_switch_keeps_to_its_dimensions() {
    let mut harness = usual();
    click(&mut harness, "2D");
    assert!(harness.query_by_label("Clouds").is_none());
    enter_in(&mut harness, "Search presets", "orbium");
    assert_eq!(title(&harness), "Orbium");
    click(&mut harness, "3D");
    assert!(harness.query_by_label("Gyrorbium").is_none());
}

#[test]
fn the_gallery_fills_the_window_with_shelves_and_closes_on_a_choice() {
    let mut harness = usual();
    click(&mut harness, "Gallery");
    assert!(harness.get_by_label("Close").rect().right() > 1550.0);
    harness.get_by_label_contains("grow from a single block");
    click(&mut harness, "Urchin");
    assert_eq!(title(&harness), "Urchin");
    assert!(harness.query_by_label("Close").is_none());
}

#[test]
fn a_folder_has_its_subfolders_marks_a_bad_file_and_comes_back() {
    let (mut harness, folder) = (usual(), tempfile::tempdir().unwrap());
    fs::create_dir_all(folder.path().join("guns/old")).unwrap();
    fs::write(folder.path().join("guns/old/blinker.rle"), "x = 3, y = 1\n3o!").unwrap();
    fs::write(folder.path().join("broken.ron"), r#"(rule: "B3/S9")"#).unwrap();
    fs::write(folder.path().join("quiz.ron"), r#"(title: "", summary: "", question: [])"#).unwrap();
    send(&mut harness, FileRequest::Open(folder.path().into()));
    wait_for(&mut harness, "guns/");
    harness.state_mut().overlay.panels.library.thumbnails = Thumbnails::rendered();
    wait_for(&mut harness, "broken.ron, which can't open: ");
    wait_for(&mut harness, "quiz.ron, which can't open: this exercise");
    harness.state_mut().overlay.panels.library.thumbnails = Thumbnails::default();
    assert!(harness.query_by_label("blinker.rle").is_none());
    ["guns/", "old/", "blinker.rle"]
        .into_iter()
        .for_each(|name| click_containing(&mut harness, name));
    assert_eq!(harness.state().app.universe().population(), 3);

    let mut next = usual();
    for request in next.state_mut().overlay.restore(harness.state().overlay.preferences.clone()) {
        send(&mut next, request);
    }
    wait_for(&mut next, "Close the folder");
    next.get_by_label("Clouds");
    click(&mut next, "Close the folder");
    assert!(next.state().overlay.preferences.folders.is_empty());
}

#[test]
fn help_explains_and_leads_to_the_manual_the_keys_and_the_lab() {
    let mut harness = usual();
    click(&mut harness, "Help");
    click_containing(&mut harness, "What is this?");
    harness.get_by_label_contains("A cellular automaton is");
    click(&mut harness, "Read the manual");
    click(&mut harness, "The sandbox");
    harness.get_by_label("The built-in materials");
    click(&mut harness, "Keys");
    harness.get_by_label("Finding and keeping");
    click(&mut harness, "Start here");
    click(&mut harness, "Learn in the lab");
    harness.get_by_label_contains("The four laws");
}

#[test]
fn the_finder_runs_a_command_and_opens_a_preset() {
    let mut harness = usual();
    for typed in ["gosper", "light th"] {
        send(&mut harness, commands::FIND.action.clone());
        enter(&mut harness, typed);
    }
    assert!(title(&harness).starts_with("Gosper"));
    assert!(!harness.ctx.global_style().visuals.dark_mode);
}

#[test]
fn the_rule_stays_in_sight_and_another_world_scrolls_back() {
    let mut harness = open(vec2(1280.0, 720.0));
    let places =
        |it: &Harness<Bench>| ["Rule text", "Born with 1"].map(|name| it.get_by_label(name).rect());
    let [text, switch] = places(&harness);
    click(&mut harness, "Start");
    harness.run_steps(20);
    assert!(places(&harness)[0] == text && places(&harness)[1].top() < switch.top());
    send(&mut harness, Edit::Load(preset("amoeba")));
    assert_eq!(places(&harness), [text, switch]);
}

#[test]
fn a_typed_generation_and_the_showcase_are_gone_to_and_a_pattern_is_named() {
    let mut harness = usual();
    let generation = |it: &Harness<Bench>| it.state().app.universe().generation();
    send(
        &mut harness,
        FileRequest::Pasted("x = 3, y = 3\nb2o$2o$bo!".into(), crate::files::Pasting::AsItSuits),
    );
    wait_until(&mut harness, "the paste", |it| it.state().app.scene().is_open());
    for (typed, expected) in [("1,500", 1500), ("1200", 1200)] {
        send(&mut harness, commands::GO_TO.action.clone());
        enter(&mut harness, typed);
        assert!(generation(&harness) == expected && !harness.state().app.simulation().is_playing());
        harness.get_by_label("settled at 1,103");
    }
    send(&mut harness, Edit::Load(preset("spaceships")));
    wait_for(&mut harness, "c/2 spaceship, period 4");
    send(&mut harness, Edit::Load(preset("glider-5766")));
    wait_for(&mut harness, "c/4 spaceship, period 4");
    click(&mut harness, "Showcase");
    assert_eq!(generation(&harness), 4);
    send(&mut harness, Edit::Load(preset("pulsar")));
    send(&mut harness, Command::RunTo(20));
    harness.get_by_label("oscillator, period 3");
}

#[test]
fn a_star_keeps_the_running_world_under_a_name_until_it_is_deleted() {
    let (mut harness, home) = (usual(), tempfile::tempdir().unwrap());
    let [config, data, cache] = ["config", "data", "cache"].map(|name| home.path().join(name));
    harness.state_mut().app.app.insert_resource(Home { config, data: data.clone(), cache });
    send(&mut harness, Command::RunTo(7));
    let starred = harness.state().app.universe();
    click(&mut harness, "Star this world");
    wait_for(&mut harness, "under this name");
    enter_in(&mut harness, "Pyroclastic at 7", "../Lava: é");
    wait_for(&mut harness, "as ../Lava: é");
    send(&mut harness, Edit::Load(preset("glider")));
    ["Starred", "_Lava_ é"].into_iter().for_each(|name| click(&mut harness, name));
    assert_eq!(harness.state().app.universe(), starred);
    assert_eq!(harness.state().app.scene().recipe.name, "../Lava: é");
    assert_eq!(fs::read_dir(data.join("Starred")).unwrap().count(), 1);
    ["Delete _Lava_ é", "Delete"].into_iter().for_each(|name| click(&mut harness, name));
    wait_until(&mut harness, "the shelf to go", |it| it.query_by_label("Starred").is_none());
}

#[test]
fn the_strip_goes_back_to_a_rule_that_was_visited() {
    let mut harness = usual();
    assert!(harness.query_by_label_contains("Back to").is_none());
    for label in ["Born with 12", "Clouds", "Back to 4-7/6-8,12/10/M"] {
        click(&mut harness, label);
    }
    assert_eq!(harness.state().app.rule(), "4-7/6-8,12/10/M");
    click(&mut harness, "Back to Pyroclastic");
    assert!(
        matches!(harness.state().app.scene().source, Source::Preset(it) if it.id == "pyroclastic")
    );
}

#[test]
fn a_child_keeps_what_is_locked_plays_and_becomes_the_parent() {
    let mut harness = usual();
    ["Mutate", "Birth (B)", "The number of states"]
        .into_iter()
        .for_each(|name| click(&mut harness, name));
    wait_for(&mut harness, "Child 2: ");
    let first = |it: &Harness<Bench>| {
        it.state().app.app.world().resource::<Breeding>().children().unwrap()[0].clone()
    };
    let child = first(&harness);
    while first(&harness).world == child.world {
        harness.state_mut().app.play(1, 10);
        assert!(harness.state().app.universe().generation() < 1000, "the child stands still");
    }
    let caption = harness.get_by_label_contains("Child 1: ").accesskit_node().label().unwrap();
    assert!(caption.contains('S') && !caption.contains('B'), "{caption}");
    click_containing(&mut harness, "Child 1: ");
    assert_eq!(harness.state().app.rule(), child.pattern.rule.to_string());
    assert!(harness.state().app.rule().ends_with("/6-8/10/M"));
    ["Done", "Undo"].into_iter().for_each(|name| click(&mut harness, name));
    assert!(harness.query_by_label("Done").is_none() && title(&harness) == "Pyroclastic");
    assert_eq!(harness.state().app.app.world().resource::<Breeding>().locks(), Default::default());
}

#[test]
fn the_cards_of_discover_show_their_rules_and_never_move() {
    let mut harness = usual();
    ["Discover", "2D rules"].into_iter().for_each(|name| click(&mut harness, name));
    let cards = |it: &Harness<Bench>| -> Vec<_> {
        let rules = it.query_all_by_label_contains("/S").filter(|card| card.rect().left() < 300.0);
        rules.map(|card| (card.accesskit_node().label(), card.rect())).collect()
    };
    wait_until(&mut harness, "two cards", |it| cards(it).len() >= 2);
    let early = cards(&harness);
    wait_until(&mut harness, "more cards", |it| cards(it).len() >= early.len() + 2);
    assert!(cards(&harness).starts_with(&early));
}

#[test]
fn a_new_world_can_be_solid_and_start_from_a_ball_a_shell_or_symmetric_noise() {
    let mut harness = usual();
    send(&mut harness, commands::NEW.action.clone());
    ["3D space", "Create", "Start"].into_iter().for_each(|name| click(&mut harness, name));
    let world = harness.state().app.universe();
    assert_eq!((world.dimensions(), world.population()), (Dimensions::Three, 0));
    let populations =
        [("Solid ball", "ball 16³"), ("Shell", "shell 16³"), ("Symmetric", "symmetric 20³ at 25%")]
            .map(|(name, summary)| {
                click(&mut harness, name);
                assert_eq!(start::summary(harness.state().app.scene()), summary);
                harness.state().app.universe().population()
            });
    assert_eq!(populations[..2], [2176, 2176 - 912]);
}
