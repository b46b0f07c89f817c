// The path tracer. Each pass adds one sample to the means of every pixel.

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

// The share of the sunlight on a first surface that is left to the denoiser. A large sun's shadows
// on the floor are wide, and would show grain. A small one's have detail that a blur would lose.
fn softness_on(surface: Surface) -> f32 {
    return smoothstep(0.03, 0.06, scene.look.sun_radius) * f32(!surface.is_cell & !has(PROBE));
}

// Unless it `is_whole`, it stops at the first surface, and its noisy light means nothing.
fn trace_path(pixel: vec2f, is_whole: bool) -> Means {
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
        if (largest(sunlight) > 0.0) & (is_whole | (softness_on(surface) < 1.0)) {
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
        if !is_whole | (largest(kept) <= 0.0) | (random() >= survival) {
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
    let unshadowed = sunlit(from_eye, first, 0.0);
    let soft = unshadowed * softness_on(first);
    let shaded = shade(from_eye, first, first_sun, (unshadowed - soft) * first_sun);
    let guess = shaded.guess + soft * (1.0 - shaded.outline);
    let noisy = (bounced + soft * first_sun) * (1.0 - shaded.outline);
    return Means(shaded.sharp, noisy, guess, first.cover, luminance(noisy), first.material.normal, shaded.depth);
}

// The means of `earlier` and one more sample, which is this `share` of the samples, and that of the paths.
fn with_sample(earlier: Means, sample: Means, share: f32, path_share: f32) -> Means {
    // Only the light has the bits for a longer mean.
    let is_early = scene.sample < 512u;
    let early_share = share * f32(is_early);
    var means = Means(
        mix(earlier.sharp, sample.sharp, share),
        mix(earlier.noisy, sample.noisy, share),
        mix(earlier.guess, sample.guess, early_share),
        mix(earlier.cover, sample.cover, early_share),
        0.0,
        mix(earlier.normal, sample.normal, early_share),
        // At an edge, what is far must not outweigh what is near.
        1.0 / mix(1.0 / max(earlier.depth, 1e-3), 1.0 / max(sample.depth, 1e-3), early_share),
    );
    // The ratio of the noisy light to its guess. Where the samples have met only sky, the guess is trusted.
    let before = select(earlier.noisy / divisor(earlier), vec3(1.0), largest(earlier.guess + earlier.noisy) == 0.0);
    let after = mix(before * divisor(earlier), sample.noisy, path_share) / mix(divisor(earlier), divisor(sample), path_share);
    // Welford's way, which is not misled by a `before` that rests on little.
    let squared = abs(luminance(sample.noisy - before * sample.guess) * luminance(sample.noisy - after * sample.guess));
    means.spread = sqrt(mix(earlier.spread * earlier.spread, squared, path_share * f32(is_early)));
    // Only paths change the ratio. Every sample refines the guess that it multiplies.
    if (scene.extra_rays > 0u) & is_early {
        means.noisy = after * divisor(means);
    }
    return means;
}

// Stage 0 is a path in every pixel, and stage 1 is an extra ray.
@fragment
fn trace(fragment: Fragment) -> PackedMeans {
    let pixel = begin_pixel(fragment);
    let texel = vec2i(fragment.position.xy);
    let is_path = (fragment.stage == 0u) | (extra_paths(texel) == scene.extra_rays);
    var means = trace_path(pixel, is_path);
    // One sample that is not a number would spoil its pixel for good.
    if !(luminance(means.sharp + means.noisy) < 1e6) {
        means = Means();
    }
    if scene.sample > 0u {
        let earlier = unpack_means(textureLoad(earlier_light, texel, 0), textureLoad(earlier_guide, texel, 0));
        means = with_sample(earlier, means, 1.0 / f32(scene.sample + 1u), f32(is_path) / paths_at(texel));
    }
    return pack_means(means);
}
