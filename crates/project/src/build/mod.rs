//! What is to be tested: a project's modules, their class paths and sources, and the classes that
//! the user names.

mod build_tool;
mod building_blocks;
mod changes;
mod class_path;
mod config_files;
mod coordinate;
mod layout;
pub mod locale;
mod module;
mod module_path;
mod selection;
mod source_folder;
mod subjects;
mod test_names;
mod test_task;
mod unloadable;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
pub use build_tool::{BuildTool, Kind as BuildKind};
pub use changes::Changes;
pub use class_path::ClassPath;
pub use config_files::{ConfigFiles, module_folders};
pub use coordinate::{Coordinate, fetch};
use jvm::jdk::Jdk;
pub use layout::{Framework, Layout};
pub use module::Module;
pub use selection::{Selection, Shard};
pub use source_folder::files_under;
pub use subjects::Subject;
use tempfile::TempDir;
pub use test_names::TestNames;
pub use test_task::TestTask;
use tracing::info;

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
        Coordinate::parse(
            self.project
                .as_ref()
                .filter(|project| !project.exists())?
                .to_str()?,
        )
    }

    /// The project, unless it is a coordinate.
    pub fn folder(&self) -> Option<&Path> {
        self.project
            .as_deref()
            .filter(|_| self.coordinate().is_none())
    }

    /// With `--classpath`, the build tool is not asked.
    fn build_tool(&self) -> Result<Option<BuildTool>> {
        let folder = self.folder().filter(|_| self.class_path.is_none());
        let open = |(kind, folder)| {
            BuildTool::new(
                kind,
                folder,
                &self.build_arguments,
                self.java_home.as_deref(),
            )
        };
        folder
            .and_then(BuildKind::of)
            .zip(folder)
            .map(open)
            .transpose()
    }
}

impl Project {
    pub fn open(setup: &Setup, own_tests: OwnTests) -> Result<Self> {
        let work = tempfile::Builder::new().prefix("callmemaybe-").tempdir();
        let work = work.or_failure(|| "cannot make a temporary folder".into())?;
        let build_tool = setup.build_tool()?;
        // A JDK that was named is checked before a build has cost any time.
        let given_jdk = (build_tool.is_none() || setup.java_home.is_some())
            .then(|| Jdk::find(setup.java_home.as_deref()))
            .transpose()?;
        let (layouts, neighbours) = match (&build_tool, &given_jdk) {
            (Some(tool), _) => built(tool, own_tests, work.path())?
                .into_iter()
                .partition(|layout| tool.covers(layout)),
            (None, jdk) => (
                vec![unbuilt(
                    setup,
                    jdk.as_ref().expect("it was looked for"),
                    work.path(),
                )?],
                Vec::new(),
            ),
        };
        let mut modules = Vec::new();
        let is_alone = layouts.len() == 1;
        for mut layout in layouts {
            let jdk = given_jdk
                .clone()
                .map_or_else(|| Jdk::for_build(layout.java_home.as_deref()), Ok)?;
            layout.release = setup.release.or(layout.release);
            layout.encoding = setup.encoding.clone().or(layout.encoding);
            layout.sources.splice(0..0, setup.sources.iter().cloned());
            layout.jvm_options.extend(setup.jvm_options.iter().cloned());
            let root = build_tool
                .as_ref()
                .filter(|_| !is_alone)
                .map(|tool| &tool.root);
            let name = root
                .and_then(|root| layout.folder.strip_prefix(root).ok())
                .unwrap_or(Path::new(""));
            modules.push(Module::open(
                name.to_string_lossy().replace('\\', "/"),
                layout,
                jdk,
            )?);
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
        let layouts = self
            .modules
            .iter()
            .map(|module| &module.layout)
            .chain(&self.neighbours);
        let mut seen = std::collections::HashSet::new();
        layouts
            .flat_map(|layout| &layout.sources)
            .filter(|root| seen.insert(*root))
            .cloned()
            .collect()
    }
}

fn built(tool: &BuildTool, own_tests: OwnTests, work: &Path) -> Result<Vec<Layout>> {
    info!("Asking {} to compile the project", tool.kind);
    let (mut layouts, has_tests) = match (
        own_tests,
        tool.describe(own_tests != OwnTests::Unused, work),
    ) {
        (OwnTests::Welcome, Err(_)) => (tool.describe(false, work)?, false),
        (_, described) => (described?, own_tests != OwnTests::Unused),
    };
    layouts.retain(|layout| {
        layout
            .classes
            .iter()
            .any(|folder| !files_under(folder, "class").is_empty())
    });
    for layout in layouts.iter_mut().filter(|_| !has_tests) {
        // What an earlier build left there may be stale.
        let stale = std::mem::take(&mut layout.test_classes);
        layout
            .test_compile_path
            .retain(|entry| !stale.contains(entry));
    }
    Ok(layouts)
}

fn unbuilt(setup: &Setup, jdk: &Jdk, work: &Path) -> Result<Layout> {
    let libraries = setup
        .class_path
        .as_deref()
        .map(class_path::parse)
        .transpose()?
        .unwrap_or_default();
    match (setup.coordinate(), &setup.project) {
        (Some(library), _) => {
            info!("Asking Maven for the library, its dependencies and their sources");
            Ok(Layout::of_class_path(
                [
                    fetch(&[library], true, &setup.build_arguments, work)?,
                    libraries,
                ]
                .concat(),
            ))
        }
        (None, Some(folder)) => source_folder::layout(
            folder,
            &libraries,
            setup.encoding.as_deref(),
            jdk,
            &work.join("classes"),
        ),
        (None, None) => Ok(Layout::of_class_path(libraries)),
    }
}

/// Where the output goes by default: in a build's own folder, where licence and format checks do
/// not look.
pub fn default_out(folder: Option<&Path>) -> PathBuf {
    let inside = |folder: &Path, out| {
        if folder == Path::new(".") {
            PathBuf::from(out)
        } else {
            folder.join(out)
        }
    };
    match folder.and_then(|folder| Some((folder, BuildKind::of(folder)?))) {
        Some((folder, BuildKind::Maven)) => inside(folder, "target/callmemaybe"),
        Some((folder, BuildKind::Gradle)) => inside(folder, "build/callmemaybe"),
        None => "callmemaybe-out".into(),
    }
}
