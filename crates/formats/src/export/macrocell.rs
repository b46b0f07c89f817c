//! Macrocell, as Golly writes it.

use cellarium_engine::{MemoryLimit, OpenCells, OpenWorld, Plane, Rule, TableRule, Universe};

use super::{comments, golly_grid, rle};
use crate::{Pattern, PatternError, extras::Extras, part::macrocell};

pub(super) fn write(
    pattern: &Pattern,
    world: &Universe,
    lost: &mut Vec<String>,
) -> Result<String, PatternError> {
    let (held, birth_on_0) = rle::as_in_golly(world, lost)?;
    let (grid, extras) = golly_grid(world, lost);
    let (rule, any) = (world.rule(), MemoryLimit::from_bytes(u64::MAX));
    let cells = match held.open().map(OpenWorld::cells) {
        Some(cells) => cells.clone(),
        None => {
            let (cells, origin) = (held.cut_out(held.area(), any)?, held.area().middle());
            OpenCells::from(Plane::sketched(rule.states(), any, |sketch| {
                sketch.lay(&cells, -origin)
            })?)
        }
    };
    if rule.as_table().and_then(TableRule::text).is_some() {
        lost.push(format!("a .mc file only names its rule, so keep {rule}.rule beside it; RLE and .ron carry their table"));
    } else if matches!(rule.step_from(0), Rule::Ranged(_)) {
        lost.push("Golly reads no Macrocell under Larger than Life; RLE suits it".to_owned());
    }
    Ok(format!(
        "[M2] (Cellarium)\n#R {}{grid}\n{}{}{}{}",
        rule.to_golly(),
        if world.generation() == 0 {
            String::new()
        } else {
            format!("#G {}\n", world.generation())
        },
        Extras { birth_on_0, ..extras }.line('#'),
        comments(pattern, rle::MARKS),
        macrocell::write(&*cells.to_tree()?, rule.states() == 2 && rule.as_table().is_none())
    ))
}
