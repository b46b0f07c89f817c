//! A world as it is written down.

use cellarium_engine::{
    Boundary, DenseWorld, Dimensions, Family, FormulaWorld, MemoryLimit, Noise, OpenWorld, Rule,
    Size, Universe, World, WorldError,
};
use glam::{I64Vec3, UVec3};

use crate::{
    Appearance, Ending, Part, PatternError, Speed, Viewpoint,
    error::Place,
    part::{
        Frame, build_channels, build_field, build_grains, build_grid, build_open, live_span,
        recentre, room_for, size_near,
    },
};

/// A preset, a hand-written pattern or a saved world.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    /// What it is called, or nothing.
    pub name: String,
    /// What is said about it, or nothing.
    pub description: String,
    /// Who found it, or nothing.
    pub credit: String,
    pub rule: Rule,
    /// The size. Without it, the usual one, or larger if the cells need it. In an open world it is
    /// only the box that parts are centred in and that noise fills.
    pub size: Option<Size>,
    /// What lies beyond the edges.
    pub boundary: Boundary,
    /// The generation that `cells` are at.
    pub generation: u64,
    /// What a formula's `random()` goes by.
    pub seed: u64,
    /// The cells, laid down in order. Without them, noise that suits the rule, or a formula's own start.
    pub cells: Option<Vec<Part>>,
    /// In a saved world, the cells at generation 0, which a restart goes back to.
    pub start: Option<Vec<Part>>,
    /// The generations to advance for it to look its best.
    pub showcase: u64,
    /// Its pace in the window.
    pub speed: Speed,
    /// What the window does when it has died or filled.
    pub ending: Ending,
    /// How it is drawn.
    pub appearance: Appearance,
    /// Where it is seen from.
    pub camera: Viewpoint,
}

impl Pattern {
    /// `rule`, from a random start that suits it.
    pub fn new(rule: Rule) -> Self {
        Self {
            name: String::new(),
            description: String::new(),
            credit: String::new(),
            size: None,
            boundary: match rule.family() {
                Family::LifeLike | Family::Continuous | Family::Formula => Boundary::Torus,
                Family::Elements => Boundary::Box,
            },
            rule,
            generation: 0,
            seed: 0,
            cells: None,
            start: None,
            showcase: 0,
            speed: Speed::default(),
            ending: Ending::default(),
            appearance: Appearance::default(),
            camera: Viewpoint::default(),
        }
    }

    /// The size of its world, or of the box that noise fills if that is open.
    pub fn world_size(&self) -> Result<Size, PatternError> {
        let usual = usual_size(self.rule.dimensions());
        match self.size {
            None if !self.is_open() => {
                room_for(self.cells.as_deref().unwrap_or_default(), usual, Place::Cells)
            }
            size => Ok(size.unwrap_or(usual)),
        }
    }

    fn is_open(&self) -> bool {
        self.boundary.is_open()
    }

    pub(crate) fn frame(&self) -> Result<Frame, PatternError> {
        Ok(if self.is_open() { Frame::Open(self.size) } else { Frame::Finite(self.world_size()?) })
    }

    /// Writes out the size and cells that were left to default, so that they outlast a change of rule.
    pub fn spell_out(&mut self) -> Result<(), PatternError> {
        let size = self.world_size()?;
        if !self.is_open() {
            self.size = Some(size);
        }
        self.cells.get_or_insert_with(|| suited_start(&self.rule, size));
        Ok(())
    }

    /// Its world's size, if the rule and the boundary suit that and each other.
    fn checked_size(&self) -> Result<Size, PatternError> {
        let size = self.world_size()?;
        self.rule.check_size(size).map_err(|error| Place::Size.blame(error))?;
        let edges = self.rule.check_edges(self.boundary, Some(size));
        edges.map(|()| size).map_err(|error| Place::Boundary.blame(error))
    }

    /// Builds its world, which must be life-like and finite. One past `limit` is refused before anything is allocated.
    pub(crate) fn finite_world(&self, limit: MemoryLimit) -> Result<World, PatternError> {
        if self.is_open() {
            return Err(Place::Boundary.blame(WorldError::NotFinite));
        }
        let size = self.checked_size()?;
        let suited = suited_start(&self.rule, size);
        let grid = build_grid(self.cells.as_ref().unwrap_or(&suited), size, &self.rule, limit)?;
        let world = World::new(self.rule.clone(), self.boundary, grid)
            .map_err(|error| Place::Rule.blame(error))?;
        Ok(world.at_generation(self.generation))
    }

    /// Builds its world, finite or open. One past `limit` is refused before anything is allocated.
    pub fn universe(&self, limit: MemoryLimit) -> Result<Universe, PatternError> {
        if self.rule.family() == Family::LifeLike && !self.is_open() {
            return self.finite_world(limit).map(Universe::from);
        }
        let (rule, size) = (self.rule.clone(), self.checked_size()?);
        let suited = suited_start(&rule, size);
        let parts = self.cells.as_ref().unwrap_or(&suited);
        let world = match &self.rule {
            Rule::Continuous(law) => {
                DenseWorld::new(rule, self.boundary, build_field(parts, size, law, limit)?)
                    .map(Universe::from)
            }
            Rule::Formula(formula) => {
                Ok(build_channels(parts, formula, (size, self.boundary), self.seed, limit)?.into())
            }
            Rule::Elements(elements) => {
                DenseWorld::new(rule, self.boundary, build_grains(parts, size, elements, limit)?)
                    .map(Universe::from)
            }
            Rule::Life(_)
            | Rule::NonTotalistic(_)
            | Rule::Ranged(_)
            | Rule::Emulated(_)
            | Rule::Table(_) => Ok(self.open_world(parts, limit)?),
        };
        Ok(world.map_err(|error| Place::Rule.blame(error))?.at_generation(self.generation))
    }

