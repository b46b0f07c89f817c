use std::time::Duration;

use cellarium_engine::{Boundary, Fate, MemoryLimit, Stepper, Universe};
use cellarium_formats::{Ending, Part, Speed};
use cellarium_session::{Command, Edit, Gesture, Goal, RuleChange, Snapshot};

use super::*;
use crate::testing::{TestApp, preset};

pub(super) fn set_rule(text: &str) -> Edit {
    Edit::Rule(RuleChange::Replace(text.parse().unwrap()))
}

/// Plays as fast as it can, until it pauses at `goal`.
pub(crate) fn play_to_goal(app: &mut TestApp, goal: Goal) {
    app.send(Command::SetSpeed(Speed::UNLIMITED));
    app.send(Command::PlayTo(goal));
    while app.simulation().is_playing() {
        app.play(1, 30);
    }
}

/// The preset `id`, once it has played for `seconds`.
fn played(id: &str, seconds: u32) -> TestApp {
    let mut app = TestApp::open(preset(id));
    app.play(seconds, 30);
    app
}

#[test]
fn the_same_time_gives_the_same_generations_at_30_and_144_frames_a_second() {
    let [slow, fast] = [30, 144].map(|frames_a_second| {
        let mut app = TestApp::open(preset("pyroclastic"));
        app.send(Command::SetSpeed(Speed::per_second(25.0)));
        app.play(2, frames_a_second);
        app.send(Edit::Rule(RuleChange::ToggleBirth(9)));
        app.play(1, frames_a_second);
        app.world()
    });
    assert_eq!(slow.generation(), 75);
    assert_eq!(slow, fast);
}

#[test]
fn owed_generations_are_dropped_and_not_piled_up() {
    let mut app = TestApp::open(preset("glider-5766"));
    app.send(Command::SetSpeed(Speed::per_second(40.0)));
    app.app.world_mut().resource_mut::<Simulation>().tick(Duration::from_secs(60));
    app.settle();
    assert_eq!(app.world().generation(), 11);
}

#[test]
fn a_world_running_flat_out_shows_progress_and_yields_to_a_load() {
    let mut app = TestApp::open(preset("glider-5766"));
    app.send(Command::SetSpeed(Speed::UNLIMITED));
    app.frame(Duration::from_millis(20));
    app.until(|app| app.world().generation() > 5000);
    app.send(Edit::Load(preset("crystal")));
    assert_eq!((app.scene().title().as_str(), app.world().generation()), ("Crystal", 0));
}

#[test]
fn a_switch_reaches_the_next_generation_and_quick_clicks_all_count() {
    let mut app = played("pyroclastic", 2);
    let mut expected = app.universe();
    app.post(Edit::Rule(RuleChange::ToggleBirth(5)));
    app.post(Edit::Rule(RuleChange::ToggleSurvival(7)));
    app.send(Command::Step);
    expected.set_rule("4-6/5-8/10/M".parse().unwrap(), MemoryLimit::DEFAULT).unwrap();
    Stepper::default().advance(&mut expected).unwrap();
    assert_eq!(app.universe(), expected);
}

#[test]
fn undo_goes_back_to_just_before_each_edit_and_pauses() {
    let edits = [
        set_rule("4/4/3/M"),
        Edit::Restart,
        Edit::Reseed,
        Edit::Surprise,
        Edit::Adopt(crate::presets::find("amoeba").unwrap().pattern.clone().into()),
        Edit::OtherDimensions,
        Edit::Boundary(Boundary::Box2),
        Edit::Size("64x50x40".parse().unwrap()),
        Edit::Start(Part::solid("2x2x2".parse().unwrap())),
        Edit::Load(preset("coral")),
    ];
    for edit in edits {
        let mut app = played("pyroclastic", 1);
        let (before, look) = (app.world(), app.scene().pattern());
        app.send(edit.clone());
        assert_ne!(app.world(), before, "{edit:?}");
        app.play(1, 30);
        let after = app.world();
        app.send(Command::Undo);
        app.play(1, 30);
        assert_eq!((app.world(), app.scene().pattern()), (before, look), "{edit:?}");
        app.send(Command::Redo);
        assert_eq!(app.world(), after, "{edit:?}");
    }
}

