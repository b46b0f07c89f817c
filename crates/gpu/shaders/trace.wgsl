// The light that reaches a pixel from a life-like 3D world.

fn light_through(pixel: vec2f) -> vec3f {
    let ray = ray_through(pixel);
    // A cell that is not hidden reaches at most half of its diagonal into the hollow.
    let hit = march(ray, max(0.0, scene.hollow - 0.87));
    let is_cell = hit.distance < NEVER;
    let distance = select(floor_distance(ray), hit.distance, is_cell);
    let normal = select(UP, hit.normal, is_cell);
    let point = ray.origin + ray.direction * min(distance, 1e6);
    let is_floor = !is_cell && distance < NEVER && floor_presence(point) > 0.0;

    var sun = 0.0;
    if (is_cell || is_floor) && has(SHADING) && dot(normal, TO_SUN) > 0.0 {
        sun = f32(march(ray_to_sun(point + normal * 0.01, pixel), 0.0).distance == NEVER);
    }
    // The mist is sampled once for both cells and floor, since a software driver runs both
    // branches.
    let crowd = mist_at(chunk_mist, BRICK * BRICK, point + select(UP * 8.0, normal * 11.0 + UP * 3.0, is_cell)).x;
    var light = sky(ray.direction);
    if is_cell {
        let depth = max(0.0, distance - max(0.0, length(scene.middle - scene.eye) - scene.radius));
        let haze = select(0.0, 1.0 - exp(-depth * depth / (7.0 * scene.radius * scene.radius + 900.0)), has(SHADING));
        light = mix(shade_cell(ray, hit, sun, crowd), light * 1.6, haze);
    } else if is_floor {
        light = shade_floor(ray, distance, sun, crowd);
    }
    if has(STAGE) {
        light = mix(light, LINES, 0.11 * outline(ray, hit.distance));
    }
    cover = f32(is_cell);
    return light * max(cover, backdrop_share());
}
