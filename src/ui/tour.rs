//! Leaves the camera to the autopilot, with no overlay, in one world or from preset to preset.

use bevy_egui::egui::{Event, Key};
use cellarium_formats::Form;
use cellarium_session::{Command, Edit, Gesture, Preset, Source};
use rand::seq::SliceRandom;

use super::{PanelContext, commands};
use crate::presets;

/// The seconds that each is shown for.
const STAY: f64 = 20.0;

pub(super) struct Tour {
    /// Whether it stays in the world that it began in.
    stays: bool,
    unseen: Vec<&'static Preset>,
    leaves_at: f64,
}

/// Whether `key` keeps its usual command during a tour. Any other key only ends the tour.
pub(super) fn leaves_to_commands(key: Key) -> bool {
    let kept = [&commands::TOUR, &commands::AUTOPILOT, &commands::FULL_SCREEN];
    kept.iter().flat_map(|command| command.keys).any(|own| own.logical_key == key)
}

impl Tour {
    pub(super) fn of_presets() -> Self {
        Self { stays: false, unseen: Vec::new(), leaves_at: 0.0 }
    }

    pub(super) fn of_this_world() -> Self {
        Self { stays: true, ..Self::of_presets() }
    }

    /// Returns whether it goes on, which it does until a key or a button is pressed.
    pub(super) fn go_on(&mut self, cx: &mut PanelContext) -> bool {
        let is_press = |event: &Event| match event {
            Event::Key { key, pressed, .. } => *pressed && !leaves_to_commands(*key),
            Event::PointerButton { pressed, .. } => *pressed,
            _ => false,
        };
        let (now, is_ended) =
            cx.egui.input(|input| (input.time, input.events.iter().any(is_press)));
        if now >= self.leaves_at && !is_ended && !self.stays {
            if self.unseen.is_empty() {
                let calm = presets::all().iter().filter(|preset| !preset.pattern.rule.flashes());
                self.unseen.extend(calm);
                self.unseen.shuffle(&mut rand::rng());
            }
            let next = self.unseen.pop().map(|preset| Edit::Load(Source::Preset(preset)));
            cx.send_all(next.map(|load| Command::Adjust(load, Gesture::Tour)));
            self.leaves_at = now + STAY;
        }
        cx.egui.request_repaint();
        !is_ended && (!self.stays || cx.scene.form() != Form::Tiles)
    }
}
