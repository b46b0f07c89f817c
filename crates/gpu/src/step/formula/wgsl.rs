//! Writes a stage of a formula in WGSL.
//!
//! The text is made of fixed words and the numbers of values. A formula's names are gone by now,
//! and its constants go in the table.

use std::fmt::Write;

use cellarium_engine::{
    ChannelKind,
    formula::{Binary, Line, Source, Stage, Step, Unary, Value},
};
use glam::IVec3;

/// Where each channel and layer of a world is, and the words that its kernels read as `table`.
pub(super) struct Table {
    pub words: Vec<i32>,
    channels: Vec<ChannelKind>,
    cells: u32,
}

/// Where a stage puts its results.
#[derive(Clone, Copy)]
pub(super) enum Target<'a> {
    Layer(usize),
    Channels(&'a [ChannelKind]),
}

impl Table {
    pub(super) fn new(channels: Vec<ChannelKind>, cells: u32) -> Self {
        // `fenced` reads this 0.
        Self { words: vec![0], channels, cells }
    }

    pub(super) fn end(&self) -> i32 {
        self.words.len() as i32
    }

    /// Adds `word`, and returns where it is.
    pub(super) fn word(&mut self, word: i32) -> i32 {
        self.words.push(word);
        self.end() - 1
    }

    pub(super) fn number(&mut self, number: f32) -> i32 {
        self.word(number.to_bits() as i32)
    }

    pub(super) fn offset(&mut self, offset: IVec3) -> i32 {
        offset.to_array().map(|along| self.word(along))[0]
    }

    fn first_word(&self, kinds: &[ChannelKind], channel: usize) -> i32 {
        kinds[..channel].iter().map(|kind| kind.words(self.cells.into()) as i32).sum()
    }

    /// A source of floats, as `float_at` takes it.
    pub(super) fn floats(&self, source: Source) -> i32 {
        match source {
            Source::Channel(channel) => -1 - self.first_word(&self.channels, channel),
            Source::Layer(layer) => layer as i32 * self.cells as i32,
        }
    }

    /// The value of `source` in the cell at `index`.
    fn read(&mut self, source: Source, index: &str) -> String {
        let (function, first) = match source {
            Source::Channel(channel) => {
                let is_state = matches!(self.channels[channel], ChannelKind::State(_));
                (
                    if is_state { "state_at" } else { "field_at" },
                    self.first_word(&self.channels, channel),
                )
            }
            Source::Layer(_) => ("layer_at", self.floats(source)),
        };
        format!("{function}(table[{}], {index})", self.word(first))
    }
}

fn unary(function: Unary, Value(a): Value) -> String {
    match function {
        Unary::Negate => format!("-v{a}"),
        Unary::Not => format!("f32(!is_true(v{a}))"),
        Unary::Abs => format!("abs(v{a})"),
        Unary::Floor => format!("floor(v{a})"),
        Unary::Round => format!("rounded(v{a})"),
        Unary::Sqrt => format!("root(v{a})"),
        Unary::Exp => format!("unless_nan(exp(v{a}), v{a}, v{a})"),
        Unary::Log => format!("unless_nan(logarithm(v{a}), v{a}, v{a})"),
        Unary::Sin => format!("sin(within_a_turn(v{a}))"),
        Unary::Cos => format!("cos(within_a_turn(v{a}))"),
        // Some drivers overflow on the way to 1.
        Unary::Tanh => format!("unless_nan(tanh(clamp(v{a}, -15.0, 15.0)), v{a}, v{a})"),
    }
}

fn binary(function: Binary, Value(a): Value, Value(b): Value) -> String {
    // Otherwise a compiler could take `a / a` for 1, and `a - a` for 0.
    let b = if a == b { format!("fenced(v{b})") } else { format!("v{b}") };
    let both = format!("v{a}, {b}");
    match function {
        Binary::Add => format!("v{a} + {b}"),
        Binary::Subtract => format!("v{a} - {b}"),
        Binary::Multiply => format!("v{a} * {b}"),
        Binary::Divide => format!("divided({both})"),
        Binary::FloorDivide => format!("long_division({both}).x"),
        Binary::Remainder => format!("long_division({both}).y"),
        Binary::Power => format!("unless_nan(power({both}), {both})"),
        Binary::Min => format!("unless_nan(min({both}), {both})"),
        Binary::Max => format!("unless_nan(max({both}), {both})"),
        Binary::Less => format!("compared(v{a} < {b}, {both})"),
        Binary::AtMost => format!("compared(v{a} <= {b}, {both})"),
        Binary::Equal => format!("compared(v{a} == {b}, {both})"),
        Binary::Unequal => format!("1.0 - compared(v{a} == {b}, {both})"),
        Binary::And => format!("f32(is_true(v{a}) & is_true({b}))"),
        Binary::Or => format!("f32(is_true(v{a}) | is_true({b}))"),
    }
}

