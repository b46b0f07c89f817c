//! The one-dimensional games, in which each generation is a row under the last.

use cellarium_engine::Boundary;

use super::{
    board::Board,
    counting::Fates,
    fields::{Cause, Fields, Totals},
    games::Translation,
    script::{Script, any_of, near, weighted_sum},
};

/// Such as `R2,C0,M1,S1,S3,B2`.
pub(super) fn totalistic(rule: &str, board: &Board) -> Result<Translation, Cause> {
    let fields = Fields::of(rule, &["R", "C", "M", "S", "B"])?;
    let (range, middle) = (fields.number("R", 1..=10, 2)?, fields.number("M", 0..=1, 1)?);
    let (born, stays) = (fields.totals("B")?, fields.totals("S")?);
    let fates = Fates { born, stays, states: fields.states("C", 2)? };
    let about = "MCell's 1-D totalistic: a cell counts the live ones along its row.";
    let script = fates.script(about, board.colours, |script, alive| {
        let term = |x| (if x == 0 { middle } else { 1 }, near(alive, [x, 0]));
        script.define("n", weighted_sum((-range..=range).map(term)));
    });
    Ok(downwards(script, board))
}

/// Such as `R1,W6E`, which is Wolfram's rule 110 in hexadecimal.
pub(super) fn binary(rule: &str, board: &Board) -> Result<Translation, Cause> {
    let fields = Fields::of(rule, &["R", "W"])?;
    let range = fields.number("R", 1..=4, 1)?;
    let (code, most_digits) = (fields.needed("W")?.trim_start_matches('0'), 1 << (2 * range - 1));
    let digits: Option<Vec<_>> = code.chars().rev().map(|digit| digit.to_digit(16)).collect();
    let digits = digits.filter(|digits| digits.len() <= most_digits).ok_or_else(|| {
        format!("W has up to {most_digits} hexadecimal digits when the range is {range}")
    })?;
    let bits = digits.iter().flat_map(|digit| (0..4).map(move |bit| (digit >> bit) & 1 == 1));
    let living: Totals = (0..).zip(bits).filter_map(|(place, bit)| bit.then_some(place)).collect();

    let about = "MCell's 1-D binary: a cell and those beside it are the bits of n.";
    let mut script = Script::new(about, 2);
    let term = |x| (1 << (range - x), near("s", [x, 0]));
    script.define("n", weighted_sum((-range..=range).map(term)));
    script.next = any_of("n", &living);
    Ok(downwards(script, board))
}

/// Makes the next state of `script` go into the row below, for one row in each generation.
pub(super) fn downwards(mut script: Script, board: &Board) -> Translation {
    script.define("child", script.next.clone());
    script.note("Each generation fills one row. After the last comes the first again.");
    script.define("row", "y + floor(height / 2)");
    let from_above = match (board.boundary, board.size.extent().y - 1) {
        (Boundary::Torus, _) => "near(child, 0, -1)".to_owned(),
        (_, last_row) => {
            script.define("from_last_row", format!("near(child, 0, {last_row})"));
            "if(row, near(child, 0, -1), from_last_row)".to_owned()
        }
    };
    script.next = format!("if(row == (t + 1) % height, {from_above}, s)");
    Translation::Rows(script)
}
