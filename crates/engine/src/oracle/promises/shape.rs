//! The result is sorted, has no element twice, or cannot be changed.

use java::api::{Primitive, Type};

use super::aliasing::{Start, changes};
use super::scenario::Scenario;
use crate::oracle::checks::{Demand, Inspection};

pub fn sorted(scenario: Scenario, is_descending: bool) -> Option<Inspection> {
    let mut objects = scenario.call.plain.objects();
    if objects.any(|(var, _)| scenario.call.is(var, "java.util.Comparator")) {
        return None;
    }
    match scenario
        .call
        .statement()
        .op
        .output
        .component()
        .and_then(Type::primitive)
    {
        Some(Primitive::Int | Primitive::Long | Primitive::Double) if is_descending => is_left_by(
            scenario,
            "boxed().sorted(java.util.Collections.reverseOrder())",
        ),
        _ if is_descending => is_left_by(scenario, "sorted(java.util.Collections.reverseOrder())"),
        None | Some(Primitive::Int | Primitive::Long | Primitive::Double) => {
            is_left_by(scenario, "sorted()")
        }
        // Java has no streams of these.
        Some(_) => is_sorted_array(scenario),
    }
}

pub fn distinct(scenario: Scenario) -> Option<Inspection> {
    is_left_by(scenario, "distinct()")
}

fn is_sorted_array(mut scenario: Scenario) -> Option<Inspection> {
    let result = scenario.act();
    let copy = "var sorted = java.util.Arrays.copyOf(it, it.length);";
    let sorted = scenario.code_on(
        result,
        &format!("{copy} java.util.Arrays.sort(sorted); return sorted;"),
    )?;
    let agreement = scenario.alike(sorted, result);
    scenario.expect(vec![agreement])
}

/// These steps of a stream leave the result's elements as they are.
fn is_left_by(mut scenario: Scenario, steps: &str) -> Option<Inspection> {
    let result = scenario.act();
    let (stream, elements) = match scenario.type_of(result).component() {
        Some(_) if steps.starts_with("boxed") => (
            "java.util.Arrays.stream(it)",
            "java.util.Arrays.stream(it).boxed().toArray()",
        ),
        Some(_) => ("java.util.Arrays.stream(it)", "it"),
        None if scenario.is(result, "java.util.Map") => {
            ("it.keySet().stream()", "it.keySet().toArray()")
        }
        None => ("it.stream()", "it.toArray()"),
    };
    let promised = scenario.code_on(result, &format!("return {stream}.{steps}.toArray();"))?;
    scenario.name(promised.as_var()?, "expected");
    let actual = scenario.code_on(result, &format!("return {elements};"))?;
    let agreement = scenario.alike(promised, actual.as_var()?);
    scenario.expect(vec![agreement])
}

pub fn unmodifiable(start: Start) -> Vec<Option<Inspection>> {
    let scenario = start();
    let (ty, catalog) = (scenario.call.statement().op.output, scenario.catalog());
    // An array is read-only by agreement alone.
    let mut attempts = if ty.component().is_some() {
        Vec::new()
    } else {
        changes(&scenario, ty)
    };
    let stepped =
        |iterator: &str| format!("var iterator = {iterator}; iterator.next(); iterator.remove();");
    if catalog.is_any(ty, &["java.util.Map"]) {
        attempts.push("it.remove(it.keySet().iterator().next());".to_owned());
        attempts.push(stepped("it.entrySet().iterator()"));
    } else if catalog.is_any(ty, &["java.lang.Iterable"]) {
        attempts.push(stepped("it.iterator()"));
    } else if catalog.is_any(ty, &["java.util.Iterator"]) {
        attempts.push("it.next(); it.remove();".to_owned());
    }
    attempts
        .iter()
        .map(|attempt| is_refused(start(), attempt))
        .collect()
}

fn is_refused(mut scenario: Scenario, attempt: &str) -> Option<Inspection> {
    let result = scenario.act();
    let before = scenario.snapshot(result);
    scenario.code_on(result, attempt)?;
    let attempt = scenario.sequence.last_index();
    scenario.sequence[attempt].may_throw = true;
    // To clear what is empty changes nothing. An iterator does not show what it has removed.
    let effect = Some(scenario.as_before(before)).filter(|it| !it.pairs.is_empty());
    scenario.demand(Demand::Refused { attempt, effect })
}
