// Begins the clearances of a 3D continuous world, as src/draw/clearance.rs makes them: 0 for each
// brick with a cell to draw, and otherwise SIGHT. It is run on each slab in turn.

struct Args {
    bricks: vec3i,
    faintest: f32,
    // The first layer of bricks that has cells in this slab.
    layer: i32,
}

@group(0) @binding(8) var<storage, read_write> gaps: array<u32>;

fn first_cell_of(brick: vec3i) -> vec3i {
    return (brick * slab.size + job.args.bricks - 1) / job.args.bricks;
}

fn work(index: i32) {
    let at = index + job.args.layer * job.args.bricks.x * job.args.bricks.y;
    let brick = unravel(at, job.args.bricks.xy);
    let corner = max(first_cell_of(brick), vec3(0, 0, slab.first));
    let extent = min(first_cell_of(brick + 1), vec3(slab.size.xy, slab.first + slab.layers)) - corner;
    var gap = select(SIGHT, gaps[at], first_cell_of(brick).z < slab.first);
    for (var cell = 0; cell < extent.x * extent.y * extent.z && gap > 0u; cell++) {
        gap *= u32(cells[index_of(corner + unravel(cell, extent.xy))] <= job.args.faintest);
    }
    gaps[at] = gap;
}
