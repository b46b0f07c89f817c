use std::fs;

use bevy::math::{UVec2, Vec3};
use cellarium_engine::{Area, MemoryLimit};
use cellarium_gpu::{Backdrop, Picture, Tiling};
use cellarium_session::{Command, Edit, job::cancellation, tools::Drawing};

use super::*;
use crate::{
    platform::run,
    testing::{TestApp, preset},
    view::camera::{Rig, Steering},
};

#[test]
fn a_flight_replays_the_camera_the_generations_and_the_edits() {
    let mut app = TestApp::open(preset("r-pentomino"));
    app.send(Command::ToggleSurface);
    app.send(ShareRequest::ToggleRecording);
    let mut seen = Vec::new();
    for second in 0..3 {
        app.app.insert_resource(Steering { orbit: [400.0, 0.0].into(), ..Default::default() });
        app.play(1, 20);
        let block = Area { corner: [5 * second, 1].into(), extent: [3, 3].into() };
        app.send(Edit::Draw(Drawing::Paint { boxes: vec![block], state: 1 }));
        let yaw = app.app.world().resource::<Rig>().pose().viewpoint().yaw;
        seen.push((app.universe(), yaw));
    }
    app.send(ShareRequest::ToggleRecording);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("flight.ron");
    app.app.world().resource::<Sharing>().recording().unwrap().flight.save(&path).unwrap();
    let flight = Flight::open(&path).unwrap();
    let mut playback =
        Playback::of(crate::platform::HOST, app.scene().clone(), MemoryLimit::DEFAULT);
    for (second, (world, yaw)) in (1_u8..).zip(seen) {
        let (generation, camera) = flight.at(f32::from(second) + 1e-3, Tiling::of(&world));
        assert_eq!(run(playback.go_to(generation, |_| Ok(()))).unwrap().now.world, world);
        assert!((camera.yaw - yaw).abs() < 3.0, "{} {yaw}", camera.yaw);
    }
}

#[test]
fn a_flight_goes_the_short_way_between_keys_and_a_wrong_one_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let open = |text: &str| {
        fs::write(folder.path().join("f.ron"), text).unwrap();
        Flight::open(&folder.path().join("f.ron"))
    };
    let key = |seconds, yaw, x| {
        format!("(seconds: {seconds}, generation: {x}, camera: (yaw: {yaw}, target: [{x}, 0, 0]))")
    };
    let flight = open(&format!("\u{feff}(keys: [{}, {}])", key(0, 350, 0), key(2, 10, 8))).unwrap();
    let (generation, camera) =
        flight.at(1.0, Tiling::of(&TestApp::open(preset("glider")).universe()));
    assert_eq!((generation, camera.yaw, camera.target), (4, 360.0, Some(4.0 * Vec3::X)));
    for (text, words) in [
        ("(keys: [])".to_owned(), "needs keys"),
        (format!("(keys: [{}, {}])", key(2, 0, 0), key(1, 0, 0)), "go up"),
        (format!("(version: 2, keys: [{}])", key(0, 0, 0)), "version 2"),
        (r#"(rule: "Life")"#.to_owned(), "not a flight"),
    ] {
        assert!(open(&text).unwrap_err().to_string().contains(words), "{text}");
    }
}

#[test]
fn a_recording_ends_when_another_world_is_opened() {
    let mut app = TestApp::open(preset("glider"));
    app.send(ShareRequest::ToggleRecording);
    app.play(1, 10);
    app.send(Edit::Load(preset("pulsar")));
    app.play(1, 10);
    let recording = app.app.world().resource::<Sharing>().recording().unwrap();
    assert!(!recording.is_going_on && (recording.flight.seconds() - 1.0).abs() < 0.01);
    assert!(app.has_reported("recording has ended"));
}

