//! Compiles and runs the tests of results, and keeps the report's data in step with what is
//! dropped.

use std::collections::{BTreeMap, BTreeSet};

use base::error::Result;
use junit::emit::Junit;
use jvm::process;
use jvm::threads::in_parallel;
use jvm::verify::{Candidate, Must, Verifier};
use jvm::workers::Launcher;
use model::verdict::{Grounds, Verdict};
use project::build::Module;
use project::report::{SubjectResult, Unfinished};
use tracing::debug;

/// More tests than this in one compilation would need a larger heap.
const TESTS_PER_BATCH: usize = 4000;
/// Fewer tests than this are not worth a second set of JVMs.
const TESTS_WORTH_A_JOB: usize = 600;
/// After so many classes in a row that cannot be verified, the fault is not theirs, and the rest is
/// not tried.
const MOST_FAILURES_IN_A_ROW: usize = 3;

/// Afterwards no result has a test that has not been verified.
pub fn verify(
    module: &Module,
    launcher: &Launcher,
    results: &mut [SubjectResult],
    jobs: usize,
) -> Result<()> {
    Verification::new(module, launcher).add(results, jobs)
}

/// Verifies one batch after another, on JVMs that stay warm.
pub struct Verification<'a> {
    module: &'a Module,
    launcher: &'a Launcher,
    warm: Option<Warm<'a>>,
}

struct Warm<'a> {
    junit: Junit,
    verifier: Verifier<'a>,
    /// The subjects of each batch that it has compiled.
    batches: Vec<Vec<String>>,
}

impl<'a> Verification<'a> {
    pub fn new(module: &'a Module, launcher: &'a Launcher) -> Self {
        Self {
            module,
            launcher,
            warm: None,
        }
    }

    pub fn add(&mut self, results: &mut [SubjectResult], jobs: usize) -> Result<()> {
        for junit in [Junit::Four, Junit::Five] {
            let due: Vec<_> = results
                .iter_mut()
                .filter(|result| result.errors.junit == junit && result.test_count() > 0)
                .collect();
            let shares = share_out(due, |result| result.test_count(), jobs);
            let mut others: Vec<Self> = (1..shares.len())
                .map(|_| Self::new(self.module, self.launcher))
                .collect();
            let all = std::iter::once(&mut *self).chain(&mut others);
            in_parallel(all.zip(shares), |(verification, batches)| {
                let mut batches = batches.into_iter();
                batches.try_for_each(|batch| verification.verify_or_drop(junit, batch))
            })?;
        }
        Ok(())
    }

    /// Runs the tests of its batches together once, since those of one may disturb those of another.
    pub fn finish(self, results: &mut [SubjectResult]) -> Result<()> {
        let Some(mut warm) = self.warm.filter(|warm| warm.batches.len() > 1) else {
            return Ok(());
        };
        let subjects: BTreeSet<String> = warm.batches.into_iter().flatten().collect();
        let mut own: Vec<_> = results
            .iter_mut()
            .filter(|result| subjects.contains(&result.class.class))
            .collect();
        debug!(classes = own.len(), "running all tests together");
        attempt(&mut own, |all| warm.verifier.run_together(all)).map(drop)
    }

    /// Verifies the results together, or else one by one, so that a failure on one class does not
    /// cost the tests of others. One that cannot be verified loses its tests, and says why.
    fn verify_or_drop(&mut self, junit: Junit, mut results: Vec<&mut SubjectResult>) -> Result<()> {
        let Some(mut unfinished) = self.attempt(junit, &mut results)? else {
            return Ok(());
        };
        let mut tries_left = if results.len() == 1 || process::is_interrupted() {
            0
        } else {
            MOST_FAILURES_IN_A_ROW
        };
        for mut result in results {
            if tries_left > 0 {
                let Some(own) = self.attempt(junit, std::slice::from_mut(&mut result))? else {
                    tries_left = MOST_FAILURES_IN_A_ROW;
                    continue;
                };
                unfinished = own;
                tries_left -= 1;
            }
            result.drop_unverified_tests(unfinished.clone());
        }
        Ok(())
    }

    /// The JVMs are kept only if all goes well.
    fn attempt(
        &mut self,
        junit: Junit,
        results: &mut [&mut SubjectResult],
    ) -> Result<Option<Unfinished>> {
        let tests: usize = results.iter().map(|result| result.test_count()).sum();
        debug!(tests, classes = results.len(), "verifying");
        let subjects = results.iter().map(|one| one.class.class.clone()).collect();
        attempt(results, |candidates| {
            let mut warm = match self.warm.take().filter(|warm| warm.junit == junit) {
                Some(warm) => warm,
                None => Warm {
                    junit,
                    verifier: Verifier::start(self.launcher, self.module.test_platform(junit))?,
                    batches: Vec::new(),
                },
            };
            warm.verifier.verify(candidates)?;
            warm.batches.push(subjects);
            self.warm = Some(warm);
            Ok(())
        })
    }
}

