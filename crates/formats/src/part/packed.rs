//! Any cells, as zlib data in base64.
//!
//! Rows come in reading order. A row holds each of its bit planes in turn, lowest first, at eight
//! cells a byte with the leftmost in the lowest bit. Cells that are not life-like take four bytes
//! each, lowest first.

use std::io::{BufReader, Cursor, Read, Write};

use base64::{Engine, prelude::BASE64_STANDARD};
use cellarium_engine::{Cell, Grid, Lattice, Region, Rule};
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use glam::UVec3;

use crate::Fault;

/// Packs `region`, beside which the grid must be empty.
pub(super) fn pack(grid: &Grid, region: Region) -> String {
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::new(3));
    let row_bytes = region.extent.x.div_ceil(8) as usize;
    let mut bytes = Vec::new();
    for row in region.rows() {
        for plane in 0..grid.planes().len() {
            let words =
                (0..region.extent.x).step_by(64).map(|x| grid.bits(plane, row + UVec3::X * x));
            bytes.extend(words.flat_map(u64::to_le_bytes).take(row_bytes));
        }
        if bytes.len() >= 1 << 16 || row + 1 == region.end().with_x(row.x + 1) {
            zlib.write_all(&std::mem::take(&mut bytes)).expect("writing to memory can't fail");
        }
    }
    BASE64_STANDARD.encode(zlib.finish().expect("writing to memory can't fail"))
}

/// Lays `data` down in `region` of a grid with room for states up to `last`.
pub(super) fn unpack(
    data: &str,
    planes: u8,
    grid: &mut Grid,
    region: Region,
    last: u16,
) -> Result<(), Fault> {
    if !(1..=8).contains(&planes) {
        return Err(damaged("planes must be 1 to 8"));
    }
    let mut reader = unzipped(data)?;
    let (width, row_bytes) = (region.extent.x, region.extent.x.div_ceil(8) as usize);
    let mut bytes = vec![0; row_bytes * usize::from(planes)];
    let mut words = vec![0; planes.into()];
    let room = grid.planes().len();
    for row in region.rows() {
        reader.read_exact(&mut bytes).map_err(damaged)?;
        for x in (0..width).step_by(64) {
            for (word, plane) in words.iter_mut().zip(bytes.chunks_exact(row_bytes)) {
                let eight = plane[x as usize / 8..].iter().take(8);
                let cells = eight.rfold(0, |word, &byte| word << 8 | u64::from(byte));
                *word = cells & u64::MAX >> 64_u32.saturating_sub(width - x);
            }
            if let Some(too_high) = words.iter().skip(room).find(|&&word| word != 0) {
                let bit = too_high.trailing_zeros();
                let state = words.iter().rfold(0, |state, word| state << 1 | (word >> bit & 1));
                return Err(Fault::State { state: state as u16, last });
            }
            grid.overlay(row + UVec3::X * x, &words);
        }
    }
    check_spent(reader)
}

pub(super) fn pack_words<C: Cell>(cells: &Lattice<C>) -> String {
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::new(3));
    for cells in cells.cells().chunks(1 << 14) {
        let bytes: Vec<_> =
            cells.iter().flat_map(|&cell| bytemuck::cast::<C, u32>(cell).to_le_bytes()).collect();
        zlib.write_all(&bytes).expect("writing to memory can't fail");
    }
    BASE64_STANDARD.encode(zlib.finish().expect("writing to memory can't fail"))
}

/// Lays `data` down in `region`, if `rule` can have such cells.
pub(super) fn unpack_words<C: Cell>(
    data: &str,
    cells: &mut Lattice<C>,
    region: Region,
    rule: &Rule,
) -> Result<(), Fault> {
    unpack_rows(data, region, |first, row| {
        C::check(&row, rule)?;
        for (x, cell) in (first.x..).zip(row).filter(|&(_, cell)| cell != C::default()) {
            *cells.get_mut(first.with_x(x)) = cell;
        }
        Ok(())
    })
}

/// Calls `take` with the first cell of each row of `region`, and what `data` has for that row.
pub(super) fn unpack_rows<C: Cell>(
    data: &str,
    region: Region,
    mut take: impl FnMut(UVec3, Vec<C>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let (mut reader, mut words) = (unzipped(data)?, vec![[0; 4]; region.extent.x as usize]);
    for first in region.rows() {
        reader.read_exact(words.as_flattened_mut()).map_err(damaged)?;
        take(first, words.iter().map(|&word| bytemuck::cast(u32::from_le_bytes(word))).collect())?;
    }
    check_spent(reader)
}

fn damaged(cause: impl ToString) -> Fault {
    Fault::Damaged(cause.to_string())
}

fn unzipped(data: &str) -> Result<impl Read, Fault> {
    let zlib =
        BASE64_STANDARD.decode(data.split_whitespace().collect::<String>()).map_err(damaged)?;
    Ok(BufReader::new(ZlibDecoder::new(Cursor::new(zlib))))
}

/// Reading to the end also checks the checksum.
fn check_spent(mut reader: impl Read) -> Result<(), Fault> {
    match reader.read(&mut [0]).map_err(damaged)? {
        0 => Ok(()),
        _ => Err(damaged("there are more of them than the size says")),
    }
}
