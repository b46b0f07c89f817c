//! A world under a formula.

use std::sync::{Arc, OnceLock};

use glam::{I64Vec2, I64Vec3, UVec3};

use super::{ChannelKind, Channels, FormulaRule, Goal, Kernel, picture::Picture};
use crate::{
    Area, Boundary, CellKind, CellView, Census, Dimensions, Family, Grid, MemoryLimit, Region,
    Rule, Size, Turn, WorldError, remote::Stored, world::check_edges,
};

/// Channels under a [`FormulaRule`], at some generation. A clone is a cheap snapshot.
#[derive(Clone, Debug)]
pub struct FormulaWorld {
    pub(crate) rule: Rule,
    pub(crate) boundary: Boundary,
    pub(crate) cells: Stored<Channels>,
    pub(crate) generation: u64,
    pub(super) seed: u64,
    /// It is made when it is first asked for, and shared by the clones that look the same.
    picture: Arc<OnceLock<Picture>>,
}

impl PartialEq for FormulaWorld {
    fn eq(&self, other: &Self) -> bool {
        (&self.rule, self.boundary, self.generation, self.seed, &self.cells)
            == (&other.rule, other.boundary, other.generation, other.seed, &other.cells)
    }
}

impl Eq for FormulaWorld {}

impl FormulaWorld {
    /// A world at generation 0, in which every channel is at rest.
    pub fn at_rest(
        formula: &FormulaRule,
        (size, boundary): (Size, Boundary),
        seed: u64,
        limit: MemoryLimit,
    ) -> Result<Self, WorldError> {
        let rule = Rule::Formula(formula.clone());
        Self::admit(&rule, size, boundary, limit)?;
        let cells = Channels::at_rest(size, formula.channels()).into();
        Ok(Self { rule, boundary, cells, generation: 0, seed, picture: Arc::default() })
    }

    fn admit(
        rule: &Rule,
        size: Size,
        boundary: Boundary,
        limit: MemoryLimit,
    ) -> Result<(), WorldError> {
        rule.check_size(size)?;
        limit.admit(size, rule)?;
        check_edges(rule, boundary, size)
    }

    /// Checks that it could take `formula`.
    pub fn check_formula(
        &self,
        formula: &FormulaRule,
        limit: MemoryLimit,
    ) -> Result<(), WorldError> {
        Self::admit(&Rule::Formula(formula.clone()), self.size(), self.boundary, limit)
    }

    /// What the `start` lines give in such a world.
    pub fn start(&self) -> Channels {
        let cells = Channels::at_rest(self.size(), self.formula().channels()).into();
        Kernel::once(&Self { cells, generation: 0, ..self.clone() }, Goal::Start)
    }

    pub fn formula(&self) -> &FormulaRule {
        self.rule.as_formula().expect("its rule was checked to be a formula")
    }

    pub fn size(&self) -> Size {
        self.cells.size()
    }

    /// What `random()` goes by.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The cells, which are fetched if they are on a device.
    pub fn cells(&self) -> &Arc<Channels> {
        &self.cells
    }

    pub fn cells_mut(&mut self) -> &mut Channels {
        self.picture = Arc::default();
        self.cells.make_mut()
    }

    /// Moves on by so many `generations`. The caller has put their cells in place.
    pub(crate) fn count_steps(&mut self, generations: u64) {
        self.generation = self.generation.saturating_add(generations);
        self.picture = Arc::default();
    }

    pub(crate) fn at_generation(self, generation: u64) -> Self {
        if generation == self.generation { self } else { Self { generation, ..self.unshown() } }
    }

    /// A copy without its picture, here or on a device, for a change that `show` could see.
    fn unshown(&self) -> Self {
        Self { cells: self.cells.here(), picture: Arc::default(), ..self.clone() }
    }

