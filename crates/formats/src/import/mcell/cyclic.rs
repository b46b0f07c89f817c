//! Cyclic automata, and the Greenberg-Hastings model.

use super::{
    board::Board,
    fields::{Cause, Fields},
    games::Translation,
    script::Script,
};

/// Such as `R2/T4/C5/NM/GH`.
pub(super) fn read(rule: &str, _: &Board) -> Result<Translation, Cause> {
    let fields = Fields::of(rule, &["R", "T", "C", "NM", "NN", "GH"])?;
    let (range, states) = (fields.number("R", 1..=10, 1)?, fields.states("C", 3)?);
    let thresholds = [1, 4 * range * (range + 1)];
    let threshold = fields.number("T", thresholds[0]..=thresholds[1], 3)?;
    let shape = format!("{}({range})", if fields.get("NN").is_some() { "diamond" } else { "cube" });
    let is_excitable = fields.get("GH").is_some();

    let about = if is_excitable {
        "Greenberg-Hastings, from MCell: a cell at rest fires when enough around it do, and then goes through every state."
    } else {
        "MCell's Cyclic CA: a cell takes the state after its own when enough around it have that."
    };
    let mut script = Script::new(about, states);
    script.slider("threshold", threshold, thresholds);
    script.define("successor", format!("(s + 1) % {states}"));
    script.next = if is_excitable {
        format!("if(s > 0 or sum(s == 1, {shape}) >= threshold, successor, 0)")
    } else {
        script.define("n", format!("sum(s == own.successor, {shape})"));
        "if(n >= threshold, successor, s)".to_owned()
    };
    Ok(Translation::Formula(script))
}
