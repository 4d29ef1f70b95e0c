//! The result of a class whose run did not get to its end.

use std::collections::BTreeMap;

use base::error::{Error, Result};
use junit::emit::{Junit, TestFile};
use model::verdict::Verdict;
use serde::{Deserialize, Serialize};

use super::{ClassReport, SubjectResult};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unfinished {
    pub cause: Cause,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Interrupted,
    /// The class's own code, as with a hazard.
    Subject,
    /// The tool, the JVM or the machine.
    Failure,
}

impl Unfinished {
    pub fn interrupted() -> Self {
        Self {
            cause: Cause::Interrupted,
            reason: "the run was interrupted".into(),
        }
    }

    /// The user's mistake would meet every class, and so stays an error.
    pub fn after(error: Error, is_subjects_doing: bool) -> Result<Self> {
        if jvm::process::is_interrupted() {
            return Ok(Self::interrupted());
        }
        let Error::Failure(reason) = error else {
            return Err(error);
        };
        let cause = if is_subjects_doing {
            Cause::Subject
        } else {
            Cause::Failure
        };
        Ok(Self { cause, reason })
    }
}

impl ClassReport {
    /// Why the tool has failed on this class, if it has.
    pub fn failure(&self) -> Option<&str> {
        match &self.unfinished {
            Some(unfinished) if unfinished.cause == Cause::Failure => Some(&unfinished.reason),
            _ => None,
        }
    }
}

/// A run in which the tool has failed on a class is no pass, though the other results are kept.
pub fn check_no_failure<'c>(classes: impl IntoIterator<Item = &'c ClassReport>) -> Result<()> {
    let failed: Vec<_> = classes
        .into_iter()
        .filter_map(|class| Some((&class.class, class.failure()?)))
        .collect();
    match failed[..] {
        [] => Ok(()),
        [(class, reason)] => Err(Error::Failure(format!(
            "{class} could not be finished: {reason}"
        ))),
        [(class, reason), ..] => Err(Error::Failure(format!(
            "{} classes could not be finished; {class}: {reason}",
            failed.len()
        ))),
    }
}

impl SubjectResult {
    pub fn unfinished(module: &str, class: &str, unfinished: Unfinished) -> Self {
        let none = TestFile::new(String::new(), String::new(), Junit::Five, String::new());
        Self {
            class: ClassReport {
                class: class.to_owned(),
                module: module.to_owned(),
                unfinished: Some(unfinished),
                ..ClassReport::default()
            },
            findings: Vec::new(),
            errors: none.clone(),
            false_alarms: none,
            regression: None,
            mended: BTreeMap::new(),
            source: None,
        }
    }

    /// For a result that could not be verified. Its findings stay, as unclear ones.
    pub fn drop_unverified_tests(&mut self, unfinished: Unfinished) {
        self.regression = None;
        self.source = None;
        self.errors.tests.clear();
        self.false_alarms.tests.clear();
        self.findings
            .retain(|finding| finding.verdict != Verdict::Expected);
        for finding in &mut self.findings {
            if finding.test.is_some() {
                finding.reason += &format!("; it has no test, because {}", unfinished.reason);
                finding.test = None;
                finding.verdict = Verdict::Unclear;
            }
        }
        for fixed in &mut self.class.fixed {
            fixed.test = None;
        }
        self.class.branches.covered = 0;
        self.class.tests = 0;
        self.class.unfinished = Some(unfinished);
    }

    /// An unfinished result takes the place of an earlier one only if that loses nothing.
    pub(super) fn may_replace(&self, earlier: &Self) -> bool {
        let has_tests = earlier.class.file.is_some() || earlier.test_count() > 0;

        self.class.unfinished.is_none()
            || (!has_tests && earlier.findings.iter().all(|old| self.has_finding(&old.id)))
    }
}

#[cfg(test)]
mod tests {
    use junit::emit::TestMethod;

    use super::*;

    #[test]
    fn an_unfinished_result_replaces_only_one_that_holds_nothing() {
        let partial = SubjectResult::unfinished("", "p.A", Unfinished::interrupted());
        let mut earlier = partial.clone();
        assert!(partial.may_replace(&earlier));
        earlier.errors.tests.push(TestMethod::default());
        assert!(!partial.may_replace(&earlier));
        let mut finished = partial;
        finished.class.unfinished = None;
        assert!(finished.may_replace(&earlier));
    }

    #[test]
    fn a_class_that_gives_up_by_its_own_doing_does_not_fail_the_run() {
        let result = |is_subjects_doing| {
            let unfinished =
                Unfinished::after(Error::Failure("no JVM".into()), is_subjects_doing).unwrap();
            SubjectResult::unfinished("", "p.A", unfinished)
        };
        assert!(check_no_failure([&result(true).class]).is_ok());
        let error = check_no_failure([&result(false).class]).unwrap_err();
        assert_eq!(error.to_string(), "p.A could not be finished: no JVM");
    }
}
