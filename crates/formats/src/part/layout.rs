//! Where each part goes in a world.

use cellarium_engine::{Dimensions, Plane, Size, WorldError};
use glam::{I64Vec3, i64vec3};

use super::{Measure, Part, Run, Shape, Span, size_near, values};
use crate::{Fault, PatternError, error::Place};

/// What noise with no size covers in an open world with none.
const OPEN_NOISE: I64Vec3 = i64vec3(256, 256, 1);

/// What parts are centred in.
#[derive(Clone, Copy)]
pub(crate) enum Frame {
    Finite(Size),
    /// Parts may reach past the size. Without one, they are centred on the origin.
    Open(Option<Size>),
}

impl Frame {
    fn extent(self) -> I64Vec3 {
        match self {
            Self::Finite(size) | Self::Open(Some(size)) => size.extent().as_i64vec3(),
            Self::Open(None) => I64Vec3::Z,
        }
    }

    /// The layer that flat things lie in.
    pub(super) fn middle_layer(self) -> i64 {
        (self.extent().z - 1) / 2
    }

    fn centred(self, extent: I64Vec3) -> I64Vec3 {
        let corner = (self.extent() - extent).div_euclid(I64Vec3::splat(2));
        if matches!(self, Self::Open(_)) { corner.with_z(0) } else { corner.max(I64Vec3::ZERO) }
    }

    /// Checks that the world has all of `cells`.
    pub(crate) fn check_holds(self, cells: Span) -> Result<(), Fault> {
        let (lowest, end) = (cells.corner.min_element(), cells.end());
        match self {
            Self::Open(_) if cells.corner.z != 0 || end.z > 1 => Err(Fault::NotFlat),
            _ if lowest < -Plane::REACH || end.max_element() > Plane::REACH => {
                Err(WorldError::OutOfReach.into())
            }
            Self::Open(_) => Ok(()),
            Self::Finite(size) if size.dimensions() == Dimensions::Two && end.z > 1 => {
                Err(Fault::NotFlat)
            }
            Self::Finite(_) if lowest < 0 => Err(Fault::BeforeCorner(lowest)),
            Self::Finite(size) if end.cmpgt(self.extent()).any() => {
                Size::new(&[end.max_element(), 1])?;
                let needed = size_near(end.max(self.extent()), size.dimensions());
                Err(Fault::DoesNotFit { size, needed })
            }
            Self::Finite(_) => Ok(()),
        }
    }
}

/// A part, measured and placed. It may reach outside the world.
pub(super) struct Footprint {
    /// All that is written, in the world's coordinates.
    pub(super) written: Span,
    /// The cells that are not empty, from the corner of `written`.
    live: Option<Span>,
    pub(super) highest_state: u16,
}

impl Footprint {
    fn of(part: &Part, frame: Frame) -> Result<Self, Fault> {
        let mut measure = Measure::default();
        part.runs(frame.middle_layer(), &mut |run| measure.add(run))?;
        let solid = |extent, highest_state| Measure {
            end: extent,
            live: Some(Span { corner: I64Vec3::ZERO, extent }),
            highest_state,
        };
        // Values and keyed marks can't be rewritten without their blank margins, so those count as
        // cells.
        let with_margins = |cells: Measure| Measure {
            live: cells.live.and(solid(cells.end, 1).live),
            highest_state: 1,
            ..cells
        };
        let Measure { end: mut extent, live, highest_state } = match &part.0 {
            Shape::Solid { size, .. }
            | Shape::Ball { size, .. }
            | Shape::Packed { size, .. }
            | Shape::Random { size: Some(size), .. } => solid(size.0.extent().as_i64vec3(), 1),
            Shape::Values { rows, .. } => {
                for (cell, value) in values::placed(rows) {
                    measure.add(Run::new(cell, 1, (value > 0.0).into()));
                }
                with_margins(measure)
            }
            _ if let Some((cells, bounds)) = part.open_cells() => {
                solid(bounds.extent.extend(1), cells.highest_state().into())
            }
            Shape::Rows { key, .. } | Shape::Rle { key, .. } if !key.is_empty() => {
                with_margins(measure)
            }
            _ => measure,
        };
        let centred = frame.centred(extent);
        let mut corner = match (&part.0, part.at()) {
            (_, Some(at)) => at.in_layer(if part.is_everywhere() { 0 } else { centred.z }),
            (Shape::Points { .. } | Shape::Random { size: None, .. } | Shape::Start, None) => {
                I64Vec3::ZERO
            }
            (_, None) => centred,
        };
        match frame {
            _ if !part.is_everywhere() => {}
            Frame::Open(None) => {
                (corner, extent) =
                    (part.at().map_or(frame.centred(OPEN_NOISE), |_| corner), OPEN_NOISE)
            }
            _ => extent = (frame.extent() - corner).max(I64Vec3::ONE),
        }
        Ok(Self { written: Span { corner, extent }, live, highest_state })
    }

