use cellarium_engine::{Boundary, ContinuousWorld, Field, Rule, Size, Stepper};
use proptest::{prelude::*, sample::select};

use super::*;
use crate::{
    Baseline,
    draw::clearance::{FAINTEST, clearances},
    step::{Resident, fourier::radices},
};

const LAWS: [&str; 6] = [
    "lenia R=4 T=10 m=0.2 s=0.08",
    "lenia R=5.5 T=4 m=0.2 s=0.1 b=1,0.5 kernel=exponential growth=exponential",
    "lenia R=2 T=10 m=0.5 s=0.9 kernel=step growth=step",
    "smoothlife R=4 b=0.2..0.4 d=0.3..0.6 dt=0.2 mix=results an=0.2",
    "smoothlife R=5 b=0.2..0.4 d=0.3..0.6 an=0.3",
    "smoothlife R=1 b=0.2..0.4 d=0.3..0.6 an=0.3",
];
/// Primes, powers of two, and every radix.
const SIDES: [i64; 14] = [11, 12, 13, 14, 15, 16, 18, 20, 25, 27, 32, 37, 49, 65];

/// Noise in a ball about one corner, so that it lies across every seam and leaves the rest empty.
fn blob(rule: &str, size: Size, boundary: Boundary, seed: u32) -> Universe {
    let (rule, sides) =
        (Rule::read(rule, Some(size.dimensions())).unwrap().rule, size.extent().as_vec3());
    let cells = Field::from_fn(size, |cell| {
        let gap = (cell.as_vec3() + 1.5).min(sides - cell.as_vec3()) / sides;
        let noise = (cell.dot([7919, 104_729, 31].into()) ^ seed).wrapping_mul(0x9e37_79b9) >> 24;
        if gap.truncate().length() < 0.4 { noise as f32 / 400.0 } else { 0.0 }
    });
    ContinuousWorld::new(rule, boundary, cells).unwrap().into()
}

fn values(world: &Universe) -> &[f32] {
    world.continuous().unwrap().cells().cells()
}

fn largest_gap(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap()
}

fn check(start: &Universe, share: f64) -> Result<(), TestCaseError> {
    let (mut world, mut expected, mut stepper) =
        (start.clone(), start.clone(), cramped_stepper(start, share));
    Stepper::advance_plainly(&mut expected).unwrap();
    let tally = advance(&mut stepper, &mut world, &mut None, 1)[0];
    let found = totals(&mut stepper, &world).census;
    read(&world);
    let gap = largest_gap(values(&world), values(&expected));
    prop_assert!(gap < 2e-5, "{gap}");

    let wanted = world.census();
    let [own, other] = [found, wanted].map(|census| census.spread().unwrap());
    prop_assert_eq!(
        (found.population(), found.bounds(), found.radius()),
        (wanted.population(), wanted.bounds(), wanted.radius())
    );
    prop_assert_eq!(u128::from(tally.population), wanted.population());
    prop_assert!(
        [own.mass, tally.amount].iter().all(|mass| (mass - other.mass).abs() < 0.01),
        "{own:?} {other:?}"
    );
    let (apart, sides) =
        ((own.centre - other.centre).abs(), start.size().unwrap().extent().as_vec3());
    prop_assert!(
        apart.min(sides - apart).length() < 0.05 && (own.radius - other.radius).abs() < 0.05,
        "{own:?} {other:?}"
    );

    if let Some(found) = Resident::on(&GRAPHICS, world.remote()).unwrap().clearances.get() {
        let wanted = clearances(world.continuous().unwrap().cells(), |value| value > FAINTEST);
        prop_assert!(words_of(found) == wanted, "the clearances differ");
    } else {
        prop_assert_eq!(sides.z, 1.0);
    }
    Ok(())
}

fn words_of(words: &wgpu::Buffer) -> Vec<u32> {
    let staging = crate::draw::buffer(&GRAPHICS.device, words.size(), wgpu::BufferUsages::MAP_READ);
    let mut encoder = GRAPHICS.device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(words, 0, &staging, 0, None);
    GRAPHICS.queue.submit([encoder.finish()]);
    block_on(GRAPHICS.map(&staging, words.size())).unwrap();
    bytemuck::cast_slice(&staging.get_mapped_range(..)).to_vec()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 80, max_shrink_iters: 20, ..ProptestConfig::default() })]

    #[test]
    #[ignore = "needs a graphics driver; run under scripts/headless"]
    fn a_step_and_its_totals_agree_with_a_direct_sum(
        rule in select(&LAWS), sides in prop::collection::vec(select(&SIDES), 2..=3),
        boundary in select(&[Boundary::Torus, Boundary::Box]), share in select(&[0.3, 1e3]), seed: u32,
    ) {
        prop_assume!(sides.iter().product::<i64>() < 20_000);
        check(&blob(rule, Size::new(&sides).unwrap(), boundary, seed), share)?;
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn long_worlds_are_stepped_in_many_tiles_and_slabs() {
    for boundary in [Boundary::Torus, Boundary::Box] {
        for (rule, size) in [
            (LAWS[0], "20x300"),
            (LAWS[3], "12x12x170"),
            (LAWS[0], "12x12x171"),
            (LAWS[0], "2048x9"),
        ] {
            check(&blob(rule, size.parse().unwrap(), boundary, 1), 0.1).unwrap();
        }
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn stepping_again_from_fetched_cells_gives_the_very_same_values() {
    let mut world =
        blob("lenia R=8 T=10 m=0.15 s=0.04", "70x64".parse().unwrap(), Boundary::Torus, 1);
    advance(&mut stepper(), &mut world, &mut None, 20);
    let keyframe = world.clone();
    advance(&mut stepper(), &mut world, &mut None, 60);
    read(&keyframe);
    let (mut again, mut stepper) = (keyframe, stepper());
    (0..60).for_each(|_| drop(advance(&mut stepper, &mut again, &mut None, 1)));
    assert!(again == world && world.census().amount() > 10.0);
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn the_baseline_steps_the_same_values() {
    let mut world = blob(LAWS[0], "20x13x12".parse().unwrap(), Boundary::Torus, 1);
    let mut baseline = block_on(Baseline::of(&GRAPHICS, &world)).unwrap().unwrap();
    block_on(baseline.advance(1)).unwrap();
    Stepper::advance_plainly(&mut world).unwrap();
    let words = block_on(baseline.words()).unwrap();
    assert!(largest_gap(bytemuck::cast_slice(&words), values(&world)) < 2e-5);
}

#[test]
fn a_length_takes_the_fewest_passes() {
    let passes = |length| radices(length).map(|radices| radices.len());
    assert_eq!(
        [1, 16, 160, 256, 2048, 11, 97].map(passes),
        [Some(0), Some(1), Some(2), Some(2), Some(3), None, None]
    );
}
