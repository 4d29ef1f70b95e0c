//! Joins a run's results with those that the output folder holds, and writes the folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base::error::Result;
use base::text::count;
use java::api::is_within;
use junit::emit::TestFile;
use tracing::{debug, warn};

use super::folder::{Folder, Manifest};
use super::state::{State, commit, open, reports};
use super::{
    ClassReport, Finding, Inventory, Origin, Report, ShardRecord, Stats, SubjectResult, markdown,
    summary,
};
use crate::decisions::Decisions;
use crate::out_folder::{ERRORS, FALSE_ALARMS, REGRESSION};

const SUMMARY: &str = "summary.md";

/// The contents of files, by their paths in the output folder.
type Files = BTreeMap<String, Vec<u8>>;

/// What one run has found.
#[derive(Default)]
pub struct Run {
    pub results: Vec<SubjectResult>,
    pub stats: Stats,
    pub origin: Origin,
    pub shard: Option<ShardRecord>,
    /// What `--changed` has named.
    pub base: Option<String>,
    pub inventory: Inventory,
    /// By subject, for those of which the run was asked about only a part.
    pub carried_over: BTreeMap<String, CarriedOver>,
}

/// What a result has taken over from an earlier one.
#[derive(Default)]
pub struct CarriedOver {
    /// The ids of findings. They are not this run's, and do not decide its status.
    pub findings: BTreeSet<String>,
    /// Files whose tests could not be taken over. They stay, and are the user's from now on.
    pub files_to_leave: BTreeSet<String>,
}

/// The whole folder's report, seen from one run.
pub struct Published {
    pub report: Report,
    out: PathBuf,
    subjects: BTreeSet<String>,
    ids: BTreeSet<String>,
    is_comparison: bool,
}

impl Published {
    pub fn findings(&self) -> Vec<&Finding> {
        self.report
            .findings
            .iter()
            .filter(|finding| {
                let mut siblings = finding.also.iter();
                self.ids.contains(&finding.id) || siblings.any(|other| self.ids.contains(&other.id))
            })
            .collect()
    }

    pub fn classes(&self) -> Vec<&ClassReport> {
        self.report
            .classes
            .iter()
            .filter(|class| self.subjects.contains(&class.key()))
            .collect()
    }

    pub fn summary(&self) -> String {
        let classes = self.classes();
        let mut text = summary::render(&self.report, &self.findings(), &classes, &self.out);
        if self.is_comparison {
            let differences = classes.iter().map(|class| class.differences.len()).sum();
            text += &format!(
                "{} with another result than on the merge base; see {}\n",
                count(differences, "call"),
                self.out.join(SUMMARY).display()
            );
        }
        text
    }

    /// Whether the run has a bug that no reviewer has dismissed or accepted as known.
    pub fn has_bug(&self) -> bool {
        self.findings()
            .iter()
            .any(|finding| self.report.fails_on(finding))
    }
}

/// Replaces the results of the subjects that the run has finished, removes those of deleted
/// classes, and keeps the rest.
pub fn publish(out: &Path, mut run: Run, decisions: Decisions) -> Result<Published> {
    let (folder, mut state) = open(out)?;
    let subjects: BTreeSet<String> = run
        .results
        .iter()
        .map(|result| result.class.key())
        .collect();
    if !run.stats.interrupted {
        forget_deleted(&mut state, &run.inventory, &run.origin);
    }
    state.stats = run.stats;
    state.origin = run.origin.clone();
    state.base = run.base.clone();
    let mut ids = run.own_ids();
    ids.extend(keep_better_results(&mut state, &mut run.results));
    forget_replaced(&mut state, &run, &subjects);
    note_shard(&mut state, &run, &subjects);
    let mut files = store_results(&folder, &mut state, run.results, run.shard.is_some());
    note_homes(&mut state, &run.inventory, &subjects);

    let report = Report::fold(state.subjects.values(), run.stats, decisions);
    for (path, content) in tests_of_findings(&report, &state) {
        if folder.may_replace(&path, &state.files) {
            files.insert(path, content);
        }
    }
    files.extend(reports(&report, &state.origin));
    let published = Published {
        report,
        out: out.to_owned(),
        subjects,
        ids,
        is_comparison: state.base.is_some(),
    };
    if let Some(base) = &state.base
        && folder.may_replace(SUMMARY, &state.files)
    {
        let summary = markdown::render(
            &published.report,
            &published.findings(),
            &published.classes(),
            base,
        );
        files.insert(SUMMARY.into(), summary.into_bytes());
    }
    let removed = forget_stale_files(&folder, &mut state, &files);
    commit(out, &folder, state, files, removed)?;
    Ok(published)
}

impl Run {
    /// Those of the findings that were not carried over.
    fn own_ids(&self) -> BTreeSet<String> {
        let mut ids = BTreeSet::new();
        for result in &self.results {
            let carried = self.carried_over.get(&result.class.key());
            for finding in &result.findings {
                if carried.is_none_or(|carried| !carried.findings.contains(&finding.id)) {
                    ids.insert(finding.id.clone());
                }
            }
        }
        ids
    }
}

