//! Changes installed files. They are formatted and checked in a copy of the project, and only then
//! put in place.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use java::api::local_name;
use junit::emit::{TestFile, identifiers};
use jvm::process;
use tracing::{info, warn};

use super::conventions::{bytes_of, text_of};
use super::formatter::Formatter;
use super::scratch_copy::ScratchCopy;
use super::{Marked, Member, TestFolder};
use crate::build::Project;
use crate::user_file::{self, Written};

/// What one file is to become.
pub struct Change<'s> {
    site: &'s TestFolder<'s>,
    pub path: PathBuf,
    subject: String,
    /// `None` for a new file.
    before: Option<&'s Marked>,
    after: Marked,
    /// The names of the members that the tool writes now.
    written: BTreeSet<String>,
}

#[derive(Default)]
pub struct Outcome {
    pub tests: usize,
    pub files: Vec<PathBuf>,
    /// Tests that a check of the project's own would not let through.
    pub rejected: usize,
    pub removed: usize,
    /// The files that somebody has saved, made or deleted meanwhile, with their subjects. They are
    /// left as they are.
    pub overtaken: BTreeMap<PathBuf, String>,
}

impl Outcome {
    pub fn overtaken_file_of(&self, subject: &str) -> Option<&PathBuf> {
        self.overtaken
            .iter()
            .find(|(_, own)| *own == subject)
            .map(|(file, _)| file)
    }
}

impl<'s> Change<'s> {
    pub fn of(site: &'s TestFolder, path: &Path, file: &'s Marked) -> Self {
        let after = Marked::parse(file.text.clone()).expect("it was parsed before");
        Self {
            site,
            path: path.to_owned(),
            subject: file.subject.clone(),
            before: Some(file),
            after,
            written: BTreeSet::new(),
        }
    }

    pub(super) fn new_file(
        site: &'s TestFolder,
        path: PathBuf,
        subject: &str,
        after: Marked,
    ) -> Self {
        let written = after
            .members
            .iter()
            .map(|member| member.name.clone())
            .collect();
        Self {
            site,
            path,
            subject: subject.to_owned(),
            before: None,
            after,
            written,
        }
    }

    /// Adds the tests under names that are free. `None` if a simple name would mean two classes.
    pub fn adding(self, tests: &TestFile) -> Option<Self> {
        let mut renamed = TestFile {
            tests: Vec::new(),
            ..tests.clone()
        };
        for test in &tests.tests {
            let names = std::iter::once(test.name.clone())
                .chain((2..).map(|number| format!("{}{number}", test.name)));
            let mut free =
                names.filter(|name| self.after.members.iter().all(|member| member.name != *name));
            renamed.add(test.clone(), &[free.next()?, free.next()?]);
        }
        self.replacing(&renamed)
    }

    /// A test takes the place of the one with its name, or else is added.
    pub fn replacing(mut self, tests: &TestFile) -> Option<Self> {
        let new = self.site.conventions.render(tests);
        let meaning = |file: &Marked, word: &String| {
            file.imports
                .iter()
                .find(|import| local_name(import) == word)
                .cloned()
        };
        let (old_words, new_words) = (words_of(&self.after), words_of(&new));
        let is_same = |word: &String| {
            let has_wildcard = self
                .after
                .imports
                .iter()
                .any(|import| import.ends_with('*'));
            meaning(&self.after, word) == meaning(&new, word)
                || (has_wildcard && meaning(&self.after, word).is_none())
        };
        old_words
            .intersection(&new_words)
            .all(is_same)
            .then_some(())?;
        let (mut replaced, mut added) = (Vec::new(), Vec::new());
        for member in &new.members {
            let text = new
                .text_of(member)
                .replace("\r\n", "\n")
                .replace('\n', self.after.line_end());
            match self
                .after
                .members
                .iter()
                .find(|old| old.name == member.name)
            {
                Some(old) if !member.is_test => {
                    (old.sum == member.sum).then_some(())?;
                    continue;
                }
                Some(old) => replaced.push((old, Some(text))),
                None => added.push(text),
            }
            self.written.insert(member.name.clone());
        }
        self.edit(self.after.edited(&replaced, &added), new.imports);
        Some(self)
    }

    pub fn remove(&mut self, names: &BTreeSet<String>) {
        let gone = self
            .after
            .members
            .iter()
            .filter(|member| names.contains(&member.name));
        self.edit(
            self.after
                .edited(&gone.map(|member| (member, None)).collect::<Vec<_>>(), &[]),
            Vec::new(),
        );
        self.written.retain(|name| !names.contains(name));
    }

