//! Where the camera is, and what it takes in. Lengths are in cells, and y is down.

use std::f32::consts::{FRAC_PI_2, TAU};

use cellarium_engine::{Area, CellKind, Census, Dimensions, Plane, Universe};
use cellarium_formats::{Appearance, Form, Viewpoint, is_endless, is_rolled};
use glam::{FloatExt, I64Vec2, Vec2, Vec3, Vec3Swizzles, vec3};

use super::lens::HALF_ANGLE;
use crate::{Lens, Tiling, draw::surface};

/// The least that is framed, so that one cell does not fill the window.
const LEAST_RADIUS: f32 = 5.0;
/// The room for the marks on two opposite edges of a board, in picture heights.
const EDGE_MARKS: f32 = 0.045;

/// The least width and height of an open world that is framed.
const LEAST_OPEN: i64 = 40;

/// A camera that looks at a target from some distance. Orbiting turns it about the target, and
/// flying about the eye, so either starts where the other left off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// In an open world, the cell that `target` is counted from.
    pub origin: I64Vec2,
    pub target: Vec3,
    pub distance: f32,
    /// Radians around the vertical.
    pub yaw: f32,
    /// Radians above the level.
    pub pitch: f32,
    /// How far the cells of a 3D torus are shifted round it, so that what is followed stays in its
    /// middle.
    pub roll: Vec3,
}

impl Pose {
    /// Where `viewpoint` puts the camera. What it leaves out frames the cells, or all of a finite 2D world.
    pub fn from_viewpoint(
        viewpoint: &Viewpoint,
        form: Form,
        world: &Universe,
        census: &Census,
        lens: Lens,
    ) -> Self {
        let pose = Self::framing(viewpoint, form, world, census, lens);
        if viewpoint.follow { pose.tracking(form, world, census) } else { pose }
    }

    /// The same view, with the centre of mass of a continuous torus in its middle.
    pub fn tracking(self, form: Form, world: &Universe, census: &Census) -> Self {
        match (census.spread().zip(world.size()).filter(|_| is_rolled(world)), form) {
            (Some((spread, _)), Form::Tiles) => Self { target: spread.centre.with_z(0.0), ..self },
            (Some((spread, size)), Form::Voxels) => {
                Self { roll: spread.centre - size.region().middle(), ..self }
            }
            _ => self,
        }
    }

    fn framing(
        viewpoint: &Viewpoint,
        form: Form,
        world: &Universe,
        census: &Census,
        lens: Lens,
    ) -> Self {
        let Some(size) = world.size().filter(|_| form != Form::Tiles) else {
            return Self::head_on(viewpoint, world, census, lens);
        };
        let whole = |share: f32| (size.region().middle(), size.extent().as_vec3().length() * share);
        let (middle, radius) = match census.bounds() {
            _ if form == Form::Surface => (size.region().middle(), surface::radius(size)),
            Some(_)
                if let Some(spread) =
                    census.spread().filter(|_| viewpoint.follow && is_rolled(world)) =>
            {
                (size.region().middle(), 1.1 * spread.radius + 2.0)
            }
            bounds => match (bounds, world.rule().cell_kind()) {
                (Some(bounds), CellKind::States | CellKind::Scalar | CellKind::Colour)
                    if !is_rolled(world) =>
                {
                    (bounds.middle(), census.radius())
                }
                (_, CellKind::States) => whole(0.5),
                // Creatures cross the seams of a torus, and smoke spreads, so the whole world is framed.
                (_, CellKind::Scalar | CellKind::Colour | CellKind::Material) => whole(0.46),
            },
        };
        let target = viewpoint.target.unwrap_or(middle);
        let reach = (radius + target.distance(middle)).hypot(LEAST_RADIUS);
        Self {
            origin: I64Vec2::ZERO,
            target,
            distance: viewpoint.distance.unwrap_or(reach / HALF_ANGLE.sin()),
            yaw: viewpoint.yaw.to_radians(),
            pitch: viewpoint.pitch.to_radians(),
            roll: Vec3::ZERO,
        }
    }

    fn head_on(viewpoint: &Viewpoint, world: &Universe, census: &Census, lens: Lens) -> Self {
        let cells = census.area().unwrap_or_default();
        // Cells in open space are given room to move.
        let margin = ((LEAST_OPEN - cells.extent.max_element()) / 2)
            .max(cells.extent.max_element() / 12 + 6);
        let mut pose = Self::over(
            world,
            if world.size().is_none() { cells.widened(margin) } else { world.area() },
            lens,
        );
        if let Some(target) = viewpoint.target {
            pose.origin = if world.size().is_none() { viewpoint.origin } else { I64Vec2::ZERO };
            pose.target = target.with_z(0.0);
        }
        Self { distance: viewpoint.distance.unwrap_or(pose.distance), ..pose }
    }

    /// Head on to a 2D world, with `cells` just in view.
    pub fn over(world: &Universe, cells: Area, lens: Lens) -> Self {
        let origin = if world.size().is_none() { cells.middle() } else { I64Vec2::ZERO };
        let (middle, extent) =
            Tiling::of(world).on_plane(Area { corner: cells.corner - origin, ..cells });
        let room = (lens.room - EDGE_MARKS).max(lens.room / 2.0);
        let side = (extent / room * lens.side).max_element() + 0.4;
        Self {
            origin,
            target: middle.extend(0.0),
            distance: side / 2.0 / HALF_ANGLE.tan(),
            yaw: 0.0,
            pitch: 0.0,
            roll: Vec3::ZERO,
        }
    }

