// The cells of a 3D elements world, as ray.wgsl asks for them.

// The quick light sees through water without bending.
const QUICK_PASSAGE = PAST_GLASS;
const CLEARANCE = 0.01;
// A flame that was as bright to the camera as it is to the room would be white.
const SPILL = 4.0;
// Far below the 65,535 turns after which Mesa's software driver ends a shader's loops.
const MOST_STEPS = 1500;

fn start_from_eye() -> f32 {
    return scene.hollow;
}

// A ray on its way through the cells.
struct Walk {
    cell: vec3i,
    // Where it entered the cell, and by which face.
    distance: f32,
    normal: vec3f,
}

// On to the next cell, or as far as there is nothing.
fn walk_on(ray: Ray, walk: Walk) -> Walk {
    let clear = clearance(vec3f(walk.cell) + 0.5);
    if clear > 0.0 {
        let distance = walk.distance + clear;
        return Walk(vec3i(floor(point_on(ray, distance))), distance, walk.normal);
    }
    let crossings = (vec3f(walk.cell) + step(vec3(0.0), ray.direction) - ray.origin) * ray.inverse;
    let face = least_axis(crossings) * sign(ray.direction);
    return Walk(walk.cell + vec3i(face), smallest(crossings), -face);
}

// Whether any of the eight cells from `first` is a gas.
fn has_gas(first: vec3i) -> bool {
    let cell = clamp(first, vec3(0), scene.size - 1);
    let bricks = brick_counts();
    let row = (cell.z * scene.size.y + cell.y) * 2 * ((scene.size.x + 63) >> 6u);
    let word = extra_word(2u * u32(bricks.x * bricks.y * bricks.z) + LOOKS + u32(row + (cell.x >> 5u)));
    return ((word >> u32(cell.x & 31)) & 1u) == 1u;
}

// The gas at `point`, blended over the eight cells around.
fn gas_at(point: vec3f, light: vec3f) -> vec4f {
    let first = vec3i(floor(point - 0.5));
    let t = fract(point - 0.5);
    var sum = vec4(0.0);
    // A software driver runs both sides of a branch, but it does leave a loop early.
    let corners = select(0, 8, has_gas(first));
    for (var index = 0; index < corners; index++) {
        let corner = vec3(index & 1, (index >> 1u) & 1, index >> 2u);
        let weights = select(1.0 - t, t, corner == vec3(1));
        sum += weights.x * weights.y * weights.z * gas_of(grain_at(first + corner), light);
    }
    return sum;
}

// The surface of a clear cell at `point`. Where it has just been stirred, it foams.
fn clear_material(grain: Grain, point: vec3f, normal: vec3f) -> Material {
    let ripple = 0.04 * sin(point.zxy * 0.55 + 1.7 * sin(point.yzx * 0.31 + point.xyz * 0.23));
    let foam = 0.1 + 0.3 * grain.stir * (1.0 - grain.amount);
    return glass(mix(grain.colour, vec3(1.0), foam), normalize(normal + ripple), 0.12, 1.0 - foam);
}

// `hit`, past the surface of a clear cell that it is not refracted by.
fn past_surface(ray: Ray, hit: Hit, material: Material) -> Hit {
    let gloss = reflectance(material, -dot(ray.direction, material.normal));
    let sky = gloss * sky_towards(scene.look.sky, reflect(ray.direction, material.normal));
    let foam = material.colour * (1.0 - material.clarity) * skylight(material.normal);
    let sun = scene.look.sunlight * lit_by(material, -ray.direction, scene.look.to_sun, scene.look.sun_radius);
    var later = hit;
    // The sky counts twice, for what a refracted ray would find of it from inside.
    later.glow += hit.passed * (2.0 * sky + foam + 0.7 * sun);
    later.passed *= material.clarity * (1.0 - gloss);
    return later;
}

