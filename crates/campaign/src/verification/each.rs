//! Keeps a failure to verify one class from costing the tests of others.

use base::error::Result;
use jvm::process;
use jvm::workers::{Launcher, TestPlatform};
use project::report::{SubjectResult, Unfinished};

use crate::verification::verify;

/// After so many classes in a row that cannot be verified, the fault is not theirs, and the rest is
/// not tried.
const MOST_FAILURES_IN_A_ROW: usize = 3;

/// Verifies the results together, or else one by one. One that cannot be verified loses its tests,
/// and says why.
pub fn verify_each(
    launcher: &Launcher,
    platform: &TestPlatform,
    mut results: Vec<&mut SubjectResult>,
) -> Result<()> {
    let Some(mut unfinished) = attempt(launcher, platform, &mut results)? else {
        return Ok(());
    };
    let mut tries_left = if results.len() == 1 || process::is_interrupted() {
        0
    } else {
        MOST_FAILURES_IN_A_ROW
    };
    for mut result in results {
        if tries_left > 0 {
            let Some(own) = attempt(launcher, platform, std::slice::from_mut(&mut result))? else {
                tries_left = MOST_FAILURES_IN_A_ROW;
                continue;
            };
            (unfinished, tries_left) = (own, tries_left - 1);
        }
        result.drop_unverified_tests(unfinished.clone());
    }
    Ok(())
}

/// Returns what has gone wrong, if anything. The results are then as they were.
fn attempt(
    launcher: &Launcher,
    platform: &TestPlatform,
    results: &mut [&mut SubjectResult],
) -> Result<Option<Unfinished>> {
    let mut copies: Vec<SubjectResult> = results.iter().map(|result| (**result).clone()).collect();
    if let Err(error) = verify(launcher, platform, copies.iter_mut().collect()) {
        return Unfinished::after(error, false).map(Some);
    }
    for (result, verified) in results.iter_mut().zip(copies) {
        **result = verified;
    }
    Ok(None)
}
