//! Turns parts into cells. Every part is checked before anything is allocated.

use cellarium_engine::{Dimensions, Grid, MemoryLimit, OpenCells, Plane, Rule, Size, Sketch};

use super::{Frame, Part, Shape, Span, layout::footprints, packed, round, size_near};
use crate::{Fault, PatternError, error::Place};

/// Where each part is written, if the world has room for it, and its states are below `states`.
pub(super) fn checked(
    parts: &[Part],
    frame: Frame,
    rule: &Rule,
    states: u16,
) -> Result<Vec<Span>, PatternError> {
    let (footprints, last) = (footprints(parts, frame, Place::Cells)?, states - 1);
    for (index, footprint) in footprints.iter().enumerate() {
        let check = || {
            parts[index]
                .family(rule.family())
                .map_or(Ok(()), |family| rule.check_family(family))?;
            footprint.live_in_world().map_or(Ok(()), |live| frame.check_holds(live))?;
            frame.check_holds(footprint.written)?;
            let state = footprint.highest_state;
            if state > last { Err(Fault::State { state, last }) } else { Ok(()) }
        };
        check().map_err(|fault| Place::Cells(index).blame(fault))?;
    }
    Ok(footprints.iter().map(|footprint| footprint.written).collect())
}

/// The cells of a finite world.
pub(crate) fn build_grid(
    parts: &[Part],
    size: Size,
    rule: &Rule,
    limit: MemoryLimit,
) -> Result<Grid, PatternError> {
    let spans = checked(parts, Frame::Finite(size), rule, rule.states())?;
    let mut grid = Grid::for_rule(size, rule, limit).map_err(|error| Place::Size.blame(error))?;
    for (index, (part, span)) in parts.iter().zip(spans).enumerate() {
        draw(part, span, &mut grid, rule).map_err(|fault| Place::Cells(index).blame(fault))?;
    }
    Ok(grid)
}

pub(super) fn draw(part: &Part, span: Span, grid: &mut Grid, rule: &Rule) -> Result<(), Fault> {
    let (region, dimensions) = (span.region(), grid.size().dimensions());
    match part.as_noise() {
        Some(noise) if part.is_symmetric() => {
            let own = size_near(span.extent, dimensions);
            let mut plain = Grid::for_rule(own, rule, MemoryLimit::from_bytes(u64::MAX))?;
            noise.scatter(&mut plain, own.region());
            let is_alive = |&cell: &_| plain.get(round::original(cell, own.extent())) > 0;
            own.region()
                .cells()
                .filter(is_alive)
                .for_each(|cell| grid.set(region.corner + cell, 1));
        }
        Some(noise) => noise.scatter(grid, region),
        None => {}
    }
    match &part.0 {
        &Shape::Ball { thickness, .. } => {
            round::ball(region, thickness, dimensions).for_each(|run| grid.fill(run, 1))
        }
        Shape::Solid { .. } => grid.fill(span.region(), 1),
        Shape::Packed { planes, data, .. } => {
            packed::unpack(data, *planes, grid, span.region(), rule.states() - 1)?
        }
        _ if let Some((cells, bounds)) = part.open_cells() => {
            cells.lay_on(grid, span.corner - bounds.corner.extend(0))
        }
        _ => {}
    }
    part.runs(Frame::Finite(grid.size()).middle_layer(), &mut |run| {
        if run.state > 0 {
            grid.fill(run.cells.moved(span.corner).region(), run.state as u8);
        }
    })
}

/// The cells of an open world.
pub(crate) fn build_open(
    parts: &[Part],
    size: Option<Size>,
    rule: &Rule,
    limit: MemoryLimit,
) -> Result<OpenCells, PatternError> {
    let spans = checked(parts, Frame::Open(size), rule, rule.states())?;
    if let ([only], [span]) = (parts, &spans[..])
        && let Some((cells, _)) = only.open_cells().filter(|&(_, bounds)| span.area() == bounds)
    {
        return Ok(cells);
    }
    let plane = Plane::drawn(rule.states(), limit, |sketch| {
        (parts.iter().zip(&spans).enumerate()).try_for_each(|(index, (part, &span))| {
            sketch_part(part, span, sketch, rule, limit)
                .map_err(|fault| Place::Cells(index).blame(fault))
        })
    })?;
    plane.map(OpenCells::from).map_err(|error| Place::Cells(0).blame(error))
}

fn sketch_part(
    part: &Part,
    span: Span,
    sketch: &mut Sketch,
    rule: &Rule,
    limit: MemoryLimit,
) -> Result<(), Fault> {
    match &part.0 {
        Shape::Solid { .. } => sketch.fill(span.area(), 1),
        Shape::Ball { .. } if sketch.is_surveying() => sketch.fill(span.area(), 1),
        Shape::Random { .. } | Shape::Packed { .. } if sketch.is_surveying() => {
            sketch.fill(span.area(), 1)
        }
        Shape::Random { .. } | Shape::Packed { .. } | Shape::Ball { .. } => {
            let size = size_near(span.extent, Dimensions::Two);
            let mut grid = Grid::for_rule(size, rule, limit)?;
            draw(part, size.region().into(), &mut grid, rule)?;
            sketch.lay_grid(&grid, size.region(), span.area().corner);
        }
        _ if let Some((cells, bounds)) = part.open_cells() => {
            sketch.lay(&*cells.to_blocks(limit)?, span.area().corner - bounds.corner)
        }
        _ => {}
    }
    part.runs(0, &mut |run| {
        if run.state > 0 {
            sketch.fill(run.cells.moved(span.corner).area(), run.state as u8);
        }
    })
}
