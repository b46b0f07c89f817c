//! An isotropic or MAP rule as a small circuit, built when the rule changes.

use std::collections::HashMap;

use fearless_simd::prelude::*;

use super::{
    bits::choose,
    lanes::{CHUNK, Chunk, sweep},
};
use crate::life::non_totalistic::{SQUARES, Square};

// The first wires are constants and inputs. Each gate's output follows them, in order.
const NEVER: usize = 0;
const ALWAYS: usize = 1;
const FIRST_CELL: usize = 2;
const FIRST_GATE: usize = FIRST_CELL + 9;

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
}

/// The value of each wire, for the cells of one chunk.
#[derive(Default)]
pub(super) struct Wires(Vec<Chunk>);

impl Circuit {
    pub(super) fn of(lives: impl Fn(Square) -> bool) -> Self {
        let mut circuit = Self { gates: Vec::new(), output: NEVER };
        circuit.output =
            circuit.wire_for(&(0..SQUARES).map(lives).collect::<Vec<_>>(), &mut HashMap::new());
        circuit
    }

    /// The wire that gives `table`, which is indexed by the inputs from `FIRST_CELL` up.
    fn wire_for(&mut self, table: &[bool], built: &mut HashMap<Gate, usize>) -> usize {
        if let [constant] = table {
            return if *constant { ALWAYS } else { NEVER };
        }
        let (low, high) = table.split_at(table.len() / 2);
        let select = FIRST_CELL + low.len().ilog2() as usize;
        match (self.wire_for(low, built), self.wire_for(high, built)) {
            (low, high) if low == high => low,
            (NEVER, ALWAYS) => select,
            (low, high) => *built.entry(Gate { select, low, high }).or_insert_with_key(|&gate| {
                self.gates.push(gate);
                FIRST_GATE + self.gates.len() - 1
            }),
        }
    }

    /// Runs the gates on a few `cells` for each of the 3x3, in reading order. `wires` is only room to work in.
    #[inline(always)]
    pub(super) fn run_once(&self, cells: [[u32; 32]; 9], wires: &mut Vec<[u32; 32]>) -> [u32; 32] {
        wires.resize(FIRST_GATE + self.gates.len(), [0; 32]);
        wires[ALWAYS] = [u32::MAX; 32];
        wires[FIRST_CELL..FIRST_GATE].iter_mut().rev().zip(cells).for_each(|(wire, it)| *wire = it);
        for (wire, gate) in (FIRST_GATE..).zip(&self.gates) {
            let (known, unknown) = wires.split_at_mut(wire);
            let (select, low, high) = (known[gate.select], known[gate.low], known[gate.high]);
            for (at, bits) in unknown[0].iter_mut().enumerate() {
                *bits = low[at] ^ (select[at] & (low[at] ^ high[at]));
            }
        }
        wires[self.output]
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

    /// The inputs that hold each bit of a [`Square`].
    #[inline(always)]
    pub(super) fn square(&mut self) -> &mut [Chunk] {
        &mut self.0[FIRST_CELL..FIRST_GATE]
    }
}
