//! The cells on the graphics device.

use std::{slice::from_ref, sync::Arc};

use cellarium_engine::{
    Ages, Aspect, CellKind, CellView, Dimensions, Field, Grain, Grid, Lattice, Materials, Size,
    Stepper, Stuff, Universe,
};
use cellarium_formats::{Layer, Slabs};
use wgpu::{BindingResource, Buffer};

use super::{
    Gpu,
    clearance::{self, FAINTEST},
    grains,
    pipelines::Pipelines,
    staged::PreparedShot,
    words::{Words, binding_of_slab},
};
use crate::step::Resident;

/// Unchanged words up to this many are sent along, which is quicker than one more write.
const GAP: usize = 2048;

/// A shot's cells, and whatever else the shaders for their kind read.
pub(crate) struct CellBuffers {
    shape: Shape,
    cells: Source<Copied>,
    extras: Source<Arc<Grid>>,
    /// For cells in several slabs, which need shaders of their own.
    pipelines: Option<Box<Pipelines>>,
    /// For what continuous cells sense.
    stepper: Stepper,
}

#[derive(PartialEq)]
struct Shape {
    kind: CellKind,
    size: Size,
    slabs: Slabs,
    extra_bytes: u64,
}

/// Words that are a stepper's, or else the renderer's own copy of a `T`.
struct Source<T> {
    words: Option<Words>,
    /// Keeps the stepper from writing over them.
    borrowed: Option<Arc<Resident>>,
    copied: Option<T>,
}

/// What the cells were copied from.
struct Copied {
    world: Universe,
    /// The cells of the generation before.
    before: Option<Arc<Grid>>,
    layer: Layer,
}

impl<T> Source<T> {
    const NONE: Self = Self { words: None, borrowed: None, copied: None };

    /// Takes `buffers`, which are of `owner`, and says whether it did not have them already.
    fn borrow(&mut self, owner: &Arc<Resident>, buffers: &[Buffer]) -> bool {
        let is_new = !self.borrowed.as_ref().is_some_and(|earlier| Arc::ptr_eq(earlier, owner));
        let words = Some(Words::Buffers(buffers.to_vec(), owner.slabs));
        *self = Self { words, borrowed: Some(owner.clone()), copied: None };
        is_new
    }

    /// Its own words, and what they have been a copy of until `now`. New ones are all zeros.
    fn own(&mut self, now: Option<T>, make: impl FnOnce() -> Words) -> (&Words, Option<T>) {
        self.words.take_if(|_| self.borrowed.take().is_some());
        (self.words.get_or_insert_with(make), std::mem::replace(&mut self.copied, now))
    }

    fn bindings(&self) -> impl Iterator<Item = BindingResource<'_>> {
        self.words.iter().flat_map(Words::bindings)
    }
}

impl Shape {
    fn of(gpu: &Gpu, shot: &PreparedShot) -> Self {
        let (size, rule) = (shot.size, shot.world.rule());
        let bricks = clearance::bricks_of(size).as_u64vec3().element_product();
        let extras = match (rule.cell_kind(), size.dimensions()) {
            (CellKind::States, _) if shot.ages.is_some() => {
                Grid::bytes_for(size, 1 << Ages::PLANES) as u64
            }
            (CellKind::States, _) | (CellKind::Scalar | CellKind::Colour, Dimensions::Two) => 0,
            (CellKind::Scalar | CellKind::Colour, Dimensions::Three) => 4 * bricks,
            (CellKind::Material, _) => {
                4 * (2 * bricks + grains::LOOKS as u64) + Grid::bytes_for(size, 2) as u64
            }
        };
        let mut whole = Slabs::whole(size, rule);
        // The generation before follows as more planes.
        whole.planes *= 1 + u32::from(shot.transition.is_some());
        let slabs = whole.within(gpu.storage.most_bytes).unwrap_or(whole);
        // A binding can't be empty.
        Self { kind: rule.cell_kind(), size, slabs, extra_bytes: extras.max(4) }
    }
}

impl CellBuffers {
    pub(crate) fn new(gpu: &Gpu, shot: &PreparedShot) -> Self {
        let shape = Shape::of(gpu, shot);
        let own =
            || Pipelines::new(&gpu.device, (gpu.storage, Some(shape.slabs)), gpu.shading).into();
        let pipelines = (shape.slabs.count() > 1).then(own);
        let (cells, extras) = (Source::NONE, Source::NONE);
        Self { shape, cells, extras, pipelines, stepper: Stepper::default() }
    }

