//! Each family in each form, against the pictures in `tests/pictures`.
//!
//! The test leaves what it drew in `target/tmp/pictures`. When a look is meant to change, run it under
//! `scripts/headless`, look at the pictures that it names, and copy them in without their metadata:
//!
//! ```sh
//! mogrify -strip -quality 95 -define png:format=png24 -path tests/pictures target/tmp/pictures/NAME.png
//! ```

use std::{fs, path::Path};

use crate::{Image, printed};

/// How far a channel may stray, out of 255, before its pixel counts as changed.
const CHANNEL_TOLERANCE: u8 = 2;
/// The share of the pixels that may change. Mesa 22.3 and 26.2 differ in at most 0.15% of them, and a
/// sun that is an eighth dimmer changes at least 3%.
const PIXEL_TOLERANCE: f32 = 0.01;

const VOXELS: &str = r#"rule: "4-7/6-8/10/M", size: [32, 32, 32],
    cells: [Random(size: [12, 12, 12], density: 0.3, seed: 1)]"#;
const SOUP_FROM_AFAR: &str = r#"rule: "Life", size: [24, 18],
    cells: [Random(density: 0.35, seed: 1)], camera: (distance: 60)"#;
const SOUP: &str = r#"rule: "Life", size: [24, 18],
    cells: [Random(density: 0.35, seed: 1)]"#;
const LENIA: &str = r#"rule: "lenia R=13 T=10 m=0.15 s=0.03 b=1", size: [64, 48],
    cells: [Random(density: 0.5, seed: 1)]"#;
const SMOOTHLIFE: &str = r#"rule: "smoothlife R=10 b=0.257..0.336 d=0.365..0.549 dt=0.1 mix=results", size: [96, 72],
    cells: [Random(density: 0.5, seed: 1)]"#;
const LENIA_3D: &str = r#"rule: "lenia R=8 T=10 m=0.15 s=0.03 b=1", size: [32, 32, 32],
    cells: [Random(density: 0.4, seed: 1)]"#;
const SMOOTHLIFE_3D: &str = r#"rule: "smoothlife R=8 b=0.211..0.261 d=0.267..0.426 dt=0.2 mix=results", size: [32, 32, 32],
    cells: [Random(density: 0.4, seed: 1)]"#;

const COLOURS: &str = r#"rule: "formula", size: [48, 36],
    formula: "field a\nstart a = sin(x / 4) * cos(y / 5)\nshow a, -a, y / 18""#;
const COLOURS_3D: &str = r#"rule: "formula", size: [32, 32, 32],
    formula: "field a\nstart a = sin(x / 4) * cos(y / 5) * cos(z / 6)\nshow a, -a, a * y / 9""#;

