//! Draws a 2D world on its surface, as a mesh of tinted glass with solid cells.

mod shape;

use bytemuck::{Pod, Zeroable};
use cellarium_engine::{Boundary, Size};
use glam::{UVec2, Vec2, Vec3, uvec2};
use wgpu::{BindGroup, BindingResource, Buffer, BufferUsages};

use crate::{
    Film, Stages, bind,
    draw::{Gpu, buffer, cells::CellBuffers, confine, staged::PreparedShot},
    film::Sheet,
    pass_onto,
    rect::URect,
};

/// What the mesh is drawn on, in linear light.
pub(crate) const LAYER_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// The mesh's patches along each side, whatever the size of the world.
const PATCHES: u32 = 96;
const CORNERS: u32 = PATCHES + 1;

/// How far a world's surface reaches from its middle, in cells.
pub(crate) fn radius(size: Size) -> f32 {
    size.extent().max_element().max(32) as f32 / 2.0
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    /// Among the cells.
    place: Vec2,
}

/// One world's mesh.
pub(crate) struct SurfaceMesh {
    /// With how far it is folded.
    shape: (Boundary, f32),
    vertices: Buffer,
    indices: Buffer,
    /// The middle and the first corner of each patch.
    patches: Vec<(Vec3, u16)>,
    /// The eye position that `patches` are sorted for.
    sorted_for: Option<Vec3>,
}

pub(crate) fn stages() -> Stages {
    const ATTRIBUTES: [wgpu::VertexAttribute; 3] =
        wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2];
    let vertices = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &ATTRIBUTES,
    };
    let target = wgpu::ColorTargetState {
        blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        ..LAYER_FORMAT.into()
    };
    Stages {
        vertex: "project",
        fragment: "shade",
        vertices: vec![vertices],
        targets: vec![Some(target)],
    }
}

/// The corners of the patches, row by row, scaled to [`radius`] about the middle of the world.
fn mesh(size: Size, boundary: Boundary, fold: f32) -> Vec<Vertex> {
    let sides = size.extent().truncate().as_vec2();
    let surface = shape::Surface::of(boundary, sides.y / sides.x);
    let point = |at: Vec2| surface.point(at.clamp(Vec2::ZERO, Vec2::ONE), fold);
    let vertex = |index| {
        let at = uvec2(index % CORNERS, index / CORNERS).as_vec2() / PATCHES as f32;
        let [across, down] =
            Vec2::AXES.map(|axis| point(at + axis * 2e-3) - point(at - axis * 2e-3));
        Vertex {
            position: point(at),
            normal: across.cross(down).normalize_or(Vec3::Y),
            place: at * sides,
        }
    };
    let mut vertices: Vec<_> = (0..CORNERS * CORNERS).map(vertex).collect();
    let positions = || vertices.iter().map(|vertex| vertex.position);
    let middle =
        positions().fold(Vec3::MAX, Vec3::min).midpoint(positions().fold(Vec3::MIN, Vec3::max));
    let scale =
        radius(size) / positions().map(|position| position.distance(middle)).fold(0.0, f32::max);
    for vertex in &mut vertices {
        vertex.position = size.region().middle() + (vertex.position - middle) * scale;
    }
    vertices
}

impl SurfaceMesh {
    pub(crate) fn new(gpu: &Gpu, shot: &PreparedShot) -> Self {
        let room = |bytes: usize, usage| buffer(&gpu.device, bytes as u64, usage);
        let mut skin = Self {
            shape: (shot.world.boundary(), shot.fold),
            vertices: room(
                size_of::<[Vertex; (CORNERS * CORNERS) as usize]>(),
                BufferUsages::VERTEX,
            ),
            indices: room(
                size_of::<[[u16; 6]; (PATCHES * PATCHES) as usize]>(),
                BufferUsages::INDEX,
            ),
            patches: Vec::new(),
            sorted_for: None,
        };
        skin.reshape(gpu, shot);
        skin
    }

    fn reshape(&mut self, gpu: &Gpu, shot: &PreparedShot) {
        let vertices = mesh(shot.size, shot.world.boundary(), shot.fold);
        gpu.queue.write_buffer(&self.vertices, 0, bytemuck::cast_slice(&vertices));
        let patch = |index| {
            let first =
                UVec2::new(index % PATCHES, index / PATCHES).dot(uvec2(1, CORNERS)) as usize;
            (
                vertices[first].position.midpoint(vertices[first + CORNERS as usize + 1].position),
                first as u16,
            )
        };
        self.patches = (0..PATCHES * PATCHES).map(patch).collect();
        (self.shape, self.sorted_for) = ((shot.world.boundary(), shot.fold), None);
    }

    /// Glass has to be drawn from the back to the front.
    fn sort(&mut self, gpu: &Gpu, eye: Vec3) {
        if self.sorted_for.replace(eye) == Some(eye) {
            return;
        }
        self.patches.sort_by_cached_key(|(middle, _)| !middle.distance_squared(eye).to_bits());
        let below = CORNERS as u16;
        let triangles = |&(_, first): &(Vec3, u16)| {
            [0, 1, below, below, 1, below + 1].map(|corner| first + corner)
        };
        let indices: Vec<_> = self.patches.iter().map(triangles).collect();
        gpu.queue.write_buffer(&self.indices, 0, bytemuck::cast_slice(&indices));
    }

    /// Draws `pixels` of the film's layer, and returns what `add_sky` needs to finish them.
    pub(crate) fn draw(
        &mut self,
        gpu: &Gpu,
        (shot, cells): (&PreparedShot, &CellBuffers),
        film: &mut Film,
        pixels: URect,
    ) -> BindGroup {
        if self.shape != (shot.world.boundary(), shot.fold) {
            self.reshape(gpu, shot);
        }
        self.sort(gpu, shot.pose.eye());
        let view = &film.sheet(Sheet::Layer);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = pass_onto(&mut encoder, [view], wgpu::LoadOp::default());
        let forms = cells.pipelines(gpu).of(shot.world.rule().cell_kind());
        pass.set_pipeline(&forms.surface);
        let layout = forms.surface.get_bind_group_layout(0);
        pass.set_bind_group(0, &bind(&gpu.device, &layout, cells.bindings(gpu)), &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        confine(&mut pass, film.texels_of(pixels));
        pass.draw_indexed(0..6 * PATCHES * PATCHES, 0, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        let resources =
            [(0, gpu.uniform.as_entire_binding()), (2, BindingResource::TextureView(view))];
        forms.behind_surface.bind(&gpu.device, 0, resources)
    }
}
