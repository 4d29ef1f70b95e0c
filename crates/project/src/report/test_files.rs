//! Finds each test file a place in the output folder, where it overwrites nothing of a person's.

use std::collections::BTreeSet;

use junit::emit::TestFile;
use tracing::warn;

use super::finding::test_label;
use super::folder::{Files, Folder, Manifest};
use super::state::State;
use super::{Finding, Report, SubjectResult};
use crate::out_folder::{ERRORS, FALSE_ALARMS, REGRESSION};

/// A file in place of a folder blocks every name, so the numbers end. Writing then names the fault.
const LAST_NUMBER: usize = 99;

/// Gives each test file of the results a path. Returns the files of the regression tests.
pub fn store_results(
    folder: &Folder,
    state: &mut State,
    results: Vec<SubjectResult>,
    is_shard: bool,
) -> Files {
    let mut claimed: BTreeSet<String> = state.subjects.values().flat_map(paths_of).collect();
    let mut files = Files::new();
    for mut result in results {
        let mut place = |kind, file: &mut TestFile| {
            let old_class = file.class();
            let path = free_path(folder, &state.files, &claimed, kind, file);
            claimed.insert(path.clone());
            point_findings_at(&mut result.findings, &old_class, file, &path);
            path
        };
        match result.regression.take() {
            Some(mut file) if !file.tests.is_empty() => {
                let path = place(REGRESSION, &mut file);
                files.insert(path.clone(), file.render().text.into_bytes());
                result.class.file = Some(path);
                if is_shard {
                    result.regression = Some(file);
                }
            }
            _ => {
                result.class.file = None;
                result.class.tests = 0;
            }
        }
        for (kind, file) in [
            (ERRORS, &mut result.errors),
            (FALSE_ALARMS, &mut result.false_alarms),
        ] {
            if !file.tests.is_empty() {
                place(kind, file);
            }
        }
        state.subjects.insert(result.class.key(), result);
    }
    files
}

/// The error tests and false alarms that the fold has kept.
pub fn tests_of_findings(report: &Report, state: &State) -> Files {
    let kept: BTreeSet<&String> = report
        .findings
        .iter()
        .filter_map(|finding| finding.test.as_ref())
        .collect();
    let mut files = Files::new();
    for (kind, file) in state.subjects.values().flat_map(files_of_findings) {
        let mut file = file.clone();
        let class = file.class();
        file.tests
            .retain(|test| kept.contains(&format!("{class}#{}", test.name)));
        if !file.tests.is_empty() {
            files.insert(path_in(kind, &file), file.render().text.into_bytes());
        }
    }
    files
}

/// For the findings whose tests were in `old_class`, which may have been renamed.
fn point_findings_at(findings: &mut [Finding], old_class: &str, file: &TestFile, path: &str) {
    let old_prefix = format!("{old_class}#");
    for finding in findings {
        if let Some(test) = &finding.test
            && let Some(method) = test.strip_prefix(&old_prefix)
        {
            finding.test = Some(test_label(file, method));
            finding.file = Some(path.to_owned());
        }
    }
}

/// Each with its folder.
fn files_of_findings(result: &SubjectResult) -> [(&'static str, &TestFile); 2] {
    [
        (ERRORS, &result.errors),
        (FALSE_ALARMS, &result.false_alarms),
    ]
}

fn paths_of(result: &SubjectResult) -> impl Iterator<Item = String> {
    files_of_findings(result)
        .into_iter()
        .filter(|(_, file)| !file.tests.is_empty())
        .map(|(kind, file)| path_in(kind, file))
        .chain(result.class.file.clone())
}

/// Renames the test class if another subject has claimed its file, or a person has written or
/// edited it.
fn free_path(
    folder: &Folder,
    manifest: &Manifest,
    claimed: &BTreeSet<String>,
    kind: &str,
    file: &mut TestFile,
) -> String {
    let first = file.name.clone();
    for number in 2..=LAST_NUMBER {
        let path = path_in(kind, file);
        if !claimed.contains(&path) {
            if folder.may_replace(&path, manifest) {
                break;
            }
            warn!("{path} was written or edited by someone else, and is left as it is");
        }
        file.name = junit::emit::numbered(&first, number);
    }
    path_in(kind, file)
}

/// Takes the folder for its kind of tests.
fn path_in(kind: &str, file: &TestFile) -> String {
    format!("{kind}/{}", file.path())
}
