//! Finds source files in folders and archives by name, and reads each at most once, when it is
//! needed.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use base::error::{Context, Error, Result};
use base::text::{Decoded, ENCODING_ADVICE, LARGEST_SOURCE, encoding_named, read_at_most};
use encoding_rs::Encoding;
use rayon::prelude::*;
use tracing::warn;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::declarations::{self, Declarations};
use super::{Class, text};

/// All of the JDK's sources together have about 250 MB.
const MAX_ARCHIVE_BYTES: u128 = 4 << 30;
const MAX_FOLDER_DEPTH: usize = 128;

type Archive = Arc<Mutex<ZipArchive<BufReader<File>>>>;

enum Place {
    Disk(PathBuf),
    Entry(Archive, usize),
}

struct SourceFile {
    /// The path from the folder or archive that holds it.
    name: String,
    /// Which of the given paths holds it.
    root: usize,
    is_listed: bool,
    place: Place,
    encoding: Option<&'static Encoding>,
    declarations: OnceLock<Declarations>,
}

pub struct Sources {
    /// The files of the given paths, and then those of the fallback.
    files: Vec<SourceFile>,
    listed: usize,
    /// Positions in `files`, by the file's name without folders and extension.
    by_stem: HashMap<String, Vec<usize>>,
}

impl Sources {
    /// Indexes file names only. The classes in `fallback` can be looked up, but are not listed.
    pub fn open(paths: &[PathBuf], fallback: &[PathBuf]) -> Result<Sources> {
        let mut sources = Sources {
            files: Vec::new(),
            listed: 0,
            by_stem: HashMap::new(),
        };
        for (root, path) in paths.iter().enumerate() {
            sources.add(root, path, true)?;
        }
        sources.listed = sources.files.len();
        for (index, path) in fallback
            .iter()
            .enumerate()
            .filter(|(_, path)| !paths.contains(path))
        {
            if let Err(error) = sources.add(paths.len() + index, path, false) {
                warn!("{error}");
            }
        }
        for (index, file) in sources.files.iter().enumerate() {
            sources
                .by_stem
                .entry(stem(&file.name).to_owned())
                .or_default()
                .push(index);
        }
        Ok(sources)
    }

    fn add(&mut self, root: usize, path: &Path, is_listed: bool) -> Result<()> {
        let metadata = fs::metadata(path).or_input(|| format!("cannot read {}", path.display()))?;
        let found = if metadata.is_dir() {
            folder(path)
        } else if is_java(&path.to_string_lossy()) {
            vec![(
                path.file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned(),
                Place::Disk(path.to_owned()),
            )]
        } else {
            archive(path)?
        };
        let file = |(name, place)| SourceFile {
            name,
            root,
            is_listed,
            place,
            encoding: None,
            declarations: OnceLock::new(),
        };
        self.files.extend(found.into_iter().map(file));
        Ok(())
    }

    /// Takes the name of the listed files' encoding.
    pub fn set_encoding(&mut self, label: Option<&str>) {
        let encoding = label.and_then(encoding_named);
        self.files[..self.listed]
            .iter_mut()
            .for_each(|file| file.encoding = encoding);
    }

    /// The binary names of the listed classes, sorted. This reads every listed file.
    pub fn class_names(&self) -> Vec<String> {
        let classes = self.files[..self.listed]
            .par_iter()
            .flat_map_iter(|file| &file.read().classes);
        let mut names: Vec<String> = classes.map(|class| class.name.clone()).collect();
        names.sort();
        names.dedup();
        names
    }

    /// Whether the given paths hold no Java file at all.
    pub fn is_empty(&self) -> bool {
        self.listed == 0
    }

    /// Whether a class that [`Sources::class`] has found stands in the given paths, and not in the
    /// fallback.
    pub fn lists(&self, name: &str) -> bool {
        self.files[..self.listed]
            .iter()
            .any(|file| file.declarations.get().is_some() && file.class(name).is_some())
    }

    /// The class with this binary name. Where several files declare it, the first counts.
    pub fn class(&self, name: &str) -> Option<Arc<Class>> {
        self.class_by_file_name(name).or_else(|| {
            // A class that is not public may stand in another class's file.
            let package = name
                .rsplit_once('.')
                .map_or("", |(package, _)| package)
                .replace('.', "/");
            let neighbours = self.files[..self.listed].iter().filter(|file| {
                let folder = file.folder();
                file.declarations.get().is_some()
                    || folder.ends_with(&package)
                    || package.ends_with(folder)
            });
            neighbours.filter_map(|file| file.class(name)).next()
        })
    }

