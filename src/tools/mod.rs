//! What the pointer does to a 2D world. This knows cells, and nothing of pixels or panels.

mod brush;
mod drawing;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy::math::{IVec2, UVec3, Vec3Swizzles};
use cellarium_engine::{Census, Grid, MemoryLimit, Region, Turn};

pub(crate) use self::{
    brush::{Board, Brush, Symmetry},
    drawing::Drawing,
};
use crate::{
    presets::{self, Preset},
    problem::Problem,
    simulation::Scene,
    view::tiles,
};

/// What the stamp holds until something else is picked.
const FIRST_STAMP: &str = "glider";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    #[default]
    Draw,
    Erase,
    Spray,
    Line,
    Rectangle,
    Select,
    Stamp,
    Pan,
}

/// What a key or a button asks of the tools.
#[derive(Clone, Debug)]
pub(crate) enum ToolAction {
    Choose(Tool),
    SetBrush(Brush),
    Widen(i32),
    PickUp(&'static Preset),
    SelectAll,
    Cut,
    Copy,
    Paste,
    Delete,
    /// Turns what the stamp holds, or else the selection.
    Turn(Turn),
    /// Lets go of the drag, the paste or the selection.
    Cancel,
}

/// Cells that follow the pointer.
#[derive(Clone)]
pub(crate) struct Cutting {
    pub(crate) cells: Arc<Grid>,
    /// The preset that they came from, unless they were copied.
    pub(crate) preset: Option<&'static Preset>,
}

/// A drag under way.
#[derive(Clone)]
enum Grip {
    Stroke { last: IVec2, state: u8 },
    Shape { from: IVec2 },
    Selecting { from: IVec2 },
    Moving { from: IVec2, cells: Arc<Grid> },
}

/// What letting go, or a click, would do.
pub(crate) enum Preview {
    None,
    Marks(Vec<Region>),
    Cells { cells: Arc<Grid>, at: UVec3 },
}

/// The chosen tool, and all that it holds.
#[derive(Default)]
pub(crate) struct Toolbox {
    tool: Tool,
    brush: Brush,
    selection: Option<Region>,
    stamp: Option<Cutting>,
    clipboard: Option<Cutting>,
    grip: Option<Grip>,
    /// The scene that the selection was made in.
    staging: u64,
}

impl Board {
    pub(crate) fn of(scene: &Scene) -> Self {
        let world = &scene.now.world;
        Self {
            size: world.size().extent().xy().as_ivec2(),
            is_hexagonal: tiles::is_hexagonal(world),
            repeats: tiles::is_quilt(world, &scene.appearance),
        }
    }
}

impl Cutting {
    fn of(preset: &'static Preset) -> Result<Self, Problem> {
        let world = preset.pattern.world(MemoryLimit::DEFAULT)?;
        let bounds = Census::of(world.cells()).bounds().unwrap_or(world.size().region());
        Ok(Self { cells: Arc::new(world.cells().cut_out(bounds)), preset: Some(preset) })
    }
}

impl Toolbox {
    pub(crate) fn tool(&self) -> Tool {
        self.tool
    }

    pub(crate) fn brush(&self) -> Brush {
        self.brush
    }

    pub(crate) fn selection(&self) -> Option<Region> {
        self.selection
    }

    /// What the stamp holds, while it is the tool.
    pub(crate) fn stamp(&self) -> Option<&Cutting> {
        self.stamp.as_ref().filter(|_| self.tool == Tool::Stamp)
    }

    /// Whether `action` would do anything now.
    pub(crate) fn can(&self, action: &ToolAction) -> bool {
        match action {
            ToolAction::Cut | ToolAction::Copy | ToolAction::Delete => self.selection.is_some(),
            ToolAction::Turn(_) => self.selection.is_some() || self.stamp().is_some(),
            ToolAction::Paste => self.clipboard.is_some(),
            _ => true,
        }
    }

    /// Lets go of whatever belonged to another world.
    pub(crate) fn follow(&mut self, scene: &Scene) {
        if std::mem::replace(&mut self.staging, scene.staging) != scene.staging
            || !scene.is_canvas()
        {
            (self.selection, self.grip) = (None, None);
        }
    }

