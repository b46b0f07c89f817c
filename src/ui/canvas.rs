//! Brings the pointer to the drawing tools, and shows over the tiles what they hold.

use std::sync::Arc;

use bevy::math::{IVec2, UVec2, UVec3, Vec2, Vec3Swizzles};
use bevy_egui::egui::{
    self, Color32, ColorImage, Context, CursorIcon, Event, LayerId, Mesh, Order, Painter,
    PointerButton, Popup, Pos2, Shape, Stroke, TextureHandle, TextureOptions, epaint::Vertex, pos2,
};
use cellarium_engine::{Grid, Region, World};

use super::theme;
use crate::{
    simulation::{Action, Edit, Gesture, Scene, Simulation},
    tools::{Board, Preview, Tool, Toolbox},
    view::{camera::Rig, tiles},
};

/// The longest side of the picture of what a tool holds. Larger pieces are sampled.
const GHOST_SIDE: u32 = 512;
/// A pointer further off than this many cells is taken to be only that far.
const REACH: i32 = 1 << 17;

/// Between the cells and the window.
pub(super) struct Projection<'a> {
    world: &'a World,
    /// Where the origin of the plane is in the window.
    origin: Pos2,
    points_a_cell: f32,
}

impl<'a> Projection<'a> {
    pub(super) fn new(context: &Context, scene: &'a Scene, rig: &Rig) -> Self {
        let (window, lens, pose) = (context.viewport_rect().size(), rig.lens(), rig.pose());
        let points_a_cell = lens.focal_length() * window.y / pose.distance;
        let origin = lens.centre * Vec2::new(window.x, window.y) - pose.target.xy() * points_a_cell;
        Self { world: &scene.now.world, origin: pos2(origin.x, origin.y), points_a_cell }
    }

    pub(super) fn point_of(&self, place: Vec2) -> Pos2 {
        let point = tiles::to_plane(self.world, place) * self.points_a_cell;
        self.origin + egui::vec2(point.x, point.y)
    }

    fn cell_at(&self, point: Pos2) -> IVec2 {
        let point = (point - self.origin) / self.points_a_cell;
        tiles::cell_at(self.world, Vec2::new(point.x, point.y))
            .clamp(IVec2::splat(-REACH), IVec2::splat(REACH))
    }

    /// The corners of `cells`, clockwise from the top left. They are never too near to be seen.
    fn corners(&self, cells: Region) -> [Pos2; 4] {
        let extent = cells.extent.xy().as_vec2().max(Vec2::splat(1.0 / self.points_a_cell));
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
            .map(|corner| self.point_of(cells.corner.xy().as_vec2() + corner * extent))
    }

    fn outline(&self, painter: &Painter, cells: Region, width: f32) {
        for stroke in [Stroke::new(width + 2.0, theme::WELL), Stroke::new(width, theme::TEXT)] {
            painter.add(Shape::closed_line(self.corners(cells).to_vec(), stroke));
        }
    }

    /// Points at one cell.
    pub(super) fn mark(&self, context: &Context, cell: UVec3) {
        self.outline(&context.layer_painter(LayerId::background()), Region::of_cell(cell), 3.0);
    }

    fn add_box(&self, mesh: &mut Mesh, cells: Region, color: Color32) {
        let (first, is_textured) =
            (mesh.vertices.len() as u32, mesh.texture_id != egui::TextureId::default());
        let corners = [pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)];
        let uvs = corners.map(|corner| if is_textured { corner } else { egui::epaint::WHITE_UV });
        mesh.vertices.extend(self.corners(cells).into_iter().zip(uvs).map(|(pos, uv)| Vertex {
            pos,
            uv,
            color,
        }));
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
}

#[derive(Default)]
pub(super) struct Canvas {
    /// Each press of the button is a gesture, even if several fall in one frame.
    stroke: u64,
    ghost: Option<(Arc<Grid>, TextureHandle)>,
}

fn is_over_world(context: &Context, point: Pos2) -> bool {
    context.layer_id_at(point).is_none_or(|layer| layer.order == Order::Background)
        && context.memory(|memory| memory.top_modal_layer().is_none())
        && !Popup::is_any_open(context)
}

