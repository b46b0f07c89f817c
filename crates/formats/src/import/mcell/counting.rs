//! The games in which a total of the neighbours decides who is born and who stays.

use std::{array, ops::RangeInclusive};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};

use super::{
    board::Board,
    fields::{Cause, Fields, Totals, list, number},
    games::Translation,
    script::{Script, any_of, look_up, near, weighted_sum},
};

/// These keep every total a whole number that a formula holds exactly.
const WEIGHTS: RangeInclusive<i32> = -256..=256;

/// A weight for each cell of a 3x3 square, in reading order.
type Square = [i32; 9];

/// What becomes of a cell, by the total `n`.
pub(super) struct Fates {
    pub(super) born: Totals,
    pub(super) stays: Totals,
    /// Those above 1 fade away.
    pub(super) states: u16,
}

impl Fates {
    /// `total` is given the name of a cell's life, and defines `n`. With no states to fade through,
    /// a cell shows its age in the board's `colours`.
    pub(super) fn script(
        &self,
        about: &'static str,
        colours: u16,
        total: impl FnOnce(&mut Script, &str),
    ) -> Script {
        let shown = if self.states > 2 { self.states } else { colours };
        let mut script = Script::new(about, shown);
        if shown > 2 {
            script.define("alive", if self.states > 2 { "s == 1" } else { "s > 0" });
        }
        total(&mut script, if shown > 2 { "alive" } else { "s" });
        self.decide(&mut script);
        script
    }

    fn decide(&self, script: &mut Script) {
        script.define("born", any_of("n", &self.born));
        script.define("stays", any_of("n", &self.stays));
        script.next = match (self.states, script.states()) {
            (2, 2) => "if(s, stays, born)".to_owned(),
            (2, colours) => {
                script.note("A live cell's state is its age, which only picks its colour.");
                format!("if(if(alive, stays, born), min(s + 1, {}), 0)", colours - 1)
            }
            (states, _) => {
                script.note("States above 1 fade away.");
                format!("if(s == 0, born, if(s == 1 and stays, 1, (s + 1) % {states}))")
            }
        };
    }

    /// `life_like`, unless cells are born among none, which in another program's file would mean
    /// Golly's emulation. MCell runs that as written, and so does a formula.
    fn or_life_like(
        &self,
        life_like: String,
        about: &'static str,
        weights: Square,
        board: &Board,
    ) -> Translation {
        if !self.born.contains(&0) {
            return Translation::LifeLike(life_like);
        }
        let total = |script: &mut Script, alive: &str| script.define("n", total(alive, weights));
        Translation::Formula(self.script(about, board.colours, total))
    }
}

/// The weighted total of `value` around a cell, in the shortest form that suits the weights.
fn total(value: &str, weights: Square) -> String {
    let [corner, side, _, _, middle, ..] = weights;
    if weights != [corner, side, corner, side, middle, side, corner, side, corner] {
        let offsets = (0..9).map(|place| near(value, [place % 3 - 1, place / 3 - 1]));
        return weighted_sum(weights.into_iter().zip(offsets));
    }
    let (all, sides) = (format!("sum({value})"), format!("sum({value}, diamond(1))"));
    weighted_sum([(corner, all), (side - corner, sides), (middle, value.to_owned())])
}

/// Such as `46789`: the counts, with the cell itself, that give a live cell.
pub(super) fn vote(rule: &str, board: &Board) -> Result<Translation, Cause> {
    let digits = rule.matches(|mark| !",/".contains(mark));
    let counts =
        digits.map(|digit| number(digit, "a count", 0..=9)).collect::<Result<Totals, _>>()?;
    let birth: String = counts.range(..9).map(i32::to_string).collect();
    let survival: String = counts.range(1..).map(|count| (count - 1).to_string()).collect();
    let fates = Fates { born: counts.clone(), stays: counts, states: 2 };
    let about = "MCell's Vote for Life: a cell counts itself with its neighbours.";
    Ok(fates.or_life_like(format!("B{birth}/S{survival}"), about, [1; 9], board))
}

