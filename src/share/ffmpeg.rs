//! MP4 and WebM, through the person's own `ffmpeg`.

use std::{
    ffi::OsString,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread::{self, JoinHandle},
    time::Duration,
};

use super::{Film, FilmFormat};
use crate::{disk::Replacement, problem::Problem, view::renderer::Backdrop};

/// How often a cancel is looked for, while the last frames are being encoded.
const GLANCE: Duration = Duration::from_millis(30);
/// Without these, a player guesses the colours from the size.
const COLOURS: &str = "-vf scale=out_color_matrix=bt709 -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";

pub(super) struct Ffmpeg {
    /// It must end before its file is dropped, and so comes first.
    process: Process,
    file: Replacement,
    path: PathBuf,
    /// What it writes to standard error, which is read meanwhile so that it never waits.
    complaints: Option<JoinHandle<io::Result<String>>>,
}

/// A child that does not outlive its owner.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn unstarted(error: io::Error) -> Problem {
    Problem::new(match error.kind() {
        ErrorKind::NotFound => "MP4 and WebM need `ffmpeg`, and it is not on the PATH; install it, or save a GIF or PNG frames".to_owned(),
        _ => format!("`ffmpeg` could not be started: {error}"),
    })
}

impl Ffmpeg {
    /// Checks that there is one.
    pub(super) fn check() -> Result<(), Problem> {
        Command::new("ffmpeg").arg("-version").output().map(drop).map_err(unstarted)
    }

    pub(super) fn start(path: &Path, film: &Film) -> Result<Self, Problem> {
        let (file, size, rate) = (Replacement::of(path)?, film.exposure.size, film.frames_a_second);
        // The codec is left to it, since not every build has H.264.
        let encoding = match (film.format, film.exposure.backdrop) {
            (FilmFormat::Mp4, _) => "-pix_fmt yuv420p -crf 17 -movflags +faststart -f mp4",
            (_, Backdrop::Drawn) => "-pix_fmt yuv420p -crf 24 -b:v 0 -f webm",
            (_, Backdrop::Transparent) => {
                "-pix_fmt yuva420p -crf 24 -b:v 0 -auto-alt-ref 0 -f webm"
            }
        };
        let options = format!(
            "-v error -xerror -y -f rawvideo -pix_fmt rgba -s {}x{} -framerate {rate} -i pipe:0 {COLOURS} {encoding}",
            size.x, size.y
        );
        // The prefix keeps any path from being read as an option or a protocol.
        let mut output = OsString::from("file:");
        output.push(file.place());
        let mut child = Command::new("ffmpeg")
            .args(options.split(' '))
            .arg(output)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(unstarted)?;
        let complaints = child.stderr.take().map(|pipe| thread::spawn(|| io::read_to_string(pipe)));
        Ok(Self { process: Process(child), file, path: path.to_owned(), complaints })
    }

    pub(super) fn add(&mut self, rgba: &[u8]) -> Result<(), Problem> {
        match self.process.0.stdin.as_mut().map(|pipe| pipe.write_all(rgba)) {
            Some(Ok(())) => Ok(()),
            _ => self.wait(|| Ok(())).and(Err(self.failure("it stopped taking frames"))),
        }
    }

    pub(super) fn finish(
        mut self,
        go_on: impl FnMut() -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        self.wait(go_on)?;
        self.file.close()?.put_in_place()
    }

    /// Ends its input, and checks how it ends.
    fn wait(&mut self, mut go_on: impl FnMut() -> Result<(), Problem>) -> Result<(), Problem> {
        drop(self.process.0.stdin.take());
        let status = loop {
            go_on()?;
            match self.process.0.try_wait()? {
                Some(status) => break status,
                None => thread::sleep(GLANCE),
            }
        };
        let said = self.complaints.take().and_then(|reader| reader.join().ok()?.ok());
        // It is told to report only errors, so anything that it says is one, whatever its exit code.
        match said.as_deref().and_then(|said| said.lines().next()) {
            Some(complaint) => Err(self.failure(complaint)),
            None if status.success() => Ok(()),
            None => Err(self.failure(&status.to_string())),
        }
    }

    fn failure(&self, cause: &str) -> Problem {
        Problem::new(format!("could not be saved, because `ffmpeg` failed: {cause}"))
            .about(self.path.display())
    }
}
