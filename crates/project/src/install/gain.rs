//! Keeps only the new tests that add a method, a branch or a killed mutant to a project's own.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use engine::suite::cover::Cover;
use java::api::{Name, is_within};
use junit::emit::TestFile;
use model::exec::GoalKind;
use tracing::info;

use crate::baseline::Baseline;
use crate::build::{Compiled, LooseSources, Module};
use crate::own_tests;

#[derive(Default)]
pub struct Gain {
    pub by_subject: BTreeMap<String, Added>,
    /// The tests that were taken out.
    pub idle: usize,
}

/// What the new tests do for one class.
#[derive(Clone, Copy, Default)]
pub struct Added {
    pub all_branches: usize,
    /// Those that the project's own tests reach.
    pub old_branches: usize,
    pub branches: usize,
    pub mutants: usize,
}

/// Takes each subject with its new tests. `None` if the module has no tests of its own.
pub fn keep_gainful(
    module: &Module,
    offers: &mut [(&str, &mut TestFile)],
    work: &Path,
) -> Result<Option<Gain>> {
    if offers.iter().all(|(_, file)| file.tests.is_empty()) {
        return Ok(None);
    }
    let mut with_tests = None;
    if module.layout.build_folder.is_none() {
        with_tests = own_tests::compile_own(module, work);
    }
    let module = with_tests.as_ref().unwrap_or(module);
    let own_classes = own_tests::test_classes(module);
    if own_classes.is_empty() {
        return Ok(None);
    }
    let whose = match module.name.as_str() {
        "" => "the project's own tests".to_owned(),
        name => format!("the tests of {name}"),
    };
    info!("Running {whose}, to see what the new ones add");
    let launcher = module.launcher(work)?;
    let subjects: Vec<Name> = offers
        .iter()
        .map(|(subject, _)| (*subject).into())
        .collect();
    // A class without new tests may gain from those of another.
    let mut offers: Vec<&mut TestFile> = offers.iter_mut().map(|(_, file)| &mut **file).collect();
    offers.retain(|file| !file.tests.is_empty());
    let (classes, names) = compile(module, &offers, work)?;
    let mut baseline = Baseline::start(&launcher, module, &subjects, &[classes])?;
    let old = baseline.add(&own_classes)?;
    if let Some(caveat) = baseline.caveat() {
        info!("{caveat}");
    }
    let new = baseline.add(&names)?;

    let mut choice = Choice {
        baseline,
        old,
        new,
        kept: BTreeSet::new(),
    };
    let branches = choice.keep_for_coverage();
    let mutants = choice.keep_for_mutants()?;
    let by_subject = subjects
        .iter()
        .map(|subject| {
            (
                subject.to_string(),
                choice.added(subject, &branches, &mutants),
            )
        })
        .collect();
    let mut idle = 0;
    for (file, class) in offers.iter_mut().zip(names) {
        let before = file.tests.len();
        file.tests.retain(|test| {
            test.guards_a_fix
                || test
                    .retells
                    .iter()
                    .chain([&test.name])
                    .any(|name| choice.keeps(class, name))
        });
        idle += before - file.tests.len();
    }
    Ok(Some(Gain { by_subject, idle }))
}

/// Tests are named by their positions in the baseline.
struct Choice<'a> {
    baseline: Baseline<'a>,
    old: Range<usize>,
    new: Range<usize>,
    kept: BTreeSet<usize>,
}

impl Choice<'_> {
    /// Covers the methods and branches that no old test reaches. Returns those branches.
    fn keep_for_coverage(&mut self) -> Vec<usize> {
        let baseline = &self.baseline;
        let mut open = BTreeSet::new();
        open.extend(baseline.of_kind(GoalKind::Branch));
        open.extend(baseline.of_kind(GoalKind::Method));
        open.retain(|goal| baseline.reaching(*goal, &self.old).is_empty());
        let adds = |test: usize, open: &BTreeSet<usize>| {
            baseline.tests[test]
                .goals
                .iter()
                .filter(|goal| open.contains(goal))
                .count()
        };
        let mut branches = Vec::new();
        let mut candidates = Cover::new(self.new.clone());
        while let Some(best) = candidates.take_best(|test| adds(*test, &open)) {
            for goal in &baseline.tests[best].goals {
                if open.remove(goal) && baseline.goals()[*goal].kind == GoalKind::Branch {
                    branches.push(*goal);
                }
            }
            self.kept.insert(best);
        }
        branches
    }

    /// Keeps a test for each mutant that only new ones kill, if possible one that is kept anyway.
    /// Returns those mutants.
    fn keep_for_mutants(&mut self) -> Result<Vec<usize>> {
        let baseline = &mut self.baseline;
        let mut mutants = Vec::new();
        for mutant in baseline.of_kind(GoalKind::Mutant) {
            let new = baseline.reaching(mutant, &self.new);
            let old = baseline.reaching(mutant, &self.old);
            if new.is_empty() || baseline.killer(mutant, old)?.is_some() {
                continue;
            }
            let (chosen, others) = new.into_iter().partition(|test| self.kept.contains(test));
            let mut killer = baseline.killer(mutant, chosen)?;
            if killer.is_none() {
                killer = baseline.killer(mutant, others)?;
            }
            if let Some(killer) = killer {
                self.kept.insert(killer);
                mutants.push(mutant);
            }
        }
        Ok(mutants)
    }

    fn added(&self, subject: &str, branches: &[usize], mutants: &[usize]) -> Added {
        let is_own = |goal: &&usize| is_within(&self.baseline.goals()[**goal].class, subject);
        let is_old = |goal: &&usize| !self.baseline.reaching(**goal, &self.old).is_empty();
        let all = self.baseline.of_kind(GoalKind::Branch);
        Added {
            all_branches: all.iter().filter(is_own).count(),
            old_branches: all.iter().filter(is_own).filter(is_old).count(),
            branches: branches.iter().filter(is_own).count(),
            mutants: mutants.iter().filter(is_own).count(),
        }
    }

    fn keeps(&self, class: Name, method: &str) -> bool {
        // An id of Jupiter's has `[method:name(` or the like, and one of JUnit 4's starts with `name(`.
        let names_it =
            |id: &str| id.contains(&format!(":{method}(")) || id.starts_with(&format!("{method}("));
        let mut kept = self.kept.iter().map(|test| &self.baseline.tests[*test]);
        kept.any(|test| test.class == class && names_it(&test.id))
    }
}

/// Under names of their own, since an earlier run may have installed a class with the real one.
fn compile(module: &Module, offers: &[&mut TestFile], work: &Path) -> Result<(PathBuf, Vec<Name>)> {
    let mut files = Vec::new();
    let mut names = Vec::new();
    for (number, file) in offers.iter().enumerate() {
        let trial = TestFile {
            name: format!("CallmemaybeTrial{number}"),
            ..TestFile::clone(file)
        };
        names.push(trial.class().as_str().into());
        files.push((trial.name.clone(), trial.render().text));
    }
    let sources = LooseSources::Texts {
        texts: files,
        is_at_release: true,
    };
    match module.compile(sources, work)? {
        Compiled::Classes(classes) => {
            jvm::workers::keep_mockito_in_process(&classes)?;
            Ok((classes, names))
        }
        Compiled::Errors(errors) => Err(Error::Failure(format!(
            "the new tests do not compile together:\n{errors}"
        ))),
    }
}
