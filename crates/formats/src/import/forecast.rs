//! Tells from the start of RLE that its cells will be too many. A few kilobytes of gzip can hold
//! millions of blocks, and reading all of the text first would take seconds.

use cellarium_engine::{MemoryLimit, Plane, WorldError};

use super::{Format, lines::lines, rle::header_in};

/// Cells this far apart along either axis are in different blocks, wherever the pattern is put.
const APART: u64 = 64;
/// No sum of shorter runs can overflow. A longer one needs no forecast to be refused at once.
const LONGEST_RUN: u64 = 1 << 32;

/// Follows plain code, and gives up at anything else. It never counts a block too many.
pub(crate) struct Forecast {
    limit: MemoryLimit,
    stage: Stage,
}

enum Stage {
    Starting,
    Following(Tally),
    GivenUp,
}

/// A count of live cells that are all [`APART`]. It reads several times as fast as the decoder,
/// since it keeps no places.
#[derive(Clone, Copy, Default)]
struct Tally {
    cells: u64,
    /// The digits of the run in hand.
    count: u64,
    /// How many more rows, or columns in the row of the last such cell, are too near to it.
    rows: u64,
    columns: u64,
}

impl Tally {
    /// Says whether `byte` is plain code.
    #[inline(always)]
    fn feed(&mut self, byte: u8) -> bool {
        let length = self.count.max(1);
        match byte {
            b'0'..=b'9' => {
                self.count = self.count * 10 + u64::from(byte - b'0');
                return self.count < LONGEST_RUN;
            }
            b'\n' | b'\r' => return true,
            b'$' => (self.rows, self.columns) = (self.rows.saturating_sub(length), 0),
            b'o' | b'A' if self.rows.is_multiple_of(APART) => {
                let cells = length.saturating_sub(self.columns).div_ceil(APART);
                (self.rows, self.columns) = (APART, self.columns + cells * APART - length);
                self.cells += cells;
            }
            b'o' | b'A' | b'b' | b'.' => self.columns = self.columns.saturating_sub(length),
            _ => return false,
        }
        self.count = 0;
        true
    }
}

impl Forecast {
    pub(crate) fn new(limit: MemoryLimit) -> Self {
        Self { limit, stage: Stage::Starting }
    }

    /// Takes the next `bytes` of the file. The first must reach past its header.
    pub(crate) fn follow(&mut self, bytes: &[u8]) -> Result<(), WorldError> {
        let (mut tally, code) = match std::mem::replace(&mut self.stage, Stage::GivenUp) {
            Stage::Starting if let Some(code) = code_in(bytes) => (Tally::default(), code),
            Stage::Following(tally) => (tally, bytes),
            _ => return Ok(()),
        };
        if code.iter().all(|&byte| tally.feed(byte)) {
            self.stage = Stage::Following(tally);
        }
        Plane::admit(tally.cells.into(), 2, self.limit)
    }
}

/// What follows the header in the `start` of a file, if that is RLE.
fn code_in(start: &[u8]) -> Option<&[u8]> {
    let text = start.utf8_chunks().next()?.valid();
    let end_of = |line: &str| line.as_ptr().addr() - text.as_ptr().addr() + line.len();
    let header = lines(text).find(|line| header_in(line).is_some());
    let (above, code) = text.split_at(header.map_or(0, end_of));
    // With a `$` above, the header may be a second pattern's. With none below, lines may be rows.
    let is_plain = !above.contains('$') && code.contains('$');
    (is_plain && Format::of(text) == Format::Rle).then(|| &start[above.len()..])
}
