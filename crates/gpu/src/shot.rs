//! Everything that decides a picture.

use std::sync::Arc;

use cellarium_engine::{
    Ageing, Ages, CellKind, CellView, Census, Grid, Stepper, Universe, WorldError, planes_for,
};
use cellarium_formats::{Appearance, Form, Layer, Pattern, is_endless};
use glam::Vec3;

use crate::{Graphics, Lens, Pose, step::Resident};

/// One world, and how it is seen.
#[derive(Clone)]
pub struct Shot {
    pub world: Universe,
    pub census: Census,
    /// Without them, every cell is newborn.
    pub ages: Option<Ageing>,
    pub appearance: Appearance,
    pub pose: Pose,
    pub lens: Lens,
    pub transition: Option<Transition>,
    /// How far a surface has folded up, from 0 when it is a flat sheet to 1.
    pub fold: f32,
}

/// The generation before, from which the cells are growing and shrinking.
#[derive(Clone)]
pub struct Transition {
    pub(crate) cells: Arc<Grid>,
    pub(crate) census: Census,
    /// From 0, when the cells are still as they were, to 1.
    pub(crate) share: f32,
}

/// A larger world changes all at once, since its two generations might not fit the device.
const MOST_TRANSITION_BYTES: u128 = 16 << 20;

impl Shot {
    /// The most generations a second at which cells are seen to grow and shrink.
    pub const GROWING_SPEED: f32 = 8.0;

    /// The world of `pattern` so many generations on, or for as long as it `goes_on`, as it asks to be seen, filling the picture.
    pub async fn grown(
        mut world: Universe,
        pattern: &Pattern,
        generations: u64,
        aspect: f32,
        mut goes_on: impl AsyncFnMut(&Universe) -> bool,
    ) -> Result<Self, WorldError> {
        let is_aged = pattern.appearance.needs_ages() && Ageing::suits(&world);
        let mut ages = is_aged.then(|| Ageing::of(&world));
        let mut stepper = Stepper::default();
        for _ in 0..generations {
            if !goes_on(&world).await {
                break;
            }
            Ageing::through(&mut ages, &mut world, |world| stepper.advance(world))?;
        }
        let (census, lens) = (world.census(), Lens::filling(aspect));
        let form = Form::of(&world, &pattern.appearance);
        let pose = Pose::from_viewpoint(&pattern.camera, form, &world, &census, lens);
        let lens = lens.widened(pose.immersion(&world, &census, &pattern.appearance));
        Ok(Self {
            world,
            census,
            ages,
            appearance: pattern.appearance.clone(),
            pose,
            lens,
            transition: None,
            fold: 1.0,
        })
    }

    pub fn form(&self) -> Form {
        Form::of(&self.world, &self.appearance)
    }

    /// The size of the world, if it is drawn repeating without end.
    pub fn period(&self) -> Option<Vec3> {
        let repeats =
            self.form() == Form::Voxels && is_endless(self.world.boundary(), &self.appearance);
        self.world.size().filter(|_| repeats).map(|size| size.extent().as_vec3())
    }

    /// Has the cells of a 3D world of states be `share` of the way from those of `earlier`, if they can be.
    pub fn grow_from(&mut self, earlier: &Self, share: f32) {
        let layout = |world: &Universe| (world.size(), planes_for(world.rule().states()));
        let is_alike = layout(&earlier.world) == layout(&self.world);
        let suits =
            is_alike && self.form() == Form::Voxels && self.world.bytes() <= MOST_TRANSITION_BYTES;
        // Both generations are drawn from one buffer of the renderer's.
        let views = (suits && self.world.rule().cell_kind() == CellKind::States)
            .then(|| [&earlier.world, &self.world].map(Universe::ask_for_cells))
            .filter(|are_at_hand| *are_at_hand == [true; 2])
            .map(|_| (earlier.world.view(), self.world.view()));
        self.transition = match views {
            Some((CellView::States(cells), CellView::States(_))) => {
                let share = share.clamp(0.0, 1.0);
                let share = share * share * (3.0 - 2.0 * share);
                Some(Transition { cells: cells.clone(), census: earlier.census, share })
            }
            _ => None,
        };
    }

    /// What the colours show. Only a flat continuous world has more to show than its cells, and
    /// the processor works that out.
    pub(crate) fn layer(&self) -> Layer {
        let has_layers = self.form() != Form::Voxels && self.world.continuous().is_some();
        if has_layers { self.appearance.layer } else { Layer::Cells }
    }

    /// For a frame that can't wait: shows the cells' own values until they have come to the processor.
    pub fn make_do_with_what_is_at_hand(&mut self) {
        if self.layer() != Layer::Cells && !self.world.ask_for_cells() {
            self.appearance.layer = Layer::Cells;
        }
    }

    /// Fetches whatever a renderer on `graphics` could not read where it is.
    pub(crate) async fn fetch_unless_on(&self, graphics: &Graphics) {
        if self.layer() != Layer::Cells || Resident::on(graphics, self.world.remote()).is_none() {
            self.world.fetch().await;
        }
        if let Some(ages) = &self.ages
            && Resident::on(graphics, ages.finite().and_then(Ages::remote)).is_none()
        {
            ages.fetch().await;
        }
    }

    /// Whether `other` gives the same picture. It does not compare cell by cell.
    pub fn looks_like(&self, other: &Self) -> bool {
        let grown =
            |shot: &Self| shot.transition.as_ref().map_or(1.0, |transition| transition.share);
        self.world.shares_cells_with(&other.world)
            && (grown(self), self.fold) == (grown(other), other.fold)
            && (self.world.rule(), self.world.boundary())
                == (other.world.rule(), other.world.boundary())
            && self.ages.is_some() == other.ages.is_some()
            && (&self.appearance, self.pose, self.lens)
                == (&other.appearance, other.pose, other.lens)
    }
}
