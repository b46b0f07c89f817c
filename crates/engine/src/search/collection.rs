//! Ranks finds, and keeps them varied.

use super::Specimen;

/// The most finds that are kept. Past it, the worst find of the commonest habit is dropped.
const MOST: usize = 400;

/// Finds, from which the best and least alike can be picked.
#[derive(Clone, Debug, Default)]
pub struct Collection {
    /// The best comes first.
    specimens: Vec<Specimen>,
}

impl Collection {
    /// Takes in `specimen`, unless it has that rule already.
    pub fn add(&mut self, specimen: Specimen) {
        if self.specimens.iter().any(|other| other.find.rule == specimen.find.rule) {
            return;
        }
        let rank = self.specimens.partition_point(|other| other.score >= specimen.score);
        self.specimens.insert(rank, specimen);
        if self.specimens.len() > MOST {
            let all = &self.specimens;
            let count_of = |habit| all.iter().filter(|other| other.habit == habit).count();
            let worst = (0..all.len()).max_by_key(|&at| count_of(all[at].habit)).unwrap_or(MOST);
            self.specimens.remove(worst);
        }
    }

    /// At most `count`, best first. Each pick lowers the worth of those that are like it.
    pub fn best(&self, count: usize) -> Vec<Specimen> {
        let mut left: Vec<_> =
            self.specimens.iter().map(|specimen| (specimen, specimen.score)).collect();
        let mut picks = Vec::new();
        while picks.len() < count
            && let Some(place) =
                (0..left.len()).rev().max_by(|&a, &b| left[a].1.total_cmp(&left[b].1))
        {
            let (pick, _) = left.remove(place);
            left.retain_mut(|(other, worth)| {
                let gap = pick.difference(other);
                let discount = (0.45 + 1.5 * gap).min(0.85);
                *worth *= if other.habit == pick.habit { discount } else { 1.0 };
                gap > 0.0
            });
            picks.push(pick.clone());
        }
        picks
    }
}

impl Specimen {
    /// How different two finds look. It is 0 for rules that differ only in counts that never came up.
    pub fn difference(&self, other: &Self) -> f32 {
        let (a, b) = (self.measures, other.measures);
        (a.reach - b.reach).abs() / 4.0
            + (a.roundness - b.roundness).abs() / 2.0
            + (a.packing - b.packing).abs()
            + (a.order - b.order).abs()
            + (a.unrest - b.unrest).abs() / 2.0
    }
}

#[cfg(test)]
mod tests {
    use super::{super::tests::finish, *};
    use crate::{Dimensions, Discovery, Scope, Stepper};

    #[test]
    fn ten_finds_are_varied_alive_changing_and_far_from_full() {
        let discovery = Discovery::new(11, Scope::Anywhere(Dimensions::Three));
        let mut collection = Collection::default();
        let specimens = (0..600).filter_map(|number| finish(discovery.try_candidate(number)));
        specimens.for_each(|specimen| collection.add(specimen));
        let best = collection.best(10);
        assert_eq!(best.len(), 10);
        assert!(best.iter().filter(|specimen| specimen.habit != best[0].habit).count() >= 3);
        for specimen in best {
            let mut world = specimen.find.world("128x128x128".parse().unwrap()).unwrap();
            let mut stepper = Stepper::default();
            (0..200).for_each(|_| stepper.step_finite(&mut world));
            let before = world.clone();
            stepper.step_finite(&mut world);
            assert_ne!(world.cells(), before.cells());
            assert!((1..(1 << 21) * 9 / 10).contains(&world.cells().population()));
        }
    }
}
