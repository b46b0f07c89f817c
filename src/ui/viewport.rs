//! The pointer over the world. The world is a widget under all the panels, so egui itself keeps a
//! click on a panel from reaching it.

use bevy::math::Vec2;
use bevy_egui::egui::{
    self, Context, Event, Id, Key, LayerId, PointerButton, Pos2, Rect, Sense, Ui, UiBuilder,
};
use cellarium_formats::Form;
use cellarium_gpu::Lens;
use cellarium_session::tools::Tool;

use super::{PanelContext, touch::Pinch};
use crate::view::camera::{CameraMode, Steering};

/// The logarithm of the zoom for each point that the wheel scrolls.
const ZOOM_PER_POINT: f32 = 0.003;

/// How fast a held key moves the view, as if it were the pointer.
const POINTS_A_SECOND: f32 = 350.0;
/// The least that an arrow moves the view when it goes by whole cells.
const POINTS_A_TAP: f32 = 2.0;
const POINTS_A_REPEAT: f32 = 12.0;
const ARROWS: [(Key, Vec2); 4] = [
    (Key::ArrowLeft, Vec2::NEG_X),
    (Key::ArrowRight, Vec2::X),
    (Key::ArrowUp, Vec2::NEG_Y),
    (Key::ArrowDown, Vec2::Y),
];

/// What the pointer asks of the camera.
#[derive(Default)]
pub(super) struct Pointing {
    pub(super) steering: Steering,
    /// Whether it is looking around, and so should be captured.
    pub(super) is_looking: bool,
}