#[test]
fn one_drag_is_one_undo() {
    let mut app = TestApp::open(preset("pyroclastic"));
    for (states, gesture) in [(9, 1), (8, 1), (7, 1), (6, 2), (5, 2)] {
        let edit = Edit::Rule(RuleChange::States(states));
        app.send(Command::Adjust(edit, Gesture::OnPanel(gesture)));
    }
    for states in [7, 10] {
        app.send(Command::Undo);
        assert_eq!(app.world().rule().states(), states);
    }
    assert!(app.simulation().next_undo().is_none());
}

#[test]
fn undo_takes_back_a_change_of_look_by_name_and_leaves_the_world_playing() {
    let mut app = TestApp::open(preset("glider"));
    app.send(Edit::Load(preset("crystal")));
    let usual = app.scene().appearance.clone();
    let mut look = usual.clone();
    for palette in &cellarium_formats::Palette::NAMED[..3] {
        (look.palette, look.shading) = (Some(palette.clone()), false);
        app.send(Command::SetAppearance(look.clone().into(), Some(Gesture::OnPanel(1))));
    }
    app.play(1, 10);
    let world = app.universe();
    assert_eq!(app.simulation().next_undo(), Some("change of look"));
    app.send(Command::Undo);
    assert_eq!((&app.scene().appearance, app.universe()), (&usual, world));
    assert!(app.simulation().is_playing() && !app.scene().is_edited());
    assert_eq!(app.simulation().next_undo(), Some("opening"));
    app.send(Command::Redo);
    assert!(app.scene().appearance == look && app.scene().is_edited());
}

#[test]
fn a_drag_through_fewer_states_and_back_leaves_the_start_whole_while_it_plays() {
    let text = r#"(rule: "B2/S/C4", size: [20, 20], cells: [Rle(code: "ABC$ABC!")])"#;
    let mut app = TestApp::open(Source::Pasted(text.into()));
    let start = app.universe();
    for states in [3, 2, 4] {
        app.send(Command::Adjust(Edit::Rule(RuleChange::States(states)), Gesture::OnPanel(1)));
        app.play(1, 4);
    }
    app.send(Edit::Restart);
    assert_eq!(app.universe(), start);
}

#[test]
fn a_change_restarts_a_dead_world_or_when_asked_to() {
    let mut app = TestApp::open(preset("pyroclastic"));
    let start = app.world();
    app.send(set_rule("//2/M"));
    app.play(5, 30);
    assert_eq!((app.scene().fate, app.world().generation()), (Some(Fate::Died), 75));
    app.send(set_rule("Pyroclastic"));
    assert_eq!((app.scene().fate, app.world()), (None, start));
    app.play(1, 30);
    app.send(Command::SetRestartOnChange(true));
    app.send(Edit::Rule(RuleChange::ToggleBirth(9)));
    assert_eq!(app.world().generation(), 0);
}

#[test]
fn a_full_world_runs_on_pauses_or_starts_again_as_chosen() {
    let generation_after = |ending| {
        let mut app = TestApp::open(preset("builder-2"));
        app.send(Command::SetEnding(ending));
        app.send(Command::SetSpeed(Speed::per_second(20.0)));
        app.play(7, 30);
        let outcome = (app.world().generation(), app.scene().fate);
        app.send(Command::Undo);
        assert_eq!(app.scene().fate, Some(Fate::Filled), "the full world is never lost");
        outcome
    };
    assert_eq!(generation_after(Ending::RunOn), (140, Some(Fate::Filled)));
    assert_eq!(generation_after(Ending::Pause), (57, Some(Fate::Filled)));
    assert!(matches!(generation_after(Ending::Reseed), (10..30, None)));
}

