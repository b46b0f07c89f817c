//! Pictures of the presets. Each is made when first seen, on a thread and a device of its own, and
//! kept in the user's cache.

use std::{
    collections::HashMap,
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::PathBuf,
    sync::mpsc::{Receiver, Sender, channel},
    thread,
    time::Duration,
};

use bevy::{math::UVec2, platform::cell::SyncCell};
use bevy_egui::egui::{ColorImage, Context, TextureHandle, TextureOptions};
use cellarium_engine::{Dimensions, MemoryLimit, Stepper};
use etcetera::BaseStrategy;

use crate::{
    disk,
    presets::Preset,
    problem::Problem,
    view::renderer::{Offscreen, Picture, SHADERS, Shot},
};

const PIXELS: UVec2 = UVec2::new(256, 224);
pub(super) const ASPECT: f32 = PIXELS.x as f32 / PIXELS.y as f32;
const SAMPLES: u32 = 4;
/// How long the device is kept after the last request.
const KEEP_DEVICE: Duration = Duration::from_secs(10);

/// A preset, and whom to wake when its picture is ready.
type Request = (&'static Preset, Context);

pub(super) struct Thumbnails {
    /// A preset that has been asked for has an entry.
    textures: HashMap<&'static str, Option<TextureHandle>>,
    requests: Sender<Request>,
    pictures: SyncCell<Receiver<(&'static str, Picture)>>,
}

impl Thumbnails {
    pub(super) fn from_the_renderer() -> Self {
        Self::served_by(serve)
    }

    /// Thumbnails that `server` makes, on a thread of its own.
    pub(super) fn served_by(
        server: fn(Receiver<Request>, Sender<(&'static str, Picture)>),
    ) -> Self {
        let ((requests, requested), (deliver, pictures)) = (channel(), channel());
        thread::spawn(move || server(requested, deliver));
        Self { textures: HashMap::new(), requests, pictures: SyncCell::new(pictures) }
    }

    /// Takes in the pictures that have arrived.
    pub(super) fn collect(&mut self, context: &Context) {
        for (id, picture) in self.pictures.get().try_iter() {
            let image = ColorImage::from_rgb(
                [picture.size.x as usize, picture.size.y as usize],
                &picture.rgb,
            );
            self.textures.insert(id, Some(context.load_texture(id, image, TextureOptions::LINEAR)));
        }
    }

    /// The picture of `preset`, once it is ready.
    pub(super) fn get(
        &mut self,
        preset: &'static Preset,
        context: &Context,
    ) -> Option<&TextureHandle> {
        let ask = || self.requests.send((preset, context.clone())).ok().and(None);
        self.textures.entry(preset.id).or_insert_with(ask).as_ref()
    }
}

fn serve(requested: Receiver<Request>, deliver: Sender<(&'static str, Picture)>) {
    let mut offscreen = None;
    loop {
        let request = requested.recv_timeout(KEEP_DEVICE).or_else(|_| {
            offscreen = None;
            requested.recv()
        });
        let Ok((preset, context)) = request else { return };
        match cached_or_taken(preset, &mut offscreen) {
            Ok(picture) => drop(deliver.send((preset.id, picture))),
            Err(problem) => bevy::log::error!("no thumbnail for {}: {problem}", preset.id),
        }
        context.request_repaint();
    }
}

fn cached_or_taken(preset: &Preset, offscreen: &mut Option<Offscreen>) -> Result<Picture, Problem> {
    let path = cache_path(preset);
    if let Some(cached) = path.as_ref().and_then(|path| Picture::read_png(&fs::read(path).ok()?)) {
        return Ok(cached);
    }
    let mut pattern = preset.pattern.clone();
    if !pattern.appearance.quilt {
        (pattern.camera.target, pattern.camera.distance) = (None, None);
    }
    // At this size the marks on a board's edges are only clutter, unless the edges are the point.
    let is_board = pattern.rule.dimensions() == Dimensions::Two;
    pattern.appearance.stage &= !is_board || pattern.world_size()?.extent().max_element() <= 48;
    let (world, mut stepper) = (pattern.world(MemoryLimit::DEFAULT)?, Stepper::default());
    let offscreen = match offscreen {
        Some(offscreen) => offscreen,
        None => offscreen.insert(Offscreen::new()?),
    };
    let mut shot =
        Shot::grown(world, &pattern, pattern.showcase, ASPECT, |world| stepper.step(world));
    // So small a picture can't spare a margin.
    shot.lens.side *= if pattern.appearance.stage || !is_board { 1.04 } else { 1.28 };
    let picture = offscreen.take(&[shot], PIXELS, SAMPLES)?;
    // Without a cache, the picture is only made again next time.
    if let Some(path) =
        path.filter(|path| path.parent().is_some_and(|folder| fs::create_dir_all(folder).is_ok()))
    {
        let _ = disk::replace(&path, |to| picture.write_png(to));
    }
    Ok(picture)
}

/// A name that changes with whatever the picture depends on.
fn cache_path(preset: &Preset) -> Option<PathBuf> {
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), preset.file.text(), SHADERS).hash(&mut hasher);
    let cache = etcetera::choose_base_strategy().ok()?.cache_dir();
    Some(cache.join("cellarium/thumbnails").join(format!(
        "{}-{:016x}.png",
        preset.id,
        hasher.finish()
    )))
}
