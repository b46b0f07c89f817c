//! The gallery of rules that a search has found.

use std::{collections::HashSet, sync::Arc, time::Duration};

use bevy_egui::egui::{Button, ProgressBar, Ui, vec2};
use cellarium_engine::{Collection, Dimensions, Discovery, Rule, Scope, Specimen};
use cellarium_formats::Pattern;
use cellarium_session::{Edit, Source, pattern_of, strain_of, variant_of, words};
use indicatif::HumanCount;

use super::{
    PanelContext, theme,
    thumbnails::{self, Thumbnails},
    widgets::{self, Icon},
};
use crate::{files::FileRequest, search::RuleSearch};

const SHOWN: usize = 30;
const COLUMN_GAP: f32 = 7.0;
/// The places that are filled at once. The rest open as the search goes on, so that the best can take them.
const FIRST_SHOWN: usize = 2;

#[rustfmt::skip]
const BRANCHES: Icon = &[&[(0, 7), (0, 1), (-6, -6)], &[(0, 1), (6, -6)], &[(0, 1), (0, -7)]];

/// What to search among.
enum Wanted {
    Rules(Scope),
    Sliders(Arc<Pattern>),
}

#[derive(Default)]
pub(super) struct Discover {
    search: Option<RuleSearch>,
    /// What the last search was among, and how many it has tried.
    sought: Option<(String, u64)>,
    /// The pattern whose sliders it moves, if it is of a formula.
    parent: Option<Arc<Pattern>>,
    collection: Collection,
    shown: Vec<(Specimen, Arc<Pattern>)>,
    starred: HashSet<Rule>,
    /// The search before this one.
    earlier: Option<Box<Self>>,
}

impl Discover {
    pub(super) fn show(&mut self, ui: &mut Ui, thumbnails: &mut Thumbnails, cx: &mut PanelContext) {
        self.collect(ui);
        self.controls(ui, cx);
        let mut wanted = None;
        widgets::scrolling(ui, |ui| {
            let width = ((ui.available_width() - COLUMN_GAP) / 2.0).floor();
            for row in self.shown.chunks(2) {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = COLUMN_GAP;
                    for found in row {
                        let scope = tile(ui, width, found, &mut self.starred, thumbnails, cx);
                        wanted = scope.or(wanted.take());
                    }
                });
            }
        });
        wanted.into_iter().for_each(|wanted| self.search(wanted));
    }

    fn search(&mut self, wanted: Wanted) {
        let (scope, parent) = match wanted {
            Wanted::Rules(scope) => (scope, None),
            Wanted::Sliders(parent) => match strain_of(&parent) {
                Some(strain) => (Scope::Sliders(strain.into()), Some(parent)),
                None => return,
            },
        };
        let among = match &scope {
            Scope::Anywhere(dimensions) => format!("{dimensions} rules"),
            Scope::Near(rule, _) => format!("rules near {rule}"),
            Scope::Sliders(_) => "places of its sliders".to_owned(),
        };
        let search = RuleSearch::start(&Discovery::new(rand::random(), scope));
        let mut earlier = std::mem::take(self);
        (earlier.search, earlier.earlier) = (None, None);
        (self.search, self.sought, self.parent) = (Some(search), Some((among, 0)), parent);
        self.starred = std::mem::take(&mut earlier.starred);
        self.earlier = (!earlier.shown.is_empty()).then(|| earlier.into());
    }

    fn collect(&mut self, ui: &Ui) {
        let (Some(search), Some((_, tried))) = (&mut self.search, &mut self.sought) else { return };
        search.collect().into_iter().for_each(|specimen| self.collection.add(specimen));
        *tried = search.tried();
        ui.ctx().request_repaint_after(Duration::from_millis(250));
        let places =
            FIRST_SHOWN + (SHOWN - FIRST_SHOWN) * *tried as usize / search.candidates() as usize;
        self.search.take_if(|search| search.tried() == search.candidates());
        self.fill(places);
    }

    /// Adds the best of the rest, up to so many `places`. A card that is shown never moves.
    fn fill(&mut self, places: usize) {
        for specimen in self.collection.best(if self.shown.len() < places { SHOWN } else { 0 }) {
            let is_new = self.shown.iter().all(|(shown, _)| shown.find.rule != specimen.find.rule);
            if is_new && self.shown.len() < places {
                let pattern = self
                    .parent
                    .as_ref()
                    .map_or_else(|| pattern_of(&specimen), |parent| variant_of(parent, &specimen))
                    .into();
                self.shown.push((specimen, pattern));
            }
        }
    }

    fn controls(&mut self, ui: &mut Ui, cx: &PanelContext) {
        let rule = cx.scene.now.world.rule();
        let has_sliders = rule.as_formula().is_some_and(|formula| !formula.sliders().is_empty());
        let near = if has_sliders {
            "Search where the sliders of the formula could be"
        } else {
            "Search a few switches from the running rule"
        };
        let scopes = [
            (Some(Dimensions::Three), "3D rules", "Search among random 3D rules"),
            (Some(Dimensions::Two), "2D rules", "Search among random 2D rules"),
            (None, "Near this", near),
        ];
        let offered =
            if has_sliders || Discovery::supports(rule) { &scopes[..] } else { &scopes[..2] };
        match widgets::button_row(ui, None, offered) {
            Some(Some(dimensions)) => self.search(Wanted::Rules(Scope::Anywhere(dimensions))),
            Some(None) if has_sliders => self.search(Wanted::Sliders(cx.scene.pattern().into())),
            Some(None) => {
                self.search(Wanted::Rules(Scope::Near(rule.clone(), cx.scene.start_as_noise())))
            }
            None => {}
        }
        let Some((among, tried)) = &self.sought else {
            ui.weak("Most rules die, freeze or boil. A search tries thousands while you watch the world, and shows the best of the rest.");
            return;
        };
        let status = match self.shown.len() {
            0 if self.search.is_none() => {
                format!("None of {} {among} was worth seeing.", HumanCount(*tried))
            }
            _ => format!("{}: {} tried", words::capitalised(among), HumanCount(*tried)),
        };
        widgets::remark(ui, status);
        let share =
            self.search.as_ref().map_or(1.0, |search| *tried as f32 / search.candidates() as f32);
        let cancel = |ui: &mut Ui| {
            let width = ui.available_width() - 70.0;
            ui.add(ProgressBar::new(share).desired_width(width).desired_height(8.0));
            ui.add_sized(vec2(64.0, theme::CONTROL_HEIGHT), Button::new("Cancel")).clicked()
        };
        // The row stays when the search ends, so that the tiles don't jump.
        if self.search.is_none() {
            let back =
                ui.add_enabled(self.earlier.is_some(), Button::new("Back to the search before"));
            if let Some(earlier) = self.earlier.take_if(|_| back.clicked()) {
                *self = Self { starred: std::mem::take(&mut self.starred), ..*earlier };
            }
        } else if ui.horizontal(cancel).inner {
            self.search = None;
            self.fill(SHOWN);
        }
    }
}

