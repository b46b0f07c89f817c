use std::{fs, path::Path, time::Duration};

use bevy::ecs::system::RunSystemOnce;
use cellarium_formats::Speed;
use cellarium_session::{Command, RuleChange};

use tempfile::TempDir;

use super::*;
use crate::{
    files::{FileRequest, Pasting},
    testing::{TestApp, preset},
};

/// A temporary folder, and the path of a file in it that has `rule`.
fn file_with(rule: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.ron");
    write(&path, rule);
    (folder, path)
}

fn write(path: &Path, rule: &str) {
    fs::write(path, format!(r#"(rule: "{rule}", size: [24, 24, 24])"#)).unwrap();
}

fn drop_on(app: &mut TestApp, path: &Path) {
    let drop =
        FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf: path.to_owned() };
    app.app.world_mut().write_message(drop);
    app.settle();
    app.settle();
}

#[test]
fn a_dropped_file_opens_unless_it_is_wrong_or_too_large() {
    let (_folder, path) = file_with("Life");
    let mut app = TestApp::open(preset("crystal"));
    let before = app.world();
    for (text, words) in [
        ("(\n  rule: \"4/27/5/M\")", "mine.ron:2:12: a count of 27"),
        ("(rule: \"Life\", size: [70000, 9])", "limit"),
    ] {
        fs::write(&path, text).unwrap();
        drop_on(&mut app, &path);
        assert!(app.has_reported(words), "{:?}", app.reports);
        assert_eq!(app.world(), before);
    }
    write(&path, "4/4/5/M");
    drop_on(&mut app, &path);
    assert_eq!(app.rule(), "4/4/5/M");
}

#[test]
fn a_changed_file_reloads_or_with_unsaved_edits_offers_to() {
    let (_folder, path) = file_with("4/4/5/M");
    let mut app = TestApp::open(Source::File(path.clone()));
    write(&path, "4-5/4/5/M");
    app.until(|app| app.rule() == "4-5/4/5/M");

    app.send(Edit::Rule(RuleChange::States(6)));
    write(&path, "4-5,9/4/5/M");
    while !app.take().iter().any(|reply| matches!(reply, FileReply::FileChanged(_))) {
        assert!(app.app.world().resource::<bevy::diagnostic::FrameCount>().0 < 60_000);
        std::thread::sleep(Duration::from_millis(1));
        app.settle();
    }
    assert_eq!(app.rule(), "4-5/4/6/M");
    app.send(Edit::Reload);
    assert_eq!(app.rule(), "4-5,9/4/5/M");
}

#[test]
fn a_saved_world_opens_as_it_was_and_a_recipe_at_its_start() {
    for keep in [SaveKind::World, SaveKind::Recipe] {
        let (_folder, path) = file_with("Pyroclastic");
        let mut app = saved_before(&path, keep);
        app.send(Edit::Rule(RuleChange::ToggleBirth(9)));
        app.send(Command::SetSpeed(Speed::per_second(8.0)));
        let start = app.world();
        app.play(2, 30);
        app.send(FileRequest::Save { kind: keep, always_ask: false });
        app.until(|app| !app.scene().is_edited());

        let mut reopened = TestApp::open(Source::File(path));
        let expected = if keep == SaveKind::World { app.world() } else { start.clone() };
        assert_eq!(reopened.world(), expected);
        assert_eq!(reopened.scene().speed.rate(), 8.0);
        assert_eq!(reopened.simulation().is_playing(), keep == SaveKind::Recipe);
        reopened.send(Edit::Restart);
        assert_eq!(reopened.world(), start);
    }
}

fn paste(app: &mut TestApp, text: &str) {
    app.send(FileRequest::Pasted(text.into(), Pasting::AsItSuits));
    app.settle();
    app.settle();
}

#[test]
fn pasted_text_opens_as_a_pattern_or_changes_the_rule() {
    let mut app = TestApp::open(preset("crystal"));
    paste(&mut app, "Look at this!\n#N Blinker\nx = 3, y = 1, rule = B3/S23\n3o!\n");
    assert_eq!((app.scene().title().as_str(), app.universe().population()), ("Blinker", 3));
    assert!(app.scene().is_open());

    for text in ["xp2_7", "xp2_7/b3s23", r#"{"rule": "B3/S23", "grid": [[1, 1, 1]]}"#] {
        paste(&mut app, "2o$2o!");
        paste(&mut app, text);
        assert_eq!(app.universe().population(), 3, "{text}");
    }

    paste(&mut app, " rule = B2-a/S12\n");
    assert_eq!((app.rule().as_str(), app.universe().population()), ("B2-a/S12", 3));
    paste(&mut app, "B36/S23:K30,20*");
    let world = app.world();
    let described = format!("{} {} {}", world.rule(), world.size(), world.boundary());
    assert_eq!(described, "B36/S23 30x20 klein");

    for (text, words) in [
        ("x = 1, y = 1, rule = Nowhere\nA!", "Nowhere.rule"),
        ("B39/S23", "count of 9"),
        ("HighLive", "`HighLive`"),
        ("Dear Sir", "no cells"),
    ] {
        paste(&mut app, text);
        assert!(app.has_reported(words), "{:?}", app.reports);
        assert_eq!(app.world(), world);
    }
}

#[test]
fn a_folder_lists_the_files_below_it_but_not_hidden_ones() {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        Folder::list(folder.path(), FolderKind::Chosen)
            .unwrap_err()
            .to_string()
            .contains("no files")
    );
    for name in ["guns/b.rle", "a", ".git/config"] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "3o!").unwrap();
    }
    let Folder { path, entries, is_cut_short, .. } =
        Folder::list(folder.path(), FolderKind::Chosen).unwrap();
    let files: Vec<_> = entries.iter().map(|entry| PathBuf::from(entry.label())).collect();
    assert_eq!((files, is_cut_short), (vec![path.join("a"), path.join("guns/b.rle")], false));
}

