//! Turns keys into commands and flight, unless they are being typed into a field.

use std::collections::VecDeque;

use bevy::{
    input::keyboard::{Key as Logical, KeyboardFocusLost, KeyboardInput},
    prelude::*,
};
use bevy_egui::{
    EguiContext, EguiInput,
    egui::{Event, Key},
    helpers::{bevy_to_egui_key, bevy_to_egui_physical_key},
};
use cellarium_engine::{Role, Stuff};
use cellarium_session::tools::ToolAction;

use super::{
    Overlay,
    commands::{FLIGHT, MATERIALS, MenuCommand},
    focus::presses_a_field,
};
use crate::{
    platform::is_mac, requests::Request, schedule::Inbox, simulation::Simulation,
    view::camera::Steering,
};

/// The keys that are down. They are tracked event by event, since a whole shortcut can be pressed
/// and released within one slow frame.
#[derive(Default)]
pub(super) struct Held {
    /// By where they are, since a key may go down as Alt and come up as Meta.
    modifiers: Vec<(KeyCode, Modifier)>,
    flight: Vec<KeyCode>,
}

/// What a modifier key does to the others.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Modifier {
    /// Ctrl, or Cmd on a Mac.
    MenuCommand,
    Shift,
    /// AltGr, or Option on a Mac. It picks another character, such as `[`, and only that counts.
    Character,
    /// Alt, Super, or Ctrl on a Mac. Its shortcuts belong to the desktop.
    Foreign,
}

impl Modifier {
    fn of(key: &Logical) -> Option<Self> {
        Some(match key {
            Logical::Super if is_mac() => Self::MenuCommand,
            Logical::Control if !is_mac() => Self::MenuCommand,
            Logical::Shift => Self::Shift,
            Logical::Alt if is_mac() => Self::Character,
            Logical::AltGraph => Self::Character,
            Logical::Alt | Logical::Control | Logical::Super | Logical::Meta | Logical::Hyper => {
                Self::Foreign
            }
            _ => return None,
        })
    }
}

impl Held {
    fn follow(&mut self, event: &KeyboardInput) {
        self.flight.retain(|&key| key != event.key_code);
        self.modifiers.retain(|&(key, _)| key != event.key_code);
        let modifier = Modifier::of(&event.logical_key).filter(|_| event.state.is_pressed());
        self.modifiers.extend(modifier.map(|modifier| (event.key_code, modifier)));
        // macOS tells of no key that is let go while Cmd is down.
        if modifier == Some(Modifier::MenuCommand) && is_mac() {
            self.flight.clear();
        }
    }

    fn has(&self, modifier: Modifier) -> bool {
        self.modifiers.iter().any(|&(_, held)| held == modifier)
    }

    /// Whether the key of `event` is part of something else, and so no command or flight of ours.
    fn shields(&self, event: &KeyboardInput) -> bool {
        let is_sign = |typed: &str| typed.chars().all(|c| c.is_ascii_punctuation());
        let is_our_character = matches!(&event.logical_key, Logical::Character(typed) if is_sign(typed))
            && bevy_to_egui_key(&event.logical_key).is_some();
        self.has(Modifier::Foreign) || (self.has(Modifier::Character) && !is_our_character)
    }
}

