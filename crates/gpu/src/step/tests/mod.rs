//! The kernels on a real driver, held to the engine's plain steppers.

mod any;
mod continuous;
mod drawing;
mod formula;
mod life;

use std::sync::LazyLock;

use cellarium_engine::{Accelerator, Ageing, Tally, Totals, Universe};
use futures_lite::future::block_on;

use super::GpuStepper;
use crate::{Graphics, tests::CLOCK};

/// One for all the tests, so that each kernel is compiled once. It has the limits of WebGPU.
static GRAPHICS: LazyLock<Graphics> = LazyLock::new(|| graphics_within(wgpu::Limits::defaults()));

fn graphics_within(limits: wgpu::Limits) -> Graphics {
    let adapter = block_on(crate::find_adapter()).unwrap();
    block_on(Graphics::within(&adapter, limits, CLOCK)).unwrap()
}

fn stepper() -> GpuStepper {
    GpuStepper::new(GRAPHICS.clone()).unwrap()
}

/// A stepper whose buffers hold about a `share` of `world`, or as little more as it needs.
fn cramped_stepper(world: &Universe, share: f64) -> GpuStepper {
    let mut stepper = stepper();
    stepper.buffer_bytes = (world.bytes() as f64 * share) as u64 + 8;
    while stepper.check(world).is_err() {
        stepper.buffer_bytes += stepper.buffer_bytes / 8;
    }
    stepper
}

/// Steps just so many `generations`, and returns the tally of each.
fn advance(
    stepper: &mut GpuStepper,
    world: &mut Universe,
    ages: &mut Option<Ageing>,
    generations: u64,
) -> Vec<Tally> {
    let mut tallies = Vec::new();
    while let left @ 1.. = generations - tallies.len() as u64 {
        let (count, more) = block_on(stepper.advance(world, ages, left, true)).unwrap();
        assert_eq!(count, more.len() as u64);
        tallies.extend(more);
    }
    tallies
}

fn totals(stepper: &mut GpuStepper, world: &Universe) -> Totals {
    block_on(stepper.totals(world)).unwrap()
}

/// Checks that `world` is still on the device, and reads it. A failed read would step it again on the processor.
fn read(world: &Universe) {
    assert!(!world.is_at_hand());
    let resident = super::Resident::on(&GRAPHICS, world.remote()).unwrap();
    let mut bytes =
        vec![
            0;
            world.formula().map_or(world.bytes() as usize, |_| resident.slabs.bytes() as usize)
        ];
    world.remote().unwrap().read_now(&mut bytes).unwrap();
    block_on(world.fetch());
    let cells = world
        .finite()
        .map(|world| world.cells().bytes())
        .or(world.formula().map(|world| world.cells().bytes()));
    assert!(bytes == cells.unwrap_or_else(|| world.continuous().unwrap().cells().bytes()));
}

#[test]
fn every_file_is_in_a_kernel_and_mixes_operators_only_as_wgsl_allows() {
    let sources =
        super::kernel::ALL.iter().map(|shader| shader.variant().source()).collect::<Vec<_>>();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/step")).unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(sources.iter().any(|source| source.contains(&text)), "{}", path.display());
        assert_eq!(crate::draw::shaders::operators::ill_mixed(&text), [""; 0]);
    }
}

#[test]
fn every_kernel_is_valid_and_translates_for_this_system() {
    use crate::draw::shaders::tests::{translations, validated};

    let switches = "IS_SOLID IS_SPLIT IS_TWISTED WRAPS_ROWS WRAPS_ALL KEEPS_AGES FINDS_RADIUS FORWARDS BACKWARDS IS_LAST IS_SPHERE";
    let numbers = "PLANES=3 RUN=16 RADIX=12 LAW=3 NEIGHBOURS=8192u WALL=2u MOST=27u SIGHT=5u SEAMS=vec3i(2,1,0) AXES=2 FORM=0";
    for (shader, is_on) in super::kernel::ALL.iter().flat_map(|it| [(it, false), (it, true)]) {
        let variant = switches.split(' ').fold(shader.variant(), |it, name| it.with(name, is_on));
        let numbers = numbers.split(' ').filter_map(|number| number.split_once('='));
        let mut variant = numbers.fold(variant, |it, (name, value)| it.with(name, value));
        if variant.source().contains("each_load()") {
            variant = variant.with_code(&super::fourier::written_out(12));
        }
        // Its generated part has tests of its own.
        if variant.source().contains("evaluate(") {
            continue;
        }
        let (module, info) = validated(&variant.source());
        assert!(translations(&module, &info).iter().all(|text| text.contains("main")));
    }
}
