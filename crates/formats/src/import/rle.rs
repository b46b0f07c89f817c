//! RLE, with Golly's extensions, and its RLE3.

use cellarium_engine::{Boundary, Dimensions, Size};
use glam::{I64Vec3, i64vec3};

use super::{
    Draft,
    lines::{is_blank, lines, numbers, setting, strip_key, strip_word},
    picture,
};
use crate::{
    Fault, Notice, PatternError,
    error::Place,
    part::{
        Measure, Run, Visit,
        rle::{Decoder, Dialect},
    },
};

/// What Golly takes for RLE3 that gives no size or rule.
const USUAL_SIDE: i64 = 100;
const USUAL_3D_RULE: &str = "3D5..7/6";

/// A line such as `x = 3, y = 3, rule = B3/S23`.
#[derive(Default)]
pub(super) struct Header<'a> {
    /// Each is 0 unless it is given.
    extent: I64Vec3,
    pub(super) rule: Option<&'a str>,
    /// Code on the same line, as when its line ends were lost.
    code: &'a str,
}

pub(super) fn header_in(line: &str) -> Option<Header<'_>> {
    if line.starts_with(['#', '!']) || !line.contains('=') {
        return None;
    }
    let is_separator = |c: char| is_blank(c) || ",;".contains(c);
    // A selection that starts late may have missed the x.
    let starts_a_side =
        |&at: &usize| ["x", "y"].iter().any(|key| strip_key(&line[at..], key).is_some());
    let (before, mut rest) = line
        .split_at(line.match_indices(['x', 'X', 'y', 'Y']).map(|(at, _)| at).find(starts_a_side)?);
    let (mut header, mut sides) = (Header::default(), 0);
    while let Some((axis, value)) = ["x", "y", "z"]
        .iter()
        .enumerate()
        .find_map(|(axis, key)| Some((axis, strip_key(rest, key)?)))
    {
        let (number, after) = value.split_at(value.find(is_separator).unwrap_or(value.len()));
        (header.extent[axis], rest, sides) =
            (number.parse().unwrap_or(0), after.trim_start_matches(is_separator), sides + 1);
    }
    let has_code = |word: &&str| word.contains(['$', '!']);
    let code_at = rest
        .split_whitespace()
        .find(has_code)
        .map_or(rest.len(), |word| word.as_ptr().addr() - rest.as_ptr().addr());
    let (settings, code) = rest.split_at(code_at);
    let rule =
        settings.match_indices(['r', 'R']).find_map(|(at, _)| strip_word(&settings[at..], "rule"));
    let rule =
        rule.or_else(|| strip_key(before, "rule").map(|rule| rule.trim_end_matches(is_separator)));
    if rule.is_none()
        && before.contains(char::is_alphabetic)
        && settings.contains(char::is_alphabetic)
    {
        // It is a sentence that speaks of an x and a y.
        return None;
    }
    // What follows the sides is the rule even without its key, so that it is never run as Life.
    header.rule =
        Some(rule.unwrap_or(settings).trim_start_matches(['=', ':']).trim_matches(is_separator))
            .filter(|rule| !rule.is_empty());
    header.code = code;
    (sides > 1 || rule.is_some()).then_some(header)
}

/// `line` up to its `!` or a comment, and the rest of it.
fn split_code(line: &str) -> (&str, &str) {
    // A search for one character is many times faster than one for either.
    let end = line.find('!').unwrap_or(line.len());
    line.split_at(line[..end].find('#').unwrap_or(end))
}

/// Whether `line` is code, or so nearly that the rest must be a mistake.
fn is_code(line: &str) -> bool {
    let (code, rest) = split_code(line);
    // With no early exit, this is done a vector at a time.
    let is_usual =
        |byte: u8| byte.is_ascii_digit() | (byte == b'b') | (byte == b'o') | (byte == b'$');
    if code.bytes().fold(!code.is_empty(), |all, byte| all & is_usual(byte)) {
        return true;
    }
    let (mut fitting, mut all) =
        (usize::from(rest.starts_with('!')), usize::from(rest.starts_with('!')));
    for (at, byte) in code.bytes().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace()) {
        let is_prefix = || {
            matches!(byte, b'p'..=b'y')
                && matches!(code.as_bytes().get(at + 1), Some(b'A'..=b'X') | None)
        };
        fitting += usize::from(
            matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'$' | b'.' | b'/' | b'A'..=b'X')
                || is_prefix(),
        );
        all += 1;
    }
    all > 0
        && (fitting == all
            || (5 * fitting >= 3 * all && (code.contains('$') || !code.contains(' ')))
            || (code.contains('$') && !code.contains(' ')))
}

/// Whether `line` is plainly code, even with no header above it.
pub(super) fn can_begin(line: &str) -> bool {
    let (code, rest) = split_code(line);
    let is_counted = code.contains(|c: char| c.is_ascii_digit())
        && code.contains(['o', 'b', 'A'])
        && !code.contains(' ');
    let is_plain_end =
        rest == "!" && !code.is_empty() && code.chars().all(|c| "0123456789bo.ABO".contains(c));
    (code.contains('$') || is_counted || is_plain_end) && is_code(line)
}

