//! Writes files that a user may be saving at the same moment: all at once, and only over the bytes
//! that were read.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use base::error::{Context, Error, Result};
use jvm::process;
use tempfile::{NamedTempFile, TempPath};

const MOST_ATTEMPTS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub enum Written {
    Done,
    /// Somebody has saved, made or deleted the file since it was read. It is left as they have it.
    Overtaken,
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    contents(path).or_input(|| format!("cannot read {}", path.display()))
}

/// Turns `old` into `new`, where `None` stands for no file. Keeps permissions, and writes through a
/// link.
pub fn replace(path: &Path, old: Option<&[u8]>, new: Option<&[u8]>) -> Result<Written> {
    let attempt = || {
        if contents(path)?.as_deref() != old {
            return Ok(Written::Overtaken);
        }
        match (old, new) {
            (None, Some(new)) => create(path, new),
            (Some(old), None) => remove(path, old),
            (Some(old), Some(new)) if old != new => overwrite(&fs::canonicalize(path)?, old, new),
            _ => Ok(Written::Done),
        }
    };
    match attempt() {
        Err(error) if error.kind() == ErrorKind::NotFound && old.is_some() => {
            Ok(Written::Overtaken)
        }
        written => written.or_input(|| format!("cannot write {}", path.display())),
    }
}

/// Works the new bytes out from the present ones, and does so again if somebody has saved the file
/// meanwhile.
pub(crate) fn edit(
    path: &Path,
    mut change: impl FnMut(Option<&[u8]>) -> Result<Vec<u8>>,
) -> Result<()> {
    for _ in 0..MOST_ATTEMPTS {
        let old = read(path)?;
        let new = change(old.as_deref())?;
        if replace(path, old.as_deref(), Some(&new))? == Written::Done {
            return Ok(());
        }
    }
    Err(Error::Input(format!(
        "cannot write {}: another program keeps changing it",
        path.display()
    )))
}

fn contents(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

/// Beside the file, so that a rename puts it in place, and with the permissions of any new file.
fn staged(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new()
        .prefix(".callmemaybe-")
        .make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn create(path: &Path, new: &[u8]) -> io::Result<Written> {
    let folder = path.parent().unwrap_or(Path::new("."));
    // A link may lead to a file that is yet to be made.
    let path = fs::read_link(path).map_or(path.to_owned(), |target| folder.join(target));
    fs::create_dir_all(folder)?;
    match staged(&path, new)?.persist_noclobber(&path) {
        Ok(_) => Ok(Written::Done),
        Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(Written::Overtaken),
        Err(failure) => Err(failure.error),
    }
}

/// A look before the rename would miss a save in between, so what the rename has displaced is
/// looked at too.
fn overwrite(path: &Path, old: &[u8], new: &[u8]) -> io::Result<Written> {
    let file = staged(path, new)?;
    file.as_file()
        .set_permissions(fs::metadata(path)?.permissions())?;
    let aside = file.into_temp_path();
    if process::exchange(&aside, path).is_err() {
        if fs::read(path)? != old {
            return Ok(Written::Overtaken);
        }
        aside.persist(path)?;
        return Ok(Written::Done);
    }
    if holds(&aside, old) {
        return Ok(Written::Done);
    }
    // A still later save has replaced both.
    if holds(path, new) {
        put_back(aside, path)?;
    }
    Ok(Written::Overtaken)
}

fn remove(path: &Path, old: &[u8]) -> io::Result<Written> {
    let aside = staged(path, &[])?.into_temp_path();
    fs::rename(path, &aside)?;
    if holds(&aside, old) {
        return Ok(Written::Done);
    }
    if !path.exists() {
        put_back(aside, path)?;
    }
    Ok(Written::Overtaken)
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::read(path).is_ok_and(|found| found == bytes)
}

fn put_back(aside: TempPath, path: &Path) -> io::Result<()> {
    let aside = aside.keep()?;
    fs::rename(&aside, path).map_err(|error| {
        io::Error::other(format!("{error}; what you saved is in {}", aside.display()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const STATES: [Option<&[u8]>; 3] = [None, Some(b"read"), Some(b"saved")];

    #[test]
    fn writes_only_over_what_was_read() {
        for (present, old) in STATES
            .into_iter()
            .flat_map(|present| STATES.map(|old| (present, old)))
        {
            for new in [None, Some(&b"ours"[..])] {
                let folder = tempfile::tempdir().unwrap();
                let path = folder.path().join("file");
                if let Some(bytes) = present {
                    fs::write(&path, bytes).unwrap();
                }
                let (outcome, left) = if present == old {
                    (Written::Done, new)
                } else {
                    (Written::Overtaken, present)
                };
                assert_eq!(replace(&path, old, new).unwrap(), outcome);
                assert_eq!(read(&path).unwrap().as_deref(), left);
                assert_eq!(
                    fs::read_dir(folder.path()).unwrap().count(),
                    usize::from(left.is_some())
                );
            }
        }
    }

    #[test]
    fn a_save_just_after_the_look_survives() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "saved").unwrap();
        assert_eq!(create(&path, b"ours").unwrap(), Written::Overtaken);
        assert_eq!(
            overwrite(&path, b"read", b"ours").unwrap(),
            Written::Overtaken
        );
        assert_eq!(remove(&path, b"read").unwrap(), Written::Overtaken);
        assert_eq!(fs::read(&path).unwrap(), b"saved");
    }

    #[test]
    fn an_edit_starts_again_from_what_was_saved_meanwhile() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let append = |old: Option<&[u8]>| {
            fs::write(&path, "saved").unwrap();
            Ok([old.unwrap_or_default(), b", and ours"].concat())
        };
        edit(&path, append).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"saved, and ours");
    }
}
