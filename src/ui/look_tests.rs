//! Looks, the frame of a shot and the autopilot, as a person works them.

use bevy_egui::egui::{Event, Key, PointerButton, Pos2, pos2, vec2};
use cellarium_formats::{FinishKind, NamedLook, Shape};
use cellarium_gpu::Viewfinder;
use egui_kittest::{Harness, kittest::Queryable};

use super::{
    tests::{Bench, click, usual},
    *,
};
use crate::{
    share::Medium,
    testing::{TestApp, preset},
    view::{current_shots, shots_from},
};

fn click_at(harness: &mut Harness<Bench>, pos: Pos2) {
    harness.input_mut().events.push(Event::PointerMoved(pos));
    for pressed in [true, false] {
        harness.run_steps(1);
        let button = PointerButton::Primary;
        harness.input_mut().events.push(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: default(),
        });
    }
    harness.run_steps(3);
}

#[test]
fn a_look_is_one_click_and_its_controls_are_one_level_down() {
    let mut harness = usual();
    click(&mut harness, "Look");
    assert!(harness.query_by_label("Balls").is_none());
    click(&mut harness, "Cavern");
    assert_eq!(look::summary(harness.state().app.scene()), "Cavern");
    for label in ["Stage", "Outline", "Materials", "Balls", "Glass", "Add a material"] {
        click(&mut harness, label);
    }
    click(&mut harness, "Materials");
    harness.run_steps(10);
    click(&mut harness, "Light");
    harness.run_steps(10);
    // The right of the rim is a sun on the horizon, to the camera's right.
    let rim = harness.get_by_label("Sun's place").rect().right_center() - vec2(2.0, 0.0);
    click_at(&mut harness, rim);
    let app = &harness.state().app;
    let (look, camera) = (&app.scene().appearance.look, app.app.world().resource::<Rig>().pose());
    assert!(look.sun.direction().dot(camera.right()) > 0.99, "{:?}", look.sun);
    assert_eq!(
        (look.shape, look.materials[0].kind, look.materials.len()),
        (Shape::Balls, FinishKind::Glass, 2)
    );
    assert!(look.frame && NamedLook::of(look).is_none());
}

#[test]
fn a_click_on_a_cell_focuses_a_lens_that_blurs() {
    let mut harness = usual();
    harness.state_mut().app.send(Edit::Load(preset("stable-structures")));
    click(&mut harness, "Look");
    for (look, is_focused) in [("Cavern", false), ("Ivory", true)] {
        click(&mut harness, look);
        click_at(&mut harness, pos2(760.0, 600.0));
        assert_eq!(harness.state().app.scene().appearance.focus.is_some(), is_focused, "{look}");
    }
    click(&mut harness, "Lens");
    click(&mut harness, "Autofocus");
    assert_eq!(harness.state().app.scene().appearance.focus, None);
}

#[test]
fn the_frame_on_the_live_view_holds_what_the_picture_will() {
    let mut harness = usual();
    harness.state_mut().app.send(Edit::Load(preset("clouds")));
    harness.state_mut().app.post(UiRequest::ChooseShare(Medium::Picture));
    harness.run_steps(10);
    let window = harness.ctx.viewport_rect();
    let clear = layout::Layout::of(window).unwrap().without_left().clear;
    for (shape, aspect) in [("1:1", 1.0), ("4:5", 0.8), ("9:16", 9.0 / 16.0), ("16:9", 16.0 / 9.0)]
    {
        click(&mut harness, shape);
        let app = &harness.state().app;
        let (rig, frame) = (app.app.world().resource::<Rig>(), framing::frame_in(clear, aspect));
        let live = &current_shots(app.simulation(), rig)[0];
        let saved = &shots_from(app.scene(), &rig.pose().viewpoint(), aspect)[0];
        let on_screen =
            Viewfinder::new(live.pose, live.lens, Vec2::new(window.width(), window.height()));
        let in_picture = Viewfinder::new(saved.pose, saved.lens, Vec2::new(aspect, 1.0));
        for (point, corner) in [(frame.min, Vec2::ZERO), (frame.max, Vec2::new(aspect, 1.0))] {
            let ray = on_screen.ray(Vec2::new(point.x, point.y));
            assert!(ray.along.distance(in_picture.ray(corner).along) < 2e-3, "{shape}");
        }
    }
    harness.key_press(Key::Escape);
    harness.run_steps(3);
    harness.get_by_label("Rule text");
}

#[test]
fn the_autopilot_hides_the_panels_until_a_key_is_pressed() {
    let mut harness = usual();
    harness.state_mut().app.post(UiRequest::ToggleAutopilot);
    harness.run_steps(3);
    assert!(harness.query_by_label("Rule text").is_none());
    assert_eq!(harness.state().app.rule(), "4-7/6-8/10/M");
    harness.key_press(Key::X);
    harness.run_steps(3);
    harness.get_by_label("Rule text");
}

#[test]
fn the_camera_stays_where_the_autopilot_leaves_it() {
    let mut app = TestApp::open(preset("stable-structures"));
    let eye = |app: &TestApp| app.app.world().resource::<Rig>().pose().eye();
    let first = eye(&app);
    for _ in 0..60 {
        app.app.insert_resource(Steering { is_on_autopilot: true, ..default() });
        app.frame(std::time::Duration::from_millis(50));
    }
    let last = eye(&app);
    app.play(1, 10);
    assert!(last.distance(first) > 30.0 && eye(&app).distance(last) < 0.1);
}
