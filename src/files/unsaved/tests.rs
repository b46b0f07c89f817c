use std::{fs, path::Path, time::Duration};

use bevy::math::UVec3;
use cellarium_engine::{Boundary, Region, Universe};
use cellarium_formats::{Palette, Part};
use cellarium_session::{Command, Edit, Gesture, RuleChange, Source, tools::Drawing};

use tempfile::TempDir;

use super::*;
use crate::{
    files::{FileRequest, QuitRequest, Quitting, SaveKind, tests::save_as},
    testing::{TestApp, preset},
};

/// A paused world in which any drawing dies in one step.
const BARREN: &str = r#"(rule: "B/S", size: [32, 32], cells: [Solid(size: [2, 2])])"#;
const SOUP: &str = r#"(rule: "Life", size: [32, 32], cells: [Random(density: 0.4)])"#;

fn run_in(data: &Path, text: &str) -> TestApp {
    let mut app = TestApp::open(Source::Pasted(text.into()));
    app.keep_work_in(data);
    app.send(Command::TogglePlay);
    app
}

/// A run whose data folder is new.
fn first_run(text: &str) -> (TempDir, TestApp) {
    let data = tempfile::tempdir().unwrap();
    let app = run_in(data.path(), text);
    (data, app)
}

fn block(at: u32) -> Edit {
    let region = Region { corner: UVec3::new(at, at, 0), extent: UVec3::new(3, 3, 1) };
    Edit::Draw(Drawing::Sculpt { regions: vec![region], state: 1 })
}

fn draw(app: &mut TestApp, at: u32) -> Universe {
    app.send(block(at));
    app.universe()
}

fn has_quit(app: &TestApp) -> bool {
    app.app.should_exit().is_some()
}

fn quit(mut app: TestApp) {
    app.post(QuitRequest::Quit);
    app.until(has_quit);
}

/// What a later run finds.
fn left_in(data: &Path) -> Vec<Universe> {
    run_in(data, SOUP).unsaved_worlds()
}

fn assert_holds(mut found: Vec<Universe>, expected: &[Universe]) {
    assert_eq!(found.len(), expected.len());
    found.retain(|world| !expected.contains(world));
    assert_eq!(found, []);
}

fn open_latest(app: &mut TestApp) {
    let entry = app.flushed_shelf().entries()[0].clone();
    app.send(Edit::Load(Source::Unsaved(entry)));
}

#[test]
fn a_drawing_outlasts_a_preset_a_reseed_and_any_number_of_later_runs() {
    let (data, mut app) = first_run(BARREN);
    let mut made = vec![draw(&mut app, 3)];
    app.send(Edit::Load(preset("pyroclastic")));
    app.send(Edit::Reseed);
    app.play(1, 10);
    quit(app);
    assert_holds(left_in(data.path()), &made);

    for at in 4..16 {
        let mut app = run_in(data.path(), BARREN);
        made.push(draw(&mut app, at));
        quit(app);
    }
    assert_holds(left_in(data.path()), &made);
}

#[test]
fn playing_reseeding_and_looking_are_no_work() {
    let (data, mut app) = first_run(SOUP);
    let actions =
        [Command::Step, Command::Faster, Command::ToggleSurface, Command::ToggleSpaceTime];
    let edits = [Edit::Reseed, Edit::Restart, Edit::Compare(vec![Boundary::Box])];
    actions.into_iter().chain(edits.map(Command::from)).for_each(|action| app.send(action));
    assert!(!app.scene().is_edited());
    quit(app);
    assert_eq!(left_in(data.path()), []);
}

#[test]
fn a_drawing_is_kept_as_it_was_drawn_whatever_becomes_of_its_world() {
    let look =
        cellarium_formats::Appearance { palette: Some(Palette::NAMED[3].clone()), ..default() };
    let afterwards: [&[Command]; 8] = [
        &[],
        &[Command::SetAppearance(look.into(), None)],
        &[Edit::Rule(RuleChange::ToggleBirth(3)).into()],
        &[block(20).into()],
        &[Edit::Restart.into(), Edit::Boundary(Boundary::Box).into()],
        &[Edit::Start(Part::solid("4x4".parse().unwrap())).into()],
        &[Command::GoTo(0), Edit::Crop("4x4".parse().unwrap()).into()],
        &[Command::Undo, Command::Undo, Command::Undo],
    ];
    for (steps_before, actions) in (0..2).flat_map(|steps| afterwards.map(|then| (steps, then))) {
        let (data, mut app) = first_run(&BARREN.replace("B/S", "B/S3"));
        (0..steps_before).for_each(|_| app.send(Command::Step));
        app.send(Edit::Rule(RuleChange::ToggleSurvival(3)));
        draw(&mut app, 2);
        let drawn = draw(&mut app, 6);
        app.send(Command::Step);
        assert_eq!(app.universe().population(), 0);
        actions.iter().for_each(|action| app.send(action.clone()));
        quit(app);
        let cells = |world: &Universe| world.finite().unwrap().cells().clone();
        let is_kept = left_in(data.path()).iter().any(|world| cells(world) == cells(&drawn));
        assert!(is_kept, "{steps_before} {actions:?}");
    }
}

