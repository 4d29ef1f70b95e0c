//! Reads Java tests as sequences. `gen`, `amplify`, `audit`, `update` and hints all use this one
//! reader.
//!
//! It is an interpreter that knows no run-time value. Constants are folded, loops over them are
//! unrolled, and the test's own fields and methods are put in place. Each call that is left becomes
//! a statement.

mod arrays;
mod assertions;
mod calls;
mod constants;
mod expressions;
mod fixtures;
mod fluent;
mod fragment;
mod generics;
mod interpreter;
mod limits;
mod members;
mod mending;
mod metering;
mod mocks;
mod names;
mod operators;
mod outline;
mod overloads;
mod rows;
mod samples;
mod source;
mod statements;
mod stubs;
mod syntax;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_of_limits;

use std::fmt;

use model::exec::Outcome;
use model::sequence::{Assertion, Catalog, MOST_STATEMENTS, Sequence, TestCase};
use petgraph::unionfind::UnionFind;

pub use self::fragment::{Binding, Fragment};
use self::interpreter::Interpreter;
pub use self::source::{TestClass, TestMethod, TestSources, Unit};

/// A call whose objects have been through more statements than this gets no slice, since a worker
/// would not take it.
const LONGEST_HISTORY: usize = 2 * MOST_STATEMENTS;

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

/// What could not be read.
#[derive(Clone, Debug)]
pub struct Skip {
    pub file: String,
    pub line: usize,
    pub reason: String,
}

impl fmt::Display for Skip {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}: {}", self.file, self.line, self.reason)
    }
}

/// The method with the set-up that goes before it. The helpers that it calls may stand in any of
/// the `sources`. Long loops end after their first rounds.
pub fn read_test<'s>(
    catalog: &Catalog,
    sources: &'s TestSources,
    method: TestMethod<'s>,
) -> Result<Reading, Skip> {
    let mut interpreter = Interpreter::new(catalog, sources, method, false);
    interpreter.test(method)?;
    Ok(interpreter.finish().0)
}

/// Like [`read_test`], for a test that no longer compiles: a constructor gets the arguments that it
/// has gained.
pub fn read_mended_test<'s>(
    catalog: &Catalog,
    sources: &'s TestSources,
    method: TestMethod<'s>,
) -> Result<Reading, Skip> {
    let mut interpreter = Interpreter::new(catalog, sources, method, false);
    interpreter.mends = true;
    interpreter.test(method)?;
    Ok(interpreter.finish().0)
}

/// Like [`read_test`], but with every round of every loop, as it takes to tell whether the test
/// fails.
pub fn read_whole_test<'s>(
    catalog: &Catalog,
    sources: &'s TestSources,
    method: TestMethod<'s>,
) -> Result<Reading, Skip> {
    let mut interpreter = Interpreter::new(catalog, sources, method, false);
    interpreter.cuts_loops = false;
    interpreter.test(method)?;
    Ok(interpreter.finish().0)
}

/// Reads code that need not compile: a class, a method or bare statements, with or without imports.
/// Returns what makes sense of each method, and what does not.
pub fn read_loosely(catalog: &Catalog, code: &str) -> (Vec<Reading>, Vec<Skip>) {
    let sources = TestSources::of_snippet(code, &catalog.scope.package);
    let mut readings = Vec::new();
    let mut skips = Vec::new();
    let methods = sources
        .units()
        .iter()
        .flat_map(Unit::classes)
        .flat_map(TestClass::methods_without_parameters);
    for method in methods {
        let mut interpreter = Interpreter::new(catalog, &sources, method, true);
        skips.extend(interpreter.test(method).err());
        let (reading, passed_over) = interpreter.finish();
        if !reading.sequence.is_empty() {
            readings.push(reading);
        }
        skips.extend(passed_over);
    }
    (readings, skips)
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
