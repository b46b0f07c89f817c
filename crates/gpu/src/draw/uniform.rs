//! A shot, as the shaders read it.

use bytemuck::{Pod, Zeroable};
use cellarium_engine::{CellKind, CellView, Neighbourhood, Rule};
use cellarium_formats::{
    Colour, ColourBy, Form, Layer, Palette, Tiles, chunk_counts, is_quilt, is_rolled,
};
use glam::{IVec3, UVec2, UVec3, UVec4, Vec2, Vec3};

use super::{edges::edge_marks, staged::PreparedShot};
use crate::{Backdrop, Film, Tiling};

/// So few that, seen from afar, each is drawn at nearly full brightness.
const FEW_CELLS: u64 = 500;

/// `Scene` in `shaders/scene.wgsl`, where the fields are described.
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
    corner: [UVec4; 2],
    chunks: UVec2,
    band: Vec2,

    palette: [[f32; 4]; Palette::MAX_COLOURS],
}

impl SceneUniform {
    pub(super) fn new(shot: &PreparedShot, film: &Film, sample: u32) -> Self {
        let band = Vec2::new(film.band().start as f32, film.band().len() as f32);
        let (film, is_transparent) = (film.size(), film.backdrop() == Backdrop::Transparent);
        let PreparedShot { world, census, ages, appearance, pose, lens, spread, .. } = shot;
        let size = shot.size.extent();

        let colours = appearance.palette.colours();
        let mut palette = [[0.0; 4]; Palette::MAX_COLOURS];
        for (slot, &colour) in palette.iter_mut().zip(&colours) {
            *slot = shader_colour(colour).extend(1.0).to_array();
        }
        let (neighbours, crowded) = neighbours_shown(world.rule());
        let (stride, planes) = match world.view() {
            CellView::States(cells) => (2 * cells.stride() as u32, cells.planes().len() as u32),
            CellView::OpenStates(_) | CellView::Scalar(_) | CellView::Material(..) => (0, 0),
        };
        let (colour_by, crowded) = match world.rule().cell_kind() {
            CellKind::Scalar => match (shot.layer(), world.rule().as_continuous()) {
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
        Self {
            eye: pose.eye(),
            hollow: shot.cuts.hollow,
            right: pose.right(),
            focal: lens.focal_length() * film.y as f32,
            down: pose.down(),
            glow: appearance.glow,
            forward: pose.forward(),
            flags: u32::from(appearance.shading)
                | u32::from(appearance.shows_higher_states(world.rule())) << 1
                | u32::from(appearance.stage && (!is_transparent || shot.form == Form::Surface))
                    << 2
                | u32::from(Tiling::new(world.rule(), None).is_hexagonal()) << 3
                | u32::from(appearance.tiles == Tiles::Discs) << 4
                | u32::from(is_quilt(world.boundary(), appearance)) << 5
                | u32::from(ages.is_some()) << 6
                | u32::from(ages.is_some() && appearance.trails) << 7
                | u32::from(census.population() <= FEW_CELLS) << 8
                | u32::from(shot.form == Form::Tiles && is_rolled(world)) << 9
                | u32::from(is_transparent) << 10,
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

            sample,
            states: world.rule().states().into(),
            colour_by,
            neighbours,
            crowded,
            colours: colours.len() as u32,
            film: film.as_vec2(),
            edges: edge_marks(world.boundary()),
            roll: pose.roll,
            level: appearance.level.unwrap_or(0.0),
            corner: [shot.cuts.corner.corner, shot.cuts.corner.end()].map(|cell| cell.extend(0)),
            chunks: chunk_counts(shot.size).truncate(),
            band,
            palette,
        }
    }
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
