//! Puts changed files in place, after they have been formatted and checked in a copy of the
//! project.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use base::error::{Error, Result};
use java::api::local_name;
use jvm::process;
use tracing::{info, warn};

use super::Change;
use crate::build::{BuildTool, Project};
use crate::install::formatter::Formatter;
use crate::install::raw_text::{bytes_of, text_of};
use crate::install::scratch_copy::ScratchCopy;
use crate::install::{Marked, Member};
use crate::user_file::{self, Written};

#[derive(Default)]
pub struct Outcome {
    pub tests: usize,
    pub files: Vec<PathBuf>,
    /// The tests again, by their subjects.
    pub by_subject: BTreeMap<String, usize>,
    /// Tests that a check of the project's own would not let through.
    pub rejected: usize,
    pub removed: usize,
    /// The files that somebody has saved, made or deleted meanwhile, with their subjects. They are
    /// left as they are.
    pub overtaken: BTreeMap<PathBuf, String>,
}

impl Outcome {
    pub(crate) fn overtaken_file_of(&self, subject: &str) -> Option<&PathBuf> {
        self.overtaken
            .iter()
            .find(|(_, own)| *own == subject)
            .map(|(file, _)| file)
    }
}

/// The build has the last word. The project is not touched before that, so an error or a signal
/// leaves it as it was.
pub fn apply(
    project: &Project,
    mut changes: Vec<Change>,
    formatter: Option<&str>,
) -> Result<Outcome> {
    let wanted: Vec<usize> = changes.iter().map(Change::test_count).collect();
    for change in &mut changes {
        change.stamp();
    }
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
            *outcome
                .by_subject
                .entry(change.subject.clone())
                .or_default() += change.test_count();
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
    loop {
        for change in changes.iter_mut() {
            change.stamp();
            copy.put(&change.path, change.bytes().as_deref())?;
        }
        let files: Vec<_> = changes
            .iter()
            .filter(|change| !change.is_void())
            .map(|change| (change.test_folder.module, change.path.clone()))
            .collect();
        formatter.format(project, copy, &files)?;
        for change in changes.iter_mut() {
            change.reread(copy);
        }
        let tool = match &project.build_tool {
            Some(tool) if !files.is_empty() => tool,
            _ => return Ok(()),
        };
        for change in changes.iter() {
            copy.put(&change.path, change.bytes().as_deref())?;
        }
        let checks: BTreeSet<String> = files
            .iter()
            .flat_map(|(module, _)| module.layout.checks.clone())
            .collect();
        let in_copy = tool.relocated(|folder| copy.path_of(folder));
        let Err(log) = in_copy.check_tests(&Vec::from_iter(checks))? else {
            return Ok(());
        };
        let log = copy.in_real_terms(&log);
        if changes.iter().all(|change| change.blamed(&log).is_none()) {
            warn!(
                "the build fails, but names none of the new tests. {}",
                tool.failure(&log)
            );
            return Ok(());
        }
        remove_blamed(changes, tool, &log)?;
    }
}

/// Fails if that leaves nothing new to try.
fn remove_blamed(changes: &mut [Change], tool: &BuildTool, log: &str) -> Result<()> {
    let written =
        |changes: &[Change]| -> usize { changes.iter().map(|change| change.written.len()).sum() };
    let before = written(changes);
    let blamed: Vec<_> = changes.iter().map(|change| change.blamed(log)).collect();
    let is_about_files = blamed.iter().flatten().all(BTreeSet::is_empty);
    for (change, names) in changes.iter_mut().zip(blamed) {
        let Some(mut names) = names else {
            continue;
        };
        let is_blamed_helper = |member: &Member| !member.is_test && names.contains(&member.name);
        if is_about_files || change.after.members.iter().any(is_blamed_helper) {
            names = change.written.clone();
        }
        change.remove(&names);
    }
    let left = written(changes);
    if left == before || (left == 0 && is_about_files) {
        let failure = tool.failure(log);
        return Err(Error::Input(format!(
            "the build rejects the new tests, so the project is left as it was. {failure}"
        )));
    }
    info!(
        "The build rejects {} of the new members; trying without them. It says, for one:\n  {}",
        before - left,
        first_complaint(changes, log).unwrap_or_default()
    );
    Ok(())
}

/// The first line of the log that names one of the files, from that name on.
fn first_complaint<'l>(changes: &[Change], log: &'l str) -> Option<&'l str> {
    let names = || {
        changes
            .iter()
            .filter_map(|it| it.path.file_name()?.to_str())
    };
    log.lines()
        .find_map(|line| Some(&line[names().find_map(|name| line.find(name))?..]))
}

impl Change<'_> {
    /// A file that was all the tool's own goes with its last test.
    fn is_void(&self) -> bool {
        self.after.members.iter().all(|member| !member.is_test)
            && self.before.is_none_or(Marked::is_untouched)
    }

    /// `None` if the file is to go.
    fn bytes(&self) -> Option<Vec<u8>> {
        if self.is_void() {
            return None;
        }
        Some(bytes_of(&self.after.text))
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

    /// The members written now that the build's log points into. `None` if it names nothing here
    /// but older members.
    fn blamed(&self, log: &str) -> Option<BTreeSet<String>> {
        let path = self
            .subject
            .rsplit_once('.')
            .map_or("", |(package, _)| local_name(package));
        let name = format!("{path}/{}", self.path.file_name()?.to_str()?);
        let log = log.replace('\\', "/");
        if !log.contains(&name) {
            return None;
        }
        let line_after = |rest: &str| {
            let number = rest.strip_prefix(':')?.trim_start_matches('[');
            number[..number.find(|letter: char| !letter.is_ascii_digit())?]
                .parse()
                .ok()
        };
        let lines = log.split(&name).skip(1).filter_map(line_after);
        let members: Vec<Option<&Member>> =
            lines.map(|line| self.after.member_at_line(line)).collect();
        let is_old = |member: &Option<&Member>| {
            member.is_some_and(|member| !self.written.contains(&member.name))
        };
        if !members.is_empty() && members.iter().all(is_old) {
            return None;
        }
        let names = members
            .iter()
            .flatten()
            .map(|member| member.name.clone())
            .filter(|name| self.written.contains(name));
        Some(names.collect())
    }

    fn test_count(&self) -> usize {
        self.after
            .members
            .iter()
            .filter(|member| member.is_test && self.written.contains(&member.name))
            .count()
    }
}
