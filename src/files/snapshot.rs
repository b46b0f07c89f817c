//! Saves the view as a PNG, in one click.

use std::path::PathBuf;

use bevy::math::UVec2;

use crate::{
    disk,
    problem::Problem,
    view::renderer::{FULL_SAMPLES, Offscreen, Shot},
};

/// Takes `shots` at full quality, and saves it under a name that no file has yet: in the person's
/// `Pictures` folder, or the current one if there is none.
pub(super) fn save(mut shots: Vec<Shot>, pixels: UVec2, name: &str) -> Result<PathBuf, Problem> {
    shots.iter_mut().for_each(|shot| shot.lens.hidden = Default::default());
    let mut offscreen = Offscreen::new()?;
    let picture = offscreen.take(&shots, offscreen.limits().fit_picture(pixels), FULL_SAMPLES)?;
    let pictures =
        std::env::home_dir().map(|home| home.join("Pictures")).filter(|folder| folder.is_dir());
    let folder = pictures.map_or_else(std::env::current_dir, Ok)?;
    let mut path = folder.join(format!("{name}.png"));
    for copy in 2.. {
        if !path.exists() {
            break;
        }
        path = folder.join(format!("{name}-{copy}.png"));
    }
    disk::replace(&path, |to| picture.write_png(to))?;
    Ok(path)
}
