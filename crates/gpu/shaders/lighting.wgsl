// The light on a surface that takes at most one ray to find, and a guess at the rest.

const LAMPLIGHT = vec3(1.0, 0.94, 0.88) * 1.35;

// What sunlight on `surface` would send back along `ray`, with nothing in the way. The sun counts as
// wider by the `spread` of earlier bounces, since a sharp glint after them would be a rare and blinding sample.
fn sunlit(ray: Ray, surface: Surface, spread: f32) -> vec3f {
    let faces_sun = (dot(surface.hit.normal, scene.look.to_sun) > 0.0) & !surface.hit.is_exit;
    let radius = max(scene.look.sun_radius, min(spread, 0.6));
    // The sun is not drawn in the sky, so the floor does not mirror it either.
    var material = surface.material;
    material.gloss *= f32(surface.is_cell);
    return surface.share * scene.look.sunlight * f32(faces_sun) * lit_by(material, -ray.direction, scene.look.to_sun, radius);
}

// The share of the sun that reaches `surface`, by one ray to the part of its disc that `chance` picks.
fn sun_share(surface: Surface, chance: vec2f) -> vec3f {
    let spread = scene.look.sun_radius * scene.look.sun_radius * chance.y;
    let towards = scene.look.to_sun + sqrt(spread) * around(scene.look.to_sun, 0.0, chance.x);
    let ray = ray_from(surface.point + surface.hit.normal * CLEARANCE, towards);
    let hit = cell_along(ray, 0.0, PAST_GLASS | SCATTERED | SHADOW).hit;
    return hit.passed * f32(hit.distance == NEVER);
}

// Which part of the sun this sample of a pixel looks to. The first looks to its middle.
fn place_on_sun(pixel: vec2f) -> vec2f {
    return fract(vec2(scatter(pixel - scene.centre), 0.0) + f32(scene.sample) * vec2(0.7320508, 0.3027756));
}

// The camera carries a lamp, since no sun reaches the inside of a crowd of cells.
fn lamplit(ray: Ray, surface: Surface, sun: f32) -> vec3f {
    let reach = 1.6 * scene.hollow + 6.0;
    let distance = min(surface.hit.distance, 1e6);
    let falloff = 1.0 / (1.0 + distance * distance / (reach * reach));
    let to_lamp = normalize(-ray.direction - 0.45 * scene.down + 0.3 * scene.right);
    let material = surface.material;
    let lit = scene.look.lamp * falloff * falloff * (0.15 + saturate(dot(material.normal, to_lamp))) * (1.0 - 0.7 * sun);
    // It lifts dark colours most, since those are the ones found deep inside.
    let colour = material.colour + material.specular * material.gloss * 0.5;
    return surface.share * LAMPLIGHT * lit * colour * inverseSqrt(largest(colour) + 0.1) * f32(surface.is_cell);
}

// The first surface that a sample of a pixel meets, with its light in two parts.
struct Shaded {
    // All that has no noise.
    sharp: vec3f,
    // A guess at the rest. It has the detail of colour and corners, so that their ratio is smooth.
    guess: vec3f,
    // The distance that the pixel shows.
    depth: f32,
    // How much of the pixel the outline takes.
    outline: f32,
}

// The furthest depth, which a 16-bit float can hold.
const FURTHEST = 6e4;

// `sun` is the share of the sun that reaches `surface`, and `sunlight` what it then sends to the eye.
fn shade(ray: Ray, surface: Surface, sun: vec3f, sunlight: vec3f) -> Shaded {
    let material = surface.material;
    var near = surroundings(surface.point, surface.hit);
    near.openness = select(1.0, near.openness, surface.is_cell);
    // What a crevice takes from the sky, the cells around it partly give back.
    let hue = max(material.colour, material.specular * material.gloss);
    let given_back = 1.0 / (1.0 - 0.75 * material.colour * (1.0 - near.openness));
    let bounced = 0.22 * scene.look.sunlight * hue * (1.1 - near.openness) * f32(surface.is_cell);
    let glow = near.glow + scene.look.mean_glow * select(0.02, 0.25 * (1.15 - near.openness), surface.is_cell);
    let mirrored = reflect(ray.direction, material.normal);
    let in_gloss = select(backdrop(mirrored), mix(sky_towards(scene.look.sky, mirrored), skylight(mirrored), 0.6), surface.is_cell);
    let gloss = reflectance(material, -dot(ray.direction, material.normal));
    let body = mix(material.colour, 0.6 * sqrt(material.colour), material.clarity) * (1.0 - largest(gloss));
    let in_body = skylight(mix(material.normal, UP, material.clarity));
    let ambient = ((gloss * in_gloss + body * in_body) + (gloss + body) * bounced) * near.openness * given_back + (gloss + body) * glow;

    let lamp = lamplit(ray, surface, luminance(sun) * saturate(largest(scene.look.sunlight))) * (0.3 + 0.7 * near.openness);
    let sharp = surface.hit.glow + surface.before + surface.share * material.glow + sunlight + lamp;
    let lines = outline(ray, surface);
    // A glowing volume has no surface, but the lens must focus on it and not on what is behind.
    let is_veiled = !surface.is_cell & (luminance(surface.hit.passed) < 0.7);
    let depth = select(min(surface.hit.distance, FURTHEST), min(length(scene.middle - scene.eye), FURTHEST), is_veiled);
    return Shaded(mix(sharp, LINES, lines), surface.share * ambient * (1.0 - lines), depth, lines);
}
