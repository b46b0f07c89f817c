//! A shot, as the shaders read it.

use bytemuck::{Pod, Zeroable};
use cellarium_engine::{CellKind, Neighbourhood, Rule, planes_for};
use cellarium_formats::{
    Appearance, Colour, ColourBy, FinishKind, Form, Layer, Look, Palette, Shape, Tiles,
    chunk_counts, is_endless, is_quilt, is_rolled,
};
use glam::{IVec3, UVec2, UVec3, Vec2, Vec3};

use super::{
    edges::edge_marks,
    look::{LookUniform, finishes},
    staged::PreparedShot,
};
use crate::{Backdrop, Film, Tiling};

/// So few that, seen from afar, each is drawn at nearly full brightness.
const FEW_CELLS: u128 = 500;

/// `Uniforms` in `shaders/scene.wgsl`, where the fields are described.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SceneUniform {
    eye: Vec3,
    hollow: f32,
    right: Vec3,
    focal: f32,
    down: Vec3,
    glow: f32,
    forward: Vec3,
    flags: u32,
    size: UVec3,
    planes: u32,
    clip_low: UVec3,
    stride: u32,
    clip_high: UVec3,
    plane_words: u32,
    middle: Vec3,
    radius: f32,
    centre: Vec2,
    heights: Vec2,

    sample: u32,
    states: u32,
    colour_by: u32,
    neighbours: u32,
    crowded: f32,
    colours: u32,
    film: Vec2,
    edges: [f32; 4],
    roll: Vec3,
    level: f32,
    corner_low: UVec3,
    earlier: u32,
    corner_high: UVec3,
    grown: f32,
    chunks: UVec2,
    band: Vec2,
    last_eye: Vec3,
    frame: u32,
    last_right: Vec3,
    focus: f32,
    last_down: Vec3,
    reach: f32,
    extra_rays: u32,
    padding: [u32; 3],

    look: LookUniform,
    palette: [[f32; 4]; Palette::MAX_COLOURS],
    finishes: [[f32; 4]; Look::MAX_MATERIALS],
    own_colours: [[u8; 4]; 256],
}

impl SceneUniform {
    pub(super) fn new(shot: &PreparedShot, film: &Film) -> Self {
        let band = Vec2::new(film.band().start as f32, film.band().len() as f32);
        let (flags, tally, frame) = (flags(shot, film), film.tally, film.frame());
        let (last, film) = (film.last_pose().unwrap_or(shot.pose), film.size());
        let PreparedShot { world, appearance, pose, lens, spread, .. } = shot;
        let size = shot.size.extent();

        let colours = appearance.palette().colours();
        let mut palette = [[0.0; 4]; Palette::MAX_COLOURS];
        for (slot, &colour) in palette.iter_mut().zip(&colours) {
            *slot = shader_colour(colour).extend(1.0).to_array();
        }
        let (neighbours, crowded) = neighbours_shown(world.rule());
        let (stride, planes) = match world.rule().cell_kind() {
            CellKind::States => (2 * size.x.div_ceil(64), planes_for(world.rule().states()) as u32),
            CellKind::Scalar | CellKind::Colour | CellKind::Material => (0, 0),
        };
        let (colour_by, crowded) = match world.rule().cell_kind() {
            CellKind::Scalar | CellKind::Colour => match (shot.layer, world.rule().as_continuous())
            {
                // The mean at which cells grow gets the middle of the palette.
                (Layer::Sensed, Some(rule)) => {
                    (1, (2.0 * rule.law().most_nourishing()).min(1.0) as f32)
                }
                (Layer::Growth, Some(_)) => (2, 1.0),
                (Layer::Cells, _) | (_, None) => (0, 1.0),
            },
            CellKind::States | CellKind::Material => {
                let number = match appearance.colouring(world.rule()) {
                    ColourBy::State => 0,
                    ColourBy::Distance => 1,
                    ColourBy::Height => 2,
                    ColourBy::Neighbours => 3,
                    ColourBy::Age => 4,
                };
                (number, crowded.into())
            }
        };
        let has_palette = match world.rule().cell_kind() {
            CellKind::States | CellKind::Scalar => true,
            CellKind::Colour | CellKind::Material => false,
        };
        Self {
            eye: pose.eye(),
            hollow: shot.cuts.hollow,
            right: pose.right(),
            focal: lens.focal_length() * film.y as f32,
            down: pose.down(),
            glow: appearance.glow,
            forward: pose.forward(),
            flags,
            size,
            planes,
            clip_low: shot.cuts.visible.corner,
            stride,
            clip_high: shot.cuts.visible.end(),
            plane_words: stride * size.y * size.z,
            middle: spread.middle,
            radius: spread.radius.max(1.0),
            centre: lens.centre * film.as_vec2(),
            heights: spread.heights,

            sample: tally.sample(),
            states: world.rule().states().into(),
            colour_by,
            neighbours,
            crowded,
            colours: colours.len() as u32,
            film: film.as_vec2(),
            edges: edge_marks(world.boundary()),
            roll: pose.roll,
            level: appearance.level.unwrap_or(0.0),
            corner_low: shot.cuts.corner.corner,
            earlier: shot.transition.map_or(0, |_| planes * stride * size.y * size.z),
            corner_high: shot.cuts.corner.end(),
            grown: shot.transition.map_or(1.0, |transition| transition.share),
            chunks: chunk_counts(shot.size).truncate(),
            band,
            last_eye: last.eye(),
            frame,
            last_right: last.right(),
            focus: focus(shot),
            last_down: last.down(),
            reach: size.max_element() as f32 * (4.0 - 3.0 * appearance.look.haze),
            extra_rays: tally.extra_rays,
            padding: [0; 3],
            look: LookUniform::new(appearance, has_palette, *lens, film.y),
            palette,
            finishes: finishes(&appearance.look),
            own_colours: own_colours(shot),
        }
    }
}

