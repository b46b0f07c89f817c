//! A rule as a `@TABLE`: the first transition that matches a cell gives its next state.
//!
//! Neither symmetries nor variables are spelt out. A mask for each cell and state rules most
//! transitions out at once, and the few that are left are tried in order.

use super::{Around, CENTRE, symmetry::Symmetry};

/// A transition has at most ten entries, and a bound variable takes two or more.
const MOST_BOUND: usize = 5;

/// The states of a variable.
#[derive(Default)]
pub(super) struct Choice {
    in_order: Vec<u8>,
    bits: [u64; 4],
}

impl Choice {
    pub(super) fn add(&mut self, state: u8) {
        if !self.has(state) {
            self.in_order.push(state);
            self.bits[usize::from(state / 64)] |= 1 << (state % 64);
        }
    }

    pub(super) fn add_all(&mut self, other: &Self) {
        if self.bits.iter().zip(other.bits).any(|(own, more)| more & !own != 0) {
            other.in_order.iter().for_each(|&state| self.add(state));
        }
    }

    pub(super) fn in_order(&self) -> &[u8] {
        &self.in_order
    }

    fn has(&self, state: u8) -> bool {
        self.bits[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }
}

/// What a transition asks of one cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entry {
    State(u8),
    /// Any state of this choice.
    Any(u32),
    /// The state that this one of the transition's bound variables has.
    Bound(u8),
}

pub(super) struct Transition {
    /// The cell, its neighbours and its next state.
    entries: Box<[Entry]>,
    /// The choice of each variable that is written twice or more, and so is one state throughout.
    /// Golly tries them like the digits of a counter, of which these are the slowest first.
    bound: Box<[u32]>,
}

impl Transition {
    pub(super) fn new(entries: Vec<Entry>, bound: Vec<u32>) -> Self {
        Self { entries: entries.into(), bound: bound.into() }
    }

    fn inputs(&self) -> &[Entry] {
        &self.entries[..self.entries.len() - 1]
    }
}

pub(super) struct Transitions {
    all: Vec<Transition>,
    choices: Vec<Choice>,
    neighbours: &'static [usize],
    symmetry: Symmetry,
    states: usize,
    /// For each cell of an [`Around`] and each state, a bit for every transition that may allow it there.
    allowed: Vec<u64>,
}

type Binding = [u8; MOST_BOUND];

impl Transitions {
    pub(super) fn new(
        states: u16,
        neighbours: &'static [usize],
        symmetry: Symmetry,
        choices: Vec<Choice>,
        all: Vec<Transition>,
    ) -> Self {
        let (states, words) = (usize::from(states), all.len().div_ceil(64));
        let mut table = Self { all, choices, neighbours, symmetry, states, allowed: Vec::new() };
        let mut allowed = vec![0; 9 * states * words];
        for (number, transition) in table.all.iter().enumerate() {
            for (cell, bits) in table.states_allowed_by(transition).into_iter().enumerate() {
                for (first, mut left) in (0..).step_by(64).zip(bits) {
                    while left != 0 {
                        let state = first + left.trailing_zeros() as usize;
                        allowed[(cell * states + state) * words + number / 64] |=
                            1 << (number % 64);
                        left &= left - 1;
                    }
                }
            }
        }
        table.allowed = allowed;
        table
    }

    /// The states that each cell could have in a match, in some image of `transition`.
    fn states_allowed_by(&self, transition: &Transition) -> [[u64; 4]; 9] {
        let mut allowed = [[0; 4]; 9];
        let mut allow = |cell: usize, entry: Entry| {
            let choice = match entry {
                Entry::State(state) => {
                    return allowed[cell][usize::from(state / 64)] |= 1 << (state % 64);
                }
                Entry::Any(choice) => choice,
                Entry::Bound(number) => transition.bound[usize::from(number)],
            };
            let more = self.choices[choice as usize].bits;
            allowed[cell].iter_mut().zip(more).for_each(|(bits, more)| *bits |= more);
        };
        allow(CENTRE, transition.entries[0]);
        for (place, &entry) in transition.inputs()[1..].iter().enumerate() {
            match &self.symmetry {
                Symmetry::Images(images) => images.iter().for_each(|it| allow(it[place], entry)),
                Symmetry::Permute => self.neighbours.iter().for_each(|&cell| allow(cell, entry)),
            }
        }
        allowed
    }

