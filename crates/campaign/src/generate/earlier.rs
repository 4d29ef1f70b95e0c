//! Replays what earlier runs, or a run on the merge base, have found, before the search starts.

use std::collections::BTreeMap;

use engine::inputs::Builder;
use engine::oracle::{Judge, Rulebook};
use engine::suite::{Repinned, Replay};
use java::api::Name;
use junit::emit::{Printer, TestFile};
use junit::reader::{TestSources, Unit, read_test};
use model::exec::Executor;
use model::sequence::{Catalog, TestCase};
use model::verdict::Verdict;
use project::report::{Difference, Fixed, SubjectResult, drift};

/// Java source with tests, and what is known of them.
#[derive(Clone)]
pub struct Earlier {
    pub source: String,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    /// Its one test fails as long as this bug is there, with this exception if it is known.
    Bug(Fixed, Option<String>),
    FalseAlarm,
    /// Its tests have passed on other code.
    Passing,
}

/// By module and subject.
pub type History = BTreeMap<(String, String), Vec<Earlier>>;

/// Adds the findings of a result, and the bugs that were fixed before it.
pub fn remember(history: &mut History, result: &SubjectResult) {
    let known = history
        .entry((result.class.module.clone(), result.class.class.clone()))
        .or_default();
    for finding in &result.findings {
        let (file, kind) = if finding.verdict == Verdict::Bug {
            let fixed = Fixed {
                id: finding.id.clone(),
                title: finding.title(),
                test: None,
                is_new: true,
            };
            (&result.errors, Kind::Bug(fixed, finding.exception.clone()))
        } else {
            (&result.false_alarms, Kind::FalseAlarm)
        };
        if let Some(test) = &finding.test
            && let Some(source) = source_of(file, test)
        {
            known.push(Earlier { source, kind });
        }
    }
    for fixed in &result.class.fixed {
        if let Some(source) = result.mended.get(&fixed.id) {
            let fixed = Fixed {
                is_new: false,
                ..fixed.clone()
            };
            known.push(Earlier {
                source: source.clone(),
                kind: Kind::Bug(fixed, None),
            });
        }
    }
}

/// The file with only the test `Class#method`.
pub fn source_of(file: &TestFile, test: &str) -> Option<String> {
    let name = test.strip_prefix(&format!("{}#", file.class()))?;
    let method = file.tests.iter().find(|method| method.name == name)?;
    Some(
        TestFile {
            tests: vec![method.clone()],
            ..file.clone()
        }
        .render()
        .text,
    )
}

/// Runs each test of the source that can still be read.
pub fn replays(catalog: &Catalog, executor: &mut dyn Executor, source: &str) -> Vec<Replay> {
    let sources = TestSources::new(vec![Unit::parse(String::new(), source.to_owned())]);
    let readings = sources.units()[0]
        .tests()
        .filter_map(|method| read_test(catalog, &sources, method).ok());
    readings
        .filter_map(|reading| Replay::of(catalog, executor, reading))
        .collect()
}

/// A bug that has gone, with the regression test that keeps it away.
pub struct Mended {
    pub fixed: Fixed,
    /// Of its error test.
    pub source: String,
    pub test: TestCase,
}

pub struct Recalled<'r> {
    /// Holds the findings that still stand.
    pub judge: Judge<'r>,
    /// Holds those of calls that used to pass.
    pub regressions: Judge<'r>,
    pub mended: Vec<Mended>,
    pub differences: Vec<Difference>,
}

/// It has a builder and judges of its own, so that the search goes as it would have gone without.
pub fn recall<'r>(
    rules: &'r Rulebook<'r>,
    executor: &mut dyn Executor,
    mut builder: Builder,
    named: Option<Name>,
    printer: &mut Printer,
    earlier: &[Earlier],
) -> Recalled<'r> {
    let mut recalled = Recalled {
        judge: Judge::new(rules, named),
        regressions: Judge::new(rules, named),
        mended: Vec::new(),
        differences: Vec::new(),
    };
    for Earlier { source, kind } in earlier {
        for replay in replays(rules.catalog, executor, source) {
            let judge = if matches!(kind, Kind::Passing) {
                &mut recalled.regressions
            } else {
                &mut recalled.judge
            };
            let cause = replay
                .suspects()
                .find_map(|sequence| judge.judge(executor, &mut builder, sequence));
            match kind {
                Kind::Passing => recalled
                    .differences
                    .extend(drift::differences(printer, &replay)),
                Kind::Bug(fixed, exception) if cause.is_none() => {
                    let is_known = recalled
                        .mended
                        .iter()
                        .any(|known| known.fixed.id == fixed.id);
                    if !is_known
                        && let Some(test) = guard(rules, executor, &replay, exception.as_deref())
                    {
                        recalled.mended.push(Mended {
                            fixed: fixed.clone(),
                            source: source.clone(),
                            test,
                        });
                    }
                }
                _ => {}
            }
        }
    }
    if !earlier.is_empty() {
        executor.renew(false);
    }
    recalled
}

/// The regression test for an error test that now passes, or whose call is now refused on purpose.
fn guard(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    replay: &Replay,
    exception: Option<&str>,
) -> Option<TestCase> {
    let test = TestCase {
        has_timeout: false,
        ..replay.reading.test_case()
    };
    let pinned = match (replay.passes(rules.catalog), test.assertions.is_empty()) {
        (true, false) => return Some(test),
        (true, true) => engine::suite::pin(rules, executor, test.sequence),
        (false, true) => replay.repinned(rules, executor),
        (false, false) => return None,
    };
    let Repinned::Ending(draft, test) = pinned else {
        return None;
    };
    // Only the verdict has changed, and nobody has mended anything.
    let throws_as_before = draft
        .throws
        .is_some_and(|class| Some(class.as_str()) == exception);
    if throws_as_before && draft.explained_by.is_none() {
        return None;
    }
    Some(test)
}
