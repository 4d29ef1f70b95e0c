//! What is to be tested: the class path, the sources, and the classes that the user names.

mod class_path;
mod subjects;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use class_path::ClassPath;
pub use subjects::Subject;

use crate::api::Api;
use crate::error::{Error, Result};
use crate::jdk::Jdk;

const BUILD_FILES: &[&str] = &["pom.xml", "build.gradle", "build.gradle.kts"];

/// One class path with its sources. A project of several modules is several of these.
pub struct Module {
    pub class_path: Arc<ClassPath>,
    pub api: Api,
    /// Where the subjects' Javadoc is.
    pub sources: Vec<PathBuf>,
    /// The sources were compiled into the first entry of the class path.
    pub is_compiled_here: bool,
}

impl Module {
    /// A source `folder` is compiled into `work`.
    pub fn open(
        folder: Option<&Path>,
        class_path: Option<&OsStr>,
        sources: &[PathBuf],
        jdk: &Jdk,
        work: &Path,
    ) -> Result<Self> {
        let mut entries = class_path.map(class_path::parse).transpose()?.unwrap_or_default();
        let mut sources = sources.to_vec();
        if let Some(folder) = folder {
            let root = source_root(folder)?;
            let classes = work.join("classes");
            compile(&root, &entries, jdk, &classes)?;
            entries.insert(0, classes);
            sources.push(root);
        }
        let class_path = Arc::new(ClassPath::open(&entries, jdk)?);
        let api = Api::new(Box::new(class_path.clone()));
        Ok(Self { class_path, api, sources, is_compiled_here: folder.is_some() })
    }

    pub fn entries(&self) -> Vec<PathBuf> {
        self.class_path.entries.iter().map(|entry| entry.path.clone()).collect()
    }

    /// The sources jars that lie beside the class path's jars.
    pub fn companion_sources(&self) -> Vec<PathBuf> {
        let beside = |jar: PathBuf| Some(jar.with_file_name(format!("{}-sources.jar", jar.file_stem()?.to_str()?)));
        self.entries().into_iter().filter_map(beside).filter(|sources| sources.is_file()).collect()
    }
}

/// Where the output goes by default: in a build's own folder, where licence and format checks do not look.
pub fn default_out(folder: Option<&Path>) -> PathBuf {
    let build_file = |folder: &Path| BUILD_FILES.iter().position(|name| folder.join(name).is_file());
    match folder.and_then(|folder| Some((folder, build_file(folder)?))) {
        Some((folder, 0)) => folder.join("target/callmemaybe"),
        Some((folder, _)) => folder.join("build/callmemaybe"),
        None => "callmemaybe-out".into(),
    }
}

fn source_root(folder: &Path) -> Result<PathBuf> {
    if !folder.is_dir() {
        let hint = if folder.exists() { "is not a folder; name a jar with --classpath" } else { "does not exist" };
        return Err(Error::Input(format!("{} {hint}", folder.display())));
    }
    Ok(Some(folder.join("src/main/java")).filter(|main| main.is_dir()).unwrap_or_else(|| folder.to_owned()))
}

fn compile(root: &Path, class_path: &[PathBuf], jdk: &Jdk, out: &Path) -> Result<()> {
    let mut files = files_under(root, "java");
    files.retain(|file| !file.ends_with("module-info.java"));
    if files.is_empty() {
        return Err(Error::Input(format!(
            "{} holds no .java file; name a source folder, or compiled classes with --classpath",
            root.display()
        )));
    }
    let is_utf8 = |file: &PathBuf| fs::read(file).is_ok_and(|bytes| std::str::from_utf8(&bytes).is_ok());
    let encoding = if files.iter().all(is_utf8) { "UTF-8" } else { "ISO-8859-1" };
    match jdk.compile(&files, class_path, encoding, out)? {
        None => Ok(()),
        Some(errors) => Err(Error::Input(format!(
            "{} does not compile; if it needs libraries, name them with --classpath\n{errors}",
            root.display()
        ))),
    }
}

/// Sorted, and each once however many links lead to it. Hidden folders and our own output are passed over.
fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_output = entry.path().parent().is_some_and(|parent| parent.join(crate::report::STATE_FOLDER).is_dir())
            && crate::report::TEST_FOLDERS.iter().any(|name| entry.file_name() == *name);
        entry.depth() == 0 || !(is_output || entry.file_name().as_encoded_bytes().starts_with(b"."))
    };
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut seen = rustc_hash::FxHashSet::default();
    (walk.filter_entry(|entry| !entry.file_type().is_dir() || is_wanted(entry)).flatten())
        .filter(|entry| entry.file_type().is_file() && entry.path().extension().is_some_and(|end| end == extension))
        .map(walkdir::DirEntry::into_path)
        .filter(|file| seen.insert(fs::canonicalize(file).unwrap_or_else(|_| file.clone())))
        .collect()
}
