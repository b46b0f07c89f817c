//! The read-out of frames, generations and cells a second.

use bevy_egui::egui::{Align2, Area, Id, Label, Margin, Rect, RichText, vec2};

use cellarium_session::Placement;

use super::{PanelContext, hint::HINT_HEIGHT, theme};

/// The seconds that each reading is taken over.
const PERIOD: f64 = 1.0;

#[derive(Default)]
pub(super) struct Rates {
    /// The time, the frame and the generation at which this reading began.
    began: Option<(f64, u64, u64)>,
    text: String,
}

impl Rates {
    pub(super) fn show(&mut self, clear: Rect, cx: &PanelContext) {
        let (time, frame) = (cx.egui.input(|input| input.time), cx.egui.cumulative_frame_nr());
        let now = (time, frame, cx.scene.now.world.generation());
        // A restart begins a new reading.
        self.began.take_if(|began| began.2 > now.2);
        let began = *self.began.get_or_insert(now);
        let seconds = time - began.0;
        if seconds >= PERIOD {
            let volume: u128 = cx.scene.runs().map(|(run, _)| run.world.volume()).sum();
            let frames = rounded((frame - began.1) as f64 / seconds);
            let speed = (now.2 - began.2) as f64 / seconds;
            let (speed, cells) = (rounded(speed), rounded(speed * volume as f64));
            let place = if cx.scene.now.placement == Placement::Gpu { " on the GPU" } else { "" };
            self.text = format!("{frames} frames/s  ·  {speed} gen/s  ·  {cells} cells/s{place}");
            self.began = Some(now);
        }
        let is_resting = !cx.simulation.is_playing() && !cx.rig.is_moving();
        if is_resting {
            *self = Self::default();
        }
        let placeholder = if is_resting { "At rest" } else { "Measuring…" };
        let text = if self.text.is_empty() { placeholder } else { &self.text };
        let label = Label::new(RichText::new(text).small().color(theme::colours().data)).extend();
        let foot = clear.center_bottom() - vec2(0.0, HINT_HEIGHT + theme::GAP);
        let area = Area::new(Id::new("rates")).pivot(Align2::CENTER_BOTTOM).fixed_pos(foot);
        area.interactable(false).fade_in(false).show(cx.egui, |ui| {
            theme::card().inner_margin(Margin::symmetric(12, 4)).show(ui, |ui| ui.add(label))
        });
    }
}

/// `rate` to two or three digits.
fn rounded(rate: f64) -> String {
    let units = [(1e12, " trillion"), (1e9, " billion"), (1e6, " million"), (1e3, " thousand")];
    let (size, unit) = units.into_iter().find(|&(size, _)| rate >= size).unwrap_or((1.0, ""));
    format!("{:.*}{unit}", usize::from(rate / size < 10.0), rate / size)
}
