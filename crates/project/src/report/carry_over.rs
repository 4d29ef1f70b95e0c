//! A run on a part of a class takes over the earlier tests and findings of the class's other parts.
//!
//! They are read, to see what they are about and that their calls still exist, but never run: they
//! may make calls that this run has been told to omit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use base::error::Result;
use java::api::{Member, MemberKind};
use junit::emit::{self, TestFile, TestMethod};
use junit::reader::{Reading, TestSources, Unit, read_test};
use model::sequence::{Catalog, Policy, TestCase};
use model::verdict::Verdict;

use super::finding::test_label;
use super::state::earlier_results_with_tests;
use super::{CarriedOver, Finding, SubjectResult};
use crate::build::{Module, Subject};

/// From each test's earlier `Class#method` to its new one.
type Moved = BTreeMap<String, String>;

/// What a run was asked about one class.
pub struct Part<'a> {
    pub module: &'a Module,
    pub subject: &'a Subject,
    pub policy: &'a Policy,
    /// Only the tests whose names start with one of these. None means all.
    pub test_names: Vec<String>,
}

/// Adds to each finished result of one of the `parts` what the output folder has outside that part.
pub fn carry_over(
    parts: &[Part],
    results: &mut [SubjectResult],
    out: &Path,
) -> Result<BTreeMap<String, CarriedOver>> {
    let mut carried = BTreeMap::new();
    if parts.is_empty() {
        return Ok(carried);
    }
    let keys = results.iter().map(|result| result.class.key()).collect();
    let stored = earlier_results_with_tests(out, &keys)?;
    for result in results {
        if result.class.unfinished.is_some() {
            continue;
        }
        let is_of_result = |part: &&Part| {
            part.module.name == result.class.module
                && part.subject.class.name == result.class.class.as_str()
        };
        let Some(part) = parts.iter().find(is_of_result) else {
            continue;
        };
        let key = result.class.key();
        let taken = stored
            .get(&key)
            .map(|earlier| part.carry_over(earlier, result));
        carried.insert(key, taken.unwrap_or_default());
    }
    Ok(carried)
}

impl Part<'_> {
    fn carry_over(&self, earlier: &SubjectResult, result: &mut SubjectResult) -> CarriedOver {
        let mut carried = CarriedOver::default();
        let mut moved = Moved::new();
        if let (Some(from), Some(into)) = (&earlier.regression, &mut result.regression) {
            let tests = self.tests_outside(from, |name, reading| self.is_asked(name, reading));
            match move_tests(from, &tests, into) {
                Some(names) => moved.extend(names),
                None => carried.files_to_leave.extend(earlier.class.file.clone()),
            }
            result.class.tests = into.tests.len();
        }

        let mut missed: Vec<&Finding> = earlier.findings.iter().collect();
        missed.retain(|finding| !result.has_finding(&finding.id));
        for (from, into) in [
            (&earlier.errors, &mut result.errors),
            (&earlier.false_alarms, &mut result.false_alarms),
        ] {
            let (tests, files) = self.tests_of_findings(from, &missed);
            match move_tests(from, &tests, into) {
                Some(names) => moved.extend(names),
                None => carried.files_to_leave.extend(files),
            }
        }
        for finding in missed {
            if let Some(finding) = self.carried_finding(finding, &moved) {
                carried.findings.insert(finding.id.clone());
                result.findings.push(finding);
            }
        }

        if !moved.is_empty() {
            keep_better_coverage(earlier, result);
        }
        carried
    }

    /// The tests of these findings that the run was not allowed to replay, and the paths at which
    /// the findings have them.
    fn tests_of_findings<'f>(
        &self,
        file: &'f TestFile,
        findings: &[&Finding],
    ) -> (Vec<&'f TestMethod>, Vec<String>) {
        let mut tests = Vec::new();
        let mut paths = Vec::new();
        for test in self.tests_outside(file, |_, _| true) {
            let label = Some(test_label(file, &test.name));
            if let Some(finding) = findings.iter().find(|finding| finding.test == label) {
                tests.push(test);
                paths.extend(finding.file.clone());
            }
        }
        (tests, paths)
    }

    /// A finding stays if its test has moved, or if it is unclear and about another part.
    fn carried_finding(&self, finding: &Finding, moved: &Moved) -> Option<Finding> {
        let test = finding.test.as_ref().and_then(|test| moved.get(test));
        let stays =
            test.is_some() || (finding.verdict == Verdict::Unclear && self.is_outside(finding));
        stays.then(|| Finding {
            test: test.cloned(),
            ..finding.clone()
        })
    }

    /// The tests that still fit the code, and that make an omitted call or are not asked about.
    fn tests_outside<'f>(
        &self,
        file: &'f TestFile,
        is_asked: impl Fn(&str, &Reading) -> bool,
    ) -> Vec<&'f TestMethod> {
        let allows_all = Policy::default();
        let [narrowed, whole] = [self.policy, &allows_all]
            .map(|policy| Catalog::new(&self.module.api, self.subject.scope, policy));
        let sources = TestSources::new(vec![Unit::parse(String::new(), file.render().text)]);
        let mut names = BTreeSet::new();
        for method in sources.units()[0].tests() {
            let is_outside = match read_test(&narrowed, &sources, method) {
                Ok(reading) => !is_asked(method.name(), &reading),
                Err(_) => read_test(&whole, &sources, method).is_ok(),
            };
            if is_outside {
                names.insert(method.name());
            }
        }
        file.tests
            .iter()
            .filter(|test| names.contains(test.name.as_str()))
            .collect()
    }

    fn is_asked(&self, name: &str, reading: &Reading) -> bool {
        let is_named = self.test_names.is_empty()
            || self.test_names.iter().any(|start| name.starts_with(start));
        let is_of_member = self.subject.members.is_empty()
            || self
                .member_under_test(name, reading)
                .is_some_and(|member| self.names_member(&member.name));
        is_named && is_of_member
    }

    /// A test is named after the call that it is about. Other calls set it up, or observe.
    fn member_under_test(&self, name: &str, reading: &Reading) -> Option<&'static Member> {
        let test = reading.test_case();
        let stem = |act: usize| {
            emit::stem(
                &TestCase {
                    act,
                    ..test.clone()
                },
                &self.subject.class.name,
            )
        };
        let calls =
            (0..test.sequence.len()).filter(|index| test.sequence[*index].op.member().is_some());
        let named = calls
            .filter(|act| name.starts_with(&stem(*act)))
            .max_by_key(|act| stem(*act).len());
        test.sequence.get(named.unwrap_or(test.act))?.op.member()
    }

    fn names_member(&self, name: &str) -> bool {
        self.subject.members.is_empty()
            || self
                .subject
                .members
                .iter()
                .any(|member| member.name == name)
    }

    /// For a finding without a test.
    fn is_outside(&self, finding: &Finding) -> bool {
        let api = &self.module.api;
        let Some(class) = api.class(finding.class.as_str().into()) else {
            return false;
        };
        let inherited = api
            .instance_members(class.own_type())
            .into_iter()
            .map(|found| found.member);
        let mut overloads = class
            .members
            .iter()
            .chain(inherited)
            .filter(|member| member.name == finding.member.as_str());
        overloads.any(|member| {
            let receiver = if member.kind == MemberKind::Constructor {
                None
            } else {
                Some(class.own_type())
            };
            !self.names_member(&member.name) || self.policy.omits(api, member, receiver)
        })
    }
}

