use glam::{I64Vec3, UVec3, uvec3};
use proptest::{prelude::*, sample::select};

use super::{any::any_formula, *};
use crate::{
    Boundary, CellKind, CellView, ContinuousWorld, Cycle, Dimensions, Field, InstructionSet,
    MemoryLimit, Rule, Size, Stepper, Universe, WorldError, noise::soup,
};

fn try_world(text: &str, size: Size, boundary: Boundary) -> Result<Universe, WorldError> {
    let rule = FormulaRule::read(text, size.dimensions())
        .unwrap_or_else(|error| panic!("{error}: {text}"));
    let mut world = FormulaWorld::at_rest(&rule, (size, boundary), 7, MemoryLimit::DEFAULT)?;
    *world.cells_mut() = world.start();
    Ok(world.into())
}

fn world(text: &str, size: &str, boundary: Boundary) -> Universe {
    try_world(text, size.parse().unwrap(), boundary).unwrap()
}

fn values(world: &Universe, channel: usize) -> Vec<f32> {
    world.formula().unwrap().cells().iter(channel).collect()
}

fn stepped(mut world: Universe, generations: u32) -> Universe {
    let mut stepper = Stepper::default();
    (0..generations).for_each(|_| stepper.advance(&mut world).unwrap());
    world
}

fn rule(text: &str) -> FormulaRule {
    FormulaRule::read(text, Dimensions::Two).unwrap()
}

/// Holds a step at every SIMD level to the plain one.
fn check(start: &Universe, tolerance: f32) -> Result<(), TestCaseError> {
    let mut expected = start.clone();
    Stepper::advance_plainly(&mut expected).unwrap();
    for instructions in InstructionSet::available() {
        let mut world = start.clone();
        Stepper::using(instructions).advance(&mut world).unwrap();
        for channel in 0..start.formula().unwrap().formula().channels().len() {
            let pairs = values(&world, channel).into_iter().zip(values(&expected, channel));
            let wrong = pairs.enumerate().find(|(_, (a, b))| (a - b).abs() > tolerance);
            prop_assert!(
                wrong.is_none(),
                "{wrong:?} in {channel} on {instructions}: {:?}",
                start.rule()
            );
        }
    }
    Ok(())
}

fn any_space() -> impl Strategy<Value = (Size, Boundary)> {
    let flat = prop::collection::vec(select(&[1, 2, 5, 17, 17, 33]), 2);
    let solid = prop::collection::vec(select(&[1, 2, 5, 9]), 3);
    (prop_oneof![flat, solid], select(Boundary::ALL)).prop_map(|(mut sides, boundary)| {
        sides[1] = if boundary == Boundary::Sphere { sides[0] } else { sides[1] };
        let size = Size::new(&sides).unwrap();
        let suits = boundary.wall_weight() == 0 && boundary.check_size(size).is_ok();
        (size, if suits { boundary } else { Boundary::Box })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, ..ProptestConfig::default() })]

    #[test]
    fn any_formula_steps_as_the_plain_evaluator_does(seed: u64, is_whole: bool, (size, boundary) in any_space()) {
        let world = try_world(&any_formula(seed, is_whole), size, boundary).unwrap();
        check(&world.at_generation(seed % 5), if is_whole { 0.0 } else { 2e-4 })?;
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, ..ProptestConfig::default() })]

    #[test]
    fn no_text_panics_and_an_error_lies_within_it(
        seed: u64,
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..9_usize, select(&PIECES)), 0..4),
    ) {
        let mut text = any_formula(seed, seed.is_multiple_of(2));
        for (place, length, piece) in edits {
            let start = text.floor_char_boundary(place.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), piece);
        }
        prop_assert!(highlights(&text).into_iter().all(|(span, _)| text.get(span).is_some()));
        match FormulaRule::read(&text, Dimensions::Two) {
            Err(error) => prop_assert!(text.get(error.span).is_some()),
            Ok(_) => if let Ok(world) = try_world(&text, "3x2".parse().unwrap(), Boundary::Loop) {
                let world = stepped(world, 1);
                prop_assert!(world.population() <= 6 && values(&world, 0).iter().all(|it| it.is_finite()));
            },
        }
    }
}

const PIECES: [&str; 40] = [
    "", "", " ", "\n", "\r\n", "(", ")", ",", ".", "..", "#", "=", "-", "^", "/ 0", "% 0", "0",
    "1e38", "1e-44", "1e999", "99", "own.", "own", "not ", "r", "t", "show ", "next ", "let ",
    "sum(", "blur(", "near(", "cube(0)", "random()", "−", "é", "\u{200b}", "😀", "\0", "\"",
];