    /// The cells that are not empty, in the world's coordinates.
    pub(super) fn live_in_world(&self) -> Option<Span> {
        self.live.map(|live| live.moved(self.written.corner))
    }
}

/// Names the place in a file of the part with some index.
pub(super) type PlaceOf = fn(usize) -> Place;

pub(super) fn footprints(
    parts: &[Part],
    frame: Frame,
    place: PlaceOf,
) -> Result<Vec<Footprint>, PatternError> {
    let measure =
        |(index, part)| Footprint::of(part, frame).map_err(|fault| place(index).blame(fault));
    parts.iter().enumerate().map(measure).collect()
}

/// The cells that are written for all of `parts` but the largest.
pub(crate) fn volume_beside_largest(parts: &[Part], frame: Frame) -> u128 {
    let volume = |part| {
        let extent =
            Footprint::of(part, frame).map_or(I64Vec3::ZERO, |footprint| footprint.written.extent);
        extent
            .to_array()
            .into_iter()
            .fold(1_u128, |volume, side| volume.saturating_mul(side.unsigned_abs().into()))
    };
    let mut volumes: Vec<_> = parts.iter().map(volume).collect();
    volumes.sort_unstable();
    volumes.into_iter().rev().skip(1).fold(0, u128::saturating_add)
}

fn all_live(footprints: &[Footprint]) -> Option<Span> {
    footprints.iter().filter_map(Footprint::live_in_world).reduce(Span::union)
}

/// The box around the cells of `parts`, less any noise that is everywhere.
pub(crate) fn live_span(parts: &[Part], frame: Frame) -> Result<Option<Span>, PatternError> {
    Ok(all_live(&footprints(parts, frame, Place::Cells)?))
}

/// `least`, made larger where `parts` need it.
pub(crate) fn room_for(parts: &[Part], least: Size, place: PlaceOf) -> Result<Size, PatternError> {
    let footprints = footprints(parts, Frame::Finite(least), place)?;
    let ends = footprints.iter().map(|footprint| footprint.written.end());
    Ok(size_near(ends.fold(least.extent().as_i64vec3(), I64Vec3::max), least.dimensions()))
}

/// Moves `parts` from their places in `old` to the centre of a world of size `new`, all together.
pub(crate) fn recentre(
    parts: &mut Vec<Part>,
    old: Frame,
    new: Size,
    place: PlaceOf,
) -> Result<(), PatternError> {
    let footprints = footprints(parts, old, place)?;
    let all = all_live(&footprints).unwrap_or_default();
    if all.extent.cmpgt(new.extent().as_i64vec3()).any() {
        let dimensions = if all.extent.z > 1 { Dimensions::Three } else { new.dimensions() };
        Size::new(&[all.extent.max_element(), 1])?;
        let cells = size_near(all.extent, dimensions);
        return Err(WorldError::CellsDoNotFit { cells, size: new }.into());
    }
    let is_alone = footprints.iter().filter(|footprint| footprint.live.is_some()).count() == 1;
    let mut moved = Vec::new();
    for (index, (mut part, footprint)) in parts.iter().cloned().zip(footprints).enumerate() {
        if let (Some(live), Some(here)) = (footprint.live, footprint.live_in_world()) {
            // One part alone needs no `at`, which keeps a recipe short.
            let needs_place = !is_alone || matches!(part.0, Shape::Points { .. });
            let to = needs_place
                .then(|| Frame::Finite(new).centred(all.extent) + (here.corner - all.corner));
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