    /// What `show` gives.
    pub(crate) fn view(&self) -> CellView<'_> {
        // No lock is held meanwhile, since a thread that waits for others may take up their work.
        let made =
            self.picture.get().is_none().then(|| Picture::of(&Kernel::once(self, Goal::Show)));
        self.picture.get_or_init(|| made.expect("it was not there before")).view()
    }

    pub(crate) fn looks_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.picture, &other.picture)
    }

    pub(crate) fn population(&self) -> u64 {
        match self.view() {
            CellView::States(cells) => cells.population(),
            CellView::Scalar(cells) | CellView::Colour(cells, _) => cells.population(),
            CellView::OpenStates(_) | CellView::Material(..) => {
                unreachable!("no formula shows these")
            }
        }
    }

    /// Most formulas fill their world from the start, so none is said to have filled it.
    pub(crate) fn census(&self) -> Census {
        match self.view() {
            CellView::States(cells) => Census::of(cells).never_filling(),
            CellView::Scalar(cells) | CellView::Colour(cells, _) => {
                Census::of_field(cells).never_filling()
            }
            CellView::OpenStates(_) | CellView::Material(..) => {
                unreachable!("no formula shows these")
            }
        }
    }

    /// The memory that its cells and their picture take.
    pub(crate) fn bytes(&self) -> u128 {
        let (formula, size) = (self.formula(), self.size());
        let picture = match formula.picture_kind() {
            (CellKind::States, states) => Grid::bytes_for(size, states),
            (CellKind::Colour, _) => 8 * size.volume(),
            (CellKind::Scalar | CellKind::Material, _) => 4 * size.volume(),
        };
        picture + formula.channels().iter().map(|it| 4 * it.kind.words(size.volume())).sum::<u128>()
    }

    /// Each channel's name and total.
    pub fn sums(&self) -> impl Iterator<Item = (&str, f64)> {
        let channels = self.formula().channels().iter().enumerate();
        channels
            .map(|(at, channel)| (channel.name.as_str(), self.cells.iter(at).map(f64::from).sum()))
    }

    /// The name of a channel that `new` would drop, or leave with fewer values.
    pub fn channel_harmed_by(&self, new: &FormulaRule) -> Option<&str> {
        let sources = self.sources_of(new);
        let is_harmed = |at: usize, old: ChannelKind| {
            let heir = sources.iter().position(|&source| source == Some(at));
            match (old, heir.map(|heir| new.channels()[heir].kind)) {
                (_, Some(ChannelKind::Field(_))) => false,
                (ChannelKind::State(old), Some(ChannelKind::State(new))) => new < old,
                _ => true,
            }
        };
        let mut channels = self.formula().channels().iter().enumerate();
        channels.find(|(at, it)| is_harmed(*at, it.kind)).map(|(_, it)| it.name.as_str())
    }

    /// For each channel of `new`, the present one that it stands for: that of the same name, or
    /// else one in the same place that has been renamed.
    fn sources_of(&self, new: &FormulaRule) -> Vec<Option<usize>> {
        let old = self.formula();
        let is_gone = |&at: &usize| {
            old.channels().get(at).is_some_and(|it| new.channel_named(&it.name).is_err())
        };
        let channels = new.channels().iter().enumerate();
        channels
            .map(|(at, it)| old.channel_named(&it.name).ok().or(Some(at).filter(is_gone)))
            .collect()
    }

    /// Takes another formula. Channels keep their cells, and a new one begins as its `start` line says.
    pub(crate) fn set_rule(&mut self, rule: Rule, limit: MemoryLimit) -> Result<(), WorldError> {
        rule.check_family(Family::Formula)?;
        Self::admit(&rule, self.size(), self.boundary, limit)?;
        let mut new = Self { rule, ..self.unshown() };
        if new.formula().channels() != self.formula().channels() {
            let (mut cells, whole) = (new.start(), self.size().region());
            for (channel, old) in self.sources_of(new.formula()).into_iter().enumerate() {
                old.into_iter()
                    .for_each(|old| cells.write(channel, whole.cells().zip(self.cells.iter(old))));
            }
            new.cells = cells.into();
        }
        *self = new;
        Ok(())
    }

    pub(crate) fn set_boundary(&mut self, boundary: Boundary) -> Result<(), WorldError> {
        check_edges(&self.rule, boundary, self.size())?;
        *self = Self { boundary, ..self.unshown() };
        Ok(())
    }

    fn remapped(&self, size: Size, source: impl Fn(UVec3) -> Option<UVec3>) -> Self {
        let cells = self.cells.remapped(size, source).into();
        Self { cells, picture: Arc::default(), ..self.clone() }
    }

    /// Changes the size about the middle of the world, or of the cells if `centres_them`.
    pub(crate) fn reframe(
        &mut self,
        size: Size,
        centres_them: bool,
        limit: MemoryLimit,
    ) -> Result<(), WorldError> {
        Self::admit(&self.rule, size, self.boundary, limit)?;
        let (old, bounds) = (self.size(), centres_them.then(|| self.cells.bounds()).flatten());
        let kept = bounds.unwrap_or(old.region());
        let shift =
            kept.corner.as_i64vec3() - (size.extent().as_i64vec3() - kept.extent.as_i64vec3()) / 2;
        *self = self.remapped(size, |cell| Boundary::Box.resolve(cell.as_i64vec3() + shift, old));
        Ok(())
    }

    /// The cell at `place`. On a torus, any place is somewhere.
    fn resolve(&self, place: I64Vec3) -> Option<UVec3> {
        let edges = if self.boundary == Boundary::Torus { Boundary::Torus } else { Boundary::Box };
        edges.resolve(place, self.size())
    }

    /// Gives a `value` to one channel of the `cells` that are in the world. With none, all their channels go to rest.
    pub fn paint(&mut self, cells: impl Iterator<Item = I64Vec3>, value: Option<(usize, f32)>) {
        let cells: Vec<_> = cells.filter_map(|place| self.resolve(place)).collect();
        for (channel, kind) in self.cells.kinds().to_vec().into_iter().enumerate() {
            if value.is_none_or(|(painted, _)| painted == channel) {
                let value = value.map_or(kind.rest(), |(_, value)| value);
                self.cells_mut().write(channel, cells.iter().map(|&cell| (cell, value)));
            }
        }
    }

    /// The cells of `area` in the first layer, as a world of their own. On a torus it may reach past the edges.
    pub fn cut_out(&self, area: Area) -> Self {
        let size = Size::clamped(area.extent.as_uvec2().extend(1), Dimensions::Two);
        let piece =
            self.remapped(size, |cell| self.resolve(area.corner.extend(0) + cell.as_i64vec3()));
        Self { boundary: Boundary::Box, ..piece }
    }

    pub fn turned(&self, turn: Turn) -> Self {
        self.remapped(turn.size_after(self.size()), |cell| Some(turn.source_of(cell, self.size())))
    }

    /// Lays `from` of `other` down with its corner at `to`. Channels go by their names, and values at rest erase nothing.
    pub fn stamp(&mut self, other: &Self, from: Region, to: I64Vec3) {
        for (channel, source) in other.sources_of(self.formula()).into_iter().enumerate() {
            let Some(source) = source else { continue };
            let (read, rest) = (other.cells.reader(source), other.cells.kinds()[source].rest());
            let laid = |cell: UVec3| {
                Some((self.resolve(to + (cell - from.corner).as_i64vec3())?, read(cell)))
            };
            let values: Vec<_> =
                from.cells().filter_map(laid).filter(|&(_, value)| value != rest).collect();
            self.cells_mut().write(channel, values);
        }
    }

    /// The same for all of a flat world.
    pub fn lay(&mut self, other: &Self, at: I64Vec2) {
        self.stamp(other, other.size().region(), at.extend(0));
    }
}
