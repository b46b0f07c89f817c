//! `cellarium render`.

use std::path::PathBuf;

use bevy::math::UVec2;
use cellarium_engine::{Ageing, CellKind, Dimensions, Size};
use cellarium_formats::{Form, ModelFormat};
use cellarium_gpu::{Autopilot, Backdrop, Exposure, FULL_SAMPLES, GraphicsError, Offscreen};
use cellarium_session::{Opened, Playback, Problem, Scene};
use clap::{Args, ValueEnum, value_parser};

use super::{linear_light, progress, tell, world::WorldArgs};
use crate::{
    platform::{self, disk},
    share::{self, CameraPath, Flight, MOST_FRAMES, Motion, Movie, MovieFormat, Story},
    view::shots_from,
};

const EXAMPLES: &str = "\
Examples:
  cellarium render pyroclastic -o pyroclastic.png
  cellarium render r-pentomino --boundary klein --surface -o klein.png
  cellarium render mine.ron -n 80 --pixels 3840x2160 --transparent -o wallpaper.png
  cellarium render coral --look ice --story grow --camera turn -o coral.mp4
  cellarium render clouds -n 80 --camera tour -o caves.mp4
  cellarium render campfire --frames 90 --pixels 480x270 -o campfire.gif";

/// The heading of the options in `--help`.
const FILM: &str = "Film (with any of these, a .png is numbered frames)";
const USUAL_FRAMES_A_SECOND: u32 = 30;

/// Take a picture or a film of a world, as the window would draw it. Needs no display
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Render {
    /// Generations to advance first, or for a film to grow through [default: the pattern's showcase, or 0 for a film in which it runs on]
    #[arg(short = 'n', long, value_name = "N", value_parser = super::run::generations)]
    generations: Option<u64>,
    /// The size of the picture
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = pixels)]
    pixels: UVec2,
    /// Leave out the sky and the floor, or the board
    #[arg(long)]
    transparent: bool,
    /// Samples of each pixel, on average. Fewer are quicker, and rougher
    #[arg(long, value_name = "N", default_value_t = FULL_SAMPLES, value_parser = value_parser!(u32).range(1..=4096))]
    samples: u32,
    /// Draw a 2D world on the surface that its joined edges make
    #[arg(long)]
    surface: bool,
    /// Draw a 2D world's past as a solid
    #[arg(long, conflicts_with = "surface")]
    space_time: bool,
    /// Report the graphics device, and how long one sample of every pixel took
    #[arg(long)]
    timing: bool,
    /// The .png, .exr, .gif, .mp4 or .webm file to write. An .exr holds linear light, and the last two need ffmpeg
    #[arg(short, long, value_name = "FILE", allow_hyphen_values = true)]
    output: PathBuf,
    #[command(flatten)]
    film: FilmArgs,
    #[command(flatten)]
    world: WorldArgs,
}

#[derive(Args, Default, PartialEq)]
struct FilmArgs {
    /// How many frames [default: enough to reach the showcase, from 4 to 20 seconds; 18 seconds for a tour]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MOST_FRAMES)), help_heading = FILM)]
    frames: Option<u32>,
    /// Frames a second [default: 30]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=120), help_heading = FILM)]
    fps: Option<u32>,
    /// Generations a second. At 0 the world stands still [default: the pattern's]
    #[arg(long, value_parser = speed, allow_negative_numbers = true, help_heading = FILM)]
    speed: Option<f64>,
    /// What the world does [default: run]
    #[arg(long, help_heading = FILM)]
    story: Option<Plot>,
    /// What the camera does [default: still]
    #[arg(long, help_heading = FILM)]
    camera: Option<Camera>,
    /// Replay the camera and the generations of a flight that the window saved
    #[arg(long, value_name = "FILE", conflicts_with_all = ["frames", "speed", "story", "camera", "generations"], help_heading = FILM)]
    flight: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Camera {
    /// Stands where it sees the cells throughout
    Still,
    /// Goes once around, so that the film loops
    Turn,
    /// Flies around and through the cells
    Tour,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Plot {
    /// Runs on from generation N
    Run,
    /// Grows from its start to generation N, and holds
    Grow,
    /// Grows to generation N and goes back, so that the film loops
    Loop,
}

fn pixels(text: &str) -> Result<UVec2, &'static str> {
    let size = text.parse::<Size>().ok().filter(|size| size.dimensions() == Dimensions::Two);
    size.map(|size| size.extent().truncate()).ok_or("write it like 1920x1080")
}

fn speed(text: &str) -> Result<f64, &'static str> {
    let speed = text.parse().ok().filter(|speed| (0.0..=1e6).contains(speed));
    speed.ok_or("use a number from 0 to 1000000")
}