    /// Like [`Sources::class`], for a name that may well not exist: it looks only where Java's
    /// conventions point.
    fn class_by_file_name(&self, name: &str) -> Option<Arc<Class>> {
        let (package, simple) = name.rsplit_once('.').unwrap_or(("", name));
        let stem = simple.split_once('$').map_or(simple, |(outer, _)| outer);
        let package = package.replace('.', "/");
        self.named(stem)
            .filter(|file| file.is_listed || file.folder().ends_with(&package))
            .find_map(|file| file.class(name))
    }

    /// Like [`Sources::class_by_file_name`], and it also looks in the file of `user`.
    pub(super) fn class_seen_from(&self, user: &Class, name: &str) -> Option<Arc<Class>> {
        self.file_of(user)
            .and_then(|file| file.class(name))
            .or_else(|| self.class_by_file_name(name))
    }

    /// The name and the text of the file that holds a class, be it local or anonymous.
    pub fn text_of(&self, class: &str) -> Option<(String, String)> {
        let outermost = class.split_once('$').map_or(class, |(outer, _)| outer);
        let file = self.file_of(&*self.class(class).or_else(|| self.class(outermost))?)?;
        Some((
            file.name.clone(),
            base::text::decode(&file.bytes().ok()?, file.encoding),
        ))
    }

    /// The file that holds a class, and one of its lines without the margins.
    pub fn line_of(&self, class: &str, line: u32) -> Option<(String, String)> {
        let (file, source) = self.text_of(class)?;
        Some((
            file,
            source
                .lines()
                .nth((line as usize).checked_sub(1)?)?
                .trim()
                .to_owned(),
        ))
    }

    fn named(&self, stem: &str) -> impl Iterator<Item = &SourceFile> {
        self.by_stem
            .get(stem)
            .into_iter()
            .flatten()
            .map(|&index| &self.files[index])
    }

    fn file_of(&self, class: &Class) -> Option<&SourceFile> {
        let declares = |file: &&SourceFile| {
            file.declarations
                .get()
                .is_some_and(|read| Arc::ptr_eq(&read.unit, &class.unit))
        };
        self.named(stem(&class.unit.file)).find(declares)
    }

    /// The annotations on the package of `class`, and then those on its module.
    pub fn surrounding_annotations(&self, class: &Class) -> [&[String]; 2] {
        let Some(own) = self.file_of(class) else {
            return [&[], &[]];
        };
        let package = self
            .named("package-info")
            .find(|file| file.root == own.root && file.folder() == own.folder());
        let modules = self
            .named("module-info")
            .filter(|file| file.root == own.root);
        let module = modules
            .filter(|file| Path::new(&own.name).starts_with(file.folder()))
            .max_by_key(|f| f.name.len());
        [package, module].map(|file| file.map_or(&[][..], |file| &file.read().unit.annotations))
    }
}

impl SourceFile {
    fn folder(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    fn class(&self, name: &str) -> Option<Arc<Class>> {
        self.read().class(name).cloned()
    }

    /// A file that cannot be read gets one warning, and declares nothing.
    fn read(&self) -> &Declarations {
        self.declarations.get_or_init(|| {
            let shown = match &self.place {
                Place::Disk(path) => path.to_string_lossy(),
                Place::Entry(..) => self.name.as_str().into(),
            };
            let bytes = self
                .bytes()
                .inspect_err(|error| warn!("{shown}: skipped: {error}"));
            let source = Decoded::new(&bytes.unwrap_or_default(), self.encoding);
            let has_stray_bytes = source.has_stray_bytes;
            let source = Decoded {
                text: text::unescape(source.text.replace('\0', " ")),
                has_stray_bytes,
            };
            let found = declarations::read(&self.name, &source.text);
            let mut found = found
                .inspect_err(|error| warn!("{shown}: skipped: {error}"))
                .unwrap_or_default();
            // A stray byte in a name is a syntax error. One in a literal means nothing to the
            // rules.
            if found.problem.is_some()
                && let Some(line) = text::undecodable_line(&source)
            {
                found.problem = Some((
                    line as u32,
                    format!("this line cannot be decoded; {ENCODING_ADVICE}"),
                ));
            }
            if let Some((line, problem)) = found.problem.as_ref().filter(|_| self.is_listed) {
                warn!("{shown}:{line}: {problem}; rules near it may be missed");
            }
            found
        })
    }

    fn bytes(&self) -> io::Result<Vec<u8>> {
        match &self.place {
            Place::Disk(path) => read_at_most(File::open(path)?, LARGEST_SOURCE),
            Place::Entry(archive, index) => read_at_most(
                archive.lock().expect("no holder panics").by_index(*index)?,
                LARGEST_SOURCE,
            ),
        }
    }
}

/// A file's name without its folders and its extension.
fn stem(name: &str) -> &str {
    name.rsplit('/')
        .next()
        .unwrap_or_default()
        .trim_end_matches(".java")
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
