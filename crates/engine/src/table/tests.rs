//! Tables against their plain meaning, and the steppers against the plain one.

use std::fmt::Write;

use glam::uvec3;
use proptest::{prelude::*, sample::select};
use rand_pcg::rand_core::Rng;

use super::*;
use crate::{
    Boundary, Colour, Corridor, Grid, MemoryLimit, OpenWorld, Stepper, Universe, World,
    noise::generator,
};

fn table(body: &str) -> TableRule {
    TableRule::read(body, "Test").unwrap()
}

/// A table of 2 to 9 states, or now and then of very many. It leaves empty space empty.
pub(crate) fn random_table(seed: u64) -> Rule {
    let mut random = generator(seed);
    let mut below = |end: u64| random.next_u64() % end;
    let states = if below(8) == 0 { 200 + below(57) } else { 2 + below(8) };
    let (ring, cells) = [("Moore", 9), ("vonNeumann", 5), ("hexagonal", 7), ("oneDimensional", 3)]
        [below(4) as usize];
    let symmetry = ["none", "permute"][below(2) as usize];
    let mut text = format!("n_states:{states}\nneighborhood:{ring}\nsymmetries:{symmetry}\n");
    for name in "abcdefghij".chars() {
        let kept: Vec<_> =
            (0..states).filter(|&it| it == 0 || below(6) > 0).map(|it| it.to_string()).collect();
        writeln!(text, "var {name}={{{}}}", kept.join(",")).unwrap();
    }
    writeln!(text, "{}0", "0,".repeat(cells)).unwrap();
    for _ in 0..30 {
        for name in "abcdefghi".chars().take(cells) {
            match below(8) {
                0 => write!(text, "{},", below(states)),
                1 => write!(text, "j,"),
                _ => write!(text, "{name},"),
            }
            .unwrap();
        }
        writeln!(text, "{}", below(states)).unwrap();
    }
    Rule::Table(table(&text))
}

/// A grid of `size` with about half of its cells in any state of `rule`.
pub(crate) fn random_cells(rule: &Rule, size: &str, seed: u64) -> Grid {
    let mut cells = Grid::for_rule(size.parse().unwrap(), rule, MemoryLimit::DEFAULT).unwrap();
    let mut random = generator(seed);
    for cell in cells.size().region().cells() {
        let bits = random.next_u64();
        cells.set(cell, (bits % 2 * ((bits >> 8) % u64::from(rule.states()))) as u8);
    }
    cells
}

#[test]
fn the_first_match_wins_and_none_leaves_the_cell() {
    let rule = table("n_states:4\nneighborhood:vonNeumann\nsymmetries:none\n010002\n010003\n");
    assert_eq!(rule.next([0, 1, 0, 0, 0, 0, 0, 0, 0]), 2);
    assert_eq!(rule.next([0, 0, 0, 0, 0, 1, 0, 0, 0]), 0);
    assert_eq!(rule.next([0, 1, 0, 0, 3, 0, 0, 0, 0]), 3);
}

#[test]
fn a_variable_that_is_written_twice_is_one_state_and_is_tried_in_its_own_order() {
    let head = "n_states:4\nneighborhood:vonNeumann\nvar a={3,1,2}\nvar b={a,0}\n";
    let pair = table(&format!("{head}symmetries:none\n0,a,b,a,0,a"));
    assert_eq!(pair.next([0, 2, 0, 0, 0, 1, 0, 2, 0]), 2);
    assert_eq!(pair.next([0, 2, 0, 0, 0, 1, 0, 1, 0]), 0);
    let either = table(&format!("{head}symmetries:permute\n0,a,b,0,0,a"));
    assert_eq!(either.next([0, 1, 0, 3, 0, 0, 0, 0, 0]), 3);
    assert_eq!(either.next([0, 2, 0, 0, 0, 0, 0, 1, 0]), 1);
}

#[test]
fn each_symmetry_has_as_many_images_as_it_should() {
    for (ring, written, images) in [
        (
            "vonNeumann",
            "012001",
            &[
                ("none", 1),
                ("rotate4", 4),
                ("rotate4reflect", 8),
                ("reflect_horizontal", 2),
                ("permute", 12),
            ][..],
        ),
        (
            "Moore",
            "0120000001",
            &[
                ("rotate4", 4),
                ("rotate8", 8),
                ("rotate4reflect", 8),
                ("rotate8reflect", 16),
                ("permute", 56),
            ],
        ),
        (
            "hexagonal",
            "01200001",
            &[
                ("rotate2", 2),
                ("rotate3", 3),
                ("rotate6", 6),
                ("rotate6reflect", 12),
                ("permute", 30),
            ],
        ),
        ("oneDimensional", "0121", &[("none", 1), ("reflect", 2), ("permute", 2)]),
    ] {
        for (symmetry, count) in images {
            let rule = table(&format!(
                "n_states:3\nneighborhood:{ring}\nsymmetries:{symmetry}\n{written}"
            ));
            let places = (0..9).flat_map(|one| (0..9).map(move |two| (one, two)));
            let born = places.filter(|&(one, two)| {
                let mut around = [0; 9];
                (around[one], around[two]) = (1, 2);
                around[CENTRE] == 0 && rule.next(around) == 1
            });
            assert_eq!(born.count(), *count, "{ring} {symmetry}");
        }
    }
}

