//! Pressure. Each body of still liquid moves its highest cells to the lowest openings beside it,
//! so it levels in a few steps however wide it is, and through any pipe. Each move goes down, so
//! it comes to rest.

use super::{
    Grain, Phase, Stuff,
    moving::{MOST_STIR, stirred},
    pieces::{PIECE, Test, lanes, whole},
    space::Place,
    step::Step,
};

/// An opening is filled for sure under this many cells of head, and less often under fewer.
const FULL_HEAD: u32 = 14;
/// How many cells of moving liquid, or of what floats, still liquid can push through. It must be less than a tile.
const THICKEST_SKIN: usize = 12;

/// What is kept between steps.
#[derive(Default)]
pub(super) struct Bodies {
    seeds: Vec<Place>,
    /// Cells of the body in hand whose runs are yet to be looked around.
    pending: Vec<Place>,
    /// Where it meets the air, and where it meets what floats on it. They are levelled apart, or
    /// oil would be carried off to wherever the water is highest.
    surfaces: [Surface; 2],
    /// From and to, with the stir on arrival.
    moves: Vec<(Place, Place, u8)>,
}

#[derive(Default)]
struct Surface {
    /// The cells of a body that have none of it above them.
    tops: Vec<Place>,
    /// The cells that it could flow into, each with the heading that leads there unless that is up.
    openings: Vec<(Place, Option<u8>)>,
}

