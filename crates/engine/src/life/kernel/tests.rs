//! The kernel against the plain stepper.

use glam::uvec3;
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use rand_pcg::rand_core::Rng;

use super::*;
use crate::{Counts, Dimensions, Neighbourhood, grid::planes_for, life::plain, noise::generator};

/// Every SIMD level that this machine can run.
fn levels() -> Vec<Level> {
    let best = Level::new();
    let lower = [
        Some(Level::baseline()),
        #[cfg(target_arch = "x86_64")]
        best.as_sse4_2().map(Level::Sse4_2),
        #[cfg(target_arch = "x86_64")]
        best.as_avx2().map(Level::Avx2),
    ];
    lower.into_iter().flatten().chain([best]).collect()
}

fn rules() -> impl Strategy<Value = LifeRule> {
    let neighbourhoods = [Dimensions::Two, Dimensions::Three].map(Neighbourhood::all).concat();
    let counts =
        || any::<u32>().prop_map(|set| (0..27).filter(|n| set >> n & 1 == 1).collect::<Counts>());
    let states = prop_oneof![Just(2), select(&[3, 4, 5, 8, 9, 128, 129, 256]), 2..=256_u16];
    (select(neighbourhoods), counts(), counts(), states).prop_map(
        |(neighbourhood, birth, survival, states)| {
            LifeRule::new(neighbourhood, birth, survival, states)
        },
    )
}

/// Cells in every state, of which `alive` in 8 are alive.
fn soup(size: Size, states: u16, alive: u32, seed: u64) -> Grid {
    let mut grid = Grid::empty(size, planes_for(states));
    let mut random = generator(seed);
    for cell in size.region().cells() {
        let state = match random.next_u32() % 8 {
            roll if roll < alive => 1,
            7 => (random.next_u32() % u32::from(states)) as u8,
            _ => 0,
        };
        grid.set(cell, state);
    }
    grid
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 900, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_kernel_equals_the_plain_stepper(
        rule in rules(),
        boundary in select(Boundary::ALL),
        width in select(&[1, 2, 3, 63, 64, 65, 128, 513]),
        height in select(&[1, 2, 3, 7, 18, 65]),
        depth in select(&[1, 2, 3, 5]),
        strip_rows in select(&[1, 2, 8, 100]),
        alive in 1..=8_u32,
        seed: u64,
    ) {
        let size = Size::clamped(uvec3(width, height, depth), rule.neighbourhood().dimensions());
        let size = if boundary == Boundary::Sphere { Size::clamped(uvec3(height, height, depth), size.dimensions()) } else { size };
        prop_assume!(boundary.check_size(size).is_ok());
        let mut now = soup(size, rule.states(), alive, seed);
        let mut kernel = Kernel::default();
        for _ in 0..2 {
            let expected = plain::step(rule, boundary, &now);
            for level in levels() {
                for bands in 1..=3 {
                    let mut next = now.clone();
                    kernel.step_tuned(Tuning { level, bands, strip_rows }, rule, boundary, &now, &mut next);
                    prop_assert_eq!(&next, &expected, "{:?} in {} bands", level, bands);
                }
            }
            now = expected;
        }
    }
}

#[test]
fn one_kernel_serves_changing_worlds_on_any_number_of_threads() {
    let mut kernel = Kernel::default();
    for (text, size) in
        [("4-7/6-8/10/M", "65x130x200"), ("B3/S23", "513x6000"), ("1/1/2/H", "2x513x63")]
    {
        let crate::Rule::Life(rule) = text.parse().unwrap();
        let now = soup(size.parse().unwrap(), rule.states(), 2, 5);
        let expected = plain::step(rule, Boundary::Box1, &now);
        for threads in 1..=3 {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let mut next = now.clone();
            pool.install(|| kernel.step(rule, Boundary::Box1, &now, &mut next));
            assert_eq!(next, expected, "{text} on {threads} threads");
        }
    }
}
