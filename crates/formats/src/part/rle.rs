//! Run-length encoding, with Golly's letters for states and `/` for the next layer.

use std::fmt::Write;

use cellarium_engine::{Plane, WorldError};
use glam::{I64Vec3, i64vec3};

use super::{Run, Visit};
use crate::Fault;

/// States 1 to 24 are `A` to `X`. Each further 24 take a prefix.
const LETTERS: u16 = 24;

/// What the letters mean.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// `b` and `o`, and prefixes from `p` to `y`. A prefix on its own is a live cell.
    #[default]
    Golly,
    /// Golly's `b` and `o` in upper case.
    Capitals,
    /// Prefixes from `a` to `j`.
    MCell,
}

/// Reads code a character at a time, so that it can be broken anywhere.
#[derive(Default)]
pub(crate) struct Decoder {
    dialect: Dialect,
    cursor: I64Vec3,
    count: Option<i64>,
    prefix: u16,
    characters: usize,
}

impl Decoder {
    pub(crate) fn new(dialect: Dialect) -> Self {
        Self { dialect, ..Self::default() }
    }

    /// Takes any character but the closing `!`.
    #[inline(always)]
    pub(crate) fn feed(
        &mut self,
        found: char,
        visit: &mut (impl FnMut(Run) + ?Sized),
    ) -> Result<(), Fault> {
        self.characters += 1;
        if found.is_whitespace() {
            return Ok(());
        }
        if self.prefix > 0 && !matches!(found, 'A'..='X') {
            self.emit(1, visit)?;
        }
        match (found, self.dialect) {
            ('0'..='9', _) => {
                let tens = self.count.unwrap_or(0).saturating_mul(10);
                self.count = Some(tens.saturating_add(found as i64 - '0' as i64));
            }
            ('a'..='j', Dialect::MCell) => self.prefix = found as u16 - 'a' as u16 + 1,
            ('b' | '.', _) | ('B', Dialect::Capitals) => self.emit(0, visit)?,
            ('o', _) | ('O', Dialect::Capitals) => self.emit(1, visit)?,
            ('A'..='X', _) => {
                self.emit(self.prefix * LETTERS + (found as u16 - 'A' as u16) + 1, visit)?
            }
            ('p'..='y', _) => self.prefix = found as u16 - 'p' as u16 + 1,
            ('$', _) => self.cursor = i64vec3(0, self.advanced(self.cursor.y)?, self.cursor.z),
            ('/', _) => self.cursor = i64vec3(0, 0, self.advanced(self.cursor.z)?),
            _ => return Err(Fault::RleCharacter { position: self.characters, found }),
        }
        Ok(())
    }

    pub(crate) fn finish(mut self, visit: Visit) -> Result<(), Fault> {
        match (self.prefix, self.count) {
            (0, None) => Ok(()),
            (0, Some(_)) => Err(Fault::RleUnfinished),
            _ => self.emit(1, visit),
        }
    }

    fn advanced(&mut self, from: i64) -> Result<i64, Fault> {
        // To Golly a count of 0 is no count.
        let to = from.saturating_add(self.count.take().unwrap_or(1).max(1));
        if to > 2 * Plane::REACH { Err(WorldError::OutOfReach.into()) } else { Ok(to) }
    }

    #[inline(always)]
    fn emit(&mut self, state: u16, visit: &mut (impl FnMut(Run) + ?Sized)) -> Result<(), Fault> {
        let end = self.advanced(self.cursor.x)?;
        visit(Run::new(self.cursor, end - self.cursor.x, state));
        (self.cursor.x, self.prefix) = (end, 0);
        Ok(())
    }
}

pub(crate) fn read(code: &str, visit: Visit) -> Result<(), Fault> {
    let mut decoder = Decoder::default();
    let mut marks = code.chars().take_while(|&found| found != '!');
    marks.try_for_each(|found| decoder.feed(found, visit))?;
    decoder.finish(visit)
}

/// Writes runs that come in reading order.
#[derive(Default)]
pub(crate) struct Encoder {
    code: String,
    is_two_state: bool,
    line_length: usize,
    line_start: usize,
    cursor: I64Vec3,
    /// The last run, which the next may lengthen.
    pending: Option<Run>,
}

impl Encoder {
    pub(crate) fn new(is_two_state: bool, line_length: Option<usize>) -> Self {
        Self { is_two_state, line_length: line_length.unwrap_or(usize::MAX), ..Self::default() }
    }

    pub(crate) fn push(&mut self, run: Run) {
        match &mut self.pending {
            _ if run.state == 0 => {}
            Some(last)
                if last.state == run.state
                    && run.cells.corner == last.cells.corner.with_x(last.cells.end().x) =>
            {
                last.cells.extent.x += run.cells.extent.x;
            }
            pending => pending.replace(run).into_iter().for_each(|last| self.write(last)),
        }
    }

    pub(crate) fn finish(mut self) -> String {
        self.pending.take().into_iter().for_each(|last| self.write(last));
        self.repeat(1, b"!");
        self.code
    }

    fn write(&mut self, Run { cells, state }: Run) {
        let first = cells.corner;
        if first.z > self.cursor.z {
            self.repeat(first.z - self.cursor.z, b"/");
            self.cursor = I64Vec3::ZERO;
        }
        if first.y > self.cursor.y {
            self.repeat(first.y - self.cursor.y, b"$");
            self.cursor.x = 0;
        }
        self.repeat(first.x - self.cursor.x, if self.is_two_state { b"b" } else { b"." });
        let letters =
            [b'p' - 1 + ((state - 1) / LETTERS) as u8, b'A' + ((state - 1) % LETTERS) as u8];
        let letters = &letters[usize::from(state <= LETTERS)..];
        self.repeat(cells.extent.x, if self.is_two_state { b"o" } else { letters });
        self.cursor = first.with_x(cells.end().x);
    }

    fn repeat(&mut self, count: i64, symbol: &[u8]) {
        let start = self.code.len();
        match count {
            0 => return,
            1 => {}
            _ => write!(self.code, "{count}").expect("writing to memory can't fail"),
        }
        self.code.extend(symbol.iter().copied().map(char::from));
        if self.code.len() - self.line_start > self.line_length {
            self.code.insert(start, '\n');
            self.line_start = start + 1;
        }
    }
}

/// One line of code for `runs`, with `origin` as its corner.
pub(super) fn write(origin: I64Vec3, runs: impl Fn(Visit)) -> String {
    let mut is_two_state = true;
    runs(&mut |run| is_two_state &= run.state <= 1);
    let mut encoder = Encoder::new(is_two_state, None);
    runs(&mut |run| encoder.push(run.moved(-origin)));
    encoder.finish()
}