impl Canvas {
    /// Works `tools` with every movement since the last frame, so that a fast curve stays a curve.
    pub(super) fn read(
        &mut self,
        context: &Context,
        projection: &Projection,
        tools: &mut Toolbox,
        simulation: &Simulation,
    ) -> Vec<Action> {
        let (scene, mut actions) = (simulation.scene(), Vec::new());
        for event in context.input(|input| input.events.clone()) {
            let drawing = match event {
                Event::PointerButton {
                    pos, button: PointerButton::Primary, pressed: true, ..
                } if is_over_world(context, pos) => {
                    self.stroke += 1;
                    tools.press(projection.cell_at(pos), scene, simulation.is_playing())
                }
                Event::PointerButton {
                    pos,
                    button: PointerButton::Primary,
                    pressed: false,
                    ..
                } => tools.release(projection.cell_at(pos), scene),
                Event::PointerMoved(pos) => tools.drag(projection.cell_at(pos), scene),
                _ => None,
            };
            actions.extend(
                drawing.map(|drawing| {
                    Action::Adjust(Edit::Draw(drawing), Gesture::Stroke(self.stroke))
                }),
            );
        }
        actions
    }

    pub(super) fn show(
        &mut self,
        context: &Context,
        projection: &Projection,
        tools: &Toolbox,
        scene: &Scene,
    ) {
        let painter = context.layer_painter(LayerId::background());
        if let Some(selection) = tools.selection() {
            let mut tint = Mesh::default();
            projection.add_box(&mut tint, selection, theme::DATA.gamma_multiply(0.16));
            painter.add(tint);
            projection.outline(&painter, selection, 1.0);
        }
        let pointer = context
            .pointer_hover_pos()
            .filter(|&point| tools.is_dragging() || is_over_world(context, point));
        let Some(cell) = pointer.map(|point| projection.cell_at(point)) else { return };
        context.set_cursor_icon(match tools.tool() {
            Tool::Pan => CursorIcon::Grab,
            Tool::Select if tools.is_on_selection(cell) => CursorIcon::Move,
            _ => CursorIcon::Crosshair,
        });
        match tools.preview(cell, scene) {
            Preview::None => {}
            Preview::Marks(boxes) => {
                let colour = if tools.tool() == Tool::Erase { theme::WRONG } else { theme::TEXT }
                    .gamma_multiply(0.35);
                // On a quilt, the marks show on the repeat that the pointer is over.
                let board = Board::of(scene);
                let repeat = if board.repeats {
                    cell.div_euclid(board.size) * board.size
                } else {
                    IVec2::ZERO
                };
                let mut mesh = Mesh::default();
                boxes.into_iter().for_each(|cells| projection.add_box(&mut mesh, cells, colour));
                mesh.translate(
                    projection.point_of(repeat.as_vec2()) - projection.point_of(Vec2::ZERO),
                );
                painter.add(mesh);
            }
            Preview::Cells { cells, at } => {
                let place = Region { corner: at, extent: cells.size().extent() };
                self.ghost.take_if(|(pictured, _)| !Arc::ptr_eq(pictured, &cells));
                let (_, texture) = self.ghost.get_or_insert_with(|| {
                    (
                        cells.clone(),
                        context.load_texture("ghost", picture_of(&cells), TextureOptions::NEAREST),
                    )
                });
                let mut mesh = Mesh::with_texture(texture.id());
                projection.add_box(&mut mesh, place, theme::TEXT.gamma_multiply(0.6));
                painter.add(mesh);
                projection.outline(&painter, place, 1.0);
            }
        }
    }
}

fn picture_of(cells: &Grid) -> ColorImage {
    let extent = cells.size().extent().xy();
    let size = extent.min(UVec2::splat(GHOST_SIDE));
    let pixels = Region { corner: UVec3::ZERO, extent: size.extend(1) }.cells().map(|pixel| {
        match cells.get((pixel.xy() * extent / size).extend(0)) {
            0 => Color32::TRANSPARENT,
            1 => Color32::WHITE,
            _ => Color32::GRAY,
        }
    });
    ColorImage::new([size.x as usize, size.y as usize], pixels.collect())
}
