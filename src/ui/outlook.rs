//! What a pattern is, or where it is heading.

use cellarium_engine::{Family, Fate, Spaceship};
use cellarium_session::{Scene, Settling, Trend, job::Job};
use indicatif::HumanCount;

use super::PanelContext;
use crate::platform;

/// The seconds between looks for a spaceship, while the world plays.
const PACE: f64 = 1.0;

#[derive(Default)]
pub(super) struct Outlook {
    /// The scene and its last edit, and the generation and the time of the last look at it.
    looked_at: Option<((u64, u64), u64, f64)>,
    looking: Option<Job<Option<Spaceship>, ()>>,
    spaceship: Option<Spaceship>,
}

impl Outlook {
    /// The name and the value of the figure.
    pub(super) fn words(&mut self, cx: &PanelContext) -> (String, String) {
        self.look_for_spaceship(cx);
        match self.spaceship.filter(|_| !cx.scene.is_comparing()) {
            Some(ship) => (format!("Moving {}", ship.course()), ship.to_string()),
            None => fate(cx.scene),
        }
    }

    fn look_for_spaceship(&mut self, cx: &PanelContext) {
        let (subject, world) = ((cx.scene.id, cx.scene.edits), &cx.scene.now.world);
        let (generation, time) = (world.generation(), cx.egui.input(|input| input.time));
        if self.looked_at.is_none_or(|(earlier, then, _)| earlier != subject || then > generation) {
            *self = Self::default();
        }
        self.spaceship =
            Job::finish(&mut self.looking).map_or(self.spaceship, Result::unwrap_or_default);
        let is_due = self.looked_at.is_none_or(|(_, then, at)| {
            then != generation && (time - at > PACE || !cx.simulation.is_playing())
        });
        if is_due && self.looking.is_none() && cx.scene.family() == Family::LifeLike {
            let world = world.clone();
            self.looked_at = Some((subject, generation, time));
            self.looking = Some(platform::start(async |job| {
                job.until_cancelled(Spaceship::find(world)).await
            }));
        }
    }
}

fn fate(scene: &Scene) -> (String, String) {
    if let runs @ 2.. = scene.runs().count() {
        let settled = scene.runs().filter(|(now, _)| now.cycle().is_some()).count();
        return ("Settled".to_owned(), format!("{settled} of {runs}"));
    }
    let (generation, is_empty) = (scene.now.world.generation(), scene.now.census.population() == 0);
    if let Some(cycle) = scene.now.cycle() {
        let (since, period) = (HumanCount(cycle.settled_at), HumanCount(cycle.period));
        let at = if scene.now.timeline.has_seen_all_until(cycle.settled_at) { "at" } else { "by" };
        return match (cycle.period, cycle.settled_at) {
            (1, 0) if is_empty => ("Pattern".to_owned(), "empty".to_owned()),
            (1, _) if is_empty => ("Empty".to_owned(), format!("died {at} {since}")),
            (1, 0) => ("Pattern".to_owned(), "still life".to_owned()),
            (1, _) => ("Standing still".to_owned(), format!("settled {at} {since}")),
            (_, 0) => ("Pattern".to_owned(), format!("oscillator, period {period}")),
            _ => (format!("Period {period}"), format!("settled {at} {since}")),
        };
    }
    if let Some(Settling { at, period }) = scene.curve.settling(generation) {
        let name = if period == 1 {
            "Steady population".to_owned()
        } else {
            format!("Population has period {period}")
        };
        return (name, format!("settled at {}", HumanCount(at)));
    }
    let trend = match (scene.fate, scene.curve.trend(generation)) {
        (Some(Fate::Died), _) => "died",
        (Some(Fate::Filled), _) => "filled",
        (None, Trend::Unknown) => "–",
        (None, Trend::Growing) => "growing",
        (None, Trend::Steady) => "steady",
        (None, Trend::Shrinking) => "shrinking",
    };
    ("Trend".to_owned(), trend.to_owned())
}
