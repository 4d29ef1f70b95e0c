//! Runs the user's program as a shell would: with the terminal, its signals and its exit status.

use std::io;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

const POLL: Duration = Duration::from_millis(20);

/// Outlives a Ctrl-C, which the terminal sends to the program too, and hands a SIGTERM on to it.
/// Afterwards either signal ends this process again.
pub fn run_in_foreground(command: &mut Command) -> io::Result<u8> {
    let (has_ended, is_terminated) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(false)));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, has_ended.clone())?;
    }
    flag::register(SIGTERM, is_terminated.clone())?;
    let status = command.spawn().and_then(|mut child| {
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            if is_terminated.swap(false, Ordering::Relaxed) {
                terminate(&mut child);
            }
            std::thread::sleep(POLL);
        }
    });
    has_ended.store(true, Ordering::Relaxed);
    status.map(as_shell_reports)
}

#[cfg(unix)]
fn terminate(child: &mut std::process::Child) {
    // SAFETY: `kill` takes no pointers, and the child has not been waited for, so the id is still its own.
    unsafe { libc::kill(child.id() as libc::pid_t, SIGTERM) };
}

#[cfg(not(unix))]
fn terminate(child: &mut std::process::Child) {
    let _ = child.kill();
}

fn as_shell_reports(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal as u8;
    }
    status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(u8::MAX)
}