#[test]
fn a_refused_edit_says_why_and_leaves_the_world_alone() {
    let mut app = played("crystal", 1);
    let before = app.world();
    for (edit, words) in [
        (Edit::Size("2048x2048x2048".parse().unwrap()), "graphics device's limit"),
        (set_rule("B3/S23"), "is 2D"),
        (Edit::Reseed, "no random cells"),
        (Edit::Load(Source::File("missing.ron".into())), "missing.ron"),
    ] {
        app.send(edit);
        assert!(app.has_reported(words), "{:?}", app.reports);
        assert_eq!(app.world(), before);
    }
    assert!(app.simulation().is_playing() && !app.scene().is_edited());
    assert_eq!(app.simulation().next_undo(), None);
}

#[test]
fn a_flashing_rule_slows_down_and_says_so() {
    let mut app = TestApp::open(preset("pyroclastic"));
    app.send(set_rule("/0/2/M"));
    assert!(app.scene().speed.rate() <= 2.0 && app.has_reported("flashes"));
}

#[test]
fn a_drag_through_fewer_states_and_back_erases_nothing_in_a_paused_world() {
    let mut app = played("pyroclastic", 2);
    app.send(Command::TogglePlay);
    let before = app.world();
    for states in [5, 2, 10] {
        app.send(Command::Adjust(Edit::Rule(RuleChange::States(states)), Gesture::OnPanel(1)));
    }
    assert_eq!(app.world(), before);
}

/// The generation that each run settled at, its period, and its population then.
fn fates(app: &mut TestApp) -> Vec<(u64, u64, u128)> {
    play_to_goal(app, Goal::SettledBy(5000));
    let fate = |(now, _): (&Snapshot, _)| {
        let cycle = now.cycle().unwrap();
        let mut world = app.scene().recipe.universe(MemoryLimit::DEFAULT).unwrap();
        world.set_boundary(now.world.boundary()).unwrap();
        (0..cycle.settled_at).for_each(|_| Stepper::default().advance(&mut world).unwrap());
        (cycle.settled_at, cycle.period, world.population())
    };
    app.scene().runs().map(fate).collect()
}

#[test]
fn a_comparison_runs_one_start_in_step_and_follows_an_edit() {
    let mut app = played("r-pentomino", 1);
    app.send(Edit::Compare(vec![Boundary::Klein, Boundary::Box]));
    assert_eq!(fates(&mut app), [(107, 2, 23), (213, 2, 11), (549, 2, 7)]);
    assert!(app.scene().runs().all(|(_, curve)| curve.points().len() > 250));
    let generation = app.world().generation();
    assert!(app.scene().runs().all(|(now, _)| now.world.generation() == generation));

    app.send(set_rule("HighLife"));
    let start = app.world();
    for (now, _) in app.scene().runs() {
        assert_eq!(now.world.rule(), start.rule());
        assert_eq!(now.world.finite().unwrap().cells(), start.cells());
    }
    app.send(Edit::Compare(Vec::new()));
    assert_eq!(app.scene().boundaries(), [Boundary::Torus]);
}

#[test]
fn a_boundary_changes_under_the_running_world() {
    let mut app = played("r-pentomino", 2);
    let mut expected = app.universe();
    app.send(Edit::Boundary(Boundary::Cross));
    app.play(5, 30);
    expected.set_boundary(Boundary::Cross).unwrap();
    (expected.generation()..app.world().generation())
        .for_each(|_| Stepper::default().advance(&mut expected).unwrap());
    assert_eq!(app.universe(), expected);
}

