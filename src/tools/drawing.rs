//! A change that a tool makes to the cells.

use std::sync::Arc;

use bevy::math::UVec3;
use cellarium_engine::{Grid, Region, Size, Turn, World};

use crate::problem::Problem;

/// It is applied later and on another thread, so it checks itself against the world that it finds.
#[derive(Clone, Debug)]
pub(crate) enum Drawing {
    Paint {
        boxes: Vec<Region>,
        state: u8,
    },
    /// Lays cells down with their corner at `at`. Their empty cells erase nothing.
    Place {
        cells: Arc<Grid>,
        at: UVec3,
    },
    /// Lifts the cells of `from`, and lays them down with their corner at `to`.
    Move {
        from: Region,
        to: UVec3,
        turn: Option<Turn>,
    },
}

impl Drawing {
    /// Makes this drawing do for `later` too, if both paint alike.
    pub(crate) fn absorb(&mut self, later: &Self) -> bool {
        match (self, later) {
            (Self::Paint { boxes, state }, Self::Paint { boxes: more, state: same })
                if state == same =>
            {
                boxes.extend(more);
                true
            }
            _ => false,
        }
    }

    pub(crate) fn apply(&self, world: &mut World) -> Result<(), Problem> {
        match self {
            Self::Paint { boxes, state } => {
                boxes.iter().try_for_each(|&cells| check_inside(cells, world.size()))?;
                world.draw(|grid| boxes.iter().for_each(|&cells| grid.fill(cells, *state)));
            }
            Self::Place { cells, at } => {
                check_fits(cells, world)?;
                check_inside(Region { corner: *at, extent: cells.size().extent() }, world.size())?;
                world.draw(|grid| grid.copy_from(cells, cells.size().region(), *at));
            }
            Self::Move { from, to, turn } => {
                check_inside(*from, world.size())?;
                let lifted = world.cells().cut_out(*from);
                let cells = Arc::new(turn.map(|turn| lifted.turned(turn)).unwrap_or(lifted));
                world.draw(|grid| grid.fill(*from, 0));
                Self::Place { cells, at: *to }.apply(world)?;
            }
        }
        Ok(())
    }
}

/// Checks that `cells` could be laid down somewhere in `world`.
pub(super) fn check_fits(cells: &Grid, world: &World) -> Result<(), Problem> {
    let (size, rule) = (world.size(), world.rule());
    if size.centre(cells.size().extent()).is_none() {
        let cause = format!(
            "these cells span {}, and do not fit in {size}; make the world larger",
            cells.size()
        );
        return Err(Problem::new(cause));
    }
    if !cells.fits_states(rule.states()) {
        let cause =
            format!("these cells have fading states that {rule} lacks; give the rule more states");
        return Err(Problem::new(cause));
    }
    Ok(())
}

fn check_inside(cells: Region, size: Size) -> Result<(), Problem> {
    match cells.end().cmple(size.extent()).all() {
        true => Ok(()),
        false => Err(Problem::new(format!("that would reach past the edge of the {size} world"))),
    }
}
