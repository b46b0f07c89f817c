//! Sends random actions to the windowless app, and checks what must always hold.
//!
//! `MONKEY_ACTIONS` and `MONKEY_SEED` set how many and which. Reseeding, and whether a task is done
//! by the next frame, are left to chance, so a failure prints the actions that led to it.

use std::{
    collections::{HashSet, VecDeque},
    env,
    time::Duration,
};

use bevy::math::{I64Vec2, IVec3};
use cellarium_engine::{
    Boundary, Dimensions, FormulaRule, MemoryLimit, Neighbourhood, Noise, Size, Stuff, Turn,
    Universe,
};
use cellarium_formats::{
    Appearance, Axis, ColourBy, Ending, Layer, Palette, Part, Pattern, RonFile, Slice, Speed,
};
use cellarium_session::{
    Command, DeviceChoice, Edit, Gesture, Goal, Placement, RuleChange, SPEEDS,
    tools::{Brush, Brush3d, Symmetry, Tool, ToolAction, Toolbox},
};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use super::*;
use crate::{
    files::{FileRequest, Pasting},
    lab, presets,
    requests::Request,
    share::ShareRequest,
    testing::TestApp,
    view::{
        camera::{CameraMode, Rig, Steering, ViewRequest},
        current_shots,
    },
};

/// Small, so that most actions are quick and some are refused.
const MEMORY: MemoryLimit = MemoryLimit::from_bytes(1 << 20);
const BUDGETS: [u64; 3] = [0, 1 << 12, 1 << 28];
const SYMMETRIES: [Symmetry; 4] =
    [Symmetry::None, Symmetry::Mirror, Symmetry::Four, Symmetry::Eight];
/// The rules of every family, in 2D and 3D.
const RULES: [(&str, usize); 22] = [
    ("Life", 2),
    ("LifeHistory", 2),
    ("WireWorld", 2),
    ("345/2/4", 2),
    ("B2/S34H", 2),
    ("B0123478/S34678", 2),
    ("B03/S23 emulated", 2),
    ("B2-a/S12", 2),
    ("R2,C0,M1,S5..9,B6..8,NM", 2),
    ("B3/S23:K20,12*", 2),
    ("4-7/6-8/10/M", 3),
    ("0-6/1,3/2/N", 3),
    ("4555", 3),
    ("lenia R=4 T=10 m=0.15 s=0.04", 2),
    ("lenia R=3 T=10 m=0.15 s=0.04", 3),
    ("smoothlife R=4 b=0.278..0.365 d=0.267..0.445", 2),
    ("elements", 2),
    ("elements", 3),
    ("elements", 2),
    ("formula", 2),
    ("formula", 3),
    ("formula", 2),
];
/// With other channels, and each kind of picture.
const FORMULAS: [&str; 4] = [
    "state s of 5\nstart s = floor(5 * random())\nnext s = (s + (sum(s == own.s + 1) > 1)) % 5",
    "field a = 1\nstate s of 2\nnext a = a + laplace(a) / 8 - s / 9\nnext s = random() < a / 9",
    "field a\nfield b\nnext a = blur(b, 3, 1 - r) + 0.1\nnext b = sin(a + t)\nshow a, b, x / 9",
    "field s\nslider k = 2 in 0..5\nstart s = x > 0\nnext s = mean(s, ball(k)) * 1e30",
];
/// A start that most other rules have too few states for.
const MANY_STATES: &str = r#"(rule: "B2/S/C9", size: [20, 20], cells: [Rle(code: "ABH$ACG!")])"#;
const TEXTS: [&str; 6] =
    ["bo$2bo$3o!", "x = 2, y = 1, rule = 345/2/4\nAC!", "B36/S23", "4/4/5/M", "(rule: ", "\u{0}🙂"];

struct Monkey {
    app: TestApp,
    tools: Toolbox,
    random: StdRng,
    lately: VecDeque<String>,
    /// Worlds that were made and then left.
    made: Vec<Universe>,
}

impl Drop for Monkey {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.lately.iter().for_each(|action| eprintln!("{action:.300}"));
        }
    }
}

