//! Writes the text of a formula. Nothing from a file reaches it but numbers.

use std::collections::BTreeMap;

use super::{diversities::Stream, fields::Totals};

/// Longer lines are broken before an `or` or a `+`.
const WIDTH: usize = 72;

/// A formula whose cells hold one state, `s`.
pub(super) struct Script {
    about: &'static str,
    states: u16,
    /// The lines that `next` needs.
    lines: Vec<String>,
    /// The state in the next generation.
    pub(super) next: String,
}

impl Script {
    /// `about` becomes the first comment, which describes the rule wherever it is shown.
    pub(super) fn new(about: &'static str, states: u16) -> Self {
        Self { about, states, lines: Vec::new(), next: "s".to_owned() }
    }

    pub(super) fn states(&self) -> u16 {
        self.states
    }

    pub(super) fn note(&mut self, comment: &'static str) {
        self.lines.extend(commented(comment));
    }

    pub(super) fn define(&mut self, name: &'static str, value: impl AsRef<str>) {
        self.lines.push(format!("let {name} = {}", value.as_ref()));
    }

    pub(super) fn slider(&mut self, name: &'static str, value: i32, [low, high]: [i32; 2]) {
        self.lines.push(format!("slider {name} = {value} in {low}..{high} step 1"));
    }

    pub(super) fn text(self, stream: Option<&Stream>) -> String {
        let channel = if stream.is_some() { "cell" } else { "s" };
        let mut lines: Vec<_> = commented(self.about).collect();
        lines.push(format!("state {channel} of {}", self.states));
        if let Some(stream) = stream {
            lines.extend(commented("Before each step, a stream is fed into one cell."));
            lines.push(format!("let s = {}", stream.fed_into(channel)));
        }
        lines.extend(self.lines);
        lines.push(format!("next {channel} = {}", self.next));
        lines.iter().flat_map(|line| line.lines()).map(folded).collect::<Vec<_>>().join("\n")
    }
}

fn commented(comment: &str) -> impl Iterator<Item = String> {
    textwrap::wrap(comment, WIDTH - 2).into_iter().map(|line| format!("# {line}"))
}

fn folded(line: &str) -> String {
    let breaks = line.match_indices(' ').map(|(at, _)| at);
    let breaks = breaks.filter(|&at| [" or ", " + "].iter().any(|it| line[at..].starts_with(it)));
    let indent = line.len() - line.trim_start().len() + 3;
    // A long table is easier to read with each of its entries on a line of its own.
    let is_table = line.len() > WIDTH && line.contains(" or ");
    let (mut text, mut start, mut column) = (String::new(), 0, 0);
    for end in breaks.chain([line.len()]) {
        let is_entry = is_table && line[start..].starts_with(" + ");
        if is_entry || (column > indent && column + end - start > WIDTH) {
            text += &format!("\n{:indent$}", "");
            column = indent;
        }
        text += &line[start..end];
        (column, start) = (column + end - start, end);
    }
    text
}

/// A test of whether `name` is one of `totals`.
pub(super) fn any_of(name: &str, totals: &Totals) -> String {
    let totals = Vec::from_iter(totals);
    let test = |run: &[&i32]| match run {
        [low, _, .., high] if run.len() == totals.len() => {
            vec![format!("{name} >= {low} and {name} <= {high}")]
        }
        [low, _, .., high] => vec![format!("({name} >= {low} and {name} <= {high})")],
        _ => run.iter().map(|total| format!("{name} == {total}")).collect(),
    };
    let tests: Vec<_> = totals.chunk_by(|&&a, &&b| a + 1 == b).flat_map(test).collect();
    if tests.is_empty() { "0".to_owned() } else { tests.join(" or ") }
}

/// The sum of some values, each times its weight.
pub(super) fn weighted_sum(terms: impl IntoIterator<Item = (i32, String)>) -> String {
    let mut sum = String::new();
    for (weight, value) in terms.into_iter().filter(|&(weight, _)| weight != 0) {
        sum += match (sum.is_empty(), weight < 0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        sum += &if weight.abs() == 1 { value } else { format!("{} * {value}", weight.abs()) };
    }
    if sum.is_empty() { "0".to_owned() } else { sum }
}

/// The places in `table` of each of its entries.
pub(super) fn places<T: Ord>(table: impl IntoIterator<Item = T>) -> BTreeMap<T, Totals> {
    let mut places = BTreeMap::<T, Totals>::new();
    for (place, entry) in (0..).zip(table) {
        places.entry(entry).or_default().insert(place);
    }
    places
}

/// The entry of `table` at the place `name`, which must lie within it.
pub(super) fn look_up(name: &str, table: &[i32]) -> String {
    let places = places(table.iter().copied());
    if places.len() == 1 {
        return table[0].to_string();
    }
    weighted_sum(places.iter().map(|(&entry, at)| (entry, format!("({})", any_of(name, at)))))
}

/// `value` in the cell at an offset.
pub(super) fn near(value: &str, [x, y]: [i32; 2]) -> String {
    if [x, y] == [0, 0] { value.to_owned() } else { format!("near({value}, {x}, {y})") }
}
