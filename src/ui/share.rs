//! The choices for a picture, a film or a model.

use std::sync::Arc;

use bevy::math::{UVec2, UVec3};
use bevy_egui::egui::{Align2, Button, Id, Modal, Ui};
use cellarium_engine::{Dimensions, Size, SpaceTime};
use cellarium_formats::{Form, ModelFormat};
use cellarium_gpu::{Backdrop, Exposure, FULL_SAMPLES};

use super::{
    PanelContext, commands,
    link::LinkChoices,
    theme,
    widgets::{self, NumberSlider},
};
use crate::{
    platform::IS_PAGE,
    requests::Request,
    share::{self, Artifact, Flight, Medium, Motion, Movie, MovieFormat, ShareRequest},
};

const LONGEST_SIDE: u32 = 8192;
const PICTURE_SIZES: [(UVec2, &str, &str); 5] = [
    (UVec2::new(1280, 720), "720p", ""),
    (UVec2::new(1920, 1080), "1080p", ""),
    (UVec2::new(3840, 2160), "4K", ""),
    (UVec2::new(7680, 4320), "8K", ""),
    (UVec2::new(2048, 2048), "Square", ""),
];
const FILM_SIZES: [(UVec2, &str, &str); 5] = [
    (UVec2::new(640, 360), "360p", ""),
    (UVec2::new(1280, 720), "720p", ""),
    (UVec2::new(1920, 1080), "1080p", ""),
    (UVec2::new(3840, 2160), "4K", ""),
    (UVec2::new(512, 512), "Square", ""),
];
const FILM_FORMATS: [(MovieFormat, &str, &str); 4] = [
    (MovieFormat::Gif, "GIF", "Plays anywhere, in 256 colours"),
    (MovieFormat::Mp4, "MP4", "Small, and in full colour. Needs ffmpeg"),
    (MovieFormat::WebM, "WebM", "Small, and can be transparent. Needs ffmpeg"),
    (MovieFormat::Frames, "PNG frames", "A numbered picture for each frame"),
];
const MODEL_FORMATS: [(ModelFormat, &str, &str); 3] = [
    (ModelFormat::Glb, "glTF", "A coloured mesh, for Blender, game engines and the web."),
    (ModelFormat::Stl, "STL", "For a 3D printer, at one unit a cell."),
    (ModelFormat::Vox, "MagicaVoxel", "Up to 256 cells a side. It opens here again, too."),
];

#[derive(Clone, Copy, PartialEq)]
enum Camera {
    Still,
    Turn,
    Flight,
}

/// It remembers the choices while it is closed.
pub(super) struct Share {
    pub(super) open: Option<Medium>,
    picture_size: UVec2,
    film_size: UVec2,
    sides: widgets::Sides,
    is_transparent: bool,
    film_format: MovieFormat,
    camera: Camera,
    seconds: u32,
    frames_a_second: u32,
    samples: u32,
    runs: bool,
    model_format: ModelFormat,
    link: LinkChoices,
    /// The length of the flight through this world, so that a new one is chosen by itself.
    offered: Option<f32>,
}

impl Default for Share {
    fn default() -> Self {
        Self {
            open: None,
            picture_size: PICTURE_SIZES[1].0,
            film_size: FILM_SIZES[0].0,
            sides: widgets::Sides::default(),
            is_transparent: false,
            film_format: MovieFormat::Gif,
            camera: Camera::Still,
            seconds: 6,
            frames_a_second: 30,
            samples: FULL_SAMPLES,
            runs: true,
            model_format: ModelFormat::Glb,
            link: LinkChoices::default(),
            offered: None,
        }
    }
}

