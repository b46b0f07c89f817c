//! The panels, worked by their accessible names over the windowless app.

use bevy_egui::egui::{Key, Modifiers, Rect, Vec2, pos2, vec2};
use cellarium_session::Command;
use egui_kittest::{
    Harness,
    kittest::{NodeT, Queryable},
};

use super::{layout::Layout, *};
use crate::{
    files::{Pasting, QuitRequest},
    requests::{HelpPage, UiRequest},
    share::Medium,
    testing::{TestApp, preset},
};

pub(super) struct Bench {
    pub(super) app: TestApp,
    pub(super) overlay: Overlay,
    orbited: f32,
}

pub(super) fn open(size: Vec2) -> Harness<'static, Bench> {
    let overlay = Overlay::new(default(), default());
    let bench = Bench { app: TestApp::open(preset("pyroclastic")), overlay, orbited: 0.0 };
    let frame = |ui: &mut egui::Ui, Bench { app, overlay, orbited }: &mut Bench| {
        let world = app.app.world();
        let others = (world.resource(), world.resource(), world.resource(), world.resource());
        let outcome =
            overlay.show(ui.ctx(), (app.simulation(), world.resource()), world.resource(), others);
        *orbited += outcome.pointing.steering.orbit.length();
        app.app.world_mut().resource_mut::<Rig>().set_lens(outcome.lens);
        app.settle();
        app.reports.drain(..).for_each(|report| overlay.take_report(report));
        for action in outcome.requests {
            app.send(action);
        }
        app.take().into_iter().for_each(|request| overlay.act(request));
        app.take().into_iter().for_each(|reply| overlay.take_reply(reply));
    };
    let mut harness =
        Harness::builder().with_size(size).with_step_dt(0.05).build_ui_state(frame, bench);
    harness.run_steps(3);
    harness
}

pub(super) fn usual() -> Harness<'static, Bench> {
    open(vec2(1600.0, 1200.0))
}

pub(super) fn click(harness: &mut Harness<Bench>, label: &str) {
    harness.get_by_label(label).click();
    harness.run_steps(3);
}

fn type_rule(harness: &mut Harness<Bench>, text: &str) {
    click(harness, "Rule text");
    harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
    harness.get_by_label("Rule text").type_text(text);
    harness.run_steps(3);
}

pub(super) fn is_on(harness: &Harness<Bench>, label: &str) -> bool {
    harness.get_by_label(label).accesskit_node().toggled() == Some(egui::accesskit::Toggled::True)
}

#[test]
fn the_text_and_the_switches_follow_each_other() {
    let mut harness = usual();
    click(&mut harness, "Born with 12");
    assert_eq!(harness.get_by_label("Rule text").value().as_deref(), Some("4-7/6-8,12/10/M"));

    type_rule(&mut harness, "3d0..6/1,3f");
    assert_eq!(harness.state().app.rule(), "4-7/6-8,12/10/M", "typing has not paused yet");
    harness.run_steps(15);
    assert_eq!(harness.state().app.rule(), "0-6/1,3/2/N");
    assert!(is_on(&harness, "Born with 3") && !is_on(&harness, "Born with 2"));
    assert!(harness.query_by_label("Born with 7").is_none());
    harness.get_by_label_contains("1 or 3 of its 6 face neighbours");
}

#[test]
fn wrong_text_says_why_and_the_last_good_rule_runs_on() {
    let mut harness = usual();
    for (text, words) in [("4-/4/5/M", "number is missing"), ("Life", "the world is 3D")] {
        type_rule(&mut harness, text);
        harness.key_press(Key::Enter);
        harness.run_steps(3);
        harness.get_by_label_contains(words);
        assert_eq!(harness.state().app.rule(), "4-7/6-8/10/M");
    }
}

