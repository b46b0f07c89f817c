//! The letters for the shapes that neighbours can make: Alan Hensel's for eight, and [others](hexagonal) for six.

use super::{
    hexagonal,
    non_totalistic::{MIDDLE, SQUARES, Square, mask_of},
};
use crate::Neighbourhood;

/// Every letter for eight neighbours.
pub(crate) const LETTERS: &str = "aceijknqrtwyz";

/// One example of each shape of up to 4 neighbours, with an octal digit for each row. A shape of
/// more than 4 has the letter of its complement.
#[rustfmt::skip]
const SHAPES: [&[(char, Square)]; 5] = [
    &[],
    &[('c', 0o001), ('e', 0o002)],
    &[('a', 0o003), ('c', 0o005), ('e', 0o012), ('i', 0o050), ('k', 0o041), ('n', 0o104)],
    &[('a', 0o013), ('c', 0o105), ('e', 0o052), ('i', 0o007), ('j', 0o016), ('k', 0o142), ('n', 0o015),
      ('q', 0o106), ('r', 0o051), ('y', 0o141)],
    &[('a', 0o017), ('c', 0o505), ('e', 0o252), ('i', 0o055), ('j', 0o152), ('k', 0o143), ('n', 0o107),
      ('q', 0o146), ('r', 0o053), ('t', 0o151), ('w', 0o116), ('y', 0o145), ('z', 0o154)],
];

/// The letters of `count` neighbours, each with an example. A count with only one shape has none.
pub(crate) fn shapes(neighbourhood: Neighbourhood, count: u8) -> Vec<(char, Square)> {
    if neighbourhood == Neighbourhood::Hexagon {
        return hexagonal::shapes(count).to_vec();
    }
    let gaps = if count > 4 { (SQUARES - 1) ^ MIDDLE } else { 0 };
    let shapes = SHAPES[usize::from(count.min(8 - count))];
    shapes.iter().map(|&(letter, shape)| (letter, shape ^ gaps)).collect()
}

/// Every way for `count` of the neighbours to be alive.
pub(crate) fn arrangements(
    neighbourhood: Neighbourhood,
    count: u8,
) -> impl Iterator<Item = Square> {
    let mask = mask_of(neighbourhood);
    (0..SQUARES).filter(move |square| square & !mask == 0 && square.count_ones() == count.into())
}

/// `square` in each of its turns, and their mirror images.
pub(crate) fn images(neighbourhood: Neighbourhood, square: Square) -> Vec<Square> {
    match neighbourhood {
        Neighbourhood::Hexagon => hexagonal::images(square).to_vec(),
        _ => square_images(square).to_vec(),
    }
}

fn square_images(square: Square) -> [Square; 8] {
    std::array::from_fn(|way| {
        let moved = |bit: usize| {
            let (x, y) = if way & 4 == 0 { (bit % 3, bit / 3) } else { (bit / 3, bit % 3) };
            (if way & 1 == 0 { x } else { 2 - x }) + 3 * if way & 2 == 0 { y } else { 2 - y }
        };
        (0..9).map(|bit| (square >> bit & 1) << moved(bit)).sum()
    })
}

/// The list, such as `2-a3`, of the neighbours that `is_taken` picks.
pub(super) fn write(neighbourhood: Neighbourhood, is_taken: impl Fn(Square) -> bool) -> String {
    // Where both forms are as long, the custom is a minus among hexagons, and none among squares.
    let leeway = usize::from(neighbourhood != Neighbourhood::Hexagon);
    let item = |count: u8| {
        let letters = |taken: bool| -> String {
            let picked = shapes(neighbourhood, count).into_iter();
            picked
                .filter(|&(_, shape)| is_taken(shape) == taken)
                .map(|(letter, _)| letter)
                .collect()
        };
        let (taken, left) = (letters(true), letters(false));
        match count {
            _ if arrangements(neighbourhood, count).all(&is_taken) => count.to_string(),
            _ if taken.is_empty() => String::new(),
            _ if taken.len() <= left.len() + leeway => format!("{count}{taken}"),
            _ => format!("{count}-{left}"),
        }
    };
    (0..=neighbourhood.size()).map(item).collect()
}

#[cfg(test)]
#[test]
fn every_arrangement_has_one_letter() {
    for (neighbourhood, lettered) in
        [(Neighbourhood::Square, 1..=7), (Neighbourhood::Hexagon, 2..=4)]
    {
        for count in 0..=neighbourhood.size() {
            for square in arrangements(neighbourhood, count) {
                let mut letters = shapes(neighbourhood, count);
                letters.retain(|&(_, shape)| images(neighbourhood, shape).contains(&square));
                assert_eq!(letters.len(), usize::from(lettered.contains(&count)), "{square:o}");
            }
        }
    }
}
