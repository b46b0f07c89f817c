//! Works the real window with `xdotool`, and looks at it with ImageMagick.
#![cfg(target_os = "linux")]

use std::{
    env, fs,
    io::{BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use cellarium_engine::{MemoryLimit, World};
use cellarium_formats::{Pattern, RonFile};
use tempfile::TempDir;

use crate::{Image, cellarium};

/// How often a condition is asked after.
const POLL: Duration = Duration::from_millis(50);
/// Only a hang should reach this. On a busy machine a software driver can take a minute to trace a window.
const PATIENCE: Duration = Duration::from_secs(400);
/// How long threads must use no processor time to count as idle.
const IDLE: Duration = Duration::from_millis(700);

/// The app in a 1280x720 window, with a screen and a home folder of its own.
pub(crate) struct Desktop {
    app: Child,
    screen: Screen,
    window: String,
    pub(crate) home: TempDir,
}

/// A virtual display. Each has its own pointer and keyboard, so tests can run side by side.
struct Screen {
    server: Child,
    display: String,
}

/// The panels, by how many presses of F6 reach them.
#[derive(Clone, Copy)]
pub(crate) enum Panel {
    Rule = 3,
    Transport = 4,
}

/// Asks until there is an answer.
pub(crate) fn eventually<T>(what: &str, mut answer: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(answer) = answer() {
            return answer;
        }
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        sleep(POLL);
    }
}

fn signal(process: &Child, name: &str) {
    let kill = format!("kill -{name} {}", process.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

impl Screen {
    fn start() -> Self {
        let mut server = Command::new("Xvfb")
            .args("-displayfd 1 -nolisten tcp -noreset -screen 0 1280x720x24".split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        // It prints the number of its display once that is ready.
        let number = BufReader::new(server.stdout.as_mut().unwrap()).lines().next();
        Self { display: format!(":{}", number.unwrap().unwrap()), server }
    }

    /// What `program` prints.
    fn run(&self, program: &str, arguments: &str) -> Vec<u8> {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).env("DISPLAY", &self.display);
        command.output().unwrap().stdout
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Killed outright, it would leave its socket behind.
        signal(&self.server, "TERM");
        let _ = self.server.wait();
    }
}

impl Desktop {
    pub(crate) fn open(arguments: &str) -> Self {
        Self::open_in(arguments, &[])
    }

    pub(crate) fn open_in(arguments: &str, environment: &[(&str, String)]) -> Self {
        let (screen, home) = (Screen::start(), tempfile::tempdir().unwrap());
        // With no desktop portal, dialogs go to zenity. This one always picks the same file.
        let zenity = home.path().join("zenity");
        fs::write(&zenity, "#!/bin/sh\necho \"$HOME/chosen.ron\"\n").unwrap();
        fs::set_permissions(&zenity, fs::Permissions::from_mode(0o755)).unwrap();
        let app = cellarium(home.path(), arguments)
            .env("DISPLAY", &screen.display)
            .env("PATH", format!("{}:{}", home.path().display(), env::var("PATH").unwrap()))
            .env("HOME", home.path())
            // Thumbnails cost more than all else that a test draws, so the tests share them.
            .env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
            .envs(environment.iter().cloned())
            .spawn()
            .unwrap();
        let mut desktop = Self { app, screen, window: String::new(), home };
        desktop.find_window("Cellarium");
        desktop
    }

    /// Waits for a window with `name` in its title, and gives it the keyboard.
    pub(crate) fn find_window(&mut self, name: &str) {
        self.window = eventually("the window opens", || {
            let found = self.screen.run("xdotool", &format!("search --onlyvisible --name {name}"));
            String::from_utf8(found).unwrap().lines().next().map(str::to_owned)
        });
        self.xdotool(&format!("windowmove {0} 0 0 windowfocus --sync {0}", self.window));
    }

    pub(crate) fn move_to(&self, x: i32, y: i32) {
        self.xdotool(&format!("windowmove {} {x} {y}", self.window));
    }

    pub(crate) fn resize(&self, width: u32, height: u32) {
        self.xdotool(&format!("windowsize --sync {} {width} {height}", self.window));
    }

    pub(crate) fn xdotool(&self, arguments: &str) {
        self.screen.run("xdotool", arguments);
    }

    /// As [`xdotool`](Self::xdotool), with the app held still as if by one slow frame.
    pub(crate) fn within_one_frame(&self, arguments: &str) {
        signal(&self.app, "STOP");
        self.xdotool(arguments);
        signal(&self.app, "CONT");
    }

    /// The middle of the first control of `panel`, which is found by the ring that the keyboard gives
    /// it. The keyboard is then given back to the world, which must be paused.
    pub(crate) fn first_control(&self, panel: Panel) -> [usize; 2] {
        for _ in 0..panel as usize {
            self.xdotool("key F6");
            self.wait_for_sleep();
        }
        let ringed = self.look();
        self.xdotool("key Escape");
        self.wait_for_sleep();
        let plain = self.look();
        let ring = (0..plain.pixels.len()).filter(|&at| plain.pixels[at] != ringed.pixels[at]);
        let (columns, rows): (Vec<_>, Vec<_>) =
            ring.map(|at| (at % plain.width, at / plain.width)).unzip();
        assert!(!rows.is_empty(), "no control had the keyboard");
        [columns, rows].map(|places| places.iter().sum::<usize>() / places.len())
    }

    pub(crate) fn wait_for_title(&self, title: &str) {
        let is_titled = || {
            let name = self.screen.run("xdotool", &format!("getwindowname {}", self.window));
            name.starts_with(title.as_bytes())
        };
        eventually(&format!("the title is {title}"), || is_titled().then_some(()));
    }

    /// The part of the window that ImageMagick's `geometry` names.
    fn look_at(&self, geometry: &str) -> Image {
        Image::decode(&self.screen.run(
            "import",
            &format!(
                "-silent -window {} -crop {geometry} +repage -quality 10 png24:-",
                self.window
            ),
        ))
    }

    /// The whole window.
    fn look(&self) -> Image {
        self.look_at("1280x720+0+0")
    }

    /// The part between the panels.
    pub(crate) fn view(&self) -> Image {
        self.look_at("400x400+410+160")
    }

    /// The view, once it is what `is_wanted` wants.
    pub(crate) fn view_when(&self, what: &str, is_wanted: impl Fn(&Image) -> bool) -> Image {
        eventually(what, || Some(self.view()).filter(&is_wanted))
    }

    /// Waits until the app uses no processor time for a while, and so draws nothing.
    pub(crate) fn wait_for_sleep(&self) {
        self.wait_until_idle("the window sleeps", "");
    }

    /// Waits until the threads whose names start with `name` use no processor time for a while.
    pub(crate) fn wait_until_idle(&self, what: &str, name: &str) {
        let ticks = || {
            let threads = fs::read_dir(format!("/proc/{}/task", self.app.id())).unwrap();
            let statuses =
                threads.flatten().flat_map(|thread| fs::read_to_string(thread.path().join("stat")));
            let named = statuses.filter(|status| status.contains(&format!("({name}")));
            let ticks: String = named
                .flat_map(|status| {
                    Some(
                        status.rsplit_once(") ")?.1.split(' ').skip(11).take(2).collect::<String>(),
                    )
                })
                .collect();
            assert!(!ticks.is_empty(), "there is no thread named {name}");
            ticks
        };
        eventually(what, || {
            let before = ticks();
            sleep(IDLE);
            (ticks() == before).then_some(())
        });
    }

    pub(crate) fn chosen_file(&self) -> PathBuf {
        self.home.path().join("chosen.ron")
    }

    /// Saves the world and reads it back.
    pub(crate) fn saved(&self) -> (Pattern, World) {
        let _ = fs::remove_file(self.chosen_file());
        // The app refuses a save while the last is under way, so the keys are pressed now and again.
        let mut is_due = (0..20).map(|poll| poll == 0).cycle();
        let bytes = eventually("the world is saved", || {
            if is_due.next()? {
                self.xdotool("key ctrl+s");
            }
            fs::read(self.chosen_file()).ok()
        });
        let pattern = RonFile::decode(&bytes).unwrap().pattern(&mut Vec::new()).unwrap();
        let world = pattern.universe(MemoryLimit::DEFAULT).unwrap().finite().unwrap().clone();
        (pattern, world)
    }

    /// What is saved, once it is what `is_wanted` wants.
    pub(crate) fn saved_when(
        &self,
        what: &str,
        is_wanted: impl Fn(&Pattern, &World) -> bool,
    ) -> (Pattern, World) {
        eventually(what, || Some(self.saved()).filter(|(pattern, world)| is_wanted(pattern, world)))
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        let _ = self.app.kill().and_then(|()| self.app.wait());
    }
}
