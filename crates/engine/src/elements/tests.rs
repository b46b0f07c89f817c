use glam::{UVec3, uvec3};
use proptest::{prelude::*, sample::select};

use super::*;
use crate::{Boundary, Stepper, Universe};

fn scene(size: &str, boundary: Boundary, name_at: impl Fn(UVec3) -> &'static str) -> Universe {
    let (size, materials) = (size.parse::<Size>().unwrap(), Materials::built_in());
    let cells =
        Lattice::from_fn(size, |cell| Grain::at(materials.find(name_at(cell)).unwrap(), cell));
    let rule = Rule::Elements(ElementsRule { materials, dimensions: size.dimensions() });
    ElementsWorld::new(rule, boundary, cells).unwrap().into()
}

/// A scene with walls all round.
fn boxed(size: &str, name_at: impl Fn(UVec3) -> &'static str) -> Universe {
    scene(size, Boundary::Box, name_at)
}

fn cells_of(world: &Universe, name: &str) -> Vec<UVec3> {
    let world = world.elements().unwrap();
    let stuff = world.materials().find(name).unwrap();
    world.size().region().cells().filter(|&cell| world.cells().get(cell).stuff() == stuff).collect()
}

fn count(world: &Universe, name: &str) -> usize {
    cells_of(world, name).len()
}

/// The top row of `name` among the cells that `is_within`.
fn top(world: &Universe, name: &str, is_within: impl Fn(&UVec3) -> bool) -> u32 {
    cells_of(world, name).into_iter().filter(is_within).map(|cell| cell.y).min().unwrap()
}

fn after(steps: u32, mut world: Universe) -> Universe {
    let mut stepper = Stepper::default();
    (0..steps).for_each(|_| stepper.advance(&mut world).unwrap());
    world
}

/// It must come to rest, and from then on be left alone.
fn settled(world: Universe) -> Universe {
    let world = after(6000, world);
    assert!(world.elements().unwrap().is_at_rest());
    assert!(after(1, world.clone()).shares_cells_with(&world));
    world
}

/// Clumps and specks of `names`, with room between.
fn jumble(size: &str, boundary: Boundary, names: &'static [&'static str], seed: u64) -> Universe {
    let random = |cell| hash_at(seed, cell) as usize;
    scene(size, boundary, |cell| match random(cell / uvec3(23, 9, 5)) % (2 * names.len()) {
        _ if random(cell) % 400 == 0 => names[random(cell) / 400 % names.len()],
        clump => names.get(clump).unwrap_or(&"empty"),
    })
}

const SIZES: &[&str] = &["1x1", "1x40", "40x1", "2x2x2", "97x50", "49x130", "81x33x18", "17x66x35"];
const EDGES: &[Boundary] = &[Boundary::Box, Boundary::Box, Boundary::Loop, Boundary::Torus];
const MIXES: &[&[&str]] = &[
    &["sand", "water", "stone", "oil", "ash"],
    &["water", "stone"],
    &["water", "gunpowder", "sand", "ember", "acid", "seed", "stone"],
    &["water", "plant", "stone", "sand", "ice"],
    &[
        "sand",
        "water",
        "stone",
        "wood",
        "fire",
        "oil",
        "plant",
        "lava",
        "ice",
        "steam",
        "water-source",
        "drain",
    ],
];

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn movement_makes_and_destroys_nothing(size in select(SIZES), boundary in select(EDGES), seed: u64) {
        let start = jumble(size, boundary, &["sand", "water", "stone", "oil", "ash", "wood", "ice"], seed);
        let counts = |world: &ElementsWorld| world.materials().counts(world.cells());
        prop_assert_eq!(after(150, start.clone()).elements().map(counts), Some(counts(start.elements().unwrap())));
    }

    /// The plain stepper keeps nothing between steps, so this is also how a saved world goes on.
    #[test]
    fn skipping_what_sleeps_changes_nothing(size in select(SIZES), boundary in select(EDGES), names in select(MIXES), seed: u64) {
        let (mut world, mut stepper) = (jumble(size, boundary, names, seed), Stepper::default());
        let mut expected = world.clone();
        for generation in 0..300 {
            stepper.advance(&mut world).unwrap();
            Stepper::advance_plainly(&mut expected).unwrap();
            prop_assert!(world == expected, "at {}", generation);
        }
    }
}

