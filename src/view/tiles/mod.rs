//! Draws a 2D world: one lookup for each pixel, or a count where many cells share one.

use bevy::math::{Vec2, Vec3Swizzles};
use cellarium_engine::{Boundary, Neighbourhood, World};
use wgpu::{BindGroup, ComputePipeline};

use super::renderer::{Cells, Gpu, bind};

pub(super) const SHADER: &str = concat!(
    include_str!("../../../assets/shaders/scene.wgsl"),
    include_str!("../../../assets/shaders/colour.wgsl"),
    include_str!("../../../assets/shaders/film.wgsl"),
    include_str!("../../../assets/shaders/tiles.wgsl"),
);

pub(super) fn resources(gpu: &Gpu, pipeline: &ComputePipeline, cells: &Cells) -> BindGroup {
    let resources = [(0, gpu.uniform.as_entire_binding()), (1, cells.binding())];
    bind(&gpu.device, &pipeline.get_bind_group_layout(0), resources)
}

pub(super) fn is_hexagonal(world: &World) -> bool {
    world.rule().as_life().is_some_and(|rule| rule.neighbourhood() == Neighbourhood::Hexagon)
}

/// The middle and the extent on the plane of a box of cells. It undoes `to_cells` in the shader.
pub(super) fn on_plane(world: &World, cells: cellarium_engine::Region) -> (Vec2, Vec2) {
    let (middle, extent) = (cells.middle().xy(), cells.extent.xy().as_vec2());
    if !is_hexagonal(world) {
        return (middle, extent);
    }
    let lean = Vec2::new(-0.5, 0.75_f32.sqrt() - 1.0);
    let from_middle = middle.y - world.size().region().middle().y;
    (middle + lean * from_middle, Vec2::new(extent.x + extent.y / 2.0, extent.y * (1.0 + lean.y)))
}

/// How the left, right, top and bottom edges are marked, as `Scene.edges` describes.
pub(super) fn edge_marks(boundary: Boundary) -> [f32; 4] {
    const WALL: f32 = 10.0;
    match boundary {
        Boundary::Torus => [1.0, 1.0, 2.0, 2.0],
        Boundary::Loop => [1.0, 1.0, WALL, WALL],
        Boundary::Mobius => [1.0, -1.0, WALL, WALL],
        Boundary::Klein => [1.0, -1.0, 2.0, 2.0],
        Boundary::KleinX => [1.0, 1.0, 2.0, -2.0],
        Boundary::Cross => [1.0, -1.0, 2.0, -2.0],
        Boundary::Sphere => [1.0, 2.0, 1.0, 2.0],
        Boundary::Box1 => [WALL + 1.0; 4],
        Boundary::Box2 => [WALL + 2.0; 4],
        _ => [WALL; 4],
    }
}
