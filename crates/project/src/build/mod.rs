//! What is to be tested: a project's modules, their class paths and sources, and the classes that
//! the user names.

mod assertion_library;
mod build_tool;
mod building_blocks;
mod changes;
mod class_path;
mod config_files;
mod coordinate;
mod files;
mod layout;
pub(crate) mod locale;
mod loose_sources;
mod manifest;
mod module;
mod module_path;
mod publication;
mod reactor;
mod selection;
mod shard;
mod source_folder;
mod subjects;
mod test_jvm;
mod test_names;
mod test_task;
mod unloadable;
mod wildcard;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use jvm::jdk::Jdk;
use tempfile::TempDir;
use tracing::{debug, info};

pub use self::build_tool::BuildKind;
pub(crate) use self::build_tool::BuildTool;
pub use self::changes::Changes;
pub(crate) use self::class_path::{ClassPath, class_files_under};
pub use self::config_files::{ConfigFiles, module_folders};
pub(crate) use self::coordinate::{Coordinate, fetch};
pub use self::files::files_under;
pub(crate) use self::layout::Framework;
pub use self::layout::Layout;
pub(crate) use self::loose_sources::{Compiled, LooseSources};
pub(crate) use self::manifest::Manifest;
pub use self::module::Module;
pub(crate) use self::publication::{Publication, comments_of};
pub use self::selection::Selection;
pub use self::shard::Shard;
pub use self::subjects::Subject;
pub use self::test_jvm::TestJvm;
pub(crate) use self::test_names::TestNames;
pub(crate) use self::test_task::TestTask;
pub use self::wildcard::Wildcard;

/// How the user has named the code.
#[derive(Clone, Default)]
pub struct Setup {
    /// A Maven or Gradle project, a source folder, or a Maven coordinate.
    pub project: Option<PathBuf>,
    pub class_path: Option<OsString>,
    pub sources: Vec<PathBuf>,
    pub encoding: Option<String>,
    pub java_home: Option<PathBuf>,
    pub release: Option<u16>,
    pub jvm_options: Vec<String>,
    pub build_arguments: Vec<String>,
    /// One for each module, from the build whose plugin has started this run.
    pub descriptions: Vec<PathBuf>,
}

/// What a command needs of the project's own tests.
#[derive(Clone, Copy, PartialEq)]
pub enum OwnTests {
    Unused,
    /// Other tests may use their helpers, but the command goes on if they do not compile.
    Welcome,
    Needed,
}

pub struct Project {
    /// Never empty.
    pub modules: Vec<Module>,
    /// Modules that these need, but that the user has not asked for.
    pub neighbours: Vec<Layout>,
    pub build_tool: Option<BuildTool>,
    work: TempDir,
}

impl Setup {
    fn coordinate(&self) -> Option<Coordinate> {
        let project = self.project.as_ref()?;
        if project.exists() {
            return None;
        }
        Coordinate::parse(project.to_str()?)
    }

    /// The project, unless it is a coordinate.
    pub fn folder(&self) -> Option<&Path> {
        if self.coordinate().is_some() {
            return None;
        }
        self.project.as_deref()
    }

    /// With `--classpath`, the build tool is not asked.
    fn build_tool(&self) -> Result<Option<BuildTool>> {
        if self.class_path.is_none()
            && let Some(folder) = self.folder()
            && let Some(kind) = BuildKind::of(folder)
        {
            let java_home = self.java_home.as_deref();
            return BuildTool::new(kind, folder, &self.build_arguments, java_home).map(Some);
        }
        Ok(None)
    }

    /// What the user says goes before what the build does.
    fn apply_to(&self, layout: &mut Layout) {
        layout.release = self.release.or(layout.release);
        layout.encoding = self.encoding.clone().or(layout.encoding.take());
        layout.sources.splice(0..0, self.sources.iter().cloned());
        layout.given_options = self.jvm_options.clone();
    }
}

