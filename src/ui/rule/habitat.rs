//! The numbers around those of a continuous world, and for Lenia a map of where among them it lives.

use std::ops::RangeInclusive;

use bevy::math::{DVec2, IVec2};
use bevy_egui::egui::Ui;
use cellarium_engine::{Law, Lenia};
use cellarium_session::{Edit, RuleChange};

use super::map::{self, Legend};
use crate::{search::Survey, ui::PanelContext};

/// How far the map and the sliders reach either way: the mean in widths, and the width as a share of itself.
const REACH: DVec2 = DVec2::new(1.35, 0.35);

#[derive(Default)]
pub(super) struct Habitat {
    /// The scene's framing, and the law that the sliders are centred on.
    home: Option<(u64, Law)>,
    survey: Option<Survey>,
}

/// `home`, moved so far towards the edges of its map, from -1 to 1.
fn moved(home: &Lenia, along: DVec2) -> Lenia {
    let DVec2 { x, y } = along * REACH * home.spread;
    let rounded =
        |value: f64, scale: f64| ((value * scale).round() / scale).clamp(1.0 / scale, 1.0);
    Lenia {
        mean: rounded(home.mean + x, 1e4),
        spread: rounded(home.spread + y, 1e5),
        ..home.clone()
    }
}

fn place_of(law: &Lenia, home: &Lenia) -> DVec2 {
    DVec2::new(law.mean - home.mean, law.spread - home.spread) / home.spread / REACH
}

fn law_at(home: &Lenia, place: IVec2) -> Lenia {
    moved(home, place.as_dvec2() / Survey::REACH.as_dvec2())
}

/// The spans of the sliders for the mean and the width.
pub(super) fn spans(home: &Lenia) -> [RangeInclusive<f64>; 2] {
    let [low, high] = [DVec2::NEG_ONE, DVec2::ONE].map(|corner| moved(home, corner));
    [low.mean..=high.mean, low.spread..=high.spread]
}

impl Habitat {
    /// The law that the sliders are centred on. It becomes `law` once that is off the map, but never during a drag.
    pub(super) fn home(&mut self, law: &Law, cx: &PanelContext) -> Law {
        let is_held = cx.egui.input(|input| input.pointer.any_down());
        let suits = |(framing, home): &(u64, Law)| match (home, law) {
            _ if *framing != cx.scene.framing => false,
            (Law::Lenia(home), Law::Lenia(law)) => {
                let alike = Lenia {
                    mean: law.mean,
                    spread: law.spread,
                    radius: law.radius,
                    ..home.clone()
                };
                is_held || (alike == *law && place_of(law, home).abs().max_element() < 1.05)
            }
            (home, law) => matches!((home, law), (Law::SmoothLife(_), Law::SmoothLife(_))),
        };
        if !self.home.as_ref().is_some_and(suits) {
            *self = Self::default();
        }
        self.home.get_or_insert_with(|| (cx.scene.framing, law.clone())).1.clone()
    }

    /// The map of mean against width. A click goes to the nearest place that is tried, and starts again there as the trial did.
    pub(super) fn map(
        &mut self,
        ui: &mut Ui,
        height: f32,
        [home, law]: [&Lenia; 2],
        cx: &mut PanelContext,
    ) {
        let survey = self.survey.get_or_insert_with(|| {
            let home = home.clone();
            Survey::of_laws(cx.scene.pattern(), move |place| Law::Lenia(law_at(&home, place)))
        });
        let legend = Legend {
            axes: "mean across, width up",
            tooltip: "Its start lived in each green place. Click one to go there",
        };
        if let Some(place) = map::show(ui, height, (survey, legend), place_of(law, home).as_vec2())
        {
            let Lenia { mean, spread, .. } = law_at(home, place);
            cx.adjust(Edit::Rule(RuleChange::Law(Law::Lenia(Lenia {
                mean,
                spread,
                ..law.clone()
            }))));
            cx.adjust(Edit::Restart);
        }
    }
}
