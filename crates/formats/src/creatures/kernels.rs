//! Creatures with several kernels or channels, which open as formulas.

use cellarium_engine::{
    Boundary, Field, FormulaRule, FormulaWorld, Law, MemoryLimit, Rule, formula::LeniaKernel,
};
use serde_json::Value;

use super::habitat;
use crate::{Fault, Part, Pattern};

/// The kernel with these `settings`, whose law has been read as `rule`.
pub(super) fn kernel(settings: &Value, rule: &Rule) -> Result<LeniaKernel, Fault> {
    let Some(Law::Lenia(law)) = rule.as_continuous().map(|rule| rule.law().clone()) else {
        return Err(Fault::Line("its `params` are not those of Lenia"));
    };
    let channel = |end: usize| match settings.get("c") {
        Some(ends) => usize::try_from(ends[end].as_u64()?).ok(),
        None => Some(0),
    };
    let (from, to) = channel(0)
        .zip(channel(1))
        .ok_or(Fault::Line("a kernel's `c` must be two channels, such as [0, 1]"))?;
    let weight = settings
        .get("h")
        .map_or(Some(1.0), Value::as_f64)
        .filter(|weight| (0.0..=1e6).contains(weight));
    Ok(LeniaKernel {
        law,
        from,
        to,
        weight: weight.ok_or(Fault::Line("a kernel's `h` must be a number from 0 up"))?,
    })
}

/// The creature of these `channels`, which are all of one size, on a torus with room to swim.
pub(super) fn around(
    channels: &[Field],
    kernels: &[LeniaKernel],
    limit: MemoryLimit,
) -> Result<Pattern, Fault> {
    let own = channels[0].size();
    let formula = FormulaRule::of_lenia(kernels, channels.len(), own.dimensions())?;
    let mut creature = FormulaWorld::at_rest(&formula, (own, Boundary::Torus), 0, limit)?;
    for (number, values) in channels.iter().enumerate() {
        creature
            .cells_mut()
            .write(number, own.region().cells().zip(values.cells().iter().copied()));
    }
    let body =
        Field::from_fn(own, |cell| channels.iter().map(|it| it.get(cell)).fold(0.0, f32::max));
    let (width, cells) =
        (2 * formula.reach() + 1, Part::of_channels(&creature, own.region(), false));
    habitat::furnished(&body, cells, Rule::Formula(formula), (width, kernels[0].law.steps), limit)
}