#[test]
fn going_on_with_a_work_keeps_one_entry_and_an_undone_mistake_is_not_in_it() {
    let (_data, mut app) = first_run(SOUP);
    app.send(Edit::Rule(RuleChange::ToggleBirth(6)));
    app.send(Edit::Reseed);
    app.send(Command::TogglePlay);
    for at in 0..5 {
        draw(&mut app, at);
        app.frame(Duration::from_millis(100));
    }
    app.send(Command::TogglePlay);
    let wanted = draw(&mut app, 9);
    draw(&mut app, 20);
    app.send(Command::Undo);
    assert_eq!(app.unsaved_worlds(), [wanted]);
}

#[test]
fn a_drawing_that_has_played_on_among_other_cells_outlasts_a_click_and_a_save() {
    for saves in [false, true] {
        let (data, mut app) = first_run(SOUP);
        app.send(Command::Step);
        let drawn = draw(&mut app, 3);
        app.send(Command::Step);
        match saves {
            true => save_as(&mut app, &data.path().join("mine.ron"), SaveKind::World),
            false => drop(draw(&mut app, 20)),
        }
        assert!(app.unsaved_worlds().contains(&drawn), "{saves}");
    }
}

#[test]
fn a_stroke_whose_cells_die_as_it_goes_is_one_work() {
    let (_data, mut app) = first_run(BARREN);
    app.send(Command::TogglePlay);
    for at in 0..9 {
        app.play(1, 4);
        app.send(Command::Adjust(block(at), Gesture::Stroke(1)));
    }
    assert_eq!(app.unsaved_worlds(), [app.universe()]);
}

#[test]
fn surprises_share_an_entry_and_never_take_a_drawing() {
    let (_data, mut app) = first_run(SOUP);
    let drawn = draw(&mut app, 3);
    [Edit::Surprise, Edit::Surprise].into_iter().for_each(|edit| app.send(edit));
    assert_holds(app.unsaved_worlds(), &[drawn, app.universe()]);
}

#[test]
fn a_save_takes_work_off_the_shelf_only_if_the_file_holds_it() {
    for (steps_before, steps_after, keep, is_held, is_saved) in [
        (0, 0, SaveKind::Recipe, true, true),
        (0, 1, SaveKind::World, true, true),
        (1, 0, SaveKind::World, true, true),
        (1, 0, SaveKind::Recipe, false, false),
        // The file has the dead world that was asked for, and not the drawing.
        (1, 1, SaveKind::World, false, true),
    ] {
        let (data, mut app) = first_run(BARREN);
        app.send(Command::TogglePlay);
        app.play(steps_before, 1);
        let drawn = draw(&mut app, 3);
        app.play(steps_after, 1);
        save_as(&mut app, &data.path().join("mine.ron"), keep);
        assert_eq!(app.scene().is_edited(), !is_saved, "{steps_before} {keep:?}");
        quit(app);
        assert_eq!(left_in(data.path()), Vec::from_iter((!is_held).then_some(drawn)));
    }
}

#[test]
fn work_that_cannot_be_kept_asks_before_it_is_left_and_is_kept_once_it_can_be() {
    let data = tempfile::tempdir().unwrap();
    let obstacle = data.path().join("Unsaved");
    fs::write(&obstacle, "").unwrap();
    let mut app = run_in(data.path(), BARREN);
    draw(&mut app, 3);
    app.until(|app| app.app.world().resource::<Shelf>().failure().is_some());
    let drawn = draw(&mut app, 9);

    app.send(Edit::Load(preset("glider")));
    assert!(app.simulation().is_asking_to_leave() && app.universe() == drawn);
    app.send(Command::ConfirmLoad(false));
    assert!(!app.simulation().is_asking_to_leave() && app.universe() == drawn);
    app.send(Edit::Load(preset("glider")));
    app.send(Command::ConfirmLoad(true));
    assert_eq!(app.scene().title(), "Glider");

    app.send(QuitRequest::Quit);
    assert!(*app.app.world().resource::<Quitting>() == Quitting::Asking && !has_quit(&app));
    app.send(QuitRequest::Confirm(false));
    open_latest(&mut app);
    assert_eq!((app.universe(), app.unsaved_worlds()), (drawn.clone(), vec![drawn.clone()]));

    fs::remove_file(obstacle).unwrap();
    quit(app);
    assert_eq!(left_in(data.path()), [drawn]);
}

#[test]
fn with_no_home_quitting_asks_and_then_goes_ahead() {
    let mut app = TestApp::open(Source::Pasted(BARREN.into()));
    app.app.insert_resource(Shelf::open(None));
    app.post(block(3));
    app.post(QuitRequest::Quit);
    app.until(|app| *app.app.world().resource::<Quitting>() == Quitting::Asking);
    assert!(!has_quit(&app));
    app.send(QuitRequest::Confirm(true));
    assert!(has_quit(&app));
}

