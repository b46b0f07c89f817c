//! Everything that decides a picture.

use std::sync::Arc;

use bevy::math::UVec3;
use cellarium_engine::{Ages, Census, Region, World};
use cellarium_formats::{Appearance, Pattern};

use crate::view::{
    Form,
    camera::{Lens, Pose},
};

/// One world, and how it is seen.
#[derive(Clone)]
pub(crate) struct Shot {
    pub(crate) world: World,
    pub(crate) census: Census,
    /// Without them, every cell is newborn.
    pub(crate) ages: Option<Ages>,
    pub(crate) appearance: Appearance,
    pub(crate) pose: Pose,
    pub(crate) lens: Lens,
}

impl Shot {
    /// The world of `pattern` so many generations on, as it asks to be seen, filling the picture.
    pub(crate) fn grown(
        mut world: World,
        pattern: &Pattern,
        generations: u64,
        aspect: f32,
        mut step: impl FnMut(&mut World),
    ) -> Self {
        let is_aged = pattern.appearance.needs_ages() && Ages::suit(world.size());
        let mut ages = is_aged.then(|| Ages::of(world.cells()));
        for _ in 0..generations {
            let before = world.cells().clone();
            step(&mut world);
            ages.iter_mut().for_each(|ages| ages.advance(&before, &world));
        }
        let (census, lens) = (Census::of(world.cells()), Lens::filling(aspect));
        let form = Form::of(&world, &pattern.appearance);
        let pose = Pose::from_viewpoint(&pattern.camera, form, &world, &census, lens);
        let lens = lens.widened(pose.immersion(&world, &census));
        Self { world, census, ages, appearance: pattern.appearance.clone(), pose, lens }
    }

    pub(crate) fn form(&self) -> Form {
        Form::of(&self.world, &self.appearance)
    }

    /// The box around the cells, less whichever side of the slice the eye is on.
    pub(in crate::view) fn visible(&self) -> Region {
        let bounds =
            self.census.bounds().unwrap_or(Region { corner: UVec3::ZERO, extent: UVec3::ZERO });
        let (mut low, mut high) = (bounds.corner, bounds.end());
        if let Some(slice) = self.appearance.slice {
            let axis = slice.axis as usize;
            let plane = (slice.at * self.world.size().extent()[axis] as f32).floor();
            let cut = (plane as u32).clamp(low[axis], high[axis]);
            *if self.pose.eye()[axis] < plane { &mut low[axis] } else { &mut high[axis] } = cut;
        }
        Region { corner: low, extent: high - low }
    }

    /// Whether `other` gives the same picture. It does not compare cell by cell.
    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(self.world.cells(), other.world.cells())
            && (self.world.rule(), self.world.boundary())
                == (other.world.rule(), other.world.boundary())
            && self.ages.is_some() == other.ages.is_some()
            && (&self.appearance, self.pose, self.lens)
                == (&other.appearance, other.pose, other.lens)
    }
}
