//! What files mean, and how bad ones are refused.

use cellarium_engine::MemoryLimit;
use cellarium_formats::{Notice, Overrides, PatternError, PatternFile, RonFile};
use glam::uvec3;
use proptest::prelude::*;

use crate::{finite, live_cells, pattern, try_world, world};

/// The message, and the text that it points at.
fn refusal(text: &str) -> (String, &str) {
    let error = try_world(text.as_bytes()).unwrap_err();
    let span = PatternFile::from(RonFile::decode(text.as_bytes()).unwrap())
        .locate(&error)
        .unwrap_or_default();
    (error.to_string(), &text[span])
}

#[test]
fn each_part_lands_where_the_manual_says() {
    let cells = |parts| {
        live_cells(&world(&format!(r#"(rule: "4555", size: [6, 5, 4], cells: [{parts}])"#)))
    };
    assert_eq!(cells(r#"Rows(rows: ["..O", "", "O"])"#), [[3, 2, 1], [1, 2, 2]]);
    assert_eq!(cells(r#"Rle(code: "o2b$bo!", at: [0, 1])"#), [[0, 1, 1], [1, 2, 1]]);
    assert_eq!(cells("Points(points: [[5, 4, 3], [0, 0]])"), [[0, 0, 1], [5, 4, 3]]);
    assert_eq!(cells("Solid(size: [2, 1, 1], at: [4, 0, 0])"), [[4, 0, 0], [5, 0, 0]]);
    assert_eq!(cells("Random(size: [1, 2], density: 1)"), [[2, 1, 1], [2, 2, 1]]);
    assert_eq!(cells("Random(density: 1)").len(), 120);
    assert_eq!(cells(r#"Solid(size: [1, 1, 1]), Rows(rows: ["."])"#), [[2, 2, 1]]);
    assert!(cells("").is_empty());
}

#[test]
fn later_parts_cover_earlier_ones() {
    let layered =
        world(r#"(rule: "B2/S/C256", size: [2, 1], cells: [Rle(code: "2yO"), Rle(code: ".B")])"#);
    assert_eq!([0, 1].map(|x| layered.cells().get(uvec3(x, 0, 0))), [255, 2]);
}

#[test]
fn what_is_left_out_has_a_default() {
    let flat = world(r#"(rule: "Life")"#);
    assert_eq!(
        (flat.size().to_string(), flat.boundary().to_string()),
        ("256x256".into(), "torus".into())
    );
    assert!(flat.cells().population() > 0);
    assert_eq!(world(r#"(rule: "4555")"#).size().to_string(), "128x128x128");
    assert_eq!(
        world(r#"(rule: "Life", cells: [Points(points: [[300, 2]])])"#).size().to_string(),
        "301x256"
    );
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "// mine\n(rule: \"Life\",\n size: [9, 9], cells: [Rows(rows: [\".OO\", \"OO.\", \".O.\"])])\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for bytes in [utf16, windows.into_bytes(), clean.replace('\n', "\r").into_bytes()] {
        assert_eq!(try_world(&bytes), Ok(world(clean)));
    }
    let mut notices = Vec::new();
    RonFile::decode(b"(name: \"caf\xe9\", rule: \"Life\")").unwrap().pattern(&mut notices).unwrap();
    assert_eq!(notices, [Notice::NotUnicode]);
}

#[test]
fn bad_files_are_refused_at_the_fault() {
    for (text, mentions, culprit) in [
        (include_str!("../cases/refuse/misspelt.ron"), "bondary", "bondary"),
        (include_str!("../cases/refuse/future.ron"), "version", "99"),
        (include_str!("../cases/refuse/too-big.ron"), "limit", "[100000, 100000, 100000]"),
        (include_str!("../cases/refuse/outside.ron"), "fit", "Solid(size: [9, 9])"),
        (r#"(name: "é", rule: "B3/S239")"#, "count of 9", "9"),
        (r#"(rule: "4555", size: [9, 9])"#, "--size", "[9, 9]"),
        (r#"(rule: "Life", cells: [Solid(size: [2, 2, 2])])"#, "3D", "Solid(size: [2, 2, 2])"),
        (
            r#"(rule: "Life", cells: [Rle(code: "o"), Rle(code: "C")])"#,
            "state 3",
            r#"Rle(code: "C")"#,
        ),
        (r#"(rule: "Life", cells: [Rle(code: "9999999999999999999999o")])"#, "limit", "Rle("),
        (r#"(rule: "Life", cells: [Rows(rows: ["O#"])])"#, "row 1 has '#'", "Rows("),
        (
            r#"(rule: "Life", cells: [Packed(size: [9, 9], planes: 1, data: "AAAA")])"#,
            "damaged",
            "Packed(",
        ),
        (r#"(rule: "Life", cells: [Random(density: 30)])"#, "0 to 1", ""),
        (r#"(rule: "Life", cells: [Points(points: [[-1, 0]])])"#, "fit", ""),
        (r#"(rule: "Life", speed: NaN)"#, "out of range", ""),
        (r#"(rule: "Life", boundary: Box(3))"#, "Box(2)", ""),
        ("x = 3, y = 3\nb2o$2o$bo!", "not a RON pattern", ""),
        ("#N R-pentomino\nb2o$2o$bo!", "not a RON pattern", ""),
        ("(rule: “Life”)", "curly quote", "“"),
        ("(rule:\u{a0}\"Life\")", "special space", "\u{a0}"),
        ("(\u{a0}rule: \"Life\")", "special space", "\u{a0}"),
        (r#"(rule: "Life", size: [8, 9], boundary: Sphere)"#, "square", "Sphere"),
        (r#"(rule: "4555", boundary: Klein)"#, "no meaning in 3D", "Klein"),
        ("\n", "empty", ""),
    ] {
        let (message, pointed_at) = refusal(text);
        assert!(message.contains(mentions), "{text}: {message}");
        assert!(pointed_at.starts_with(culprit), "{text}: points at {pointed_at}");
    }
}

fn resized(text: &str, size: &str) -> Result<Vec<[u32; 3]>, PatternError> {
    let overrides = Overrides { size: size.parse().ok(), ..Default::default() };
    Ok(live_cells(&finite(&overrides.apply(
        pattern(text),
        MemoryLimit::DEFAULT,
        &mut Vec::new(),
    )?)?))
}

#[test]
fn a_new_size_centres_the_cells_or_is_refused() {
    let text = r#"(rule: "Life", size: [30, 30],
        cells: [Rows(rows: ["......", "..O..."], at: [0, 0]), Points(points: [[4, 2]])])"#;
    assert_eq!(resized(text, "3x2").unwrap(), [[0, 0, 0], [2, 1, 0]]);
    assert_eq!(resized(text, "8x8").unwrap(), [[2, 3, 0], [4, 4, 0]]);
    assert_eq!(resized(text, "5x4x3").unwrap(), [[1, 1, 1], [3, 2, 1]]);
    assert_eq!(resized(text, "30x30").unwrap(), [[2, 1, 0], [4, 2, 0]]);
    assert!(resized(text, "2x2").unwrap_err().to_string().contains("span 3x2"));
    assert_eq!(
        resized(r#"(rule: "Life", cells: [Points(points: [[1, 0]])])"#, "5x5").unwrap(),
        [[1, 0, 0]]
    );
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(5_000))]

    #[test]
    fn damaged_files_never_panic(edits in prop::collection::vec((any::<prop::sample::Index>(), "[0-9(),$/\\[\\]oé\"-]{0,9}"), 1..4)) {
        let mut bytes = br#"(rule: "4/4/5/M", size: [9, 9, 9], cells: [Rle(code: "2o$A/3B!", at: [1, 1, 1]),
            Rows(rows: [".O", "", "O"]), Points(points: [[1, 2]]), Random(density: 0.2, at: [2, 2]),
            Packed(size: [8, 1], planes: 1, data: "eJxjBAAAAgAC")])"#.to_vec();
        for (index, text) in edits {
            let at = index.index(bytes.len());
            bytes.splice(at..=at, text.bytes());
        }
        let file = RonFile::decode(&bytes).unwrap();
        if let Some(span) = try_world(&bytes).err().and_then(|error| PatternFile::from(file.clone()).locate(&error)) {
            prop_assert!(file.text().get(span).is_some());
        }
        if let Ok(mut pattern) = file.pattern(&mut Vec::new()) {
            let before = pattern.clone();
            prop_assert!(pattern.resize("12x12x12".parse().unwrap()).is_ok() || pattern == before);
        }
    }

    #[test]
    fn arbitrary_bytes_are_refused(bytes: Vec<u8>) {
        prop_assert!(try_world(&bytes).is_err());
    }
}

#[test]
fn balls_shells_and_symmetric_noise_have_the_symmetry_of_their_box() {
    let cells = |rule: &str, size: &str, part: &str| {
        let world = crate::universe(&format!(r#"(rule: "{rule}", size: {size}, cells: [{part}])"#));
        let (grid, region) = (world.finite().unwrap().cells(), world.size().unwrap().region());
        let last = region.extent - 1;
        for cell in region.cells() {
            let swapped = glam::uvec3(cell.y, cell.x, cell.z);
            assert_eq!(
                [last - cell, swapped].map(|it| grid.get(it)),
                [grid.get(cell); 2],
                "{part}"
            );
        }
        (world.population(), grid.get(region.extent / 2))
    };
    // The points of a lattice within 4.5, and 2.5, of its origin.
    assert_eq!(cells("Life", "[11, 11]", "Ball(size: [9, 9])"), (69, 1));
    assert_eq!(cells("Life", "[11, 11]", "Ball(size: [9, 9], thickness: 2)"), (69 - 21, 0));
    assert_eq!(cells("4555", "[11, 11, 11]", "Ball(size: [9, 9, 9])"), (389, 1));
    assert_eq!(cells("4555", "[11, 11, 11]", "Ball(size: [9, 9, 9], thickness: 2)"), (389 - 81, 0));
    assert_eq!(cells("Life", "[4, 4]", "Ball(size: [2, 2], thickness: 9)").0, 4);
    let (count, _) = cells("4555", "[20, 20, 20]", "Random(size: [16, 16, 16], symmetric: true)");
    assert!((1400..2700).contains(&count), "{count}");
}
