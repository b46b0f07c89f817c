// The light that falls on a cell.

// The camera carries a lamp, since no sun reaches the inside of a crowd of cells.
const LAMPLIGHT = vec3(1.0, 0.94, 0.88) * 1.35;

// The share of the space around `point` that is drawn (x) and alive (y), blended between the eight
// nearest bricks or chunks. `side` is that of one.
fn mist_at(mist: texture_2d<f32>, side: i32, point: vec3f) -> vec2f {
    let place = clamp(point, vec3(-32.0), vec3f(scene.size) + 32.0) / f32(side) - 0.5;
    let last = (scene.size - 1) / side;
    var sum = vec2(0.0);
    for (var index = 0; index < 8; index++) {
        let corner = vec3i(floor(place)) + vec3(index & 1, (index >> 1u) & 1, index >> 2u);
        let inside = clamp(corner, vec3(0), last);
        let weights = (1.0 - abs(place - vec3f(corner))) * vec3f(inside == corner);
        var texel = texel_of_chunk(inside);
        if side == BRICK {
            texel = texel_of_brick(texel_of_chunk(inside >> vec3(2u)), inside);
        }
        sum += weights.x * weights.y * weights.z * textureLoad(mist, texel, 0).xy;
    }
    return sum * saturate((distance(point, scene.eye) - scene.hollow) / f32(side) + 0.5);
}

// How open each point of a face is, judged by the eight cells that touch its rim.
fn corner_openness(hit: Hit, across: vec2f) -> f32 {
    let above = hit.cell + vec3i(hit.normal);
    let u = vec3i(abs(hit.normal.yzx));
    let v = vec3i(abs(hit.normal.zxy));
    let sides = vec4f(vec4(is_drawn(above - u), is_drawn(above + u), is_drawn(above - v), is_drawn(above + v)));
    let corners = vec4f(vec4(
        is_drawn(above - u - v), is_drawn(above + u - v), is_drawn(above - u + v), is_drawn(above + u + v),
    ));
    let open = 1.0 - (sides.xyxy + sides.zzww + max(corners, sides.xyxy * sides.zzww)) / 3.0;
    return mix(mix(open.x, open.y, across.x), mix(open.z, open.w, across.x), across.y);
}

// The face's normal, bent outwards near its rim. Cells too small to show it are left flat.
fn bevelled(hit: Hit, across: vec2f) -> vec3f {
    let pixel = hit.distance / scene.focal;
    let rim = smoothstep(vec2(0.43 - pixel), vec2(0.5), abs(across - 0.5)) * sign(across - 0.5);
    let bend = rim * 0.8 * saturate(1.1 - 6.0 * pixel);
    return normalize(hit.normal + abs(hit.normal.yzx) * bend.x + abs(hit.normal.zxy) * bend.y);
}

// A slight, fixed difference in brightness, which tells cells apart on a flat wall.
fn grain(cell: vec3i) -> f32 {
    var hash = dot(vec3u(cell), vec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du));
    hash = (hash ^ (hash >> 15u)) * 0x2c1b3c6du;
    return 0.92 + 0.12 * f32(hash >> 24u) / 255.0;
}

// The light from the cell that `ray` hit, of which `sun` is 1 where the sun reaches it. `crowd` is the share of the wider space before it that is filled.
fn shade_cell(ray: Ray, hit: Hit, sun: f32, crowd: f32) -> vec3f {
    let state = state_of(hit.cell);
    let colour = colour_of(hit.cell, state);
    if !has(SHADING) {
        return colour;
    }
    let point = ray.origin + ray.direction * hit.distance;
    let within = saturate(point - vec3f(hit.cell));
    let across = vec2(dot(within, abs(hit.normal.yzx)), dot(within, abs(hit.normal.zxy)));
    let normal = bevelled(hit, across);

    let corners = 0.1 + 0.9 * corner_openness(hit, across);
    let near = mist_at(brick_mist, BRICK, point + hit.normal * 3.0);
    let open = corners * (1.0 - 0.85 * near.x) * (1.0 - 0.85 * crowd);

    let reach = 1.6 * scene.hollow + 6.0;
    let falloff = 1.0 / (1.0 + hit.distance * hit.distance / (reach * reach));
    let to_lamp = normalize(-ray.direction - 0.45 * scene.down + 0.3 * scene.right);
    let lamp = falloff * falloff * (0.15 + saturate(dot(normal, to_lamp))) * (1.0 - 0.7 * sun);

    var light = mix(GROUNDLIGHT, SKYLIGHT, 0.5 + 0.5 * dot(normal, UP)) * open;
    light += FILL * saturate(dot(normal, TO_FILL)) * open;
    // Light that has bounced off other cells has their colour, which keeps crevices rich and not grey.
    light += 0.13 * colour * colour * corners;
    light += SUNLIGHT * sun * saturate(dot(normal, TO_SUN)) * (0.4 + 0.6 * corners);
    // Live cells shine, and spill their colour on what is near.
    light += scene.glow * (f32(state == 1u) * (0.5 + 0.6 * corners) + palette(0.0) * 2.0 * near.y * corners);

    let glint = pow(saturate(dot(normal, normalize(TO_SUN - ray.direction))), 24.0);
    // The lamp lifts dark colours most, since those are the ones found deep inside.
    let lamplit = LAMPLIGHT * lamp * corners * (colour + 0.03) * inverseSqrt(largest(colour) + 0.1);
    return tone(grain(hit.cell) * (colour * light + lamplit) + SUNLIGHT * sun * glint * 0.1);
}
