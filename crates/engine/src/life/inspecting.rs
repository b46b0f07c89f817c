//! What a life-like cell will do, in words.

use glam::UVec3;

use super::plain;
use crate::{Boundary, Grid, Inspection, Neighbourhood, Rule, Switch};

pub(crate) fn inspect(
    rule: &Rule,
    generation: u64,
    boundary: Boundary,
    grid: &Grid,
    cell: UVec3,
) -> Inspection {
    let has_switches = matches!(rule, Rule::Life(_) | Rule::NonTotalistic(_));
    let rule = rule.step_from(generation);
    let is_alive = |offset| plain::is_alive_at(grid, boundary, cell, offset);
    let offsets = rule.neighbourhood().into_iter().flat_map(Neighbourhood::offsets);
    let neighbours: Vec<_> = offsets.map(|offset| (offset, is_alive(offset))).collect();
    let (state, last) = (u16::from(grid.get(cell)), rule.states() - 1);
    if state > 1 {
        let next =
            if state == last { "be empty" } else { &format!("go on to state {}", state + 1) };
        let sentence = format!("Is fading, so whatever its neighbours do, it will {next}.");
        let state = format!("Fading, state {state} of {last}");
        return Inspection { values: Vec::new(), state, neighbours, sentence, switch: None };
    }
    let live = neighbours.iter().filter(|(_, is_alive)| *is_alive).count() as u8;
    let walls = boundary.wall_count(cell, grid.size());
    let counted =
        if live == 1 { "1 live neighbour".to_owned() } else { format!("{live} live neighbours") };
    let reason = match rule {
        Rule::Ranged(rule) => {
            let count = plain::count_within(rule, boundary, grid, cell);
            format!("a count of {count} within its range of {}", rule.range())
        }
        Rule::NonTotalistic(_) => format!("{counted} in this arrangement"),
        _ if walls > 0 => format!("{counted}, and walls that add {walls}"),
        _ => counted,
    };
    let fate = match (state, plain::lives(rule, boundary, grid, cell)) {
        (0, true) => "be born",
        (0, false) => "stay empty",
        (_, true) => "survive",
        _ if last > 1 => "begin to fade",
        _ => "die",
    };
    let (state, switch) = match state {
        0 => ("Empty", Switch::Birth(live + walls)),
        _ => ("Alive", Switch::Survival(live + walls)),
    };
    let sentence = format!("Has {reason}, so it will {fate}.");
    Inspection {
        values: Vec::new(),
        state: state.into(),
        neighbours,
        sentence,
        switch: has_switches.then_some(switch),
    }
}
