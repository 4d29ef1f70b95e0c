//! Compiles and runs installed tests under real JUnit, each for itself: one that does not compile
//! stops no other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Context, Result};
use base::text;
use junit::emit::{Junit, identifiers};
use jvm::workers::{
    Diagnostic, Launcher, SuiteJvm, Surroundings, TestJvm, TestPlatform, TestResult,
};

use super::conventions::{bytes_of, encoding_of};
use super::{Marked, Member, TestFolder};
use crate::build::files_under;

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
        let complaint = complaint.split_whitespace().collect::<Vec<_>>().join(" ");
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
    site: &TestFolder,
    files: &[&'s Installed],
    work: &Path,
) -> Result<Vec<Failing<'s>>> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let launcher = site.module.launcher(work)?;
    let mut compiler = TestJvm::start(&launcher, &["-Xmx2g", "-Xmn128m"], Surroundings::Usual)?;
    let mut runner = TestJvm::start(&launcher, &["-Xmx512m"], Surroundings::Usual)?;
    let Compiled {
        classes,
        files,
        mut failing,
    } = compile(site, files, &mut compiler)?;
    let class_path = [&[classes], &site.module.layout.test_run_path[..]].concat();
    let (untouched, edited): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|(_, file)| file.is_untouched());
    failing.extend(run_untouched(
        &untouched,
        &failing,
        &mut runner,
        &class_path,
    )?);
    failing.extend(run_edited(site, &edited, &launcher, &class_path)?);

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
    site: &TestFolder,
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
            .map(|member| site.decoded(&member.name))
            .collect();
        for (name, complaint) in jvm.failing_members(&site.decoded(&file.class), &names)? {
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
    site: &TestFolder,
    files: &[&'s Installed],
    compiler: &mut TestJvm,
) -> Result<Compiled<'s>> {
    let folder = compiler.scratch()?;
    let classes = folder.join("classes");
    jvm::workers::keep_mockito_in_process(&classes)?;
    let mut platform = TestPlatform {
        patched_module: None,
        ..site.module.test_platform(files[0].1.junit())
    };
    platform.has_junit = files
        .iter()
        .all(|(_, file)| site.module.has_junit(file.junit()));
    let mut helpers = Helpers::of(site, files);
    let copy_of = |number: usize, path: &Path| {
        folder
            .join(format!("src/{number}"))
            .join(path.file_name().unwrap_or_default())
    };
    let mut drafts = BTreeMap::new();
    let mut helper_copies = BTreeMap::<PathBuf, PathBuf>::new();
    for (number, installed) in files.iter().enumerate() {
        let text = site.decoded(&installed.1.text);
        let needed = helpers.needed_by(&text);
        for helper in &needed {
            if !helper_copies.contains_key(helper) {
                let copy = copy_of(files.len() + helper_copies.len(), helper);
                write(&copy, helpers.text_of(helper))?;
                helper_copies.insert(helper.clone(), copy);
            }
        }
        let lines = text.lines().map(str::to_owned).collect();
        drafts.insert(
            copy_of(number, &installed.0),
            Draft {
                installed,
                lines,
                helpers: needed,
                bad_import: None,
            },
        );
    }

    let mut failing = Vec::new();
    while !drafts.is_empty() {
        drafts
            .iter()
            .try_for_each(|(copy, draft)| write(copy, &draft.lines.join("\n")))?;
        let needed = drafts
            .values()
            .flat_map(|draft| &draft.helpers)
            .map(|helper| &helper_copies[helper]);
        let sources: BTreeSet<&PathBuf> = drafts.keys().chain(needed).collect();
        let sources: Vec<PathBuf> = sources.into_iter().cloned().collect();
        let mut errors = compiler.compile(&sources, &platform, &folder, &classes)?;
        errors.retain(|found| found.lint.is_none());
        if errors.is_empty() {
            break;
        }
        let (own, others): (Vec<_>, Vec<_>) = errors
            .iter()
            .partition(|error| drafts.contains_key(&error.file));
        let of_file = |copy: &PathBuf| {
            own.iter()
                .copied()
                .filter(|error| error.file == *copy)
                .collect::<Vec<_>>()
        };
        drafts.retain(|copy, draft| draft.blank(&of_file(copy), &mut failing));
        if let Some(error) = others.first().filter(|_| own.is_empty()) {
            let helper = helper_copies
                .iter()
                .find(|(_, copy)| **copy == error.file)
                .map(|(helper, _)| helper);
            let complaint = format!(
                "{}:{}: {}",
                helper.unwrap_or(&error.file).display(),
                error.line,
                error.message
            );
            drafts.retain(|_, draft| {
                let is_affected = helper.is_none_or(|helper| draft.helpers.contains(helper));
                if is_affected {
                    failing.extend(Failing::all_of(draft.installed, false, &complaint));
                }
                !is_affected
            });
        }
    }
    for draft in drafts.values() {
        // Otherwise the import is taken to go with the tests that have needed it.
        let is_alone = failing.iter().all(|one| one.path != draft.installed.0);
        if let Some(complaint) = draft.bad_import.as_ref().filter(|_| is_alone) {
            failing.push(Failing::new(
                draft.installed,
                String::new(),
                false,
                complaint,
            ));
        }
    }
    Ok(Compiled {
        classes,
        files: drafts.into_values().map(|draft| draft.installed).collect(),
        failing,
    })
}

