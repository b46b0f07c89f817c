//! Takes the thumbnails. Those of presets and looks are kept in the user's cache.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    panic::AssertUnwindSafe,
    path::PathBuf,
    sync::Mutex,
    time::Duration,
};

use bevy::math::UVec2;
use cellarium_engine::{Dimensions, Family, MemoryLimit, Spread, Universe};
use cellarium_formats::{NamedLook, Overrides, Pattern, RonFile};
use cellarium_gpu::{Backdrop, Exposure, Offscreen, Picture, Pose, SHADERS, Shot};
use cellarium_session::{
    Limits, Opened, Problem, Source,
    job::{Worker, lock, yield_now},
    words,
};
use futures_lite::FutureExt;

use crate::{
    lab::Exercise,
    platform::{self, HOST, disk},
};

const PIXELS: UVec2 = UVec2::new(256, 224);
const LOOK_PIXELS: UVec2 = UVec2::new(160, 140);
pub(in crate::ui) const ASPECT: f32 = PIXELS.x as f32 / PIXELS.y as f32;
const SAMPLES: u32 = 4;
/// How long the device is kept after the last request.
const KEEP_DEVICE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(30);
/// The memory, and the cells stepped, that a picture is worth.
const MEMORY: MemoryLimit = MemoryLimit::from_bytes(512 << 20);
const MOST_STEPPED: u128 = 1 << 32;

/// What a look is shown on.
const SAMPLE: &str = r#"(
    rule: "1-3/1,4-5/5/N",
    size: [17, 17, 17],
    boundary: Box(0),
    cells: [Solid(size: [1, 1, 1])],
    showcase: 7,
    appearance: (colour_by: Height),
)"#;

#[derive(Clone)]
pub(super) enum Subject {
    World(Source),
    Look(&'static NamedLook),
}

impl Subject {
    pub(super) fn label(&self) -> String {
        match self {
            // Several patterns in memory can have one rule.
            Self::World(Source::Found(pattern)) => format!("{} at {:p}", pattern.rule, *pattern),
            Self::World(source) => source.label(),
            Self::Look(named) => format!("look:{}", named.id),
        }
    }
}

#[derive(Default)]
pub(super) struct Queue {
    /// Each with the pass of the overlay that asked for it.
    pub(super) waiting: Vec<(u64, Subject)>,
    pub(super) deliveries: Vec<Delivery>,
}

pub(super) struct Delivery {
    pub(super) label: String,
    pub(super) picture: Option<Picture>,
    pub(super) about: Result<String, Failure>,
}

#[derive(Clone, Debug)]
pub(in crate::ui) enum Failure {
    /// Its file can't be opened at all.
    Unreadable(String),
    NoPicture(String),
    /// It opens in the lab, and is no one world.
    Exercise,
}

impl<E: Into<Problem>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::NoPicture(error.into().cause().to_owned())
    }
}

impl Queue {
    /// The first request of the latest pass, since that is the top of what has been scrolled to.
    fn next(&mut self) -> Option<Subject> {
        let &(latest, _) = self.waiting.last()?;
        Some(self.waiting.remove(self.waiting.partition_point(|&(pass, _)| pass < latest)).1)
    }
}

/// Takes what is asked for, until nothing has been for a while.
pub(super) async fn serve(queue: &Mutex<Queue>, worker: &Worker<()>) -> Result<(), Problem> {
    let (mut offscreen, mut busy_at) = (None, platform::now());
    while platform::now() < busy_at + KEEP_DEVICE && !worker.is_cancelled() {
        let Some(subject) = lock(queue).next() else {
            platform::sleep(POLL).await;
            continue;
        };
        // A panic in one picture must not stop the rest.
        let outcome =
            AssertUnwindSafe(cached_or_taken(&subject, &mut offscreen)).catch_unwind().await;
        let (picture, about) = match outcome {
            Ok(Ok((picture, about))) => (Some(picture), Ok(about)),
            Ok(Err(failure)) => (None, Err(failure)),
            Err(_) => (None, Err(Problem::new("its thumbnail could not be made").into())),
        };
        lock(queue).deliveries.push(Delivery { label: subject.label(), picture, about });
        platform::wake();
        yield_now().await;
        busy_at = platform::now();
    }
    Ok(())
}

/// A picture, and what its pattern says of itself.
type Taken = Result<(Picture, String), Failure>;

