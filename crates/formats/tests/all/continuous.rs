//! Continuous worlds in files, and lists of creatures.

use cellarium_engine::{Field, MemoryLimit, Universe};
use cellarium_formats::{Export, Notice, PatternFile};
use glam::uvec3;
use proptest::{prelude::*, sample::select};

use crate::{any_bytes, assert_refused, later, try_open, universe};

const LIST: &str = r#"[
{"code": ">1", "name": "order: Tests"},
{"code": "A1", "name": "Alpha", "params": {"R": 5, "T": 10, "b": "1,1/3", "m": 0.2, "s": 0.03, "kn": 2, "gn": 3}, "cells": "2.A$o.yO2$pA!"},
{"code": "B", "name": "Broken", "params": {"R": 5, "T": 10, "b": "0", "m": 0.2, "s": 0.03, "kn": 1, "gn": 1}, "cells": "o!"},
{"code": "A1", "name": "Solid", "params": {"R": 4, "T": 5, "b": "1", "m": 0.2, "s": 0.03, "kn": 1, "gn": 1}, "cells": "o$2.%.o$.o!"},
{"code": "R", "name": "Band", "params": {"R": 4, "T": 5, "b": "1", "m": 0.2, "s": 0.03}, "cells": "96o$96o!"},
{"code": "H", "name": "Huge", "params": {"R": 4, "T": 5, "b": "1", "m": 0.2, "s": 0.03}, "cells": "o999999999$999999999o!"},
{"code": "M", "name": "Many", "params": [{"R": 4}, {"R": 5}], "cells": ["o!"]}
]"#;

fn field(world: &Universe) -> &Field {
    world.continuous().unwrap().cells()
}

#[test]
fn values_are_laid_down_in_rows_and_layers() {
    let world = universe(
        r#"(rule: "lenia R=2 T=1 m=0.3 s=0.1", size: [5, 5, 5], cells: [Solid(size: [1, 1, 1], at: [1, 1, 0]), Values(rows: [[0, 0.25], [1], [], [0.5]], at: [1, 1, 0])])"#,
    );
    let cells = [uvec3(1, 1, 0), uvec3(2, 1, 0), uvec3(1, 2, 0), uvec3(1, 1, 1)]
        .map(|cell| field(&world).get(cell));
    assert_eq!((cells, world.population()), ([1.0, 0.25, 1.0, 0.5], 4));
}

