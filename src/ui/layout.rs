//! Where the panels go in a window of any size.

use bevy_egui::egui::{Rect, Vec2, lerp, remap_clamp, vec2};

use super::theme::{GAP, GUTTER};

/// The least room, in points, for panels on both sides. With less, they are sheets.
const WIDE: Vec2 = vec2(1024.0, 640.0);
/// The least room for sheets, with the shorter side first.
const SMALLEST: Vec2 = vec2(230.0, 300.0);
/// Below this, the overlay shrinks, so that no panel has to scroll until a section is opened.
const ROOMY: Vec2 = vec2(1024.0, 720.0);
/// Past this, the overlay grows with the window.
const LARGEST: Vec2 = vec2(1920.0, 1080.0);
/// The least that the overlay is shrunk to, for a mouse and for a finger.
const LEAST_ZOOM: f32 = 0.7;
const LEAST_TOUCH_ZOOM: f32 = 0.95;
/// The scale of sheets for a finger, where there is room.
const TOUCH_ZOOM: f32 = 1.2;
const TOP_HEIGHT: f32 = 42.0;
const BOTTOM_HEIGHT: f32 = 70.0;
const TAB_BAR_HEIGHT: f32 = 46.0;
const SHEET_WIDTH: f32 = 320.0;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) top: Rect,
    pub(super) left: Rect,
    pub(super) right: Rect,
    pub(super) bottom: Rect,
    /// What the panels leave of the world.
    pub(super) clear: Rect,
}

/// The layout for a phone, or any small window: a bar of tabs, and one sheet at a time.
#[derive(Clone, Copy)]
pub(super) struct SheetLayout {
    pub(super) top: Rect,
    pub(super) sheet: Rect,
    pub(super) tabs: Rect,
    pub(super) clear: Rect,
}

/// The scale of the overlay that suits a window of `size`, in the system's points.
pub(super) fn zoom_for(size: Vec2, is_touch_screen: bool) -> f32 {
    let shrunk = ((size / ROOMY).min_elem() * 20.0).floor() / 20.0;
    let grown = ((size / LARGEST).min_elem() * 4.0).floor() / 4.0;
    match shrunk {
        1.0.. => grown.max(1.0),
        // It goes by the width, which stays the same when a keyboard comes up.
        ..LEAST_TOUCH_ZOOM if is_touch_screen => (size.x / SHEET_WIDTH).clamp(0.8, TOUCH_ZOOM),
        ..LEAST_ZOOM => 1.0,
        _ => shrunk,
    }
}

/// The steps by which a person can make the overlay smaller and larger.
pub(super) const SCALES: std::ops::RangeInclusive<i8> = -3..=10;

/// `zoom`, so many `steps` larger, as far as a window of `size` then has room for its sheets.
pub(super) fn scaled(zoom: f32, steps: i8, size: Vec2) -> f32 {
    let most = (size.min_elem() / SMALLEST.x).min(size.max_elem() / SMALLEST.y) * 0.99;
    (zoom * 1.1_f32.powi(steps.clamp(*SCALES.start(), *SCALES.end()).into())).min(most.max(zoom))
}

/// The gap between the rows of a panel, which opens up in a tall window.
pub(super) fn row_gap(window: Rect) -> f32 {
    remap_clamp(window.height(), 720.0..=900.0, GAP - 1.0..=GAP + 4.0).round()
}

/// The height of a section's heading. In a low window it is less, so that all of them are in sight.
pub(super) fn section_height(window: Rect) -> f32 {
    if is_compact(window) {
        30.0
    } else {
        remap_clamp(window.height(), 720.0..=780.0, 23.0..=30.0).round()
    }
}

/// Whether `window` is too small for panels on both sides.
pub(super) fn is_compact(window: Rect) -> bool {
    (window.size() / WIDE).min_elem() < 0.99
}

impl Layout {
    pub(super) fn of(window: Rect) -> Option<Self> {
        if is_compact(window) {
            return None;
        }
        let roominess = remap_clamp(window.width(), WIDE.x..=1600.0, 0.0..=1.0);
        let (top, rest) = window.split_top_bottom_at_y(TOP_HEIGHT);
        let rest = rest.shrink(GUTTER);
        let (middle, bottom) = rest.split_top_bottom_at_y(rest.bottom() - BOTTOM_HEIGHT);
        let middle = middle.with_max_y(middle.bottom() - GUTTER);
        let left = middle.with_max_x(middle.left() + lerp(236.0..=296.0, roominess).round());
        let right = middle.with_min_x(middle.right() - lerp(304.0..=364.0, roominess).round());
        let clear = middle.with_min_x(left.right()).with_max_x(right.left());
        Some(Self { top, left, right, bottom, clear })
    }

    /// With a right panel that has room for lines of text, as far as the world can spare it.
    pub(super) fn for_writing(self) -> Self {
        let edge = self.right.left() - (0.2 * self.clear.width()).min(150.0).round();
        Self { right: self.right.with_min_x(edge), clear: self.clear.with_max_x(edge), ..self }
    }

    pub(super) fn without_left(self) -> Self {
        Self { left: Rect::ZERO, clear: self.clear.with_min_x(self.left.left()), ..self }
    }

    /// What hides the world. The top bar has no round corners, so it reaches past the window.
    pub(super) fn covers(self) -> [Rect; 4] {
        [self.top.with_min_y(-20.0).expand2(vec2(20.0, 0.0)), self.left, self.right, self.bottom]
    }
}

impl SheetLayout {
    /// The layout for a compact `window`, unless it is too small even for that. The sheet takes
    /// `share` of an upright window's height, or the side of one that lies flat. With 0 there is none.
    pub(super) fn of(window: Rect, share: f32) -> Option<Self> {
        let size = window.size();
        if !is_compact(window) || size.min_elem() < SMALLEST.x || size.max_elem() < SMALLEST.y {
            return None;
        }
        let is_flat = size.x > size.y && size.x > 1.6 * SHEET_WIDTH;
        let column = if is_flat { window.with_min_x(window.right() - SHEET_WIDTH) } else { window };
        let (above, tabs) = column.split_top_bottom_at_y(window.bottom() - TAB_BAR_HEIGHT);
        let (world, sheet) = match (share > 0.0, is_flat) {
            (false, true) => (window, Rect::ZERO),
            (false, false) => (above, Rect::ZERO),
            (true, true) => (window.with_max_x(column.left()), above),
            (true, false) => {
                let height = (share * size.y).round().max(170.0);
                above.split_top_bottom_at_y(above.bottom() - height)
            }
        };
        let (top, clear) = world.split_top_bottom_at_y(TOP_HEIGHT);
        Some(Self { top, sheet, tabs, clear })
    }

    pub(super) fn covers(self) -> [Rect; 4] {
        [self.top, self.sheet, self.tabs, Rect::ZERO]
    }
}
