//! Joins a run's results with those that the output folder holds, and writes the folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use base::error::Result;

use tracing::debug;

use super::folder::{Files, Folder};
use super::published::SUMMARY;
use super::state::{State, commit, open, reports};
use super::test_files::{store_results, tests_of_findings};
use super::{Inventory, Origin, Published, Report, ShardRecord, Stats, SubjectResult};
use crate::decisions::Decisions;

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
        files.insert(SUMMARY.into(), published.comparison(base).into_bytes());
    }
    let removed = forget_stale_files(&folder, &mut state, &files);
    commit(&folder, state, files, removed)?;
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
    let mut whole = BTreeSet::new();
    for SubjectResult { class, .. } in &run.results {
        state.subjects.remove(&class.key());
        if class.unfinished.is_none() && !run.carried_over.contains_key(&class.key()) {
            whole.insert(class.key());
        }
    }
    state.subjects.retain(|key, stored| {
        subjects.contains(key)
            || !stored
                .class
                .enclosing_keys()
                .any(|outer| whole.contains(&outer))
    });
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Unfinished;

    fn finished(module: &str, class: &str) -> SubjectResult {
        let mut result = SubjectResult::unfinished(module, class, Unfinished::interrupted());
        result.class.unfinished = None;
        result
    }

    #[test]
    fn a_whole_class_replaces_those_nested_in_it_and_no_others() {
        let mut state = State::default();
        for (module, class) in [
            ("core", "p.A"),
            ("core", "p.A$B"),
            ("core", "p.A$B$C"),
            ("core", "p.AB"),
            ("core", "p.Late$B"),
            ("web", "p.A$B"),
        ] {
            let result = finished(module, class);
            state.subjects.insert(result.class.key(), result);
        }
        let late = SubjectResult::unfinished("core", "p.Late", Unfinished::interrupted());
        let run = Run {
            results: vec![finished("core", "p.A"), late],
            ..Run::default()
        };
        let own = ["core:p.A".into(), "core:p.Late".into()].into();
        forget_replaced(&mut state, &run, &own);
        let kept: Vec<&String> = state.subjects.keys().collect();
        assert_eq!(kept, ["core:p.AB", "core:p.Late$B", "web:p.A$B"]);
    }
}