/// The code for `lines`. The taps of their gathers go into `late`, to follow all that has a fixed place in the table.
fn statements(
    lines: &[Line],
    table: &mut Table,
    late: &mut Vec<(i32, Vec<(IVec3, f32)>)>,
) -> String {
    let mut code = String::new();
    for Line { value: Value(value), step, .. } in lines {
        let made = match *step {
            Step::Constant(number) => format!("number({})", table.number(number)),
            Step::Time => "job.args.time".to_owned(),
            Step::Place(axis) => format!("f32(cell[{axis}] - job.args.size[{axis}] / 2)"),
            Step::Faces => "faces(cell)".to_owned(),
            Step::Random(site) => format!("random(index, {site}u)"),
            Step::Load(source) => table.read(source, "index"),
            Step::Near(source, offset) => {
                let at = table.offset(offset);
                table.read(source, &format!("index_at(cell + offset({at}))"))
            }
            Step::Neighbour(source) => table.read(source, "other"),
            Step::Unary(function, a) => unary(function, a),
            Step::Binary(function, a, b) => binary(function, a, b),
            Step::If([Value(a), Value(b), Value(c)]) => {
                format!("select(v{c}, v{b}, is_true(v{a}))")
            }
            Step::Gather(ref stencil, ref lines) => {
                let ends = [0; 2].map(|word| table.word(word))[0];
                late.push((ends, stencil.taps().collect()));
                let (body, term) = (statements(lines, table, late), lines[lines.len() - 1].value.0);
                let _ = write!(
                    code,
                    "var sum{value} = 0.0;\n\
                     for (var tap = table[{ends}]; tap < table[{ends} + 1]; tap += 4) {{\n\
                     let other = index_at(cell + offset(tap));\n{body}\
                     sum{value} += select(number(tap + 3) * v{term}, 0.0, other < 0);\n}}\n"
                );
                format!("sum{value}")
            }
        };
        let _ = writeln!(code, "let v{value} = fenced({made});");
    }
    code
}

/// The cells that each thread of a stage takes.
pub(super) fn cells_a_thread(target: Target) -> u32 {
    let is_state = |kind: &ChannelKind| matches!(kind, ChannelKind::State(_));
    if matches!(target, Target::Channels(kinds) if kinds.iter().any(is_state)) { 4 } else { 1 }
}

/// What `formula.wgsl` leaves to be written out. `table` must be the stage's own.
pub(super) fn written_out(stage: &Stage, target: Target, table: &mut Table) -> String {
    let (mut late, mut words, mut flush) = (Vec::new(), String::new(), String::new());
    let mut code = statements(&stage.lines, table, &mut late);
    for (result, &Value(value)) in stage.results.iter().enumerate() {
        let (first, kind) = match target {
            Target::Layer(layer) => (table.floats(Source::Layer(layer)), None),
            Target::Channels(kinds) => (table.first_word(kinds, result), Some(kinds[result])),
        };
        let first = table.word(first);
        code += &match kind {
            None => format!("written[table[{first}] + index] = bitcast<u32>(v{value});\n"),
            Some(ChannelKind::Field(rest)) => {
                format!(
                    "written[table[{first}] + index] = as_field(v{value}, number({}));\n",
                    table.number(rest)
                )
            }
            Some(ChannelKind::State(states)) => {
                words += &format!("var<private> word{result}: u32;\n");
                flush += &format!("written[table[{first}] + thread] = word{result};\n");
                format!(
                    "word{result} |= as_state(v{value}, number({}), index);\n",
                    table.number((states - 1).into())
                )
            }
        };
    }
    for (ends, taps) in late {
        table.words[ends as usize] = table.end();
        taps.into_iter()
            .for_each(|(offset, weight)| _ = (table.offset(offset), table.number(weight)));
        table.words[ends as usize + 1] = table.end();
    }
    format!(
        "const CELLS = {};\n{words}fn evaluate(cell: vec3i, index: i32) {{\n{code}}}\nfn flush(thread: i32) {{\n{flush}}}\n",
        cells_a_thread(target)
    )
}
