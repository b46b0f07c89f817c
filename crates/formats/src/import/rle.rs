//! RLE, with Golly's extensions, and its RLE3.

use cellarium_engine::{Dimensions, MemoryLimit, Plane, WorldError};
use glam::{I64Vec3, i64vec3};

pub(super) use super::header::{Header, header_in};
use super::{
    Draft,
    lines::{is_blank, lines, numbers, setting, strip_word, untagged},
    picture, rle3, several,
};
use crate::{
    Fault, Notice, PatternError,
    part::{
        Visit,
        rle::{Decoder, Dialect},
    },
};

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
    let mut all = usize::from(rest.starts_with('!'));
    let mut fitting = all;
    for (at, byte) in code.bytes().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace()) {
        let is_prefix = || {
            matches!(byte, b'p'..=b'y')
                && matches!(code.as_bytes().get(at + 1), Some(b'A'..=b'X') | None)
        };
        fitting += usize::from(
            matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'z' | b'$' | b'.' | b'/' | b'A'..=b'X')
                || is_prefix(),
        );
        all += 1;
    }
    let (has_rows, has_spaces) = (code.contains('$'), code.contains(' '));
    let mostly_fits = 5 * fitting >= 3 * all;
    all > 0
        && (fitting == all
            || (mostly_fits && (has_rows || !has_spaces))
            || (has_rows && !has_spaces))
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

/// Whether `line` is a row of marks, which may be the last.
fn is_row(line: &str) -> bool {
    picture::is_row(line.trim_end_matches('!')) && !line.starts_with("#O ")
}

/// Whether what follows a header is a picture, and not code.
fn are_rows(rest: &str) -> bool {
    let body = &rest[..rest.find('!').unwrap_or(rest.len())];
    !body.contains('$')
        && lines(body).filter(|line| is_row(line)).nth(1).is_some()
        && lines(body).all(|line| is_row(line) || !is_code(line))
}

/// Whether `letter` has no meaning in Golly's RLE. Some collections mark live cells with those.
fn is_other_letter(letter: char) -> bool {
    matches!(letter, 'a' | 'c'..='n' | 'z')
}

/// The code of a pattern, and what the lines around it say of how to read it.
#[derive(Clone, Copy)]
struct Body<'a> {
    text: &'a str,
    /// As the header gives it.
    extent: I64Vec3,
    corner: I64Vec3,
    dialect: Dialect,
    is_solid: bool,
    lines_are_rows: bool,
}

impl Body<'_> {
    fn runs(&self, draft: &Draft, visit: Visit) -> Result<(), PatternError> {
        if !self.lines_are_rows {
            return decode(draft, pieces(self.text), self.dialect, visit);
        }
        let mut rows = (0..).zip(lines(self.text).filter(|line| is_row(line)));
        rows.try_for_each(|(y, row)| picture::read_row(draft, row, None, i64vec3(0, y, 0), visit))
    }
}

/// Takes all but the cells into `draft`, and finds those.
fn read_head<'a>(draft: &mut Draft<'a>) -> Result<Body<'a>, PatternError> {
    let text = draft.text;

    let begins_code = |line| can_begin(line) && line.contains('$') && header_in(line).is_none();
    let mut head = draft.lines().take_while(|&line| !begins_code(line));
    let has_header = head.any(|line| header_in(line).is_some());
    let (mut header, mut position, mut solid, mut start) =
        (Header::default(), None, None, text.len());
    let mut above = Vec::new();
    for line in draft.lines().filter(|line| !line.is_empty()) {
        if let Some(found) = header_in(line) {
            let code = if found.code.is_empty() { &line[line.len()..] } else { found.code };
            start = draft.offset_of(code);
            header = found;
            break;
        } else if !has_header && can_begin(line) {
            start = draft.offset_of(line);
            break;
        }
        let settings = strip_word(line, "#CXRLE");
        let cube = rle3::settings_in(line);
        let Some(settings) = settings.or(cube) else {
            above.push(line);
            continue;
        };
        (solid, position) = (solid.or(cube), setting(settings, "pos").or(position));
        setting(settings, "gen").map_or(Ok(()), |generation| draft.set_generation(generation))?;
    }
    let is_solid = solid.is_some() || header.extent.z > 0;
    if is_solid {
        draft.dimensions = Dimensions::Three;
    }
    draft.take_extras(above.iter().copied())?;
    if let Some(rule) = header.rule {
        draft.set_remarked_rule(rule)?;
    }
    header.generation.map_or(Ok(()), |generation| draft.set_generation(generation))?;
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
    let lines_are_rows = header.extent.y > 1 && are_rows(&text[start..]);
    let is_cells = if lines_are_rows { is_row } else { is_code };
    let body = sort_body(draft, &text[start..], is_cells, header.extent != I64Vec3::ZERO)?;
    if is_solid && !draft.has_rule {
        draft.set_rule(rle3::USUAL_RULE, Dimensions::Three)?;
        draft.notice(Notice::RuleTaken(draft.pattern.rule.clone()));
    }
    if is_solid || draft.pattern.rule.dimensions() == Dimensions::Three {
        rle3::set_cube(draft, solid.unwrap_or_default(), header.extent)?;
    }
    let corner = corner(draft, position, header.extent)?;
    let has_capitals = draft.pattern.rule.states() == 2
        && body.contains('O')
        && pieces(body).any(|piece| piece.contains('O'));
    let dialect = if has_capitals { Dialect::Capitals } else { Dialect::Golly };
    Ok(Body { text: body, extent: header.extent, corner, dialect, is_solid, lines_are_rows })
}

