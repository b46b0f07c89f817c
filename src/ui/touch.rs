//! Fingers. One is the pointer, two over the world pan and zoom, and one on the stick flies.
//!
//! A finger on the world is held back for a moment, so that the first of two leaves no mark.

use std::time::Duration;

use bevy::{prelude::*, window::RequestRedraw};
use bevy_egui::{
    EguiContext, EguiInput,
    egui::{self, Context, Event, LayerId, Modifiers, PointerButton, Pos2, TouchId, TouchPhase},
};

use super::{Overlay, canvas::is_over_world, theme};

/// How long a finger waits for a second, unless it moves so many points first.
const GRACE: Duration = Duration::from_millis(120);
const SLOP: f32 = 14.0;
const STICK_RADIUS: f32 = 46.0;

#[derive(Default)]
pub(super) struct Fingers {
    down: Vec<Finger>,
    /// Whether the last press was a finger's, and not a mouse's.
    pub(super) are_in_use: bool,
    /// The middle of the stick, while it shows.
    stick: Option<Pos2>,
    pinch: Pinch,
}

/// What two fingers have done since it was last taken.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pinch {
    pub(super) shift: egui::Vec2,
    /// The logarithm of how much further apart they are.
    pub(super) spread: f32,
    pub(super) middle: Option<Pos2>,
}

struct Finger {
    id: TouchId,
    at: Pos2,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// On the world, from this place and time.
    Waiting(Pos2, Duration),
    Pointer {
        is_on_world: bool,
    },
    Pinching,
    Stick,
    Ignored,
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    }
}

pub(super) fn read_touches(
    egui: Single<(&mut EguiContext, &mut EguiInput)>,
    mut overlay: ResMut<Overlay>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let (mut context, mut input) = egui.into_inner();
    let (context, fingers) = (&*context.get_mut(), &mut overlay.fingers);
    fingers.follow(&mut input.events, crate::platform::now(), |at| is_over_world(context, at));
    redraw.write_batch((!fingers.down.is_empty()).then_some(RequestRedraw));
}

impl Fingers {
    pub(super) fn new(are_in_use: bool) -> Self {
        Self { are_in_use, ..default() }
    }

    /// Replaces the pointer events that `bevy_egui` makes of the first finger with our own.
    fn follow(
        &mut self,
        events: &mut Vec<Event>,
        now: Duration,
        is_on_world: impl Fn(Pos2) -> bool,
    ) {
        let is_pointing = |event: &Event| {
            matches!(
                event,
                Event::PointerMoved(_) | Event::PointerButton { .. } | Event::PointerGone
            )
        };
        let mut given = std::mem::take(events).into_iter().peekable();
        while let Some(event) = given.next() {
            let Event::Touch { id, phase, pos, .. } = event else {
                self.are_in_use &= !matches!(event, Event::PointerButton { .. });
                events.push(event);
                continue;
            };
            while given.next_if(is_pointing).is_some() {}
            let role = match phase {
                TouchPhase::Start => Some(self.land(id, pos, is_on_world(pos), now, events)),
                TouchPhase::Move => self.slide(id, pos, events),
                TouchPhase::End | TouchPhase::Cancel => self.lift(id, phase, events),
            };
            // egui scrolls a panel by dragging only if it knows of the finger.
            events.extend((role == Some(Role::Pointer { is_on_world: false })).then_some(event));
        }
        for finger in &mut self.down {
            if matches!(finger.role, Role::Waiting(_, since) if now >= since + GRACE) {
                finger.press(events);
            }
        }
    }

    fn land(
        &mut self,
        id: TouchId,
        at: Pos2,
        is_on_world: bool,
        now: Duration,
        events: &mut Vec<Event>,
    ) -> Role {
        let is_on_stick = self.stick.is_some_and(|middle| middle.distance(at) < 1.4 * STICK_RADIUS);
        let mut others =
            self.down.iter_mut().filter(|other| !matches!(other.role, Role::Stick | Role::Ignored));
        let role = match (others.next(), others.next()) {
            _ if is_on_stick && is_on_world => Role::Stick,
            (None, _) if is_on_world => Role::Waiting(at, now),
            (None, _) => {
                events.extend([Event::PointerMoved(at), button(at, true)]);
                Role::Pointer { is_on_world }
            }
            (Some(first), None)
                if is_on_world && first.role != (Role::Pointer { is_on_world: false }) =>
            {
                if let Role::Pointer { .. } = std::mem::replace(&mut first.role, Role::Pinching) {
                    events.extend([button(first.at, false), Event::PointerGone]);
                }
                Role::Pinching
            }
            (Some(_), _) => Role::Ignored,
        };
        self.are_in_use = true;
        self.down.push(Finger { id, at, role });
        role
    }

    fn slide(&mut self, id: TouchId, to: Pos2, events: &mut Vec<Event>) -> Option<Role> {
        let partner = self.down.iter().find(|other| other.id != id && other.role == Role::Pinching);
        let partner = partner.map(|partner| partner.at);
        let finger = self.down.iter_mut().find(|finger| finger.id == id)?;
        let from = std::mem::replace(&mut finger.at, to);
        match (finger.role, partner) {
            (Role::Waiting(start, _), _) if start.distance(to) > SLOP => finger.press(events),
            (Role::Pointer { .. }, _) => events.push(Event::PointerMoved(to)),
            (Role::Pinching, Some(partner)) => {
                self.pinch.shift += (to - from) / 2.0;
                self.pinch.spread +=
                    (to.distance(partner).max(1.0) / from.distance(partner).max(1.0)).ln();
                self.pinch.middle = Some(to.lerp(partner, 0.5));
            }
            _ => {}
        }
        Some(finger.role)
    }

