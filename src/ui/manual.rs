//! The pages of `docs`, without their pictures, so that the manual goes wherever the app does.

use bevy_egui::egui::{Align, Button, Grid, Label, Layout, RichText, ScrollArea, Ui, vec2};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::{theme, widgets};

macro_rules! pages {
    ($($file:literal: $name:literal,)*) => {
        /// Each page's file, its name in the list, and its text.
        const PAGES: &[(&str, &str, &str)] =
            &[$(($file, $name, include_str!(concat!("../../docs/", $file)))),*];
    };
}

pages! {
    "controls.md": "The window",
    "exploring.md": "Exploring",
    "rules.md": "Rules",
    "tables.md": "Rule tables",
    "hashlife.md": "The far future",
    "continuous.md": "Lenia",
    "elements.md": "The sandbox",
    "formulas.md": "Formulas",
    "boundaries.md": "Boundaries",
    "lab.md": "The lab",
    "looks.md": "Looks and light",
    "sharing.md": "Pictures and films",
    "web.md": "Links and the page",
    "pattern-file.md": "Pattern files",
    "formats.md": "Other programs",
    "mcell.md": "MCell",
    "gpu.md": "The GPU",
    "command-line.md": "Command line",
    "performance.md": "Performance",
}

const LIST_WIDTH: f32 = 150.0;

/// Some text in one style, and the address that it links to.
type Span = (RichText, Option<String>);

enum Block {
    /// With the anchor that links to it use.
    Heading(String, RichText),
    Paragraph(Vec<Span>),
    Code(String),
    /// Rows of cells.
    Table(Vec<Vec<Vec<Span>>>),
}

#[derive(Default)]
pub(super) struct Manual {
    page: usize,
    /// The heading to scroll to.
    anchor: Option<String>,
}

fn blocks_of(text: &str) -> Vec<Block> {
    let (mut blocks, mut spans, mut plain) = (Vec::new(), Vec::<Span>::new(), String::new());
    let (mut link, mut is_strong, mut is_image) = (None, false, false);
    for event in Parser::new_ext(text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Link { dest_url, .. }) => link = Some(dest_url.to_string()),
            Event::End(TagEnd::Link) => link = None,
            Event::Start(Tag::Strong | Tag::TableHead) => is_strong = true,
            Event::End(TagEnd::Strong | TagEnd::TableHead) => is_strong = false,
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => is_image ^= true,
            Event::Start(Tag::Heading { .. } | Tag::CodeBlock(_)) => plain.clear(),
            Event::Start(Tag::Item) => spans.push(("•  ".into(), None)),
            Event::Start(Tag::Table(_)) => blocks.push(Block::Table(vec![Vec::new()])),
            Event::Start(Tag::TableRow) if let Some(Block::Table(rows)) = blocks.last_mut() => {
                rows.push(Vec::new())
            }
            Event::End(TagEnd::TableCell) if let Some(Block::Table(rows)) = blocks.last_mut() => {
                rows.last_mut().into_iter().for_each(|row| row.push(std::mem::take(&mut spans)))
            }
            Event::Text(words) if !is_image => {
                let colour =
                    if is_strong { theme::colours().accent } else { theme::colours().text };
                spans.push((RichText::new(&*words).color(colour), link.clone()));
                plain += &words;
            }
            Event::Code(words) => {
                spans.push((
                    RichText::new(&*words).monospace().color(theme::colours().data),
                    link.clone(),
                ));
                plain += &words;
            }
            Event::SoftBreak => spans.push((" ".into(), None)),
            Event::End(TagEnd::Heading(level)) => {
                let anchor = plain.to_lowercase().replace(' ', "-");
                let anchor =
                    anchor.replace(|mark: char| !mark.is_alphanumeric() && mark != '-', "");
                let size = if level == HeadingLevel::H1 { 22.0 } else { 17.0 };
                blocks.push(Block::Heading(anchor, RichText::new(&plain).size(size)));
                spans.clear();
            }
            Event::End(TagEnd::CodeBlock) => {
                blocks.push(Block::Code(plain.trim_end().to_owned()));
                spans.clear();
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item) if !spans.is_empty() => {
                blocks.push(Block::Paragraph(std::mem::take(&mut spans)))
            }
            _ => {}
        }
    }
    blocks
}

impl Manual {
    pub(super) fn at(file: &str) -> Self {
        Self::default().destination(file).unwrap_or_default()
    }