#[test]
fn a_world_is_opened_and_enclosed_again_with_its_cells_in_place() {
    let mut app = played("r-pentomino", 1);
    let before = app.world();
    app.send(Edit::Boundary(Boundary::Open));
    assert_eq!(app.universe().census().area(), Universe::from(before.clone()).census().area());
    app.send(Edit::Boundary(Boundary::Torus));
    assert_eq!(app.world(), before);

    app.send(Edit::Boundary(Boundary::Open));
    play_to_goal(&mut app, Goal::Generation(1103));
    app.send(Edit::Boundary(Boundary::Box));
    assert!(app.has_reported("holds every cell"));
    assert_eq!(app.world().cells().population(), 116);
}

#[test]
fn open_space_refuses_birth_on_0_and_a_comparison() {
    let mut app = TestApp::open(preset("glider"));
    let before = app.universe();
    let compare = Edit::Compare(vec![Boundary::Box]);
    for (edit, words) in [(set_rule("B03/S23"), "birth on 0"), (compare, "no edges")] {
        app.send(edit);
        assert!(app.has_reported(words), "{:?}", app.reports);
        assert_eq!(app.universe(), before);
    }
}

#[test]
fn a_rule_slider_does_not_take_back_another_edit_of_the_same_gesture() {
    let mut app = TestApp::open(preset("r-pentomino"));
    app.send(Command::Step);
    for edit in [Edit::Boundary(Boundary::Klein), Edit::Rule(RuleChange::States(3))] {
        app.send(Command::Adjust(edit, Gesture::OnPanel(1)));
    }
    assert_eq!((app.world().boundary(), app.world().rule().states()), (Boundary::Klein, 3));
}

#[test]
fn a_world_that_plays_flat_out_takes_up_ages_and_leaves_space_time() {
    let mut app = TestApp::open(preset("first-steps"));
    // A small world keeps its ages unasked.
    app.send(Edit::Size("600x600".parse().unwrap()));
    app.send(Command::ToggleSpaceTime);
    app.send(Command::SetSpeed(Speed::UNLIMITED));
    let mut look = app.scene().appearance.clone();
    (look.colour_by, look.trails) = (Some(cellarium_formats::ColourBy::State), false);
    app.send(Command::SetAppearance(look.clone().into(), None));
    app.frame(Duration::from_millis(100));
    app.until(|app| app.scene().now.world.generation() > 0);
    assert!(app.scene().shows_past() && app.scene().now.ages.is_none());

    look.trails = true;
    app.post(Command::ToggleSurface);
    app.post(Command::SetAppearance(look.into(), None));
    app.until(|app| !app.simulation().is_editing());
    app.frame(Duration::from_millis(100));
    app.until(|app| app.scene().now.ages.is_some());
    assert!(!app.scene().shows_past());
}

#[test]
fn a_new_world_under_a_flashing_rule_plays_slowly() {
    let mut app = TestApp::open(preset("first-steps"));
    app.send(set_rule("B0/S"));
    app.send(Edit::New(Some("20x20".parse().unwrap())));
    assert_eq!(app.scene().speed.rate(), 2.0);
}

#[test]
fn spaceships_are_known_in_2d_and_3d_and_across_a_seam() {
    for (id, generations, expected) in [
        ("glider", 0, Some(("c/4 spaceship, period 4", "diagonally"))),
        ("copperhead", 3, Some(("c/10 spaceship, period 10", "straight"))),
        ("spaceships", 0, Some(("c/2 spaceship, period 4", "straight"))),
        ("glider-5766", 22, Some(("c/4 spaceship, period 4", "diagonally"))),
        ("pulsar", 0, None),
        ("gosper-gun", 0, None),
    ] {
        let mut app = TestApp::open(preset(id));
        app.send(Command::RunTo(generations));
        let world = app.universe();
        let found = crate::platform::run(cellarium_engine::Spaceship::find(world));
        let words = found.map(|ship| (ship.to_string(), ship.course()));
        assert_eq!(words, expected.map(|(what, way)| (what.to_owned(), way)), "{id}");
    }
}
