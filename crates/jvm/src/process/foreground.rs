//! Runs the user's program as a shell would: with the terminal, its signals and its exit status.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use signal_hook::consts::SIGINT;

use super::interrupt::{self, GRACE};

const POLL: Duration = Duration::from_millis(20);

/// While the program runs, Ctrl-C is meant for it alone. Any other signal is handed on, and ends
/// this process too.
pub fn run_in_foreground(command: &mut Command) -> io::Result<u8> {
    if interrupt::is_interrupted() {
        return Err(interrupt::interruption());
    }
    interrupt::wind_up_on_interrupt();
    interrupt::ignore_ctrl_c(true);
    let status = command.spawn().and_then(wait);
    interrupt::ignore_ctrl_c(false);
    status.map(as_shell_reports)
}

fn wait(mut child: Child) -> io::Result<ExitStatus> {
    let mut presses = 0;
    let mut is_handed_on = false;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        let earlier_presses = std::mem::replace(&mut presses, interrupt::ctrl_c_count());
        if presses > earlier_presses && !has_terminal() {
            send(&mut child, SIGINT);
        }
        if interrupt::is_past_grace(GRACE) {
            child.kill()?;
        } else if let Some(signal) = interrupt::signal()
            && !is_handed_on
        {
            send(&mut child, signal);
            is_handed_on = true;
        }
        std::thread::sleep(POLL);
    }
}

/// If so, the terminal sends its Ctrl-C to the program too.
#[cfg(unix)]
fn has_terminal() -> bool {
    use std::os::fd::AsRawFd;
    // SAFETY: neither call takes a pointer, and the descriptor is open.
    std::fs::File::open("/dev/tty")
        .is_ok_and(|tty| unsafe { libc::tcgetpgrp(tty.as_raw_fd()) == libc::getpgrp() })
}

#[cfg(not(unix))]
fn has_terminal() -> bool {
    true
}

#[cfg(unix)]
fn send(child: &mut Child, signal: i32) {
    // SAFETY: `kill` takes no pointers, and the child has not been waited for, so the id is still
    // its own.
    unsafe { libc::kill(child.id() as libc::pid_t, signal) };
}

#[cfg(not(unix))]
fn send(child: &mut Child, _signal: i32) {
    let _ = child.kill();
}

fn as_shell_reports(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal as u8;
    }
    status
        .code()
        .and_then(|code| u8::try_from(code).ok())
        .unwrap_or(u8::MAX)
}