#[test]
fn a_tree_asks_north_west_east_south_and_then_the_cell() {
    // Each cell takes the state of the one to its west.
    let nodes = "1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 5\n5 6 6\n";
    let rule = table(&format!("num_states=2\nnum_neighbors=4\nnum_nodes=8\n{nodes}"));
    let outcomes =
        std::array::from_fn(|cell| rule.next(std::array::from_fn(|at| (at == cell).into())));
    assert_eq!(outcomes, [0, 0, 0, 1, 0, 0, 0, 0, 0]);
}

#[test]
fn names_and_colours_are_read_and_the_kept_text_reads_the_same() {
    let text = "@RULE Two\n\nIt spreads. Slowly.\n@table\nn_states:4\nneighborhood:Moore\nsymmetries:none\n\
        @COLORS\n255 0 0 0 0 255\n2 10 200 30 green\n@NAMES\n1 first one\n@ICONS\nXPM\n";
    let rule = TableRule::read(text, TableRule::name_in(text).unwrap()).unwrap();
    let colours: Vec<_> = rule.labels()[1..].iter().map(|label| label.colour).collect();
    assert_eq!(colours, [[255, 0, 0], [10, 200, 30], [0, 0, 255]].map(Colour));
    assert_eq!(
        (&*rule.labels()[1].title(1), &*rule.sentence()),
        ("State 1, first one", "It spreads. Slowly.")
    );
    assert!(!rule.text().unwrap().contains("XPM"));
    assert_eq!(TableRule::read(rule.text().unwrap(), "Two"), Ok(rule));

    let on_white = table(
        "@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n@COLORS\n0 255 255 255\n1 0 0 0",
    );
    assert_eq!(on_white.labels()[1].colour, Colour([255; 3]));
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let head = "n_states:3\nneighborhood:vonNeumann\nsymmetries:none\n";
    for (text, line, words) in [
        ("@RULE Bare\n@COLORS", 0, "neither"),
        ("n_states:300", 0, "2 to 256"),
        ("n_states:3\nneighborhood:triangular", 1, "vonNeumann, Moore"),
        ("n_states:3\nsymmetries:rotate6\nneighborhood:Moore", 1, "rotate8reflect"),
        ("n_states:3\n0,1,0,0,0,1", 1, "neighborhood"),
        (&format!("{head}0,1,0,0,1"), 3, "this has 5"),
        (&format!("{head}# fine\n0,1,0,0,0,3"), 4, "0 to 2"),
        (&format!("{head}0,a,0,0,0,1"), 3, "`a`"),
        (&format!("{head}var a={{1,2}}\n0,1,0,0,0,a"), 4, "among the others"),
        (&format!("{head}var a={{}}"), 3, "var a="),
        (&format!("{head}000001\nn_states:2"), 4, "already"),
        ("num_states=2\nnum_neighbors=4\nnum_nodes=2\n1 0 1\n2 0 1", 4, "earlier"),
        ("num_states=2\nnum_neighbors=4\nnum_nodes=9\n1 0 1", 3, "cut short"),
        ("num_states=2\nnum_neighbors=4\n1 0 2", 2, "0 to 1"),
    ] {
        let error = TableRule::read(text, "Test").unwrap_err();
        assert!(
            error.line == line && error.to_string().contains(words),
            "{text}: {error:?} {error}"
        );
    }
}

#[test]
fn history_and_super_go_with_any_plain_rule_and_their_odd_cells_follow_it() {
    for (text, name) in [
        ("lifehistory", "LifeHistory"),
        ("B3/S23Super", "LifeSuper"),
        ("HighLifeHistory", "B36/S23History"),
        ("B2-a/S12Super", "B2-a/S12Super"),
        ("B24/S35HHistory", "B24/S35HHistory"),
    ] {
        let rule: Rule = text.parse().unwrap();
        assert_eq!((rule.to_string(), name.parse()), (name.to_owned(), Ok(rule.clone())));
        let plain = rule.as_table().unwrap().unmarked().unwrap().clone();
        let start =
            World::new(plain.clone(), Boundary::Torus, random_cells(&plain, "40x30", 1)).unwrap();
        let (mut bare, mut marked) = (Universe::from(start.clone()), Universe::from(start));
        marked.set_rule(rule, MemoryLimit::DEFAULT).unwrap();
        marked
            .fill(&[crate::Area::of_cell(glam::I64Vec2::ONE)], 3)
            .and(bare.fill(&[crate::Area::of_cell(glam::I64Vec2::ONE)], 1))
            .unwrap();
        for world in [&mut bare, &mut marked] {
            (0..9).for_each(|_| Stepper::default().advance(world).unwrap());
        }
        assert!(marked.population() > bare.population());
        marked.set_rule(plain, MemoryLimit::DEFAULT).unwrap();
        assert_eq!(marked, bare);
    }
    for text in ["B2/S/C3History", "B03/S23Super", "BugsHistory"] {
        assert_eq!(text.parse::<Rule>().unwrap_err().fault, RuleFault::NothingToMark);
    }
}

