// Takes one more sample of each pixel in some rows of a 3D world.

// The tangent of the sun's radius. It sets how soft the shadows become at rest.
const SUN_RADIUS = 0.06;

// 1 if a point of the sun's disc can be seen from `point`.
fn sunlight(point: vec3f, pixel: vec2f) -> f32 {
    let angle = 6.2831853 * (scatter(pixel) + f32(scene.sample) * 0.618034);
    let spread = SUN_RADIUS * sqrt(fract(f32(scene.sample) * 0.4142136));
    let side = normalize(cross(TO_SUN, UP));
    let towards = TO_SUN + spread * (cos(angle) * side + sin(angle) * cross(TO_SUN, side));
    return f32(march(ray_from(point, towards), 0.0).distance == NEVER);
}

fn light_through(pixel: vec2f) -> vec3f {
    let offset = (pixel + jitter() - scene.centre) / scene.focal;
    let ray = ray_from(scene.eye, scene.forward + offset.x * scene.right + offset.y * scene.down);
    // No cell outside the hollow reaches further into it than half of its diagonal.
    let hit = march(ray, max(0.0, scene.hollow - 0.87));
    let is_cell = hit.distance < NEVER;
    let distance = select(floor_distance(ray), hit.distance, is_cell);
    let normal = select(UP, hit.normal, is_cell);
    let point = ray.origin + ray.direction * min(distance, 1e6);
    let is_floor = !is_cell && distance < NEVER && floor_presence(point) > 0.0;

    var sun = 0.0;
    if (is_cell || is_floor) && has(SHADING) && dot(normal, TO_SUN) > 0.0 {
        sun = sunlight(point + normal * 0.01, pixel);
    }
    var light = sky(ray.direction);
    if is_cell {
        let depth = max(0.0, distance - max(0.0, length(scene.middle - scene.eye) - scene.radius));
        let haze = select(0.0, 1.0 - exp(-depth * depth / (7.0 * scene.radius * scene.radius + 900.0)), has(SHADING));
        light = mix(shade_cell(ray, hit, sun), light * 1.6, haze);
    } else if is_floor {
        light = shade_floor(ray, distance, sun);
    }
    if has(STAGE) {
        light = mix(light, LINES, 0.11 * outline(ray, hit.distance));
    }
    return light;
}

@compute @workgroup_size(8, 8)
fn trace(@builtin(global_invocation_id) id: vec3u) {
    let pixel = scene.first_pixel + id.xy;
    if is_wanted(pixel) {
        expose(pixel, light_through(vec2f(pixel)));
    }
}
