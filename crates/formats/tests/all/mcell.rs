//! MCell's games, each against a plain statement of its rule.

use cellarium_engine::{Family, Universe};
use cellarium_formats::RonFile;
use glam::uvec3;
use proptest::prelude::*;

use crate::{assert_refused, later, try_open, universe};

const WIDTH: i32 = 14;
const HEIGHT: i32 = 8;

/// A cell of the board, and what it can see.
struct Site<'a> {
    cells: &'a [i32],
    wraps: bool,
    x: i32,
    y: i32,
    generation: i32,
}

impl Site<'_> {
    fn near(&self, dx: i32, dy: i32) -> Option<i32> {
        let (x, y) = (self.x + dx, self.y + dy);
        let is_inside = (0..WIDTH).contains(&x) && (0..HEIGHT).contains(&y);
        let place = y.rem_euclid(HEIGHT) * WIDTH + x.rem_euclid(WIDTH);
        (self.wraps || is_inside).then(|| self.cells[place as usize])
    }

    fn at(&self, dx: i32, dy: i32) -> i32 {
        self.near(dx, dy).unwrap_or(0)
    }

    fn own(&self) -> i32 {
        self.at(0, 0)
    }

    /// The total of `value` over the 3x3 square, by `weights` in reading order.
    fn total<T: Into<i32>>(&self, weights: [i32; 9], value: impl Fn(i32) -> T) -> i32 {
        (0..9).zip(weights).map(|(i, by)| by * value(self.at(i % 3 - 1, i / 3 - 1)).into()).sum()
    }

    fn fading(&self, states: i32, is_born: bool, stays: bool) -> i32 {
        match self.own() {
            0 => is_born.into(),
            1 if stays => 1,
            state => (state + 1) % states,
        }
    }

    /// A step of a one-dimensional `rule`, which is given the cell above.
    fn downwards(&self, rule: impl Fn(&Site) -> i32) -> i32 {
        let above = Site { y: self.generation % HEIGHT, ..*self };
        if self.y == (above.y + 1) % HEIGHT { rule(&above) } else { self.own() }
    }
}

const EIGHT: [i32; 9] = [1, 1, 1, 1, 0, 1, 1, 1, 1];

fn file(game: &str, rule: &str, rest: &str) -> String {
    format!("#MCell 4.20\n#GAME {game}\n#RULE {rule}\n{rest}")
}

fn noise(count: i32, states: i32) -> Vec<i32> {
    let next = |seed: &u64| Some(seed.wrapping_mul(6364136223846793005).wrapping_add(1));
    let seeds = std::iter::successors(Some(7), next).skip(1).take(count as usize);
    seeds.map(|seed| (seed >> 40) as i32 % states).collect()
}

fn states_of(world: &Universe) -> Vec<i32> {
    match world.formula() {
        Some(world) => world.cells().iter(0).map(|state| state as i32).collect(),
        None => {
            let world = world.finite().unwrap();
            world.size().region().cells().map(|cell| world.cells().get(cell).into()).collect()
        }
    }
}

/// Checks that noise of so many `states` steps as `plain` says, with and without walls.
fn assert_steps(game: &str, rule: &str, states: i32, plain: impl Fn(&Site) -> i32) -> Family {
    let mut start = noise(WIDTH * HEIGHT, states);
    // Live corners keep the cells from being moved to the middle.
    (start[0], start[(WIDTH * HEIGHT - 1) as usize]) = (1, 1);
    let letters = |&state: &i32| match state as u8 {
        0 => ".".to_owned(),
        state @ ..=24 => char::from(b'@' + state).to_string(),
        state => {
            [b'`' + (state - 1) / 24, b'A' + (state - 1) % 24].map(char::from).iter().collect()
        }
    };
    let row = |row: &[i32]| format!("#L {}$\n", row.iter().map(letters).collect::<String>());
    let code: String = start.chunks(WIDTH as usize).map(row).collect();
    [false, true].map(|wraps| {
        let board = format!("#BOARD {WIDTH}x{HEIGHT}\n#WRAP {}\n{code}", u8::from(wraps));
        let (mut world, mut cells) = (universe(&file(game, rule, &board)), start.clone());
        for generation in 0..HEIGHT + 3 {
            assert_eq!(states_of(&world), cells, "{rule}, wraps: {wraps}, at {generation}");
            let site = |i| Site { cells: &cells, wraps, x: i % WIDTH, y: i / WIDTH, generation };
            cells = (0..WIDTH * HEIGHT).map(|i| plain(&site(i))).collect();
            world = later(1, world);
        }
        world.rule().family()
    })[0]
}

