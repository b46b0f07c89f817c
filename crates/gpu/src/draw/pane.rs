//! One world on the device, and the passes that draw it in its part of a picture.

use cellarium_engine::CellKind;
use cellarium_formats::{Form, is_endless, is_quilt};
use wgpu::{BindGroup, TextureView};

use super::{
    Gpu, Pass, cells::CellBuffers, drawing::Drawing, painter::Painter, staged::PreparedShot,
    surface::SurfaceMesh, uniform::is_plain, voxels::Pyramid, workload,
};
use crate::{Film, film::Sheet, rect::URect};

pub(super) struct Pane {
    form: Form,
    cells: CellBuffers,
    method: Method,
}

/// How the cells are drawn.
enum Method {
    /// Straight from the cells.
    Plain,
    Voxels(Box<Pyramid>),
    Surface(SurfaceMesh),
}

impl Pane {
    pub(super) fn new(gpu: &Gpu, shot: &PreparedShot) -> Self {
        let (form, cells) = (shot.form, CellBuffers::new(gpu, shot));
        let method = match form {
            Form::Tiles => Method::Plain,
            Form::Voxels => match shot.world.rule().cell_kind() {
                CellKind::States => Method::Voxels(Pyramid::new(gpu, shot.size).into()),
                CellKind::Scalar | CellKind::Colour | CellKind::Material => Method::Plain,
            },
            Form::Surface => Method::Surface(SurfaceMesh::new(gpu, shot)),
        };
        Self { form, cells, method }
    }

    pub(super) fn suits(&self, gpu: &Gpu, shot: &PreparedShot) -> bool {
        self.form == shot.form && self.cells.has_room_for(gpu, shot)
    }

    pub(super) fn update(&mut self, gpu: &Gpu, shot: &PreparedShot) {
        let cells_are_new = self.cells.update(gpu, shot);
        if let Method::Voxels(pyramid) = &mut self.method {
            pyramid.update(gpu, (&self.cells, cells_are_new), shot);
        }
    }

    /// Group 0 of a painter that reads the cells.
    fn scene_for(&self, gpu: &Gpu, painter: &Painter) -> BindGroup {
        let mut resources = self.cells.bindings(gpu);
        if let Method::Voxels(pyramid) = &self.method {
            resources.extend(pyramid.bindings());
        }
        painter.bind(&gpu.device, 0, resources)
    }

    /// `probe` is the ratio that the probe has found.
    pub(super) fn run(
        &mut self,
        gpu: &Gpu,
        pass: Pass,
        (shot, probe): (&PreparedShot, Option<TextureView>),
        film: &mut Film,
        pixels: URect,
    ) {
        let (kind, boundary) = (shot.world.rule().cell_kind(), shot.world.boundary());
        let pipelines = self.cells.pipelines(gpu);
        let forms = pipelines.of(kind);
        let (turn, variant) = (film.tally.turn(), usize::from(is_plain(shot)));
        // The means that the next sample will overwrite are free until then, for the denoiser.
        let ([light, guide], free) = (Sheet::means(turn), Sheet::means(1 - turn));
        let (lit, ratios) = (vec![Sheet::Light, film.ratio()], |blurs| free[blurs as usize % 2]);
        let (needs, rate) = ((4, film.needs()), (5, Sheet::Rate));
        let (painter, sources, targets) = match (pass, self.form) {
            (Pass::Sample(_), Form::Tiles | Form::Surface) => (
                if self.form == Form::Tiles { &forms.tiles } else { &forms.behind_surface },
                vec![(0, Sheet::FlatMeans(1 - turn))],
                vec![Sheet::Picture, Sheet::FlatMeans(turn)],
            ),
            (Pass::Sample(_) | Pass::ExtraRay(_), _) => (
                &forms.traced[variant],
                vec![(0, free[0]), (1, free[1]), needs, rate],
                vec![light, guide],
            ),
            (Pass::Weigh, _) => {
                (&pipelines.weigh, vec![(0, light), (1, guide)], vec![Sheet::Needs])
            }
            (Pass::Quick, _) => (&forms.quick[variant], Vec::new(), lit),
            (Pass::Divide, _) => {
                (&pipelines.divide, vec![(0, light), (1, guide), needs, rate], vec![ratios(0)])
            }
            (Pass::Blur(stage), _) => {
                (&pipelines.blur, vec![(2, ratios(stage))], vec![ratios(stage + 1)])
            }
            (Pass::Multiply { blurs }, _) => {
                let sources = vec![(0, light), (1, guide), (2, ratios(blurs)), (3, film.history())];
                (&pipelines.multiply, sources, lit)
            }
            (Pass::AddUp, _) => (&pipelines.add_up, vec![(0, light), (1, guide)], vec![free[0]]),
            (Pass::Probe | Pass::Allot | Pass::Bloom | Pass::Develop, _) => return,
        };
        let mut sources: Vec<_> =
            sources.into_iter().map(|(number, sheet)| (number, film.sheet(sheet))).collect();
        sources.extend(probe.filter(|_| pass == Pass::Quick).map(|probe| (0, probe)));
        let targets: Vec<_> = targets.into_iter().map(|sheet| film.sheet(sheet)).collect();
        let reads_cells = matches!(pass, Pass::Sample(_) | Pass::ExtraRay(_) | Pass::Quick);
        let copies = if is_endless(boundary, shot.appearance) { workload::COPIES } else { 1 };
        let a_ray = workload::reads_a_pixel(
            kind,
            self.form,
            shot.size,
            is_quilt(boundary, shot.appearance),
        );
        let reads = match (pass, self.form) {
            (Pass::Sample(_) | Pass::ExtraRay(_), Form::Voxels) => {
                a_ray * (copies + workload::BOUNCES)
            }
            _ if reads_cells => a_ray * copies,
            _ => workload::FILTER_READS,
        };
        for band in gpu.allowance.bands(pixels, reads) {
            let scene = match &mut self.method {
                Method::Surface(skin) => skin.draw(gpu, (shot, &self.cells), film, band),
                _ if reads_cells => self.scene_for(gpu, painter),
                _ => gpu.scene_alone(painter),
            };
            let groups = [scene, gpu.reading(painter, &sources)];
            let drawing =
                Drawing { painter, groups, targets: targets.clone(), stage: pass.stage() };
            drawing.submit(gpu, film, band, &shot.lens.hidden);
        }
    }
}