/// The pieces of code in `body`, up to the `!`.
fn pieces(body: &str) -> impl Iterator<Item = &str> {
    lines(body).filter(|line| is_code(line)).map(|line| split_code(line).0)
}

pub(super) fn read(draft: &mut Draft) -> Result<(), PatternError> {
    let text = draft.text;

    let has_header = draft
        .lines()
        .take_while(|line| !(can_begin(line) && line.contains('$') && header_in(line).is_none()))
        .any(|line| header_in(line).is_some());
    let (mut header, mut position, mut solid, mut start) =
        (Header::default(), None, None, text.len());
    let mut above = Vec::new();
    for line in draft.lines().filter(|line| !line.is_empty()) {
        if let Some(found) = header_in(line) {
            start = if found.code.is_empty() {
                draft.offset_of(line) + line.len()
            } else {
                draft.offset_of(found.code)
            };
            header = found;
            break;
        } else if !has_header && can_begin(line) {
            start = draft.offset_of(line);
            break;
        }
        let settings = strip_word(line, "#CXRLE");
        let cube = strip_word(line, "3D").filter(|rest| {
            rest.is_empty()
                || ["version", "size", "pos"].iter().any(|key| setting(rest, key).is_some())
        });
        let Some(settings) = settings.or(cube) else {
            above.push(line);
            continue;
        };
        (solid, position) = (solid.or(cube), setting(settings, "pos").or(position));
        setting(settings, "gen").map_or(Ok(()), |generation| draft.set_generation(generation))?;
    }
    let is_solid = solid.is_some() || header.extent.z > 0;
    if let Some(rule) = header.rule {
        draft.set_rule(rule, if is_solid { Dimensions::Three } else { Dimensions::Two })?;
    }
    above.into_iter().try_for_each(|line| draft.comment(line))?;
    // A mail may have wrapped the header just before its rule.
    if let Some(next) = lines(&text[start..]).find(|line| !line.is_empty())
        && draft.take_rule(next)?
    {
        start = draft.offset_of(next) + next.len();
    }
    // A number that is longer than any run of the pattern is a date, or the like.
    if let Some(next) = lines(&text[start..]).find(|line| !line.is_empty())
        && next.parse().is_ok_and(|count: i64| (1..count).contains(&header.extent.max_element()))
    {
        draft.stray(next)?;
        start = draft.offset_of(next) + next.len();
    }
    let body = sort_body(draft, &text[start..], header.extent != I64Vec3::ZERO)?;
    if is_solid && !draft.has_rule {
        draft.set_rule(USUAL_3D_RULE, Dimensions::Three)?;
        draft.notice(Notice::RuleTaken(draft.pattern.rule.clone()));
    }
    if is_solid || draft.pattern.rule.dimensions() == Dimensions::Three {
        set_cube(draft, solid.unwrap_or_default(), header.extent)?;
    }
    let corner = corner(draft, position, header.extent)?;
    let has_capitals = draft.pattern.rule.states() == 2
        && body.contains('O')
        && pieces(body).any(|piece| piece.contains('O'));
    let dialect = if has_capitals { Dialect::Capitals } else { Dialect::Golly };
    let lines_are_rows = header.extent.y > 1
        && !body.contains('$')
        && pieces(body).nth(1).is_some()
        && pieces(body).all(picture::is_row);
    if lines_are_rows {
        draft
            .notice(Notice::Reading("the code has no `$`, so each of its lines was read as a row"));
    }
    let runs = |draft: &Draft, visit: Visit| match lines_are_rows {
        true => (0..)
            .zip(pieces(body))
            .try_for_each(|(y, row)| picture::read_row(draft, row, None, i64vec3(0, y, 0), visit)),
        false => decode(draft, pieces(body), dialect, visit),
    };
    let measure: Measure = draft.set_cells(runs, |_, _| corner)?;
    if !text[draft.offset_of(body) + body.len()..].starts_with('!')
        && measure.end.y < header.extent.y
    {
        draft.notice(Notice::Reading("the code has no closing `!`, and fewer rows than its header says, so it may have been cut off"));
    }
    Ok(())
}

/// Keeps the comments among and after the code of `rest`, and returns it up to the `!` or the next header.
fn sort_body<'a>(
    draft: &mut Draft<'a>,
    rest: &'a str,
    expects_cells: bool,
) -> Result<&'a str, PatternError> {
    let (mut lines, mut has_code) = (lines(rest), false);
    while let Some(line) = lines.next() {
        if !is_code(line) {
            if has_code && expects_cells && header_in(line).is_some() {
                keep_afterword(draft, line, lines, true)?;
                return Ok(&rest[..draft.offset_of(line) - draft.offset_of(rest)]);
            }
            draft.stray(line)?;
            continue;
        }
        let (_, after) = split_code(line);
        has_code = true;
        if line.bytes().all(|byte| byte.is_ascii_digit()) {
            draft.notice(Notice::Reading(
                "a line of the code is just a number, and was read as the count of what follows",
            ));
        }
        if let Some(afterword) = after.strip_prefix('!') {
            keep_afterword(draft, afterword, lines, expects_cells)?;
            return Ok(&rest[..draft.offset_of(after) - draft.offset_of(rest)]);
        }
        draft.stray(after)?;
    }
    if has_code || !expects_cells { Ok(rest) } else { Err(Place::Nowhere.blame(Fault::NoCells)) }
}

