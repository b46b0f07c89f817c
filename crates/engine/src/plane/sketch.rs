//! Draws a plane in two passes. The first only finds which blocks are needed, so that too many
//! are refused before any is allocated.

use std::ops::RangeInclusive;

use glam::{I64Vec2, UVec3, i64vec2};

use super::{BLOCK, Key, Plane, blocks_in, part_in};
use crate::{Area, Grid, MemoryLimit, Region, WorldError, grid::low_bits};

/// What [`Plane::drawn`] hands out to be drawn on.
pub struct Sketch {
    plane: Plane,
    /// In the first pass, what has been found so far.
    survey: Option<Survey>,
    /// The block that was last drawn on. The next is most often the same, or the one after it.
    last: usize,
}

struct Survey {
    /// A row of blocks, and some of its columns.
    strips: Vec<(i64, RangeInclusive<i64>)>,
    /// How many strips there may be before they are merged and counted again.
    room: usize,
    states: u16,
    limit: MemoryLimit,
    refusal: Option<WorldError>,
}

impl Plane {
    /// The cells that `draw` makes, with room for `states`. It is called twice, and must draw the
    /// same both times. Cells past `limit` are refused before anything is allocated for them.
    pub fn drawn<E>(
        states: u16,
        limit: MemoryLimit,
        mut draw: impl FnMut(&mut Sketch) -> Result<(), E>,
    ) -> Result<Result<Self, WorldError>, E> {
        let survey = Survey { strips: Vec::new(), room: 1024, states, limit, refusal: None };
        let mut sketch = Sketch { plane: Self::empty(states), survey: Some(survey), last: 0 };
        draw(&mut sketch)?;
        if let Err(refusal) = sketch.make_room() {
            return Ok(Err(refusal));
        }
        draw(&mut sketch)?;
        sketch.plane.drop_empty_blocks();
        Ok(Ok(sketch.plane))
    }

    /// As [`drawn`](Self::drawn), for drawing that can't fail.
    pub fn sketched(
        states: u16,
        limit: MemoryLimit,
        mut draw: impl FnMut(&mut Sketch),
    ) -> Result<Self, WorldError> {
        let Ok(plane) = Self::drawn(states, limit, |sketch| {
            draw(sketch);
            Ok::<_, std::convert::Infallible>(())
        });
        plane
    }
}

impl Survey {
    fn add(&mut self, area: Area) {
        if area.is_empty() || self.refusal.is_some() {
            return;
        }
        if !Plane::WHOLE.contains(area.corner) || area.end().max_element() > Plane::REACH {
            self.refusal = Some(WorldError::OutOfReach);
            return;
        }
        let (first, last) = (Key::of(area.corner), Key::of(area.end() - 1));
        if first != last {
            self.refusal =
                Plane::admit(Plane::blocks_touching(area), self.states, self.limit).err();
        }
        for y in first.y..=last.y {
            match self.strips.last_mut() {
                _ if self.refusal.is_some() => return,
                Some((row, strip))
                    if *row == y && (*strip.start()..=strip.end() + 1).contains(&first.x) =>
                {
                    *strip = *strip.start()..=last.x.max(*strip.end());
                }
                _ => self.strips.push((y, first.x..=last.x)),
            }
            if self.strips.len() > self.room {
                self.merge();
            }
        }
    }

    fn merge(&mut self) {
        self.strips.sort_by_key(|(y, strip)| (*y, *strip.start()));
        self.strips.dedup_by(|(y, later), (row, kept)| {
            let joins = y == row && *later.start() <= kept.end() + 1;
            if joins {
                *kept = *kept.start()..=*kept.end().max(later.end());
            }
            joins
        });
        self.room = self.room.max(2 * self.strips.len());
        self.refusal =
            self.refusal.take().or(Plane::admit(self.blocks(), self.states, self.limit).err());
    }

    fn blocks(&self) -> u128 {
        self.strips.iter().map(|(_, strip)| (strip.end() - strip.start() + 1) as u128).sum()
    }
}

impl Sketch {
    fn make_room(&mut self) -> Result<(), WorldError> {
        let Some(mut survey) = self.survey.take() else { return Ok(()) };
        survey.merge();
        survey.refusal.take().map_or(Ok(()), Err)?;
        let keys = &mut self.plane.keys;
        keys.try_reserve_exact(survey.blocks() as usize)
            .map_err(|_| WorldError::OpenOutOfMemory)?;
        keys.extend(
            survey.strips.into_iter().flat_map(|(y, strip)| strip.map(move |x| Key { y, x })),
        );
        self.plane.fit_blocks()
    }

