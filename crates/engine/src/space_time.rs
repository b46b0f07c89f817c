//! A flat world's past as a solid, with a layer for each generation.

use std::{collections::VecDeque, sync::Arc};

use glam::{I64Vec2, UVec2, UVec3, uvec3};

use crate::{
    Area, Boundary, CellView, Dimensions, Field, Grid, LifeRule, Neighbourhood, Region, Size,
    Universe, World,
    grid::{GROUP_ROWS, planes_for},
};

/// The longest side of a layer. Of a larger world, the middle is taken.
const WIDEST: u32 = 512;
/// The part of an open world that is taken moves by so many cells at a time.
const STRIDE: i64 = 64;

/// The last generations of a 2D world. A clone is cheap.
#[derive(Clone, Debug, Default)]
pub struct SpaceTime {
    /// The earliest comes first.
    layers: VecDeque<Layer>,
}

#[derive(Clone, Debug)]
struct Layer {
    generation: u64,
    corner: I64Vec2,
    states: u16,
    cells: Arc<Grid>,
}

/// The middle of the part to take of an open world: that of its `cells`. If they are too wide, it
/// is as near to the origin as they allow, which shows a gun and not its furthest gliders.
fn middle_in_open(cells: Area) -> I64Vec2 {
    let slack = (cells.extent / 2 - i64::from(WIDEST) / 2 + STRIDE).max(I64Vec2::ZERO);
    let middle = I64Vec2::ZERO.clamp(cells.middle() - slack, cells.middle() + slack);
    (middle + STRIDE / 2).div_euclid(I64Vec2::splat(STRIDE)) * STRIDE
}

impl Layer {
    fn of(world: &Universe) -> Self {
        let whole = world.size().map_or(UVec2::MAX, |size| size.extent().truncate());
        let extent = whole.min(UVec2::splat(WIDEST));
        let middle = world.open().map_or(world.area().middle(), |open| {
            middle_in_open(open.cells.bounds().unwrap_or_default())
        });
        let corner = middle - extent.as_i64vec2() / 2;
        let part = Region { corner: corner.as_uvec2().extend(0), extent: extent.extend(1) };
        let (size, states) = (Size::clamped(part.extent, Dimensions::Two), world.rule().states());
        let (cells, states) = match world.view() {
            CellView::States(cells) => (cells.cut_out(part), states),
            CellView::OpenStates(cells) => (cells.to_grid(corner, size, 0), states),
            CellView::Scalar(cells) | CellView::Colour(cells, _) => {
                (cells.cut_out(part).above(Field::SOLID), 2)
            }
            CellView::Material(cells, materials) => (materials.movable(&cells.cut_out(part)), 2),
        };
        Self { generation: world.generation(), corner, states, cells: cells.into() }
    }

    fn area(&self) -> Area {
        Area { corner: self.corner, ..self.cells.size().region().into() }
    }
}

impl SpaceTime {
    /// The generations that it keeps of a world of `size`, or of an open one.
    pub fn depth(size: Option<Size>) -> u32 {
        size.map_or(256, |size| (2 * size.extent().max_element()).clamp(64, 256))
    }

    /// Takes in a generation of a 2D world, in place of any that were not before it.
    pub fn record(&mut self, world: &Universe) {
        while self.layers.pop_back_if(|layer| layer.generation >= world.generation()).is_some() {}
        self.layers.push_back(Layer::of(world));
        self.layers.drain(..self.layers.len().saturating_sub(Self::depth(world.size()) as usize));
    }

    /// The layers stacked from the floor up, with the flat world's top edge at the back. Under its
    /// rule no cell is born, and no live one dies. There is none until a generation is recorded.
    pub fn solid(&self, size: Option<Size>) -> Option<World> {
        let (whole, depth) = (self.layers.back()?.area(), Self::depth(size));
        let states = self.layers.iter().map(|layer| layer.states).max()?;
        let extent = whole.extent.as_uvec2();
        let size = Size::clamped(uvec3(extent.x, depth, extent.y), Dimensions::Three);
        let mut cells = Grid::empty(size, planes_for(states));
        for (y, layer) in (0..depth).rev().zip(&self.layers) {
            let seen = layer.area().intersection(whole);
            let Some(part) = seen.moved(-layer.corner).within(layer.cells.size()) else {
                continue;
            };
            let to = (seen.corner - whole.corner).as_uvec2();
            for row in part.rows().filter(|row| layer.cells.marks(0)[row.y as usize / GROUP_ROWS]) {
                let z = extent.y - 1 - (to.y + row.y - part.corner.y);
                let from = Region { corner: row, extent: UVec3::ONE.with_x(part.extent.x) };
                cells.copy_from(&layer.cells, from, uvec3(to.x, y, z));
            }
        }
        let rule = LifeRule::still(Neighbourhood::Cube, states);
        World::new(rule.into(), Boundary::Box, cells).ok()
    }
}

#[cfg(test)]
#[test]
fn a_glider_becomes_a_slanting_beam_and_old_layers_drop_out() {
    use crate::{Census, Stepper};
    let mut cells = Grid::empty("32x30".parse().unwrap(), 1);
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
        .into_iter()
        .for_each(|(x, y)| cells.set(uvec3(x, y, 0), 1));
    let mut world =
        Universe::from(World::new("Life".parse().unwrap(), Boundary::Box, cells).unwrap());
    let mut past = SpaceTime::default();
    for _ in 0..69 {
        past.record(&world);
        past.record(&world);
        Stepper::default().advance(&mut world).unwrap();
    }
    let solid = past.solid(world.size()).unwrap();
    assert_eq!((solid.size().extent(), solid.cells().population()), (uvec3(32, 64, 30), 5 * 64));
    let corner_at = |y| {
        let layer = Region { corner: UVec3::Y * y, extent: uvec3(32, 1, 30) };
        Census::of(&solid.cells().cut_out(layer)).bounds().unwrap().corner
    };
    assert_eq!((corner_at(0), corner_at(40)), (uvec3(17, 0, 10), uvec3(7, 0, 20)));
}
