// What surrounds the cells: the floor, the haze, the outline, and the copies of an endless world.

const LINES = vec3(0.30, 0.36, 0.55);
// The most copies of the world that a ray goes through.
const MOST_COPIES = 24;

// Where a ray stops, on a cell, on the floor or in the sky.
struct Surface {
    hit: Hit,
    is_cell: bool,
    // In the copy of the world that it is in, which is `shift` from the ray's own.
    point: vec3f,
    shift: vec3f,
    material: Material,
    // The light that comes from elsewhere, and the share of the surface's own that gets through.
    before: vec3f,
    share: vec3f,
    // How much the cells hide of what is behind them.
    cover: f32,
}

// The eye, in the copy of the world that a ray is in.
var<private> hollow_centre: vec3f;

// How much of a cell shows through the haze, so far from the eye.
fn clearness(distance: f32) -> f32 {
    let depth = max(0.0, distance - max(0.0, length(scene.middle - scene.eye) - scene.radius));
    // A thin haze only parts the far cells from the near. A thick one veils those too.
    let veil = scene.look.haze * scene.look.haze * scene.look.haze * saturate(0.3 * distance / scene.radius);
    let thickness = veil + 4.0 * scene.look.haze * depth * depth / (7.0 * scene.radius * scene.radius + 900.0);
    let ahead = saturate(1.0 - distance / scene.reach);
    return select(exp(-thickness * backdrop_share()), ahead * ahead * (3.0 - 2.0 * ahead), has(ENDLESS));
}

// The cell that `ray` meets in the world or in any copy of it. It sets only `hit` and `shift`.
fn cell_along(ray: Ray, start: f32, passage: u32) -> Surface {
    let size = vec3f(scene.size);
    let eye = hollow_centre;
    // No light would get into an endless world, so a scattered ray soon counts as free of it.
    let reach = select(scene.reach, 0.3 * largest(size), goes(passage, SCATTERED));
    var surface = Surface();
    surface.hit = no_hit();
    var distance = start;
    for (var copy = 0; copy < MOST_COPIES; copy++) {
        surface.shift = floor(point_on(ray, distance + 0.01) / size) * size * f32(has(ENDLESS));
        hollow_centre = eye - surface.shift;
        let local = Ray(ray.origin - surface.shift, ray.direction, ray.inverse);
        let earlier = surface.hit;
        surface.hit = intersect(local, distance, select(NEVER, reach, has(ENDLESS)), passage);
        let fading = select(1.0, clearness(dot(scene.middle - local.origin, ray.direction)), has(ENDLESS));
        surface.hit.glow = earlier.glow + earlier.passed * surface.hit.glow * fading;
        surface.hit.passed = earlier.passed * mix(vec3(1.0), surface.hit.passed, fading);
        distance = smallest(slabs(local, vec3(0.0), size)[1]);
        if !has(ENDLESS) | (surface.hit.distance < NEVER) | (distance > reach) {
            break;
        }
    }
    hollow_centre = eye;
    return surface;
}

// How far along `ray` the floor is. It is not drawn from below.
fn floor_distance(ray: Ray) -> f32 {
    let distance = (f32(scene.size.y) + 0.02 - ray.origin.y) * ray.inverse.y;
    return select(NEVER, distance, has(FLOOR) & (distance > 0.0) & (ray.direction.y > 0.0));
}

// How much floor there is at `point`. It fades into the sky, so that it has no edge.
fn floor_presence(point: vec3f) -> f32 {
    let size = vec3f(scene.size);
    return 1.0 - smoothstep(0.25, 1.9, length(point.xz - size.xz / 2.0) / largest(size));
}

fn floor_material(ray: Ray, point: vec3f, distance: f32) -> Material {
    let spacing = exp2(max(0.0, floor(log2(largest(vec3f(scene.size)))) - 4.0));
    let blur = distance / scene.focal * sqrt(1.0 + ray.direction.xz * ray.direction.xz * ray.inverse.y * ray.inverse.y);
    let gap = abs(fract((point.xz + scene.roll.xz) / spacing + 0.5) - 0.5) * spacing;
    let lines = saturate(1.0 - gap / blur) * saturate(1.0 - 5.0 * blur / spacing);
    var material = matte(mix(scene.look.floor_colour, LINES, 0.045 * max(lines.x, lines.y) * f32(has(FRAME))), UP);
    material.specular = vec3(0.3);
    material.gloss = scene.look.mirror;
    material.roughness = scene.look.floor_roughness;
    return material;
}

// `behind` is the light that comes along `ray` if it meets nothing. Haze hides only what the camera sees.
fn surface_along(ray: Ray, start: f32, passage: u32, behind: vec3f, is_from_eye: bool) -> Surface {
    var surface = cell_along(ray, start, passage | select(PAST_GLASS, 0u, has(SHADING)));
    surface.is_cell = surface.hit.distance < NEVER;
    if !surface.is_cell {
        surface.hit.distance = floor_distance(ray);
        surface.hit.normal = UP;
        surface.shift = vec3(0.0);
    }
    let hit = surface.hit;
    let local = Ray(ray.origin - surface.shift, ray.direction, ray.inverse);
    let distance = min(hit.distance, 1e6);
    surface.point = point_on(local, distance);
    var presence = floor_presence(surface.point) * f32(hit.distance < NEVER);
    if surface.is_cell {
        surface.material = material_at(local, hit);
        presence = select(1.0, clearness(distance), is_from_eye & has(SHADING | ENDLESS));
    } else {
        surface.material = floor_material(ray, surface.point, distance + 1e-3);
    }
    if !has(SHADING) {
        let colour = surface.material.colour;
        surface.material = matte(vec3(0.0), hit.normal);
        surface.material.glow = colour;
    }
    surface.before = hit.passed * (1.0 - presence) * behind;
    surface.share = hit.passed * presence;
    surface.cover = 1.0 - luminance(hit.passed) * (1.0 - presence * f32(surface.is_cell));
    return surface;
}

// What the eye sees along its `ray` if that meets nothing.
fn behind_cells(ray: Ray) -> vec3f {
    return backdrop(ray.direction) * backdrop_share();
}

// How much of a pixel shows an edge of the world in front of `surface`.
fn outline(ray: Ray, surface: Surface) -> f32 {
    let limit = select(NEVER, surface.hit.distance, surface.is_cell);
    var covered = 0.0;
    var size = vec3f(scene.size);
    var origin = ray.origin;
    var direction = ray.direction;
    // Each turn takes the four edges along x, and then turns the axes.
    for (var axis = 0; axis < 3; axis++) {
        let y = vec4(0.0, size.y, 0.0, size.y) - origin.y;
        let z = vec4(0.0, 0.0, size.z, size.z) - origin.z;
        let flat = max(dot(direction.yz, direction.yz), 1e-9);
        let nearest = (y * direction.y + z * direction.z) / flat;
        let pixels = abs(y * direction.z - z * direction.y) * inverseSqrt(flat) * scene.focal / max(nearest, vec4(1e-3));
        let along = abs(origin.x + direction.x * nearest - size.x / 2.0);
        let is_seen = (along < vec4(size.x / 2.0)) & (nearest > vec4(0.0)) & (nearest < vec4(limit + 0.1));
        let edges = select(vec4(0.0), saturate(1.1 - pixels), is_seen);
        covered = max(covered, max(largest(edges.xyz), edges.w));
        size = size.yzx;
        origin = origin.yzx;
        direction = direction.yzx;
    }
    return 0.11 * covered * f32(has(FRAME));
}
