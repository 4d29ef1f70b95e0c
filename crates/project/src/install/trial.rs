//! Compiles and runs installed tests under real JUnit, each for itself: one that does not compile
//! stops no other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Context, Result};
use base::text::single_spaced;
use junit::emit::Junit;
use jvm::workers::{
    Diagnostic, Launcher, SuiteJvm, Surroundings, TestJvm, TestPlatform, TestResult,
};

use super::helpers::Helpers;
use super::{Marked, Member, TestFolder};

type Installed = (PathBuf, Marked);

pub struct Failing<'s> {
    pub path: &'s Path,
    pub file: &'s Marked,
    /// Of a member of the class, or of a test that it inherits. Empty for the class as a whole.
    pub name: String,
    /// The test, if the tool wrote it, and the fault need not lie elsewhere.
    pub own_test: Option<&'s Member>,
    pub compiles: bool,
    /// What javac or JUnit has said.
    pub complaint: String,
}

impl<'s> Failing<'s> {
    fn new((path, file): &'s Installed, name: String, compiles: bool, complaint: &str) -> Self {
        let own_test = file
            .tests()
            .find(|test| test.name == name && file.owns(test));
        let complaint = single_spaced(complaint);
        Self {
            path,
            file,
            name,
            own_test,
            compiles,
            complaint,
        }
    }

    /// For a fault around the tests, such as in the set-up of their class. No test is to blame for
    /// it.
    fn all_of(installed: &'s Installed, compiles: bool, complaint: &str) -> Vec<Self> {
        let mut names: Vec<String> = installed.1.tests().map(|test| test.name.clone()).collect();
        if names.is_empty() {
            names.push(String::new());
        }
        names
            .into_iter()
            .map(|name| Self {
                own_test: None,
                ..Self::new(installed, name, compiles, complaint)
            })
            .collect()
    }
}

/// Every test of these files that does not pass, and whatever else in them does not compile.
pub fn failing<'s>(
    test_folder: &TestFolder,
    files: &[&'s Installed],
    work: &Path,
) -> Result<Vec<Failing<'s>>> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let launcher = test_folder.module.launcher(work)?;
    let mut compiler = TestJvm::start(&launcher, &["-Xmx2g", "-Xmn128m"], Surroundings::Usual)?;
    let mut runner = TestJvm::start(&launcher, &["-Xmx512m"], Surroundings::Usual)?;
    let Compiled {
        classes,
        files,
        mut failing,
    } = compile(test_folder, files, &mut compiler)?;
    let class_path = [&[classes], &test_folder.module.layout.test_run_path[..]].concat();
    let (untouched, edited): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|(_, file)| file.is_untouched());
    failing.extend(run_untouched(
        &untouched,
        &failing,
        &mut runner,
        &class_path,
    )?);
    failing.extend(run_edited(test_folder, &edited, &launcher, &class_path)?);

    // A test that a signal has cut short has not failed.
    jvm::process::check_interrupt()?;
    let position = |one: &Failing| {
        one.file
            .members
            .iter()
            .position(|member| member.name == one.name)
    };
    failing.sort_by_key(|one| (one.path, position(one), one.name.clone()));
    failing.dedup_by(|later, first| (later.path, &later.name) == (first.path, &first.name));
    Ok(failing)
}

/// As they were run when they were made.
fn run_untouched<'s>(
    files: &[&'s Installed],
    lost: &[Failing],
    runner: &mut TestJvm,
    class_path: &[PathBuf],
) -> Result<Vec<Failing<'s>>> {
    let lost: BTreeSet<(&Path, &str)> = lost
        .iter()
        .map(|one| (one.path, one.name.as_str()))
        .collect();
    let mut failing = Vec::new();
    for junit in [Junit::Four, Junit::Five] {
        let of_junit = files.iter().filter(|(_, file)| file.junit() == junit);
        let mut tests: Vec<_> = of_junit
            .flat_map(|file| file.1.tests().map(move |test| (*file, &test.name)))
            .collect();
        tests.retain(|((path, _), name)| !lost.contains(&(path.as_path(), name.as_str())));
        let names: Vec<String> = tests
            .iter()
            .map(|((_, file), name)| format!("{}#{name}", file.class))
            .collect();
        for ((file, name), result) in tests
            .into_iter()
            .zip(runner.run(&names, class_path, junit)?)
        {
            if let TestResult::Failed { exception, .. } = result {
                failing.push(Failing::new(file, name.clone(), true, &exception));
            }
        }
    }
    Ok(failing)
}