/// A world from a file that this run seems to have written, so that saving needs no dialog.
fn saved_before(path: &Path, kind: SaveKind) -> TestApp {
    let mut app = TestApp::open(Source::File(path.to_owned()));
    let written = &mut app.app.world_mut().resource_mut::<FileJobs>().into_inner().written;
    written.insert(path.to_owned(), (kind, crate::platform::disk::version(path)));
    app
}

/// Saves as if `path` had been chosen in the dialog.
pub(super) fn save_as(app: &mut TestApp, path: &Path, keep: SaveKind) {
    let (camera, file) = (app.app.world().resource::<Rig>().viewpoint(), path.to_owned());
    let write = move |mut files: Files| {
        let save = move |scene: &_, path| saving::save(scene, camera, keep, path);
        files.write(Some(file.clone()), (String::new(), Export::Ron), save);
    };
    app.app.world_mut().run_system_once(write).unwrap();
    app.until(|app| app.scene().file() == Some(path));
}

#[test]
fn a_start_gives_up_the_states_that_a_new_rule_lacks() {
    for boundary in ["Torus", "Open"] {
        let folder = tempfile::tempdir().unwrap();
        let file = |rule: &str, code: &str| {
            let text = format!(
                r#"(rule: "{rule}", size: [20, 20], boundary: {boundary}, cells: [Rle(code: "{code}", at: [3, 3])])"#
            );
            TestApp::open(Source::Pasted(text.into()))
        };
        let (mut app, expected) = (file("B2/S/C4", "ABC$ABC!"), file("B2/S", "o$o!").universe());
        app.send(Command::Step);
        app.send(Edit::Rule(RuleChange::Replace("B2/S".parse().unwrap())));
        let path = folder.path().join("recipe.ron");
        save_as(&mut app, &path, SaveKind::Recipe);
        app.send(Edit::Restart);
        assert_eq!(app.universe(), expected, "{:?}", app.reports);
        assert_eq!(TestApp::open(Source::File(path)).universe(), expected);
    }
}

#[cfg(unix)]
#[test]
fn an_open_that_never_ends_gives_way_to_cancel_to_another_pattern_and_to_quit() {
    use crate::requests::Request;

    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("slow.rle");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut app = TestApp::open(preset("crystal"));
    for (action, title) in [
        (Request::from(Command::CancelEdit), "Crystal"),
        (Edit::Load(preset("glider")).into(), "Glider"),
        (QuitRequest::Quit.into(), "Glider"),
    ] {
        app.post(Request::from(Edit::Load(Source::File(pipe.clone()))));
        (0..5).for_each(|_| app.frame(Duration::from_millis(200)));
        assert_eq!(app.simulation().delay(), Some("Opening…"));
        app.send(action);
        assert_eq!(app.scene().title(), title);
    }
    app.until(|app| app.app.should_exit().is_some());
}

const SAVE: FileRequest = FileRequest::Save { kind: SaveKind::World, always_ask: false };

#[test]
fn a_world_that_is_undone_past_its_save_is_unsaved() {
    let (_folder, path) = file_with("Pyroclastic");
    let mut app = saved_before(&path, SaveKind::World);
    app.send(Edit::Rule(RuleChange::ToggleBirth(9)));
    app.send(SAVE);
    app.until(|app| !app.scene().is_edited());
    app.send(Command::Undo);
    assert!(app.scene().is_edited());
    app.send(Command::Redo);
    assert!(!app.scene().is_edited());
}

#[test]
fn quitting_waits_for_a_save() {
    let (_folder, path) = file_with("Pyroclastic");
    let mut app = saved_before(&path, SaveKind::World);
    app.send(Command::Step);
    app.post(SAVE);
    app.app.world_mut().write_message(AppExit::Success);
    app.app.update();
    assert!(fs::read_to_string(&path).unwrap().contains("generation: 1"));
}
