//! Where the panels go in a window of any size.

use bevy_egui::egui::{Rect, Vec2, lerp, remap_clamp, vec2};

use super::theme::{GAP, GUTTER};

/// The least room, in points, that the panels are laid out for. A window has less only once [`zoom_for`] is at its lowest.
const SMALLEST: Vec2 = vec2(1024.0, 640.0);
/// Below this, the overlay shrinks, so that no panel has to scroll until a section is opened.
const ROOMY: Vec2 = vec2(1024.0, 720.0);
/// Past this, the overlay grows with the window.
const LARGEST: Vec2 = vec2(1920.0, 1080.0);
const TOP_HEIGHT: f32 = 42.0;
const BOTTOM_HEIGHT: f32 = 70.0;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) top: Rect,
    pub(super) left: Rect,
    pub(super) right: Rect,
    pub(super) bottom: Rect,
    /// What the panels leave of the world.
    pub(super) clear: Rect,
}

/// The scale of the overlay that suits a window of `size`, in the system's points.
pub(super) fn zoom_for(size: Vec2) -> f32 {
    let shrunk = ((size / ROOMY).min_elem() * 20.0).floor() / 20.0;
    let grown = ((size / LARGEST).min_elem() * 4.0).floor() / 4.0;
    if shrunk < 1.0 { shrunk.max(0.5) } else { grown.max(1.0) }
}

/// The gap between the rows of a panel, which opens up in a tall window.
pub(super) fn row_gap(window: Rect) -> f32 {
    remap_clamp(window.height(), 720.0..=900.0, GAP - 1.0..=GAP + 4.0).round()
}

impl Layout {
    /// The layout for `window`, unless it is too small for panels.
    pub(super) fn of(window: Rect) -> Option<Self> {
        if (window.size() / SMALLEST).min_elem() < 0.99 {
            return None;
        }
        let roominess = remap_clamp(window.width(), SMALLEST.x..=1600.0, 0.0..=1.0);
        let (top, rest) = window.split_top_bottom_at_y(TOP_HEIGHT);
        let rest = rest.shrink(GUTTER);
        let (middle, bottom) = rest.split_top_bottom_at_y(rest.bottom() - BOTTOM_HEIGHT);
        let middle = middle.with_max_y(middle.bottom() - GUTTER);
        let left = middle.with_max_x(middle.left() + lerp(236.0..=296.0, roominess).round());
        let right = middle.with_min_x(middle.right() - lerp(304.0..=364.0, roominess).round());
        let clear = middle.with_min_x(left.right()).with_max_x(right.left());
        Some(Self { top, left, right, bottom, clear })
    }
}
