//! `--device`, from the command line.

use serde_json::Value;

use crate::{cellarium, output, printed};

fn json(arguments: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    serde_json::from_str(&printed(folder.path(), &format!("{arguments} --print json"), "")).unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_driver_auto_runs_and_gpu_says_why_it_cannot() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| {
        let mut command = cellarium(folder.path(), arguments);
        command.env("VK_DRIVER_FILES", "none").env("VK_ICD_FILENAMES", "none").output().unwrap()
    };
    let auto = run("run orbium --size 1024x1024 -n 1 --print json");
    assert_eq!(serde_json::from_slice::<Value>(&auto.stdout).unwrap()["device"], "cpu");
    assert!(auto.stderr.is_empty());
    for arguments in ["run coral -n 1 --device gpu", "bench --device gpu"] {
        let refused = run(arguments);
        let message = String::from_utf8_lossy(&refused.stderr);
        assert!(refused.status.code() == Some(1) && refused.stdout.is_empty(), "{refused:?}");
        assert!(message.contains("no graphics driver was found"), "{message}");
    }
}

#[test]
fn open_space_and_elements_stay_on_the_processor_with_one_notice() {
    for (preset, cause) in [("acorn", "open space steps"), ("flood", "elements step")] {
        let arguments = format!("run {preset} -n 2 --every 1 --device gpu --print json");
        let run = output(std::path::Path::new("."), &arguments, "");
        assert_eq!(
            String::from_utf8_lossy(&run.stderr),
            format!("notice: {cause} only on the processor\n")
        );
        assert_eq!(String::from_utf8_lossy(&run.stdout).matches(r#""device":"cpu""#).count(), 3);
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn either_device_saves_the_same_cells_and_finds_the_same_cycles() {
    let folder = tempfile::tempdir().unwrap();
    let on = |device: &str, arguments: &str| {
        printed(folder.path(), &format!("run {arguments} --device {device}"), "")
    };
    for arguments in [
        "pyroclastic --size 70x33x33 -n 30 --every 10 --print board",
        "--rule Life --size 12x12 --boundary all --until-stable -n 3000 --print board",
    ] {
        assert!(on("gpu", arguments) == on("cpu", arguments), "{arguments}");
    }
    let [gpu, cpu] =
        ["gpu", "cpu"].map(|device| json(&format!("run orbium -n 100 --device {device}")));
    assert_eq!([&gpu["device"], &cpu["device"]], ["gpu", "cpu"]);
    let ratio = gpu["mass"].as_f64().unwrap() / cpu["mass"].as_f64().unwrap();
    assert!((ratio - 1.0).abs() < 1e-4 && gpu["step_seconds"].as_f64().unwrap() > 0.0, "{ratio}");
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn either_device_makes_the_same_film() {
    let folder = tempfile::tempdir().unwrap();
    for arguments in [
        "coral --size 32x32x32 -n 6 --story loop --frames 6",
        "glider-5766 --speed 4 --fps 10 --frames 5",
        "--rule Life --size 20x20 -n 9 --space-time --frames 3",
    ] {
        let [gpu, cpu] = ["gpu", "cpu"].map(|device| {
            let film = "--pixels 48x32 --samples 1 -o out.gif";
            printed(folder.path(), &format!("render {arguments} {film} --device {device}"), "");
            std::fs::read(folder.path().join("out.gif")).unwrap()
        });
        assert!(gpu == cpu, "{arguments}");
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn the_bench_sets_a_row_beside_its_yardsticks_and_says_why_it_skips_one() {
    let row = |only: &str| {
        let arguments = format!("bench --device gpu --only {only} --repeats 1 --json");
        let results = printed(std::path::Path::new("."), &arguments, "");
        serde_json::from_str::<Value>(&results).unwrap()["rows"][0].take()
    };
    let timed = row("256-any");
    for rate in ["cells_per_second", "copy_cells_per_second", "baseline_cells_per_second"] {
        assert!(timed[rate].as_f64().unwrap() > 0.0, "{timed}");
    }
    assert!(row("2048-pyroclastic")["skipped"].as_str().unwrap().contains("--max-memory"));
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn the_bench_times_traced_frames_of_a_running_world() {
    let arguments = "bench --device gpu --only frames-outside --repeats 1 --json";
    let results = printed(std::path::Path::new("."), arguments, "");
    let row = &serde_json::from_str::<Value>(&results).unwrap()["frames"][0];
    assert!(row["frames_per_second"].as_f64().unwrap() > 0.0, "{row}");
}
