//! Compiles and runs installed tests under real JUnit, each for itself: one that does not compile stops no other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::conventions::{bytes_of, text_of};
use super::{Marked, Member, Site};
use crate::emit::{Junit, identifiers};
use crate::error::{Context, Error, Result};
use crate::jvm::{Surroundings, TestJvm, TestPlatform, TestResult, keep_mockito_in_process};
use crate::project::files_under;

pub struct Failing<'s> {
    pub path: &'s Path,
    pub file: &'s Marked,
    pub test: &'s Member,
    pub compiles: bool,
    /// What javac or JUnit has said.
    pub complaint: String,
}

/// Leaves out the tests that a person has written or edited and that end in an exception: a worker may be too strict for them.
pub fn failing<'s>(site: &Site, files: &[&'s (PathBuf, Marked)], work: &Path) -> Result<Vec<Failing<'s>>> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let launcher = site.module.launcher(work)?;
    let mut compiler = TestJvm::start(&launcher, &["-Xmx2g", "-Xmn128m"], Surroundings::Usual)?;
    let mut runner = TestJvm::start(&launcher, &["-Xmx512m"], Surroundings::Usual)?;
    let (classes, mut failing) = compile(site, files, &mut compiler)?;
    let class_path = [&[classes], &site.module.layout.test_run_path[..]].concat();
    for junit in [Junit::Four, Junit::Five] {
        let tests = files.iter().filter(|(_, file)| file.junit() == junit).flat_map(|(path, file)| {
            file.members.iter().filter(|member| member.is_test).map(move |test| (path.as_path(), file, test))
        });
        let is_open = |(path, _, test): &(&Path, _, &Member)| {
            failing.iter().all(|known| (known.path, &known.test.name) != (*path, &test.name))
        };
        let tests: Vec<_> = tests.filter(is_open).collect();
        let names: Vec<String> = tests.iter().map(|(_, file, test)| format!("{}#{}", file.class, test.name)).collect();
        for ((path, file, test), result) in tests.into_iter().zip(runner.run(&names, &class_path, junit)?) {
            if let TestResult::Failed { is_assertion, exception, .. } = result
                && (is_assertion || file.owns(test))
            {
                failing.push(Failing { path, file, test, compiles: true, complaint: exception });
            }
        }
    }
    failing.sort_by_key(|one| (one.path, one.test.range.start));
    Ok(failing)
}

/// Blanks what javac rejects, until the rest compiles. Returns the folder of the classes, and the tests that were lost.
fn compile<'s>(
    site: &Site,
    files: &[&'s (PathBuf, Marked)],
    compiler: &mut TestJvm,
) -> Result<(PathBuf, Vec<Failing<'s>>)> {
    let (folder, layout) = (compiler.scratch()?, &site.module.layout);
    let classes = folder.join("classes");
    keep_mockito_in_process(&classes)?;
    let mut platform = TestPlatform { patched_module: None, ..site.module.test_platform(files[0].1.junit()) };
    platform.javac_options.extend(["-encoding".into(), layout.encoding.clone().unwrap_or("UTF-8".into())]);
    let copy_of = |file: &Marked| folder.join("src").join(file.class.replace('.', "/") + ".java");
    let mut copies: BTreeMap<PathBuf, (usize, Vec<String>)> = (files.iter().enumerate())
        .map(|(index, (_, file))| (copy_of(file), (index, file.text.lines().map(str::to_owned).collect())))
        .collect();
    let helpers = if layout.test_classes.is_empty() { helpers(site, files) } else { Vec::new() };
    let mut lost: Vec<Failing> = Vec::new();
    while !copies.is_empty() {
        for (copy, (_, lines)) in &copies {
            let written = fs::create_dir_all(copy.parent().unwrap_or(&folder))
                .and_then(|()| fs::write(copy, bytes_of(&lines.join("\n"))));
            written.or_failure(|| format!("cannot write {}", copy.display()))?;
        }
        let sources: Vec<PathBuf> = copies.keys().chain(&helpers).cloned().collect();
        let mut errors = compiler.compile(&sources, &platform, &folder, &classes)?;
        errors.retain(|found| found.lint.is_none());
        let Some(first) = errors.first() else { break };
        if errors.iter().all(|error| !copies.contains_key(&error.file)) {
            let (file, line) = (first.file.display(), first.line);
            return Err(Error::Input(format!(
                "the installed tests need {file}, which does not compile; line {line}: {}",
                first.message
            )));
        }
        for error in &errors {
            let Some((index, lines)) = copies.get_mut(&error.file) else { continue };
            let (path, file) = files[*index];
            let is_import =
                file.text.lines().nth(error.line.saturating_sub(1)).is_some_and(|line| line.starts_with("import "));
            let culprits: Vec<&Member> = match file.member_at_line(error.line) {
                Some(member) => {
                    file.lines_of(member).for_each(|line| lines[line - 1].clear());
                    vec![member]
                }
                None if is_import => {
                    lines[error.line - 1].clear();
                    continue;
                }
                None => {
                    copies.remove(&error.file);
                    file.members.iter().collect()
                }
            };
            for test in culprits.into_iter().filter(|member| member.is_test) {
                if lost.iter().all(|known| (known.path, &known.test.name) != (path, &test.name)) {
                    let complaint = error.message.split_whitespace().collect::<Vec<_>>().join(" ");
                    lost.push(Failing { path, file, test, compiles: false, complaint });
                }
            }
        }
    }
    Ok((classes, lost))
}

/// The project's own test sources that these files mention, such as factories, and those that these mention in turn.
fn helpers(site: &Site, files: &[&(PathBuf, Marked)]) -> Vec<PathBuf> {
    let mut others: Vec<PathBuf> =
        site.module.layout.test_sources.iter().flat_map(|root| files_under(root, "java")).collect();
    others.retain(|other| site.files.iter().all(|(own, _)| own != other));
    let code_words = |text: &str| -> Vec<String> {
        text.lines().filter(|line| !line.trim_start().starts_with(['/', '*'])).flat_map(identifiers).collect()
    };
    let mut words: BTreeSet<String> = files.iter().flat_map(|(_, file)| code_words(&file.text)).collect();
    let mut needed = Vec::new();
    while let Some(at) =
        others.iter().position(|file| file.file_stem().is_some_and(|name| words.contains(&*name.to_string_lossy())))
    {
        needed.push(others.swap_remove(at));
        words.extend(code_words(&text_of(&fs::read(&needed[needed.len() - 1]).unwrap_or_default())));
    }
    needed
}
