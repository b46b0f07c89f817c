// Copies the cells of a tile, and all that they sense, into one part of the complex numbers that
// are transformed. It is run on each slab that has any of them.
//
// A tile is some layers of the world. Along an axis that has margins, the numbers begin with one.

struct Args {
    sides: vec3i,
    // 0 for the real part, and 1 for the imaginary.
    part: i32,
    // The place in the world of the first number.
    corner: vec3i,
}

@group(0) @binding(8) var<storage, read_write> numbers: array<f32>;

fn work(index: i32) {
    let place = job.args.corner + unravel(index, job.args.sides.xy);
    let cell = vec3(wrapped(place.x, slab.size.x), wrapped(place.y, slab.size.y), wrapped(place.z, slab.size.z));
    if !WRAPS_ALL && any(cell != place) {
        numbers[2 * index + job.args.part] = 0.0;
    } else if cell.z >= slab.first && cell.z < slab.first + slab.layers {
        let value = cells[index_of(cell)];
        numbers[2 * index + job.args.part] = select(0.0, value, value >= FAINTEST);
    }
}