#[test]
fn long_rows_and_many_threads_give_the_same_cells() {
    for (seed, size) in (0..12).zip(["9001x3", "300x170", "70x40x30"].into_iter().cycle()) {
        let boundary = [Boundary::Torus, Boundary::Box][seed as usize % 2];
        let text = format!(
            "state s of 9\nfield a\nstart s = random() * 8\nstart a = x - y\n\
             next s = (sum(s == own.s) + laplace(a) + near(s, {seed}, -1, 1) + (random() < 0.5)) % 9\n\
             next a = sum(s, diamond({}))",
            seed % 5
        );
        check(&world(&text, size, boundary), 0.0).unwrap();
    }
}

#[test]
fn chains_are_stored_alike_at_any_width() {
    let text = "field a = 2\nfield b\nfield c\nstart a = x % 7\nstart b = (x + y) % 3\n\
                let pole = 1 / b\nlet both = a * b - 3\n\
                next a = 5 - (pole * 4 - 2 * laplace(a)) * both\n\
                next b = (a - b) - (1 - sum(b, cube(2))) * (both + 1) + -2 * a\n\
                next c = 1e-30 * (1e-10 * a)";
    for size in ["63x3", "64x3", "193x4", "201x3x2"] {
        for boundary in [Boundary::Torus, Boundary::Box] {
            check(&world(text, size, boundary), 0.0).unwrap();
        }
    }
}

#[test]
fn large_sums_are_exact_under_every_boundary() {
    for &boundary in Boundary::ALL.iter().filter(|boundary| boundary.wall_weight() == 0) {
        for shape in ["cube(14)", "cube(41)", "ball(19.5)", "diamond(30)"] {
            let text =
                format!("field a\nstart a = floor(random() * 2000)\nnext a = sum(a, {shape})");
            check(&world(&text, "23x23", boundary), 0.0).unwrap();
        }
    }
    let text =
        "field a\nstart a = floor(random() * 500)\nnext a = sum(a, cube(13)) - sum(a, ball(6))";
    check(&world(text, "9x8x15", Boundary::Loop), 0.0).unwrap();
}

#[test]
fn operators_bind_and_round_as_the_manual_says() {
    #[rustfmt::skip]
    let cases = [
        ("-N^2", -9.0), ("2^N^2", 512.0), ("2^-N", 0.125), ("1 + N * 2", 7.0), ("10 - N - 2", 5.0), ("-N % 2", 1.0),
        ("N % -2", -1.0), ("not N == 4", 1.0), ("0 and N or 1", 1.0), ("not 0 and N - 3", 0.0), ("round(N / 2)", 2.0),
        ("round(-N / 2)", -1.0), ("floor(-N / 2)", -2.0), ("(-N)^N", -27.0), ("mix(1, N, 0.5)", 2.0), ("min(9, N, 5)", 3.0),
        ("clamp(N, 0, 1)", 1.0), ("(N - 16777218) % 16777214", 16_777_213.0), ("round(N + 8388606)", 8_388_609.0),
        ("N / 0", 7.0), ("sqrt(-N)", 7.0), ("clamp(log(-N), 0, 1)", 7.0), ("if(N, 1, log(-N))", 1.0), ("exp(-100 * N)", 0.0),
        ("exp(100 * N)", 7.0), ("x + 10 * y + z + depth + 100 * width", 280.0), ("N +\n 1", 4.0), ("N\n − 1 # or", 2.0),
        ("max(N,\n 4)", 4.0), ("mean(N, cube(0))", 7.0), ("blur(N, 0, 1)", 3.0), (".5 + 1e1 + N", 13.5),
    ];
    for (expression, expected) in cases {
        // Once as a constant, and once as a channel.
        for three in ["3", "n"] {
            let text =
                format!("field a = 7\nfield n = 3\nnext a = {}", expression.replace('N', three));
            let world = stepped(world(&text, "3x4", Boundary::Torus), 1);
            assert_eq!(values(&world, 0)[0], expected, "{text}");
        }
    }
}

#[test]
fn states_are_rounded_and_clamped_and_rest_when_not_finite() {
    let text = "state s of 4\nnext s = if(x == 3, 1 / 0, if(x == -4, 0 / 0, x * 1.5))";
    assert_eq!(
        values(&stepped(world(text, "9x1", Boundary::Box), 1), 0),
        [0., 0., 0., 0., 0., 2., 3., 0., 3.]
    );
}

