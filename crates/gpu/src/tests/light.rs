//! The path tracer, against what has a known answer.

use std::f32::consts::TAU;

use cellarium_formats::{Colour, FinishKind, NamedLook, Palette, Shape};
use futures_lite::future::block_on;
use glam::{UVec2, Vec2, Vec3, vec3};

use super::{EXPOSURE, distance, drawn_by, offscreen, shot_of};
use crate::{Exposure, Film, GraphicsError, Offscreen, Pass, Shot, Viewfinder, film::Sheet};

const CAVES: &str = r#"rule: "13-26/13-14,17-19/2/M", size: [48, 48, 48], showcase: 20,
    cells: [Random(density: 0.5, seed: 2)]"#;

/// The green of each pixel's linear light.
fn light_of(offscreen: &mut Offscreen, shot: &Shot, samples: u32) -> Vec<f32> {
    let (shots, exposure) = (std::slice::from_ref(shot), Exposure { samples, ..EXPOSURE });
    let light = offscreen.take_light(shots, exposure, async |_| Ok::<_, GraphicsError>(()));
    block_on(light).unwrap().rgba.iter().map(|pixel| pixel[1]).collect()
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn a_lone_cube_of_clay_is_0_8_on_a_ground_of_1() {
    let shot = shot_of(
        r#"rule: "4555", size: [3, 3, 3], cells: [Solid(size: [1, 1, 1])],
        appearance: (look: "clay", hollow: 0), camera: (distance: 3)"#,
    );
    let (light, size) = (light_of(&mut offscreen(), &shot, 4), EXPOSURE.size);
    let at = |x: u32, y: u32| light[(y * size.x + x) as usize];
    for (x, y) in (-8..8).flat_map(|x| (-8..8).map(move |y| (x, y))) {
        let on_cube = at((size.x / 2).strict_add_signed(x), (size.y / 2).strict_add_signed(y));
        assert!((on_cube - 0.8).abs() < 2e-3, "{on_cube}");
    }
    assert!((0..size.y).all(|y| (at(0, y) - 1.0).abs() < 1e-4));
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn white_cells_vanish_in_a_white_furnace() {
    let mut offscreen = offscreen();
    let mut shot = shot_of(
        r#"rule: "4555", size: [8, 8, 8], cells: [Random(density: 0.3, seed: 1)],
        appearance: (look: "clay", hollow: 0), camera: (distance: 11)"#,
    );
    assert!(mean(&light_of(&mut offscreen, &shot, 4)) < 0.9, "grey cells show");
    shot.appearance.palette = Some(Palette::Custom(vec![Colour([255; 3])]));
    for (kind, roughness) in
        [(FinishKind::Matte, 1.0), (FinishKind::Metal, 0.0), (FinishKind::Glass, 0.0)]
    {
        for shape in [Shape::Cubes, Shape::Balls] {
            let look = &mut shot.appearance.look;
            (look.shape, look.materials[0].kind, look.materials[0].roughness) =
                (shape, kind, roughness);
            let light = mean(&light_of(&mut offscreen, &shot, 64));
            assert!((light - 1.0).abs() < 0.015, "{kind:?} {shape:?}: {light}");
        }
    }
}

/// The share of its light that `point` of a level floor gets from a unit cube, by Lambert's formula for polygons.
fn form_factor(point: Vec3, middle: Vec3) -> f32 {
    let normals = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let face = |normal: Vec3| {
        let (u, v) = (vec3(normal.y, normal.z, normal.x), vec3(normal.z, normal.x, normal.y));
        let corners = [u + v, u - v, -u - v, v - u]
            .map(|corner| (middle + (normal + corner) / 2.0 - point).normalize());
        let edge = |index: usize| {
            let (a, b) = (corners[index], corners[(index + 1) % 4]);
            a.angle_between(b) * a.cross(b).normalize().y
        };
        (0..4).map(edge).sum::<f32>().abs() / TAU
    };
    normals.filter(|normal| normal.dot(point - middle) > 0.5).map(face).sum()
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn the_light_of_one_glowing_cell_falls_off_as_it_should() {
    let shot = shot_of(
        r##"rule: "4/4/3/M", size: [25, 4, 25],
        cells: [Solid(size: [25, 1, 25], at: [0, 3, 0]), Rle(code: "B", at: [12, 0, 12])],
        appearance: (hollow: 0, colour_by: State, look: (
            palette: Custom(["#ffffff"]), materials: [(), (from: 0.2, kind: Glow, brightness: 10)], shape: Cubes,
            grain: 0, sun: (strength: 0), sky: (strength: 0), floor: None, frame: false, haze: 0, lamp: 0,
        )),
        camera: (yaw: 0, pitch: 90, target: [12.5, 3, 12.5], distance: 18)"##,
    );
    let (light, width) = (light_of(&mut offscreen(), &shot, 2048), EXPOSURE.size.x);
    let (finder, lamp) =
        (Viewfinder::new(shot.pose, shot.lens, EXPOSURE.size.as_vec2()), vec3(12.5, 0.5, 12.5));
    // The light that was traced, and what is due, in rings a cell wide.
    let mut rings = [Vec2::ZERO; 7];
    for (index, traced) in (0..).zip(light) {
        let pixel = UVec2::new(index % width, index / width).as_vec2() + 0.5;
        let point = finder.ray(pixel).crossing(1, 3.0).unwrap();
        if let Some(ring) = rings.get_mut(point.distance(lamp.with_y(3.0)) as usize) {
            *ring += Vec2::new(traced, 10.0 * form_factor(point, lamp));
        }
    }
    // The cell itself hides the middle.
    for (radius, ring) in rings.iter().enumerate().skip(2) {
        assert!((ring.x / ring.y - 1.0).abs() < 0.04, "at {radius}: {ring}");
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn the_quick_light_has_the_brightness_and_colour_of_the_traced() {
    let (mut offscreen, size) = (offscreen(), 2 * EXPOSURE.size);
    let worlds = [
        format!("{CAVES}, camera: (distance: 36)"),
        r#"rule: "4-7/6-8/10/M", size: [32, 32, 32], showcase: 20, cells: [Random(size: [12, 12, 12], density: 0.3)]"#.into(),
        r#"rule: "lenia R=8 T=10 m=0.15 s=0.03", size: [32, 32, 32], showcase: 4, appearance: (level: 0.4)"#.into(),
        r#"rule: "elements", size: [32, 32, 32], showcase: 40"#.into(),
    ];
    let mean_colour = |rgba: Vec<u8>| {
        let pixels = rgba
            .as_chunks::<4>()
            .0
            .iter()
            .map(|pixel| Vec3::from([0, 1, 2].map(|index| pixel[index].into())));
        pixels.sum::<Vec3>() / size.element_product() as f32
    };
    let mut jumps = Vec::new();
    for (index, mut shot) in worlds.iter().map(|world| shot_of(world)).enumerate() {
        for named in NamedLook::all() {
            shot.appearance.take_look(&named.look);
            let quick = [vec![Pass::Probe], Pass::quickest(&shot)].concat();
            let [quick, traced] = [quick, Pass::sampling(&shot, 0..4)]
                .map(|passes| mean_colour(drawn_by(&mut offscreen, &shot, size, &passes)));
            jumps.push(((quick - traced).abs().max_element(), index, named.id));
        }
    }
    jumps.retain(|&(jump, ..)| jump > 4.0);
    assert!(jumps.is_empty(), "the mean colour jumps by these, out of 255: {jumps:?}");
}

fn inside_a_cave() -> Shot {
    shot_of(&format!(r#"{CAVES}, appearance: (look: "clay", hollow: 8), camera: (distance: 12)"#))
}

/// How far each of these ways to draw `shot` is from the converged picture.
fn errors<const N: usize>(shot: &Shot, ways: [Vec<Pass>; N]) -> [f32; N] {
    let (mut offscreen, size) = (offscreen(), 2 * EXPOSURE.size);
    let converged = drawn_by(&mut offscreen, shot, size, &plain(1024));
    ways.map(|passes| distance(&drawn_by(&mut offscreen, shot, size, &passes), &converged))
}

/// So many samples in every pixel, with no denoiser and no bloom.
fn plain(samples: u32) -> Vec<Pass> {
    let finish = [Pass::Divide, Pass::Multiply { blurs: 0 }, Pass::Develop];
    (0..samples).map(Pass::Sample).chain(finish).collect()
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn sixteen_denoised_samples_are_as_good_as_128_plain_ones() {
    let shot = inside_a_cave();
    let [plain, denoised] = errors(&shot, [plain(128), Pass::sampling(&shot, 0..16)]);
    assert!(denoised <= plain, "{denoised} against {plain}");
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn a_pixel_whose_paths_found_no_light_leaves_no_speck() {
    let (mut offscreen, size) = (offscreen(), 2 * EXPOSURE.size);
    let shot = inside_a_cave();
    for samples in [1, 4, 16] {
        let picture = drawn_by(&mut offscreen, &shot, size, &Pass::sampling(&shot, 0..samples));
        let darkest = picture.into_iter().min().unwrap();
        assert!(darkest > 30, "{darkest} with {samples} samples");
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn the_small_shadows_of_a_small_sun_stay_crisp_on_the_floor() {
    let shot = shot_of(
        r##"rule: "4555", size: [32, 4, 32], cells: [Random(density: 0.02, seed: 1)],
        appearance: (look: (sun: (size: 1.5, strength: 3), floor: (colour: "#c0c0c0")), hollow: 0)"##,
    );
    let [plain, denoised] = errors(&shot, [plain(32), Pass::sampling(&shot, 0..16)]);
    assert!(denoised <= plain, "{denoised} against {plain}");
}

/// Small cells of metal, with much floor and sky around them.
fn nugget() -> Shot {
    shot_of(
        r#"rule: "4555", size: [12, 12, 12], cells: [Random(density: 0.5, seed: 1)],
        appearance: (hollow: 0, look: (materials: [(kind: Metal, roughness: 0.3)])), camera: (distance: 34)"#,
    )
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn samples_do_more_good_where_the_noise_is_and_more_of_them_do_more() {
    let shot = nugget();
    let later = [Pass::sampling(&shot, 0..16), Pass::sampling(&shot, 16..128)].concat();
    let ways =
        [Pass::sampling_evenly(&shot, 0..16), Pass::sampling(&shot, 0..16), later, plain(128)];
    let [even, allotted, later, plain] = errors(&shot, ways);
    assert!(allotted < 0.8 * even, "{allotted} against {even}");
    assert!(later < 0.8 * allotted && later < plain, "{later} against {allotted} and {plain}");
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn a_finished_picture_has_at_most_sixteen_paths_a_pixel_on_average() {
    let (mut offscreen, size) = (offscreen(), 4 * EXPOSURE.size);
    for shot in [nugget(), shot_of(CAVES)] {
        let (mut film, passes) =
            (Film::new(&offscreen.renderer, size), Pass::sampling(&shot, 0..16));
        for &pass in passes.iter().take_while(|pass| !matches!(pass, Pass::ExtraRay(_))) {
            offscreen.renderer.run(pass, std::slice::from_ref(&shot), &mut film, 0..size.y);
        }
        let [needs, rate] = [(Sheet::Needs, size.y), (Sheet::Rate, 1)].map(|(sheet, rows)| {
            let mut bytes = Vec::new();
            block_on(offscreen.read(&mut film, sheet, 0..rows, &mut bytes)).unwrap();
            bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect::<Vec<_>>()
        });
        let count = |is_it: fn(&&Pass) -> bool| passes.iter().filter(is_it).count() as f32;
        let even = count(|pass| matches!(pass, Pass::Sample(_)));
        let rays = count(|pass| matches!(pass, Pass::ExtraRay(_)));
        let paths: Vec<_> =
            needs.iter().map(|need| even + (need * rate[0]).round().min(rays)).collect();
        assert!((15.0..=16.0).contains(&mean(&paths)), "{}", mean(&paths));
        assert!(paths[0] == even && paths.iter().any(|&paths| paths > 32.0), "the corner is sky");
    }
}