    fn lift(&mut self, id: TouchId, phase: TouchPhase, events: &mut Vec<Event>) -> Option<Role> {
        let mut finger = self.down.extract_if(.., |finger| finger.id == id).next()?;
        if phase == TouchPhase::End {
            finger.press(events);
        }
        if let Role::Pointer { .. } = finger.role {
            events.extend([button(finger.at, false), Event::PointerGone]);
        }
        Some(finger.role)
    }

    pub(super) fn take_pinch(&mut self) -> Pinch {
        std::mem::take(&mut self.pinch)
    }

    /// Draws the stick at the foot of `clear`, if that is given, and returns its thrust.
    pub(super) fn show_stick(&mut self, context: &Context, clear: Option<egui::Rect>) -> Vec3 {
        let corner = egui::vec2(-STICK_RADIUS - 18.0, -STICK_RADIUS - 58.0);
        self.stick = clear.map(|clear| clear.right_bottom() + corner);
        let Some(middle) = self.stick else { return Vec3::ZERO };
        let held = self.down.iter().find(|finger| finger.role == Role::Stick);
        let pushed = held.map_or(egui::Vec2::ZERO, |finger| (finger.at - middle) / STICK_RADIUS);
        let pushed = pushed / pushed.length().max(1.0);
        let painter = context.layer_painter(LayerId::background());
        painter.circle(
            middle,
            STICK_RADIUS,
            theme::DARK.bar.gamma_multiply(0.6),
            (1.5, theme::DARK.muted),
        );
        painter.circle_filled(middle + pushed * STICK_RADIUS, 19.0, theme::DARK.accent);
        Vec3::new(pushed.x, 0.0, -pushed.y)
    }
}

impl Finger {
    /// Makes a finger that was waiting the pointer, as if it had been from the first.
    fn press(&mut self, events: &mut Vec<Event>) {
        if let Role::Waiting(start, _) = self.role {
            self.role = Role::Pointer { is_on_world: true };
            events.extend([
                Event::PointerMoved(start),
                button(start, true),
                Event::PointerMoved(self.at),
            ]);
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{TouchDeviceId, pos2, vec2};

    use super::*;

    /// The presses and releases that egui gets for `touches`, so many `millis` in.
    fn buttons(
        fingers: &mut Fingers,
        millis: u64,
        touches: &[(u64, TouchPhase, f32)],
    ) -> Vec<(bool, f32)> {
        let events_of = |&(id, phase, x): &(u64, TouchPhase, f32)| {
            let (device_id, id, pos) = (TouchDeviceId(0), TouchId(id), pos2(x, 0.0));
            [Event::Touch { device_id, id, phase, pos, force: None }, button(pos, true)]
        };
        let mut events = touches.iter().flat_map(events_of).collect();
        fingers.follow(&mut events, Duration::from_millis(millis), |at| at.x < 500.0);
        let change = |event| match event {
            Event::PointerButton { pos, pressed, .. } => Some((pressed, pos.x)),
            _ => None,
        };
        events.into_iter().filter_map(change).collect()
    }

    #[test]
    fn two_fingers_pinch_and_press_nothing() {
        use TouchPhase::*;
        let fingers = &mut Fingers::default();
        assert_eq!(
            buttons(fingers, 0, &[(1, Start, 100.0), (1, Move, 104.0), (1, Move, 100.0)]),
            []
        );
        assert_eq!(buttons(fingers, 90, &[(2, Start, 200.0), (2, Move, 300.0)]), []);
        let Pinch { shift, spread, .. } = fingers.take_pinch();
        assert_eq!((shift, spread), (vec2(50.0, 0.0), 2.0_f32.ln()));
        assert_eq!(buttons(fingers, 900, &[(2, End, 300.0), (1, Move, 10.0), (1, End, 10.0)]), []);
    }

    #[test]
    fn one_finger_presses_where_it_landed() {
        use TouchPhase::*;
        let fingers = &mut Fingers::default();
        assert_eq!(
            buttons(fingers, 0, &[(1, Start, 9.0), (1, End, 9.0)]),
            [(true, 9.0), (false, 9.0)]
        );
        assert_eq!(buttons(fingers, 10, &[(1, Start, 9.0), (1, Move, 50.0)]), [(true, 9.0)]);
        assert_eq!(buttons(fingers, 20, &[(2, Start, 90.0)]), [(false, 50.0)]);
        buttons(fingers, 30, &[(1, End, 50.0), (2, End, 90.0)]);
        assert_eq!(buttons(fingers, 40, &[(1, Start, 9.0)]), []);
        assert_eq!(buttons(fingers, 200, &[]), [(true, 9.0)]);
        buttons(fingers, 210, &[(1, End, 9.0)]);
        assert_eq!(
            buttons(fingers, 300, &[(1, Start, 600.0)]),
            [(true, 600.0)],
            "a panel has it at once"
        );
    }
}
