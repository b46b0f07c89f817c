//! Enter as the pointer's button, in the middle of the view, so that every tool works without a mouse.

use bevy::{input::keyboard::KeyboardFocusLost, prelude::*};
use bevy_egui::{
    EguiContext, EguiInput,
    egui::{self, Event, Key, Modifiers, PointerButton, Pos2},
};

use super::Overlay;
use crate::{simulation::Simulation, view::camera::Rig};

#[derive(Default)]
pub(super) struct Sight {
    is_pressed: bool,
}

impl Sight {
    /// What a pointer at `middle` would do for `events`. It goes down only if Enter `is_free`.
    fn pointer_events(&mut self, events: &[Event], middle: Pos2, is_free: bool) -> Vec<Event> {
        // A stroke follows the world as that moves under it.
        let mut made = Vec::from_iter(self.is_pressed.then_some(Event::PointerMoved(middle)));
        for event in events {
            if let &Event::Key { key: Key::Enter, pressed, .. } = event
                && pressed != self.is_pressed
                && (is_free || !pressed)
            {
                made.extend(self.set_pressed(pressed, middle));
            }
        }
        made
    }

    fn set_pressed(&mut self, pressed: bool, pos: Pos2) -> [Event; 2] {
        self.is_pressed = pressed;
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        [Event::PointerMoved(pos), Event::PointerButton { pos, button, pressed, modifiers }]
    }
}

pub(super) fn press_with_enter(
    mut sight: Local<Sight>,
    mut focus_lost: MessageReader<KeyboardFocusLost>,
    egui: Single<(&mut EguiContext, &mut EguiInput)>,
    (overlay, simulation, rig): (Res<Overlay>, Res<Simulation>, Res<Rig>),
) {
    let (mut context, mut input) = egui.into_inner();
    let (context, centre) = (context.get_mut(), rig.lens().centre);
    let middle = context.viewport_rect().lerp_inside(egui::vec2(centre.x, centre.y));
    // The Enter that ends typing may still be held, and repeat, once the field has let go.
    let is_free = context.memory(|memory| memory.focused().is_none())
        && (sight.is_pressed || !context.input(|input| input.key_down(Key::Enter)))
        && super::canvas::is_over_world(context, middle)
        && simulation.scene().takes_tools()
        && !overlay.panels.is_touring();
    let made = sight.pointer_events(&input.events, middle, is_free);
    input.events.extend(made);
    if focus_lost.read().count() > 0 && sight.is_pressed {
        input.events.extend(sight.set_pressed(false, middle));
    }
}