impl<'s> Draft<'s> {
    /// Takes out what the errors point at. Returns whether the rest is worth another try.
    fn blank(&mut self, errors: &[&Diagnostic], failing: &mut Vec<Failing<'s>>) -> bool {
        let (installed, before) = (self.installed, self.lines.clone());
        let file = &installed.1;
        for error in errors {
            let line = before
                .get(error.line.wrapping_sub(1))
                .map_or("", String::as_str);
            if let Some(member) = file.member_at_line(error.line).filter(|_| !line.is_empty()) {
                file.lines_of(member)
                    .for_each(|line| self.lines[line - 1].clear());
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

/// The project's other test sources, such as factories, where the build has not compiled them.
struct Helpers {
    by_name: BTreeMap<String, Vec<PathBuf>>,
    texts: BTreeMap<PathBuf, String>,
    encoding: Option<&'static encoding_rs::Encoding>,
}

impl Helpers {
    fn of(site: &TestFolder, files: &[&Installed]) -> Self {
        let layout = &site.module.layout;
        let mut by_name = BTreeMap::<String, Vec<PathBuf>>::new();
        if layout.test_classes.is_empty() {
            let sources = layout
                .test_sources
                .iter()
                .flat_map(|root| files_under(root, "java"));
            for source in sources.filter(|source| files.iter().all(|(own, _)| own != source)) {
                by_name
                    .entry(
                        source
                            .file_stem()
                            .unwrap_or_default()
                            .to_string_lossy()
                            .into(),
                    )
                    .or_default()
                    .push(source);
            }
        }
        Self {
            by_name,
            texts: BTreeMap::new(),
            encoding: encoding_of(layout),
        }
    }

    /// Those that the text mentions, and those that these mention in turn.
    fn needed_by(&mut self, text: &str) -> Vec<PathBuf> {
        let code_words = |text: &str| -> BTreeSet<String> {
            text.lines()
                .filter(|line| !line.trim_start().starts_with(['/', '*']))
                .flat_map(identifiers)
                .collect()
        };
        let (mut pending, mut needed) = (code_words(text), Vec::new());
        while let Some(word) = pending.pop_first() {
            for helper in self.by_name.get(&word).cloned().unwrap_or_default() {
                if !needed.contains(&helper) {
                    pending.extend(code_words(self.text_of(&helper)));
                    needed.push(helper);
                }
            }
        }
        needed
    }

    fn text_of(&mut self, helper: &Path) -> &str {
        let read = || text::decode(&fs::read(helper).unwrap_or_default(), self.encoding);
        self.texts.entry(helper.to_owned()).or_insert_with(read)
    }
}

impl TestFolder<'_> {
    /// What a piece of an installed file means, in the build's encoding.
    pub fn decoded(&self, piece: &str) -> String {
        text::decode(&bytes_of(piece), encoding_of(&self.module.layout))
    }
}