#[test]
fn a_shifted_seam_leads_where_golly_has_it() {
    let seen = |boundary: &str, size: &str, x, y| {
        boundary.parse::<Boundary>().unwrap().resolve(glam::i64vec3(x, y, 0), size.parse().unwrap())
    };
    assert_eq!(seen("torus-x+1", "4x3", -1, -1), Some(uvec3(2, 2, 0)));
    assert_eq!(seen("torus-x+1", "4x3", 0, 3), Some(uvec3(1, 0, 0)));
    assert_eq!(seen("torus-y+1", "4x3", -1, -1), Some(uvec3(3, 1, 0)));
    assert_eq!(seen("torus-y+1", "4x3", 4, 0), Some(uvec3(0, 1, 0)));
    assert_eq!(seen("klein-x+1", "4x3", -1, -1), Some(uvec3(3, 2, 0)));
    assert_eq!(seen("klein-x+1", "4x3", 0, 3), Some(uvec3(2, 0, 0)));
    assert_eq!(seen("klein+1", "3x4", -1, 0), Some(uvec3(2, 2, 0)));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(120))]

    #[test]
    fn finite_worlds_step_as_the_plain_stepper_has_it(
        seed: u64,
        is_table: bool,
        size in select(&["1x1", "9x9", "64x5", "65x65", "130x20", "128x1100"]),
        boundary in select(&["torus", "box", "loop", "klein", "sphere", "cross", "torus-x+3", "torus-y-2", "klein+1", "klein-x+1"]),
    ) {
        let rule = if is_table { random_table(seed) } else { "B2-a3/S12/4".parse().unwrap() };
        let world = World::new(rule.clone(), boundary.parse().unwrap(), random_cells(&rule, size, seed));
        let Ok(mut world) = world.map(Universe::from) else { return Ok(()) };
        let (mut plain, mut stepper) = (world.clone(), Stepper::default());
        for _ in 0..if size == "128x1100" { 1 } else { 4 } {
            stepper.advance(&mut world).unwrap();
            Stepper::advance_plainly(&mut plain).unwrap();
            prop_assert_eq!(&world, &plain);
            prop_assert_eq!(world.census(), plain.census());
        }
    }

    #[test]
    fn open_worlds_and_corridors_step_as_a_wide_enough_finite_one(seed: u64, is_table: bool, boundary in select(&["open", "tube-9x0", "strip-0x9"])) {
        let rule = if is_table { random_table(seed) } else { "Life".parse().unwrap() };
        let (boundary, limit) = (boundary.parse::<Boundary>().unwrap(), MemoryLimit::DEFAULT);
        let cells = World::new(rule.clone(), Boundary::Box, random_cells(&rule, "9x9", seed)).unwrap();
        let cells = OpenWorld::of(&cells, limit).unwrap().cells.to_blocks(limit).unwrap();
        let mut open = Universe::from(OpenWorld::new(rule.clone(), crate::Plane::empty(2).into(), limit).unwrap());
        open.set_boundary(boundary).unwrap();
        open.lay(&cells, glam::I64Vec2::splat(-4)).unwrap();

        let sides = boundary.corridor().map_or([0; 2], Corridor::sides).map(|side| if side == 0 { 41 } else { side });
        let edges = if boundary.corridor().is_some_and(Corridor::is_tube) { Boundary::Loop } else { Boundary::Box };
        let grid = Grid::for_rule(crate::Size::new(&sides.map(i64::from)).unwrap(), &rule, limit).unwrap();
        let mut finite = Universe::from(World::new(rule, edges, grid).unwrap());
        let origin = finite.area().middle();
        finite.lay(&cells, origin - 4).unwrap();
        let mut stepper = Stepper::default();
        for _ in 0..14 {
            stepper.advance(&mut open).unwrap();
            Stepper::advance_plainly(&mut finite).unwrap();
            prop_assert_eq!(open.population(), finite.population());
            prop_assert!(finite.area().cells().all(|cell| finite.get(cell) == open.get(cell - origin)));
        }
    }

    #[test]
    fn a_mangled_file_is_read_or_refused(seed: u64, cuts in prop::collection::vec((any::<prop::sample::Index>(), "[0-9a-c,:={}#@\n é]{0,3}"), 1..4)) {
        let mut text = random_table(seed).as_table().unwrap().text().unwrap().to_owned();
        for (at, put) in cuts {
            let at = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(at..text.ceil_char_boundary(at + 1), &put);
        }
        match TableRule::read(&text, "Test") {
            Ok(rule) => prop_assert!(u16::from(rule.next([1; 9])) < rule.states()),
            Err(error) => prop_assert!(error.line < text.lines().count()),
        }
    }
}
