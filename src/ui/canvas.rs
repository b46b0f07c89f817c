//! Brings the pointer to the drawing tools, and shows over the tiles what they hold.

use bevy::math::{I64Vec2, UVec3, Vec2, Vec3Swizzles};
use bevy_egui::egui::{
    self, Color32, ColorImage, Context, CursorIcon, Event, LayerId, Mesh, Order, Painter,
    PointerButton, Popup, Pos2, Shape, Stroke, TextureHandle, TextureOptions, epaint::Vertex, pos2,
};
use cellarium_engine::{Area, Dimensions, Plane, Size};
use cellarium_formats::{Tiles, is_quilt};
use cellarium_gpu::Tiling;
use cellarium_session::{
    Command, Edit, Gesture, Scene,
    tools::{Piece, PieceCells, Preview, Tool, Toolbox},
};

use super::theme;
use crate::{simulation::Simulation, view::camera::Rig};

/// The longest side of the picture of what a tool holds. Larger pieces are shrunk.
const GHOST_SIDE: i64 = 512;

/// Maps between cells and points in the window.
pub(super) struct Projection {
    tiling: Tiling,
    /// The camera's origin, and where that is in the window.
    origin: (I64Vec2, Pos2),
    points_a_cell: f32,
    painter: Painter,
}

impl Projection {
    pub(super) fn new(context: &Context, scene: &Scene, rig: &Rig) -> Self {
        let (window, lens, pose) = (context.viewport_rect().size(), rig.lens(), rig.pose());
        let points_a_cell = lens.focal_length() * window.y / pose.distance;
        let point = lens.centre * Vec2::new(window.x, window.y) - pose.target.xy() * points_a_cell;
        let origin = (pose.origin, pos2(point.x, point.y));
        let painter = context.layer_painter(LayerId::background());
        Self { tiling: Tiling::of(&scene.now.world), origin, points_a_cell, painter }
    }

    /// Where the place `offset` from the corner of `cell` is.
    fn point_of(&self, cell: I64Vec2, offset: Vec2) -> Pos2 {
        let point =
            self.tiling.to_plane((cell - self.origin.0).as_vec2() + offset) * self.points_a_cell;
        self.origin.1 + egui::vec2(point.x, point.y)
    }

    pub(super) fn cell_at(&self, point: Pos2) -> I64Vec2 {
        let point = (point - self.origin.1) / self.points_a_cell;
        let cell = self.origin.0.saturating_add(self.tiling.cell_at(Vec2::new(point.x, point.y)));
        cell.clamp(Plane::WHOLE.corner, Plane::WHOLE.end() - 1)
    }

    /// The corners of `cells`, clockwise from the top left. The box is at least a point wide.
    fn corners(&self, cells: Area) -> [Pos2; 4] {
        let extent = cells.extent.as_vec2().max(Vec2::splat(1.0 / self.points_a_cell));
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
            .map(|corner| self.point_of(cells.corner, corner * extent))
    }

    /// Draws a line around `cells`.
    pub(super) fn outline(&self, cells: Area, width: f32) {
        for stroke in
            [Stroke::new(width + 2.0, theme::DARK.well), Stroke::new(width, theme::DARK.text)]
        {
            self.painter.add(Shape::closed_line(self.corners(cells).to_vec(), stroke));
        }
    }

    /// Draws a ring in one cell.
    pub(super) fn light(&self, cell: I64Vec2, colour: Color32) {
        let radius = (0.42 * self.points_a_cell).max(1.0);
        let middle = self.point_of(cell, Vec2::splat(0.5));
        self.painter.circle_stroke(middle, radius, (4.0, theme::DARK.well.gamma_multiply(0.6)));
        self.painter.circle_stroke(middle, radius, (2.0, colour));
    }

