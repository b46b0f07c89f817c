//! RLE and RLE3, as Golly writes them.

use std::ops::RangeInclusive;

use cellarium_engine::{
    Area, Boundary, BoundedGrid, CellView, Dimensions, Grid, MemoryLimit, Rule, Size, TableRule,
    Universe, World,
};
use glam::{I64Vec2, I64Vec3, UVec3};

use super::{comments, golly_grid, live_span};
use crate::{
    Pattern, PatternError,
    extras::{BirthOn0, Extras},
    golly,
    part::{Run, Span, rle::Encoder},
};

const LINE_LENGTH: usize = 70;
pub(super) const MARKS: [&str; 3] = ["#N", "#O", "#C"];
/// The sides that Golly's 3D script allows.
const GOLLY_SIDES: RangeInclusive<u32> = 3..=100;

/// The code for the states below `states`.
fn code(world: &Universe, live: Span, states: u16) -> String {
    let mut encoder = Encoder::new(states == 2, Some(LINE_LENGTH));
    Run::each_in(world, &mut |run| {
        if run.state < states {
            encoder.push(run.moved(-live.corner));
        }
    });
    encoder.finish()
}

fn generation(world: &Universe, key: &str) -> String {
    if world.generation() == 0 { String::new() } else { format!(" {key}={}", world.generation()) }
}

/// `world` with other cells.
fn with_cells(world: &Universe, boundary: Boundary, cells: Grid) -> Result<Universe, PatternError> {
    let other = World::new(world.rule().clone(), boundary, cells)?;
    Ok(other.at_generation(world.generation()).into())
}

/// `world` with the cells that Golly would hold for it, and the comment that is needed to read
/// those back.
pub(super) fn as_in_golly(
    world: &Universe,
    lost: &mut Vec<String>,
) -> Result<(Universe, Option<BirthOn0>), PatternError> {
    let (rule, has_edges) = (world.rule(), world.size().is_some());
    let written = if let Rule::Emulated(rule) = rule { rule.written() } else { rule };
    if matches!(written, Rule::Ranged(rule) if !golly::has_original_reach(rule)) {
        lost.push("Golly 3 can't read Larger than Life with this neighbourhood".to_owned());
    } else if matches!(written, Rule::Ranged(rule) if !rule.has_single_runs()) {
        lost.push("Golly 3 can't read Larger than Life with lists of counts".to_owned());
    } else if matches!(written, Rule::Ranged(_)) && written.has_birth_on_0() {
        lost.push("Golly 3 runs Larger than Life with birth on 0 as written, and later versions emulate it".to_owned());
    } else if rule.has_birth_on_0() && rule.states() > 2 && rule.higher_states_fade() {
        lost.push("Golly runs no rule with both birth on 0 and fading states".to_owned());
    }
    match (golly::emulation(written, has_edges), world.finite()) {
        (None, _) if rule != written => Ok((world.clone(), Some(BirthOn0::Emulated))),
        (Some(emulation), Some(finite)) if rule == written => {
            let grid = BoundedGrid::new(finite.size(), world.boundary());
            if grid.is_none_or(|grid| grid.boundary() == Boundary::Box) {
                lost.push("under birth on 0, Golly takes what lies past a wall to be the background, so it will run this differently there".to_owned());
            }
            let held = match emulation.is_inverted_at(world.generation()) {
                true => with_cells(world, world.boundary(), golly::inverted(finite.cells()))?,
                false => world.clone(),
            };
            Ok((held, Some(BirthOn0::AsWritten)))
        }
        _ => Ok((world.clone(), None)),
    }
}

pub(super) fn flat(
    pattern: &Pattern,
    world: &Universe,
    lost: &mut Vec<String>,
) -> Result<String, PatternError> {
    let (held, birth_on_0) = as_in_golly(world, lost)?;
    let (grid, extras) = golly_grid(world, lost);
    let (world, extras) = (&held, Extras { birth_on_0, ..extras });
    let (live, rule) = (live_span(world), world.rule().to_golly() + &grid);
    let origin =
        world.size().map_or(I64Vec2::ZERO, |size| size.extent().truncate().as_i64vec2() / 2);
    let Area { corner, extent } = live.area().moved(-origin);
    if corner.abs().max((corner + extent).abs()).max(extent).max_element() > i32::MAX.into() {
        lost.push("Golly can't read places past 2^31, which these cells reach".to_owned());
    }
    Ok(format!(
        "#CXRLE Pos={},{}{}\n{}{}x = {}, y = {}, rule = {rule}\n{}\n{}",
        corner.x,
        corner.y,
        generation(world, "Gen"),
        extras.line('#'),
        comments(pattern, MARKS),
        extent.x,
        extent.y,
        code(world, live, world.rule().states()),
        world.rule().as_table().and_then(TableRule::text).unwrap_or_default()
    ))
}

pub(super) fn solid(
    pattern: &Pattern,
    world: &Universe,
    lost: &mut Vec<String>,
) -> Result<String, PatternError> {
    let CellView::States(cells) = world.view() else {
        unreachable!("`check_rule` lets only 3D states through")
    };
    let (sides, side) = (cells.size().extent(), cells.size().extent().max_element());
    if world.rule().states() > 2 {
        let loss = "the fading cells and the rule's fading states are lost: RLE3 has two states";
        lost.push(loss.to_owned());
    }
    if sides.min_element() < side || world.boundary() != Boundary::Torus {
        lost.push(format!(
            "Golly will run this on a cubic torus, {side} a side; a comment keeps the size and the boundary for Cellarium"
        ));
    }
    if !GOLLY_SIDES.contains(&side) || world.rule().has_birth_on_0() {
        lost.push("Golly opens only sides from 3 to 100, and no rule with birth on 0".to_owned());
    }
    let extras =
        Extras { size: Some(cells.size()), boundary: Some(world.boundary()), birth_on_0: None };
    // Only the world's own box is turned, since its cube may be far larger.
    let turned = |cell| golly::turned(cell, side, world.rule());
    let [first, last] = [UVec3::ZERO, sides - 1].map(turned);
    let corner = first.min(last);
    let size = Size::clamped(first.max(last) - first.min(last) + 1, Dimensions::Three);
    let mut upright = Grid::for_rule(size, world.rule(), MemoryLimit::from_bytes(u64::MAX))?;
    golly::copy_moved(cells, &mut upright, |cell| turned(cell) - corner);
    let world = &with_cells(world, Boundary::Torus, upright)?;
    let live = live_span(world);
    let (I64Vec3 { x, y, z }, extent) = (live.corner + corner.as_i64vec3(), live.extent);
    Ok(format!(
        "3D version=1 size={side} pos={x},{y},{z}{}\n{}{}x={} y={} z={} rule={}\n{}\n",
        generation(world, "gen"),
        extras.line('#'),
        comments(pattern, MARKS),
        extent.x,
        extent.y,
        extent.z,
        world.rule().to_golly(),
        code(world, live, 2)
    ))
}
