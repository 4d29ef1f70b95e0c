//! Tells whether a call that cures a failure does so by setting a field that nothing had set.

use java::api::{Member, MemberKind, Name, Type};
use model::exec::{Executor, Mode, Thrown, Value};
use model::sequence::{Action, Arg, Literal, MOST_STATEMENTS, Sequence};

use super::cures::{Change, Cure};
use super::exceptions::{ASSERTION, NULL_POINTER};
use super::rulebook::Rulebook;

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
    fields.retain(|field| can_cause(field, thrown));
    let added = before + cure.edited.len() - failing.len() - 1;
    let once = cure.edited.through(added);
    let mut twice = once.clone();
    twice.push(once[added].clone());
    fields.truncate(MOST_STATEMENTS.saturating_sub(twice.len()));

    let mut read = |sequence| values_after(rules, executor, sequence, object, &fields);
    let at_first = read(failing.through(object));
    let at_failure = read(failing.through(before - 1));
    let (after_one, after_two) = (read(once), read(twice));
    let is_set = |index: &usize| {
        let is_blank = |values: &[Option<Value>]| values[*index].as_ref().map(is_default);
        // A count that is still zero is no field that was forgotten.
        let accumulates =
            !fields[*index].result.is_reference() && after_one[*index] != after_two[*index];
        is_blank(&at_first) == Some(true)
            && is_blank(&at_failure) == Some(true)
            && is_blank(&after_one) == Some(false)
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

fn fields_of(rules: &Rulebook, class: Name) -> Vec<&'static Member> {
    let api = rules.catalog.api;
    let hierarchy = api.supertypes(Type::named(&class)).into_iter();
    hierarchy
        .filter_map(|ty| api.class_of(ty))
        .filter(|class| rules.is_examined(class.name))
        .flat_map(|class| &class.members)
        .filter(|member| member.kind == MemberKind::Field && !member.is_static && !member.is_final)
        .collect()
}

/// Whether the exception can come from this field's default value.
fn can_cause(field: &Member, thrown: &Thrown) -> bool {
    match thrown.class.as_str() {
        NULL_POINTER => field.result.is_reference(),
        ASSERTION => true,
        _ => !field.result.is_reference() && !field.result.descriptor().starts_with('Z'),
    }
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

fn is_default(value: &Value) -> bool {
    match value {
        Value::Literal(Literal::Null | Literal::Boolean(false)) => true,
        Value::Literal(literal) => literal.as_number() == Some(0.0),
        Value::Object(_) => false,
    }
}

/// The JVM says `because "this.text" is null`, or `the return value of "Node.getText()"`.
fn is_named_in(thrown: &Thrown, field: &str) -> bool {
    let message = thrown.message.as_deref().unwrap_or_default();
    let (_, culprit) = message.split_once("because").unwrap_or_default();
    let (culprit, field) = (culprit.to_lowercase(), field.to_lowercase());
    culprit.contains(&format!(".{field}\"")) || culprit.contains(&format!("{field}()\""))
}
