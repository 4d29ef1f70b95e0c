//! The supervisor's handle on one worker process.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use tempfile::TempDir;

use super::Launcher;
use super::progress::Progress;
use super::wire::{self, SUCCEEDED};
use crate::error::{Context, Result};
use crate::process;

const MONITOR_PERIOD: Duration = Duration::from_millis(250);

/// How a request ended without a reply. The worker is of no more use.
pub struct Death {
    /// The sequence or test in flight, and its statement.
    pub at: Option<(usize, usize)>,
    pub timed_out: bool,
    pub cause: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Surroundings {
    Usual,
    /// Almost no environment variables, and a working folder whose path has another length.
    Foreign,
    /// In the folder where the build runs the tests, whose files it can read but not change.
    InModule,
}

struct Watched {
    child: Mutex<Child>,
    progress: Progress,
    /// How many periods one statement or test may take; zero while nothing is asked.
    patience: AtomicU64,
}

pub struct Worker {
    watched: Arc<Watched>,
    requests: ChildStdin,
    replies: ChildStdout,
    folder: TempDir,
}

impl Worker {
    /// Returns at once: the JVM starts while the caller prepares its first request.
    pub(super) fn start(launcher: &Launcher, options: &[String], surroundings: Surroundings) -> Result<Self> {
        Self::spawn(launcher, options, surroundings).or_failure(|| "cannot start a worker".into())
    }

    fn spawn(launcher: &Launcher, options: &[String], surroundings: Surroundings) -> std::io::Result<Self> {
        let name = if surroundings == Surroundings::Foreign { "a worker elsewhere-" } else { "worker-" };
        let folder = tempfile::Builder::new().prefix(name).tempdir_in(launcher.folder.path())?;
        let scratch = scratch_in(folder.path());
        fs::create_dir(&scratch)?;
        let progress_file = folder.path().join("progress");
        let progress = Progress::open(&progress_file)?;
        let mut command = Command::new(process::own_binary()?);
        command.arg("worker").arg(std::process::id().to_string()).arg(launcher.jdk.library());
        command.arg(progress_file).arg(&scratch).arg(format!("-Djava.io.tmpdir={}", scratch.display()));
        command.args(launcher.options(options));
        command.current_dir(if surroundings == Surroundings::InModule { &launcher.module_folder } else { &scratch });
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(folder.path().join("log"))?);
        if surroundings == Surroundings::Foreign {
            command
                .env_clear()
                .envs(std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(process::is_vital)));
        }
        process::use_utf8_locale(&mut command);
        process::shield(&mut command);
        let mut child = command.spawn()?;
        let (requests, replies) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let watched = Arc::new(Watched { child: Mutex::new(child), progress, patience: AtomicU64::new(0) });
        let monitored = Arc::downgrade(&watched);
        std::thread::spawn(move || monitor(&monitored));
        Ok(Self { watched, requests, replies, folder })
    }

    pub(super) fn scratch(&self) -> PathBuf {
        scratch_in(self.folder.path())
    }

    /// Kills the worker if one statement or test takes longer than `patience`.
    pub(super) fn ask(&mut self, request: &[u8], patience: Duration) -> std::result::Result<Vec<u8>, Death> {
        let Watched { progress, patience: periods, .. } = &*self.watched;
        progress.begin_request();
        periods.store(patience.div_duration_f64(MONITOR_PERIOD) as u64, Ordering::Relaxed);
        let reply = wire::write_frame(&mut self.requests, SUCCEEDED, request)
            .and_then(|()| wire::read_frame(&mut self.replies));
        periods.store(0, Ordering::Relaxed);
        let cause = match reply {
            Ok((SUCCEEDED, reply)) => return Ok(reply),
            Ok((_, complaint)) => String::from_utf8_lossy(&complaint).into_owned(),
            Err(_) => {
                let log = fs::read(self.folder.path().join("log")).unwrap_or_default();
                format!("{} {}", self.watched.kill(), String::from_utf8_lossy(&log)).trim().to_owned()
            }
        };
        Err(Death {
            at: progress.item().map(|item| (item, progress.statement())),
            timed_out: progress.has_timed_out(),
            cause,
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.watched.kill();
    }
}

impl Watched {
    /// Returns how the process ended.
    fn kill(&self) -> String {
        let mut child = self.child.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let _ = child.kill();
        child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

fn scratch_in(folder: &Path) -> PathBuf {
    folder.join("scratch")
}

/// The last resort, for a JVM so stuck that its own watchdog does not run.
fn monitor(watched: &Weak<Watched>) {
    let (mut beat, mut still) = (0, 0);
    while let Some(watched) = watched.upgrade() {
        let patience = watched.patience.load(Ordering::Relaxed);
        let previous = std::mem::replace(&mut beat, watched.progress.beat());
        still = if patience > 0 && beat == previous { still + 1 } else { 0 };
        if still > patience {
            watched.progress.time_out();
            watched.kill();
        }
        drop(watched);
        std::thread::sleep(MONITOR_PERIOD);
    }
}
