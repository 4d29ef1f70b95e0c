//! Reads an object's fields in a run, to tell whether a failure is about one that nothing has set.

use java::api::{Member, MemberKind, Name, Primitive, Type};
use model::exec::{Executor, Frame, Mode, Thrown, Value};
use model::sequence::{Action, Arg, Literal, MOST_STATEMENTS, Sequence};

use super::cures::{Change, Cure, last_use};
use super::exceptions::{ASSERTION, NULL_POINTER};
use super::null_source::NullSource;
use super::rulebook::Rulebook;
use super::setters::does;

/// The field that the cure sets, of the object of this `class`.
pub fn field_set_by(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    failing: &Sequence,
    thrown: &Thrown,
    cure: &Cure,
    class: Name,
) -> Option<Name> {
    let Change::Added {
        object,
        before,
        ref op,
    } = cure.change
    else {
        return None;
    };
    let mut fields = fields_of(rules, class);
    fields.retain(|field| can_cause(rules, field, thrown));
    if fields.is_empty() {
        return None;
    }
    let added = before + cure.edited.len() - failing.len() - 1;
    let once = cure.edited.through(added);
    let mut twice = once.clone();
    twice.push(once[added].clone());
    fields.truncate(MOST_STATEMENTS.saturating_sub(twice.len()));

    let mut read = |sequence| values_after(rules, executor, sequence, object, &fields);
    let at_first = read(failing.through(object));
    let at_failure = read(failing.through(last_use(failing, object)? - 1));
    let (after_one, after_two) = (read(once), read(twice));
    let is_set = |index: &usize| {
        let is_blank = |values: &[Option<Value>]| values[*index].as_ref().map(is_default);
        // A count that is still zero is no field that was forgotten.
        let accumulates =
            !fields[*index].result.is_reference() && after_one[*index] != after_two[*index];
        is_blank(&at_first) == Some(true)
            && at_failure[*index] == at_first[*index]
            && after_one[*index].is_some()
            && after_one[*index] != at_first[*index]
            && !accumulates
    };
    let set: Vec<Name> = (0..fields.len())
        .filter(is_set)
        .map(|index| fields[index].name)
        .collect();
    let named = set.iter().find(|field| is_named_in(thrown, field));
    // A call that does more than to set a field, and only leads to another failure, may have
    // nothing to do with this one.
    let is_setter = op.member().is_some_and(|member| member.is_accessor);
    if named.is_none() && cure.next_failure.is_some() && !is_setter {
        return None;
    }
    named.or(set.first()).copied()
}

/// Whether the field has had its first value all along, up to the last call.
pub fn was_never_set(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    failing: &Sequence,
    object: usize,
    field: &'static Member,
) -> bool {
    [object, failing.last_index() - 1].into_iter().all(|end| {
        let values = values_after(rules, executor, failing.through(end), object, &[field]);
        values[0].as_ref().is_some_and(is_default)
    })
}

pub fn fields_of(rules: &Rulebook, class: Name) -> Vec<&'static Member> {
    rules
        .catalog
        .api
        .hierarchy(Type::named(&class))
        .filter(|class| rules.is_examined(class.name))
        .flat_map(|class| &class.members)
        .filter(|member| member.kind == MemberKind::Field && !member.is_static && !member.is_final)
        .collect()
}

/// Whether the exception can come from this field's first value.
fn can_cause(rules: &Rulebook, field: &Member, thrown: &Thrown) -> bool {
    if thrown.class == NULL_POINTER {
        return field.result.is_reference();
    }
    let is_number =
        !field.result.is_reference() && field.result.primitive() != Some(Primitive::Boolean);
    let is_read = |frame: &Frame| {
        let members = rules.declared_by(frame.class);
        let mut overloads = members.filter(|member| member.name == frame.method);
        overloads.any(|method| does(rules, method, &|code| code.reads.contains(&field.name)))
    };
    (is_number || thrown.class == ASSERTION)
        && thrown
            .frames
            .iter()
            .filter(|frame| !frame.is_jdk)
            .any(is_read)
}

fn values_after(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    mut sequence: Sequence,
    object: usize,
    fields: &[&'static Member],
) -> Vec<Option<Value>> {
    let mut reads = Vec::new();
    for field in fields {
        let action = Action::Call {
            member: field,
            type_arguments: Vec::new(),
        };
        let inputs = vec![Type::named(&field.owner)];
        let op = rules.catalog.intern(action, inputs, field.erased_result);
        reads.push(sequence.attempt(&op, [Arg::Var(object)]));
    }
    let outcome = executor.run_one(&sequence, Mode::DETAILED);
    let value = |read| outcome.value(read).cloned();
    reads.into_iter().map(value).collect()
}

/// What stands for "not yet".
fn is_default(value: &Value) -> bool {
    match value {
        Value::Literal(Literal::Null | Literal::Boolean(false)) => true,
        Value::Literal(literal) => matches!(literal.as_number(), Some(0.0 | -1.0)),
        Value::Object(_) => false,
    }
}

/// Whether the JVM names the field, or its getter.
fn is_named_in(thrown: &Thrown, field: &str) -> bool {
    match NullSource::of(thrown) {
        Some(NullSource::Field { name, .. }) => name == field,
        Some(NullSource::Result(getter)) => getter.to_lowercase().ends_with(&field.to_lowercase()),
        None => false,
    }
}