    pub(crate) fn act(
        &mut self,
        action: ToolAction,
        scene: &Scene,
    ) -> Result<Option<Drawing>, Problem> {
        let world = &scene.now.world;
        let erasure =
            self.selection.map(|selection| Drawing::Paint { boxes: vec![selection], state: 0 });
        match action {
            ToolAction::Choose(tool) => self.choose(tool)?,
            ToolAction::SetBrush(brush) => self.brush = brush,
            ToolAction::Widen(by) => {
                self.brush.width =
                    self.brush.width.saturating_add_signed(by).clamp(1, Brush::WIDEST)
            }
            ToolAction::PickUp(preset) => self.pick_up(Cutting::of(preset)?, scene)?,
            ToolAction::SelectAll => {
                self.choose(Tool::Select)?;
                self.selection = Some(world.size().region());
            }
            ToolAction::Cut | ToolAction::Copy => {
                let copy = |selection| Cutting {
                    cells: Arc::new(world.cells().cut_out(selection)),
                    preset: None,
                };
                self.clipboard = self.selection.map(copy).or(self.clipboard.take());
                return Ok(erasure.filter(|_| matches!(action, ToolAction::Cut)));
            }
            ToolAction::Paste => {
                let copied = self.clipboard.clone();
                self.pick_up(
                    copied.ok_or(Problem::new(
                        "there is nothing to paste; select some cells and copy them",
                    ))?,
                    scene,
                )?;
            }
            ToolAction::Delete => return Ok(erasure),
            ToolAction::Turn(turn) => return self.turn(turn, scene),
            ToolAction::Cancel if self.grip.is_some() => self.grip = None,
            ToolAction::Cancel if self.tool == Tool::Stamp => self.choose(Tool::Draw)?,
            ToolAction::Cancel => self.selection = None,
        }
        Ok(None)
    }

    fn choose(&mut self, tool: Tool) -> Result<(), Problem> {
        (self.tool, self.grip) = (tool, None);
        self.selection.take_if(|_| !matches!(tool, Tool::Select | Tool::Pan));
        if tool == Tool::Stamp && self.stamp.is_none() {
            self.stamp = presets::find(FIRST_STAMP).map(Cutting::of).transpose()?;
        }
        Ok(())
    }

    fn pick_up(&mut self, cutting: Cutting, scene: &Scene) -> Result<(), Problem> {
        drawing::check_fits(&cutting.cells, &scene.now.world)?;
        self.stamp = Some(cutting);
        self.choose(Tool::Stamp)
    }

    fn turn(&mut self, turn: Turn, scene: &Scene) -> Result<Option<Drawing>, Problem> {
        if let (Tool::Stamp, Some(stamp)) = (self.tool, &mut self.stamp) {
            stamp.cells = Arc::new(stamp.cells.turned(turn));
        }
        let Some(from) = self.selection else { return Ok(None) };
        let extent = if turn == Turn::Clockwise { from.extent.yxz() } else { from.extent };
        let size = scene.now.world.size();
        if size.centre(extent).is_none() {
            return Err(Problem::new(format!(
                "turned, the selection would span {}x{}, and not fit in {size}",
                extent.x, extent.y
            )));
        }
        // Rounding towards zero, so that four turns come back to the same place.
        let corner = from.corner.xy().as_ivec2()
            + (from.extent.xy().as_ivec2() - extent.xy().as_ivec2()) / 2;
        let to = Board::of(scene).hold(corner, extent);
        (self.selection, self.grip) = (Some(Region { corner: to, extent }), None);
        Ok(Some(Drawing::Move { from, to, turn: Some(turn) }))
    }

    /// The button goes down on `cell`, which may be off the board.
    pub(crate) fn press(
        &mut self,
        cell: IVec2,
        scene: &Scene,
        is_playing: bool,
    ) -> Option<Drawing> {
        let (board, cells) = (Board::of(scene), scene.now.world.cells());
        let under = Self::brush_at(cell, board).filter(|_| self.brush.width == 1 && !is_playing);
        self.grip = match self.tool {
            // As with a pencil in other editors, a click on a live cell takes it away.
            Tool::Draw => Some(Grip::Stroke {
                last: cell,
                state: under.is_none_or(|under| cells.get(under) != 1).into(),
            }),
            Tool::Erase | Tool::Spray => {
                Some(Grip::Stroke { last: cell, state: (self.tool == Tool::Spray).into() })
            }
            Tool::Line | Tool::Rectangle => Some(Grip::Shape { from: cell }),
            Tool::Select => Some(match self.selection.filter(|_| self.is_on_selection(cell)) {
                Some(selection) => {
                    Grip::Moving { from: cell, cells: Arc::new(cells.cut_out(selection)) }
                }
                None => {
                    self.selection = None;
                    Grip::Selecting { from: cell }
                }
            }),
            Tool::Stamp => {
                let Preview::Cells { cells, at } = self.preview(cell, scene) else { return None };
                if self.stamp().is_some_and(|stamp| stamp.preset.is_none()) {
                    // A paste is laid down once, and stays selected so that it can be moved.
                    let pasted = Region { corner: at, extent: cells.size().extent() };
                    let fits = drawing::check_fits(&cells, &scene.now.world).is_ok();
                    (self.tool, self.selection, self.stamp) =
                        (Tool::Select, fits.then_some(pasted), None);
                }
                return Some(Drawing::Place { cells, at });
            }
            Tool::Pan => None,
        };
        self.stroke_to(cell, board)
    }