impl Step<'_> {
    #[inline(always)]
    pub(super) fn level(&mut self, bodies: &mut Bodies) {
        self.begin_pass();
        let is_liquid = |material: usize| {
            self.activity.present >> material & 1 == 1
                && self.traits[material].phase == Phase::Liquid
        };
        if !(0..64).any(is_liquid) {
            return;
        }
        for z in 0..self.space.extent.z {
            let mut seeds = std::mem::take(&mut bodies.seeds);
            for (first, cells) in self.awake_pieces(0..self.space.extent.y, z) {
                // One cell speaks for the rest of its run.
                let mut left = Test::stirred(0).mask(cells) & !Test::of(Stuff::EMPTY).mask(cells);
                while let Some(lane) = lanes(left).next() {
                    let same = Test::still(cells[lane].stuff).mask(cells);
                    if self.traits_of(cells[lane].stuff).phase == Phase::Liquid {
                        seeds.extend(
                            lanes(same & !(same << 1))
                                .map(|lane| first.plus(lane))
                                .filter(|&seed| !self.is_dealt_with(seed)),
                        );
                    }
                    left &= !(same | 1 << lane);
                }
            }
            for seed in seeds.drain(..) {
                if !self.is_dealt_with(seed) {
                    self.survey(seed, bodies);
                    for surface in &mut bodies.surfaces {
                        self.plan(self.cells[seed.index].stuff, surface, &mut bodies.moves);
                    }
                }
            }
            bodies.seeds = seeds;
        }
        // Bodies are found in an order that depends on which tiles are awake, and the result must not.
        bodies.moves.sort_unstable_by_key(|&(from, to, _)| (self.chance(to.index), from.index));
        self.begin_pass();
        for (from, to, stir) in bodies.moves.drain(..) {
            if !self.is_dealt_with(from) && !self.is_dealt_with(to) {
                self.exchange(Grain { stir, ..self.cells[from.index] }, from, to);
            }
        }
    }

    /// Finds the tops and the openings of the body at `seed`, a run along x at a time.
    #[inline(always)]
    fn survey(&mut self, seed: Place, Bodies { pending, surfaces, .. }: &mut Bodies) {
        let stuff = self.cells[seed.index].stuff;
        let (still, width) = (Test::still(stuff), self.space.extent.x as usize);
        for Surface { tops, openings } in &mut *surfaces {
            tops.clear();
            openings.clear();
        }
        let [open, covered] = surfaces;
        pending.push(seed);
        while let Some(place) = pending.pop() {
            if self.is_dealt_with(place) {
                continue;
            }
            let x = place.cell.x as usize;
            let row = &self.cells[place.index - x..][..width];
            let left = still.trailing(&row[..x]);
            let (first, length) = (
                self.space.place(place.cell.with_x((x - left) as i32)),
                left + still.leading(&row[x..]),
            );
            let last = first.plus(length - 1);
            self.stamps[first.index..][..length].fill(self.stamp);

            // Height means nothing across a seam between top and bottom.
            let upright = |step| {
                self.space
                    .along::<1>(first, step)
                    .filter(|other| other.cell.y == first.cell.y + step)
            };
            if upright(-1).is_none() {
                open.tops.extend((0..length).map(|along| first.plus(along)));
            }
            let deep = |heading| {
                if self.space.is_flat { None } else { self.space.towards(first, heading) }
            };
            let around = [
                (self.space.towards(last, 0), 1),
                (self.space.towards(first, 1), 1),
                (deep(2), length),
                (deep(3), length),
                (upright(1), length),
                (upright(-1), length),
            ];
            for (side, (start, count)) in around.into_iter().enumerate() {
                let Some(start) = start else { continue };
                let cells = &self.cells[start.index..][..count];
                if still.all(cells) {
                    pending.extend((!self.is_dealt_with(start)).then_some(start));
                    continue;
                }
                for (piece, cells) in cells.chunks(PIECE).enumerate() {
                    let (body, start) = (still.mask(cells), start.plus(piece * PIECE));
                    pending.extend(
                        lanes(body & !(body << 1))
                            .map(|lane| start.plus(lane))
                            .filter(|&other| !self.is_dealt_with(other)),
                    );
                    for other in lanes(!body & whole(cells.len())).map(|lane| start.plus(lane)) {
                        if side < 4 {
                            let Some(opening) = self.opening_past(other, stuff, |place| {
                                self.space.towards(place, side)
                            }) else {
                                continue;
                            };
                            let surface =
                                if self.is_air(opening) { &mut *open } else { &mut *covered };
                            surface.openings.push((opening, Some(side as u8)));
                        } else if side == 5 {
                            let top = Place {
                                cell: other.cell.with_y(first.cell.y),
                                index: other.index + width,
                            };
                            let is_covered = !self.is_air(other)
                                && self.traits_of(stuff).can_pass(self.cells[other.index].stuff);
                            covered.tops.extend(is_covered.then_some(top));
                            open.tops.push(top);
                            open.openings.extend(
                                self.air_above(other, stuff).map(|opening| (opening, None)),
                            );
                        }
                    }
                }
            }
        }
    }

    /// The air at `place`, or above a layer there that floats on `stuff`. What arrives on top of the layer sinks, and so lifts it.
    #[inline(always)]
    fn air_above(&self, place: Place, stuff: Stuff) -> Option<Place> {
        let upwards =
            |place: &Place| self.space.along::<1>(*place, -1).filter(|_| place.cell.y > 0);
        let stuff_at = |place: &Place| self.cells[place.index].stuff;
        let mut lighter = std::iter::successors(Some(place), upwards)
            .take(THICKEST_SKIN)
            .take_while(|place| self.traits_of(stuff).can_pass(stuff_at(place)));
        lighter.find(|&place| self.is_air(place))
    }

    #[inline(always)]
    fn is_air(&self, place: Place) -> bool {
        let stuff = self.cells[place.index].stuff;
        stuff == Stuff::EMPTY || self.traits_of(stuff).phase == Phase::Gas
    }

    /// `place` if `stuff` could flow into it, or else the first such `onward` of a skin of the same stuff in motion.
    #[inline(always)]
    fn opening_past(
        &self,
        place: Place,
        stuff: Stuff,
        onward: impl Fn(Place) -> Option<Place>,
    ) -> Option<Place> {
        let is_skin = |place: &Place| {
            self.cells[place.index].stuff == stuff && self.cells[place.index].stir > 0
        };
        let end = std::iter::successors(Some(place), |&place| onward(place))
            .take(THICKEST_SKIN)
            .find(|place| !is_skin(place))?;
        self.traits_of(stuff).can_pass(self.cells[end.index].stuff).then_some(end)
    }

    /// Pairs the highest tops with the lowest openings.
    fn plan(
        &mut self,
        stuff: Stuff,
        Surface { tops, openings }: &mut Surface,
        moves: &mut Vec<(Place, Place, u8)>,
    ) {
        let (flow, highest) = (
            self.traits_of(stuff).flow,
            tops.iter().map(|top| top.cell.y).min().unwrap_or(i32::MAX),
        );
        openings.retain(|(opening, _)| opening.cell.y > highest && flow > 0);
        // Any cell of it that is awake brings the whole body back in the next step.
        openings.first().into_iter().for_each(|(opening, _)| self.activity.rouse(opening.cell));
        let head = |opening: Place| (opening.cell.y - highest) as u32;
        openings.retain(|&(opening, _)| {
            (self.chance(opening.index) as u32 >> 16) * FULL_HEAD
                <= flow * (head(opening) + 1).min(FULL_HEAD)
        });
        let Some(lowest) = openings.iter().map(|(opening, _)| opening.cell.y).max() else { return };
        tops.retain(|top| top.cell.y < lowest);
        tops.sort_by_cached_key(|top| (top.cell.y, self.chance(top.index)));
        openings.sort_by_cached_key(|&(opening, side)| {
            (
                -opening.cell.y,
                self.chance(opening.index),
                self.chance(opening.index ^ side.map_or(0, |side| usize::from(side) + 1)),
            )
        });
        openings.dedup_by_key(|(opening, _)| opening.index);
        for (&top, &(opening, side)) in tops
            .iter()
            .zip(&*openings)
            .take_while(|(top, (opening, _))| top.cell.y < opening.cell.y)
        {
            let rush = (head(opening) / 2).min(MOST_STIR.into()) as u8;
            moves.push((top, opening, side.map_or(0, |heading| stirred(rush, heading.into()))));
        }
    }
}
