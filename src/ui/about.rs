//! The name, the credit and the comments of the pattern, in full.

use bevy_egui::egui::{Context, Label, RichText, ScrollArea, Sides, TextStyle, Ui};
use cellarium_session::{Scene, Source};

use super::{layout, widgets};

/// Longer lines are broken. Files lay out tables with spaces, so the letters are all of one width.
const COLUMNS: usize = 96;

#[derive(Default)]
pub(super) struct About {
    /// The description in lines, and the scene that it is of.
    lines: Option<(u64, Vec<String>)>,
}

fn lines_of(description: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for line in description.lines() {
        let tidy = line.replace('\t', "    ").replace(char::is_control, "");
        lines.extend(textwrap::wrap(&tidy, COLUMNS).into_iter().map(String::from));
    }
    lines
}

impl About {
    /// Returns whether to go on showing it.
    pub(super) fn show(&mut self, context: &Context, scene: &Scene) -> bool {
        let pattern = &scene.recipe;
        self.lines.take_if(|(framing, _)| *framing != scene.framing);
        let (_, lines) =
            self.lines.get_or_insert_with(|| (scene.framing, lines_of(&pattern.description)));
        let short = |text: &str| text.chars().take(300).collect::<String>();
        widgets::dialog(context, "about", 790.0, |ui| {
            let name = if pattern.name.is_empty() { scene.title() } else { short(&pattern.name) };
            let heading = Label::new(RichText::new(name).heading()).truncate();
            let (_, close) =
                Sides::new().shrink_left().show(ui, |ui| ui.add(heading), |ui| ui.button("Close"));
            if !pattern.credit.is_empty() {
                ui.label(format!("Credit: {}", short(&pattern.credit)));
            }
            if let Source::File(path) = &scene.source {
                ui.weak(path.display().to_string());
            }
            ui.separator();
            if layout::is_compact(context.viewport_rect()) {
                ui.label(pattern.description.chars().take(20_000).collect::<String>());
            } else {
                comments(ui, lines);
            }
            close.clicked()
        })
    }
}

fn comments(ui: &mut Ui, lines: &[String]) {
    if lines.is_empty() {
        ui.weak("This pattern has no comments.");
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    let row = ui.text_style_height(&TextStyle::Monospace);
    let height = (ui.ctx().viewport_rect().height() - 220.0).min(lines.len() as f32 * (row + 2.0));
    let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height);
    area.max_height(height).show_rows(ui, row, lines.len(), |ui, rows| {
        for line in &lines[rows] {
            ui.add(Label::new(RichText::new(line).monospace()).selectable(true).extend());
        }
    });
}