#[test]
fn vote_is_life_like_unless_it_has_birth_on_0() {
    let fredkin = file("Vote for Life", "13579", "#BOARD 60x60\n#WRAP 1\n#L .AA$AA$.A");
    assert_eq!(later(5, universe(&fredkin)).population(), 99);
    for (rule, family) in [("46789", Family::LifeLike), ("0259", Family::Formula)] {
        let plain = |site: &Site| rule.contains(&site.total([1; 9], |s| s).to_string()).into();
        assert_eq!(assert_steps("Vote for Life", rule, 2, plain), family);
    }
}

#[test]
fn weighted_life_has_no_total_below_0_and_no_birth_on_it() {
    let rule = "NW-1,NN2,NE3,WW0,ME-2,EE1,SW5,SS-3,SE1,HI4,RS0,RS3,R\n#RULE S4,RS5,RB0,RB2,RB3";
    assert_steps("Weighted Life", rule, 4, |site| {
        let total = site.total([-1, 2, 3, 0, -2, 1, 5, -3, 1], |s| s == 1).max(0);
        site.fading(4, [2, 3].contains(&total), [0, 3, 4, 5].contains(&total))
    });
}

#[test]
fn colours_show_the_age_of_cells_that_do_not_fade() {
    let rule = "NW3,NN2,NE3,WW2,ME0,EE2,SW3,SS2,SE3,HI0,RS5,RS8,RS10,RB4,RB6,RB8\n#CCOLORS 4";
    assert_steps("Weighted Life", rule, 4, |site| {
        let total = site.total([3, 2, 3, 2, 0, 2, 3, 2, 3], |s| s > 0);
        let lives = if site.own() > 0 { [5, 8, 10] } else { [4, 6, 8] }.contains(&total);
        if lives { (site.own() + 1).min(3) } else { 0 }
    });
}

#[test]
fn weighted_generations_weighs_states_and_places() {
    let rule = "WeightedGen,C4,SW1;3;0;-1,PW1;2;1;0;1;1;1;2,RS7;9,RB5;6;7;11";
    assert_steps("Weighted Generations", rule, 4, |site| {
        let total = site.total([1, 2, 1, 0, 0, 1, 1, 1, 2], |s| [1, 3, 0, -1][s as usize]);
        site.fading(4, [5, 6, 7, 11].contains(&total), [7, 9].contains(&total))
    });
}

#[test]
fn general_binary_numbers_the_neighbours_clockwise() {
    let moore = ("NM", [128, 1, 2, 64, 0, 4, 32, 16, 8]);
    for (shape, weights) in [moore, ("NN", [0, 1, 0, 8, 0, 2, 0, 4, 0])] {
        for (states, on_0, family) in
            [(2, "a", Family::LifeLike), (3, "a", Family::LifeLike), (3, "b", Family::Formula)]
        {
            let rule = format!("C{states},{shape},S3a4bab60a90b,B{on_0}ba3b7a30b100a9b");
            let plain = |site: &Site| {
                let n = site.total(weights, |s| s == 1);
                let is_born = matches!(n, 1 | 3..6 | 13..43 | 143..152) || (n, on_0) == (0, "b");
                site.fading(states, is_born, matches!(n, 3..=6 | 8 | 69..159))
            };
            assert_eq!(assert_steps("General binary", &rule, states, plain), family);
        }
    }
}

