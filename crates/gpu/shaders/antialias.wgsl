// Smooths the edges and the sun's shadows of a denoised picture. Those are all in the first surface
// that a ray meets, so these rays go no further, and take their bounced light from the denoiser.

// `Lit.ratio`.
@group(1) @binding(0) var ratios: texture_2d<f32>;

// As in src/draw/pass.rs.
const RAYS_A_PASS = 4u;

// The stage is the number of the first ray.
@fragment
fn antialias(fragment: Fragment) -> @location(0) vec4f {
    let pixel = begin_pixel(fragment);
    let ratio = textureLoad(ratios, vec2i(fragment.position.xy), 0).rgb;
    var sum = vec4(0.0);
    for (scene.sample = fragment.stage; scene.sample < fragment.stage + RAYS_A_PASS; scene.sample++) {
        let sight = look_through(pixel, 0u);
        let shaded = shade_for_denoiser(sight.ray, sight.surface, sight.sun).shaded;
        sum += vec4(shaded.sharp + shaded.guess * ratio, sight.surface.cover);
    }
    return sum / f32(RAYS_A_PASS);
}
