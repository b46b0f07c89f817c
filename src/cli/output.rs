//! The file that `run -o` saves.

use std::path::Path;

use cellarium_engine::{Dimensions, MemoryLimit, Universe};
use cellarium_formats::{Export, ModelFormat, Overrides, Pattern};
use cellarium_session::{DeviceChoice, Opened, Problem, Scene, Source};

use super::{progress, tell_notices};
use crate::{platform::disk, share};

#[derive(Clone, Copy)]
pub(super) enum Output<'a> {
    Pattern(&'a Path, Export),
    Model(&'a Path, ModelFormat),
}

impl<'a> Output<'a> {
    /// What the extension of `path` asks for, if such a file could be saved.
    pub(super) fn named(path: &'a Path) -> Result<Self, Problem> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let pattern = Export::of_extension(&extension).map(|format| Self::Pattern(path, format));
        let model = ModelFormat::of_extension(&extension).map(|format| Self::Model(path, format));
        let advice = "end the name in .ron, .rle, .cells, .rle3 or .csv, or in .vox, .stl or .glb for a model; `cellarium render` takes pictures and films";
        let output = pattern.or(model).ok_or_else(|| Problem::new(advice).about(path.display()))?;
        disk::check_writable(path).map(|()| output)
    }

    /// Checks that it can hold what `world` becomes.
    pub(super) fn check(self, world: &Universe) -> Result<(), Problem> {
        let Self::Pattern(path, format) = self else { return Ok(()) };
        format.check_world(world).map_err(|error| Problem::new(error).about(path.display()))
    }

    /// Whether it is made of the generations on the way, which are stepped again once the last is known.
    pub(super) fn needs_start(self, world: &Universe) -> bool {
        matches!(self, Self::Model(..)) && world.dimensions() == Dimensions::Two
    }

    /// Saves `world`, which has grown from `pattern`, and prints what is lost.
    pub(super) fn save(
        self,
        pattern: &Pattern,
        (start, device): (Option<Universe>, DeviceChoice),
        world: &Universe,
        memory: MemoryLimit,
    ) -> Result<(), Problem> {
        let mut lost = Vec::new();
        match self {
            Self::Pattern(path, format) => {
                let text = format.write(pattern, world, &mut lost);
                let text = text.map_err(|error| Problem::new(error).about(path.display()))?;
                progress::watch(async |report| {
                    share::save(path, |to| to.write_all(text.as_bytes()), report)
                })?
            }
            Self::Model(path, format) => progress::watch(async |report| {
                let opened = Opened::bare(pattern.clone(), start.unwrap_or_else(|| world.clone()));
                let mut scene = Scene::new(Source::RuleAlone, Overrides::default(), opened);
                scene.device = device;
                let last = world.generation();
                let model = share::model(format, (scene, memory), last, &mut lost, report).await;
                let model = model.map_err(|problem| problem.about(path.display()))?;
                share::save_model(path, &model, report)
            })?,
        }
        tell_notices(&lost);
        Ok(())
    }
}
