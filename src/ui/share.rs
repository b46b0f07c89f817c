//! The choices for a picture, a film or a model.

use std::sync::Arc;

use bevy::math::{UVec2, UVec3};
use bevy_egui::egui::{Button, Key, Ui, vec2};
use cellarium_engine::{Dimensions, Size, SpaceTime};
use cellarium_formats::{Form, ModelFormat};
use cellarium_gpu::{Backdrop, Exposure, FULL_SAMPLES};
use cellarium_session::Scene;

use super::{
    PanelContext, commands,
    link::LinkChoices,
    theme,
    widgets::{self, NumberSlider},
};
use crate::{
    platform::IS_PAGE,
    requests::Request,
    share::{
        self, Artifact, CameraPath, Flight, Medium, Motion, Movie, MovieFormat, ShareRequest, Story,
    },
};

const LONGEST_SIDE: u32 = 8192;
const SHAPES: [(UVec2, &str, &str); 4] = [
    (UVec2::new(16, 9), "16:9", "Wide, for a screen"),
    (UVec2::new(1, 1), "1:1", "Square"),
    (UVec2::new(4, 5), "4:5", "Upright, for a feed"),
    (UVec2::new(9, 16), "9:16", "Tall, for a phone"),
];
/// Each is of the shorter side.
const PICTURE_SIZES: [(u32, &str, &str); 4] =
    [(720, "720p", ""), (1080, "1080p", ""), (2160, "4K", ""), (4320, "8K", "")];
const FILM_SIZES: [(u32, &str, &str); 4] =
    [(360, "360p", ""), (720, "720p", ""), (1080, "1080p", ""), (2160, "4K", "")];
const FILM_FORMATS: [(MovieFormat, &str, &str); 4] = [
    (MovieFormat::Gif, "GIF", "Plays anywhere, in 256 colours"),
    (MovieFormat::Mp4, "MP4", "Small, and in full colour. Needs ffmpeg"),
    (MovieFormat::WebM, "WebM", "Small, and can be transparent. Needs ffmpeg"),
    (MovieFormat::Frames, "PNG", "A numbered picture for each frame"),
];
const MODEL_FORMATS: [(ModelFormat, &str, &str); 3] = [
    (ModelFormat::Glb, "glTF", "A coloured mesh, for Blender, game engines and the web."),
    (ModelFormat::Stl, "STL", "For a 3D printer, at one unit a cell."),
    (
        ModelFormat::Vox,
        "Vox",
        "For MagicaVoxel, with up to 256 cells a side. It opens here again, too.",
    ),
];

#[derive(Clone, Copy, PartialEq)]
enum Camera {
    Planned(CameraPath),
    Flight,
}

#[derive(Clone, Copy, PartialEq)]
enum Plot {
    Grow,
    ThereAndBack,
    RunOn,
    Paused,
}

const STILL: Camera = Camera::Planned(CameraPath::Still);
const CAMERAS: [(Camera, &str, &str); 4] = [
    (STILL, "Still", "Stands where it is, or further off if the cells outgrow the frame"),
    (Camera::Planned(CameraPath::Turn), "Turn", "Goes once around, so that the film loops"),
    (Camera::Planned(CameraPath::Tour), "Tour", "Flies around and through the cells"),
    (Camera::Flight, "Flight", "Does what you did while recording"),
];
const PLOTS: [(Plot, &str, &str); 4] = [
    (Plot::Grow, "Grow", "From the start to what you see, and then hold"),
    (Plot::ThereAndBack, "Loop", "From the start to what you see, and back"),
    (Plot::RunOn, "Run on", "Go on from what you see"),
    (Plot::Paused, "Hold", "Only the camera moves"),
];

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
    plot: Plot,
    model_format: ModelFormat,
    link: LinkChoices,
    /// The length of the flight through this world, so that a new one is chosen by itself.
    offered: Option<f32>,
}

impl Default for Share {
    fn default() -> Self {
        Self {
            open: None,
            picture_size: UVec2::new(1920, 1080),
            film_size: UVec2::new(640, 360),
            sides: widgets::Sides::default(),
            is_transparent: false,
            film_format: MovieFormat::Gif,
            camera: STILL,
            seconds: 6,
            frames_a_second: 30,
            samples: FULL_SAMPLES,
            plot: Plot::Grow,
            model_format: ModelFormat::Glb,
            link: LinkChoices::default(),
            offered: None,
        }
    }
}

