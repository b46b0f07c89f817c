//! Pictures that follow one another.

use futures_lite::future::block_on;
use glam::Vec3;

use super::{EXPOSURE, distance, offscreen, shot_of, take};
use crate::{Backdrop, Exposure, FULL_SAMPLES, GraphicsError, Offscreen, Shot};

const FILMED: Exposure = Exposure { samples: FULL_SAMPLES, ..EXPOSURE };

fn next_frame(offscreen: &mut Offscreen, shot: &Shot) -> Vec<u8> {
    let frame = offscreen
        .take_frame(std::slice::from_ref(shot), FILMED, async |_| Ok::<_, GraphicsError>(()));
    block_on(frame).unwrap().rgba
}

/// A slab in the `look`, with `more` cells.
fn slab(look: &str, more: &str) -> Shot {
    shot_of(&format!(
        r#"rule: "4/4/3/M", size: [16, 8, 16], cells: [Solid(size: [16, 1, 16], at: [0, 7, 0]), {more}],
        appearance: (look: "{look}", hollow: 0, colour_by: State), camera: (target: [8, 6, 8], distance: 16)"#
    ))
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn cells_that_die_leave_neither_their_light_nor_their_shade() {
    let mut offscreen = offscreen();
    for look in ["embers", "noon"] {
        let (with, without) =
            (slab(look, r#"Rle(code: "3B$3B/3B$3B/3B$3B", at: [6, 4, 6])"#), slab(look, ""));
        let fresh = take(&mut offscreen, std::slice::from_ref(&without), FILMED).rgba;
        let before = (0..5).map(|_| next_frame(&mut offscreen, &with)).last().unwrap();
        let [change, smear] =
            [before, next_frame(&mut offscreen, &without)].map(|frame| distance(&frame, &fresh));
        assert!(change > 10.0 && smear < 0.1 * change, "{look}: {smear} of {change}");
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn a_film_does_not_flicker_whether_the_camera_stands_or_moves() {
    let (mut offscreen, mut shot) = (offscreen(), slab("clay", "Random(density: 0.1)"));
    let first = next_frame(&mut offscreen, &shot);
    assert!((0..4).all(|_| distance(&next_frame(&mut offscreen, &shot), &first) < 0.3));
    let mut moved = || {
        shot.pose.yaw += 1e-4;
        next_frame(&mut offscreen, &shot)
    };
    let frames: Vec<_> = (0..8).map(|_| moved()).collect();
    let flicker = frames.windows(2).map(|pair| distance(&pair[0], &pair[1])).fold(0.0, f32::max);
    assert!(flicker < 1.5, "{flicker}");
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn cells_shrink_and_grow_on_their_way_to_the_next_generation() {
    let cell_at = |x| {
        shot_of(&format!(
            r#"rule: "4555", size: [5, 1, 1], cells: [Points(points: [[{x}, 0, 0]])],
            appearance: (hollow: 0), camera: (yaw: 0, pitch: 0, target: [2.5, 0.5, 0.5], distance: 6)"#
        ))
    };
    let (earlier, mut shot, mut offscreen) = (cell_at(1), cell_at(3), offscreen());
    // The pixels that are covered, on the left and on the right.
    let mut covered = |shot: &Shot| {
        let exposure = Exposure { backdrop: Backdrop::Transparent, ..EXPOSURE };
        let (picture, width) =
            (take(&mut offscreen, std::slice::from_ref(shot), exposure), EXPOSURE.size.x as usize);
        let mut sides = [0, 0];
        for (index, pixel) in picture.rgba.chunks(4).enumerate() {
            sides[2 * (index % width) / width] += usize::from(pixel[3] > 127);
        }
        sides
    };
    let (first, last) = (covered(&earlier), covered(&shot));
    let [start, halfway, end] = [0.0, 0.5, 1.0].map(|share| {
        shot.grow_from(&earlier, share);
        covered(&shot)
    });
    assert_eq!((start, end), (first, last));
    assert!(
        halfway.iter().all(|&side| (last[1] / 6..last[1] / 3).contains(&side)),
        "{halfway:?} {last:?}"
    );
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn an_endless_world_looks_the_same_from_each_of_its_copies() {
    let mut offscreen = offscreen();
    let mut shot = shot_of(
        r#"rule: "4555", size: [20, 16, 24], cells: [Random(density: 0.01)],
        appearance: (endless: true, colour_by: Height, hollow: 2), camera: (target: [9, 9, 9], distance: 3)"#,
    );
    let mut picture = |shot: &Shot| take(&mut offscreen, std::slice::from_ref(shot), EXPOSURE).rgba;
    let endless = picture(&shot);
    shot.pose.target += Vec3::new(40.0, -16.0, 24.0);
    assert!(distance(&picture(&shot), &endless) < 1.0);
    shot.appearance.endless = false;
    assert!(distance(&picture(&shot), &endless) > 15.0);
}
