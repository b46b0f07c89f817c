//! Puts the picture and the overlay on the screen in one pass.
//!
//! The camera's own texture holds only the overlay, which is drawn again only when it changes.
//! Without a GPU, drawing it takes as long as tracing the world.

use bevy::{
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
    render::{
        Extract, RenderApp,
        camera::CameraRenderGraph,
        render_resource::{PipelineCache, TextureViewId},
        renderer::{RenderContext, ViewQuery},
        view::ViewTarget,
    },
};
use bevy_egui::{
    EguiPostUpdateSet, EguiRenderOutput,
    egui::{ClippedPrimitive, epaint::Primitive},
    render::egui_pass,
};
use cellarium_gpu::{Film, PRESENT, Stages, bind, pass_onto};

use super::pass::Films;

/// The frames in which a changed overlay is drawn, since its textures may arrive after its shapes.
const SETTLING: u8 = 3;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Present;

/// The frames in which the overlay has yet to be drawn.
#[derive(Resource, Default)]
struct Unsettled(u8);

/// Whether the overlay's shapes or textures are not as in the last frame.
#[derive(Resource, Default)]
struct OverlayIsNew(bool);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<OverlayIsNew>()
        .add_systems(PostUpdate, compare_overlay.after(EguiPostUpdateSet::ProcessOutput));
    let mut schedule = Schedule::new(Present);
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.add_systems(
        (wipe_overlay, egui_pass.run_if(|unsettled: Res<Unsettled>| unsettled.0 > 0), compose)
            .chain(),
    );
    app.sub_app_mut(RenderApp).init_resource::<Unsettled>().add_schedule(schedule).add_systems(
        ExtractSchedule,
        |mut unsettled: ResMut<Unsettled>, is_new: Extract<Res<OverlayIsNew>>| {
            unsettled.0 = if is_new.0 { SETTLING } else { unsettled.0.saturating_sub(1) };
        },
    );
}

/// The one camera, which is drawn by this module and not by Bevy's 2D passes.
pub(super) fn camera() -> impl Bundle {
    (
        Camera2d,
        Camera { clear_color: ClearColorConfig::None, ..default() },
        CameraRenderGraph::new(Present),
        Msaa::Off,
    )
}

fn compare_overlay(
    (output, camera): (Single<&EguiRenderOutput>, Single<&Camera>),
    mut is_new: ResMut<OverlayIsNew>,
    mut last: Local<Vec<ClippedPrimitive>>,
) {
    let is_same = |(a, b): (&ClippedPrimitive, &ClippedPrimitive)| {
        a.clip_rect == b.clip_rect
            && matches!((&a.primitive, &b.primitive), (Primitive::Mesh(a), Primitive::Mesh(b)) if a == b)
    };
    // What changes while the window is hidden is drawn when it is back.
    is_new.0 = !camera.is_active
        || last.len() != output.paint_jobs.len()
        || !last.iter().zip(&output.paint_jobs).all(is_same)
        || !output.textures_delta.is_empty();
    if is_new.0 {
        last.clone_from(&output.paint_jobs);
    }
}

fn wipe_overlay(
    view: ViewQuery<&ViewTarget>,
    pipelines: Res<PipelineCache>,
    mut unsettled: ResMut<Unsettled>,
    mut drawn_on: Local<Option<TextureViewId>>,
    mut context: RenderContext,
) {
    let texture = view.into_inner().main_texture_view();
    if drawn_on.replace(texture.id()) != *drawn_on || pipelines.waiting_pipelines().next().is_some()
    {
        unsettled.0 = SETTLING;
    }
    if unsettled.0 > 0 {
        pass_onto(context.command_encoder(), [&**texture], default());
    }
}

fn compose(
    view: ViewQuery<&ViewTarget>,
    films: Res<Films>,
    mut made: Local<Option<wgpu::RenderPipeline>>,
    mut context: RenderContext,
) {
    let (target, device) = (view.into_inner(), context.render_device().wgpu_device().clone());
    let Some(format) = target.out_texture_view_format() else { return };
    let pipeline = made.get_or_insert_with(|| {
        Stages::new("cover", "present", &[format]).compile(&device, PRESENT)
    });
    let size = target.main_texture().size();
    let split =
        films.finished.as_ref().map_or(0, |film| size.height * films.finished_rows / film.size().y);
    let mut pass = context.command_encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[target.out_texture_color_attachment(Some(LinearRgba::BLACK))],
        ..default()
    });
    pass.set_pipeline(pipeline);
    for (film, rows) in [(&films.finished, 0..split), (&films.draft, split..size.height)] {
        let Some(picture) = film.as_ref().and_then(Film::picture).filter(|_| !rows.is_empty())
        else {
            continue;
        };
        let resources = [
            (0, wgpu::BindingResource::TextureView(picture)),
            (1, wgpu::BindingResource::Sampler(films.renderer.sampler())),
            (2, wgpu::BindingResource::TextureView(target.main_texture_view())),
        ];
        pass.set_bind_group(0, &bind(&device, &pipeline.get_bind_group_layout(0), resources), &[]);
        pass.set_scissor_rect(0, rows.start, size.width, rows.end - rows.start);
        pass.draw(0..3, 0..1);
    }
}
