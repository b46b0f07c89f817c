//! The elements family: sand, water, fire and whatever else a table of materials describes. Down is +y.

mod blasting;
mod flood_fill;
mod flying;
mod grain;
mod inspecting;
mod levelling;
mod liquid_mask;
mod material;
mod momentum;
mod moving;
mod reacting;
mod segments;
mod shallow_water;
mod sheet;
mod space;
mod spilling;
mod step;
mod summary;
mod sweeping;
mod table;
#[cfg(test)]
mod tests;
mod tiles;
mod waves;

use std::sync::Arc;

use glam::UVec3;

pub use self::{
    grain::{Grain, Role, Stuff},
    material::{Material, Phase, Reaction, Share},
    table::{MaterialError, MaterialFault, Materials},
};
pub(crate) use self::{inspecting::inspect, step::Kernel};
use crate::{Cell, DenseWorld, Dimensions, Family, Lattice, Noise, Region, Rule, Size, WorldError};

/// A table of materials, for flat worlds or for solid ones.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ElementsRule {
    pub materials: Materials,
    /// Which worlds.
    pub dimensions: Dimensions,
}

/// A world under an [`ElementsRule`].
pub type ElementsWorld = DenseWorld<Grain>;

/// Which tiles are awake and which segments are uniform, as the last step left them.
#[derive(Clone, Debug)]
pub struct StepCache {
    activity: tiles::Activity,
    summary: summary::Summary,
}

/// A hash of `number`, which is where all chance in a step comes from.
#[inline(always)]
fn hash(number: u64) -> u64 {
    let mixed = (number ^ 0x2545_f491_4f6c_dd1d).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    mixed ^ mixed >> 32
}

/// A hash of `seed` and the coordinates of `cell`.
fn hash_at(seed: u64, cell: UVec3) -> u64 {
    cell.to_array().into_iter().fold(seed, |key, part| hash(key ^ u64::from(part)))
}

/// The coordinates of `cell` as one number, to be hashed.
fn salt_of(cell: UVec3) -> u64 {
    u64::from(cell.x) ^ u64::from(cell.y) << 21 ^ u64::from(cell.z) << 42
}

/// The cells, a copy of them for a snapshot, and a byte for each while they are stepped. However
/// short a row is, it takes a word of the liquid mask.
pub(crate) fn bytes_to_step(size: Size) -> u128 {
    let rows = size.volume() / u128::from(size.extent().x);
    (9 * size.volume()).max(rows * (10 + size_of::<liquid_mask::Word>() as u128))
}

impl Cell for Grain {
    type Cache = Option<Arc<StepCache>>;

    fn check(cells: &[Self], rule: &Rule) -> Result<(), WorldError> {
        rule.check_family(Family::Elements)?;
        let is_known = |materials: &Materials| {
            cells.iter().all(|&grain| {
                materials.has(grain.stuff)
                    && (grain.stuff != Stuff::EMPTY || grain == Self::default())
            })
        };
        if rule.materials().is_some_and(is_known) { Ok(()) } else { Err(WorldError::UnknownStuff) }
    }
}

impl Grain {
    /// A new cell of `stuff`, with a shade for its place.
    pub fn at(stuff: Stuff, cell: UVec3) -> Self {
        Self::new(stuff, salt_of(cell))
    }
}

impl ElementsWorld {
    pub fn materials(&self) -> &Materials {
        self.rule.materials().expect("its rule was checked to be of elements")
    }

    /// Whether a step has found that nothing will ever change again.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.cache.as_ref().is_some_and(|cache| cache.activity.is_at_rest())
    }

    /// Puts `stuff` in about `share` of the cells of `regions` that are in the world. Whatever moves
    /// fills only empty cells, so that pouring digs no holes, but a gas also gets into what it changes, as fire does.
    pub fn pour(&mut self, regions: &[Region], stuff: Stuff, share: f32) -> Result<(), WorldError> {
        Grain::check(&[Grain::new(stuff, 0)], &self.rule)?;
        let (key, moves, extent) =
            (hash(self.generation), self.materials().moves(stuff), self.size().extent());
        let room = self.materials().room_for(stuff);
        let cells = self.cells_mut();
        let places = regions.iter().flat_map(|region| region.cells());
        for cell in places.filter(|cell| cell.cmplt(extent).all()) {
            let random = hash(key ^ salt_of(cell));
            if ((random >> 40) as f32) < share * (1 << 24) as f32
                && (!moves || room.contains(&cells.get(cell).stuff))
            {
                *cells.get_mut(cell) = Grain::new(stuff, random);
            }
        }
        Ok(())
    }
}

impl Noise {
    /// Scatters `stuff` in `region`. With none given, it is clumps of the first three materials that fall.
    pub fn scatter_grains(
        &self,
        cells: &mut Lattice<Grain>,
        region: Region,
        stuff: Option<Stuff>,
        materials: &Materials,
    ) {
        let falls =
            |&index: &usize| matches!(materials.all()[index].kind, Phase::Powder | Phase::Liquid);
        let falling = (1..materials.all().len()).filter(falls).take(3);
        let falling = falling.map(|index| Stuff::new(index, Role::Plain));
        let choices: Vec<_> = stuff.map_or_else(|| falling.collect(), |stuff| vec![stuff]);
        let threshold = self.density * (1_u64 << 53) as f64;
        for cell in region.cells() {
            let random = hash_at(self.seed, cell);
            let clump = || usize::from(hash_at(self.seed, cell / 16) as u16) % choices.len();
            if ((random >> 11) as f64) < threshold && !choices.is_empty() {
                *cells.get_mut(cell) = Grain::new(choices[clump()], random);
            }
        }
    }
}
