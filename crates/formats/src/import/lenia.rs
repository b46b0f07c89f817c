//! What Bert Chan's programs write besides JSON: the RLE that is saved with it, and the line that
//! the web page copies.

use cellarium_engine::{Dimensions, Field, MemoryLimit, Region, Rule};
use glam::{I64Vec3, UVec2, uvec3};
use serde_json::{Map, Value, json};

use super::{
    lines::{lines, strip_word, tagged},
    rle::header_in,
    several,
};
use crate::{Creature, Fault, Notice, Pattern, PatternError, creatures::habitat, part::size_near};

/// What is inside the brackets of `Lenia(R=13,…)`.
pub(super) fn settings_in(rule: &str) -> Option<&str> {
    strip_word(rule, "Lenia")?.strip_prefix('(')?.strip_suffix(')')
}

/// `R=13,b=[1,1/3],kn=1` as JSON has it.
fn params(settings: &str) -> Value {
    let mut is_listed = false;
    let pairs = settings.split(|c| {
        is_listed = c == '[' || (is_listed && c != ']');
        c == ',' && !is_listed
    });
    let setting = |(key, value): (&str, &str)| {
        (key.trim().to_owned(), value.parse().unwrap_or_else(|_| value.into()))
    };
    pairs.filter_map(|pair| pair.split_once('=')).map(setting).collect::<Map<_, _>>().into()
}

pub(super) fn read_rle(text: &str, limit: MemoryLimit) -> Result<Pattern, PatternError> {
    let mut lines = lines(text);
    let titled = lines.clone().filter_map(tagged).find(|(letter, _)| *letter == 'N');
    let title = titled.map_or("", |(_, title)| title);
    let (code, name) = title.split_once(" -").unwrap_or(("", title));
    let settings = lines.find_map(|line| settings_in(header_in(line)?.rule?)).unwrap_or_default();
    let kernel = |text: &str| params(text.trim_start_matches([',', ' ', '{']));
    let kernels: Vec<_> = settings.split_terminator('}').map(kernel).collect();
    let own_lines = lines.take_while(|line| header_in(line).is_none());
    let body: String = own_lines.filter(|line| !line.starts_with('#')).collect();
    if !body.contains('!') {
        let cause = "the creature's cells have no closing `!`, so they are cut short";
        return Err(Fault::Line(cause).into());
    }
    // Each channel ends in a `!`, and a remark may follow the last.
    let mut pieces = body.split_inclusive('!');
    let first = pieces.next();
    let channels: Vec<_> =
        first.into_iter().chain(pieces.filter(|code| code.contains('$'))).collect();
    let entry = json!({"code": code, "name": name.trim(), "params": kernels, "cells": channels});
    Creature::alone(entry).pattern(limit)
}

/// The radius, the kernel, the growth and the cells of `R=13;k=bump4;d=gaus(0.15,0.017)*0.1;cells=…`.
pub(super) fn line_in(line: &str) -> Option<[&str; 4]> {
    let (radius, rest) = line.strip_prefix("R=")?.split_once(";k=")?;
    let (kernel, rest) = rest.split_once(";d=")?;
    let (growth, cells) = rest.split_once(";cells=").unwrap_or((rest, ""));
    Some([radius, kernel, growth, cells])
}

pub(super) fn read_line(
    text: &str,
    limit: MemoryLimit,
    notices: &mut Vec<Notice>,
) -> Result<Pattern, PatternError> {
    let mut lines = lines(text).skip_while(|line| line_in(line).is_none());
    let [radius, kernel, growth, first] = lines.next().and_then(line_in).unwrap_or_default();
    // A table goes on over the lines that follow.
    let more = lines.clone().take_while(|line| line.starts_with(|c: char| c.is_ascii_digit()));
    let cells =
        [first].into_iter().filter(|row| !row.is_empty()).chain(more).collect::<Vec<_>>().join("/");
    notices.extend(lines.any(|line| line_in(line).is_some()).then_some(several::NOTICE));
    let rule = rule_of(radius, kernel, growth)?;
    Ok(habitat::around(&field_of(&cells, &rule, limit)?, rule, limit)?)
}