impl Share {
    /// The width over the height of the picture or film that is being chosen.
    pub(super) fn aspect(&self) -> Option<f32> {
        let size = match self.open? {
            Medium::Picture => self.picture_size,
            Medium::Film => self.film_size,
            Medium::Model | Medium::Link => return None,
        };
        Some(size.x as f32 / size.y as f32)
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PanelContext) {
        let Some(mut medium) = self.open else { return };
        ui.spacing_mut().item_spacing.y = theme::GAP + 2.0;
        let tabs = [
            (Medium::Picture, "Picture"),
            (Medium::Film, "Film"),
            (Medium::Model, "Model"),
            (Medium::Link, "Link"),
        ];
        widgets::tabs(ui, &mut medium, &tabs);
        let mut is_closed = widgets::is_pressed(ui, Key::Escape);
        // The buttons stay in sight while the choices scroll.
        let room = ui.available_rect_before_wrap();
        let (choices, footer) = room.split_top_bottom_at_y(room.bottom() - theme::CONTROL_HEIGHT);
        let choices = if medium == Medium::Link {
            room
        } else {
            choices.shrink2(vec2(0.0, theme::GAP / 2.0))
        };
        let mut artifact = None;
        widgets::scrolling(&mut widgets::child(ui, choices), |ui| match medium {
            Medium::Picture => artifact = Some(self.picture(ui)),
            Medium::Film => artifact = self.film(ui, cx),
            Medium::Model => artifact = Some(self.model(ui, cx)),
            Medium::Link => is_closed |= self.link.show(ui, cx),
        });
        if medium != Medium::Link {
            is_closed |=
                widgets::child(ui, footer).horizontal(|ui| buttons(ui, artifact, cx)).inner;
        }
        let is_make = |request: &Request| matches!(request, Request::Share(ShareRequest::Make(_)));
        let is_sent = cx.requests.iter().any(is_make);
        self.open = (!is_sent && !is_closed).then_some(medium);
    }

    fn size(&mut self, ui: &mut Ui, mut size: UVec2, usual: &[(u32, &str, &str)]) -> UVec2 {
        let scaled = |shape: UVec2, shorter: u32| {
            let size = shape.as_vec2() * shorter as f32 / shape.min_element() as f32;
            (size * (LONGEST_SIDE as f32 / size.max_element()).min(1.0))
                .round()
                .as_uvec2()
                .max(UVec2::ONE)
        };
        let mut shapes = SHAPES.map(|(shape, ..)| shape).into_iter();
        let shape = shapes.find(|&shape| scaled(shape, size.min_element()) == size).unwrap_or(size);
        if let Some(shape) = widgets::labelled_choice(ui, "Shape", &shape, &SHAPES) {
            size = scaled(shape, size.min_element());
        }
        if let Some(shorter) = widgets::labelled_choice(ui, "Size", &size.min_element(), usual) {
            size = scaled(shape, shorter);
        }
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
            (2, "Draft", "Several times as quick, with rough edges and light"),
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
            self.camera = if length.is_some() { Camera::Flight } else { STILL };
        }
        let mut cameras = CAMERAS.to_vec();
        cameras.retain(|&(camera, ..)| {
            [STILL, Camera::Flight].contains(&camera) || cx.scene.form() != Form::Tiles
        });
        if cameras.iter().all(|&(camera, ..)| camera != self.camera) {
            self.camera = STILL;
        }
        widgets::pick(ui, "Camera", &mut self.camera, &cameras);
        let Camera::Planned(camera) = self.camera else {
            ui.horizontal_wrapped(|ui| flight_row(ui, flight.as_ref(), cx));
            if let Some(other) = cx.sharing.recording().filter(|_| own.is_none()) {
                let about = format!("This flight is through {}, as it was then.", other.title());
                widgets::remark(ui, about);
            }
            return flight.map(Motion::Flight);
        };
        let story = self.story(ui, camera, cx.scene);
        let length = NumberSlider::new(1..=600).logarithmic(true).suffix(" s");
        self.seconds = length.row(ui, "Length", self.seconds).unwrap_or(self.seconds);
        Some(Motion::Planned { frames: self.seconds * self.frames_a_second, story, camera })
    }

    fn story(&mut self, ui: &mut Ui, camera: CameraPath, scene: &Scene) -> Story {
        let (start, now) = (*scene.now.timeline.span().start(), scene.now.world.generation());
        let mut plots = PLOTS.to_vec();
        plots.retain(|&(plot, ..)| match plot {
            Plot::Grow | Plot::ThereAndBack => now > start,
            Plot::RunOn => true,
            Plot::Paused => camera != CameraPath::Still,
        });
        let plot =
            if plots.iter().any(|&(plot, ..)| plot == self.plot) { self.plot } else { Plot::RunOn };
        self.plot = widgets::labelled_choice(ui, "World", &plot, &plots).unwrap_or(self.plot);
        let (speed, grows) =
            (share::usual_speed(scene), format!("It grows from generation {start} to {now}"));
        let (story, remark) = match plot {
            Plot::Grow => (Story::Grow, format!("{grows}, and holds.")),
            Plot::ThereAndBack => (Story::ThereAndBack, format!("{grows}, and goes back.")),
            Plot::RunOn => (
                Story::RunOn { speed },
                format!("It runs on from generation {now}, at {speed} a second."),
            ),
            Plot::Paused => (Story::RunOn { speed: 0.0 }, format!("It stays at generation {now}.")),
        };
        widgets::remark(ui, remark);
        story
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
        widgets::remark(ui, "One is still being made.");
    }
    cx.send_all(artifact.filter(|_| saves).map(ShareRequest::Make));
    closes
}
