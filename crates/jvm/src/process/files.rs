//! What file systems do in ways of their own.

use std::io;
use std::path::{Path, PathBuf};

/// The folder that a file is in. For a bare name, that is the current one.
pub fn folder_of(file: &Path) -> &Path {
    match file.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// Makes the folder if need be, and fails unless a file can be made in it. Permissions alone do not
/// tell.
pub fn make_writable_folder(folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    tempfile::tempfile_in(folder)?;
    Ok(())
}

/// Whether any user may put a file there, as in `/tmp`.
#[cfg(unix)]
pub fn is_shared_folder(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    const STICKY_AND_OPEN: u32 = 0o1002;
    folder
        .metadata()
        .is_ok_and(|found| found.mode() & STICKY_AND_OPEN == STICKY_AND_OPEN)
}

/// Any user may write to the top of a drive.
#[cfg(not(unix))]
pub fn is_shared_folder(folder: &Path) -> bool {
    folder.parent().is_none()
}

#[cfg(unix)]
pub fn link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
pub fn link(target: &Path, link: &Path) -> io::Result<()> {
    if target.is_dir() {
        std::os::windows::fs::symlink_dir(target, link)
    } else {
        std::fs::copy(target, link)?;
        Ok(())
    }
}

/// Swaps two files in one step. Not every file system can.
#[cfg(any(target_os = "linux", target_os = "macos"))]
pub fn exchange(first: &Path, second: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(
        CWD,
        first,
        CWD,
        second,
        RenameFlags::EXCHANGE,
    )?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn exchange(_first: &Path, _second: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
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
