//! The brushes and the stamp in a 3D world.

use cellarium_engine::{Dimensions, Family, MemoryLimit, Region, Size, Universe};
use glam::{IVec3, Vec3, ivec3};

use super::{Drawing, Symmetry, Tool, Toolbox};
use crate::{Preset, Problem, Scene};

/// The share of the cells under a spray that each puff brings to life.
const SPRAY_DENSITY: f64 = 0.2;
/// What the stamp first holds, if no preset has the world's own rule.
const FIRST_3D_STAMP: &str = "glider-5766";

/// What a 3D brush has besides its width and symmetry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Brush3d {
    /// Or else it is a ball.
    pub is_cube: bool,
    /// Whether it works on the plane of the slice, or else on the face under the pointer.
    pub is_on_plane: bool,
}

/// The start of a 3D preset. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Stamp3d {
    pub preset: &'static Preset,
    pub(super) world: Universe,
    pub bounds: Region,
}

impl Stamp3d {
    pub(super) fn of(preset: &'static Preset, scene: &Scene) -> Result<Self, Problem> {
        let world = preset.pattern.universe(MemoryLimit::DEFAULT)?;
        let bounds = world.census().bounds().ok_or(Problem::new("this pattern has no cells"))?;
        let cells = Size::clamped(bounds.extent, Dimensions::Three);
        match scene.now.world.size().filter(|room| room.centre(bounds.extent).is_none()) {
            Some(room) => Err(Problem::new(format!(
                "{} spans {cells}, and does not fit in {room}; make the world larger",
                preset.pattern.name
            ))),
            None => Ok(Self { preset, world, bounds }),
        }
    }

    pub(super) fn first_for(scene: &Scene, presets: &'static [Preset]) -> Result<Self, Problem> {
        let rule = scene.now.world.rule();
        let mut related = Vec::from_iter(presets);
        related.retain(|preset| preset.pattern.rule.family() == rule.family());
        related.retain(|preset| preset.pattern.rule.dimensions() == Dimensions::Three);
        related.sort_by_key(|preset| (preset.pattern.rule != *rule, preset.id != FIRST_3D_STAMP));
        let fitting = related.into_iter().take(8).find_map(|preset| Self::of(preset, scene).ok());
        fitting.ok_or(Problem::new("no preset fits in this world; make it larger"))
    }
}

impl Toolbox {
    pub fn brush_3d(&self) -> Brush3d {
        self.brush_3d
    }

    /// What the stamp holds in 3D, while it is the tool.
    pub fn figure(&self) -> Option<&Stamp3d> {
        self.figure.as_ref().filter(|_| self.tool == Tool::Stamp)
    }

    /// The lowest corner and the extent of the tip or the figure at `middle`, and of each of its mirror images.
    pub fn footprints(&self, middle: IVec3, size: Size) -> Vec<(IVec3, IVec3)> {
        let room = size.extent().as_ivec3();
        if let Some(figure) = self.figure() {
            let extent = figure.bounds.extent.as_ivec3();
            return vec![((middle - extent / 2).min(room - extent).max(IVec3::ZERO), extent)];
        }
        let width =
            if self.tool == Tool::Spray { self.brush.nozzle() } else { self.brush }.width as i32;
        self.mirrored(vec![(middle - (width - 1) / 2, IVec3::splat(width))], room)
    }

    /// Symmetry mirrors x, then z too, and then y too.
    fn mirrored(&self, mut boxes: Vec<(IVec3, IVec3)>, room: IVec3) -> Vec<(IVec3, IVec3)> {
        let axes: &[usize] = match self.brush.symmetry {
            Symmetry::None => &[],
            Symmetry::Mirror => &[0],
            Symmetry::Four => &[0, 2],
            Symmetry::Eight => &[0, 2, 1],
        };
        for &axis in axes {
            for (mut corner, extent) in boxes.clone() {
                corner[axis] = room[axis] - corner[axis] - extent[axis];
                boxes.push((corner, extent));
            }
        }
        boxes
    }

    /// One touch of the tool at `middle`. With an axis that is `flat`, it stays in that one layer.
    pub fn touch(&self, middle: IVec3, flat: Option<usize>, scene: &Scene) -> Option<Drawing> {
        let size = scene.now.world.size()?;
        let room = size.extent().as_ivec3();
        let &(corner, extent) = self.footprints(middle, size).first()?;
        if let Some(figure) = self.figure() {
            return Some(Drawing::Stamp { figure: figure.clone(), at: corner.as_uvec3() });
        }
        let radius = extent.x as f32 / 2.0;
        let is_inside = |offset: IVec3| {
            (self.brush_3d.is_cube
                || (offset.as_vec3() + 0.5).distance(Vec3::splat(radius)) <= radius)
                && flat.is_none_or(|axis| (corner + offset)[axis] == middle[axis])
        };
        let mut marks = Vec::new();
        for row in (0..extent.z).flat_map(|z| (0..extent.y).map(move |y| ivec3(0, y, z))) {
            let mut cells = (0..extent.x).filter(|&x| is_inside(row.with_x(x)));
            if self.tool == Tool::Spray {
                let sprayed = cells.filter(|_| rand::random_bool(SPRAY_DENSITY));
                marks.extend(sprayed.map(|x| (corner + row.with_x(x), IVec3::ONE)));
            } else if let Some(first) = cells.next() {
                let length = cells.next_back().unwrap_or(first) + 1 - first;
                marks.push((corner + row.with_x(first), IVec3::ONE.with_x(length)));
            }
        }
        let regions = self.mirrored(marks, room).into_iter().filter_map(|(corner, extent)| {
            let (low, high) = (corner.max(IVec3::ZERO), (corner + extent).min(room));
            let region = || Region { corner: low.as_uvec3(), extent: (high - low).as_uvec3() };
            low.cmplt(high).all().then(region)
        });
        let regions = regions.collect();
        let state = (self.tool != Tool::Erase).into();
        match scene.family() {
            Family::Elements => self.pouring(regions, scene),
            Family::Formula => {
                Some(self.inking(regions, state == 0, scene.now.world.rule().as_formula()?))
            }
            Family::LifeLike | Family::Continuous => Some(Drawing::Sculpt { regions, state }),
        }
    }
}
