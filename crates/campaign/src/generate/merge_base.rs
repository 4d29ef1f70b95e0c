//! `--changed`: the code at the merge base, and what tells a change's own bugs from those that were
//! there before.

use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use engine::suite::{Behaviour, Replay};
use java::api::Name;
use junit::emit::Printer;
use jvm::workers::JvmExecutor;
use model::sequence::{Assertion, Catalog, Scope};
use model::verdict::Verdict;
use project::build::{Changes, Module, OwnTests, Project, Setup, Subject};
use project::report::{Difference, Finding, SubjectResult, drift};
use tempfile::TempDir;
use tracing::info;

use super::campaign::Campaign;
use super::earlier::{self, Earlier, History, Kind};
use crate::settings::Settings;

pub struct Base {
    project: Project,
    /// Of a search on the changed classes as they were.
    results: Vec<SubjectResult>,
    changes: Changes,
    _checkout: TempDir,
}

impl Base {
    /// `subjects` are those of each module of `head`.
    pub fn search(
        head: &Project,
        subjects: &[Vec<Subject>],
        setup: &Setup,
        changes: &Changes,
        settings: &Settings,
    ) -> Result<Self> {
        info!("Building the merge base, {:.10}", changes.merge_base);
        let checkout = tempfile::tempdir_in(head.work())
            .or_failure(|| "cannot make a temporary folder".into())?;
        changes.check_out_base(checkout.path())?;
        let project = Project::open(
            &setup_in(checkout.path(), setup, changes)?,
            OwnTests::Unused,
        )?;

        let of_module = |module: &Module| {
            let theirs = head.modules.iter().zip(subjects);
            let theirs =
                theirs.flat_map(|(home, subjects)| subjects.iter().map(move |it| (home, it)));
            let earlier = |(home, subject): (&Module, &Subject)| {
                let is_it = |old: &Name| {
                    let new = subject.class.name;
                    home.name == module.name && *old == new || changes.has_moved(old, &new)
                };
                counterpart(module, module.own_classes().find(is_it)?, subject)
            };
            theirs.filter_map(earlier).collect()
        };
        let campaign = Campaign::unchecked(&project, settings, &setup.config_files())?;
        let run = campaign.run(project.modules.iter().map(of_module).collect())?;
        Ok(Self {
            project,
            results: run.results,
            changes: changes.clone(),
            _checkout: checkout,
        })
    }

    /// Hands its findings and its passing tests on to the run on the changed code.
    pub fn add_to(&self, history: &mut History) {
        for result in &self.results {
            earlier::remember(history, result);
            let passing = result.regression.iter().map(|file| Earlier {
                source: file.render().text,
                kind: Kind::Passing,
            });
            history
                .entry((result.class.module.clone(), result.class.class.clone()))
                .or_default()
                .extend(passing);
        }
    }

    /// Runs the new tests on the old code, to mark the bugs that it has too, and to find more that
    /// has changed.
    pub fn compare(&self, results: &mut [SubjectResult], settings: &Settings) -> Result<()> {
        for module in &self.project.modules {
            let launcher = module.launcher(self.project.work())?;
            let mut executor = None;
            for result in results
                .iter_mut()
                .filter(|result| result.class.module == module.name)
            {
                let executor = match &mut executor {
                    Some(executor) => executor,
                    None => executor.insert(JvmExecutor::start(
                        &launcher,
                        module.layout.test_run_path.clone(),
                    )?),
                };
                self.compare_subject(module, executor, result, settings)?;
            }
        }
        for finding in results.iter_mut().flat_map(|result| &mut result.findings) {
            finding.is_old |= finding.verdict == Verdict::Bug && self.had_elsewhere(finding);
        }
        Ok(())
    }

    /// A test of a class that has moved cannot run on the old code, and its findings have new ids.
    fn had_elsewhere(&self, bug: &Finding) -> bool {
        let mut earlier = self.results.iter().flat_map(|old| &old.findings);
        earlier.any(|old| {
            (old.verdict, &old.member, &old.exception, &old.sentence)
                == (bug.verdict, &bug.member, &bug.exception, &bug.sentence)
                && self.changes.has_moved(&old.subject, &bug.subject)
        })
    }

