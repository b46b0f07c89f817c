//! Brings the pointer to the brushes and the stamp in a 3D world.

use bevy::math::{IVec3, Vec3};
use bevy_egui::egui::{CursorIcon, Event, PointerButton, Pos2};
use cellarium_gpu::Shot;
use cellarium_session::{
    Command, Edit, Gesture,
    tools::{Drawing, Tool},
};

use super::{PanelContext, canvas::is_over_world, theme, wireframe::Wireframe};
use crate::view::aim::aim;

/// The points between touches of a stroke, and the most touches for one movement.
const PACE: f32 = 3.0;
const MOST_TOUCHES: usize = 64;

#[derive(Default)]
pub(super) struct Sculptor {
    /// Stroke numbers count down, so that they never collide with the canvas's, which count up.
    strokes: u64,
    stroke: Option<Stroke>,
}

struct Stroke {
    /// The world as the button went down. Aiming at newer cells, a stroke would climb what it draws.
    shot: Shot,
    pointer: Pos2,
    /// Where it last touched, and what that did.
    last: Option<(IVec3, Option<Drawing>)>,
}

impl Sculptor {
    /// Works the tool where the pointer is held, and shows where that would be.
    pub(super) fn work(&mut self, shot: &Shot, cx: &mut PanelContext) {
        if matches!(cx.tools.tool(), Tool::Pan | Tool::Inspect) {
            self.stroke = None;
            return;
        }
        let wires = Wireframe::new(cx.egui, shot);
        if let Some(stroke) = &mut self.stroke {
            (stroke.shot.pose, stroke.shot.lens) = (shot.pose, shot.lens);
        }
        for event in cx.egui.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. } => {
                    self.strokes = self.strokes.wrapping_sub(pressed.into());
                    let begin = || Stroke { shot: shot.clone(), pointer: pos, last: None };
                    self.stroke = (pressed && is_over_world(cx.egui, pos)).then(begin);
                    self.stroke_to(pos, &wires, cx);
                    self.stroke.take_if(|_| cx.tools.tool() == Tool::Stamp);
                }
                Event::PointerMoved(pos) => self.stroke_to(pos, &wires, cx),
                _ => {}
            }
        }
        let held = self.stroke.as_ref().map(|stroke| stroke.pointer);
        held.into_iter().for_each(|pointer| self.stroke_to(pointer, &wires, cx));
        if let Some(Stroke { last: Some((_, Some(poured @ Drawing::Pour { .. }))), .. }) =
            &self.stroke
        {
            cx.spout = Some((poured.clone(), Gesture::Stroke(self.strokes)));
        }
        let pointer =
            held.or(cx.egui.pointer_hover_pos().filter(|&point| is_over_world(cx.egui, point)));
        let aimed_in = self.stroke.as_ref().map_or(shot, |stroke| &stroke.shot);
        if let Some(cell) = pointer.and_then(|point| aim(cx.tools, aimed_in, wires.ray(point))) {
            preview(&wires, cell, cx);
            cx.egui.set_cursor_icon(CursorIcon::Crosshair);
        }
    }

    fn stroke_to(&mut self, pointer: Pos2, wires: &Wireframe, cx: &mut PanelContext) {
        let Some(stroke) = &mut self.stroke else { return };
        let (from, scene) = (std::mem::replace(&mut stroke.pointer, pointer), cx.scene);
        let touches = ((from.distance(pointer) / PACE) as usize).clamp(1, MOST_TOUCHES);
        let stride =
            cx.tools.brush().width as i32 / if cx.tools.tool() == Tool::Spray { 2 } else { 4 };
        for point in (1..=touches).map(|touch| from.lerp(pointer, touch as f32 / touches as f32)) {
            let Some(cell) = aim(cx.tools, &stroke.shot, wires.ray(point)) else { continue };
            let is_near = |last: IVec3| (last - cell).abs().max_element() < stride.max(1);
            if stroke.last.as_ref().is_some_and(|&(last, _)| is_near(last)) {
                continue;
            }
            let target = stroke.shot.cell_shown_at(cx.tools.spout(cell, scene));
            let (_, drawing) = stroke.last.insert((cell, cx.tools.touch(target, None, scene)));
            let edit = drawing.clone().map(Edit::Draw);
            cx.send_all(edit.map(|edit| Command::Adjust(edit, Gesture::Stroke(self.strokes))));
        }
    }
}

fn preview(wires: &Wireframe, cell: IVec3, PanelContext { tools, scene, .. }: &PanelContext) {
    let (middle, Some(size)) = (tools.spout(cell, scene), scene.now.world.size()) else { return };
    let colour = if tools.tool() == Tool::Erase { theme::DARK.wrong } else { theme::DARK.text };
    wires.frame(cell.as_vec3(), Vec3::ONE, colour);
    wires.line(cell.as_vec3() + 0.5, middle.as_vec3() + 0.5, colour.gamma_multiply(0.5));
    for (corner, extent) in tools.footprints(middle, size) {
        match tools.brush_3d().is_cube || tools.figure().is_some() {
            true => wires.frame(corner.as_vec3(), extent.as_vec3(), colour),
            false => wires.ball(corner.as_vec3() + extent.as_vec3() / 2.0, extent.x as f32 / 2.0),
        }
    }
}
