//! A look, as the shaders read it.

use bytemuck::{Pod, Zeroable};
use cellarium_formats::{Appearance, Colour, Finish, FinishKind, Look, Sky};
use glam::Vec3;

use crate::Lens;

/// The radius of the widest blur, over the focal length.
const MOST_BLUR: f32 = 0.02;

/// `Look` in `shaders/scene.wgsl`, where the fields are described.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LookUniform {
    sky: [[f32; 4]; 3],
    backdrop: [[f32; 4]; 3],
    to_sun: Vec3,
    sun_radius: f32,
    sunlight: Vec3,
    lamp: f32,
    floor_colour: Vec3,
    haze: f32,
    mean_glow: Vec3,
    grain: f32,
    mirror: f32,
    floor_roughness: f32,
    exposure: f32,
    bloom: f32,
    blur: f32,
    filmic: f32,
    padding: [f32; 2],
}

fn linear(colour: Colour) -> Vec3 {
    colour.linear().into()
}

/// In the pixels of a picture that has so many `rows`.
pub(crate) fn blur_radius(look: &Look, lens: Lens, rows: u32) -> f32 {
    look.lens.blur * MOST_BLUR * lens.focal_length() * rows as f32
}

impl LookUniform {
    /// If `has_palette` is false, the cells have materials of their own.
    pub(super) fn new(appearance: &Appearance, has_palette: bool, lens: Lens, rows: u32) -> Self {
        let (look, floor) = (&appearance.look, appearance.look.floor.unwrap_or_default());
        let sky = |Sky { top, horizon, bottom, strength }| {
            [top, horizon, bottom].map(|colour| (linear(colour) * strength).extend(0.0).into())
        };
        Self {
            sky: sky(look.sky),
            backdrop: sky(look.backdrop.unwrap_or(look.sky)),
            to_sun: look.sun.direction(),
            sun_radius: look.sun.size.to_radians().tan(),
            sunlight: linear(look.sun.colour) * look.sun.strength,
            lamp: look.lamp,
            floor_colour: linear(floor.colour),
            haze: look.haze,
            mean_glow: if has_palette { mean_glow(appearance) } else { Vec3::ZERO },
            grain: look.grain,
            mirror: floor.mirror,
            floor_roughness: floor.roughness,
            exposure: look.lens.exposure.exp2(),
            bloom: look.lens.bloom,
            blur: blur_radius(look, lens, rows),
            filmic: look.lens.filmic,
            padding: [0.0; 2],
        }
    }
}

fn mean_glow(appearance: &Appearance) -> Vec3 {
    const PLACES: u8 = 16;
    let (colours, materials) = (appearance.palette().colours(), &appearance.look.materials);
    let glow_at = |place: u8| {
        let along = (f32::from(place) + 0.5) / f32::from(PLACES);
        let finish = materials.iter().rfind(|finish| finish.from <= along).or(materials.first());
        let glowing = finish.filter(|finish| finish.kind == FinishKind::Glow);
        linear(Colour::along(&colours, along)) * glowing.map_or(0.0, |finish| finish.brightness)
    };
    (0..PLACES).map(glow_at).sum::<Vec3>() / f32::from(PLACES)
}

/// `Scene.finishes`. Those that the look lacks begin past the end of the palette.
pub(super) fn finishes(look: &Look) -> [[f32; 4]; Look::MAX_MATERIALS] {
    let packed = |&Finish { from, kind, roughness, brightness }| {
        let kind = match kind {
            FinishKind::Matte => 0.0,
            FinishKind::Metal => 1.0,
            FinishKind::Glass => 2.0,
            FinishKind::Glow => 3.0,
        };
        [from, kind, roughness, brightness]
    };
    std::array::from_fn(|index| look.materials.get(index).map_or([2.0, 0.0, 1.0, 0.0], packed))
}