    /// Takes the new text, less the tool's helpers and the imports that only removed code has
    /// needed.
    fn edit(&mut self, text: String, more_imports: Vec<String>) {
        let old_words = words_of(&self.after);
        let mut file = Marked::parse(text).expect("whole members have changed");
        let is_idle = |file: &Marked, helper: &Member| {
            let mut others = file
                .members
                .iter()
                .filter(|other| other.name != helper.name);
            let is_ours = self.after.owns(helper) || self.written.contains(&helper.name);
            !helper.is_test
                && is_ours
                && !others.any(|other| {
                    file.text_of(other)
                        .lines()
                        .flat_map(identifiers)
                        .any(|word| word == helper.name)
                })
        };
        while let Some(helper) = file.members.iter().find(|member| is_idle(&file, member)) {
            file = Marked::parse(file.edited(&[(helper, None)], &[]))
                .expect("a whole member has gone");
        }
        let words = words_of(&file);
        let is_needed = |import: &&String| {
            words.contains(local_name(import)) || !old_words.contains(local_name(import))
        };
        let mut imports: Vec<String> = file.imports.iter().filter(is_needed).cloned().collect();
        imports.extend(
            more_imports
                .into_iter()
                .filter(|import| !file.imports.contains(import)),
        );
        let is_unchanged = imports == file.imports || imports.is_empty();
        self.after = if is_unchanged {
            file
        } else {
            self.site.conventions.with_imports(&file, imports)
        };
    }

    /// A file that was all the tool's own goes with its last test.
    fn is_void(&self) -> bool {
        self.after.members.iter().all(|member| !member.is_test)
            && self.before.is_none_or(Marked::is_untouched)
    }

    /// The sums of what people have edited or deleted stay, so that those tests do not come back.
    fn stamp(&mut self) {
        let sums = match self.before.filter(|before| !before.is_untouched()) {
            None => self.after.all_sums(),
            Some(before) => {
                let is_superseded = |sum: &&String| {
                    let old = before.members.iter().find(|member| member.sum == **sum);
                    old.is_some_and(|old| {
                        self.after
                            .members
                            .iter()
                            .all(|member| member.sum != old.sum)
                    })
                };
                let new = self
                    .after
                    .members
                    .iter()
                    .filter(|member| self.written.contains(&member.name));
                before
                    .sums()
                    .iter()
                    .filter(|sum| !is_superseded(sum))
                    .chain(new.map(|member| &member.sum))
                    .cloned()
                    .collect()
            }
        };
        self.after = Marked::parse(self.after.stamped(&self.subject, &sums))
            .expect("only a comment has changed");
    }

    /// `None` if the file is to go.
    fn bytes(&self) -> Option<Vec<u8>> {
        (!self.is_void()).then(|| bytes_of(&self.after.text))
    }

    fn put_in_place(&self) -> Result<Written> {
        let old = self.before.map(|before| bytes_of(&before.text));
        user_file::replace(&self.path, old.as_deref(), self.bytes().as_deref())
    }

    /// Takes in what a formatter has made of the file. Members that were not written now keep their
    /// bytes.
    fn reread(&mut self, copy: &ScratchCopy) {
        let bytes = fs::read(copy.place_of(&self.path)).unwrap_or_default();
        let Some(mut formatted) = Marked::parse(text_of(&bytes)) else {
            return;
        };
        let old_text = |member: &Member| {
            let old = self
                .after
                .members
                .iter()
                .find(|old| old.name == member.name && old.sum == member.sum);
            old.filter(|old| !self.written.contains(&old.name))
                .map(|old| self.after.text_of(old).to_owned())
        };
        let kept: Vec<_> = formatted
            .members
            .iter()
            .filter_map(|member| Some((member, Some(old_text(member)?))))
            .collect();
        if self.before.is_some_and(|before| !before.is_untouched()) {
            formatted =
                Marked::parse(formatted.edited(&kept, &[])).expect("whole members have changed");
        }
        self.after = formatted;
        self.stamp();
    }

    /// The members written now that the build's words point into. `None` if they name nothing here
    /// but older members.
    fn blamed(&self, words: &str) -> Option<BTreeSet<String>> {
        let path = self
            .subject
            .rsplit_once('.')
            .map_or("", |(package, _)| local_name(package));
        let name = format!("{path}/{}", self.path.file_name()?.to_str()?);
        let words = words.replace('\\', "/");
        let line_after = |rest: &str| {
            let number = rest.strip_prefix(':')?.trim_start_matches('[');
            number[..number.find(|letter: char| !letter.is_ascii_digit())?]
                .parse()
                .ok()
        };
        let lines = words.split(&name).skip(1).filter_map(line_after);
        let members: Vec<Option<&Member>> =
            lines.map(|line| self.after.member_at_line(line)).collect();
        let is_old = |member: &Option<&Member>| {
            member.is_some_and(|member| !self.written.contains(&member.name))
        };
        let names = members
            .iter()
            .flatten()
            .map(|member| member.name.clone())
            .filter(|name| self.written.contains(name));
        (words.contains(&name) && (members.is_empty() || !members.iter().all(is_old)))
            .then(|| names.collect())
    }

