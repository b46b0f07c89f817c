// Rays, and what they meet. Each kind of cell supplies these, which the quick light and the path
// tracer share:
//
//   fn intersect(ray: Ray, start: f32, end: f32, passage: u32) -> Hit
//   fn material_at(ray: Ray, hit: Hit) -> Material
//   fn surroundings(point: vec3f, hit: Hit) -> Surroundings
//   fn start_from_eye() -> f32
//   const QUICK_PASSAGE: how the quick light's rays go
//   const CLEARANCE: how far from a surface a new ray starts
//   const SPILL: how much brighter what glows is to other cells than to the camera

const NEVER = 1e30;
const UP = vec3(0.0, -1.0, 0.0);

// The bits of a passage, which says how a ray goes. It starts inside glass, and stops where that ends:
const IN_GLASS = 1u;
// Glass only tints it:
const PAST_GLASS = 2u;
// It has been scattered, so it needs no fine detail:
const SCATTERED = 4u;
// It asks only how much light gets through:
const SHADOW = 8u;

struct Ray {
    origin: vec3f,
    direction: vec3f,
    inverse: vec3f,
}

struct Hit {
    // NEVER if nothing was hit.
    distance: f32,
    cell: vec3i,
    // Against the ray.
    normal: vec3f,
    // Whether the ray leaves glass there.
    is_exit: bool,
    // The light that is added on the way, and the share of what lies beyond that gets through.
    glow: vec3f,
    passed: vec3f,
}

// What can be guessed of the light at a point without tracing it.
struct Surroundings {
    // How much of the sky it sees.
    openness: f32,
    // The light of what glows nearby.
    glow: vec3f,
}

fn no_hit() -> Hit {
    return Hit(NEVER, vec3(0), UP, false, vec3(0.0), vec3(1.0));
}

fn goes(passage: u32, bit: u32) -> bool {
    return (passage & bit) != 0u;
}

fn ray_from(origin: vec3f, towards: vec3f) -> Ray {
    let unit = normalize(towards);
    let direction = select(unit, vec3(1e-7), abs(unit) < vec3(1e-7));
    return Ray(origin, direction, 1.0 / direction);
}

// This sample's ray from the eye through `pixel`.
fn ray_through(pixel: vec2f) -> Ray {
    return ray_from(scene.eye, direction_through(pixel + jitter()));
}

fn point_on(ray: Ray, distance: f32) -> vec3f {
    return ray.origin + ray.direction * distance;
}

// How far along the ray it enters and leaves the box on each axis.
fn slabs(ray: Ray, low: vec3f, high: vec3f) -> mat2x3f {
    let a = (low - ray.origin) * ray.inverse;
    let b = (high - ray.origin) * ray.inverse;
    return mat2x3(min(a, b), max(a, b));
}

// The axis along which `lengths` is least.
fn least_axis(lengths: vec3f) -> vec3f {
    let other = select(vec3(0.0, 0.0, 1.0), vec3(0.0, 1.0, 0.0), lengths.y <= lengths.z);
    return select(other, vec3(1.0, 0.0, 0.0), lengths.x <= min(lengths.y, lengths.z));
}

// The direction that is `height` along `axis`, and so many `turns` around it.
fn around(axis: vec3f, height: f32, turns: f32) -> vec3f {
    let side = normalize(cross(axis, select(UP, vec3(1.0, 0.0, 0.0), abs(axis.y) > 0.7)));
    let angle = 6.2831853 * turns;
    return height * axis + sqrt(saturate(1.0 - height * height)) * (cos(angle) * side + sin(angle) * cross(axis, side));
}
