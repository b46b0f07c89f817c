//! The cells on the graphics device.

use std::sync::Arc;

use cellarium_engine::{
    Ages, Aspect, CellKind, CellView, Dimensions, Field, Grain, Grid, Lattice, Materials, Size,
    Stepper, Stuff, Universe,
};
use cellarium_formats::Layer;
use wgpu::BindingResource;

use super::{Gpu, clearance, grains, staged::PreparedShot, words::Words};

/// Unchanged words up to this many are sent along, which is quicker than one more write.
const GAP: usize = 2048;
/// Fainter cells than this are not drawn in 3D.
const FAINTEST: f32 = 0.005;

/// A shot's cells, and whatever else the shaders for their kind read.
pub(crate) struct CellBuffers {
    shape: Shape,
    cells: Words,
    extras: Words,
    copied: Option<Copied>,
    /// For what continuous cells sense.
    stepper: Stepper,
}

#[derive(PartialEq)]
struct Shape {
    kind: CellKind,
    size: Size,
    /// The lengths of the two buffers, `cells` and `extras`.
    bytes: [u64; 2],
}

/// What the buffers hold.
struct Copied {
    world: Universe,
    /// The cells of the generation before.
    before: Option<Arc<Grid>>,
    ages: Option<Ages>,
    layer: Layer,
}

impl Shape {
    fn of(shot: &PreparedShot) -> Self {
        let bricks = clearance::bricks_of(shot.size).as_u64vec3().element_product();
        let extras = match (shot.world.rule().cell_kind(), shot.size.dimensions()) {
            (CellKind::States, _) => shot
                .ages
                .as_ref()
                .map_or(0, |ages| ages.levels().planes().map(size_of_val).sum::<usize>() as u64),
            (CellKind::Scalar, Dimensions::Two) => 0,
            (CellKind::Scalar, Dimensions::Three) => 4 * bricks,
            (CellKind::Material, _) => 4 * (2 * bricks + grains::LOOKS as u64),
        };
        let generations = 1 + u64::from(shot.transition.is_some());
        // A binding can't be empty.
        Self {
            kind: shot.world.rule().cell_kind(),
            size: shot.size,
            bytes: [generations * shot.world.bytes() as u64, extras.max(4)],
        }
    }
}

impl CellBuffers {
    pub(crate) fn new(gpu: &Gpu, shot: &PreparedShot) -> Self {
        let shape = Shape::of(shot);
        let [cells, extras] = shape.bytes.map(|bytes| Words::new(gpu, bytes));
        Self { shape, cells, extras, copied: None, stepper: Stepper::default() }
    }

    pub(crate) fn has_room_for(&self, shot: &PreparedShot) -> bool {
        self.shape == Shape::of(shot)
    }

    /// The scene, the cells and the extras, with their binding numbers.
    pub(crate) fn bindings<'a>(&'a self, gpu: &'a Gpu) -> [(u32, BindingResource<'a>); 3] {
        [
            (0, gpu.uniform.as_entire_binding()),
            (1, self.cells.binding()),
            (8, self.extras.binding()),
        ]
    }

    /// Copies the cells of `shot`, and says whether they are new.
    pub(crate) fn update(&mut self, gpu: &Gpu, shot: &PreparedShot) -> bool {
        let before = shot.transition.map(|transition| transition.cells.clone());
        let now = Copied {
            world: shot.world.clone(),
            before,
            ages: shot.ages.clone(),
            layer: shot.layer(),
        };
        let earlier = self.copied.replace(now);
        let has_looks =
            earlier.as_ref().is_some_and(|earlier| earlier.world.rule() == shot.world.rule());
        let is_copied = earlier.as_ref().is_some_and(|Copied { world, layer, .. }| {
            world.shares_cells_with(&shot.world)
                && (world.rule(), world.boundary(), *layer)
                    == (shot.world.rule(), shot.world.boundary(), shot.layer())
        });
        match shot.world.view() {
            CellView::States(cells) => {
                return self.copy_states(gpu, cells, shot, earlier.as_ref());
            }
            CellView::OpenStates(_) => unreachable!("a prepared shot is of a finite world"),
            CellView::Scalar(_) | CellView::Material(..) if is_copied => return false,
            CellView::Scalar(cells) => self.copy_values(gpu, cells, shot),
            CellView::Material(cells, materials) => {
                self.copy_grains(gpu, cells, materials, has_looks)
            }
        }
        true
    }

    /// Copies only what differs from `earlier`, and says whether any cells do.
    fn copy_states(
        &self,
        gpu: &Gpu,
        cells: &Arc<Grid>,
        shot: &PreparedShot,
        earlier: Option<&Copied>,
    ) -> bool {
        let before_is_new = shot.transition.is_some_and(|transition| {
            let earlier = earlier.and_then(|earlier| earlier.before.as_ref());
            copy_changes(
                gpu,
                (&self.cells, shot.world.bytes() as usize / 4),
                &transition.cells,
                earlier,
            )
        });
        if let Some(ages) = &shot.ages {
            let earlier = earlier.and_then(|earlier| earlier.ages.as_ref());
            copy_changes(gpu, (&self.extras, 0), ages.levels(), earlier.map(Ages::levels));
        }
        let earlier = earlier.and_then(|earlier| {
            let CellView::States(cells) = earlier.world.view() else { return None };
            Some(cells)
        });
        copy_changes(gpu, (&self.cells, 0), cells, earlier) || before_is_new
    }

    fn copy_grains(
        &self,
        gpu: &Gpu,
        cells: &Lattice<Grain>,
        materials: &Materials,
        has_looks: bool,
    ) {
        let write = |first: usize, words: &[u32]| {
            self.extras.write(gpu, first, bytemuck::cast_slice(words))
        };
        self.cells.write(gpu, 0, cells.bytes());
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
        if !has_looks {
            write(2 * lights.len(), &grains::looks(materials, cells.size().dimensions()));
        }
    }

    fn copy_values(&mut self, gpu: &Gpu, cells: &Field, shot: &PreparedShot) {
        let aspect = match shot.layer() {
            Layer::Sensed => Some(Aspect::Sensed),
            Layer::Growth => Some(Aspect::Growth),
            Layer::Cells => None,
        };
        // Only a continuous rule senses and grows. Any other scalar world shows its cells.
        let derived = aspect
            .zip(shot.world.continuous())
            .map(|(aspect, world)| self.stepper.aspect_of(world, aspect));
        self.cells.write(gpu, 0, derived.as_ref().unwrap_or(cells).bytes());
        if cells.size().dimensions() == Dimensions::Three {
            let gaps = clearance::clearances(cells, |value| value > FAINTEST);
            self.extras.write(gpu, 0, bytemuck::cast_slice(&gaps));
        }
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
