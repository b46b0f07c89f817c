//! Whether all the cells of a world come back in the same shape, somewhere else.

use std::fmt;

use futures_lite::future::yield_now;
use glam::{BVec2, I64Vec3, i64vec3};

use crate::{Area, Boundary, CellView, OpenCells, Rule, Stepper, Universe};

/// Larger worlds, and longer periods, are not looked for.
const MOST_CELLS: u128 = 4096;
const MOST_VOLUME: u128 = 1 << 24;
const LONGEST_PERIOD: u64 = 256;
/// The most cells that are stepped in all, apart from a few generations of any world.
const MOST_STEPPED: u128 = 1 << 27;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spaceship {
    pub period: u64,
    /// How far it goes in a period.
    pub shift: I64Vec3,
}

/// Cells and their states, in order, counted from the corner of the box around them.
struct Shape {
    corner: I64Vec3,
    cells: Vec<([i64; 3], u8)>,
}

impl Shape {
    fn of(world: &Universe) -> Option<Self> {
        let mut cells = Vec::new();
        // What a formula shows is not all that its cells hold.
        world.formula().is_none().then_some(())?;
        match world.view() {
            CellView::States(grid) => {
                for row in world.census().bounds()?.rows().map(|first| first.with_x(0)) {
                    let mut words = vec![0; grid.stride()];
                    grid.occupied(grid.word_index(row), &mut words);
                    let xs = (0..).step_by(64).zip(words).filter(|&(_, word)| word != 0).flat_map(
                        |(x, word)| {
                            (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| x + bit)
                        },
                    );
                    cells.extend(xs.map(|x| (row.with_x(x).as_i64vec3(), grid.get(row.with_x(x)))));
                }
            }
            CellView::OpenStates(OpenCells::Blocks(plane)) => plane.runs(|first, length, state| {
                let run = (0..i64::from(length)).map(|x| (i64vec3(first.x + x, first.y, 0), state));
                cells.extend(run.filter(|_| state > 0));
            }),
            CellView::OpenStates(OpenCells::Tree(_))
            | CellView::Scalar(_)
            | CellView::Colour(..)
            | CellView::Material(..) => return None,
        }
        let mut corner = cells.iter().map(|&(cell, _)| cell).reduce(I64Vec3::min)?;
        let sides = period_of(world);
        for axis in (0..3).filter(|_| sides.is_some()) {
            corner[axis] = after_widest_gap(cells.iter().map(|(cell, _)| cell[axis]), sides?[axis]);
        }
        let local =
            |cell: I64Vec3| sides.map_or(cell - corner, |it| (cell - corner).rem_euclid(it));
        let mut cells: Vec<_> =
            cells.into_iter().map(|(cell, state)| (local(cell).to_array(), state)).collect();
        cells.sort_unstable();
        Some(Self { corner, cells })
    }
}

/// Whether cells that move by `shift` land on tiles that point the same way, which triangles may not.
fn keeps_its_tiles(rule: &Rule, shift: I64Vec3) -> bool {
    let flips = matches!(rule.step_from(0), Rule::Ranged(rule) if rule.flips());
    !flips || (shift.x + shift.y) % 2 == 0
}

/// Whether `world` has cells at a joined edge, past which their places would say nothing of how far they had gone.
fn is_at_a_seam(world: &Universe) -> bool {
    let (boundary, room) = (world.boundary(), world.area());
    let is_joined = match boundary.corridor() {
        Some(corridor) => BVec2::splat(corridor.is_tube()),
        None => {
            let walls = boundary.walls(world.dimensions());
            !BVec2::new(walls.x, walls.y)
        }
    };
    let touches = |cells: Area| {
        cells.corner.cmple(room.corner)
            | (cells.corner + cells.extent).cmpge(room.corner + room.extent)
    };
    period_of(world).is_none()
        && world.census().area().is_some_and(|cells| (touches(cells) & is_joined).any())
}

/// The sides of `world`, if it is a torus.
fn period_of(world: &Universe) -> Option<I64Vec3> {
    world.size().filter(|_| world.boundary() == Boundary::Torus).map(|it| it.extent().as_i64vec3())
}

/// Where a shape that may lie across the seam of a circle begins.
fn after_widest_gap(places: impl Iterator<Item = i64>, circle: i64) -> i64 {
    let mut places: Vec<_> = places.collect();
    places.sort_unstable();
    let before = places.last().map(|last| last - circle).into_iter().chain(places.clone());
    let widest = before.zip(&places).max_by_key(|&(before, place)| place - before);
    widest.map_or(0, |(_, &place)| place)
}

impl Spaceship {
    /// Steps a copy of `world` to see whether it is one. It yields after each generation.
    pub async fn find(mut world: Universe) -> Option<Self> {
        (world.volume() <= MOST_VOLUME && world.population() <= MOST_CELLS).then_some(())?;
        world.fetch().await;
        world.flatten().ok()?;
        let (first, mut stepper) = (Shape::of(&world)?, Stepper::default());
        let affordable = (MOST_STEPPED / world.volume().max(1)) as u64;
        for period in 1..=affordable.clamp(16, LONGEST_PERIOD) {
            (!is_at_a_seam(&world)).then_some(())?;
            stepper.advance(&mut world).ok()?;
            yield_now().await;
            let population = Some(world.population()).filter(|&cells| cells <= 4 * MOST_CELLS)?;
            if population == first.cells.len() as u128
                && (period % 2 == 0 || !world.rule().alternates())
                && let Some(later) = Shape::of(&world).filter(|later| later.cells == first.cells)
                && keeps_its_tiles(world.rule(), later.corner - first.corner)
            {
                let moved = later.corner - first.corner;
                let shortest = |sides: I64Vec3| (moved + sides / 2).rem_euclid(sides) - sides / 2;
                let shift = period_of(&world).map_or(moved, shortest);
                return (shift != I64Vec3::ZERO).then_some(Self { period, shift });
            }
        }
        None
    }

    /// The way that it goes, in a word.
    pub fn course(self) -> &'static str {
        let mut parts = self.shift.abs().to_array().into_iter().filter(|&part| part > 0);
        match (parts.next(), parts.clone().count()) {
            (_, 0) => "straight",
            (first, _) if parts.all(|part| Some(part) == first) => "diagonally",
            _ => "obliquely",
        }
    }
}

/// As in "2c/5 spaceship, period 5". `c` is one cell a generation.
impl fmt::Display for Spaceship {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cells, period) = (self.shift.abs().max_element() as u64, self.period);
        let common = (1..=period).rfind(|by| cells % by == 0 && period % by == 0).unwrap_or(1);
        match (cells / common, period / common) {
            (1, 1) => f.write_str("c"),
            (cells, 1) => write!(f, "{cells}c"),
            (1, generations) => write!(f, "c/{generations}"),
            (cells, generations) => write!(f, "{cells}c/{generations}"),
        }?;
        write!(f, " spaceship, period {period}")
    }
}
