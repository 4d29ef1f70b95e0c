//! Finds source files in folders and archives by name, and reads each at most once, when it is
//! needed.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use base::error::Result;
use base::text::{Decoded, ENCODING_ADVICE, count, encoding_named};
use encoding_rs::Encoding;
use rayon::prelude::*;
use tracing::{debug, warn};

use super::declarations::{self, Declarations};
use super::files::{self, Place};
use super::{Class, Unit, text};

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
        sources.set_release(0);
        Ok(sources)
    }

    fn add(&mut self, root: usize, path: &Path, is_listed: bool) -> Result<()> {
        let found = files::list(path)?;
        debug!(
            "{} holds {}",
            path.display(),
            count(found.len(), "Java file")
        );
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
        for file in &mut self.files[..self.listed] {
            file.encoding = encoding;
        }
    }

    /// Of a class in the sources of a multi-release jar, takes the version that a JVM of this release loads.
    pub fn set_release(&mut self, release: u16) {
        let mut order: Vec<usize> = (0..self.files.len()).collect();
        order.sort_by_key(|index| {
            let file = &self.files[*index];
            (file.root, file.version() > release, Reverse(file.version()))
        });
        self.by_stem.clear();
        for index in order {
            let stem = stem(&self.files[index].name).to_owned();
            self.by_stem.entry(stem).or_default().push(index);
        }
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
            let package = crate::api::package_of(name).replace('.', "/");
            let mut neighbours = self.files[..self.listed].iter().filter(|file| {
                let folder = file.folder();
                file.declarations.get().is_some()
                    || folder.ends_with(&package)
                    || package.ends_with(folder)
            });
            neighbours.find_map(|file| file.class(name))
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
        let text = base::text::decode(&file.place.bytes().ok()?, file.encoding);
        Some((file.name.clone(), text))
    }

    /// The file that holds a class, and one of its lines without the margins.
    pub fn line_of(&self, class: &str, line: u32) -> Option<(String, String)> {
        let (file, source) = self.text_of(class)?;
        let text = source.lines().nth((line as usize).checked_sub(1)?)?;
        Some((file, text.trim().to_owned()))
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

    /// The `package-info.java` beside `class`.
    pub fn package_of(&self, class: &Class) -> Option<&Unit> {
        let own = self.file_of(class)?;
        let mut files = self.named("package-info");
        let file = files.find(|file| file.root == own.root && file.folder() == own.folder())?;
        Some(&file.read().unit)
    }

    /// The annotations on the package of `class`, and then those on its module.
    pub fn surrounding_annotations(&self, class: &Class) -> [&[String]; 2] {
        let Some(own) = self.file_of(class) else {
            return [&[], &[]];
        };
        let modules = self
            .named("module-info")
            .filter(|file| file.root == own.root);
        let module = modules
            .filter(|file| Path::new(&own.name).starts_with(file.folder()))
            .max_by_key(|f| f.name.len());
        let units = [
            self.package_of(class),
            module.map(|file| &*file.read().unit),
        ];
        units.map(|unit| unit.map_or(&[][..], |unit| &unit.annotations))
    }
}

impl SourceFile {
    /// The release that it is for, or 0 for all.
    fn version(&self) -> u16 {
        let rest = self.name.strip_prefix("META-INF/versions/");
        rest.and_then(|rest| rest.split_once('/')?.0.parse().ok())
            .unwrap_or(0)
    }

    fn folder(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    fn class(&self, name: &str) -> Option<Arc<Class>> {
        self.read().class(name).cloned()
    }

    fn read(&self) -> &Declarations {
        self.declarations.get_or_init(|| self.parse())
    }

    /// A file that cannot be read gets one warning, and declares nothing.
    fn parse(&self) -> Declarations {
        let shown = match &self.place {
            Place::Disk(path) => path.to_string_lossy(),
            Place::Entry(..) => self.name.as_str().into(),
        };
        let bytes = self.place.bytes().unwrap_or_else(|error| {
            warn!("{shown}: skipped: {error}");
            Vec::new()
        });
        let mut source = Decoded::new(&bytes, self.encoding);
        source.text = text::unescape(source.text.replace('\0', " "));
        let mut found = declarations::read(&self.name, &source.text).unwrap_or_else(|error| {
            warn!("{shown}: skipped: {error}");
            Declarations::default()
        });
        // A stray byte in a name is a syntax error. One in a literal means nothing to the rules.
        if found.problem.is_some()
            && let Some(line) = text::undecodable_line(&source)
        {
            let problem = format!("this line cannot be decoded; {ENCODING_ADVICE}");
            found.problem = Some((line as u32, problem));
        }
        if self.is_listed
            && let Some((line, problem)) = &found.problem
        {
            warn!("{shown}:{line}: {problem}; rules near it may be missed");
        }
        found
    }
}

/// A file's name without its folders and its extension.
fn stem(name: &str) -> &str {
    name.rsplit('/')
        .next()
        .unwrap_or_default()
        .trim_end_matches(".java")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_multi_release_class_is_the_newest_that_the_jvm_would_load() {
        let folder = tempfile::tempdir().unwrap();
        for version in ["", "META-INF/versions/11/", "META-INF/versions/21/"] {
            let package = folder.path().join(format!("{version}p"));
            std::fs::create_dir_all(&package).unwrap();
            std::fs::write(package.join("A.java"), "package p; class A {}").unwrap();
        }
        let mut sources = Sources::open(&[folder.path().to_owned()], &[]).unwrap();
        for (release, file) in [(8, "p/A.java"), (17, "META-INF/versions/11/p/A.java")] {
            sources.set_release(release);
            assert_eq!(sources.text_of("p.A").unwrap().0, file);
        }
    }
}