impl Share {
    pub(super) fn show(&mut self, cx: &mut PanelContext) {
        let Some(mut medium) = self.open else { return };
        // Anchored at its top, so that the tabs stay put as its height changes.
        let area = Modal::default_area(Id::new("share")).anchor(Align2::CENTER_TOP, [0.0, 110.0]);
        let modal = widgets::show_modal(cx.egui, widgets::modal("share").area(area), 400.0, |ui| {
            ui.spacing_mut().item_spacing.y = theme::GUTTER;
            let tabs = [
                (Medium::Picture, "Picture"),
                (Medium::Film, "Film"),
                (Medium::Model, "Model"),
                (Medium::Link, "Link"),
            ];
            widgets::tabs(ui, &mut medium, &tabs);
            let artifact = match medium {
                Medium::Picture => Some(self.picture(ui)),
                Medium::Film => self.film(ui, cx),
                Medium::Model => Some(self.model(ui, cx)),
                Medium::Link => return self.link.show(ui, cx),
            };
            ui.horizontal(|ui| buttons(ui, artifact, cx)).inner
        });
        let is_make = |request: &Request| matches!(request, Request::Share(ShareRequest::Make(_)));
        let is_sent = cx.requests.iter().any(is_make);
        self.open = (!is_sent && !modal.inner && !modal.should_close()).then_some(medium);
    }

    fn size(&mut self, ui: &mut Ui, mut size: UVec2, usual: &[(UVec2, &str, &str)]) -> UVec2 {
        widgets::pick(ui, "Size", &mut size, usual);
        let flat = Size::clamped(size.extend(1), Dimensions::Two);
        self.sides.row(ui, "Pixels", flat, UVec3::splat(LONGEST_SIDE)).map_or(size, UVec3::truncate)
    }

    fn backdrop(&mut self, ui: &mut Ui) -> Backdrop {
        widgets::checkbox(ui, &mut self.is_transparent, "Transparent background");
        if self.is_transparent { Backdrop::Transparent } else { Backdrop::Drawn }
    }

    fn picture(&mut self, ui: &mut Ui) -> Artifact {
        self.picture_size = self.size(ui, self.picture_size, &PICTURE_SIZES);
        let backdrop = self.backdrop(ui);
        let about =
            "The world rides inside the PNG. Drop the picture on Cellarium to open it again.";
        widgets::remark(ui, about);
        Artifact::Picture(Exposure { size: self.picture_size, samples: FULL_SAMPLES, backdrop })
    }

    /// There is none while a flight is wanted and has yet to be recorded.
    fn film(&mut self, ui: &mut Ui, cx: &mut PanelContext) -> Option<Artifact> {
        if IS_PAGE {
            widgets::remark(ui, "A GIF, which plays anywhere.");
        } else {
            widgets::pick(ui, "Format", &mut self.film_format, &FILM_FORMATS);
        }
        self.film_size = self.size(ui, self.film_size, &FILM_SIZES);
        let fastest =
            if self.film_format == MovieFormat::Gif { (50, "50", "") } else { (60, "60", "") };
        if self.frames_a_second > 30 {
            self.frames_a_second = fastest.0;
        }
        let rates = [(15, "15", ""), (24, "24", ""), (30, "30", ""), fastest];
        widgets::pick(ui, "Frames/s", &mut self.frames_a_second, &rates);
        let qualities = [
            (2, "Draft", "Eight times as quick, with rough edges and shadows"),
            (FULL_SAMPLES, "Full", ""),
        ];
        // Tiles take one sample, whatever is asked.
        if cx.scene.form() != Form::Tiles || cx.sharing.recording().is_some() {
            widgets::pick(ui, "Quality", &mut self.samples, &qualities);
        }
        let motion = self.motion(ui, cx);
        let backdrop =
            if self.film_format == MovieFormat::Mp4 { Backdrop::Drawn } else { self.backdrop(ui) };
        Some(Artifact::Film(Movie {
            format: self.film_format,
            exposure: Exposure { size: self.film_size, samples: self.samples, backdrop },
            frames_a_second: self.frames_a_second,
            motion: motion?,
        }))
    }