/// Returns where to search next, if more like it are asked for.
fn tile(
    ui: &mut Ui,
    width: f32,
    (specimen, pattern): &(Specimen, Arc<Pattern>),
    starred: &mut HashSet<Rule>,
    thumbnails: &mut Thumbnails,
    cx: &mut PanelContext,
) -> Option<Wanted> {
    let source = Source::Found(pattern.clone());
    let size = vec2(width, (width / thumbnails::ASPECT).round());
    let is_chosen = matches!(&cx.scene.source, Source::Found(own) if own.rule == pattern.rule);
    let rule = pattern
        .rule
        .as_formula()
        .map_or_else(|| pattern.rule.to_string(), |_| pattern.name.clone());
    // A formula is named by the sliders that have moved, which take both places to say.
    let (badge, caption) = match (pattern.rule.as_formula(), rule.split_once(", ")) {
        (None, _) => (Some(words::capitalised(&specimen.habit.to_string())), rule.as_str()),
        (Some(_), Some((first, others))) => (Some(first.to_owned()), others),
        (Some(_), None) => (None, rule.as_str()),
    };
    let tile = widgets::thumbnail(ui, size, caption, is_chosen, || {
        thumbnails.get(&source, cx.egui).picture()
    });
    badge.into_iter().for_each(|badge| widgets::badge(ui, tile.rect, badge));
    let corner = tile.rect.right_top() + vec2(-3.0, 3.0);
    let star =
        widgets::corner_button(ui, corner, widgets::STAR, "Star", starred.contains(&pattern.rule));
    if star.on_hover_text("Save it on your own shelf of the library").clicked() {
        starred.insert(pattern.rule.clone());
        cx.send(FileRequest::Star(pattern.clone()));
    }
    let more =
        widgets::corner_button(ui, corner + vec2(0.0, 24.0), BRANCHES, "More like this", false);
    let wants_more = more.on_hover_text("More like this").clicked();
    cx.on_click(tile.on_hover_text(rule), Edit::Load(source));
    wants_more.then(|| match pattern.rule.as_formula() {
        Some(_) => Wanted::Sliders(pattern.clone()),
        None => Wanted::Rules(Scope::Near(pattern.rule.clone(), Some(specimen.find.start))),
    })
}
