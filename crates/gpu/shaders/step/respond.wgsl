// Writes the next values of those cells of a tile that are in this slab, from what they have sensed.

struct Args {
    // These three are as in tile.wgsl. SmoothLife has its ring in one part and its disc in the other.
    sides: vec3i,
    part: i32,
    corner: vec3i,
    // The first layer of the world to write.
    layer: i32,
    law: Law,
}

@group(0) @binding(2) var<storage, read> numbers: array<vec2f>;
@group(0) @binding(8) var<storage, read_write> next: array<f32>;

fn work(index: i32) {
    let cell = unravel(index, slab.size.xy) + vec3(0, 0, job.args.layer);
    let place = cell - job.args.corner;
    let sensed = numbers[(place.z * job.args.sides.y + place.y) * job.args.sides.x + place.x];
    next[index_of(cell)] = next_value(job.args.law, cells[index_of(cell)], select(sensed, sensed.yx, job.args.part == 1));
}
