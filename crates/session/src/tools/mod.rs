//! What the pointer does to a world. This knows cells, and nothing of pixels or panels.

mod brush;
mod drawing;
mod inking;
mod piece;
mod pointer;
mod pouring;
mod sculpting;

use cellarium_engine::{Area, Family, MemoryLimit, Neighbourhood, Role, Stuff, Turn, Universe};
use cellarium_formats::{is_quilt, is_rolled};
use glam::I64Vec2;

use self::pointer::Drag;
pub use self::{
    brush::{Brush, DrawingArea, Symmetry},
    drawing::Drawing,
    inking::Ink,
    piece::{Piece, PieceCells},
    pointer::Preview,
    sculpting::{Brush3d, Stamp3d},
};

use crate::{Preset, Problem, Scene, words};

/// Half the side of the square of an open world that a brush can reach.
pub const OPEN_REACH: i64 = 1 << 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Draw,
    Erase,
    Spray,
    Line,
    Rectangle,
    Select,
    Stamp,
    Inspect,
    Pan,
}

/// What a key or a button asks of the tools.
#[derive(Clone, Debug)]
pub enum ToolAction {
    Choose(Tool),
    SetBrush(Brush),
    SetBrush3d(Brush3d),
    Widen(i32),
    /// Sets what the soft brush raises cells to.
    SetStrength(f32),
    /// Chooses what to pour.
    SetStuff(Stuff),
    /// Chooses what to paint under a formula.
    SetInk(Ink),
    /// Chooses what to paint under a table.
    SetState(u8),
    /// Turns a continuous stamp to so many degrees.
    SetAngle(f32),
    PickUp(&'static Preset),
    /// Takes cells to be laid down once.
    Hold(Piece),
    SelectAll,
    Cut,
    Copy,
    /// Takes the selection that was last copied.
    Paste,
    Delete,
    /// Turns what the stamp holds, or else the selection.
    Turn(Turn),
    /// Lets go of the drag, the paste or the selection.
    Cancel,
}

impl ToolAction {
    /// Whether it has a meaning in a 3D world.
    pub fn works_in_3d(&self) -> bool {
        matches!(
            self,
            Self::Choose(
                Tool::Draw | Tool::Erase | Tool::Spray | Tool::Stamp | Tool::Inspect | Tool::Pan
            ) | Self::SetBrush3d(_)
                | Self::PickUp(_)
                | Self::Cancel
                | Self::SetBrush(_)
                | Self::Widen(_)
                | Self::SetStuff(_)
                | Self::SetInk(_)
        )
    }
}

/// Cells that follow the pointer.
#[derive(Clone)]
pub struct Stamp2d {
    pub piece: Piece,
    /// The preset that they came from, unless they were pasted.
    pub preset: Option<&'static Preset>,
    /// In degrees.
    pub angle: f32,
    /// The cells at no angle. Turning a turned copy would blur them.
    upright: Piece,
}

/// The chosen tool, and all that it holds.
#[derive(Default)]
pub struct Toolbox {
    /// Where the stamp finds what it first holds.
    presets: &'static [Preset],
    tool: Tool,
    brush: Brush,
    brush_3d: Brush3d,
    figure: Option<Stamp3d>,
    /// The family that the brush was sized for, and whether that was in 2D.
    kind: Option<(Family, bool)>,
    strength: f32,
    stuff: Stuff,
    ink: Option<Ink>,
    state: Option<u8>,
    /// The scene that either was chosen in.
    inked_scene: u64,
    selection: Option<Area>,
    stamp: Option<Stamp2d>,
    clipboard: Option<Piece>,
    dragging: Option<Drag>,
    /// In an open world, the middle of the board. It stays put while a symmetry is chosen.
    anchor: I64Vec2,
    /// The cell in the middle of the view.
    middle: I64Vec2,
    /// The scene that the selection was made in.
    framing: u64,
}

impl Stamp2d {
    fn pose(&mut self, angle: f32, scene: &Scene) {
        (self.piece, self.angle) = (self.upright.posed(angle, &scene.now.world), angle);
    }
}

/// The id of the preset that the 2D stamp holds until something else is picked.
fn first_stamp(family: Family) -> Option<&'static str> {
    match family {
        Family::LifeLike => Some("glider"),
        Family::Continuous => Some("orbium"),
        Family::Elements | Family::Formula => None,
    }
}

/// The width that the brush starts with in `scene`.
fn usual_width(scene: &Scene) -> u32 {
    match &scene.now.world {
        Universe::Continuous(world) => world.continuous_rule().law().radius() as u32,
        Universe::Finite(_) | Universe::Open(_) if scene.is_2d() => 1,
        Universe::Finite(_) | Universe::Open(_) | Universe::Elements(_) | Universe::Formula(_) => 7,
    }
}

/// Where a tool can work. A torus that scrolls to follow its cells shows places past its edges.
fn reach(world: &Universe) -> Area {
    world.area().widened(if is_rolled(world) { 16 * world.area().extent.max_element() } else { 0 })
}

