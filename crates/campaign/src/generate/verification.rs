//! Shares out the results among sets of verifying JVMs.

use base::error::Result;
use jvm::workers::Launcher;
use project::report::SubjectResult;

use super::subject::ModuleSearch;
use crate::jobs::in_parallel;
use crate::verification::each::verify_each;

/// More tests than this in one compilation would need a larger heap.
const TESTS_PER_VERIFICATION: usize = 4000;
/// Fewer tests than this are not worth a second set of JVMs.
const TESTS_WORTH_A_JOB: usize = 600;

/// Afterwards no result has a test that has not been verified.
pub fn verify(
    module_search: &ModuleSearch,
    launcher: &Launcher,
    results: &mut [SubjectResult],
    jobs: usize,
) -> Result<()> {
    let total: usize = results.iter().map(SubjectResult::test_count).sum();
    let jobs = jobs.min(total / TESTS_WORTH_A_JOB).max(1);
    let parts = total
        .div_ceil(TESTS_PER_VERIFICATION)
        .next_multiple_of(jobs);
    let mut shares: Vec<Vec<Vec<&mut SubjectResult>>> = (0..jobs)
        .map(|_| (0..parts / jobs).map(|_| Vec::new()).collect())
        .collect();
    let mut before = 0;
    for result in results.iter_mut().filter(|result| result.test_count() > 0) {
        let part = before * parts / total;
        before += result.test_count();
        shares[part % jobs][part / jobs].push(result);
    }
    let platform = module_search
        .module
        .test_platform(module_search.style.junit);
    let verify_part = |part| verify_each(launcher, &platform, part);
    in_parallel(shares, |share| {
        share
            .into_iter()
            .filter(|part| !part.is_empty())
            .try_for_each(verify_part)
    })
    .map(drop)
}
