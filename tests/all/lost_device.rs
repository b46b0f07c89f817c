//! The program on a driver that loses its devices, which is `lost_device.c` over the real one.
#![cfg(target_os = "linux")]

use std::{
    env, fs,
    ops::RangeInclusive,
    path::Path,
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

use crate::{cellarium, desktop::Desktop, printed};

const PICTURE: &str = "render glider-5766 --pixels 64x48 --samples 2 -o out.png";
const FILM: &str = "render glider-5766 --pixels 64x48 --samples 2 --frames 4 --speed 30 -o out.gif";

struct LossyDriver {
    folder: TempDir,
    real_library: String,
}

impl LossyDriver {
    const MANIFEST: &str = "lossy.json";

    fn compile() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/all/lost_device.c");
        let library = folder.path().join("lossy.so");
        let compiled = Command::new("cc")
            .args(["-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-o"])
            .args([&library, &source])
            .status();
        assert!(compiled.unwrap().success());

        let real = env::split_paths(&env::var_os("VK_DRIVER_FILES").unwrap()).next().unwrap();
        let mut manifest: Value = serde_json::from_slice(&fs::read(real).unwrap()).unwrap();
        let path = &mut manifest["ICD"]["library_path"];
        let real_library = path.as_str().unwrap().to_owned();
        *path = library.to_str().into();
        fs::write(folder.path().join(Self::MANIFEST), manifest.to_string()).unwrap();
        Self { folder, real_library }
    }

    /// The environment in which each of the `devices` is lost once it has had so many `submissions`.
    fn settings(&self, devices: RangeInclusive<u32>, submissions: u32) -> [(&str, String); 6] {
        [
            ("VK_DRIVER_FILES", self.folder.path().join(Self::MANIFEST).display().to_string()),
            ("REAL_DRIVER", self.real_library.clone()),
            ("FIRST_LOST", devices.start().to_string()),
            ("LAST_LOST", devices.end().to_string()),
            ("LOST_AFTER", submissions.to_string()),
            ("MOST_MEBIBYTES", "4096".to_owned()),
        ]
    }

    /// Runs with `arguments` in that environment. Returns how it ended, and the files that it left.
    fn losing(
        &self,
        devices: RangeInclusive<u32>,
        submissions: u32,
        arguments: &str,
    ) -> (Output, Vec<Vec<u8>>) {
        let folder = tempfile::tempdir().unwrap();
        let run = cellarium(folder.path(), arguments)
            .envs(self.settings(devices, submissions))
            .output()
            .unwrap();
        let files = fs::read_dir(folder.path()).unwrap();
        (run, files.map(|file| fs::read(file.unwrap().path()).unwrap()).collect())
    }
}

fn losses(run: &Output) -> usize {
    String::from_utf8_lossy(&run.stdout).matches("is lost").count()
}

#[test]
#[ignore = "needs a Vulkan driver and cc; run under scripts/headless"]
fn a_picture_or_a_film_is_the_same_whenever_its_device_is_lost() {
    let driver = LossyDriver::compile();
    for (arguments, moments) in [(PICTURE, 1..=4), (FILM, 7..=9)] {
        let (unharmed, expected) = driver.losing(9..=9, 1, arguments);
        assert_eq!((losses(&unharmed), expected.len()), (0, 1));
        for submissions in moments {
            let (run, files) = driver.losing(0..=0, submissions, arguments);
            assert!(run.status.success() && losses(&run) == 1, "{submissions}: {run:?}");
            assert!(files == expected, "{arguments}: {submissions}");
        }
    }
}

#[test]
#[ignore = "needs a Vulkan driver and cc; run under scripts/headless"]
fn a_device_that_is_lost_again_is_reported_and_leaves_no_file() {
    let driver = LossyDriver::compile();
    for arguments in [PICTURE, FILM] {
        let (run, files) = driver.losing(0..=9, 2, arguments);
        let message = String::from_utf8_lossy(&run.stderr);
        assert!(message.contains("device was lost") && !message.contains("panicked"), "{message}");
        assert_eq!((run.status.code(), losses(&run), files.len()), (Some(1), 2, 0));
    }
}

#[test]
#[ignore = "needs a Vulkan driver and cc; run under scripts/headless"]
fn a_run_goes_on_on_the_processor_whenever_its_device_is_lost() {
    const RUN: &str = "run coral --size 40x40x40 -n 30 --every 3 --print json -o out.rle3 --device";
    let driver = LossyDriver::compile();
    let (_, expected) = driver.losing(9..=9, 1, &format!("{RUN} cpu"));
    for submissions in [1, 2, 5, 10] {
        let (run, files) = driver.losing(0..=0, submissions, &format!("{RUN} gpu"));
        assert!(
            run.status.success() && losses(&run) == 1 && files == expected,
            "{submissions}: {run:?}"
        );
        let message = String::from_utf8_lossy(&run.stderr);
        assert!(submissions == 10 || message.contains("went on on the processor"), "{message}");
    }
}

#[test]
#[ignore = "needs a Vulkan driver and cc; run under scripts/headless"]
fn a_run_goes_on_on_the_processor_if_the_device_has_too_little_memory() {
    const RUN: &str = "run pyroclastic --size 640x640x640 -n 5 --print json --device";
    let (driver, here) = (LossyDriver::compile(), Path::new("."));
    let mut command = cellarium(here, &format!("{RUN} gpu"));
    let run =
        command.envs(driver.settings(9..=9, 1)).env("MOST_MEBIBYTES", "100").output().unwrap();
    let message = String::from_utf8_lossy(&run.stderr);
    assert!(message.contains("ran out of memory. The world went on on the processor"), "{message}");
    let [found, expected]: [Value; 2] =
        [run.stdout, printed(here, &format!("{RUN} cpu"), "").into()]
            .map(|json| serde_json::from_slice(&json).unwrap());
    assert_eq!([&found["population"], &found["device"]], [&expected["population"], &"cpu".into()]);
}

#[test]
#[ignore = "needs Xvfb, a Vulkan driver, cc and xdotool; run under scripts/headless"]
fn a_window_that_loses_the_device_that_steps_its_world_opens_it_again() {
    const WORLD: &str = "--rule B2/S --size 40x40 --random 0.3 --seed 1";
    let driver = LossyDriver::compile();
    let mut desktop =
        Desktop::open_in(&format!("{WORLD} --device gpu"), &driver.settings(0..=0, 400));
    desktop.find_window("rescued");
    let (_, world) = desktop.saved();
    let later = format!("run {WORLD} -n {} --print board", world.generation());
    let [found, expected] =
        ["run chosen.ron --print board", &later].map(|run| printed(desktop.home.path(), run, ""));
    assert!(world.generation() > 0 && found == expected);
}
