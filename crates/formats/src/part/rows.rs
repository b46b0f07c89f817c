//! Cells drawn as rows of `.` and `O`.

use glam::{I64Vec3, i64vec3};

use super::{Run, Visit};
use crate::Fault;

pub(super) fn read(rows: &[String], visit: Visit) -> Result<(), Fault> {
    let mut first = I64Vec3::ZERO;
    for (index, row) in rows.iter().enumerate() {
        for (x, cell) in row.chars().enumerate() {
            let state = match cell {
                '.' => 0,
                'O' | 'o' => 1,
                found => return Err(Fault::RowCharacter { row: index + 1, found }),
            };
            visit(Run::new(first.with_x(x as i64), 1, state));
        }
        first = if row.is_empty() { i64vec3(0, 0, first.z + 1) } else { first + I64Vec3::Y };
    }
    Ok(())
}