/// As the build would run them, since a person may have used anything that JUnit offers.
fn run_edited<'s>(
    test_folder: &TestFolder,
    files: &[&'s Installed],
    launcher: &Launcher,
    class_path: &[PathBuf],
) -> Result<Vec<Failing<'s>>> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let mut jvm = SuiteJvm::start(launcher, class_path, &[])?;
    let mut failing = Vec::new();
    for installed @ (_, file) in files {
        let names: Vec<String> = file
            .members
            .iter()
            .map(|member| test_folder.decoded(&member.name))
            .collect();
        for (name, complaint) in jvm.failing_members(&test_folder.decoded(&file.class), &names)? {
            if name.is_empty() {
                failing.extend(Failing::all_of(
                    installed,
                    true,
                    &format!("{complaint}, in the code around the tests"),
                ));
                continue;
            }
            let member = names
                .iter()
                .position(|known| *known == name)
                .map(|at| &file.members[at]);
            let name = member.map_or(name, |member| member.name.clone());
            failing.push(Failing::new(installed, name, true, &complaint));
        }
    }
    Ok(failing)
}

struct Compiled<'s> {
    classes: PathBuf,
    /// Those that have a class there.
    files: Vec<&'s Installed>,
    failing: Vec<Failing<'s>>,
}

/// A file on its way through the compiler.
struct Draft<'s> {
    installed: &'s Installed,
    lines: Vec<String>,
    helpers: Vec<PathBuf>,
    /// What javac has said of an import.
    bad_import: Option<String>,
}

/// Blanks what javac rejects, until the rest compiles.
fn compile<'s>(
    test_folder: &TestFolder,
    files: &[&'s Installed],
    compiler: &mut TestJvm,
) -> Result<Compiled<'s>> {
    let folder = compiler.scratch()?;
    let classes = folder.join("classes");
    jvm::workers::keep_mockito_in_process(&classes)?;
    let mut platform = TestPlatform {
        patched_module: None,
        ..test_folder.module.test_platform(files[0].1.junit())
    };
    platform.has_junit = files
        .iter()
        .all(|(_, file)| test_folder.module.has_junit(file.junit()));
    let mut batch = Batch::prepare(test_folder, files, &folder)?;
    while !batch.drafts.is_empty() {
        let sources = batch.write_drafts()?;
        let mut errors = compiler.compile(&sources, &platform, &folder, &classes)?;
        errors.retain(|found| found.lint.is_none());
        if errors.is_empty() {
            break;
        }
        batch.take_out(&errors);
    }
    Ok(batch.finish(classes))
}

/// The files that are compiled together.
#[derive(Default)]
struct Batch<'s> {
    /// By the path of the copy that javac reads.
    drafts: BTreeMap<PathBuf, Draft<'s>>,
    /// From each helper to its copy.
    helper_copies: BTreeMap<PathBuf, PathBuf>,
    failing: Vec<Failing<'s>>,
}

