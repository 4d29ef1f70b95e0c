//! The user's class path: what its entries mean, and the class files in them.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use base::error::{Context, Error, Result};
use base::text::read_at_most;
use java::api::{Class, ClassFiles, Fault, Name, Visibility};
use java::image::Image;
use jvm::jdk::{Jdk, Release};
use memmap2::Mmap;
use rustc_hash::FxHashMap;
use tracing::warn;
use zip::ZipArchive;

use super::module_path::ModulePath;
use super::{Layout, Manifest, files_under};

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
        match absolute.parent() {
            Some(folder) if absolute.ends_with("*") => {
                entries.extend(jars_in(folder).or_input(missing)?)
            }
            _ => {
                fs::metadata(&absolute).or_input(missing)?;
                entries.push(absolute);
            }
        }
    }
    // The first is what is tested by default, so a mistake there is not passed over.
    let others = entries.split_off(entries.len().min(1));
    entries.extend(others.into_iter().filter(|it| may_hold_classes(it)));
    if entries.is_empty() {
        return Err(Error::Input(format!(
            "the class path '{}' names no jar and no folder",
            class_path.display()
        )));
    }
    Ok(entries)
}

/// `java` passes over a file that is no archive. One that is named as a jar is damaged, and reported.
pub fn may_hold_classes(entry: &Path) -> bool {
    entry.is_dir() || entry.exists() && (is_jar(entry) || crate::jar::open(entry).is_ok())
}

fn is_jar(file: &Path) -> bool {
    let extension = file.extension();
    extension.is_some_and(|end| end.eq_ignore_ascii_case("jar"))
}

fn jars_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let files = fs::read_dir(folder)?.flatten().map(|file| file.path());
    let mut jars: Vec<PathBuf> = files.filter(|it| is_jar(it)).collect();
    jars.sort();
    Ok(jars)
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
    /// Just these jars and folders.
    pub(crate) fn of_entries(entries: &[PathBuf], jdk: &Jdk) -> Result<Self> {
        Self::open(&Layout::of_class_path(entries.to_vec()), jdk, None)
    }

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
        for path in searched {
            class_path.add(path, jdk.release)?;
        }
        for entry in &mut class_path.entries {
            entry.is_searched = true;
        }
        for path in others {
            class_path.add(path, jdk.release)?;
        }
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
        if !path.is_dir() {
            return self.add_jar(path, release);
        }
        let files = class_files_under(path).into_iter();
        let places = files.map(|(name, file)| (name, Place::File(file)));
        self.register(path, places.collect(), false);
        Ok(())
    }

    fn add_jar(&mut self, path: &Path, release: u16) -> Result<()> {
        let unreadable = || format!("cannot read the jar {}", path.display());
        // SAFETY: a jar that is rewritten during the run gives wrong bytes, as it does to the JVM.
        let mapped = File::open(path)
            .and_then(|file| unsafe { Mmap::map(&file) })
            .or_input(unreadable)?;
        let mut jar =
            ZipArchive::new(Cursor::new(Mapped(Arc::new(mapped)))).or_input(unreadable)?;
        let manifest = Manifest::of(&mut jar);
        let places = places_in(&jar, manifest.is_true("Multi-Release"), release);
        let is_signed = jar
            .file_names()
            .any(|name| name.starts_with("META-INF/") && name.ends_with(".SF"));
        self.register(path, places, is_signed || manifest.is_true("Sealed"));
        for listed in manifest.class_path(path) {
            // As for `java`, what a manifest lists does not matter if it is missing or no archive.
            if let Ok(listed) = jvm::process::real_path(&listed)
                && may_hold_classes(&listed)
            {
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

    /// Whether new tests may use the class. The JDK's have no entry.
    pub fn is_searched(&self, class: Name) -> bool {
        self.entry_of(class).is_none_or(|entry| entry.is_searched)
    }

    pub fn entry_of(&self, class: Name) -> Option<&Entry> {
        self.places
            .get(&class)
            .map(|(_, entry)| &self.entries[*entry])
    }
}

/// The classes in a folder of the class path, each with its file.
pub fn class_files_under(folder: &Path) -> Vec<(Name, PathBuf)> {
    let named = |file: PathBuf| {
        let name = class_name(file.strip_prefix(folder).ok()?.to_str()?)?;
        Some((name, file))
    };
    let files = files_under(folder, "class").into_iter();
    files.filter_map(named).collect()
}

fn class_name(file: &str) -> Option<Name> {
    let name = file.strip_suffix(".class")?;
    // Such as module-info, package-info, META-INF, and the `._Cart.class` of macOS.
    (!name.contains(['-', '.'])).then(|| name.replace(['/', '\\'], ".").as_str().into())
}

fn read_entry(jar: &Jar, index: usize) -> io::Result<Vec<u8>> {
    read_at_most(jar.clone().by_index(index)?, LARGEST_CLASS)
}

/// By name, and for one name the newest version first. Versions after `release` are left out.
fn places_in(jar: &Jar, is_multi_release: bool, release: u16) -> Vec<(Name, Place)> {
    let class_at = |index: usize| {
        let path = jar.name_for_index(index)?;
        let (version, file) = match path.strip_prefix(VERSIONS) {
            Some(rest) if is_multi_release => rest.split_once('/')?,
            _ => ("0", path),
        };
        Some((class_name(file)?, version.parse().ok()?, index))
    };
    let mut classes: Vec<(Name, u16, usize)> = (0..jar.len()).filter_map(class_at).collect();
    classes.retain(|(_, version, _)| *version <= release);
    classes.sort_by_key(|(name, version, _)| (*name, Reverse(*version)));
    classes
        .into_iter()
        .map(|(name, _, index)| (name, Place::InJar(jar.clone(), index)))
        .collect()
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
        let bytes = bytes.map_err(|error| Fault::Damaged(error.to_string()))?;
        Ok((bytes, false))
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

    fn names_beside(&self, class: Name) -> Vec<Name> {
        let entry = self.entry_of(class);
        entry.map(|entry| entry.classes.clone()).unwrap_or_default()
    }

    fn restrict(&self, class: &mut Class) {
        if class.is_jdk {
            class.entry = None;
            if let Some(release) = &self.older_release {
                class.keep_only(release.read(&class.name).as_deref());
            }
        } else {
            class.entry = self.places.get(&class.name).map(|(_, position)| *position);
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

#[cfg(test)]
mod tests {
    use std::io::Write;

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    #[test]
    fn a_plain_file_that_a_manifest_lists_is_passed_over() {
        let folder = tempfile::tempdir().unwrap();
        let top = jvm::process::real_path(folder.path()).unwrap();
        fs::write(top.join("log.properties"), "level=all").unwrap();
        fs::create_dir(top.join("more")).unwrap();
        let mut jar = ZipWriter::new(File::create(top.join("app.jar")).unwrap());
        jar.start_file("META-INF/MANIFEST.MF", SimpleFileOptions::default())
            .unwrap();
        jar.write_all(b"Class-Path: log.properties gone.jar more/\n")
            .unwrap();
        jar.finish().unwrap();

        let jdk = Jdk::find(None).unwrap();
        let class_path = ClassPath::of_entries(&[top.join("app.jar")], &jdk).unwrap();
        let paths: Vec<PathBuf> = class_path.entries.into_iter().map(|it| it.path).collect();
        assert_eq!(paths, [top.join("app.jar"), top.join("more")]);
    }
}
