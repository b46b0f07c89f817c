//! Pouring materials, and finding where a ray meets them in 3D.

use bevy::math::{IVec3, UVec3, Vec3};
use cellarium_engine::{Phase, Region, Role, Stuff};

use super::{Drawing, Tool, Toolbox};
use crate::simulation::Scene;

/// The share of the cells under a brush that each pour fills, if what it pours moves.
const POURED: f32 = 0.35;
/// How far above what is pointed at, in cells, things that fall are let go.
const DROP: f32 = 10.0;

/// A half line, in cells.
#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub(crate) from: Vec3,
    /// Of length 1.
    pub(crate) along: Vec3,
}

impl Ray {
    /// The last point before the first cell that can be seen and is not a gas, or else where it leaves the world.
    pub(crate) fn landing(self, scene: &Scene) -> Option<Vec3> {
        let world = scene.now.world.elements()?;
        let extent = world.size().extent().as_vec3();
        let [near, far] = [Vec3::ZERO, extent].map(|corner| (corner - self.from) / self.along);
        let (entry, exit) = (near.min(far).max_element().max(0.0), near.max(far).min_element());
        let is_cut_away = |point: Vec3| {
            scene.appearance.slice.is_some_and(|slice| {
                let (axis, plane) = (slice.axis as usize, slice.at * extent[slice.axis as usize]);
                (point[axis] < plane) == (self.from[axis] < plane)
            })
        };
        let is_in_the_way = |point: Vec3| {
            let stuff = world.cells().get_or_empty(point.floor().as_i64vec3()).stuff();
            (stuff.role() != Role::Plain
                || world.materials().all()[stuff.material()].kind != Phase::Gas)
                && !is_cut_away(point)
        };
        let points = (0..)
            .map(|step| entry + step as f32 / 2.0)
            .take_while(|&distance| distance < exit)
            .map(|distance| self.from + self.along * distance);
        points
            .take_while(|&point| !is_in_the_way(point + self.along / 2.0))
            .last()
            .or((entry < exit).then(|| self.from + self.along * entry))
    }

    /// Where it crosses the level `y`, if it does.
    pub(crate) fn at_level(self, y: f32) -> Option<Vec3> {
        let distance = (y - self.from.y) / self.along.y;
        (distance > 0.0 && distance.is_finite()).then(|| self.from + self.along * distance)
    }
}

impl Toolbox {
    /// What the tool would put down.
    fn poured(&self) -> Stuff {
        if self.tool == Tool::Erase { Stuff::EMPTY } else { self.stuff }
    }

    pub(super) fn pouring(&self, regions: Vec<Region>, scene: &Scene) -> Option<Drawing> {
        let (stuff, table) = (self.poured(), scene.now.world.rule().materials()?);
        let is_sparse = self.tool == Tool::Draw && table.moves(stuff) && self.brush.width > 1;
        Some(Drawing::Pour { regions, stuff, share: if is_sparse { POURED } else { 1.0 } })
    }

    /// The middle of the brush when the pointer is on `point` of a 3D world.
    pub(crate) fn spout(&self, point: Vec3, scene: &Scene) -> Vec3 {
        let (stuff, radius) = (self.poured(), self.brush.width as f32 / 2.0);
        let falls = scene.now.world.rule().materials().is_some_and(|table| {
            table.moves(stuff) && table.all()[stuff.material()].kind != Phase::Gas
        });
        if falls { point.with_y((point.y - DROP - radius).max(radius.min(point.y))) } else { point }
    }

    /// One touch of the ball brush, with the pointer on `point`.
    pub(crate) fn pour_at(&self, point: Vec3, scene: &Scene) -> Option<Drawing> {
        let (middle, radius) = (
            self.spout(point, scene).floor().clamp_length_max(1e6).as_ivec3(),
            self.brush.width as f32 / 2.0,
        );
        let reach = radius as i32;
        let offsets =
            (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |y| IVec3::new(0, y, z)));
        let rows = offsets.filter_map(|offset| {
            let half = Some(radius * radius - offset.length_squared() as f32)
                .filter(|&squared| squared >= 0.0)?
                .sqrt() as i32;
            let (first, last) = (middle + offset.with_x(-half), middle + offset.with_x(half));
            (last.min_element() >= 0).then(|| Region {
                corner: first.max(IVec3::ZERO).as_uvec3(),
                extent: UVec3::ONE.with_x((last.x + 1 - first.x.max(0)) as u32),
            })
        });
        self.pouring(rows.collect(), scene)
    }
}