impl FilmArgs {
    /// Whether the film ends where a picture would be taken.
    fn grows(&self) -> bool {
        matches!(self.story, Some(Plot::Grow | Plot::Loop))
    }

    /// `ahead` is the generations that are stepped before it is asked for.
    fn movie(
        &self,
        format: MovieFormat,
        each: Exposure,
        scene: &Scene,
        ahead: u64,
    ) -> Result<Movie, Problem> {
        let frames_a_second = self.fps.unwrap_or(USUAL_FRAMES_A_SECOND);
        let speed = self.speed.unwrap_or(share::usual_speed(scene));
        if self.grows() && (ahead == 0 || speed == 0.0) {
            let option = if ahead == 0 { "-n" } else { "--speed" };
            let cause = format!("a film that grows needs {option} to be above 0");
            return Err(Problem::new(cause).about("--story"));
        }
        if self.grows() && self.frames.is_some() && self.speed.is_some() {
            let cause =
                "a film that grows takes its length from --frames or from --speed; give only one";
            return Err(Problem::new(cause).about("--story"));
        }
        let (story, generations) = match self.story.unwrap_or(Plot::Run) {
            Plot::Run => (Story::RunOn { speed }, scene.recipe.showcase as f64),
            Plot::Grow => (Story::Grow, ahead as f64 / Story::GROWING),
            Plot::Loop => (Story::ThereAndBack, 2.0 * ahead as f64),
        };
        let camera = match self.camera.unwrap_or(Camera::Still) {
            Camera::Still => CameraPath::Still,
            Camera::Turn => CameraPath::Turn,
            Camera::Tour => CameraPath::Tour,
        };
        let seconds = match camera {
            _ if self.grows() && self.speed.is_some() => generations / speed,
            CameraPath::Tour => Autopilot::SWING.into(),
            _ if speed == 0.0 => 6.0,
            _ => (generations / speed).clamp(4.0, 20.0),
        };
        let frames = (seconds * f64::from(frames_a_second)).max(1.0);
        let motion = match &self.flight {
            Some(path) => Motion::Flight(Flight::open(path)?.into()),
            None => Motion::Planned {
                frames: self.frames.unwrap_or(frames.round() as u32),
                story,
                camera,
            },
        };
        Ok(Movie { format, exposure: each, frames_a_second, motion })
    }
}

impl Render {
    pub(super) fn execute(self) -> Result<(), Problem> {
        let format = self.film_format()?;
        disk::check_writable(&self.output)?;
        let source = self.world.source()?;
        let mut offscreen = Offscreen::on(platform::graphics()?);
        offscreen.admit_picture(self.pixels)?;
        let mut opened = self.world.open(&source, Some(offscreen.limits()))?;
        self.take_form(&mut opened)?;
        let (showcase, memory) = (opened.pattern.showcase, self.world.limits(None).memory);
        let mut scene = Scene::new(source, self.world.overrides()?, opened);
        scene.device = self.world.device.unwrap_or_default().choice_for(&scene.now.world)?;
        let backdrop = if self.transparent { Backdrop::Transparent } else { Backdrop::Drawn };
        let exposure = Exposure { size: self.pixels, samples: self.samples, backdrop };
        let runs_on = format.is_some() && self.film.speed != Some(0.0) && !self.film.grows();
        let ahead = self.generations.unwrap_or(if runs_on { 0 } else { showcase });
        let film =
            format.map(|format| self.film.movie(format, exposure, &scene, ahead)).transpose()?;
        let form = if self.space_time { Form::Voxels } else { scene.form() };
        film.iter().try_for_each(|film| film.check(form))?;
        if self.is_linear() && form != Form::Voxels {
            return Err(Problem::from(GraphicsError::NotTraced).about(self.output.display()));
        }

        let first = scene.now.world.generation().saturating_add(ahead);
        let camera = scene.recipe.camera;
        let playback = Playback::of(platform::HOST, scene, memory);
        let mut playback = if self.space_time { playback.showing_past() } else { playback };
        let notices = progress::watch(async |on_progress| {
            let writer = film.as_ref().map(|film| film.create_writer(&self.output)).transpose()?;
            let scene = share::step_to(&mut playback, first, on_progress).await?;
            past_left_out(scene)
                .iter()
                .chain(&super::device::notice_of(&scene.now.placement))
                .for_each(|notice| tell(notice));
            if let Some((film, writer)) = film.as_ref().zip(writer) {
                film.render(writer, (scene, memory), camera, &mut offscreen, on_progress).await?;
                return Ok(Vec::new());
            }
            let shots = shots_from(scene, &camera, exposure.aspect());
            if self.is_linear() {
                linear_light::save(&self.output, (&shots, exposure), &mut offscreen, on_progress)
                    .await?;
                return Ok(Vec::new());
            }
            let (subject, view) = ((scene, camera), (&shots[..], exposure));
            share::save_picture(&self.output, subject, view, &mut offscreen, on_progress).await
        })?;
        super::tell_notices(&notices);
        if self.timing {
            tell(&timing(&offscreen));
        }
        Ok(())
    }

