//! What Golly's RLE3 adds to RLE: a cube, whose y runs up.

use cellarium_engine::{Boundary, Dimensions, Grid, Size};
use glam::I64Vec3;

use super::{
    Draft,
    lines::{setting, strip_word},
};
use crate::{Fault, Notice, Part, PatternError, extras::Extras, golly};

/// What Golly takes for RLE3 that gives no size or rule. The side is also the longest that it allows.
const USUAL_SIDE: i64 = 100;
pub(super) const USUAL_RULE: &str = "3D5..7/6";

/// What follows `3D` in a first line such as `3D version=1 size=40`.
pub(super) fn settings_in(line: &str) -> Option<&str> {
    strip_word(line, "3D").filter(|rest| {
        rest.is_empty() || ["version", "size", "pos"].iter().any(|key| setting(rest, key).is_some())
    })
}

/// Makes the world RLE3's cubic torus.
pub(super) fn set_cube(
    draft: &mut Draft,
    settings: &str,
    extent: I64Vec3,
) -> Result<(), PatternError> {
    if let Some(version) = setting(settings, "version").filter(|&version| version != "1") {
        return Err(draft.refuse(version, "only version 1 of RLE3 can be read"));
    }
    let size = match setting(settings, "size") {
        Some(text) => {
            let cause = "a size is one whole number, as in size=40";
            let side = text.parse().map_err(|_| draft.refuse(text, cause))?;
            Size::new(&[side; 3]).map_err(|error| draft.blame(text, error))?
        }
        None => Size::new(&[extent.max_element().max(USUAL_SIDE); 3])?,
    };
    draft.pattern.rule.check_size(size)?;
    (draft.pattern.size, draft.pattern.boundary) = (Some(size), Boundary::Torus);
    Ok(())
}

/// Whether an earlier Cellarium wrote the file, with y running down. It did if the file matches
/// that writer's style throughout, and has something that Golly never writes.
fn is_upright(draft: &Draft, code: &str) -> bool {
    let mut lines = draft.lines().filter(|line| !line.is_empty());
    let first: Vec<_> = lines.next().unwrap_or_default().split(' ').collect();
    let ["3D", "version=1", size, position, ..] = first[..] else { return false };
    let comments = lines.clone().take_while(|line| line.starts_with('#'));
    let is_tagged =
        |line: &str| ["#N", "#O", "#C"].contains(&line.split(' ').next().unwrap_or(line));
    let rule = draft.pattern.rule.to_golly();
    let header = lines.find(|line| !line.starts_with('#')).unwrap_or_default();
    let runs = || code.split_inclusive(['b', 'o', '$', '/']).map(str::trim);
    let has_our_habits = position.starts_with("pos=")
        && comments.clone().all(is_tagged)
        && header.starts_with("x=")
        && header.ends_with(&format!(" rule={rule}"))
        && !["bb", "oo", "$$", "//", "b$", "b/"].iter().any(|longer| code.contains(longer));
    let items = rule.split([',', '/', 'D']).map(|item| item.trim_end_matches(char::is_alphabetic));
    let is_listed = |range: String| items.clone().any(|item| item == range);
    let has_short_range = (0..26).any(|count| is_listed(format!("{count}..{}", count + 1)));
    has_our_habits
        && (comments.clone().next().is_some()
            || position == "pos=0,0,0"
            || has_short_range
            || setting(size, "size")
                .is_some_and(|side| side.parse().is_ok_and(|side: i64| side > USUAL_SIDE))
            || runs().any(|run| run.len() == 2 && run.starts_with('2')))
}

/// Turns the cells of the cube, which `code` gave, to stand as they do in Golly.
pub(super) fn stand_upright(draft: &mut Draft, code: &str) -> Result<(), PatternError> {
    if is_upright(draft, code) {
        draft.notice(Notice::Reading(
            "an earlier Cellarium wrote this, with y running down, so it was not turned over as Golly's files are",
        ));
        return Ok(());
    }
    let (cube, rule) = (draft.pattern.finite_world(draft.limit)?, &draft.pattern.rule);
    let side = cube.size().extent().x;
    // Golly keeps the comment even when the cube has since been given another size.
    let Extras { size, boundary, .. } = draft.extras;
    let size = size.filter(|size| {
        size.dimensions() == Dimensions::Three && size.extent().max_element() == side
    });
    let mut cells = Grid::for_rule(size.unwrap_or(cube.size()), rule, draft.limit)?;
    let cause = "the cells do not fit the size in the `#CELLARIUM` comment; take that line out";
    golly::copy_moved(cube.cells(), &mut cells, |cell| golly::turned(cell, side, rule))
        .ok_or(Fault::Line(cause))?;
    (draft.pattern.size, draft.pattern.boundary) =
        (Some(cells.size()), boundary.unwrap_or(Boundary::Torus));
    draft.pattern.cells = Some(Part::of_cells(&cells).into_iter().collect());
    Ok(())
}
