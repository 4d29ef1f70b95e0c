//! The tests that a project or a user already has: their sources and their classes.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use base::text::{Decoded, LARGEST_SOURCE, encoding_named, read_at_most};
use java::api::Name;
use junit::emit::Junit;
use junit::reader::{TestSources, Unit};
use jvm::jars;
use rayon::prelude::*;
use tracing::warn;

use crate::build::{Compiled, LooseSources, Module, TestNames, files_under};

const LARGEST_RESOURCE: u64 = 32 * 1024;
const MOST_RESOURCES: usize = 200;

/// The `.java` files that the paths name or hold. It is an error if there is none.
pub fn java_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let is_folder = fs::metadata(path)
            .or_input(|| format!("cannot read {}", path.display()))?
            .is_dir();
        let found = if is_folder {
            files_under(path, "java")
        } else {
            vec![path.clone()]
        };
        if found.is_empty()
            || found
                .iter()
                .any(|file| file.extension().is_none_or(|end| end != "java"))
        {
            return Err(Error::Input(format!(
                "{} is no .java file, and holds none",
                path.display()
            )));
        }
        files.extend(found);
    }
    Ok(files)
}

/// A file that is past the limit on size is left out, with a warning.
pub fn parse(files: &[PathBuf], encoding: Option<&str>) -> Result<Vec<Unit>> {
    let here = std::env::current_dir().unwrap_or_default();
    let encoding = encoding.and_then(encoding_named);
    let unit = |file: &PathBuf| {
        let name = file
            .strip_prefix(&here)
            .or(file.strip_prefix("."))
            .unwrap_or(file)
            .display()
            .to_string();
        let bytes = match File::open(file).and_then(|file| read_at_most(file, LARGEST_SOURCE)) {
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                warn!("{name}: skipped: {error}");
                return Ok(None);
            }
            read => read.or_input(|| format!("cannot read {}", file.display()))?,
        };
        let source = Decoded::new(&bytes, encoding);
        let mut unit = Unit::parse(name, source.text);
        unit.has_stray_bytes = source.has_stray_bytes;
        if let Some(why) = &unit.unparsed {
            warn!("{}: skipped: {why}", unit.file);
        }
        Ok(Some(unit))
    };
    files
        .par_iter()
        .map(unit)
        .filter_map(Result::transpose)
        .collect()
}

pub fn of_module(module: &Module) -> Result<TestSources> {
    let files = module.layout.written_files(&module.layout.test_sources);
    Ok(TestSources::new(parse(
        &files,
        module.layout.encoding.as_deref(),
    )?))
}

/// The names of the small files in the module's `resources` folders for tests.
pub fn resources(module: &Module) -> Vec<String> {
    let mut names = Vec::new();
    for sources in &module.layout.test_sources {
        let root = sources.with_file_name("resources");
        for entry in walkdir::WalkDir::new(&root)
            .sort_by_file_name()
            .into_iter()
            .flatten()
        {
            let is_small = entry
                .metadata()
                .is_ok_and(|file| file.is_file() && file.len() <= LARGEST_RESOURCE);
            if is_small
                && let Ok(path) = entry.path().strip_prefix(&root)
                && let Some(name) = path.to_str()
            {
                names.push(name.replace('\\', "/"));
            }
        }
    }
    names.truncate(MOST_RESOURCES);
    names
}

/// Compiles tests that no build knows, with the helpers that they need from beside them.
pub fn compile(module: &Module, units: &[Unit], work: &Path) -> Result<Module> {
    let mut roots: Vec<PathBuf> = units.iter().filter_map(Unit::root).collect();
    roots.sort();
    roots.dedup();
    let junit = missing_junit(module, work)?;
    let sources = LooseSources::Files {
        files: units.iter().map(|unit| PathBuf::from(&unit.file)).collect(),
        libraries: [&junit[..], &roots].concat(),
    };
    let classes = match module.compile(sources, work)? {
        Compiled::Classes(classes) => classes,
        Compiled::Errors(errors) => {
            return Err(Error::Input(format!(
                "the tests do not compile; name what they need with --classpath\n{errors}"
            )));
        }
    };
    let mut entries = vec![classes.clone()];
    entries.extend(junit);
    let mut module = module.with_test_entries(&entries)?;
    // Tests keep their resources beside their sources.
    module.layout.test_run_path.extend(roots);
    module.layout.test_classes = vec![classes];
    Ok(module)
}

/// Unpacks our own jars of each JUnit that the module lacks.
fn missing_junit(module: &Module, work: &Path) -> Result<Vec<PathBuf>> {
    let folder = tempfile::tempdir_in(work)
        .or_failure(|| format!("cannot write to {}", work.display()))?
        .keep();
    let is_missing = |jar: &&str| {
        let junit = match *jar {
            "junit.jar" | "hamcrest-core.jar" => Junit::Four,
            _ => Junit::Five,
        };
        !module.has_junit(junit) || jar.contains("params")
    };
    jars::junit()
        .filter(is_missing)
        .map(|jar| jars::unpack(jar, &folder))
        .collect()
}

/// The module with the tests in its own folders, if it has any, and they compile without a build.
pub(crate) fn compile_own(module: &Module, work: &Path) -> Option<Module> {
    let sources = of_module(module).ok()?;
    if sources.units().is_empty() {
        return None;
    }
    compile(module, sources.units(), work).ok()
}

/// The compiled classes that the build would run as tests.
pub fn test_classes(module: &Module) -> Vec<Name> {
    let entries = module
        .class_path
        .entries
        .iter()
        .filter(|entry| module.layout.test_classes.contains(&entry.path));
    let is_test = |name: &Name| {
        module
            .api
            .class(*name)
            .is_some_and(|class| class.outer().is_none() && !class.is_abstract)
    };
    let classes = entries
        .flat_map(|entry| &entry.classes)
        .copied()
        .filter(|name| !name.contains('$'))
        .filter(is_test);
    classes
        .filter(|name| TestNames::new(&module.layout).is_run(name))
        .collect()
}
