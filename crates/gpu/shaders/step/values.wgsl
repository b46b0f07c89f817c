// Reads a slab of a continuous world.

@group(0) @binding(1) var<storage, read> cells: array<f32>;

// Smaller values are taken to be 0, as on the processor.
const FAINTEST = 1.0 / 16777216.0;

// `cell` is in the world, and in this slab.
fn index_of(cell: vec3i) -> i32 {
    return ((cell.z - slab.first) * slab.size.y + cell.y) * slab.size.x + cell.x;
}