impl Monkey {
    fn one_of<T: Clone>(&mut self, options: &[T]) -> T {
        options.choose(&mut self.random).unwrap().clone()
    }

    fn size(&mut self, axes: usize) -> Size {
        let sides: Vec<_> =
            (0..axes).map(|_| self.one_of(&[1, 2, 7, 12, 12, 20, 20, 33, 65])).collect();
        Size::new(&sides).unwrap()
    }

    /// Mostly with as many sides as the world has.
    fn likely_size(&mut self) -> Size {
        let is_flat = self.app.scene().is_2d() == self.random.random_bool(0.9);
        self.size(if is_flat { 2 } else { 3 })
    }

    fn load(&mut self) -> Edit {
        let (rule, axes) = self.one_of(&RULES);
        match self.random.random_range(0..12) {
            0 | 1 => Edit::Load(Source::Preset(presets::all().choose(&mut self.random).unwrap())),
            2 => Edit::LoadRule(rule.to_owned()),
            3 => Edit::New(Some(self.size(2)).filter(|_| self.random.random())),
            4 => {
                let exercise = lab::exercises().choose(&mut self.random).unwrap();
                exercise.questions.choose(&mut self.random).unwrap().set_up()
            }
            5 => self.one_of(&[Edit::Reload, Edit::OtherDimensions]),
            6 => Edit::Load(Source::Pasted(MANY_STATES.into())),
            _ => world_of(rule, self.size(axes)),
        }
    }

    fn rule_change(&mut self) -> RuleChange {
        let count = self.random.random_range(0..28);
        match (self.random.random_range(0..6), self.app.universe().rule().materials()) {
            (0, _) if let Ok(rule) = self.one_of(&RULES).0.parse() => RuleChange::Replace(rule),
            (1, _) => RuleChange::States(self.one_of(&[2, 3, 5, 17, 256])),
            (2, _) => RuleChange::Neighbourhood(
                self.one_of(&[Dimensions::Two, Dimensions::Three].map(Neighbourhood::all).concat()),
            ),
            _ if let Some(world) = self.app.universe().formula() => {
                let (text, dimensions) = (self.one_of(&FORMULAS), world.formula().dimensions());
                RuleChange::Formula(FormulaRule::read(text, dimensions).unwrap())
            }
            (_, Some(table)) => {
                let mut material = self.one_of(table.all());
                material.density = self.random.random_range(0.1..4000.0);
                RuleChange::Material(material)
            }
            (3, _) => RuleChange::ToggleBirth(count),
            _ => RuleChange::ToggleSurvival(count),
        }
    }

    fn edit(&mut self) -> Edit {
        match self.random.random_range(0..200) {
            // Each tries hundreds of rules.
            0 => {
                let child = crate::presets::find("glider-5766").unwrap().pattern.clone();
                let sandbox = Edit::NewSandbox(self.size(2));
                self.one_of(&[Edit::Surprise, Edit::Adopt(child.into()), sandbox])
            }
            1..70 => Edit::Rule(self.rule_change()),
            70..100 => Edit::Boundary(self.one_of(&[Boundary::ALL, &[Boundary::Open; 3]].concat())),
            100..115 => {
                let count = self.random.random_range(0..3);
                Edit::Compare((0..count).map(|_| self.one_of(Boundary::ALL)).collect())
            }
            115..135 => Edit::Size(self.likely_size()),
            135..150 => Edit::Crop(self.likely_size()),
            150..160 => Edit::Start(Part::solid(self.likely_size())),
            160..170 => {
                let size = Some(self.likely_size()).filter(|_| self.random.random());
                Edit::Start(Part::random(Noise { size, density: self.random.random(), seed: 1 }))
            }
            170..174 => Edit::OpenAsFormula,
            _ => self.one_of(&[Edit::StartHere, Edit::Restart, Edit::Reseed]),
        }
    }

