//! When a world starts to repeat, and how often.

mod repeat;
mod spaceship;
mod watch;

pub use self::{spaceship::Spaceship, watch::CycleWatch};
use crate::Universe;

/// The cycle that a world has entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// The first generation whose cells recur.
    pub settled_at: u64,
    /// The generations until it does. A world that has died or stands still has period 1.
    pub period: u64,
}

impl Cycle {
    /// Advances `world` until its cells recur, or by `limit` generations if they don't by then.
    ///
    /// Whole worlds are compared, and only a few are kept however long it takes. The price is that
    /// `step` is called up to five times for each generation advanced. If `step` fails, `world` is
    /// left where that happened.
    pub fn find<E>(
        world: &mut Universe,
        limit: u64,
        mut step: impl FnMut(&mut Universe) -> Result<(), E>,
    ) -> Result<Option<Self>, E> {
        let start = world.clone();
        let Some(period) = find_period(world, limit, &mut step)? else { return Ok(None) };
        // Two worlds one period apart first agree when the earlier one enters the cycle.
        let mut earlier = start.clone();
        *world = start;
        (0..period).try_for_each(|_| step(world))?;
        for _ in period..limit {
            if earlier.has_cells_of(world) {
                break;
            }
            step(&mut earlier)?;
            step(world)?;
        }
        Ok(earlier.has_cells_of(world).then(|| Self { settled_at: earlier.generation(), period }))
    }
}

/// Brent's method: each generation is compared with a landmark, which moves up at each power of
/// two. It finds the period of any cycle that closes within `limit` generations, and of some later
/// ones. If it finds none, `world` is left `limit` generations on.
fn find_period<E>(
    world: &mut Universe,
    limit: u64,
    step: &mut impl FnMut(&mut Universe) -> Result<(), E>,
) -> Result<Option<u64>, E> {
    let (mut landmark, mut landmark_at) = (world.clone(), 0);
    for advanced in 1..=limit {
        step(world)?;
        if world.has_cells_of(&landmark) {
            return Ok(Some(advanced - landmark_at));
        }
        if advanced.is_power_of_two() {
            (landmark, landmark_at) = (world.clone(), advanced);
        }
    }
    // A cycle may have closed unnoticed, in which case the last generation recurs. All of such a
    // cycle has been stepped before, so a step that fails proves that there is none.
    let mut scout = world.clone();
    let mut periods = (1..=limit)
        .map_while(|period| step(&mut scout).ok().map(|()| (period, scout.has_cells_of(world))));
    Ok(periods.find(|&(_, is_back)| is_back).map(|(period, _)| period))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select};

    use super::*;
    use crate::{Boundary, Stepper, noise::soup};

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(2000))]

        #[test]
        fn it_agrees_with_keeping_every_generation(
            (rule, size) in select(&[("Life", "6x6"), ("B1357/S1357", "5x5"), ("B2/S/C3", "4x4"), ("B0/S", "2x2"), ("4555", "4x4x3")]),
            boundary in select(Boundary::ALL),
            limit in 0..60_u64,
            seed: u64,
        ) {
            prop_assume!(boundary.check_size(size.parse().unwrap()).is_ok());
            let mut world = Universe::from(soup(rule, size, boundary, seed).at_generation(7));
            let mut stepper = Stepper::default();

            let (mut last, mut past, mut expected) = (world.clone(), Vec::<Universe>::new(), None);
            while expected.is_none() && (past.len() as u64) < limit {
                past.push(last.clone());
                stepper.advance(&mut last).unwrap();
                let first = past.iter().find(|old| old.finite().unwrap().cells() == last.finite().unwrap().cells()).map(Universe::generation);
                expected = first.map(|settled_at| Cycle { settled_at, period: last.generation() - settled_at });
            }
            prop_assert_eq!(Cycle::find(&mut world, limit, |world| stepper.advance(world)), Ok(expected));
            prop_assert_eq!(world, last);
        }
    }
}
