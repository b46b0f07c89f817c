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
    // The word at which the cells of the generation before begin, or 0 if there are none.
    earlier: u32,
    corner_high: vec3i,
    // How far the cells have grown or shrunk from that generation to this one.
    grown: f32,
    // The chunks of the pyramid along x and y. Along x that is a power of two.
    @align(16) chunks: vec2i,
    // The first row of the picture that the film holds, and how many it holds.
    band: vec2f,
    // The camera of the frame before.
    last_eye: vec3f,
    // Changes as the camera moves, so that each frame brings new paths.
    frame: u32,
    last_right: vec3f,
    // The distance that is sharp.
    focus: f32,
    last_down: vec3f,
    // In an endless world, the distance at which the haze hides all.
    reach: f32,
    // How many of the samples, with this one, are extra rays. See quota.wgsl.
    extra_rays: u32,
    look: Look,
}

struct Uniforms {
    scene: Scene,
    palette: array<vec4f, 8>,
    // Where each material begins on the palette, its kind, its roughness and its brightness.
    finishes: array<vec4f, 4>,
    // With OWN_COLOURS, the colour of each state: four to an entry, as the bytes of its square root.
    states: array<vec4u, 64>,
}

// A column for each colour. As a struct it would lie deeper in the uniforms than WebGL2 allows.
alias Sky = mat3x3f;
const SKY_TOP = 0;
const SKY_HORIZON = 1;
const SKY_BOTTOM = 2;

// `LookUniform` in src/draw/look.rs. Colours are linear light.
struct Look {
    sky: Sky,
    backdrop: Sky,
    to_sun: vec3f,
    // The tangent of the sun's radius.
    sun_radius: f32,
    sunlight: vec3f,
    lamp: f32,
    floor_colour: vec3f,
    haze: f32,
    // The mean glow along the palette.
    mean_glow: vec3f,
    grain: f32,
    mirror: f32,
    floor_roughness: f32,
    // A factor.
    exposure: f32,
    bloom: f32,
    // The radius of the widest blur, in pixels.
    blur: f32,
    filmic: f32,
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
const FLOOR = 2048u;
const FRAME = 4096u;
const BEVELS = 8192u;
const BALLS = 16384u;
// Some material of the look is glass.
const GLASS = 32768u;
const ENDLESS = 65536u;
const VIGNETTE = 131072u;
// The film has the light of the frame before.
const HISTORY = 262144u;
// The film is the small one that the quick light is corrected by.
const PROBE = 524288u;
// The cells are on their way from the generation before.
const GROWING = 1048576u;
// The rule is a table, and its states have colours of their own.
const OWN_COLOURS = 2097152u;
// The film's paths have been shared out among its pixels.
const ALLOTTED = 4194304u;
// A software driver runs both sides of every branch, so a PLAIN shader is compiled without these.
const UNUSUAL = BALLS | GLASS | ENDLESS | GROWING;

@group(0) @binding(0) var<uniform> uniforms: Uniforms;

// A private copy of the scene, which each entry point fills first. The arrays stay in `uniforms`,
// where they are quicker to index.
var<private> scene: Scene;

// `zero` must be a 0 that the compiler can't predict. If a branch depends on uniforms alone, Mesa
// 22's software driver may recompile the shader at every draw, and it leaks each copy.
fn read_scene(zero: u32) {
    scene = uniforms.scene;
    scene.flags |= zero;
    scene.planes |= zero;
    scene.sample |= zero;
    scene.extra_rays |= zero;
    scene.states |= zero;
    scene.colour_by |= zero;
    scene.neighbours |= zero;
    scene.size |= vec3(i32(zero));
    scene.focal += f32(zero);
    scene.level += f32(zero);
    scene.edges += f32(zero);
    scene.earlier |= zero;
    scene.look.blur += f32(zero);
}

fn has(flag: u32) -> bool {
    return (scene.flags & flag & ~select(0u, UNUSUAL, PLAIN)) != 0u;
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

fn largest(v: vec3f) -> f32 {
    return max(v.x, max(v.y, v.z));
}

fn smallest(v: vec3f) -> f32 {
    return min(v.x, min(v.y, v.z));
}

fn luminance(light: vec3f) -> f32 {
    return dot(light, vec3(0.3, 0.5, 0.2));
}