#[test]
fn the_library_filters_and_loads() {
    let mut harness = usual();
    click(&mut harness, "All presets");
    click(&mut harness, "Crystals");
    assert!(harness.query_by_label("Amoeba").is_none());
    harness.get_by(|node| node.placeholder() == Some("Search presets")).click();
    harness.run_steps(2);
    harness.get_by(|node| node.placeholder() == Some("Search presets")).type_text("bays 5766");
    harness.run_steps(3);
    harness.get_by_label_contains("1 of");
    click(&mut harness, "Glider 5766");
    assert_eq!(harness.state().app.rule(), "5-7/6/2/M");
    harness.get_by_label_contains("Credit: Carter Bays");
}

#[test]
fn the_world_section_chooses_the_device_and_says_where_the_world_steps() {
    let mut harness = usual();
    ["World", "CPU"].into_iter().for_each(|label| click(&mut harness, label));
    assert_eq!(harness.state().app.simulation().device(), cellarium_session::DeviceChoice::Cpu);
    harness.get_by_label("It steps on the processor.");
}

#[test]
fn the_sections_change_the_world_its_start_and_its_look() {
    let mut harness = usual();
    let look = ["Appearance", "Glacier", "Height", "Fading cells", "Y"];
    for label in ["World", "64³", "Box 1", "Start", "Solid"].into_iter().chain(look) {
        click(&mut harness, label);
    }
    let scene = harness.state().app.scene();
    assert_eq!(world::summary(scene), "64³, box-1");
    assert_eq!(scene.now.census.population(), 1000);
    assert_eq!(appearance::summary(scene), "Glacier, by height");
    assert!(!scene.appearance.fading && scene.appearance.slice.is_some());
}

#[test]
fn a_press_and_a_release_within_one_frame_move_a_slider() {
    let mut harness = usual();
    let rail = harness.get_all_by_role(egui::accesskit::Role::Slider).next().unwrap().rect();
    let (pos, button) = (rail.left_center() + vec2(2.0, 0.0), egui::PointerButton::Primary);
    let change =
        |pressed| egui::Event::PointerButton { pos, button, pressed, modifiers: default() };
    let events = [egui::Event::PointerMoved(pos), change(true), change(false)];
    harness.input_mut().events.extend(events);
    harness.run_steps(3);
    assert_eq!(harness.state().app.rule(), "4-7/6-8/2/M");
}

#[test]
fn unsaved_work_is_opened_from_its_shelf_and_deleted_only_when_that_is_confirmed() {
    let (mut harness, data) = (usual(), tempfile::tempdir().unwrap());
    let settle = |harness: &mut Harness<Bench>| {
        harness.state_mut().app.flushed_shelf();
        harness.run_steps(3);
    };
    harness.state_mut().app.keep_work_in(data.path());
    assert!(harness.query_by_label_contains("Unsaved work").is_none());
    click(&mut harness, "Born with 12");
    click(&mut harness, "Edit");
    harness.get_by_label_contains("Undo change of rule");
    harness.key_press(Key::Escape);
    harness.state_mut().app.send(Edit::Load(preset("glider")));
    settle(&mut harness);
    click(&mut harness, "Unsaved work (1)");
    click(&mut harness, "Pyroclastic");
    assert_eq!(harness.state().app.rule(), "4-7/6-8,12/10/M");
    for (answer, left) in [("Keep", 1), ("Delete", 0)] {
        click(&mut harness, "Delete Pyroclastic");
        click(&mut harness, answer);
        settle(&mut harness);
        assert_eq!(harness.state_mut().app.unsaved_worlds().len(), left);
    }
    harness.get_by_label("Clouds");
}

#[test]
fn the_warning_that_work_cannot_be_kept_outlasts_edits_and_leaving_asks() {
    let (mut harness, data) = (usual(), tempfile::NamedTempFile::new().unwrap());
    harness.state_mut().app.keep_work_in(data.path());
    click(&mut harness, "Born with 12");
    harness.state_mut().app.flushed_shelf();
    click(&mut harness, "Born with 13");
    harness.get_by_label_contains("can't be kept for next time");
    for (answer, title) in [("Stay", "Pyroclastic"), ("Go on", "Clouds")] {
        click(&mut harness, "Clouds");
        click(&mut harness, answer);
        assert_eq!(harness.state().app.scene().title(), title);
    }
    harness.state_mut().app.send(QuitRequest::Quit);
    harness.run_steps(3);
    assert!(harness.state().app.app.should_exit().is_none());
    harness.get_by_label("Quit and lose it").click();
    while harness.state().app.app.should_exit().is_none() {
        assert!(harness.ctx.cumulative_pass_nr() < 500);
        harness.step();
    }
}

