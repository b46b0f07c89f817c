//! A stage as instructions for the [`Machine`](super::Machine), each of which works on a whole tile.
//!
//! Values that fit are kept in bytes, of which a vector holds four times as many.

mod chaining;

use std::collections::BTreeMap;

use glam::IVec3;

pub(super) use self::chaining::Tap;
use self::chaining::{Waiting, Window};
use super::{chain::Chain, lanes};
use crate::formula::{
    Binary, ChannelKind, FormulaRule, Line, Plan, Source, Stage, Step, Unary, Value,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operand {
    Constant(f32),
    /// A register, by its number.
    Floats(usize),
    Bytes(usize),
}

/// Each writes the register that comes first.
pub(super) enum Instruction {
    Load(Operand, Source, IVec3),
    /// Makes floats of bytes, or fills a register with a constant.
    Copy(Operand, Operand),
    Place(usize, usize),
    Faces(usize),
    Random(usize, u32),
    Unary(usize, Unary, usize),
    Binary(Operand, Binary, [Operand; 2]),
    If(Operand, [Operand; 3]),
    Gather(Operand, Gather),
    Chain(usize, Chain<Tap>),
}

pub(super) struct Gather {
    /// The offsets and their weights, a layer at a time.
    pub layers: Vec<Vec<(IVec3, f32)>>,
    /// Registers that hold a source with a margin, and so can be read at any of the offsets.
    pub windows: Vec<(Operand, Source)>,
    /// One more, of bytes that say which cells are not beyond a wall, if a 0 there would not give a term of 0.
    pub inside: Option<Operand>,
    pub body: Vec<Instruction>,
    pub term: Operand,
}

#[derive(Default)]
pub(super) struct Program {
    /// They are fetched first, each into the register of floats with its number.
    pub windows: Vec<Window>,
    pub instructions: Vec<Instruction>,
    /// Each is in a register, or would be once its chain had been run.
    pub results: Vec<(Operand, Option<Chain<Tap>>)>,
    pub floats: usize,
    pub bytes: usize,
    /// Whether it is for one generation only.
    pub reads_time: bool,
}

struct Compiler<'a> {
    plan: &'a Plan,
    rule: &'a FormulaRule,
    time: f32,
    program: Program,
    places: BTreeMap<Value, Operand>,
    waiting: BTreeMap<Value, Waiting>,
    /// How many more times each value is needed.
    uses: Vec<usize>,
    free: Vec<Operand>,
}

impl Operand {
    fn is_byte(self) -> bool {
        match self {
            Self::Constant(value) => f32::from(value as u8) == value,
            Self::Floats(_) => false,
            Self::Bytes(_) => true,
        }
    }
}

impl Program {
    pub(super) fn new(stage: &Stage, plan: &Plan, rule: &FormulaRule, time: f32) -> Self {
        let mut uses = vec![0; stage.values];
        let operands = stage.all_lines().flat_map(|line| line.step.operands());
        operands.chain(stage.results.iter().copied()).for_each(|Value(value)| uses[value] += 1);
        let (program, places, waiting, free) = Default::default();
        let mut compiler = Compiler { plan, rule, time, program, places, waiting, uses, free };
        compiler.open_windows(stage);
        for line in &stage.lines {
            if !compiler.chain(line) {
                let operands = line.with_inner().flat_map(|line| line.step.operands());
                operands.for_each(|value| compiler.settle(value));
                compiler.line(line);
            }
            line.step.operands().into_iter().for_each(|value| compiler.release(value));
        }
        let results = stage.results.iter().map(|&value| compiler.result(value)).collect();
        Self { results, ..compiler.program }
    }

    /// About the cells in a tile, so that the registers stay in the second cache. Smaller ones spend more on their margins.
    pub(super) fn lanes(&self) -> usize {
        (384_000 / (4 * self.floats + self.bytes).max(1)).clamp(1100, 17_500)
    }
}