/// The corner of a box of `extent` that is as near to `corner` as it can be in the world.
fn hold(corner: I64Vec2, extent: I64Vec2, scene: &Scene) -> I64Vec2 {
    let world = reach(&scene.now.world);
    corner.min(world.end() - extent).max(world.corner)
}

impl Toolbox {
    pub fn new(presets: &'static [Preset]) -> Self {
        Self { presets, ..Self::default() }
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn brush(&self) -> Brush {
        self.brush
    }

    pub fn strength(&self) -> f32 {
        self.strength
    }

    /// The state that the brush paints in `scene`.
    pub fn state(&self, scene: &Scene) -> u8 {
        let rule = scene.now.world.rule();
        self.state
            .filter(|&state| rule.as_table().is_some() && u16::from(state) < rule.states())
            .unwrap_or(1)
    }

    pub fn stuff(&self) -> Stuff {
        self.stuff
    }

    pub fn selection(&self) -> Option<Area> {
        self.selection
    }

    /// What the stamp holds, while it is the tool.
    pub fn stamp(&self) -> Option<&Stamp2d> {
        self.stamp.as_ref().filter(|_| self.tool == Tool::Stamp && self.figure.is_none())
    }

    /// Whether `action` would do anything now.
    pub fn can(&self, action: &ToolAction) -> bool {
        match action {
            ToolAction::Cut | ToolAction::Delete => self.selection.is_some(),
            ToolAction::Turn(_) => self.selection.is_some() || self.stamp().is_some(),
            _ => true,
        }
    }

    pub fn board(&self, scene: &Scene) -> DrawingArea {
        let world = &scene.now.world;
        let around = Area { corner: self.anchor, extent: I64Vec2::ZERO }.widened(OPEN_REACH);
        let area = if scene.is_open() { around.intersection(world.area()) } else { world.area() };
        DrawingArea {
            corner: area.corner,
            size: area.extent.as_ivec2(),
            is_hexagonal: world.rule().neighbourhood() == Some(Neighbourhood::Hexagon),
            repeats: is_quilt(world.boundary(), &scene.appearance) || is_rolled(world),
        }
    }

    /// Lets go of whatever belonged to another world, and keeps the board near the `middle` of the view.
    pub fn follow(&mut self, scene: &Scene, middle: I64Vec2) {
        let is_new = std::mem::replace(&mut self.framing, scene.framing) != scene.framing;
        if is_new || !scene.is_canvas() {
            (self.selection, self.dragging) = (None, None);
        }
        let kind = Some((scene.family(), scene.is_2d()));
        let is_blank = is_new && !scene.is_2d() && scene.now.census.population() == 0;
        if std::mem::replace(&mut self.kind, kind) != kind || is_blank {
            self.suit(scene);
        }
        if let Some(table) = scene.now.world.rule().materials()
            && (!table.has(self.stuff) || self.stuff == Stuff::EMPTY)
        {
            self.stuff = Stuff::new(usize::from(table.all().len() > 1), Role::Plain);
        }
        if self.inked_scene != scene.id {
            (self.ink, self.state) = (None, None);
        }
        self.middle = middle;
        self.brush_3d.is_on_plane &= !is_new;
        let is_far = (middle - self.anchor).abs().max_element() > OPEN_REACH / 2;
        if self.dragging.is_none() && (is_new || is_far || self.brush.symmetry == Symmetry::None) {
            self.anchor = middle;
        }
    }

    /// Resets the brush and the tool for another kind of world.
    fn suit(&mut self, scene: &Scene) {
        self.figure = None;
        self.brush.width = usual_width(scene).min(Brush::WIDEST);
        self.strength = 0.6;
        self.stamp.take_if(|stamp| stamp.piece.cells.family() != scene.family());
        self.tool = match self.tool {
            // In 3D a drag orbits, unless there is nothing to see yet.
            _ if !scene.is_2d() && scene.now.census.population() > 0 => Tool::Pan,
            _ if !scene.is_2d() => Tool::Draw,
            Tool::Stamp if self.stamp.is_some() => Tool::Stamp,
            _ => Tool::Draw,
        };
    }

    pub fn act(&mut self, action: ToolAction, scene: &Scene) -> Result<Option<Drawing>, Problem> {
        let world = &scene.now.world;
        let materials = world.rule().materials();
        let erasure =
            self.selection.map(|selection| Drawing::Paint { boxes: vec![selection], state: 0 });
        match action {
            ToolAction::Choose(tool) => self.choose(tool, scene)?,
            ToolAction::SetBrush(brush) => self.brush = brush,
            ToolAction::SetBrush3d(brush_3d) => self.brush_3d = brush_3d,
            ToolAction::PickUp(preset) if !scene.is_2d() => {
                (self.figure, self.tool) = (Some(Stamp3d::of(preset, scene)?), Tool::Stamp)
            }
            ToolAction::Cancel if !scene.is_2d() => self.tool = Tool::Pan,
            ToolAction::Widen(by) => {
                self.brush.width =
                    self.brush.width.saturating_add_signed(by).clamp(1, Brush::WIDEST)
            }
            ToolAction::SetStrength(strength) => self.strength = strength,
            ToolAction::SetStuff(stuff) if materials.is_some_and(|table| table.has(stuff)) => {
                self.stuff = stuff;
                if !matches!(self.tool, Tool::Spray | Tool::Line | Tool::Rectangle) {
                    self.choose(Tool::Draw, scene)?;
                }
            }
            ToolAction::SetStuff(_) => {}
            ToolAction::SetInk(ink) => (self.ink, self.inked_scene) = (Some(ink), scene.id),
            ToolAction::SetState(state) => {
                (self.state, self.inked_scene) = (Some(state), scene.id);
                if !matches!(self.tool, Tool::Spray | Tool::Line | Tool::Rectangle) {
                    self.choose(Tool::Draw, scene)?;
                }
            }
            ToolAction::SetAngle(angle) => {
                self.stamp.iter_mut().for_each(|stamp| stamp.pose(angle, scene))
            }
            ToolAction::PickUp(preset) => {
                let piece = Piece::of(&preset.pattern.universe(MemoryLimit::DEFAULT)?)?;
                self.pick_up(piece, Some(preset), scene)?
            }
            ToolAction::Hold(piece) => self.pick_up(piece, None, scene)?,
            ToolAction::SelectAll => {
                self.choose(Tool::Select, scene)?;
                self.selection = match world.area() {
                    _ if scene.is_open() => scene.now.census.area(),
                    whole if is_rolled(world) => {
                        Some(Area { corner: self.middle - whole.extent / 2, ..whole })
                    }
                    whole => Some(whole),
                };
            }
            ToolAction::Cut | ToolAction::Copy => {
                if let Some(selection) = self.selection {
                    self.clipboard = Some(Piece::cut_from(world, selection)?);
                }
                return Ok(erasure.filter(|_| matches!(action, ToolAction::Cut)));
            }
            ToolAction::Paste => {
                let cause =
                    "there is nothing to paste; copy some cells, a pattern's text or a rule";
                self.pick_up(self.clipboard.clone().ok_or(Problem::new(cause))?, None, scene)?;
            }
            ToolAction::Delete => return Ok(erasure),
            ToolAction::Turn(turn) => return self.turn(turn, scene),
            ToolAction::Cancel if self.dragging.is_some() => self.dragging = None,
            ToolAction::Cancel if self.tool == Tool::Stamp => self.choose(Tool::Draw, scene)?,
            ToolAction::Cancel => self.selection = None,
        }
        Ok(None)
    }

    fn choose(&mut self, tool: Tool, scene: &Scene) -> Result<(), Problem> {
        if tool == Tool::Stamp && !scene.is_2d() && self.figure.is_none() {
            self.figure = Some(Stamp3d::first_for(scene, self.presets)?);
        } else if tool == Tool::Stamp && scene.is_2d() && self.stamp.is_none() {
            let id = first_stamp(scene.family());
            let first = self.presets.iter().find(|preset| Some(preset.id) == id);
            let missing = Problem::new("there is nothing to stamp; select and copy some cells");
            self.act(ToolAction::PickUp(first.ok_or(missing)?), scene)?;
        }
        (self.tool, self.dragging) = (tool, None);
        self.selection.take_if(|_| !matches!(tool, Tool::Select | Tool::Pan));
        Ok(())
    }

    fn pick_up(
        &mut self,
        upright: Piece,
        preset: Option<&'static Preset>,
        scene: &Scene,
    ) -> Result<(), Problem> {
        let piece = upright.posed(0.0, &scene.now.world);
        piece.check_fits(&scene.now.world)?;
        self.stamp = Some(Stamp2d { piece, preset, angle: 0.0, upright });
        self.choose(Tool::Stamp, scene)
    }

    fn turn(&mut self, turn: Turn, scene: &Scene) -> Result<Option<Drawing>, Problem> {
        if self.board(scene).is_hexagonal && self.can(&ToolAction::Turn(turn)) {
            return Err(Problem::new(
                "hexagons can't be rotated or flipped, since a square's turns would change which of them touch",
            ));
        }
        if let (Tool::Stamp, Some(stamp)) = (self.tool, &mut self.stamp) {
            stamp.upright = stamp.upright.turned(turn)?;
            // A mirror reverses the angle.
            let mirrored = (-stamp.angle).rem_euclid(360.0);
            stamp.pose(if turn == Turn::Clockwise { stamp.angle } else { mirrored }, scene);
        }
        let Some(from) = self.selection else { return Ok(None) };
        let extent = piece::turned_extent(from.extent, turn);
        let room = scene.now.world.area().extent;
        if extent.cmpgt(room).any() {
            let (extent, room) = (words::extent(extent), words::extent(room));
            let cause = format!("turned, the selection would span {extent}, and not fit in {room}");
            return Err(Problem::new(cause));
        }
        // Rounding towards zero, so that four turns come back to the same place.
        let to = hold(from.corner + (from.extent - extent) / 2, extent, scene);
        (self.selection, self.dragging) = (Some(Area { corner: to, extent }), None);
        Ok(Some(Drawing::Move { from, to, turn: Some(turn) }))
    }
}
