//! Verifies the tests of results, and keeps the report's data in step with what is dropped.

pub mod each;

use base::error::Result;
use jvm::verify::{Candidate, Must, Verifier};
use jvm::workers::{Launcher, TestPlatform};
use model::verdict::Verdict;
use project::report::SubjectResult;

/// A finding whose test does not stand up becomes unclear, and an expected exception without a test
/// is forgotten.
pub fn verify(
    launcher: &Launcher,
    platform: &TestPlatform,
    mut results: Vec<&mut SubjectResult>,
) -> Result<()> {
    let verifier = Verifier::start(launcher, platform)?;
    let mut candidates = Vec::new();
    for result in &mut results {
        candidates.extend(
            result
                .regression
                .as_mut()
                .map(|file| Candidate::new(file, Must::Pass)),
        );
        candidates.extend([
            Candidate::new(&mut result.errors, Must::Fail),
            Candidate::new(&mut result.false_alarms, Must::Compile),
        ]);
    }
    verifier.verify(&mut candidates)?;
    let losses: Vec<_> = candidates
        .into_iter()
        .map(|candidate| {
            (
                candidate.file.class(),
                candidate.dropped_tests,
                candidate.dropped_assertions,
            )
        })
        .collect();
    for (result, losses) in results.into_iter().zip(losses.chunks(3)) {
        let (_, dropped_tests, dropped_assertions) = &losses[0];
        dropped_tests
            .values()
            .for_each(|reason| result.class.dropped.count(reason));
        result.class.dropped.assertions += dropped_assertions;
        result.class.tests -= dropped_tests.len();
        result
            .class
            .fixed
            .iter_mut()
            .for_each(|fixed| _ = fixed.test.take_if(|test| dropped_tests.contains_key(test)));
        result.findings.retain_mut(|finding| {
            let test = finding.test.as_ref().and_then(|test| test.split_once('#'));
            let loss = test.and_then(|(class, method)| {
                losses
                    .iter()
                    .find(|(name, ..)| name == class)?
                    .1
                    .get(method)
            });
            let Some(reason) = loss else { return true };
            finding.reason += &format!("; it has no test, because {reason}");
            finding.test = None;
            std::mem::replace(&mut finding.verdict, Verdict::Unclear) != Verdict::Expected
        });
    }
    Ok(())
}