    /// Draws faintly, in a ring around the world, the cells that those on its edges have for neighbours.
    pub(super) fn show_beyond_seams(&self, scene: &Scene) {
        let Some(world) =
            scene.now.world.finite().filter(|_| shows_seams(scene) && self.points_a_cell >= 5.0)
        else {
            return;
        };
        let (window, whole) = (self.painter.ctx().viewport_rect(), scene.now.world.area());
        let corners =
            [window.left_top(), window.right_top(), window.left_bottom(), window.right_bottom()];
        let seen =
            corners.map(|it| Area::of_cell(self.cell_at(it))).into_iter().reduce(Area::union);
        let ring = whole.widened(1);
        let [row, column] = [ring.extent.with_y(1), whole.extent.with_x(1)];
        let strips = [
            (ring.corner, row),
            (ring.end() - row, row),
            (-I64Vec2::X, column),
            (whole.end().with_y(0), column),
        ];
        for (corner, extent) in strips {
            for place in (Area { corner, extent }).intersection(seen.unwrap_or(ring)).cells() {
                if !scene.ask_for_cells() {
                    return;
                }
                let original = world.boundary().resolve(place.extend(0), world.size());
                let colour = match original.map(|cell| world.cells().get(cell)) {
                    None => continue,
                    Some(0) => theme::DARK.text.gamma_multiply(0.05),
                    Some(1) => theme::DARK.text.gamma_multiply(0.3),
                    Some(_) => theme::DARK.text.gamma_multiply(0.12),
                };
                let tile = egui::Rect::from_center_size(
                    self.point_of(place, Vec2::splat(0.5)),
                    egui::Vec2::splat(0.84 * self.points_a_cell),
                );
                let is_round = self.tiling.is_hexagonal() || scene.appearance.tiles == Tiles::Discs;
                self.painter.rect_filled(tile, if is_round { tile.width() } else { 0.0 }, colour);
            }
        }
    }

    fn add_box(&self, mesh: &mut Mesh, cells: Area, color: Color32) {
        let first = mesh.vertices.len() as u32;
        let is_textured = mesh.texture_id != egui::TextureId::default();
        let corners = [pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)];
        let uvs = corners.map(|corner| if is_textured { corner } else { egui::epaint::WHITE_UV });
        let vertices = self.corners(cells).into_iter().zip(uvs);
        mesh.vertices.extend(vertices.map(|(pos, uv)| Vertex { pos, uv, color }));
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
}

#[derive(Default)]
pub(super) struct Canvas {
    /// Each press of the button is a gesture, even if several fall in one frame.
    stroke: u64,
    ghost: Option<(PieceCells, TextureHandle)>,
}

/// Whether the cells beyond its edges are drawn, so that it needs room for them.
pub(super) fn shows_seams(scene: &Scene) -> bool {
    let world = &scene.now.world;
    scene.is_canvas()
        && world.finite().is_some()
        && scene.appearance.stage
        && !is_quilt(world.boundary(), &scene.appearance)
}

pub(super) fn is_over_world(context: &Context, point: Pos2) -> bool {
    context.layer_id_at(point).is_none_or(|layer| layer.order == Order::Background)
        && context.memory(|memory| memory.top_modal_layer().is_none())
        && !Popup::is_any_open(context)
}

