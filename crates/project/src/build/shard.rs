//! Shares a run's subjects out among shards.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Project, Subject};

/// Part `index`, from 1, of `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(i, n)| Some((i.trim().parse().ok()?, n.trim().parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            Some((0, count)) if count > 0 => Err(format!(
                "shards are counted from 1, so the first is 1/{count}"
            )),
            _ => Err("expected I/N with I from 1 to N, such as 2/3".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

impl Shard {
    /// Keeps this shard's subjects. Each shard works out the same split: the largest goes to the
    /// one with least.
    pub fn narrow(self, project: &Project, subjects: &mut [Vec<Subject>]) {
        let mut sizes = Vec::new();
        for (module, list) in subjects.iter().enumerate() {
            let api = &project.modules[module].api;
            for subject in list {
                sizes.push((subject.size(api), module, subject.class.name));
            }
        }
        sizes.sort_by(|left, right| right.cmp(left));
        let mut loads = vec![0; self.count.min(sizes.len())];
        let mut own = BTreeSet::new();
        for (size, module, class) in sizes {
            let lightest = (0..loads.len())
                .min_by_key(|shard| loads[*shard])
                .unwrap_or(0);
            loads[lightest] += size;
            if lightest + 1 == self.index {
                own.insert((module, class));
            }
        }
        for (module, list) in subjects.iter_mut().enumerate() {
            list.retain(|subject| own.contains(&(module, subject.class.name)));
        }
    }
}
