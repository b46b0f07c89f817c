//! Looks on the command line, and linear light.

use std::fs;

use crate::{Image, output, printed};

#[test]
fn each_look_that_is_listed_is_saved_with_any_world_and_a_wrong_one_names_them() {
    let folder = tempfile::tempdir().unwrap();
    let listed = printed(folder.path(), "presets --looks --json", "");
    let looks: Vec<serde_json::Value> = serde_json::from_str(&listed).unwrap();
    assert!(looks.len() >= 8);
    let refused = output(folder.path(), "run glider --look amber", "");
    assert_eq!(refused.status.code(), Some(1));
    let (table, message) =
        (printed(folder.path(), "presets --looks", ""), String::from_utf8(refused.stderr).unwrap());
    for id in looks.iter().skip(1).map(|look| look["id"].as_str().unwrap()) {
        assert!(table.contains(id) && message.contains(id), "{id}: {message}");
        printed(folder.path(), &format!("run glider-5766 --look {id} -o saved.ron"), "");
        let saved = fs::read_to_string(folder.path().join("saved.ron")).unwrap();
        assert!(saved.contains(&format!("look: {id:?}")) && !saved.contains("palette"), "{saved}");
    }
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn an_exr_holds_the_light_before_the_lens_and_is_refused_for_tiles() {
    let folder = tempfile::tempdir().unwrap();
    let cube = r#"(rule: "4555", size: [3, 3, 3], cells: [Solid(size: [1, 1, 1])], camera: (distance: 5))"#;
    printed(folder.path(), "render - --look clay --pixels 40x30 -o cube.exr", cube);
    let image =
        exr::prelude::read_first_flat_layer_from_file(folder.path().join("cube.exr")).unwrap();
    for channel in &image.layer_data.channel_data.list[1..] {
        let values: Vec<_> = channel.sample_data.values_as_f32().collect();
        assert!(
            (values[0] - 1.0).abs() < 1e-4 && (values[15 * 40 + 20] - 0.8).abs() < 2e-3,
            "{}",
            channel.name
        );
    }
    for (arguments, words) in
        [("glider -o flat.exr", "only a 3D view"), ("coral --frames 2 -o film.exr", "one picture")]
    {
        let refused = output(folder.path(), &format!("render {arguments}"), "");
        assert!(String::from_utf8(refused.stderr).unwrap().contains(words), "{arguments}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn every_field_of_a_look_changes_the_picture() {
    let folder = tempfile::tempdir().unwrap();
    let picture = |look: &str, more: &str| {
        let pattern = format!(
            r#"(rule: "4555", size: [6, 6, 6], cells: [Random(density: 0.3)], camera: (distance: 12),
            appearance: (hollow: 0, look: ({look}), {more}))"#
        );
        printed(folder.path(), "render - --pixels 160x120 --samples 2 -o out.png", &pattern);
        Image::decode(&fs::read(folder.path().join("out.png")).unwrap())
    };
    let usual = picture("shape: Bevelled", "");
    for look in [
        "materials: [(roughness: 0.2)]",
        "materials: [(kind: Metal)]",
        "materials: [(kind: Glass)]",
        "materials: [(), (from: 0.5, kind: Glow)]",
        "shape: Cubes",
        "shape: Balls",
        "grain: 1",
        "sun: (yaw: 90)",
        "sun: (size: 30)",
        "sky: (strength: 0.2)",
        "backdrop: None",
        "floor: None",
        "floor: (mirror: 1)",
        "frame: false",
        "haze: 1",
        "lamp: 0",
        "lens: (exposure: 1)",
        "lens: (bloom: 1)",
        "lens: (blur: 1)",
        "lens: (filmic: 1)",
    ] {
        let difference = picture(look, "").difference(&usual);
        assert!(difference > 0.2, "{look}: {difference}");
    }
    assert!(
        picture("lens: (blur: 1)", "focus: [0, 6, 40]").difference(&picture("lens: (blur: 1)", ""))
            > 1.0
    );
}
