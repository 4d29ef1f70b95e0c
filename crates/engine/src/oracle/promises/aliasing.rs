//! Copies, views and immutable objects: where a change shows, and where it does not.
//!
//! An array or one of the JDK's containers is changed by the scenario. Any other object is changed
//! by the plain sequence's last call, which the search has to find.

use java::api::{Primitive, Type};
use model::sequence::{Expr, Statement};
use rules::spec::{Kind, Operand, Promise};

use super::aspects::{is_container, is_cursor};
use super::purity::{unchanged, untouched};
use super::scenario::{Scenario, objects};
use crate::oracle::checks::{Call, Inspection};

pub type Start<'s, 'c> = &'s dyn Fn() -> Scenario<'c>;

/// Java statements that change a container `it` which is not empty.
pub fn changes(scenario: &Scenario, ty: Type) -> Vec<String> {
    let catalog = scenario.catalog();
    if let Some(component) = ty.component() {
        let value = match component.primitive() {
            Some(Primitive::Boolean) => "true",
            Some(Primitive::Char) => "'?'",
            Some(_) => "99",
            None => "null",
        };
        return vec![format!("it[0] = {value};")];
    }
    let mut changes = Vec::new();
    if is_container(catalog, ty) {
        changes.push("it.clear();".to_owned());
    }
    // A list of a fixed size can still be written to.
    if catalog.is_any(ty, &["java.util.List"]) {
        changes.push("it.set(0, null);".to_owned());
    }
    changes
}

/// The inputs that the statement's result may be a copy or a view of. An iterator is neither.
fn sources(call: &Call, index: usize) -> Vec<usize> {
    let (maker, catalog) = (&call.plain[index], call.rules.catalog);
    let is_source = |var: &usize| {
        let is_alike = catalog.is_assignable(
            maker.op.output.erased(),
            call.plain[*var].op.output.erased(),
        );
        maker.receiver() == Some(*var) || call.is_container(*var) || is_alike
    };
    let mut sources = objects(call.plain, maker);
    sources.retain(|var| is_source(var) && !is_cursor(catalog, maker.op.output));
    sources
}

/// The result shares nothing with the inputs.
pub fn of_copy(start: Start) -> Vec<Option<Inspection>> {
    let call = start().call;
    let (last, mut found) = (call.plain.last_index(), Vec::new());
    let mut sources = sources(call, last);
    // As in `toArray(buffer)`, a method may put its copy where the caller tells it to.
    if let Some(receiver) = call.receiver() {
        let result = call.outcome.identity(last);
        sources.retain(|var| *var == receiver || call.outcome.identity(*var) != result);
    }
    for source in sources {
        found.extend(stays_apart(start, None, Some(source)));
        found.extend(stays_apart(start, Some(source), None));
    }
    found
}

pub fn of_copied(start: Start, argument: usize) -> Vec<Option<Inspection>> {
    let scenario = start();
    let given = scenario
        .operand(Operand::Argument(argument))
        .and_then(|(arg, _)| arg.var());
    let statement = scenario.call.statement();
    // A method may put the copy into a new object, and not into its receiver.
    let is_kept = statement.op.output.is_void() || scenario.call.returns_receiver();
    let holder = if is_kept { statement.receiver() } else { None };
    given.map_or(Vec::new(), |given| stays_apart(start, Some(given), holder))
}

/// After the call, a change of one variable does not show in another. `None` is the result.
fn stays_apart(
    start: Start,
    changed: Option<usize>,
    watched: Option<usize>,
) -> Vec<Option<Inspection>> {
    let call = start().call;
    let last = call.plain.last_index();
    let ty = call.plain[changed.unwrap_or(last)].op.output;
    let with_change = |change: String| {
        let mut scenario = start();
        let result = scenario.act();
        let before = scenario.snapshot(watched.unwrap_or(result));
        let other = scenario.snapshot(changed.unwrap_or(result));
        scenario.code_on(changed.unwrap_or(result), &change)?;
        scenario.needs_change(other);
        let agreement = scenario.as_before(before);
        scenario.expect(vec![agreement])
    };
    if call.plain[watched.unwrap_or(last)].op.output.is_void() {
        return Vec::new();
    }
    changes(&start(), ty).into_iter().map(with_change).collect()
}

