//! Rules that change blocks of 2x2 cells as a whole.

use super::{
    board::Board,
    fields::{Cause, Fields, list},
    games::Translation,
    script::{Script, look_up},
};

/// Such as `MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15`: what each of the 16 blocks becomes.
pub(super) fn read(rule: &str, board: &Board) -> Result<Translation, Cause> {
    let table = list(Fields::of(rule, &["M", "D"])?.needed("D")?, "a block", 0..=15)?;
    if table.len() != 16 {
        return Err(format!("D has 16 blocks, not {}", table.len()));
    }
    let about = "MCell's Margolus: cells change in blocks of 2x2, whose grid shifts by one cell each way in every generation.";
    let mut script = Script::new(about, board.states());
    script.define("right", "(x + floor(width / 2) + t) % 2");
    script.define("lower", "(y + floor(height / 2) + t) % 2");
    script.note("A block's cells count 1, 2, 4 and 8, in reading order.");
    script.define("bit", "if(lower, 4, 1) * if(right, 2, 1)");
    let has_walls = board.states() > 2;
    if has_walls {
        script.note("A state above 1 is a wall, and holds its block still.");
    }
    script.define("share", if has_walls { "if(s > 1, 16, s * bit)" } else { "s * bit" });
    script.define("pair", "share + if(right, near(share, -1, 0), near(share, 1, 0))");
    script.define("block", "pair + if(lower, near(pair, 0, -1), near(pair, 0, 1))");
    script.define("changed", look_up("block", &table));
    let own_bit = "floor(changed / bit) % 2";
    script.next = if has_walls { format!("if(block >= 16, s, {own_bit})") } else { own_bit.into() };
    Ok(Translation::Formula(script))
}
