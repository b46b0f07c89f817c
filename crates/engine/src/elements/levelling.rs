//! Pressure. Each body of still liquid moves its highest cells to the lowest openings beside it,
//! so it levels in a few steps however wide it is, and through any pipe. Each move goes down, so
//! it comes to rest. Where there are waves, the levelling of their own sheet is left to them.

use glam::{I64Vec3, IVec3, i64vec3};

use super::{
    Grain, Phase, Role, Stuff,
    flood_fill::{FloodFill, Surface, push_if},
    liquid_mask::WORD,
    moving::{MOST_MOTION, moving_for},
    segments::{SEGMENT, lanes, whole},
    sheet::Sheets,
    step::Step,
    summary::SegmentFill,
    tiles::TILE,
};

/// With this many cells of liquid above it, an opening is always filled. With fewer, less often.
const FULL_HEAD: u32 = 14;
/// How many rows or moves ahead the cells are prefetched.
const PREFETCH_DISTANCE: usize = 6;

/// What is kept between steps.
#[derive(Default)]
pub(super) struct Bodies {
    flood: FloodFill,
    /// The first cell of each word that has still liquid in awake tiles, and the bits of those.
    seeds: Vec<(I64Vec3, u64)>,
    plan: Plan,
}

#[derive(Default)]
struct Plan {
    tops: Vec<Candidate>,
    openings: Vec<Candidate>,
    moves: Vec<Move>,
}

/// A top or an opening, with the random number that breaks ties among those of its height.
#[derive(Clone, Copy)]
struct Candidate {
    chance: u64,
    cell: IVec3,
    heading: Option<u8>,
}

/// A cell of a body that is to go to an opening.
pub(super) struct Move {
    /// The opening's random number, which orders the moves.
    pub(super) chance: u64,
    pub(super) from: IVec3,
    pub(super) to: IVec3,
    /// The cell's motion on arrival.
    pub(super) motion: u8,
}

impl Candidate {
    /// The height and the tie-break as one number, which is compared without a branch.
    #[inline(always)]
    fn sort_key(&self, height: i32) -> i128 {
        i128::from(height) << 64 | i128::from(self.chance)
    }
}

/// Leaves the `count` items that come first by `key`, in that order. The rest are never sorted.
#[inline(always)]
pub(super) fn keep_first<T, K: Ord>(items: &mut Vec<T>, count: usize, key: impl Fn(&T) -> K) {
    if count < items.len() {
        items.select_nth_unstable_by_key(count, &key);
        items.truncate(count);
    }
    items.sort_unstable_by_key(key);
}

