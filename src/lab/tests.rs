//! The lessons speak of what the worlds do, so this holds each world to its lesson.

use super::*;
use crate::{
    simulation::tests::play_to_goal,
    testing::{TestApp, preset},
};

/// The choices that prove right, and what the lab says.
fn outcome(question: &'static Question) -> (String, String) {
    let mut app = TestApp::open(preset("glider"));
    app.send(question.set_up());
    assert!(question.is_set_up_in(app.scene()) && !app.simulation().is_playing());
    play_to_goal(&mut app, question.ask.goal());
    let (choices, finding) = (question.ask.choices(app.scene()), question.ask.finding(app.scene()));
    let right: Vec<_> = finding.right.iter().map(|&choice| choices[choice].as_str()).collect();
    (right.join(" and "), finding.sentence)
}

#[test]
fn every_file_is_an_exercise() {
    for file in FILES.files() {
        Exercise::read(file.contents_utf8().unwrap())
            .unwrap_or_else(|error| panic!("{:?}: {error}", file.path()));
    }
    assert_eq!(exercises().len(), 8);
}

#[test]
fn each_world_does_what_its_lesson_says() {
    let expected: [&[_]; 6] = [
        &[("Empty", "empty"), ("Alive", "alive"), ("Empty", "empty"), ("Alive", "alive")],
        &[
            ("It comes to stand still", "generation 0"),
            ("It repeats for ever", "period 2."),
            ("It dies out", "generation 2"),
            ("10 to 19", "period 15."),
        ],
        &[
            ("Down and right", "down and right"),
            ("20 to 39", "period 32."),
            ("It comes to stand still", "stood still"),
        ],
        &[("80 to 299", "generation 107"), ("Box", "period 2 from 213")],
        &[
            ("It repeats for ever", "generation 20"),
            ("Torus", "still from 48"),
            ("Torus", "Torus: 52 cells.\nBox: 42 cells.\nLoop: 36 cells."),
        ],
        &[("Down and right", "down and right"), ("Up and right", "up and right"), ("64", "64")],
    ];
    for (exercise, expected) in exercises().iter().zip(expected) {
        assert_eq!(exercise.questions.len(), expected.len());
        for (question, (choice, words)) in exercise.questions.iter().zip(expected) {
            let (right, sentence) = outcome(question);
            assert!(right == *choice && sentence.contains(words), "{}: {sentence}", question.text);
        }
    }
}

#[test]
fn random_starts_are_judged_on_every_run() {
    for question in &exercises()[6].questions {
        let (right, sentence) = outcome(question);
        assert!(right.starts_with("Box"), "{right}");
        assert_eq!(sentence.lines().count(), 3);
    }
}

#[test]
fn a_quilt_stays_symmetric() {
    let (mut app, question) = (TestApp::open(preset("glider")), &exercises()[7].questions[0]);
    app.send(question.set_up());
    let cells = [(8, 7), (7, 8), (9, 8), (8, 9), (8, 8)];
    let boxes = cells.map(|cell| cellarium_engine::Area::of_cell(cell.into())).to_vec();
    app.send(Edit::Draw(cellarium_session::tools::Drawing::Paint { boxes, state: 1 }));
    play_to_goal(&mut app, question.ask.goal());
    // A plus sign becomes four blinkers.
    assert!(question.ask.finding(app.scene()).sentence.contains("period 2"));
    let world = app.world();
    assert_eq!(world.cells().population(), 12);
    for cell in world.size().region().cells() {
        let turned = cell.with_x(16 - cell.y).with_y(cell.x);
        assert_eq!(world.cells().get(cell), world.cells().get(turned));
    }
}
