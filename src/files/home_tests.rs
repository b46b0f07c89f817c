//! What outlasts a run: settings and starred finds.

use std::{fs, path::Path};

use cellarium_engine::MemoryLimit;
use cellarium_session::{Command, DeviceChoice::Cpu};

use super::*;
use crate::{
    files::FileRequest,
    testing::{TestApp, preset},
};

fn run_in(folder: &Path) -> TestApp {
    let [config, data, cache] = ["config", "data", "cache"].map(|name| folder.join(name));
    let home = Home { config, data, cache };
    TestApp::open_with(preset("glider"), |app| {
        _ = app.insert_resource(Settings::read(&home)).insert_resource(home)
    })
}

#[test]
fn settings_come_back_and_damaged_files_are_set_aside() {
    let (folder, budget) = (tempfile::tempdir().unwrap(), MemoryLimit::from_bytes(64 << 20));
    let mut app = run_in(folder.path());
    app.send(Command::SetHistoryBudget(budget));
    app.send(Command::SetDevice(Cpu));
    app.app.world_mut().write_message(AppExit::Success);
    app.settle();
    drop(app);
    let app = run_in(folder.path());
    assert_eq!((app.simulation().budget(), app.simulation().device()), (budget, Cpu));
    drop(app);

    fs::write(folder.path().join("config/settings.ron"), b"(history_mib: \xff").unwrap();
    let app = run_in(folder.path());
    assert_eq!(app.simulation().budget(), cellarium_session::USUAL_BUDGET);
    assert!(folder.path().join("config/settings-damaged.ron").exists());
    assert!(app.has_reported("settings-damaged.ron"));
}

#[test]
fn a_star_saves_a_find_that_opens_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = run_in(folder.path());
    let mut pattern = Pattern::new("4-6,9/5/3/M".parse().unwrap());
    pattern.name = "Cloud 4-6,9/5/3/M".to_owned();
    pattern.size = Some("20x24x28".parse().unwrap());
    pattern.reseed(7).unwrap();
    let found = pattern.universe(MemoryLimit::DEFAULT).unwrap();
    app.send(FileRequest::Star(pattern.into()));
    app.until(|app| app.has_reported("Starred shelf"));
    app.send(Edit::Load(Source::File(folder.path().join("data/Starred/Cloud-4-6+9_5_3_M.ron"))));
    assert_eq!(app.rule(), "4-6,9/5/3/M");
    assert!(found.population() > 0 && app.universe() == found);
}

#[test]
fn a_star_keeps_a_find_of_the_same_name_and_the_new_one_too() {
    let folder = tempfile::tempdir().unwrap();
    let (mut app, mut pattern) = (run_in(folder.path()), Pattern::new("Life".parse().unwrap()));
    pattern.name = "Find".to_owned();
    let shelf = folder.path().join("data/Starred");
    std::fs::create_dir_all(&shelf).unwrap();
    std::fs::write(shelf.join("Find.ron"), r#"(rule: "HighLife")"#).unwrap();
    app.send(FileRequest::Star(pattern.into()));
    app.until(|app| app.has_reported("Starred shelf"));
    for (name, rule) in [("Find.ron", "B36/S23"), ("Find-2.ron", "B3/S23")] {
        app.send(Edit::Load(Source::File(shelf.join(name))));
        assert_eq!(app.rule(), rule);
    }
}
