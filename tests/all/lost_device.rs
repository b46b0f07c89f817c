//! `render` on a driver that loses its devices, which is `lost_device.c` over the real one.
#![cfg(target_os = "linux")]

use std::{
    env, fs,
    ops::RangeInclusive,
    path::Path,
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

use crate::cellarium;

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

    /// Runs with `arguments`, and loses each of the `devices` once it has had so many `submissions`.
    /// Returns how it ended, and the files that it left.
    fn losing(
        &self,
        devices: RangeInclusive<u32>,
        submissions: u32,
        arguments: &str,
    ) -> (Output, Vec<Vec<u8>>) {
        let folder = tempfile::tempdir().unwrap();
        let run = cellarium(folder.path(), arguments)
            .env("VK_DRIVER_FILES", self.folder.path().join(Self::MANIFEST))
            .env("REAL_DRIVER", &self.real_library)
            .env("FIRST_LOST", devices.start().to_string())
            .env("LAST_LOST", devices.end().to_string())
            .env("LOST_AFTER", submissions.to_string())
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
