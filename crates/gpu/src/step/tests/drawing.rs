use super::*;
use crate::{
    Offscreen, Shot,
    tests::{offscreen, pixels, shot_of},
};

const LENIA: &str = "rule: \"lenia R=4 T=10 m=0.15 s=0.04\"";

/// Each kind of cell that a device steps, in each form, with and without ages.
fn shots() -> Vec<Shot> {
    let fields = [
        r#"rule: "4-7/6-8/10/M", size: [130, 40, 50]"#.to_owned(),
        r#"rule: "4-7/6-8/10/M", size: [40, 40, 40], appearance: (colour_by: Age)"#.to_owned(),
        r#"rule: "345/2/4", size: [1100, 900]"#.to_owned(),
        r#"rule: "Life", size: [32, 32], appearance: (surface: true, trails: true)"#.to_owned(),
        format!("{LENIA}, size: [20, 20, 120]"),
        format!("{LENIA}, size: [100, 400]"),
    ];
    fields.iter().map(|fields| shot_of(fields)).collect()
}

fn stepped(mut shot: Shot, stepper: &mut GpuStepper) -> Shot {
    advance(stepper, &mut shot.world, &mut shot.ages, 3);
    shot.census = totals(stepper, &shot.world).census;
    shot
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn the_renderer_reads_the_steppers_buffers_whole_or_split_and_draws_what_a_copy_would() {
    let small =
        wgpu::Limits { max_storage_buffer_binding_size: 64 << 10, ..wgpu::Limits::defaults() };
    let (mut elsewhere, mut splits) = (offscreen(), 0);
    for graphics in [GRAPHICS.clone(), graphics_within(small)] {
        let (mut stepper, mut here) =
            (GpuStepper::new(graphics.clone()).unwrap(), Offscreen::on(graphics));
        for (index, start) in shots().into_iter().enumerate() {
            splits += usize::from(stepper.plan(&start.world).unwrap().slabs.count() > 1);
            let uploaded = pixels(&mut here, std::slice::from_ref(&start));
            assert!(uploaded == pixels(&mut elsewhere, std::slice::from_ref(&start)), "{index}");

            let shot = [stepped(start.clone(), &mut stepper)];
            let in_place = pixels(&mut here, &shot);
            assert!(!shot[0].world.is_at_hand() && in_place != uploaded, "{index}");
            assert!(in_place == pixels(&mut elsewhere, &shot), "{index}");
            assert!(uploaded == pixels(&mut here, &[start]), "{index}");
        }
    }
    assert_eq!(splits, 4);
}