impl<'s> Batch<'s> {
    /// Copies the helpers that the files need into the folder.
    fn prepare(test_folder: &TestFolder, files: &[&'s Installed], folder: &Path) -> Result<Self> {
        let own: Vec<&PathBuf> = files.iter().map(|(path, _)| path).collect();
        let mut helpers = Helpers::of(&test_folder.module.layout, &own);
        let copy_of = |number: usize, path: &Path| {
            folder
                .join(format!("src/{number}"))
                .join(path.file_name().unwrap_or_default())
        };
        let mut batch = Self::default();
        for (number, installed @ (path, file)) in files.iter().enumerate() {
            let text = test_folder.decoded(&file.text);
            let needed = helpers.needed_by(&text);
            for helper in &needed {
                if !batch.helper_copies.contains_key(helper) {
                    let copy = copy_of(files.len() + batch.helper_copies.len(), helper);
                    write(&copy, helpers.text_of(helper))?;
                    batch.helper_copies.insert(helper.clone(), copy);
                }
            }
            let draft = Draft {
                installed,
                lines: text.lines().map(str::to_owned).collect(),
                helpers: needed,
                bad_import: None,
            };
            batch.drafts.insert(copy_of(number, path), draft);
        }
        Ok(batch)
    }

    /// Returns all that javac has to read.
    fn write_drafts(&self) -> Result<Vec<PathBuf>> {
        let mut sources = BTreeSet::new();
        for (copy, draft) in &self.drafts {
            write(copy, &draft.lines.join("\n"))?;
            sources.insert(copy);
            sources.extend(
                draft
                    .helpers
                    .iter()
                    .map(|helper| &self.helper_copies[helper]),
            );
        }
        Ok(sources.into_iter().cloned().collect())
    }

    /// Takes at least one error. One in a helper counts only when the drafts themselves have none.
    fn take_out(&mut self, errors: &[Diagnostic]) {
        if !errors
            .iter()
            .any(|error| self.drafts.contains_key(&error.file))
        {
            self.drop_users_of_helper(&errors[0]);
            return;
        }
        self.drafts.retain(|copy, draft| {
            let own: Vec<&Diagnostic> = errors.iter().filter(|error| error.file == *copy).collect();
            draft.blank(&own, &mut self.failing)
        });
    }

    /// If the error is in no known helper, all drafts go.
    fn drop_users_of_helper(&mut self, error: &Diagnostic) {
        let helper = self
            .helper_copies
            .iter()
            .find(|(_, copy)| **copy == error.file)
            .map(|(helper, _)| helper);
        let file = helper.unwrap_or(&error.file).display();
        let complaint = format!("{file}:{}: {}", error.line, error.message);
        self.drafts.retain(|_, draft| {
            let is_affected = helper.is_none_or(|helper| draft.helpers.contains(helper));
            if is_affected {
                self.failing
                    .extend(Failing::all_of(draft.installed, false, &complaint));
            }
            !is_affected
        });
    }

    fn finish(self, classes: PathBuf) -> Compiled<'s> {
        let mut failing = self.failing;
        let mut files = Vec::new();
        for draft in self.drafts.into_values() {
            // Otherwise the import is taken to go with the tests that have needed it.
            let is_alone = failing.iter().all(|one| one.path != draft.installed.0);
            if is_alone && let Some(complaint) = &draft.bad_import {
                failing.push(Failing::new(
                    draft.installed,
                    String::new(),
                    false,
                    complaint,
                ));
            }
            files.push(draft.installed);
        }
        Compiled {
            classes,
            files,
            failing,
        }
    }
}

impl<'s> Draft<'s> {
    /// Takes out what the errors point at. Returns whether the rest is worth another try.
    fn blank(&mut self, errors: &[&Diagnostic], failing: &mut Vec<Failing<'s>>) -> bool {
        let installed = self.installed;
        let before = self.lines.clone();
        let file = &installed.1;
        for error in errors {
            let line = before
                .get(error.line.wrapping_sub(1))
                .map_or("", String::as_str);
            if !line.is_empty()
                && let Some(member) = file.member_at_line(error.line)
            {
                for number in file.lines_of(member) {
                    self.lines[number - 1].clear();
                }
                // A helper of the tool's goes with the tests that call it.
                if member.is_test || !file.owns(member) {
                    failing.push(Failing::new(
                        installed,
                        member.name.clone(),
                        false,
                        &error.message,
                    ));
                }
            } else if line.starts_with("import ") {
                self.lines[error.line - 1].clear();
                self.bad_import = Some(format!("line {}: {}", error.line, error.message));
            } else {
                failing.extend(Failing::all_of(
                    installed,
                    false,
                    &format!("line {}: {}", error.line, error.message),
                ));
                return false;
            }
        }
        true
    }
}

fn write(copy: &Path, text: &str) -> Result<()> {
    let written =
        fs::create_dir_all(copy.parent().unwrap_or(copy)).and_then(|()| fs::write(copy, text));
    written.or_failure(|| format!("cannot write {}", copy.display()))
}
