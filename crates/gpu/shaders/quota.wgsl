// How many paths each pixel gets. Some samples are a path in every pixel. The others are extra rays,
// which smooth edges and the sun's shadows. They stop at the first surface, unless the pixel has a quota left.

// Each pixel's need of more paths, and the one rate at which needs become paths, from allot.wgsl.
@group(1) @binding(4) var needs: texture_2d<u32>;
@group(1) @binding(5) var rate: texture_2d<u32>;

// How many of the extra rays so far have gone on as paths.
fn extra_paths(texel: vec2i) -> u32 {
    let need = textureLoad(needs, min(texel, vec2i(textureDimensions(needs)) - 1), 0).x;
    let quota = bitcast<f32>(need) * bitcast<f32>(textureLoad(rate, vec2(0), 0).x);
    return u32(min(select(0.0, quota + 0.5, has(ALLOTTED)), f32(scene.extra_rays)));
}

// The paths that every pixel has. Like the next, it counts any that this sample adds.
fn even_paths() -> u32 {
    return scene.sample + 1u - scene.extra_rays;
}

fn paths_at(texel: vec2i) -> f32 {
    return f32(even_paths() + extra_paths(texel));
}
