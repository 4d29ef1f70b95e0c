//! What has been read of one test, and the sequences that can be cut from it.

use model::exec::Outcome;
use model::sequence::{Assertion, MOST_STATEMENTS, Sequence, TestCase};
use petgraph::unionfind::UnionFind;

/// A call whose objects have been through more statements than this gets no slice, since a worker
/// would not take it.
pub(super) const LONGEST_HISTORY: usize = 2 * MOST_STATEMENTS;

/// What the reader has made of one test.
#[derive(Clone, Default)]
pub struct Reading {
    /// It may be longer than a worker takes.
    pub sequence: Sequence,
    pub checks: Vec<Check>,
    pub has_timeout: bool,
}

/// An assertion as it was written.
#[derive(Clone)]
pub struct Check {
    pub assertion: Assertion,
    /// How far a decimal may be off.
    pub tolerance: f64,
}

impl Reading {
    /// The act is the call that is to throw, else the last that may change something, else the last
    /// of all.
    pub fn test_case(&self) -> TestCase {
        let assertions: Vec<Assertion> = self
            .checks
            .iter()
            .map(|check| check.assertion.clone())
            .collect();
        let thrower = assertions.iter().find_map(|assertion| match assertion {
            Assertion::Throws(at, _) => Some(*at),
            _ => None,
        });
        let first_asserted = assertions
            .iter()
            .flat_map(Assertion::vars)
            .min()
            .unwrap_or(usize::MAX);
        let is_call = |index: &usize| self.sequence[*index].op.member().is_some();
        let changes = |index: &usize| {
            !self.sequence[*index].op.only_reads() && self.sequence[*index].op.has_receiver()
        };
        let calls = || (0..self.sequence.len()).filter(is_call);
        let act = thrower
            .or(calls().rfind(changes))
            .or(calls().rfind(|index| *index <= first_asserted));
        let act = act.unwrap_or(self.sequence.len().saturating_sub(1));
        TestCase {
            sequence: self.sequence.clone(),
            act,
            assertions,
            has_timeout: self.has_timeout,
            ..TestCase::default()
        }
    }

    /// The statements that lead to `last` in a run of the test, without those that threw there.
    pub fn as_run_to(&self, last: usize, run: &Outcome) -> Option<Sequence> {
        let (mut sequence, places) = self
            .sequence
            .filtered(|index| index == last || (index < last && run.value(index).is_some()));
        for statement in sequence.iter_mut() {
            statement.may_throw = false;
        }
        Some(sequence.leading_to(places[last]?))
    }

    /// For each call that `is_wanted`, the statements that lead to it. Calls that were to throw are
    /// not among those.
    pub fn slices(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Sequence> {
        let mut groups = UnionFind::<usize>::new(self.sequence.len());
        let mut slices = Vec::new();
        for (last, statement) in self.sequence.iter().enumerate() {
            if is_wanted(last) {
                let shared: Vec<usize> = statement.vars().map(|var| groups.find(var)).collect();
                let is_before = |index: &usize| {
                    !self.sequence[*index].may_throw && shared.contains(&groups.find(*index))
                };
                let history: Vec<usize> = (0..last).filter(is_before).collect();
                slices.extend(self.slice(&history, last));
            }
            if !statement.may_throw {
                for var in statement.vars() {
                    groups.union(var, last);
                }
            }
        }
        slices
    }

    fn slice(&self, history: &[usize], last: usize) -> Option<Sequence> {
        if history.len() > LONGEST_HISTORY {
            return None;
        }
        let (mut sequence, places) = self
            .sequence
            .filtered(|index| index == last || history.binary_search(&index).is_ok());
        let last = places[last]?;
        sequence[last].may_throw = false;
        Some(sequence.bearing_on(last))
    }

    /// Keeps the first statements, and the assertions that are about those alone.
    pub fn truncate(&mut self, length: usize) {
        if self.sequence.len() > length {
            self.sequence.truncate(length);
            // An assertion on no variable may stand anywhere.
            self.checks.retain(|check| {
                check
                    .assertion
                    .vars()
                    .into_iter()
                    .max()
                    .is_some_and(|last| last < length)
            });
        }
    }
}
