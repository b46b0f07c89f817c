//! A formula that has been checked, and its sliders.

use std::{
    fmt,
    hash::{Hash, Hasher},
    ops::Range,
    sync::Arc,
};

use super::{
    Channel, ChannelKind, FormulaError, FormulaFault,
    error::Limit,
    graph::{Graph, Id, Inputs, Op},
    read::read,
};
use crate::{CellKind, Dimensions};

/// A formula, for flat worlds or for solid ones. A clone is cheap.
#[derive(Clone)]
pub struct FormulaRule(pub(super) Arc<Formula>);

pub(super) struct Formula {
    pub text: String,
    pub graph: Graph,
    pub channels: Vec<Channel>,
    pub sliders: Vec<Slider>,
    pub lets: Vec<(String, Id)>,
    /// One of each for every channel. Where there is no such line, it is the channel itself.
    pub starts: Vec<Id>,
    pub nexts: Vec<Id>,
    /// One value, or three.
    pub shown: Vec<Id>,
}

/// A constant that a person can drag.
#[derive(Clone, Debug, PartialEq)]
pub struct Slider {
    pub name: String,
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub step: Option<f64>,
    /// Where its value is in the text.
    pub(super) span: Range<usize>,
}

impl Slider {
    pub(super) fn check(&self, value: f64) -> Result<(), FormulaFault> {
        FormulaFault::check_range(&format!("`{}`", self.name), value, [self.low, self.high])
    }

    /// How far along its range it is, from 0 to 1.
    pub fn share(&self) -> f64 {
        (self.value - self.low) / (self.high - self.low)
    }

    /// The decimals that tell its steps apart, or else a few hundred places along it.
    pub fn decimals(&self) -> usize {
        let written =
            |number: f64| number.to_string().split_once('.').map_or(0, |(_, after)| after.len());
        let fine = (-((self.high - self.low) / 200.0).log10().floor()) as usize;
        self.step.map_or(fine, |step| written(step).max(written(self.low)))
    }

    /// The nearest place to `value` at which it can stop: a step, or else a number with its decimals.
    pub fn snapped(&self, value: f64) -> f64 {
        let finest = 0.1_f64.powi(self.decimals() as i32);
        let (first, step) = self.step.map_or((0.0, finest), |step| (self.low, step));
        let place = first + ((value - first) / step).round() * step;
        // Going through its shortest text drops the noise in the last digits.
        let place = (place as f32).to_string().parse().unwrap_or(place);
        if place.is_finite() { place.clamp(self.low, self.high) } else { self.value }
    }

    /// Where it stops when it is a `share` of the way along.
    pub fn at_share(&self, share: f64) -> f64 {
        self.snapped(self.low + share * (self.high - self.low))
    }
}

impl Formula {
    pub(super) fn channel_named(&self, name: &str) -> Result<usize, FormulaFault> {
        let names = self.channels.iter().map(|channel| channel.name.as_str());
        let found = names.clone().position(|known| known == name);
        found.ok_or_else(|| FormulaFault::unknown("channel", name, names))
    }
}

impl FormulaRule {
    /// The most bytes of text.
    pub const LONGEST: usize = Limit::LENGTH.0;

    pub fn read(text: &str, dimensions: Dimensions) -> Result<Self, FormulaError> {
        read(text, dimensions).map(|formula| Self(formula.into()))
    }

