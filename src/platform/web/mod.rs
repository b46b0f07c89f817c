//! A page: one thread, one graphics device, and the browser's storage. The items are as in `native`.

mod jobs;
pub(crate) mod page;
pub(super) mod storage;

use std::{
    marker::PhantomData,
    path::PathBuf,
    time::{Duration, SystemTime},
};

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::KeyboardShortcut;
use cellarium_engine::LocalFuture;
use cellarium_gpu::{Graphics, GraphicsError, Offscreen};
use cellarium_session::Problem;
use web_time::web::SystemTimeExt;

pub(super) use self::jobs::{let_jobs_run, spawn};
pub(crate) use self::{
    jobs::sleep,
    page::{has_web_gpu as may_compute, is_embedded, is_mac, is_resting, is_touch_screen},
};
use super::{Home, now};

pub(super) const BLOCK_ON: Option<fn(LocalFuture<'_, ()>)> = None;

/// A page has only the window's device.
pub(super) fn open_graphics() -> Result<Graphics, GraphicsError> {
    Err(GraphicsError::NoDriver)
}

/// `wgpu` does not pass on what a browser says of its adapter.
pub(super) fn true_device_type(reported: wgpu::DeviceType) -> wgpu::DeviceType {
    if page::is_software_adapter() { wgpu::DeviceType::Cpu } else { reported }
}

/// Pictures are taken on the window's own device. A browser allows few, and WebGL2 needs a canvas for each.
pub(crate) async fn offscreen() -> Result<Offscreen, GraphicsError> {
    super::graphics().map(Offscreen::on)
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

/// A page can't see the computer's folders.
pub(crate) fn golly_rule_folders() -> Vec<PathBuf> {
    Vec::new()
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
