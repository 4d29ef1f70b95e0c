//! Where programs and libraries are, and what they need of their environment.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn jvm_library(java_home: &Path) -> PathBuf {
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
pub fn find_jdk_libraries(worker: &mut Command, java_home: &Path) {
    if cfg!(windows) {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = std::iter::once(java_home.join("bin")).chain(std::env::split_paths(&path));
        worker.envs(std::env::join_paths(folders).map(|path| ("PATH", path)));
    }
}

/// On Linux, a path that stays valid when the binary is upgraded during the run.
pub fn own_binary() -> io::Result<PathBuf> {
    let link = Path::new("/proc/self/exe");
    if cfg!(target_os = "linux") && link.exists() {
        return Ok(link.to_owned());
    }
    std::env::current_exe()
}

/// Whether the dynamic linker, or Windows itself, needs this variable.
pub fn is_vital(variable: &str) -> bool {
    ["LD_", "DYLD_", "SYSTEMROOT"]
        .iter()
        .any(|start| variable.to_uppercase().starts_with(start))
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
