//! Between the window and a 3D world: where a point of it is drawn, and which cell is drawn at a point.

use cellarium_engine::{CellKind, CellView, Phase, Region, Role};
use glam::{IVec3, UVec3, Vec2, Vec3};

use crate::{Lens, Pose, Shot, cuts::Cuts};

/// The value at which a glowing volume is drawn with a surface, as in `volume.wgsl`.
const SKIN: f32 = 0.3;

/// A half line, in cells.
#[derive(Clone, Copy)]
pub struct Ray {
    pub from: Vec3,
    /// Of length 1.
    pub along: Vec3,
}

/// Where a ray meets something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// Where it is drawn. For a wall, this is just outside the world.
    pub cell: IVec3,
    /// Out of the face that was met.
    pub normal: IVec3,
}

/// A camera, in a window of some size.
#[derive(Clone, Copy)]
pub struct Viewfinder {
    pose: Pose,
    centre: Vec2,
    focal: f32,
}

impl Viewfinder {
    pub fn new(pose: Pose, lens: Lens, window: Vec2) -> Self {
        Self { pose, centre: lens.centre * window, focal: lens.focal_length() * window.y }
    }

    pub fn ray(self, point: Vec2) -> Ray {
        Ray { from: self.pose.eye(), along: self.pose.ray((point - self.centre) / self.focal) }
    }

    /// How far in front of the eye `place` is.
    pub fn depth_of(self, place: Vec3) -> f32 {
        (place - self.pose.eye()).dot(self.pose.forward())
    }

    /// Where `place` is drawn, and how large a cell is there, unless it is behind the eye.
    pub fn project(self, place: Vec3) -> Option<(Vec2, f32)> {
        let (offset, depth) =
            (place - self.pose.eye(), Some(self.depth_of(place)).filter(|&depth| depth > 0.05)?);
        let across = Vec2::new(offset.dot(self.pose.right()), offset.dot(self.pose.down()));
        Some((self.centre + across * self.focal / depth, self.focal / depth))
    }
}

impl Ray {
    pub fn at(self, distance: f32) -> Vec3 {
        self.from + self.along * distance
    }

    /// Where it crosses the plane so far along `axis`, if it does.
    pub fn crossing(self, axis: usize, at: f32) -> Option<Vec3> {
        let distance = (at - self.from[axis]) / self.along[axis];
        (distance > 0.0 && distance.is_finite()).then(|| self.at(distance))
    }

    /// How far along it enters and leaves `region` on each axis, unless it misses.
    fn through(self, region: Region) -> Option<[Vec3; 2]> {
        let [low, high] =
            [region.corner, region.end()].map(|corner| (corner.as_vec3() - self.from) / self.along);
        let [entries, exits] = [low.min(high), low.max(high)];
        (entries.max_element().max(0.0) < exits.min_element()).then_some([entries, exits])
    }

    /// The normal of a face that it meets across `axis`.
    fn facing(self, axis: usize) -> IVec3 {
        IVec3::AXES[axis] * -self.along[axis].signum() as i32
    }

    /// Each cell of `region` that it goes through, nearest first.
    fn cells(self, region: Region) -> impl Iterator<Item = Hit> {
        let first = self.through(region).map(|[entries, _]| Hit {
            cell: self
                .at(entries.max_element().max(0.0))
                .floor()
                .as_ivec3()
                .clamp(region.corner.as_ivec3(), region.end().as_ivec3() - 1),
            normal: self.facing(entries.max_position()),
        });
        let next = move |hit: &Hit| {
            let far = hit.cell.as_vec3() + self.along.signum().max(Vec3::ZERO);
            let normal = self.facing(
                ((far - self.from) / self.along)
                    .map(|distance| if distance.is_nan() { f32::MAX } else { distance })
                    .min_position(),
            );
            Some(Hit { cell: hit.cell - normal, normal })
                .filter(|hit| UVec3::try_from(hit.cell).is_ok_and(|cell| region.contains(cell)))
        };
        std::iter::successors(first, next)
    }

    /// The inside of the wall by which it leaves `region`.
    pub fn far_wall(self, region: Region) -> Option<Hit> {
        let [_, exits] = self.through(region)?;
        let (last, normal) =
            (self.at(exits.min_element()).floor().as_ivec3(), self.facing(exits.min_position()));
        Some(Hit {
            cell: last.clamp(region.corner.as_ivec3(), region.end().as_ivec3() - 1) - normal,
            normal,
        })
    }
}

impl Shot {
    /// The cell of the world that is drawn at `place`, which differs where a torus is rolled.
    pub fn cell_shown_at(&self, place: IVec3) -> IVec3 {
        let rolled = self.world.size().filter(|_| self.pose.roll != Vec3::ZERO);
        rolled.map_or(place, |size| {
            (place + self.pose.roll.round().as_ivec3()).rem_euclid(size.extent().as_ivec3())
        })
    }