/// `Scene.flags`, from the lowest bit up.
fn flags(shot: &PreparedShot, film: &Film) -> u32 {
    let PreparedShot { world, census, ages, appearance, .. } = shot;
    let (look, is_transparent) = (&appearance.look, film.backdrop() == Backdrop::Transparent);
    let is_endless = shot.form == Form::Voxels && is_endless(world.boundary(), appearance);
    let has_stage = appearance.stage && (!is_transparent || shot.form == Form::Surface);
    let flags = [
        appearance.shading,
        appearance.shows_higher_states(world.rule()),
        has_stage,
        Tiling::new(world.rule(), None).is_hexagonal(),
        appearance.tiles == Tiles::Discs,
        is_quilt(world.boundary(), appearance),
        ages.is_some(),
        ages.is_some() && appearance.trails,
        census.population() <= FEW_CELLS,
        shot.form == Form::Tiles && is_rolled(world),
        is_transparent,
        has_stage && !is_endless && look.floor.is_some(),
        has_stage && !is_endless && look.frame,
        look.shape == Shape::Bevelled,
        look.shape == Shape::Balls,
        has_glass(appearance),
        is_endless,
        look.backdrop.is_some(),
        film.last_pose().is_some(),
        film.is_probe(),
        shot.transition.is_some(),
        appearance.own_colours(world.rule()).is_some(),
        film.tally.is_allotted,
    ];
    (0..).zip(flags).map(|(bit, is_set)| u32::from(is_set) << bit).sum()
}

/// `Uniforms.states`. Where a cell stands for many, it is in state 1, which then has their mean colour.
fn own_colours(shot: &PreparedShot) -> [[u8; 4]; 256] {
    let mut colours = [[0; 4]; 256];
    let Some(labels) = shot.appearance.own_colours(shot.world.rule()) else { return colours };
    let bytes = |root: Vec3| (255.0 * root).round().extend(0.0).to_array().map(|part| part as u8);
    colours
        .iter_mut()
        .zip(labels)
        .for_each(|(slot, label)| *slot = bytes(shader_colour(label.colour)));
    if !shot.hidden_states.is_empty() {
        let sum: Vec3 = shot
            .hidden_states
            .iter()
            .map(|&state| shader_colour(labels[usize::from(state)].colour))
            .sum();
        colours[1] = bytes(sum / shot.hidden_states.len() as f32);
    }
    colours
}

pub(super) fn has_glass(Appearance { look, shading, .. }: &Appearance) -> bool {
    *shading && look.materials.iter().any(|finish| finish.kind == FinishKind::Glass)
}

/// Whether `shot` has none of the flags that `scene.wgsl` calls UNUSUAL.
pub(super) fn is_plain(PreparedShot { world, appearance, transition, .. }: &PreparedShot) -> bool {
    appearance.look.shape != Shape::Balls
        && !has_glass(appearance)
        && !is_endless(world.boundary(), appearance)
        && transition.is_none()
}

/// The distance of the point that was chosen, or else of the near side of the cells.
fn focus(PreparedShot { world, appearance, pose, spread, cuts, .. }: &PreparedShot) -> f32 {
    let near_side = pose.eye().distance(spread.middle) - 0.55 * spread.radius;
    let near_side = if is_endless(world.boundary(), appearance) { 0.0 } else { near_side };
    let usual = near_side.max(cuts.hollow + 0.2 * spread.radius);
    appearance.focus.map_or(usual, |point| pose.eye().distance(point))
}

/// `Scene.neighbours` and `Scene.crowded`. A rule of longer range is shown by the nearest eight.
fn neighbours_shown(rule: &Rule) -> (u32, u8) {
    let neighbourhood = rule.neighbourhood().unwrap_or(Neighbourhood::Square);
    let bit = |offset: IVec3| 1 << (offset + 1).dot(IVec3::new(1, 3, 9));
    let highest =
        rule.as_life().and_then(|rule| rule.birth().iter().chain(rule.survival().iter()).max());
    // A cell that can be seen has an open side, so the highest counts never show.
    let most_seen = neighbourhood.size() * 3 / 4 + 1;
    (
        neighbourhood.offsets().map(bit).sum(),
        highest.map_or(most_seen, |highest| most_seen.min(highest + 2)),
    )
}

/// An sRGB colour as the shaders blend it: the square root of its linear light.
pub(super) fn shader_colour(colour: Colour) -> Vec3 {
    Vec3::from(colour.linear()).map(f32::sqrt)
}
