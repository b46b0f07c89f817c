//! Turns parts into the channels of a formula's world, and back.

use cellarium_engine::{
    Boundary, ChannelKind, Channels, FormulaRule, FormulaWorld, LifeRule, MemoryLimit,
    Neighbourhood, Region, Rule, Size,
};

use super::{Frame, Holds, Part, Position, Shape, Sides, Span, dense, draw, packed, values};
use crate::{Fault, PatternError, error::Place};

/// The world that `parts` make at generation 0. Live cells go into the formula's inked channel.
pub(crate) fn build_channels(
    parts: &[Part],
    formula: &FormulaRule,
    (size, boundary): (Size, Boundary),
    seed: u64,
    limit: MemoryLimit,
) -> Result<FormulaWorld, PatternError> {
    let inked = formula.inked_channel();
    let states =
        if let ChannelKind::State(states) = formula.channels()[inked].kind { states } else { 2 };
    let spans = draw::checked(parts, Frame::Finite(size), &Rule::Formula(formula.clone()), states)?;
    let mut world = FormulaWorld::at_rest(formula, (size, boundary), seed, limit)
        .map_err(|error| Place::Size.blame(error))?;
    // Any start comes first, since it would erase whatever lay under it.
    if parts.iter().any(Part::is_start) {
        *world.cells_mut() = world.start();
    }
    let counting = LifeRule::still(Neighbourhood::moore(size.dimensions()), states).into();
    for (index, (part, span)) in parts.iter().zip(spans).enumerate() {
        lay(part, span, (formula, &counting), world.cells_mut())
            .map_err(|fault| Place::Cells(index).blame(fault))?;
    }
    Ok(world)
}

/// `counting` is a life-like rule with as many states as the inked channel.
fn lay(
    part: &Part,
    span: Span,
    (formula, counting): (&FormulaRule, &Rule),
    cells: &mut Channels,
) -> Result<(), Fault> {
    let inked = formula.inked_channel();
    match &part.0 {
        Shape::Start => {}
        Shape::Packed { holds: Holds::Values, channel, data, .. } => {
            let named = channel.as_deref().map(|name| formula.channel_named(name)).transpose()?;
            packed::unpack_rows(data, span.region(), |first, row: Vec<f32>| {
                let values = (first.x..).map(|x| first.with_x(x)).zip(row);
                // A named channel is whole, and its zeros count. Plain values are laid on top, as elsewhere.
                cells.write(
                    named.unwrap_or(inked),
                    values.filter(|&(_, value)| named.is_some() || value != 0.0),
                );
                Ok(())
            })?
        }
        Shape::Values { rows, .. } => {
            let values = values::placed(rows).filter(|&(_, value)| value > 0.0);
            cells
                .write(inked, values.map(|(cell, value)| ((span.corner + cell).as_uvec3(), value)));
        }
        _ => {
            let size = cells.size();
            dense::each_state(part, span, size, counting, |cell, state| {
                cells.write(inked, [(cell, state.into())])
            })?
        }
    }
    Ok(())
}

impl Part {
    /// What the `start` lines of a formula give.
    pub fn start() -> Self {
        Self(Shape::Start)
    }

    pub fn is_start(&self) -> bool {
        self.0 == Shape::Start
    }

    /// A part for each channel of `world`, with the cells of `region`. Unless they are `placed` there, they are centred.
    pub fn of_channels(world: &FormulaWorld, region: Region, placed: bool) -> Vec<Self> {
        let at =
            placed.then(|| Position::new(region.corner.as_i64vec3(), world.size().dimensions()));
        let part = |(number, channel): (usize, &cellarium_engine::Channel)| {
            let values = world.cells().field(number, region);
            let (size, channel, data) =
                (Sides(values.size()), Some(channel.name.clone()), packed::pack_words(&values));
            Self(Shape::Packed { size, at, holds: Holds::Values, channel, planes: 0, data })
        };
        world.formula().channels().iter().enumerate().map(part).collect()
    }
}
