//! The user's class path: what its entries mean, and the class files in them.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use base::error::{Context, Error, Result};
use base::text::{decode, read_at_most};
use java::api::{Class, ClassFiles, Fault, Name, Visibility};
use java::image::Image;
use jvm::jdk::{Jdk, Release};
use memmap2::Mmap;
use rustc_hash::FxHashMap;
use tracing::warn;
use zip::ZipArchive;

use super::Layout;
use super::module_path::ModulePath;

/// Real class files stay under a few megabytes.
const LARGEST_CLASS: u64 = 64 << 20;
const MOST_WARNINGS: usize = 10;
const VERSIONS: &str = "META-INF/versions/";

/// Expands a class path as `java -cp` does, but refuses an entry that is not there.
pub fn parse(class_path: &OsStr) -> Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for entry in std::env::split_paths(class_path).filter(|entry| !entry.as_os_str().is_empty()) {
        let missing = || format!("class path entry {}", entry.display());
        let absolute = std::path::absolute(&entry).or_input(missing)?;
        match absolute.parent().filter(|_| absolute.ends_with("*")) {
            Some(folder) => {
                let files = fs::read_dir(folder)
                    .or_input(missing)?
                    .filter_map(|file| Some(file.ok()?.path()));
                let is_jar = |file: &PathBuf| {
                    file.extension()
                        .is_some_and(|end| end.eq_ignore_ascii_case("jar"))
                };
                let start = entries.len();
                entries.extend(files.filter(is_jar));
                entries[start..].sort();
            }
            None => entries.push(
                fs::metadata(&absolute)
                    .map(|_| absolute)
                    .or_input(missing)?,
            ),
        }
    }
    if entries.is_empty() {
        return Err(Error::Input(format!(
            "the class path '{}' names no jar and no folder",
            class_path.display()
        )));
    }
    Ok(entries)
}

#[derive(Clone)]
struct Mapped(Arc<Mmap>);

impl AsRef<[u8]> for Mapped {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

type Jar = ZipArchive<Cursor<Mapped>>;

enum Place {
    File(PathBuf),
    InJar(Jar, usize),
}

pub struct Entry {
    pub path: PathBuf,
    pub classes: Vec<Name>,
    /// Signed, sealed or in a module of its own: no test can join its packages.
    pub is_closed: bool,
    /// False for what only tests have. The search does not look there for a way to build an
    /// argument.
    pub is_searched: bool,
    /// The packages that its module lets the tests use, if that is not all.
    exports: Option<Vec<String>>,
}

pub struct ClassPath {
    pub entries: Vec<Entry>,
    pub jdk_classes: Image,
    older_release: Option<Release>,
    /// With the position of the entry.
    places: FxHashMap<Name, (Place, usize)>,
    warnings: AtomicUsize,
    /// The classes that a run was asked to test, and cannot load.
    pub(super) left_out: Mutex<BTreeSet<Name>>,
}

impl ClassPath {
    /// All that a module's tests can be compiled against.
    pub fn open(layout: &Layout, jdk: &Jdk, modules: Option<&ModulePath>) -> Result<Self> {
        let mut class_path = Self {
            entries: Vec::new(),
            jdk_classes: Image::open(&jdk.home)?,
            older_release: layout
                .release
                .and_then(|release| Release::open(jdk, release)),
            places: FxHashMap::default(),
            warnings: AtomicUsize::new(0),
            left_out: Mutex::default(),
        };
        let (searched, others): (Vec<_>, Vec<_>) = layout
            .test_compile_path
            .iter()
            .partition(|path| layout.compile_path.contains(path));
        searched
            .into_iter()
            .try_for_each(|path| class_path.add(path, jdk.release))?;
        class_path
            .entries
            .iter_mut()
            .for_each(|entry| entry.is_searched = true);
        others
            .into_iter()
            .try_for_each(|path| class_path.add(path, jdk.release))?;
        for entry in &mut class_path.entries {
            entry.exports = modules
                .and_then(|modules| modules.exports.get(&entry.path))
                .cloned();
            entry.is_closed |= entry.exports.is_some();
        }
        Ok(class_path)
    }

