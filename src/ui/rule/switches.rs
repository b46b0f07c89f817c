//! The controls of each kind of rule.

use std::ops::RangeInclusive;

use bevy_egui::egui::{ComboBox, RichText, Ui};
use cellarium_engine::{LifeRule, LiveCounts, Neighbourhood, RangedRule, Reach, Rule, Switch};
use cellarium_session::{Edit, RuleChange};

use crate::ui::{
    PanelContext,
    widgets::{self, NumberSlider},
};

const NEIGHBOURHOODS: [(Neighbourhood, &str, &str); 8] = [
    (Neighbourhood::Square, "All 8", "Every cell that touches"),
    (Neighbourhood::Cross, "4 sides", "The 4 cells that share a side (V)"),
    (Neighbourhood::Hexagon, "6 hexagons", "Cells are hexagons, each with 6 around it (H)"),
    (Neighbourhood::Cube, "All 26", "Every cell that touches (M)"),
    (Neighbourhood::Faces, "Faces", "The 6 cells that share a face (N)"),
    (Neighbourhood::Edges, "Edges", "The 12 cells that share only an edge (E)"),
    (Neighbourhood::Corners, "Corners", "The 8 cells that share only a corner (C)"),
    (
        Neighbourhood::Hexahedral,
        "Hex",
        "Hexahedral: the 12 neighbours of closely packed spheres (H)",
    ),
];

const REACHES: [(Reach, &str, &str); 3] = [
    (Reach::Square, "Square", "Every cell within the range along both axes (NM)"),
    (Reach::Diamond, "Diamond", "The cells within so many steps (NN)"),
    (Reach::Circle, "Circle", "The cells within the range as the crow flies (NC)"),
];

const OTHER_REACHES: [(Reach, &str); 12] = [
    (Reach::Euclidean, "Tight circle (N2)"),
    (Reach::Checkerboard, "Chessboard, other colour (NB)"),
    (Reach::AlignedCheckerboard, "Chessboard, same colour (ND)"),
    (Reach::Cross, "Cross (N+)"),
    (Reach::Saltire, "Saltire (NX)"),
    (Reach::Star, "Star (N*)"),
    (Reach::Hash, "Hash (N#)"),
    (Reach::Hexagon, "Hexagon (NH)"),
    (Reach::Asterisk, "Asterisk (NA)"),
    (Reach::Tripod, "Tripod (N3)"),
    (Reach::Triangles, "Triangles (NL)"),
    (Reach::Gaussian, "Gaussian (NG)"),
];

#[derive(Default)]
pub(super) struct Switches {
    /// The rule when the range began to be dragged. Scaling its counts step by step would let them drift.
    before_drag: Option<RangedRule>,
    habitat: super::habitat::Habitat,
}

impl Switches {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        let rule = cx.scene.now.world.rule();
        match rule {
            &Rule::Life(rule) => life(ui, rule, cx),
            Rule::NonTotalistic(rule) if rule.wolfram_number().is_some() => {
                return widgets::remark(ui, "Its number says all, so edit that in the text.");
            }
            Rule::NonTotalistic(rule) => {
                counts(ui, rule.neighbourhood().size(), rule.birth(), rule.survival(), cx)
            }
            Rule::Ranged(rule) => self.ranged(ui, rule, cx),
            Rule::Continuous(rule) => {
                return super::continuous::show(ui, rule, &mut self.habitat, cx);
            }
            Rule::Table(rule) => return super::states::show(ui, rule, cx),
            Rule::Emulated(_) | Rule::Elements(_) | Rule::Formula(_) => {}
        }
        let slider = NumberSlider::new(2..=LifeRule::MAX_STATES).logarithmic(true);
        if let Some(states) = slider.row(ui, "States", rule.states()) {
            cx.adjust(Edit::Rule(RuleChange::States(states)));
        }
    }

    fn ranged(&mut self, ui: &mut Ui, rule: &RangedRule, cx: &mut PanelContext) {
        self.before_drag.take_if(|_| !ui.input(|input| input.pointer.any_down()));
        let (range, reach, mut counts_middle) = (rule.range(), rule.reach(), rule.counts_middle());
        let mut changed =
            choose_reach(ui, reach).map(|reach| rule.rescaled(range, reach, counts_middle));
        if let Some(reach) = reach {
            let slider = NumberSlider::new(1..=reach.max_range()).logarithmic(true);
            if let Some(range) = slider.row(ui, "Range", range) {
                let original = self.before_drag.get_or_insert(rule.clone());
                changed = Some(original.rescaled(range, reach, counts_middle));
            }
        } else {
            widgets::remark(ui, "Its neighbours are given one by one, so edit them in the text.");
        }
        if let ([birth], [survival]) = (rule.birth(), rule.survival()) {
            let most = rule.most().max(1);
            // Open space has no birth on 0.
            let born = run(ui, "Born from", birth, cx.scene.is_open().into()..=most);
            let survives = run(ui, "Stays from", survival, 0..=most);
            if born.is_some() || survives.is_some() {
                let [birth, survival] =
                    [born.unwrap_or(birth.clone()), survives.unwrap_or(survival.clone())];
                changed = Some(rule.clone().with_counts(vec![birth], vec![survival]));
            }
            if let Some(reach) = reach
                && widgets::checkbox(ui, &mut counts_middle, "A cell counts itself").changed()
            {
                let other = rule.rescaled(range, reach, counts_middle);
                changed = Some(other.with_counts(rule.birth().to_vec(), rule.survival().to_vec()));
            }
        } else {
            widgets::remark(ui, "Its counts are lists, so edit them in the text.");
        }
        if let Some(rule) = changed {
            cx.adjust(Edit::Rule(RuleChange::Replace(Rule::Ranged(rule))));
        }
    }
}

