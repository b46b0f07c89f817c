//! Langton's self-reproducing loops, from "Self-reproduction in cellular automata", Physica D 10
//! (1984).

use std::sync::LazyLock;

use super::State;
use crate::table::Around;

pub(super) const STATES: &[State] = &[
    State::new("empty", 0x000000),
    State::new("core", 0x2f56c8),
    State::new("sheath", 0xc2453c),
    State::new("turning", 0x52e07a),
    State::new("turn signal", 0xffd84a),
    State::new("parting signal", 0xf06ae0),
    State::new("sprouting signal", 0xffffff),
    State::new("growth signal", 0x62e8ff),
];

/// Langton's transitions. The digits are the cell, its neighbours clockwise from the north, and
/// what it becomes.
const TRANSITIONS: &str = "
    000000 000012 000020 000030 000050 000063 000071 000112 000122 000132 000212 000220 000230
    000262 000272 000320 000525 000622 000722 001022 001120 002020 002030 002050 002125 002220
    002322 005222 012321 012421 012525 012621 012721 012751 014221 014321 014421 014721 016251
    017221 017255 017521 017621 017721 025271 100011 100061 100077 100111 100121 100211 100244
    100277 100511 101011 101111 101244 101277 102026 102121 102211 102244 102263 102277 102327
    102424 102626 102644 102677 102710 102727 105427 111121 111221 111244 111251 111261 111277
    111522 112121 112221 112244 112251 112277 112321 112424 112621 112727 113221 122244 122277
    122434 122547 123244 123277 124255 124267 125275 200012 200022 200042 200071 200122 200152
    200212 200222 200232 200242 200250 200262 200272 200326 200423 200517 200522 200575 200722
    201022 201122 201222 201422 201722 202022 202032 202052 202073 202122 202152 202212 202222
    202272 202321 202422 202452 202520 202552 202622 202722 203122 203216 203226 203422 204222
    205122 205212 205222 205521 205725 206222 206722 207122 207222 207422 207722 211222 211261
    212222 212242 212262 212272 214222 215222 216222 217222 222272 222442 222462 222762 222772
    300013 300022 300041 300076 300123 300421 300622 301021 301220 302511 401120 401220 401250
    402120 402221 402326 402520 403221 500022 500215 500225 500232 500272 500520 502022 502122
    502152 502220 502244 502722 512122 512220 512422 512722 600011 600021 602120 612125 612131
    612225 700077 701120 701220 701250 702120 702221 702251 702321 702525 702720";

/// A transition holds in all four rotations. A cell that none fits stays as it is.
pub(super) fn next(around: Around) -> u8 {
    let [_, north, _, west, middle, east, _, south, _] = around;
    let rotations = [
        [north, east, south, west],
        [east, south, west, north],
        [south, west, north, east],
        [west, north, east, south],
    ];
    transitions()
        .find(|[before, neighbours @ .., _]| *before == middle && rotations.contains(neighbours))
        .map_or(middle, |[.., after]| after)
}

fn transitions() -> impl Iterator<Item = [u8; 6]> {
    static PARSED: LazyLock<Vec<[u8; 6]>> = LazyLock::new(|| {
        let parse = |digits: &str| std::array::from_fn(|place| digits.as_bytes()[place] - b'0');
        TRANSITIONS.split_ascii_whitespace().map(parse).collect()
    });
    PARSED.iter().copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: usize = 32;
    type Grid = [[u8; SIZE]; SIZE];

    const LOOP: [&str; 10] = [
        "022222222000000",
        "217014014200000",
        "202222220200000",
        "272000021200000",
        "212000021200000",
        "202000021200000",
        "272000021200000",
        "212222221222220",
        "207107107111112",
        "022222222222220",
    ];

    fn step(grid: &Grid) -> Grid {
        let around = |x: usize, y: usize| -> Around {
            std::array::from_fn(|place| {
                grid[(y + SIZE + place / 3 - 1) % SIZE][(x + SIZE + place % 3 - 1) % SIZE]
            })
        };
        std::array::from_fn(|y| std::array::from_fn(|x| next(around(x, y))))
    }

    #[test]
    fn no_transition_hides_another() {
        assert_eq!(transitions().count(), 219);
        for [before, north, east, south, west, after] in transitions() {
            assert_eq!(next([0, north, 0, west, before, east, 0, south, 0]), after);
        }
    }

    #[test]
    fn the_loop_has_a_daughter_after_151_generations() {
        let cells = LOOP.map(|row| row.bytes().map(|digit| digit - b'0').collect::<Vec<_>>());
        let mut grid = [[0; SIZE]; SIZE];
        for (y, row) in cells.iter().enumerate() {
            grid[10 + y][2..17].copy_from_slice(row);
        }
        for _ in 0..151 {
            grid = step(&grid);
        }
        for (y, row) in cells.iter().enumerate() {
            assert_eq!(grid[10 + y][13..28], row[..]);
        }
    }
}
