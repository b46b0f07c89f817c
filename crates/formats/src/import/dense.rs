//! Grids that are not life-like: of fractions, or of the names of materials.

use std::{collections::HashMap, sync::LazyLock};

use cellarium_engine::{
    Boundary, Dimensions, Family, Field, Grain, Lattice, Materials, Rule, Size, Stuff,
};
use glam::I64Vec3;

use super::{Draft, grid::value};
use crate::{Fault, Notice, Part, PatternError, part::size_near};

/// The built-in stuff that `field` names.
pub(super) fn stuff_named(field: &str) -> Option<Stuff> {
    static NAMED: LazyLock<HashMap<String, Stuff>> = LazyLock::new(|| {
        let table = Materials::built_in();
        let stuffs = (0..=u8::MAX).map(Stuff::from).filter(|&stuff| table.has(stuff));
        stuffs.map(|stuff| (table.name_of(stuff), stuff)).collect()
    });
    NAMED.get(field).copied()
}

fn size_of<'a>(fields: impl Iterator<Item = (I64Vec3, &'a str)>) -> Size {
    let end = fields.fold(I64Vec3::ONE, |end, (cell, _)| end.max(cell + 1));
    size_near(end, if end.z > 1 { Dimensions::Three } else { Dimensions::Two })
}

/// Gives `draft` the rule `text` and a world of `size`, if that is within its limit.
fn set_world(draft: &mut Draft, text: &str, size: Size, boundary: Boundary) -> Result<(), Fault> {
    draft.pattern.rule = Rule::read(text, Some(size.dimensions()))?.rule;
    (draft.pattern.size, draft.pattern.boundary) = (Some(size), boundary);
    Ok(draft.limit.admit(size, &draft.pattern.rule)?)
}

pub(super) fn read_values<'a>(
    draft: &mut Draft,
    fields: impl Iterator<Item = (I64Vec3, &'a str)> + Clone,
) -> Result<(), PatternError> {
    let size = size_of(fields.clone());
    let radius = size.sides().iter().map(|side| side.div_ceil(2)).fold(13, u32::min).max(2);
    let text = if draft.has_rule {
        draft.pattern.rule.to_string()
    } else {
        format!("lenia R={radius} T=10 m=0.15 s=0.015")
    };
    set_world(draft, &text, size, Boundary::Torus)?;
    // Under any other rule, the size was admitted for far smaller cells.
    draft.pattern.rule.check_family(Family::Continuous)?;
    if !draft.has_rule {
        draft.notice(Notice::RuleTaken(draft.pattern.rule.clone()));
    }
    let mut cells = Field::empty(size);
    for (cell, field) in fields {
        let fault = || {
            draft.blame(field, Fault::Line(match field.contains(',') {
                true => "this was read as a fraction with a decimal comma, which must be from 0 to 1; if it is a point, put each point on a line of its own",
                false => "this grid has fractions, so it is continuous, and each cell must be a number from 0 to 1",
            }))
        };
        *cells.get_mut(cell.as_uvec3()) =
            value(field).filter(|value| (0.0..=1.0).contains(value)).ok_or_else(fault)? as f32;
    }
    draft.pattern.cells = Some(vec![Part::values(&cells)]);
    Ok(())
}

pub(super) fn read_materials<'a>(
    draft: &mut Draft,
    fields: impl Iterator<Item = (I64Vec3, &'a str)> + Clone,
) -> Result<(), PatternError> {
    let size = size_of(fields.clone());
    set_world(draft, "elements", size, Boundary::Box)?;
    let mut cells = Lattice::empty(size);
    for (cell, field) in fields.filter(|(_, field)| !field.is_empty()) {
        let stuff = stuff_named(field).map_or_else(|| Materials::built_in().find(field), Ok);
        let stuff = stuff.map_err(|fault| draft.blame(field, Fault::World(fault.into())))?;
        *cells.get_mut(cell.as_uvec3()) = Grain::at(stuff, cell.as_uvec3());
    }
    draft.pattern.cells = Some(vec![Part::grains(&cells)]);
    Ok(())
}
