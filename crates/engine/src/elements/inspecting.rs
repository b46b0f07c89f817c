//! What a cell of elements may do, in words.

use glam::{IVec3, UVec3};

use super::{ElementsWorld, Phase, Stuff, space::Space};
use crate::Inspection;

/// In the order of [`Space::faces`].
const FACES: [IVec3; 6] = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z, IVec3::Y, IVec3::NEG_Y];
const BELOW: usize = 4;

pub(crate) fn inspect(world: &ElementsWorld, cell: UVec3) -> Inspection {
    let (table, space, grain) =
        (world.materials(), Space::new(world.size(), world.boundary), world.cells.get(cell));
    let properties = &table.properties()[usize::from(grain.stuff.0)];
    let faces = space.faces(space.place(cell.as_i64vec3()));
    let around = faces.map(|face| face.map(|face| world.cells.cells()[face.index].stuff));
    let reaction_with = |other: Stuff| {
        let changes = properties.changes.iter().filter(|change| change.with == other);
        changes.max_by_key(|change| change.chance)
    };
    let mut sentence = match (properties.phase, around[BELOW]) {
        _ if grain.stuff == Stuff::EMPTY => {
            "Is empty, so anything that moves may take its place.".to_owned()
        }
        (Phase::Solid, _) => "Is fixed, so it will stay where it is.".to_owned(),
        (Phase::Gas, _) => format!(
            "Is a gas, so it will drift {} where it can.",
            if properties.rises { "up" } else { "down" }
        ),
        (_, Some(Stuff::EMPTY)) => "Has nothing under it, so it will fall.".to_owned(),
        (_, Some(below)) if properties.can_pass(below) => {
            format!("Is denser than the {} under it, so it will sink.", table.name_of(below))
        }
        (phase, below) => format!(
            "Lies on {}, so it moves only {}.",
            below.map_or("the floor".to_owned(), |below| table.name_of(below)),
            if phase == Phase::Liquid { "sideways or to a lower level" } else { "down a slope" }
        ),
    };
    let reactions = around.into_iter().flatten().filter_map(reaction_with);
    if let Some(change) = reactions.max_by_key(|change| change.chance) {
        let becomes = change.becomes.map(|stuff| format!("become {}", table.name_of(stuff)));
        let turns = change.turns.map(|stuff| format!("turn that into {}", table.name_of(stuff)));
        let outcome = becomes.into_iter().chain(turns).collect::<Vec<_>>().join(" and ");
        let (other, percent) = (table.name_of(change.with), change.chance as f32 / 655.36);
        sentence +=
            &format!(" Touches {other}, with a chance of {percent:.1}% a step to {outcome}.");
    }
    let age =
        (properties.ageing > 0).then(|| format!(", {}% spent", u32::from(grain.age) * 100 / 256));
    let reacts = |(offset, other): (_, Option<_>)| Some((offset, reaction_with(other?).is_some()));
    Inspection {
        state: table.name_of(grain.stuff) + &age.unwrap_or_default(),
        neighbours: FACES.into_iter().zip(around).filter_map(reacts).collect(),
        sentence,
        values: Vec::new(),
        switch: None,
    }
}
