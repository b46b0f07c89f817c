//! How long ago each cell was born or emptied, for trails and for colouring by age.

mod any;

use std::sync::Arc;

pub use self::any::Ageing;
use crate::{Grid, Remote, remote::Stored};

const PLANES: usize = 4;
/// The most memory that ages may take.
const MOST_BYTES: u128 = 128 << 20;

/// For each cell, a level from 0 to 15 that grows with the time since it was born or emptied.
///
/// Up to 8 the level is that many generations. It then goes up at every 4th generation to 12, and
/// at every 16th to 15, so four bits span about 70 generations. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Ages(Stored<Grid>);

/// What the step to `generation` does to a word of levels, given which of its cells have changed.
fn older(generation: u64) -> impl Fn([u64; PLANES], u64, u64) -> [u64; PLANES] + Copy {
    let when = |every: u64| if generation.is_multiple_of(every) { u64::MAX } else { 0 };
    let (at_4th, at_16th) = (when(4), when(16));
    move |levels, changed, _| {
        let [one, two, four, eight] = levels;
        let mut carry = (!eight | !four & at_4th | at_16th) & !(one & two & four & eight);
        levels.map(|plane| {
            let sum = plane ^ carry;
            carry &= plane;
            sum & !changed
        })
    }
}

fn redrawn(levels: [u64; PLANES], changed: u64, occupied: u64) -> [u64; PLANES] {
    levels.map(|plane| plane & !changed | changed & !occupied)
}

impl Ages {
    /// The bit planes of a level.
    pub const PLANES: usize = PLANES;

    /// Ages at which `cells` are newborn, and the rest have always been empty.
    fn of(cells: &Grid) -> Self {
        let empty = Grid::empty(cells.size(), 1);
        let mut levels = Grid::empty(cells.size(), PLANES);
        levels.fill(cells.size().region(), 15);
        let mut ages = Self(levels.into());
        ages.update(&empty, cells, redrawn);
        ages
    }

    /// The levels, as the states of a grid.
    pub fn levels(&self) -> &Arc<Grid> {
        &self.0
    }

    /// The levels on a device, while that still has them.
    pub fn remote(&self) -> Option<Arc<dyn Remote>> {
        self.0.absent()?.remote()
    }

    /// Replaces each word of levels, given which of its cells have changed and which are occupied.
    fn update(
        &mut self,
        before: &Grid,
        after: &Grid,
        next: impl Fn([u64; PLANES], u64, u64) -> [u64; PLANES],
    ) {
        const CHUNK: usize = 256;
        let (mut was, mut is) = ([0; CHUNK], [0; CHUNK]);
        let planes: Vec<_> = self.0.make_mut().planes_mut().collect();
        let Ok([one, two, four, eight]) = <[_; PLANES]>::try_from(planes) else { return };
        for first in (0..one.len()).step_by(CHUNK) {
            before.occupied(first, &mut was);
            after.occupied(first, &mut is);
            let low = one[first..].iter_mut().zip(&mut two[first..]);
            let high = four[first..].iter_mut().zip(&mut eight[first..]);
            for (((one, two), (four, eight)), (was, is)) in low.zip(high).zip(was.iter().zip(&is)) {
                [*one, *two, *four, *eight] = next([*one, *two, *four, *eight], was ^ is, *is);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Boundary, Stepper, noise::soup};

    #[test]
    fn levels_agree_with_a_counter_for_each_cell() {
        ["Life", "B3/S234/C3"].into_iter().for_each(check_against_counters);
    }

    fn check_against_counters(rule: &str) {
        let mut world = soup(rule, "70x20", Boundary::Box, 1);
        let size = world.size();
        let (mut ages, mut stepper) = (Ages::of(world.cells()), Stepper::default());
        let newborn = |cell| if world.cells().get(cell) > 0 { 0 } else { 15 };
        let mut levels: Vec<u8> = size.region().cells().map(newborn).collect();
        for generation in 1..=100 {
            let before = world.cells().clone();
            stepper.step_finite(&mut world);
            ages.update(&before, world.cells(), older(world.generation()));
            for (cell, level) in size.region().cells().zip(&mut levels) {
                let every = [1, 1, 4, 16][usize::from(*level / 4)];
                *level = match (before.get(cell) > 0) == (world.cells().get(cell) > 0) {
                    true => (*level + u8::from(generation % every == 0)).min(15),
                    false => 0,
                };
                assert_eq!(ages.levels().get(cell), *level);
            }
        }
        assert!(levels.contains(&15) && levels.contains(&0));
    }
}
