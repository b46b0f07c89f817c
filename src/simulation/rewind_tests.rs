//! Going back and forth along a run.

use std::{collections::BTreeMap, time::Duration};

use bevy::math::UVec3;
use cellarium_engine::{Boundary, CellView, FormulaRule, MemoryLimit, Region, Size};
use cellarium_formats::{Ending, Form, Speed};
use cellarium_session::{
    Command, Edit, Goal, RuleChange, Scene,
    tools::{Drawing, Ink},
};
use rand::{RngExt, SeedableRng, rngs::StdRng};

use super::{tests::set_rule, *};
use crate::testing::{TestApp, preset};

fn paused(text: &str) -> TestApp {
    let mut app = TestApp::open(Source::Pasted(text.into()));
    app.send(Command::GoTo(0));
    app.send(Command::SetEnding(Ending::RunOn));
    app
}

fn play_to(app: &mut TestApp, generation: u64) {
    app.send(Command::SetSpeed(Speed::UNLIMITED));
    app.send(Command::PlayTo(Goal::Generation(generation)));
    app.frame(Duration::from_millis(20));
    app.settle();
    assert_eq!(app.universe().generation(), generation);
}

fn any_edit(scene: &Scene, random: &mut StdRng) -> Edit {
    use CellView::{Colour, Material, OpenStates, Scalar, States};
    let world = &scene.now.world;
    let corner = UVec3::from_array([0; 3].map(|_| random.random_range(0..8)))
        .min(world.size().map_or(UVec3::new(9, 9, 1), Size::extent) - 1);
    let block = Region { corner, extent: UVec3::splat(4) };
    match (random.random_range(0..6), world.view()) {
        (0, _) => Edit::Boundary([Boundary::Box, Boundary::Torus][random.random_range(0..2)]),
        (1, _) => {
            Edit::Crop(Size::clamped(UVec3::splat(random.random_range(20..30)), world.dimensions()))
        }
        (2, _) if let Some(world) = world.formula() => {
            let moves = [(0, random.random_range(1..4).into())];
            Edit::Rule(RuleChange::Formula(world.formula().with_sliders(&moves).unwrap()))
        }
        (3, _) if let Some(world) = world.formula() => {
            let text = world.formula().text();
            let text = match text.split_once("field extra") {
                Some((before, _)) => before.to_owned(),
                None => format!("{text}\nfield extra\nnext extra = extra + mean(s)"),
            };
            Edit::Rule(RuleChange::Formula(
                FormulaRule::read(&text, world.formula().dimensions()).unwrap(),
            ))
        }
        (2, Material(_, table)) => {
            let mut material = table.all()[random.random_range(1..5)].clone();
            material.density = random.random_range(500.0..3000.0);
            Edit::Rule(RuleChange::Material(material))
        }
        (2, States(_) | OpenStates(_)) => {
            Edit::Rule(RuleChange::ToggleSurvival(random.random_range(3..7)))
        }
        (3, States(_) | OpenStates(_)) => Edit::Rule(RuleChange::States(random.random_range(2..6))),
        (2, Scalar(_)) => {
            set_rule(&format!("lenia R=5 T=10 m=0.15 s=0.0{}", random.random_range(2..6)))
        }
        (_, Material(_, table)) => {
            let stuff = table.find("lava").unwrap();
            Edit::Draw(Drawing::Pour { regions: vec![block], stuff, share: 0.6 })
        }
        (_, OpenStates(_)) => Edit::Draw(Drawing::Paint { boxes: vec![block.into()], state: 1 }),
        _ if world.formula().is_some() => Edit::Draw(Drawing::Ink {
            regions: vec![block],
            ink: Some(Ink { channel: 0, value: 1.0 }),
        }),
        (_, States(_) | Scalar(_) | Colour(..)) => {
            Edit::Draw(Drawing::Sculpt { regions: vec![block], state: 1 })
        }
    }
}

