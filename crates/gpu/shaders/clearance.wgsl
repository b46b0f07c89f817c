// Skips the empty space of a 3D world that has a word for each cell.
// `extras` starts with a number for each brick: how many bricks away the nearest cell is.

// How far a ray can go from `place` and stay a cell away from all the cells. It is below 0 among them.
fn clearance(place: vec3f) -> f32 {
    let bricks = brick_counts();
    let brick = clamp(vec3i(place * vec3f(bricks) / vec3f(scene.size)), vec3(0), bricks - 1);
    return f32(BRICK) * (f32(extra_word(u32((brick.z * bricks.y + brick.y) * bricks.x + brick.x))) - 1.0) - 1.5;
}

// How far along `ray` it enters and leaves what the slice leaves of the world, within `start` and `end`.
fn stretch_inside(ray: Ray, start: f32, end: f32) -> vec2f {
    let box = slabs(ray, vec3f(scene.clip_low), vec3f(scene.clip_high));
    return vec2(max(largest(box[0]), start), min(smallest(box[1]), end));
}

// The normal of the side of that box by which `ray` enters it.
fn entry_normal(ray: Ray) -> vec3f {
    return -sign(ray.direction) * least_axis(-slabs(ray, vec3f(scene.clip_low), vec3f(scene.clip_high))[0]);
}