#[test]
fn a_rules_table_follows_its_three_switches() {
    let table: Vec<_> = noise(47, 6).iter().map(|state| 5 - state).collect();
    let entries: Vec<_> = table.iter().map(i32::to_string).collect();
    for (shape, middle, odd) in [(1, 0, 0), (2, 1, 1), (1, 1, 0)] {
        let rule = format!("{shape},{middle},{odd},{}", entries.join(","));
        let corner = 2 - shape;
        assert_steps("Rules table", &rule, 8, |site| {
            let weights = [corner, 1, corner, 1, middle, 1, corner, 1, corner];
            match 10 * site.own() + site.total(weights, |s| s == 1 || odd * s % 2 == 1) {
                0 => 0,
                place => table.get(place as usize).copied().unwrap_or(0),
            }
        });
    }
}

#[test]
fn neumann_binary_has_a_digit_for_each_arrangement() {
    for states in 2..=4_i32 {
        let table = noise(states.pow(5), states);
        let digits: String = table.iter().map(i32::to_string).collect();
        assert_steps("Neumann binary", &format!("{states}{digits}"), states, |site| {
            let cells = [(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)].map(|(x, y)| site.at(x, y));
            table[cells.iter().fold(0, |place, cell| place * states + cell) as usize]
        });
    }
}

#[test]
fn cyclic_cells_follow_their_successors() {
    for (rule, threshold) in [("R2/T7/C4/NM", 7), ("R2/T3/C4/NN", 3), ("R2/T3/C4/NM/GH", 3)] {
        assert_steps("Cyclic CA", rule, 4, |site| {
            let successor = (site.own() + 1) % 4;
            let count = (0..25_i32)
                .map(|i| (i % 5 - 2, i / 5 - 2))
                .filter(|(x, y)| rule.contains("NM") || x.abs() + y.abs() <= 2)
                .filter(|&(x, y)| site.near(x, y) == Some(successor))
                .count();
            let must = rule.ends_with("GH") && site.own() > 0;
            if must || count >= threshold { successor } else { site.own() }
        });
    }
}

#[test]
fn one_dimensional_games_fill_the_rows_in_turn() {
    assert_steps("1-D totalistic", "R2,C3,M0,S1,S2,B0,B2", 3, |site| {
        site.downwards(|above| {
            let count = [-2, -1, 1, 2].iter().filter(|&&x| above.at(x, 0) == 1).count();
            above.fading(3, matches!(count, 0 | 2), matches!(count, 1 | 2))
        })
    });
    for (range, code) in [(1, 110_u32), (2, 0xBC82271C)] {
        assert_steps("1-D binary", &format!("R{range},W{code:X}"), 2, |site| {
            site.downwards(|above| {
                (code >> (-range..=range).fold(0, |n, x| 2 * n + above.at(x, 0))) as i32 & 1
            })
        });
    }
    let busiest = format!("R4,W{}", "A".repeat(128));
    assert_steps("1-D binary", &busiest, 2, |site| site.downwards(|above| above.at(4, 0)));
}

#[test]
fn margolus_blocks_alternate_and_walls_hold_them_still() {
    let table = [15, 4, 8, 12, 2, 10, 9, 7, 1, 6, 5, 11, 3, 13, 14, 0];
    let rule = format!("MS,D{}", table.map(|block| block.to_string()).join(";"));
    for states in [2, 3] {
        assert_steps("Margolus", &rule, states, |site| {
            let [right, lower] = [site.x, site.y].map(|place| (place + site.generation) % 2);
            let block = [0, 1, 2, 3].map(|i| site.at(i % 2 - right, i / 2 - lower));
            if block.contains(&2) {
                return site.own();
            }
            let number = block.iter().rev().fold(0, |number, cell| 2 * number + cell);
            (table[number as usize] >> (right + 2 * lower)) & 1
        });
    }
}

