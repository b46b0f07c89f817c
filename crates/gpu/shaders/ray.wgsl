// Rays, and the light that every 3D world stands in.

const NEVER = 1e30;

struct Ray {
    origin: vec3f,
    direction: vec3f,
    inverse: vec3f,
}

struct Hit {
    // NEVER if nothing was hit.
    distance: f32,
    cell: vec3i,
    normal: vec3f,
}

fn ray_from(origin: vec3f, towards: vec3f) -> Ray {
    let unit = normalize(towards);
    let direction = select(unit, vec3(1e-7), abs(unit) < vec3(1e-7));
    return Ray(origin, direction, 1.0 / direction);
}

fn largest(v: vec3f) -> f32 {
    return max(v.x, max(v.y, v.z));
}

fn smallest(v: vec3f) -> f32 {
    return min(v.x, min(v.y, v.z));
}

// How far along the ray it enters and leaves the box on each axis.
fn slabs(ray: Ray, low: vec3f, high: vec3f) -> mat2x3f {
    let a = (low - ray.origin) * ray.inverse;
    let b = (high - ray.origin) * ray.inverse;
    return mat2x3(min(a, b), max(a, b));
}

const UP = vec3(0.0, -1.0, 0.0);
const TO_SUN = vec3(-0.4104, -0.7807, -0.4712);
const SUNLIGHT = vec3(1.0, 0.96, 0.88) * 1.5;
const SKYLIGHT = vec3(0.62, 0.64, 1.0) * 0.55;
const GROUNDLIGHT = vec3(0.50, 0.34, 0.58) * 0.42;
// A light with no shadow opposite the sun, so that the far side keeps its form.
const TO_FILL = vec3(0.80, -0.15, 0.58);
const FILL = vec3(0.88, 0.84, 1.0) * 0.6;

// Rolls bright light off towards white, and leaves the hue of all else alone.
fn tone(light: vec3f) -> vec3f {
    const KNEE = 0.7;
    let peak = max(largest(light), KNEE);
    let rolled = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    let excess = peak - rolled;
    return mix(light * rolled / peak, vec3(rolled), excess / (excess + 4.0));
}

// The tangent of the sun's radius. It sets how soft the shadows become at rest.
const SUN_RADIUS = 0.06;

// This sample's ray from `point` to somewhere on the sun's disc.
fn ray_to_sun(point: vec3f, pixel: vec2f) -> Ray {
    let angle = 6.2831853 * (scatter(pixel) + f32(scene.sample) * 0.618034);
    let spread = SUN_RADIUS * sqrt(fract(f32(scene.sample) * 0.4142136));
    let side = normalize(cross(TO_SUN, UP));
    return ray_from(point, TO_SUN + spread * (cos(angle) * side + sin(angle) * cross(TO_SUN, side)));
}

// This sample's ray from the eye through `pixel`.
fn ray_through(pixel: vec2f) -> Ray {
    let offset = (pixel + jitter() - scene.centre) / scene.focal;
    return ray_from(scene.eye, scene.forward + offset.x * scene.right + offset.y * scene.down);
}

// Takes one more sample of a pixel. Each kind of cell has its own `light_through`.
@fragment
fn trace(@builtin(position) position: vec4f) -> Exposed {
    let pixel = begin_pixel(position);
    return expose(pixel, light_through(pixel));
}

// The axis along which `lengths` is least.
fn least_axis(lengths: vec3f) -> vec3f {
    let other = select(vec3(0.0, 0.0, 1.0), vec3(0.0, 1.0, 0.0), lengths.y <= lengths.z);
    return select(other, vec3(1.0, 0.0, 0.0), lengths.x <= min(lengths.y, lengths.z));
}
