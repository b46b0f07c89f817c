// For `bench` alone: a life-like rule on a torus with a thread and a word for each cell.

struct Args {
    birth: u32,
    survival: u32,
    states: u32,
}

@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(8) var<storage, read_write> next: array<u32>;

fn alive_at(cell: vec3i) -> u32 {
    return u32(cells[(cell.z * slab.size.y + cell.y) * slab.size.x + cell.x] == 1u);
}

fn sum_of_row(across: vec3i, y: i32, z: i32) -> u32 {
    return alive_at(vec3(across.x, y, z)) + alive_at(vec3(across.y, y, z)) + alive_at(vec3(across.z, y, z));
}

fn sum_of_layer(across: vec3i, down: vec3i, z: i32) -> u32 {
    if !IS_SOLID {
        return sum_of_row(across, 0, z);
    }
    return sum_of_row(across, down.x, z) + sum_of_row(across, down.y, z) + sum_of_row(across, down.z, z);
}

fn work(index: i32) {
    let cell = unravel(index, slab.size.xy);
    let low = select(cell - 1, slab.size - 1, cell == vec3(0));
    let high = select(cell + 1, vec3(0), cell == slab.size - 1);
    let across = vec3(low.x, cell.x, high.x);
    let down = vec3(low.y, cell.y, high.y);
    let state = cells[index];
    let count = sum_of_layer(across, down, low.z) + sum_of_layer(across, down, cell.z) + sum_of_layer(across, down, high.z) - u32(state == 1u);
    let lives = (select(job.args.birth, job.args.survival, state == 1u) >> count) & 1u;
    next[index] = select(select(state + 1u, 0u, state + 1u == job.args.states), lives, state == 0u || (state == 1u && lives == 1u));
}