    fn compare_subject(
        &self,
        module: &Module,
        executor: &mut JvmExecutor,
        result: &mut SubjectResult,
        settings: &Settings,
    ) -> Result<()> {
        let scope = Scope {
            package: result.errors.package.as_str().into(),
        };
        let catalog = Catalog::new(&module.api, scope, &settings.policy);
        let is_old_class = self
            .results
            .iter()
            .any(|old| old.class.key() == result.class.key());
        executor.open(Vec::new())?;
        for finding in result
            .findings
            .iter_mut()
            .filter(|finding| finding.verdict == Verdict::Bug)
        {
            let source = match &finding.test {
                Some(test) if is_old_class => earlier::source_of(&result.errors, test),
                _ => None,
            };
            let replay =
                source.and_then(|source| earlier::replays(&catalog, executor, &source).pop());
            // A test that the old code cannot run may still lead to an old cause.
            let is_known = || {
                self.results
                    .iter()
                    .flat_map(|old| &old.findings)
                    .any(|old| (&old.id, old.verdict) == (&finding.id, Verdict::Bug))
            };
            finding.is_old = replay.map_or_else(is_known, |replay| {
                fails_with(&replay, finding.exception.as_deref())
            });
        }
        if is_old_class && let Some(file) = &result.regression {
            let mut printer = Printer::new(&catalog, module.style(settings.junit));
            for replay in earlier::replays(&catalog, executor, &file.render().text) {
                let found = drift::differences(&mut printer, &replay);
                result
                    .class
                    .differences
                    .extend(found.into_iter().map(turned));
            }
        }
        tidy(&mut result.class.differences);
        executor.check()
    }
}

/// The setup with its paths moved into the checkout of the merge base.
fn setup_in(checkout: &Path, setup: &Setup, changes: &Changes) -> Result<Setup> {
    let moved = |path: &Path| changes.counterpart(path, checkout);
    // With a bare class path, the sources are compiled, and go ahead of it.
    let folder = setup.folder().or(setup
        .sources
        .iter()
        .map(PathBuf::as_path)
        .find(|source| source.is_dir()));
    let folder = folder
        .and_then(moved)
        .ok_or_else(|| Error::Input("the sources are not in the repository".into()))?;
    let sources = setup
        .sources
        .iter()
        .map(|source| moved(source).unwrap_or(source.clone()))
        .collect();
    Ok(Setup {
        project: Some(folder),
        sources,
        descriptions: Vec::new(),
        ..setup.clone()
    })
}

/// A new test on the old code expects what is new, and sees what is old.
fn turned(found: Difference) -> Difference {
    Difference {
        old: found.new,
        new: found.old,
        ..found
    }
}

/// Sorts by member and by length, and drops each that only repeats the one before it.
fn tidy(differences: &mut Vec<Difference>) {
    differences.sort_by_cached_key(|one| (one.member.clone(), one.code.len(), one.code.clone()));
    differences.dedup_by(|left, right| {
        (&left.member, &left.old, &left.new) == (&right.member, &right.old, &right.new)
    });
}

/// Whether the test fails with that exception, or else without any.
fn fails_with(replay: &Replay, exception: Option<&str>) -> bool {
    replay
        .departures
        .iter()
        .any(|departure| match &departure.new {
            Behaviour::Does(Assertion::Throws(_, thrown)) => {
                exception.is_some_and(|class| thrown.is(class))
            }
            _ => exception.is_none(),
        })
}

/// The subject as the module has it, under this name.
fn counterpart(module: &Module, name: Name, subject: &Subject) -> Option<Subject> {
    let class = module.api.class(name)?;
    let is_wanted = |member: &&java::api::Member| {
        subject
            .members
            .iter()
            .any(|wanted| wanted.name == member.name)
    };
    let members: Vec<_> = class.members.iter().filter(is_wanted).collect();
    (members.is_empty() == subject.members.is_empty()).then(|| Subject {
        members,
        ..module.subject(class, subject.is_named)
    })
}
