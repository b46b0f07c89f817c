// Sums and maxima over all the threads. Each workgroup gathers its own first. They are whole
// numbers, so the order of the threads makes no difference.
//
// A record has two words for each slot, low and then high. The slots are as in src/step/sums.rs.

const POPULATION = 0u;
const COVERED = 1u;
// In units of 1 / UNIT.
const MASS = 2u;
// Two slots, of which only the low words count.
const HASH = 3u;
// For each axis, the mass times 1 + the cosine and 1 + the sine of its angle around the torus.
const COSINES = 5u;
const SINES = 8u;
// The rest are maxima. For each axis, how far the first cell is from the far side, and one past the last cell.
const LOW = 11u;
const HIGH = 14u;
// Squared distances, as the bits of floats, which sort as the floats do.
const RADIUS = 17u;
const MASS_RADIUS = 18u;
const SLOTS = 19u;
// The counts of empty and then of live cells follow, a word each.
const COUNTS = 64u;

const UNIT = 65536.0;

@group(0) @binding(9) var<storage, read_write> totals: array<atomic<u32>>;

var<workgroup> gathered: array<atomic<u32>, SLOTS>;

fn add(slot: u32, amount: u32) {
    if amount != 0u {
        atomicAdd(&gathered[slot], amount);
    }
}

fn raise(slot: u32, value: u32) {
    if value != 0u {
        atomicMax(&gathered[slot], value);
    }
}

// What an earlier kernel has left in `slot`.
fn total(slot: u32) -> u32 {
    return atomicLoad(&totals[2u * slot]);
}

fn long_total(slot: u32) -> f32 {
    return f32(total(slot)) + 4294967296.0 * f32(atomicLoad(&totals[2u * slot + 1u]));
}

fn finish(lane: u32) {
    workgroupBarrier();
    let value = select(0u, atomicLoad(&gathered[min(lane, SLOTS - 1u)]), lane < SLOTS);
    let at = 2u * lane;
    if value == 0u {
        return;
    }
    if lane >= LOW {
        atomicMax(&totals[at], value);
    } else if atomicAdd(&totals[at], value) > ~value {
        atomicAdd(&totals[at + 1u], 1u);
    }
}

fn scrambled(word: u32) -> u32 {
    let a = (word ^ (word >> 16u)) * 0x7feb352du;
    let b = (a ^ (a >> 15u)) * 0x846ca68bu;
    return b ^ (b >> 16u);
}

// What a `word` at `place` adds to the hash. An empty one adds nothing.
fn hash_of(word: vec2u, place: u32) -> vec2u {
    let low = scrambled(word.x + scrambled(place + 1u));
    let high = scrambled(word.y ^ low);
    return vec2(high, scrambled(low + high * 0x9e3779b9u)) & everywhere(any(word != NONE));
}
