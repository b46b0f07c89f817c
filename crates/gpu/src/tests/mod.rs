//! The renderer on a real driver.

mod light;
mod motion;

use std::{collections::HashSet, sync::LazyLock, thread, time::Instant};

use cellarium_engine::MemoryLimit;
use cellarium_formats::RonFile;
use futures_lite::future::block_on;
use glam::UVec2;

use crate::{
    Backdrop, Clock, Exposure, FULL_SAMPLES, Film, Graphics, GraphicsError, Offscreen, Pass,
    Picture, Rect, Renderer, Shot,
    draw::{painter::Shading, workload::Allowance},
    film::Sheet,
    find_adapter,
};

const EXPOSURE: Exposure =
    Exposure { size: UVec2::new(67, 45), samples: 2, backdrop: Backdrop::Drawn };

static BEGAN: LazyLock<Instant> = LazyLock::new(Instant::now);
pub(crate) const CLOCK: Clock = Clock {
    now: || BEGAN.elapsed(),
    sleep: |length| Box::pin(async move { thread::sleep(length) }),
    block_on: Some(|work| block_on(work)),
};

pub(crate) fn offscreen() -> Offscreen {
    Offscreen::on(block_on(Graphics::open(CLOCK)).unwrap())
}

pub(crate) fn take(offscreen: &mut Offscreen, shots: &[Shot], exposure: Exposure) -> Picture {
    block_on(offscreen.take(shots, exposure, async |_| Ok::<_, GraphicsError>(()))).unwrap()
}

/// The pattern with these `fields`, at its showcase.
pub(crate) fn shot_of(fields: &str) -> Shot {
    let file = RonFile::decode(format!("({fields})").as_bytes()).unwrap();
    let pattern = file.pattern(&mut Vec::new()).unwrap();
    let world = pattern.universe(MemoryLimit::DEFAULT).unwrap();
    block_on(Shot::grown(world, &pattern, pattern.showcase, EXPOSURE.aspect(), async |_| true))
        .unwrap()
}

/// The picture that `passes` make of `shot`.
fn drawn_by(offscreen: &mut Offscreen, shot: &Shot, size: UVec2, passes: &[Pass]) -> Vec<u8> {
    let (mut film, mut rgba) = (Film::new(&offscreen.renderer, size), Vec::new());
    for &pass in passes {
        offscreen.renderer.run(pass, std::slice::from_ref(shot), &mut film, 0..size.y);
    }
    block_on(offscreen.read(&mut film, Sheet::Picture, 0..size.y, &mut rgba)).unwrap();
    rgba
}

/// The root mean square of the differences, out of 255.
fn distance(a: &[u8], b: &[u8]) -> f32 {
    let squares = a.iter().zip(b).map(|(a, b)| f32::from(a.abs_diff(*b)).powi(2));
    (squares.sum::<f32>() / (0.75 * a.len() as f32)).sqrt()
}

/// Each kind of cell in each form.
fn every_kind() -> Vec<[Shot; 1]> {
    let lenia = "lenia R=5 T=10 m=0.15 s=0.04";
    let solid = ["4-7/6-8/10/M", lenia, "elements"].map(|rule| (rule, "[130, 90, 40]", false));
    let flat = ["Life", lenia, "elements"]
        .map(|rule| [false, true].map(|surface| (rule, "[32, 32]", surface)));
    let shot = |(rule, size, surface)| {
        shot_of(&format!(
            "rule: {rule:?}, size: {size}, showcase: 1, appearance: (surface: {surface})"
        ))
    };
    let shots: Vec<_> = solid.into_iter().chain(flat.into_iter().flatten()).map(shot).collect();
    let kind = |shot: &Shot| (shot.world.rule().cell_kind(), shot.form() as u8);
    assert_eq!(shots.iter().map(kind).collect::<HashSet<_>>().len(), 9);
    shots.into_iter().map(|shot| [shot]).collect()
}

