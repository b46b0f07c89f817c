// The cells of a continuous 3D world, as ray.wgsl asks for them: a glowing volume, or a surface.

const QUICK_PASSAGE = 0u;
// Scattered rays go by a rougher surface than the one that is seen, and must start outside both.
const CLEARANCE = 0.7;
const SPILL = 1.0;
// In cells.
const STRIDE = 0.7;
const SCATTERED_STRIDE = 1.4;
// The value at which a glowing world has its skin.
const SKIN = 0.3;
// Far below the 65,535 turns after which Mesa's software driver ends a shader's loops.
const MOST_STEPS = 1500;

// The place among the cells that is shown at `point`.
fn unrolled(point: vec3f) -> vec3f {
    let size = vec3f(scene.size);
    let place = point + scene.roll;
    return select(point, place - floor(place / size) * size, is_torus());
}

fn blended_at(place: vec3f) -> f32 {
    let first = vec3i(floor(place - 0.5));
    let t = fract(place - 0.5);
    var layers = vec4(0.0);
    for (var z = 0; z < 2; z++) {
        let corner = first + vec3(0, 0, z);
        layers += select(1.0 - t.z, t.z, z == 1)
            * vec4(value_of(corner), value_of(corner + vec3(1, 0, 0)), value_of(corner + vec3(0, 1, 0)), value_of(corner + vec3(1, 1, 0)));
    }
    let rows = mix(layers.xy, layers.zw, t.y);
    return mix(rows.x, rows.y, t.x);
}

// The slope at `place` (xyz) and the value there (w), from the 64 cells around.
fn smooth_at(place: vec3f) -> vec4f {
    let first = vec3i(floor(place - 0.5)) - 1;
    let t = fract(place - 0.5);
    let across = mat2x4(near(t.x), slope_of_near(t.x));
    var down = transpose(mat2x4(near(t.y), slope_of_near(t.y)));
    var away = transpose(mat2x4(near(t.z), slope_of_near(t.z)));
    var sum = vec4(0.0);
    for (var index = 0; index < 16; index++) {
        let y = down[index & 3];
        let z = away[index >> 2u];
        let x = four_from(first + vec3(0, index & 3, index >> 2u)) * across;
        sum += x.yxxx * y.xyxx * z.xxyx;
    }
    return sum;
}

fn start_from_eye() -> f32 {
    return 0.0;
}

// The light (rgb) and the opacity (a) of a glowing volume's skin at `point`, which shows most where it is seen edge on.
fn skin_at(point: vec3f, direction: vec3f, slope: vec3f) -> vec4f {
    let normal = normalize(-slope - 1e-6 * direction);
    let facing = saturate(abs(dot(normal, direction)));
    let rim = (1.0 - facing) * (1.0 - facing);
    let inward = 1.0 - saturate(distance(point, scene.middle) / scene.radius);
    var light = colour_at(unrolled(point), 0.62 - 0.45 * rim - 0.5 * inward) * (0.05 + 1.15 * rim);
    if has(SHADING) {
        let glint = pow(saturate(dot(normal, normalize(scene.look.to_sun - direction))), 90.0);
        light = light * (0.85 + 0.45 * dot(normal, scene.look.to_sun)) + scene.look.sunlight * 0.4 * glint * f32(dot(normal, direction) < 0.0);
    }
    return vec4(light, 0.16 + 0.5 * rim);
}

