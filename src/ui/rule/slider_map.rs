//! A map of any two sliders of a formula, which shows where it is worth watching.

use bevy::math::{IVec2, Vec2};
use bevy_egui::egui::{ComboBox, Ui};
use cellarium_engine::{FormulaRule, Rule};
use cellarium_formats::Pattern;

use super::map::{self, Legend};
use crate::{search::Survey, ui::PanelContext};

#[derive(Default)]
pub(super) struct SliderMap {
    /// The names of the sliders that run across and up.
    axes: [String; 2],
    survey: Option<(Subject, Survey)>,
}

/// What a map is of: the scene, the sliders' numbers, and the formula with both of those at their lowest.
type Subject = (u64, [usize; 2], FormulaRule);

/// Where the sliders with these `numbers` are at `place` of their map.
fn moves(formula: &FormulaRule, numbers: [usize; 2], place: IVec2) -> [(usize, f64); 2] {
    let shares = (place.as_dvec2() / Survey::REACH.as_dvec2() + 1.0) / 2.0;
    [0, 1].map(|axis| (numbers[axis], formula.sliders()[numbers[axis]].at_share(shares[axis])))
}

impl SliderMap {
    /// Gives up its survey, if it `is_hidden`.
    pub(super) fn rest_if(&mut self, is_hidden: bool) {
        self.survey.take_if(|_| is_hidden);
    }

    /// Returns the moves that a click asks for. `formula` has at least two sliders.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        formula: &FormulaRule,
        cx: &PanelContext,
    ) -> Option<[(usize, f64); 2]> {
        let numbers = self.choose_axes(ui, formula);
        let here =
            Vec2::from(numbers.map(|number| 2.0 * formula.sliders()[number].share() as f32 - 1.0));
        // Where the two are makes no difference to it, and a drag of any other is waited out.
        let lowest = formula.with_sliders(&moves(formula, numbers, -Survey::REACH));
        let subject = (cx.scene.id, numbers, lowest.unwrap_or(formula.clone()));
        self.survey.take_if(|(surveyed, _)| {
            *surveyed != subject && !ui.input(|input| input.pointer.any_down())
        });
        let (_, survey) = self.survey.get_or_insert_with(|| {
            let (own, pattern) = (
                formula.clone(),
                Pattern { rule: Rule::Formula(formula.clone()), ..cx.scene.pattern() },
            );
            let formula_at = move |place| own.with_sliders(&moves(&own, numbers, place)).ok();
            (
                subject,
                Survey::of_sliders(
                    pattern,
                    (here * Survey::REACH.as_vec2()).as_ivec2(),
                    formula_at,
                ),
            )
        });
        let [across, up] = numbers
            .map(|number| &formula.sliders()[number])
            .map(|it| format!("{} to {}", it.low, it.high));
        let legend = Legend {
            axes: &format!("{across} across, {up} up"),
            tooltip: "In each green place its start made shapes, and was not blank or mere noise. Click one to go there",
        };
        let height = (ui.ctx().viewport_rect().height() / 5.0).round();
        map::show(ui, height, (survey, legend), here).map(|place| moves(formula, numbers, place))
    }

    fn choose_axes(&mut self, ui: &mut Ui, formula: &FormulaRule) -> [usize; 2] {
        let sliders = formula.sliders();
        let [across, up] =
            [0, 1].map(|axis| formula.slider_named(&self.axes[axis]).unwrap_or(axis));
        let mut numbers = [across, if up == across { usize::from(across == 0) } else { up }];
        if sliders.len() > 2 {
            ui.horizontal(|ui| {
                for (axis, label) in ["across", "up"].into_iter().enumerate() {
                    let (own, other) = (numbers[axis], numbers[1 - axis]);
                    let list = ComboBox::from_label(label).selected_text(&sliders[own].name);
                    list.show_index(ui, &mut numbers[axis], sliders.len(), |number| {
                        &sliders[number].name
                    });
                    if numbers[axis] == other {
                        numbers[1 - axis] = own;
                    }
                }
            });
        } else {
            crate::ui::widgets::remark(
                ui,
                format!("{} across, {} up", sliders[numbers[0]].name, sliders[numbers[1]].name),
            );
        }
        self.axes = numbers.map(|number| sliders[number].name.clone());
        numbers
    }
}