    /// Whether this is the first pass, in which it is enough to fill wherever there will be cells.
    pub fn is_surveying(&self) -> bool {
        self.survey.is_some()
    }

    /// Whether what has been drawn so far is already too much, so that the rest may be left out.
    #[inline]
    pub fn is_refused(&self) -> bool {
        self.survey.as_ref().is_some_and(|survey| survey.refusal.is_some())
    }

    /// Sets the cells of `mask` in row `y` of a block to the bits that `bits` gives for each plane.
    fn write(&mut self, block: usize, y: usize, mask: u64, bits: impl Fn(usize) -> u64) {
        let planes = self.plane.planes;
        for (plane, chunk) in self.plane.chunks[block * planes..][..planes].iter_mut().enumerate() {
            chunk.0[y] = chunk.0[y] & !mask | bits(plane) & mask;
        }
    }

    fn index_of(&mut self, key: Key) -> Option<usize> {
        let keys = &self.plane.keys;
        let near = (self.last..self.last + 2).find(|&index| keys.get(index) == Some(&key));
        self.last = near.or_else(|| keys.binary_search(&key).ok())?;
        Some(self.last)
    }

    /// Sets every cell of `area` to `state`, for which the plane must have room.
    pub fn fill(&mut self, area: Area, state: u8) {
        if let Some(survey) = &mut self.survey {
            return if state > 0 {
                survey.add(area)
            };
        }
        let paint = |sketch: &mut Self, block: usize| {
            let (rows, mask) = part_in(area, sketch.plane.keys[block]);
            rows.for_each(|y| {
                sketch.write(block, y, mask, |plane| u64::from(state >> plane & 1).wrapping_neg())
            });
        };
        if !area.is_empty() && Key::of(area.corner) == Key::of(area.end() - 1) {
            self.index_of(Key::of(area.corner)).into_iter().for_each(|block| paint(self, block));
        } else {
            let blocks: Vec<_> = blocks_in(&self.plane.keys, area).collect();
            blocks.into_iter().for_each(|block| paint(self, block));
        }
    }

    /// Lays down the 64 cells from `first` rightwards, given as one word for each plane. Empty
    /// cells among them erase nothing.
    pub fn overlay(&mut self, first: I64Vec2, planes: &[u64]) {
        let occupied = planes.iter().fold(0, |all, bits| all | bits);
        if occupied == 0 {
            return;
        }
        if let Some(survey) = &mut self.survey {
            let [left, right] =
                [occupied.trailing_zeros(), 64 - occupied.leading_zeros()].map(i64::from);
            let corner = first.saturating_add(i64vec2(left, 0));
            return survey.add(Area { corner, extent: i64vec2(right - left, 1) });
        }
        let (key, within) = (Key::of(first), first.rem_euclid(I64Vec2::splat(BLOCK)));
        for side in 0..2 {
            let part = |bits: u64| (u128::from(bits) << within.x >> (64 * side)) as u64;
            if part(occupied) != 0
                && let Some(block) = self.index_of(Key { x: key.x + side, ..key })
            {
                let bits = |plane| part(planes.get(plane).copied().unwrap_or(0));
                self.write(block, within.y as usize, part(occupied), bits);
            }
        }
    }

    /// Lays down the cells of `plane`, moved by `shift`.
    pub fn lay(&mut self, plane: &Plane, shift: I64Vec2) {
        self.lay_part(plane, Plane::WHOLE, shift);
    }

    /// The same for only the cells of `area`.
    pub(crate) fn lay_part(&mut self, plane: &Plane, area: Area, shift: I64Vec2) {
        plane.words_in(area, |first, planes| self.overlay(first.saturating_add(shift), planes));
    }

    /// Lays down `region` of a flat grid with its corner at `at`.
    pub fn lay_grid(&mut self, grid: &Grid, region: Region, at: I64Vec2) {
        let mut planes = vec![0; grid.planes().len()];
        for row in region.rows() {
            for x in (0..region.extent.x).step_by(64) {
                for (plane, bits) in planes.iter_mut().enumerate() {
                    *bits = grid.bits(plane, row + UVec3::X * x) & low_bits(region.extent.x - x);
                }
                self.overlay(at + i64vec2(x.into(), (row.y - region.corner.y).into()), &planes);
            }
        }
    }
}
