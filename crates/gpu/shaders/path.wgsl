// The path tracer. Each pass adds one path to the means of every pixel.

@group(1) @binding(0) var earlier_light: texture_2d<u32>;
@group(1) @binding(1) var earlier_guide: texture_2d<u32>;

const IS_TRACED = true;

// Roulette ends nearly every path long before this.
const MOST_BOUNCES = 48;
const BEST_SURVIVAL = 0.92;

var<private> random_state: u32;

// The next of a PCG sequence, from 0 to 1.
fn random() -> f32 {
    random_state = random_state * 747796405u + 2891336453u;
    let word = ((random_state >> ((random_state >> 28u) + 4u)) ^ random_state) * 277803737u;
    return f32(((word >> 22u) ^ word) >> 8u) / 16777216.0;
}

// The chances for the first bounce. They are spread evenly over a pixel's samples, and over
// the pixels around it, so that the noise that is left is the kind that a blur takes away.
fn first_chances(place: vec2u, sample: u32) -> vec3f {
    let by_sample = sample * vec3(0x6a09e667u, 0x9e3779b9u, 0x7311c281u);
    let by_place = place.x * vec3(0xc13fa9a9u, 0x8e2ab3f7u, 0x3d53d1b5u) + place.y * vec3(0x91e10da5u, 0x4f1bbcddu, 0xd1b54a33u);
    return vec3f((by_sample + by_place) >> vec3(8u)) / 16777216.0;
}

fn trace_path(pixel: vec2f) -> Means {
    let place = vec2u(vec2i(floor(pixel - scene.centre)));
    let sample = scene.sample + 17u * scene.frame;
    random_state = place.x * 0x9e3779b1u + place.y * 0x85ebca77u + sample * 0xc2b2ae3du;
    random_state = (random_state ^ (random_state >> 15u)) * 0x2c1b3c6du;
    hollow_centre = scene.eye;
    let from_eye = ray_through(pixel);
    var ray = from_eye;
    var behind = behind_cells(ray);
    var start = start_from_eye();
    var passage = 0u;
    var spread = 0.0;
    var is_seen_through = false;
    // What the first surface gets from later ones, and what their light is multiplied by on its way.
    var bounced = vec3(0.0);
    var weight = vec3(1.0);
    var first = Surface();
    var first_sun = vec3(0.0);
    for (var bounce = 0; bounce < MOST_BOUNCES; bounce++) {
        let surface = surface_along(ray, start, passage, behind, bounce == 0);
        hollow_centre -= surface.shift;
        let is_scattered = goes(passage, SCATTERED);
        let sunlight = sunlit(ray, surface, spread);
        var sun = vec3(0.0);
        if largest(sunlight) > 0.0 {
            sun = sun_share(surface, select(vec2(random(), random()), place_on_sun(pixel), bounce == 0));
        }
        if bounce == 0 {
            first = surface;
            first_sun = sun;
        } else {
            let glow = (surface.hit.glow + surface.share * surface.material.glow) * select(1.0, SPILL, is_scattered);
            bounced += weight * (glow + surface.before + sunlight * sun);
        }

        let chance = select(vec3(random(), random(), random()), first_chances(place, sample), bounce == 0);
        let next = bounce_off(surface.material, ray.direction, surface.hit.is_exit, chance);
        let kept = surface.share * next.weight;
        let survival = select(min(BEST_SURVIVAL, largest(kept) * select(1.0, 2.0, bounce == 1)), 1.0, bounce == 0);
        if (largest(kept) <= 0.0) | (random() >= survival) {
            break;
        }
        weight *= kept / survival;
        // A bent normal can send a ray to the wrong side of the face, so it is folded back.
        let side = surface.hit.normal * select(1.0, -1.0, next.is_refracted);
        ray = ray_from(surface.point + side * CLEARANCE, next.direction - 2.0 * side * min(0.0, dot(next.direction, side)));
        start = 0.0;
        spread += select(surface.material.roughness, 1.0, next.is_diffuse);
        passage = (passage ^ select(0u, IN_GLASS, next.is_refracted)) | select(0u, SCATTERED, spread > 0.5);
        is_seen_through = (is_seen_through | next.is_refracted) & !goes(passage, SCATTERED);
        // The floor mirrors the backdrop, and glass shows it, with only the top of the sky for its highlights.
        let is_mirrored = (bounce == 0) & !surface.is_cell & !next.is_diffuse;
        let shown = select(f32(is_mirrored), 1.0 - smoothstep(0.4, 0.75, -ray.direction.y), is_seen_through);
        behind = mix(sky_towards(scene.look.sky, ray.direction), sky_towards(scene.look.backdrop, ray.direction), shown);
    }

    hollow_centre = scene.eye - first.shift;
    let split = shade_for_denoiser(from_eye, first, first_sun);
    let shaded = split.shaded;
    let noisy = (bounced + split.soft_sunlight) * (1.0 - shaded.outline);
    return Means(shaded.sharp + noisy, first.cover, shaded.sharp, shaded.guess, luminance(noisy), first.material.normal, shaded.depth);
}

@fragment
fn trace(fragment: Fragment) -> PackedMeans {
    var means = trace_path(begin_pixel(fragment));
    // One sample that is not a number would spoil its pixel for good.
    if !(luminance(means.light) < 1e6) {
        means = Means();
    }
    if scene.sample > 0u {
        let texel = vec2i(fragment.position.xy);
        let earlier = unpack_means(textureLoad(earlier_light, texel, 0), textureLoad(earlier_guide, texel, 0));
        let share = 1.0 / f32(scene.sample + 1u);
        // At an edge, what is far must not outweigh what is near.
        let depth = 1.0 / mix(1.0 / max(earlier.depth, 1e-3), 1.0 / max(means.depth, 1e-3), share);
        means = Means(
            mix(earlier.light, means.light, share),
            mix(earlier.cover, means.cover, share),
            mix(earlier.sharp, means.sharp, share),
            mix(earlier.guess, means.guess, share),
            sqrt(mix(earlier.spread * earlier.spread, means.spread * means.spread, share)),
            mix(earlier.normal, means.normal, share),
            depth,
        );
    }
    return pack_means(means);
}
