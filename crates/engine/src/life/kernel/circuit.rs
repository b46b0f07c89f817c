//! A rule as a small circuit, built when the rule changes, so that no rule needs code of its own.

use std::collections::HashMap;

use fearless_simd::prelude::*;

use super::{
    lanes::{CHUNK, Chunk, choose, sweep},
    slab::Count,
};
use crate::{
    LifeRule, Neighbourhood,
    life::table::{SQUARES, Square},
};

/// The bits of a neighbour count.
pub(super) const COUNT_BITS: usize = 5;

// The first wires are constants and inputs. Each gate's output follows them, in order.
const NEVER: usize = 0;
const ALWAYS: usize = 1;
const ALIVE: usize = 2;
const COUNT: usize = 3;
/// A circuit that reads a whole square has its nine cells there instead.
const FIRST_GATE: usize = ALIVE + 9;

/// Passes on the wire `high` where the wire `select` is set, and `low` elsewhere.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Gate {
    select: usize,
    low: usize,
    high: usize,
}

/// Says if a cell is born or survives.
///
/// It is the rule's reduced binary decision diagram, with one gate for each node.
pub(super) struct Circuit {
    gates: Vec<Gate>,
    output: usize,
    /// The cells whose count it reads, with whether the cell is alive. Without them it reads a square.
    pub(super) counted: Option<Neighbourhood>,
}

/// The value of each wire, for the cells of one chunk.
#[derive(Default)]
pub(super) struct Wires(Vec<Chunk>);

impl Circuit {
    pub(super) fn by_count(rule: LifeRule) -> Self {
        // A cube is counted from sums of whole rows, which take in the cell itself.
        let own = u8::from(rule.neighbourhood() == Neighbourhood::Cube);
        let table: Vec<bool> = (0..1 << COUNT_BITS)
            .flat_map(|sum: u8| {
                let survives =
                    sum.checked_sub(own).is_some_and(|count| rule.survival().contains(count));
                [rule.birth().contains(sum), survives]
            })
            .collect();
        Self::of_table(&table, Some(rule.neighbourhood()))
    }

    pub(super) fn by_square(lives: impl Fn(Square) -> bool) -> Self {
        Self::of_table(&(0..SQUARES).map(lives).collect::<Vec<_>>(), None)
    }

    fn of_table(table: &[bool], counted: Option<Neighbourhood>) -> Self {
        let mut circuit = Self { gates: Vec::new(), output: NEVER, counted };
        circuit.output = circuit.wire_for(table, &mut HashMap::new());
        circuit
    }

    /// The wire that gives `table`, which is indexed by the inputs from `ALIVE` up.
    fn wire_for(&mut self, table: &[bool], built: &mut HashMap<Gate, usize>) -> usize {
        if let [constant] = table {
            return if *constant { ALWAYS } else { NEVER };
        }
        let (low, high) = table.split_at(table.len() / 2);
        let select = ALIVE + low.len().ilog2() as usize;
        match (self.wire_for(low, built), self.wire_for(high, built)) {
            (low, high) if low == high => low,
            (NEVER, ALWAYS) => select,
            (low, high) => *built.entry(Gate { select, low, high }).or_insert_with_key(|&gate| {
                self.gates.push(gate);
                FIRST_GATE + self.gates.len() - 1
            }),
        }
    }

    /// Runs the gates on the inputs in `wires`, and fills `output`, which is at most a chunk.
    #[inline(always)]
    pub(super) fn run<S: Simd>(&self, simd: S, wires: &mut Wires, output: &mut [u64]) {
        // The last gate is the output, if there is any gate.
        let is_direct = output.len() == CHUNK && self.output >= FIRST_GATE;
        for (wire, gate) in (FIRST_GATE..).zip(&self.gates) {
            let (known, unknown) = wires.0.split_at_mut(wire);
            let to = [if is_direct && wire == self.output {
                &mut output[..]
            } else {
                &mut unknown[0].0
            }];
            let (select, low, high) =
                (&known[gate.select].0[..], &known[gate.low].0[..], &known[gate.high].0[..]);
            match (gate.low, gate.high) {
                (NEVER, _) => sweep(
                    simd,
                    CHUNK,
                    [select, high],
                    to,
                    #[inline(always)]
                    |[select, high]| [select & high],
                ),
                (_, NEVER) => sweep(
                    simd,
                    CHUNK,
                    [select, low],
                    to,
                    #[inline(always)]
                    |[select, low]| [!select & low],
                ),
                (_, ALWAYS) => sweep(
                    simd,
                    CHUNK,
                    [select, low],
                    to,
                    #[inline(always)]
                    |[select, low]| [select | low],
                ),
                _ => sweep(
                    simd,
                    CHUNK,
                    [select, low, high],
                    to,
                    #[inline(always)]
                    |[select, low, high]| [choose(select, low, high)],
                ),
            }
        }
        if !is_direct {
            output.copy_from_slice(&wires.0[self.output].0[..output.len()]);
        }
    }
}

impl Wires {
    pub(super) fn fit(&mut self, circuit: &Circuit) {
        self.0.resize(FIRST_GATE + circuit.gates.len(), Chunk([0; CHUNK]));
        self.0[ALWAYS] = Chunk([u64::MAX; CHUNK]);
    }

    /// The input that says which cells are alive.
    #[inline(always)]
    pub(super) fn alive(&mut self) -> &mut [u64; CHUNK] {
        &mut self.0[ALIVE].0
    }

    /// The inputs that hold each cell's count, lowest bit first.
    #[inline(always)]
    pub(super) fn count(&mut self) -> Count<'_> {
        let mut bits: Count = Default::default();
        bits.iter_mut()
            .zip(&mut self.0[COUNT..COUNT + COUNT_BITS])
            .for_each(|(bit, wire)| *bit = &mut wire.0);
        bits
    }

    /// The inputs that hold each bit of a [`Square`].
    #[inline(always)]
    pub(super) fn square(&mut self) -> &mut [Chunk] {
        &mut self.0[ALIVE..FIRST_GATE]
    }
}
