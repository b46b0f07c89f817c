//! The only module that knows of threads, clocks, files, dialogs and the clipboard. `clippy.toml` keeps it so.
//!
//! `native` and `web` have the same items, for a desktop and for a page.
#![allow(clippy::disallowed_methods, reason = "this is where they belong")]

pub(crate) mod disk;
pub(crate) mod process;
pub(crate) mod rules;
#[cfg_attr(not(target_family = "wasm"), path = "native/mod.rs")]
#[cfg_attr(target_family = "wasm", path = "web/mod.rs")]
mod system;

use std::{
    io,
    path::{Path, PathBuf},
    sync::{LazyLock, OnceLock},
    time::Duration,
};

use bevy::{
    prelude::*,
    winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent},
};
use cellarium_engine::{Accelerator, DeviceError, TableRule};
use cellarium_gpu::{Clock, GpuStepper, Graphics, GraphicsError};
use cellarium_session::{
    Host, Preset, Problem, RuleFolders,
    job::{Job, Task, Worker},
};
use web_time::Instant;

pub(crate) use self::system::*;

/// Whether the app runs in a web page, where it has no folders, other programs or way to quit.
pub(crate) const IS_PAGE: bool = cfg!(target_family = "wasm");
pub(crate) const HOST: &dyn Host = &Platform;

static EVENT_LOOP: OnceLock<EventLoopProxy<WinitUserEvent>> = OnceLock::new();

static GRAPHICS: OnceLock<Result<Graphics, GraphicsError>> = OnceLock::new();

const CLOCK: Clock = Clock { now, sleep: |length| Box::pin(sleep(length)), block_on: BLOCK_ON };

struct Platform;

impl Host for Platform {
    fn spawn(&self, task: Task) {
        spawn(task);
    }

    fn now(&self) -> Duration {
        now()
    }

    fn accelerator(&self) -> Result<Box<dyn Accelerator>, DeviceError> {
        Ok(Box::new(GpuStepper::new(graphics()?)?))
    }

    fn presets(&self) -> &'static [Preset] {
        crate::presets::all()
    }

    fn read_file(&self, path: &Path) -> Result<Vec<u8>, Problem> {
        disk::read_pattern_file(path)
    }

    fn read_standard_input(&self) -> Result<Vec<u8>, Problem> {
        disk::read_to_limit(io::stdin())
    }

    fn has_file(&self, path: &Path) -> bool {
        disk::exists(path) && !disk::is_folder(path)
    }

    fn list_folder(&self, folder: &Path) -> Vec<PathBuf> {
        disk::list(folder).collect()
    }

    fn rule_folders(&self) -> RuleFolders {
        rules::folders()
    }

    fn give_table(&self, table: TableRule) {
        rules::give(table);
    }

    fn given_tables(&self) -> Vec<TableRule> {
        rules::given()
    }
}

/// Connects the platform to an app with a window.
pub(crate) fn plugin(app: &mut App) {
    EVENT_LOOP.get_or_init(|| (**app.world().resource::<EventLoopProxyWrapper>()).clone());
}

/// Has worlds stepped on the window's own device, where they are drawn.
pub(crate) fn share_device(device: wgpu::Device, queue: wgpu::Queue, kind: wgpu::DeviceType) {
    GRAPHICS.get_or_init(|| Ok(Graphics::sharing(device, queue, true_device_type(kind), CLOCK)));
}

/// The device that steps worlds: the window's, or else one that is opened when it is first asked for.
pub(crate) fn graphics() -> Result<Graphics, GraphicsError> {
    GRAPHICS.get_or_init(open_graphics).clone()
}

/// Starts `work` in the background. The window is woken when it ends.
pub(crate) fn start<T: Send + 'static, P: Send + 'static>(
    work: impl AsyncFnOnce(&Worker<P>) -> Result<T, Problem> + Send + 'static,
) -> Job<T, P> {
    Job::start(HOST, work)
}

/// Holds everything up until `job` ends, as quitting must.
pub(crate) fn wait_for<T, P>(job: Job<T, P>) -> Result<T, Problem> {
    loop {
        match job.take_outcome() {
            Some(outcome) => return outcome,
            None => let_jobs_run(),
        }
    }
}

/// Has a sleeping window run a frame.
pub(crate) fn wake() {
    // This fails only once the window has closed.
    EVENT_LOOP.get().into_iter().for_each(|window| _ = window.send_event(WinitUserEvent::WakeUp));
}

/// The time since the program first asked.
pub(crate) fn now() -> Duration {
    static BEGAN: LazyLock<Instant> = LazyLock::new(Instant::now);
    BEGAN.elapsed()
}

/// Where the app keeps things between runs. Without this resource, nothing is kept.
#[derive(Resource, Clone)]
pub(crate) struct Home {
    pub(crate) config: PathBuf,
    pub(crate) data: PathBuf,
    pub(crate) cache: PathBuf,
}