    fn motion(&mut self, ui: &mut Ui, cx: &mut PanelContext) -> Option<Motion> {
        let flight = cx.sharing.recording().map(|recording| recording.flight.clone());
        let own = cx.sharing.recording().filter(|recording| recording.is_of(cx.scene));
        let length = own.map(|recording| recording.flight.seconds());
        if std::mem::replace(&mut self.offered, length) != length {
            self.camera = if length.is_some() { Camera::Flight } else { Camera::Still };
        }
        let mut cameras = vec![
            (Camera::Still, "Still", "Stands where it is, or further off if the cells grow"),
            (Camera::Turn, "One turn", "Goes once around, so that the film loops"),
            (Camera::Flight, "Flight", "Does what you did while recording"),
        ];
        cameras.retain(|&(camera, ..)| camera != Camera::Turn || cx.scene.form() != Form::Tiles);
        if cameras.iter().all(|&(camera, ..)| camera != self.camera) {
            self.camera = Camera::Still;
        }
        widgets::pick(ui, "Camera", &mut self.camera, &cameras);
        if self.camera == Camera::Flight {
            widgets::labelled(ui, "Flight", |ui| flight_row(ui, flight.as_ref(), cx));
            if let Some(other) = cx.sharing.recording().filter(|_| own.is_none()) {
                let about = format!("This flight is through {}, as it was then.", other.title());
                widgets::remark(ui, about);
            }
            return flight.map(Motion::Flight);
        }
        let length = NumberSlider::new(1..=600).logarithmic(true).suffix(" s");
        self.seconds = length.row(ui, "Length", self.seconds).unwrap_or(self.seconds);
        let (speed, turns) = (share::usual_speed(cx.scene), self.camera == Camera::Turn);
        let running = format!("The world runs on from here, at {speed} generations a second");
        if turns {
            widgets::checkbox(ui, &mut self.runs, &running);
        } else {
            widgets::remark(ui, format!("{running}."));
        }
        let speed = if self.runs || !turns { speed } else { 0.0 };
        Some(Motion::Steady { frames: self.seconds * self.frames_a_second, speed, turns })
    }

    fn model(&mut self, ui: &mut Ui, cx: &PanelContext) -> Artifact {
        let formats = MODEL_FORMATS.map(|(format, name, _)| (format, name, ""));
        widgets::pick(ui, "Format", &mut self.model_format, &formats);
        let chosen = MODEL_FORMATS.iter().filter(|(format, ..)| *format == self.model_format);
        chosen.for_each(|(.., purpose)| widgets::remark(ui, *purpose));
        if cx.scene.is_2d() {
            let depth = SpaceTime::depth(cx.scene.now.world.size());
            let about = "A 2D world's model is its space-time: a layer for each generation so far";
            widgets::remark(ui, format!("{about}, or for the last {depth}."));
        }
        Artifact::Model(self.model_format)
    }
}

fn flight_row(ui: &mut Ui, flight: Option<&Arc<Flight>>, cx: &mut PanelContext) {
    let record = ui.button(if flight.is_some() { "Record again" } else { "Record" });
    cx.offer(record, "Fly, play and edit, and then stop the recording", &commands::RECORD);
    let Some(flight) = flight else { return widgets::remark(ui, "None is recorded yet.") };
    let save = ui.add_enabled(!cx.sharing.is_busy(), Button::new("Save flight…"));
    let save = save.on_hover_text("For cellarium render --flight");
    cx.on_click(save, ShareRequest::Make(Artifact::Flight(flight.clone())));
    ui.label(format!("{:.1} seconds", flight.seconds()));
}

/// Returns whether it is closed.
fn buttons(ui: &mut Ui, artifact: Option<Artifact>, cx: &mut PanelContext) -> bool {
    let is_busy = cx.sharing.is_busy();
    let saves = ui.add_enabled(artifact.is_some() && !is_busy, widgets::primary("Save…")).clicked();
    let closes = ui.button("Close").clicked();
    if is_busy {
        widgets::remark(ui, "The last one is still being made.");
    }
    cx.send_all(artifact.filter(|_| saves).map(ShareRequest::Make));
    closes
}
