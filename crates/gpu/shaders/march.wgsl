// Finds the first cell along a ray, skipping empty space through the pyramid.

// Enough to cross 1024 cells cornerwise one at a time, and far below the 65,535 turns after which
// Mesa's software driver ends a shader's loops.
const MOST_STEPS = 3072;

// -1 if `part` of a mask is set. Otherwise log2 of the side of the largest empty cube around it.
fn emptiness(mask: vec2u, part: vec3i) -> i32 {
    let half = select(mask.x, mask.y, (part.z & 2) != 0);
    let bit = u32((part.x & 3) | ((part.y & 3) << 2u) | ((part.z & 1) << 4u));
    let octant = (half >> (bit & 10u)) & 0x00330033u;
    let empty = i32(octant == 0u) + i32((mask.x | mask.y) == 0u);
    return select(empty, -1, ((half >> bit) & 1u) != 0u);
}

fn is_in_hollow(cell: vec3i) -> bool {
    let offset = vec3f(cell) + 0.5 - hollow_centre;
    return dot(offset, offset) < scene.hollow * scene.hollow;
}

fn brick_at(brick: vec3i) -> vec2u {
    return textureLoad(bricks, texel_of_brick(texel_of_chunk(brick >> vec3(2u)), brick), 0).xy;
}

fn is_drawn(cell: vec3i) -> bool {
    let inside = clamp(cell, vec3(0), scene.size - 1);
    return (emptiness(brick_at(inside >> vec3(2u)), inside) < 0) & all(inside == cell) & !is_in_hollow(cell);
}

// The first cell that `ray` meets between `start` and `limit` (xyz), and 1 if there is one (w).
fn march(ray: Ray, start: f32, limit: f32) -> vec4i {
    let box = slabs(ray, vec3f(scene.clip_low), vec3f(scene.clip_high));
    let to_middle = scene.middle - ray.origin;
    let nearest = dot(to_middle, ray.direction);
    let miss = to_middle - nearest * ray.direction;
    // Between two generations, the sphere may not hold all the cells of either.
    let radius = select(scene.radius + 1.0, 1e5, has(GROWING));
    let half_chord = sqrt(max(0.0, radius * radius - dot(miss, miss)));
    let end = min(min(smallest(box[1]), nearest + half_chord), limit);
    var distance = max(max(largest(box[0]), nearest - half_chord), start);

    let ascends = ray.direction > vec3(0.0);
    var cell = clamp(vec3i(floor(ray.origin + ray.direction * distance)), scene.clip_low, scene.clip_high - 1);
    var is_hit = false;
    for (var step = 0; step < MOST_STEPS && distance < end; step++) {
        let chunk = texel_of_chunk(cell >> vec3(4u));
        let in_chunk = emptiness(textureLoad(chunks, chunk, 0).xy, cell >> vec3(2u));
        var level = in_chunk + 2;
        if in_chunk < 0 {
            level = emptiness(textureLoad(bricks, texel_of_brick(chunk, cell >> vec3(2u)), 0).xy, cell);
        }
        if (level < 0) & !is_in_hollow(cell) {
            is_hit = true;
            break;
        }
        let within = vec3((1 << u32(max(level, 0))) - 1);
        let low = cell & ~within;
        let high = cell | within;
        let crossings = (vec3f(choose(low, high + 1, ascends)) - ray.origin) * ray.inverse;
        distance = smallest(crossings);
        // Stepping in whole cells keeps rounding from ever turning the ray back.
        let along = clamp(vec3i(floor(ray.origin + ray.direction * distance)), low, high);
        cell = choose(along, choose(low - 1, high + 1, ascends), crossings == vec3(distance));
    }
    return vec4(cell, i32(is_hit));
}
