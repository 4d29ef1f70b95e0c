//! Other code does the same as the call, or undoes it.

use java::api::{Primitive, Type};
use model::sequence::{Arg, Expr};
use rules::spec::Operand;

use super::agreement::Agreement;
use super::aspects::is_cursor;
use super::scenario::{Scenario, bindings, objects};
use crate::oracle::checks::{Demand, Inspection};

pub fn same_as(mut scenario: Scenario, code: &str) -> Option<Inspection> {
    let (plain, statement) = (scenario.call.plain, scenario.call.statement());
    let inputs = objects(plain, statement);
    // Where neither side changes anything, both can have the same objects.
    let start = scenario.sequence.clone();
    scenario.code(code, &bindings(statement))?;
    let has_cursor = inputs
        .iter()
        .any(|var| is_cursor(scenario.catalog(), scenario.type_of(*var)));
    // A formula such as `A * M` may read like Java, and yet do nothing.
    let has_calls = scenario.sequence.len() > start.len();
    let is_pure = !has_cursor
        && statement.op.only_reads()
        && scenario.sequence[start.len()..]
            .iter()
            .all(|it| it.op.only_reads());
    scenario.sequence = start;
    let twin = scenario.twin(!is_pure && !inputs.is_empty());
    let value = scenario.code(code, &bindings(&twin))?;
    if !has_calls && !value.is_known() {
        return None;
    }
    let twins = objects(&scenario.sequence, &twin);
    if let Some(expected) = value
        .as_var()
        .filter(|var| !scenario.type_of(*var).is_void())
        .or(twin.receiver())
    {
        scenario.name(expected, "expected");
    }
    let result = scenario.act();

    let (ty, catalog) = (statement.op.output, scenario.catalog());
    let value_type = value.as_var().map(|var| scenario.type_of(var));
    let is_of_kind = |other: Type| {
        let extends = |a: Type, b: Type| catalog.is_assignable(a.erased(), b.erased());
        !other.is_void()
            && (other.is_plain() && ty.is_plain() || extends(other, ty) || extends(ty, other))
    };
    let has_value = value_type.map_or(value.is_known(), is_of_kind);
    let only_changes =
        value_type.is_none_or(|it| it.is_void() || it.primitive() == Some(Primitive::Boolean));
    let mut agreements: Vec<Agreement> = Vec::new();
    let gives_result = !ty.is_void() && !scenario.call.returns_receiver();
    if gives_result && has_value {
        agreements.push(results(&mut scenario, value, result)?);
    } else if gives_result && !ty.is_plain() && !is_pure && only_changes {
        // "Like `list.removeAll(other)`, but on a copy".
        let changed = twins
            .iter()
            .find(|var| catalog.is_assignable(scenario.type_of(**var).erased(), ty.erased()))?;
        let agreement = scenario.alike(Expr::var(*changed), result);
        return scenario.expect(vec![agreement]);
    } else if gives_result && !only_changes {
        return None;
    }
    for (own, other) in inputs.into_iter().zip(twins) {
        if own != other && !is_cursor(catalog, scenario.type_of(own)) {
            agreements.push(scenario.alike(Expr::var(other), own));
        }
    }
    scenario.expect(agreements)
}

/// Of a comparison, only the sign means anything.
fn results(scenario: &mut Scenario, promised: Expr, actual: usize) -> Option<Agreement> {
    let ty = scenario.type_of(actual);
    let is_comparison = scenario.sequence[actual].op.name().starts_with("compare")
        && ty.primitive() == Some(Primitive::Int);
    let (Expr::Value(other), true) = (&promised, is_comparison) else {
        return Some(scenario.alike(promised, actual));
    };
    let mut sign =
        |arg: Arg| scenario.code("return Integer.signum(it);", &[("it".to_owned(), arg, ty)]);
    let (promised, actual) = (sign(other.clone())?, sign(Arg::Var(actual))?);
    Some(scenario.alike(promised, actual.as_var()?))
}

pub fn round_trip(mut scenario: Scenario, code: &str, original: Operand) -> Option<Inspection> {
    let statement = scenario.call.statement();
    // A codec that was made from a random text has an alphabet that cannot work.
    let is_made_of_text = |codec: usize| {
        let (making, _) = scenario.call.plain.slice(codec);
        making.literals().any(|(.., it)| it.as_text().is_some())
    };
    if original != Operand::Receiver && statement.receiver().is_some_and(is_made_of_text) {
        return None;
    }
    let (given, position) = scenario.operand(original)?;
    let can_change = given
        .var()
        .is_some_and(|var| !scenario.type_of(var).is_plain());
    let twin = scenario.twin(can_change && !statement.op.only_reads());
    let result = scenario.act();
    let mut names = bindings(statement);
    if !statement.op.output.is_void() {
        names.push(("result".to_owned(), Arg::Var(result), statement.op.output));
    }
    let restored = scenario.code(code, &names)?.as_var()?;
    let reading = scenario.sequence.last_index();
    scenario.sequence[reading].may_throw = reading == restored;
    let agreement = scenario.alike(Expr::Value(twin.args[position].clone()), restored);
    scenario.demand(Demand::Restores { reading, agreement })
}