    fn appearance(&mut self) -> Appearance {
        let mut look = Appearance { palette: Some(self.one_of(Palette::NAMED)), ..default() };
        let looks: Vec<_> = cellarium_formats::NamedLook::all().iter().collect();
        look.look = self.one_of(&looks).look.clone();
        (look.look.haze, look.endless) =
            (self.one_of(&[look.look.haze, 0.7]), self.one_of(&[false, true]));
        look.colour_by = self.one_of(&[None, Some(ColourBy::Age), Some(ColourBy::Neighbours)]);
        [look.quilt, look.trails, look.surface] = [(); 3].map(|()| self.random.random_bool(0.2));
        look.slice =
            self.one_of(&[None, Some(Slice::halfway(Axis::X)), Some(Slice::halfway(Axis::Y))]);
        look.corner = self.one_of(&[None, Some(0.5)]);
        look.layer = self.one_of(&[Layer::Cells, Layer::Growth]);
        look
    }

    fn request(&mut self) -> Request {
        match self.random.random_range(0..40) {
            0 => {
                let pasting = self.one_of(&[Pasting::AsItSuits, Pasting::AsStamp]);
                FileRequest::Pasted(self.one_of(&TEXTS).into(), pasting).into()
            }
            1 => FileRequest::Copy(self.tools.selection()).into(),
            2 | 3 => {
                let fly = ViewRequest::SetCameraMode(CameraMode::Fly);
                self.one_of(&[ViewRequest::FrameCells, ViewRequest::ToggleFollowing, fly]).into()
            }
            4 => ShareRequest::ToggleRecording.into(),
            _ => self.command().into(),
        }
    }

    fn command(&mut self) -> Command {
        let now = self.app.universe().generation();
        let near = now.saturating_add_signed(self.random.random_range(-30..30));
        match self.random.random_range(0..35) {
            0 | 1 => self.load().into(),
            2..12 => self.edit().into(),
            12..14 => {
                Command::Adjust(self.edit(), Gesture::OnPanel(self.random.random_range(0..2)))
            }
            14 => Command::GoTo(near),
            15 => Command::RunTo(near),
            16 => Command::PlayTo(self.one_of(&[Goal::Generation(near), Goal::SettledBy(near)])),
            17 => Command::SetSpeed(Speed::per_second(self.one_of(&SPEEDS[..16]))),
            18 | 19 => Command::SetAppearance(self.appearance().into(), None),
            20 => Command::SetEnding(self.one_of(&[Ending::RunOn, Ending::Pause, Ending::Reseed])),
            21 => Command::SetHistoryBudget(self.one_of(&BUDGETS.map(MemoryLimit::from_bytes))),
            22 => Command::SetRestartOnChange(self.random.random_bool(0.3)),
            23..29 => self.one_of(&[Command::Undo, Command::Undo, Command::Redo]),
            _ => self.one_of(&[
                Command::TogglePlay,
                Command::Step,
                Command::Step,
                Command::StepBack,
                Command::Slower,
                Command::ToggleSpaceTime,
                Command::ToggleSurface,
                Command::KeepWatching,
            ]),
        }
    }

    fn tool_action(&mut self) -> ToolAction {
        use Tool::*;
        let tools = [Draw, Erase, Spray, Line, Rectangle, Select, Stamp];
        match self.random.random_range(0..8) {
            0..3 => ToolAction::Choose(self.one_of(&tools)),
            3 => ToolAction::SetBrush(Brush {
                width: self.one_of(&[1, 2, 7, Brush::WIDEST]),
                symmetry: self.one_of(&SYMMETRIES),
            }),
            4 => ToolAction::SetStuff(Stuff::from(self.random.random::<u8>() & 0b1100_1111)),
            _ => self.one_of(&[
                ToolAction::SetBrush3d(Brush3d { is_cube: true, is_on_plane: false }),
                ToolAction::SetAngle(33.0),
                ToolAction::SelectAll,
                ToolAction::Cut,
                ToolAction::Paste,
                ToolAction::Delete,
                ToolAction::Turn(Turn::Clockwise),
                ToolAction::Turn(Turn::FlipX),
                ToolAction::Cancel,
            ]),
        }
    }

