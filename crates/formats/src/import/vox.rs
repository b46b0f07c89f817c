//! MagicaVoxel's `.vox`: every model of its scene that is shown, in its place.

use std::collections::HashMap;

use cellarium_engine::{
    Cell, CellKind, Dimensions, Grain, Grid, Lattice, LifeRule, MemoryLimit, Neighbourhood, Rule,
    Size, Stuff,
};
use dot_vox::{Dict, DotVoxData, Model, SceneNode};
use glam::{IVec3, Mat3, UVec3, Vec3, ivec3, uvec3, vec3};

use crate::{
    Fault, Notice, Part, Pattern, PatternError,
    model::vox::{LABEL, cell_at},
    ron_file,
};

pub(crate) const MARK: &[u8] = b"VOX ";
/// The most voxels in a scene, which may use one model many times.
const MOST_VOXELS: usize = 1 << 26;
/// The most nodes in a scene, with each counted as often as it is used.
const MOST_NODES: usize = 1 << 20;
/// The room that other programs' models are given to grow in, on each side.
const MARGIN: u32 = 16;

const DAMAGED: Fault = Fault::Line("the .vox file is damaged or cut off");

/// How a node of the scene is turned and moved.
#[derive(Clone, Copy)]
struct Placing {
    turn: Mat3,
    shift: Vec3,
}

impl Placing {
    const NONE: Self = Self { turn: Mat3::IDENTITY, shift: Vec3::ZERO };

    /// That of a child with `frame`, unless that makes no sense.
    fn then(self, frame: &Dict) -> Option<Self> {
        let mut numbers = frame.get("_t").map_or("0 0 0", String::as_str).split_whitespace();
        let mut next = || {
            let number = numbers.next()?.parse::<i32>().ok()?;
            // Further out, a float could not hold the middle of a voxel.
            (number.unsigned_abs() <= 1 << 22).then_some(number as f32)
        };
        let shift = vec3(next()?, next()?, next()?);
        // Two bits each say which column the first two rows have a 1 in, and three more give the signs.
        let code: usize = frame.get("_r").map_or(Some(4), |code| code.parse().ok())?;
        let (first, second) = (code & 3, code >> 2 & 3);
        let third = (0..3).find(|&column| column != first && column != second);
        let columns = [first, second, third.filter(|_| first != second)?];
        let row = |row: usize| {
            let sign = if code >> (4 + row) & 1 == 1 { -1.0 } else { 1.0 };
            Some(*Vec3::AXES.get(columns[row])? * sign)
        };
        let turn = Mat3::from_cols(row(0)?, row(1)?, row(2)?).transpose();
        Some(Self { turn: self.turn * turn, shift: self.shift + self.turn * shift })
    }

    /// The place and the colour's number of each voxel of `model`, which is turned about its middle.
    fn voxels(self, model: &Model) -> impl Iterator<Item = (IVec3, u8)> {
        let middle = (uvec3(model.size.x, model.size.y, model.size.z) / 2).as_vec3();
        model.voxels.iter().map(move |voxel| {
            let within = vec3(voxel.x.into(), voxel.y.into(), voxel.z.into()) + 0.5 - middle;
            let place = (self.turn * within + self.shift).floor();
            (place.clamp(Vec3::splat(-1e8), Vec3::splat(1e8)).as_ivec3(), voxel.i.saturating_add(1))
        })
    }
}

/// The place of each node of the scene among the others, by its number, which `dot_vox` does not keep.
type Nodes = HashMap<u32, usize>;

/// The nodes, if the chunks in the main one fill it and hold none of their own. `dot_vox` would pass
/// over one that is cut off, and follow nested ones until the stack ran out.
fn nodes_if_whole(bytes: &[u8]) -> Option<Nodes> {
    let lengths = |chunk: &[u8]| {
        let at =
            |start: usize| Some(u32::from_le_bytes(*chunk.get(start..)?.first_chunk()?) as usize);
        at(4).zip(at(8))
    };
    let (own, children) = lengths(bytes.get(8..)?)?;
    let mut rest = bytes.get(20..)?.get(own..)?.get(..children)?;
    let mut nodes = Nodes::new();
    while !rest.is_empty() {
        let (own, _) = lengths(rest).filter(|&(_, children)| children == 0)?;
        if [b"nTRN", b"nGRP", b"nSHP"].iter().any(|kind| rest.starts_with(*kind)) {
            let number = u32::from_le_bytes(*rest[12..].first_chunk()?);
            nodes.insert(number, nodes.len()).is_none().then_some(())?;
        }
        rest = rest[12..].get(own..)?;
    }
    Some(nodes)
}

