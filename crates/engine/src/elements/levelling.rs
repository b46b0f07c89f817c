//! Pressure. Each body of still liquid moves its highest cells to the lowest openings beside it,
//! so it levels in a few steps however wide it is, and through any pipe. Each move goes down, so
//! it comes to rest.

use glam::{I64Vec3, IVec3, i64vec3};

use super::{
    Grain, Phase, Role, Stuff,
    chart::WORD,
    moving::{MOST_STIR, stirred},
    pieces::{PIECE, lanes, whole},
    step::Step,
    summary::Gist,
    survey::{Surface, Survey, push_if},
    tiles::TILE,
};

/// An opening is filled for sure under this many cells of head, and less often under fewer.
const FULL_HEAD: u32 = 14;
/// How many rows or moves ahead their cells are asked for.
const FORESIGHT: usize = 6;

/// What is kept between steps.
#[derive(Default)]
pub(super) struct Bodies {
    survey: Survey,
    /// The first cell of each word that has still liquid in awake tiles, and the bits of those.
    seeds: Vec<(I64Vec3, u64)>,
    plan: Plan,
}

#[derive(Default)]
struct Plan {
    tops: Vec<Lot>,
    openings: Vec<Lot>,
    moves: Vec<Move>,
}

/// A top or an opening, and the chance that gives it its turn among those of its height.
#[derive(Clone, Copy)]
struct Lot {
    chance: u64,
    cell: IVec3,
    heading: Option<u8>,
}

/// A cell of a body that is to go to an opening.
pub(super) struct Move {
    /// That of the opening.
    pub(super) chance: u64,
    pub(super) from: IVec3,
    pub(super) to: IVec3,
    /// On arrival.
    pub(super) stir: u8,
}

