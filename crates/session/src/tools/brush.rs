//! The cells that a brush covers.

use cellarium_engine::Area;
use glam::{I64Vec2, IVec2, Vec2, Vec2Swizzles, ivec2};
use serde::Deserialize;

/// The share of the cells under a spray that each puff brings to life.
const SPRAY_DENSITY: f64 = 0.12;
/// A spray narrower than this would be a plain brush that skips.
const NARROWEST_SPRAY: u32 = 7;

/// A pointer further from the board's corner than this many cells is taken to be only that far.
const REACH: i64 = 1 << 18;

/// How a mark is repeated about the middle of the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Symmetry {
    #[default]
    None,
    /// Left and right.
    Mirror,
    /// Top and bottom too.
    Four,
    /// Across the diagonals too.
    Eight,
}

/// What a brush draws on: a finite world, or a large square of an open one.
#[derive(Clone, Copy, Debug)]
pub struct DrawingArea {
    /// The cell of the world that its own cells are counted from.
    pub corner: I64Vec2,
    pub size: IVec2,
    pub is_hexagonal: bool,
    /// Whether it is shown as a quilt, so that a mark on any repeat counts.
    pub repeats: bool,
}

/// Boxes of cells, which may reach past the board. `max` is one past the last cell.
pub(super) type Marks = Vec<IRect>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Brush {
    /// In cells.
    pub width: u32,
    pub symmetry: Symmetry,
}

impl Default for Brush {
    fn default() -> Self {
        Self { width: 1, symmetry: Symmetry::None }
    }
}

/// The cells from `min` up to, and not including, `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct IRect {
    min: IVec2,
    max: IVec2,
}

impl IRect {
    fn size(self) -> IVec2 {
        self.max - self.min
    }

    fn is_empty(self) -> bool {
        self.size().min_element() <= 0
    }
}

fn row(left: i32, right: i32, y: i32) -> IRect {
    IRect { min: ivec2(left, y), max: ivec2(right, y + 1) }
}

/// Every cell on the way from `from` to `to`, each touching the last.
fn path(from: IVec2, to: IVec2, is_hexagonal: bool) -> impl Iterator<Item = IVec2> {
    let way = to - from;
    // Hexagons don't touch to the north-east, so going that way takes a step along each axis.
    let is_across = is_hexagonal && way.x.signum() == -way.y.signum();
    let steps = if is_across { way.abs().element_sum() } else { way.abs().max_element() };
    let along = move |step| way.as_dvec2() * f64::from(step) / f64::from(steps.max(1));
    (0..=steps).map(move |step| {
        let cell = along(step).round().as_ivec2();
        from + if is_across { cell.with_y(way.y.signum() * (step - cell.x.abs())) } else { cell }
    })
}

impl Brush {
    pub const WIDEST: u32 = 64;

    /// The rows of a round tip at the origin.
    fn tip(self) -> Marks {
        let (width, first) = (self.width as i32, (1 - self.width as i32) / 2);
        let radius = width as f32 / 2.0;
        let is_inside =
            |x: i32, y: i32| (ivec2(x, y).as_vec2() + 0.5).distance(Vec2::splat(radius)) <= radius;
        let inset = |y| (0..width).find(|&x| is_inside(x, y)).unwrap_or(0);
        (0..width).map(|y| row(first + inset(y), first + width - inset(y), first + y)).collect()
    }

    /// The tip, swept from `from` to `to`, as one mark for each row.
    pub(super) fn line(self, from: IVec2, to: IVec2, board: DrawingArea) -> Marks {
        let tip = self.tip();
        let top = from.y.min(to.y) + tip[0].min.y;
        let height = (to.y - from.y).abs() + self.width as i32;
        let mut rows: Marks = (top..top + height).map(|y| row(i32::MAX, i32::MIN, y)).collect();
        for cell in path(from, to, board.is_hexagonal) {
            for part in &tip {
                let row = &mut rows[(cell.y + part.min.y - top) as usize];
                row.min.x = row.min.x.min(cell.x + part.min.x);
                row.max.x = row.max.x.max(cell.x + part.max.x);
            }
        }
        rows
    }