#[test]
fn bad_worlds_are_refused_at_their_place() {
    for (text, cause, place) in [
        (r#"(rule: "Orbium", cells: [Values(rows: [[0.1, NaN]])])"#, "out of range", "NaN"),
        (r#"(rule: "Orbium", cells: [Values(rows: [[1.5]])])"#, "out of range", "1.5"),
        (
            r#"(rule: "Life", cells: [Values(rows: [[0.5]])])"#,
            "these cells are continuous",
            "Values",
        ),
        (r#"(rule: "Orbium", size: [20, 64])"#, "wider than", "[20, 64]"),
        (r#"(rule: "Orbium", boundary: Klein)"#, "torus or a box", "Klein"),
        (r#"(rule: "Orbium", boundary: Open)"#, "torus or a box", "Open"),
        (r#"(rule: "Orbium", size: [90000, 90000])"#, "memory limit", "[90000"),
    ] {
        assert_refused(text, cause, place);
    }
}

#[test]
fn a_saved_world_is_the_same_to_the_last_bit_and_so_is_its_grid() {
    for size in ["[45, 38]", "[20, 17, 15]"] {
        let (pattern, start, _) = try_open(format!(
            r#"(rule: "lenia R=4 T=10 m=0.2 s=0.04 b=1,1/3", size: {size}, boundary: Box(0))"#
        ))
        .unwrap();
        let world = later(7, start);
        assert!(world.population() > 100);
        let [saved, grid] = [Export::Ron, Export::Csv]
            .map(|format| universe(&format.write(&pattern, &world, &mut Vec::new()).unwrap()));
        assert_eq!(field(&grid), field(&world));
        assert_eq!(later(5, saved), later(5, world.clone()));
        assert!(
            Export::Rle.write(&pattern, &world, &mut Vec::new()).is_err()
                && Export::Rle3.check_rule(world.rule()).is_err()
        );
    }
}

#[test]
fn a_new_size_keeps_a_blob_on_the_seam_whole() {
    let (pattern, ..) = try_open(r#"(rule: "lenia R=3 T=5 m=0.2 s=0.1", size: [20, 20], cells: [Solid(size: [3, 2], at: [5, 0]), Solid(size: [3, 2], at: [5, 18])])"#).unwrap();
    let overrides = cellarium_formats::Overrides { size: "9x9".parse().ok(), ..Default::default() };
    let world = overrides
        .apply(pattern, MemoryLimit::DEFAULT, &mut Vec::new())
        .unwrap()
        .universe(MemoryLimit::DEFAULT)
        .unwrap();
    assert_eq!((world.population(), world.census().bounds().unwrap().extent), (12, uvec3(3, 4, 1)));
}

#[test]
fn a_list_gives_each_creature_or_its_own_reason() {
    let list = PatternFile::decode(LIST.as_bytes(), MemoryLimit::DEFAULT)
        .unwrap()
        .creatures()
        .unwrap()
        .unwrap();
    let mut notices = Vec::new();
    let mut open = |choice| {
        list.pick(choice, &mut notices)?
            .pattern(MemoryLimit::DEFAULT)?
            .universe(MemoryLimit::DEFAULT)
    };
    let alpha = open("a1").unwrap();
    assert_eq!(
        alpha.rule().to_string(),
        "lenia R=5 T=10 m=0.2 s=0.03 b=1,1/3 kernel=exponential growth=step"
    );
    let bounds = alpha.census().bounds().unwrap();
    let expected = [0.0, 0.0, 1.0, 255.0, 0.0, 255.0, 0.0, 0.0, 0.0, 25.0, 0.0, 0.0]
        .map(|state: f32| state / 255.0);
    assert_eq!(field(&alpha).cut_out(bounds).cells(), expected);
    assert_eq!(open("solid").unwrap().census().bounds().unwrap().extent, uvec3(2, 2, 2));
    assert_eq!(open("#4").unwrap().size().unwrap().sides(), [96, 64]);
    for (choice, cause) in [
        ("B", "sums to zero"),
        ("H", "memory limit"),
        ("M", "T is missing"),
        ("Alpah", "did you mean `Alpha`"),
    ] {
        assert!(open(choice).unwrap_err().to_string().contains(cause), "{choice}");
    }
    assert_eq!(notices, [Notice::Namesakes(vec![1, 3])]);
    assert!(try_open(LIST).unwrap_err().to_string().contains("list of 6 creatures"));
}

#[test]
fn a_flat_creature_with_a_stray_layer_is_refused() {
    let list = r#"[{"code": "A", "name": "A", "params": {"R": 5, "T": 10, "m": 0.2, "s": 0.03}, "cells": "o/o!"}]"#;
    assert!(try_open(list).unwrap_err().to_string().contains("layers are parted by `%`"));
}

proptest! {
    #[test]
    fn a_damaged_list_or_world_never_panics(
        text in select(&[LIST, r#"(rule: "smoothlife R=3 b=0.2..0.3 d=0.1..0.4 dt=0.5", size: [9, 9], cells: [Values(rows: [[0.5, 1], [1]]), Random(density: 0.5)])"#, "0,0.5,1\n0.25,1,0\n0,0,0\n"]),
        changes in prop::collection::vec((any::<prop::sample::Index>(), select(&b"0123456789-.,/=%$o\"[]{}e "[..])), 1..4),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        changes.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        any_bytes::check(&bytes);
        let limit = MemoryLimit::from_bytes(4 << 20);
        for creature in PatternFile::decode(&bytes, MemoryLimit::DEFAULT).unwrap().creatures().iter().flatten().flat_map(|list| list.all()) {
            prop_assert!(creature.pattern(limit).is_err_and(|error| error.to_string().contains("can't be run")) || creature.pattern(limit).unwrap().universe(limit).map_or_else(|error| error.to_string().contains("wider"), |world| world.population() > 0));
        }
    }
}
