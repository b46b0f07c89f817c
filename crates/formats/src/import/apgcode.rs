//! The codes that Catagolue gives to objects, such as `xq4_153`, alone or in the address of their page.

use std::collections::HashMap;

use cellarium_engine::Dimensions;
use glam::{I64Vec3, i64vec3};

use super::{
    Draft,
    lines::{offset_in, strip_key},
    several,
};
use crate::{
    PatternError,
    part::{Run, Visit},
};

/// The rows that one character of a code is a column of.
const STRIP: i64 = 5;
const LONGEST: usize = 1 << 20;
/// How the codes of patterns that are too large, or never settle, start.
const WITHOUT_CELLS: [&str; 6] = ["yl", "ov_", "zz_", "methuselah_", "messless_", "megasized_"];

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
const SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];

struct Code<'a> {
    whole: &'a str,
    /// What follows it: a rule, perhaps.
    rest: &'a str,
}

/// The number and the cells of `xs4_33`, `xp2_7` or `xq4_153`.
fn parts(code: &str) -> Option<(&str, &str)> {
    let (number, cells) = code.strip_prefix('x')?.strip_prefix(['s', 'p', 'q'])?.split_once('_')?;
    number.parse::<u64>().is_ok().then_some((number, cells))
}

fn code_in(line: &str) -> Option<Code<'_>> {
    let is_comment = line.starts_with(['#', '!']);
    let line = strip_key(line, "apgcode").unwrap_or(line).trim_start_matches(QUOTES);
    let address = line.split_once("/object/").filter(|(site, _)| !site.contains(' '));
    let line = address.map_or(line, |(_, path)| path);
    let is_end = |c| c == '/' || SEPARATORS.contains(&c) || QUOTES.contains(&c);
    let (whole, rest) = line.split_at(line.find(is_end).unwrap_or(line.len()));
    let is_code = parts(whole).is_some()
        || (whole.contains('_') && WITHOUT_CELLS.iter().any(|start| whole.starts_with(start)));
    (is_code && !is_comment).then_some(Code { whole, rest })
}

pub(super) fn is_in(line: &str) -> bool {
    code_in(line).is_some()
}

pub(super) fn read(draft: &mut Draft) -> Result<(), PatternError> {
    if let Some(second) = draft.lines().filter(|line| is_in(line)).nth(1) {
        several::cut_at(draft, second);
    }
    let mut code = Code { whole: &draft.text[..0], rest: "" };
    for line in draft.lines() {
        match code_in(line) {
            Some(found) => code = found,
            None => draft.stray(line)?,
        }
    }
    if let Some(second) = code.rest.split(SEPARATORS).find(|word| is_in(word)) {
        let (own, others) = code.rest.split_at(offset_in(code.rest, second));
        code.rest = own;
        draft.notice(several::NOTICE);
        draft.pattern.description += others;
        draft.pattern.description.push('\n');
    }
    let rest = code.rest.trim_matches(|c| SEPARATORS.contains(&c) || QUOTES.contains(&c));
    match rest.strip_prefix('/') {
        Some("") => {}
        Some(path) => {
            let rule = path.split(['?', '#']).next().unwrap_or(path).trim_end_matches('/');
            draft.set_rule(rule, Dimensions::Two)?
        }
        None => draft.remark_beside_cells(rest)?,
    }
    let refuse = |draft: &Draft, cause| draft.refuse(code.whole, cause);
    let (number, cells) = parts(code.whole).ok_or_else(|| {
        refuse(draft, "this apgcode names a kind of pattern, and holds no cells; only those that start xs, xp or xq do")
    })?;
    if cells.len() > LONGEST {
        return Err(refuse(draft, "the apgcode is past the limit of 2^20 characters"));
    }
    let (states, is_layered) = (draft.pattern.rule.states(), cells.contains('_'));
    if is_layered && states == 2 {
        let cause = "this apgcode has fading cells; put its rule after it, as in /g3b2s";
        return Err(refuse(draft, cause));
    }
    let mut layers = HashMap::<I64Vec3, u16>::new();
    for (layer, code) in (0..).zip(cells.split('_')) {
        let bit = 1_u16
            .checked_shl(layer)
            .ok_or_else(|| refuse(draft, "this apgcode has more layers than any rule needs"))?;
        each_cell(draft, code, |cell| *layers.entry(cell).or_default() |= bit)?;
    }
    let is_still = code.whole.starts_with("xs") && !is_layered;
    let is_whole = if is_still { number.parse() == Ok(layers.len()) } else { !layers.is_empty() };
    if !is_whole {
        let cause =
            "this apgcode lacks the cells that its start promises, so it is cut short or mistyped";
        return Err(refuse(draft, cause));
    }
    let runs = |draft: &Draft, visit: Visit| {
        layers.iter().try_for_each(|(&cell, &bits)| {
            let state = state_of(bits, states).ok_or_else(|| {
                refuse(draft, "this apgcode has a cell in a state that its rule lacks")
            })?;
            visit(Run::new(cell, 1, state));
            Ok(())
        })
    };
    if draft.pattern.rule.dimensions() == Dimensions::Three {
        return Err(refuse(draft, "an apgcode is 2D, and the rule is 3D"));
    }
    draft.set_cells(runs, |draft, _| draft.origin().extend(0)).map(drop)
}

/// The first layer has the live cells, the second the fading ones, and the rest count the generations that those have left.
fn state_of(bits: u16, states: u16) -> Option<u16> {
    match (bits & 3, bits >> 2) {
        (1, 0) => Some(1),
        (2, left) => (states - 1).checked_sub(left).filter(|&state| state > 1),
        _ => None,
    }
}

fn each_cell(
    draft: &Draft,
    layer: &str,
    mut visit: impl FnMut(I64Vec3),
) -> Result<(), PatternError> {
    let cause = "an apgcode's cells are digits and small letters, with one of those after each `y`";
    let fault = || draft.refuse(layer, cause);
    let digit = |c: char| c.to_digit(36).filter(|_| !c.is_uppercase()).map(i64::from);
    let mut digits = layer.chars().map(|c| digit(c).ok_or_else(fault));
    let mut column = I64Vec3::ZERO;
    while let Some(digit) = digits.next() {
        // After the 32 columns come `w`, `x` and `y` for empty ones, and `z` for the next strip.
        match digit? {
            bits @ 0..32 => {
                let rows = (0..STRIP).filter(|row| bits >> row & 1 == 1);
                rows.for_each(|row| visit(column + i64vec3(0, row, 0)));
                column.x += 1;
            }
            32 => column.x += 2,
            33 => column.x += 3,
            34 => column.x += 4 + digits.next().ok_or_else(fault)??,
            _ => column = i64vec3(0, column.y + STRIP, 0),
        }
    }
    Ok(())
}
