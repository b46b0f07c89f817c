//! Lines drawn over a 3D world.

use bevy::math::{BVec3, Vec2, Vec3};
use bevy_egui::egui::{Color32, Context, LayerId, Painter, Pos2, Stroke, pos2};
use cellarium_gpu::{Ray, Shot, Viewfinder};

use super::{canvas::ring, theme};

/// Lines are cut off this near to the eye.
const NEAREST: f32 = 0.1;

pub(super) struct Wireframe {
    finder: Viewfinder,
    painter: Painter,
}

impl Wireframe {
    pub(super) fn new(context: &Context, shot: &Shot) -> Self {
        let window = context.viewport_rect().size();
        Self {
            finder: Viewfinder::new(shot.pose, shot.lens, Vec2::new(window.x, window.y)),
            painter: context.layer_painter(LayerId::background()),
        }
    }

    pub(super) fn ray(&self, point: Pos2) -> Ray {
        self.finder.ray(Vec2::new(point.x, point.y))
    }

    pub(super) fn point_of(&self, place: Vec3) -> Option<Pos2> {
        self.finder.project(place).map(|(point, _)| pos2(point.x, point.y))
    }

    pub(super) fn line(&self, from: Vec3, to: Vec3, colour: Color32) {
        let seen = |end: Vec3, other: Vec3| {
            let [own, others] = [end, other].map(|place| self.finder.depth_of(place));
            let cut = || end.lerp(other, ((NEAREST - own) / (others - own)).clamp(0.0, 1.0));
            self.point_of(if own < NEAREST { cut() } else { end })
        };
        if let Some(ends) = seen(from, to).zip(seen(to, from)) {
            let shadow = theme::DARK.well.gamma_multiply(0.5 * f32::from(colour.a()) / 255.0);
            self.painter.line_segment(ends.into(), Stroke::new(3.0, shadow));
            self.painter.line_segment(ends.into(), Stroke::new(1.2, colour));
        }
    }

    /// The edges of a box, which may be flat.
    pub(super) fn frame(&self, corner: Vec3, extent: Vec3, colour: Color32) {
        let is_far = |bits: u8| BVec3::from([1, 2, 4].map(|bit| bits & bit != 0));
        let vertex = |bits: u8| corner + Vec3::select(is_far(bits), extent, Vec3::ZERO);
        let flat: u8 = (0..3).filter(|&axis| extent[axis] == 0.0).map(|axis| 1 << axis).sum();
        for (bits, along) in (0..8).flat_map(|bits| [1, 2, 4].map(|along| (bits, along))) {
            if bits & along == 0 && (bits | along) & flat == 0 {
                self.line(vertex(bits), vertex(bits | along), colour);
            }
        }
    }

    pub(super) fn ball(&self, middle: Vec3, radius: f32) {
        if let Some((point, scale)) = self.finder.project(middle) {
            ring(&self.painter, pos2(point.x, point.y), scale * radius);
        }
    }
}
