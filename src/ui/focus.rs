//! Working the panels with the keyboard alone.

use bevy_egui::egui::{
    Context, Event, FocusDirection, Id, Key, LayerId, Modifiers, Order, Response, StrokeKind,
};

use super::theme;

/// The parts of the overlay, in the order that they are drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Region {
    Menus,
    Left,
    Right,
    Transport,
    Toolbar,
    Notices,
}

/// Which part is to have the keyboard.
#[derive(Default)]
pub(super) struct Focus {
    last: Option<Region>,
    is_moving: bool,
}

impl Focus {
    pub(super) fn move_on(&mut self) {
        self.is_moving = true;
    }

    /// Settles which part gets the keyboard in this frame, if any. A notice that asks something comes first.
    pub(super) fn due(&mut self, context: &Context, has_question: bool) -> Option<Region> {
        self.last.take_if(|_| context.memory(|memory| memory.focused().is_none()));
        std::mem::take(&mut self.is_moving).then(|| {
            *self.last.insert(match self.last {
                None | Some(Region::Toolbar) if has_question => Region::Notices,
                None | Some(Region::Toolbar | Region::Notices) => Region::Menus,
                Some(Region::Menus) => Region::Left,
                Some(Region::Left) => Region::Right,
                Some(Region::Right) => Region::Transport,
                Some(Region::Transport) => Region::Toolbar,
            })
        })
    }
}

/// Has the next control that is drawn take the keyboard.
pub(super) fn give_to_next(context: &Context) {
    context.memory_mut(|memory| {
        memory.stop_text_input();
        memory.move_focus(FocusDirection::Next);
    });
    context.request_repaint();
}

/// Keeps the keyboard among the `items` of an open menu. Left to egui, an arrow goes to the nearest control, even one behind the menu.
pub(super) fn keep_in_menu(context: &Context, mut items: Vec<Response>) {
    items.retain(Response::enabled);
    let pressed = |key| context.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let (held, count) = (items.iter().position(Response::has_focus), items.len());
    let next = if count == 0 {
        return;
    } else if pressed(Key::ArrowDown) {
        held.map_or(0, |held| (held + 1) % count)
    } else if pressed(Key::ArrowUp) {
        (held.unwrap_or(0) + count - 1) % count
    } else if holder(context).is_some_and(|control| control.layer_id.order != Order::Foreground) {
        0
    } else {
        return;
    };
    items[next].request_focus();
    context.memory_mut(|memory| memory.move_focus(FocusDirection::None));
}

/// What marks a control as a text field.
#[derive(Clone)]
struct Field;

pub(super) fn mark_as_field(control: &Response) {
    control.ctx.data_mut(|data| data.insert_temp(control.id, Field));
}

/// Whether `event` presses on a text field, which will then take the keyboard.
pub(super) fn presses_a_field(context: &Context, event: &Event) -> bool {
    let &Event::PointerButton { pos, pressed: true, .. } = event else { return false };
    let layer = context.layer_id_at(pos).unwrap_or_else(LayerId::background);
    let under: Vec<_> = context.viewport(|viewport| {
        let controls = viewport.prev_pass.widgets.get_layer(layer);
        controls.filter(|it| it.interact_rect.contains(pos)).map(|it| it.id).collect()
    });
    context.data(|data| under.into_iter().any(|id| data.get_temp::<Field>(id).is_some()))
}

/// The control that has the keyboard.
pub(super) fn holder(context: &Context) -> Option<Response> {
    context.read_response(context.memory(|memory| memory.focused())?)
}

/// Rings that control, unless it is a field, which shows so by itself.
pub(super) fn ring(context: &Context) {
    let Some(control) = holder(context).filter(|_| !context.text_edit_focused()) else { return };
    let painter = context.layer_painter(LayerId::new(Order::Tooltip, Id::new("focus")));
    if control.interact_rect.is_positive() {
        let rect = control.interact_rect.expand(1.0);
        painter.rect_stroke(
            rect,
            theme::ROUNDING,
            (2.0, theme::colours().data),
            StrokeKind::Outside,
        );
    }
}
