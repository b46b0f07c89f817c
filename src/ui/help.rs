//! What this is, the list of keys, and the manual.

use bevy_egui::egui::{Grid, RichText, ScrollArea, Sides, Ui};

use super::{PanelContext, commands, layout, manual::Manual, theme, widgets};
use crate::requests::HelpPage;

const PAGES: [(HelpPage, &str); 3] =
    [(HelpPage::Welcome, "Start here"), (HelpPage::Keys, "Keys"), (HelpPage::Manual, "Manual")];
const KEY_COLUMN_WIDTH: f32 = 235.0;

const WELCOME: [&str; 3] = [
    "A cellular automaton is a grid of cells that all follow one rule. At each tick of the clock, \
     called a generation, every cell counts its living neighbours. The rule says which counts bring a \
     cell to life, and which keep it alive.",
    "That is all there is. Nothing plans the crystals, caves and creatures here: they come from cells \
     counting. Change one number of the rule while the world runs, and see what it does.",
    "Nothing can be broken, since Undo takes back any change.",
];

pub(super) struct Help {
    pub(super) page: HelpPage,
    manual: Manual,
}

impl Help {
    pub(super) fn at(page: HelpPage) -> Self {
        match page {
            HelpPage::Formulas => {
                Self { page: HelpPage::Manual, manual: Manual::at("formulas.md") }
            }
            _ => Self { page, manual: Manual::default() },
        }
    }

    /// Returns whether it stays open.
    pub(super) fn show(&mut self, cx: &mut PanelContext) -> bool {
        let window = cx.egui.viewport_rect();
        let width = if self.page == HelpPage::Welcome { 480.0 } else { 960.0 };
        widgets::dialog(cx.egui, "help", width, |ui| {
            let tabs = |ui: &mut Ui| {
                ui.set_width((ui.available_width() - 70.0).min(260.0));
                widgets::tabs(ui, &mut self.page, &PAGES)
            };
            let (_, close) = Sides::new().show(ui, tabs, |ui| ui.button("Close"));
            ui.add_space(theme::GUTTER);
            // A small window scrolls the whole dialog.
            let height = (!layout::is_compact(window)).then(|| window.height() - 130.0);
            match self.page {
                HelpPage::Welcome => return welcome(ui, &mut self.page, cx) || close.clicked(),
                HelpPage::Keys if let Some(height) = height => {
                    ScrollArea::vertical()
                        .min_scrolled_height(height)
                        .max_height(height)
                        .show(ui, keys);
                }
                HelpPage::Keys => keys(ui),
                HelpPage::Manual | HelpPage::Formulas => self.manual.show(ui, height),
            }
            close.clicked()
        })
    }
}

/// Returns whether it has led elsewhere.
fn welcome(ui: &mut Ui, page: &mut HelpPage, cx: &mut PanelContext) -> bool {
    ui.spacing_mut().item_spacing.y = theme::GUTTER;
    WELCOME.into_iter().for_each(|paragraph| _ = ui.label(RichText::new(paragraph).size(15.0)));
    let row = ui.horizontal_wrapped(|ui| {
        let lab = ui.add(widgets::primary(commands::LAB.name));
        let tour = ui.button(commands::TOUR.name);
        if ui.button(commands::MANUAL.name).clicked() {
            *page = HelpPage::Manual;
        }
        let leaves = lab.clicked() || tour.clicked();
        cx.offer(lab, "Predict what small worlds will do", &commands::LAB);
        cx.offer(tour, "Sit back, and watch each preset in turn", &commands::TOUR);
        leaves
    });
    row.inner
}

fn keys(ui: &mut Ui) {
    let moving = commands::OTHER_INPUTS.map(|(key, what)| (key.to_owned(), what)).to_vec();
    let groups = commands::GROUPS.iter().map(|&(heading, group)| {
        let keyed =
            group.iter().filter(|it| it.exists()).map(|it| (it.key_text(ui.ctx()), it.name));
        (heading, keyed.filter(|(key, _)| !key.is_empty()).collect::<Vec<_>>())
    });
    let groups: Vec<_> = [("Moving", moving)].into_iter().chain(groups).collect();
    let count = ((ui.available_width() / KEY_COLUMN_WIDTH) as usize).max(1);
    ui.columns(count, |columns| {
        for (heading, rows) in groups.into_iter().filter(|(_, rows)| !rows.is_empty()) {
            let shortest = columns.iter_mut().min_by_key(|column| column.cursor().top() as u32);
            shortest.into_iter().for_each(|column| table(column, heading, &rows));
        }
    });
}

fn table(ui: &mut Ui, heading: &str, rows: &[(String, &str)]) {
    ui.label(RichText::new(heading).size(15.0));
    Grid::new(heading).min_col_width(72.0).min_row_height(16.0).spacing([4.0, 2.0]).show(
        ui,
        |ui| {
            for (key, what) in rows {
                ui.label(RichText::new(key).small().color(theme::colours().accent));
                ui.small(*what);
                ui.end_row();
            }
        },
    );
    ui.add_space(theme::GAP);
}
