//! Convolution by Fourier transforms, in place, over a box whose sides have only small factors.

use std::{collections::BTreeMap, f64::consts::TAU};

use glam::{DVec2, IVec3, UVec3, Vec2};
use wgpu::Buffer;

use super::{
    compute::{Call, Compute},
    kernel::{FOURIER, Variant},
};
use crate::GraphicsError;

/// The most numbers that a thread takes. More would make fewer passes, but not fit its registers.
const MOST_RADIX: u32 = 16;

/// The radices of the fewest passes that transform `length` numbers, if it has no large factor.
pub(super) fn radices(length: u32) -> Option<Vec<u32>> {
    if length == 1 {
        return Some(Vec::new());
    }
    // An odd radix is cheap only if it is small.
    let all = (2..=MOST_RADIX).rev().filter(|&radix| ![11, 13].contains(&radix));
    let ways = all.filter(|&radix| length.is_multiple_of(radix)).take(2);
    let ways = ways.filter_map(|radix| Some([vec![radix], radices(length / radix)?].concat()));
    ways.min_by_key(Vec::len)
}

/// The length from `least` up that is quickest to transform.
pub(super) fn quick_length(least: u32) -> u32 {
    let work = |length: u32| Some((length as usize * (radices(length)?.len() + 4), length));
    (least..=least.next_power_of_two()).filter_map(work).min().map_or(least, |(_, length)| length)
}

fn root(power: u32, order: u32) -> DVec2 {
    DVec2::from_angle(-TAU * f64::from(power) / f64::from(order))
}

/// Writes the transform of the WGSL values `inputs` into `code`, and returns the values of its outputs.
fn write_transform(inputs: &[String], code: &mut Vec<String>) -> Vec<String> {
    let length = inputs.len() as u32;
    let Some(factor) = (2..=length).find(|&factor| length.is_multiple_of(factor)) else {
        return inputs.to_vec();
    };
    let mut name = |value: String| {
        code.push(format!("    let v{} = {value};\n", code.len()));
        format!("v{}", code.len() - 1)
    };
    let turned = |value: &str, power: u32, order: u32| match 4 * (power % order) {
        0 => value.to_owned(),
        quarters if quarters == order => format!("vec2({value}.y, -{value}.x)"),
        quarters if quarters == 2 * order => format!("(-{value})"),
        _ => {
            let DVec2 { x, y } = root(power, order);
            format!("times({value}, vec2({x:.9}, {y:.9}))")
        }
    };
    // One pass of decimation in frequency, as the kernel's own are.
    let span = (length / factor) as usize;
    let mut part = |frequency: u32| -> Vec<_> {
        let each = |place: usize| {
            let terms = (0..).zip(inputs[place..].iter().step_by(span));
            let terms = terms.map(|(number, value)| turned(value, number * frequency, factor));
            let sum = name(terms.collect::<Vec<_>>().join(" + "));
            name(turned(&sum, frequency * place as u32, length))
        };
        (0..span).map(each).collect()
    };
    let parts: Vec<_> = (0..factor).map(&mut part).collect();
    let parts: Vec<_> = parts.iter().map(|part| write_transform(part, code)).collect();
    (0..inputs.len()).map(|index| parts[index % parts.len()][index / parts.len()].clone()).collect()
}

/// The functions that `fourier.wgsl` leaves to be written out.
pub(super) fn written_out(radix: u32) -> String {
    let each = |function| {
        let calls: String = (0..radix).map(|number| format!(" {function}({number});")).collect();
        format!("fn each_{function}() {{{calls} }}\n")
    };
    let mut code = Vec::new();
    let inputs: Vec<_> = (0..radix).map(|number| format!("held[{number}]")).collect();
    let outputs = write_transform(&inputs, &mut code);
    code.extend(inputs.iter().zip(outputs).map(|(held, value)| format!("    {held} = {value};\n")));
    let loops = ["load", "store", "twiddle", "multiply", "swap"].map(each).concat();
    format!("{loops}fn butterfly() {{\n{}}}\n", code.concat())
}