#[test]
fn a_drag_on_a_panel_never_reaches_the_world() {
    let mut harness = usual();
    let layout = Layout::of(Rect::from_min_size(pos2(0.0, 0.0), vec2(1600.0, 1200.0))).unwrap();
    let mut orbited_from = |from| {
        harness.hover_at(from);
        harness.drag_at(from);
        harness.hover_at(layout.clear.center() + vec2(50.0, 0.0));
        harness.drop_at(layout.clear.center() + vec2(50.0, 0.0));
        harness.run_steps(2);
        harness.state().orbited
    };
    for panel in [layout.top, layout.left, layout.right, layout.bottom] {
        assert_eq!(orbited_from(panel.center_bottom() - vec2(0.0, 4.0)), 0.0);
    }
    assert_eq!(orbited_from(layout.clear.center()), 50.0);
}

#[test]
fn every_control_is_inside_the_smallest_window_and_a_tiny_one_does_not_panic() {
    let harness = open(vec2(1024.0, 640.0));
    let layout = Layout::of(Rect::from_min_size(pos2(0.0, 0.0), vec2(1024.0, 640.0))).unwrap();
    for (label, panel) in [
        ("Hex", layout.right),
        ("Mutate", layout.right),
        ("Gallery", layout.left),
        ("Snapshot", layout.top),
        ("Trend", layout.bottom),
    ] {
        assert!(panel.contains_rect(harness.get_by_label(label).rect()), "{label}");
    }
    assert!(open(vec2(1.0, 1.0)).query_by_label("Library").is_none());
}

#[test]
fn in_a_small_window_one_sheet_opens_at_a_time_and_every_dialog_fits() {
    for size in [vec2(325.0, 703.0), vec2(703.0, 325.0)] {
        let (mut harness, window) = (open(size), Rect::from_min_size(pos2(0.0, 0.0), size));
        assert!(harness.query_by_label("Library").is_none());
        click(&mut harness, "Explore");
        assert!(window.contains_rect(harness.get_by_label("Lab").rect()));
        click(&mut harness, "Edit");
        assert!(harness.query_by_label("Library").is_none());
        click(&mut harness, "Born with 12");
        assert_eq!(harness.state().app.rule(), "4-7/6-8,12/10/M");
        let shares = [Medium::Picture, Medium::Model, Medium::Link].map(UiRequest::ChooseShare);
        let helps =
            [HelpPage::Welcome, HelpPage::Keys, HelpPage::Manual].map(UiRequest::ToggleHelp);
        for request in shares
            .into_iter()
            .chain(helps.into_iter().chain([UiRequest::ToggleAbout, UiRequest::ToggleGallery]))
        {
            harness.state_mut().overlay.act(request.clone());
            harness.run_steps(3);
            assert!(window.contains_rect(harness.get_by_label("Close").rect()), "{request:?}");
            click(&mut harness, "Close");
        }
    }
}

#[test]
fn a_pasted_link_opens_its_exercise_and_a_large_world_offers_its_start() {
    let mut harness = usual();
    let pasted = FileRequest::Pasted("https://a.org/#lab/glider".into(), Pasting::AsItSuits);
    harness.state_mut().app.send(pasted);
    harness.run_steps(4);
    harness.get_by_label("All exercises");

    let soup = r#"(rule: "Life", size: [1024, 1024])"#;
    harness.state_mut().app.send(FileRequest::Pasted(soup.into(), Pasting::AsItSuits));
    harness.state_mut().app.send(Command::Step);
    harness.state_mut().app.send(commands::COPY_LINK.action.clone());
    let wait_for = |harness: &mut Harness<Bench>, words| {
        while harness.query_by_label_contains(words).is_none() {
            assert!(harness.ctx.cumulative_pass_nr() < 5000, "{words}");
            harness.step();
        }
    };
    wait_for(&mut harness, "too many cells for a link");
    harness.run_steps(3);
    click(&mut harness, "Link to its start");
    wait_for(&mut harness, "Copied a link to this world, from its start");
}

