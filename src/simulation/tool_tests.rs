//! The tools, on the app with no window.

use bevy::math::{I64Vec2, IVec3, UVec3, Vec3, i64vec2, vec3};
use cellarium_engine::{Area, Boundary, Field, MemoryLimit, Turn, World};
use cellarium_gpu::Ray;
use cellarium_session::{Command, Edit, Gesture, Problem, Report, tools::*};

use super::tests::set_rule;
use crate::{
    presets,
    testing::{TestApp, preset},
    view::{aim::aim, current_shots},
};

struct Easel {
    app: TestApp,
    tools: Toolbox,
    strokes: u64,
}

impl Easel {
    fn new(size: &str) -> Self {
        Self::open("soup", Some(size))
    }

    /// The preset `id`, or with a `size`, an empty world under its rule.
    fn open(id: &str, size: Option<&str>) -> Self {
        let mut app = TestApp::open(preset(id));
        size.into_iter().for_each(|size| app.send(Edit::New(size.parse().ok())));
        let mut tools = Toolbox::new(presets::all());
        tools.follow(app.scene(), I64Vec2::ZERO);
        Self { app, tools, strokes: 0 }
    }

    fn try_to(&mut self, action: ToolAction) -> Result<(), Problem> {
        let drawing = self.tools.act(action, self.app.scene())?;
        drawing.into_iter().for_each(|drawing| self.app.send(Edit::Draw(drawing)));
        Ok(())
    }

    fn act(&mut self, action: ToolAction) {
        self.try_to(action).unwrap();
    }

    fn send(&mut self, drawing: Option<Drawing>) {
        if let Some(drawing) = drawing {
            self.app.send(Command::Adjust(Edit::Draw(drawing), Gesture::Stroke(self.strokes)));
        }
    }

    /// Presses at the first place, passes through each, and lets go at the last.
    fn drag(&mut self, places: &[(i64, i64)]) {
        self.strokes += 1;
        let is_playing = self.app.simulation().is_playing();
        let drawing = self.tools.press(places[0].into(), self.app.scene(), is_playing);
        self.send(drawing);
        for &place in places {
            let drawing = self.tools.drag(place.into(), self.app.scene());
            self.send(drawing);
        }
        let drawing = self.tools.release(places[places.len() - 1].into(), self.app.scene());
        self.send(drawing);
    }

    fn with(&mut self, tool: Tool, places: &[(i64, i64)]) {
        self.act(ToolAction::Choose(tool));
        self.drag(places);
    }

    fn picture(&self) -> String {
        let world = self.app.world();
        let mark = |cell| if world.cells().get(cell) == 0 { '.' } else { 'O' };
        let row = |start: UVec3| -> String {
            (0..world.size().extent().x).map(|x| mark(start.with_x(x))).collect()
        };
        world.size().region().rows().map(row).collect::<Vec<_>>().join(" ")
    }

    fn population(&self) -> u128 {
        self.app.scene().now.census.population()
    }
}

fn is_the_same_after(world: &World, turn: Turn) -> bool {
    let cells = Field::from_fn(world.size(), |cell| world.cells().get(cell).into());
    cells.turned(turn) == cells
}

#[test]
fn a_fast_stroke_has_no_gaps_and_is_one_undo() {
    let mut easel = Easel::new("9x4");
    easel.drag(&[(-5, 0), (8, 0), (5, 3), (0, 3)]);
    assert_eq!(easel.picture(), "OOOOOOOOO .......O. ......O.. OOOOOO...");
    easel.with(Tool::Erase, &[(2, -9), (2, 9)]);
    assert_eq!(easel.picture(), "OO.OOOOOO .......O. ......O.. OO.OOO...");
    for population in [17, 0] {
        easel.app.send(Command::Undo);
        assert_eq!(easel.population(), population);
    }
}

#[test]
fn a_drawn_glider_moves_and_restart_brings_it_back() {
    let mut easel = Easel::new("6x6");
    for place in [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2), (4, 4), (4, 4)] {
        easel.drag(&[place]);
    }
    let start = easel.picture();
    (0..4).for_each(|_| easel.app.send(Command::Step));
    assert_eq!(easel.picture(), "...... ..O... ...O.. .OOO.. ...... ......");
    easel.app.send(Edit::Restart);
    assert_eq!(easel.picture(), start);
    let saved = easel.app.scene().pattern().universe(MemoryLimit::DEFAULT).unwrap();
    assert_eq!(*saved.finite().unwrap(), easel.app.world());
}

