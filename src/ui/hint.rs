//! The hint under the world.

use bevy_egui::egui::{FontId, LayerId, Rect, vec2};
use cellarium_engine::CellKind;
use cellarium_formats::Form;
use cellarium_session::tools::{OPEN_REACH, Tool};

use super::{PanelContext, theme, widgets};
use crate::view::camera::CameraMode;

pub(super) const HINT_HEIGHT: f32 = 26.0;

/// A line on how to move, at the foot of `clear`. The pointer passes through it.
pub(super) fn show(clear: Rect, cx: &PanelContext) {
    let painter = cx.egui.layer_painter(LayerId::background());
    let mut parts = hints(cx);
    let lay_out = |parts: &[String]| {
        painter.layout_no_wrap(
            parts.join("  ·  "),
            FontId::proportional(12.0),
            theme::colours().text,
        )
    };
    while parts.len() > 1 && lay_out(&parts).size().x > clear.width() - 20.0 {
        parts.pop();
    }
    let line = lay_out(&parts);
    if line.size().x > clear.width() {
        return;
    }
    widgets::pill(&painter, clear.center_bottom() - vec2(0.0, 6.0), line, vec2(14.0, 6.0), 13.0);
}

/// The most useful comes first.
fn hints(cx: &PanelContext) -> Vec<String> {
    let (scene, tool) = (cx.scene, cx.tools.tool());
    let (is_flat, pours) = (scene.is_canvas(), scene.cell_kind() == CellKind::Material);
    let is_too_far = scene.is_open() && cx.rig.pose().distance > OPEN_REACH as f32;
    let tool_use = match tool {
        Tool::Select if is_flat && cx.tools.selection().is_some() => {
            "Drag the selection to move it"
        }
        Tool::Select if is_flat => "Drag to select",
        Tool::Stamp => "Click to place",
        Tool::Inspect => "Point at a cell",
        _ if is_flat && is_too_far => "Zoom in to draw",
        Tool::Erase => "Drag to erase",
        _ if pours && (tool == Tool::Draw || !is_flat) => "Hold to pour",
        _ => "Drag to draw",
    };
    let speed = format!("Scroll for speed ({:.1}×)", cx.rig.throttle());
    let parts: &[&str] = if cx.breeding.is_on() {
        &["Pick a child to make it the parent"]
    } else if cx.is_touched {
        match (scene.form(), cx.rig.mode()) {
            _ if scene.takes_tools() && tool != Tool::Pan => &[tool_use, "Two fingers to move"],
            (Form::Tiles, _) => &["Drag to pan", "Pinch to zoom"],
            (_, CameraMode::Orbit) => &["Drag to orbit", "Pinch to zoom"],
            (_, CameraMode::Fly) => &["Push the stick to fly", "Drag to look"],
        }
    } else if is_flat && tool != Tool::Pan {
        &[tool_use, "Right drag to pan", "Scroll to zoom"]
    } else if scene.is_sculpture() && tool != Tool::Pan {
        &[tool_use, "Right drag to turn", "Esc to put the tool down"]
    } else if scene.is_sculpture() && pours {
        &["Drag to orbit", "Scroll to zoom", "Pick a material to pour it"]
    } else if scene.form() == Form::Tiles {
        &["Drag to pan", "Scroll to zoom", "F to frame the cells"]
    } else if cx.rig.mode() == CameraMode::Orbit {
        &["Drag to orbit", "Scroll to zoom", "W A S D to fly", "? for all keys"]
    } else {
        &["W A S D to fly", "Right drag to look", &speed, "F to go back"]
    };
    parts.iter().map(|&part| part.to_owned()).collect()
}