/// At least what share of `limit` the cells in `start`, the beginning of a file, take. It only counts
/// their blocks of 64 by 64, and stops once those are too many.
pub(crate) fn share_of_limit(start: &str, limit: MemoryLimit) -> Result<f64, WorldError> {
    let mut draft = Draft::new(start, limit);
    let Ok(body) = read_head(&mut draft) else { return Ok(0.0) };
    // Runs come in reading order, so a block that lies after the last one counted is a new one.
    let (mut blocks, mut latest, most) = (0, (i64::MIN, 0), Plane::most_blocks(2, limit));
    // Any fault is reported when the whole file is read. Here it may come of the cut.
    _ = body.runs(&draft, &mut |run| {
        let cells = run.cells.moved(body.corner);
        let (first, last) = (cells.corner >> 6_u8, (cells.end().x - 1) >> 6);
        if run.state > 0 && (first.y, last) > latest {
            let from = if first.y == latest.0 { first.x.max(latest.1 + 1) } else { first.x };
            (blocks, latest) = (blocks + u128::from(last.abs_diff(from)) + 1, (first.y, last));
            draft.is_past_limit.set(blocks > most);
        }
    });
    Plane::admit(blocks, 2, limit).map(|()| blocks as f64 / most.max(1) as f64)
}

pub(super) fn read(draft: &mut Draft) -> Result<(), PatternError> {
    let found @ Body { text: body, extent, corner, is_solid, lines_are_rows, .. } =
        read_head(draft)?;
    let has_other_letters = |code: &str| code.contains(is_other_letter);
    if !lines_are_rows && has_other_letters(body) && pieces(body).any(has_other_letters) {
        draft.notice(Notice::Reading(
            "the code has other small letters than b and o, and they were read as live cells",
        ));
    }
    if lines_are_rows {
        draft
            .notice(Notice::Reading("the code has no `$`, so each of its lines was read as a row"));
    }
    let measure = draft.set_cells(|draft, visit| found.runs(draft, visit), |_, _| corner)?;
    let end = draft.offset_of(body) + body.len();
    let is_closed = draft.text[end..].starts_with('!');
    if measure.live.is_none() && (extent != I64Vec3::ZERO || !is_closed) {
        let is_live_code = |line: &&str| can_begin(line) && line.contains(['o', 'A']);
        let is_elsewhere =
            |line: &&str| line.starts_with(['#', '!']) || draft.offset_of(line) > end;
        let mut remarks = draft.lines().filter(is_elsewhere).map(|line| untagged(line).1);
        if let Some(code) = remarks.find(is_live_code) {
            return Err(draft.refuse(
                code,
                "the only live cells are these, which are in a comment or after the closing `!`",
            ));
        }
    }
    if is_solid {
        rle3::stand_upright(draft, body)?;
    }
    if !is_closed && measure.end.y < extent.y {
        draft.notice(Notice::Reading("the code has no closing `!`, and fewer rows than its header says, so it may have been cut off"));
    }
    Ok(())
}