#[test]
fn a_value_that_is_not_finite_spoils_only_the_sums_that_it_is_in() {
    for gather in ["sum(1 / a)", "sum(1 / a, ball(6))", "sum(1 / a, cube(13))", "blur(1 / a, 6, 1)"]
    {
        let text = format!("field a = 5\nstart a = x != 0 or y != 0\nnext a = {gather}");
        check(&world(&text, "40x40", Boundary::Torus), 1e-5).unwrap();
    }
}

#[test]
fn an_error_points_at_its_cause_and_says_what_to_do() {
    #[rustfmt::skip]
    let cases = [
        ("slider feed = 1 in 0..2\nnext s = «fede»", "did you mean `feed`?"), ("next s = «flor»(s)", "did you mean `floor`?"),
        ("«nxet» s = 1", "did you mean `next`?"), ("next «u» = 1", "no channel `u`"), ("next s = sum(s, «bal»(2))", "`ball`?"),
        ("let a = «b»\nlet b = 1", "only the lines above"), ("let «s» = 1", "is taken"), ("field «t»", "is taken"),
        ("next s = 1\n«next» s = 0", "twice"), ("next s = sum«(»s\nshow s", "never closed"), ("next s = s «+»\nshow s", "missing"),
        ("next s = s «=» 1", "`==`"), ("next s = s «&&» 1", "`and`"), ("next s = 0 < s «<» 2", "don't chain"),
        ("next s = «own».s", "inside of"), ("next s = sum(s, cube(«s»))", "numbers and sliders"), ("next s = blur(s, 2, «x»)", "`r`"),
        ("next s = «blur(s, 2, 0)»", "add up to 0"), ("next s = «sum(s, ball(501))»", "0 to 500, not 501"), ("next s = «if»(s, 1)", "if(condition"),
        ("state u of «257»", "2 to 256"), ("slider k = «3» in 0..2", "from 0 to 2, not 3"), ("slider k = 1 in «2..0»", "lower end"),
        ("«show» s, s", "three"), ("«s» = 1", "`next`"), ("next s = 2 «s»", "an operator"), ("next s = 1«;»", "no meaning"),
        ("next s = «sum(s == own.s, cube(90))»", "limit of 15000"), ("next s = «near»(s, 1)", "dx, dy"), ("next s = «1e39»", "limit"),
    ];
    for (marked, advice) in cases {
        let marked = format!("state s of 2\n{marked}");
        let error =
            FormulaRule::read(&marked.replace(['«', '»'], ""), Dimensions::Two).unwrap_err();
        let span = marked.find('«').unwrap()..marked.find('»').unwrap() - '«'.len_utf8();
        assert!(
            error.span == span && error.to_string().contains(advice),
            "{marked}: {error:?} {error}"
        );
    }
}

#[test]
fn each_limit_refuses_by_its_number() {
    let lines = |count: usize, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    for (text, limit) in [
        ("#".repeat(1 << 24), "32000"),
        (format!("next s = {}", "(".repeat(30_000)), "64"),
        (format!("next s = {}s", "-".repeat(30_000)), "64"),
        (format!("next s = s{}", "^s".repeat(9000)), "64"),
        (format!("next s = s{}", "+s".repeat(9000)), "400"),
        (lines(900, |n| format!("let a{n}=(s+{n})^63\n")), "4000"),
        (lines(20, |n| format!("field a{n}\n")), "16"),
        (lines(200, |n| format!("let a{n} = sum(s + {n})\n")), "128"),
        (lines(99, |n| format!("let a{n} = blur(s, 500, r + {n})\n")), "20000000"),
    ] {
        let error =
            FormulaRule::read(&format!("state s of 2\n{text}"), Dimensions::Two).unwrap_err();
        assert!(error.to_string().contains(&format!("limit of {limit} ")), "{error}");
    }
    let costly = "field a\nnext a = sum(sin(a - own.a), ball(12))";
    let error = try_world(costly, "256x256x256".parse().unwrap(), Boundary::Torus).unwrap_err();
    assert!(error.to_string().contains("limit of 30 billion"), "{error}");
    let vast = Size::new(&[Size::MAX_SIDE.into(); 3]).unwrap();
    assert!(try_world(costly, vast, Boundary::Torus).is_err());
}

