//! RLE and RLE3, as Golly writes them.

use std::ops::RangeInclusive;

use cellarium_engine::{Boundary, Universe};
use glam::{I64Vec2, I64Vec3};

use super::{comments, golly_rule, live_span};
use crate::{
    Pattern,
    part::{Run, Span, rle::Encoder},
};

const LINE_LENGTH: usize = 70;
const MARKS: [&str; 3] = ["#N", "#O", "#C"];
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

pub(super) fn flat(pattern: &Pattern, world: &Universe, lost: &mut Vec<String>) -> String {
    let (live, rule) = (live_span(world), golly_rule(world, lost));
    let origin =
        world.size().map_or(I64Vec2::ZERO, |size| size.extent().truncate().as_i64vec2() / 2);
    let (corner, extent) = (live.area().corner - origin, live.extent);
    if corner.abs().max((corner + extent.truncate()).abs()).max(extent.truncate()).max_element()
        > i32::MAX.into()
    {
        lost.push("Golly can't read places past 2^31, which these cells reach".to_owned());
    }
    format!(
        "#CXRLE Pos={},{}{}\n{}x = {}, y = {}, rule = {rule}\n{}\n",
        corner.x,
        corner.y,
        generation(world, "Gen"),
        comments(pattern, MARKS),
        extent.x,
        extent.y,
        code(world, live, world.rule().states())
    )
}

pub(super) fn solid(pattern: &Pattern, world: &Universe, lost: &mut Vec<String>) -> String {
    let (live, sides) = (
        live_span(world),
        world.size().unwrap_or_else(|| unreachable!("a 3D world is finite")).extent(),
    );
    let side = sides.max_element();
    if world.rule().states() > 2 {
        lost.push(
            "the fading cells and the rule's fading states are lost: RLE3 has two states"
                .to_owned(),
        );
    }
    if sides.min_element() < side || world.boundary() != Boundary::Torus {
        lost.push(format!(
            "the size or the boundary is lost: RLE3 is always a cubic torus, here {side} a side"
        ));
    }
    if !GOLLY_SIDES.contains(&side) || world.rule().has_birth_on_0() {
        lost.push("Golly opens only sides from 3 to 100, and no rule with birth on 0".to_owned());
    }
    let (I64Vec3 { x, y, z }, extent) = (live.corner, live.extent);
    format!(
        "3D version=1 size={side} pos={x},{y},{z}{}\n{}x={} y={} z={} rule={}\n{}\n",
        generation(world, "gen"),
        comments(pattern, MARKS),
        extent.x,
        extent.y,
        extent.z,
        world.rule().to_golly(),
        code(world, live, 2)
    )
}
