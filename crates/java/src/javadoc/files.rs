//! Lists the Java files in a folder or an archive.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use base::error::{Context, Error, Result};
use base::text::{LARGEST_SOURCE, read_at_most};
use tracing::warn;
use walkdir::WalkDir;
use zip::ZipArchive;

/// All of the JDK's sources together have about 250 MB.
const MAX_ARCHIVE_BYTES: u128 = 4 << 30;
const MAX_FOLDER_DEPTH: usize = 128;

type Archive = Arc<Mutex<ZipArchive<BufReader<File>>>>;

pub enum Place {
    Disk(PathBuf),
    Entry(Archive, usize),
}

impl Place {
    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        match self {
            Place::Disk(path) => read_at_most(File::open(path)?, LARGEST_SOURCE),
            Place::Entry(archive, index) => {
                let mut archive = archive.lock().expect("no holder panics");
                read_at_most(archive.by_index(*index)?, LARGEST_SOURCE)
            }
        }
    }
}

/// Each file with its path from `path`, which may also be a single file.
pub fn list(path: &Path) -> Result<Vec<(String, Place)>> {
    let metadata = fs::metadata(path).or_input(|| format!("cannot read {}", path.display()))?;
    if metadata.is_dir() {
        return Ok(folder(path));
    }
    if !is_java(&path.to_string_lossy()) {
        return archive(path);
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(vec![(name.into_owned(), Place::Disk(path.to_owned()))])
}

fn is_java(name: &str) -> bool {
    name.ends_with(".java")
}

fn folder(root: &Path) -> Vec<(String, Place)> {
    let walk = WalkDir::new(root)
        .follow_links(true)
        .max_depth(MAX_FOLDER_DEPTH)
        .sort_by_file_name()
        .into_iter();
    let visible = walk.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    });
    let mut files = Vec::new();
    for entry in visible {
        match entry {
            Ok(entry)
                if entry.file_type().is_file() && is_java(&entry.file_name().to_string_lossy()) =>
            {
                let parts = entry
                    .path()
                    .strip_prefix(root)
                    .unwrap_or(entry.path())
                    .iter();
                let name = parts
                    .map(|part| part.to_string_lossy())
                    .collect::<Vec<_>>()
                    .join("/");
                files.push((name, Place::Disk(entry.into_path())));
            }
            Ok(entry) if entry.depth() == MAX_FOLDER_DEPTH && entry.file_type().is_dir() => {
                warn!(
                    "{}: skipped: nested {MAX_FOLDER_DEPTH} folders deep",
                    entry.path().display()
                );
            }
            Err(error) if error.loop_ancestor().is_none() => warn!("skipped: {error}"),
            _ => {}
        }
    }
    files
}

fn archive(path: &Path) -> Result<Vec<(String, Place)>> {
    let file = File::open(path).or_input(|| format!("cannot read {}", path.display()))?;
    let archive = ZipArchive::new(BufReader::new(file)).or_input(|| {
        format!(
            "{} is not a folder, a .java file or a readable jar or zip",
            path.display()
        )
    })?;
    if archive
        .decompressed_size()
        .is_some_and(|size| size > MAX_ARCHIVE_BYTES)
    {
        let limit = MAX_ARCHIVE_BYTES >> 30;
        return Err(Error::Input(format!(
            "{} expands to more than the limit of {limit} GiB",
            path.display()
        )));
    }
    let entries =
        (0..archive.len()).filter_map(|index| Some((archive.name_for_index(index)?, index)));
    let sources = entries.filter(|(name, _)| is_java(name) && !name.starts_with("__MACOSX/"));
    let mut names: Vec<_> = sources
        .map(|(name, index)| (name.replace('\\', "/"), index))
        .collect();
    // A multi-release jar's base version comes before its variants.
    names.sort_by(|(a, _), (b, _)| {
        (a.starts_with("META-INF/"), a).cmp(&(b.starts_with("META-INF/"), b))
    });
    let archive = Arc::new(Mutex::new(archive));
    Ok(names
        .into_iter()
        .map(|(name, index)| (name, Place::Entry(archive.clone(), index)))
        .collect())
}
