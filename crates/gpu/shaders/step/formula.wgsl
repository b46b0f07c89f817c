// One stage of a formula. src/step/formula/wgsl.rs writes `evaluate` for one cell, and `flush`.
// A thread takes CELLS cells, so that it has a whole word of any states to write.

struct Args {
    size: vec3i,
    time: f32,
    // The engine's `Chance`.
    chance: vec2u,
}

fn work(thread: i32) {
    let size = job.args.size;
    for (var index = CELLS * thread; index < min(CELLS * (thread + 1), size.x * size.y * size.z); index++) {
        evaluate(unravel(index, size.xy), index);
    }
    flush(thread);
}

// The same value, which a compiler can't see into. NVIDIA's would otherwise regroup a formula and cancel
// its terms, as if no value were ever rounded, infinite or NaN.
fn fenced(value: f32) -> f32 {
    return bitcast<f32>(bitcast<i32>(value) + table[0]);
}

// The bits that a field holds for `value`.
fn as_field(value: f32, rest: f32) -> u32 {
    let bits = bitcast<u32>(value);
    return select(bitcast<u32>(rest), select(bits, 0u, (bits & 0x7f800000u) == 0u), is_finite(value));
}

// The same for a state, in its place within a word.
fn as_state(value: f32, last: f32, index: i32) -> u32 {
    return u32(rounded(clamp(select(0.0, value, is_finite(value)), 0.0, last))) << (8u * u32(index & 3));
}

fn faces(cell: vec3i) -> f32 {
    let walls = select(vec3(0), vec3i(cell == vec3(0)) + vec3i(cell == job.args.size - 1), SEAMS == vec3(0));
    return f32(2 * AXES - walls.x - walls.y - walls.z);
}

fn mixed(word: u32) -> u32 {
    let a = (word ^ (word >> 16u)) * 0x7feb352du;
    let b = (a ^ (a >> 15u)) * 0x846ca68bu;
    return b ^ (b >> 16u);
}

fn random(index: i32, site: u32) -> f32 {
    let bits = mixed(mixed(u32(index) + job.args.chance.x) ^ (job.args.chance.y + site * 0x9e3779b9u));
    return f32(bits >> 8u) * (1.0 / 16777216.0);
}

// WGSL leaves open what becomes of NaN, so it is told by its bits.
fn is_nan(value: f32) -> bool {
    return (bitcast<u32>(value) & 0x7fffffffu) > 0x7f800000u;
}

fn not_a_number() -> f32 {
    return bitcast<f32>(0x7fc00000u | (job.args.chance.x & 1u));
}

fn is_true(value: f32) -> bool {
    return (bitcast<u32>(value) << 1u) != 0u;
}

// `holds`, unless it compares NaN.
fn compared(holds: bool, a: f32, b: f32) -> f32 {
    return f32(holds & !is_nan(a) & !is_nan(b));
}

// `value`, unless `a` or `b` is NaN.
fn unless_nan(value: f32, a: f32, b: f32) -> f32 {
    return select(value, not_a_number(), is_nan(a) | is_nan(b));
}

// WGSL's own takes halves to the even side.
fn rounded(value: f32) -> f32 {
    return floor(value) + f32(value - floor(value) >= 0.5);
}

// A device's quotient may be off by a few bits, which would show where it should be whole.
fn divided(a: f32, b: f32) -> f32 {
    let quotient = a / b;
    return select(quotient, round(quotient), round(quotient) * b == a && is_finite(quotient) && is_finite(b));
}

// The quotient, rounded down, and the remainder. They are exact for whole numbers below 2^24.
fn long_division(a: f32, b: f32) -> vec2f {
    let is_whole = a == floor(a) && b == floor(b) && max(abs(a), abs(b)) <= 16777216.0 && b != 0.0 && !is_nan(a) && !is_nan(b);
    let sizes = vec2u(select(vec2(1.0), abs(vec2(a, b)), is_whole));
    let signs = select(vec2(1.0), vec2(-1.0), vec2(a, b) < vec2(0.0));
    let exact = vec2(f32(sizes.x / sizes.y) * signs.x * signs.y, f32(sizes.x % sizes.y) * signs.x);
    let cut = select(vec2(trunc(a / b), a - b * trunc(a / b)), exact, is_whole);
    let towards_zero = cut.y != 0.0 && (cut.y < 0.0) != (b < 0.0);
    let result = select(cut, cut + vec2(-1.0, b), towards_zero);
    return vec2(select(floor(a / b), result.x, is_whole), result.y);
}

// WGSL's own has no negative bases, and is not exact for whole numbers.
fn power(base: f32, exponent: f32) -> f32 {
    let is_whole = exponent == floor(exponent);
    let times = u32(min(abs(exponent), 32.0));
    let size = abs(base);
    let square = size * size;
    let fourth = square * square;
    let eighth = fourth * fourth;
    let factors = select(vec4(1.0), vec4(square, fourth, eighth, eighth * eighth), (vec4(times) & vec4(2u, 4u, 8u, 16u)) != vec4(0u));
    let product = select(1.0, size, (times & 1u) != 0u) * factors.x * factors.y * factors.z * factors.w;
    let general = select(exp2(exponent * log2(size)), 1.0, size == 1.0);
    let magnitude = select(general, select(product, 1.0 / product, exponent < 0.0), is_whole && times < 32u);
    let is_odd = exponent - 2.0 * floor(exponent * 0.5) == 1.0;
    let negative = select(not_a_number(), select(magnitude, -magnitude, is_odd), is_whole);
    return select(magnitude, negative, base < 0.0);
}

fn root(value: f32) -> f32 {
    let near = sqrt(abs(value));
    return select(select(near, round(near), round(near) * round(near) == value), not_a_number(), value < 0.0);
}

fn logarithm(value: f32) -> f32 {
    return select(log(abs(value)), not_a_number(), value < 0.0);
}

// WGSL's sine is accurate only within half a turn of 0.
fn within_a_turn(angle: f32) -> f32 {
    let turns = round(angle * 0.15915494);
    return fenced(angle - turns * 6.28125) - turns * 0.0019353072;
}
