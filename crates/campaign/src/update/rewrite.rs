//! The tests that take the place of an installed file's failing ones.

use std::collections::BTreeSet;
use std::path::Path;

use base::error::{Error, Result};
use base::text::printable;
use junit::emit::{self, Fields, Junit, Printer, TestFile};
use jvm::verify::{Candidate, Must, Verifier};
use jvm::workers::Launcher;
use model::sequence::TestCase;
use project::build::Module;
use project::install::{self, Change, Marked, TestFolder};
use tracing::warn;

/// What is to become of one file.
pub struct Rewrite<'s> {
    pub path: &'s Path,
    pub file: &'s Marked,
    pub failing: BTreeSet<String>,
    /// Those that are named like a failing test take its place.
    pub new: TestFile,
    /// Those of the file that the new tests use, as they have to be now.
    pub fields: Vec<Fields>,
}

impl<'s> Rewrite<'s> {
    /// The test keeps its name, unless that tells the old behaviour.
    pub fn add(
        &mut self,
        printer: &mut Printer,
        member: &install::Member,
        old: &TestCase,
        new: &TestCase,
        comments: Vec<String>,
    ) {
        let subject = &self.file.subject;
        let is_free = |name: &String| self.file.members.iter().all(|other| other.name != *name);
        let mut names = vec![member.name.clone()];
        if is_misleading(&member.name, subject, old, new) {
            let wishes = emit::regression_names(new, subject);
            let numbered = (2..).map(|number| format!("{}{number}", wishes[0]));
            let is_unused = |name: &String| self.new.tests.iter().all(|other| other.name != *name);
            names = wishes
                .iter()
                .cloned()
                .chain(numbered)
                .filter(|name| is_free(name) && is_unused(name))
                .take(1)
                .collect();
        }
        let helpers = self
            .file
            .members
            .iter()
            .filter(|it| !it.is_test && self.file.owns(it));
        let helpers: Vec<&str> = helpers.map(|helper| helper.name.as_str()).collect();
        let fields = printer.fields_as_read(new, &helpers);
        self.new.add(
            emit::TestMethod {
                comments,
                ..printer.test_with(new, &fields)
            },
            &names,
        );
        self.fields.push(fields);
    }

    pub fn change(self, folder: &'s TestFolder<'s>) -> Result<Change<'s>> {
        let clash = || {
            Error::Input(format!(
                "cannot rewrite {}, as a name in it has come to mean another class; \
                 delete it, and run `gen --install`",
                self.path.display()
            ))
        };
        let mut change = Change::of(folder, self.path, self.file);
        let is_replaced = |name: &String| self.new.tests.iter().any(|test| test.name == *name);
        if !self.new.tests.is_empty() {
            change = change.rewriting(&self.new).ok_or_else(clash)?;
        }
        change.remove(
            &self
                .failing
                .iter()
                .filter(|name| !is_replaced(name))
                .cloned()
                .collect(),
        );
        Ok(change)
    }
}

/// Whether a test's name tells an outcome that it no longer has.
fn is_misleading(name: &str, subject: &str, old: &TestCase, new: &TestCase) -> bool {
    let stem = |test: &TestCase| emit::stem(test, subject);
    // The words for an exception depend on its message, which is no part of the outcome.
    if old.thrown().is_some() && old.thrown() == new.thrown() && stem(old) == stem(new) {
        return false;
    }
    let told = stem(old) + &emit::effect(old);
    told != stem(new) + &emit::effect(new)
        && (name.starts_with(&told) || name.contains("Returns") || name.contains("Throws"))
}

/// Drops the new tests that do not pass.
pub fn verify(module: &Module, launcher: &Launcher, rewrites: &mut [Rewrite]) -> Result<()> {
    for junit in [Junit::Four, Junit::Five] {
        let mut candidates: Vec<Candidate> = rewrites
            .iter_mut()
            .map(|rewrite| &mut rewrite.new)
            .filter(|new| new.junit == junit && !new.tests.is_empty())
            .map(|new| Candidate::new(new, Must::Pass))
            .collect();
        if candidates.is_empty() {
            continue;
        }
        Verifier::start(launcher, module.test_platform(junit))?.verify(&mut candidates)?;
        for (name, reason) in candidates.iter().flat_map(|one| &one.dropped_tests) {
            warn!("{name} goes, as {}", printable(reason));
        }
    }
    Ok(())
}