impl Canvas {
    /// Works `tools` with every movement since the last frame, so that a fast curve stays a curve.
    pub(super) fn read(
        &mut self,
        projection: &Projection,
        tools: &mut Toolbox,
        simulation: &Simulation,
    ) -> Vec<Command> {
        let context = projection.painter.ctx();
        let (scene, mut commands) = (simulation.scene(), Vec::new());
        // A selection may be lifted at any moment.
        if tools.selection().is_some() {
            scene.ask_for_cells();
        }
        let draw = |drawing, stroke| Command::Adjust(Edit::Draw(drawing), Gesture::Stroke(stroke));
        for event in context.input(|input| input.events.clone()) {
            let drawing = match event {
                Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. } => {
                    if !pressed {
                        tools.release(projection.cell_at(pos), scene)
                    } else if is_over_world(context, pos) {
                        self.stroke += 1;
                        tools.press(projection.cell_at(pos), scene, simulation.is_playing())
                    } else {
                        None
                    }
                }
                Event::PointerMoved(pos) => tools.drag(projection.cell_at(pos), scene),
                _ => None,
            };
            commands.extend(drawing.map(|drawing| draw(drawing, self.stroke)));
        }
        commands
    }

    pub(super) fn gesture(&self) -> Gesture {
        Gesture::Stroke(self.stroke)
    }

    pub(super) fn show(&mut self, projection: &Projection, tools: &Toolbox, scene: &Scene) {
        let (painter, context) = (&projection.painter, projection.painter.ctx());
        if let Some(selection) = tools.selection() {
            let mut tint = Mesh::default();
            projection.add_box(&mut tint, selection, theme::DARK.data.gamma_multiply(0.16));
            painter.add(tint);
            projection.outline(selection, 1.0);
        }
        let is_aimed = |&point: &Pos2| tools.is_dragging() || is_over_world(context, point);
        let Some(pointer) = context.pointer_hover_pos().filter(is_aimed) else { return };
        let cell = projection.cell_at(pointer);
        let is_selected = tools.selection().is_some_and(|selection| selection.contains(cell));
        context.set_cursor_icon(match tools.tool() {
            Tool::Pan => CursorIcon::Grab,
            Tool::Select if is_selected => CursorIcon::Move,
            _ => CursorIcon::Crosshair,
        });
        let drags_shape =
            tools.is_dragging() && matches!(tools.tool(), Tool::Line | Tool::Rectangle);
        match tools.preview(cell, scene) {
            Preview::None => {}
            Preview::Marks(_) if tools.is_soft(scene) && !drags_shape => {
                let radius = tools.brush().width as f32 / 2.0 * projection.points_a_cell;
                ring(painter, projection.point_of(cell, Vec2::splat(0.5)), radius);
            }
            Preview::Marks(boxes) => {
                let colour =
                    if tools.tool() == Tool::Erase { theme::DARK.wrong } else { theme::DARK.text };
                // On a quilt, the marks show on the repeat that the pointer is over.
                let (board, mut mesh) = (tools.board(scene), Mesh::default());
                let repeat = board.repeats.then(|| cell - cell.rem_euclid(board.size.as_i64vec2()));
                for cells in boxes {
                    let cells = cells.moved(repeat.unwrap_or_default());
                    projection.add_box(&mut mesh, cells, colour.gamma_multiply(0.35));
                }
                painter.add(mesh);
            }
            Preview::Cells { piece, at } => {
                let place = Area { corner: at, extent: piece.extent };
                self.ghost.take_if(|(pictured, _)| !pictured.is_shared_with(&piece.cells));
                let load =
                    || context.load_texture("ghost", picture_of(&piece), TextureOptions::NEAREST);
                let (_, texture) = self.ghost.get_or_insert_with(|| (piece.cells.clone(), load()));
                let mut mesh = Mesh::with_texture(texture.id());
                projection.add_box(&mut mesh, place, theme::DARK.text.gamma_multiply(0.6));
                painter.add(mesh);
                projection.outline(place, 1.0);
            }
        }
    }
}

/// The outline of a round brush.
pub(super) fn ring(painter: &Painter, middle: Pos2, radius: f32) {
    painter.circle_stroke(middle, radius.max(2.0), (3.0, theme::DARK.well.gamma_multiply(0.5)));
    painter.circle_stroke(middle, radius.max(2.0), (1.0, theme::DARK.text));
}

fn picture_of(piece: &Piece) -> ColorImage {
    let shrink = i64::BITS - ((piece.extent.max_element() - 1) / GHOST_SIDE).leading_zeros();
    let extent = (((piece.extent - 1) >> shrink) + 1).as_uvec2();
    let size = Size::clamped(extent.extend(1), Dimensions::Two);
    let paint = |colour_at: &dyn Fn(UVec3) -> Color32| {
        let pixels = size.region().cells().map(colour_at).collect();
        ColorImage::new([extent.x as usize, extent.y as usize], pixels)
    };
    match &piece.cells {
        PieceCells::States(cells) => {
            let cells = cells.to_grid(I64Vec2::ZERO, size, shrink);
            paint(&|pixel| match cells.get(pixel) {
                0 => Color32::TRANSPARENT,
                1 => Color32::WHITE,
                _ => Color32::GRAY,
            })
        }
        PieceCells::Grains(cells, table) => {
            paint(&|pixel| super::rule::colour_of(cells.get(pixel << shrink).stuff(), table))
        }
        PieceCells::Channels(world) => {
            let kinds = world.cells().kinds().iter().enumerate();
            let channels: Vec<_> =
                kinds.map(|(at, kind)| (world.cells().reader(at), kind.rest())).collect();
            let stir = |cell| {
                channels.iter().map(|(read, rest)| (read(cell) - rest).abs()).fold(0.0, f32::max)
            };
            paint(&|pixel| Color32::WHITE.gamma_multiply(stir(pixel << shrink).min(1.0).sqrt()))
        }
        PieceCells::Values(cells, _) => {
            paint(&|pixel| Color32::WHITE.gamma_multiply(cells.get(pixel << shrink).sqrt()))
        }
    }
}
