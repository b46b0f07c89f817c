// Draws a 2D world on a mesh, and then puts the sky behind it.

@group(0) @binding(2) var layer: texture_2d<f32>;

// How much of the far side an empty cell hides.
const EMPTY_OPACITY = 0.9;
const SHEEN = vec3(0.16, 0.22, 0.42);
const ZENITH = vec3(0.0045, 0.0055, 0.011);
const HORIZON = vec3(0.017, 0.021, 0.039);

struct Corner {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) place: vec2f,
}

@vertex
fn project(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) place: vec2f) -> Corner {
    read_scene(0u);
    let seen = (position - scene.eye) * mat3x3(scene.right, scene.down, scene.forward);
    let pixel = seen.xy * scene.focal + (scene.centre - vec2(0.0, scene.band.x) + 0.5 - jitter()) * seen.z;
    let clip = (2.0 * pixel / vec2(scene.film.x, scene.band.y) - seen.z) * vec2(1.0, -1.0);
    return Corner(vec4(clip, 0.05, seen.z), position, normal, place);
}

// Marks one edge, `pixels` away, over `under`. `kind` is as in `Scene.edges`.
fn seam(under: vec3f, kind: f32, pixels: f32) -> vec3f {
    let colour = select(select(FIRST_SEAM, SECOND_SEAM, abs(kind) > 1.5), WALL, kind >= 10.0);
    return mix(under, colour, 0.8 * saturate(select(1.3, 2.5 + 2.0 * (kind - 10.0), kind >= 10.0) - pixels));
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
    read_scene(u32(corner.pixel.x < 0.0));
    let across = dpdx(corner.place);
    let down = dpdy(corner.place);
    let cells_a_pixel = max(sqrt(across * across + down * down), vec2(1e-5));
    let size = vec2f(scene.size.xy);
    // One sample aliases along the narrower direction, and later samples smooth that out.
    let pixels = inverseSqrt(cells_a_pixel.x * cells_a_pixel.y);
    var colour = board_at(clamp(corner.place, vec2(1e-3), size - 1e-3), pixels);
    // Anything brighter than the grid is a cell.
    let solidity = mix(EMPTY_OPACITY, 1.0, saturate(6.0 * (max(colour.r, max(colour.g, colour.b)) - GRID.b)));
    if has(STAGE) {
        let near = corner.place / cells_a_pixel;
        let far = (size - corner.place) / cells_a_pixel;
        colour = seam(seam(colour, scene.edges.x, near.x), scene.edges.y, far.x);
        colour = seam(seam(colour, scene.edges.z, near.y), scene.edges.w, far.y);
    }
    if has(SHADING) {
        let to_eye = normalize(scene.eye - corner.position);
        let normal = faceForward(normalize(corner.normal), -to_eye, normalize(corner.normal));
        // The lamp goes with the camera, so that no side is ever dark.
        let to_lamp = normalize(-scene.forward - 0.9 * scene.down - 0.6 * scene.right);
        let lit = saturate(0.5 + 0.5 * dot(normal, to_lamp));
        let glint = pow(saturate(dot(normal, normalize(to_lamp + to_eye))), 36.0);
        let rim = pow(1.0 - saturate(dot(normal, to_eye)), 3.0);
        colour = colour * (0.3 + 0.85 * lit * lit) + SHEEN * (0.16 * lit * lit * lit + 0.3 * glint + 0.3 * rim);
    }
    return vec4(colour, 1.0) * solidity;
}

fn sky(direction: vec3f) -> vec3f {
    let towards_middle = saturate(dot(direction, scene.forward));
    let squared = towards_middle * towards_middle;
    return mix(HORIZON, ZENITH, saturate(abs(direction.y) * 0.9)) * (0.45 + 0.85 * squared * squared);
}

@fragment
fn add_sky(fragment: Fragment) -> Exposed {
    let pixel = begin_pixel(fragment);
    // It goes by the whole picture, so that views side by side share one sky.
    let offset = (pixel - scene.film / 2.0) / scene.film.y;
    let behind = sky(normalize(scene.forward + offset.x * scene.right + offset.y * scene.down));
    let drawn = textureLoad(layer, vec2i(fragment.position.xy), 0);
    cover = drawn.a;
    return expose(pixel, min(drawn.rgb + 0.6 * behind * (1.0 - drawn.a) * backdrop_share(), vec3(1.0)));
}