fn to_bevy(vector: egui::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

pub(super) fn read_pointer(cx: &PanelContext, pinch: Pinch) -> Pointing {
    let (mode, is_flat) = (cx.rig.mode(), cx.scene.form() == Form::Tiles);
    let has_tool = cx.scene.takes_tools()
        && !cx.breeding.is_on()
        && !matches!(cx.tools.tool(), Tool::Pan | Tool::Inspect);
    let (id, window) = (Id::new("world"), cx.egui.viewport_rect());
    let background = UiBuilder::new().layer_id(LayerId::background()).max_rect(window);
    let ui = Ui::new(cx.egui.clone(), id, background);
    let world = ui.interact(window, id.with("pointer"), Sense::DRAG);
    if world.drag_started() {
        cx.egui.memory_mut(egui::Memory::stop_text_input);
    }
    // Where the pointer was before the press is no part of the drag.
    let from_press =
        cx.egui.input(|input| Some(input.pointer.latest_pos()? - input.pointer.press_origin()?));
    let moved = to_bevy(from_press.filter(|_| world.drag_started()).unwrap_or(world.drag_delta()));
    let is_drawing = has_tool && world.dragged_by(PointerButton::Primary);
    let mut pointing = Pointing::default();
    if world.dragged_by(PointerButton::Secondary) && mode == CameraMode::Fly {
        pointing.is_looking = true;
    } else if world.dragged_by(PointerButton::Middle) || is_flat {
        pointing.steering.pan = if is_drawing { Vec2::ZERO } else { moved / window.height() };
    } else if world.dragged() && !is_drawing && cx.is_touched && mode == CameraMode::Fly {
        pointing.steering.look = moved;
    } else if world.dragged() && !is_drawing {
        pointing.steering.orbit = moved;
    }
    if world.contains_pointer() {
        pointing.steering.zoom = cx
            .egui
            .input(|input| input.smooth_scroll_delta.y * ZOOM_PER_POINT + input.zoom_delta().ln());
    }
    pointing.steering.pan += to_bevy(pinch.shift) / window.height();
    pointing.steering.zoom += pinch.spread;
    let pointer = pinch.middle.or(cx.egui.pointer_hover_pos());
    if let Some(pointer) = pointer.filter(|_| pointing.steering.zoom != 0.0) {
        let is_under = |lens: &Lens| lens.pane.contains(to_bevy(pointer.to_vec2() / window.size()));
        let lens = cx.rig.lenses(cx.scene.runs().count()).find(is_under).unwrap_or(cx.rig.lens());
        let centre = window.size() * egui::vec2(lens.centre.x, lens.centre.y);
        pointing.steering.zoom_about = to_bevy(pointer.to_vec2() - centre) / window.height();
    }
    let (turn, zoom) = read_keys(cx.egui);
    pointing.steering.zoom += zoom;
    if is_flat && cx.scene.takes_tools() && cx.tools.tool() != Tool::Pan {
        let a_cell = cx.rig.lens().focal_length() / cx.rig.pose().distance;
        pointing.steering.pan -= cells_stepped(cx.egui, a_cell * window.height()) * a_cell;
    } else if is_flat {
        pointing.steering.pan -= turn / window.height();
    } else {
        pointing.steering.orbit -= turn;
    }
    pointing
}

fn do_panels_have_keys(context: &Context) -> bool {
    context.memory(|memory| memory.focused().is_some() || memory.top_modal_layer().is_some())
}

/// The cells that the arrows have moved the view, as they move a text cursor: one for a tap, if that can be seen.
fn cells_stepped(context: &Context, points_a_cell: f32) -> Vec2 {
    if do_panels_have_keys(context) {
        return Vec2::ZERO;
    }
    let step = |event: &Event| {
        let &Event::Key { key, pressed: true, repeat, .. } = event else { return None };
        let (_, way) = ARROWS.into_iter().find(|&(arrow, _)| arrow == key)?;
        let points = if repeat { POINTS_A_REPEAT } else { POINTS_A_TAP };
        Some(way * (points / points_a_cell).ceil())
    };
    context.input(|input| input.events.iter().filter_map(step).sum())
}

/// The points that the arrows have moved the view, and the zoom of the page keys, unless a control has them.
fn read_keys(context: &Context) -> (Vec2, f32) {
    if do_panels_have_keys(context) {
        return (Vec2::ZERO, 0.0);
    }
    let axis = |back: Key, forward: Key| {
        context.input(|input| {
            let is_down = |key| f32::from(input.key_down(key) || input.key_pressed(key));
            (is_down(forward) - is_down(back)) * input.stable_dt.min(0.1) * POINTS_A_SECOND
        })
    };
    let turn = Vec2::new(axis(Key::ArrowLeft, Key::ArrowRight), axis(Key::ArrowUp, Key::ArrowDown));
    (turn, axis(Key::PageDown, Key::PageUp) * ZOOM_PER_POINT)
}

/// The lens that frames things in `clear`. It glides when the panels come and go.
pub(super) fn lens(context: &Context, clear: Rect, panels: Option<[Rect; 4]>) -> Lens {
    let window = context.viewport_rect();
    let covered = context.animate_bool_with_time(Id::new("overlaid"), panels.is_some(), 0.2);
    let framed = window.lerp_towards(&clear, covered);
    // Panels are shrunk a little, since the world shows past their round corners.
    let share = |panel: Rect| {
        let to_share = |corner: Pos2| to_bevy(corner.to_vec2() / window.size());
        let Rect { min, max } = panel.shrink(3.0);
        cellarium_gpu::Rect { min: to_share(min), max: to_share(max) }
    };
    let hidden = panels.map(|panels| panels.map(share));
    let reach = if super::layout::is_compact(window) { 1.0 } else { 1.12 };
    // Few shapes fill their sphere, so it may reach a little under the side panels.
    let side = (framed.height() * 0.94).min(framed.width() * reach) / window.height().max(1.0);
    Lens {
        centre: to_bevy(framed.center().to_vec2() / window.size().max(egui::Vec2::splat(1.0))),
        side: side.max(0.1),
        room: to_bevy(framed.size() * egui::vec2(0.98, 0.98) / window.height().max(1.0))
            .max(Vec2::splat(0.1)),
        hidden: hidden.unwrap_or_default(),
        ..Lens::filling(window.width().max(1.0) / window.height().max(1.0))
    }
}