#[test]
fn one_two_and_three_threads_agree() {
    for size in ["700x500", "90x80x70"] {
        let [one, two, three] = [1, 2, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| after(25, jumble(size, Boundary::Loop, MIXES[4], 1)))
        });
        assert!(one == two && one == three && count(&one, "smoke") > 0);
    }
}

#[test]
fn the_arms_of_a_u_tube_level_and_come_to_rest() {
    for size in ["60x70", "60x70x12"] {
        let world = settled(boxed(size, |UVec3 { x, y, .. }| match (x, y) {
            (12..54, ..67) => "stone",
            (..12, 6..) => "water",
            _ => "empty",
        }));
        let wide = top(&world, "water", |cell| cell.x < 12);
        let narrow = top(&world, "water", |cell| cell.x >= 54);
        assert!(wide.abs_diff(narrow) <= 1 && narrow < 40, "{size}: {wide} and {narrow}");
    }
}

#[test]
fn what_floats_neither_plugs_a_tube_nor_holds_up_sand() {
    for cap in ["oil", "ash"] {
        let world = settled(boxed("40x50", |UVec3 { x, y, .. }| match (x, y) {
            (8..32, ..47) => "stone",
            (..8, 4..) | (_, 44..) => "water",
            (_, 42..) => cap,
            _ => "empty",
        }));
        let water = top(&world, "water", |cell| cell.x < 8);
        assert!(water.abs_diff(top(&world, cap, |cell| cell.x >= 32)) <= 2, "{cap}");
    }
    let world =
        settled(boxed("20x20", |cell| ["empty", "sand", "ash", "water"][cell.y as usize / 5]));
    assert!(top(&world, "ash", |_| true) < top(&world, "water", |_| true));
    assert!(top(&world, "sand", |_| true) > 11);
}

#[test]
fn water_lifts_a_deep_layer_of_oil() {
    for size in ["21x140", "21x140x5"] {
        let world = settled(boxed(size, |UVec3 { x, y, .. }| match (x, y) {
            (5..16, ..138) => "stone",
            (..5, 2..) | (_, 136..) => "water",
            (_, 80..) => "oil",
            _ => "empty",
        }));
        let water = top(&world, "water", |cell| cell.x < 5);
        let oil = top(&world, "oil", |cell| cell.x >= 16);
        assert!(water.abs_diff(oil) <= 2, "{size}: {water} and {oil}");
    }
}

#[test]
fn water_that_sleeps_under_ash_wakes_when_the_lid_burns() {
    let mut world = boxed("85x140", |UVec3 { x, y, .. }| match (x, y) {
        (5..80, ..138) => "stone",
        (..5, 2..) | (_, 136..) => "water",
        (_, 60) => "ember",
        (_, 61..) => "ash",
        _ => "empty",
    });
    let (mut expected, mut stepper) = (world.clone(), Stepper::default());
    for generation in 0..600 {
        stepper.advance(&mut world).unwrap();
        Stepper::advance_plainly(&mut expected).unwrap();
        assert!(world == expected, "at {generation}");
    }
    assert!(top(&world, "water", |cell| cell.x < 5) > 10);
}

#[test]
fn a_tank_empties_through_a_hole_or_a_drain() {
    for (size, outlet) in
        [("70x60", "empty"), ("70x60", "drain"), ("40x60x20", "empty"), ("40x60x20", "drain")]
    {
        let start = boxed(size, |UVec3 { x, y, z }| match (x, y) {
            (20..23, 20) if z < 3 => outlet,
            (_, 20) => "stone",
            (_, 10..20) => "water",
            _ => "empty",
        });
        let left =
            cells_of(&settled(start.clone()), "water").iter().filter(|cell| cell.y < 20).count();
        let layer = count(&start, "water") / 10;
        assert!(left * 4 < layer, "{size}, {outlet}: {left} of {layer}");
    }
}

