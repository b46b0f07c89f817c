//! What `grains.wgsl` needs besides the cells: how each looks, and the light that they cast.

use cellarium_engine::{Dimensions, Grain, Lattice, Material, Materials, Phase, Role, Stuff};
use glam::{UVec2, Vec3, Vec3A, Vec3Swizzles, uvec2};

use super::{
    clearance::{bricks_of, clearances},
    uniform::shader_colour,
};

/// Each stuff has a look for so many shades, at each of so many ages.
const SHADES: usize = 8;
const AGES: usize = 32;
pub(super) const LOOKS: usize = 256 * SHADES * AGES;

/// How a cell is drawn. The values match the constants in `grains.wgsl`.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Nothing,
    Opaque,
    Clear,
    Haze,
    Flame,
}

/// The square root of the light of `material`, so far along its colours.
fn root_colour(material: &Material, along: f32) -> Vec3 {
    let root = |index: usize| {
        let colour = material.colours.get(index).or(material.colours.last());
        colour.map_or(Vec3::splat(0.6), |&colour| shader_colour(colour))
    };
    let place = along * material.colours.len().saturating_sub(1) as f32;
    root(place as usize).lerp(root(place as usize + 1), place.fract())
}

fn packed(root: Vec3, last: u8) -> u32 {
    let [red, green, blue] = (root * 255.0).round().to_array().map(|channel| channel as u8);
    u32::from_le_bytes([red, green, blue, last])
}

/// `shade` and `age` are from 0 to 1.
fn look(stuff: Stuff, material: &Material, [shade, age]: [f32; 2], dimensions: Dimensions) -> u32 {
    let (glow, opacity) = (material.glow.get(), material.opacity.get());
    let (colour, left) = match material.lifetime {
        Some(_) => (root_colour(material, age) * (1.0 - 0.12 * shade), 1.0 - age * age),
        None => (root_colour(material, shade), 1.0),
    };
    let (colour, kind, amount) = match (stuff.role(), material.kind) {
        _ if stuff == Stuff::EMPTY => (Vec3::ZERO, Kind::Nothing, 0.0),
        (Role::Source, _) => {
            (root_colour(material, 0.2 + 0.5 * shade).lerp(Vec3::ONE, 0.1), Kind::Opaque, 0.6)
        }
        (Role::Drain, _) => (colour * 0.22, Kind::Opaque, 0.0),
        (_, Phase::Gas) if glow > 0.0 => (colour, Kind::Flame, glow * left),
        (_, Phase::Gas) => (colour, Kind::Haze, opacity * left),
        (_, Phase::Liquid) if opacity < 1.0 => (colour, Kind::Clear, opacity),
        // A flat world has nothing behind a solid to see.
        (_, Phase::Solid) if opacity < 1.0 && dimensions == Dimensions::Three => {
            (colour, Kind::Clear, opacity)
        }
        _ => (colour, Kind::Opaque, glow * left),
    };
    packed(colour, (kind as u8) << 5 | (amount * 31.0).round() as u8)
}

/// The look of every stuff, at every shade and age.
pub(super) fn looks(table: &Materials, dimensions: Dimensions) -> Vec<u32> {
    let look_at = |index: usize| {
        let stuff = Stuff::from((index / (SHADES * AGES)) as u8);
        let shade_and_age = [(index / AGES % SHADES, SHADES), (index % AGES, AGES)]
            .map(|(level, levels)| level as f32 / (levels - 1) as f32);
        if table.has(stuff) {
            look(stuff, &table.all()[stuff.material()], shade_and_age, dimensions)
        } else {
            0
        }
    };
    (0..LOOKS).map(look_at).collect()
}

/// Whether each stuff is a gas.
fn gases(table: &Materials) -> [bool; 256] {
    let is_gas = |material: &Material| material.kind == Phase::Gas;
    std::array::from_fn(|number| number > 0 && table.all().get(number).is_some_and(is_gas))
}

