//! Xlife's files, and the two formats that come from them: Life 1.05, which is blocks of rows, and
//! Life 1.06, which is a list of points.

use std::collections::HashMap;

use cellarium_engine::Dimensions;
use glam::{I64Vec2, I64Vec3};

use super::{
    Draft,
    lines::{lines, numbers, offset_in, strip_word, tagged},
    picture, rle, several,
};
use crate::{
    Fault, PatternError,
    part::{Run, Span, Visit, rle::Dialect},
};

const HEADER: &str = "#Life 1.0";
/// The most text that includes may add up to. A few lines can double it at every level.
const MOST_INCLUDED: usize = 64 << 20;
const DEEPEST: usize = 64;

/// The kind of a line, with the part of it that is still to be read.
#[derive(Clone, Copy)]
enum Item<'a> {
    /// `#P`, with the corner of the rows that follow.
    Picture(&'a str),
    /// `#R` or `#A`, with what the points that follow count from.
    Points(&'a str),
    /// `#D`: each point counts from the one before.
    Steps,
    /// `#M`: RLE follows.
    Coded,
    /// `#B`, with the name of a block that is drawn only where it is included.
    Begin(&'a str),
    End,
    Include(&'a str),
    Point(&'a str),
    Row(&'a str),
    Code(&'a str),
    Other(&'a str),
}

/// Whether `line` begins rows or points.
pub(super) fn is_section(line: &str) -> bool {
    let is_placed = |rest: &str| rest.is_empty() || numbers::<2>(rest).is_some();
    tagged(line).is_some_and(|(letter, rest)| "PpRA".contains(letter) && is_placed(rest))
}

/// Whether `line` begins a block or includes one.
pub(super) fn is_structure(line: &str) -> bool {
    tagged(line).is_some_and(|(letter, rest)| {
        let mut words = rest.split_whitespace();
        let is_number = |word: &str| word.parse::<i64>().is_ok();
        "BI".contains(letter) && words.next().is_some() && words.all(is_number)
    })
}

pub(super) fn has_includes(text: &str) -> bool {
    lines(text).any(|line| is_structure(line) && line.starts_with("#I"))
}

/// `line` without a remark at its end.
fn bare(line: &str) -> &str {
    line.split_once(" #").map_or(line, |(cells, _)| cells)
}

/// Whether `line` is a point, or so nearly that the rest must be a mistake.
fn is_point(line: &str) -> bool {
    let line = bare(line);
    let is_numeric = |c: char| c.is_ascii_digit() || c.is_whitespace() || "+-,−–;.()[]".contains(c);
    line.contains(|c: char| c.is_ascii_digit()) && line.chars().all(is_numeric)
}

/// Under a `#Life` header, the letters that only Xlife has are comments.
fn items(text: &str, is_xlife: bool) -> impl Iterator<Item = Item<'_>> {
    lines(text).scan(false, move |is_coded, line| {
        let item = match tagged(line) {
            Some(('P' | 'p', place)) => Item::Picture(place),
            Some((_, place)) if is_section(line) => Item::Points(place),
            Some(('D', "")) if is_xlife => Item::Steps,
            Some(('M', "")) if is_xlife => Item::Coded,
            Some(('E', _)) if is_xlife => Item::End,
            Some(('B', name)) if is_xlife => Item::Begin(name),
            Some(('I', what)) if is_xlife => Item::Include(what),
            _ if line.is_empty() || line.starts_with('#') => return Some(Item::Other(line)),
            _ if *is_coded => return Some(Item::Code(line)),
            _ if is_point(line) => Item::Point(bare(line)),
            _ if picture::is_nearly_row(line) => Item::Row(line),
            _ => Item::Other(line),
        };
        *is_coded = matches!(item, Item::Coded);
        Some(item)
    })
}

/// Where a block's axes point, and where its origin is.
#[derive(Clone, Copy)]
struct Placing {
    across: I64Vec2,
    down: I64Vec2,
    origin: I64Vec2,
}

impl Placing {
    const NONE: Self = Self { across: I64Vec2::X, down: I64Vec2::Y, origin: I64Vec2::ZERO };

    fn turn(self, offset: I64Vec2) -> I64Vec2 {
        let along = |axis: I64Vec2, length| axis.saturating_mul(I64Vec2::splat(length));
        along(self.across, offset.x).saturating_add(along(self.down, offset.y))
    }

    fn place(self, cell: I64Vec2) -> I64Vec2 {
        self.origin.saturating_add(self.turn(cell))
    }

    fn then(self, inner: Self) -> Self {
        let [across, down] = [inner.across, inner.down].map(|axis| self.turn(axis));
        Self { across, down, origin: self.place(inner.origin) }
    }

    fn run(self, run: Run) -> Run {
        let [first, last] = [run.cells.corner, run.cells.end() - 1]
            .map(|cell| self.place(cell.truncate()).extend(0));
        let cell = |corner| Span { corner, extent: I64Vec3::ONE };
        Run { cells: cell(first).union(cell(last)), ..run }
    }
}

struct File<'a> {
    is_xlife: bool,
    /// The text between each `#B` and its `#E`.
    blocks: HashMap<&'a str, &'a str>,
}

pub(super) fn read(draft: &mut Draft) -> Result<(), PatternError> {
    several::keep_first_under(draft, HEADER);
    let is_xlife = !draft.lines().any(|line| strip_word(line, HEADER).is_some());
    let (text, mut file) = (draft.text, File { is_xlife, blocks: HashMap::new() });
    for item in items(text, is_xlife) {
        match item {
            Item::Begin(name) => {
                let body = &text[draft.offset_of(name) + name.len()..];
                let is_end = |line: &&str| matches!(tagged(line), Some(('E' | 'B', _)));
                let end = lines(body).find(is_end).filter(|line| line.starts_with("#E"));
                let cause = "this block has no `#E` to end it, so the file may be cut short";
                let end = end.ok_or_else(|| draft.refuse(name, cause))?;
                file.blocks.entry(name).or_insert(&body[..offset_in(body, end)]);
            }
            Item::Code(line) => {
                if let Some(rule) = rle::header_in(line).and_then(|header| header.rule) {
                    draft.set_rule(rule, Dimensions::Two)?;
                }
            }
            Item::Other(line) => match tagged(line) {
                _ if strip_word(line, HEADER).is_some() => {}
                Some(('N', "")) => draft.set_rule("B3/S23", Dimensions::Two)?,
                Some(('R', rule)) => draft.set_remarked_rule(rule)?,
                _ => draft.stray(line)?,
            },
            _ => {}
        }
    }
    if draft.pattern.rule.dimensions() == Dimensions::Three {
        return Err(Fault::Line("these places are 2D, and the rule is 3D").into());
    }
    file.included_bytes(draft, text, 0, &mut HashMap::new())?;
    let runs = |draft: &Draft, visit: Visit| file.runs(draft, text, Placing::NONE, visit);
    let measure = draft.set_cells(runs, |draft, _| draft.origin().extend(0))?;
    if measure.live.is_none() && !file.blocks.is_empty() {
        return Err(Fault::Line(
            "this file only defines blocks; add a line such as `#I :name` for each that is wanted",
        )
        .into());
    }
    Ok(())
}

impl<'a> File<'a> {
    /// The items of `text` that are not inside a block.
    fn drawn<'t>(&self, text: &'t str) -> impl Iterator<Item = Item<'t>> + use<'t> {
        let mut is_inside = false;
        items(text, self.is_xlife).filter(move |item| {
            is_inside = matches!(item, Item::Begin(_)) || (is_inside && !matches!(item, Item::End));
            !is_inside
        })
    }

    /// The block and the placing of `#I :name x y turns flip delay`. It is flipped before it is turned.
    fn included(&self, draft: &Draft, what: &str) -> Result<(&'a str, Placing), PatternError> {
        let refuse = |cause| draft.refuse(what, cause);
        let mut words = what.split_whitespace();
        let name = words.next().and_then(|name| name.strip_prefix(':')).ok_or_else(|| {
            refuse("this includes another file, and only one is read; load it in Xlife and save it whole")
        })?;
        let block =
            self.blocks.get(name).ok_or_else(|| refuse("the file has no block of this name"))?;
        let cause = "an include takes whole numbers: x, y, turns, a flip and a delay";
        let mut next = || words.next().map_or(Ok(0), str::parse::<i64>).map_err(|_| refuse(cause));
        let (origin, turns, flip, delay) =
            (I64Vec2::new(next()?, next()?), next()?, next()?, next()?);
        if delay > 0 {
            return Err(refuse(
                "includes with a delay are not supported; load it in Xlife and save it whole",
            ));
        }
        let across = (0..turns.rem_euclid(4)).fold(I64Vec2::X, |axis, _| axis.perp());
        let down = across.perp() * if flip == -1 { -1 } else { 1 };
        Ok((block, Placing { across, down, origin }))
    }

    /// The text that the includes of `text` add up to, if that is within the limits. `known` has
    /// the answer for each block so far, by where it starts.
    fn included_bytes(
        &self,
        draft: &Draft,
        text: &str,
        depth: usize,
        known: &mut HashMap<usize, usize>,
    ) -> Result<usize, PatternError> {
        let mut bytes = 0;
        for item in self.drawn(text).take_while(|_| self.is_xlife) {
            let Item::Include(what) = item else { continue };
            let (block, _) = self.included(draft, what)?;
            if depth == DEEPEST {
                let fault =
                    "this block includes itself, or includes are nested past the limit of 64";
                return Err(draft.refuse(what, fault));
            }
            let inner = match known.get(&draft.offset_of(block)) {
                Some(&inner) => inner,
                None => self.included_bytes(draft, block, depth + 1, known)?,
            };
            known.insert(draft.offset_of(block), inner);
            bytes += block.len() + inner;
            if bytes > MOST_INCLUDED {
                return Err(
                    draft.refuse(what, "the includes add up to text past the limit of 64 MiB")
                );
            }
        }
        Ok(bytes)
    }

    fn runs(
        &self,
        draft: &Draft,
        text: &str,
        placing: Placing,
        visit: Visit,
    ) -> Result<(), PatternError> {
        let cause = "a place is two whole numbers, x and y, within the limit of 2^61";
        let place = |text: &str| match numbers(text) {
            _ if text.is_empty() => Ok(I64Vec3::ZERO),
            Some(place) => Ok(I64Vec2::from(place).extend(0)),
            None => Err(draft.refuse(text, cause)),
        };
        let (mut row, mut from, mut is_stepping) = (I64Vec3::ZERO, I64Vec3::ZERO, false);
        let mut items = self.drawn(text).peekable();
        while let Some(item) = items.next() {
            let mut placed = |run| visit(placing.run(run));
            match item {
                Item::Picture(corner) => {
                    (row, from, is_stepping) = (place(corner)?, I64Vec3::ZERO, false)
                }
                Item::Points(origin) => (from, is_stepping) = (place(origin)?, false),
                Item::Steps => (from, is_stepping) = (I64Vec3::ZERO, true),
                Item::Point(text) => {
                    let cell = from.saturating_add(place(text)?);
                    from = if is_stepping { cell } else { from };
                    placed(Run::new(cell, 1, 1));
                }
                Item::Row(line) => {
                    picture::read_row(draft, line, None, row, &mut placed)?;
                    row.y = row.y.saturating_add(1);
                }
                Item::Coded => {
                    let section = std::iter::from_fn(|| {
                        items.next_if(|item| matches!(item, Item::Code(_) | Item::Other(_)))
                    });
                    let code = section.filter_map(|item| match item {
                        Item::Code(line) if rle::header_in(line).is_none() => Some(line),
                        _ => None,
                    });
                    let pieces = code.scan(false, |has_ended, line| {
                        (!std::mem::replace(has_ended, line.contains('!')))
                            .then(|| line.split('!').next())?
                    });
                    rle::decode(draft, pieces, Dialect::Golly, &mut placed)?;
                }
                Item::Include(what) => {
                    let (block, inner) = self.included(draft, what)?;
                    self.runs(draft, block, placing.then(inner), visit)?;
                }
                Item::Begin(_) | Item::End | Item::Code(_) | Item::Other(_) => {}
            }
        }
        Ok(())
    }
}