    /// The rim of the box with these two corners, as thick as the brush on the inside.
    pub(super) fn rectangle(self, from: IVec2, to: IVec2) -> Marks {
        let whole = IRect { min: from.min(to), max: from.max(to) + 1 };
        let near = (whole.min + self.width as i32).min(whole.max);
        let far = (whole.max - self.width as i32).max(whole.min);
        vec![
            IRect { max: whole.max.with_y(near.y), ..whole },
            IRect { max: whole.max.with_x(near.x), ..whole },
            IRect { min: whole.min.with_y(far.y), ..whole },
            IRect { min: whole.min.with_x(far.x), ..whole },
        ]
    }

    /// The brush that a spray puffs from.
    pub(super) fn nozzle(self) -> Self {
        Self { width: self.width.max(NARROWEST_SPRAY), ..self }
    }

    /// Random cells of the band from `from` to `to`.
    pub(super) fn spray(self, from: IVec2, to: IVec2, board: DrawingArea) -> Marks {
        let rows = self.nozzle().line(from, to, board).into_iter();
        let cells =
            rows.flat_map(|band| (band.min.x..band.max.x).map(move |x| row(x, x + 1, band.min.y)));
        cells.filter(|_| rand::random_bool(SPRAY_DENSITY)).collect()
    }

    /// The cells of the world that `marks` and their reflections cover.
    pub(super) fn cells(self, marks: Marks, board: DrawingArea) -> Vec<Area> {
        let mut marks: Marks = marks.into_iter().flat_map(|mark| board.landed(mark)).collect();
        let mirrors = match (self.symmetry, board.is_hexagonal) {
            (Symmetry::None, _) => 0,
            (Symmetry::Mirror, _) => 1,
            // Hexagons have no mirror at 45 degrees.
            (Symmetry::Four, _) | (Symmetry::Eight, true) => 2,
            (Symmetry::Eight, false) => 3,
        };
        if board.is_hexagonal && mirrors > 0 {
            let rows =
                |mark: IRect| (mark.min.y..mark.max.y).map(move |y| row(mark.min.x, mark.max.x, y));
            marks = marks.into_iter().flat_map(rows).collect();
        }
        // The diagonal comes first, so that the other two hold even where the sides differ.
        for mirror in (0..mirrors).rev() {
            let images: Marks = marks.iter().map(|&mark| board.reflected(mark, mirror)).collect();
            marks.extend(images);
        }
        let area = |mark: IRect| Area {
            corner: board.corner + mark.min.as_i64vec2(),
            extent: mark.size().as_i64vec2(),
        };
        marks.into_iter().filter_map(|mark| board.clipped(mark)).map(area).collect()
    }
}

impl DrawingArea {
    fn clipped(self, mark: IRect) -> Option<IRect> {
        Some(IRect { min: mark.min.max(IVec2::ZERO), max: mark.max.min(self.size) })
            .filter(|mark| !mark.is_empty())
    }

    /// The parts of `mark` that fall on the board, or on any repeat of it.
    fn landed(self, mark: IRect) -> impl Iterator<Item = IRect> {
        let min = if self.repeats { mark.min.rem_euclid(self.size) } else { mark.min };
        let shifts = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].into_iter();
        let corners =
            shifts.take(if self.repeats { 4 } else { 1 }).map(move |by| min - by * self.size);
        corners.filter_map(move |min| self.clipped(IRect { min, max: min + mark.size() }))
    }

    /// `mark` in mirror 0 (vertical), 1 (horizontal) or 2 (diagonal). Among hexagons it is one row.
    fn reflected(self, mark: IRect, mirror: u8) -> IRect {
        let (last, middle) = (self.size - 1, self.size / 2);
        let image = |cell: IVec2| {
            let from_middle = cell - middle;
            match (mirror, self.is_hexagonal) {
                (0, false) => cell.with_x(last.x - cell.x),
                (1, false) => cell.with_y(last.y - cell.y),
                (0, true) => middle + from_middle.with_x(from_middle.y - from_middle.x),
                (1, true) => middle + ivec2(from_middle.x - from_middle.y, -from_middle.y),
                _ => middle + from_middle.yx(),
            }
        };
        let (first, second) = (image(mark.min), image(mark.max - 1));
        IRect { min: first.min(second), max: first.max(second) + 1 }
    }

    /// A cell of the world, as a brush counts it.
    pub(super) fn local(self, cell: I64Vec2) -> IVec2 {
        let reach = I64Vec2::splat(REACH);
        cell.saturating_sub(self.corner).clamp(-reach, reach).as_ivec2()
    }
}
