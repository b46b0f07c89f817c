//! The editor of a formula, as a person works it.

use bevy_egui::egui::{Event, Key, PointerButton, accesskit::Role, vec2};
use cellarium_engine::Stepper;
use cellarium_session::{
    Command, Source,
    tools::{Drawing, Ink},
};
use egui_kittest::{Harness, kittest::Queryable};

use super::{
    tests::{Bench, click, usual},
    *,
};
use crate::testing::preset;

const TEXT: &str =
    "state s of 9\nslider pace = 1 in 0..4 step 1\nstart s = x > 0\nnext s = s + pace";

fn editing() -> Harness<'static, Bench> {
    let mut harness = usual();
    let file = format!("(rule: \"formula\", size: [4, 1], formula: {TEXT:?})");
    harness.state_mut().app.send(Edit::Load(Source::Pasted(file.as_str().into())));
    harness.state_mut().app.send(Command::GoTo(0));
    send(&mut harness, Command::Step);
    harness
}

fn send(harness: &mut Harness<Bench>, command: Command) {
    harness.state_mut().app.send(command);
    harness.run_steps(3);
}

fn append(harness: &mut Harness<Bench>, text: &str) {
    click(harness, "Formula text");
    [Key::ArrowDown; 4].into_iter().for_each(|key| harness.key_press(key));
    harness.run_steps(1);
    harness.get_by_label("Formula text").type_text(text);
    harness.run_steps(3);
}

fn running(harness: &Harness<Bench>) -> (String, Vec<f32>) {
    let world = harness.state().app.universe();
    let world = world.formula().unwrap();
    (world.formula().text().to_owned(), world.cells().iter(0).collect())
}

fn shown(harness: &Harness<Bench>) -> String {
    harness.get_by_label("Formula text").value().unwrap()
}

#[test]
fn typing_applies_to_the_running_cells_and_a_mistake_leaves_them_be() {
    let mut harness = editing();
    append(&mut harness, " + pase");
    harness.get_by_label_contains("Line 4: ");
    harness.get_by_label_contains("did you mean \"pace\"");
    send(&mut harness, Command::Step);
    assert_eq!(running(&harness), (TEXT.to_owned(), vec![2.0, 2.0, 2.0, 3.0]));
    assert_eq!(shown(&harness), format!("{TEXT} + pase"));

    [Key::Backspace; 2].into_iter().for_each(|key| harness.key_press(key));
    append(&mut harness, "ce");
    assert!(harness.query_by_label_contains("Line 4: ").is_none());
    send(&mut harness, Command::Step);
    assert_eq!(running(&harness), (format!("{TEXT} + pace"), vec![4.0, 4.0, 4.0, 5.0]));
}

#[test]
fn a_half_typed_count_of_states_loses_no_cells() {
    let mut harness = editing();
    click(&mut harness, "Formula text");
    [Key::ArrowUp; 4]
        .into_iter()
        .chain([Key::End, Key::Backspace])
        .for_each(|key| harness.key_press(key));
    let type_in = |harness: &mut Harness<Bench>, text| {
        harness.run_steps(1);
        harness.get_by_label("Formula text").type_text(text);
        harness.run_steps(3);
    };
    type_in(&mut harness, "2");
    harness.get_by_label_contains("loses cells of s");
    assert_eq!(running(&harness).0, TEXT);
    type_in(&mut harness, "0");
    assert_eq!(running(&harness), (TEXT.replace("of 9", "of 20"), vec![1.0, 1.0, 1.0, 2.0]));

    [Key::Backspace, Key::ArrowDown].into_iter().for_each(|key| harness.key_press(key));
    harness.run_steps(3);
    assert_eq!(running(&harness), (TEXT.replace("of 9", "of 2"), vec![1.0; 4]));
}

#[test]
fn undo_and_rewind_bring_back_the_earlier_text() {
    let mut harness = editing();
    append(&mut harness, " * 2");
    send(&mut harness, Command::Undo);
    assert_eq!(shown(&harness), TEXT);
    send(&mut harness, Command::Redo);
    send(&mut harness, Command::Step);
    for (generation, ending) in [(0, ""), (2, " * 2")] {
        send(&mut harness, Command::GoTo(generation));
        assert_eq!(shown(&harness), format!("{TEXT}{ending}"));
    }
}

#[test]
fn a_slider_rewrites_its_line() {
    let mut harness = editing();
    let rail = harness.get_all_by_role(Role::Slider).next().unwrap().rect();
    let (pos, button) = (rail.right_center() - vec2(2.0, 0.0), PointerButton::Primary);
    let change = |pressed| Event::PointerButton { pos, button, pressed, modifiers: default() };
    harness.input_mut().events.extend([Event::PointerMoved(pos), change(true), change(false)]);
    harness.run_steps(3);
    let moved = TEXT.replace("pace = 1", "pace = 4");
    assert_eq!(
        (shown(&harness), running(&harness)),
        (moved.clone(), (moved, vec![1.0, 1.0, 1.0, 2.0]))
    );
}

#[test]
fn a_formula_too_costly_for_the_world_is_refused_with_the_limit() {
    let mut harness = editing();
    append(&mut harness, " + sum(s == own.s, cube(400))");
    harness.get_by_label_contains("limit of 15000");
    assert_eq!(running(&harness).0, TEXT);
}

#[test]
fn a_rule_opens_as_a_formula_and_goes_on_as_it_would_have() {
    for id in ["pulsar", "glider-5766"] {
        let mut harness = usual();
        harness.state_mut().app.send(Edit::Load(preset(id)));
        send(&mut harness, Command::GoTo(0));
        let mut expected = harness.state().app.universe();
        click(&mut harness, "Open as formula");
        assert!(shown(&harness).contains("next s ="));
        for _ in 0..4 {
            Stepper::default().advance(&mut expected).unwrap();
            send(&mut harness, Command::Step);
            assert_eq!(harness.state().app.universe().population(), expected.population());
        }
    }
}

#[test]
fn a_drawing_in_a_channel_that_is_not_shown_is_kept() {
    let (mut harness, data) = (editing(), tempfile::tempdir().unwrap());
    harness.state_mut().app.keep_work_in(data.path());
    append(&mut harness, "\nfield hidden\nshow 0");
    let regions = vec![harness.state().app.universe().size().unwrap().region()];
    let ink = Some(Ink { channel: 1, value: 0.5 });
    send(&mut harness, Edit::Draw(Drawing::Ink { regions, ink }).into());
    let app = &mut harness.state_mut().app;
    let made = app.universe();
    app.send(Edit::Load(preset("glider")));
    assert_eq!(app.unsaved_worlds(), [made]);
}