#[test]
fn a_slider_rewrites_only_its_own_number() {
    let before = rule(
        "field a\nslider k =  -0.5 in -1..1  # k = -0.5\nslider n = 3 in 1..9 step 2\nnext a = k * n",
    );
    let after = before.with_sliders(&[(0, 0.25), (1, 5.0)]).unwrap();
    assert_eq!(after.text(), before.text().replace("  -0.5", "  0.25").replace("= 3", "= 5"));
    assert_eq!([0.123_456, 9.0].map(|it| before.sliders()[0].snapped(it)), [0.12, 1.0]);
    assert_eq!(before.sliders()[1].snapped(5.9), 5.0);
    assert!(
        before.with_sliders(&[(0, 2.0)]).is_err() && before.with_sliders(&[(0, f64::NAN)]).is_err()
    );
}

#[test]
fn show_gives_states_a_scalar_or_a_colour() {
    let kind =
        |show| rule(&format!("state s of 9\nfield a\nslider k = 1 in 0..2\n{show}")).picture_kind();
    assert_eq!(kind(""), (CellKind::States, 9));
    assert_eq!(kind("show min(s, 3) + 1"), (CellKind::States, 5));
    assert_eq!(kind("show a > 0.5"), (CellKind::States, 2));
    assert_eq!(
        [kind("show a"), kind("show s / 8"), kind("show k * s")],
        [(CellKind::Scalar, 2); 3]
    );
    let colours = world("field a\nshow x / 2, -1, x / 4", "6x1", Boundary::Box);
    let CellView::Colour(brightness, tints) = colours.view() else { panic!() };
    assert_eq!(
        (brightness.cells(), tints.get(uvec3(5, 0, 0)).hue().0),
        (&[0., 0., 0., 0., 0.5, 1.][..], [255, 0, 128])
    );
    let states = world("state s of 200\nstart s = x + 40", "131x2", Boundary::Box);
    let CellView::States(cells) = states.view() else { panic!() };
    assert!((0..131).all(|x| u32::from(cells.get(uvec3(x, 1, 0))) == x.saturating_sub(25)));
}

#[test]
fn a_formula_that_reads_time_or_chance_never_repeats() {
    let cycle = |next: &str| {
        let text = format!("state s of 2\nstart s = random() < 0.5\nnext s = {next}");
        let mut stepper = Stepper::default();
        Cycle::find(&mut world(&text, "4x4", Boundary::Torus), 30, |world| stepper.advance(world))
            .unwrap()
    };
    assert_eq!(cycle("not s"), Some(Cycle { settled_at: 0, period: 2 }));
    assert_eq!([cycle("t == 1000"), cycle("random() < 1e-9")], [None; 2]);
}

#[test]
fn chance_is_even_and_differs_by_seed_generation_and_place() {
    let text = "field a\nfield b\nnext a = random()\nnext b = random()";
    let once = stepped(world(text, "200x200", Boundary::Torus), 1);
    let lists = [values(&once, 0), values(&once, 1), values(&stepped(once, 1), 0)];
    let mean = |list: &mut dyn Iterator<Item = f32>| list.sum::<f32>() / 40_000.0;
    for (own, other) in [(0, 1), (0, 2), (1, 2)].map(|(a, b)| (&lists[a], &lists[b])) {
        assert!((mean(&mut own.iter().copied()) - 0.5).abs() < 0.01);
        assert!((mean(&mut own.iter().zip(other).map(|(a, b)| a * b)) - 0.25).abs() < 0.01);
    }
    assert_ne!(Chance::new(1, 2), Chance::new(2, 1));
    // Saved worlds go on by these very numbers.
    assert_eq!(lists[0][..2], [0.462_866_6, 0.183_153_99]);
}

#[test]
fn an_edit_keeps_channels_by_name_or_through_a_renaming() {
    let mut world =
        world("field a\nstate s of 9\nstart a = 0.5\nstart s = 8", "1x1", Boundary::Box);
    let mut edit = |text| {
        world.set_rule(Rule::Formula(rule(text)), MemoryLimit::DEFAULT).unwrap();
        world.formula().unwrap().sums().map(|(_, sum)| sum).collect::<Vec<_>>()
    };
    assert_eq!(edit("field fresh\nstate s of 9\nfield a\nstart fresh = 3"), [3.0, 8.0, 0.5]);
    assert_eq!(edit("field renamed\nstate s of 4"), [3.0, 3.0]);
}

#[test]
fn pointing_at_a_cell_gives_each_let_however_far_it_reaches() {
    for range in [2, 40] {
        let text = format!(
            "field a\nlet u = mean(mean(a, cube({range})), cube({range}))\nlet v = 1 / 0\nstart a = 2\nnext a = u / 8"
        );
        let found = world(&text, "90x90", Boundary::Torus).inspect(I64Vec3::new(1, 1, 0)).unwrap();
        let values: Vec<_> =
            found.values.iter().map(|(name, value)| format!("{name} {value}")).collect();
        assert_eq!(values, ["a 2, next 0.25", "u 2", "v not finite"]);
    }
}