#[test]
fn drawing_on_a_running_world_keeps_it_running_and_keeps_its_start() {
    let mut easel = Easel::new("30x30");
    easel.drag(&[(3, 3), (5, 3)]);
    easel.app.send(Command::TogglePlay);
    easel.app.play(1, 30);
    easel.drag(&[(20, 20), (22, 20)]);
    easel.app.play(1, 30);
    assert_eq!((easel.app.world().generation(), easel.population()), (30, 6));
    assert_eq!(easel.app.scene().now.cycle().map(|cycle| cycle.settled_at), Some(15));
    easel.app.send(Edit::Restart);
    assert_eq!(easel.population(), 3);
}

#[test]
fn shapes_wait_for_the_release() {
    let mut easel = Easel::new("6x4");
    easel.with(Tool::Rectangle, &[(4, 3), (5, 0), (0, 1)]);
    assert_eq!(easel.picture(), "...... OOOOO. O...O. OOOOO.");
    easel.app.send(Command::Undo);
    easel.with(Tool::Line, &[(0, 0), (5, 0), (3, 3)]);
    assert_eq!(easel.picture(), "O..... .O.... ..O... ...O..");
}

#[test]
fn a_wide_brush_is_round_and_a_spray_is_sparse() {
    let mut easel = Easel::new("5x5");
    easel.act(ToolAction::Widen(4));
    easel.drag(&[(2, 2)]);
    assert_eq!(easel.picture(), ".OOO. OOOOO OOOOO OOOOO .OOO.");
    let mut easel = Easel::new("400x40");
    easel.act(ToolAction::Widen(19));
    easel.with(Tool::Spray, &[(-50, 20), (450, 20)]);
    assert!((400..2000).contains(&easel.population()), "{} of 8,000", easel.population());
    assert_eq!(easel.app.scene().now.census.bounds().unwrap().extent.y, 20);
}

#[test]
fn each_symmetry_holds_on_odd_and_even_sides() {
    for size in ["12x12", "13x13"] {
        for (symmetry, population, turns) in [
            (Symmetry::Mirror, 4, &[Turn::FlipX][..]),
            (Symmetry::Four, 8, &[Turn::FlipX, Turn::FlipY]),
            (Symmetry::Eight, 16, &[Turn::FlipX, Turn::FlipY, Turn::Clockwise]),
        ] {
            let mut easel = Easel::new(size);
            easel.act(ToolAction::SetBrush(Brush { width: 1, symmetry }));
            easel.drag(&[(0, 3), (1, 3)]);
            assert_eq!(easel.population(), population, "{symmetry:?} in {size}");
            assert!(turns.iter().all(|&turn| is_the_same_after(&easel.app.world(), turn)));
        }
    }
}

#[test]
fn a_mark_on_any_repeat_of_a_quilt_counts() {
    let mut easel = Easel::new("4x2");
    let mut appearance = easel.app.scene().appearance.clone();
    appearance.quilt = true;
    easel.app.send(Command::SetAppearance(appearance.into(), None));
    easel.app.send(Edit::Boundary(Boundary::Torus));
    easel.drag(&[(-1, 5), (0, 5)]);
    assert_eq!(easel.picture(), ".... O..O");
}

#[test]
fn a_selection_moves_turns_and_is_cut_and_pasted() {
    let mut easel = Easel::new("7x3");
    easel.drag(&[(0, 0), (0, 2), (1, 2)]);
    easel.with(Tool::Select, &[(2, 2), (-3, -3)]);
    easel.drag(&[(1, 1), (2, 9)]);
    assert_eq!(easel.picture(), ".O..... .O..... .OO....");
    easel.act(ToolAction::Turn(Turn::Clockwise));
    assert_eq!(easel.picture(), ".OOO... .O..... .......");
    easel.act(ToolAction::Turn(Turn::FlipX));
    easel.act(ToolAction::Turn(Turn::FlipY));
    assert_eq!(easel.picture(), "....... ...O... .OOO...");
    easel.act(ToolAction::Cut);
    assert_eq!(easel.population(), 0);
    for x in [1, 99] {
        easel.act(ToolAction::Paste);
        easel.drag(&[(x, 1)]);
    }
    assert_eq!(easel.picture(), "....... ..O...O OOO.OOO");
}

