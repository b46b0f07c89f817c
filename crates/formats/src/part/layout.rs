//! Where each part goes in a world of some size.

use cellarium_engine::{Dimensions, Grid, Region, Size, WorldError};
use glam::UVec3;

use super::{Part, Shape, middle_layer, packed};
use crate::{Fault, PatternError, error::Place};

/// A part, measured and placed. It may reach outside the world.
struct Footprint {
    /// All that is written, in the world's coordinates.
    written: Region,
    /// The cells that are not empty, from the corner of `written`.
    live: Option<Region>,
    highest_state: u16,
}

impl Footprint {
    fn of(part: &Part, size: Size) -> Result<Self, Fault> {
        let (mut extent, mut live, mut highest_state) = (UVec3::ZERO, None::<Region>, 0);
        part.runs(middle_layer(size), &mut |run| {
            extent = extent.max(run.cells.end());
            highest_state = highest_state.max(run.state);
            if run.state > 0 {
                live = Some(live.map_or(run.cells, |live| live.union(run.cells)));
            }
        })?;
        if let Shape::Solid { size, .. }
        | Shape::Packed { size, .. }
        | Shape::Random { size: Some(size), .. } = part.0
        {
            (extent, live) = (size.0.extent(), Some(size.0.region()));
        }
        let centred = size.extent().saturating_sub(extent) / 2;
        let corner = match (&part.0, part.at()) {
            (_, Some(at)) => at.in_layer(if part.is_everywhere() { 0 } else { centred.z }),
            (Shape::Points { .. } | Shape::Random { size: None, .. }, None) => UVec3::ZERO,
            (_, None) => centred,
        };
        if part.is_everywhere() {
            extent = size.extent().saturating_sub(corner).max(UVec3::ONE);
        }
        Ok(Self { written: Region { corner, extent }, live, highest_state })
    }

    fn check_fits(&self, size: Size) -> Result<(), Fault> {
        let end = self.written.end();
        if size.dimensions() == Dimensions::Two && end.z > 1 {
            Err(Fault::NotFlat)
        } else if end.cmpgt(size.extent()).any() {
            Err(Fault::DoesNotFit {
                size,
                needed: Size::clamped(end.max(size.extent()), size.dimensions()),
            })
        } else {
            Ok(())
        }
    }

    /// The cells that are not empty, in the world's coordinates.
    fn live_in_world(&self) -> Option<Region> {
        self.live
            .map(|live| Region { corner: live.corner.saturating_add(self.written.corner), ..live })
    }
}

/// Names the place in a file of the part with some index.
type PlaceOf = fn(usize) -> Place;

fn footprints(parts: &[Part], size: Size, place: PlaceOf) -> Result<Vec<Footprint>, PatternError> {
    let measure =
        |(index, part)| Footprint::of(part, size).map_err(|fault| place(index).blame(fault));
    parts.iter().enumerate().map(measure).collect()
}

/// `least`, made larger where `parts` need it.
pub(crate) fn room_for(parts: &[Part], least: Size, place: PlaceOf) -> Result<Size, PatternError> {
    let ends =
        footprints(parts, least, place)?.into_iter().map(|footprint| footprint.written.end());
    Ok(Size::clamped(ends.fold(least.extent(), UVec3::max), least.dimensions()))
}

/// Checks `parts` against a world of `size` with so many states, and only then asks for its grid
/// and lays them down.
pub(crate) fn lay_down(
    parts: &[Part],
    size: Size,
    states: u16,
    place: PlaceOf,
    grid: impl FnOnce() -> Result<Grid, PatternError>,
) -> Result<Grid, PatternError> {
    let footprints = footprints(parts, size, place)?;
    let last = states - 1;
    for (index, footprint) in footprints.iter().enumerate() {
        footprint.check_fits(size).map_err(|fault| place(index).blame(fault))?;
        if footprint.highest_state > last {
            return Err(place(index).blame(Fault::State { state: footprint.highest_state, last }));
        }
    }
    let mut grid = grid()?;
    for (index, (part, footprint)) in parts.iter().zip(&footprints).enumerate() {
        draw(part, footprint.written, &mut grid, last)
            .map_err(|fault| place(index).blame(fault))?;
    }
    Ok(grid)
}

fn draw(part: &Part, region: Region, grid: &mut Grid, last_state: u16) -> Result<(), Fault> {
    if let Some(noise) = part.as_noise() {
        noise.scatter(grid, region);
    }
    match &part.0 {
        Shape::Solid { .. } => grid.fill(region, 1),
        Shape::Packed { planes, data, .. } => {
            packed::unpack(data, *planes, grid, region, last_state)?
        }
        _ => {}
    }
    part.runs(middle_layer(grid.size()), &mut |run| {
        if run.state > 0 {
            grid.fill(
                Region { corner: run.cells.corner + region.corner, ..run.cells },
                run.state as u8,
            );
        }
    })
}

/// Moves `parts` from a world of size `old` to the centre of one of size `new`, all together.
pub(crate) fn recentre(
    parts: &mut Vec<Part>,
    old: Size,
    new: Size,
    place: PlaceOf,
) -> Result<(), PatternError> {
    let footprints = footprints(parts, old, place)?;
    let all_live = footprints.iter().filter_map(Footprint::live_in_world).reduce(Region::union);
    let is_alone = footprints.iter().filter(|footprint| footprint.live.is_some()).count() == 1;
    let mut moved = Vec::new();
    for (index, (mut part, footprint)) in parts.iter().cloned().zip(footprints).enumerate() {
        if let (Some(live), Some(here), Some(all)) =
            (footprint.live, footprint.live_in_world(), all_live)
        {
            let dimensions = if all.extent.z > 1 { Dimensions::Three } else { new.dimensions() };
            let refusal = WorldError::CellsDoNotFit {
                cells: Size::clamped(all.extent, dimensions),
                size: new,
            };
            let centred = new.centre(all.extent).ok_or_else(|| Place::Nowhere.blame(refusal))?;
            // One part alone needs no `at`, which keeps a recipe short.
            let needs_place = !is_alone || matches!(part.0, Shape::Points { .. });
            let to = needs_place.then_some(centred.corner + (here.corner - all.corner));
            part.move_to(live, to, old, new.dimensions())
                .map_err(|fault| place(index).blame(fault))?;
        } else if !part.is_everywhere() {
            continue;
        }
        moved.push(part);
    }
    *parts = moved;
    Ok(())
}