    fn add(&mut self, path: &Path, release: u16) -> Result<()> {
        if self.entries.iter().any(|entry| entry.path == path) {
            return Ok(());
        }
        if path.is_dir() {
            let files = super::files_under(path, "class").into_iter();
            let named = files.filter_map(|file| {
                Some((
                    class_name(file.strip_prefix(path).ok()?.to_str()?)?,
                    Place::File(file),
                ))
            });
            self.register(path, named.collect(), false);
            return Ok(());
        }
        let unreadable = || format!("cannot read the jar {}", path.display());
        // SAFETY: a jar that is rewritten during the run gives wrong bytes, as it does to the JVM.
        let mapped = File::open(path)
            .and_then(|file| unsafe { Mmap::map(&file) })
            .or_input(unreadable)?;
        let jar = ZipArchive::new(Cursor::new(Mapped(Arc::new(mapped)))).or_input(unreadable)?;
        let manifest = manifest(&jar);
        let says = |key: &str| {
            manifest
                .lines()
                .filter_map(|line| line.strip_prefix(key))
                .map(str::trim)
                .collect::<Vec<_>>()
        };
        let is_multi_release = says("Multi-Release:").contains(&"true");
        let mut versions: Vec<(u16, Name, usize)> = (0..jar.len())
            .filter_map(|index| {
                let name = jar.name_for_index(index)?;
                let (version, name) = match name.strip_prefix(VERSIONS).filter(|_| is_multi_release)
                {
                    Some(rest) => rest
                        .split_once('/')
                        .and_then(|(version, name)| Some((version.parse().ok()?, name)))?,
                    None => (0, name),
                };
                Some((version, class_name(name)?, index)).filter(|_| version <= release)
            })
            .collect();
        versions.sort_by_key(|(version, name, _)| (*name, std::cmp::Reverse(*version)));
        let is_signed = jar
            .file_names()
            .any(|name| name.starts_with("META-INF/") && name.ends_with(".SF"));
        let places = versions
            .into_iter()
            .map(|(_, name, index)| (name, Place::InJar(jar.clone(), index)));
        self.register(
            path,
            places.collect(),
            is_signed || says("Sealed:").contains(&"true"),
        );
        // As for `java`, what a manifest lists and is not there does not matter.
        let listed = says("Class-Path:")
            .into_iter()
            .flat_map(str::split_whitespace);
        for listed in listed
            .map(|name| path.with_file_name(name.trim_start_matches("file:").replace("%20", " ")))
        {
            if let Ok(listed) = fs::canonicalize(listed) {
                self.add(&listed, release)?;
            }
        }
        Ok(())
    }

    /// The first place of a class wins.
    fn register(&mut self, path: &Path, places: Vec<(Name, Place)>, is_closed: bool) {
        let mut classes = Vec::new();
        for (name, place) in places {
            self.places.entry(name).or_insert_with(|| {
                classes.push(name);
                (place, self.entries.len())
            });
        }
        self.entries.push(Entry {
            path: path.to_owned(),
            classes,
            is_closed,
            is_searched: false,
            exports: None,
        });
    }

    pub fn entry_of(&self, class: Name) -> Option<&Entry> {
        self.places
            .get(&class)
            .map(|(_, entry)| &self.entries[*entry])
    }
}

fn class_name(file: &str) -> Option<Name> {
    let name = file.strip_suffix(".class")?;
    // Such as module-info, package-info, META-INF, and the `._Cart.class` of macOS.
    (!name.contains(['-', '.'])).then(|| name.replace(['/', '\\'], ".").as_str().into())
}

fn read_entry(jar: &Jar, index: usize) -> io::Result<Vec<u8>> {
    read_at_most(jar.clone().by_index(index)?, LARGEST_CLASS)
}

fn manifest(jar: &Jar) -> String {
    let index = jar.index_for_name("META-INF/MANIFEST.MF");
    unfolded(
        &index
            .and_then(|index| read_entry(jar, index).ok())
            .unwrap_or_default(),
    )
}

/// A manifest with its continuation lines joined.
pub(super) fn unfolded(manifest: &[u8]) -> String {
    decode(manifest, None).replace("\n ", "")
}

impl ClassFiles for ClassPath {
    fn read(&self, class: &str) -> std::result::Result<(Vec<u8>, bool), Fault> {
        if let Some(bytes) = self.jdk_classes.read(class) {
            return Ok((bytes, true));
        }
        let bytes = match &self.places.get(&Name::from(class)).ok_or(Fault::Missing)?.0 {
            Place::File(path) => {
                File::open(path).and_then(|file| read_at_most(file, LARGEST_CLASS))
            }
            Place::InJar(jar, index) => read_entry(jar, *index),
        };
        Ok((
            bytes.map_err(|error| Fault::Damaged(error.to_string()))?,
            false,
        ))
    }

    fn passed_over(&self, class: Name, fault: &Fault) {
        let Some(entry) = self.entry_of(class) else {
            return;
        };
        match self.warnings.fetch_add(1, Ordering::Relaxed) {
            ..MOST_WARNINGS => warn!("{}: {}", entry.path.display(), fault.describe(class)),
            MOST_WARNINGS => warn!("more class files cannot be used"),
            _ => {}
        }
    }

    fn names(&self) -> Vec<Name> {
        self.entries
            .iter()
            .filter(|entry| entry.is_searched)
            .flat_map(|entry| &entry.classes)
            .copied()
            .collect()
    }

    fn restrict(&self, class: &mut Class) {
        class.entry = self
            .places
            .get(&class.name)
            .filter(|_| !class.is_jdk)
            .map(|(_, position)| *position);
        if let Some(release) = self.older_release.as_ref().filter(|_| class.is_jdk) {
            class.keep_only(release.read(&class.name).as_deref());
        }
        let exports = self
            .entry_of(class.name)
            .and_then(|entry| entry.exports.as_ref());
        if exports.is_some_and(|exports| !exports.iter().any(|package| package == class.package()))
        {
            class.visibility = Visibility::Private;
        }
    }
}
