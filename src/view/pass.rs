//! Carries out a frame's plan in the render world, and puts the result under the overlay.

use bevy::{
    core_pipeline::{Core2dSystems, core_2d::main_transparent_pass_2d, schedule::Core2d},
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderStartup, RenderSystems,
        renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery},
        view::ViewTarget,
    },
};

use super::{
    pacing::Work,
    renderer::{Film, Renderer, Shot, bind, shader},
};

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, set_up)
        .add_systems(ExtractSchedule, |mut commands: Commands, plan: Extract<Option<Res<Plan>>>| {
            plan.as_deref().cloned().into_iter().for_each(|plan| commands.insert_resource(plan));
        })
        .add_systems(Render, trace.in_set(RenderSystems::PrepareResources))
        .add_systems(
            Core2d,
            present.in_set(Core2dSystems::MainPass).after(main_transparent_pass_2d),
        );
}

/// What to trace in this frame.
#[derive(Resource, Clone)]
pub(super) struct Plan {
    pub(super) shots: Vec<Shot>,
    /// The size of the finished picture.
    pub(super) pixels: UVec2,
    pub(super) work: Work,
}

#[derive(Resource)]
struct Studio {
    renderer: Renderer,
    draft: Option<Film>,
    finished: Option<Film>,
    /// The rows of `finished`, from the top, that show the current shots.
    finished_rows: u32,
    /// Made for the first view's format.
    pipeline: Option<wgpu::RenderPipeline>,
}

fn set_up(mut commands: Commands, device: Res<RenderDevice>, queue: Res<RenderQueue>) {
    let renderer = Renderer::new(device.wgpu_device().clone(), wgpu::Queue::clone(&queue));
    commands.insert_resource(Studio {
        renderer,
        draft: None,
        finished: None,
        finished_rows: 0,
        pipeline: None,
    });
}

fn trace(plan: If<Res<Plan>>, studio: ResMut<Studio>) {
    let studio = studio.into_inner();
    let (film, pixels, rows, samples) = match plan.work.clone() {
        Work::None => return,
        Work::Draft { pixels, samples } => {
            studio.finished_rows = 0;
            (&mut studio.draft, pixels, 0..pixels.y, 0..samples)
        }
        Work::Refine { rows, samples } => {
            studio.finished_rows = studio.finished_rows.max(rows.end);
            (&mut studio.finished, plan.pixels, rows, samples)
        }
    };
    film.take_if(|film| film.size() != pixels);
    let film = film.get_or_insert_with(|| Film::new(&studio.renderer, pixels));
    samples.for_each(|sample| studio.renderer.expose(&plan.shots, film, rows.clone(), sample));
}

fn present(view: ViewQuery<&ViewTarget>, studio: ResMut<Studio>, mut context: RenderContext) {
    let (target, studio) = (view.into_inner(), studio.into_inner());
    let device = context.render_device().wgpu_device().clone();
    let pipeline = studio
        .pipeline
        .get_or_insert_with(|| present_pipeline(&device, target.main_texture_format()));
    let size = target.main_texture().size();
    let split = studio
        .finished
        .as_ref()
        .map_or(0, |film| size.height * studio.finished_rows / film.size().y);
    let mut pass = context.command_encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(target.get_color_attachment())],
        ..default()
    });
    pass.set_pipeline(pipeline);
    for (film, rows) in [(&studio.finished, 0..split), (&studio.draft, split..size.height)] {
        let Some(film) = film.as_ref().filter(|_| !rows.is_empty()) else { continue };
        let picture = wgpu::BindingResource::TextureView(film.picture());
        let sampler = wgpu::BindingResource::Sampler(studio.renderer.sampler());
        pass.set_bind_group(
            0,
            &bind(&device, &pipeline.get_bind_group_layout(0), [(0, picture), (1, sampler)]),
            &[],
        );
        pass.set_scissor_rect(0, rows.start, size.width, rows.end - rows.start);
        pass.draw(0..3, 0..1);
    }
}

fn present_pipeline(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let module = &shader(device, include_str!("../../assets/shaders/present.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("present"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: default(),
            targets: &[Some(format.into())],
        }),
        primitive: default(),
        depth_stencil: None,
        multisample: default(),
        multiview_mask: None,
        cache: None,
    })
}
