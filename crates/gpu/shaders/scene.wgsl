// The uniforms that every shader reads. The layout is that of `SceneUniform` in
// src/draw/uniform.rs. Lengths are in cells, with x right, y down and z away.

struct Scene {
    eye: vec3f,
    hollow: f32,
    right: vec3f,
    // Pixels from the eye to the picture.
    focal: f32,
    down: vec3f,
    glow: f32,
    forward: vec3f,
    flags: u32,
    size: vec3i,
    planes: u32,
    // The box around the cells that the slice leaves.
    clip_low: vec3i,
    // The 32-bit words in a row, and in a plane.
    stride: u32,
    clip_high: vec3i,
    plane_words: u32,
    // The sphere around the cells.
    middle: vec3f,
    radius: f32,
    // The pixel that the camera looks at.
    centre: vec2f,
    // The top and bottom of the cells.
    heights: vec2f,
    // How many samples the pixels being traced already have.
    sample: u32,
    states: u32,
    colour_by: u32,
    // Bit x + 3y + 9z is set if the cell at (x, y, z) - 1 is a neighbour.
    neighbours: u32,
    // The count that gets the last colour, or the value that gets the first.
    crowded: f32,
    colours: u32,
    // The size of the whole picture.
    film: vec2f,
    // In 2D, how the left, right, top and bottom are marked: 1 and 2 for the two pairs of joined
    // edges, negative if the arrow points back, or 10 plus the weight of a wall.
    edges: vec4f,
    // In 3D, how far a torus is rolled back, to bring what is followed to its middle.
    roll: vec3f,
    // The value at which a continuous world has a surface, or 0 if it glows.
    level: f32,
    // The box that is cut from a corner.
    corner_low: vec3i,
    corner_high: vec3i,
    // The chunks of the pyramid along x and y. Along x that is a power of two.
    @align(16) chunks: vec2i,
    // The first row of the picture that the film holds, and how many it holds.
    band: vec2f,
    palette: array<vec4f, 8>,
}

const SHADING = 1u;
const FADING = 2u;
const STAGE = 4u;
const HEXAGONS = 8u;
const DISCS = 16u;
const QUILT = 32u;
const AGES = 64u;
const TRAILS = 128u;
const FEW_CELLS = 256u;
const ROLLED = 512u;
const TRANSPARENT = 1024u;

@group(0) @binding(0) var<uniform> uniforms: Scene;

// A private copy of the uniforms, which each entry point fills first. The palette is read from
// `uniforms`, where it is quicker to index.
var<private> scene: Scene;

// `zero` must be a 0 that the compiler can't predict. If a branch depends on uniforms alone, Mesa
// 22's software driver may recompile the shader at every draw, and it leaks each copy.
fn read_scene(zero: u32) {
    scene = uniforms;
    scene.flags |= zero;
    scene.planes |= zero;
    scene.sample |= zero;
    scene.states |= zero;
    scene.colour_by |= zero;
    scene.neighbours |= zero;
    scene.size |= vec3(i32(zero));
    scene.focal += f32(zero);
    scene.level += f32(zero);
    scene.edges += f32(zero);
}

fn has(flag: u32) -> bool {
    return (scene.flags & flag) != 0u;
}

// `select` for each part of a vector of integers, which WebGL2 lacks.
fn choose(otherwise: vec3i, chosen: vec3i, is_chosen: vec3<bool>) -> vec3i {
    return otherwise + (chosen - otherwise) * vec3i(is_chosen);
}

fn is_in_corner(cell: vec3i) -> bool {
    return all(cell >= scene.corner_low) & all(cell < scene.corner_high);
}

// Scalars and materials are also summarised in bricks of about this many cells a side.
const BRICK = 4;

fn brick_counts() -> vec3i {
    return max(scene.size / BRICK, vec3(1));
}

fn word_index(cell: vec3i) -> u32 {
    return u32(cell.z * scene.size.y + cell.y) * scene.stride + u32(cell.x >> 5u);
}

// Which of the 32 cells of a word are alive (x) and which are fading (y).
fn alive_and_fading(index: u32) -> vec2u {
    var fading = 0u;
    for (var plane = 1u; plane < scene.planes; plane++) {
        fading |= cell_word(plane * scene.plane_words + index);
    }
    return vec2(cell_word(index) & ~fading, fading);
}

fn lowest_bits(count: i32) -> u32 {
    return select((1u << u32(max(count, 0))) - 1u, ~0u, count >= 32);
}