    fn is_linear(&self) -> bool {
        self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exr"))
    }

    /// The kind of film that is asked for, unless it is one picture.
    fn film_format(&self) -> Result<Option<MovieFormat>, Problem> {
        let extension = self.output.extension().unwrap_or_default().to_string_lossy();
        let is_named = |format: &MovieFormat| extension.eq_ignore_ascii_case(format.extension());
        let advice = match MovieFormat::ALL.into_iter().find(is_named) {
            Some(MovieFormat::Frames) if self.film == FilmArgs::default() => return Ok(None),
            Some(format) => return Ok(Some(format)),
            None if self.is_linear() && self.film == FilmArgs::default() => return Ok(None),
            None if self.is_linear() => {
                "an .exr holds one picture, so it takes no options of a film"
            }
            None if ModelFormat::of_extension(&extension).is_some() => {
                "a model needs no drawing, so `cellarium run` writes it"
            }
            None => {
                "end the name in .png or .exr for a picture, or in .gif, .mp4 or .webm for a film"
            }
        };
        Err(Problem::new(advice).about(self.output.display()))
    }

    /// Applies `--surface` and `--space-time` to the pattern, if its world allows them.
    fn take_form(&self, Opened { pattern, world, .. }: &mut Opened) -> Result<(), Problem> {
        if self.surface && world.open().is_some() {
            return Err(Problem::new("open space has no edges to join; add --boundary torus")
                .about("--surface"));
        }
        for (is_asked, what) in [(self.surface, "surface"), (self.space_time, "space-time")] {
            if is_asked && world.dimensions() == Dimensions::Three {
                let cause = format!("only a 2D world has a {what}, and this one is 3D");
                return Err(Problem::new(cause).about(format!("--{what}")));
            }
        }
        if self.surface && !pattern.appearance.surface {
            (pattern.appearance.surface, pattern.camera) = (true, Form::Surface.usual_viewpoint());
        }
        if self.space_time {
            pattern.camera = Form::Voxels.usual_viewpoint();
        }
        let has_ages = match world.rule().cell_kind() {
            CellKind::States => world.formula().is_none(),
            CellKind::Scalar | CellKind::Colour | CellKind::Material => false,
        };
        if pattern.appearance.needs_ages() && has_ages && !Ageing::suits(world) {
            tell(
                "notice: this world is too large for ages and trails, so it is drawn without them",
            );
        }
        Ok(())
    }
}

/// A notice, if `scene` is drawn as a space-time that is narrower than its world.
fn past_left_out(scene: &Scene) -> Option<String> {
    let drawn = scene.now.shown().0.size().filter(|_| scene.shows_past())?.extent();
    let whole = if scene.is_open() { scene.now.census.area()? } else { scene.now.world.area() };
    (whole.extent.x > drawn.x.into() || whole.extent.y > drawn.z.into()).then(|| {
        format!(
            "notice: the space-time shows {}x{} cells of {}x{}; `cellarium run` writes a model of them all",
            drawn.x, drawn.z, whole.extent.x, whole.extent.y
        )
    })
}

/// How long the samples of the last picture took.
fn timing(offscreen: &Offscreen) -> String {
    let mut times = offscreen.sample_times();
    let first = times.remove(0);
    times.sort();
    let later = times.get(times.len() / 2).map(|median| format!(", then a median of {median:.2?}"));
    let device = offscreen.device_name();
    format!("{device}: {first:.2?} for the upload and first sample{}", later.unwrap_or_default())
}
