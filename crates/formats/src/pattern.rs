//! A world as it is written down.

use cellarium_engine::{Boundary, Dimensions, Grid, MemoryLimit, Noise, Rule, Size, World};
use glam::UVec3;

use crate::{
    Appearance, Ending, Part, PatternError, Speed, Viewpoint,
    error::Place,
    part::{lay_down, recentre, room_for},
};

/// A preset, a hand-written pattern or a saved world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pattern {
    /// What it is called, or nothing.
    pub name: String,
    /// A sentence or two about it, or nothing.
    pub description: String,
    /// Who found it, or nothing.
    pub credit: String,
    /// The rule.
    pub rule: Rule,
    /// The size. Without it, the usual one, or larger if the cells need it.
    pub size: Option<Size>,
    /// What lies beyond the edges.
    pub boundary: Boundary,
    /// The generation that `cells` are at.
    pub generation: u64,
    /// The cells, laid down in order. Without them, noise that suits the rule.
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
            rule,
            size: None,
            boundary: Boundary::default(),
            generation: 0,
            cells: None,
            start: None,
            showcase: 0,
            speed: Speed::default(),
            ending: Ending::default(),
            appearance: Appearance::default(),
            camera: Viewpoint::default(),
        }
    }

    /// The size of its world.
    pub fn world_size(&self) -> Result<Size, PatternError> {
        let usual = match self.rule.dimensions() {
            Dimensions::Two => Size::clamped(UVec3::splat(256), Dimensions::Two),
            Dimensions::Three => Size::clamped(UVec3::splat(128), Dimensions::Three),
        };
        self.size.map_or_else(
            || room_for(self.cells.as_deref().unwrap_or_default(), usual, Place::Cells),
            Ok,
        )
    }

    /// Writes out the size and cells that were left to default, so that they outlast a change of rule.
    pub fn spell_out(&mut self) -> Result<(), PatternError> {
        let size = self.world_size()?;
        self.size = Some(size);
        self.cells.get_or_insert_with(|| suited_start(&self.rule, size));
        Ok(())
    }

    /// Builds its world. One past `limit` is refused before anything is allocated.
    pub fn world(&self, limit: MemoryLimit) -> Result<World, PatternError> {
        let size = self.world_size()?;
        self.rule.check_size(size).map_err(|error| Place::Size.blame(error))?;
        self.boundary.check_size(size).map_err(|error| Place::Boundary.blame(error))?;
        let suited = suited_start(&self.rule, size);
        let grid = lay_down(
            self.cells.as_ref().unwrap_or(&suited),
            size,
            self.rule.states(),
            Place::Cells,
            || Grid::for_rule(size, &self.rule, limit).map_err(|error| Place::Size.blame(error)),
        )?;
        let world = World::new(self.rule.clone(), self.boundary, grid)
            .map_err(|error| Place::Rule.blame(error))?;
        Ok(world.at_generation(self.generation))
    }

    /// The rule and the start, without the cells that they have since led to.
    pub fn recipe(mut self) -> Self {
        if let Some(start) = self.start.take() {
            (self.cells, self.generation) = (Some(start), 0);
        }
        self
    }

    /// This pattern with every cell of `world`, which has grown from it.
    pub fn with_world(self, world: &World) -> Self {
        let recipe = self.recipe();
        let start =
            recipe.cells.clone().unwrap_or_else(|| suited_start(&recipe.rule, world.size()));
        Self {
            rule: world.rule().clone(),
            size: Some(world.size()),
            boundary: world.boundary(),
            generation: world.generation(),
            cells: Some(Part::of_cells(world.cells()).into_iter().collect()),
            start: (recipe.generation == 0).then_some(start),
            showcase: 0,
            ..recipe
        }
    }

    /// Changes the size and centres the cells, unless they would not fit.
    pub fn resize(&mut self, size: Size) -> Result<(), PatternError> {
        let old = self.world_size()?;
        if self.size == Some(size) {
            return Ok(());
        }
        let (mut cells, mut start) = (self.cells.clone(), self.start.clone());
        for (parts, place) in
            [(&mut cells, Place::Cells as fn(usize) -> Place), (&mut start, Place::Start)]
        {
            if let Some(parts) = parts {
                recentre(parts, old, size, place)?;
            }
        }
        (self.size, self.cells, self.start) = (Some(size), cells, start);
        (self.camera.target, self.camera.distance) = (None, None);
        Ok(())
    }

    /// Whether any of its cells are random.
    pub fn is_random(&self) -> bool {
        self.cells.as_ref().is_none_or(|parts| parts.iter().any(|part| part.as_noise().is_some()))
    }

    /// Gives `seed` to its first random part, and the next seeds to the others.
    pub fn reseed(&mut self, seed: u64) -> Result<(), PatternError> {
        self.spell_out()?;
        for (later, old) in self.cells.iter_mut().flatten().filter_map(Part::seed_mut).enumerate() {
            *old = seed.wrapping_add(later as u64);
        }
        Ok(())
    }
}

fn suited_start(rule: &Rule, size: Size) -> Vec<Part> {
    vec![Part::random(Noise::suiting(rule, size, 0))]
}