/// Each picture's name, its world, its `appearance`, and the options of `render`.
const WORLDS: &[(&str, &str, &str, &str)] = &[
    ("voxels", VOXELS, "palette: Ember, glow: 0.2", "-n 20"),
    ("voxels-by-height", VOXELS, "palette: Glacier, colour_by: Height, fading: false", "-n 20"),
    ("voxels-slice", VOXELS, "palette: Moss, slice: (axis: Z, at: 0.5)", "-n 20"),
    ("look-embers", VOXELS, r#"look: "embers""#, "-n 20"),
    ("look-ivory", VOXELS, r#"look: "ivory""#, "-n 20"),
    ("look-ice", VOXELS, r#"look: "ice""#, "-n 20"),
    ("look-candy", VOXELS, r#"look: "candy""#, "-n 20"),
    ("squares", SOUP, "palette: Ember", "-n 4 --boundary klein"),
    ("discs", SOUP, "palette: Amethyst, tiles: Discs", "-n 4 --boundary box"),
    ("hexagons", SOUP, "palette: Glacier, colour_by: Distance", "-n 4 --rule B2/S34H"),
    ("table", SOUP, "", "-n 12 --rule LifeHistory --boundary tube-0x18"),
    ("open-space", SOUP, "palette: Moss", "-n 40 --boundary open"),
    ("quilt", SOUP_FROM_AFAR, "palette: Neon, quilt: true", "-n 4"),
    ("ages", SOUP, "palette: Lava, colour_by: Age, trails: true", "-n 20"),
    ("surface-torus", SOUP, "palette: Reef", "-n 4 --surface --boundary torus"),
    ("surface-loop", SOUP, "palette: Reef", "-n 4 --surface --boundary loop"),
    ("surface-mobius", SOUP, "palette: Reef", "-n 4 --surface --boundary mobius"),
    ("surface-klein", SOUP, "palette: Reef", "-n 4 --surface --boundary klein"),
    ("surface-klein-x", SOUP, "palette: Reef", "-n 4 --surface --boundary klein-x"),
    ("surface-cross", SOUP, "palette: Reef", "-n 4 --surface --boundary cross"),
    ("surface-sphere", SOUP, "palette: Reef", "-n 4 --surface --boundary sphere --size 24x24"),
    ("space-time", SOUP, "palette: Gold", "-n 24 --space-time"),
    ("lenia-cells", LENIA, "palette: Lagoon, layer: Cells", "-n 10"),
    ("lenia-sensed", LENIA, "palette: Lagoon, layer: Sensed", "-n 10"),
    ("lenia-growth", LENIA, "palette: Lagoon, layer: Growth", "-n 10"),
    ("smoothlife-cells", SMOOTHLIFE, "palette: Dusk, layer: Cells", "-n 20"),
    ("smoothlife-sensed", SMOOTHLIFE, "palette: Dusk, layer: Sensed", "-n 20"),
    ("smoothlife-growth", SMOOTHLIFE, "palette: Dusk, layer: Growth", "-n 20"),
    ("lenia-surface", LENIA, "palette: Lagoon", "-n 10 --surface"),
    ("lenia-volume", LENIA_3D, "palette: Lagoon, glow: 0.2", "-n 4"),
    ("lenia-level", LENIA_3D, "palette: Lagoon, level: 0.4", "-n 4"),
    ("smoothlife-volume", SMOOTHLIFE_3D, "palette: Reef", "-n 10"),
    ("colours", COLOURS, "", ""),
    ("colours-volume", COLOURS_3D, "", ""),
    ("colours-level", COLOURS_3D, "level: 0.4", ""),
    ("smoothlife-level", SMOOTHLIFE_3D, "palette: Reef, level: 0.5", "-n 10"),
];

/// Each picture's name, and a preset with the options of `render`.
const PRESETS: &[(&str, &str)] = &[
    ("elements-fire", "campfire -n 60"),
    ("elements-liquids", "oil-fire -n 120"),
    ("elements-surface", "wall-of-flame -n 100 --surface"),
    ("elements-3d-fire", "bonfire -n 60"),
    ("elements-3d-water", "flood -n 30"),
];

fn pattern(world: &str, appearance: &str) -> String {
    format!("({world}, appearance: ({appearance}))")
}

/// Draws `name` into `folder`, and returns the share of its pixels that differ from its reference.
fn changed_share(folder: &Path, name: &str, arguments: &str, input: &str) -> f32 {
    let file = format!("{name}.png");
    printed(folder, &format!("render {arguments} --pixels 128x96 --samples 4 -o {file}"), input);
    let references = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pictures");
    let [drawn, reference] =
        [folder, &references].map(|folder| Image::decode(&fs::read(folder.join(&file)).unwrap()));
    assert_eq!((drawn.width, drawn.pixels.len()), (reference.width, reference.pixels.len()));
    let changed = drawn.pixels.iter().zip(&reference.pixels).filter(|(drawn, reference)| {
        drawn.iter().zip(*reference).any(|(a, b)| a.abs_diff(*b) > CHANNEL_TOLERANCE)
    });
    changed.count() as f32 / drawn.pixels.len() as f32
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn each_family_and_form_looks_like_its_reference() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pictures");
    fs::create_dir_all(&folder).unwrap();
    let worlds = WORLDS.iter().map(|&(name, world, appearance, options)| {
        (name, changed_share(&folder, name, &format!("- {options}"), &pattern(world, appearance)))
    });
    let presets = PRESETS
        .iter()
        .map(|&(name, arguments)| (name, changed_share(&folder, name, arguments, "")));
    let wrong: Vec<_> =
        worlds.chain(presets).filter(|&(_, share)| share > PIXEL_TOLERANCE).collect();
    assert!(wrong.is_empty(), "shares of the pixels that changed, in {folder:?}: {wrong:?}");
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn another_palette_light_or_shape_is_past_the_tolerance() {
    let folder = tempfile::tempdir().unwrap();
    for (name, altered) in [
        ("voxels", "palette: Lava, glow: 0.2"),
        ("voxels", "palette: Ember, glow: 0.3"),
        ("squares", "palette: Ember, tiles: Discs"),
        ("lenia-cells", "palette: Lagoon, shading: false"),
        ("lenia-volume", "palette: Lagoon, level: 0.4"),
        ("smoothlife-level", "palette: Reef, level: 0.5, shading: false"),
    ] {
        let (_, world, _, options) = WORLDS.iter().find(|picture| picture.0 == name).unwrap();
        let share =
            changed_share(folder.path(), name, &format!("- {options}"), &pattern(world, altered));
        assert!(share > PIXEL_TOLERANCE, "{name} with {altered}: {share}");
    }
}