    pub(super) fn next(&self, around: Around) -> u8 {
        let words = self.all.len().div_ceil(64);
        let mask = |cell: usize, word: usize| {
            self.allowed[(cell * self.states + usize::from(around[cell])) * words + word]
        };
        for word in 0..words {
            let narrowed = |left, &cell: &usize| left & mask(cell, word);
            let mut left = self.neighbours.iter().fold(mask(CENTRE, word), narrowed);
            while left != 0 {
                let transition = &self.all[64 * word + left.trailing_zeros() as usize];
                if let Some(next) = self.outcome(transition, around, &mut [0; MOST_BOUND], 0) {
                    return next;
                }
                left &= left - 1;
            }
        }
        around[CENTRE]
    }

    /// What `transition` gives under the first binding that matches, of those that begin as `binding` does up to `bound`.
    fn outcome(
        &self,
        transition: &Transition,
        around: Around,
        binding: &mut Binding,
        bound: usize,
    ) -> Option<u8> {
        // A variable that is not yet bound may be any of its states, so a dead end shows early.
        let fits = |entry: Entry, cell: usize| match entry {
            Entry::State(state) => around[cell] == state,
            Entry::Any(choice) => self.choices[choice as usize].has(around[cell]),
            Entry::Bound(number) => match usize::from(number) {
                number if number < bound => around[cell] == binding[number],
                number => self.choices[transition.bound[number] as usize].has(around[cell]),
            },
        };
        let (&centre, neighbours) = transition.inputs().split_first()?;
        let matches = fits(centre, CENTRE)
            && match &self.symmetry {
                Symmetry::Images(images) => images.iter().any(|image| {
                    neighbours.iter().zip(image).all(|(&entry, &cell)| fits(entry, cell))
                }),
                Symmetry::Permute => pairs_off(neighbours, self.neighbours, fits),
            };
        match (matches, transition.bound.get(bound), *transition.entries.last()?) {
            (false, ..) | (_, None, Entry::Any(_)) => None,
            (_, None, Entry::State(state)) => Some(state),
            (_, None, Entry::Bound(number)) => Some(binding[usize::from(number)]),
            (_, Some(&choice), _) => {
                let present = self.choices[choice as usize].in_order.iter();
                present.filter(|state| around.contains(state)).find_map(|&state| {
                    binding[bound] = state;
                    self.outcome(transition, around, binding, bound + 1)
                })
            }
        }
    }
}

/// Whether each of `entries` can be given one of `cells` that it `fits`, and no cell to two.
fn pairs_off(entries: &[Entry], cells: &[usize], fits: impl Fn(Entry, usize) -> bool) -> bool {
    /// Finds `entry` a cell, and if that is taken, finds its holder another.
    fn seat(
        entry: usize,
        wishes: &[u8; 8],
        holders: &mut [Option<usize>; 8],
        asked: &mut u8,
    ) -> bool {
        while let open @ 1.. = wishes[entry] & !*asked {
            let cell = open.trailing_zeros() as usize;
            *asked |= 1 << cell;
            if holders[cell].is_none_or(|holder| seat(holder, wishes, holders, asked)) {
                holders[cell] = Some(entry);
                return true;
            }
        }
        false
    }
    let (mut wishes, mut holders) = ([0; 8], [None; 8]);
    entries.iter().enumerate().all(|(number, &entry)| {
        wishes[number] = cells.iter().rfold(0, |all, &cell| all << 1 | u8::from(fits(entry, cell)));
        seat(number, &wishes, &mut holders, &mut 0)
    })
}