    fn test_count(&self) -> usize {
        self.after
            .members
            .iter()
            .filter(|member| member.is_test && self.written.contains(&member.name))
            .count()
    }
}

fn words_of(file: &Marked) -> BTreeSet<String> {
    let code = file.text[file.import_range.end..]
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    code.flat_map(identifiers).collect()
}

/// The build has the last word. The project is not touched before that, so an error or a signal
/// leaves it as it was.
pub fn apply(
    project: &Project,
    mut changes: Vec<Change>,
    formatter: Option<&str>,
) -> Result<Outcome> {
    let wanted: Vec<usize> = changes.iter().map(Change::test_count).collect();
    changes.iter_mut().for_each(Change::stamp);
    let formatter = Formatter::named(formatter);
    let is_looked_at = project.build_tool.is_some() || matches!(formatter, Formatter::Command(_));
    if is_looked_at && !changes.iter().all(Change::is_void) {
        settle(project, &ScratchCopy::of(project)?, &mut changes, formatter)?;
    }
    // After a signal, a check may have failed or passed only because it was cut short.
    process::check_interrupt()?;
    let mut outcome = Outcome::default();
    for (change, wanted) in changes.iter().zip(wanted) {
        if change.put_in_place()? == Written::Overtaken {
            outcome
                .overtaken
                .insert(change.path.clone(), change.subject.clone());
            continue;
        }
        outcome.tests += change.test_count();
        outcome.rejected += wanted.saturating_sub(change.test_count());
        let old_tests = change.before.map_or(0, |before| before.tests().count());
        outcome.removed += old_tests.saturating_sub(change.after.tests().count());
        if change.test_count() > 0 {
            outcome.files.push(change.path.clone());
        }
    }
    Ok(outcome)
}

/// A build may show the errors of only one file at a time. Each round takes some member out, so the
/// rounds end.
fn settle(
    project: &Project,
    copy: &ScratchCopy,
    changes: &mut [Change],
    formatter: Formatter,
) -> Result<()> {
    let put = |changes: &[Change]| {
        changes
            .iter()
            .try_for_each(|change| copy.put(&change.path, change.bytes().as_deref()))
    };
    loop {
        changes.iter_mut().for_each(Change::stamp);
        put(changes)?;
        let files: Vec<_> = changes
            .iter()
            .filter(|change| !change.is_void())
            .map(|change| (change.site.module, change.path.clone()))
            .collect();
        formatter.format(project, copy, &files)?;
        changes.iter_mut().for_each(|change| change.reread(copy));
        let Some(tool) = project.build_tool.as_ref().filter(|_| !files.is_empty()) else {
            break;
        };
        put(changes)?;
        let checks: BTreeSet<&String> = files
            .iter()
            .flat_map(|(module, _)| &module.layout.checks)
            .collect();
        let checks: Vec<String> = checks.into_iter().cloned().collect();
        let Err(words) = tool
            .relocated(|folder| copy.path_of(folder))
            .check_tests(&checks)?
        else {
            break;
        };
        let words = copy.in_real_terms(&words);
        let blamed: Vec<_> = changes.iter().map(|change| change.blamed(&words)).collect();
        if blamed.iter().all(Option::is_none) {
            warn!(
                "the build fails, but names none of the new tests. {}",
                tool.failure(&words)
            );
            break;
        }
        let before: usize = changes.iter().map(|change| change.written.len()).sum();
        let is_about_files = blamed.iter().flatten().all(BTreeSet::is_empty);
        for (change, names) in changes
            .iter_mut()
            .zip(blamed)
            .filter_map(|(change, names)| Some((change, names?)))
        {
            let has_helper = |member: &Member| !member.is_test && names.contains(&member.name);
            let is_whole = is_about_files || change.after.members.iter().any(has_helper);
            change.remove(&if is_whole {
                change.written.clone()
            } else {
                names
            });
        }
        let left: usize = changes.iter().map(|change| change.written.len()).sum();
        if left == before || (left == 0 && is_about_files) {
            let failure = tool.failure(&words);
            return Err(Error::Input(format!(
                "the build rejects the new tests, so the project is left as it was. {failure}"
            )));
        }
        info!(
            "The build rejects {} of the new members; trying without them",
            before - left
        );
    }
    Ok(())
}