#[test]
fn films_and_drops_on_a_shelf_come_to_rest() {
    for seed in 0..12 {
        settled(boxed("24x6x24", |cell| match cell.y {
            3 if cell.min_element() > 0 && cell.max_element() < 23 => "stone",
            2 => {
                ["water", "oil", "stone", "empty", "empty"][hash(seed ^ salt_of(cell)) as usize % 5]
            }
            _ => "empty",
        }));
    }
}

#[test]
fn a_spring_on_the_floor_runs_until_it_is_under_water() {
    for (size, spring) in [("61x20", uvec3(30, 19, 0)), ("21x20x21", uvec3(10, 19, 10))] {
        let world =
            settled(boxed(size, |cell| if cell == spring { "water-source" } else { "empty" }));
        let floor = world.elements().unwrap().size().volume() as usize / 20;
        assert!(count(&world, "water") >= floor - 1, "{size}: {}", count(&world, "water"));
    }
}

#[test]
fn wood_that_burns_deep_goes_out_under_water() {
    for size in ["60x60", "60x60x12"] {
        let start = boxed(size, |UVec3 { x, y, .. }| match (x, y) {
            (15..21, 40..) => "ember",
            (21..45, 40..) => "wood",
            _ => "water",
        });
        let end = after(300, start.clone());
        assert_eq!(count(&end, "ember") + count(&end, "fire"), 0, "{size}");
        assert!(count(&end, "wood") * 10 > count(&start, "wood") * 9, "{size}");
    }
}

#[test]
fn a_heap_has_a_slope_and_no_lean() {
    for size in ["121x200", "61x90x61"] {
        let middle = size.parse::<Size>().unwrap().extent() / 2;
        let world = settled(boxed(size, |cell| {
            let from_middle = cell.x.abs_diff(middle.x).max(cell.z.abs_diff(middle.z));
            if from_middle <= 3 { "sand" } else { "empty" }
        }));
        let grains = cells_of(&world, "sand");
        let lean = grains.iter().map(|cell| cell.as_vec3() - middle.as_vec3()).sum::<glam::Vec3>()
            / grains.len() as f32;
        let height = 2 * middle.y - top(&world, "sand", |_| true);
        let reach = grains.iter().map(|cell| cell.x.abs_diff(middle.x)).max().unwrap();
        assert!(lean.x.abs() < 0.6 && lean.z.abs() < 0.6, "{size}: {lean}");
        let slope = height as f32 / reach as f32;
        assert!((0.6..1.2).contains(&slope), "{size}: {height} by {reach}");
    }
}

#[test]
fn layers_sort_by_density() {
    for size in ["40x60", "20x60x20"] {
        let world =
            settled(boxed(size, |cell| ["empty", "sand", "water", "oil"][cell.y as usize / 15]));
        for (name, rows) in [("oil", 14..31), ("water", 29..50), ("sand", 40..60)] {
            let cells = cells_of(&world, name);
            assert!(cells.iter().all(|cell| rows.contains(&cell.y)), "{size}: {name}");
        }
    }
}

#[test]
fn wood_lit_along_its_side_burns_away_and_the_fire_ends() {
    for size in ["50x60", "40x50x14"] {
        let start = boxed(size, |UVec3 { x, y, .. }| match (x, y) {
            (15..35, 25..) => "wood",
            (13..15, 25..) => "fire",
            _ => "empty",
        });
        let (burning, end) = (after(200, start.clone()), settled(start.clone()));
        assert!(count(&burning, "fire") > 20 && count(&burning, "smoke") > 0);
        assert!(count(&end, "wood") * 10 < count(&start, "wood"), "{size}");
        assert!(count(&end, "ash") > 0, "{size}");
        assert_eq!(end.population() as usize, count(&end, "wood") + count(&end, "ash"));
    }
}

