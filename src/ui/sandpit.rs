//! Brings the pointer to the brush in a 3D world of elements.

use bevy::math::{Vec2, Vec3};
use bevy_egui::egui::{
    Context, CursorIcon, Event, LayerId, PointerButton, Pos2, Shape, Stroke, pos2,
};

use super::{
    canvas::{is_over_world, ring},
    theme,
};
use crate::{
    simulation::{Action, Edit, Gesture, Scene},
    tools::{Ray, Tool, Toolbox},
    view::camera::Rig,
};

#[derive(Default)]
pub(super) struct Sandpit {
    /// Counted down, so that none is taken for one of the canvas's.
    stroke: u64,
    /// While the button is held: the point that the pointer is on, and the generation at which it last poured there.
    held: Option<(Vec3, u64)>,
}

impl Sandpit {
    /// Pours where the pointer is held, and shows where that would be.
    pub(super) fn work(
        &mut self,
        context: &Context,
        tools: &Toolbox,
        scene: &Scene,
        rig: &Rig,
    ) -> Vec<Action> {
        if tools.tool() == Tool::Pan {
            self.held = None;
            return Vec::new();
        }
        let (window, pose, lens) = (context.viewport_rect().size(), rig.pose(), rig.lens());
        let (centre, focal) =
            (lens.centre * Vec2::new(window.x, window.y), lens.focal_length() * window.y);
        let ray = |point: Pos2| Ray {
            from: pose.eye(),
            along: pose.ray((Vec2::new(point.x, point.y) - centre) / focal),
        };
        let (generation, mut points) = (scene.now.world.generation(), Vec::new());
        for event in context.input(|input| input.events.clone()) {
            let point = match event {
                Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. } => {
                    (self.held, self.stroke) = (None, self.stroke.wrapping_sub(pressed.into()));
                    ray(pos).landing(scene).filter(|_| pressed && is_over_world(context, pos))
                }
                // A stroke keeps to the level that it began at, or it would climb what it pours.
                Event::PointerMoved(pos) => {
                    self.held.and_then(|(held, _)| ray(pos).at_level(held.y))
                }
                _ => None,
            };
            points.extend(point);
            self.held = point.map(|point| (point, generation)).or(self.held);
        }
        if let Some((point, poured_at)) = &mut self.held
            && std::mem::replace(poured_at, generation) != generation
        {
            points.push(*point);
        }

        let hovered = || {
            ray(context.pointer_hover_pos().filter(|&point| is_over_world(context, point))?)
                .landing(scene)
        };
        if let Some(point) = self.held.map(|(point, _)| point).or_else(hovered) {
            let [(foot, _), (spout, scale)] = [point, tools.spout(point, scene)].map(|point| {
                let scale = focal / (point - pose.eye()).dot(pose.forward()).max(1.0);
                let place = centre
                    + scale
                        * Vec2::new(
                            (point - pose.eye()).dot(pose.right()),
                            (point - pose.eye()).dot(pose.down()),
                        );
                (pos2(place.x, place.y), scale)
            });
            let painter = context.layer_painter(LayerId::background());
            painter.extend(Shape::dashed_line(
                &[foot, spout],
                Stroke::new(1.0, theme::TEXT),
                3.0,
                3.0,
            ));
            ring(&painter, spout, scale * tools.brush().width as f32 / 2.0);
            context.set_cursor_icon(CursorIcon::Crosshair);
        }
        let drawings = points.into_iter().filter_map(|point| tools.pour_at(point, scene));
        drawings
            .map(|drawing| Action::Adjust(Edit::Draw(drawing), Gesture::Stroke(self.stroke)))
            .collect()
    }
}
