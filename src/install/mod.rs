//! Puts tests into a project's own test folders, in the project's own style, without harm to what is there.

mod change;
mod conventions;
mod formatter;
mod import_order;
mod ledger;
mod marked;
mod tokens;
mod trial;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

pub use self::change::{Change, apply};
use self::conventions::{Conventions, text_of};
pub use self::ledger::Ledger;
pub use self::marked::{Marked, Member};
pub use self::trial::{Failing, failing};
use crate::emit::{Junit, TestFile};
use crate::error::{Context, Error, Result};
use crate::project::{BuildKind, Coordinate, Module, Project, TestNames, files_under};

/// Why a module cannot take tests for this JUnit, as an instruction.
pub fn obstacle(project: &Project, module: &Module, junit: Junit) -> Option<String> {
    let place = if module.name.is_empty() { "the project".into() } else { format!("the module {}", module.name) };
    if module.layout.test_sources.is_empty() {
        return Some("--install needs a Maven or Gradle project, or a folder with src/main/java".into());
    }
    let library = if junit == Junit::Four { "junit:junit:4.13.2" } else { "org.junit.jupiter:junit-jupiter:5.14.2" };
    let mut steps = Vec::new();
    steps.extend((!module.has_junit(junit)).then_some(match project.build_tool.as_ref()?.kind {
        BuildKind::Maven => format!("add this to its pom.xml:\n{}", Coordinate::parse(library)?.dependency("test")),
        BuildKind::Gradle if junit == Junit::Four => format!("add the dependency `testImplementation(\"{library}\")`"),
        BuildKind::Gradle => format!(
            "add the dependencies `testImplementation(\"{library}\")` and \
             `testRuntimeOnly(\"org.junit.platform:junit-platform-launcher\")`"
        ),
    }));
    steps.extend(module.layout.jupiter_needs.clone().filter(|_| junit == Junit::Five));
    let version = if junit == Junit::Four { 4 } else { 5 };
    (!steps.is_empty()).then(|| format!("{place} cannot run JUnit {version} tests; {}", steps.join("\nand ")))
}

/// One module's test folders.
pub struct Site<'a> {
    pub module: &'a Module,
    conventions: Conventions,
    /// The files that have the tool's mark.
    pub files: Vec<(PathBuf, Marked)>,
}

impl<'a> Site<'a> {
    pub fn open(module: &'a Module) -> Self {
        let layout = &module.layout;
        let under = |roots: &[PathBuf]| {
            layout.written(roots).iter().flat_map(|root| files_under(root, "java")).collect::<Vec<_>>()
        };
        let tests = under(&layout.test_sources);
        let files: Vec<_> = tests.iter().filter_map(|file| Some((file.clone(), read_marked(file)?))).collect();
        let models = if tests.len() > files.len() { tests } else { under(&layout.sources) };
        Self { module, conventions: Conventions::learn(models.into_iter()), files }
    }

    pub fn files_of(&self, subject: &str) -> std::vec::IntoIter<&(PathBuf, Marked)> {
        self.files.iter().filter(|(_, file)| file.subject == subject).collect::<Vec<_>>().into_iter()
    }

    /// Takes out the tests that are installed already, or that a person has edited or deleted there, and counts them.
    pub fn keep_new(&self, subject: &str, tests: &mut TestFile) -> usize {
        if tests.tests.is_empty() {
            return 0;
        }
        let rendered = self.conventions.render(tests);
        let is_known = |new: &&Member| {
            self.files_of(subject)
                .any(|(_, file)| file.owns(new) || file.members.iter().any(|old| old.body_sum == new.body_sum))
        };
        let known: Vec<&Member> = rendered.members.iter().filter(is_known).collect();
        tests.tests.extract_if(.., |test| known.iter().any(|member| member.name == test.name)).count()
    }

    /// Adds the tests to the subject's own file if nobody has touched that, or else makes a new one.
    pub fn addition(&self, subject: &str, tests: &TestFile) -> Result<Change<'_>> {
        let untouched = self.files_of(subject).filter(|(path, file)| {
            let kind = |name: &str| crate::emit::numbered(name, 0);
            file.is_untouched() && path.file_stem().and_then(|name| name.to_str()).map(kind) == Some(kind(&tests.name))
        });
        if let Some(change) = untouched.filter_map(|(path, file)| Change::of(self, path, file).adding(tests)).next() {
            return Ok(change);
        }
        let mut file = tests.clone();
        let root = &self.module.layout.test_sources[0];
        let is_taken = |file: &TestFile| {
            self.module.layout.test_sources.iter().any(|root| root.join(file.path()).symlink_metadata().is_ok())
        };
        let mut numbers = 2..100;
        while is_taken(&file) {
            let number =
                numbers.next().ok_or_else(|| Error::Input(format!("no name is free beside {}", tests.path())))?;
            file.name = crate::emit::numbered(&tests.name, number);
        }
        Ok(Change::new_file(self, root.join(file.path()), subject, self.conventions.render(&file)))
    }
}

/// A name for a subject's tests that the build will run, and that only the tool's own file for it may have.
pub fn free_class_name(module: &Module, package: &str, subject: &str, stem: &str, kind: &str) -> String {
    let is_taken = |name: &str| {
        let class = format!("{package}.{name}");
        let class = class.trim_start_matches('.');
        let mut files = module.layout.test_sources.iter().map(|root| root.join(class.replace('.', "/") + ".java"));
        module.class_path.entry_of(class.into()).is_some_and(|entry| !module.layout.test_classes.contains(&entry.path))
            || files.any(|file| file.exists() && read_marked(&file).is_none_or(|own| own.subject != subject))
    };
    TestNames::new(&module.layout).choose(package, stem, kind, is_taken).unwrap_or(format!("{stem}{kind}Test"))
}

fn read_marked(file: &Path) -> Option<Marked> {
    let text = Some(text_of(&fs::read(file).ok()?)).filter(|text| text.contains("callmemaybe"))?;
    Marked::parse(text).filter(|file| !file.subject.is_empty())
}

/// All at once, or not at all.
fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let path = fs::canonicalize(path).unwrap_or(path.to_owned());
    let folder = path.parent().unwrap_or(Path::new("."));
    let replace = || {
        fs::create_dir_all(folder)?;
        let mut staged = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        staged.write_all(bytes)?;
        if let Ok(old) = fs::metadata(&path) {
            staged.as_file().set_permissions(old.permissions())?;
        }
        staged.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    replace().or_failure(|| format!("cannot write {}", path.display()))
}