#[test]
fn the_built_in_reactions_do_what_their_names_say() {
    for size in ["30x40", "12x40x12"] {
        let stacked = |upper, lower| {
            boxed(size, move |cell| ["empty", "empty", upper, lower][cell.y as usize / 10])
        };
        for (upper, lower, made) in [
            ("water", "fire", "steam"),
            ("water", "lava", "stone"),
            ("lava", "ice", "water"),
            ("lava", "wood", "ember"),
            ("fire", "oil", "blaze"),
            ("sand-source", "empty", "sand"),
        ] {
            let end = after(30, stacked(upper, lower));
            assert!(count(&end, made) > 0, "{size}: {upper} on {lower}");
        }
        let watered = stacked("water", "plant");
        assert!(count(&after(300, watered.clone()), "plant") > count(&watered, "plant"));
        assert_eq!(count(&settled(stacked("water", "water-drain")), "water"), 0);
        let sand = count(&stacked("sand", "empty"), "sand");
        assert_eq!(count(&settled(stacked("sand", "water-drain")), "sand"), sand);
        assert!(top(&after(40, stacked("empty", "steam")), "steam", |_| true) < 10);
        assert!(count(&settled(stacked("empty", "steam")), "water") > 0);
        for solid in ["stone", "wood", "plant", "ice"] {
            let start = stacked(solid, "empty");
            assert_eq!(cells_of(&after(9, start.clone()), solid), cells_of(&start, solid));
        }
    }
}

/// The mean x of `name`, from the middle of the world.
fn lean(world: &Universe, name: &str) -> f32 {
    let (cells, width) = (cells_of(world, name), world.size().unwrap().extent().x);
    cells.iter().map(|cell| cell.x as f32 + 0.5).sum::<f32>() / cells.len() as f32
        - width as f32 / 2.0
}

#[test]
fn a_broken_dam_surges_splashes_sloshes_and_settles_with_all_its_water() {
    for size in ["160x90", "80x45x12"] {
        let extent = size.parse::<Size>().unwrap().extent();
        let is_held = |cell: UVec3| cell.x < extent.x * 3 / 8 && cell.y >= extent.y * 5 / 9;
        let start = boxed(size, |cell| if is_held(cell) { "water" } else { "empty" });
        let (mut world, mut stepper) = (start.clone(), Stepper::default());
        let (mut leans, mut most_flying) = (Vec::new(), 0);
        for _ in 0..1500 {
            stepper.advance(&mut world).unwrap();
            let cells = world.elements().unwrap().cells().cells();
            most_flying = most_flying.max(cells.iter().filter(|it| it.is_flying()).count());
            leans.push(lean(&world, "water") / extent.x as f32);
        }
        // Its weight passes the middle, comes back past it, and crosses again.
        let mut sides: Vec<_> =
            leans.iter().filter(|it| it.abs() > 0.02).map(|&it| it > 0.0).collect();
        sides.dedup();
        assert!(sides.len() >= 4 && most_flying > 5, "{size}: {sides:?}, {most_flying}");

        // The front is a tongue, and no wall.
        let early = after(extent.x / 6, start.clone());
        let front = cells_of(&early, "water").iter().map(|cell| cell.x).max().unwrap();
        let tip = cells_of(&early, "water").into_iter().filter(|cell| cell.x + 8 > front);
        let behind_front = tip.count() as u32 / 8 / extent.z;
        assert!(
            front > extent.x / 2 && behind_front < extent.y / 6,
            "{size}: {front}, {behind_front}"
        );

        let end = settled(world);
        assert_eq!(count(&end, "water"), count(&start, "water"));
        assert!(lean(&end, "water").abs() < 1.0, "{size}");
    }
}