#[test]
fn an_app_that_is_ended_with_no_last_frame_keeps_its_last_edit() {
    let (data, mut app) = first_run(BARREN);
    draw(&mut app, 3);
    app.flushed_shelf();
    let drawn = draw(&mut app, 9);
    // As Bevy does when macOS terminates it.
    app.app.world_mut().clear_all();
    assert_eq!(left_in(data.path()), [drawn]);
}

#[test]
fn an_entry_stays_when_opened_follows_its_edits_and_goes_when_deleted() {
    let (data, mut app) = first_run(BARREN);
    let first = draw(&mut app, 3);
    quit(app);

    let mut app = run_in(data.path(), SOUP);
    open_latest(&mut app);
    assert!(app.scene().is_edited() && !app.simulation().is_playing());
    assert_eq!((app.universe(), app.unsaved_worlds()), (first.clone(), vec![first.clone()]));
    let second = draw(&mut app, 9);
    assert_eq!(app.unsaved_worlds(), [second]);
    for command in [Command::Undo, Command::Undo, Command::Redo] {
        app.send(command);
        assert_eq!(app.unsaved_worlds(), std::slice::from_ref(&first));
    }

    let entries = app.flushed_shelf().entries().to_vec();
    assert_eq!(entries[0].title, "B/S");
    app.send(FileRequest::DeleteUnsaved(entries));
    quit(app);
    assert_eq!(left_in(data.path()), []);
}

#[test]
fn two_copies_that_go_on_from_one_entry_each_keep_their_own() {
    let data = tempfile::tempdir().unwrap();
    let mut copies = [(); 2].map(|()| run_in(data.path(), BARREN));
    draw(&mut copies[0], 3);
    let entry = copies[0].flushed_shelf().entries()[0].clone();
    copies[1].send(Edit::Load(Source::Unsaved(entry)));
    let worlds = [draw(&mut copies[0], 9), draw(&mut copies[1], 20)];
    copies.into_iter().for_each(quit);
    assert_holds(left_in(data.path()), &worlds);
}

#[test]
fn what_format_version_1_left_in_recovery_is_on_the_shelf() {
    let data = tempfile::tempdir().unwrap();
    let sample = include_str!("../../../tests/samples/recovery-version-1.ron");
    let leave = |id: &str, text: &str| {
        let run = data.path().join("recovery").join(id);
        fs::create_dir_all(&run).unwrap();
        fs::write(run.join("work.ron"), text).unwrap();
        fs::File::create(run.with_extension("lock")).unwrap()
    };
    (0..12).for_each(|id| drop(leave(&format!("{id:016x}"), sample)));
    leave("00000000000000aa", "(rule: ");
    let still_running = leave("00000000000000bb", sample);
    still_running.lock().unwrap();

    let mut app = run_in(data.path(), SOUP);
    let entries = app.flushed_shelf().entries().to_vec();
    let (damaged, whole): (Vec<_>, Vec<_>) =
        entries.iter().partition(|entry| entry.title == "Damaged");
    assert_eq!(fs::read_to_string(&damaged[0].path).unwrap(), "(rule: ");
    assert_eq!(whole.len(), 12);
    app.send(Edit::Load(Source::Unsaved(whole[0].clone())));
    assert_eq!(app.universe(), TestApp::open(Source::Pasted(sample.into())).universe());
    assert_eq!(data.path().join("recovery").read_dir().unwrap().count(), 2);
}

#[test]
fn any_title_makes_a_name_that_reads_back() {
    let data = tempfile::tempdir().unwrap();
    for name in ["../up", "con: a*b? 100%", "🙂".repeat(80).as_str(), ".hidden"] {
        let text = BARREN.replace("(rule", &format!("(name: {name:?}, rule"));
        let mut app = run_in(data.path(), &text);
        draw(&mut app, 3);
        let entries = app.flushed_shelf().entries().to_vec();
        let title = &entries[0].title;
        assert!(name.starts_with(title) && title.len() >= name.len().min(50));
        assert_eq!(entries[0].path.parent().unwrap(), data.path().join("Unsaved"));
        app.send(FileRequest::DeleteUnsaved(entries));
    }
}

#[test]
fn an_edit_made_after_an_undo_comes_back_even_during_a_comparison() {
    let (data, mut app) = first_run(SOUP);
    app.send(Command::Step);
    app.send(Edit::Rule(RuleChange::ToggleBirth(4)));
    app.send(Command::Undo);
    app.send(Edit::Rule(RuleChange::ToggleBirth(6)));
    let left = app.universe();
    quit(app);

    let mut app = run_in(data.path(), SOUP);
    app.send(Edit::Compare(vec![Boundary::Torus, Boundary::Box]));
    assert!(app.scene().is_comparing());
    let entries = app.flushed_shelf().entries().to_vec();
    let entry = entries.into_iter().find(|entry| entry.title == "HighLife").unwrap();
    app.send(Edit::Load(Source::Unsaved(entry)));
    assert_eq!(app.universe(), left);
}
