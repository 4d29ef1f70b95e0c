//! `merge`: the output folders of shards to one suite and one report.

pub mod flags;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use project::decisions::Decisions;
use project::report;
use project::report::{Output, Run, ShardRecord, Stats};
use tracing::warn;

pub struct Request {
    pub folders: Vec<PathBuf>,
    pub out: PathBuf,
    pub allows_missing: bool,
}

/// Returns whether there is a bug that no reviewer has dismissed or accepted as known.
pub fn run(request: &Request) -> Result<bool> {
    let mut parts = Vec::new();
    for folder in &request.folders {
        // Each is locked only while it is read, since one may be named twice, or be the output too.
        parts.extend(
            Output::open(folder)?
                .into_shards(&request.out)?
                .into_iter()
                .map(|run| (folder.as_path(), run)),
        );
    }
    let records: Vec<_> = parts
        .iter()
        .filter_map(|(folder, run)| Some((*folder, run.shard.as_ref()?)))
        .collect();
    let (mut problems, missing) = problems(&records);
    if request.allows_missing {
        missing.iter().for_each(|problem| warn!("{problem}"));
    } else {
        problems.extend(missing);
    }
    if !problems.is_empty() {
        return Err(Error::Input(format!(
            "these are not the shards of one run:\n  {}",
            problems.join("\n  ")
        )));
    }
    let Run {
        origin,
        base,
        inventory,
        ..
    } = &parts[0].1;
    let mut joined = Run {
        origin: origin.clone(),
        base: base.clone(),
        inventory: inventory.clone(),
        ..Run::default()
    };
    let mut interrupted = Vec::new();
    for (folder, run) in parts {
        if run.stats.interrupted {
            interrupted.push(format!(
                "the run in {} was interrupted, and may lack classes",
                folder.display()
            ));
        }
        joined.stats = Stats {
            interrupted: !interrupted.is_empty(),
            ..joined.stats.beside(run.stats)
        };
        joined.results.extend(run.results);
    }
    let decisions = Decisions::load(&joined.origin.config_files())?;
    let published = report::publish(&request.out, joined, decisions)?;
    crate::console::show(&published.summary());
    if request.allows_missing {
        interrupted.iter().for_each(|problem| warn!("{problem}"));
    } else if interrupted.is_empty() {
        report::check_no_failure(published.classes())?;
    } else {
        return Err(Error::Input(format!(
            "the merged results are not whole:\n  {}",
            interrupted.join("\n  ")
        )));
    }
    Ok(published.has_bug())
}

/// The shards that are repeated or from another run, and those that are missing.
fn problems(records: &[(&Path, &ShardRecord)]) -> (Vec<String>, Vec<String>) {
    let is_alike = |left: &ShardRecord, right: &ShardRecord| {
        left.shard.count == right.shard.count && left.run == right.run
    };
    let company = |record: &&ShardRecord| {
        records
            .iter()
            .filter(|(_, other)| is_alike(record, other))
            .count()
    };
    let Some(usual) = records
        .iter()
        .rev()
        .map(|(_, record)| *record)
        .max_by_key(company)
    else {
        return Default::default();
    };
    let (mut problems, mut seen) = (Vec::new(), BTreeMap::new());
    for (folder, record) in records {
        let name = format!("shard {} in {}", record.shard, folder.display());
        let differing = usual
            .run
            .iter()
            .find(|(key, value)| record.run.get(*key) != Some(value));
        problems.extend(match differing {
            _ if record.shard.count != usual.shard.count => Some(format!(
                "{name} is from another run: the others are parts of {}",
                usual.shard.count
            )),
            Some((key, value)) if key.starts_with("--") => {
                let own = record.run.get(key).map_or("none", String::as_str);
                Some(format!(
                    "{name} is from another run: its {key} is {own}, and not {value}"
                ))
            }
            Some((key, _)) => Some(format!(
                "{name} is from another run: it differs in its {key}"
            )),
            None => (seen.insert(record.shard.index, *folder))
                .map(|first| format!("{name} is repeated: it is in {} too", first.display())),
        });
    }
    let missing = (1..=usual.shard.count).filter(|index| !seen.contains_key(index));
    (
        problems,
        missing
            .map(|index| format!("shard {index}/{} is missing", usual.shard.count))
            .collect(),
    )
}
