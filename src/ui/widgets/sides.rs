//! The sides of a box.

use bevy::math::UVec3;
use bevy_egui::egui::{DragValue, Ui, vec2};
use cellarium_engine::Size;

use crate::ui::theme;

/// Numbers that take effect when let go, since each change builds a world.
#[derive(Default)]
pub(crate) struct Sides {
    dragged: Option<UVec3>,
}

impl Sides {
    /// A named row of fields. Returns the new sides once they are settled.
    pub(crate) fn row(
        &mut self,
        ui: &mut Ui,
        name: &str,
        size: Size,
        most: UVec3,
    ) -> Option<UVec3> {
        super::labelled(ui, name, |ui| self.fields(ui, size, most))
    }

    fn fields(&mut self, ui: &mut Ui, size: Size, most: UVec3) -> Option<UVec3> {
        let (current, axes) = (size.extent(), size.dimensions().axes());
        let mut sides = self.dragged.take().unwrap_or(current);
        let width = (ui.available_width() + theme::GAP) / axes as f32 - theme::GAP;
        let mut is_dragged = false;
        for (axis, name) in ["Width", "Height", "Depth"].into_iter().enumerate().take(axes) {
            let number = DragValue::new(&mut sides[axis]).range(1..=most[axis]);
            let number = number.clamp_existing_to_range(false).update_while_editing(false);
            let field = ui.add_sized(vec2(width, theme::CONTROL_HEIGHT), number);
            is_dragged |=
                field.on_hover_text(format!("{name}, from 1 to {}", most[axis])).dragged();
        }
        self.dragged = is_dragged.then_some(sides);
        (!is_dragged && sides != current).then_some(sides)
    }
}

/// A size as a person would write it: `128³` or `64 × 32 × 32`.
pub(crate) fn size_text(size: Size) -> String {
    match size.sides()[..] {
        [width, height, depth] if width == height && width == depth => format!("{width}³"),
        _ => size.to_string().replace('x', " × "),
    }
}
