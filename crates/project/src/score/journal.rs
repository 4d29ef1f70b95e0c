//! Reads what `Journal.java` has written about one run of a suite.

use base::text::{shortened, single_spaced};
use std::collections::{BTreeMap, BTreeSet};

const LONGEST_MESSAGE: usize = 300;

/// A test, or a group of tests such as a class.
#[derive(Clone, Default)]
pub struct Node {
    pub is_test: bool,
    pub id: String,
    /// What leaves it out of a later run. Empty for one run of a parameterised test, which cannot
    /// be left out alone.
    pub key: String,
    /// The class that was asked for, which may be a suite of others.
    pub root: String,
    pub class: String,
    pub method: String,
    variant: String,
}

#[derive(Default)]
pub struct Journal {
    /// These three are by id, since a suite of classes runs their tests a second time.
    pub passed: BTreeMap<String, Node>,
    pub skipped: BTreeMap<String, Node>,
    pub failed: BTreeMap<String, (Node, String)>,
    /// The keys of the tests that the build does not run.
    pub unselected: BTreeSet<String>,
    /// What had started and not ended when the journal did, outermost first.
    pub in_flight: Vec<Node>,
    pub is_finished: bool,
}

impl Node {
    pub fn name(&self) -> String {
        let method = if self.method.is_empty() {
            String::new()
        } else {
            format!("#{}", self.method)
        };
        format!("{}{method} {}", self.class, self.variant)
            .trim_end()
            .to_owned()
    }
}

impl Journal {
    pub fn parse(text: &str) -> Self {
        let mut journal = Self::default();
        let mut root = "";
        let mut started = BTreeSet::new();
        for line in text.lines() {
            let fields: Vec<&str> = line.split('\t').collect();
            let [event, kind, id, key, class, method, variant, message] = fields[..] else {
                continue;
            };
            if event == "started" {
                started.insert(key);
            }
            if event == "class" {
                root = class;
                journal.in_flight.clear();
            }
            let [id, key, root, class, method, variant] =
                [id, key, root, class, method, variant].map(str::to_owned);
            let node = Node {
                is_test: kind == "test",
                id,
                key,
                root,
                class,
                method,
                variant,
            };
            journal.note(event, node, message);
        }
        journal
            .passed
            .retain(|id, _| !journal.failed.contains_key(id));
        // A suite or an outer class may run a test that is not chosen by itself.
        journal
            .unselected
            .retain(|key| !started.contains(key.as_str()));
        journal
    }

    fn note(&mut self, event: &str, node: Node, message: &str) {
        if let Some(position) = self.in_flight.iter().rposition(|open| open.id == node.id) {
            self.in_flight.remove(position);
        }
        match event {
            "class" | "started" => self.in_flight.push(node),
            "passed" if node.is_test => {
                self.passed.insert(node.id.clone(), node);
            }
            "skipped" if node.is_test || !node.method.is_empty() => {
                self.skipped.insert(node.id.clone(), node);
            }
            "failed" => {
                self.failed
                    .entry(node.id.clone())
                    .or_insert((node, shortened(&single_spaced(message), LONGEST_MESSAGE)));
            }
            "unselected" => {
                self.unselected.insert(node.key);
            }
            "finished" => self.is_finished = true,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_that_any_class_has_run_is_not_kept_from_pit() {
        let line =
            |event: &str, key: &str| format!("{event}\ttest\t{key}\t{key}\tCartTest\t{key}\t\t\n");
        let text = [
            line("unselected", "adds"),
            line("unselected", "slow"),
            line("started", "adds"),
        ]
        .concat();
        assert_eq!(Vec::from_iter(Journal::parse(&text).unselected), ["slow"]);
    }
}
