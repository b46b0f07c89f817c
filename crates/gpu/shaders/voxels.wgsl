// The cells of a life-like 3D world, as ray.wgsl asks for them.

const QUICK_PASSAGE = 0u;
const CLEARANCE = 0.01;
const SPILL = 1.0;
// The most cells that a ray goes through or past, of those that are glass, balls or not yet grown.
const MOST_PASSED = 96;
const GLASS_DENSITY = 0.12;

// A cell that is not hidden reaches at most half of its diagonal into the hollow.
fn start_from_eye() -> f32 {
    return max(0.0, scene.hollow - 0.87);
}

struct Voxel {
    // On the palette.
    along: f32,
    // From 0 to 1.
    side: f32,
    aliveness: f32,
}

fn voxel_at(cell: vec3i) -> Voxel {
    var states = vec2(f32(state_of(cell)));
    if has(GROWING) {
        states.x = f32(state_in(scene.earlier, cell));
    }
    let shows = vec2f((states == vec2(1.0)) | ((states > vec2(1.0)) & vec2(has(FADING))));
    let state = mix(states.x, states.y, select(shows.y, scene.grown, shows.x == shows.y));
    return Voxel(place_on_palette(cell, state), mix(shows.x, shows.y, scene.grown), saturate(2.0 - state));
}

// Where a ray enters and leaves a cell's shape, and the normals there, both against the ray.
struct Chord {
    near: f32,
    far: f32,
    near_normal: vec3f,
    far_normal: vec3f,
}

// If `ray` misses, `near` is past `far`.
fn chord_through(ray: Ray, cell: vec3i, side: f32) -> Chord {
    let middle = vec3f(cell) + 0.5;
    let half = side / 2.0;
    if has(BALLS) {
        let nearest = dot(middle - ray.origin, ray.direction);
        let miss = point_on(ray, nearest) - middle;
        let squared = half * half - dot(miss, miss);
        let reach = sign(squared) * sqrt(abs(squared));
        return Chord(nearest - reach, nearest + reach, normalize(miss - ray.direction * reach), -normalize(miss + ray.direction * reach));
    }
    let box = slabs(ray, middle - half, middle + half);
    let against = -sign(ray.direction);
    return Chord(largest(box[0]), smallest(box[1]), against * least_axis(-box[0]), against * least_axis(box[1]));
}

fn intersect(ray: Ray, start: f32, end: f32, passage: u32) -> Hit {
    let in_glass = goes(passage, IN_GLASS);
    let is_plain = !has(BALLS | GLASS | GROWING);
    var hit = no_hit();
    // Inside glass, where the last of it ended.
    var exit = Hit(start, vec3i(floor(ray.origin)), -ray.direction, true, vec3(0.0), vec3(1.0));
    var distance = start;
    for (var passed = 0; passed < MOST_PASSED; passed++) {
        let found = march(ray, distance, end);
        let cell = found.xyz;
        var voxel = Voxel(0.0, 1.0, 0.0);
        if (found.w == 1) & !is_plain {
            voxel = voxel_at(cell);
        }
        let chord = chord_through(ray, cell, voxel.side);
        let is_met = is_plain | ((chord.near < chord.far) & (chord.far > start));
        if (found.w == 0) | (in_glass & (!is_met | (chord.near > exit.distance + 0.02))) {
            break;
        }
        if is_met {
            if !(is_glass_at(voxel.along) & goes(passage, IN_GLASS | PAST_GLASS)) {
                return Hit(max(chord.near, start), cell, chord.near_normal, false, hit.glow, hit.passed);
            }
            hit = tinted(hit, palette(voxel.along), GLASS_DENSITY, chord.far - max(chord.near, start));
            // A shadow ray is not refracted, so it stands for what the faces would turn aside.
            hit.passed *= select(1.0, 0.86, goes(passage, SHADOW));
            exit = Hit(chord.far, cell, chord.far_normal, true, hit.glow, hit.passed);
        }
        if largest(hit.passed) < 0.01 {
            hit.passed = vec3(0.0);
            return hit;
        }
        let beyond = smallest(slabs(ray, vec3f(cell), vec3f(cell + 1))[1]);
        distance = max(distance, beyond) * 1.000002 + 2e-3;
    }
    if in_glass {
        return exit;
    }
    return hit;
}