    /// Works a tool as the overlay would.
    fn touch(&mut self) -> Option<Command> {
        let scene = self.app.scene().clone();
        self.tools.follow(&scene, I64Vec2::ZERO);
        let cell = IVec3::from([(); 3].map(|()| self.random.random_range(-3..36)));
        let (flat, action) = (cell.truncate().as_i64vec2(), self.tool_action());
        let drawing = match self.random.random_range(0..4) {
            _ if !scene.takes_tools() => None,
            0 if scene.is_canvas() || action.works_in_3d() => {
                self.tools.act(action, &scene).ok().flatten()
            }
            _ if scene.is_sculpture() => self.tools.touch(cell, None, &scene),
            1 => self.tools.press(flat, &scene, self.app.simulation().is_playing()),
            2 => self.tools.drag(flat, &scene),
            _ => self.tools.release(flat, &scene),
        };
        Some(Command::Adjust(Edit::Draw(drawing?), Gesture::Stroke(self.random.random_range(0..2))))
    }

    fn log(&mut self, action: &impl std::fmt::Debug) {
        self.lately.drain(..self.lately.len().saturating_sub(30));
        let (rule, size) = (self.app.rule(), self.app.universe().size());
        self.lately.push_back(format!("{rule} {size:?}: {action:?}"));
    }

    fn send(&mut self, action: Command) {
        self.log(&action);
        self.app.send(action);
    }

    /// Sends one action. Often the next is sent before this one is done with.
    fn act(&mut self) {
        let touch = (0..8).find_map(|_| self.random.random_bool(0.08).then(|| self.touch())?);
        let action = touch.map_or_else(|| self.request(), Request::from);
        self.log(&action);
        let mut steering = Steering::default();
        if self.random.random_bool(0.1) {
            let mut any = || Vec2::from([(); 2].map(|()| self.random.random_range(-3.0..3.0)));
            (steering.orbit, steering.pan, steering.zoom) = (100.0 * any(), any(), any().x);
            steering.thrust = any().signum().extend(1.0);
        }
        self.app.app.insert_resource(steering);
        self.app.post(action);
        let length = self.one_of(&[0, 16, 16, 100]);
        self.app.frame(Duration::from_millis(length));
        if self.random.random_bool(0.7) {
            self.app.settle();
        }
        self.app.reports.clear();
    }

    fn check(&self) {
        let scene = self.app.scene();
        let (world, recipe) = (&scene.now.world, &scene.recipe);
        assert_eq!((&recipe.rule, recipe.boundary), (world.rule(), world.boundary()));
        assert!(world.size().is_none_or(|size| recipe.size == Some(size)));
        for (now, _) in scene.runs() {
            assert_eq!(now.census.population(), now.world.population());
            assert_eq!((now.world.rule(), now.world.size()), (world.rule(), world.size()));
            assert!(now.timeline.span().contains(&now.world.generation()));
        }
        for shot in current_shots(self.app.simulation(), self.app.app.world().resource()) {
            let pose = shot.pose;
            assert!(pose.eye().is_finite() && shot.lens.focal_length() > 0.0, "{pose:?}");
        }
    }

    /// With the world paused: a save opens as it was, and undo, redo and stepping back return to it.
    fn check_deeply(&mut self) {
        self.app.settle();
        self.app.send(Command::GoTo(self.app.universe().generation()));
        let world = self.app.universe();
        let saved = self.app.scene().saved(self.app.app.world().resource::<Rig>().viewpoint());
        assert_eq!(reopened(&saved), world);
        let start = self.app.scene().pattern();
        assert_eq!(reopened(&start), start.universe(MEMORY).unwrap());
        if self.app.simulation().next_undo().is_some() {
            [Command::Undo, Command::Redo].into_iter().for_each(|action| self.app.send(action));
            assert_eq!(self.app.universe(), world);
        }
        self.app.send(Command::Step);
        self.app.send(Command::GoTo(world.generation()));
        assert_eq!(self.app.universe(), world);
    }

