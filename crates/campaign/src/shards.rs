//! Splits a run into shards, and joins their output folders again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use project::build::{Project, Shard, Subject};
use project::report::{Inventory, Output, Run, ShardRecord};
use tracing::warn;
use xxhash_rust::xxh3::Xxh3;

use crate::settings::Settings;

/// Keeps the shard's subjects, and notes what all shards of this run have in common.
pub(crate) fn take(
    shard: Shard,
    project: &Project,
    subjects: &mut [Vec<Subject>],
    settings: &Settings,
) -> ShardRecord {
    let mut code = Xxh3::new();
    for (module, subjects) in project.modules.iter().zip(&*subjects) {
        for Subject { class, members, .. } in subjects {
            code.update(format!("{} {} {}", module.name, class.name, members.len()).as_bytes());
            let family = module.api.index.family(class.name);
            for bytes in family.filter_map(|name| module.api.bytes_of(name)) {
                code.update(&bytes);
            }
        }
    }
    shard.narrow(project, subjects);
    let mut run = settings.fingerprint();
    run.insert("code".into(), format!("{:016x}", code.digest()));
    run.insert(
        "version of callmemaybe".into(),
        env!("CARGO_PKG_VERSION").into(),
    );
    ShardRecord {
        shard,
        run,
        subjects: Vec::new(),
        inventory: Inventory::default(),
    }
}

/// The shards of one run, each with the folder that it was in.
pub struct Shards<'f>(Vec<(&'f Path, Run)>);

impl<'f> Shards<'f> {
    /// Fails unless they are of one run. `out` is where they are to be joined.
    pub fn read(folders: &'f [PathBuf], out: &Path, allows_missing: bool) -> Result<Self> {
        let mut shards = Vec::new();
        for folder in folders {
            // Each is locked only while it is read: one may be named twice, or be the output too.
            for run in Output::open(folder)?.into_shards(out)? {
                shards.push((folder.as_path(), run));
            }
        }
        let records: Vec<_> = shards
            .iter()
            .filter_map(|(folder, run)| Some((*folder, run.shard.as_ref()?)))
            .collect();
        let (mut problems, missing) = problems(&records);
        for problem in missing {
            if allows_missing {
                warn!("{problem}");
            } else {
                problems.push(problem);
            }
        }
        if !problems.is_empty() {
            return Err(Error::Input(format!(
                "these are not the shards of one run:\n  {}",
                problems.join("\n  ")
            )));
        }
        Ok(Self(shards))
    }

    /// A line for each shard that was interrupted.
    pub fn interruptions(&self) -> Vec<String> {
        let interrupted = self.0.iter().filter(|(_, run)| run.stats.interrupted);
        interrupted
            .map(|(folder, _)| {
                format!(
                    "the run in {} was interrupted, and may lack classes",
                    folder.display()
                )
            })
            .collect()
    }

    pub fn join(self) -> Run {
        let (_, first) = &self.0[0];
        let mut joined = Run {
            origin: first.origin.clone(),
            base: first.base.clone(),
            inventory: first.inventory.clone(),
            ..Run::default()
        };
        for (_, run) in self.0 {
            joined.stats = joined.stats.beside(run.stats);
            joined.stats.interrupted |= run.stats.interrupted;
            joined.results.extend(run.results);
        }
        joined
    }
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
    let mut problems = Vec::new();
    let mut seen = BTreeMap::new();
    for (folder, record) in records {
        let name = format!("shard {} in {}", record.shard, folder.display());
        if let Some(difference) = difference(record, usual) {
            problems.push(format!("{name} is from another run: {difference}"));
        } else if let Some(first) = seen.insert(record.shard.index, *folder) {
            problems.push(format!(
                "{name} is repeated: it is in {} too",
                first.display()
            ));
        }
    }
    let count = usual.shard.count;
    let missing = (1..=count).filter(|index| !seen.contains_key(index));
    let missing = missing.map(|index| format!("shard {index}/{count} is missing"));
    (problems, missing.collect())
}

fn difference(record: &ShardRecord, usual: &ShardRecord) -> Option<String> {
    if record.shard.count != usual.shard.count {
        return Some(format!("the others are parts of {}", usual.shard.count));
    }
    let (key, value) = usual
        .run
        .iter()
        .find(|(key, value)| record.run.get(*key) != Some(value))?;
    if !key.starts_with("--") {
        return Some(format!("it differs in its {key}"));
    }
    let own = record.run.get(key).map_or("none", String::as_str);
    Some(format!("its {key} is {own}, and not {value}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(shard: &str, seed: &str) -> ShardRecord {
        ShardRecord {
            shard: shard.parse().unwrap(),
            run: BTreeMap::from([("--seed".into(), seed.into())]),
            subjects: Vec::new(),
            inventory: Inventory::default(),
        }
    }

    #[test]
    fn the_most_shards_decide_which_are_strangers() {
        let all = [
            record("2/3", "7"),
            record("1/3", "0"),
            record("1/3", "0"),
            record("1/2", "0"),
        ];
        let records: Vec<_> = ["a", "b", "c", "d"]
            .map(Path::new)
            .into_iter()
            .zip(&all)
            .collect();
        let (problems, missing) = problems(&records);
        assert_eq!(
            problems,
            [
                "shard 2/3 in a is from another run: its --seed is 7, and not 0",
                "shard 1/3 in c is repeated: it is in b too",
                "shard 1/2 in d is from another run: the others are parts of 3",
            ]
        );
        assert_eq!(missing, ["shard 2/3 is missing", "shard 3/3 is missing"]);
    }
}