#[test]
fn a_pool_that_is_poured_into_still_fills_its_neighbour_through_a_pipe() {
    let world = boxed("90x70", |UVec3 { x, y, .. }| match (x, y) {
        (18..24, 2) | (70, 2) => "water-source",
        (44..47, ..66) => "stone",
        _ => "empty",
    });
    let world = after(700, world);
    let [left, right] = [0..44, 47..90]
        .map(|side| cells_of(&world, "water").iter().filter(|cell| side.contains(&cell.x)).count());
    assert!(left > 600 && right * 4 > left * 3, "{left} and {right}");
}

#[test]
fn a_bucket_of_water_puts_out_burning_wood_and_oil() {
    for (fuel, burning) in [("wood", "ember"), ("oil", "blaze")] {
        let world = boxed("30x60", |cell| match cell.y {
            14..20 => "water",
            40..50 => "fire",
            50 => burning,
            51.. => fuel,
            _ => "empty",
        });
        let end = after(150, world);
        assert_eq!(count(&end, burning) + count(&end, "fire"), 0, "{fuel}");
        assert!(count(&end, fuel) > 200 && count(&end, "water") > 120, "{fuel}");
    }
}

#[test]
fn gunpowder_lies_until_it_is_lit_and_then_throws_sand() {
    for size in ["80x80", "40x80x16"] {
        let buried = |spark| {
            boxed(size, move |UVec3 { x, y, .. }| match (x, y) {
                (20, 70) => spark,
                (12..28, 68..76) => "gunpowder",
                (_, 62..) => "sand",
                _ => "empty",
            })
        };
        let unlit = after(60, buried("gunpowder"));
        assert_eq!(top(&unlit, "sand", |_| true), 62);
        let lit = after(25, buried("ember"));
        assert!(count(&lit, "gunpowder") * 5 < count(&unlit, "gunpowder"), "{size}");
        assert!(top(&lit, "sand", |_| true) < 45, "{size}");
        assert_eq!(count(&settled(lit), "sand"), count(&unlit, "sand"));
    }
}

#[test]
fn fire_can_be_poured_into_gunpowder_but_not_into_sand() {
    for (heap, poured, gets_in) in
        [("gunpowder", "fire", true), ("sand", "fire", false), ("lava", "water", false)]
    {
        let Universe::Elements(mut world) = boxed("8x8", |_| heap) else { unreachable!() };
        let stuff = world.materials().find(poured).unwrap();
        world.pour(&[world.size().region()], stuff, 1.0).unwrap();
        assert_eq!(count(&Universe::Elements(world), poured) > 0, gets_in, "{poured} in {heap}");
    }
}

#[test]
fn acid_eats_stone_and_a_wet_seed_grows_a_flower() {
    for size in ["30x60", "12x60x12"] {
        let on = |upper, lower| {
            boxed(size, move |cell| match cell.y {
                49 => upper,
                50.. => lower,
                _ => "empty",
            })
        };
        let (bare, eaten) = (on("empty", "stone"), after(300, on("acid", "stone")));
        assert!(count(&eaten, "stone") + 20 < count(&bare, "stone"), "{size}");
        assert_eq!(count(&after(300, on("seed", "stone")), "plant"), 0);
        let grown = after(300, on("seed", "water"));
        assert!(top(&grown, "plant", |_| true) < 35 && count(&grown, "flower") > 3, "{size}");
    }
}

#[test]
fn a_files_own_materials_keep_their_numbers_and_their_room() {
    let own = |name: String| Material { name, ..Materials::built_in().all()[1].clone() };
    let table = Materials::built_in_with(vec![own("salt".into()), own("Acid".into())]).unwrap();
    assert_eq!([table.find("salt"), table.find("acid")], [16, 17].map(|at| Ok(Stuff(at))));
    assert!(table.find("gunpowder").is_ok());
    let most = Materials::built_in_with((0..48).map(|at| own(format!("m{at}"))).collect());
    assert_eq!(most.unwrap().all().len(), Materials::MAX);
    assert_eq!(Materials::built_in_with(Vec::new()), Ok(Materials::built_in()));
}
