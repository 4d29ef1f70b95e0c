//! All that differs between operating systems: signals, process groups, descriptors and
//! confinement.

mod activity;
mod child;
#[cfg(target_os = "linux")]
mod confine;
mod environment;
mod files;
mod foreground;
mod group;
mod interrupt;
mod panics;
mod temporary;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) use activity::{Activity, RunState, jvm_activity};
pub(crate) use child::QUESTION_LIMIT;
pub use child::{BUILD_LIMIT, output};
#[cfg(target_os = "linux")]
pub(crate) use confine::confine;
#[cfg(target_os = "linux")]
use confine::missing_confinement;
pub use environment::forget_variable;
pub use files::{exchange, folder_of, is_shared_folder, link, make_writable_folder};
pub use foreground::run_in_foreground;
pub(crate) use group::resume_group;
pub use group::{end_group, shield};
pub(crate) use interrupt::{GRACE, interruption, is_past_grace, wind_up_on_interrupt};
pub use interrupt::{check_interrupt, interrupted_status, is_interrupted, listen_for_interrupt};
pub use panics::catching_panics;
pub use temporary::TemporaryFolders;
pub(crate) use temporary::{folder_in_memory, limit_files};
use tracing::warn;

#[cfg(not(target_os = "linux"))]
pub(crate) fn confine(_scratch: &Path) -> Result<(), String> {
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn missing_confinement() -> Option<&'static str> {
    Some("Landlock and seccomp")
}

pub(crate) fn is_confined() -> bool {
    missing_confinement().is_none()
}

pub fn warn_if_unconfined() {
    if let Some(missing) = missing_confinement() {
        warn!(
            "this system lacks {missing}, so only hooks in the JDK keep the tested code \
             from files, the network and other processes"
        );
    }
}

pub(crate) fn jvm_library(java_home: &Path) -> PathBuf {
    let name = format!(
        "{}jvm{}",
        std::env::consts::DLL_PREFIX,
        std::env::consts::DLL_SUFFIX
    );
    java_home
        .join(if cfg!(windows) { "bin" } else { "lib" })
        .join("server")
        .join(name)
}

/// Windows looks for the libraries that `jvm.dll` needs beside the program and on the `PATH`. They
/// lie beside `java.exe`.
pub(crate) fn find_jdk_libraries(worker: &mut Command, java_home: &Path) {
    if cfg!(windows) {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = std::iter::once(java_home.join("bin")).chain(std::env::split_paths(&path));
        worker.envs(std::env::join_paths(folders).map(|path| ("PATH", path)));
    }
}

/// On Linux, a path that stays valid when the binary is upgraded during the run.
pub(crate) fn own_binary() -> io::Result<PathBuf> {
    Some(PathBuf::from("/proc/self/exe"))
        .filter(|path| cfg!(target_os = "linux") && path.exists())
        .map_or_else(std::env::current_exe, Ok)
}

/// Whether the dynamic linker, or Windows itself, needs this variable.
pub(crate) fn is_vital(variable: &str) -> bool {
    ["LD_", "DYLD_", "SYSTEMROOT"]
        .iter()
        .any(|start| variable.to_uppercase().starts_with(start))
}

/// Absolute and without links, and on Windows without the prefix that Java tools refuse.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let real = std::fs::canonicalize(path)?;
    let plain = real.to_str().and_then(without_verbatim_prefix);
    Ok(plain.map_or(real, PathBuf::from))
}

fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    Some(match rest.strip_prefix(r"UNC\") {
        Some(share) => format!(r"\\{share}"),
        None => rest.to_owned(),
    })
}

/// A build tool's wrapper, if the folder has one. An unpacked zip has lost its right to be
/// executed.
pub fn script_in(folder: &Path, name: &str) -> Option<Command> {
    let endings: &[&str] = if cfg!(windows) {
        &["cmd", "bat"]
    } else {
        &[""]
    };
    let script = endings
        .iter()
        .map(|end| folder.join(name).with_extension(end))
        .find(|script| script.is_file())?;
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&script.metadata().ok()?) & 0o100 == 0 {
        let mut shell = Command::new("sh");
        shell.arg(script);
        return Some(shell);
    }
    Some(Command::new(script))
}

/// Windows finds only an `.exe` by itself.
pub fn script_on_path(name: &str) -> Command {
    if !cfg!(windows) {
        return Command::new(name);
    }
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path)
        .filter(|folder| folder.is_absolute())
        .find_map(|folder| script_in(&folder, name));
    found.unwrap_or_else(|| Command::new(name))
}

/// Under `LC_ALL=C`, a JVM before 18 can open no path with an accent in it.
pub fn use_utf8_locale(command: &mut Command) {
    if cfg!(target_os = "linux") {
        command.env("LC_ALL", "C.UTF-8");
    }
}

/// Ends this process when `parent` is gone, whatever its other threads are doing.
#[cfg(unix)]
pub(crate) fn die_with(parent: u32) {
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
pub(crate) fn die_with(_parent: u32) {}

/// Moves standard input and output to private descriptors, and points standard output at standard
/// error.
#[cfg(unix)]
pub(crate) fn take_standard_streams() -> io::Result<(File, File)> {
    use std::os::fd::AsFd;
    let taken = (
        io::stdin().as_fd().try_clone_to_owned()?.into(),
        io::stdout().as_fd().try_clone_to_owned()?.into(),
    );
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
    if unsafe { libc::dup2(to.as_raw_fd(), standard) } < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

/// Here the harness's own `System.in` and `System.out` are all that keeps the subject off the
/// pipes.
#[cfg(windows)]
pub(crate) fn take_standard_streams() -> io::Result<(File, File)> {
    use std::os::windows::io::AsHandle;
    Ok((
        io::stdin().as_handle().try_clone_to_owned()?.into(),
        io::stdout().as_handle().try_clone_to_owned()?.into(),
    ))
}

#[cfg(windows)]
pub fn silence() -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drive_and_a_share_lose_their_prefix() {
        let plain = |path| without_verbatim_prefix(path).unwrap();
        assert_eq!(plain(r"\\?\C:\shop"), r"C:\shop");
        assert_eq!(plain(r"\\?\UNC\files\shop"), r"\\files\shop");
    }
}
