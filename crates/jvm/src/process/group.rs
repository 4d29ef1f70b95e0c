//! A child in a process group of its own, which can be signalled together with all that it has
//! started.

use std::process::{Child, Command};

/// Keeps the terminal's signals from a child, so that this process decides when it ends.
pub fn shield(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(command, 0x200);
}

/// Like [`shield`], for a program that is not ours. It has no terminal, so a prompt for a password
/// fails instead of waiting unseen. On Linux it is told to end when the thread that starts it is
/// gone, even if this process is killed.
pub(super) fn detach(command: &mut Command) {
    // SAFETY: neither call takes a pointer, and both are safe between fork and exec.
    #[cfg(unix)]
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::setsid();
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM as libc::c_ulong);
            Ok(())
        })
    };
    #[cfg(windows)]
    shield(command);
}

/// Ends a child that [`shield`] has started, and all that it has started in turn.
pub fn end_group(child: &mut Child) {
    #[cfg(unix)]
    signal_group(child, libc::SIGKILL);
    // To end `mvn.cmd` alone would leave its JVM running.
    #[cfg(windows)]
    let _ = Command::new("taskkill")
        .args(["/F", "/T", "/PID", &child.id().to_string()])
        .output();
    let _ = child.kill();
    let _ = child.wait();
}

/// Lets the group remove its lock files and temporary files before it ends.
pub(super) fn ask_group_to_end(_child: &Child) {
    #[cfg(unix)]
    signal_group(_child, libc::SIGTERM);
}

/// Undoes a SIGSTOP. It does nothing to a process that runs.
pub fn resume_group(_child: &Child) {
    #[cfg(unix)]
    signal_group(_child, libc::SIGCONT);
}

#[cfg(unix)]
fn signal_group(child: &Child, signal: i32) {
    if let Ok(group) = libc::pid_t::try_from(child.id()) {
        // SAFETY: `killpg` takes no pointers. No other group can get the number while this one has
        // a member.
        unsafe { libc::killpg(group, signal) };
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