/// The batches of each job. They have about as many tests each, and none is empty.
fn share_out<T>(results: Vec<T>, tests: impl Fn(&T) -> usize, jobs: usize) -> Vec<Vec<Vec<T>>> {
    let total: usize = results.iter().map(&tests).sum();
    let jobs = jobs.min(total / TESTS_WORTH_A_JOB).max(1);
    let batch_count = total.div_ceil(TESTS_PER_BATCH).next_multiple_of(jobs);
    let mut batches = BTreeMap::<usize, Vec<T>>::new();
    let mut before = 0;
    for result in results {
        let number = before * batch_count / total;
        before += tests(&result);
        batches.entry(number).or_default().push(result);
    }
    let mut shares: Vec<Vec<Vec<T>>> = (0..jobs).map(|_| Vec::new()).collect();
    for (number, batch) in batches {
        shares[number % jobs].push(batch);
    }
    shares
}

/// Returns what has gone wrong, if anything. The results are then as they were.
fn attempt(
    results: &mut [&mut SubjectResult],
    check: impl FnOnce(&mut [Candidate]) -> Result<()>,
) -> Result<Option<Unfinished>> {
    let mut copies: Vec<SubjectResult> = results.iter().map(|result| (**result).clone()).collect();
    if let Err(error) = amend(&mut copies, check) {
        debug!("the verification has failed: {error}");
        return Unfinished::after(error, false).map(Some);
    }
    for (result, verified) in results.iter_mut().zip(copies) {
        **result = verified;
    }
    Ok(None)
}

/// What one test class has lost.
struct Loss {
    class: String,
    /// The reason, by the test's name.
    tests: BTreeMap<String, String>,
    assertions: usize,
}

fn amend(
    results: &mut [SubjectResult],
    check: impl FnOnce(&mut [Candidate]) -> Result<()>,
) -> Result<()> {
    let mut candidates = Vec::new();
    for result in results.iter_mut() {
        if let Some(file) = &mut result.regression {
            candidates.push(Candidate::new(file, Must::Pass));
        }
        candidates.push(Candidate::new(&mut result.errors, Must::Fail));
        candidates.push(Candidate::new(&mut result.false_alarms, Must::Compile));
    }
    check(&mut candidates)?;
    let loss = |candidate: Candidate| Loss {
        class: candidate.file.class(),
        tests: candidate.dropped_tests,
        assertions: candidate.dropped_assertions,
    };
    // They are in the order in which the candidates were added.
    let losses: Vec<Loss> = candidates.into_iter().map(loss).collect();
    let mut losses = losses.into_iter();
    for result in results {
        let of_regression = result.regression.as_ref().and_then(|_| losses.next());
        let of_errors = losses.next();
        let of_false_alarms = losses.next();
        if let Some(loss) = &of_regression {
            count_loss(result, loss);
        }
        let own = [of_regression, of_errors, of_false_alarms];
        demote_findings(result, &own.into_iter().flatten().collect::<Vec<_>>());
    }
    Ok(())
}

/// `loss` is that of the regression tests.
fn count_loss(SubjectResult { class, .. }: &mut SubjectResult, loss: &Loss) {
    for reason in loss.tests.values() {
        class.dropped.count(reason);
    }
    class.dropped.assertions += loss.assertions;
    class.tests -= loss.tests.len();
    for fixed in &mut class.fixed {
        fixed.test.take_if(|test| loss.tests.contains_key(test));
    }
}

/// A finding whose test does not stand up becomes unclear, and an expected exception without a test
/// is forgotten.
fn demote_findings(result: &mut SubjectResult, losses: &[Loss]) {
    let why_lost = |test: &str| {
        let (class, method) = test.split_once('#')?;
        losses
            .iter()
            .find(|loss| loss.class == class)?
            .tests
            .get(method)
    };
    result.findings.retain_mut(|finding| {
        let Some(reason) = finding.test.as_deref().and_then(why_lost) else {
            return true;
        };
        if finding.verdict == Verdict::Expected {
            return false;
        }
        finding.reason += &format!("; it has no test, because {reason}");
        finding.test = None;
        finding.verdict = Verdict::Unclear;
        finding.cause = Some(Grounds::NotRepeated);
        true
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_tests_get_one_set_of_jvms_and_many_are_cut_into_batches() {
        let shares = |tests: &[usize], jobs| share_out(tests.to_vec(), |count| *count, jobs);
        assert_eq!(shares(&[500, 500], 4), [[[500, 500]]]);
        assert_eq!(shares(&[600, 601], 4), [vec![vec![600, 601]], vec![]]);
        assert_eq!(shares(&[601, 600], 4), [[[601]], [[600]]]);
        assert_eq!(
            shares(&[3003, 3002, 3001, 3000], 2),
            [[[3003], [3001]], [[3002], [3000]]]
        );
    }
}
