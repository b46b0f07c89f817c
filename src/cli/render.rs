//! `cellarium render`.

use std::path::PathBuf;

use bevy::math::UVec2;
use cellarium_engine::{Dimensions, Size};
use clap::Args;

use super::{check_output, runner::Runner, tell, world::WorldArgs};
use crate::{
    disk,
    problem::Problem,
    view::renderer::{FULL_SAMPLES, Offscreen, Shot},
};

const EXAMPLES: &str = "\
Examples:
  cellarium render pyroclastic -o pyroclastic.png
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
        check_output(&self.output, "png")?;
        let source = self.world.source()?;
        let mut offscreen = Offscreen::new()?;
        offscreen.admit_picture(self.pixels)?;
        let mut opened = self.world.open(&source, Some(offscreen.limits()))?;
        let generations = self.generations.unwrap_or(opened.pattern.showcase);
        Runner::new(Some(generations)).advance(&mut opened.world, generations);
        let shot = Shot::framed(
            opened.world,
            &opened.pattern,
            self.pixels.x as f32 / self.pixels.y as f32,
        );
        let picture = offscreen.take(&shot, self.pixels, FULL_SAMPLES)?;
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
