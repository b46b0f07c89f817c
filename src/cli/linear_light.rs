//! The OpenEXR file that `render` saves.

use std::{io::Cursor, path::Path};

use cellarium_gpu::{Exposure, Offscreen, Shot};
use cellarium_session::{
    Problem,
    job::{OnProgress, Progress},
};
use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};

use crate::share;

/// Saves the light of `shots` as it was traced, in 32-bit floats.
pub(super) async fn save(
    path: &Path,
    (shots, exposure): (&[Shot], Exposure),
    offscreen: &mut Offscreen,
    on_progress: OnProgress<'_>,
) -> Result<(), Problem> {
    let drawing = async |share| on_progress(Progress { doing: "Drawing", share });
    let light = offscreen.take_light(shots, exposure, drawing).await?;
    let (width, height) = (light.size.x as usize, light.size.y as usize);
    let pixel = |Vec2(x, y): Vec2<usize>| <(f32, f32, f32, f32)>::from(light.rgba[y * width + x]);
    let mut bytes = Cursor::new(Vec::new());
    let image = Image::from_channels((width, height), SpecificChannels::rgba(pixel));
    image.write().to_buffered(&mut bytes).map_err(Problem::new)?;
    share::save(path, |to| to.write_all(bytes.get_ref()), on_progress)
}
