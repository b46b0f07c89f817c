use glam::{I64Vec2, UVec3, Vec3, i64vec2};
use proptest::{prelude::*, sample::select};

use super::*;
use crate::{
    Boundary, Dimensions, InstructionSet, MemoryLimit, Size, Stepper, Universe, noise::generator,
};

fn world(rule: &str, size: &str, boundary: Boundary, value: impl FnMut(UVec3) -> f32) -> Universe {
    let size: Size = size.parse().unwrap();
    let rule = Rule::read(rule, Some(size.dimensions())).unwrap().rule;
    ContinuousWorld::new(rule, boundary, Field::from_fn(size, value)).unwrap().into()
}

fn field(world: &Universe) -> &Field {
    world.continuous().unwrap().cells()
}

#[test]
fn the_masses_are_those_of_an_independent_program() {
    let bitten = |bite: f32| {
        move |x: f32, y: f32| {
            f32::from(x * x + y * y <= 100.0 && (x - bite).powi(2) + y * y > bite * bite)
        }
    };
    let ring = |x: f32, y: f32| {
        if (16.0..=121.0).contains(&(x * x + y * y)) { 0.4 * (1.0 + 0.3 * x / 11.0) } else { 0.0 }
    };
    let check = |rule, side: u32, start: &dyn Fn(f32, f32) -> f32, masses: &[(u64, f64)]| {
        let middle = (side / 2) as f32;
        let mut world = world(rule, &format!("{side}x{side}"), Boundary::Torus, |cell| {
            start(cell.x as f32 - middle, cell.y as f32 - middle)
        });
        let mut stepper = Stepper::default();
        for &(generation, mass) in masses {
            (world.generation()..generation).for_each(|_| stepper.advance(&mut world).unwrap());
            let found = field(&world).mass();
            assert!((found / mass - 1.0).abs() < 1e-4, "{rule} at {generation}: {found}");
        }
    };
    check("Orbium", 64, &ring, &[(0, 132.8), (1, 133.04587), (10, 112.78070)]);
    let masses = [(0, 288.0), (1, 320.14222), (10, 262.13508), (1000, 259.57882)];
    check("Smooth glider", 96, &bitten(3.0), &masses);
    check("SmoothLifeL", 96, &bitten(4.0), &[(0, 268.0), (1, 266.70413), (10, 231.37896)]);
}

const RULES: &[&str] = &[
    "lenia R=4 T=5 m=0.25 s=0.03 b=1",
    "lenia R=3.5 T=2 m=0.2 s=0.05 b=1/2,1,1/3 kernel=exponential growth=exponential",
    "lenia R=4 T=10 m=0.3 s=0.04 b=1,1/2 kernel=step",
    "lenia R=2 T=1 m=0.35 s=0.07 b=1 kernel=staircase growth=step",
    "smoothlife R=3 b=0.278..0.365 d=0.267..0.445",
    "smoothlife R=3.4 b=0.257..0.336 d=0.365..0.549 dt=0.1 mix=results an=0.05 am=0.3",
    "smoothlife R=2 b=0.2..0.3 d=0.1..0.4 dt=0.5",
    "smoothlife R=3 b=0.2..0.3 d=0.1..0.4 mix=results",
];

proptest! {
    #![proptest_config(ProptestConfig::with_cases(200))]

    #[test]
    fn the_transforms_equal_the_direct_sum(
        rules in [select(RULES), select(RULES)],
        size in select(&["7x7", "31x17", "64x9", "8x45", "251x150", "7x7x7", "13x8x11", "9x17x7", "41x37x29"]),
        boundary in select(&[Boundary::Torus, Boundary::Box]),
        threads in 1..=3_usize,
        instructions in select(InstructionSet::available()),
        seed: u64,
    ) {
        let (mut random, mut stepper) = (generator(seed), Stepper::using(instructions));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        // One stepper serves both, so what it keeps must follow the rule.
        for rule in rules {
            let mut now = world(rule, size, boundary, |cell| if cell.y == 3 { 0.0 } else { (random.next_u32() as f32 / 2e9).min(1.0).powi(6) * 0.5 });
            let mut expected = now.clone();
            pool.install(|| stepper.advance(&mut now)).unwrap();
            Stepper::advance_plainly(&mut expected).unwrap();
            let errors = field(&now).cells().iter().zip(field(&expected).cells()).map(|(a, b)| (a - b).abs());
            // Rounding can put a cell on the other side of a step.
            let allowed = if rule.ends_with("growth=step") { field(&now).cells().len() / 10_000 } else { 0 };
            prop_assert!(errors.filter(|&error| error > 3e-5).count() <= allowed, "{rule}");
        }
    }
}

#[test]
fn the_aspects_are_what_a_step_goes_by() {
    let world = world("lenia R=5 T=4 m=0.3 s=0.1", "20x23", Boundary::Torus, |cell| {
        0.3 + (cell.x * cell.y % 7) as f32 / 20.0
    });
    let (mut stepper, mut next, now) =
        (Stepper::default(), world.clone(), world.continuous().unwrap());
    let [sensed, growth] =
        [Aspect::Sensed, Aspect::Growth].map(|aspect| stepper.aspect_of(now, aspect));
    stepper.advance(&mut next).unwrap();
    let Law::Lenia(law) = now.continuous_rule().law() else { unreachable!() };
    for cell in now.size().region().cells() {
        let rate = 2.0 * growth.get(cell) - 1.0;
        assert!((law.growth_at(sensed.get(cell).into()) as f32 - rate).abs() < 1e-5);
        assert!((field(&next).get(cell) - now.cells().get(cell) - rate / 4.0).abs() < 1e-6);
    }
}