    pub(crate) fn has_room_for(&self, gpu: &Gpu, shot: &PreparedShot) -> bool {
        self.shape == Shape::of(gpu, shot)
    }

    /// The pipelines that can read these cells.
    pub(crate) fn pipelines<'a>(&'a self, gpu: &'a Gpu) -> &'a Pipelines {
        self.pipelines.as_deref().unwrap_or(&gpu.pipelines)
    }

    pub(crate) fn planes(&self) -> u32 {
        self.shape.slabs.planes
    }

    /// The cells, with their binding numbers.
    pub(crate) fn cell_bindings(&self) -> Vec<(u32, BindingResource<'_>)> {
        (0..).map(binding_of_slab).zip(self.cells.bindings()).collect()
    }

    /// The same, with the scene and the extras.
    pub(crate) fn bindings<'a>(&'a self, gpu: &'a Gpu) -> Vec<(u32, BindingResource<'a>)> {
        let mut bindings = self.cell_bindings();
        bindings.extend(self.extras.bindings().map(|extras| (8, extras)));
        bindings.push((0, gpu.uniform.as_entire_binding()));
        bindings
    }

    /// Takes the cells of `shot`, from their stepper or by a copy, and says whether they are new.
    pub(crate) fn update(&mut self, gpu: &Gpu, shot: &PreparedShot) -> bool {
        let Shape { kind, size, slabs, .. } = self.shape;
        let has_clearances = matches!(
            (kind, size.dimensions()),
            (CellKind::Scalar | CellKind::Colour, Dimensions::Three)
        );
        let resident = Resident::drawn(&gpu.graphics, &shot.world).filter(|cells| {
            cells.slabs == slabs
                && shot.layer == Layer::Cells
                && cells.clearances.get().is_some() == has_clearances
        });
        match resident.as_ref().and_then(|cells| Some((cells, cells.clearances.get()?))) {
            Some((cells, clearances)) => _ = self.extras.borrow(cells, from_ref(clearances)),
            None => self.update_ages(gpu, shot.ages.as_ref()),
        }
        match resident {
            Some(cells) => self.cells.borrow(&cells, &cells.buffers),
            None => self.copy(gpu, shot),
        }
    }

    /// Without `ages`, this only sees to it that the extras are the renderer's own.
    fn update_ages(&mut self, gpu: &Gpu, ages: Option<&Ages>) {
        if let Some(levels) = Resident::on(&gpu.graphics, ages.and_then(Ages::remote)) {
            self.extras.borrow(&levels, &levels.buffers);
            return;
        }
        let (levels, bytes) = (ages.map(Ages::levels), self.shape.extra_bytes);
        let (extras, earlier) = self.extras.own(levels.cloned(), || Words::new(gpu, bytes));
        levels.inspect(|levels| _ = copy_changes(gpu, (extras, 0), levels, earlier.as_ref()));
    }

    fn copy(&mut self, gpu: &Gpu, shot: &PreparedShot) -> bool {
        let before = shot.transition.map(|transition| transition.cells.clone());
        let now = Copied { world: shot.world.clone(), before, layer: shot.layer };
        let were_borrowed = self.cells.borrowed.is_some();
        let (words, earlier) = self.cells.own(Some(now), || Words::in_slabs(gpu, self.shape.slabs));
        let Some(extras) = &self.extras.words else { return false };
        let has_looks =
            earlier.as_ref().is_some_and(|earlier| earlier.world.rule() == shot.world.rule());
        let is_copied = earlier.as_ref().is_some_and(|Copied { world, layer, .. }| {
            world.shares_cells_with(&shot.world)
                && (world.rule(), world.boundary(), *layer)
                    == (shot.world.rule(), shot.world.boundary(), shot.layer)
        });
        match shot.world.view() {
            CellView::States(cells) => {
                return copy_states(gpu, words, cells, shot, earlier.as_ref()) || were_borrowed;
            }
            CellView::OpenStates(_) => unreachable!("a prepared shot is of a finite world"),
            CellView::Scalar(_) | CellView::Colour(..) | CellView::Material(..) if is_copied => {
                return false;
            }
            CellView::Scalar(cells) => {
                copy_values(gpu, [words, extras], cells, (shot, &mut self.stepper))
            }
            CellView::Colour(brightness, tints) => {
                words.write(gpu, 0, tints.bytes());
                copy_clearances(gpu, extras, brightness)
            }
            CellView::Material(cells, materials) => {
                copy_grains(gpu, [words, extras], cells, materials, has_looks)
            }
        }
        true
    }
}

