//! The panel for breeding, and what is drawn over the parent and its children.

use bevy_egui::egui::{
    Align2, CursorIcon, FontId, Id, Key, LayerId, Rect, Sense, StrokeKind, Ui, UiBuilder,
    WidgetInfo, WidgetType, pos2, text::LayoutJob, vec2,
};
use cellarium_engine::{Family, LifeRule, Locks};
use cellarium_session::{Edit, words};

use super::{PanelContext, commands, focus, theme, widgets};
use crate::{
    breeding::{BreedRequest, CHILDREN},
    view::brood::panes,
};

pub(super) fn panel(ui: &mut Ui, cx: &mut PanelContext) {
    let found = cx.breeding.children().map_or(0, <[_]>::len);
    widgets::title(ui, "Breed", &format!("{found} of {CHILDREN} children"));
    widgets::scrolling(ui, |ui| {
        ui.horizontal(|ui| {
            cx.offer(ui.button("Other children"), "Try other changes", &commands::MUTATE);
            let done = ui.add(widgets::primary("Done"));
            cx.on_click(done.on_hover_text("Keep the parent  ( Escape )"), BreedRequest::Stop);
        });
        ui.weak("Each child has a slightly different rule from the parent. Click one to make it the parent, and Undo to go back.");
        let rule = cx.scene.now.world.rule();
        if found < CHILDREN && !cx.breeding.is_searching() {
            ui.label(match rule.family() {
                Family::LifeLike => "No more rules near this one are worth seeing. Try again, or unlock some counts.",
                Family::Formula => "No more places near this one are worth seeing. Try again, or widen a slider.",
                Family::Continuous | Family::Elements => "No more of its children live. Try again, or restart it.",
            });
        }
        rule.as_life().into_iter().for_each(|rule| locks(ui, rule, cx));
    });
}

fn locks(ui: &mut Ui, rule: LifeRule, cx: &mut PanelContext) {
    let (mut locks, most) = (cx.breeding.locks(), rule.neighbourhood().size());
    ui.separator();
    ui.label("Lock the counts that every child must keep");
    for (heading, verb, taken, locked) in [
        ("Birth (B)", "birth", rule.birth(), &mut locks.birth),
        ("Survival (S)", "survival", rule.survival(), &mut locks.survival),
    ] {
        let mut is_whole = (0..=most).all(|count| locked.contains(count));
        if widgets::checkbox(ui, &mut is_whole, heading).changed() {
            *locked = (0..=most).filter(|_| is_whole).collect();
        }
        let clicked = widgets::lock_switches(ui, verb, most, taken, *locked);
        *locked = clicked.map_or(*locked, |count| locked.toggled(count));
    }
    widgets::checkbox(ui, &mut locks.states, "The number of states");
    cx.send_all(
        Some(locks).filter(|&new: &Locks| new != cx.breeding.locks()).map(BreedRequest::Lock),
    );
}

/// Names each view, and takes a click on a child. A drag goes on to the world.
pub(super) fn views(cx: &mut PanelContext) {
    let (Some(children), window) = (cx.breeding.children(), cx.egui.viewport_rect()) else {
        return;
    };
    let background = UiBuilder::new().layer_id(LayerId::background()).max_rect(window);
    let (ui, colours) = (Ui::new(cx.egui.clone(), Id::new("brood"), background), theme::colours());
    let has_keys =
        focus::holder(cx.egui).is_none() && cx.egui.memory(|it| it.top_modal_layer().is_none());
    cx.send_all((has_keys && widgets::is_pressed(&ui, Key::Escape)).then_some(BreedRequest::Stop));
    if cx.breeding.is_searching() {
        cx.egui.request_repaint_after_secs(0.2);
    }
    for (lens, number) in panes(cx.rig) {
        let middle = pos2(lens.centre.x * window.width(), lens.centre.y * window.height());
        let rect = Rect::from_center_size(middle, vec2(lens.room.x, lens.room.y) * window.height());
        let (caption, ink) = match number.map(|number| (number, children.get(number))) {
            None => {
                ui.painter().rect_stroke(rect, 8, (1.5, theme::DARK.accent), StrokeKind::Outside);
                ("Parent".to_owned(), colours.accent)
            }
            Some((_, None)) => {
                let words = if cx.breeding.is_searching() { "Searching…" } else { "None found" };
                ui.painter().rect_filled(rect.expand(4.0), 8, colours.panel);
                ui.painter().text(
                    middle,
                    Align2::CENTER_CENTER,
                    words,
                    FontId::proportional(12.0),
                    colours.muted,
                );
                continue;
            }
            Some((number, Some(child))) => {
                let changes =
                    words::differences(cx.scene.now.world.rule(), &child.pattern.rule).join("  ");
                let view = ui.interact(rect, ui.id().with(number), Sense::click());
                let name = format!("Child {}: {changes}", number + 1);
                view.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &name));
                let outline = if view.hovered() { theme::DARK.text } else { theme::DARK.control };
                ui.painter().rect_stroke(rect, 8, (1.5, outline), StrokeKind::Outside);
                let view = view.on_hover_cursor(CursorIcon::PointingHand);
                cx.on_click(
                    view.on_hover_text(if cx.scene.family() == Family::Formula {
                        changes.clone()
                    } else {
                        child.pattern.rule.to_string()
                    }),
                    Edit::Adopt(child.pattern.clone()),
                );
                (changes, colours.text)
            }
        };
        let mut job =
            LayoutJob::simple(caption, FontId::proportional(12.0), ink, rect.width() - 8.0);
        job.wrap.max_rows = 1;
        widgets::pill(
            ui.painter(),
            rect.center_top() - vec2(0.0, 3.0),
            ui.painter().layout_job(job),
            vec2(7.0, 2.0),
            9.0,
        );
    }
}
