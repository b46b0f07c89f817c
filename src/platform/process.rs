//! Another program, fed through its standard input.

use std::{
    ffi::OsStr,
    io::{self, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{RecvTimeoutError, channel},
    thread::{self, JoinHandle},
    time::Duration,
};

use cellarium_session::Problem;

/// How often a cancel is looked for, while the program is waited for.
const POLL: Duration = Duration::from_millis(30);

/// A child that does not outlive its owner.
pub(crate) struct Process {
    child: Child,
    /// What it writes to standard error, which is read meanwhile so that it never waits.
    complaints: Option<JoinHandle<io::Result<String>>>,
}

/// Why a process did not finish.
pub(crate) enum Failure {
    Cancelled(Problem),
    /// Its own words, if it had any.
    Failed(String),
}

impl Process {
    pub(crate) fn start<'a>(
        program: &str,
        arguments: impl Iterator<Item = &'a OsStr>,
    ) -> io::Result<Self> {
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()?;
        let complaints = child.stderr.take().map(|pipe| thread::spawn(|| io::read_to_string(pipe)));
        Ok(Self { child, complaints })
    }

    /// Writes from another thread, since a write to a pipe that is not being read can't be called off.
    pub(crate) fn feed(
        &mut self,
        frame: Vec<u8>,
        mut go_on: impl FnMut() -> Result<(), Problem>,
    ) -> Result<(), Failure> {
        let (pipe, (hand_back, handed_back)) = (self.child.stdin.take(), channel());
        thread::spawn(move || {
            hand_back.send(pipe.and_then(|mut pipe| pipe.write_all(&frame).ok().map(|()| pipe)))
        });
        self.child.stdin = loop {
            match handed_back.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => go_on().map_err(Failure::Cancelled)?,
                pipe => break pipe.ok().flatten(),
            }
        };
        match self.child.stdin {
            Some(_) => Ok(()),
            None => self.wait(go_on).and(Err(Failure::Failed("it stopped taking frames".into()))),
        }
    }

    /// Ends its input, and checks how it ends.
    pub(crate) fn wait(
        &mut self,
        mut go_on: impl FnMut() -> Result<(), Problem>,
    ) -> Result<(), Failure> {
        self.child.stdin = None;
        let status = loop {
            go_on().map_err(Failure::Cancelled)?;
            match self.child.try_wait().map_err(|error| Failure::Failed(error.to_string()))? {
                Some(status) => break status,
                None => thread::sleep(POLL),
            }
        };
        let said = self.complaints.take().and_then(|reader| reader.join().ok()?.ok());
        // It must have been told to report only errors, so anything that it says is one, whatever its exit code.
        match said.as_deref().and_then(|said| said.lines().next()) {
            Some(complaint) => Err(Failure::Failed(complaint.to_owned())),
            None if status.success() => Ok(()),
            None => Err(Failure::Failed(status.to_string())),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