    fn open_world(&self, parts: &[Part], limit: MemoryLimit) -> Result<Universe, PatternError> {
        let mut cells = build_open(parts, self.size, &self.rule, limit)?;
        if let Some(corridor) =
            self.boundary.corridor().filter(|_| parts.iter().all(Part::is_everywhere))
        {
            cells = corridor.trimmed(&*cells.to_blocks(limit)?, limit)?.into();
        }
        let world = OpenWorld::new(self.rule.clone(), cells, limit);
        let mut world = Universe::from(world.map_err(|error| Place::Rule.blame(error))?);
        world.set_boundary(self.boundary).map_err(|error| Place::Boundary.blame(error))?;
        Ok(world)
    }

    /// The rule and the start, without the cells that they have since led to.
    pub fn recipe(mut self) -> Self {
        if let Some(start) = self.start.take() {
            (self.cells, self.generation) = (Some(start), 0);
        }
        self
    }

    /// This pattern with every cell of `world`, which has grown from it.
    pub fn with_universe(self, world: &Universe) -> Self {
        let recipe = self.recipe();
        let size = world.size().or(recipe.size);
        let suited = || suited_start(&recipe.rule, size.unwrap_or(usual_size(world.dimensions())));
        Self {
            rule: world.rule().clone(),
            size,
            boundary: world.boundary(),
            generation: world.generation(),
            seed: world.formula().map_or(0, FormulaWorld::seed),
            cells: Some(Part::of_universe(world)),
            start: (recipe.generation == 0).then(|| recipe.cells.clone().unwrap_or_else(suited)),
            showcase: 0,
            ..recipe
        }
    }

    /// Changes the size and centres the cells, unless they would not fit.
    pub fn resize(&mut self, size: Size) -> Result<(), PatternError> {
        let old = self.frame()?;
        if self.size == Some(size) && self.is_within(size)? {
            return Ok(());
        }
        let (mut cells, mut start) = (self.cells.clone(), self.start.clone());
        cells.iter_mut().try_for_each(|parts| recentre(parts, old, size, Place::Cells))?;
        start.iter_mut().try_for_each(|parts| recentre(parts, old, size, Place::Start))?;
        (self.size, self.cells, self.start) = (Some(size), cells, start);
        self.camera.reframe();
        Ok(())
    }

    /// Whether an open pattern's cells lie within `size` where they are. A finite one is taken at its word.
    fn is_within(&self, size: Size) -> Result<bool, PatternError> {
        let mut is_within = true;
        for parts in [&self.cells, &self.start].into_iter().flatten().filter(|_| self.is_open()) {
            is_within &= live_span(parts, self.frame()?)?
                .is_none_or(|live| Frame::Finite(size).check_holds(live).is_ok());
        }
        Ok(is_within)
    }

    /// A size for an open pattern that is given edges: its own if its cells lie within that, or else
    /// the usual one, or larger if they and a `margin` on every side need it.
    pub(crate) fn enclosing_size(
        &self,
        margin: i64,
        is_square: bool,
    ) -> Result<Size, PatternError> {
        let dimensions = self.rule.dimensions();
        if let Some(size) = self.size.filter(|size| size.dimensions() == dimensions)
            && self.is_within(size)?
        {
            return Ok(size);
        }
        let live = live_span(self.cells.as_deref().unwrap_or_default(), self.frame()?)?;
        let needed = live.unwrap_or_default().extent.saturating_add(I64Vec3::splat(2 * margin));
        let extent = needed.max(usual_size(dimensions).extent().as_i64vec3());
        let extent = if is_square { I64Vec3::splat(extent.max_element()) } else { extent };
        Ok(size_near(extent, dimensions))
    }

    /// Whether it begins as the `start` lines of its formula say.
    pub fn is_started_by_formula(&self) -> bool {
        self.rule.as_formula().is_some()
            && self.cells.as_ref().is_none_or(|parts| parts.iter().any(Part::is_start))
    }

    /// The seed of its first random part, or else of its formula, unless neither is random.
    pub fn first_seed(&self) -> Option<u64> {
        let formula = self.rule.as_formula();
        let of_noise = match &self.cells {
            Some(parts) => parts.iter().find_map(Part::as_noise).map(|noise| noise.seed),
            None => formula.is_none().then_some(0),
        };
        of_noise
            .or(formula.filter(|it| it.is_random(self.is_started_by_formula())).map(|_| self.seed))
    }

    /// Whether another seed would change anything.
    pub fn is_random(&self) -> bool {
        self.first_seed().is_some()
    }

    /// Gives `seed` to any formula and to its first random part, and the next seeds to the others.
    pub fn reseed(&mut self, seed: u64) -> Result<(), PatternError> {
        self.spell_out()?;
        self.seed = self.rule.as_formula().map_or(0, |_| seed);
        for (later, old) in self.cells.iter_mut().flatten().filter_map(Part::seed_mut).enumerate() {
            *old = seed.wrapping_add(later as u64);
        }
        Ok(())
    }
}

fn usual_size(dimensions: Dimensions) -> Size {
    Size::clamped(UVec3::splat(if dimensions == Dimensions::Two { 256 } else { 128 }), dimensions)
}

fn suited_start(rule: &Rule, size: Size) -> Vec<Part> {
    vec![
        rule.as_formula()
            .map_or_else(|| Part::random(Noise::suiting(rule, size, 0)), |_| Part::start()),
    ]
}
