// How common each count is, among the cells that the engine's `CountSample` looks at. It follows census.wgsl.

struct Args {
    samples: i32,
}

// `CountSample::places`, with the axes of a slab.
@group(0) @binding(5) var<storage, read> places: array<vec4u>;

fn work(index: i32) {
    let low = slab.size - vec3i(vec3(total(LOW), total(LOW + 1u), total(LOW + 2u)));
    let high = vec3i(vec3(total(HIGH), total(HIGH + 1u), total(HIGH + 2u)));
    let corner = max(low - 1, vec3(0));
    let extent = max(min(high + 1, slab.size) - corner, vec3(1));
    var offset = unravel(index, extent.xy);
    if f32(extent.x) * f32(extent.y) * f32(extent.z) > f32(job.args.samples) {
        // The high word of a product, in halves, since no side has more than 16 bits.
        let share = places[index].xyz;
        let sixteen = vec3(16u);
        offset = vec3i(((share >> sixteen) * vec3u(extent) + (((share & vec3(0xffffu)) * vec3u(extent)) >> sixteen)) >> sixteen);
    }
    let cell = corner + offset - vec3(0, 0, slab.first);
    if high.x == 0 || offset.z >= extent.z || cell.z < 0 || cell.z >= slab.layers {
        return;
    }
    let place = vec3(cell.x >> 6u, cell.yz);
    let bit = bit_at(cell.x & 63);
    take_word(place.x);
    var count = with_walls(Count(), place);
    for (var z = 0; z < 3; z++) {
        count = plus(count, sum_of_layer(layer_at(place.y, place.z + z - 1), u32(z)));
    }
    let is_alive = u32(meets(alive_at(index_of(place)), bit));
    var neighbours = 0u - is_alive;
    for (var power = 0u; power < 5u; power++) {
        neighbours += u32(meets(count[power], bit)) << power;
    }
    if neighbours < 27u && !meets(fading_at(index_of(place)), bit) {
        atomicAdd(&totals[COUNTS + 27u * is_alive + neighbours], 1u);
    }
}