// The face's normal, bent outwards near its rim. Cells too small to show it are left flat.
fn bevelled(ray: Ray, hit: Hit, side: f32) -> vec3f {
    let pixel = hit.distance / scene.focal / side;
    let across = (point_on(ray, hit.distance) - vec3f(hit.cell) - 0.5) / side * (1.0 - abs(hit.normal));
    let rim = saturate((abs(across) - 0.41 + pixel) / (0.09 + pixel)) * sign(across);
    return normalize(hit.normal + rim * abs(rim) * 0.8 * saturate(1.1 - 6.0 * pixel));
}

// From 0 to 1, and fixed for each cell.
fn grain_of(cell: vec3i) -> f32 {
    var hash = dot(vec3u(cell), vec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du));
    hash = (hash ^ (hash >> 15u)) * 0x2c1b3c6du;
    return f32(hash >> 24u) / 255.0;
}

fn material_at(ray: Ray, hit: Hit) -> Material {
    let voxel = voxel_at(hit.cell);
    let normal = select(hit.normal, bevelled(ray, hit, max(voxel.side, 0.01)), has(BEVELS) & !hit.is_exit);
    var material = material_along(voxel.along, palette(voxel.along), 1.0 - 0.45 * scene.look.grain * grain_of(hit.cell), normal);
    material.glow += scene.glow * voxel.aliveness * palette(voxel.along);
    // A bevel would not show on a cell that only glows.
    let flatness = dot(normal, hit.normal);
    material.glow *= flatness * flatness * flatness * flatness;
    return material;
}

// The share of the space around `point` that is drawn, blended between the eight nearest bricks.
fn crowding_at(point: vec3f) -> f32 {
    let place = clamp(point, vec3(-32.0), vec3f(scene.size) + 32.0) / f32(BRICK) - 0.5;
    var sum = 0.0;
    for (var index = 0; index < 8; index++) {
        let corner = vec3i(floor(place)) + vec3(index & 1, (index >> 1u) & 1, index >> 2u);
        let inside = clamp(corner, vec3(0), (scene.size - 1) / BRICK);
        let weights = (1.0 - abs(place - vec3f(corner))) * vec3f(inside == corner);
        let counts = count_ones(brick_at(inside).xyxy);
        sum += weights.x * weights.y * weights.z * f32(counts.x + counts.y) / 64.0;
    }
    return sum * saturate((distance(point, hollow_centre) - scene.hollow) / f32(BRICK) + 0.5);
}

// How open `point` of a face is, judged by the eight cells that touch its rim.
fn corner_openness(point: vec3f, cell: vec3i, face: vec3f) -> f32 {
    let above = cell + vec3i(face);
    let u = vec3i(abs(face.yzx));
    let v = vec3i(abs(face.zxy));
    let sides = vec4f(vec4(is_drawn(above - u), is_drawn(above + u), is_drawn(above - v), is_drawn(above + v)));
    let corners = vec4f(vec4(
        is_drawn(above - u - v), is_drawn(above + u - v), is_drawn(above - u + v), is_drawn(above + u + v),
    ));
    let open = 1.0 - (sides.xyxy + sides.zzww + max(corners, sides.xyxy * sides.zzww)) / 3.0;
    let within = saturate(point - vec3f(cell));
    let across = vec2(dot(within, vec3f(u)), dot(within, vec3f(v)));
    return mix(mix(open.x, open.y, across.x), mix(open.z, open.w, across.x), across.y);
}

fn surroundings(point: vec3f, hit: Hit) -> Surroundings {
    let corners = corner_openness(point, hit.cell, sign(hit.normal) * least_axis(-abs(hit.normal)));
    let openness = (0.2 + 0.8 * corners) * exp(-2.6 * crowding_at(point + hit.normal * 2.5));
    return Surroundings(openness, scene.glow * palette(0.0) * (1.0 - openness));
}
