// The pixels of a film.

// Noise from 0 to 1 in which neighbouring pixels differ as much as possible.
fn scatter(pixel: vec2f) -> f32 {
    return fract(dot(pixel, vec2(0.7548777, 0.5698403)));
}

// Where in each pixel this sample is taken.
fn jitter() -> vec2f {
    return fract(0.5 + f32(scene.sample) * vec2(0.7548777, 0.5698403));
}

struct Fragment {
    @builtin(position) position: vec4f,
    // Which of several like passes this is.
    @location(0) @interpolate(flat) stage: u32,
}

// One triangle over the whole film. Each stage has three vertices of its own.
@vertex
fn cover_film(@builtin(vertex_index) index: u32) -> Fragment {
    let corner = index % 3u;
    return Fragment(vec4(vec2(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0), index / 3u);
}

// Reads the scene, and says which pixel of the whole picture is at `fragment` on the film.
fn begin_pixel(fragment: Fragment) -> vec2f {
    read_scene(u32(fragment.position.x < 0.0));
    return floor(fragment.position.xy) + vec2(0.0, scene.band.x);
}

// The way from the eye through `point` of the picture.
fn direction_through(point: vec2f) -> vec3f {
    let offset = (point - scene.centre) / scene.focal;
    return normalize(scene.forward + offset.x * scene.right + offset.y * scene.down);
}

// How much of what lies behind the cells is drawn.
fn backdrop_share() -> f32 {
    return f32(!has(TRANSPARENT));
}

// A glow covers nothing, but it can show only where there is some alpha.
fn alpha_of(light: vec3f, cover: f32) -> f32 {
    return max(max(cover, backdrop_share()), largest(light));
}

// A pixel of the picture, in sRGB, from `light` that has been multiplied by its alpha.
fn encode(pixel: vec2f, light: vec4f) -> vec4f {
    let linear = light.rgb / clamp(light.a, 1e-4, 1.0);
    let srgb = select(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, linear < vec3(0.0031308));
    // Dither hides the bands of a dark sky.
    return vec4(srgb + (scatter(pixel) - 0.5) / 255.0 * backdrop_share(), light.a);
}