/// A change of an argument shows in the view of it.
pub fn of_view(start: Start) -> Vec<Option<Inspection>> {
    let call = start().call;
    let statement = call.statement();
    let [source] = &objects(call.plain, statement)[..] else {
        return Vec::new();
    };
    if has_positions(statement) {
        return Vec::new();
    }
    let with_change = |change: String| {
        let mut scenario = start();
        let view = scenario.act();
        let before = scenario.snapshot(*source);
        scenario.code_on(*source, &change)?;
        scenario.needs_change(before);
        is_current(scenario, statement, view)
    };
    let changes = changes(&start(), call.plain[*source].op.output);
    changes.into_iter().take(1).map(with_change).collect()
}

/// A view of a range of positions has no meaning once elements have come or gone.
fn has_positions(statement: &Statement) -> bool {
    statement
        .op
        .parameters()
        .iter()
        .any(|ty| ty.primitive() == Some(Primitive::Int))
}

fn is_current(mut scenario: Scenario, maker: &Statement, view: usize) -> Option<Inspection> {
    let new = scenario.sequence.add(&maker.op, maker.args.clone());
    scenario.name(new, "current");
    let agreement = scenario.alike(Expr::var(new), view);
    scenario.expect(vec![agreement])
}

/// For the promise of the statement at `index`, if the last call changes its result or its source.
pub fn later(scenario: Scenario, index: usize, promise: &Promise) -> Option<Inspection> {
    let call = scenario.call;
    let (maker, last) = (&call.plain[index], call.statement());
    if last.op.only_reads() {
        return None;
    }
    let changed = call.outcome.identity(last.receiver()?);
    let is_changed = |var: &usize| call.outcome.identity(*var) == changed;
    let sources = sources(call, index);
    // Once one is handed to the other, they may share anything.
    let groups = call.plain.groups(index + 1);
    let is_of_group = |var: usize| var > index || groups[var] == groups[index];
    let links = |it: &Statement| {
        objects(call.plain, it)
            .into_iter()
            .filter(|var| is_of_group(*var))
            .count()
            > 1
    };
    if call.plain[index + 1..].iter().any(links) {
        return None;
    }
    let mut scenario = scenario.blaming(maker.op.member()?);
    let watched = match promise {
        Promise::Unmodifiable if is_changed(&index) && call.is_container(index) => {
            return untouched(scenario, index);
        }
        Promise::View if sources.iter().any(is_changed) && !has_positions(maker) => {
            let before = scenario.snapshot(index);
            scenario.act();
            scenario.needs_change(before);
            return is_current(scenario, maker, index);
        }
        Promise::Copy if is_changed(&index) => *sources.first()?,
        Promise::Copy if sources.iter().any(is_changed) => index,
        _ => return None,
    };
    let (before, other) = (
        scenario.snapshot(watched),
        scenario.snapshot(last.receiver()?),
    );
    scenario.act();
    scenario.needs_change(other);
    let agreement = scenario.as_before(before);
    scenario.expect(vec![agreement])
}

/// No call changes an immutable object, and neither does a change of what went in or came out.
pub fn of_immutable(call: &Call) -> Vec<Option<Inspection>> {
    let statement = call.statement();
    let object = statement.receiver().unwrap_or(call.plain.last_index());
    let Some(class) = call.examined_class(object) else {
        return Vec::new();
    };
    let rules = call.rules.of_class(class);
    let Some(rule) = rules
        .iter()
        .find(|rule| rule.claim.kind() == Kind::Immutable)
    else {
        return Vec::new();
    };
    if call.rules.ledger().has_set_aside(rule) {
        return Vec::new();
    }
    let start = &|| Scenario::of_rule(call, rule);
    if statement.receiver().is_none() {
        let given = objects(call.plain, statement).into_iter();
        return given
            .flat_map(|given| stays_apart(start, Some(given), None))
            .collect();
    }
    let mut found = Vec::new();
    if !call.returns_receiver() {
        found = stays_apart(start, None, Some(object));
    }
    if !statement.op.only_reads() {
        found.push(unchanged(start(), Operand::Receiver));
    }
    found
}