fn intersect(ray: Ray, start: f32, end: f32, passage: u32) -> Hit {
    let inside = stretch_inside(ray, start, end);
    let in_glass = goes(passage, IN_GLASS);
    let is_rough = goes(passage, SCATTERED);
    let first = clamp(vec3i(floor(point_on(ray, inside.x))), scene.clip_low, scene.clip_high - 1);
    let daylight = select(vec3(0.6), 0.55 * skylight(UP) + 0.3 * scene.look.sunlight, has(SHADING));
    var walk = Walk(first, inside.x, entry_normal(ray));
    var hit = no_hit();
    var grain = Grain();
    hit.cell = first;
    for (var step = 0; step < MOST_STEPS && walk.distance < inside.y && largest(hit.passed) > 0.02; step++) {
        let was_clear = grain.kind == CLEAR;
        grain = grain_at(walk.cell);
        let is_clear = grain.kind == CLEAR;
        if (grain.kind == OPAQUE) | (!goes(passage, PAST_GLASS) & (is_clear != in_glass)) {
            let is_exit = in_glass & (grain.kind != OPAQUE);
            return Hit(walk.distance, choose(walk.cell, hit.cell, vec3(is_exit)), walk.normal, is_exit, hit.glow, hit.passed);
        }
        let next = walk_on(ray, walk);
        let length = max(0.0, next.distance - walk.distance);
        if is_clear {
            // Only the quick light comes here, and a software driver would work it out for the tracer too.
            if !IS_TRACED && ((passage == PAST_GLASS) & !was_clear & has(SHADING)) {
                hit = past_surface(ray, hit, clear_material(grain, point_on(ray, walk.distance), walk.normal));
            }
            // A ray that is refracted is often reflected inside too, so one that is not counts as longer.
            let way = length * select(1.0, 1.8, passage == PAST_GLASS);
            hit = tinted(hit, grain.colour, 0.01 + 0.22 * grain.amount * grain.amount * grain.amount, way);
        } else {
            var gas = gas_of(grain, daylight / SPILL);
            if !is_rough {
                let near = light_of(vec3i(among_bricks(vec3f(walk.cell) + 0.5)));
                gas = gas_at(point_on(ray, walk.distance + length / 2.0), daylight + 5.0 * near.rgb);
                // The air itself shines a little around what glows.
                hit.glow += hit.passed * 0.012 * near.rgb * length * f32(has(SHADING));
            }
            // A flame adds more light than it hides, so its heart is the brightest.
            let layer = gas / max(gas.a, 1e-5) * (1.0 - exp(-0.3 * gas.a * length));
            hit.glow += hit.passed * layer.rgb;
            hit.passed *= 1.0 - layer.a * (1.0 - 0.55 * saturate(layer.r / max(layer.a, 1e-5) - 0.6));
        }
        hit.cell = walk.cell;
        walk = next;
    }
    if in_glass {
        return Hit(max(walk.distance, start), hit.cell, walk.normal, true, hit.glow, hit.passed);
    }
    return hit;
}

fn material_at(ray: Ray, hit: Hit) -> Material {
    let grain = grain_at(hit.cell);
    if (grain.kind == CLEAR) | hit.is_exit {
        return clear_material(grain, point_on(ray, hit.distance), hit.normal);
    }
    let heat = min(1.0, 1.6 * grain.amount) * f32(has(SHADING));
    var material = matte(grain.colour * mix(select(1.0, 0.8, has(SHADING)), 0.1, heat), hit.normal);
    material.glow = grain.colour * 1.5 * heat;
    return material;
}

fn is_opaque(cell: vec3i) -> f32 {
    return f32(grain_at(cell).kind == OPAQUE);
}

fn surroundings(point: vec3f, hit: Hit) -> Surroundings {
    // The four cells at the face's rim shade the parts near them.
    let above = hit.cell + vec3i(hit.normal);
    let u = abs(hit.normal.yzx);
    let v = abs(hit.normal.zxy);
    let across = vec2(dot(point - vec3f(hit.cell), u), dot(point - vec3f(hit.cell), v));
    let rim = vec4(is_opaque(above - vec3i(u)), is_opaque(above + vec3i(u)), is_opaque(above - vec3i(v)), is_opaque(above + vec3i(v)));
    let openness = 1.0 - 0.33 * dot(rim, saturate(vec4(1.0 - across.x, across.x, 1.0 - across.y, across.y)));
    let place = among_bricks(clamp(point + hit.normal, vec3(0.0), vec3f(scene.size)));
    let z = i32(floor(place.z - 0.5));
    let glow = mix(light_in_layer(place.xy, z), light_in_layer(place.xy, z + 1), fract(place.z - 0.5));
    let beyond = distance(point, clamp(point, vec3(0.0), vec3f(scene.size)));
    return Surroundings(openness, 9.0 * glow * openness / (1.0 + 0.01 * beyond * beyond));
}