#[test]
fn a_stamp_lands_where_its_preview_is() {
    let mut easel = Easel::new("40x12");
    easel.act(ToolAction::PickUp(presets::find("acorn").unwrap()));
    easel.act(ToolAction::Turn(Turn::Clockwise));
    let preview = easel.tools.preview(i64vec2(20, 6), easel.app.scene());
    let Preview::Cells { piece, at } = preview else { panic!("there is no preview") };
    easel.drag(&[(20, 6)]);
    let place = Piece::cut_from(&easel.app.universe(), Area { corner: at, extent: i64vec2(3, 7) });
    assert_eq!((place.unwrap().cells, easel.population()), (piece.cells, 7));
}

#[test]
fn what_does_not_fit_is_refused_with_the_reason() {
    let mut easel = Easel::new("9x4");
    let refusal = easel.try_to(ToolAction::PickUp(presets::find("pulsar").unwrap()));
    assert!(refusal.unwrap_err().to_string().contains("13x13, and do not fit in 9x4"));
    easel.act(ToolAction::SelectAll);
    let refusal = easel.try_to(ToolAction::Turn(Turn::Clockwise));
    assert!(refusal.unwrap_err().to_string().contains("4x9"));
    easel.app.send(Edit::Boundary(Boundary::Sphere));
    assert!(easel.app.has_reported("square"));
}

#[test]
fn shrinking_says_how_many_cells_it_would_cut_and_can_be_undone() {
    let mut easel = Easel::new("9x3");
    easel.drag(&[(0, 1), (8, 1)]);
    let (whole, size) = (easel.picture(), "5x3".parse().unwrap());
    easel.app.send(Edit::Size(size));
    assert_eq!(easel.app.reports.last(), Some(&Report::WouldCut { size, cells: 4 }));
    assert_eq!(easel.picture(), whole);
    easel.app.send(Edit::Crop(size));
    assert_eq!(easel.picture(), "..... OOOOO .....");
    easel.app.send(Command::Undo);
    assert_eq!(easel.picture(), whole);
}

#[test]
fn open_space_is_drawn_on_however_far_apart_the_marks_are() {
    let (mut easel, far) = (Easel::new("open"), 1 << 40);
    for middle in [-far, far] {
        easel.tools.follow(easel.app.scene(), I64Vec2::splat(middle));
        easel.drag(&[(middle, middle), (middle + 2, middle)]);
    }
    let drawn = easel.app.universe();
    assert_eq!((drawn.population(), drawn.open().unwrap().cells().block_count()), (6, 2));
    easel.app.send(Command::Step);
    assert_eq!(easel.app.universe().get(i64vec2(far + 1, far - 1)), 1);
    easel.app.send(Edit::Restart);
    assert_eq!(easel.app.universe(), drawn);
    (0..2).for_each(|_| easel.app.send(Command::Undo));
    assert_eq!(easel.population(), 3);
}

#[test]
fn a_stroke_on_hexagons_has_no_gaps_and_they_are_not_turned() {
    let mut easel = Easel::new("4x4");
    easel.app.send(set_rule("B2/S34H"));
    easel.drag(&[(0, 3), (3, 0)]);
    assert_eq!(easel.picture(), "...O ..OO .OO. OO..");
    easel.act(ToolAction::SelectAll);
    let refusal = easel.try_to(ToolAction::Turn(Turn::FlipX));
    assert!(refusal.unwrap_err().to_string().contains("hexagons"));
}

