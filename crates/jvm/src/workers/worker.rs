//! The supervisor's handle on one worker process.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use base::error::{Context, Result};
use tempfile::TempDir;
use tracing::debug;

use super::Launcher;
use super::deadline::{Action, Deadline, Overrun, PERIOD};
use super::progress::Progress;
use super::wire::{self, SUCCEEDED};
use crate::process;

/// In a worker's folder, beside the scratch folder and so out of its reach.
const PROGRESS_FILE: &str = "progress";
const LOG_FILE: &str = "log";

/// How a request ended without a reply. The worker is of no more use.
pub struct Death {
    /// The sequence or test in flight, and its statement. There is none if the cause lies outside
    /// the worker.
    pub at: Option<(usize, usize)>,
    pub kind: DeathKind,
    pub cause: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum DeathKind {
    Crash,
    /// The harness's own code has thrown, as it does when it finds no memory.
    HarnessFailed,
    Overrun(Overrun),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Surroundings {
    Usual,
    /// With its files in memory, if the machine has room for that.
    InMemory,
    /// Almost no environment variables, and a working folder whose path has another length.
    Foreign,
    /// In the folder where the build runs the tests, whose files it can read but not change.
    InModule,
}

struct Watched {
    process: Mutex<Process>,
    progress: Progress,
    /// How long it goes on after the run is interrupted.
    grace: Duration,
}

struct Process {
    child: Child,
    has_ended: bool,
    was_resumed: bool,
    /// Of the request that is out.
    deadline: Option<Deadline>,
    /// Why the monitor has ended it.
    overrun: Option<Overrun>,
}

pub struct Worker {
    watched: Arc<Watched>,
    requests: ChildStdin,
    replies: ChildStdout,
    folder: TempDir,
}

impl Worker {
    /// Returns at once: the JVM starts while the caller prepares its first request.
    pub(super) fn start(
        launcher: &Launcher,
        options: &[&str],
        surroundings: Surroundings,
    ) -> Result<Self> {
        Self::start_with_grace(launcher, options, surroundings, launcher.grace)
    }

    pub(super) fn start_with_grace(
        launcher: &Launcher,
        options: &[&str],
        surroundings: Surroundings,
        grace: Duration,
    ) -> Result<Self> {
        Self::spawn(launcher, options, surroundings, grace)
            .or_failure(|| "cannot start a worker".into())
    }

    fn spawn(
        launcher: &Launcher,
        options: &[&str],
        surroundings: Surroundings,
        grace: Duration,
    ) -> std::io::Result<Self> {
        if process::is_past_grace(grace) {
            return Err(process::interruption());
        }
        let name = if surroundings == Surroundings::Foreign {
            "a worker elsewhere-"
        } else {
            "worker-"
        };
        let parent = match process::folder_in_memory() {
            Some(folder) if surroundings == Surroundings::InMemory => folder,
            _ => launcher.workers.path(),
        };
        let folder = tempfile::Builder::new().prefix(name).tempdir_in(parent)?;
        fs::create_dir(scratch_in(folder.path()))?;
        let progress = Progress::open(&folder.path().join(PROGRESS_FILE))?;
        let mut command = command(launcher, options, surroundings, folder.path())?;
        let mut child = command.spawn()?;
        debug!("worker {} has started", child.id());
        let (requests, replies) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .expect("both are piped");
        let process = Process {
            child,
            has_ended: false,
            was_resumed: false,
            deadline: None,
            overrun: None,
        };
        let watched = Arc::new(Watched {
            process: Mutex::new(process),
            progress,
            grace,
        });
        let monitored = Arc::downgrade(&watched);
        std::thread::spawn(move || monitor(&monitored));
        Ok(Self {
            watched,
            requests,
            replies,
            folder,
        })
    }

    pub(super) fn scratch(&self) -> PathBuf {
        scratch_in(self.folder.path())
    }

    pub(super) fn progress(&self) -> &Progress {
        &self.watched.progress
    }

    /// Kills the worker if one statement or test takes longer than `patience`, as a [`Deadline`]
    /// counts time.
    pub(super) fn ask(
        &mut self,
        request: &[u8],
        patience: Duration,
    ) -> std::result::Result<Vec<u8>, Death> {
        self.progress().begin_request();
        self.watched.process().begin_request(patience);
        let reply = wire::write_frame(&mut self.requests, SUCCEEDED, request)
            .and_then(|()| wire::read_frame(&mut self.replies));
        self.watched.process().deadline = None;
        match reply {
            Ok((SUCCEEDED, reply)) => Ok(reply),
            Ok((_, complaint)) => {
                let cause = String::from_utf8_lossy(&complaint).into_owned();
                Err(Death {
                    at: self.in_flight(),
                    kind: DeathKind::HarnessFailed,
                    cause,
                })
            }
            Err(_) => Err(self.death()),
        }
    }

    fn in_flight(&self) -> Option<(usize, usize)> {
        self.progress()
            .item()
            .map(|item| (item, self.progress().statement()))
    }

    fn death(&self) -> Death {
        let mut process = self.watched.process();
        let status = process.kill();
        debug!("worker {} has ended: {status}", process.child.id());
        let overrun = if self.progress().has_timed_out() {
            Some(Overrun::Timeout)
        } else {
            process.overrun
        };
        let Some(overrun) = overrun else {
            let log = fs::read(self.folder.path().join(LOG_FILE)).unwrap_or_default();
            let cause = format!(
                "{status} {}",
                without_options(&String::from_utf8_lossy(&log))
            )
            .trim()
            .to_owned();
            return Death {
                at: self.in_flight(),
                kind: DeathKind::Crash,
                cause,
            };
        };
        let (at, cause) = match overrun {
            Overrun::Timeout => (self.in_flight(), "it has not answered in time"),
            Overrun::FullHeap => (self.in_flight(), "its heap stays full"),
            Overrun::Stopped => (None, "a signal stops it again and again"),
            Overrun::Interrupted => (None, "the run was interrupted"),
        };
        Death {
            at,
            kind: DeathKind::Overrun(overrun),
            cause: cause.into(),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.watched.process().kill();
    }
}

impl Watched {
    fn process(&self) -> MutexGuard<'_, Process> {
        self.process.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn look(&self) {
        let process = &mut *self.process();
        let action = match &mut process.deadline {
            _ if process.has_ended => Action::Wait,
            _ if process::is_past_grace(self.grace) => Action::End(Overrun::Interrupted),
            Some(deadline) => deadline.look(
                self.progress.beat(),
                process::jvm_activity(process.child.id()),
            ),
            None => Action::Wait,
        };
        match action {
            Action::Wait => {}
            Action::Resume => {
                process.was_resumed = true;
                process::resume_group(&process.child);
            }
            Action::End(overrun) => {
                process.overrun = Some(overrun);
                process.kill();
            }
        }
    }
}

impl Process {
    fn begin_request(&mut self, patience: Duration) {
        self.deadline = Some(Deadline::new(patience, self.was_resumed));
    }

    /// Returns how the process ended.
    fn kill(&mut self) -> String {
        if !std::mem::replace(&mut self.has_ended, true) {
            process::end_group(&mut self.child);
        }
        self.child
            .wait()
            .map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

/// Starts this binary again, with the arguments that [`super::HostArgs`] reads.
fn command(
    launcher: &Launcher,
    options: &[&str],
    surroundings: Surroundings,
    folder: &Path,
) -> std::io::Result<Command> {
    let scratch = scratch_in(folder);
    let mut command = Command::new(process::own_binary()?);
    command
        .arg("worker")
        .arg(std::process::id().to_string())
        .arg(launcher.jdk.library());
    command.arg(folder.join(PROGRESS_FILE)).arg(&scratch);
    command.args(launcher.options(options));
    // It goes last, since the one that the user's tests have is out of a worker's reach.
    command.arg(format!("-Djava.io.tmpdir={}", scratch.display()));
    command.current_dir(if surroundings == Surroundings::InModule {
        &launcher.module_folder
    } else {
        &scratch
    });
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(File::create(folder.join(LOG_FILE))?);
    if surroundings == Surroundings::Foreign {
        command.env_clear().envs(
            std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(process::is_vital)),
        );
    }
    if surroundings == Surroundings::InMemory {
        process::limit_files(&mut command);
    }
    process::find_jdk_libraries(&mut command, &launcher.jdk.home);
    process::use_utf8_locale(&mut command);
    process::shield(&mut command);
    Ok(command)
}

/// A JVM repeats `JAVA_TOOL_OPTIONS` and its like as it starts. They may hold secrets, and a
/// death's cause goes into reports.
fn without_options(log: &str) -> String {
    log.lines()
        .filter(|line| !line.starts_with("Picked up "))
        .collect::<Vec<_>>()
        .join("\n")
}

fn scratch_in(folder: &Path) -> PathBuf {
    folder.join("scratch")
}

/// The JVM's own watchdog cannot run while the JVM is stuck. A kill from here also ends any wait on
/// the pipes.
fn monitor(watched: &Weak<Watched>) {
    while let Some(watched) = watched.upgrade() {
        watched.look();
        drop(watched);
        std::thread::sleep(PERIOD);
    }
}