impl Step<'_> {
    pub(super) fn level(&mut self, Bodies { flood, seeds, plan }: &mut Bodies, sheets: &Sheets) {
        self.begin_pass();
        for stuff in lanes(self.activity.present).map(|material| Stuff::new(material, Role::Plain))
        {
            if self.properties_of(stuff).phase != Phase::Liquid {
                continue;
            }
            flood.mask.begin(self.space, stuff);
            self.find_seeds(flood, seeds);
            self.find_buried_seeds(flood, seeds);
            for (first, bits) in seeds.drain(..) {
                while let Some(lane) = lanes(flood.mask.word(self, first).unseen & bits).next() {
                    flood.take(self, first + I64Vec3::X * lane as i64);
                    if flood.open.is_level() {
                        self.spill(stuff, &flood.open, &mut plan.moves);
                    } else {
                        self.plan(stuff, &mut flood.open, plan, sheets);
                    }
                    self.plan(stuff, &mut flood.covered, plan, sheets);
                }
            }
        }
        self.carry_out_moves(&mut plan.moves);
    }

    fn carry_out_moves(&mut self, moves: &mut Vec<Move>) {
        let space = self.space;
        let place = |cell: IVec3| space.place(cell.into());
        // Bodies are found in an order that depends on which tiles are awake, and the result must not.
        moves.sort_unstable_by_key(|it| it.chance);
        for rivals in moves.chunk_by_mut(|one, other| one.chance == other.chance) {
            rivals.sort_unstable_by_key(|it| place(it.from).index);
        }
        self.begin_pass();
        for (turn, &Move { from, to, motion, .. }) in moves.iter().enumerate() {
            if let Some(later) = moves.get(turn + PREFETCH_DISTANCE) {
                self.fetch(place(later.from).index);
                self.fetch(place(later.to).index);
            }
            let (from, to) = (place(from), place(to));
            if !self.is_updated(from) && !self.is_updated(to) {
                self.exchange(Grain { motion, ..self.cells[from.index] }, from, to);
            }
        }
        moves.clear();
    }

    /// Lists where to start flood fills. Computing the mask here, in memory order, is quicker than
    /// during the fills.
    fn find_seeds(&self, flood: &mut FloodFill, seeds: &mut Vec<(I64Vec3, u64)>) {
        let liquid = SegmentFill::all(flood.mask.stuff);
        for z in 0..self.space.extent.z {
            for y in 0..self.space.extent.y {
                let (tiles, fills) = (self.activity.row(y, z), self.summary.row(i64vec3(0, y, z)));
                if !self.activity.is_row_awake(y, z) || SegmentFill::are_all_empty(fills) {
                    continue;
                }
                self.fetch_row(i64vec3(0, y + PREFETCH_DISTANCE as i64, z));
                let fills = fills.chunks(WORD / SEGMENT);
                for (word, (tiles, fills)) in tiles.chunks(WORD / SEGMENT).zip(fills).enumerate() {
                    let awake = tiles.iter().zip(fills).rfold(0, |bits, (&is_awake, &fill)| {
                        let may_have =
                            is_awake & ((fill == liquid) | (fill == SegmentFill::UNKNOWN));
                        bits << SEGMENT | if may_have { u64::from(whole(SEGMENT)) } else { 0 }
                    });
                    if awake != 0 {
                        let first = i64vec3((word * WORD) as i64, y, z);
                        let bits = flood.mask.word(self, first).still & awake;
                        seeds.extend((bits != 0).then_some((first, bits)));
                    }
                }
            }
        }
    }

    /// Also starts from liquid that sleeps under a floating layer, since a change on top of that
    /// layer can move it.
    fn find_buried_seeds(&self, flood: &mut FloodFill, seeds: &mut Vec<(I64Vec3, u64)>) {
        let (stuff, extent) = (flood.mask.stuff, self.space.extent);
        let floats = |cell: I64Vec3| self.can_pass(stuff, cell) && !self.is_air(cell);
        for z in 0..extent.z {
            for y in (TILE..extent.y).step_by(TILE as usize) {
                let tiles = self.activity.row(y - 1, z).iter().zip(self.activity.row(y, z));
                let fills = self.summary.row(i64vec3(0, y - 1, z));
                for (tile, ((&above, &below), &fill)) in tiles.zip(fills).enumerate() {
                    let may_float = |other| self.properties_of(stuff).can_pass(other);
                    if !above
                        || below
                        || fill == SegmentFill::EMPTY
                        || !fill.stuff().is_none_or(may_float)
                    {
                        continue;
                    }
                    for x in (tile * SEGMENT..).take(self.length_of(tile)) {
                        let mut column = (y - 1..extent.y).map(|y| i64vec3(x as i64, y, z));
                        if let Some(bottom) = column.find(|&cell| !floats(cell)) {
                            let first = bottom.with_x((x / WORD * WORD) as i64);
                            let bits = flood.mask.word(self, first).still & 1 << (x % WORD);
                            seeds.extend((bits != 0).then_some((first, bits)));
                        }
                    }
                }
            }
        }
    }

    /// Pairs the highest tops with the lowest openings.
    fn plan(
        &mut self,
        stuff: Stuff,
        surface: &mut Surface,
        Plan { tops, openings, moves }: &mut Plan,
        sheets: &Sheets,
    ) {
        let flow = self.properties_of(stuff).flow;
        let Some(highest) = surface.highest() else { return };
        surface.openings.retain(|opening| opening.first.y > highest && flow > 0);
        let Some(any) = surface.openings.first().and_then(|strip| strip.cells().next()) else {
            return;
        };
        // One awake cell is enough for the whole body to be levelled again in the next step.
        self.activity.wake(any);

        let head = |y: i64| (y - highest) as u32;
        let candidate = |cell: I64Vec3, heading| Candidate {
            chance: self.chance(self.space.place(cell).index),
            cell: cell.as_ivec3(),
            heading,
        };
        openings.clear();
        for strip in &surface.openings {
            let odds = flow * (head(strip.first.y) + 1).min(FULL_HEAD);
            let is_free = |&cell: &_| sheets.crest_under(cell).is_none_or(|crest| crest > highest);
            for opening in strip.cells().filter(is_free).map(|cell| candidate(cell, strip.heading))
            {
                push_if(openings, opening, (opening.chance as u32 >> 16) * FULL_HEAD <= odds);
            }
        }
        let Some(lowest) = openings.iter().map(|opening| opening.cell.y).max() else { return };
        tops.clear();
        for strip in surface.tops.iter().filter(|strip| strip.first.y < lowest.into()) {
            tops.extend(strip.cells().map(|cell| candidate(cell, None)));
        }
        keep_first(tops, openings.len(), |top| top.sort_key(top.cell.y));
        openings.sort_unstable_by_key(|opening| opening.sort_key(-opening.cell.y));
        let ways_in = openings.chunk_by(|one, other| one.chance == other.chance);
        for (top, ways) in
            tops.iter().zip(ways_in).take_while(|(top, ways)| top.cell.y < ways[0].cell.y)
        {
            let Candidate { chance, cell: to, .. } = ways[0];
            let index = self.space.place(to.into()).index;
            let heading = ways.iter().map(|way| way.heading).min_by_key(|heading| {
                self.chance(index ^ heading.map_or(0, |heading| usize::from(heading) + 1))
            });
            let rush = (head(to.y.into()) / 2).min(MOST_MOTION.into()) as u8;
            let motion = heading.flatten().map_or(0, |heading| moving_for(rush, heading.into()));
            moves.push(Move { chance, from: top.cell, to, motion });
        }
    }
}