struct Pass {
    radix: u32,
    /// `Args` in `fourier.wgsl`.
    args: [u32; 3],
    /// Forwards, backwards, and both with the product between.
    variants: [Variant; 3],
}

pub(super) struct Transform {
    sides: UVec3,
    passes: Vec<Pass>,
    roots: Buffer,
}

impl Transform {
    /// Each of `sides` must have [`radices`], and one must be above 1.
    pub(super) async fn new(compute: &Compute, sides: UVec3) -> Result<Self, GraphicsError> {
        let (mut passes, mut roots) = (Vec::new(), Vec::<Vec2>::new());
        // The pass in which a thread's numbers lie side by side reads worst. It comes last, and so runs only once.
        for (side, stride) in [(sides.z, sides.x * sides.y), (sides.y, sides.x), (sides.x, 1)] {
            let mut length = side;
            for radix in radices(side).unwrap_or_default() {
                let variants =
                    [(true, false), (false, true), (true, true)].map(|(forwards, backwards)| {
                        (FOURIER.variant().with("RADIX", radix).with("IS_LAST", length == radix))
                            .with("FORWARDS", forwards)
                            .with("BACKWARDS", backwards)
                            .with_code(&written_out(radix))
                    });
                let args = [length / radix * stride, stride, roots.len() as u32];
                passes.push(Pass { radix, args, variants });
                roots.extend((0..length).map(|power| root(power, length).as_vec2()));
                length /= radix;
            }
        }
        Ok(Self { sides, passes, roots: compute.table(&roots).await? })
    }

    /// The spectrum of a kernel that has these complex `weights` at their offsets.
    pub(super) async fn spectrum_of(
        &self,
        compute: &mut Compute,
        weights: impl Iterator<Item = (IVec3, DVec2)>,
    ) -> Result<Buffer, GraphicsError> {
        let (sides, count) = (self.sides, self.sides.as_u64vec3().element_product());
        let mut rows = BTreeMap::<u32, Vec<Vec2>>::new();
        for (offset, weight) in weights {
            let place = offset.rem_euclid(sides.as_ivec3()).as_uvec3();
            let row = rows.entry(place.z * sides.y + place.y);
            row.or_insert_with(|| vec![Vec2::ZERO; sides.x as usize])[place.x as usize] +=
                (weight / count as f64).as_vec2();
        }
        let spectrum = compute.buffer(8 * count).await?;
        for (row, weights) in rows {
            let offset = 8 * u64::from(row * sides.x);
            compute.graphics.queue.write_buffer(&spectrum, offset, bytemuck::cast_slice(&weights));
        }
        let passes = self.passes.iter().map(|pass| (pass, 0));
        self.run(compute, passes, &self.roots, &spectrum).await.map(|()| spectrum)
    }

    /// Convolves `numbers` with the kernel that `spectrum` was made from.
    pub(super) async fn convolve(
        &self,
        compute: &mut Compute,
        numbers: &Buffer,
        spectrum: &Buffer,
    ) -> Result<(), GraphicsError> {
        let Some((last, earlier)) = self.passes.split_last() else { return Ok(()) };
        let there = earlier.iter().map(|pass| (pass, 0)).chain([(last, 2)]);
        self.run(
            compute,
            there.chain(earlier.iter().rev().map(|pass| (pass, 1))),
            spectrum,
            numbers,
        )
        .await
    }

    async fn run(
        &self,
        compute: &mut Compute,
        passes: impl Iterator<Item = (&Pass, usize)>,
        spectrum: &Buffer,
        numbers: &Buffer,
    ) -> Result<(), GraphicsError> {
        for (Pass { radix, args, variants }, way) in passes {
            let call = Call {
                args: bytemuck::bytes_of(args),
                reads: &[&self.roots, spectrum],
                writes: Some(numbers),
                threads: self.sides.element_product() / radix,
                cost: 6 * radix,
                ..Call::default()
            };
            compute.run(&variants[way], call).await?;
        }
        Ok(())
    }
}