#[test]
fn no_two_commands_share_a_key() {
    for command in commands::ALL {
        for key in command.keys {
            let Modifiers { command: control, shift, .. } = key.modifiers;
            let found = commands::MenuCommand::for_key(key.logical_key, control, shift);
            assert_eq!(found.map(|found| found.name), Some(command.name));
        }
    }
}

#[test]
fn half_a_rule_erases_no_cells_and_escape_takes_a_whole_one_back() {
    let mut harness = usual();
    type_rule(&mut harness, "4-7/6-8");
    harness.run_steps(30);
    harness.get_by_label_contains("Press Enter");
    assert_eq!(harness.state().app.rule(), "4-7/6-8/10/M");
    harness.get_by_label("Rule text").type_text("/3/M");
    harness.run_steps(30);
    assert_eq!(harness.state().app.rule(), "4-7/6-8/3/M");
    harness.key_press(Key::Escape);
    harness.run_steps(3);
    assert_eq!(harness.state().app.rule(), "4-7/6-8/10/M");
}

#[test]
fn a_rule_goes_to_2d_where_the_twists_are() {
    let mut harness = usual();
    for label in ["Try in 2D", "6 hexagons", "World", "Möbius"] {
        click(&mut harness, label);
    }
    assert_eq!(world::summary(harness.state().app.scene()), "256 × 256, mobius");
    harness.get_by_label_contains("B6S456G9H");
}

#[test]
fn an_exercise_takes_predictions_and_marks_them_by_the_world() {
    let mut harness = usual();
    click(&mut harness, "Lab");
    harness.get_by_label_contains("The four laws").click();
    harness.run_steps(3);
    for (guess, verdict, onwards) in [
        ("Empty", "Right!", "Next"),
        ("Empty", "Not this time.", "Next"),
        ("Empty", "Right!", "Next"),
        ("Alive", "Right!", "Finish"),
    ] {
        click(&mut harness, guess);
        harness.state_mut().app.play(2, 30);
        harness.run_steps(3);
        harness.get_by_label(verdict);
        assert_eq!(harness.state().app.world().generation(), 1);
        click(&mut harness, onwards);
    }
    harness.get_by_label("Finished. You predicted 3 of 4.");
}

#[test]
fn the_editor_marks_counts_taken_in_part_and_has_sliders_for_a_range() {
    let mut harness = usual();
    click(&mut harness, "Try in 2D");
    let enter = |harness: &mut Harness<Bench>, text| {
        type_rule(harness, text);
        harness.key_press(Key::Enter);
        harness.run_steps(3);
    };
    enter(&mut harness, "Just Friends");
    click(&mut harness, "Born with 2, in part");
    assert_eq!(harness.state().app.rule(), "B2/S12");

    enter(&mut harness, "Bugs");
    harness.get_by_label("Range");
    click(&mut harness, "Circle");
    assert_eq!(harness.state().app.rule(), "R5,C0,M1,S27..46,B27..36,NC");

    enter(&mut harness, "Life:P300,280");
    assert_eq!(world::summary(harness.state().app.scene()), "300 × 280, box");
}

#[test]
fn the_read_out_gives_the_rates_until_the_world_rests() {
    let mut harness = usual();
    harness.state_mut().overlay.act(UiRequest::ToggleRates);
    harness.run_steps(2);
    harness.state_mut().app.play(1, 30);
    harness.run_steps(22);
    harness.get_by_label_contains("20 frames/s  ·  1");
    harness.state_mut().app.send(Command::TogglePlay);
    harness.state_mut().app.play(3, 30);
    harness.run_steps(2);
    harness.get_by_label("At rest");
}

