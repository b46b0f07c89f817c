//! The size and the edges that JSON gives beside its cells.

use cellarium_engine::{Boundary, Dimensions, Family, Size};
use serde_json::Value;

use super::json_fields::{Field, Fields, plain};
use crate::{Fault, Notice, Pattern, PatternError};

const SIDES: [&[&str]; 3] =
    [&["width", "w", "cols", "columns"], &["height", "h", "rows"], &["depth", "layers"]];
const SIZES: [&str; 4] = ["size", "dimensions", "gridsize", "boardsize"];
const WRAPS: [&str; 7] =
    ["wrap", "wraps", "wraparound", "wrapedges", "toroidal", "torus", "periodic"];
const BOUNDARIES: [&str; 4] = ["boundary", "boundaries", "edges", "topology"];
/// Objects whose size is the world's, and not that of a canvas or of a cell on it.
const WORLDS: [&str; 8] =
    ["", "world", "universe", "grid", "board", "pattern", "settings", "config"];

/// The width, the height and the depth, as far as they are given.
pub(super) type Sides = [Option<i64>; 3];

fn side_in(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| value.as_str()?.parse().ok()).filter(|&side| side > 0)
}

/// The sides of `[30, 20]` or `"30x20"`. A lone number is the width and the height.
fn sides_in(size: &Value) -> Option<Vec<i64>> {
    let sides: Option<Vec<_>> = match size {
        _ if let Some(side) = side_in(size) => Some(vec![side; 2]),
        Value::Array(sides) => sides.iter().map(side_in).collect(),
        _ => size.as_str()?.split('x').map(|side| side_in(&side.trim().into())).collect(),
    };
    sides.filter(|sides| (2..=3).contains(&sides.len()))
}

/// Takes the sides from `fields`. They may also stand beside a list, which is likely to be the cells.
pub(super) fn sides(fields: &Fields) -> Sides {
    let is_of_world = |field: &&Field| {
        let parent = fields.parent_of(field);
        let key = parent.key.as_str();
        let has_cells = || ["cells", "data", "grid"].iter().any(|key| parent.value[key].is_array());
        WORLDS.contains(&key) || SIZES.contains(&key) || has_cells()
    };
    let under = |keys: &'static [&str]| {
        fields.iter().filter(move |field| keys.contains(&field.key.as_str())).filter(is_of_world)
    };
    let named = SIDES.map(|keys| {
        under(keys).find(|field| side_in(field.value).is_some()).map(Field::take).and_then(side_in)
    });
    if named.iter().any(Option::is_some) {
        return named;
    }
    let size = under(&SIZES).find(|field| sides_in(field.value).is_some());
    let sides = size.map(Field::take).and_then(sides_in).unwrap_or_default();
    [0, 1, 2].map(|axis| sides.get(axis).copied())
}

fn boundary(fields: &Fields) -> Result<Option<Boundary>, Fault> {
    let read = |field: &Field| match plain(field.take()).to_lowercase().as_str() {
        "true" | "1" if WRAPS.contains(&field.key.as_str()) => Ok(Boundary::Torus),
        "false" | "0" if WRAPS.contains(&field.key.as_str()) => Ok(Boundary::Box),
        "wrap" | "toroidal" | "periodic" => Ok(Boundary::Torus),
        "dead" | "fixed" | "bounded" => Ok(Boundary::Box),
        "infinite" | "unbounded" => Ok(Boundary::Open),
        name => (name.parse::<Boundary>())
            .map_err(|error| Fault::Syntax(format!("in the JSON's {}, {error}", field.quoted()))),
    };
    let given = |keys| {
        let is_plain = |value: &Value| value.is_string() || value.is_boolean() || value.is_number();
        fields.find(keys, is_plain).map(read).transpose()
    };
    match (given(&BOUNDARIES)?, given(&WRAPS)?) {
        (Some(Boundary::Open | Boundary::Box), Some(Boundary::Torus))
        | (Some(Boundary::Torus), Some(Boundary::Box)) => Err(Fault::Line(
            "this JSON says both that its edges wrap and that they don't; keep only one",
        )),
        (named, wrapping) => Ok(named.or(wrapping)),
    }
}

/// Gives `pattern` the size and the edges. Its cells keep their places if those are within it.
pub(super) fn apply(
    fields: &Fields,
    sides: Sides,
    pattern: &mut Pattern,
    notices: &mut Vec<Notice>,
) -> Result<(), PatternError> {
    let given = boundary(fields)?;
    if given.is_none() && sides == Sides::default() {
        return Ok(());
    }
    let boundary = given.unwrap_or(pattern.boundary);
    let was_open = pattern.boundary.is_open();
    let is_flat = pattern.rule.dimensions() == Dimensions::Two;
    if is_flat && sides[2] > Some(1) {
        let cause = "this JSON gives a depth, but its cells and its rule are 2D; give a list of layers, or points with a z";
        return Err(Fault::Line(cause).into());
    }
    // A lone size makes a cube.
    let lone =
        fields.find(&SIZES, |size| side_in(size).is_some()).and_then(|size| side_in(size.value));
    let sides = [sides[0], sides[1], sides[2].or(lone.filter(|_| lone == sides[0]))];
    let side = |axis: usize| sides[axis].or(pattern.size.map(|size| size.extent()[axis].into()));
    let sides: Option<Vec<_>> = (0..if is_flat { 2 } else { 3 }).map(side).collect();
    let size = sides.map(|sides| Size::new(&sides)).transpose()?;

    // Otherwise, only a suffix gives edges to such a pattern.
    let is_life_like = pattern.rule.family() == Family::LifeLike;
    let has_suffix = !was_open && is_flat && is_life_like && !pattern.rule.has_birth_on_0();
    if has_suffix && (size, boundary) != (pattern.size, pattern.boundary) {
        return Err(Fault::GridDiffers.into());
    }
    if boundary.is_open() {
        (pattern.size, pattern.boundary) = (size, boundary);
        notices.extend(given.is_none().then_some(Notice::Reading(
            "the JSON gives a size but no edges, so it runs in open space; add \"boundary\": \"torus\" or \"box\" for a finite world",
        )));
        return Ok(());
    }
    let size =
        size.ok_or(Fault::Line("this JSON gives edges but no size; add a `width` and a `height`"))?;
    if was_open {
        pattern.size = Some(size);
    }
    let cells = pattern.cells.clone();
    pattern.resize(size)?;
    pattern.boundary = boundary;
    if pattern.cells != cells {
        notices.push(Notice::Reading("the cells were centred in the size that the JSON gives"));
    }
    for notice in notices {
        if let Notice::BirthOn0(reported) = notice {
            *reported = size;
        }
    }
    Ok(())
}