async fn cached_or_taken(subject: &Subject, offscreen: &mut Option<Offscreen>) -> Taken {
    let (id, pattern) = match subject {
        Subject::World(Source::Preset(preset)) => (preset.id.to_owned(), preset.pattern.clone()),
        Subject::World(source) => return take(source, PIXELS, offscreen).await,
        Subject::Look(named) => {
            let mut sample = RonFile::decode(SAMPLE.as_bytes())?.pattern(&mut Vec::new())?;
            sample.appearance.take_look(&named.look);
            (format!("look-{}", named.id), sample)
        }
    };
    let path = cache_path(&id, &pattern);
    if let Some(cached) = path.as_ref().and_then(|path| Picture::from_png(&disk::read(path).ok()?))
    {
        return Ok((cached, words::blurb(&pattern)));
    }
    let (picture, about) = match subject {
        Subject::World(source) => take(source, PIXELS, offscreen).await?,
        Subject::Look(_) => take(&Source::Found(pattern.into()), LOOK_PIXELS, offscreen).await?,
    };
    if let Some(path) = path {
        // Without a cache, the picture is only made again next time.
        let _ = disk::save_in_folder(&path, &picture.to_png(None)?);
    }
    Ok((picture, about))
}

async fn take(source: &Source, size: UVec2, offscreen: &mut Option<Offscreen>) -> Taken {
    let opened = source.open(HOST, &Overrides::default(), Limits { memory: MEMORY, device: None });
    // The limit met here is not the person's, so the advice to raise theirs would mislead.
    let Opened { mut pattern, world, .. } =
        opened.map_err(|problem| match problem.exercise().map(|text| Exercise::read(text)) {
            Some(Ok(_)) => Failure::Exercise,
            Some(Err(fault)) => Failure::Unreadable(fault.cause().to_owned()),
            None if problem.cause().contains("memory limit") => {
                Problem::new("it is too large for a thumbnail").into()
            }
            None => Failure::Unreadable(problem.cause().to_owned()),
        })?;
    // A camera that is close to a 3D world, or in it, was placed there for the view.
    let longest = world
        .size()
        .filter(|_| world.dimensions() == Dimensions::Three)
        .map(|size| size.extent().max_element());
    let is_placed = pattern
        .camera
        .distance
        .zip(longest)
        .is_some_and(|(distance, side)| distance < 1.5 * side as f32);
    if !pattern.appearance.quilt
        && !is_placed
        && (world.size().is_some() || pattern.camera.target.is_none())
    {
        pattern.camera.reframe();
    }
    // At this size the marks on a board's edges are only clutter, unless the edges are the point.
    let is_board = world.dimensions() == Dimensions::Two;
    pattern.appearance.stage &=
        !is_board || world.size().is_none_or(|size| size.extent().max_element() <= 48);
    let mut stepped = 0;
    let generations = pattern.showcase.min(100_000);
    let goes_on = async |world: &Universe| {
        yield_now().await;
        // Any other cell takes far longer than a life-like one.
        let cost = match world.rule().family() {
            Family::LifeLike if world.rule().as_table().is_some() => 2,
            Family::LifeLike => 1,
            Family::Formula => 2,
            Family::Continuous | Family::Elements => 32,
        };
        stepped += world.volume() * cost;
        stepped <= MOST_STEPPED
    };
    let mut shot = Shot::grown(world, &pattern, generations, ASPECT, goes_on).await?;
    // The cells may be a speck on a file's large board, or in the room that open space gives them.
    let is_roomy = matches!(source, Source::File(_) | Source::Listed(..) | Source::Unsaved(_))
        || shot.world.open().is_some();
    let followed = shot.census.spread().filter(|_| pattern.camera.follow).map(Spread::area);
    let is_roomy = is_roomy || followed.is_some();
    if let Some(cells) = followed.or(shot.census.area()).filter(|_| is_board && is_roomy) {
        shot.pose =
            Pose::over(&shot.world, cells.widened(cells.extent.max_element() / 8 + 4), shot.lens);
    }
    // So small a picture can't spare a margin.
    shot.lens.side *= if pattern.appearance.stage || !is_board { 1.04 } else { 1.28 };
    let exposure = Exposure { size, samples: SAMPLES, backdrop: Backdrop::Drawn };
    // A device that fails is not put back, so that it spoils no more pictures.
    let mut device = match offscreen.take() {
        Some(device) => device,
        None => platform::offscreen().await?,
    };
    let picture = device.take(&[shot], exposure, async |_| Ok::<_, Problem>(())).await?;
    *offscreen = Some(device);
    Ok((picture, words::blurb(&pattern)))
}

/// A name that changes with whatever the picture depends on.
fn cache_path(id: &str, pattern: &Pattern) -> Option<PathBuf> {
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), format!("{pattern:?}"), SHADERS).hash(&mut hasher);
    let cache = platform::home()?.cache;
    Some(cache.join("thumbnails").join(format!("{id}-{:016x}.png", hasher.finish())))
}

#[cfg(test)]
#[test]
#[ignore = "needs a graphics driver; run under scripts/headless"]
fn a_thumbnail_is_taken_though_the_device_was_lost() {
    let (source, mut offscreen) = (crate::testing::preset("glider-5766"), None);
    let (before, _) = platform::run(take(&source, PIXELS, &mut offscreen)).unwrap();
    offscreen.as_ref().unwrap().graphics().lose();
    let (after, _) = platform::run(take(&source, PIXELS, &mut offscreen)).unwrap();
    assert!(before.rgba == after.rgba);
}
