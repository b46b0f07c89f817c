//! The world that a creature is put in.

use cellarium_engine::{ContinuousRule, Dimensions, Field, Law, MemoryLimit, Rule, Size};
use glam::UVec3;

use crate::{Fault, Part, Pattern, Speed, part::size_near};

/// `creature` alone, on a torus with room to swim.
pub(crate) fn around(creature: &Field, rule: Rule, limit: MemoryLimit) -> Result<Pattern, Fault> {
    let steps = match rule.as_continuous().map(ContinuousRule::law) {
        Some(Law::Lenia(law)) => law.steps,
        _ => 1.0,
    };
    let width = rule.as_continuous().map_or(0, ContinuousRule::width);
    furnished(creature, vec![Part::values(creature)], rule, (width, steps), limit)
}

/// The same for any `cells` that have the outline of `body`, under kernels of some `width`, with `T` so many `steps`.
pub(super) fn furnished(
    body: &Field,
    cells: Vec<Part>,
    rule: Rule,
    (width, steps): (u32, f64),
    limit: MemoryLimit,
) -> Result<Pattern, Fault> {
    let size = room_to_swim(body, width);
    limit.admit(size, &rule)?;
    let mut pattern = Pattern::new(rule);
    (pattern.size, pattern.cells) = (Some(size), Some(cells));
    // Three units of Lenia's time, which are `T` steps each, in a second.
    pattern.speed = Speed::per_second((3.0 * steps as f32).clamp(6.0, 1000.0));
    pattern.camera.follow = true;
    Ok(pattern)
}

/// A world in which `creature` does not sense itself across a seam, even as it stretches.
fn room_to_swim(creature: &Field, kernel: u32) -> Size {
    let (size, extent) = (creature.size(), creature.size().extent());
    let is_joined = [0, 1, 2].map(|axis| joins_itself(creature, axis));
    let longest =
        (0..3).filter(|&axis| !is_joined[axis]).map(|axis| extent[axis]).fold(1, u32::max);
    let (longest, kernel) = (u64::from(longest), u64::from(kernel));
    let least = if size.dimensions() == Dimensions::Two {
        (longest * 3 / 2 + 2 * kernel).max(64)
    } else {
        longest + kernel * 3 / 2
    };
    // An FFT is quickest on a power of two times 4, 5 or 6.
    let sides = [4, 5, 6].map(|factor| factor * least.div_ceil(factor).next_power_of_two());
    let side = sides.into_iter().fold(u64::MAX, u64::min) as i64;
    let sides = [0, 1, 2].map(|axis| if is_joined[axis] { extent[axis].into() } else { side });
    size_near(sides.into(), size.dimensions())
}

/// Whether `creature` is a band or a sheet that went right round the torus that it was saved from.
/// Lists don't say, but those worlds have round sizes, and its two ends then match.
fn joins_itself(creature: &Field, axis: usize) -> bool {
    let (mut face, length) = (creature.size().region(), creature.size().extent()[axis]);
    face.extent[axis] = 1;
    let is_bridged = |cell: UVec3| {
        creature.get(cell).min(creature.get(cell + UVec3::AXES[axis] * (length - 1))) > 0.25
    };
    length >= 64 && length.is_multiple_of(32) && face.cells().any(is_bridged)
}