/// Keeps what follows the code, from the `first` piece of a line on.
fn keep_afterword<'a>(
    draft: &mut Draft,
    first: &'a str,
    lines: impl Iterator<Item = &'a str>,
    had_header: bool,
) -> Result<(), PatternError> {
    let mut is_first_pattern = true;
    for line in [first].into_iter().filter(|line| !line.is_empty()).chain(lines) {
        is_first_pattern &= header_in(line).is_none();
        if is_first_pattern && draft.take_rule(line.trim_start())? {
            continue;
        }
        if !is_first_pattern && had_header {
            draft.notice(Notice::Reading("the text has several patterns, and the first was read"));
        }
        draft.pattern.description += line.strip_prefix("#C").unwrap_or(line).trim();
        draft.pattern.description.push('\n');
    }
    Ok(())
}

/// Makes the world RLE3's cubic torus.
fn set_cube(draft: &mut Draft, settings: &str, extent: I64Vec3) -> Result<(), PatternError> {
    if let Some(version) = setting(settings, "version").filter(|&version| version != "1") {
        return Err(draft.blame(version, Fault::Line("only version 1 of RLE3 can be read")));
    }
    let size = match setting(settings, "size") {
        Some(text) => {
            let side = text.parse().map_err(|_| {
                draft.blame(text, Fault::Line("a size is one whole number, as in size=40"))
            })?;
            Size::new(&[side; 3]).map_err(|error| draft.blame(text, error))?
        }
        None => Size::new(&[extent.max_element().max(USUAL_SIDE); 3])
            .map_err(|error| Place::Nowhere.blame(error))?,
    };
    draft.pattern.rule.check_size(size).map_err(|error| Place::Nowhere.blame(error))?;
    (draft.pattern.size, draft.pattern.boundary) = (Some(size), Boundary::Torus);
    Ok(())
}

/// Where Golly puts the corner of the code.
fn corner(draft: &Draft, position: Option<&str>, extent: I64Vec3) -> Result<I64Vec3, PatternError> {
    let unreadable = |text| {
        draft.blame(
            text,
            Fault::Line("a position is whole numbers between commas, within the limit of 2^61"),
        )
    };
    Ok(match (position, draft.grid()) {
        (Some(text), _) if draft.pattern.rule.dimensions() == Dimensions::Three => {
            numbers(text).ok_or_else(|| unreadable(text))?.into()
        }
        (Some(text), _) => {
            let [x, y] = numbers(text).ok_or_else(|| unreadable(text))?;
            i64vec3(x, y, 0).saturating_add(draft.origin().extend(0))
        }
        (None, Some(grid))
            if draft.pattern.rule.dimensions() == Dimensions::Two
                && extent.truncate().min_element() > 0
                && extent.truncate().cmple(grid).all() =>
        {
            (draft.origin() - extent.truncate() / 2).extend(0)
        }
        (None, _) => I64Vec3::ZERO,
    })
}

/// Visits the runs of `pieces`, which are slices of the draft's text.
pub(super) fn decode<'a>(
    draft: &Draft,
    pieces: impl Iterator<Item = &'a str>,
    dialect: Dialect,
    visit: Visit,
) -> Result<(), PatternError> {
    let (mut decoder, mut last) = (Decoder::new(dialect), &draft.text[..0]);
    // MCell's states past the rule's are only colours.
    let states = if dialect == Dialect::MCell { u16::MAX } else { draft.pattern.rule.states() };
    for piece in pieces {
        for (at, found) in
            piece.char_indices().filter(|&(_, c)| c.is_ascii_graphic() || !is_blank(c))
        {
            let mut state = 0;
            let fed = decoder.feed(found, &mut |run| {
                state = draft.state(run.state);
                visit(Run { state, ..run });
            });
            last = &piece[at..at + found.len_utf8()];
            match fed {
                Ok(()) if draft.is_past_limit.get() => return Ok(()),
                Ok(()) if state < states => {}
                Ok(()) => draft.check_state(state).map_err(|fault| draft.blame(last, fault))?,
                Err(Fault::RleCharacter { .. }) => {
                    let fault = Fault::Line(
                        "RLE has no such character; it takes counts, b, o, state letters, $ and !",
                    );
                    return Err(draft.blame(last, fault));
                }
                Err(fault) => return Err(draft.blame(last, fault)),
            }
        }
    }
    decoder.finish(visit).map_err(|fault| draft.blame(last, fault))
}
