//! A film one cell deep has no height to level by. If it is near a drop or a drain, it creeps there.

use std::{cmp::Reverse, iter::successors};

use glam::{I64Vec3, i64vec3};

use super::{
    Role, Stuff,
    levelling::{Move, keep_first},
    space::HEADINGS,
    step::Step,
    survey::{Strip, Surface},
};

/// How far off an outlet draws a film. It must be less than a tile.
const SIGHT: usize = 12;

/// An opening beside a film, from which an outlet lies straight ahead.
struct Lead {
    cell: I64Vec3,
    heading: u8,
    distance: usize,
}

impl Step<'_> {
    /// Moves the far end of a level body to where it is nearest to an outlet. It heeds only the
    /// nearest, so that it can't be drawn to and fro for ever.
    pub(super) fn spill(&mut self, stuff: Stuff, surface: &Surface, moves: &mut Vec<Move>) {
        let Some(level) = surface.highest() else { return };
        let flow = self.traits_of(stuff).flow;
        if flow == 0 || (level + 1 == self.space.extent.y && !self.activity.has_fixtures) {
            return;
        }
        let is_level = |strip: &&Strip| strip.first.y == level;
        let mut leads = Vec::new();
        for strip in surface.openings.iter().filter(is_level) {
            let Some(heading) = strip.heading else { continue };
            leads.extend(strip.cells().filter_map(|cell| {
                Some(Lead { cell, heading, distance: self.outlet_from(cell, heading, stuff)? })
            }));
        }
        let chance = |cell: I64Vec3| self.chance(self.space.place(cell).index);
        leads.sort_unstable_by_key(|lead| (lead.distance, chance(lead.cell), lead.heading));
        let Some(&Lead { cell: front, heading, distance }) = leads.first() else { return };
        if (chance(front) as u32 >> 16) < flow {
            leads.retain(|lead| (lead.heading, lead.distance) == (heading, distance));
            let mut tops: Vec<_> =
                surface.tops.iter().filter(is_level).flat_map(|strip| strip.cells()).collect();
            let turn = |&top: &I64Vec3| (Reverse(top.distance_squared(front)), chance(top));
            keep_first(&mut tops, leads.len(), turn);
            moves.extend(tops.iter().zip(&leads).map(|(top, lead)| Move {
                chance: chance(lead.cell),
                from: top.as_ivec3(),
                to: lead.cell.as_ivec3(),
                stir: 0,
            }));
        }
        self.activity.rouse(front);
    }

    /// How many cells of bare floor lie between `start` and an outlet. It looks across no seam,
    /// where a narrow tile could put the outlet too far off to wake the film.
    fn outlet_from(&self, start: I64Vec3, heading: u8, stuff: Stuff) -> Option<usize> {
        let (x, z) = HEADINGS[usize::from(heading)];
        let onward = i64vec3(x, 0, z);
        let at = |cell: I64Vec3| {
            let is_within = cell.min_element() >= 0 && cell.cmplt(self.space.extent).all();
            is_within.then(|| self.stuff_at(cell))
        };
        let drains = |other: Stuff| {
            other.role() == Role::Drain
                && self.traits_of(other).changes.iter().any(|change| change.with == stuff)
        };
        at(start - onward)?;
        let path = successors(Some(start), |&cell| Some(cell + onward)).take(SIGHT);
        for (distance, cell) in path.enumerate() {
            let floor = at(cell + I64Vec3::Y);
            let is_clear = self.traits_of(stuff).can_pass(at(cell)?) && self.is_air(cell);
            if floor == Some(stuff) || !is_clear {
                break;
            }
            if floor.is_some_and(|floor| self.traits_of(stuff).can_pass(floor) || drains(floor))
                || at(cell + onward).is_some_and(drains)
            {
                return Some(distance);
            }
        }
        None
    }
}
