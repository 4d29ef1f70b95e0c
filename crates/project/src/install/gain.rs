//! Keeps only the new tests that add a method, a branch or a killed mutant to a project's own.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use engine::suite::cover::Cover;
use java::api::Name;
use junit::emit::TestFile;
use model::exec::GoalKind;
use tracing::info;

use crate::baseline::Baseline;
use crate::build::Module;
use crate::own_tests;

#[derive(Clone, Copy, Default)]
pub struct Gain {
    pub branches: usize,
    pub mutants: usize,
    /// The tests that were taken out.
    pub idle: usize,
}

/// Takes each subject with its new tests. `None` if the module has no tests of its own.
pub fn keep_gainful(
    module: &Module,
    offers: &mut [(&str, &mut TestFile)],
    work: &Path,
) -> Result<Option<Gain>> {
    let is_unbuilt = module.layout.build_folder.is_none() && !offers.is_empty();
    let with_tests = is_unbuilt
        .then(|| own_tests::compile_own(module, work))
        .flatten();
    let module = with_tests.as_ref().unwrap_or(module);
    let own_classes = own_tests::test_classes(module);
    if own_classes.is_empty() || offers.is_empty() {
        return Ok(None);
    }
    info!("Running the project's own tests, to see what the new ones add");
    let (classes, names) = compile(module, offers, work)?;
    let launcher = module.launcher(work)?;
    let subjects: Vec<Name> = offers
        .iter()
        .map(|(subject, _)| (*subject).into())
        .collect();
    let mut baseline = Baseline::start(&launcher, module, &subjects, &[classes])?;
    let old = baseline.add(&own_classes)?;
    baseline.caveat().inspect(|caveat| info!("{caveat}"));
    let new = baseline.add(&names)?;

    let (mut kept, mut gain) = (BTreeSet::new(), Gain::default());
    let is_open = |goal: &usize| baseline.reaching(*goal, &old).is_empty();
    let goals = [GoalKind::Branch, GoalKind::Method]
        .into_iter()
        .flat_map(|kind| baseline.of_kind(kind));
    let mut open: BTreeSet<usize> = goals.filter(is_open).collect();
    let adds = |test: &usize, open: &BTreeSet<usize>| {
        baseline.tests[*test]
            .goals
            .iter()
            .filter(|goal| open.contains(goal))
            .count()
    };
    let mut candidates = Cover::new(new.clone());
    while let Some(best) = candidates.take_best(|test| adds(test, &open)) {
        let opened = baseline.tests[best]
            .goals
            .iter()
            .filter(|goal| open.remove(goal));
        gain.branches += opened
            .filter(|goal| baseline.goals()[**goal].kind == GoalKind::Branch)
            .count();
        kept.insert(best);
    }
    for mutant in baseline.of_kind(GoalKind::Mutant) {
        let (chosen, others): (Vec<_>, Vec<_>) = baseline
            .reaching(mutant, &new)
            .into_iter()
            .partition(|test| kept.contains(test));
        if (chosen.is_empty() && others.is_empty())
            || baseline
                .killer(mutant, baseline.reaching(mutant, &old))?
                .is_some()
        {
            continue;
        }
        let killer = baseline
            .killer(mutant, chosen)?
            .map_or_else(|| baseline.killer(mutant, others), |test| Ok(Some(test)))?;
        gain.mutants += usize::from(killer.is_some());
        kept.extend(killer);
    }
    for ((_, file), class) in offers.iter_mut().zip(names) {
        let ids: Vec<&str> = kept
            .iter()
            .map(|test| &baseline.tests[*test])
            .filter(|test| test.class == class)
            .map(|test| test.id.as_str())
            .collect();
        // Jupiter ends an id with `[method:name()]`, and JUnit 4 starts it with `name(`.
        let is_kept = |name: &str| {
            ids.iter().any(|id| {
                id.ends_with(&format!(":{name}()]")) || id.starts_with(&format!("{name}("))
            })
        };
        gain.idle += file
            .tests
            .extract_if(.., |test| !test.guards_a_fix && !is_kept(&test.name))
            .count();
    }
    Ok(Some(gain))
}

/// Under names of their own, since an earlier run may have installed a class with the real one.
fn compile(
    module: &Module,
    offers: &[(&str, &mut TestFile)],
    work: &Path,
) -> Result<(PathBuf, Vec<Name>)> {
    let unwritable = || format!("cannot write to {}", work.display());
    let folder = tempfile::tempdir_in(work).or_failure(unwritable)?.keep();
    let (mut files, mut names) = (Vec::new(), Vec::new());
    for (number, (_, file)) in offers.iter().enumerate() {
        let trial = TestFile {
            name: format!("CallmemaybeTrial{number}"),
            ..TestFile::clone(file)
        };
        files.push(folder.join(format!("{}.java", trial.name)));
        names.push(trial.class().as_str().into());
        fs::write(&files[number], trial.render().text).or_failure(unwritable)?;
    }
    let classes = folder.join("classes");
    match module
        .jdk
        .compile(&files, &module.layout.test_compile_path, None, &classes)?
    {
        None => jvm::workers::keep_mockito_in_process(&classes).map(|()| (classes, names)),
        Some(errors) => Err(Error::Failure(format!(
            "the new tests do not compile together:\n{errors}"
        ))),
    }
}
