//! The slicing plane's handle, and the layer that it lays open, shown flat.

use bevy::math::{IVec3, UVec3, Vec3};
use bevy_egui::egui::{
    Area, Color32, ColorImage, Context, CursorIcon, Id, Image, Pos2, Rect, Sense, Shape, Stroke,
    TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};
use cellarium_engine::{CellKind, CellView, Colour, Region, Size, Universe};
use cellarium_formats::Palette;
use cellarium_gpu::{Shot, plane_of};
use cellarium_session::{Edit, Scene, job::Job, tools::Tool};
use indicatif::HumanCount;

use super::{
    PanelContext, hint::HINT_HEIGHT, rule::colour_of, theme, widgets, wireframe::Wireframe,
};
use crate::{platform, view::aim::open_layer};

/// The most texels along a side of the flat picture. A wider layer is sampled.
const MOST_TEXELS: u32 = 192;
/// For each axis that is cut, those that run across and down the flat picture.
const FLAT_AXES: [[usize; 2]; 3] = [[2, 1], [0, 2], [0, 1]];
const HANDLE: f32 = 22.0;

/// One layer of a world.
#[derive(Clone, Copy, PartialEq)]
struct Layer {
    size: Size,
    /// The part of the world that the flat picture spans.
    spanned: Region,
    axis: usize,
    at: i32,
}

#[derive(Default)]
pub(super) struct Slicer {
    /// What the latest flat picture is of. It is made in the background, one at a time.
    pictured: Option<(Universe, Layer, Palette, Vec3)>,
    painting: Option<Job<ColorImage, ()>>,
    texture: Option<TextureHandle>,
    /// Where the plane was, from 0 to 1, as its handle was taken.
    taken_at: f32,
    last_drawn: Option<Pos2>,
    /// The cell of the flat picture that is under the pointer.
    pub(super) hovered: Option<IVec3>,
}

impl Layer {
    fn name(self, scene: &Scene) -> String {
        let Self { size, axis, at, .. } = self;
        let Some(span) = scene.past_span().filter(|_| axis == 1) else {
            return format!(" Layer {} = {at}", ["x", "y", "z"][axis]);
        };
        let height = size.extent().y - 1 - at as u32;
        format!(" Generation {}", HumanCount(span.start().saturating_add(height.into())))
    }

    fn extent(self) -> Vec2 {
        FLAT_AXES[self.axis].map(|axis| self.spanned.extent[axis] as f32).into()
    }

    /// The cell at a `share` of the flat picture's width and height. Seen from above, far is up.
    fn cell(self, share: Vec2) -> IVec3 {
        let share = if self.axis == 1 { vec2(share.x, 1.0 - share.y) } else { share };
        let (mut cell, extent) = (IVec3::splat(self.at), self.extent());
        for (flat, axis) in FLAT_AXES[self.axis].into_iter().enumerate() {
            let offset = (share[flat] * extent[flat]).clamp(0.0, extent[flat] - 1.0);
            cell[axis] = offset as i32 + self.spanned.corner[axis] as i32;
        }
        cell
    }

