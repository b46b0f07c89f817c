//! A change that a tool makes to the cells.

use cellarium_engine::{Area, Dab, Region, Stuff, Turn, Universe};
use glam::{I64Vec2, UVec3};

use super::{Ink, Piece, Stamp3d, reach};
use crate::{Problem, words};

/// It is applied later and on another thread, so it checks itself against the world that it finds.
#[derive(Clone, Debug)]
pub enum Drawing {
    Paint {
        boxes: Vec<Area>,
        state: u8,
    },
    /// Touches each cell of `path` with a soft brush.
    Dab {
        path: Vec<Area>,
        dab: Dab,
    },
    /// Puts `stuff` in about `share` of the cells of `regions`.
    Pour {
        regions: Vec<Region>,
        stuff: Stuff,
        share: f32,
    },
    /// Paints one channel of a formula in `regions`, or with no `ink`, brings them all to rest.
    Ink {
        regions: Vec<Region>,
        ink: Option<Ink>,
    },
    /// Gives `state` to the cells of `regions` that are in the world.
    Sculpt {
        regions: Vec<Region>,
        state: u8,
    },
    /// Lays a 3D figure down with its corner at `at`.
    Stamp {
        figure: Stamp3d,
        at: UVec3,
    },
    /// Lays cells down with their corner at `at`. Their empty cells erase nothing.
    Place {
        piece: Piece,
        at: I64Vec2,
    },
    /// Lifts the cells of `from`, and lays them down with their corner at `to`.
    Move {
        from: Area,
        to: I64Vec2,
        turn: Option<Turn>,
    },
}

impl Drawing {
    /// Merges `later` into this drawing, and returns false if they don't paint alike.
    pub fn absorb(&mut self, later: &Self) -> bool {
        match (self, later) {
            (Self::Paint { boxes, state }, Self::Paint { boxes: more, state: same })
                if state == same =>
            {
                boxes.extend(more)
            }
            (Self::Dab { path, dab }, Self::Dab { path: more, dab: same }) if dab == same => {
                path.extend(more)
            }
            (
                Self::Pour { regions, stuff, share },
                Self::Pour { regions: more, stuff: same, share: as_much },
            ) if stuff == same && share == as_much => regions.extend(more),
            (Self::Sculpt { regions, state }, Self::Sculpt { regions: more, state: same })
                if state == same =>
            {
                regions.extend(more)
            }
            (Self::Ink { regions, ink }, Self::Ink { regions: more, ink: same }) if ink == same => {
                regions.extend(more)
            }
            _ => return false,
        }
        true
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> u128 {
        match self {
            Self::Paint { boxes, .. } | Self::Dab { path: boxes, .. } => bytes_of(boxes),
            Self::Pour { regions, .. }
            | Self::Ink { regions, .. }
            | Self::Sculpt { regions, .. } => bytes_of(regions),
            Self::Stamp { figure, .. } => figure.world.bytes(),
            Self::Place { piece, .. } => piece.cells.bytes(),
            Self::Move { .. } => 0,
        }
    }

    pub fn apply(&self, world: &mut Universe) -> Result<(), Problem> {
        match self {
            Self::Paint { boxes, state } => {
                boxes.iter().try_for_each(|&cells| check_inside(cells, world))?;
                Ok(world.fill(boxes, *state)?)
            }
            Self::Sculpt { regions, state } => Ok(world.sculpt(regions, *state)?),
            Self::Stamp { figure, at } => Ok(world.stamp(&figure.world, figure.bounds, *at)?),
            Self::Place { piece, at } => {
                piece.check_fits(world)?;
                check_inside(Area { corner: *at, extent: piece.extent }, world)?;
                piece.lay(world, *at)
            }
            Self::Dab { path, dab } => match world {
                Universe::Continuous(world) => {
                    world.dab(path.iter().flat_map(|cells| cells.cells()), *dab);
                    Ok(())
                }
                Universe::Finite(_)
                | Universe::Open(_)
                | Universe::Elements(_)
                | Universe::Formula(_) => {
                    Err(Problem::new("the soft brush is for continuous worlds"))
                }
            },
            Self::Pour { regions, stuff, share } => match world {
                Universe::Elements(world) => Ok(world.pour(regions, *stuff, *share)?),
                Universe::Finite(_)
                | Universe::Open(_)
                | Universe::Continuous(_)
                | Universe::Formula(_) => Err(Problem::new("materials are for worlds of elements")),
            },
            Self::Ink { regions, ink } => {
                let Universe::Formula(world) = world else {
                    return Err(Problem::new("channels are for worlds under a formula"));
                };
                let cells = regions.iter().flat_map(|region| region.cells()).map(Into::into);
                world.paint(cells, ink.map(|ink| (ink.channel, ink.value)));
                Ok(())
            }
            Self::Move { from, to, turn } => {
                check_inside(*from, world)?;
                let lifted = Piece::cut_from(world, *from)?;
                let piece = turn.map(|turn| lifted.turned(turn)).unwrap_or(Ok(lifted))?;
                world.fill(&[*from], 0)?;
                Self::Place { piece, at: *to }.apply(world)
            }
        }
    }
}

fn bytes_of<T>(items: &[T]) -> u128 {
    size_of_val(items) as u128
}

fn check_inside(cells: Area, world: &Universe) -> Result<(), Problem> {
    if cells.intersection(reach(world)) == cells {
        return Ok(());
    }
    let extent = words::extent(world.area().extent);
    Err(Problem::new(format!("that would reach past the edge of the {extent} world")))
}