pub(super) fn read_keys(
    mut events: MessageReader<KeyboardInput>,
    mut focus_lost: MessageReader<KeyboardFocusLost>,
    (mut held, mut typed_ahead): (Local<Held>, Local<Vec<Event>>),
    overlay: Single<(&mut EguiContext, &mut EguiInput)>,
    mut actions: ResMut<Inbox<Request>>,
    (mut steering, state, simulation): (ResMut<Steering>, Res<Overlay>, Res<Simulation>),
) {
    let (mut context, mut input) = overlay.into_inner();
    let context = context.get_mut();
    let was_typing = context.text_edit_focused();
    // On a slow frame, a click on a field and the first keys for it come together.
    let enters_a_field =
        !was_typing && input.events.iter().any(|event| presses_a_field(context, event));
    let is_typing = was_typing || enters_a_field;
    // While a control has the keyboard, Space presses it and Escape leaves it. Tab goes on to the next, and into a dialog.
    let has_focus = context.memory(|memory| memory.focused().is_some());
    let has_dialog = context.memory(|memory| memory.top_modal_layer().is_some());
    let is_for_panels = |key: Key| match key {
        _ if state.panels.is_touring() => !super::tour::leaves_to_commands(key),
        Key::Space | Key::Escape => has_focus,
        Key::Tab => has_focus || has_dialog,
        _ => false,
    };
    // `bevy_egui` announces the modifiers in every frame, and egui answers any event with another
    // frame, so the window would never rest.
    let unchanged = Event::ModifiersChanged(context.input(|input| input.modifiers));
    input.events.retain(|event| *event != unchanged);
    let (mut tapped, mut presses) = (Vec::new(), VecDeque::new());
    // Nothing reaches the world behind a dialog.
    let is_shielded = is_typing || has_dialog;
    // A held key would otherwise go on working long after it is let go.
    let is_keeping_up = !simulation.is_editing();
    for event in events.read() {
        held.follow(event);
        if !event.state.is_pressed() {
            continue;
        }
        let (control, shift) = (held.has(Modifier::MenuCommand), held.has(Modifier::Shift));
        // A layout with no Latin letters falls back on where the key is.
        let key = bevy_to_egui_key(&event.logical_key)
            .or_else(|| bevy_to_egui_physical_key(&event.key_code));
        let text = event.text.as_deref().filter(|text| !text.contains(char::is_control));
        let is_foreign = held.shields(event);
        // A field has its own uses for Alt, such as moving by words.
        let is_dropped = is_foreign && !is_typing;
        presses.extend(key.map(|key| Press { key, control, shift, text, is_dropped }));
        if is_foreign {
            continue;
        }
        if !is_shielded && !control && FLIGHT.iter().any(|&(key, _)| key == event.key_code) {
            held.flight.push(event.key_code);
            tapped.push(event.key_code);
            continue;
        }
        // Some layouts have `-` or `+` on these keys, so the digit must be what is typed.
        let is_digit = matches!(&event.logical_key, Logical::Character(typed) if typed.starts_with(|c: char| c.is_ascii_digit()));
        let material = MATERIALS.iter().position(|&key| key == event.key_code);
        if let Some(place) = material.filter(|_| is_digit && !is_shielded && !control) {
            actions.send(ToolAction::SetStuff(Stuff::new(place + 1, Role::Plain)));
        }
        let key = key.filter(|&key| !is_for_panels(key));
        let Some(command) = key.and_then(|key| MenuCommand::for_key(key, control, shift)) else {
            continue;
        };
        let closes_a_dialog = !is_typing && command.closes_a_dialog();
        let gets_through = !is_shielded || command.works_while_typing() || closes_a_dialog;
        if gets_through && (!event.repeat || (command.repeats() && is_keeping_up)) {
            actions.send(command.action.clone());
        }
    }
    restore_modifiers(&mut input.events, presses);
    input.events.splice(..0, typed_ahead.drain(..));
    if enters_a_field {
        // The field reads keys before it reads the click, so they wait for a frame.
        let is_typed = |event: &mut Event| {
            matches!(event, Event::Key { .. } | Event::Text(_) | Event::Paste(_))
        };
        typed_ahead.extend(input.events.extract_if(.., is_typed));
    }
    if focus_lost.read().count() > 0 {
        *held = Held::default();
    }
    if !is_typing {
        let is_down = |key| held.flight.contains(key) || tapped.contains(key);
        steering.thrust = FLIGHT.iter().filter(|(key, _)| is_down(key)).map(|&(_, way)| way).sum();
        steering.is_boosted = held.has(Modifier::Shift);
        // These are ours, and must not also press a button or move the focus.
        input
            .events
            .retain(|event| !matches!(event, &Event::Key { key: key @ (Key::Space | Key::Tab), .. } if !is_for_panels(key)));
    }
}

/// A key going down, with what was held at that moment.
#[derive(Clone, Copy)]
struct Press<'a> {
    key: Key,
    control: bool,
    shift: bool,
    text: Option<&'a str>,
    /// Whether it is part of a shortcut of the desktop's, which the overlay must not see either.
    is_dropped: bool,
}

/// `bevy_egui` gives each key the modifiers that are down at the end of the frame. This gives back the
/// Ctrl and Shift that each of `presses` had, so that a shortcut types no letter and a letter is no shortcut.
fn restore_modifiers(events: &mut Vec<Event>, mut presses: VecDeque<Press>) {
    let mut given = std::mem::take(events).into_iter().peekable();
    while let Some(mut event) = given.next() {
        if let Event::Key { key, pressed: true, modifiers, .. } = &mut event
            && let Some(press) = presses.pop_front_if(|press| press.key == *key)
        {
            if press.is_dropped {
                continue;
            }
            if press.control && !modifiers.command && !modifiers.alt {
                events.pop_if(|last| matches!(last, Event::Text(_)));
            } else if !press.control && modifiers.command && !modifiers.alt {
                events.extend(press.text.map(|text| Event::Text(text.into())));
                // `bevy_egui` mistook C, X or V for a clipboard shortcut, so its event is dropped.
                given.next_if(|next| matches!(next, Event::Copy | Event::Cut | Event::Text(_)));
                (modifiers.ctrl, modifiers.mac_cmd) = (false, false);
            }
            (modifiers.command, modifiers.shift) = (press.control, press.shift);
        }
        events.push(event);
    }
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::Modifiers;

    use super::*;

    const LETTER: Press =
        Press { key: Key::X, control: false, shift: false, text: Some("x"), is_dropped: false };
    const SHORTCUT: Press = Press { control: true, ..LETTER };

    fn press(modifiers: Modifiers) -> Event {
        Event::Key { key: Key::X, physical_key: None, pressed: true, repeat: false, modifiers }
    }

    #[test]
    fn a_shortcut_that_came_and_went_within_a_frame_types_no_letter() {
        let typed = [Event::Text("x".into()), press(Modifiers::NONE)];
        let mut events = [typed.clone(), typed.clone()].concat();
        restore_modifiers(&mut events, [SHORTCUT, LETTER].into());
        assert_eq!(events, [&[press(Modifiers::COMMAND)][..], &typed].concat());
    }

    #[test]
    fn a_letter_just_before_a_shortcut_is_typed() {
        let cut = [press(Modifiers::CTRL | Modifiers::COMMAND), Event::Cut];
        let mut events = [cut.clone(), cut.clone()].concat();
        restore_modifiers(&mut events, [LETTER, SHORTCUT].into());
        assert_eq!(events, [[Event::Text("x".into()), press(Modifiers::NONE)], cut].concat());
    }
}
