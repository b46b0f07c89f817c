//! `render`, which draws with the window's renderer.

use std::fs;

use crate::{Image, output, printed};

fn render(fields: &str, pixels: &str) -> Image {
    let folder = tempfile::tempdir().unwrap();
    printed(
        folder.path(),
        &format!("render - --pixels {pixels} -o out.png"),
        &format!("({fields})"),
    );
    Image::decode(&fs::read(folder.path().join("out.png")).unwrap())
}

fn is_red([red, green, _]: [u8; 3]) -> bool {
    red > 60 && red / 2 > green
}

/// A solid red world with a fading skin, with more `appearance` and a `camera`.
fn block(appearance: &str, camera: &str) -> Image {
    let skin = "40B$".repeat(40);
    render(
        &format!(
            r##"rule: "4/4/4/M", size: [40, 40, 40], cells: [Solid(size: [40, 40, 40]), Rle(code: "{skin}", at: [0, 0, 0])],
            appearance: (palette: Custom(["#ff0000", "#800000"]), {appearance}), camera: ({camera})"##
        ),
        "96x96",
    )
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn every_cell_is_drawn_in_its_place_and_no_other() {
    let (width, height, depth, near) = (77, 37, 70, 100.0);
    let has_cell = |x: usize, y: usize| (x * 7 + y * 13 + x * y).is_multiple_of(5);
    let points =
        (0..width * height).map(|n| (n % width, n / width)).filter(|&(x, y)| has_cell(x, y));
    let points: Vec<_> =
        points.map(|(x, y)| format!("[{x}, {y}, {}]", (x * 31 + y * 17) % depth)).collect();
    let focal = 0.96 * 480.0 / 2.0 / 21_f32.to_radians().tan();
    let image = render(
        &format!(
            r##"rule: "4555", size: [{width}, {height}, {depth}], cells: [Points(points: [{}])],
            appearance: (palette: Custom(["#ff0000"]), shading: false, stage: false, hollow: 0),
            camera: (yaw: 0, pitch: 0, target: [38.5, 18.5, 0], distance: {near})"##,
            points.join(",")
        ),
        "480x480",
    );
    // Walk each pixel's ray in tiny steps, as the plainest possible marcher.
    let is_live = |x: f32, y: f32, z: f32| {
        let (column, row) = (x as usize, y as usize);
        let is_inside = x >= 0.0 && y >= 0.0 && column < width && row < height;
        is_inside && has_cell(column, row) && (column * 31 + row * 17) % depth == z as usize
    };
    let meets_cell = |x: f32, y: f32| {
        let (across, down) = ((x - 240.0) / focal, (y - 240.0) / focal);
        (0..depth * 20)
            .map(|step| step as f32 / 20.0)
            .any(|z| is_live(38.5 + across * (near + z), 18.5 + down * (near + z), z))
    };
    let mut seen = [0, 0];
    for (x, y) in (0..480).step_by(3).flat_map(|y| (0..480).step_by(3).map(move |x| (x, y))) {
        let corners = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0), (0.5, 0.5)];
        let hits = corners.map(|(dx, dy)| meets_cell(x as f32 + dx, y as f32 + dy));
        // Pixels on an edge are blended, and say nothing.
        if hits.iter().all(|&hit| hit == hits[0]) {
            assert_eq!(image.at(x, y)[0] > 190, hits[0], "pixel {x}, {y}");
            seen[usize::from(hits[0])] += 1;
        }
    }
    assert!(seen[0] > 500 && seen[1] > 500, "{seen:?}");
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn each_appearance_setting_changes_the_picture() {
    let plain = block("", "");
    let settings =
        ["glow: 1", "shading: false", "fading: false", "stage: false", "slice: (axis: Y, at: 0.5)"];
    for setting in settings.into_iter().chain([
        "colour_by: Distance",
        "colour_by: Height",
        "colour_by: Neighbours",
    ]) {
        assert!(block(setting, "").difference(&plain) > 0.5, "{setting}");
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn inside_solid_cells_there_is_a_lit_hollow() {
    let inside = block("hollow: 10", "target: [20, 20, 20], distance: 1");
    assert!(inside.share(is_red) > 0.95);
    let bright = inside.share(|[red, ..]| red > 200);
    assert!((0.05..0.95).contains(&bright), "faces differ in light: {bright}");
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn empty_and_thin_worlds_are_drawn() {
    assert_eq!(render(r#"rule: "4555", cells: []"#, "33x17").share(is_red), 0.0);
    for size in ["[1, 1, 1]", "[90, 3, 1]"] {
        let fields = format!(
            r##"rule: "4555", size: {size}, cells: [Random(density: 1)], appearance: (palette: Custom(["#ff0000"]))"##
        );
        assert!(render(&fields, "99x99").share(is_red) > 0.0, "{size}");
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn what_cannot_be_drawn_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, words) in [
        ("render coral --size 100000x20x20 -o out.png", "graphics device's limit"),
        ("render coral --pixels 99999x99999 -o out.png", "graphics device's limit"),
        ("--rule Life --size 70000x9", "graphics device's limit"),
        #[cfg(target_os = "linux")]
        ("coral", "no display"),
    ] {
        let run = output(folder.path(), arguments, "");
        let message = String::from_utf8(run.stderr).unwrap();
        assert!(message.contains(words) && !message.contains("panicked"), "{arguments}: {message}");
        assert_eq!(run.status.code(), Some(1));
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn a_slice_shows_its_cut_from_either_side() {
    for yaw in [0, 180] {
        let camera = format!("yaw: {yaw}, pitch: 0");
        let size = |appearance| block(appearance, &camera).share(is_red);
        assert!(
            size("slice: (axis: Z, at: 0.5)") < 0.7 * size(""),
            "the near half is gone at {yaw}"
        );
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn tiles_are_in_their_places_and_a_lone_glider_shows_from_afar() {
    let flat = |size: &str, code: &str, distance: f32| {
        let fields = format!(
            r##"rule: "Life", size: {size}, cells: [Rle(code: "{code}")], appearance: (palette: Custom(["#ff0000"])),
            camera: (distance: {distance})"##
        );
        render(&fields, "200x200")
    };
    // At this distance a cell is 20 pixels wide.
    let near = flat("[3, 3]", "bo$2bo$3o", 0.96 * 100.0 / 21_f32.to_radians().tan() / 20.0);
    let cells = [80, 100, 120].map(|y| [80, 100, 120].map(|x| is_red(near.at(x, y))));
    assert_eq!(cells, [[false, true, false], [false, false, true], [true, true, true]]);
    let far = flat("[16384, 16384]", "bo$2bo$3o", 22_000.0);
    assert!([99, 100].iter().any(|&x| [99, 100].iter().any(|&y| is_red(far.at(x, y)))));
    assert!(far.share(is_red) < 0.03);
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn each_boundary_has_a_surface_of_its_own_with_the_cells_on_it() {
    let surface = |boundary: &str, density: f32| {
        let fields = format!(
            r##"rule: "Life", size: [32, 32], boundary: {boundary}, cells: [Random(density: {density})],
            appearance: (palette: Custom(["#ff0000"]), surface: true)"##
        );
        render(&fields, "128x128")
    };
    assert_eq!(surface("Torus", 0.0).share(is_red), 0.0);
    let pictures = ["Torus", "Loop", "Mobius", "Klein"].map(|boundary| surface(boundary, 1.0));
    for (index, picture) in pictures.iter().enumerate() {
        assert!(picture.share(is_red) > 0.03, "{index}");
        assert!(pictures[..index].iter().all(|other| picture.difference(other) > 2.0), "{index}");
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn open_space_looks_the_same_however_far_out_and_far_cells_show_together() {
    let gliders = |places: &[i64]| {
        let parts: Vec<_> = places
            .iter()
            .map(|at| format!(r#"Rle(code: "bo$2bo$3o!", at: [{at}, {at}])"#))
            .collect();
        let look = r##"appearance: (palette: Custom(["#ff0000"]), stage: false)"##;
        render(
            &format!(r#"rule: "Life", boundary: Open, cells: [{}], {look}"#, parts.join(",")),
            "200x200",
        )
    };
    let near = gliders(&[0]);
    assert!(near.share(is_red) > 0.001 && near.difference(&gliders(&[-1 << 50])) < 0.01);
    let both = gliders(&[0, 1_000_000_000]);
    for corner in [0..50, 150..200] {
        assert!(
            corner.clone().any(|x| corner.clone().any(|y| is_red(both.at(x, y)))),
            "{corner:?}"
        );
    }
}