#[test]
fn after_any_steps_edits_and_rule_changes_each_generation_comes_back_as_it_was() {
    let starts = [
        r#"(rule: "Life", size: [24, 24])"#,
        r#"(rule: "Life", size: [24, 24], boundary: Open)"#,
        r#"(rule: "4-7/6-8/5/M", size: [22, 22, 22])"#,
        r#"(rule: "lenia R=5 T=10 m=0.15 s=0.04", size: [24, 24])"#,
        r#"(rule: "elements", size: [24, 24])"#,
        r#"(rule: "elements", size: [20, 20, 20])"#,
        r#"(rule: "formula", size: [24, 24], formula: "state s of 4
            slider needed = 2 in 1..4
            start s = floor(4 * random())
            next s = (s + (sum(s == (own.s + 1) % 4) >= needed or random() < 0.01)) % 4")"#,
    ];
    for (seed, start) in (0..).zip(starts.into_iter().cycle().take(21)) {
        let (mut app, mut random) = (paused(start), StdRng::seed_from_u64(seed));
        let mut seen = BTreeMap::from([(0, app.universe())]);
        for _ in 0..60 {
            let (now, end) = (app.universe().generation(), *seen.keys().last().unwrap());
            match random.random_range(0..8) {
                0..=2 => {
                    for _ in 0..random.random_range(1..25) {
                        app.send(Command::Step);
                        let world = app.universe();
                        let earlier = seen.entry(world.generation()).or_insert(world.clone());
                        assert_eq!(*earlier, world, "{start}");
                    }
                }
                3 | 4 => {
                    let edits = app.scene().edits;
                    app.send(any_edit(app.scene(), &mut random));
                    // One that was refused changes nothing, and one that restarts leaves no past.
                    if app.scene().edits != edits {
                        seen.split_off(&app.universe().generation());
                        seen.insert(app.universe().generation(), app.universe());
                    }
                }
                5 => {
                    app.send(Command::StepBack);
                    assert_eq!(app.universe(), seen[&now.saturating_sub(1)], "{start}");
                }
                _ => {
                    let generation = random.random_range(0..=end + 2);
                    app.send(Command::GoTo(generation));
                    assert_eq!(app.universe(), seen[&generation.min(end)], "{start}");
                    assert_eq!(app.scene().recipe.rule, *app.universe().rule());
                }
            }
        }
    }
}

#[test]
fn keyframes_keep_to_the_budget_and_the_start_stays_within_reach() {
    let mut app =
        paused(r#"(rule: "4-6/3/2/M", size: [64, 64, 64], cells: [Random(density: 0.3)])"#);
    let (start, budget) = (app.universe(), 6 * app.universe().bytes());
    app.send(Command::SetHistoryBudget(MemoryLimit::from_bytes(budget as u64)));
    play_to(&mut app, 2000);
    let end = app.universe();
    assert_eq!(app.scene().now.timeline.bytes(), budget);
    for (generation, world) in [(0, &start), (2000, &end)] {
        app.send(Command::GoTo(generation));
        assert_eq!(app.universe(), *world);
    }
    app.send(Command::SetHistoryBudget(MemoryLimit::from_bytes(1000)));
    assert!(app.has_reported("goes back to generation 0, but slowly"));
    assert_eq!(app.scene().now.timeline.bytes(), 0);
    app.send(Edit::Boundary(Boundary::Box));
    app.send(Command::GoTo(0));
    assert!(app.has_reported("back only to generation 2,000"));
    assert_eq!(app.universe().generation(), 2000);
}

#[test]
fn undoing_an_edit_in_the_past_brings_the_old_future_back() {
    let mut app = paused(r#"(rule: "Life", size: [40, 40])"#);
    play_to(&mut app, 700);
    let end = app.universe();
    app.send(Command::GoTo(30));
    app.send(Edit::Rule(RuleChange::ToggleBirth(6)));
    assert_eq!(app.scene().now.timeline.span(), 0..=30);
    assert_eq!(app.scene().curve.points().last().unwrap()[0], 30.0);
    app.send(Command::Undo);
    app.send(Command::GoTo(700));
    assert_eq!(app.universe(), end);
}

#[test]
fn a_loop_before_an_edit_keeps_its_date() {
    let mut app = paused(r#"(rule: "Life", size: [9, 9], cells: [Rows(rows: ["OOO"])])"#);
    play_to(&mut app, 340);
    app.send(Edit::Rule(RuleChange::ToggleBirth(6)));
    play_to(&mut app, 400);
    app.send(Command::GoTo(283));
    assert_eq!(app.scene().now.cycle().map(|cycle| (cycle.settled_at, cycle.period)), Some((0, 2)));
}

#[test]
fn space_time_shows_the_generations_that_went_before_it_was_asked_for() {
    let mut app = TestApp::open(preset("glider"));
    play_to(&mut app, 40);
    app.send(Command::ToggleSpaceTime);
    let layers = |app: &TestApp| app.scene().now.shown().1.population() / 5;
    assert_eq!((app.scene().form(), layers(&app)), (Form::Voxels, 41));
    let moves = [(Command::Step, 42), (Command::GoTo(9), 10), (Edit::Restart.into(), 1)];
    for (action, expected) in moves {
        app.send(action);
        assert_eq!(layers(&app), expected);
    }
    app.send(Command::ToggleSpaceTime);
    assert_eq!(app.scene().form(), Form::Tiles);
}