fn as_formula(original: &Universe, cell: impl Fn(UVec3) -> f32) -> Universe {
    let (size, boundary) = (original.size().unwrap(), original.boundary());
    let rule = FormulaRule::of(original.rule(), size, boundary).unwrap();
    let boundary = if boundary.wall_weight() > 0 { Boundary::Box } else { boundary };
    let mut world =
        FormulaWorld::at_rest(&rule, (size, boundary), 0, MemoryLimit::DEFAULT).unwrap();
    world.cells_mut().write(0, size.region().cells().map(|at| (at, cell(at))));
    world.into()
}

#[test]
fn a_rule_by_counts_is_the_same_as_a_formula() {
    let flat = [
        "B3/S23",
        "B2/S345/C4",
        "B13/S024V",
        "B24/S35H",
        "B0123/S",
        "Bugs",
        "R3,C5,M0,S5..12,B6..9,NC",
        "R2,C0,S2-3,5,B3,NN",
    ];
    let solid = ["4-7/6-8/10/M", "0-6/1,3/2/N", "2-4/3/3/E", "1-3/2/2/C", "2-5/3-4/2/H"];
    for (text, size) in
        flat.map(|it| (it, "21x21")).into_iter().chain(solid.map(|it| (it, "9x8x7")))
    {
        let rule: Rule = text.parse().unwrap();
        for &boundary in
            Boundary::ALL.iter().filter(|it| rule.check_edges(**it, size.parse().ok()).is_ok())
        {
            let cells = |world: &Universe| {
                let grid = world.finite().unwrap().cells().clone();
                move |cell| f32::from(grid.get(cell))
            };
            let original = Universe::from(soup(text, size, boundary, 1));
            let formula = stepped(as_formula(&original, cells(&original)), 6);
            let expected =
                original.size().unwrap().region().cells().map(cells(&stepped(original, 6)));
            assert!(values(&formula, 0).into_iter().eq(expected), "{text} {boundary}");
        }
    }
}

#[test]
fn a_continuous_rule_is_the_same_as_a_formula() {
    for (text, size) in [
        ("lenia R=6 T=10 m=0.3 s=0.05", "30x27"),
        ("lenia R=7 T=4 m=0.3 s=0.1 b=1/2,1,2/3 kernel=exponential growth=exponential", "30x27"),
        ("lenia R=4 T=4 m=0.3 s=0.1 b=1,0.5 kernel=staircase growth=step", "12x11x10"),
        ("lenia R=5 T=4 m=0.3 s=0.1 kernel=step", "12x11"),
        ("smoothlife R=7 b=0.278..0.365 d=0.267..0.445", "30x27"),
        ("smoothlife R=4 b=0.2..0.4 d=0.3..0.6 dt=0.2 mix=results", "12x11x10"),
    ] {
        let size: Size = size.parse().unwrap();
        let cells =
            Field::from_fn(size, |cell| Chance::new(0, 0).at(size.index_of(cell) as u32, 0) * 0.6);
        let rule = Rule::read(text, Some(size.dimensions())).unwrap().rule;
        let original =
            Universe::from(ContinuousWorld::new(rule, Boundary::Torus, cells.clone()).unwrap());
        let (formula, expected) =
            (stepped(as_formula(&original, |cell| cells.get(cell)), 1), stepped(original, 1));
        let pairs =
            values(&formula, 0).into_iter().zip(expected.continuous().unwrap().cells().cells());
        assert!(pairs.into_iter().all(|(a, b)| (a - b).abs() < 1e-4), "{text}");
    }
}

#[test]
fn the_loops_written_by_hand_give_the_formulas_cells() {
    for (benchmark, size) in [(Benchmark::GrayScott, "37x20"), (Benchmark::Cyclic, "19x8x5")] {
        let start = world(benchmark.formula().text(), size, Boundary::Torus);
        let cells = start.formula().unwrap().cells();
        let mut next = Channels::clone(cells);
        benchmark.step_by_hand(InstructionSet::default(), cells, &mut next);
        let expected = stepped(start.clone(), 1);
        for channel in 0..next.kinds().len() {
            assert!(
                next.iter(channel)
                    .zip(values(&expected, channel))
                    .all(|(a, b)| (a - b).abs() < 1e-6)
            );
        }
    }
}
