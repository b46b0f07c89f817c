//! The games whose rule lists a next state for every case.

use super::{
    board::Board,
    fields::{Cause, MOST_STATES, number},
    games::Translation,
    script::{Script, any_of, look_up, near, places, weighted_sum},
};

/// A state's row has an entry for each count from 0 to 9.
const ROW: usize = 10;

/// Three switches and then the rows, such as `1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1`.
pub(super) fn rules_table(rule: &str, board: &Board) -> Result<Translation, Cause> {
    let entries: Vec<_> = rule.split_terminator(',').collect();
    let [shape, middle, odd, entries @ ..] = &entries[..] else {
        return Err("a rule is three switches and then a table, with commas between".to_owned());
    };
    let is_moore = number(shape, "the neighbourhood", 1..=2)? == 1;
    let counts_itself = number(middle, "the second switch", 0..=1)? == 1;
    let odd_states_fire = number(odd, "the third switch", 0..=1)? == 1;
    let state = |entry: &&str| number(entry, "a state", 0..=i32::from(MOST_STATES) - 1);
    let mut table = entries.iter().map(state).collect::<Result<Vec<_>, _>>()?;
    let rows = table.len().div_ceil(ROW).max(1);
    if rows > MOST_STATES.into() {
        return Err(format!("a table has a limit of {MOST_STATES} rows of {ROW}"));
    }
    table.resize(rows * ROW, 0);
    // MCell keeps empty space empty, whatever the table says.
    table[0] = 0;
    let highest = table.iter().copied().max().unwrap_or(0) as u16;

    let about = "MCell's Rules table: a cell goes by its state and by how many around it fire.";
    let mut script = Script::new(about, board.states().max(highest + 1).max(rows as u16));
    script.define("fires", if odd_states_fire { "s % 2" } else { "s == 1" });
    let around = if is_moore { "sum(fires)" } else { "sum(fires, diamond(1))" };
    script.define("n", if counts_itself { format!("{around} + fires") } else { around.into() });
    let highest_count = if is_moore { 8 } else { 4 } + usize::from(counts_itself);
    let outcomes = table.chunks(ROW).map(|row| look_up("n", &row[..=highest_count]));
    let mut lines: Vec<_> = places(outcomes).into_iter().filter(|line| line.0 != "0").collect();
    lines.sort_by(|a, b| a.1.cmp(&b.1));
    let lines: String = (lines.iter())
        .map(|(outcome, states)| format!("\n    if({}, {outcome}, 0),", any_of("s", states)))
        .collect();
    script.note("Only one line applies to a cell. A state with none becomes 0.");
    script.next = if lines.is_empty() { "0".to_owned() } else { format!("max({lines}\n    0)") };
    Ok(Translation::Formula(script))
}

/// The number of states, and then a digit for each arrangement of a cell and the four beside it.
pub(super) fn neumann_binary(rule: &str, _: &Board) -> Result<Translation, Cause> {
    let mut digits = rule.matches(|_| true);
    let states = number(digits.next().unwrap_or_default(), "the first digit", 2..=4)?;
    let state = |digit| number(digit, "a state", 0..=states - 1);
    let table = digits.map(state).collect::<Result<Vec<_>, _>>()?;
    let (needed, found) = (states.pow(5), table.len());
    if found != needed as usize {
        return Err(format!("{states} states need {needed} more digits, not {found}"));
    }
    let about = "MCell's Neumann binary: a cell and the four beside it, clockwise from the top, are the digits of n.";
    let mut script = Script::new(about, states as u16);
    let cells = [[0, 0], [0, -1], [1, 0], [0, 1], [-1, 0]].map(|offset| near("s", offset));
    script.define("n", weighted_sum((0..5).rev().map(|place| states.pow(place)).zip(cells)));
    script.next = look_up("n", &table);
    Ok(Translation::Formula(script))
}
