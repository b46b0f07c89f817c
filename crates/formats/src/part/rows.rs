//! Cells drawn as rows of marks: `.` and `O`, or those of a key.

use glam::{I64Vec3, i64vec3};

use super::{Key, Run, Visit, rle};
use crate::Fault;

fn state_of(mark: char, key: &Key) -> Option<u16> {
    key.keys().take(u8::MAX.into()).position(|&known| known == mark).map(|place| place as u16 + 1)
}

pub(super) fn read(rows: &[String], key: &Key, visit: Visit) -> Result<(), Fault> {
    let mut first = I64Vec3::ZERO;
    for (index, row) in rows.iter().enumerate() {
        for (x, cell) in row.chars().enumerate() {
            let state = match cell {
                _ if let Some(state) = state_of(cell, key) => state,
                '.' => 0,
                ' ' if !key.is_empty() => 0,
                _ if !key.is_empty() => return Err(Fault::NotInKey(cell)),
                'O' | 'o' => 1,
                found => return Err(Fault::RowCharacter { row: index + 1, found }),
            };
            visit(Run::new(first.with_x(x as i64), 1, state));
        }
        first = if row.is_empty() { i64vec3(0, 0, first.z + 1) } else { first + I64Vec3::Y };
    }
    Ok(())
}

/// Reads RLE whose state letters are the marks of `key`.
pub(super) fn read_keyed_code(code: &str, key: &Key, visit: Visit) -> Result<(), Fault> {
    let mut unknown = None;
    rle::read(code, &mut |run| {
        let letter = char::from(b'@' + run.state.min(25) as u8);
        let state = state_of(letter, key).or(state_of('o', key).filter(|_| run.state == 1));
        unknown = unknown.or((run.state > 0 && state.is_none()).then_some(letter));
        visit(Run { state: state.filter(|_| run.state > 0).unwrap_or(0), ..run });
    })?;
    unknown.map_or(Ok(()), |letter| Err(Fault::NotInKey(letter)))
}