/// Keeps the comments among and after the code of `rest`, and returns it up to the `!` or the next header.
fn sort_body<'a>(
    draft: &mut Draft<'a>,
    rest: &'a str,
    is_cells: fn(&str) -> bool,
    expects_cells: bool,
) -> Result<&'a str, PatternError> {
    let (mut lines, mut has_code) = (lines(rest), false);
    while let Some(line) = lines.next() {
        if !is_cells(line) {
            if has_code && header_in(line).is_some() {
                keep_afterword(draft, line, lines)?;
                return Ok(&rest[..draft.offset_of(line) - draft.offset_of(rest)]);
            }
            draft.stray(line)?;
            continue;
        }
        let from_closing = &line[line.find('!').unwrap_or(line.len())..];
        let after = if is_row(line) { from_closing } else { split_code(line).1 };
        has_code = true;
        if line.bytes().all(|byte| byte.is_ascii_digit()) {
            draft.notice(Notice::Reading(
                "a line of the code is just a number, and was read as the count of what follows",
            ));
        }
        if let Some(afterword) = after.strip_prefix('!') {
            keep_afterword(draft, afterword, lines)?;
            return Ok(&rest[..draft.offset_of(after) - draft.offset_of(rest)]);
        }
        draft.stray(after)?;
    }
    if has_code || !expects_cells { Ok(rest) } else { Err(Fault::NoCells.into()) }
}

/// Keeps what follows the code, from the `first` piece of a line on.
fn keep_afterword<'a>(
    draft: &mut Draft,
    first: &'a str,
    lines: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), PatternError> {
    let lines = [first.trim_start()].into_iter().filter(|line| !line.is_empty()).chain(lines);
    // A header with no code after it is this pattern's own, out of its place.
    let has_another = lines.clone().any(|line| can_begin(line) && line.contains(['$', '!']))
        || lines.clone().filter_map(header_in).any(|header| !header.code.is_empty());
    if has_another {
        draft.notice(several::NOTICE);
    }
    for line in lines {
        if !has_another && draft.take_rule(line)? {
            continue;
        }
        draft.pattern.description += line.strip_prefix("#C").unwrap_or(line).trim();
        draft.pattern.description.push('\n');
    }
    Ok(())
}

/// Where Golly puts the corner of the code.
fn corner(draft: &Draft, position: Option<&str>, extent: I64Vec3) -> Result<I64Vec3, PatternError> {
    let cause = "a position is whole numbers between commas, within the limit of 2^61";
    let unreadable = |text| draft.refuse(text, cause);
    let is_solid = draft.pattern.rule.dimensions() == Dimensions::Three;
    let sides = extent.truncate();
    Ok(match (position, draft.grid()) {
        (Some(text), _) if is_solid => numbers(text).ok_or_else(|| unreadable(text))?.into(),
        (Some(text), _) => {
            let [x, y] = numbers(text).ok_or_else(|| unreadable(text))?;
            i64vec3(x, y, 0).saturating_add(draft.origin().extend(0))
        }
        (None, Some(grid)) if !is_solid && sides.min_element() > 0 && sides.cmple(grid).all() => {
            (draft.origin() - sides / 2).extend(0)
        }
        (None, _) if let Some(corridor) = draft.pattern.boundary.corridor() => {
            let room = corridor.area().extent;
            let is_centred = sides.min_element() > 0 && sides.cmple(room).all();
            let own = glam::UVec2::from(corridor.sides()).as_i64vec2();
            (-if is_centred { sides } else { own } / 2).extend(0)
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
        // Elsewhere, a letter is more likely to be part of a word than a cell.
        let has_words = piece.contains(' ')
            || !piece.contains(|c: char| c.is_ascii_digit() || "$z".contains(c));
        let marks = piece.char_indices().filter(|&(_, c)| c.is_ascii_graphic() || !is_blank(c));
        for (at, found) in marks {
            let mut state = 0;
            let is_other = !has_words && states == 2 && is_other_letter(found);
            let fed = decoder.feed(if is_other { 'o' } else { found }, &mut |run| {
                state = run.state;
                visit(run);
            });
            last = &piece[at..at + found.len_utf8()];
            match fed.map(|()| state) {
                Ok(_) if draft.is_past_limit.get() => return Ok(()),
                Ok(state) if state < states => {}
                Ok(state) => draft.check_state(state).map_err(|fault| draft.blame(last, fault))?,
                Err(Fault::RleCharacter { .. }) => {
                    let cause =
                        "RLE has no such character; it takes counts, b, o, state letters, $ and !";
                    return Err(draft.refuse(last, cause));
                }
                Err(fault) => return Err(draft.blame(last, fault)),
            }
        }
    }
    decoder.finish(visit).map_err(|fault| draft.blame(last, fault))
}
