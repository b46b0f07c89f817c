//! Patterns that are too large to spell out.

use cellarium_engine::{Area, Stepper, Universe};
use cellarium_formats::{Export, Pattern};
use glam::I64Vec2;

use crate::{later, try_open, universe};

fn written(format: Export, world: &Universe) -> String {
    format.write(&Pattern::new(world.rule().clone()), world, &mut Vec::new()).unwrap()
}

/// 4^36 blinkers, or under WireWorld as many short wires.
fn field(rule: &str) -> String {
    let leaf = match rule {
        "Life" => "$$.***$\n4 1 0 0 0\n",
        _ => "1 1 3 0 0\n2 1 0 0 0\n3 2 0 0 0\n4 3 0 0 0\n",
    };
    let branches = (5..=40)
        .zip(leaf.lines().count()..)
        .map(|(level, it)| format!("{level} {it} {it} {it} {it}\n"));
    format!("[M2]\n#R {rule}\n{leaf}{}", branches.collect::<String>())
}

#[test]
fn a_huge_tree_opens_steps_is_edited_and_is_saved_as_a_tree() {
    for (rule, each) in [("Life", 3), ("WireWorld", 2)] {
        let (pattern, mut world, _) = try_open(field(rule)).unwrap();
        assert_eq!(world.population(), each << 72);
        Stepper::default().advance(&mut world).unwrap();
        world
            .fill(&[Area { corner: I64Vec2::new(-4, -3), extent: I64Vec2::splat(1 << 20) }], 0)
            .unwrap();
        assert_eq!(world.population(), (each << 72) - (each << 32));
        for format in [Export::Macrocell, Export::Ron] {
            let text = format.write(&pattern, &world, &mut Vec::new()).unwrap();
            assert!(text.len() < 20_000 && universe(&text).is_tree());
            assert_eq!(universe(&text), world);
        }
        let refusal = Export::Rle.write(&pattern, &world, &mut Vec::new()).unwrap_err();
        assert!(refusal.to_string().contains(".mc"), "{refusal}");
    }
}

#[test]
fn any_flat_world_comes_back_from_macrocell() {
    for (rule, boundary) in [
        ("Life", "Open"),
        ("Life", "Mobius"),
        ("B2/S345/C200", "Torus"),
        ("LifeSuper", "Open"),
        ("B03/S23 emulated", "Open"),
        ("Life", "Tube(0, 41)"),
    ] {
        for cells in ["[]", "[Solid(size: [1, 1])]", "[Random(size: [30, 20])]"] {
            let size = if boundary.starts_with("Tube") { "" } else { "size: [51, 40]," };
            let start =
                universe(&format!("(rule: {rule:?}, {size} boundary: {boundary}, cells: {cells})"));
            for world in [start.clone(), later(7, start)] {
                assert_eq!(
                    universe(&written(Export::Macrocell, &world)),
                    world,
                    "{rule} {boundary} {cells}"
                );
            }
        }
    }
}

#[test]
fn a_small_tree_is_saved_as_plain_cells() {
    let tree = universe(&written(Export::Macrocell, &universe("bo$2bo$3o!")));
    assert!(tree.is_tree() && written(Export::Ron, &tree).contains("bo$2bo$3o!"));
}
