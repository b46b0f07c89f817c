//! A rule by count as a small table, which the counting loop applies while the count is still in registers.
//!
//! Counts are taken in pairs: 0 and 1, 2 and 3, and so on. Within a pair, a cell's fate is one of
//! the sixteen functions of whether it is alive and whether its count is odd. All sixteen are worked
//! out, the table names one for each pair, and the higher bits of the count choose between those.

use super::bits::{Bits, choose};
use crate::{LifeRule, Neighbourhood};

/// The bits of a neighbour count.
pub(super) const COUNT_BITS: usize = 5;
/// Enough for the 27 cells of a cube.
const PAIRS: usize = 14;

#[derive(Clone, Copy)]
pub(super) struct Lookup {
    /// Bit `alive + 2 * odd` is set if such a cell lives.
    functions: [u8; PAIRS],
    pub(super) counted: Neighbourhood,
}

impl Lookup {
    pub(super) fn of(rule: LifeRule) -> Self {
        // A cube is counted from sums of whole rows, which take in the cell itself.
        let own = u8::from(rule.neighbourhood() == Neighbourhood::Cube);
        let outcomes = |sum: u8| {
            let survives =
                sum.checked_sub(own).is_some_and(|count| rule.survival().contains(count));
            u8::from(rule.birth().contains(sum)) | u8::from(survives) << 1
        };
        let functions = std::array::from_fn(|pair| {
            outcomes(2 * pair as u8) | outcomes(2 * pair as u8 + 1) << 2
        });
        Self { functions, counted: rule.neighbourhood() }
    }

    /// The cells that live, given their count, lowest bit first.
    #[inline(always)]
    pub(super) fn fate<B: Bits>(
        &self,
        alive: B,
        [odd, twos, fours, eights, sixteens]: [B; COUNT_BITS],
    ) -> B {
        let mut every = [odd & !odd; 16];
        for (case, cells) in
            [!alive & !odd, alive & !odd, !alive & odd, alive & odd].into_iter().enumerate()
        {
            for without in 0..1 << case {
                every[1 << case | without] = every[without] | cells;
            }
        }
        let mut of_four = [odd; PAIRS / 2];
        for (lives, [low, high]) in of_four.iter_mut().zip(self.functions.as_chunks().0) {
            *lives = choose(twos, every[usize::from(low % 16)], every[usize::from(high % 16)]);
        }
        let [a, b, c, d, e, f, g] = of_four;
        let low = choose(eights, choose(fours, a, b), choose(fours, c, d));
        choose(sixteens, low, choose(eights, choose(fours, e, f), g))
    }
}