// Without a level it is a glowing jelly, with a skin wherever its values pass SKIN, and nothing is hit.
fn intersect(ray: Ray, start: f32, end: f32, passage: u32) -> Hit {
    let inside = stretch_inside(ray, start, end);
    let glows = scene.level == 0.0;
    let level = select(scene.level, SKIN, glows);
    let in_glass = goes(passage, IN_GLASS);
    let is_rough = goes(passage, SCATTERED);
    let is_passed = glows | (goes(passage, PAST_GLASS) & is_glass_at(0.5));
    var hit = no_hit();
    var distance = inside.x;
    // The last sample's distance, and its value.
    var last = vec2(distance, f32(in_glass));
    var slope = vec3(0.0);
    for (var step = 0; step < MOST_STEPS && distance < inside.y && largest(hit.passed) > 0.02; step++) {
        let place = unrolled(point_on(ray, distance));
        let clear = clearance(place);
        var value = 0.0;
        if clear < 0.0 {
            value = blended_at(place);
        }
        // Cubic interpolation reads eight times as many cells, so it is used only near the level.
        if !is_rough && value > 0.45 * level && value < level + 0.3 {
            let smoothed = smooth_at(place);
            slope = smoothed.xyz;
            value = smoothed.w;
        }
        let is_crossed = (value >= level) != (last.y >= level);
        let crossing = mix(last.x, distance, saturate((level - last.y) / (value - last.y + 1e-9)));
        if is_crossed & !is_passed {
            hit.distance = crossing;
            break;
        }
        let length = min(distance - last.x, SCATTERED_STRIDE);
        if glows {
            if is_crossed & (step > 0) {
                let skin = skin_at(point_on(ray, crossing), ray.direction, select(slope, ray.direction + 0.7, is_rough));
                hit.glow += hit.passed * skin.rgb;
                hit.passed *= 1.0 - skin.a;
            }
            let opacity = 1.0 - exp(-length * 0.9 * value / max(scene.radius, 12.0));
            hit.glow += hit.passed * opacity * colour_at(place, 0.95 - 0.5 * value) * (0.5 + 2.0 * scene.glow);
            hit.passed *= 1.0 - opacity;
        } else if value >= level {
            hit = tinted(hit, colour_at(place, 0.5), 0.2, length);
        }
        last = vec2(distance, value);
        distance += max(clear, select(select(STRIDE, 0.45, value > 0.45 * level), SCATTERED_STRIDE, is_rough));
    }
    // Where the slice or a wall cuts through, the values inside show. `cell` has no other use here.
    let is_cut = (hit.distance <= inside.x) | (in_glass & (hit.distance == NEVER));
    hit.cell = vec3(i32(is_cut));
    hit.is_exit = in_glass;
    hit.distance = select(hit.distance, min(hit.distance, max(inside.y, start)), in_glass);
    if hit.distance < NEVER && !goes(passage, SHADOW) {
        let outward = normalize(-smooth_at(unrolled(point_on(ray, hit.distance))).xyz - 1e-6 * ray.direction);
        let side = select(entry_normal(ray), -ray.direction, in_glass | (inside.x == start));
        hit.normal = select(outward * select(1.0, -1.0, in_glass), side, is_cut);
    }
    return hit;
}

fn crowding_at(point: vec3f, normal: vec3f) -> f32 {
    let size = vec3f(scene.size);
    let near = clamp(point + normal * 2.0, vec3(0.0), size);
    return blended_at(unrolled(near)) + blended_at(unrolled(clamp(near + normal * 2.5, vec3(0.0), size)));
}

fn material_at(ray: Ray, hit: Hit) -> Material {
    let point = point_on(ray, hit.distance);
    let outward = saturate(length(point - scene.middle) / scene.radius);
    let on_skin = 0.62 - 0.42 * outward + 0.12 * hit.normal.y + 0.3 * crowding_at(point, hit.normal);
    let along = select(on_skin, 1.0 - blended_at(unrolled(point)), hit.cell.x == 1);
    let colour = colour_at(unrolled(point), along);
    var material = material_along(along, colour, 1.0, hit.normal);
    // It is always a little wet.
    material.roughness = min(material.roughness, 0.4);
    material.gloss = 1.0;
    material.glow += 0.8 * scene.glow * colour;
    return material;
}

fn surroundings(point: vec3f, hit: Hit) -> Surroundings {
    let openness = 1.0 - 0.7 * saturate(crowding_at(point, hit.normal));
    return Surroundings(openness, scene.glow * palette(0.5) * (1.1 - openness));
}
