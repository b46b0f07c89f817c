// The quick light: one ray from the eye, one to the sun, and a guess at the rest. The guess is
// corrected by the probe, a very small path-traced picture, so it has the path tracer's brightness and colour.

const IS_TRACED = false;

// The traced light over the guess (rgb), and the depth (a).
@group(1) @binding(0) var probe: texture_2d<f32>;

// That ratio around `pixel`, from the texels that are at about this `depth`.
fn correction(pixel: vec2f, depth: f32) -> vec3f {
    let size = vec2i(textureDimensions(probe));
    let place = (pixel + 0.5) / scene.film * vec2f(size) - 0.5;
    var sum = vec4(0.01);
    for (var index = 0; index < 4; index++) {
        let corner = floor(place) + vec2f(vec2(index & 1, index >> 1u));
        let texel = textureLoad(probe, clamp(vec2i(corner), vec2(0), size - 1), 0);
        let nearness = 1.0 - abs(place - corner);
        let gap = (texel.a - depth) / (0.12 * depth + 2.0);
        sum += vec4(texel.rgb, 1.0) * (nearness.x * nearness.y / (1.0 + gap * gap * gap * gap));
    }
    return sum.rgb / sum.a;
}

@fragment
fn light_quickly(fragment: Fragment) -> Lit {
    let pixel = begin_pixel(fragment);
    hollow_centre = scene.eye;
    let ray = ray_through(pixel);
    let surface = surface_along(ray, start_from_eye(), QUICK_PASSAGE, behind_cells(ray), true);
    hollow_centre -= surface.shift;
    let sunlight = sunlit(ray, surface, 0.0);
    var sun = vec3(0.0);
    if largest(sunlight) > 0.0 {
        sun = sun_share(surface, place_on_sun(pixel));
    }
    let shaded = shade(ray, surface, sun, sunlight * sun);
    let ratio = correction(pixel, shaded.depth);
    return Lit(vec4(shaded.sharp + shaded.guess * ratio, surface.cover), vec4(ratio, shaded.depth));
}
