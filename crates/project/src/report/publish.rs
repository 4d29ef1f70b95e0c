//! Joins a run's results with those that the output folder holds, and writes the folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base::error::Result;
use java::api::is_within;
use junit::emit::TestFile;
use tracing::warn;

use super::folder::{Folder, Manifest};
use super::state::{State, commit, open, reports};
use super::{
    ClassReport, ERRORS, FALSE_ALARMS, Finding, Inventory, Origin, REGRESSION, Report, ShardRecord,
    Stats, SubjectResult, markdown,
};
use crate::decisions::Decisions;

const SUMMARY: &str = "summary.md";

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
            .filter(|finding| self.ids.contains(&finding.id))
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
        let summary =
            super::summary::summary(&self.report, &self.findings(), &self.classes(), &self.out);
        let differences: usize = self
            .classes()
            .iter()
            .map(|class| class.differences.len())
            .sum();
        let (calls, page) = (
            base::text::count(differences, "call"),
            self.out.join(SUMMARY),
        );
        if self.is_comparison {
            format!(
                "{summary}{calls} with another result than on the merge base; see {}\n",
                page.display()
            )
        } else {
            summary
        }
    }

    /// Whether the run has a bug that no reviewer has dismissed or accepted as known.
    pub fn has_bug(&self) -> bool {
        self.findings()
            .iter()
            .any(|finding| self.report.fails_on(finding))
    }
}

/// Fails now if [`publish`] would, before the search has cost any time.
pub fn check_writable(out: &Path) -> Result<()> {
    open(out).map(drop)
}

/// What `gen` has stored in the folder. Like [`check_writable`], it fails if nothing could be
/// published there.
pub fn earlier_results(out: &Path) -> Result<Vec<SubjectResult>> {
    Ok(open(out)?
        .1
        .subjects
        .into_values()
        .filter(|result| result.class.by.is_empty())
        .collect())
}

/// The stored results with these keys, each with its regression tests unless a person has edited
/// their file.
pub fn earlier_results_with_tests(
    out: &Path,
    keys: &[String],
) -> Result<BTreeMap<String, SubjectResult>> {
    let (folder, mut state) = open(out)?;
    state.subjects.retain(|key, _| keys.contains(key));
    for result in state.subjects.values_mut() {
        let path = result
            .class
            .file
            .as_ref()
            .filter(|path| folder.may_replace(path, &state.files));
        let bytes = path.and_then(|path| folder.read(path).ok()?);
        result.regression =
            bytes.and_then(|bytes| TestFile::parse(&String::from_utf8_lossy(&bytes)));
    }
    Ok(state.subjects)
}