/// The counts can be compared only if the class has as many branches as it had.
fn keep_better_coverage(earlier: &SubjectResult, result: &mut SubjectResult) {
    let (old, new) = (earlier.class.branches, result.class.branches);
    if old.total == new.total && old.covered > new.covered {
        result.class.branches = old;
        result.source = earlier.source.clone();
    }
}

/// Returns each test's old and new `Class#method`. Changes nothing if the two files cannot be
/// joined.
fn move_tests(
    from: &TestFile,
    tests: &[&TestMethod],
    into: &mut TestFile,
) -> Option<Vec<(String, String)>> {
    if !tests.is_empty() && (from.junit != into.junit || from.package != into.package) {
        return None;
    }
    let code = |test: &TestMethod| {
        test.lines
            .iter()
            .flat_map(|line| line.text.split_whitespace())
            .collect::<String>()
    };
    let known: BTreeMap<String, String> = into
        .tests
        .iter()
        .map(|test| (code(test), test.name.clone()))
        .collect();
    let mut joined = into.clone();
    let mut names = Vec::new();
    for test in tests {
        if let Some(twin) = known.get(&code(test)) {
            names.push((test_label(from, &test.name), test_label(into, twin)));
            continue;
        }
        if !joined.absorb(from, test) {
            return None;
        }
        // Added anew, it gets a name that is free.
        let absorbed = joined.tests.pop()?;
        joined.add(absorbed, std::slice::from_ref(&test.name));
        names.push((
            test_label(from, &test.name),
            test_label(into, &joined.tests.last()?.name),
        ));
    }
    *into = joined;
    Some(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(import: &str, tests: &[(&str, &str)]) -> TestFile {
        let method = |(name, code): &(&str, &str)| {
            format!("\n    void {name}() {{\n        {code}\n    }}\n")
        };
        let body: String = tests.iter().map(method).collect();
        TestFile::parse(&format!("import {import};\nclass T {{\n{body}}}\n")).unwrap()
    }

    #[test]
    fn moved_tests_get_free_names_and_none_comes_twice() {
        let from = file(
            "java.util.Date",
            &[("one", "new Date(1);"), ("two", "new Date(2);")],
        );
        let mut into = file("java.util.Date", &[("one", "new Date(2);")]);
        let names = move_tests(&from, &from.tests.iter().collect::<Vec<_>>(), &mut into).unwrap();
        assert_eq!(
            names,
            [
                ("T#one".into(), "T#one2".into()),
                ("T#two".into(), "T#one".into())
            ]
        );
        assert_eq!(into.tests.len(), 2);
    }

    #[test]
    fn files_in_which_a_name_means_two_classes_are_not_joined() {
        let from = file("java.util.Date", &[("one", "new Date(1);")]);
        let mut into = file("java.sql.Date", &[("two", "new Date(2);")]);
        assert_eq!(move_tests(&from, &[&from.tests[0]], &mut into), None);
        assert_eq!(into.tests.len(), 1);
    }
}
