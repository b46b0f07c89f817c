//! Run-length encoding, with Golly's letters for states and `/` for the next layer.

use cellarium_engine::{Size, SizeError};
use glam::{UVec3, uvec3};

use super::Run;
use crate::Fault;

/// States 1 to 24 are `A` to `X`. Each further 24 take a prefix, from `p` to `y`.
const LETTERS: u16 = 24;

pub(super) fn read(code: &str, visit: &mut dyn FnMut(Run)) -> Result<(), Fault> {
    let mut cursor = UVec3::ZERO;
    let mut count: Option<i64> = None;
    let mut prefix = 0;
    for (index, found) in code.chars().enumerate().filter(|(_, c)| !c.is_whitespace()) {
        let length = count.unwrap_or(1);
        let advanced = |from: u32| match length.saturating_add(from.into()) {
            to if to > Size::MAX_SIDE.into() => Err(SizeError::TooLong(to)),
            to => Ok(to as u32),
        };
        let state = match (found, prefix) {
            ('A'..='X', _) => Some(prefix * LETTERS + (found as u16 - 'A' as u16) + 1),
            ('b' | '.', 0) => Some(0),
            ('o', 0) => Some(1),
            ('$' | '/', 0) => None,
            ('!', _) => break,
            ('0'..='9', 0) => {
                count = Some(
                    count.unwrap_or(0).saturating_mul(10).saturating_add(found as i64 - '0' as i64),
                );
                continue;
            }
            ('p'..='y', 0) => {
                prefix = found as u16 - 'p' as u16 + 1;
                continue;
            }
            _ => return Err(Fault::RleCharacter { position: index + 1, found }),
        };
        match (state, found) {
            _ if length == 0 => {}
            (Some(state), _) => {
                let end = advanced(cursor.x)?;
                visit(Run::new(cursor, end - cursor.x, state));
                cursor.x = end;
            }
            (None, '$') => cursor = uvec3(0, advanced(cursor.y)?, cursor.z),
            (None, _) => cursor = uvec3(0, 0, advanced(cursor.z)?),
        }
        (count, prefix) = (None, 0);
    }
    if count.is_some() || prefix > 0 { Err(Fault::RleUnfinished) } else { Ok(()) }
}

/// The code for `runs`, which come in reading order.
pub(super) fn write(runs: impl Iterator<Item = Run>) -> String {
    let runs: Vec<_> = runs.filter(|run| run.state > 0).collect();
    let is_two_state = runs.iter().all(|run| run.state == 1);
    let symbol = |state: u16| match (state, is_two_state) {
        (0, true) => "b".to_owned(),
        (_, true) => "o".to_owned(),
        (0, false) => ".".to_owned(),
        (_, false) => {
            let (prefix, letter) = (((state - 1) / LETTERS) as u8, ((state - 1) % LETTERS) as u8);
            let prefix = (prefix > 0).then_some(b'p' - 1 + prefix);
            prefix.into_iter().chain([b'A' + letter]).map(char::from).collect()
        }
    };
    let mut code = String::new();
    let mut repeat = |count: u32, symbol: &str| match count {
        0 => {}
        1 => code.push_str(symbol),
        _ => code.push_str(&format!("{count}{symbol}")),
    };
    let mut cursor = UVec3::ZERO;
    let continues = |a: &Run, b: &Run| {
        a.state == b.state && b.cells.corner == a.cells.corner.with_x(a.cells.end().x)
    };
    for joined in runs.chunk_by(continues) {
        let first = joined[0].cells.corner;
        let length = joined.iter().map(|run| run.cells.extent.x).sum();
        repeat(first.z - cursor.z, "/");
        if first.z > cursor.z {
            cursor = UVec3::ZERO;
        }
        repeat(first.y - cursor.y, "$");
        if first.y > cursor.y {
            cursor.x = 0;
        }
        repeat(first.x - cursor.x, &symbol(0));
        repeat(length, &symbol(joined[0].state));
        cursor = first + UVec3::X * length;
    }
    code + "!"
}