    /// With a `height`, the list of pages is at the side, and the text scrolls by itself.
    pub(super) fn show(&mut self, ui: &mut Ui, height: Option<f32>) {
        let Some(height) = height else {
            ui.horizontal_wrapped(|ui| self.list(ui));
            return self.text(ui);
        };
        ui.horizontal_top(|ui| {
            let column = Layout::top_down_justified(Align::Min);
            ui.allocate_ui_with_layout(vec2(LIST_WIDTH, height), column, |ui| self.list(ui));
            ui.add_space(theme::GUTTER);
            let area = ScrollArea::vertical().id_salt(self.page).auto_shrink(false);
            let area = area.min_scrolled_height(height).max_height(height);
            ui.vertical(|ui| area.show(ui, |ui| self.text(ui)));
        });
    }

    fn list(&mut self, ui: &mut Ui) {
        for (page, &(_, name, _)) in PAGES.iter().enumerate() {
            if ui.add(Button::new(name).selected(page == self.page)).clicked() {
                self.page = page;
            }
        }
    }

    fn text(&mut self, ui: &mut Ui) {
        ui.set_max_width(ui.available_width() - theme::PADDING);
        ui.spacing_mut().item_spacing.y = theme::GUTTER;
        let anchor = self.anchor.take();
        for (place, block) in blocks_of(PAGES[self.page].2).into_iter().enumerate() {
            match block {
                Block::Heading(own, text) => {
                    let heading = ui.label(text);
                    if anchor.as_ref() == Some(&own) {
                        heading.scroll_to_me(Some(Align::Min));
                    }
                }
                Block::Paragraph(spans) => self.spans(ui, spans),
                Block::Code(text) => {
                    let code = Label::new(RichText::new(text).monospace().size(12.0)).wrap();
                    theme::well().inner_margin(8).show(ui, |ui| ui.add(code.selectable(true)));
                }
                Block::Table(rows) => self.table(ui, place, rows),
            }
        }
    }

    fn table(&mut self, ui: &mut Ui, place: usize, rows: Vec<Vec<Vec<Span>>>) {
        // A column's share of the width goes by its longest cell, though less than in proportion.
        let weight = |column: usize| {
            let length =
                |cell: &Vec<Span>| cell.iter().map(|(text, _)| text.text().len()).sum::<usize>();
            (rows.iter().filter_map(|row| row.get(column)).map(length).max().unwrap_or(0) as f32)
                .sqrt()
        };
        let weights: Vec<_> = (0..rows[0].len()).map(weight).collect();
        let gaps = theme::GUTTER * weights.len() as f32;
        let scale = (ui.available_width() - gaps) / weights.iter().sum::<f32>();
        Grid::new((self.page, place)).spacing([theme::GUTTER, 4.0]).min_row_height(16.0).show(
            ui,
            |ui| {
                for row in rows {
                    for (cell, weight) in row.into_iter().zip(&weights) {
                        ui.vertical(|ui| {
                            ui.set_width(weight * scale);
                            self.spans(ui, cell);
                        });
                    }
                    ui.end_row();
                }
            },
        );
    }

    fn spans(&mut self, ui: &mut Ui, spans: Vec<Span>) {
        ui.spacing_mut().interact_size.y = 17.0;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, 1.0);
            for (text, address) in spans {
                match address.and_then(|address| self.destination(&address)) {
                    Some(there) if widgets::link(ui, text.clone()).clicked() => *self = there,
                    Some(_) => {}
                    None => _ = ui.add(Label::new(text).wrap()),
                }
            }
        });
    }

    /// Where `address` leads, if that is in the manual.
    fn destination(&self, address: &str) -> Option<Self> {
        let (file, anchor) = address.split_once('#').unwrap_or((address, ""));
        let page = PAGES.iter().position(|page| page.0 == file);
        Some(Self {
            page: page.or(file.is_empty().then_some(self.page))?,
            anchor: Some(anchor.to_owned()),
        })
    }
}

#[cfg(test)]
#[test]
fn every_page_is_listed_and_every_link_within_the_manual_has_its_heading() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap().flatten();
    assert_eq!(
        files.filter(|file| file.path().extension().unwrap_or_default() == "md").count(),
        PAGES.len()
    );
    for (page, (file, _, text)) in PAGES.iter().enumerate() {
        for event in Parser::new(text) {
            let Event::Start(Tag::Link { dest_url, .. }) = event else { continue };
            let there = Manual { page, anchor: None }.destination(&dest_url);
            let Some(Manual { page, anchor: Some(anchor) }) = there else { continue };
            let is_it = |block: &Block| matches!(block, Block::Heading(own, _) if *own == anchor);
            assert!(
                anchor.is_empty() || blocks_of(PAGES[page].2).iter().any(is_it),
                "{file}: {dest_url}"
            );
        }
    }
}