/// For each brick, the light of the glowing cells near it, and in 2D whether there is gas in it or beside it.
pub(super) fn lights(cells: &Lattice<Grain>, table: &Materials) -> Vec<u32> {
    let material = |number: usize| table.all().get(number).filter(|_| number > 0);
    let shine: [Vec3A; 256] = std::array::from_fn(|number| {
        material(number).map_or(Vec3A::ZERO, |material| {
            (root_colour(material, 0.55).powf(2.0) * material.glow.get()).into()
        })
    });
    let (glows, is_gas) = (shine.map(|light| light != Vec3A::ZERO), gases(table));
    let number = |grain: Grain| usize::from(grain.stuff().number());

    let [sides, bricks] =
        [cells.size().extent(), bricks_of(cells.size())].map(|sides| sides.as_usizevec3());
    let (mut lights, mut is_lit) = (vec![Vec3A::ZERO; bricks.element_product()], false);
    let share = lights.len() as f32 / cells.cells().len() as f32;
    for (row, cells) in cells.rows() {
        let brick = row.as_usizevec3() * bricks / sides;
        for (x, &grain) in cells.iter().enumerate().filter(|&(_, &grain)| glows[number(grain)]) {
            lights[(brick.z * bricks.y + brick.y) * bricks.x + x * bricks.x / sides.x] +=
                shine[number(grain)] * share;
            is_lit = true;
        }
    }
    for (stride, length) in [(1, bricks.x), (bricks.x, bricks.y), (bricks.x * bricks.y, bricks.z)]
        .into_iter()
        .filter(|&(_, length)| is_lit && length > 1)
    {
        lights.chunks_exact_mut(stride * length).for_each(|line| spread(line, stride));
    }
    let gas_gaps = match cells.size().dimensions() {
        Dimensions::Two => clearances(cells, |grain| is_gas[number(grain)]),
        Dimensions::Three => vec![u32::MAX; lights.len()],
    };
    lights
        .into_iter()
        .zip(gas_gaps)
        .map(|(light, gap)| {
            packed(Vec3::from(light).map(f32::sqrt), if gap <= 1 { u8::MAX } else { 0 })
        })
        .collect()
}

/// Blurs `line` between items that are `stride` apart, with a tail that dies away by a fixed share a brick.
fn spread(line: &mut [Vec3A], stride: usize) {
    const PASSED_ON: f32 = 0.66;
    line.iter_mut().for_each(|light| *light *= (1.0 - PASSED_ON) * (1.0 - PASSED_ON));
    (stride..line.len()).for_each(|at| line[at] += line[at - stride] * PASSED_ON);
    (stride..line.len()).rev().for_each(|at| line[at - stride] += line[at] * PASSED_ON);
}

/// For each brick of a flat world, how many bricks of still liquid press on it, from above or from beside.
pub(super) fn depths(cells: &Lattice<Grain>, table: &Materials) -> Vec<u32> {
    let is_liquid: [bool; 256] = std::array::from_fn(|number| {
        table.all().get(number).is_some_and(|material| material.kind == Phase::Liquid)
    });
    let (sides, bricks) = (cells.size().extent(), bricks_of(cells.size()));
    let (mut depths, mut above) = (Vec::new(), vec![0; bricks.x as usize]);
    for y in 0..bricks.y {
        // A brick is judged by its bottom row of cells.
        let foot = |x: u32| {
            (0..4)
                .map(move |offset| {
                    (uvec2(x, y + 1).as_u64vec2() * sides.xy().as_u64vec2()
                        / bricks.xy().as_u64vec2())
                    .as_uvec2()
                        + uvec2(offset, 0)
                        - UVec2::Y
                })
                .map(|cell| cells.get_or_empty(cell.extend(0).as_i64vec3()))
        };
        let wet = |grain: &Grain| is_liquid[usize::from(grain.stuff().number())];
        let row: Vec<_> = (0..bricks.x)
            .zip(&above)
            .map(|(x, &above)| match foot(x).filter(wet).count() {
                _ if foot(x).any(|grain| grain.stuff() == Stuff::EMPTY) => (false, 0),
                count => (
                    count > 0,
                    above + u32::from(foot(x).any(|grain| wet(&grain) && grain.is_still())),
                ),
            })
            .collect();
        above.clear();
        for run in row.chunk_by(|a, b| a.0 && b.0) {
            above.extend(std::iter::repeat_n(
                run.iter().map(|brick| brick.1).max().unwrap_or(0),
                run.len(),
            ));
        }
        depths.extend(&above);
    }
    depths
}

/// A bit plane that has each cell from which a cube of eight, to the right, down and away, holds any gas.
pub(super) fn gas_cubes(cells: &Lattice<Grain>, table: &Materials) -> Vec<u64> {
    let is_gas = gases(table);
    let gas = cells.marked(|grain| is_gas[usize::from(grain.stuff().number())]);
    let (mut words, row): (Vec<_>, _) = (gas.planes().flatten().copied().collect(), gas.stride());
    // What spills in from the next row or layer only costs a needless look.
    for at in 0..words.len() {
        words[at] |= words[at] >> 1 | words.get(at + 1).map_or(0, |next| next << 63);
    }
    for stride in [row, row * cells.size().extent().y as usize] {
        (stride..words.len()).for_each(|at| words[at - stride] |= words[at]);
    }
    words
}