    fn picture(self, shot: &Shot) -> ColorImage {
        let colours = shot.appearance.palette().colours();
        let along = |share: f32| {
            let Colour([red, green, blue]) = Colour::along(&colours, share);
            Color32::from_rgb(red, green, blue)
        };
        let rule = shot.world.rule();
        let shades: [Color32; 256] = std::array::from_fn(|number| match rule.cell_kind() {
            _ if number == 0 => Color32::TRANSPARENT,
            CellKind::Scalar | CellKind::Colour => {
                let value = number as f32 / 255.0;
                along(1.0 - value).gamma_multiply(value.sqrt())
            }
            CellKind::States | CellKind::Material => {
                along((number - 1) as f32 / f32::from(rule.states().max(4) - 2))
            }
        });
        let colour_at = |cell: UVec3| match shot.world.view() {
            CellView::States(cells) => shades[usize::from(cells.get(cell))],
            // An open world is never 3D.
            CellView::OpenStates(_) => Color32::TRANSPARENT,
            CellView::Scalar(cells) => shades[usize::from((cells.get(cell) * 255.0) as u8)],
            CellView::Colour(brightness, tints) => {
                let Colour([red, green, blue]) = tints.get(cell).hue();
                Color32::from_rgb(red, green, blue).gamma_multiply(brightness.get(cell))
            }
            CellView::Material(cells, materials) => colour_of(cells.get(cell).stuff(), materials),
        };
        let texels = self.extent().min(Vec2::splat(MOST_TEXELS as f32));
        let [columns, rows] = [0, 1].map(|flat| -> Vec<UVec3> {
            let shares = (0..texels[flat] as u32).map(|texel| (texel as f32 + 0.5) / texels[flat]);
            let cells = shares.map(|share| self.cell(Vec2::splat(share)));
            cells.map(|cell| shot.cell_shown_at(cell).as_uvec3()).collect()
        });
        let is_across = UVec3::AXES[FLAT_AXES[self.axis][0]].cmpeq(UVec3::ONE);
        let cells_of = |&row| columns.iter().map(move |&at| UVec3::select(is_across, at, row));
        let pixels = rows.iter().flat_map(cells_of).map(colour_at).collect();
        ColorImage::new([columns.len(), rows.len()], pixels)
    }
}

impl Slicer {
    pub(super) fn show(&mut self, clear: Rect, shot: &Shot, cx: &mut PanelContext) {
        self.hovered = None;
        let Some(((axis, at), size)) = open_layer(shot).zip(shot.world.size()) else {
            *self = Self::default();
            return;
        };
        // The past of open space is mostly empty, and can't be drawn on.
        let cells = shot.census.bounds().filter(|_| cx.scene.is_open());
        let layer = Layer { size, spanned: cells.unwrap_or(size.region()), axis, at };
        self.handle(clear, shot, layer, cx);
        let shown =
            layer.extent() / layer.extent().max_elem() * (0.4 * clear.size().min_elem()).round();
        let shown = shown.max(Vec2::splat(24.0));
        let width = shown.x.max(120.0);
        let taken = vec2(width + 10.0 + theme::GUTTER, shown.y + 36.0 + HINT_HEIGHT);
        widgets::floating(
            cx.egui,
            "slice",
            Rect::from_min_size(clear.right_bottom() - taken, taken),
            |ui| {
                ui.set_width(width);
                widgets::remark(ui, layer.name(cx.scene));
                self.flat(ui, shown, shot, layer, cx);
            },
        );
    }

