//! Pictures, films and models from the command line, and what is left when they fail.

use std::{
    fs,
    path::Path,
    process::{Command, Output},
};

use crate::{Image, cellarium, output, printed};

/// As a shell, `ffmpeg` or an option parser would least like it.
const AWKWARD: &str = "-a b'c;$(x)%d&";

fn names(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

fn assert_refused(output: &Output, words: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(words), "{words}: {message}");
}

fn board(folder: &Path, arguments: &str) -> String {
    printed(folder, &format!("run {arguments} --print board"), "")
}

#[test]
fn a_flat_worlds_model_is_its_space_time() {
    let folder = tempfile::tempdir().unwrap();
    for (generations, layers) in [(0, 1), (39, 40), (1000, 256)] {
        printed(
            folder.path(),
            &format!("run glider --boundary open -n {generations} -o beam.vox"),
            "",
        );
        let summary = printed(folder.path(), "run beam.vox --print json", "");
        assert!(summary.contains(&format!(r#""population":{}"#, 5 * layers)), "{summary}");
    }
    assert_refused(
        &output(folder.path(), "run --rule 4555 --random 0 -o none.stl", ""),
        "no cells",
    );
    assert_eq!(names(folder.path()), ["beam.vox"]);
}

#[test]
fn a_model_has_the_cells_of_every_generation_however_far_they_have_gone() {
    let folder = tempfile::tempdir().unwrap();
    printed(folder.path(), "run gosper-gun -n 3000 -o gun.stl", "");
    let stl = fs::read(folder.path().join("gun.stl")).unwrap();
    let volume = stl[84..].chunks(50).map(|triangle| {
        let corners: [[f32; 3]; 3] = bytemuck::pod_read_unaligned(&triangle[12..48]);
        let corners = corners.map(|corner| corner.map(f64::from));
        bevy::math::DMat3::from_cols_array_2d(&corners).determinant() / 6.0
    });
    assert_eq!(volume.sum::<f64>().round(), 134_447.0);
    let too_wide = output(folder.path(), "run gosper-gun -n 3000 -o gun.vox", "");
    assert_refused(&too_wide, "at most 256 a side");
}

/// Sends `signal` to `command` once it is writing a file in `folder`, and checks that it is called off.
#[cfg(target_os = "linux")]
fn interrupt(mut command: Command, folder: &Path, signal: &str) {
    use std::process::Stdio;

    let before = names(folder);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    while names(folder) == before {
        assert!(child.try_wait().unwrap().is_none(), "{command:?} was not seen writing");
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
    assert_refused(&child.wait_with_output().unwrap(), "cancelled");
    assert_eq!(names(folder), before);
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_save_leaves_the_old_file_and_nothing_else() {
    // Each takes hundreds of megabytes, so that it is caught in the act.
    for (world, name, signal) in [
        ("glider --size 16000x16000", "w.csv", "INT"),
        ("glider --size 20000x20000", "w.cells", "TERM"),
        ("--rule 4555 --size 120x120x120 --random 0.5", "w.stl", "TERM"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), "old").unwrap();
        interrupt(
            cellarium(folder.path(), &format!("run {world} -o {name}")),
            folder.path(),
            signal,
        );
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), b"old");
    }
}

#[test]
fn each_shell_has_completions() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            printed(Path::new("."), &format!("completions {shell}"), "").contains("space-time")
        );
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn a_picture_of_any_family_opens_as_its_world_and_can_be_transparent() {
    let folder = tempfile::tempdir().unwrap();
    let worlds = ["glider-5766", "pulsar", "orbium", "diguttome", "campfire", "bonfire"];
    for (world, options) in worlds
        .map(|world| (world, ""))
        .into_iter()
        .chain([("r-pentomino", "--surface"), ("r-pentomino", "--space-time")])
    {
        let render = format!(
            "render {world} {options} -n 9 --pixels 160x90 --samples 2 --transparent -o p.png"
        );
        printed(folder.path(), &render, "");
        assert!(
            board(folder.path(), "p.png -n 2") == board(folder.path(), &format!("{world} -n 11")),
            "{world}"
        );

        let file = std::io::Cursor::new(fs::read(folder.path().join("p.png")).unwrap());
        let (mut reader, mut rgba) =
            (png::Decoder::new(file).read_info().unwrap(), vec![0; 160 * 90 * 4]);
        assert_eq!(reader.next_frame(&mut rgba).unwrap().color_type, png::ColorType::Rgba);
        let alphas = || rgba.iter().skip(3).step_by(4);
        assert!(rgba[3] == 0 && alphas().any(|&alpha| alpha > 200), "{world} {options}");
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn a_picture_of_part_of_a_space_time_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let [narrow, wide] = [100, 3000].map(|generations| {
        let render =
            format!("render gosper-gun -n {generations} --space-time --pixels 16x9 -o p.png");
        String::from_utf8(output(folder.path(), &render, "").stderr).unwrap()
    });
    assert!(!narrow.contains("notice") && wide.contains("512x512 cells of 768x755"), "{wide}");
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn a_picture_taken_in_bands_has_no_seam() {
    let folder = tempfile::tempdir().unwrap();
    // The same view, two bands tall and one.
    let [wide, narrow] = [8000, 400].map(|width| {
        printed(
            folder.path(),
            &format!("render glider-5766 --pixels {width}x400 --samples 3 -o p.png"),
            "",
        );
        let image = Image::decode(&fs::read(folder.path().join("p.png")).unwrap());
        let middle = (0..400).flat_map(|y| (0..400).map(move |x| (x + width / 2 - 200, y)));
        Image { width: 400, pixels: middle.map(|(x, y)| image.at(x, y)).collect() }
    });
    assert!(wide.difference(&narrow) < 0.6, "{}", wide.difference(&narrow));
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn frames_are_the_generations_in_turn_and_a_turn_comes_round() {
    let folder = tempfile::tempdir().unwrap();
    let frame = |name: &str| Image::decode(&fs::read(folder.path().join(name)).unwrap());
    let film = "render r-pentomino --pixels 60x60 --frames 4 --fps 10 --speed 20 -o f.png";
    printed(folder.path(), film, "");
    assert_eq!(names(folder.path()), ["f-0001.png", "f-0002.png", "f-0003.png", "f-0004.png"]);
    printed(folder.path(), "render r-pentomino --pixels 60x60 -n 6 -o still.png", "");
    assert!(frame("f-0004.png") == frame("still.png") && frame("f-0003.png") != frame("still.png"));
    assert_refused(&output(folder.path(), film, ""), "never replace");

    let world = |yaw| {
        format!(
            r#"(rule: "4555", size: [9, 5, 7], cells: [Random(density: 0.3)], camera: (yaw: {yaw}))"#
        )
    };
    printed(
        folder.path(),
        "render - --pixels 60x60 --frames 4 --speed 0 --camera turn -o t.png",
        &world(30),
    );
    printed(folder.path(), "render - --pixels 60x60 --frames 1 --speed 0 -o s.png", &world(120));
    assert!(frame("t-0004.png").difference(&frame("s-0001.png")) < 0.1);
    assert!(frame("t-0001.png").difference(&frame("s-0001.png")) > 3.0);
}

#[test]
#[ignore = "needs a graphics driver and ffmpeg; run under scripts/headless"]
fn ffprobe_counts_the_frames_of_each_film_whatever_its_name() {
    let folder = tempfile::tempdir().unwrap();
    for (extension, codec) in [("gif", "gif"), ("mp4", "h264"), ("webm", "vp9")] {
        let name = format!("{AWKWARD}.{extension}");
        let mut render = cellarium(folder.path(), "render pulsar --pixels 64x36 --frames 13 -o");
        assert!(render.arg(&name).status().unwrap().success());
        let count = "-v error -count_frames -show_entries stream=codec_name,nb_read_frames,width,height -of csv=p=0";
        let probe =
            Command::new("ffprobe").args(count.split(' ')).arg(folder.path().join(name)).output();
        assert_eq!(
            String::from_utf8(probe.unwrap().stdout).unwrap().trim().trim_end_matches(','),
            format!("{codec},64,36,13")
        );
    }
    assert_eq!(names(folder.path()).len(), 3);
}

/// A folder with an `ffmpeg` in it that is the shell's `script`.
#[cfg(unix)]
fn mock_ffmpeg(script: &str) -> tempfile::TempDir {
    use std::os::unix::fs::PermissionsExt;

    let tools = tempfile::tempdir().unwrap();
    let ffmpeg = tools.path().join("ffmpeg");
    fs::write(&ffmpeg, format!("#!/bin/sh\nPATH=/bin:/usr/bin\n{script}\n")).unwrap();
    fs::set_permissions(&ffmpeg, fs::Permissions::from_mode(0o755)).unwrap();
    tools
}

#[cfg(unix)]
#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn an_ffmpeg_without_the_codec_is_refused_before_any_stepping() {
    let folder = tempfile::tempdir().unwrap();
    for (name, encoder) in [("f.mp4", "libx264"), ("f.webm", "libvpx-vp9")] {
        let tools = mock_ffmpeg(&format!(
            r#"case "$*" in *{encoder}*) echo Unknown encoder >&2; exit 1;; esac; cat >/dev/null"#
        ));
        let mut film =
            cellarium(folder.path(), &format!("render pulsar -n 999999999999 -o {name}"));
        let words = format!("{encoder}, which this `ffmpeg` could not use: Unknown encoder");
        assert_refused(&film.env("PATH", tools.path()).output().unwrap(), &words);
    }
    assert!(names(folder.path()).is_empty());
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a graphics driver and ffmpeg; run under scripts/headless"]
fn a_film_that_fails_or_is_interrupted_says_so_and_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("f.mp4"), "old").unwrap();
    let film = |options: &str| {
        cellarium(folder.path(), &format!("render pulsar --pixels 640x360 {options}"))
    };
    assert_refused(
        &film("-o f.mp4").env("PATH", folder.path()).output().unwrap(),
        "not on the PATH",
    );
    let after_its_trial = |script| {
        mock_ffmpeg(&format!(r#"case "$*" in *"-f null"*) exec cat >/dev/null;; esac; {script}"#))
    };
    let full = after_its_trial("echo No space left on device >&2");
    let failure = film("-o f.mp4").env("PATH", full.path()).output().unwrap();
    assert_refused(&failure, "`ffmpeg` failed: No space left");
    assert_refused(&film("--transparent -o f.mp4").output().unwrap(), "can't be transparent");
    assert_refused(&film("--camera turn -o f.gif").output().unwrap(), "head on");

    for (name, signal) in
        [("f.mp4", "INT"), ("f.webm", "TERM"), ("f.gif", "INT"), ("f.png", "TERM")]
    {
        interrupt(film(&format!("--frames 100000 --speed 0 -o {name}")), folder.path(), signal);
    }

    // This one takes the first byte of a frame, signals its parent, and takes no more.
    let stuck = after_its_trial(
        r#"echo $$ >"${0%/*}/id"; head -c 1 >/dev/null; kill -TERM $PPID; exec sleep 100000"#,
    );
    assert_refused(&film("-o f.mp4").env("PATH", stuck.path()).output().unwrap(), "cancelled");
    let id = fs::read_to_string(stuck.path().join("id")).unwrap();
    assert!(!Path::new("/proc").join(id.trim()).exists());
    assert_eq!(names(folder.path()), ["f.mp4"]);
    assert_eq!(fs::read(folder.path().join("f.mp4")).unwrap(), b"old");
}
