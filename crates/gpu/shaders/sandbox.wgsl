// The colour of a 2D elements world at any place.

const NIGHT = vec3(0.007, 0.009, 0.022);
const DUSK = vec3(0.026, 0.032, 0.062);

// How many cells below the surface `place` is. In 2D a brick has that in place of its clearance.
fn depth_at(place: vec2f) -> f32 {
    let bricks = brick_counts().xy;
    let among = among_bricks(vec3(place, 0.0)).xy - vec2(0.0, 0.5);
    let upper = clamp(vec2i(floor(among)), vec2(0), bricks - 1);
    let lower = min(i32(among.y + 1.0), bricks.y - 1);
    return 4.0 * mix(f32(extra_word(u32(upper.y * bricks.x + upper.x))), f32(extra_word(u32(lower * bricks.x + upper.x))), fract(among.y));
}

// The gas at `place`, blended over the cells around: five high, since it rises, and four wide.
fn gas_at(place: vec2f, light: vec3f) -> vec4f {
    var haze = vec4(0.0);
    var flame = vec4(0.0);
    for (var index = 0; index < 20; index++) {
        let cell = floor(place - vec2(1.5, 2.0)) + vec2f(vec2(index & 3, index >> 2u));
        let weights = 1.0 - smoothstep(vec2(0.0), vec2(2.0, 2.5), abs(cell + 0.5 - place));
        let grain = grain_at(vec3(vec2i(cell), 0));
        let gas = weights.x * weights.y / 5.0 * gas_of(grain, light);
        flame += gas * f32(grain.kind == FLAME);
        haze += gas * f32(grain.kind == HAZE);
    }
    // Where flames crowd they run together into one body, and a lone spark stays faint.
    flame *= smoothstep(-0.06, 0.42, flame.a) * 0.8 / max(flame.a, 0.06);
    haze *= 1.5 / (1.0 + haze.a);
    return flame + haze * (1.0 - flame.a);
}

// The colour at `seen`, where a cell is `pixels` wide.
fn board_at(seen: vec2f, pixels: f32) -> vec3f {
    let size = vec2f(scene.size.xy);
    let place = select(seen, seen - floor(seen / size) * size, has(QUILT));
    if any(place < vec2(0.0)) || any(place >= size) {
        return OUTSIDE * paper;
    }
    let cell = vec3(vec2i(place), 0);
    let grain = grain_at(cell);
    let brick = among_bricks(vec3(place, 0.0)).xy;
    let glow = light_in_layer(brick, 0) * f32(has(SHADING));
    var colour = paper * mix(NIGHT, DUSK, place.y / size.y);
    cover = f32(grain.kind == OPAQUE) + f32(grain.kind == CLEAR) * (0.35 + 0.65 * grain.amount);
    if grain.kind == OPAQUE {
        // An edge that faces up catches the light, and one that faces down is in shade.
        let is_open = vec2f(vec2(grain_at(cell - vec3(0, 1, 0)).kind != OPAQUE, grain_at(cell + vec3(0, 1, 0)).kind != OPAQUE));
        let relief = 1.0 + f32(has(SHADING)) * (0.45 * is_open.x - 0.3 * is_open.y);
        colour = grain.colour * mix(0.62 * relief + 2.2 * glow, vec3(1.2), min(1.0, 1.6 * grain.amount));
    } else if grain.kind == CLEAR {
        let depth = depth_at(place);
        let is_surface = grain_at(cell - vec3(0, 1, 0)).kind == NOTHING;
        let body = grain.colour * (mix(vec3(0.12, 0.17, 0.3), vec3(1.0), exp(-depth / 24.0)) + 1.5 * glow);
        let foam = (0.16 + 0.22 * grain.stir) * f32(is_surface) + 0.1 * grain.stir * exp(-depth / 12.0);
        colour = mix(mix(colour, body, 0.35 + 0.65 * grain.amount), vec3(0.5) + 0.5 * grain.colour, foam * (1.3 - grain.amount) * 1.3);
    }
    if light_of(vec3(vec2i(brick), 0)).a > 0.0 {
        let gas = gas_at(place, 0.6 + 3.0 * glow);
        colour = colour * (1.0 - gas.a) + gas.rgb;
        cover = mix(cover, 1.0, gas.a);
    }
    colour += 0.33 * glow;
    // Light past white spills into the other channels, as it does on film.
    return min(colour + 0.12 * max(0.0, max(colour.r, max(colour.g, colour.b)) - 1.0), vec3(1.0));
}
