//! A call may be repeated, or its operands swapped.

use java::api::{Primitive, Type};
use model::sequence::{Arg, Expr};

use super::scenario::{Scenario, objects};
use crate::oracle::checks::Inspection;

pub fn idempotent(mut scenario: Scenario) -> Option<Inspection> {
    let (statement, catalog) = (scenario.call.statement(), scenario.catalog());
    let (op, mut args) = (&statement.op, statement.args.clone());
    let inputs = objects(&scenario.sequence, statement);
    let at_first = match inputs.first() {
        Some(var) if op.output.is_void() => Some(scenario.snapshot(*var)),
        _ => None,
    };
    let once = scenario.act();
    if let Some(at_first) = at_first {
        scenario.needs_change(at_first);
    }
    // Whether `add` has added anything is no result to go on with.
    let has_result = !op.output.is_void()
        && op.output.primitive() != Some(Primitive::Boolean)
        && !scenario.call.returns_receiver();
    let takes_result = |ty: &Type| catalog.is_assignable(op.output, *ty);
    // A function is applied to its own result.
    if has_result && let Some(position) = op.inputs.iter().position(takes_result) {
        args[position] = Arg::Var(once);
        scenario.name(once, "once");
        let twice = scenario.sequence.add(op, args);
        let agreement = scenario.alike(Expr::var(once), twice);
        return scenario.expect(vec![agreement]);
    }
    let snapshots: Vec<_> = inputs
        .into_iter()
        .map(|var| scenario.snapshot(var))
        .collect();
    let twice = scenario.sequence.add(op, args);
    let mut agreements: Vec<_> = snapshots
        .into_iter()
        .map(|it| scenario.as_before(it))
        .collect();
    if has_result && op.parameters().is_empty() {
        agreements.push(scenario.alike(Expr::var(once), twice));
    }
    scenario.expect(agreements)
}

pub fn symmetric(mut scenario: Scenario) -> Option<Inspection> {
    let (plain, statement) = (scenario.call.plain, scenario.call.statement());
    let op = &statement.op;
    let fits =
        |arg: &Arg, position: usize| scenario.catalog().accepts(op.inputs[position], arg, plain);
    let can_swap = |first: &usize| {
        let (left, right) = (&statement.args[*first], &statement.args[first + 1]);
        left != right && fits(left, first + 1) && fits(right, *first) && *right != Arg::NULL
    };
    let candidates = [usize::from(op.has_receiver()), 0];
    let first = candidates
        .into_iter()
        .filter(|first| first + 1 < op.inputs.len())
        .find(can_swap)?;
    if op.output.is_void() {
        return None;
    }
    scenario.needs_difference(&statement.args[first], &statement.args[first + 1]);
    let mut swapped = scenario.twin(!op.only_reads() && !objects(plain, statement).is_empty());
    swapped.args.swap(first, first + 1);
    let other = scenario.sequence.add(op, swapped.args);
    scenario.name(other, "swapped");
    let result = scenario.act();
    let agreement = scenario.alike(Expr::var(other), result);
    scenario.expect(vec![agreement])
}
