//! Picks the reader of a game's rule, and makes a pattern of what that gives.

use cellarium_engine::{Dimensions, FormulaRule, Rule};

use super::{
    Draft,
    board::Board,
    counting, cyclic,
    diversities::{self, Stream},
    fields::Cause,
    margolus, named, rows,
    script::Script,
    settings, tables, take_comments,
};
use crate::PatternError;

/// What a rule of MCell's comes to.
pub(super) enum Translation {
    /// A life-like rule, as we write it.
    LifeLike(String),
    Formula(Script),
    /// A formula that draws each generation of a line of cells under the last.
    Rows(Script),
}

/// Takes the rule in capitals, with no spaces.
type Reader = fn(&str, &Board) -> Result<Translation, Cause>;

const GAMES: [(&str, Reader); 13] = [
    ("Vote for Life", counting::vote),
    ("Weighted Life", counting::weighted_life),
    ("Weighted Generations", counting::weighted_generations),
    ("General binary", counting::general_binary),
    ("Rules table", tables::rules_table),
    ("Neumann binary", tables::neumann_binary),
    ("Cyclic CA", cyclic::read),
    ("1-D totalistic", rows::totalistic),
    ("1-D binary", rows::binary),
    ("Margolus", margolus::read),
    ("Special rules", named::read),
    ("User DLL", named::read),
    (RULELESS_GAME, |_, _| Ok(Translation::Formula(named::wireworld()))),
];

/// Other programs write this as a game, though to MCell it is one of the special rules.
const RULELESS_GAME: &str = "WireWorld";

/// The letters and digits of a game's name, less any plural, since people write it in several ways.
fn essence(game: &str) -> String {
    let letters = game.trim_end_matches(['s', 'S']).chars().filter(char::is_ascii_alphanumeric);
    letters.map(|letter| letter.to_ascii_lowercase()).collect()
}

/// The rule, which may be split over many lines.
fn joined_rule(draft: &Draft) -> Result<String, Cause> {
    let marks = settings(draft, "#RULE").flat_map(str::chars).filter(|mark| !mark.is_whitespace());
    let rule: String = marks.take(FormulaRule::LONGEST + 1).collect();
    if rule.len() > FormulaRule::LONGEST {
        return Err(format!("a rule has a limit of {} bytes", FormulaRule::LONGEST));
    }
    Ok(rule.to_ascii_uppercase())
}

pub(super) fn read(draft: &mut Draft, game: &str) -> Result<(), PatternError> {
    let wanted = essence(game);
    let Some(&(name, reader)) = GAMES.iter().find(|(name, _)| essence(name) == wanted) else {
        return Err(draft.refuse_rule(game, "MCell has no game of that name"));
    };
    let written = match settings(draft, "#RULE").next() {
        Some(rule) => rule,
        None if name == RULELESS_GAME => game,
        None => return Err(draft.refuse_rule(game, "this game of MCell's needs a #RULE line")),
    };
    let board = Board::of(draft)?;
    let refusal = |cause| draft.refuse_rule(written, format!("in MCell's game {name}, {cause}"));
    let translation = joined_rule(draft).and_then(|rule| reader(&rule, &board)).map_err(refusal)?;
    let at_top = matches!(translation, Translation::Rows(_));
    let (rule, stream) = match translation {
        Translation::LifeLike(text) => (text.parse::<Rule>().map_err(|it| it.to_string()), None),
        Translation::Formula(script) | Translation::Rows(script) => {
            let stream = Stream::of(draft, script.states())?;
            let formula = FormulaRule::read(&script.text(stream.as_ref()), Dimensions::Two);
            let cause = |fault| format!("this is too much for a formula: {fault}");
            (formula.map(Rule::Formula).map_err(|error| cause(error.fault)), stream)
        }
    };
    (draft.pattern.rule, draft.has_rule) = (rule.map_err(refusal)?, true);
    if diversities::active(draft).count() > usize::from(stream.is_some()) {
        draft.notice(diversities::LEFT_OUT);
    }
    take_comments(draft)?;
    board.lay(draft, at_top)
}
