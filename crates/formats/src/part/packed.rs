//! Any cells, as zlib data in base64.
//!
//! Rows come in reading order. A row holds each of its bit planes in turn, lowest first, at eight
//! cells a byte with the leftmost in the lowest bit.

use std::io::{BufReader, Read, Write};

use base64::{Engine, prelude::BASE64_STANDARD};
use cellarium_engine::{Grid, Region};
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use glam::UVec3;

use crate::Fault;

/// Packs `region`, beside which the grid must be empty.
pub(super) fn pack(grid: &Grid, region: Region) -> String {
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::new(3));
    let mut bytes = Vec::new();
    for row in region.rows() {
        for plane in 0..grid.planes().len() {
            let words =
                (0..region.extent.x).step_by(64).map(|x| grid.bits(plane, row + UVec3::X * x));
            bytes.extend(
                words.flat_map(u64::to_le_bytes).take(region.extent.x.div_ceil(8) as usize),
            );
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
    let damaged = |cause: &dyn ToString| Fault::Damaged(cause.to_string());
    if !(1..=8).contains(&planes) {
        return Err(damaged(&"planes must be 1 to 8"));
    }
    let zlib = BASE64_STANDARD
        .decode(data.split_whitespace().collect::<String>())
        .map_err(|e| damaged(&e))?;
    let mut reader = BufReader::new(ZlibDecoder::new(zlib.as_slice()));
    let (width, row_bytes) = (region.extent.x, region.extent.x.div_ceil(8) as usize);
    let mut bytes = vec![0; row_bytes * usize::from(planes)];
    let mut words = vec![0; planes.into()];
    let room = grid.planes().len();
    for row in region.rows() {
        reader.read_exact(&mut bytes).map_err(|e| damaged(&e))?;
        for x in (0..width).step_by(64) {
            for (word, plane) in words.iter_mut().zip(bytes.chunks_exact(row_bytes)) {
                let cells = plane[x as usize / 8..]
                    .iter()
                    .take(8)
                    .rfold(0, |word, &byte| word << 8 | u64::from(byte));
                *word = cells & u64::MAX >> 64_u32.saturating_sub(width - x);
            }
            if let Some(too_high) = words.iter().skip(room).find(|&&word| word != 0) {
                let state = words
                    .iter()
                    .rfold(0, |state, word| state << 1 | (word >> too_high.trailing_zeros() & 1));
                return Err(Fault::State { state: state as u16, last });
            }
            grid.overlay(row + UVec3::X * x, &words);
        }
    }
    // Reading to the end also checks the checksum.
    match reader.read(&mut [0]).map_err(|e| damaged(&e))? {
        0 => Ok(()),
        _ => Err(damaged(&"there are more of them than the size says")),
    }
}
