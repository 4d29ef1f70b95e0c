//! A test for each promise that has held. It asserts what the comment says, and none of today's
//! values.

use std::rc::Rc;

use java::api::is_within;
use model::exec::Executor;
use model::sequence::{Assertion, Sequence, TestCase};
use rules::spec::{Kind, Rule};

use super::steady::steady;
use super::values;
use crate::inputs::{Builder, LONGEST_SEQUENCE};
use crate::oracle::{Record, Rulebook, is_testable, test_of_promise};
use crate::search::Search;
use crate::shrink::shrink;

const SHRINK_EFFORT: usize = 40;
/// More rows of one member's table tell little more.
const MOST_EXAMPLES: usize = 12;

pub struct Promised {
    /// Several only for the examples of one member.
    pub rules: Vec<Rc<Rule>>,
    pub test: TestCase,
}

pub fn tests(search: &mut Search, rules: &Rulebook, has_time: &dyn Fn() -> bool) -> Vec<Promised> {
    let subject = search.builder.subject.name;
    let is_own = |record: &&Record| {
        let rule = &record.rule;
        let is_stated_here = rule.inherited_from.is_none() && is_within(&rule.class, &subject);
        record.broken == 0 && is_stated_here && is_testable(rule)
    };
    let records: Vec<Record> = rules
        .ledger()
        .records()
        .iter()
        .filter(is_own)
        .cloned()
        .collect();
    let mut found: Vec<Promised> = Vec::new();
    for Record { rule, witness, .. } in records {
        let Some((_, mut sequence)) = witness else {
            continue;
        };
        if rule.claim.kind() != Kind::Example && has_time() {
            sequence = simplified(rules, search.executor, search.builder, &rule, sequence);
        }
        if let Some((_, test)) = test_of_promise(rules, search.executor, &rule, &sequence) {
            add(&mut found, rule, test);
        }
    }
    let tests = found.iter().map(|it| it.test.clone()).collect();
    let whole = |(promised, steady): (Promised, Result<TestCase, _>)| {
        (steady.ok()?.assertions.len() == promised.test.assertions.len()).then_some(promised)
    };
    found
        .into_iter()
        .zip(steady(search.executor, tests))
        .filter_map(whole)
        .collect()
}

/// It has to stay as telling as it was.
fn simplified(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    builder: &mut Builder,
    rule: &Rc<Rule>,
    sequence: Sequence,
) -> Sequence {
    let mut merit = |calls: &Sequence| Some(test_of_promise(rules, executor, rule, calls)?.0);
    let Some(least) = merit(&sequence) else {
        return sequence;
    };
    let mut serves = |other: &Sequence| merit(other).is_some_and(|merit| merit >= least);
    let shortest = shrink(sequence, builder, SHRINK_EFFORT, &mut |other, _| {
        serves(other)
    });
    let natural = values::chosen(rules.catalog, shortest, &mut serves);
    natural.leading_to(natural.last_index())
}

/// The examples of one member share a test.
fn add(found: &mut Vec<Promised>, rule: Rc<Rule>, test: TestCase) {
    let key = |it: &Rule| {
        (
            it.claim.kind(),
            it.class.clone(),
            it.member.clone(),
            it.params.clone(),
        )
    };
    let table = found
        .iter_mut()
        .find(|it| rule.claim.kind() == Kind::Example && key(&it.rules[0]) == key(&rule));
    let Some(table) = table else {
        let rules = vec![rule];
        return found.push(Promised { rules, test });
    };
    if table.rules.len() < MOST_EXAMPLES
        && table.test.sequence.len() + test.sequence.len() < LONGEST_SEQUENCE
    {
        let offset = table.test.sequence.concatenate(&test.sequence);
        let moved = |mut assertion: Assertion| {
            assertion.visit_vars(&mut |var| *var += offset);
            assertion
        };
        table
            .test
            .assertions
            .extend(test.assertions.into_iter().map(moved));
        table.rules.push(rule);
    }
}