#[test]
fn a_film_that_is_cancelled_leaves_the_old_file_and_nothing_else() {
    for format in [MovieFormat::Gif, MovieFormat::Frames] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("film").with_extension(format.extension());
        fs::write(&path, "old").unwrap();
        let exposure = Exposure { size: UVec2::splat(2), samples: 1, backdrop: Backdrop::Drawn };
        let motion = Motion::Planned {
            frames: 2,
            story: Story::RunOn { speed: 1.0 },
            camera: CameraPath::Still,
        };
        let movie = Movie { format, exposure, frames_a_second: 30, motion };
        let mut writer = movie.create_writer(&path).unwrap();
        for _ in 0..2 {
            let Exposure { size, backdrop, .. } = exposure;
            writer.add(Picture { size, backdrop, rgba: vec![255; 16] }, || Ok(())).unwrap();
        }
        assert_eq!(writer.finish(&mut |_| Err(cancellation())), Err(cancellation()));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_save_can_be_cancelled_at_any_report() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.csv");
    fs::write(&path, "old").unwrap();
    let is_saved_after = |&reports: &u32| {
        let mut left = 0..reports;
        let mut on_progress = |_| left.next().map(drop).ok_or_else(cancellation);
        let saved = save(&path, |to| to.write_all(&vec![7; 3 << 20]), &mut on_progress);
        let Err(problem) = saved else { return true };
        assert_eq!((problem, fs::read(&path).unwrap()), (cancellation(), b"old".into()));
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        false
    };
    assert_eq!((0..9).find(is_saved_after), Some(4));
    assert!(fs::read(&path).unwrap() == vec![7; 3 << 20]);
}

#[test]
fn the_windows_model_has_the_edits_and_the_cells_that_are_out_of_sight() {
    let mut app = TestApp::open(preset("gosper-gun"));
    let mut cells = 0;
    for generation in 0..20 {
        if generation == 7 {
            let block = Area { corner: [3000, -900].into(), extent: [2, 2].into() };
            app.send(Edit::Draw(Drawing::Paint { boxes: vec![block], state: 1 }));
        }
        cells += app.universe().population();
        app.send(Command::Step);
    }
    cells += app.universe().population();
    app.send(Command::ToggleSpaceTime);
    assert!(app.scene().shows_past());
    let scene = (app.scene().clone(), MemoryLimit::DEFAULT);
    let (mut stl, mut notices) = (Vec::new(), Vec::new());
    let model = run(model(ModelFormat::Stl, scene, 20, &mut notices, &mut |_| Ok(())));
    model.unwrap().write(&mut stl).unwrap();
    let volume = stl[84..].chunks(50).map(|triangle| {
        let corners: [[f32; 3]; 3] = bytemuck::pod_read_unaligned(&triangle[12..48]);
        let [a, b, c] = corners.map(|corner| Vec3::from(corner).as_dvec3());
        a.dot(b.cross(c)) / 6.0
    });
    assert_eq!(volume.sum::<f64>().round(), cells as f64);
    assert!(notices[0].to_string().contains("generations 0 to 20"));
}

/// Each frame of a film of a glider at generation 12.
fn frames_of(story: Story, camera: CameraPath, frames: u32) -> Vec<Shot> {
    let mut app = TestApp::open(preset("glider-5766"));
    (0..12).for_each(|_| app.send(Command::Step));
    let exposure = Exposure { size: UVec2::splat(2), samples: 1, backdrop: Backdrop::Drawn };
    let motion = Motion::Planned { frames, story, camera };
    let movie = Movie { format: MovieFormat::Gif, exposure, frames_a_second: 10, motion };
    let (scene, camera) = ((app.scene(), MemoryLimit::DEFAULT), Viewpoint::default());
    let mut director =
        run(director::Director::new(&movie, scene, camera, &mut |_| Ok(()))).unwrap();
    (0..frames).map(|frame| run(director.shots(frame, || Ok(()))).unwrap().remove(0)).collect()
}

#[test]
fn a_film_grows_to_what_is_on_screen_and_holds_or_goes_back() {
    let generations = |story, frames| {
        let shots = frames_of(story, CameraPath::Still, frames);
        assert!(shots.iter().all(|shot| shot.pose == shots[0].pose && shot.transition.is_none()));
        shots.iter().map(|shot| shot.world.generation()).collect::<Vec<_>>()
    };
    assert_eq!(generations(Story::Grow, 9), [0, 2, 4, 6, 8, 10, 12, 12, 12]);
    assert_eq!(generations(Story::Grow, 1), [12]);
    assert_eq!(generations(Story::ThereAndBack, 8), [0, 3, 6, 9, 12, 9, 6, 3]);
    assert_eq!(generations(Story::RunOn { speed: 20.0 }, 3), [12, 14, 16]);
}

#[test]
fn in_a_slow_film_the_cells_grow_between_generations_and_a_tour_moves_the_camera() {
    let shots = frames_of(Story::RunOn { speed: 5.0 }, CameraPath::Tour, 5);
    let moments = shots.iter().map(|shot| (shot.world.generation(), shot.transition.is_some()));
    assert!(moments.eq([(12, false), (13, true), (13, false), (14, true), (14, false)]));
    assert!(shots.windows(2).all(|pair| pair[0].pose != pair[1].pose));
}
