//! The special rules and user DLLs whose definitions are published. A file gives only their names.

use super::{
    board::Board,
    fields::{Cause, Fields},
    games::Translation,
    rows,
    script::Script,
};

/// A name. MCell's Java applet has a short one too, with any states and increment: `RUG,C64,I1`.
pub(super) fn read(rule: &str, board: &Board) -> Result<Translation, Cause> {
    let (name, settings) = rule.split_once(',').unwrap_or((rule, ""));
    let tuned = |about, usual_states, usual_increment| -> Result<Script, Cause> {
        let fields = Fields::of(settings, &["C", "I"])?;
        let mut script = Script::new(about, fields.states("C", usual_states)?);
        let increment = fields.number("I", 0..=255, usual_increment)?;
        script.slider("increment", increment, [0, increment.max(32)]);
        Ok(script)
    };
    Ok(Translation::Formula(match name.replace('_', "").as_str() {
        "WIREWORLD" => wireworld(),
        "RUG" => {
            let about = "Rug: a cell takes the mean of its neighbours, and a little more.";
            above_mean(tuned(about, 64, 1)?, "sum(s) / 8")
        }
        "DIGITALINKBLOTS" | "DIB" => {
            let about = "Digital Inkblots: a cell takes the mean of nine, and a little more.";
            above_mean(tuned(about, 256, 3)?, "(sum(s) + s) / 9")
        }
        "AURORA" => {
            let about = "Aurora: a cell takes the mean of three in its row, and a little more.";
            let mean = "(near(s, -1, 0) + s + near(s, 1, 0)) / 3";
            return Ok(rows::downwards(above_mean(tuned(about, 16, 1)?, mean), board));
        }
        "HODGE" | "HOD" => {
            let about = "Hodge: cells catch an illness, grow worse, and then recover at once.";
            hodge(tuned(about, 32, 5)?)
        }
        "GREENHAST" | "GRH" => reversible_greenberg_hastings(),
        _ => {
            return Err("a rule is a program, and a file has only its name. Those that open are WireWorld, Rug, Digital Inkblots, Aurora, Hodge and GreenHast".to_owned());
        }
    }))
}

pub(super) fn wireworld() -> Script {
    let about = "WireWorld: 1 is an electron's head, 2 is its tail, and 3 is wire.";
    let mut script = Script::new(about, 4);
    script.define("heads", "sum(s == 1)");
    script.define("sparks", "heads == 1 or heads == 2");
    script.next = "if(s == 3, if(sparks, 1, 3), if(s, s + 1, 0))".to_owned();
    script
}

fn above_mean(mut script: Script, mean: &str) -> Script {
    script.next = format!("(floor({mean}) + increment) % {}", script.states());
    script
}

fn hodge(mut script: Script) -> Script {
    let worst = script.states() - 1;
    script.define("n", "sum(s)");
    script.define("caught", "if(n < increment, 0, if(n < 100, 2, 3))");
    script.define("worse", "(floor(n / 8) + increment) % 256");
    script.next = format!("if(s == {worst}, 0, min(if(s, worse, caught), {worst}))");
    script
}

fn reversible_greenberg_hastings() -> Script {
    let about = "GreenHast: Greenberg-Hastings, made reversible by taking away the state before.";
    let mut script = Script::new(about, 16);
    script.define("now", "s % 4");
    script.define("before", "floor(s / 4)");
    script.define("plain", "if(now == 0, sum(now == 1, diamond(1)) > 0, 2 * (now == 1))");
    script.next = "(plain - before) % 3 + 4 * now".to_owned();
    script
}