    /// The pointer moves to `cell`.
    pub(crate) fn drag(&mut self, cell: IVec2, scene: &Scene) -> Option<Drawing> {
        let board = Board::of(scene);
        match self.grip {
            Some(Grip::Stroke { last, .. }) if last != cell => return self.stroke_to(cell, board),
            // A click selects nothing.
            Some(Grip::Selecting { from }) if from != cell || self.selection.is_some() => {
                let [from, to] = [from, cell].map(|corner| Region::of_cell(board.nearest(corner)));
                self.selection = Some(from.union(to));
            }
            _ => {}
        }
        None
    }

    /// The button comes up on `cell`.
    pub(crate) fn release(&mut self, cell: IVec2, scene: &Scene) -> Option<Drawing> {
        let preview = self.grip.as_ref().map(|_| self.preview(cell, scene));
        match (self.grip.take()?, preview?) {
            (Grip::Shape { .. }, Preview::Marks(boxes)) if !boxes.is_empty() => {
                Some(Drawing::Paint { boxes, state: 1 })
            }
            (Grip::Moving { .. }, Preview::Cells { at, .. }) => {
                let from = self.selection.filter(|selection| selection.corner != at)?;
                self.selection = Some(Region { corner: at, ..from });
                Some(Drawing::Move { from, to: at, turn: None })
            }
            _ => None,
        }
    }

    pub(crate) fn is_dragging(&self) -> bool {
        self.grip.is_some()
    }

    pub(crate) fn is_on_selection(&self, cell: IVec2) -> bool {
        cell.min_element() >= 0
            && self.selection.is_some_and(|selection| selection.contains(cell.as_uvec2().extend(0)))
    }

    /// What to show under a pointer at `cell`.
    pub(crate) fn preview(&self, cell: IVec2, scene: &Scene) -> Preview {
        let (board, brush) = (Board::of(scene), self.brush);
        let marks = |marks| Preview::Marks(brush.cells(marks, board));
        match (&self.grip, self.tool, self.selection, self.stamp()) {
            (Some(Grip::Shape { from }), Tool::Rectangle, ..) => {
                marks(brush.rectangle(*from, cell))
            }
            (Some(Grip::Shape { from }), ..) => marks(brush.line(*from, cell)),
            (Some(Grip::Moving { from, cells }), _, Some(selection), _) => {
                let corner = selection.corner.xy().as_ivec2() + cell - *from;
                Preview::Cells { cells: cells.clone(), at: board.hold(corner, selection.extent) }
            }
            (.., Some(Cutting { cells, .. })) => {
                let cell = if board.repeats { cell.rem_euclid(board.size) } else { cell };
                let extent = cells.size().extent();
                Preview::Cells {
                    cells: cells.clone(),
                    at: board.hold(cell - extent.xy().as_ivec2() / 2, extent),
                }
            }
            (_, Tool::Spray, ..) => marks(brush.nozzle().line(cell, cell)),
            (_, Tool::Rectangle, ..) => marks(brush.rectangle(cell, cell)),
            (_, Tool::Draw | Tool::Erase | Tool::Line, ..) => marks(brush.line(cell, cell)),
            _ => Preview::None,
        }
    }

    /// The cell of the board that a fine brush at `cell` touches.
    fn brush_at(cell: IVec2, board: Board) -> Option<UVec3> {
        let fine = Brush::default();
        fine.cells(fine.line(cell, cell), board).first().map(|touched| touched.corner)
    }

    fn stroke_to(&mut self, cell: IVec2, board: Board) -> Option<Drawing> {
        let Some(Grip::Stroke { last, state }) = &mut self.grip else { return None };
        let from = std::mem::replace(last, cell);
        let marks = if self.tool == Tool::Spray {
            self.brush.spray(from, cell)
        } else {
            self.brush.line(from, cell)
        };
        let boxes = self.brush.cells(marks, board);
        (!boxes.is_empty()).then_some(Drawing::Paint { boxes, state: *state })
    }
}