    /// What the rule `formula` is until it is given a text: Life, or a 3D rule like it.
    pub fn first(dimensions: Dimensions) -> Self {
        let next = match dimensions {
            Dimensions::Two => "sum(s) == 3 or (s and sum(s) == 2)",
            Dimensions::Three => "sum(s) == 5 or (s and sum(s) >= 4 and sum(s) <= 6)",
        };
        let text = format!("state s of 2\nstart s = random() < 0.3\nnext s = {next}");
        Self::read(&text, dimensions).expect("both texts are formulas")
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub fn dimensions(&self) -> Dimensions {
        self.0.graph.dimensions
    }

    /// There is at least one.
    pub fn channels(&self) -> &[Channel] {
        &self.0.channels
    }

    pub fn channel_named(&self, name: &str) -> Result<usize, FormulaFault> {
        self.0.channel_named(name)
    }

    /// The channel that plain live cells go into: the first in which a 1 would change anything.
    pub fn inked_channel(&self) -> usize {
        self.channels().iter().position(|channel| channel.kind.rest() != 1.0).unwrap_or(0)
    }

    pub fn sliders(&self) -> &[Slider] {
        &self.0.sliders
    }

    pub fn slider_named(&self, name: &str) -> Result<usize, FormulaFault> {
        let names = self.sliders().iter().map(|slider| slider.name.as_str());
        let found = names.clone().position(|known| known == name);
        found.ok_or_else(|| FormulaFault::unknown("slider", name, names))
    }

    /// The formula with some sliders, by their numbers, at other values. Only those change in the text.
    pub fn with_sliders(&self, moves: &[(usize, f64)]) -> Result<Self, FormulaFault> {
        let mut text = self.text().to_owned();
        for (number, slider) in self.sliders().iter().enumerate().rev() {
            if let Some(&(_, value)) = moves.iter().rfind(|(moved, _)| *moved == number) {
                slider.check(value)?;
                text.replace_range(slider.span.clone(), &(value + 0.0).to_string());
            }
        }
        Self::read(&text, self.dimensions()).map_err(|error| error.fault)
    }

    /// How far its widest sum or blur goes.
    pub fn reach(&self) -> u32 {
        self.0.graph.reach()
    }

    fn inputs<'a>(&'a self, values: &'a [Id]) -> impl Iterator<Item = Inputs> {
        values.iter().map(|&id| self.0.graph[id].inputs)
    }

    /// Whether the same cells always lead to the same cells and the same picture.
    pub fn can_repeat(&self) -> bool {
        let mut inputs = self.inputs(&self.0.nexts).chain(self.inputs(&self.0.shown));
        !inputs.any(|inputs| inputs.time || inputs.chance)
    }

    /// Whether the seed makes a difference to the steps, or if it `is_started` by its own lines, to those.
    pub fn is_random(&self, is_started: bool) -> bool {
        let starts = self.inputs(&self.0.starts).filter(|_| is_started);
        starts.chain(self.inputs(&self.0.nexts)).any(|inputs| inputs.chance)
    }

    /// Whether any channel has a `start` line.
    pub fn has_start(&self) -> bool {
        let is_own = |(channel, &id)| self.0.graph[id].op == Op::Channel(channel);
        !self.0.starts.iter().enumerate().all(is_own)
    }

    /// Whether it starts in another way than `other`, and is otherwise the same.
    pub fn differs_only_in_start(&self, other: &Self) -> bool {
        let [[start, rest @ ..], [other_start, other_rest @ ..]] = [self, other].map(|rule| {
            [&rule.0.starts, &rule.0.nexts, &rule.0.shown]
                .map(|lines| rule.0.graph.fingerprint(lines))
        });
        start != other_start && rest == other_rest
    }

    /// What `show` gives: one kind of channel, or three fields.
    pub(super) fn shown_kinds(&self) -> Vec<ChannelKind> {
        match self.0.shown[..] {
            [only]
                if let bounds = self.0.graph[only].bounds
                    && bounds.is_whole =>
            {
                vec![ChannelKind::State(bounds.high.clamp(1.0, 255.0) as u16 + 1)]
            }
            _ => vec![ChannelKind::Field(0.0); self.0.shown.len()],
        }
    }

    /// What the cells of its picture hold, and how many states they have.
    pub(crate) fn picture_kind(&self) -> (CellKind, u16) {
        match self.shown_kinds()[..] {
            [ChannelKind::State(states)] => (CellKind::States, states),
            [ChannelKind::Field(_)] => (CellKind::Scalar, 2),
            _ => (CellKind::Colour, 2),
        }
    }

    /// The comment that it begins with, or else what its channels are.
    pub(crate) fn sentence(&self) -> String {
        let comments = self.text().trim().lines().map_while(|line| line.trim().strip_prefix('#'));
        let words: Vec<_> = comments.flat_map(str::split_whitespace).collect();
        if !words.is_empty() {
            return words.join(" ");
        }
        let names: Vec<_> = self.channels().iter().map(|channel| channel.name.as_str()).collect();
        format!("Each cell works out {} by a formula.", names.join(" and "))
    }
}

impl PartialEq for FormulaRule {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.text(), self.dimensions()) == (other.text(), other.dimensions())
    }
}

impl Eq for FormulaRule {}

impl Hash for FormulaRule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.text(), self.dimensions()).hash(state);
    }
}

impl fmt::Debug for FormulaRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FormulaRule({}, {:?})", self.dimensions(), self.text())
    }
}
