use std::time::Duration;

use cellarium_session::{Command, Edit};

use super::*;
use crate::testing::{TestApp, preset};

fn pose(app: &TestApp) -> Pose {
    app.app.world().resource::<Rig>().pose()
}

fn paused() -> TestApp {
    let mut app = TestApp::open(preset("stable-structures"));
    app.send(Command::TogglePlay);
    app
}

/// Steers for so many frames, and then lets the camera come to rest.
fn steer_for(app: &mut TestApp, steering: Steering, frames: u32, frames_a_second: u32) {
    for _ in 0..frames {
        app.app.insert_resource(steering.clone());
        app.frame(Duration::from_secs(1) / frames_a_second);
    }
    app.play(3, frames_a_second);
    assert!(!app.app.world().resource::<Rig>().was_moving);
}

#[test]
fn flight_starts_from_the_orbit_and_covers_the_same_ground_at_any_frame_rate() {
    for frames_a_second in [30, 144] {
        let mut app = paused();
        let start = pose(&app);
        let forwards = Steering { thrust: Vec3::Z, ..default() };
        steer_for(&mut app, forwards, 2 * frames_a_second, frames_a_second);
        let expected = start.eye() + start.forward() * 2.0 * CRUISE * 128.0;
        assert!(pose(&app).eye().distance(expected) < 1.0, "{frames_a_second}");
    }
}

#[test]
fn orbiting_keeps_the_target_and_looking_keeps_the_eye() {
    let mut app = paused();
    let start = pose(&app);
    steer_for(&mut app, Steering { orbit: Vec2::new(90.0, 20.0), ..default() }, 1, 60);
    let orbited = pose(&app);
    assert!(orbited.target.distance(start.target) < 0.01);
    assert!(orbited.eye().distance(start.eye()) > 50.0);
    steer_for(&mut app, Steering { look: Vec2::new(90.0, 0.0), ..default() }, 1, 60);
    assert!(pose(&app).eye().distance(orbited.eye()) < 0.01);
    assert!(pose(&app).forward().dot(orbited.right()) > 0.1, "moving right looks right");
}

#[test]
fn undo_and_redo_bring_back_the_camera_with_its_world() {
    let mut app = paused();
    let flown_to = |app: &mut TestApp| {
        steer_for(app, Steering { thrust: Vec3::ONE, ..default() }, 9, 30);
        pose(app)
    };
    let first = flown_to(&mut app);
    app.send(Edit::Load(preset("crystal")));
    app.send(Command::TogglePlay);
    let second = flown_to(&mut app);
    for (action, expected) in [(Command::Undo, first), (Command::Redo, second)] {
        app.send(action);
        app.play(1, 30);
        assert_eq!(pose(&app).eye(), expected.eye());
    }
}

#[test]
fn it_circles_until_touched_and_finds_the_cells_again() {
    let mut app = TestApp::open(preset("glider-5766"));
    let start = pose(&app);
    app.play(2, 30);
    assert!(pose(&app).yaw < start.yaw - 0.1);
    steer_for(&mut app, Steering { zoom: -1.0, ..default() }, 1, 30);
    let touched = pose(&app);
    app.play(2, 30);
    assert_eq!(pose(&app), touched);

    app.send(Edit::Restart);
    app.send(Command::TogglePlay);
    app.send(ViewRequest::FrameCells);
    app.play(3, 30);
    assert_eq!(pose(&app).target, app.scene().now.census.bounds().unwrap().middle());
    assert!(pose(&app).distance < touched.distance / 2.0);
}

#[test]
fn in_2d_the_cell_under_the_pointer_stays_there_as_it_zooms() {
    let mut app = TestApp::open(preset("soup"));
    let pointer = Vec2::new(0.3, -0.2);
    let under_pointer = |app: &TestApp| {
        let focal_length = app.app.world().resource::<Rig>().lens().focal_length();
        pose(app).target.truncate() + pointer * pose(app).distance / focal_length
    };
    let (before, far) = (under_pointer(&app), pose(&app).distance);
    steer_for(&mut app, Steering { zoom: 1.0, zoom_about: pointer, ..default() }, 1, 30);
    assert!(under_pointer(&app).distance(before) < 0.01 && pose(&app).distance < far / 2.0);
}

#[test]
fn it_follows_a_glider_through_open_space_until_panned() {
    let mut app = TestApp::open(preset("glider"));
    let lag = |app: &TestApp| {
        (app.scene().now.census.area().unwrap().middle() - pose(app).origin).abs().max_element()
    };
    app.send(Command::SetSpeed(cellarium_formats::Speed::per_second(400.0)));
    app.play(4, 30);
    assert!(lag(&app) < 6 && pose(&app).origin.x > 390, "{:?}", pose(&app));
    app.app.insert_resource(Steering { pan: Vec2::X / 100.0, ..default() });
    app.play(1, 30);
    assert!(lag(&app) > 80);
}
