//! A 2D world's space-time as a model. Unlike the solid that the window draws, it is as wide as the cells.

use cellarium_engine::{
    Area, Boundary, CellKind, CellView, Census, Dimensions, Field, Grid, LifeRule, MemoryLimit,
    Neighbourhood, OpenCells, Plane, Region, Rule, Size, SpaceTime, Universe, World,
};
use glam::{I64Vec2, I64Vec3, UVec3, i64vec3};

use super::{
    Body, Model, ModelFormat, NO_CELLS,
    paint::Paint,
    solid::{SolidBuilder, runs_of},
};
use crate::{Appearance, ColourBy, Fault, Pattern, PatternError, part::Run};

/// The longest side of the floor of the world that a `.vox` opens as.
const WIDEST_FLOOR: i64 = 512;

/// Generations of a 2D world, stacked from the floor up, with its top edge at the back.
pub struct Layers {
    format: ModelFormat,
    count: u32,
    /// The box around the cells of them all.
    area: Option<Area>,
    /// The lowest and the highest that have cells.
    filled: Option<(u32, u32)>,
    /// The area of the last world added, and how many layers its space-time may have.
    room: (Area, u32),
    states: u16,
    /// What a mesh needs.
    runs: SolidBuilder,
    /// What a `.vox` needs: the place and the state of each cell.
    voxels: Vec<(UVec3, u8)>,
}

/// Where `cell` of a `layer` lies in 3D, in which y goes down, modulo 2^32.
fn place_of(cell: I64Vec2, layer: u32) -> UVec3 {
    i64vec3(cell.x, -i64::from(layer), -cell.y).as_uvec3()
}

/// The first cell in 3D of the box that stands on `area` and ends at the layer `top`.
fn corner_of(area: Area, top: u32) -> UVec3 {
    place_of(area.corner.with_y(area.end().y - 1), top)
}

impl Layers {
    /// None yet, for a model in `format`.
    pub fn new(format: ModelFormat) -> Self {
        Self {
            format,
            count: 0,
            area: None,
            filled: None,
            room: (Plane::WHOLE, 0),
            states: 2,
            runs: SolidBuilder::default(),
            voxels: Vec::new(),
        }
    }

    /// Lays the cells of `world` on top: if it is continuous those above [`Field::SOLID`], and of elements those that can move.
    pub fn add(&mut self, world: &Universe) -> Result<(), PatternError> {
        if world.dimensions() == Dimensions::Three {
            return Err(Fault::Unwritable("only a 2D world has a space-time").into());
        }
        match world.view() {
            CellView::States(cells) => self.add_grid(cells)?,
            CellView::OpenStates(cells) => self.add_plane(cells)?,
            CellView::Scalar(cells) | CellView::Colour(cells, _) => {
                self.add_grid(&cells.above(Field::SOLID))?
            }
            CellView::Material(cells, materials) => self.add_grid(&materials.movable(cells))?,
        }
        if world.rule().cell_kind() == CellKind::States {
            self.states = self.states.max(world.rule().states());
        }
        (self.count, self.room) = (self.count + 1, (world.area(), SpaceTime::depth(world.size())));
        Ok(())
    }

    fn add_grid(&mut self, cells: &Grid) -> Result<(), PatternError> {
        let Some(bounds) = Census::of(cells).bounds() else { return Ok(()) };
        if !self.take_in(bounds.into()) {
            return Ok(());
        }
        let place = |cell: UVec3| place_of(cell.truncate().as_i64vec2(), self.count);
        for (first, length) in runs_of(cells, bounds) {
            if self.format == ModelFormat::Vox {
                let run = Region { corner: first, extent: UVec3::ONE.with_x(length) };
                self.voxels.extend(run.cells().map(|cell| (place(cell), cells.get(cell))));
            } else {
                self.runs.add(place(first), length)?;
            }
        }
        Ok(())
    }

    fn add_plane(&mut self, cells: &OpenCells) -> Result<(), PatternError> {
        let mut outcome = Ok(());
        if cells.bounds().is_some_and(|bounds| self.take_in(bounds)) {
            Run::each_on_plane(
                &*cells.to_blocks(MemoryLimit::DEFAULT)?,
                &mut |Run { cells, state }| {
                    let place = |cell| place_of(cell, self.count);
                    if self.format == ModelFormat::Vox {
                        self.voxels
                            .extend(cells.area().cells().map(|cell| (place(cell), state as u8)));
                    } else if outcome.is_ok() {
                        outcome = self.runs.add(place(cells.area().corner), cells.extent.x as u32);
                    }
                },
            );
        }
        outcome
    }

    /// Makes room for a layer whose cells lie in `bounds`, and returns whether the format has that much.
    /// If not, the rest are only measured, so that the refusal can give the whole span.
    fn take_in(&mut self, bounds: Area) -> bool {
        self.area = Some(self.area.map_or(bounds, |area| area.union(bounds)));
        self.filled = Some((self.filled.map_or(self.count, |(lowest, _)| lowest), self.count));
        self.format.check_span(self.span()).is_ok()
    }

    fn span(&self) -> I64Vec3 {
        let (floor, (lowest, highest)) =
            (self.area.unwrap_or_default().extent, self.filled.unwrap_or_default());
        i64vec3(floor.x, (highest - lowest + 1).into(), floor.y)
    }

    /// The model, coloured by height in the palette of `appearance`. A `.vox` also keeps `name`.
    pub fn into_model(self, name: &str, appearance: &Appearance) -> Result<Model, PatternError> {
        let (area, (_, highest)) = self.area.zip(self.filled).ok_or(NO_CELLS)?;
        self.format.check_span(self.span())?;
        let (corner, extent) = (corner_of(area, highest), self.span().as_uvec3());
        Ok(Model(match self.format {
            ModelFormat::Stl => Body::Stl(self.runs.into_solid(corner, extent)?),
            ModelFormat::Glb => {
                let paint = Paint::by_height(appearance, extent);
                Body::Glb(self.runs.into_solid(corner, extent)?, paint)
            }
            ModelFormat::Vox => {
                let world = self.world_around(area)?;
                let mut pattern = Pattern::new(world.rule().clone());
                (pattern.name, pattern.appearance) = (name.to_owned(), appearance.clone());
                let look = &mut pattern.appearance;
                (look.colour_by, look.trails, look.shading) = (Some(ColourBy::Height), false, true);
                return Model::new(self.format, &pattern, &world.into(), &mut Vec::new());
            }
        }))
    }

    /// The voxels, which lie over `area`, under a rule by which no cell is born and no live one dies.
    fn world_around(&self, area: Area) -> Result<World, Fault> {
        let (whole, depth) = (self.room.0.union(area), self.room.1.max(self.count));
        let extent = whole.extent.min(I64Vec2::splat(WIDEST_FLOOR));
        let corner = (area.middle() - extent / 2).clamp(whole.corner, whole.end() - extent);
        let size = i64vec3(extent.x, depth.into(), extent.y).as_uvec3();
        let rule = Rule::from(LifeRule::still(Neighbourhood::Cube, self.states));
        let mut cells =
            Grid::for_rule(Size::clamped(size, Dimensions::Three), &rule, MemoryLimit::DEFAULT)?;
        let origin = corner_of(Area { corner, extent }, depth - 1);
        self.voxels.iter().for_each(|&(place, state)| cells.set(place.wrapping_sub(origin), state));
        Ok(World::new(rule, Boundary::Box, cells)?)
    }
}
