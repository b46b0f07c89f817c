//! A page: one thread, one graphics device, and the browser's storage. The items are as in `native`.

mod jobs;
pub(crate) mod page;
pub(super) mod storage;

use std::{
    cell::OnceCell,
    marker::PhantomData,
    path::PathBuf,
    time::{Duration, SystemTime},
};

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::KeyboardShortcut;
use cellarium_gpu::{GraphicsError, Offscreen};
use cellarium_session::Problem;
use web_time::web::SystemTimeExt;

pub(super) use self::jobs::{let_jobs_run, spawn};
pub(crate) use self::{
    jobs::sleep,
    page::{is_embedded, is_mac, is_resting, is_touch_screen},
};
use super::{CLOCK, Home, now};

thread_local! {
    static DEVICE: OnceCell<(wgpu::Device, wgpu::Queue)> = const { OnceCell::new() };
}

/// Has pictures taken on the window's own device. A browser allows few, and WebGL2 needs a canvas for each.
pub(crate) fn share_device(device: wgpu::Device, queue: wgpu::Queue) {
    DEVICE.with(|shared| _ = shared.set((device, queue)));
}

pub(crate) async fn offscreen() -> Result<Offscreen, GraphicsError> {
    let (device, queue) = DEVICE.with(|shared| shared.get().cloned()).ok_or(GraphicsError::Lost)?;
    Ok(Offscreen::sharing(device, queue, CLOCK))
}

/// The browser paces a hidden page's frames by itself.
pub(crate) fn slow_down(_: Duration) {}

pub(crate) fn date() -> SystemTime {
    web_time::SystemTime::now().to_std()
}

pub(crate) fn thread_time() -> Duration {
    now()
}

pub(crate) fn cores() -> usize {
    1
}

pub(crate) struct SteppingThreads;

impl SteppingThreads {
    pub(crate) fn new(_: usize) -> Result<Self, Problem> {
        Ok(Self)
    }

    pub(crate) fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// Within another page, nothing is kept.
pub(crate) fn home() -> Option<Home> {
    let [config, data, cache] = ["/config", "/data", "/cache"].map(PathBuf::from);
    (!is_embedded()).then_some(Home { config, data, cache })
}

/// A file with no folder is a download.
pub(crate) fn pictures_folder() -> Result<PathBuf, Problem> {
    Ok(PathBuf::new())
}

pub(crate) fn has_shortcut(shortcut: &KeyboardShortcut) -> bool {
    let KeyboardShortcut { logical_key, modifiers } = shortcut;
    page::is_app_key(logical_key.name(), modifiers.command, modifiers.shift)
}

pub(crate) fn own_address() -> Option<String> {
    Some(page::own_address())
}

#[derive(SystemParam)]
pub(crate) struct Clipboard<'w>(PhantomData<&'w ()>);

impl Clipboard<'_> {
    pub(crate) fn text(&mut self, for_stamp: bool) -> Option<String> {
        page::request_paste(for_stamp);
        None
    }

    pub(crate) fn set_text(&mut self, text: &str) {
        page::copy_text(text);
    }
}

pub(crate) mod dialog {
    use super::*;

    /// The file comes later, as a dropped one does.
    pub(crate) async fn open(_: Option<PathBuf>, _: bool) -> Result<Option<PathBuf>, Problem> {
        page::choose_file();
        Ok(None)
    }

    /// The browser asks where, if its settings say so.
    pub(crate) async fn save(
        _: Option<PathBuf>,
        stem: String,
        extension: &str,
    ) -> Result<Option<PathBuf>, Problem> {
        Ok(Some(format!("{stem}.{extension}").into()))
    }

    pub(crate) fn failure_log() -> Option<bevy::log::BoxedLayer> {
        None
    }

    pub(crate) fn announce(problem: &Problem) {
        page::show_failure(&problem.to_string());
    }
}
