//! `cellarium render`.

use std::path::PathBuf;

use bevy::math::UVec2;
use cellarium_engine::{Ageing, Dimensions, Family, Size};
use clap::Args;

use super::{runner::Runner, tell, world::WorldArgs};
use crate::{
    disk,
    problem::Problem,
    source::Opened,
    view::{
        Form,
        renderer::{FULL_SAMPLES, Offscreen, Shot},
    },
};

const EXAMPLES: &str = "\
Examples:
  cellarium render pyroclastic -o pyroclastic.png
  cellarium render r-pentomino --boundary klein --surface -o klein.png
  cellarium render mine.ron -n 80 --pixels 3840x2160 -o wallpaper.png";

/// Take a picture of a world, as the window would draw it. Needs no display
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Render {
    /// Generations to advance [default: the pattern's showcase]
    #[arg(short = 'n', long, value_name = "N")]
    generations: Option<u64>,
    /// The size of the picture
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = pixels)]
    pixels: UVec2,
    /// Draw a 2D world on the surface that its joined edges make
    #[arg(long)]
    surface: bool,
    /// Report the graphics device, and how long one sample of every pixel took
    #[arg(long)]
    timing: bool,
    /// The .png file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    world: WorldArgs,
}

fn pixels(text: &str) -> Result<UVec2, &'static str> {
    let size = text.parse::<Size>().ok().filter(|size| size.dimensions() == Dimensions::Two);
    size.map(|size| size.extent().truncate()).ok_or("write it like 1920x1080")
}

impl Render {
    pub(super) fn execute(self) -> Result<(), Problem> {
        if !self.output.extension().is_some_and(|given| given.eq_ignore_ascii_case("png")) {
            let cause = "this command writes .png files; end the name in .png";
            return Err(Problem::new(cause).about(self.output.display()));
        }
        disk::check_writable(&self.output)?;
        let source = self.world.source()?;
        let mut offscreen = Offscreen::new()?;
        offscreen.admit_picture(self.pixels)?;
        let Opened { mut pattern, world, .. } =
            self.world.open(&source, Some(offscreen.limits()))?;
        if self.surface && world.open().is_some() {
            return Err(Problem::new("open space has no edges to join; add --boundary torus")
                .about("--surface"));
        }
        if self.surface && world.dimensions() == Dimensions::Three {
            return Err(Problem::new("only a 2D world has a surface, and this one is 3D")
                .about("--surface"));
        }
        if self.surface && !pattern.appearance.surface {
            (pattern.appearance.surface, pattern.camera) = (true, Form::Surface.usual_viewpoint());
        }
        if pattern.appearance.needs_ages()
            && world.rule().family() == Family::LifeLike
            && !Ageing::suits(&world)
        {
            tell(
                "notice: this world is too large for ages and trails, so it is drawn without them",
            );
        }
        let generations = self.generations.unwrap_or(pattern.showcase);
        let (mut runner, aspect) =
            (Runner::new(Some(generations)), self.pixels.x as f32 / self.pixels.y as f32);
        let shot = Shot::grown(world, &pattern, generations, aspect, move |world| {
            runner.advance(world, 1)
        })?;
        let picture = offscreen.take(&[shot], self.pixels, FULL_SAMPLES)?;
        if self.timing {
            let mut times = offscreen.sample_times().to_vec();
            let first = times.remove(0);
            times.sort();
            let later =
                times.get(times.len() / 2).map(|median| format!(", then a median of {median:.2?}"));
            tell(&format!(
                "{}: {first:.2?} for the upload and first sample{}",
                offscreen.device_name(),
                later.unwrap_or_default()
            ));
        }
        disk::replace(&self.output, |to| picture.write_png(to))
    }
}
