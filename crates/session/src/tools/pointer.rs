//! Pressing, dragging and letting go with a tool. The pointer's cell may be outside the world.

use cellarium_engine::{Area, CellKind, Dab, Family};
use cellarium_formats::is_rolled;
use glam::I64Vec2;

use super::{Brush, Drawing, DrawingArea, Piece, Stamp2d, Tool, Toolbox, brush::Marks, hold};
use crate::Scene;

/// A drag under way.
#[derive(Clone)]
pub(super) enum Drag {
    Stroke { last: I64Vec2, state: u8 },
    Shape { from: I64Vec2 },
    Selecting { from: I64Vec2 },
    Moving { from: I64Vec2, piece: Piece },
}

/// What letting go, or a click, would do.
pub enum Preview {
    None,
    Marks(Vec<Area>),
    Cells { piece: Piece, at: I64Vec2 },
}

/// The cell of the world that a fine brush at `cell` touches.
fn brush_at(cell: I64Vec2, board: DrawingArea) -> Option<I64Vec2> {
    let (fine, cell) = (Brush::default(), board.local(cell));
    fine.cells(fine.line(cell, cell, board), board).first().map(|touched| touched.corner)
}

impl Toolbox {
    /// The button goes down on `cell`.
    pub fn press(&mut self, cell: I64Vec2, scene: &Scene, is_playing: bool) -> Option<Drawing> {
        let (board, world) = (self.board(scene), &scene.now.world);
        // As with a pencil in other editors, a click on a live cell takes it away.
        let toggles = match scene.cell_kind() {
            CellKind::States if world.formula().is_some() => false,
            CellKind::States => self.brush.width == 1 && !is_playing && world.is_at_hand(),
            CellKind::Scalar | CellKind::Colour | CellKind::Material => false,
        };
        let state = self.state(scene);
        let erases =
            || toggles && brush_at(cell, board).is_some_and(|under| world.get(under) == state);
        self.dragging = match self.tool {
            Tool::Draw if erases() => Some(Drag::Stroke { last: cell, state: 0 }),
            Tool::Draw | Tool::Spray => Some(Drag::Stroke { last: cell, state }),
            Tool::Erase => Some(Drag::Stroke { last: cell, state: 0 }),
            Tool::Line | Tool::Rectangle => Some(Drag::Shape { from: cell }),
            Tool::Select => match self.selection.filter(|selection| selection.contains(cell)) {
                Some(_) if !world.ask_for_cells() => None,
                Some(selection) => Piece::cut_from(world, selection)
                    .ok()
                    .map(|piece| Drag::Moving { from: cell, piece }),
                None => {
                    self.selection = None;
                    Some(Drag::Selecting { from: cell })
                }
            },
            Tool::Stamp => {
                let Preview::Cells { piece, at } = self.preview(cell, scene) else { return None };
                if self.stamp().is_some_and(|stamp| stamp.preset.is_none()) {
                    // A paste is laid down once, and stays selected so that it can be moved.
                    let area = Area { corner: at, extent: piece.extent };
                    let pasted = piece.check_fits(world).is_ok().then_some(area);
                    (self.tool, self.selection, self.stamp) = (Tool::Select, pasted, None);
                }
                return Some(Drawing::Place { piece, at });
            }
            Tool::Inspect | Tool::Pan => None,
        };
        self.stroke_to(cell, scene)
    }

    /// The pointer moves to `cell`.
    pub fn drag(&mut self, cell: I64Vec2, scene: &Scene) -> Option<Drawing> {
        match self.dragging {
            Some(Drag::Stroke { last, .. }) if last != cell => return self.stroke_to(cell, scene),
            // A click selects nothing.
            Some(Drag::Selecting { from }) if from != cell || self.selection.is_some() => {
                let [from, to] =
                    [from, cell].map(|corner| Area::of_cell(hold(corner, I64Vec2::ONE, scene)));
                let both = from.union(to);
                self.selection =
                    Some(Area { extent: both.extent.min(scene.now.world.area().extent), ..both });
            }
            _ => {}
        }
        None
    }

    /// What goes on being poured while the button is down.
    pub fn held_spout(&self, scene: &Scene) -> Option<Drawing> {
        let Some(Drag::Stroke { last, state }) = self.dragging else { return None };
        match scene.cell_kind() {
            CellKind::Material => self.painting(last, last, state, scene),
            CellKind::States | CellKind::Scalar | CellKind::Colour => None,
        }
    }

