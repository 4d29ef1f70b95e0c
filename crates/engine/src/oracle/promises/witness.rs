//! Shows that a promise holds.

use std::rc::Rc;

use model::exec::{Executor, Mode, Outcome, Taint};
use model::sequence::{Arg, Assertion, Expr, Literal, Sequence, TestCase};
use rules::backing::{Backing, backing};
use rules::spec::{Kind, Rule};

use super::scenarios;
use crate::oracle::checks::{Check, Demand, Inspection, inspect};
use crate::oracle::protocol::broken_order;
use crate::oracle::rulebook::Rulebook;
use crate::oracle::violations::is_kept;

/// More goals, or elements, make a test no better.
const ENOUGH_GOALS: usize = 6;
const ENOUGH_ELEMENTS: usize = 3;

/// A few elements are in order, or differ, by chance. That does not bear out a doubtful reading.
pub fn is_vacuous(rule: &Rule, inspection: &Inspection, run: &Outcome) -> bool {
    let length = run.object(inspection.call()).and_then(|it| it.length);
    matches!(
        rule.claim.kind(),
        Kind::Ascending | Kind::Descending | Kind::Distinct
    ) && length.is_some_and(|length| length < ENOUGH_ELEMENTS)
        && backing(rule) != Backing::Outright
}

/// How much a run of a scenario tells of a promise. Any promise holds of what is empty.
pub fn merit(inspection: &Inspection, run: &Outcome) -> i64 {
    let call = inspection.call();
    let goals = run.reached.iter().filter(|it| it.statement == call).count();
    let observed =
        (inspection.places.len() - 1..run.steps.len()).chain(inspection.sequence[call].vars());
    let lengths = observed.filter_map(|var| run.object(var)?.length);
    let elements = lengths.max().unwrap_or(0);
    let plain = inspection
        .places
        .iter()
        .flat_map(|place| &inspection.sequence[*place].args);
    let oddity = |literal: &Literal| {
        if literal.is_huge() || *literal == Literal::Null {
            return 4;
        }
        i64::from(literal.as_number() == Some(0.0) || literal.as_text() == Some(&[]))
    };
    let oddities: i64 = plain.filter_map(Arg::literal).map(oddity).sum();
    (goals.min(ENOUGH_GOALS) + 2 * elements.min(ENOUGH_ELEMENTS)) as i64 - oddities
}

/// A test that passes, and that fails once the rule is broken for these calls, with its merit.
pub fn test_of_promise(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    rule: &Rc<Rule>,
    plain: &Sequence,
) -> Option<(i64, TestCase)> {
    let outcome = executor.run_one(plain, Mode::DETAILED);
    let is_sound = outcome.returned() == plain.len()
        && !outcome.is_tainted(Taint::ANY)
        && broken_order(rules, plain, &outcome).is_empty();
    if !is_sound {
        return None;
    }
    let mut inspections = scenarios(rules, plain, &outcome, false);
    if matches!(rule.claim.kind(), Kind::Promises | Kind::Ensures) {
        inspections.push(inspect(rules, plain, &outcome));
    }
    let is_of_rule = |check: &&Check| check.rule.as_ref().is_some_and(|it| Rc::ptr_eq(it, rule));
    inspections.into_iter().find_map(|inspection| {
        let check = inspection.checks.iter().find(is_of_rule)?;
        let run = executor.run_one(&inspection.sequence, Mode::DETAILED);
        if !is_kept(&inspection, check, &run)? {
            return None;
        }
        let (mut sequence, act) = (inspection.sequence.clone(), inspection.call());
        let assertions = match &check.demand {
            Demand::Holds(property) => true_parts(property, &run)
                .into_iter()
                .map(Assertion::Holds)
                .collect(),
            demand => demand.assertions(rules.catalog, &mut sequence, &run, act),
        };
        let fails = |it: &Assertion| run.meets(rules.catalog, it, 1e-9) == Some(false);
        if assertions.is_empty() || assertions.iter().any(fails) {
            return None;
        }
        let test = TestCase {
            sequence,
            act,
            assertions,
            ..TestCase::default()
        };
        Some((merit(&inspection, &run), test.without_unused_observers()))
    })
}

/// Each bound gets an assertion of its own. Of alternatives, only the first is a bound.
fn true_parts(property: &Expr, run: &Outcome) -> Vec<Expr> {
    match property {
        Expr::And(parts) => parts
            .iter()
            .flat_map(|part| true_parts(part, run))
            .collect(),
        Expr::Or(parts) => parts
            .first()
            .map_or(Vec::new(), |part| true_parts(part, run)),
        _ if property.is_known() && run.holds(property) == Some(true) => vec![property.clone()],
        _ => Vec::new(),
    }
}
