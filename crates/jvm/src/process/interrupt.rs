//! Ends the whole process on Ctrl-C, SIGTERM or SIGHUP, whatever it is doing.
//!
//! After a signal, each wait on a child ends that child and fails, and no new child starts. The
//! command then returns by its usual way for errors. If it does not, because it computes or waits
//! for input, a thread here ends the process. Either way the temporary files go, since they all lie
//! in the [`TemporaryFolders`].

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32, AtomicU64};
use std::time::{Duration, Instant};

use base::error::{Error, Result};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::TemporaryFolders;

const POLL: Duration = Duration::from_millis(20);
/// How long a command has to return by itself.
const TIME_TO_RETURN: Duration = Duration::from_secs(1);
/// How long children may go on working for a command that has called [`wind_up_on_interrupt`].
pub const GRACE: Duration = Duration::from_millis(3900);
/// Such a command has this much more to write its results.
const TIME_TO_WRITE: Duration = Duration::from_millis(600);
/// One key press can arrive twice: from the terminal, and handed on by a parent.
const ECHO: Duration = Duration::from_millis(200);

/// The first that has come, or zero.
static SIGNAL: AtomicI32 = AtomicI32::new(0);
static MILLIS_SINCE_SIGNAL: AtomicU64 = AtomicU64::new(0);
static CTRL_C_COUNT: AtomicU32 = AtomicU32::new(0);
static IGNORES_CTRL_C: AtomicBool = AtomicBool::new(false);
static WINDS_UP: AtomicBool = AtomicBool::new(false);

/// Call it once. The folders that it returns take all temporary files from then on.
pub fn listen_for_interrupt() -> io::Result<TemporaryFolders> {
    for signal in signals() {
        // SAFETY: the handler only uses atomics.
        unsafe { signal_hook::low_level::register(signal, move || note(signal)) }?;
    }
    let folders = TemporaryFolders::make();
    let paths = folders.paths();
    std::thread::Builder::new().spawn(move || end_in_time(&paths))?;
    Ok(folders)
}

#[cfg(unix)]
fn signals() -> Vec<i32> {
    // SAFETY: zeroes are a valid `sigaction`, and with a null action the call only reads the
    // current one.
    let is_under_nohup = unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    };
    if is_under_nohup {
        vec![SIGINT, SIGTERM]
    } else {
        vec![SIGINT, SIGTERM, libc::SIGHUP]
    }
}

#[cfg(not(unix))]
fn signals() -> Vec<i32> {
    vec![SIGINT, SIGTERM]
}

fn note(signal: i32) {
    if signal == SIGINT {
        CTRL_C_COUNT.fetch_add(1, SeqCst);
        if IGNORES_CTRL_C.load(SeqCst) {
            return;
        }
    }
    let _ = SIGNAL.compare_exchange(0, signal, SeqCst, SeqCst);
}

fn end_in_time(temporary_folders: &[PathBuf]) {
    let status = loop {
        match interrupted_status() {
            Some(status) => break status,
            None => std::thread::sleep(POLL),
        }
    };
    let start = Instant::now();
    let mut presses = ctrl_c_count();
    let mut skipped = Duration::ZERO;
    loop {
        let elapsed = start.elapsed();
        if elapsed < ECHO {
            presses = ctrl_c_count();
        } else if ctrl_c_count() > presses {
            skipped = skipped.max(GRACE.saturating_sub(elapsed));
        }
        MILLIS_SINCE_SIGNAL.store((elapsed + skipped).as_millis() as u64, SeqCst);
        let grace = if WINDS_UP.load(SeqCst) {
            GRACE + TIME_TO_WRITE
        } else {
            TIME_TO_RETURN
        };
        if is_past_grace(grace) {
            break;
        }
        std::thread::sleep(POLL);
    }
    for folder in temporary_folders {
        remove_busy_folder(folder);
    }
    signal_hook::low_level::exit(status.into());
}

/// Other threads may still be adding files.
fn remove_busy_folder(folder: &Path) {
    for _ in 0..5 {
        if std::fs::remove_dir_all(folder).is_ok() || !folder.exists() {
            return;
        }
    }
}

/// Gives the command [`GRACE`] after a signal, to save what it has.
pub fn wind_up_on_interrupt() {
    WINDS_UP.store(true, SeqCst);
}

pub(super) fn signal() -> Option<i32> {
    match SIGNAL.load(SeqCst) {
        0 => None,
        signal => Some(signal),
    }
}

/// What a shell reports for a process that this signal has ended.
pub fn interrupted_status() -> Option<u8> {
    signal().map(|signal| 128 + signal as u8)
}

pub fn is_interrupted() -> bool {
    signal().is_some()
}

/// Whether a signal has come at least so long ago. A second Ctrl-C uses up all of [`GRACE`].
pub fn is_past_grace(grace: Duration) -> bool {
    is_interrupted() && Duration::from_millis(MILLIS_SINCE_SIGNAL.load(SeqCst)) >= grace
}

/// Goes before a step that an interrupted run must not take.
pub fn check_interrupt() -> Result<()> {
    if is_interrupted() {
        Err(Error::Failure(interruption().to_string()))
    } else {
        Ok(())
    }
}

/// Not of the kind `Interrupted`, which callers take as a reason to try again.
pub fn interruption() -> io::Error {
    io::Error::other("the run was interrupted")
}

pub(super) fn ignore_ctrl_c(ignores: bool) {
    IGNORES_CTRL_C.store(ignores, SeqCst);
}

pub(super) fn ctrl_c_count() -> u32 {
    CTRL_C_COUNT.load(SeqCst)
}
