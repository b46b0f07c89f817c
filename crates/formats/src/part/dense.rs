//! Turns parts into the cells of a world that is not life-like.

use cellarium_engine::{Cell, ContinuousRule, Field, Grid, Kind, Lattice, MemoryLimit, Rule, Size};

use super::{Frame, Holds, Part, Shape, Span, draw, packed, size_near, values};
use crate::{Fault, PatternError, error::Place};

/// The cells of a continuous world. A live cell of a life-like part is 1.
pub(crate) fn lay_down_values(
    parts: &[Part],
    size: Size,
    continuous: &ContinuousRule,
    limit: MemoryLimit,
) -> Result<Field, PatternError> {
    let rule = &Rule::Continuous(continuous.clone());
    lay_down(parts, size, rule, limit, |part, span, field| {
        if let Some(noise) = part.as_noise() {
            noise.scatter_blobs(field, span.region(), continuous);
        } else if let Shape::Values { rows, .. } = &part.0 {
            for (cell, value) in values::placed(rows).filter(|&(_, value)| value > 0.0) {
                *field.get_mut((span.corner + cell).as_uvec3()) = value;
            }
        } else {
            draw_states(part, span, field, rule, |_, state| state.into())?;
        }
        Ok(())
    })
}

fn lay_down<C: Kind>(
    parts: &[Part],
    size: Size,
    rule: &Rule,
    limit: MemoryLimit,
    draw: impl Fn(&Part, Span, &mut Lattice<C>) -> Result<(), Fault>,
) -> Result<Lattice<C>, PatternError> {
    let spans = draw::checked(parts, Frame::Finite(size), rule)?;
    limit.admit(size, rule).map_err(|error| Place::Size.blame(error))?;
    let mut cells = Lattice::empty(size);
    for (index, (part, span)) in parts.iter().zip(spans).enumerate() {
        let drawn = match &part.0 {
            Shape::Packed { holds, data, .. } if *holds != Holds::States => {
                packed::unpack_words(data, &mut cells, span.region(), rule)
            }
            _ => draw(part, span, &mut cells),
        };
        drawn.map_err(|fault| Place::Cells(index).blame(fault))?;
    }
    Ok(cells)
}

/// Draws a part that gives states, each of which `cell_for` its place turns into a cell.
fn draw_states<C: Cell>(
    part: &Part,
    span: Span,
    cells: &mut Lattice<C>,
    rule: &Rule,
    cell_for: impl Fn(glam::UVec3, u8) -> C,
) -> Result<(), Fault> {
    let size = cells.size();
    let mut set = |cell, state| {
        if state > 0 {
            *cells.get_mut(cell) = cell_for(cell, state);
        }
    };
    if matches!(part.0, Shape::Rows { .. } | Shape::Rle { .. } | Shape::Points { .. }) {
        return part.runs(Frame::Finite(size).middle_layer(), &mut |run| {
            let places = (run.state > 0).then(|| run.cells.moved(span.corner).region().cells());
            places.into_iter().flatten().for_each(|cell| set(cell, run.state as u8));
        });
    }
    let own = size_near(span.extent, size.dimensions());
    let mut grid = Grid::for_rule(own, rule, MemoryLimit::from_bytes(u64::MAX))?;
    draw::draw(part, own.region().into(), &mut grid, rule)?;
    own.region().cells().for_each(|cell| set(span.region().corner + cell, grid.get(cell)));
    Ok(())
}
