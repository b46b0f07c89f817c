//! A desktop: each job has a thread, and there are folders, dialogs and signals.

pub(crate) mod dialog;
#[cfg(target_os = "macos")]
mod mac_menu;
pub(super) mod storage;

use std::{
    env, fs,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    thread,
    time::{Duration, SystemTime},
};

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::{EguiClipboard, egui::KeyboardShortcut};
use cellarium_engine::LocalFuture;
use cellarium_gpu::{Graphics, GraphicsError, Offscreen};
use cellarium_session::{Problem, job::Task};
use etcetera::BaseStrategy;

use super::Home;

const JOB_THREAD: &str = "job";
pub(super) const BLOCK_ON: Option<fn(LocalFuture<'_, ()>)> = Some(|work| run(work));

pub(super) fn spawn(task: Task) {
    // A task that gets no thread is dropped, which its job reports.
    let _ = thread::Builder::new().name(JOB_THREAD.to_owned()).spawn(|| {
        let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run(task.into_future())));
        super::wake();
    });
}

pub(super) fn let_jobs_run() {
    thread::sleep(Duration::from_millis(1));
}

/// Runs `work` to its end on this thread.
pub(crate) fn run<T>(work: impl Future<Output = T>) -> T {
    futures_lite::future::block_on(work)
}

/// Whether a panic here would end only a job, and not the app.
pub(crate) fn is_in_job() -> bool {
    thread::current().name() == Some(JOB_THREAD)
}

/// Waits within a job.
pub(crate) async fn sleep(length: Duration) {
    thread::sleep(length);
}

/// Waits within a frame.
pub(crate) fn slow_down(length: Duration) {
    thread::sleep(length);
}

pub(crate) fn date() -> SystemTime {
    SystemTime::now()
}

/// The processor time of this thread, which stands still while it waits.
pub(crate) fn thread_time() -> Duration {
    cpu_time::ThreadTime::now().as_duration()
}

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// The processor's name where Linux gives it, and otherwise its kind.
pub(crate) fn processor_name() -> String {
    let processors = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = processors.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    name.map_or(env::consts::ARCH, |(_, name)| name.trim()).to_owned()
}

/// Sets how many threads step a world, with 0 for one on each core.
pub(crate) fn set_stepping_threads(threads: usize) -> Result<(), Problem> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?)
}

/// Threads for stepping, apart from those of the running world.
pub(crate) struct SteppingThreads(rayon::ThreadPool);

impl SteppingThreads {
    pub(crate) fn new(threads: usize) -> Result<Self, Problem> {
        Ok(Self(rayon::ThreadPoolBuilder::new().num_threads(threads).build()?))
    }

    pub(crate) fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.0.install(work)
    }
}

/// The system's usual places.
pub(crate) fn home() -> Option<Home> {
    let base = etcetera::choose_base_strategy().ok()?;
    let [config, data, cache] = [base.config_dir(), base.data_dir(), base.cache_dir()]
        .map(|folder| folder.join("cellarium"));
    Some(Home { config, data, cache })
}

/// The folders of an installed Golly's rules: the person's, and those that it comes with.
pub(crate) fn golly_rule_folders() -> Vec<PathBuf> {
    let own = [".golly", "Library/Application Support/Golly", "AppData/Roaming/Golly"];
    let own = env::home_dir().into_iter().flat_map(|home| own.map(|folder| home.join(folder)));
    let packaged = ["/usr/share/golly", "/usr/local/share/golly"].map(PathBuf::from);
    // Elsewhere it is unpacked into a folder that has its version in its name.
    let programs = env::var_os("ProgramFiles").map_or("/Applications".into(), PathBuf::from);
    let is_golly = |path: &PathBuf| {
        path.file_name()
            .is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("golly"))
    };
    let homes = own.chain(packaged).chain(storage::list(&programs).filter(is_golly));
    homes.map(|home| home.join("Rules")).filter(|folder| folder.is_dir()).collect()
}

