//! Enter as the pointer's button, in the middle of the view, so that every tool works without a mouse.

use std::time::Duration;

use bevy::{prelude::*, window::WindowFocused};
use bevy_egui::{
    EguiContext, EguiInput,
    egui::{self, Event, Key, Modifiers, PointerButton, Pos2},
};

use super::Overlay;
use crate::{simulation::Simulation, view::camera::Rig};

/// The Enter that closed another window's dialog may still be held, and start to repeat, within this time.
const SETTLING: Duration = Duration::from_secs(1);
/// The middle of a board with even sides is the corner of four cells. This settles which is meant.
const OFF_THE_CORNER: egui::Vec2 = egui::vec2(0.4, 0.4);

#[derive(Default)]
pub(super) struct KeyboardPointer {
    is_pressed: bool,
    /// Whether the keys have been used since the mouse last moved.
    is_aiming: bool,
}

impl KeyboardPointer {
    /// Adds what a pointer at `middle` would do for `events`. The keys take it only if they `are_free`.
    fn follow(&mut self, events: &mut Vec<Event>, middle: Pos2, are_free: bool) {
        for event in std::mem::take(events) {
            match event {
                // A nudge of the mouse would draw a line to it.
                Event::PointerMoved(_) if self.is_pressed => continue,
                Event::PointerMoved(_) | Event::PointerButton { .. } => self.is_aiming = false,
                Event::Key { key: Key::Enter, pressed, .. }
                    if pressed != self.is_pressed && (are_free || !pressed) =>
                {
                    events.extend(self.set_pressed(pressed, middle));
                }
                Event::Key {
                    key: Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown,
                    ..
                } => self.is_aiming |= are_free,
                _ => {}
            }
            events.push(event);
        }
        // A stroke follows the world as that moves under it.
        events.extend(self.is_pressed.then_some(Event::PointerMoved(middle)));
    }

    fn set_pressed(&mut self, pressed: bool, pos: Pos2) -> [Event; 2] {
        (self.is_pressed, self.is_aiming) = (pressed, true);
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        [Event::PointerMoved(pos), Event::PointerButton { pos, button, pressed, modifiers }]
    }
}

pub(super) fn press_with_enter(
    (mut pointer, mut focused_at): (Local<KeyboardPointer>, Local<Option<Duration>>),
    mut focus: MessageReader<WindowFocused>,
    egui: Single<(&mut EguiContext, &mut EguiInput)>,
    (overlay, simulation, rig): (Res<Overlay>, Res<Simulation>, Res<Rig>),
) {
    let (mut context, mut input) = egui.into_inner();
    let (context, centre) = (context.get_mut(), rig.lens().centre);
    let middle =
        context.viewport_rect().lerp_inside(egui::vec2(centre.x, centre.y)) + OFF_THE_CORNER;
    for &WindowFocused { focused, .. } in focus.read() {
        if focused {
            *focused_at = Some(crate::platform::now());
        } else if pointer.is_pressed {
            input.events.extend(pointer.set_pressed(false, middle));
        }
    }
    // The Enter that ends typing may still be held, and repeat, once the field has let go.
    let is_taken = context.input(|input| input.key_down(Key::Enter) || input.pointer.any_down());
    let are_free = context.memory(|memory| memory.focused().is_none())
        && (pointer.is_pressed || !is_taken)
        && focused_at.is_none_or(|then| crate::platform::now() - then > SETTLING)
        && super::canvas::is_over_world(context, middle)
        && simulation.scene().takes_tools()
        && !overlay.panels.is_touring();
    pointer.follow(&mut input.events, middle, are_free);
    // Any event asks for another frame, so the pointer is put there only if it is elsewhere.
    if pointer.is_aiming && are_free && context.pointer_hover_pos() != Some(middle) {
        input.events.push(Event::PointerMoved(middle));
    }
}

#[cfg(test)]
#[test]
fn the_mouse_does_not_pull_a_stroke_that_enter_holds() {
    let (middle, mouse) = (Pos2::new(50.0, 50.0), Event::PointerMoved(Pos2::ZERO));
    let (key, physical_key, modifiers) = (Key::Enter, None, Modifiers::NONE);
    let enter = |pressed| Event::Key { key, physical_key, pressed, repeat: false, modifiers };
    let (mut pointer, mut events) = (KeyboardPointer::default(), vec![enter(true), mouse.clone()]);
    pointer.follow(&mut events, middle, true);
    assert!(pointer.is_pressed && !events.contains(&mouse));

    events = vec![enter(false), mouse.clone()];
    pointer.follow(&mut events, middle, true);
    assert!(!pointer.is_pressed && !pointer.is_aiming && events.last() == Some(&mouse));
}