#[test]
fn no_cell_is_ever_subnormal_or_nan() {
    for rule in [
        "Smooth glider",
        "smoothlife R=5 b=0.9..1 d=1..1 mix=results an=0.001 am=0.001",
        "lenia R=3 T=10000 m=1 s=0.00001 growth=exponential",
    ] {
        let mut world = world(rule, "40x40", Boundary::Box, |cell| {
            [1e-42, 1e-30, 1.0, 0.0][cell.x as usize / 10]
        });
        for _ in 0..5 {
            Stepper::default().advance(&mut world).unwrap();
            let mut cells = field(&world).cells().iter();
            assert!(cells.all(|&cell| cell == 0.0 || (FAINTEST..=1.0).contains(&cell)));
        }
    }
    let with_nan = Field::from_fn("30x30".parse().unwrap(), |_| f32::NAN);
    let refused = ContinuousWorld::new("Orbium".parse().unwrap(), Boundary::Torus, with_nan);
    assert_eq!(refused, Err(WorldError::ValueOutOfRange));
}

#[test]
fn texts_read_back_and_bad_ones_point_at_the_cause() {
    for &text in RULES {
        for spelling in [
            text.to_owned(),
            text.to_uppercase(),
            text.replace(' ', ""),
            text.replace('=', " = "),
            text.replace(' ', ", "),
        ] {
            assert_eq!(spelling.parse::<Rule>().unwrap().to_string(), text);
        }
    }
    let solid = Rule::read("orbium", Some(Dimensions::Three)).unwrap().rule;
    assert_eq!(solid.dimensions(), Dimensions::Three);
    for (text, cause, place) in [
        ("lenia R=13 T=10 m=nan s=0.015", "not a finite number", "nan"),
        ("lenia R=13 T=1/0 m=0.1 s=0.015", "not a finite number", "1/0"),
        ("lenia R=13 T=10 m=0.15 s=0", "s is out of range", "0"),
        ("lenia R=900 T=10 m=0.15 s=0.1", "1 to 500", "900"),
        ("lenia R=13 T=10 m=0.15 s=0.1 b=0,0", "sums to zero", "0,0"),
        ("lenia R=1 T=10 m=0.15 s=0.1 b=1", "sums to zero", "1"),
        ("lenia R=13 T=10 mu=0.15 s=0.1", "no setting `mu`", "mu="),
        ("lenia R=13 T=10 m=0.15", "s is missing", "lenia"),
        ("lenia R=13 R=10", "R is given twice", "R"),
        ("lenia R=13 T=10 m=0.15 s=0.1 growth=staircase", "growth is one of", "staircase"),
        ("smoothlife R=9 b=0.4..0.3 d=0.1..0.2", "b runs backwards", "0.4..0.3"),
        ("smoothlife R=9 b=0.4 d=0.1..0.2", "two ends", "0.4"),
    ] {
        let error = text.parse::<Rule>().unwrap_err();
        assert!(error.to_string().contains(cause), "{text}: {error}");
        assert_eq!(&text[error.span], place);
    }
}

#[test]
fn a_world_must_hold_the_kernel_and_have_plain_edges() {
    let open = |size: &str, boundary| {
        let cells = Field::empty(size.parse().unwrap());
        ContinuousWorld::new("Orbium".parse().unwrap(), boundary, cells)
    };
    assert!(open("25x25", Boundary::Box).is_ok());
    let narrow = open("99x24", Boundary::Torus);
    assert!(matches!(narrow, Err(WorldError::KernelTooWide { width: 25, .. })));
    for boundary in [Boundary::Loop, Boundary::Klein, Boundary::Box1, Boundary::Open] {
        assert!(matches!(open("64x64", boundary), Err(WorldError::Unsuited { .. })));
    }
}

#[test]
fn a_blob_across_the_seams_has_one_centre_and_is_resized_whole() {
    let Universe::Continuous(mut cells) = world("Orbium", "64x50", Boundary::Torus, |_| 0.0) else {
        unreachable!()
    };
    cells.dab([i64vec2(1, 49)].into_iter(), Dab { radius: 6.0, value: Some(0.8) });
    let mut world = Universe::from(cells.clone());
    let before = world.census().spread().unwrap();
    assert!(before.centre.distance(Vec3::new(1.5, 49.5, 0.5)) < 1e-3);
    assert!((6.0..7.0).contains(&before.radius));
    assert!(world.resize("30x30".parse().unwrap(), MemoryLimit::DEFAULT).unwrap());
    assert!((field(&world).mass() - before.mass).abs() < 1e-9);

    cells.dab([I64Vec2::new(65, -1)].into_iter(), Dab { radius: 16.0, value: None });
    assert_eq!(cells.cells().mass(), 0.0);
}

#[test]
fn a_quarter_turn_by_angle_is_the_exact_one() {
    let cells =
        Field::from_fn("9x6".parse().unwrap(), |cell| (1 + cell.x + 9 * cell.y) as f32 / 60.0);
    let smooth = cells.transformed(std::f32::consts::FRAC_PI_2, 1.0);
    let exact = cells.turned(crate::Turn::Clockwise);
    assert_eq!(smooth.size(), exact.size());
    assert!(smooth.cells().iter().zip(exact.cells()).all(|(a, b)| (a - b).abs() < 1e-5));
    assert!((cells.transformed(0.6, 2.0).mass() / cells.mass() - 4.0).abs() < 0.15);
}