#[test]
fn named_rules_follow_their_definitions() {
    assert_steps("Special rules", "WireWorld", 4, |site| match site.own() {
        3 if matches!(site.total(EIGHT, |s| s == 1), 1 | 2) => 1,
        state => [0, 2, 3, 3][state as usize],
    });
    assert_steps("User DLL", "Rug", 64, |site| (site.total(EIGHT, |s| s) / 8 + 1) % 64);
    assert_steps("User DLL", "DIB,C20,I7", 20, |site| (site.total([1; 9], |s| s) / 9 + 7) % 20);
    assert_steps("User DLL", "Aurora", 16, |site| {
        site.downwards(|above| ((above.at(-1, 0) + above.own() + above.at(1, 0)) / 3 + 1) % 16)
    });
    assert_steps("User DLL", "Hodge", 32, |site| match (site.own(), site.total(EIGHT, |s| s)) {
        (31, _) | (0, ..5) => 0,
        (0, total) => 2 + i32::from(total >= 100),
        (_, total) => (total / 8 + 5).min(31),
    });
    assert_steps("User DLL", "GreenHast", 3, |site| {
        let is_touched = site.total([0, 1, 0, 1, 0, 1, 0, 1, 0], |s| s % 4 == 1) > 0;
        let (now, before) = (site.own() % 4, site.own() / 4);
        ([is_touched.into(), 2, 0][now as usize] + 3 - before) % 3 + 4 * now
    });
}

#[test]
fn a_row_starts_at_the_top_and_is_cut_to_the_board() {
    let text = file("1-D binary", "R1,WCC", "#BOARD 4x3\n#L 2$2A.4A");
    let (_, world, notices) = try_open(text).unwrap();
    assert_eq!(states_of(&world), [1, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0]);
    assert!(notices[0].to_string().contains("cut off"));
}

#[test]
fn a_file_with_no_board_has_room_around_its_cells() {
    let world = universe("#MCell 4.00\n#GAME Wireworld\n#L BA3C");
    assert_eq!(world.size().unwrap().extent(), uvec3(605, 601, 1));
}

#[test]
fn a_stream_feeds_a_cell_and_other_diversities_get_a_notice() {
    let falling = |diversities: &str| {
        let rest = format!("#BOARD 4x20\n#DIV #SYSTEM,act=1\n#DIV {diversities}\n#L .");
        let sand = "MS,D0;4;8;12;4;12;12;13;8;12;12;14;12;13;14;15";
        let (_, world, notices) = try_open(file("Margolus", sand, &rest)).unwrap();
        (later(9, world).population(), notices.len())
    };
    assert_eq!(falling("#STRIN,act=1,rep=1,x=0,y=-8,str=1;0;0;0"), (3, 0));
    assert_eq!(falling("#STRIN,act=1,rep=0,x=0,y=-8,str=1;0;0;0"), (1, 0));
    assert_eq!(falling("#STRIN,act=0,rep=1,x=0,y=-8,str=1;0;0;0"), (0, 0));
    assert_eq!(falling("#NOISE,act=1,cycl=1,cell=5,stt=1"), (0, 1));
}

#[test]
fn a_game_keeps_its_comments_and_is_saved_with_its_formula() {
    let text = file("Cyclic CA", "R1/T1/C3/NM", "#BOARD 9x9\n#D Rule: 23/3\n#L AB$BA");
    let (pattern, world, _) = try_open(text).unwrap();
    assert_eq!(pattern.description, "Rule: 23/3");
    assert_eq!(universe(RonFile::of(&pattern).unwrap().text()), world);
}