/// Such as `NW3,NN2,NE3,WW2,ME0,EE2,SW3,SS2,SE3,HI0,RS3,RS5,RB4`.
pub(super) fn weighted_life(rule: &str, board: &Board) -> Result<Translation, Cause> {
    const KEYS: [&str; 12] =
        ["NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE", "HI", "RS", "RB"];
    let fields = Fields::of(rule, &KEYS)?;
    let mut weights = [1, 1, 1, 1, 0, 1, 1, 1, 1];
    for (weight, key) in weights.iter_mut().zip(KEYS) {
        *weight = fields.number(key, WEIGHTS, *weight)?;
    }
    // MCell allows no birth on 0 here, and takes a total below 0 as 0.
    let (born, stays) = (fields.totals("RB")?.split_off(&1), fields.totals("RS")?.split_off(&0));
    let needs_floor = stays.contains(&0) && weights.iter().any(|&weight| weight < 0);
    let fates = Fates { born, stays, states: fields.states("HI", 2)? };
    let about = "MCell's Weighted Life: each neighbour counts by where it is.";
    Ok(Translation::Formula(fates.script(about, board.colours, |script, alive| {
        let total = total(alive, weights);
        script.define("n", if needs_floor { format!("max(0, {total})") } else { total });
    })))
}

/// Such as `WeightedGen,C5,SW0;2;1;0;1,PW1;1;1;1;1;1;1;1,RS4;5,RB6`.
pub(super) fn weighted_generations(rule: &str, _: &Board) -> Result<Translation, Cause> {
    let fields = Fields::of(rule, &["WEIGHTEDGEN", "C", "SW", "PW", "RS", "RB"])?;
    let states = fields.states("C", 2)?;
    let mut by_state = list(fields.needed("SW")?, "a weight", WEIGHTS)?;
    by_state.resize(states.into(), 0);
    let mut by_place =
        fields.get("PW").map_or(Ok(vec![1; 8]), |weights| list(weights, "a weight", WEIGHTS))?;
    if by_place.len() != 8 {
        return Err(format!("PW has 8 weights, not {}", by_place.len()));
    }
    by_place.insert(4, 0);
    // What lies past a wall weighs as an empty cell does, and to a formula it is 0.
    let empty = by_state[0];
    by_state.iter_mut().for_each(|weight| *weight -= empty);
    let total = total("weight", array::from_fn(|place| by_place[place]));

    let about = "MCell's Weighted Generations: each neighbour counts by its state and its place.";
    let mut script = Script::new(about, states);
    script.define("weight", look_up("s", &by_state));
    match empty * by_place.iter().sum::<i32>() {
        0 => script.define("n", total),
        among_none => script.define("n", format!("{among_none} + {total}")),
    }
    Fates { born: fields.totals("RB")?, stays: fields.totals("RS")?, states }.decide(&mut script);
    Ok(Translation::Formula(script))
}

/// Such as `C0,NN,S3babbabbabba3b,B7ab3aba3b`, with a fate for each arrangement of the neighbours.
pub(super) fn general_binary(rule: &str, board: &Board) -> Result<Translation, Cause> {
    let fields = Fields::of(rule, &["C", "NM", "NN", "S", "B"])?;
    let (weights, arrangements) = match fields.get("NN") {
        Some(_) => ([0, 1, 0, 8, 0, 2, 0, 4, 0], 16),
        None => ([128, 1, 2, 64, 0, 4, 32, 16, 8], 256),
    };
    let chosen = |key| chosen_arrangements(fields.needed(key)?, arrangements);
    let fates = Fates { born: chosen("B")?, stays: chosen("S")?, states: fields.states("C", 2)? };
    let about =
        "MCell's General binary: the neighbours, clockwise from the top, are the bits of n.";
    Ok(fates.or_life_like(map_rule(&fates, weights), about, weights, board))
}

/// The places of the `b`s in runs such as `3ab`, among the first `arrangements`.
fn chosen_arrangements(runs: &str, arrangements: i32) -> Result<Totals, Cause> {
    let (mut chosen, mut place) = (Totals::new(), 0);
    for run in runs.split_inclusive(['A', 'B']) {
        let length = match run.strip_suffix(['A', 'B']) {
            None => return Err("S and B are runs of a and b, such as 3ab".to_owned()),
            Some("") => 1,
            Some(length) => number(length, "the length of a run", 1..=256)?,
        };
        let end = arrangements.min(place + length);
        chosen.extend((place..end).filter(|_| run.ends_with('B')));
        place = end;
    }
    Ok(chosen)
}

/// `fates` as a MAP rule, whose bits are numbered by a 3x3 square, from its highest bit down.
fn map_rule(fates: &Fates, weights: Square) -> String {
    let mut bits = [0_u8; 64];
    for square in 0..512 {
        let is_alive = |place: usize| square & (256 >> place) != 0;
        let total: i32 = (0..9).filter(|&place| is_alive(place)).map(|place| weights[place]).sum();
        let lives = if is_alive(4) { &fates.stays } else { &fates.born }.contains(&total);
        bits[square / 8] |= u8::from(lives) << (7 - square % 8);
    }
    format!("MAP{}/{}", STANDARD_NO_PAD.encode(bits), fates.states)
}
