//! The folders that take all of a command's temporary files.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tempfile::TempDir;

const PREFIX: &str = "callmemaybe-";

static IN_MEMORY: OnceLock<PathBuf> = OnceLock::new();

/// They go when this is dropped.
pub struct TemporaryFolders(Vec<TempDir>);

impl TemporaryFolders {
    /// A command that needs no temporary file works without them. Any other fails later, and says why.
    pub(super) fn make() -> Self {
        let mut builder = tempfile::Builder::new();
        builder.prefix(PREFIX);
        let usual = builder.tempdir().ok();
        if let Some(folder) = &usual {
            let _ = tempfile::env::override_temp_dir(folder.path());
        }
        let in_memory = match memory_disk() {
            Some(disk) if std::env::var_os("TMPDIR").is_none() => builder.tempdir_in(disk).ok(),
            _ => None,
        };
        if let Some(folder) = &in_memory {
            IN_MEMORY.get_or_init(|| folder.path().to_owned());
        }
        Self(usual.into_iter().chain(in_memory).collect())
    }

    pub(super) fn paths(&self) -> Vec<PathBuf> {
        self.0.iter().map(|folder| folder.path().into()).collect()
    }
}

/// For files that come and go by the thousand, which is many times as fast there as on a disk.
pub(crate) fn folder_in_memory() -> Option<&'static Path> {
    IN_MEMORY.get().map(PathBuf::as_path)
}

/// A container's is often tiny, or refuses the native libraries that some jars unpack.
#[cfg(target_os = "linux")]
fn memory_disk() -> Option<&'static Path> {
    const LEAST_FREE: u64 = 2 << 30;
    let path = Path::new("/dev/shm");
    let disk = rustix::fs::statvfs(path).ok()?;
    let runs_code = !disk.f_flag.contains(rustix::fs::StatVfsMountFlags::NOEXEC);
    (runs_code && disk.f_bavail * disk.f_frsize >= LEAST_FREE).then_some(path)
}

#[cfg(not(target_os = "linux"))]
fn memory_disk() -> Option<&'static Path> {
    None
}

/// Makes a write beyond a size fail, so that the program's files cannot fill the memory.
#[cfg(unix)]
pub(crate) fn limit_files(command: &mut std::process::Command) {
    const LARGEST: libc::rlim_t = 256 << 20;
    let limit = libc::rlimit {
        rlim_cur: LARGEST,
        rlim_max: LARGEST,
    };
    // SAFETY: the call only reads `limit`, and is safe between fork and exec. It fails only if the
    // limit is lower already.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, move || {
            libc::setrlimit(libc::RLIMIT_FSIZE, &limit);
            Ok(())
        })
    };
}

#[cfg(not(unix))]
pub(crate) fn limit_files(_command: &mut std::process::Command) {}