impl Compiler<'_> {
    fn take(&mut self, is_bytes: bool) -> Operand {
        let found = self.free.iter().rposition(|free| free.is_byte() == is_bytes);
        found.map(|at| self.free.remove(at)).unwrap_or_else(|| {
            let Program { floats, bytes, .. } = &mut self.program;
            *(if is_bytes { &mut *bytes } else { &mut *floats }) += 1;
            if is_bytes { Operand::Bytes(*bytes - 1) } else { Operand::Floats(*floats - 1) }
        })
    }

    fn take_floats(&mut self) -> usize {
        let (Operand::Floats(register) | Operand::Bytes(register)) = self.take(false) else {
            unreachable!("no constant is ever free")
        };
        register
    }

    fn give_back(&mut self, operand: Operand) {
        match operand {
            Operand::Constant(_) => {}
            Operand::Floats(register) if register < self.program.windows.len() => {}
            _ => self.free.push(operand),
        }
    }

    fn release(&mut self, value: Value) {
        self.uses[value.0] -= 1;
        // One that went into a chain never had a register.
        if self.uses[value.0] == 0
            && let Some(&place) = self.places.get(&value)
        {
            self.give_back(place);
        }
    }

    fn emit(&mut self, instruction: Instruction) {
        self.program.instructions.push(instruction);
    }

    fn copied(&mut self, operand: Operand, is_bytes: bool) -> Operand {
        let to = self.take(is_bytes);
        self.emit(Instruction::Copy(to, operand));
        to
    }

    /// `operand`, in a register.
    fn register(&mut self, operand: Operand) -> Operand {
        if let Operand::Constant(_) = operand {
            self.copied(operand, operand.is_byte())
        } else {
            operand
        }
    }

    /// `operand` for an instruction on bytes or on floats. A copy that it needs goes into `borrowed`.
    fn suited(
        &mut self,
        operand: Operand,
        is_bytes: bool,
        takes_constant: bool,
        borrowed: &mut Vec<Operand>,
    ) -> Operand {
        match operand {
            Operand::Constant(_) if takes_constant => operand,
            Operand::Floats(_) => operand,
            Operand::Bytes(_) if is_bytes => operand,
            _ => *borrowed.push_mut(self.copied(operand, is_bytes)),
        }
    }

    fn holds_bytes(&self, source: Source) -> bool {
        match source {
            Source::Channel(channel) => {
                matches!(self.rule.channels()[channel].kind, ChannelKind::State(_))
            }
            Source::Layer(layer) => self.plan.layers[layer],
        }
    }

    fn line(&mut self, line: &Line) {
        let operands: Vec<_> =
            line.step.operands().iter().map(|value| self.places[value]).collect();
        let mut borrowed = Vec::new();
        let place = self.step(line, &operands, &mut borrowed);
        borrowed.into_iter().for_each(|copy| self.give_back(copy));
        self.places.insert(line.value, place);
    }

    fn step(&mut self, line: &Line, operands: &[Operand], borrowed: &mut Vec<Operand>) -> Operand {
        use Operand::{Constant, Floats};
        let is_bytes = line.is_byte && operands.iter().all(|operand| operand.is_byte());
        let floats = |compiler: &mut Self, instruction: &dyn Fn(usize) -> Instruction| {
            let to = compiler.take_floats();
            compiler.emit(instruction(to));
            Floats(to)
        };
        match (&line.step, operands) {
            (&Step::Constant(value), _) => Constant(value),
            (Step::Time, _) => {
                self.program.reads_time = true;
                Constant(self.time)
            }
            (&Step::Place(axis), _) => floats(self, &|to| Instruction::Place(to, axis)),
            (Step::Faces, _) => floats(self, &Instruction::Faces),
            (&Step::Random(site), _) => floats(self, &|to| Instruction::Random(to, site)),
            (&Step::Load(source), _) if let Some(window) = self.window(source, 0) => Floats(window),
            (&Step::Load(source), _) => self.load(source, IVec3::ZERO),
            (&Step::Near(source, offset), _) => self.load(source, offset),
            (&Step::Unary(function, _), &[Constant(a)]) => Constant(function.of(a.into()) as f32),
            (Step::Unary(Unary::Not, _), &[a]) => {
                self.binary(Binary::Equal, [a, Constant(0.0)], is_bytes, borrowed)
            }
            (&Step::Unary(function, _), &[a]) => {
                let Floats(a) = self.suited(a, false, false, borrowed) else {
                    unreachable!("it was copied")
                };
                floats(self, &|to| Instruction::Unary(to, function, a))
            }
            (&Step::Binary(function, ..), &[Constant(a), Constant(b)]) => {
                Constant(function.of(a.into(), b.into()) as f32)
            }
            (&Step::Binary(function, ..), &[a, b]) => {
                self.binary(function, [a, b], is_bytes, borrowed)
            }
            (Step::If(_), &[a, b, c]) => {
                let operands =
                    [a, b, c].map(|operand| self.suited(operand, is_bytes, false, borrowed));
                let to = self.take(is_bytes);
                self.emit(Instruction::If(to, operands));
                to
            }
            (Step::Gather(stencil, lines), _) => {
                let taps: Vec<_> = stencil.taps().collect();
                let layers = taps.chunk_by(|a, b| a.0.z == b.0.z).map(<[_]>::to_vec).collect();
                self.gather(layers, lines, is_bytes && !stencil.is_weighted())
            }
            (Step::Neighbour(_), _) => self.places[&line.value],
            (Step::Unary(..) | Step::Binary(..) | Step::If(_), _) => {
                unreachable!("each has its operands")
            }
        }
    }

    fn load(&mut self, source: Source, offset: IVec3) -> Operand {
        let to = self.take(self.holds_bytes(source));
        self.emit(Instruction::Load(to, source, offset));
        to
    }

    fn binary(
        &mut self,
        function: Binary,
        operands: [Operand; 2],
        is_bytes: bool,
        borrowed: &mut Vec<Operand>,
    ) -> Operand {
        let is_bytes = is_bytes && lanes::works_on_bytes(function, operands[1]);
        let operands = operands.map(|operand| self.suited(operand, is_bytes, true, borrowed));
        let to = self.take(is_bytes);
        self.emit(Instruction::Binary(to, function, operands));
        to
    }

    fn gather(
        &mut self,
        layers: Vec<Vec<(IVec3, f32)>>,
        lines: &[Line],
        sums_bytes: bool,
    ) -> Operand {
        let outer = std::mem::take(&mut self.program.instructions);
        // What the body reads again for each neighbour must outlast it.
        let (mut windows, mut held) = (Vec::new(), Vec::new());
        for line in lines {
            if let Step::Neighbour(source) = line.step {
                let window = self.take(self.holds_bytes(source));
                self.places.insert(line.value, window);
                self.uses[line.value.0] += 1;
                held.push(line.value);
                windows.push((window, source));
            }
        }
        let has_walls = self.plan.boundary.walls(self.plan.size.dimensions()).any();
        let is_plain = matches!(lines, [Line { step: Step::Neighbour(_), .. }]);
        let inside = (has_walls && !is_plain).then(|| self.take(true));
        // So must the sum, which is written while the body's own registers are in use.
        let sums = [false, true].map(|is_bytes| self.take(is_bytes));
        for line in lines {
            self.line(line);
            for value in line.step.operands() {
                if lines.iter().any(|own| own.value == value) {
                    self.release(value)
                } else {
                    held.push(value)
                }
            }
        }
        let last = lines.last().expect("a gather has a term").value;
        let (mut term, mut borrowed) = (self.places[&last], Vec::new());
        let is_bytes = sums_bytes && term.is_byte();
        term = self.suited(term, is_bytes, false, &mut borrowed);
        if let Some(inside) = inside {
            let [inside, zero] = [inside, Operand::Constant(0.0)]
                .map(|it| self.suited(it, is_bytes, false, &mut borrowed));
            let masked = *borrowed.push_mut(self.take(is_bytes));
            self.emit(Instruction::If(masked, [inside, term, zero]));
            term = masked;
        }
        let body = std::mem::replace(&mut self.program.instructions, outer);
        if !is_plain {
            self.give_back(self.places[&last]);
        }
        held.into_iter().for_each(|value| self.release(value));
        let spent = borrowed.into_iter().chain(inside).chain([sums[usize::from(!is_bytes)]]);
        spent.for_each(|register| self.give_back(register));
        let to = sums[usize::from(is_bytes)];
        self.emit(Instruction::Gather(to, Gather { layers, windows, inside, body, term }));
        to
    }
}