    /// The button comes up on `cell`.
    pub fn release(&mut self, cell: I64Vec2, scene: &Scene) -> Option<Drawing> {
        let preview = self.dragging.as_ref().map(|_| self.preview(cell, scene));
        match (self.dragging.take()?, preview?) {
            (Drag::Shape { from }, _) => self.painting(from, cell, self.state(scene), scene),
            (Drag::Moving { .. }, Preview::Cells { at, .. }) => {
                let from = self.selection.filter(|selection| selection.corner != at)?;
                self.selection = Some(Area { corner: at, ..from });
                Some(Drawing::Move { from, to: at, turn: None })
            }
            _ => None,
        }
    }

    /// Whether the brush has a soft edge.
    pub fn is_soft(&self, scene: &Scene) -> bool {
        scene.family() == Family::Continuous && self.tool != Tool::Spray
    }

    pub fn is_dragging(&self) -> bool {
        self.dragging.is_some()
    }

    /// What to show under a pointer at `cell`.
    pub fn preview(&self, cell: I64Vec2, scene: &Scene) -> Preview {
        let (board, brush) = (self.board(scene), self.brush);
        let (here, marks) = (board.local(cell), |marks| Preview::Marks(brush.cells(marks, board)));
        let held = |piece: &Piece, corner| Preview::Cells {
            piece: piece.clone(),
            at: hold(corner, piece.extent, scene),
        };
        match (&self.dragging, self.tool, self.selection, self.stamp()) {
            (Some(Drag::Shape { from }), ..) => marks(self.shape(brush, *from, cell, scene)),
            (Some(Drag::Moving { from, piece }), _, Some(selection), _) => {
                held(piece, selection.corner + (cell - *from))
            }
            (.., Some(Stamp2d { piece, .. })) => {
                let wraps = board.repeats && !is_rolled(&scene.now.world);
                let cell = if wraps { cell.rem_euclid(board.size.as_i64vec2()) } else { cell };
                held(piece, cell - piece.extent / 2)
            }
            (_, Tool::Spray, ..) => marks(brush.nozzle().line(here, here, board)),
            (_, Tool::Rectangle, ..) => marks(brush.rectangle(here, here)),
            (_, Tool::Draw | Tool::Erase | Tool::Line, ..) => marks(brush.line(here, here, board)),
            _ => Preview::None,
        }
    }

    /// The cells that the tool marks between two cells.
    fn shape(&self, brush: Brush, from: I64Vec2, to: I64Vec2, scene: &Scene) -> Marks {
        let board = self.board(scene);
        let (from, to) = (board.local(from), board.local(to));
        match self.tool {
            Tool::Rectangle => brush.rectangle(from, to),
            Tool::Spray => brush.spray(from, to, board),
            _ => brush.line(from, to, board),
        }
    }

    fn stroke_to(&mut self, cell: I64Vec2, scene: &Scene) -> Option<Drawing> {
        let Some(Drag::Stroke { last, state }) = self.dragging else { return None };
        self.dragging = Some(Drag::Stroke { last: cell, state });
        self.painting(last, cell, state, scene)
    }

    /// Gives `state` to the cells that the tool marks. A soft brush marks only its own path.
    fn painting(&self, from: I64Vec2, to: I64Vec2, state: u8, scene: &Scene) -> Option<Drawing> {
        let is_soft = self.is_soft(scene);
        let brush = if is_soft { Brush { width: 1, ..self.brush } } else { self.brush };
        let boxes = brush.cells(self.shape(brush, from, to, scene), self.board(scene));
        let regions =
            || boxes.iter().filter_map(|area| area.within(scene.now.world.size()?)).collect();
        match scene.family() {
            _ if boxes.is_empty() => None,
            Family::Elements => self.pouring(regions(), scene),
            Family::Formula => {
                Some(self.inking(regions(), state == 0, scene.now.world.rule().as_formula()?))
            }
            Family::Continuous if is_soft => {
                let radius = self.brush.width as f32 / 2.0;
                let dab = Dab { radius, value: (state > 0).then_some(self.strength) };
                Some(Drawing::Dab { path: boxes, dab })
            }
            Family::Continuous | Family::LifeLike => Some(Drawing::Paint { boxes, state }),
        }
    }
}
