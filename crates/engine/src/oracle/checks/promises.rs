//! What the comments of a call demand and promise, as checks.

use java::api::simple_name;
use model::sequence::{Expr, Sequence};
use rules::spec::{Claim, Comparison, Condition, Order, Relation, Term};

use super::Demand;
use super::Law;
use super::inspection::{Check, Documented, Inspection, Precondition};
use super::terms::CallTerms;
use crate::oracle::protocol::order_of;
use crate::oracle::rulebook::Bound;

/// Evaluates what the rules demand of the caller before the statement `at`.
pub fn preconditions(inspection: &mut Inspection, call: &CallTerms, rules: &[Bound], at: usize) {
    for Bound { rule, .. } in rules {
        let condition = match &rule.claim {
            Claim::Requires(condition) => Some(condition),
            _ => order_of(rule).and_then(|order| order.state.as_ref()),
        };
        if let Some(condition) = condition {
            let holds = call.condition(condition, &mut inspection.sequence);
            inspection.preconditions.push(Precondition {
                holds,
                rule: rule.clone(),
                at,
            });
        }
    }
}

/// Evaluates what has to be known before the call, and returns each rule's guard.
pub fn before(inspection: &mut Inspection, call: &CallTerms, rules: &[Bound]) -> Vec<Expr> {
    let guard_of = |bound: &Bound| match &bound.rule.claim {
        Claim::Promises { guard, property } if bound.is_promise => {
            let guards = [guard.clone()].into_iter().chain(room_for_result(property));
            call.condition(&Condition::all(guards), &mut inspection.sequence)
        }
        Claim::Throws {
            exception,
            condition,
        } => {
            let condition = call.condition(condition, &mut inspection.sequence);
            if bound.is_promise && condition != Expr::Unknown {
                let check = Check::new(
                    Law::Throws(simple_name(exception).into()),
                    Demand::Throws(exception.as_str().into()),
                );
                inspection
                    .checks
                    .push(check.given(condition.clone()).promised_by(&bound.rule));
            }
            inspection.documented.push(Documented {
                bound: bound.clone(),
                exception: exception.clone(),
                condition,
            });
            Expr::Unknown
        }
        _ => Expr::TRUE,
    };
    rules.iter().map(guard_of).collect()
}

/// No result lies "between 0 and `bound`, exclusive" if the caller passes 0.
fn room_for_result(property: &Condition) -> Option<Condition> {
    use Comparison::*;
    let parts = match property {
        Condition::And(parts) => &parts[..],
        Condition::Or(alternatives) => return room_for_result(alternatives.first()?),
        _ => return None,
    };
    let [
        Condition::Compare(Term::Result, above @ (Greater | GreaterOrEqual), low),
        Condition::Compare(Term::Result, below @ (Less | LessOrEqual), high),
    ] = parts
    else {
        return None;
    };
    let is_closed = (*above, *below) == (GreaterOrEqual, LessOrEqual);
    let is_given = [low, high]
        .iter()
        .any(|end| matches!(end, Term::Argument(_)));
    let comparison = if is_closed { LessOrEqual } else { Less };
    is_given.then(|| Condition::Compare(low.clone(), comparison, high.clone()))
}

/// For a call that has returned.
pub fn after(inspection: &mut Inspection, call: &CallTerms, rules: &[Bound], guards: Vec<Expr>) {
    for (bound, guard) in rules.iter().zip(guards) {
        if !bound.is_promise || guard == Expr::Unknown {
            continue;
        }
        let property = match &bound.rule.claim {
            Claim::Promises { property, .. } => call.condition(property, &mut inspection.sequence),
            Claim::Order(order) if order.relation == Relation::Ensures => {
                ensured(call, order, &mut inspection.sequence)
            }
            _ => continue,
        };
        if !property.vars().is_empty() {
            inspection.checks.push(
                Check::holds(Law::Promise, property)
                    .given(guard)
                    .promised_by(&bound.rule),
            );
        }
    }
}

fn ensured(call: &CallTerms, order: &Order, sequence: &mut Sequence) -> Expr {
    let mut alternatives = Vec::new();
    for other in &order.other {
        let answer = call.ensured(&other.name, sequence).unwrap_or(Expr::Unknown);
        alternatives.push(if other.negated {
            answer.negated()
        } else {
            answer
        });
    }
    if alternatives.len() == 1 {
        alternatives.remove(0)
    } else {
        Expr::Or(alternatives)
    }
}