/// Replaces the results of the subjects that the run has finished, removes those of deleted
/// classes, and keeps the rest.
pub fn publish(out: &Path, run: Run, decisions: Decisions) -> Result<Published> {
    let Run {
        mut results,
        stats,
        origin,
        shard,
        base,
        inventory,
        carried_over,
    } = run;
    let (folder, mut state) = open(out)?;
    let subjects: BTreeSet<String> = results.iter().map(|result| result.class.key()).collect();
    if !stats.interrupted {
        forget_deleted(&mut state, &inventory, &origin);
    }
    (state.stats, state.origin, state.base) = (stats, origin, base);
    let mut ids = BTreeSet::new();
    results.retain(|result| {
        let key = result.class.key();
        let is_own = |id: &String| {
            carried_over
                .get(&key)
                .is_none_or(|carried| !carried.findings.contains(id))
        };
        ids.extend(
            result
                .findings
                .iter()
                .map(|finding| finding.id.clone())
                .filter(is_own),
        );
        let Some(earlier) = state
            .subjects
            .get_mut(&key)
            .filter(|earlier| !result.may_replace(earlier))
        else {
            return true;
        };
        ids.extend(earlier.findings.iter().map(|finding| finding.id.clone()));
        earlier.class.unfinished = result.class.unfinished.clone();
        false
    });
    for SubjectResult { class, .. } in &results {
        state.subjects.remove(&class.key());
        if class.unfinished.is_none() && !carried_over.contains_key(&class.key()) {
            state
                .subjects
                .retain(|key, nested| subjects.contains(key) || !is_part_of(&nested.class, class));
        }
    }
    for path in carried_over
        .values()
        .flat_map(|carried| &carried.files_to_leave)
    {
        state.files.remove(path);
    }
    state.shards.retain(|(old, _)| {
        shard.as_ref().is_some_and(|new| {
            old.run == new.run && old.shard.count == new.shard.count && old.shard != new.shard
        })
    });
    if let Some(shard) = shard.clone() {
        let (subjects, inventory) = (subjects.iter().cloned().collect(), inventory.clone());
        state.shards.push((
            ShardRecord {
                subjects,
                inventory,
                ..shard
            },
            stats,
        ));
    }
    let mut claimed: BTreeSet<String> = state.subjects.values().flat_map(paths_of).collect();
    let mut files = BTreeMap::new();
    for mut result in results {
        let mut regression = result
            .regression
            .take()
            .filter(|file| !file.tests.is_empty());
        let SubjectResult {
            errors,
            false_alarms,
            findings,
            class,
            ..
        } = &mut result;
        if regression.is_none() {
            (class.file, class.tests) = (None, 0);
        }
        for (kind, file) in [
            (REGRESSION, regression.as_mut()),
            (ERRORS, Some(errors)),
            (FALSE_ALARMS, Some(false_alarms)),
        ] {
            let Some(file) = file.filter(|file| !file.tests.is_empty()) else {
                continue;
            };
            let old_prefix = format!("{}#", file.class());
            let path = free_path(&folder, &state.files, &claimed, kind, file);
            claimed.insert(path.clone());
            for finding in findings.iter_mut() {
                if let Some(method) = finding
                    .test
                    .as_ref()
                    .and_then(|test| test.strip_prefix(&old_prefix))
                {
                    (finding.test, finding.file) = (
                        Some(format!("{}#{method}", file.class())),
                        Some(path.clone()),
                    );
                }
            }
            if kind == REGRESSION {
                files.insert(path.clone(), file.render().text.into_bytes());
                class.file = Some(path);
            }
        }
        result.regression = regression.filter(|_| shard.is_some());
        state.subjects.insert(result.class.key(), result);
    }
    note_homes(&mut state, &inventory, &subjects);
    let report = Report::fold(state.subjects.values(), stats, decisions);
    files.extend(
        tests_of_findings(&report, &state)
            .filter(|(path, _)| folder.may_replace(path, &state.files)),
    );
    files.extend(reports(&report, &state.origin));
    let published = Published {
        report,
        out: out.to_owned(),
        subjects,
        ids,
        is_comparison: state.base.is_some(),
    };
    if let Some(base) = state
        .base
        .as_ref()
        .filter(|_| folder.may_replace(SUMMARY, &state.files))
    {
        let summary = markdown::render(
            &published.report,
            &published.findings(),
            &published.classes(),
            base,
        );
        files.insert(SUMMARY.into(), summary.into_bytes());
    }

    let kept: BTreeSet<&String> = state
        .subjects
        .values()
        .filter_map(|result| result.class.file.as_ref())
        .collect();
    let is_stale = |path: &&String| !files.contains_key(*path) && !kept.contains(path);
    let stale: Vec<String> = state.files.keys().filter(is_stale).cloned().collect();
    let removed = stale
        .iter()
        .filter(|path| folder.may_replace(path, &state.files))
        .cloned()
        .collect();
    state.files.retain(|path, _| !stale.contains(path));
    commit(out, &folder, state, files, removed)?;
    Ok(published)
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

fn paths_of(result: &SubjectResult) -> impl Iterator<Item = String> {
    let of_findings = [
        (ERRORS, &result.errors),
        (FALSE_ALARMS, &result.false_alarms),
    ]
    .into_iter();
    let of_findings = of_findings.filter(|(_, file)| !file.tests.is_empty());
    of_findings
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
fn tests_of_findings<'s>(
    report: &Report,
    state: &'s State,
) -> impl Iterator<Item = (String, Vec<u8>)> + 's {
    let kept: BTreeSet<String> = report
        .findings
        .iter()
        .filter_map(|finding| finding.test.clone())
        .collect();
    let files = state.subjects.values().flat_map(|result| {
        [
            (ERRORS, &result.errors),
            (FALSE_ALARMS, &result.false_alarms),
        ]
    });
    files.filter_map(move |(kind, file)| {
        let mut file = file.clone();
        let class = file.class();
        file.tests
            .retain(|test| kept.contains(&format!("{class}#{}", test.name)));
        (!file.tests.is_empty()).then(|| {
            (
                format!("{kind}/{}", file.path()),
                file.render().text.into_bytes(),
            )
        })
    })
}
