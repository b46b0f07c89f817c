//! Cells drawn as rows of `.` and `O`.

use glam::{UVec3, uvec3};

use super::Run;
use crate::Fault;

pub(super) fn read(rows: &[String], visit: &mut dyn FnMut(Run)) -> Result<(), Fault> {
    let mut first = UVec3::ZERO;
    for (index, row) in rows.iter().enumerate() {
        for (x, cell) in row.chars().enumerate() {
            let state = match cell {
                '.' => 0,
                'O' | 'o' => 1,
                found => return Err(Fault::RowCharacter { row: index + 1, found }),
            };
            visit(Run::new(first.with_x(x as u32), 1, state));
        }
        first = if row.is_empty() { uvec3(0, 0, first.z + 1) } else { first + UVec3::Y };
    }
    Ok(())
}
