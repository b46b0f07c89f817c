//! Finds a rule among the words of a header or a comment.

use cellarium_engine::{Dimensions, Reading, Rule, RuleError, RuleFault};

use super::lines::{offset_in, strip_key, strip_word, untagged};

/// What parts a rule from a remark about it.
const BEFORE_A_REMARK: [&str; 8] = ["(", "[", " - ", " – ", " — ", "#", " //", "; "];
/// A remark with one of these in it changes the rule, so it can't be passed over.
const QUALIFIERS: [&str; 10] =
    ["hex", "neumann", "triang", "state", "3d", "range", "radius", "history", "super", "alternat"];
/// More words than any rule's name has.
const SENTENCE: usize = 4;
/// More settings than any header has before its rule.
const SETTINGS: usize = 16;

/// Reads a file's rule, unless it needs a file of its own.
pub(super) fn read(text: &str, dimensions: Dimensions) -> Result<Reading, RuleError> {
    let reading = match dimensions {
        Dimensions::Two => Rule::read_flat(text),
        Dimensions::Three => Rule::read_in_line(text, dimensions),
    };
    // The parser takes a remark for more of the rule, and would blame some letter of it.
    reading.map_err(|error| match text.split_once(char::is_whitespace) {
        Some((rule, rest))
            if starts_with_digit(rest.trim_start())
                && !rest.contains('/')
                && !rule.contains(':')
                && is_spelled(unquoted(rule)) =>
        {
            RuleError { fault: RuleFault::SpacedNumber, ..error }
        }
        _ => error,
    })
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// Whether a number next to `rule`, which is a word of `text`, could be one of its counts.
fn may_go_on(text: &str, rule: &str) -> bool {
    let (before, after) = text.split_at(offset_in(text, rule));
    let after = &after[rule.len()..];
    let neighbour = |word: &&str| !word.is_empty();
    if words(before).filter(neighbour).last().is_some_and(starts_with_digit) {
        return true;
    }
    let Some(next) = words(after).find(neighbour).filter(|word| starts_with_digit(word)) else {
        return false;
    };
    let is_year = next.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
    let has_word = after.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 2);
    // Nobody writes some counts of a list side by side, and then another apart.
    let is_packed = rule.bytes().rev().take_while(u8::is_ascii_digit).count() > 1
        && !rule.contains([',', '-', '.']);
    let is_past_lists = rule.matches('/').count() > 1
        || rule.ends_with(|c: char| c.is_ascii_uppercase() && !"BS".contains(c));
    !(is_year || (has_word && (is_packed || is_past_lists) && !rule.contains(':')))
}

fn is_rule(text: &str) -> bool {
    read(text, Dimensions::Two).is_ok() || read(text, Dimensions::Three).is_ok()
}

/// Whether `text` is a rule that is spelled out, and not just a name or a number.
pub(super) fn is_spelled(text: &str) -> bool {
    let has_lists =
        text.contains(['/', ',']) || (text.starts_with(['B', 'b']) && text.contains(['S', 's']));
    ((has_lists && text.contains(|c: char| c.is_ascii_digit())) || text.starts_with("MAP"))
        && is_rule(text)
}

/// As [`is_spelled`], but digits alone could be a date.
fn is_lettered(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && is_spelled(text)
}

fn unquoted(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "\"'`“”.,;".contains(c))
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| c.is_whitespace() || "()[]".contains(c)).map(unquoted)
}

/// The rule in a text such as `B36/S23 (HighLife)`, or else all of the text.
pub(super) fn without_remark(text: &str) -> &str {
    if let Some(whole) = [text, unquoted(text)].into_iter().find(|whole| is_rule(whole)) {
        return whole;
    }
    let remark_at = BEFORE_A_REMARK.iter().filter_map(|mark| text.find(mark)).min();
    let (head, remark) = text.split_at(remark_at.unwrap_or(text.len()));
    let (head, lower) = (unquoted(head), text.to_lowercase());
    let mut spelled = words(text).filter(|word| is_spelled(word));
    let is_prose = |word: &str| !word.contains(['/', '|', ':']);
    let is_in_prose = |rule| words(text).all(|word| word == rule || is_prose(word));
    match (spelled.next(), spelled.next()) {
        _ if QUALIFIERS.iter().any(|word| lower.contains(word)) => text,
        _ if is_spelled(head) => head,
        (Some(rule), None) if is_in_prose(rule) && !may_go_on(text, rule) => rule,
        _ if !remark.contains('/') && is_rule(head) => head,
        _ => text,
    }
}

/// The rule that a line gives, if it is not cells: as `#r X`, `rule = X`, `Rule X`, just `B36/S23`,
/// or at the end of something like a header.
pub(super) fn rule_in(line: &str) -> Option<&str> {
    let (letter, text) = untagged(line);
    let plainly = match letter {
        Some(letter) => "RrU".contains(letter).then_some(text),
        None => strip_key(text, "rule"),
    };
    let after_a_side = |(at, _)| {
        let follows_number = text[..at].ends_with(|c: char| c.is_ascii_digit());
        keyed(text[at + 1..].trim_start()).filter(|_| follows_number)
    };
    let bare = || {
        let is_likely = text.contains(['/', ',']) || text.starts_with("MAP");
        let rule = is_likely.then(|| without_remark(text))?;
        let is_set_apart = text.starts_with(rule) || text.ends_with(&format!("({rule})"));
        (is_set_apart && is_lettered(rule)).then_some(rule)
    };
    (plainly.map(without_remark))
        .or_else(|| keyed(text))
        .or_else(|| text.match_indices([',', ';']).take(SETTINGS).find_map(after_a_side))
        .or_else(bare)
}

/// What follows the key `rule`, unless that is a sentence. One that is no rule is then refused.
fn keyed(text: &str) -> Option<&str> {
    if let Some(rule) = strip_word(text, "the rule is ").map(without_remark) {
        return is_rule(rule).then_some(rule);
    }
    let keyed = ["rule", "rulestring"].iter().find_map(|key| strip_key(text, key));
    let rule = without_remark(keyed.or_else(|| strip_word(text, "rule "))?);
    let length = rule.split_whitespace().count();
    let is_meant = length == 1 || rule.contains('/') || (keyed.is_some() && length < SENTENCE);
    (length > 0 && (is_meant || is_rule(rule))).then_some(rule)
}

/// Whether `text` spells out some other rule than `rule`.
pub(super) fn mentions_another(text: &str, rule: &Rule) -> bool {
    words(text)
        .any(|word| is_lettered(word) && word.parse::<Rule>().is_ok_and(|other| other != *rule))
}
