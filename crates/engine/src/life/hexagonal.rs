//! Paul Callahan's letters for the shapes that six neighbours can make: ortho, meta and para.

use super::non_totalistic::{MIDDLE, Square};

/// Every letter.
pub(crate) const LETTERS: &str = "omp";

/// The neighbours, clockwise from the north-west, with an octal digit for each row.
const RING: [Square; 6] = [0o400, 0o200, 0o010, 0o001, 0o002, 0o040];

/// One example of each shape of `count` neighbours, with its letter. Only 2 to 4 have any.
pub(super) fn shapes(count: u8) -> &'static [(char, Square)] {
    match count {
        2 => &[('o', 0o600), ('m', 0o410), ('p', 0o401)],
        3 => &[('o', 0o610), ('m', 0o601), ('p', 0o412)],
        // These have the letters of their gaps.
        4 => &[('o', 0o053), ('m', 0o243), ('p', 0o252)],
        _ => &[],
    }
}

/// `square` in each of its six turns, and their mirror images.
pub(super) fn images(square: Square) -> [Square; 12] {
    std::array::from_fn(|way| {
        let moved = |at: usize| RING[(way + if way < 6 { at } else { 6 - at }) % 6];
        let neighbours = (0..6).filter(|&at| square & RING[at] != 0).map(moved);
        neighbours.sum::<Square>() | square & MIDDLE
    })
}