/// The models that are shown, unless the scene makes no sense. Without one, they are the frames of a film.
fn shown<'a>(file: &'a DotVoxData, nodes: &Nodes) -> Result<Vec<(&'a Model, Placing)>, Fault> {
    if file.scenes.is_empty() {
        return Ok(vec![(file.models.first().ok_or(DAMAGED)?, Placing::NONE)]);
    }
    let (mut shown, mut waiting, mut used) = (Vec::new(), vec![(0, Placing::NONE, 0)], 0);
    while let Some((node, placing, depth)) = waiting.pop() {
        // A node may be used many times, but only one that is inside itself can lie this deep.
        let node = nodes.get(&node).and_then(|&index| file.scenes.get(index));
        match node.filter(|_| depth < file.scenes.len()).ok_or(DAMAGED)? {
            SceneNode::Transform { attributes, frames, child, layer_id } => {
                let is_hidden = attributes.get("_hidden").is_some_and(|hidden| hidden == "1")
                    || file.layers.get(*layer_id as usize).is_some_and(dot_vox::Layer::hidden);
                if !is_hidden {
                    let own = frames.first().map(|frame| placing.then(&frame.attributes));
                    waiting.push((*child, own.unwrap_or(Some(placing)).ok_or(DAMAGED)?, depth + 1));
                }
            }
            SceneNode::Group { children, .. } => {
                waiting.extend(children.iter().map(|&child| (child, placing, depth + 1)));
            }
            SceneNode::Shape { models, .. } => {
                let model =
                    models.first().and_then(|first| file.models.get(first.model_id as usize));
                shown.push((model.ok_or(DAMAGED)?, placing));
            }
        }
        used += 1;
        if used + waiting.len() > MOST_NODES {
            return Err(Fault::Line("the scene is past the limit of 2^20 nodes"));
        }
    }
    Ok(shown)
}

pub(crate) fn read(
    bytes: &[u8],
    limit: MemoryLimit,
    notices: &mut Vec<Notice>,
) -> Result<Pattern, PatternError> {
    let file =
        nodes_if_whole(bytes).and_then(|nodes| Some((dot_vox::load_bytes(bytes).ok()?, nodes)));
    let (file, nodes) = file.ok_or(DAMAGED)?;
    let is_sound = |Model { size, voxels }: &Model| {
        let mut places = voxels.iter().map(|at| uvec3(at.x.into(), at.y.into(), at.z.into()));
        places.all(|place| place.cmplt(uvec3(size.x, size.y, size.z)).all())
    };
    if !file.models.iter().all(is_sound) {
        return Err(DAMAGED.into());
    }
    let shown = shown(&file, &nodes)?;
    if shown.iter().map(|(model, _)| model.voxels.len()).sum::<usize>() > MOST_VOXELS {
        return Err(Fault::Line("the scene is past the limit of 2^26 voxels").into());
    }
    if file.scenes.is_empty() && file.models.len() > 1 {
        notices.push(Notice::Reading("the file has several frames, and the first was taken"));
    }
    let voxels = || shown.iter().flat_map(|(model, placing)| placing.voxels(model));
    let (low, high) = voxels()
        .map(|(place, _)| (place, place))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .ok_or(Fault::Line("the .vox file shows no voxels"))?;

    let label = match file.scenes.first() {
        Some(SceneNode::Transform { attributes, .. }) => attributes.get(LABEL),
        _ => None,
    };
    let labelled =
        label.map(|text| ron_file::read(text, &crate::Tables::default(), notices)).transpose()?;
    let mut pattern = labelled.unwrap_or_else(|| {
        notices.push(Notice::Reading(
            "a model has no rule, so it was given one under which nothing changes; switch some counts to set it going",
        ));
        Pattern::new(LifeRule::still(Neighbourhood::Cube, 2).into())
    });
    let holds = |size: &Size| {
        let inside = |place| {
            UVec3::try_from(cell_at(place, size.extent()))
                .is_ok_and(|cell| size.region().contains(cell))
        };
        size.dimensions() == Dimensions::Three && inside(low) && inside(high)
    };
    let span = (high - low + 1).as_uvec3();
    let roomy = Size::clamped(uvec3(span.x, span.z, span.y) + 2 * MARGIN, Dimensions::Three);
    let (size, shift) = match pattern.size.filter(holds) {
        Some(size) => (size, IVec3::ZERO),
        None => {
            let half = roomy.extent().as_ivec3() / 2;
            (roomy, IVec3::splat(MARGIN as i32) - low - ivec3(half.x, half.z, 0))
        }
    };
    let cells =
        voxels().map(|(place, number)| (cell_at(place + shift, size.extent()).as_uvec3(), number));
    let part = part_of(cells, size, &pattern.rule, limit)?;
    (pattern.size, pattern.cells) = (Some(size), Some(part.into_iter().collect()));
    Ok(pattern)
}

/// Reads each colour's number as `model/paint.rs` gave it.
fn part_of(
    cells: impl Iterator<Item = (UVec3, u8)>,
    size: Size,
    rule: &Rule,
    limit: MemoryLimit,
) -> Result<Option<Part>, Fault> {
    fn lattice<C: Cell>(size: Size, cells: impl Iterator<Item = (UVec3, C)>) -> Lattice<C> {
        let mut lattice = Lattice::empty(size);
        cells.for_each(|(cell, value)| *lattice.get_mut(cell) = value);
        lattice
    }
    rule.check_size(size)?;
    limit.admit(size, rule)?;
    Ok(match rule.cell_kind() {
        CellKind::Scalar | CellKind::Colour => {
            let values = cells.map(|(cell, number)| (cell, f32::from(number) / 255.0));
            Some(Part::values(&lattice(size, values)))
        }
        CellKind::Material => {
            let grains = cells.map(|(cell, number)| (cell, Grain::at(Stuff::from(number), cell)));
            Some(Part::grains(&lattice(size, grains)))
        }
        CellKind::States => {
            let (mut grid, last) = (Grid::for_rule(size, rule, limit)?, (rule.states() - 1) as u8);
            cells.for_each(|(cell, number)| grid.set(cell, number.min(last)));
            Part::of_cells(&grid)
        }
    })
}