#[test]
fn a_continuous_rule_has_a_world_and_controls_of_its_own() {
    let mut harness = usual();
    type_rule(&mut harness, "smoothlife R=6 b=0.2..0.3 d=0.25..0.45");
    harness.run_steps(20);
    assert_eq!(harness.state().app.rule(), "4-7/6-8/10/M", "a new world waits for Enter");
    harness.key_press(Key::Enter);
    harness.run_steps(4);
    assert_eq!(harness.state().app.universe().continuous().unwrap().size().sides(), [128; 3]);
    click(&mut harness, "Results");
    let expected = "smoothlife R=6 b=0.2..0.3 d=0.25..0.45 mix=results";
    assert_eq!(harness.get_by_label("Rule text").value().as_deref(), Some(expected));

    harness.state_mut().app.send(Edit::Load(preset("orbium")));
    harness.run_steps(3);
    let before = harness.state().app.universe();
    click(&mut harness, "Kernel and growth");
    harness.run_steps(9);
    click(&mut harness, "+");
    harness.get_all_by_label("Exp").last().unwrap().click();
    harness.run_steps(3);
    let expected = "lenia R=26 T=10 m=0.15 s=0.015 b=1,1/2 growth=exponential";
    assert_eq!(harness.state().app.rule(), expected);
    assert!(harness.state().app.universe().shares_cells_with(&before));
}

#[test]
fn the_panel_edits_the_table_under_the_running_world() {
    let mut harness = usual();
    harness.state_mut().app.send(Edit::Load(preset("hourglass")));
    harness.run_steps(3);
    let table = |harness: &Harness<Bench>| {
        harness.state().app.universe().rule().materials().unwrap().clone()
    };
    let before = harness.state().app.universe().population();
    click(&mut harness, "Ice");
    click(&mut harness, "Liquid");
    let ice = table(&harness).find("ice").unwrap();
    assert!(table(&harness).moves(ice) && harness.state().overlay.tools.stuff() == ice);
    type_rule(&mut harness, "Elements");
    harness.run_steps(20);
    assert!(table(&harness).moves(ice), "the text names no table");
    assert_eq!(harness.state().app.universe().population(), before);
    harness.state_mut().app.send(Command::Undo);
    assert!(!table(&harness).moves(ice));
}

#[test]
fn the_arrows_go_round_an_open_menu_and_never_behind_it() {
    let mut harness = usual();
    harness.state_mut().overlay.act(UiRequest::FocusNextPanel);
    harness.run_steps(2);
    for (key, item) in [
        (Key::Enter, "New empty world"),
        (Key::ArrowDown, "Open…"),
        (Key::ArrowUp, "New empty world"),
        (Key::ArrowUp, "Quit"),
    ] {
        harness.key_press(key);
        harness.run_steps(3);
        assert!(harness.get_by_label_contains(item).is_focused(), "{item}");
    }
}

#[test]
fn the_keyboard_alone_reaches_a_panel_and_switches_a_count() {
    let mut harness = usual();
    for _ in 0..3 {
        harness.state_mut().overlay.act(UiRequest::FocusNextPanel);
        harness.run_steps(2);
    }
    let presses = (0..12).position(|_| {
        harness.key_press(Key::Tab);
        harness.run_steps(2);
        harness.get_by_label("Born with 1").is_focused()
    });
    assert!(presses.is_some());
    harness.key_press(Key::Enter);
    harness.run_steps(3);
    assert_eq!(harness.state().app.rule(), "4-7/1,6-8/10/M");
}

#[test]
fn tabbing_past_a_ring_does_not_round_it() {
    let mut harness = usual();
    harness.state_mut().app.send(Edit::Load(preset("kronium")));
    harness.run_steps(3);
    let rule = harness.state().app.rule();
    click(&mut harness, "Rule text");
    for _ in 0..30 {
        harness.key_press(Key::Tab);
        harness.run_steps(2);
    }
    assert_eq!(harness.state().app.rule(), rule);
}
