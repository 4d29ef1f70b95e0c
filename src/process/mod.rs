//! All that differs between operating systems: signals, process groups, descriptors and confinement.

#[cfg(target_os = "linux")]
mod confine;

use std::fs::File;
use std::io;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};

#[cfg(target_os = "linux")]
pub use confine::{confine, missing_confinement};

#[cfg(not(target_os = "linux"))]
pub fn confine(_scratch: &std::path::Path) -> Result<(), String> {
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn missing_confinement() -> Option<&'static str> {
    Some("Landlock and seccomp")
}

/// The status that shells give to a process that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// Set by the first Ctrl-C or SIGTERM. A second Ctrl-C ends the process at once.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn listen() -> io::Result<Self> {
        let interrupt = Self::default();
        signal_hook::flag::register_conditional_shutdown(SIGINT, INTERRUPTED, interrupt.0.clone())?;
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, interrupt.0.clone())?;
        }
        Ok(interrupt)
    }

    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Keeps the terminal's Ctrl-C from a child, which has to live on while the results are written.
pub fn shield(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(command, 0x200);
}

/// Under `LC_ALL=C`, a JVM before 18 can open no path with an accent in it.
pub fn use_utf8_locale(command: &mut Command) {
    if cfg!(target_os = "linux") {
        command.env("LC_ALL", "C.UTF-8");
    }
}

/// Ends this process when `parent` is gone, whatever its other threads are doing.
#[cfg(unix)]
pub fn die_with(parent: u32) {
    std::thread::spawn(move || {
        while std::os::unix::process::parent_id() == parent {
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        // SAFETY: `_exit` takes no pointers. It skips the JVM's exit handlers, which could wait.
        unsafe { libc::_exit(1) }
    });
}

/// Elsewhere a worker ends when its pipe closes, or its watchdog gives up on a call.
#[cfg(not(unix))]
pub fn die_with(_parent: u32) {}

/// Moves standard input and output to private descriptors, and points standard output at standard error.
#[cfg(unix)]
pub fn take_standard_streams() -> io::Result<(File, File)> {
    use std::os::fd::AsFd;
    let taken = (io::stdin().as_fd().try_clone_to_owned()?.into(), io::stdout().as_fd().try_clone_to_owned()?.into());
    redirect(&File::open("/dev/null")?, libc::STDIN_FILENO)?;
    redirect(&io::stderr(), libc::STDOUT_FILENO)?;
    Ok(taken)
}

/// Discards whatever is written to standard output and standard error from now on.
#[cfg(unix)]
pub fn silence() -> io::Result<()> {
    let sink = File::options().write(true).open("/dev/null")?;
    redirect(&sink, libc::STDOUT_FILENO)?;
    redirect(&sink, libc::STDERR_FILENO)
}

#[cfg(unix)]
fn redirect(to: &impl std::os::fd::AsRawFd, standard: i32) -> io::Result<()> {
    // SAFETY: both descriptors are open, and the standard ones are never closed.
    if unsafe { libc::dup2(to.as_raw_fd(), standard) } < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Here the harness's own `System.in` and `System.out` are all that keeps the subject off the pipes.
#[cfg(windows)]
pub fn take_standard_streams() -> io::Result<(File, File)> {
    use std::os::windows::io::AsHandle;
    Ok((io::stdin().as_handle().try_clone_to_owned()?.into(), io::stdout().as_handle().try_clone_to_owned()?.into()))
}

#[cfg(windows)]
pub fn silence() -> io::Result<()> {
    Ok(())
}