/// Takes out the unfinished results that would lose something of a stored one. Returns the ids of
/// the findings that stay in their place.
fn keep_better_results(state: &mut State, results: &mut Vec<SubjectResult>) -> Vec<String> {
    let mut ids = Vec::new();
    results.retain(|result| {
        let Some(earlier) = state.subjects.get_mut(&result.class.key()) else {
            return true;
        };
        if result.may_replace(earlier) {
            return true;
        }
        debug!("{} keeps the result of an earlier run", result.class.class);
        ids.extend(earlier.findings.iter().map(|finding| finding.id.clone()));
        earlier.class.unfinished = result.class.unfinished.clone();
        false
    });
    ids
}

/// A result for a whole class also replaces those of the classes nested in it, unless they are
/// among the run's own `subjects`.
fn forget_replaced(state: &mut State, run: &Run, subjects: &BTreeSet<String>) {
    for SubjectResult { class, .. } in &run.results {
        state.subjects.remove(&class.key());
        if class.unfinished.is_none() && !run.carried_over.contains_key(&class.key()) {
            state
                .subjects
                .retain(|key, nested| subjects.contains(key) || !is_part_of(&nested.class, class));
        }
    }
    for carried in run.carried_over.values() {
        state
            .files
            .retain(|path, _| !carried.files_to_leave.contains(path));
    }
}

/// Of the shards that have written here before, only the others of the same run stay.
fn note_shard(state: &mut State, run: &Run, subjects: &BTreeSet<String>) {
    let Some(new) = &run.shard else {
        state.shards.clear();
        return;
    };
    state.shards.retain(|(old, _)| {
        old.run == new.run && old.shard.count == new.shard.count && old.shard != new.shard
    });
    let record = ShardRecord {
        subjects: subjects.iter().cloned().collect(),
        inventory: run.inventory.clone(),
        ..new.clone()
    };
    state.shards.push((record, run.stats));
}

/// Gives each test file of the results a path. Returns the files of the regression tests.
fn store_results(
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

/// For the findings whose tests were in `old_class`, which may have been renamed.
fn point_findings_at(findings: &mut [Finding], old_class: &str, file: &TestFile, path: &str) {
    let old_prefix = format!("{old_class}#");
    for finding in findings {
        if let Some(test) = &finding.test
            && let Some(method) = test.strip_prefix(&old_prefix)
        {
            finding.test = Some(format!("{}#{method}", file.class()));
            finding.file = Some(path.to_owned());
        }
    }
}

/// Returns those that may be removed, since nobody has edited them.
fn forget_stale_files(folder: &Folder, state: &mut State, new: &Files) -> Vec<String> {
    let kept: BTreeSet<&String> = state
        .subjects
        .values()
        .filter_map(|result| result.class.file.as_ref())
        .collect();
    let is_stale = |path: &String| !new.contains_key(path) && !kept.contains(path);
    let removed = state
        .files
        .keys()
        .filter(|path| is_stale(path) && folder.may_replace(path, &state.files))
        .cloned()
        .collect();
    state.files.retain(|path, _| !is_stale(path));
    removed
}

fn forget_deleted(state: &mut State, inventory: &Inventory, origin: &Origin) {
    let is_same_code = state.origin.has_same_code(origin);
    state.subjects.retain(
        |key, SubjectResult { class, .. }| match state.homes.get(key) {
            Some(home) => !inventory.is_gone(class, home),
            None => !(is_same_code && inventory.is_gone_from_its_package(&class.class)),
        },
    );
}

/// Takes the keys of the run's own subjects. Others get a home only if they have none.
fn note_homes(state: &mut State, inventory: &Inventory, own: &BTreeSet<String>) {
    state
        .homes
        .retain(|key, _| state.subjects.contains_key(key) && !own.contains(key));
    for (key, result) in &state.subjects {
        let home = state.homes.entry(key.clone()).or_default();
        if home.as_os_str().is_empty() {
            *home = inventory
                .home_of(&result.class.class)
                .cloned()
                .unwrap_or_default();
        }
    }
}

/// A class is tested together with those nested in it.
fn is_part_of(nested: &ClassReport, outer: &ClassReport) -> bool {
    (&nested.module, &nested.by) == (&outer.module, &outer.by)
        && is_within(&nested.class, &outer.class)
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
        .map(|(kind, file)| format!("{kind}/{}", file.path()))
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
    // There is a limit, since a file in place of a folder blocks every name. Writing will then say
    // so.
    for number in 2..100 {
        let path = format!("{kind}/{}", file.path());
        if !claimed.contains(&path) {
            if folder.may_replace(&path, manifest) {
                break;
            }
            warn!("{path} was written or edited by someone else, and is left as it is");
        }
        file.name = junit::emit::numbered(&first, number);
    }
    format!("{kind}/{}", file.path())
}

/// The error tests and false alarms that the fold has kept.
fn tests_of_findings(report: &Report, state: &State) -> Files {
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
            files.insert(
                format!("{kind}/{}", file.path()),
                file.render().text.into_bytes(),
            );
        }
    }
    files
}