/// Buttons for the usual shapes, and a list of the others. Returns one that is newly chosen.
fn choose_reach(ui: &mut Ui, current: Option<Reach>) -> Option<Reach> {
    let buttons = REACHES.map(|(reach, label, tooltip)| (Some(reach), label, tooltip));
    let mut chosen = widgets::choice(ui, &current, &buttons).unwrap_or(current);
    let listed = OTHER_REACHES.iter().find(|&&(reach, _)| Some(reach) == current);
    let shown = listed.map_or("Choose", |&(_, label)| label);
    ComboBox::from_label("Other shapes").selected_text(shown).show_ui(ui, |ui| {
        for (reach, label) in OTHER_REACHES {
            ui.selectable_value(&mut chosen, Some(reach), label);
        }
    });
    chosen.filter(|_| chosen != current)
}

type Counts = RangeInclusive<u32>;

/// Sliders for the two ends of a run of counts, each of which pushes the other.
fn run(ui: &mut Ui, name: &str, run: &Counts, within: Counts) -> Option<Counts> {
    let (low, high) = run.clone().into_inner();
    let from = NumberSlider::new(within.clone()).row(ui, name, low);
    let to = NumberSlider::new(within).row(ui, "    up to", high);
    from.map(|low| low..=high.max(low)).or(to.map(|high| low.min(high)..=high))
}

fn life(ui: &mut Ui, rule: LifeRule, cx: &mut PanelContext) {
    if let Some(bsg) = rule.to_bsg() {
        let tooltip = "The same rule, with G the generations that a dead cell waits";
        ui.label(RichText::new(format!("In BSG form: {bsg}")).small().weak())
            .on_hover_text(tooltip);
    }
    let mut alike = NEIGHBOURHOODS.to_vec();
    alike.retain(|(other, ..)| other.dimensions() == rule.neighbourhood().dimensions());
    let chosen = widgets::choice(ui, &rule.neighbourhood(), &alike);
    cx.send_all(chosen.map(RuleChange::Neighbourhood).map(Edit::Rule));
    counts(ui, rule.neighbourhood().size(), rule.birth().into(), rule.survival().into(), cx);
}

/// Switches for the neighbour counts from 0 to `most`.
fn counts(ui: &mut Ui, most: u8, birth: LiveCounts, survival: LiveCounts, cx: &mut PanelContext) {
    let sample = &cx.scene.now.counts;
    let [born, survives] = match cx.inspected {
        Some(Switch::Birth(count)) => [Some(count), None],
        Some(Switch::Survival(count)) => [None, Some(count)],
        None => [None; 2],
    };
    ui.weak("An empty cell is born with");
    let birth = widgets::count_switches(ui, "Born with", most, birth, sample.empty(), born);
    ui.weak("A live cell survives with");
    let survival =
        widgets::count_switches(ui, "Survives with", most, survival, sample.alive(), survives);
    let clicks = [birth.map(RuleChange::ToggleBirth), survival.map(RuleChange::ToggleSurvival)];
    clicks.into_iter().flatten().for_each(|change| cx.send(Edit::Rule(change)));
}
