//! A strip of the rules that were just visited, each as it was left. A click goes back to one.

use std::sync::Arc;

use bevy_egui::egui::{Rect, Vec2, vec2};
use cellarium_engine::Rule;
use cellarium_formats::Pattern;
use cellarium_session::{Edit, Scene, Source};

use super::{
    PanelContext, theme,
    thumbnails::{ASPECT, Thumbnails},
    widgets,
};

const MOST: usize = 6;
const SIZE: Vec2 = vec2(42.0 * ASPECT, 42.0);
/// With the margins of the strip.
const HEIGHT: f32 = SIZE.y + 10.0;
/// The most generations that a picture is taken at.
const LATEST_PICTURE: u64 = 300;
/// Writing down a start that was drawn in a larger world would hold up the window.
const MOST_CELLS: u128 = 1 << 24;

#[derive(Default)]
pub(super) struct Visited {
    /// The scene when it was last seen between one drag and the next.
    last: Option<Scene>,
    /// The latest comes first.
    visits: Vec<Visit>,
}

struct Visit {
    rule: Rule,
    title: String,
    source: Source,
}

impl Visit {
    fn of(scene: &Scene) -> Self {
        let source = match &scene.source {
            source @ (Source::Preset(_) | Source::Found(_)) if !scene.is_edited() => source.clone(),
            _ => {
                let is_small = scene.now.world.volume() <= MOST_CELLS;
                let pattern =
                    if is_small { scene.pattern() } else { Pattern::clone(&scene.recipe) };
                let seen = scene.now.world.generation().saturating_sub(pattern.generation);
                let showcase =
                    scene.showcase().map_or(seen.min(LATEST_PICTURE), |_| pattern.showcase);
                Source::Found(Arc::new(Pattern { showcase, ..pattern }))
            }
        };
        let (rule, title) = (scene.now.world.rule().clone(), scene.title());
        let is_named = !scene.is_edited() && title != rule.to_string();
        Self { title: if is_named { title } else { rule.to_string() }, rule, source }
    }
}

impl Visited {
    /// Takes note of a change of rule. The rules that a slider passes through don't count.
    pub(super) fn watch(&mut self, cx: &PanelContext) {
        if cx.simulation.is_editing() || cx.egui.input(|input| input.pointer.any_down()) {
            return;
        }
        let rule = cx.scene.now.world.rule();
        if let Some(left) =
            self.last.replace(cx.scene.clone()).filter(|it| it.now.world.rule() != rule)
        {
            self.visits.retain(|visit| visit.rule != *rule);
            self.visits.insert(0, Visit::of(&left));
            self.visits.truncate(MOST);
        }
    }

    /// Shows as many as fit in half of the foot of `clear`, and returns what is left of that.
    pub(super) fn show(
        &self,
        clear: Rect,
        thumbnails: &mut Thumbnails,
        cx: &mut PanelContext,
    ) -> Rect {
        let pitch = SIZE.x + theme::GAP;
        let count = self.visits.len().min((clear.width() / 2.0 / pitch) as usize);
        if count == 0 {
            return clear;
        }
        let corner = clear.left_bottom() + vec2(theme::GUTTER, -HEIGHT);
        let room = Rect::from_min_size(corner, vec2(pitch * count as f32 + theme::GAP, HEIGHT));
        widgets::floating(cx.egui, "visited", room.with_max_x(clear.right()), |ui| {
            ui.horizontal(|ui| {
                for Visit { title, source, .. } in &self.visits[..count] {
                    let (name, picture) =
                        (format!("Back to {title}"), thumbnails.get(source, cx.egui).picture());
                    let tile = widgets::small_thumbnail(ui, SIZE, &name, picture);
                    cx.on_click(tile.on_hover_text(name), Edit::Load(source.clone()));
                }
            })
        });
        clear.with_min_x(room.right())
    }
}