#[test]
fn the_soft_brush_crosses_a_seam_and_a_stamped_creature_swims_at_its_angle() {
    let mut easel = Easel::open("orbium", Some("96x96"));
    easel.drag(&[(90, 20), (100, 20)]);
    let world = easel.app.universe();
    let value = |x, y| world.continuous().unwrap().cells().get(UVec3::new(x, y, 0));
    assert_eq!([value(2, 20), value(40, 20)], [0.6, 0.0]);
    assert!((0.01..0.3).contains(&value(2, 32)));

    let headings = [0.0, 37.0].map(|angle| {
        let mut easel = Easel::open("orbium", Some("96x96"));
        easel.act(ToolAction::Choose(Tool::Stamp));
        easel.act(ToolAction::SetAngle(angle));
        easel.drag(&[(48, 48)]);
        (0..20).for_each(|_| easel.app.send(Command::Step));
        let spread = easel.app.scene().now.census.spread().unwrap();
        assert!((272.0..320.0).contains(&spread.mass));
        (spread.centre.truncate() - 48.0).to_angle().to_degrees()
    });
    assert!(((headings[1] - headings[0]).rem_euclid(360.0) - 37.0).abs() < 5.0, "{headings:?}");
}

#[test]
fn a_held_brush_keeps_pouring_and_digs_no_holes() {
    let mut easel = Easel::open("campfire", None);
    easel.app.send(Edit::NewSandbox("40x40".parse().unwrap()));
    easel.tools.follow(easel.app.scene(), I64Vec2::ZERO);
    let find = |name| easel.app.universe().rule().materials().unwrap().find(name).unwrap();
    let [stone, water] = ["stone", "water"].map(find);
    easel.act(ToolAction::SetStuff(stone));
    easel.with(Tool::Line, &[(0, 32), (39, 32)]);
    let stones = easel.population();
    easel.act(ToolAction::Choose(Tool::Draw));
    easel.act(ToolAction::SetStuff(water));
    let mut drawing = easel.tools.press(i64vec2(20, 7), easel.app.scene(), true);
    for _ in 0..20 {
        easel.send(drawing);
        easel.app.send(Command::Step);
        drawing = easel.tools.held_spout(easel.app.scene());
    }
    easel.drag(&[(20, 32)]);
    let world = easel.app.universe().elements().unwrap().clone();
    let counts = world.materials().counts(world.cells());
    assert!(
        counts.contains(&(stone, stones as u64)) && easel.population() > stones + 60,
        "{counts:?}"
    );
}

#[test]
fn a_ray_lands_on_the_cells_and_what_falls_is_let_go_above_them() {
    let mut easel = Easel::open("flood", None);
    let shot = current_shots(easel.app.simulation(), easel.app.app.world().resource()).remove(0);
    easel.act(ToolAction::Choose(Tool::Draw));
    let down_at = |x, z| aim(&easel.tools, &shot, Ray { from: vec3(x, -50.0, z), along: Vec3::Y });
    let (pillar, floor) = (down_at(60.5, 18.5).unwrap(), down_at(45.5, 5.5).unwrap());
    assert_eq!((pillar.y, floor.y, down_at(-3.0, 5.0)), (33, 63, None));

    let (before, spout) = (easel.population(), easel.tools.spout(pillar, easel.app.scene()));
    easel.send(easel.tools.touch(spout, None, easel.app.scene()));
    assert!((30..100).contains(&(easel.population() - before)));
    assert!(spout.y < 25);
}

#[test]
fn brushes_sculpt_with_mirrors_and_a_figure_is_stamped_inside_the_world() {
    let mut easel = Easel::open("glider-5766", None);
    let (glider, last) = (easel.population(), easel.app.world().size().extent() - 1);
    easel.act(ToolAction::Choose(Tool::Draw));
    easel.act(ToolAction::SetBrush(Brush { width: 3, symmetry: Symmetry::Eight }));
    easel.send(easel.tools.touch(IVec3::splat(2), None, easel.app.scene()));
    assert_eq!((easel.population() - glider, easel.app.world().cells().get(last - 2)), (8 * 19, 1));

    easel.act(ToolAction::Choose(Tool::Erase));
    easel.act(ToolAction::SetBrush3d(Brush3d { is_cube: true, is_on_plane: false }));
    easel.send(easel.tools.touch(IVec3::splat(2), Some(0), easel.app.scene()));
    assert_eq!(easel.population() - glider, 8 * 10);
    easel.send(easel.tools.touch(IVec3::splat(2), None, easel.app.scene()));

    easel.act(ToolAction::Choose(Tool::Stamp));
    easel.send(easel.tools.touch(IVec3::ZERO, None, easel.app.scene()));
    assert_eq!(easel.population(), 2 * glider);
}
