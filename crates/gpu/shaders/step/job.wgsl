// What every kernel begins with. A kernel supplies `Args`, and `work` for one thread.

// One slab of a world. A layer is a z of a 3D world, or a y of a 2D one, whose layers have one row.
// The layout is that of `SlabUniform` in src/step/compute.rs.
struct Slab {
    // Of the whole world: the cells in a row, the rows in a layer, and the layers.
    size: vec3i,
    // The 64-bit words in a row.
    stride: i32,
    first: i32,
    layers: i32,
    // The layers of every slab but the last.
    thickness: i32,
    // The 64-bit words in a plane of a slab.
    plane: i32,
}

struct Job {
    // The threads of this dispatch, which may be only some of the kernel's.
    first: u32,
    end: u32,
    @align(16) slab: Slab,
    @align(16) args: Args,
}

@group(0) @binding(0) var<uniform> job: Job;

var<private> slab: Slab;

const NONE = vec2(0u);
const ALL = vec2(~0u);

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    // A 0 that the compiler can't predict. See `read_scene` in scene.wgsl.
    let zero = i32(thread.y);
    let given = job.slab;
    slab = Slab(given.size | vec3(zero), given.stride | zero, given.first | zero, given.layers | zero, given.thickness | zero, given.plane);
    let index = job.first + thread.x;
    if index < job.end {
        work(i32(index));
    }
    finish(lane);
}

// `index` as a place in a box whose first two sides are `sides`.
fn unravel(index: i32, sides: vec2i) -> vec3i {
    let row = index / sides.x;
    let layer = row / sides.y;
    return vec3(index - row * sides.x, row - layer * sides.y, layer);
}

fn everywhere(condition: bool) -> vec2u {
    return select(NONE, ALL, condition);
}

// The word that has only the bit at `place`, from 0 to 63.
fn bit_at(place: i32) -> vec2u {
    return vec2(u32(place < 32), u32(place >= 32)) << vec2(u32(place & 31));
}

fn meets(a: vec2u, b: vec2u) -> bool {
    return any((a & b) != NONE);
}

// `place` on a ring of `length`. Drivers differ on the remainder of a negative number.
fn wrapped(place: i32, length: i32) -> i32 {
    let rest = i32(u32(select(place, -1 - place, place < 0)) % u32(length));
    return select(rest, length - 1 - rest, place < 0);
}
