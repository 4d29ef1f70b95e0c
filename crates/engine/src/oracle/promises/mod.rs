//! Puts to the test the promises that take more than a look at one call: a second call, a second
//! object built alike, or a change afterwards.
//!
//! Each gets a [`Scenario`] of its own, since it would disturb the checks of the others. A
//! scenario follows from the plain sequence alone, so that shrinking that sequence shrinks it too.

mod agreement;
mod algebra;
mod aliasing;
mod aspects;
mod equivalence;
mod examples;
mod ledger;
mod purity;
mod scenario;
mod shape;
mod unspoken;
mod witness;

use std::rc::Rc;

use model::exec::{Outcome, Taint};
use model::sequence::Sequence;
use rules::spec::{Claim, Condition, Kind, Promise, Rule};

pub use self::agreement::{Agreement, Sides};
pub use self::aspects::is_container;
pub use self::examples::{Example, example_calls};
pub use self::ledger::{Ledger, Record};
pub use self::scenario::Cache;
use self::scenario::Scenario;
pub use self::witness::{is_vacuous, merit, test_of_promise};
use super::checks::{Call, Inspection};
use super::rulebook::{Bound, Rulebook};

/// Whether a search should aim at the rule, and a test can show that it holds.
pub fn is_testable(rule: &Rule) -> bool {
    matches!(rule.claim, Claim::Keeps { .. })
        || rule.claim.is_bound()
        || rule.claim.kind() == Kind::Ensures
}

/// Those of the comments. With `is_thorough`, also those that go without saying for any call.
pub fn scenarios(
    rules: &Rulebook,
    plain: &Sequence,
    outcome: &Outcome,
    is_thorough: bool,
) -> Vec<Inspection> {
    // A second object built alike would share the mocks' answers, the files or the threads.
    let is_entangled = |op: &model::sequence::Op| op.is_mock() || op.fixture().is_some();
    if plain.iter().any(|it| is_entangled(&it.op)) || outcome.is_tainted(Taint::THREADS) {
        return Vec::new();
    }
    let call = &Call {
        rules,
        plain,
        outcome,
    };
    let mut found = Vec::new();
    if call.has_returned() {
        for index in 0..plain.len() {
            for bound in rules.of_statement(plain, outcome, index).iter() {
                found.extend(of_rule(call, index, bound).into_iter().flatten());
            }
        }
        found.extend(aliasing::of_immutable(call).into_iter().flatten());
        found.extend(unspoken::decoded(call));
        found.extend(unspoken::unmodifiable(call));
    }
    if is_thorough {
        found.extend(unspoken::of_any_call(call));
    }
    found
}

/// `index` is the statement whose comment has the rule.
fn of_rule(call: &Call, index: usize, bound: &Bound) -> Vec<Option<Inspection>> {
    let rule: &Rc<Rule> = &bound.rule;
    let Claim::Keeps { guard, promise } = &rule.claim else {
        return Vec::new();
    };
    if !bound.is_promise || call.rules.ledger().has_set_aside(rule) {
        return Vec::new();
    }
    let start = || Scenario::of_rule(call, rule);
    if index < call.plain.last_index() {
        if *guard != Condition::Always {
            return Vec::new();
        }
        return vec![aliasing::later(start(), index, promise)];
    }
    let start = &|| start().given(guard);
    match promise {
        Promise::Unchanged(operand) => vec![purity::unchanged(start(), *operand)],
        Promise::Immutable => Vec::new(),
        Promise::Copy => aliasing::of_copy(start),
        Promise::Copies(index) => aliasing::of_copied(start, *index),
        Promise::View => aliasing::of_view(start),
        Promise::Unmodifiable => shape::unmodifiable(start),
        Promise::Ascending => vec![shape::sorted(start(), false)],
        Promise::Descending => vec![shape::sorted(start(), true)],
        Promise::Distinct => vec![shape::distinct(start())],
        Promise::Equivalent(code) => vec![equivalence::same_as(start(), &code.statements())],
        Promise::RoundTrip { code, original } => {
            vec![equivalence::round_trip(
                start(),
                &code.statements(),
                *original,
            )]
        }
        Promise::Idempotent => vec![algebra::idempotent(start())],
        Promise::Symmetric => vec![algebra::symmetric(start())],
        Promise::Example { .. } => vec![examples::scenario(start(), rule)],
    }
}
