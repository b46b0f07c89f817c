use cellarium_engine::{Boundary, CellView, FormulaRule, FormulaWorld, MemoryLimit, Size, Stepper};
use proptest::{prelude::*, sample::select};

use super::{any::any_formula, *};
use crate::{
    draw::shaders::{
        operators::ill_mixed,
        tests::{translations, validated},
    },
    step::{Resident, formula::sources},
};

fn world(text: &str, size: Size, boundary: Boundary) -> Universe {
    let rule = FormulaRule::read(text, size.dimensions()).unwrap();
    let mut world =
        FormulaWorld::at_rest(&rule, (size, boundary), 3, MemoryLimit::DEFAULT).unwrap();
    *world.cells_mut() = world.start();
    world.into()
}

fn shaders(text: &str) -> Vec<String> {
    sources(
        world(text, "9x9".parse().unwrap(), Boundary::Klein).formula().unwrap(),
        Boundary::Klein,
    )
}

/// Holds a step to the plain one, and its picture and totals to what the processor makes of the same cells.
fn check(start: &Universe, tolerance: f32) -> Result<(), TestCaseError> {
    let (mut world, mut expected, mut stepper) = (start.clone(), start.clone(), stepper());
    Stepper::advance_plainly(&mut expected).unwrap();
    advance(&mut stepper, &mut world, &mut None, 1);
    let (census, drawn) =
        (totals(&mut stepper, &world).census, Resident::drawn(&GRAPHICS, &world).unwrap());
    read(&world);
    let [own, other] = [&world, &expected].map(|world| world.formula().unwrap().cells());
    for channel in 0..own.kinds().len() {
        let wrong = own
            .iter(channel)
            .zip(other.iter(channel))
            .enumerate()
            .find(|(_, (a, b))| (a - b).abs() > tolerance);
        prop_assert!(wrong.is_none(), "{wrong:?} in {channel}: {:?}", start.rule());
    }
    let mut words = vec![0_u32; drawn.slabs.bytes() as usize / 4];
    block_on(drawn.download(bytemuck::cast_slice_mut(&mut words))).unwrap();
    let is_alike = match world.view() {
        CellView::States(cells) => {
            cells.bytes() == bytemuck::cast_slice::<_, u8>(&words) && census == world.census()
        }
        CellView::Scalar(cells) => {
            cells.cells().iter().zip(words).all(|(a, b)| (a - f32::from_bits(b)).abs() <= tolerance)
        }
        CellView::Colour(_, tints) => {
            bytemuck::cast_slice::<_, u32>(tints.cells()).iter().zip(words).all(|(a, b)| {
                [0, 10, 20]
                    .into_iter()
                    .all(|shift| (a >> shift & 1023).abs_diff(b >> shift & 1023) <= 1)
            })
        }
        CellView::OpenStates(_) | CellView::Material(..) => false,
    };
    prop_assert!(
        is_alike && (census.amount() - world.census().amount()).abs() < 0.1,
        "{:?}",
        start.rule()
    );
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    #[ignore = "needs a graphics driver; run under scripts/headless"]
    fn any_formula_steps_as_the_plain_evaluator_does(
        seed: u64,
        is_whole: bool,
        size in select(&["17x17", "1x6", "70x3", "16x16", "5x4x3", "2x9x7"]),
        boundary in select(Boundary::ALL),
    ) {
        let size = size.parse().unwrap();
        let suits = boundary.wall_weight() == 0 && boundary.check_size(size).is_ok();
        let world = world(&any_formula(seed, is_whole), size, if suits { boundary } else { Boundary::Box });
        check(&world.at_generation(seed % 5), if is_whole { 0.0 } else { 5e-4 })?;
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn whole_numbers_are_exact_up_to_the_last_bit_and_under_every_boundary() {
    let text = "field a\nfield b\nfield c\nfield d\nstate s of 256\n\
        start a = floor(random() * 33554430) - 16777215\nstart b = floor((random() - 0.5) * 2^(random() * 25))\nstart s = random() * 255\n\
        next a = a % b\nnext b = floor(a / b)\nnext c = sum(s, ball(9)) + sum(s, cube(14)) + sum(s == own.s, diamond(3))\n\
        next d = (s % 5 - 2)^(s % 23) + s * s / s + sqrt(s * s)";
    for &boundary in Boundary::ALL.iter().filter(|boundary| boundary.wall_weight() == 0) {
        check(&world(text, "25x25".parse().unwrap(), boundary), 0.0).unwrap();
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn what_is_not_finite_goes_to_rest_and_no_further() {
    let nexts = [
        "clamp(log(a - 0.5), -9, 9)",
        "sqrt(a - 1) > 0",
        "(a - 0.5)^0.5",
        "if(0 / a, 1, 2)",
        "1 % a",
        "exp(-1 / a)",
        "max(0 / a, 0)",
        "mean(1 / a, ball(6))",
        "blur(1 / a, 6, 1)",
        "blur(1e6 * a, 6, 1) / 1e6",
        "0 / a != 0 / a",
        "a / a",
        "a * a / a",
        "1 / a - 1 / a",
        "a + 1e9 - 1e9",
    ];
    let lines = nexts
        .iter()
        .enumerate()
        .map(|(at, next)| format!("field f{at} = 7\nnext f{at} = {next}\n"));
    let text =
        format!("field a\nstart a = x != 0 or y != 0\n{}show a / 2", lines.collect::<String>());
    check(&world(&text, "30x30".parse().unwrap(), Boundary::Torus), 1e-5).unwrap();
}

#[test]
fn generated_shaders_are_valid_and_translate_for_this_system() {
    for source in (0..6).flat_map(|seed| shaders(&any_formula(seed, seed % 2 == 0))) {
        let (module, info) = validated(&source);
        assert!(translations(&module, &info).iter().all(|text| text.contains("main")));
        assert_eq!(ill_mixed(&source), [""; 0]);
    }
}

#[test]
fn no_name_reaches_a_shader_and_no_slider_changes_one() {
    for seed in 0..200 {
        let text = any_formula(seed, seed % 2 == 0);
        let own = shaders(&text);
        assert!(
            [0, 1, 9]
                .iter()
                .all(|at| shaders(&text.replace("k = 2 in", &format!("k = {at} in"))) == own),
            "{text}"
        );
    }
    let named = |names: [&str; 3]| {
        let [a, k, u] = names;
        shaders(&format!(
            "field {a} # {u}\nslider {k} = 1 in 0..2\nlet {u} = sum({a} * own.{a})\nnext {a} = {k} * {u}"
        ))
    };
    assert_eq!(named(["written", "main", "größe"]), named(["a", "k", "u"]));
}