pub(crate) fn temporary_folder() -> PathBuf {
    env::temp_dir()
}

/// The person's `Pictures` folder, or the current one if there is none.
pub(crate) fn pictures_folder() -> Result<PathBuf, Problem> {
    let pictures = env::home_dir().map(|home| home.join("Pictures"));
    Ok(pictures.filter(|folder| folder.is_dir()).map_or_else(env::current_dir, Ok)?)
}

/// Has Ctrl+C and its kin call `handler`. A process can do this once.
pub(crate) fn on_interrupt(handler: impl FnMut() + Send + 'static) -> Result<(), Problem> {
    Ok(ctrlc::set_handler(handler)?)
}

/// Has the Quit of the system's own menu call `handler`. Only macOS has one.
#[cfg_attr(not(target_os = "macos"), expect(unused_variables, reason = "there is no such menu"))]
pub(crate) fn on_menu_quit(app: &mut App, handler: impl Fn() + Clone + Send + Sync + 'static) {
    #[cfg(target_os = "macos")]
    app.add_systems(Startup, move |world: &mut World| -> Result {
        world.insert_non_send(mac_menu::install(handler.clone())?);
        Ok(())
    });
}

/// Starts the program afresh with these `arguments`, in place of this one. It returns only if it can't.
pub(crate) fn restart(arguments: &[&std::ffi::OsStr]) {
    let Ok(program) = env::current_exe() else { return };
    let mut command = std::process::Command::new(program);
    command.args(arguments);
    #[cfg(unix)]
    let _ = std::os::unix::process::CommandExt::exec(&mut command);
    #[cfg(not(unix))]
    if command.spawn().is_ok() {
        exit(0);
    }
}

pub(crate) fn exit(code: i32) -> ! {
    std::process::exit(code)
}

pub(super) fn open_graphics() -> Result<Graphics, GraphicsError> {
    run(Graphics::open(super::CLOCK))
}

/// False only where there surely is no graphics card. Asking a software driver would cost time and
/// memory, and with no desktop Mesa's prints errors.
pub(crate) fn may_have_graphics_card() -> bool {
    let nodes = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"];
    !cfg!(target_os = "linux") || nodes.iter().any(|node| Path::new(node).exists())
}

pub(super) fn true_device_type(reported: wgpu::DeviceType) -> wgpu::DeviceType {
    reported
}

/// A renderer on a graphics device of its own.
pub(crate) async fn offscreen() -> Result<Offscreen, GraphicsError> {
    Graphics::open(super::CLOCK).await.map(Offscreen::on)
}

/// Whether the graphics device may have compute shaders.
pub(crate) fn may_compute() -> bool {
    true
}

pub(crate) fn is_mac() -> bool {
    cfg!(target_os = "macos")
}

/// Whether a finger is the usual pointer.
pub(crate) fn is_touch_screen() -> bool {
    false
}

/// Whether the app is only a world within another page.
pub(crate) fn is_embedded() -> bool {
    false
}

/// Whether nothing should move. A window that is covered runs on.
pub(crate) fn is_resting() -> bool {
    false
}

/// Whether `shortcut` reaches the app.
pub(crate) fn has_shortcut(_: &KeyboardShortcut) -> bool {
    true
}

/// The address of the page that the app is in.
pub(crate) fn own_address() -> Option<String> {
    None
}

/// The system's clipboard. An app with no window has none.
#[derive(SystemParam)]
pub(crate) struct Clipboard<'w>(Option<ResMut<'w, EguiClipboard>>);

impl Clipboard<'_> {
    /// Its text, unless that will come later as a paste, which may be `for_stamp`.
    pub(crate) fn text(&mut self, _for_stamp: bool) -> Option<String> {
        Some(self.0.as_mut().and_then(|clipboard| clipboard.get_text()).unwrap_or_default())
    }

    pub(crate) fn set_text(&mut self, text: &str) {
        self.0.iter_mut().for_each(|clipboard| clipboard.set_text(text));
    }
}