    fn handle(&mut self, clear: Rect, shot: &Shot, layer: Layer, cx: &mut PanelContext) {
        let Some(slice) = shot.appearance.slice else { return };
        let (wires, Layer { size, axis, .. }) = (Wireframe::new(cx.egui, shot), layer);
        let (along, side) = (Vec3::AXES[axis], size.extent()[axis] as f32);
        let (corner, extent) =
            (along * plane_of(slice, size) as f32, size.extent().as_vec3() * (1.0 - along));
        wires.frame(corner, extent, theme::colours().accent.gamma_multiply(0.8));
        // It sits at the middle of the plane's top or nearest edge, unless that is out of view.
        let outward = Vec3::AXES[if axis == 1 { 0 } else { 1 }];
        let seats = [0.0, 0.25, 0.5].map(|share| corner + extent * (0.5 - outward * (0.5 - share)));
        let room = clear.shrink(HANDLE);
        let is_in_view = |&seat: &Vec3| wires.point_of(seat).is_some_and(|at| room.contains(at));
        let seat = seats.into_iter().find(is_in_view).unwrap_or(seats[2]);
        let Some(point) = wires.point_of(seat) else { return };
        let Some(a_cell) = wires.point_of(seat + along).map(|next| next - point) else { return };
        let corner = room.clamp(point) - Vec2::splat(HANDLE / 2.0);
        Area::new(Id::new("slicing plane")).fixed_pos(corner).fade_in(false).show(cx.egui, |ui| {
            let (rect, knob) = ui.allocate_exact_size(Vec2::splat(HANDLE), Sense::DRAG);
            knob.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, "Slicing plane"));
            // Seen end on, the plane goes with the pointer's height.
            let a_cell =
                if a_cell.length() * side < 60.0 { vec2(0.0, -200.0 / side) } else { a_cell };
            ui.painter().circle_filled(rect.center(), HANDLE / 2.0, theme::colours().accent);
            for way in [1.0, -1.0] {
                let along = a_cell.normalized() * way;
                let (base, across) = (along * 2.0, along.rot90() * 5.0);
                let arrow = [along * 9.0, base + across, base - across];
                let points = arrow.map(|point| rect.center() + point).to_vec();
                ui.painter().add(Shape::convex_polygon(
                    points,
                    theme::colours().on_accent,
                    Stroke::NONE,
                ));
            }
            if knob.drag_started() {
                self.taken_at = slice.at;
            }
            if let Some(moved) = knob.total_drag_delta().filter(|_| knob.dragged()) {
                let mut look = cx.scene.appearance.clone();
                let at = self.taken_at + moved.dot(a_cell) / a_cell.length_sq() / side;
                look.slice.iter_mut().for_each(|slice| slice.at = at.clamp(0.0, 1.0));
                cx.set_appearance(look);
            }
            knob.on_hover_cursor(CursorIcon::Grab)
                .on_hover_text("Drag the plane through the world");
        });
    }

    fn repaint(&mut self, context: &Context, shot: &Shot, layer: Layer) {
        if let Some(Ok(image)) = Job::finish(&mut self.painting) {
            let options = TextureOptions::NEAREST;
            match &mut self.texture {
                Some(texture) => texture.set(image, options),
                None => self.texture = Some(context.load_texture("slice", image, options)),
            }
        }
        let palette = shot.appearance.palette();
        let is_current = self.pictured.as_ref().is_some_and(|(world, old, colours, roll)| {
            world.shares_cells_with(&shot.world)
                && (world.rule(), *old, colours, *roll)
                    == (shot.world.rule(), layer, palette, shot.pose.roll)
        });
        if !is_current && self.painting.is_none() {
            self.pictured = Some((shot.world.clone(), layer, palette.clone(), shot.pose.roll));
            let shot = shot.clone();
            self.painting = Some(platform::start(async move |_| {
                shot.world.fetch().await;
                Ok(layer.picture(&shot))
            }));
        }
    }

    fn flat(&mut self, ui: &mut Ui, shown: Vec2, shot: &Shot, layer: Layer, cx: &mut PanelContext) {
        self.repaint(ui.ctx(), shot, layer);
        let (rect, picture) = ui.allocate_exact_size(shown, Sense::DRAG);
        picture.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Slice"));
        ui.painter().rect_filled(rect, 0, theme::colours().well);
        self.texture.iter().for_each(|texture| Image::new(texture).paint_at(ui, rect));
        let cell_at = |point: Pos2| layer.cell((point - rect.min) / rect.size());
        self.hovered = picture.hover_pos().map(cell_at);
        let draws = cx.scene.is_sculpture() && cx.tools.tool() != Tool::Inspect;
        let pointer = picture.interact_pointer_pos().filter(|_| draws);
        if draws {
            picture.on_hover_cursor(CursorIcon::Crosshair);
        }
        let from = std::mem::replace(&mut self.last_drawn, pointer);
        let Some(to) = pointer.filter(|&to| Some(to) != from) else { return };
        let from = from.unwrap_or(to);
        let touches = (cell_at(from) - cell_at(to)).abs().max_element().clamp(1, 200);
        for point in (1..=touches).map(|touch| from.lerp(to, touch as f32 / touches as f32)) {
            let drawing =
                cx.tools.touch(shot.cell_shown_at(cell_at(point)), Some(layer.axis), cx.scene);
            drawing.into_iter().for_each(|drawing| cx.adjust(Edit::Draw(drawing)));
        }
    }
}