    /// The first cell of a 3D world that is drawn along `ray`. It looks through gases.
    /// It finds none while the cells are on their way from a device.
    pub fn pick(&self, ray: Ray) -> Option<Hit> {
        let Cuts { visible, corner, hollow } = Cuts::of(&self.world, self, ray.from);
        let hollow = match self.world.rule().cell_kind() {
            CellKind::States | CellKind::Material => hollow,
            CellKind::Scalar | CellKind::Colour => 0.0,
        };
        ray.cells(visible).find(|hit| {
            let is_clear_of_eye = (hit.cell.as_vec3() + 0.5).distance(ray.from) >= hollow;
            is_clear_of_eye && !corner.contains(hit.cell.as_uvec3()) && self.is_solid(hit.cell)
        })
    }

    /// Whether what is drawn at `place`, which is in a 3D world, would stop a ray if nothing hid it.
    pub(crate) fn is_solid(&self, place: IVec3) -> bool {
        if !self.world.ask_for_cells() {
            return false;
        }
        let cell = self.cell_shown_at(place).as_uvec3();
        match self.world.view() {
            CellView::States(cells) => match cells.get(cell) {
                state @ 0..=1 => state == 1,
                _ => self.appearance.shows_higher_states(self.world.rule()),
            },
            // An open world is never 3D.
            CellView::OpenStates(_) => false,
            CellView::Scalar(cells) | CellView::Colour(cells, _) => {
                cells.get(cell) >= self.appearance.level.unwrap_or(SKIN)
            }
            CellView::Material(cells, materials) => {
                let stuff = cells.get(cell).stuff();
                stuff.role() != Role::Plain || materials.all()[stuff.material()].kind != Phase::Gas
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use cellarium_engine::{Colour, MemoryLimit, Noise};
    use cellarium_formats::{Axis, ColourBy, Palette, Part, Pattern, Slice};
    use glam::UVec2;

    use super::*;
    use crate::{Backdrop, Exposure};

    #[test]
    #[ignore = "needs a graphics driver; run under scripts/headless"]
    fn the_cell_picked_is_the_one_drawn_from_outside_and_inside_at_any_scale() {
        let mut pattern = Pattern::new("4-7/6-8/4/M".parse().unwrap());
        (pattern.size, pattern.cells) = (
            "30x24x20".parse().ok(),
            Some(vec![Part::random(Noise { size: None, density: 0.08, seed: 1 })]),
        );
        let look = &mut pattern.appearance;
        // Each state has a channel of its own.
        look.palette = Some(Palette::Custom(vec![
            Colour([255, 0, 0]),
            Colour([0, 255, 0]),
            Colour([0, 0, 255]),
        ]));
        (look.colour_by, look.shading, look.stage, look.hollow) =
            (Some(ColourBy::State), false, false, 3.0);
        let mut offscreen = crate::tests::offscreen();
        for (distance, slice, corner) in [
            (None, None, None),
            (Some(4.0), None, None),
            (None, Some(Slice::halfway(Axis::Z)), None),
            (None, None, Some(0.6)),
        ] {
            (pattern.camera.distance, pattern.appearance.slice, pattern.appearance.corner) =
                (distance, slice, corner);
            for (window, scale) in [(UVec2::new(400, 240), 1), (UVec2::new(120, 150), 3)] {
                let world = pattern.universe(MemoryLimit::DEFAULT).unwrap();
                let shot = futures_lite::future::block_on(Shot::grown(
                    world,
                    &pattern,
                    3,
                    window.x as f32 / window.y as f32,
                    async |_| true,
                ))
                .unwrap();
                let exposure =
                    Exposure { size: window * scale, samples: 1, backdrop: Backdrop::Drawn };
                let (picture, finder) = (
                    crate::tests::take(&mut offscreen, std::slice::from_ref(&shot), exposure),
                    Viewfinder::new(shot.pose, shot.lens, window.as_vec2()),
                );
                let (mut hits, mut wrong) = (0, 0);
                for (index, pixel) in (0..).zip(picture.rgba.chunks(4)) {
                    let point = (UVec2::new(index % picture.size.x, index / picture.size.x)
                        .as_vec2()
                        + 0.5)
                        / scale as f32;
                    let picked = shot
                        .pick(finder.ray(point))
                        .map(|hit| shot.world.finite().unwrap().cells().get(hit.cell.as_uvec3()));
                    let drawn = pixel[..3]
                        .iter()
                        .position(|&channel| channel > 200)
                        .map(|channel| channel as u8 + 1);
                    (hits, wrong) =
                        (hits + u32::from(picked.is_some()), wrong + u32::from(picked != drawn));
                }
                // A ray that grazes an edge may round either way.
                assert!(
                    hits > 1000 && wrong * 1000 <= hits,
                    "{wrong} of {hits} with {distance:?}, {slice:?}, {corner:?}"
                );
            }
        }
    }
}