impl Lot {
    /// As one number, which is compared with no branch.
    #[inline(always)]
    fn turn(&self, height: i32) -> i128 {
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
    pub(super) fn level(&mut self, Bodies { survey, seeds, plan }: &mut Bodies) {
        self.begin_pass();
        for stuff in lanes(self.activity.present).map(|material| Stuff::new(material, Role::Plain))
        {
            if self.traits_of(stuff).phase != Phase::Liquid {
                continue;
            }
            survey.chart.begin(self.space, stuff);
            self.find_seeds(survey, seeds);
            self.find_buried_seeds(survey, seeds);
            for (first, bits) in seeds.drain(..) {
                while let Some(lane) = lanes(survey.chart.word(self, first).unseen & bits).next() {
                    survey.take(self, first + I64Vec3::X * lane as i64);
                    if survey.open.is_level() {
                        self.spill(stuff, &survey.open, &mut plan.moves);
                    } else {
                        self.plan(stuff, &mut survey.open, plan);
                    }
                    self.plan(stuff, &mut survey.covered, plan);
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
        for (turn, &Move { from, to, stir, .. }) in moves.iter().enumerate() {
            if let Some(later) = moves.get(turn + FORESIGHT) {
                self.fetch(place(later.from).index);
                self.fetch(place(later.to).index);
            }
            let (from, to) = (place(from), place(to));
            if !self.is_dealt_with(from) && !self.is_dealt_with(to) {
                self.exchange(Grain { stir, ..self.cells[from.index] }, from, to);
            }
        }
        moves.clear();
    }

    /// This draws the awake part of the chart in the order of memory, which is quicker than that of a survey.
    fn find_seeds(&self, survey: &mut Survey, seeds: &mut Vec<(I64Vec3, u64)>) {
        let liquid = Gist::all(survey.chart.stuff);
        for z in 0..self.space.extent.z {
            for y in 0..self.space.extent.y {
                let (tiles, gists) = (self.activity.row(y, z), self.summary.row(i64vec3(0, y, z)));
                if !self.activity.is_row_awake(y, z) || Gist::are_all_empty(gists) {
                    continue;
                }
                self.fetch_row(i64vec3(0, y + FORESIGHT as i64, z));
                let gists = gists.chunks(WORD / PIECE);
                for (word, (tiles, gists)) in tiles.chunks(WORD / PIECE).zip(gists).enumerate() {
                    let awake = tiles.iter().zip(gists).rfold(0, |bits, (&is_awake, &gist)| {
                        let may_have = is_awake & ((gist == liquid) | (gist == Gist::UNKNOWN));
                        bits << PIECE | if may_have { u64::from(whole(PIECE)) } else { 0 }
                    });
                    if awake != 0 {
                        let first = i64vec3((word * WORD) as i64, y, z);
                        let bits = survey.chart.word(self, first).still & awake;
                        seeds.extend((bits != 0).then_some((first, bits)));
                    }
                }
            }
        }
    }

    /// A body that sleeps under a deep layer must still answer to a change at the top of that.
    fn find_buried_seeds(&self, survey: &mut Survey, seeds: &mut Vec<(I64Vec3, u64)>) {
        let (stuff, extent) = (survey.chart.stuff, self.space.extent);
        let floats = |cell: I64Vec3| self.can_pass(stuff, cell) && !self.is_air(cell);
        for z in 0..extent.z {
            for y in (TILE..extent.y).step_by(TILE as usize) {
                let tiles = self.activity.row(y - 1, z).iter().zip(self.activity.row(y, z));
                let gists = self.summary.row(i64vec3(0, y - 1, z));
                for (tile, ((&above, &below), &gist)) in tiles.zip(gists).enumerate() {
                    let may_float = |other| self.traits_of(stuff).can_pass(other);
                    if !above || below || gist == Gist::EMPTY || !gist.stuff().is_none_or(may_float)
                    {
                        continue;
                    }
                    for x in (tile * PIECE..).take(self.length_of(tile)) {
                        let mut column = (y - 1..extent.y).map(|y| i64vec3(x as i64, y, z));
                        if let Some(bed) = column.find(|&cell| !floats(cell)) {
                            let first = bed.with_x((x / WORD * WORD) as i64);
                            let bits = survey.chart.word(self, first).still & 1 << (x % WORD);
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
    ) {
        let flow = self.traits_of(stuff).flow;
        let Some(highest) = surface.highest() else { return };
        surface.openings.retain(|opening| opening.first.y > highest && flow > 0);
        let Some(any) = surface.openings.first().and_then(|strip| strip.cells().next()) else {
            return;
        };
        // Any cell of it that is awake brings the whole body back in the next step.
        self.activity.rouse(any);

        let head = |y: i64| (y - highest) as u32;
        let lot = |cell: I64Vec3, heading| Lot {
            chance: self.chance(self.space.place(cell).index),
            cell: cell.as_ivec3(),
            heading,
        };
        openings.clear();
        for strip in &surface.openings {
            let odds = flow * (head(strip.first.y) + 1).min(FULL_HEAD);
            for opening in strip.cells().map(|cell| lot(cell, strip.heading)) {
                push_if(openings, opening, (opening.chance as u32 >> 16) * FULL_HEAD <= odds);
            }
        }
        let Some(lowest) = openings.iter().map(|opening| opening.cell.y).max() else { return };
        tops.clear();
        for strip in surface.tops.iter().filter(|strip| strip.first.y < lowest.into()) {
            tops.extend(strip.cells().map(|cell| lot(cell, None)));
        }
        keep_first(tops, openings.len(), |top| top.turn(top.cell.y));
        openings.sort_unstable_by_key(|opening| opening.turn(-opening.cell.y));
        let ways_in = openings.chunk_by(|one, other| one.chance == other.chance);
        for (top, ways) in
            tops.iter().zip(ways_in).take_while(|(top, ways)| top.cell.y < ways[0].cell.y)
        {
            let Lot { chance, cell: to, .. } = ways[0];
            let index = self.space.place(to.into()).index;
            let heading = ways.iter().map(|way| way.heading).min_by_key(|heading| {
                self.chance(index ^ heading.map_or(0, |heading| usize::from(heading) + 1))
            });
            let rush = (head(to.y.into()) / 2).min(MOST_STIR.into()) as u8;
            let stir = heading.flatten().map_or(0, |heading| stirred(rush, heading.into()));
            moves.push(Move { chance, from: top.cell, to, stir });
        }
    }
}
