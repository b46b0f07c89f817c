//! The value of every name at one cell.

use glam::UVec3;

use super::{FormulaWorld, Goal, Kernel, Plan, plain::Evaluator};
use crate::{Inspection, MemoryLimit};

/// Past so many neighbours, as in a blur of a blur, it is quicker to work out the whole world.
const MOST_VISITS: u64 = 1 << 21;

/// `value` in a few characters.
fn brief(value: f32) -> String {
    match value.abs() {
        _ if !value.is_finite() => "not finite".to_owned(),
        size if size.fract() == 0.0 && size < 1e9 => (value + 0.0).to_string(),
        1e-3..1e5 => format!("{value:.4}").trim_end_matches('0').trim_end_matches('.').to_owned(),
        _ => format!("{value:.2e}"),
    }
}

/// Each `let` and then each `next`, unless that would take too long either way.
fn values_at(world: &FormulaWorld, cell: UVec3) -> Option<Vec<f32>> {
    let (rule, mut evaluator) = (world.formula(), Evaluator::of(world));
    evaluator.allowance = MOST_VISITS;
    let lets = rule.0.lets.iter().map(|&(_, id)| id);
    let values = lets
        .chain(rule.0.nexts.iter().copied())
        .map(|id| evaluator.value(id, cell, cell))
        .collect();
    if evaluator.allowance > 0 {
        return Some(values);
    }
    let plan = Plan::new(rule, Goal::Inspect, world.size(), world.boundary).ok()?;
    (plan.is_affordable() && plan.bytes() < (MemoryLimit::DEFAULT.bytes() / 8).into())
        .then_some(())?;
    let all = Kernel::once(world, Goal::Inspect);
    Some((0..all.kinds().len()).map(|at| all.reader(at)(cell)).collect())
}

pub(crate) fn inspect(world: &FormulaWorld, cell: UVec3) -> Inspection {
    let (channels, lets) = (world.formula().channels(), &world.formula().0.lets);
    let now = (0..channels.len()).map(|at| brief(world.cells.reader(at)(cell)));
    let (values, sentence) = match values_at(world, cell) {
        Some(values) => {
            let (own, next) = values.split_at(lets.len());
            let changes = channels.iter().zip(now).zip(next).map(|((channel, now), &next)| {
                (channel.name.clone(), format!("{now}, next {}", brief(channel.kind.store(next))))
            });
            let named =
                lets.iter().zip(own).map(|((name, _), &value)| (name.clone(), brief(value)));
            (changes.chain(named).collect(), "")
        }
        None => (
            channels.iter().map(|channel| channel.name.clone()).zip(now).collect(),
            "Its `let` lines would take too long to work out.",
        ),
    };
    let (state, sentence) = ("The cell".to_owned(), sentence.to_owned());
    Inspection { state, neighbours: Vec::new(), sentence, values, switch: None }
}