    /// The viewpoint that gives exactly this pose.
    pub fn viewpoint(self) -> Viewpoint {
        Viewpoint {
            yaw: (self.yaw % TAU).to_degrees().clamp(-360.0, 360.0),
            pitch: self.pitch.to_degrees().clamp(-90.0, 90.0),
            target: Some(self.target.clamp_length_max(Viewpoint::REACH * 0.99)),
            distance: Some(self.distance.clamp(0.1, Viewpoint::FURTHEST)),
            origin: self.origin,
            follow: false,
        }
    }

    /// The cell in the middle of a view of tiles, or the nearest that a world can have.
    pub fn middle_cell(self, tiling: Tiling) -> I64Vec2 {
        let cell = self.origin.saturating_add(tiling.cell_at(self.target.xy()));
        cell.clamp(Plane::WHOLE.corner, Plane::WHOLE.end() - 1)
    }

    /// The same view of an open world, counted from `origin`.
    pub fn counted_from(self, origin: I64Vec2, tiling: Tiling) -> Self {
        let shift = tiling.to_plane((self.origin - origin).as_vec2());
        Self { origin, target: self.target + shift.extend(0.0), ..self }
    }

    pub fn forward(self) -> Vec3 {
        vec3(
            -self.yaw.sin() * self.pitch.cos(),
            self.pitch.sin(),
            self.yaw.cos() * self.pitch.cos(),
        )
    }

    pub fn right(self) -> Vec3 {
        vec3(self.yaw.cos(), 0.0, self.yaw.sin())
    }

    pub fn down(self) -> Vec3 {
        self.forward().cross(self.right())
    }

    pub fn eye(self) -> Vec3 {
        self.target - self.forward() * self.distance
    }

    /// The way that a ray goes from the eye, through `offset` focal lengths from the middle of the lens.
    pub fn ray(self, offset: Vec2) -> Vec3 {
        (self.forward() + offset.x * self.right() + offset.y * self.down()).normalize()
    }

    /// How far in among the cells the eye is, from 0 when well clear of them to 1.
    pub fn immersion(self, world: &Universe, census: &Census, appearance: &Appearance) -> f32 {
        match (world.dimensions(), world.rule().cell_kind()) {
            (Dimensions::Three, _) if is_endless(world.boundary(), appearance) => return 1.0,
            (Dimensions::Three, CellKind::States) => {}
            (Dimensions::Two, _)
            | (_, CellKind::Scalar | CellKind::Colour | CellKind::Material) => return 0.0,
        }
        let radii = census
            .bounds()
            .map_or(f32::MAX, |bounds| self.eye().distance(bounds.middle()) / census.radius());
        ((1.9 - radii) / 1.3).clamp(0.0, 1.0)
    }

    /// Turned about the target by so many radians of yaw and pitch.
    pub fn orbited(self, turn: Vec2) -> Self {
        Self {
            yaw: self.yaw + turn.x,
            pitch: (self.pitch + turn.y).clamp(-FRAC_PI_2, FRAC_PI_2),
            ..self
        }
    }

    /// Moved without turning, so that the eye is at `eye`.
    pub fn with_eye(self, eye: Vec3) -> Self {
        Self { target: eye + self.forward() * self.distance, ..self }
    }

    /// `share` of the way to `goal`, which has the same origin.
    pub fn towards(self, goal: Self, share: f32) -> Self {
        Self {
            origin: self.origin,
            target: self.target.lerp(goal.target, share),
            distance: self.distance.lerp(goal.distance, share),
            yaw: self.yaw.lerp(goal.yaw, share),
            pitch: self.pitch.lerp(goal.pitch, share),
            roll: goal.roll,
        }
    }

    /// A view from the same side that frames both its own subject and that of `other`, which has
    /// the same origin.
    pub fn spanning(self, other: Self) -> Self {
        // How much further off the camera must be to take in a sphere that reaches both targets.
        let gap = self.target.distance(other.target) / HALF_ANGLE.sin();
        let distance =
            ((gap + self.distance + other.distance) / 2.0).max(self.distance).max(other.distance);
        let share = ((distance - self.distance) / gap.max(1e-6)).min(1.0);
        Self { target: self.target.lerp(other.target, share), distance, ..self }
    }

    /// Whether `next` could follow it in a moving picture, with no cut between them.
    pub(crate) fn leads_to(self, next: Self) -> bool {
        self.forward().angle_between(next.forward()) < 0.3
            && self.eye().distance(next.eye()) < 0.3 * self.distance.max(10.0)
    }

    /// Whether the difference from `other` is too small to see.
    pub fn is_near(self, other: Self) -> bool {
        let tolerance = 3e-4 * self.distance.max(10.0);
        self.target.distance(other.target) < tolerance
            && self.eye().distance(other.eye()) < tolerance
            && (self.yaw - other.yaw).abs() + (self.pitch - other.pitch).abs() < 3e-4
    }
}
