//! Trees against blocks.

use glam::i64vec2;
use proptest::prelude::*;

use super::*;
use crate::{MemoryLimit, OpenCells, OpenWorld, Plane, Universe};

const LIMIT: MemoryLimit = MemoryLimit::DEFAULT;

fn area() -> impl Strategy<Value = Area> {
    (-150..150_i64, -150..150_i64, 1..90_i64, 1..90_i64).prop_map(|(x, y, width, height)| Area {
        corner: i64vec2(x, y),
        extent: i64vec2(width, height),
    })
}

fn world(cells: OpenCells) -> Universe {
    OpenWorld::new("B2/S/C11".parse().unwrap(), cells, LIMIT).unwrap().into()
}

fn empty_tree() -> OpenCells {
    Tree::of(&Plane::empty(2), 2).unwrap().into()
}

proptest! {
    #[test]
    fn a_tree_is_drawn_on_and_read_as_blocks_are(
        strokes in prop::collection::vec((area(), 0..11_u8), 0..8),
        (piece, window) in (area(), area()),
        far in prop::sample::select(&[0, 1 << 40, -(1_i64 << 60)]),
        states in 2..11_u16,
    ) {
        let mut worlds = [world(Plane::empty(2).into()), world(empty_tree())];
        for world in &mut worlds {
            strokes.iter().for_each(|&(area, state)| world.fill(&[area], state).unwrap());
            world.lay(&world.cut_out(piece, LIMIT).unwrap(), window.corner + far).unwrap();
        }
        let [blocks, tree] = worlds.each_ref().map(|world| world.open().unwrap().cells());
        prop_assert!(tree.is_tree() && !blocks.is_tree());
        prop_assert_eq!(tree.to_blocks(LIMIT), blocks.to_blocks(LIMIT));
        prop_assert_eq!(tree.to_tree(), blocks.to_tree());
        prop_assert_eq!(worlds[0].census(), worlds[1].census());
        prop_assert_eq!(tree.highest_state(), blocks.highest_state());
        prop_assert_eq!(tree.with_states(states), blocks.with_states(states));
        prop_assert_eq!(tree.odd_cells(), blocks.odd_cells());
        prop_assert!(window.cells().all(|cell| tree.get(cell) == blocks.get(cell)));

        let size = crate::Size::new(&window.extent.to_array()).unwrap();
        prop_assert_eq!(tree.to_grid(window.corner, size, 0), blocks.to_grid(window.corner, size, 0));
        let plane = blocks.to_blocks(LIMIT).unwrap();
        let raised = Plane::sketched(11, LIMIT, |sketch| sketch.lay(&plane, -Tree::MIDDLE)).unwrap();
        for shrink in [1, 3, 4, 5, 9, 38] {
            let corner = (window.corner >> shrink) << shrink;
            prop_assert_eq!(tree.to_grid(corner, size, shrink), raised.to_grid(corner, size, shrink));
        }
    }
}

#[test]
fn a_huge_square_takes_few_nodes_and_is_counted_exactly() {
    let mut world = world(empty_tree());
    let side = 3_i64.pow(37);
    world
        .fill(&[Area { corner: i64vec2(-77, -side / 2), extent: I64Vec2::splat(side) }], 5)
        .unwrap();
    world.fill(&[Area::of_cell(i64vec2(1 << 50, 9))], 0).unwrap();
    assert_eq!(world.population(), 3_u128.pow(74) - 1);
    assert!(world.bytes() < 20_000);
    assert_eq!(world.clone().flatten(), Err(crate::WorldError::OpenPastLimit { limit: LIMIT }));
    assert_eq!(
        world.cut_out(Area::of_cell(i64vec2(1 << 50, 9)).widened(1), LIMIT).unwrap().population(),
        8
    );
}