/// Copies only what differs from `earlier`, and says whether any cells do.
fn copy_states(
    gpu: &Gpu,
    to: &Words,
    cells: &Arc<Grid>,
    shot: &PreparedShot,
    earlier: Option<&Copied>,
) -> bool {
    let before_is_new = shot.transition.is_some_and(|transition| {
        let earlier = earlier.and_then(|earlier| earlier.before.as_ref());
        copy_changes(gpu, (to, cells.bytes().len() / 4), &transition.cells, earlier)
    });
    let earlier = earlier.and_then(|earlier| match earlier.world.view() {
        CellView::States(cells) => Some(cells),
        CellView::OpenStates(_)
        | CellView::Scalar(_)
        | CellView::Colour(..)
        | CellView::Material(..) => None,
    });
    copy_changes(gpu, (to, 0), cells, earlier) || before_is_new
}

fn copy_grains(
    gpu: &Gpu,
    [to, extras]: [&Words; 2],
    cells: &Lattice<Grain>,
    materials: &Materials,
    has_looks: bool,
) {
    let write = |first: usize, words: &[u32]| extras.write(gpu, first, bytemuck::cast_slice(words));
    to.write(gpu, 0, cells.bytes());
    let lights = grains::lights(cells, materials);
    write(lights.len(), &lights);
    write(
        0,
        &match cells.size().dimensions() {
            Dimensions::Two => grains::depths(cells, materials),
            Dimensions::Three => {
                clearance::clearances(cells, |grain| grain.stuff() != Stuff::EMPTY)
            }
        },
    );
    if cells.size().dimensions() == Dimensions::Three {
        let gas = grains::gas_cubes(cells, materials);
        write(2 * lights.len() + grains::LOOKS, bytemuck::cast_slice(&gas));
    }
    if !has_looks {
        write(2 * lights.len(), &grains::looks(materials, cells.size().dimensions()));
    }
}

fn copy_values(
    gpu: &Gpu,
    [to, extras]: [&Words; 2],
    cells: &Field,
    (shot, stepper): (&PreparedShot, &mut Stepper),
) {
    let aspect = match shot.layer {
        Layer::Sensed => Some(Aspect::Sensed),
        Layer::Growth => Some(Aspect::Growth),
        Layer::Cells => None,
    };
    let derived =
        aspect.zip(shot.world.continuous()).map(|(aspect, world)| stepper.aspect_of(world, aspect));
    to.write(gpu, 0, derived.as_ref().unwrap_or(cells).bytes());
    copy_clearances(gpu, extras, cells)
}

fn copy_clearances(gpu: &Gpu, extras: &Words, cells: &Field) {
    if cells.size().dimensions() == Dimensions::Three {
        let gaps = clearance::clearances(cells, |value| value > FAINTEST);
        extras.write(gpu, 0, bytemuck::cast_slice(&gaps));
    }
}

/// Copies the words of `grid` that are not as in `earlier`, from an `offset`, and says whether there are any.
fn copy_changes(
    gpu: &Gpu,
    (to, offset): (&Words, usize),
    grid: &Arc<Grid>,
    earlier: Option<&Arc<Grid>>,
) -> bool {
    if earlier.is_some_and(|earlier| Arc::ptr_eq(earlier, grid)) {
        return false;
    }
    // A new buffer is all zeros, like the grid where it has no cells.
    let changes = grid.changes_since(earlier.map(Arc::as_ref), GAP);
    for (index, plane) in grid.planes().enumerate() {
        for words in &changes {
            // The engine's words are twice as long as the device's.
            let first = offset + 2 * (index * plane.len() + words.start);
            to.write(gpu, first, bytemuck::cast_slice(&plane[words.clone()]));
        }
    }
    !changes.is_empty()
}