impl Project {
    pub fn open(setup: &Setup, own_tests: OwnTests) -> Result<Self> {
        let work = tempfile::Builder::new().prefix("callmemaybe-").tempdir();
        let work = work.or_failure(|| "cannot make a temporary folder".into())?;
        let build_tool = setup.build_tool()?;
        // A JDK that was named is checked before a build has cost any time.
        let mut given_jdk = None;
        if setup.java_home.is_some() {
            given_jdk = Some(Jdk::find(setup.java_home.as_deref())?);
        }
        let (layouts, neighbours) = match &build_tool {
            Some(tool) => {
                let all = built(tool, &setup.descriptions, own_tests, work.path())?;
                all.into_iter().partition(|layout| tool.covers(layout))
            }
            None => {
                let jdk = match given_jdk {
                    Some(jdk) => jdk,
                    None => Jdk::find(None)?,
                };
                let layout = unbuilt(setup, &jdk, work.path())?;
                given_jdk = Some(jdk);
                (vec![layout], Vec::new())
            }
        };
        let mut modules = Vec::new();
        let is_alone = layouts.len() == 1;
        for mut layout in layouts {
            let jdk = match &given_jdk {
                Some(jdk) => jdk.clone(),
                None => Jdk::for_build(layout.java_home.as_deref())?,
            };
            setup.apply_to(&mut layout);
            let name = match &build_tool {
                Some(tool) if !is_alone => tool.module_name(&layout),
                _ => String::new(),
            };
            debug!(
                "the module in {} uses JDK {}",
                layout.folder.display(),
                jdk.release
            );
            modules.push(Module::open(name, layout, jdk)?);
        }
        if modules.is_empty() {
            return Err(Error::Input(
                "nothing to test: no module of this build has Java classes".into(),
            ));
        }
        Ok(Self {
            modules,
            neighbours,
            build_tool,
            work,
        })
    }

    /// A folder that goes when the project does.
    pub fn work(&self) -> &Path {
        self.work.path()
    }

    /// The source roots of all modules, each once.
    pub fn sources(&self) -> Vec<PathBuf> {
        let mut seen = HashSet::new();
        self.layouts()
            .flat_map(|layout| &layout.sources)
            .filter(|root| seen.insert(*root))
            .cloned()
            .collect()
    }

    /// Those of the modules, and then those of their neighbours.
    pub(crate) fn layouts(&self) -> impl Iterator<Item = &Layout> {
        let own = self.modules.iter().map(|module| &module.layout);
        own.chain(&self.neighbours)
    }
}

fn built(
    tool: &BuildTool,
    descriptions: &[PathBuf],
    own_tests: OwnTests,
    work: &Path,
) -> Result<Vec<Layout>> {
    let mut layouts = descriptions
        .iter()
        .map(|file| Layout::read(file))
        .collect::<Result<Vec<_>>>()?;
    let mut has_tests = own_tests != OwnTests::Unused;
    if layouts.is_empty() || has_tests && layouts.iter().any(|it| !it.has_compiled_tests) {
        info!("Asking {} to compile the project", tool.kind);
        let mut described = tool.describe(has_tests, work);
        if described.is_err() && own_tests == OwnTests::Welcome {
            debug!("the build fails with its tests, and is asked again without them");
            has_tests = false;
            described = tool.describe(false, work);
        }
        layouts = described?;
    }
    let holds_classes = |folder: &PathBuf| !files_under(folder, "class").is_empty();
    layouts.retain(|layout| layout.classes.iter().any(holds_classes));
    if !has_tests {
        for layout in &mut layouts {
            // What an earlier build left there may be stale.
            let stale = std::mem::take(&mut layout.test_classes);
            layout
                .test_compile_path
                .retain(|entry| !stale.contains(entry));
        }
    }
    Ok(layouts)
}

fn unbuilt(setup: &Setup, jdk: &Jdk, work: &Path) -> Result<Layout> {
    let libraries = match &setup.class_path {
        Some(class_path) => class_path::parse(class_path)?,
        None => Vec::new(),
    };
    if let Some(library) = setup.coordinate() {
        info!("Asking Maven for the library, its dependencies and their sources");
        let mut entries = fetch(&[library], true, &setup.build_arguments, work)?;
        entries.extend(libraries);
        return Ok(Layout::of_class_path(entries));
    }
    let Some(folder) = &setup.project else {
        return Ok(Layout::of_class_path(libraries));
    };
    let encoding = setup.encoding.as_deref();
    source_folder::layout(folder, &libraries, encoding, jdk, &work.join("classes"))
}

/// Where the output goes by default: in a build's own folder, where licence and format checks do
/// not look.
pub fn default_out(folder: Option<&Path>) -> PathBuf {
    let out = match folder.and_then(BuildKind::of) {
        Some(BuildKind::Maven) => "target/callmemaybe",
        Some(BuildKind::Gradle) => "build/callmemaybe",
        None => return "callmemaybe-out".into(),
    };
    match folder {
        Some(folder) if folder != Path::new(".") => folder.join(out),
        _ => out.into(),
    }
}
