// The growth functions of Lenia and SmoothLife, as the engine's `response.rs` has them. LAW says which.

const POLYNOMIAL = 0;
const EXPONENTIAL = 1;
const STEP = 2;
const MIXED_BOUNDS = 3;
const MIXED_RESULTS = 4;

struct Law {
    // Lenia's mean and spread, or the ends of SmoothLife's birth and survival.
    ends: vec4f,
    // `Law::blend`.
    blend: vec3f,
    // How steep SmoothLife's ring and disc are.
    @align(16) slopes: vec2f,
}

fn bounded_exp(x: f32) -> f32 {
    return exp(clamp(x, -20.0, 20.0));
}

fn within(value: f32, ends: vec2f, slope: f32) -> f32 {
    return 1.0 / ((1.0 + bounded_exp((ends.x - value) * slope)) * (1.0 + bounded_exp((value - ends.y) * slope)));
}

fn urge(law: Law, sensed: vec2f) -> f32 {
    let off = (sensed.x - law.ends.x) / law.ends.y;
    if LAW == POLYNOMIAL {
        let hump = max(1.0 - off * off / 9.0, 0.0);
        return (hump * hump) * (hump * hump);
    } else if LAW == EXPONENTIAL {
        return bounded_exp(-0.5 * off * off);
    } else if LAW == STEP {
        return f32(abs(sensed.x - law.ends.x) <= law.ends.y);
    }
    let alive = 1.0 / (1.0 + bounded_exp((0.5 - sensed.y) * law.slopes.y));
    if LAW == MIXED_BOUNDS {
        return within(sensed.x, mix(law.ends.xy, law.ends.zw, alive), law.slopes.x);
    }
    return mix(within(sensed.x, law.ends.xy, law.slopes.x), within(sensed.x, law.ends.zw, law.slopes.x), alive);
}

fn next_value(law: Law, value: f32, sensed: vec2f) -> f32 {
    let next = law.blend.x * value + (law.blend.y * urge(law, sensed) - law.blend.z);
    return select(0.0, min(next, 1.0), next >= FAINTEST);
}