#[test]
fn a_rule_that_is_wrong_is_refused_by_the_name_of_its_game() {
    for (game, rule, cause) in [
        ("Vote for Life", "13é", "from 0 to 9, not `é`"),
        ("Weighted Life", "NW99999999999", "NW is a whole number from -256 to 256"),
        ("Weighted Life", "RS1)+t", "not `1)+T`"),
        ("Weighted Generations", "C3,SW0;1,PW1;1", "8 weights, not 2"),
        ("General binary", "C0,NM,S999999999b,Ba", "length of a run"),
        ("General binary", "C0,NM,Sab", "begins with B"),
        ("Rules table", "1,0", "three switches"),
        ("Rules table", "1,0,0,0,256", "from 0 to 255"),
        ("Neumann binary", "2010", "32 more digits, not 3"),
        ("Cyclic CA", "R11/T3/C3/NM", "from 1 to 10"),
        ("Cyclic CA", "R1/Q3", "`Q3` begins with none of"),
        ("1-D totalistic", "R2,C257", "from 0 to 256"),
        ("1-D binary", "R1,W16E", "up to 2 hexadecimal digits"),
        ("Margolus", "MS,D0;1", "16 blocks, not 2"),
        ("User DLL", "DNA", "only its name"),
    ] {
        assert_refused(&file(game, rule, "#L A"), cause, rule);
        assert_refused(&file(game, rule, "#L A"), game, rule);
    }
    assert_refused("#MCell 4\n#GAME Margolus\n#L A", "needs a #RULE", "Margolus");
    assert_refused(&file("Cyclic CA", "R1", "#CCOLORS 999\n#L A"), "up to 256", "999");
}

#[test]
fn absurd_sizes_are_refused() {
    let entries: Vec<_> = noise(2560, 256).iter().map(i32::to_string).collect();
    for (text, cause) in [
        (file("Rules table", &format!("1,0,0,{}", entries.join(",")), "#L A"), "for a formula"),
        (file("Rules table", &"1,".repeat(3000), "#L A"), "256 rows"),
        (file("Rules table", &"1,".repeat(30000), "#L A"), "32000 bytes"),
        (file("Cyclic CA", "R1", "#BOARD 2000000000x2000000000\n#L A"), "limit"),
        (file("Cyclic CA", "R1", "#L 99999999999A"), "side"),
    ] {
        let error = try_open(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

proptest! {
    #[test]
    fn a_mangled_rule_opens_or_is_refused_by_the_name_of_its_game(
        (game, rule) in prop::sample::select(&[
            ("Vote for Life", "0137"),
            ("Weighted Life", "NW-1,NN2,ME3,HI3,RS0,RB2"),
            ("Weighted Generations", "C3,SW1;2;-3,PW1;2;1;2;2;1;2;1,RS,RB2;3"),
            ("General binary", "C3,NN,S3ab,Bab2a"),
            ("Rules table", "1,0,1,0,2,1,0,0,0,0,0,0,0,2"),
            ("Neumann binary", "201101101101101101111101011001000"),
            ("Cyclic CA", "R1/T3/C3/NN/GH"),
            ("1-D totalistic", "R2,C3,M1,S1,B2"),
            ("1-D binary", "R1,W6E"),
            ("Margolus", "MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15"),
            ("User DLL", "HOD,C3,I5"),
        ][..]),
        place in any::<prop::sample::Index>(),
        cut in 0..4_usize,
        piece in "[-0-9,;/abRSCé]{0,3}",
    ) {
        let (before, after) = rule.split_at(place.index(rule.len()));
        let rule = format!("{before}{piece}{}", after.get(cut..).unwrap_or_default());
        match try_open(file(game, &rule, "#BOARD 6x4\n#L AB$.C")) {
            Ok((_, world, _)) => prop_assert_eq!(later(2, world).generation(), 2),
            Err(error) => {
                let error = error.to_string();
                prop_assert!(error.contains(game) && !error.contains("formula"), "{}", error);
            }
        }
    }
}
