//! Asks for the kind and the size of a new world.

use bevy::math::{UVec3, uvec3};
use bevy_egui::egui::{Button, Key};
use cellarium_engine::{Boundary, Dimensions, Family, Size};
use cellarium_session::{Edit, Scene};

use super::{PanelContext, focus, theme, widgets, world};

#[derive(Clone, Copy, PartialEq)]
struct Kind {
    is_sandbox: bool,
    dimensions: Dimensions,
}

const fn kind(is_sandbox: bool, dimensions: Dimensions) -> Kind {
    Kind { is_sandbox, dimensions }
}

const KINDS: [(Kind, &str, &str); 4] = [
    (kind(false, Dimensions::Two), "2D board", "Tiles to draw on"),
    (kind(false, Dimensions::Three), "3D space", "Cubes to sculpt with"),
    (kind(true, Dimensions::Two), "Sandbox", "Pour sand, water and fire"),
    (kind(true, Dimensions::Three), "3D sandbox", "The same, in 3D"),
];

pub(super) struct NewWorld {
    kind: Kind,
    size: Size,
    sides: widgets::Sides,
}

impl NewWorld {
    /// After a sandbox it offers another, and otherwise a flat board.
    pub(super) fn after(scene: &Scene) -> Self {
        let is_sandbox = scene.family() == Family::Elements;
        Self::of(kind(
            is_sandbox,
            if is_sandbox { scene.now.world.dimensions() } else { Dimensions::Two },
        ))
    }

    fn of(kind: Kind) -> Self {
        let extent = match (kind.is_sandbox, kind.dimensions) {
            (false, _) => UVec3::splat(64),
            (true, Dimensions::Two) => uvec3(256, 160, 1),
            (true, Dimensions::Three) => uvec3(96, 64, 96),
        };
        Self {
            kind,
            size: Size::clamped(extent, kind.dimensions),
            sides: widgets::Sides::default(),
        }
    }

    /// Returns whether to go on asking.
    pub(super) fn show(&mut self, cx: &mut PanelContext) -> bool {
        widgets::dialog(cx.egui, "new world", 380.0, |ui| {
            ui.spacing_mut().item_spacing.y = theme::GUTTER;
            ui.heading("New empty world");
            widgets::choice(ui, &self.kind, &KINDS)
                .into_iter()
                .for_each(|kind| *self = Self::of(kind));
            let Kind { is_sandbox, dimensions } = self.kind;
            let family = if is_sandbox { Family::Elements } else { Family::LifeLike };
            self.size =
                world::usual_sizes(ui, family, dimensions, Some(self.size)).unwrap_or(self.size);
            let typed = self.sides.row(ui, "Size", self.size, world::longest_sides(dimensions));
            self.size = typed.map_or(self.size, |extent| Size::clamped(extent, dimensions));
            let keeps_rule = cx.scene.is_2d() && cx.scene.family() != Family::Elements;
            let can_be_open =
                self.kind == KINDS[0].0 && (!keeps_rule || cx.scene.family_has(Boundary::Open));
            let row = ui.horizontal(|ui| {
                let create = ui.add(widgets::primary("Create"));
                let open = ui.add_enabled(can_be_open, Button::new("Use open space"));
                [create, open.on_hover_text("No size and no edges"), ui.button("Cancel")]
            });
            let [mut creates, opens, cancels] = row.inner.map(|button| button.clicked());
            creates |= widgets::is_pressed(ui, Key::Enter) && focus::holder(cx.egui).is_none();
            let edit = if is_sandbox {
                Edit::NewSandbox(self.size)
            } else {
                Edit::New(creates.then_some(self.size))
            };
            cx.send_all((creates || opens).then_some(edit));
            creates || opens || cancels
        })
    }
}
