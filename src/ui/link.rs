//! The share panel's page for links.

use bevy_egui::egui::{TextEdit, Ui};

use super::{PanelContext, theme, widgets};
use crate::{
    files::{FileRequest, LinkForm},
    links::PageAddress,
    platform::IS_PAGE,
};

#[derive(Default)]
pub(super) struct LinkChoices {
    /// The page's address as it is being typed.
    typed: Option<String>,
}

impl LinkChoices {
    /// Returns whether to close the panel.
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PanelContext) -> bool {
        ui.label("A link holds the rule, the cells, the look and the camera. Nothing is uploaded.");
        widgets::remark(
            ui,
            "A world that is playing is linked from its start. Pause to link the cells as they are.",
        );
        let is_valid = IS_PAGE || self.address(ui, cx);
        let row = ui.horizontal_wrapped(|ui| {
            let link = ui.add_enabled(is_valid, widgets::primary("Copy link"));
            let html = ui.add_enabled(is_valid, bevy_egui::egui::Button::new("Copy HTML to embed"));
            let html = html.on_hover_text("Shows the world alone, in a blog or a lesson");
            let form = [(link, LinkForm::Address), (html, LinkForm::Embedding)]
                .into_iter()
                .find(|(button, _)| button.clicked());
            let request = form.map(|(_, form)| FileRequest::CopyLink { form, to_start: false });
            let is_done = ui.button("Close").clicked() || request.is_some();
            cx.send_all(request);
            is_done
        });
        row.inner
    }

    /// Returns whether what is typed is an address.
    fn address(&mut self, ui: &mut Ui, cx: &mut PanelContext) -> bool {
        let typed = self.typed.get_or_insert_with(|| cx.page_address.to_string());
        let field = TextEdit::singleline(typed).hint_text("The page's address");
        let field = widgets::labelled(ui, "Page", |ui| widgets::text_field(ui, field, false));
        match typed.parse::<PageAddress>() {
            Ok(address) => {
                widgets::remark(ui, "Links open the copy of Cellarium's web page at this address.");
                cx.send_all(field.changed().then_some(FileRequest::SetPageAddress(address)));
                true
            }
            Err(cause) => {
                ui.colored_label(theme::colours().wrong, widgets::as_sentence(cause));
                false
            }
        }
    }
}