pub(crate) fn pixels(offscreen: &mut Offscreen, shots: &[Shot]) -> Vec<u8> {
    take(offscreen, shots, EXPOSURE).rgba
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn a_picture_is_the_same_in_any_number_of_submissions() {
    let [mut whole, mut by_rows] = [u64::MAX, 1].map(|reads| {
        let mut offscreen = offscreen();
        offscreen.renderer.gpu.allowance = Allowance(reads);
        offscreen
    });
    for (index, shots) in every_kind().iter().enumerate() {
        let expected = pixels(&mut whole, shots);
        assert!(expected.as_chunks::<4>().0.iter().collect::<HashSet<_>>().len() > 20, "{index}");
        assert!(pixels(&mut by_rows, shots) == expected, "{index}");
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn every_kind_of_picture_is_taken_again_after_its_device_is_destroyed() {
    let mut offscreen = offscreen();
    for (index, shots) in every_kind().iter().enumerate() {
        let expected = pixels(&mut offscreen, shots);
        offscreen.graphics().lose();
        assert!(pixels(&mut offscreen, shots) == expected, "{index}");
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn a_picture_is_the_same_within_the_limits_of_webgl2() {
    // With textures this narrow, the cells and the pyramid both take many rows.
    let limits = wgpu::Limits {
        max_texture_dimension_2d: 1024,
        ..wgpu::Limits::downlevel_webgl2_defaults()
    };
    let adapter = block_on(find_adapter()).unwrap();
    let (mut usual, mut limited) =
        (offscreen(), Offscreen::on(block_on(Graphics::within(&adapter, limits, CLOCK)).unwrap()));
    assert!(usual.renderer.gpu.storage.has_buffers && !limited.renderer.gpu.storage.has_buffers);
    for (index, shots) in every_kind().iter().enumerate() {
        assert!(pixels(&mut limited, shots) == pixels(&mut usual, shots), "{index}");
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn a_picture_is_the_same_from_compute_shaders_as_from_fragments() {
    let [mut fragments, mut threads] = [Shading::Fragment, Shading::Compute].map(|shading| {
        let mut offscreen = offscreen();
        offscreen.renderer = Renderer::with_shading(shading, offscreen.graphics().clone());
        offscreen
    });
    threads.renderer.gpu.allowance = Allowance(1 << 23);
    for (index, [mut shot]) in every_kind().into_iter().take(3).enumerate() {
        shot.lens.hidden[0] = Rect::new(0.1, 0.3, 0.4, 0.6);
        let quick = [vec![Pass::Probe], Pass::quickest(&shot)].concat();
        for passes in [quick, Pass::sampling(&shot, 0..FULL_SAMPLES)] {
            let [expected, found] = [&mut fragments, &mut threads]
                .map(|offscreen| drawn_by(offscreen, &shot, EXPOSURE.size, &passes));
            // A driver may round the two differently, and then a few paths go other ways.
            let distance = distance(&expected, &found);
            assert!(distance < 1.0, "{index}, {} passes: {distance}", passes.len());
        }
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn what_was_traced_before_a_panel_covered_it_does_not_show_around_the_panel() {
    let (mut offscreen, size) = (offscreen(), EXPOSURE.size);
    let open = shot_of(r#"rule: "4555", size: [12, 12, 12], cells: [Random(density: 0.3)]"#);
    let mut covered = open.clone();
    covered.lens.hidden[0] = Rect::new(-0.1, 0.7, 1.1, 1.1);
    for samples in [1, 2, FULL_SAMPLES] {
        let (mut film, mut found) = (Film::new(&offscreen.renderer, size), Vec::new());
        // It stops part of the way to a finer picture, as a window may.
        let earlier =
            [Pass::sampling(&open, 0..4), vec![Pass::Sample(4), Pass::Sample(5)]].concat();
        let passes = Pass::sampling(&covered, 0..samples);
        for (shot, passes) in [(&open, &earlier), (&covered, &passes)] {
            for &pass in passes {
                offscreen.renderer.run(pass, std::slice::from_ref(shot), &mut film, 0..size.y);
            }
        }
        block_on(offscreen.read(&mut film, Sheet::Picture, 0..size.y * 7 / 10, &mut found))
            .unwrap();
        let distance = distance(&found, &drawn_by(&mut offscreen, &covered, size, &passes));
        assert!(distance < 0.3, "{distance} with {samples} samples");
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn a_picture_has_no_seams_between_its_bands() {
    let (mut whole, mut banded) = (offscreen(), offscreen());
    banded.pixels_at_once = 10 * EXPOSURE.size.x;
    for (index, shots) in every_kind().iter().enumerate() {
        let pairs = pixels(&mut whole, shots).into_iter().zip(pixels(&mut banded, shots));
        // A mesh's corners are rounded a little differently in each band.
        let unlike = pairs.filter(|(a, b)| a.abs_diff(*b) > 2).count();
        assert!(unlike <= if shots[0].appearance.surface { 12 } else { 0 }, "{index}: {unlike}");
    }
}
