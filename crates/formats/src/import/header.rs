//! The line above RLE's code.

use glam::I64Vec3;

use super::lines::{is_blank, offset_in, strip_key, strip_word};

/// A line such as `x = 3, y = 3, rule = B3/S23`.
#[derive(Default)]
pub(super) struct Header<'a> {
    /// Each is 0 unless it is given.
    pub(super) extent: I64Vec3,
    pub(super) rule: Option<&'a str>,
    pub(super) generation: Option<&'a str>,
    /// Code on the same line, as when its line ends were lost.
    pub(super) code: &'a str,
}

fn is_separator(c: char) -> bool {
    is_blank(c) || ",;".contains(c)
}

/// The key and the value of a setting such as `h = -1` at the end of `text`, and what comes before it.
fn last_setting(text: &str) -> Option<(&str, &str, &str)> {
    let (keyed, value) = text.trim_end_matches(is_separator).rsplit_once('=')?;
    let (keyed, value) = (keyed.trim_end(), value.trim_start());
    let (before, key) =
        keyed.split_at(keyed.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len());
    let is_whole =
        value.strip_prefix('-').unwrap_or(value).bytes().all(|byte| byte.is_ascii_digit());
    let is_key = !key.is_empty() && (before.is_empty() || before.ends_with(is_separator));
    (is_key && is_whole && !value.is_empty() && strip_word(key, "r").is_none())
        .then_some((before, key, value))
}

pub(super) fn header_in(line: &str) -> Option<Header<'_>> {
    if line.starts_with(['#', '!']) || !line.contains('=') {
        return None;
    }
    // Text that was copied carelessly may lack the `x`.
    let starts_a_side =
        |&at: &usize| ["x", "y"].iter().any(|key| strip_key(&line[at..], key).is_some());
    let start = line.match_indices(['x', 'X', 'y', 'Y']).map(|(at, _)| at).find(starts_a_side)?;
    let (before, mut rest) = line.split_at(start);
    let (mut header, mut sides) = (Header::default(), 0);
    let keys = ["x", "y", "z"];
    while let Some((axis, value)) = (0..3).find_map(|at| Some((at, strip_key(rest, keys[at])?))) {
        let (number, after) = value.split_at(value.find(is_separator).unwrap_or(value.len()));
        header.extent[axis] = number.parse().unwrap_or(0);
        rest = after.trim_start_matches(is_separator);
        sides += 1;
    }
    // A long first row may have been wrapped before its `$`.
    let is_runs = |word: &str| {
        word.contains('o')
            && word.bytes().all(|byte| byte.is_ascii_digit() || b"bo".contains(&byte))
    };
    let has_code = |word: &&str| word.contains(['$', '!']) || is_runs(word);
    let code_at =
        rest.split_whitespace().find(has_code).map_or(rest.len(), |word| offset_in(rest, word));
    let (mut settings, code) = rest.split_at(code_at);
    // Other programs add their own, such as `h` and `v` for a place, which Golly too leaves aside.
    while let Some((before, key, value)) = last_setting(settings) {
        settings = before;
        header.generation = strip_word(key, "gen").map(|_| value).or(header.generation);
    }
    let rule =
        settings.match_indices(['r', 'R']).find_map(|(at, _)| strip_word(&settings[at..], "rule"));
    let rule =
        rule.or_else(|| strip_key(before, "rule").map(|rule| rule.trim_end_matches(is_separator)));
    let has_letters = |text: &str| text.contains(char::is_alphabetic);
    if rule.is_none() && has_letters(before) && has_letters(settings) {
        // It is a sentence that speaks of an x and a y.
        return None;
    }
    // What follows the sides is the rule even without its key, so that it is never run as Life.
    let written =
        rule.unwrap_or(settings).trim_start_matches(['=', ':']).trim_matches(is_separator);
    header.rule = Some(written).filter(|rule| !rule.is_empty());
    header.code = code;
    (sides > 1 || rule.is_some()).then_some(header)
}