    /// Makes something, does anything but edit it, and leaves it for good.
    fn make_and_leave(&mut self) {
        self.app.send(Command::GoTo(self.app.universe().generation()));
        let edits = self.app.scene().edits;
        let drawing = (0..20).find_map(|_| self.touch()).filter(|_| self.random.random_bool(0.7));
        let is_drawn = drawing.is_some();
        let edit = drawing.unwrap_or_else(|| Edit::Rule(self.rule_change()).into());
        self.send(edit);
        let (scene, world) = (self.app.scene(), self.app.universe());
        if scene.is_edited() && scene.edits != edits && world.population() > 0 {
            self.made.push(world);
        }
        for _ in 0..4 {
            let look = Command::SetAppearance(self.appearance().into(), None);
            // A rule is kept with the last seed that was tried, which is another world.
            // So is a drawing under a formula that reads `random()`.
            let is_lucky =
                self.app.universe().rule().as_formula().is_some_and(|it| it.is_random(false));
            let again = if is_drawn && !is_lucky { Edit::Reseed } else { Edit::Restart };
            let others = [Command::Step, Command::GoTo(0), Edit::Restart.into()];
            let action = self.one_of(&[&others[..], &[look, again.into()]].concat());
            self.send(action);
        }
        self.send(Edit::Load(Source::Pasted(TEXTS[0].into())).into());
        // This also opens all that the shelf has saved.
        let kept = self.app.unsaved_worlds();
        assert_eq!(self.made.iter().find(|world| !kept.contains(world)), None, "it was lost");
        begin_afresh(&mut self.app);
    }
}

/// A session with nothing to undo, and little memory.
fn begin_afresh(app: &mut TestApp) {
    let limits = Limits { memory: MEMORY, ..app.simulation().limits() };
    let simulation = Simulation::open(Source::Pasted(TEXTS[0].into()), default(), limits);
    let device = app.simulation().device();
    app.app.insert_resource(simulation.unwrap());
    app.send(Command::SetDevice(device));
}

fn world_of(rule: &str, size: Size) -> Edit {
    Edit::Load(Source::Pasted(format!("(rule: {rule:?}, size: {:?})", size.sides()).into()))
}

/// Open space, and then each rule in a world that it fits, over and over.
fn rounds() -> impl Iterator<Item = Edit> {
    let finite = RULES.map(|(rule, axes)| world_of(rule, Size::new(&vec![16; axes]).unwrap()));
    [Edit::Load(Source::Pasted(TEXTS[0].into()))].into_iter().chain(finite).cycle()
}

fn reopened(pattern: &Pattern) -> Universe {
    let file = RonFile::of(pattern).unwrap();
    file.pattern(&mut Vec::new()).unwrap().universe(MEMORY).unwrap()
}

#[test]
fn random_actions_break_nothing() {
    act_at_random(DeviceChoice::Auto, 3000);
}

#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn random_actions_break_nothing_on_the_graphics_device() {
    assert!(act_at_random(DeviceChoice::Gpu, 3000) > 300);
}

/// Returns after how many of the `actions` the world was on the graphics device.
fn act_at_random(device: DeviceChoice, actions: u64) -> usize {
    let setting = |name, usual: u64| env::var(name).map_or(usual, |text| text.parse().unwrap());
    let mut app = TestApp::open(Source::Pasted(r#"(rule: "Life", size: [9, 9])"#.into()));
    begin_afresh(&mut app);
    app.send(Command::SetDevice(device));
    let random = StdRng::seed_from_u64(setting("MONKEY_SEED", 1));
    let data = tempfile::tempdir().unwrap();
    app.keep_work_in(data.path());
    let (tools, lately) = (Toolbox::new(presets::all()), VecDeque::new());
    let mut monkey = Monkey { app, tools, random, lately, made: Vec::new() };
    let (mut kinds, mut rounds, mut on_gpu) = (HashSet::new(), rounds(), 0);
    for done in 0..setting("MONKEY_ACTIONS", actions) {
        // Left to chance, a short run can miss a family.
        if done % 80 == 0 {
            monkey.make_and_leave();
            monkey.send(rounds.next().unwrap().into());
        } else {
            monkey.act();
        }
        monkey.check();
        if done % 25 == 0 {
            monkey.check_deeply();
        }
        let scene = monkey.app.scene();
        on_gpu += usize::from(scene.now.placement == Placement::Gpu);
        kinds.insert((scene.family().to_string(), scene.is_2d(), scene.is_open()));
    }
    assert_eq!(kinds.len(), 9, "each family in 2D and 3D, and open space: {kinds:?}");
    assert!(monkey.made.len() > 10, "too little was made to show that it is kept");
    on_gpu
}