fn rule_of(radius: &str, kernel: &str, growth: &str) -> Result<Rule, Fault> {
    let mut pieces = kernel.split('(').map(|piece| piece.trim_end_matches(')'));
    let core = match pieces.next() {
        Some("bump4") => "exponential",
        Some("quad4") => "polynomial",
        Some("stpz1/4") => "step",
        Some("life") => "staircase",
        _ => {
            let cause = "of the page's kernels, only bump4, quad4, stpz1/4 and life are supported";
            return Err(Fault::Line(cause));
        }
    };
    let peaks = pieces.next().filter(|peaks| !peaks.is_empty()).unwrap_or("1");
    if pieces.next().is_some() || growth.ends_with('+') {
        return Err(Fault::Line(
            "kernels with valleys between their rings, and values beyond 0 to 1, are not supported",
        ));
    }
    let unreadable = Fault::Line("the growth is written like gaus(0.15,0.017)*0.1");
    let terms: Vec<_> = growth.split(['(', ',', ')', '*']).collect();
    let [shape, mean, spread, "", step] = terms[..] else {
        return Err(unreadable);
    };
    let shape = match shape {
        "gaus" => "exponential",
        "quad4" => "polynomial",
        "stpz" => "step",
        _ => {
            let cause = "of the page's growth curves, only gaus, quad4 and stpz are supported";
            return Err(Fault::Line(cause));
        }
    };
    let steps = (1e6 / step.parse::<f64>().map_err(|_| unreadable)?).round() / 1e6;
    let text = format!(
        "lenia R={radius} T={steps} m={mean} s={spread} b={peaks} kernel={core} growth={shape}"
    );
    Ok(Rule::read(&text, Some(Dimensions::Two))?.rule)
}

/// The hundredths that a character of zipped cells stands for.
fn hundredths(mark: char) -> Option<u32> {
    match mark {
        '0' => Some(0),
        '1' => Some(100),
        _ => {
            u32::from(mark).checked_sub(u32::from('À') - 1).filter(|value| (1..100).contains(value))
        }
    }
}

/// The column and the value of each cell of a zipped row, in which `Å.` is six empty ones.
fn unzipped(row: &str) -> Option<Vec<(u32, f32)>> {
    let (mut x, mut cells) = (0_u32, Vec::new());
    for piece in row.split('-') {
        let (gap, marks) = piece.split_once('.').unwrap_or(("0", piece));
        let gap = match gap.parse() {
            _ if gap.is_empty() => 1,
            Ok(gap) => gap,
            Err(_) => gap.chars().try_fold(0_u32, |gap, mark| {
                gap.checked_mul(100)?.checked_add(hundredths(mark)?)
            })?,
        };
        x = x.checked_add(gap)?;
        for mark in marks.chars() {
            cells.push((x, hundredths(mark)? as f32 / 100.0));
            x = x.checked_add(1)?;
        }
    }
    Some(cells)
}

fn listed(row: &str) -> Option<Vec<(u32, f32)>> {
    let value = |field: &str| match field {
        "" => Some(0.0),
        _ => field.parse().ok().filter(|value| (0.0..=1.0).contains(value)),
    };
    (0..).zip(row.split([',', '\t'])).map(|(x, field)| Some((x, value(field.trim())?))).collect()
}

fn field_of(text: &str, rule: &Rule, limit: MemoryLimit) -> Result<Field, Fault> {
    // The second form is at half the size.
    let zipped = [("(zip)", 1), ("(zip2)", 2)]
        .into_iter()
        .find_map(|(mark, scale)| Some((text.strip_prefix(mark)?, scale)));
    let (text, scale) = zipped.unwrap_or((text.trim_matches(['[', ']']), 1));
    let rows = text.split(['/', ';']).map(if zipped.is_some() { unzipped } else { listed });
    let rows: Vec<_> = rows
        .collect::<Option<_>>()
        .ok_or(Fault::Line("the cells are damaged: one is no value from 0 to 1"))?;
    let cells = (0..)
        .zip(&rows)
        .flat_map(|(y, row)| row.iter().map(move |&(x, value)| (UVec2::new(x, y), value)))
        .filter(|(_, value)| *value > 0.0);
    let cause = "this is a rule of Lenia's web page with no `cells=` to go with it";
    let last = cells.clone().map(|(cell, _)| cell).reduce(UVec2::max).ok_or(Fault::Line(cause))?;
    let extent = (last.as_i64vec2() + 1) * i64::from(scale);
    let size = size_near(extent.extend(1), Dimensions::Two);
    limit.admit(size, rule)?;
    if size.extent().as_i64vec3() != I64Vec3::from((extent, 1)) {
        return Err(Fault::Line("the cells are past the limit of a world's size"));
    }
    let mut field = Field::empty(size);
    for (cell, value) in cells {
        let square = Region { corner: (cell * scale).extend(0), extent: uvec3(scale, scale, 1) };
        square.cells().for_each(|cell| *field.get_mut(cell) = value);
    }
    Ok(field)
}
