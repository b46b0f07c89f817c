//! Turns parts into the cells of a world that is not life-like.

use cellarium_engine::{
    Cell, ContinuousRule, ElementsRule, Field, Grain, Grid, Lattice, MemoryLimit, Region, Role,
    Rule, Size, Stuff, WorldError,
};

use super::{Frame, Holds, Part, Shape, Span, draw, packed, round, size_near, values};
use crate::{Fault, PatternError, error::Place};

/// The cells of a continuous world. A live cell of a life-like part is 1.
pub(crate) fn build_field(
    parts: &[Part],
    size: Size,
    continuous: &ContinuousRule,
    limit: MemoryLimit,
) -> Result<Field, PatternError> {
    let rule = &Rule::Continuous(continuous.clone());
    build_lattice(parts, size, rule, limit, |part, span, field| {
        if let Some(noise) = part.as_noise() {
            scatter(part, span, field, |field, region| {
                noise.scatter_blobs(field, region, continuous)
            });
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

/// The cells of an elements world. A state with no key is the material at that place in the table.
pub(crate) fn build_grains(
    parts: &[Part],
    size: Size,
    elements: &ElementsRule,
    limit: MemoryLimit,
) -> Result<Lattice<Grain>, PatternError> {
    let (rule, table) = (&Rule::Elements(elements.clone()), &elements.materials);
    let find = |name: &String| table.find(name).map_err(WorldError::from);
    build_lattice(parts, size, rule, limit, |part, span, cells| {
        match (&part.0, part.as_noise()) {
            (Shape::Random { material, .. }, Some(noise)) => {
                let stuff = material.as_ref().map(find).transpose()?;
                scatter(part, span, cells, |cells, at| {
                    noise.scatter_grains(cells, at, stuff, table)
                });
            }
            (Shape::Ball { material: Some(name), .. }, _) => {
                let stuff = find(name)?;
                draw_states(part, span, cells, rule, |cell, _| Grain::at(stuff, cell))?;
            }
            (Shape::Solid { material: Some(name), .. }, _) => {
                let stuff = find(name)?;
                for cell in span.region().cells() {
                    *cells.get_mut(cell) = Grain::at(stuff, cell);
                }
            }
            (Shape::Rows { key, .. } | Shape::Rle { key, .. }, _) if !key.is_empty() => {
                let stuffs = key.values().map(find).collect::<Result<Vec<_>, _>>()?;
                draw_states(part, span, cells, rule, |cell, state| {
                    Grain::at(stuffs[usize::from(state) - 1], cell)
                })?;
            }
            _ => draw_states(part, span, cells, rule, |cell, state| {
                Grain::at(Stuff::new(state.into(), Role::Plain), cell)
            })?,
        }
        Ok(())
    })
}

/// Has `noise` fill the place of `part`, and mirrors it if the part is symmetric.
fn scatter<C: Cell>(
    part: &Part,
    span: Span,
    cells: &mut Lattice<C>,
    noise: impl FnOnce(&mut Lattice<C>, Region),
) {
    if !part.is_symmetric() {
        return noise(cells, span.region());
    }
    let own = size_near(span.extent, cells.size().dimensions());
    let mut plain = Lattice::empty(own);
    noise(&mut plain, own.region());
    for cell in own.region().cells() {
        let under = cells.get_mut(span.region().corner + cell);
        *under = plain.get(round::original(cell, own.extent())).over(*under);
    }
}

fn build_lattice<C: Cell>(
    parts: &[Part],
    size: Size,
    rule: &Rule,
    limit: MemoryLimit,
    draw: impl Fn(&Part, Span, &mut Lattice<C>) -> Result<(), Fault>,
) -> Result<Lattice<C>, PatternError> {
    let spans = draw::checked(parts, Frame::Finite(size), rule, rule.states())?;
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
    each_state(part, span, cells.size(), rule, |cell, state| {
        if let Some(laid) = Some(cell_for(cell, state)).filter(|&laid| laid != C::default()) {
            *cells.get_mut(cell) = laid;
        }
    })
}

/// Calls `set` with each cell of such a part that is not empty, and its state.
pub(super) fn each_state(
    part: &Part,
    span: Span,
    size: Size,
    rule: &Rule,
    mut set: impl FnMut(glam::UVec3, u8),
) -> Result<(), Fault> {
    if matches!(part.0, Shape::Rows { .. } | Shape::Rle { .. } | Shape::Points { .. }) {
        return part.runs(Frame::Finite(size).middle_layer(), &mut |run| {
            run.moved(span.corner).live_cells().for_each(|cell| set(cell, run.state as u8));
        });
    }
    let own = size_near(span.extent, size.dimensions());
    let mut grid = Grid::for_rule(own, rule, MemoryLimit::from_bytes(u64::MAX))?;
    draw::draw(part, own.region().into(), &mut grid, rule)?;
    let states = own.region().cells().map(|cell| (span.region().corner + cell, grid.get(cell)));
    states.filter(|&(_, state)| state > 0).for_each(|(cell, state)| set(cell, state));
    Ok(())
}
