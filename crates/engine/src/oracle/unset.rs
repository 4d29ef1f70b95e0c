//! Tells whether a failure is about a field that nothing has set, and which call sets it.

use java::api::{Member, MemberKind, Name, Primitive, Type, Visibility};
use model::exec::{Executor, Frame, Mode, Thrown, Value};
use model::sequence::{Action, Arg, Literal, MOST_STATEMENTS, Sequence};

use super::cures::{Change, Cure};
use super::exceptions::{ASSERTION, NULL_POINTER};
use super::protocol::is_finisher;
use super::rulebook::Rulebook;

const DEEPEST_HELPER: usize = 2;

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
        ..
    } = cure.change
    else {
        return None;
    };
    let mut fields = fields_of(rules, class);
    fields.retain(|field| can_cause(rules, field, thrown));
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

/// For a failure that no call has cured, since its arguments are too hard to build: the field
/// that the JVM names as null, and the public method whose code sets it. `object` is the variable in whose
/// code the failure is, with its class.
pub fn field_and_setter(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    failing: &Sequence,
    thrown: &Thrown,
    object: Option<(usize, Name)>,
) -> Option<(Name, &'static Member)> {
    let call = &failing[failing.last_index()];
    if let Some(found) = static_field_and_setter(rules, call.op.member()?, thrown) {
        return Some(found);
    }
    let message = thrown.message.as_deref()?;
    let (object, class) = object?;
    let members = rules.catalog.members(Type::named(&class));
    let is_getter = |member: &&Member| {
        member.is_accessor && message.ends_with(&format!(".{}()\" is null", member.name))
    };
    let getter = members.iter().map(|found| found.member).find(is_getter);
    let is_named = |field: &&Member| {
        message.ends_with(&format!("\"this.{}\" is null", field.name))
            || getter.is_some_and(|getter| getter.reads.contains(&field.name))
    };
    let field = fields_of(rules, class).into_iter().find(is_named)?;
    if sets(rules, call.op.member()?, field) {
        return None;
    }
    for end in [object, failing.last_index() - 1] {
        let values = values_after(rules, executor, failing.through(end), object, &[field]);
        if !values[0].as_ref().is_some_and(is_default) {
            return None;
        }
    }
    let own = rules.catalog.api.class(class)?.members.iter();
    let factories = own.filter(|member| member.is_static && member.erased_result.is(&class));
    let setter = members
        .iter()
        .map(|found| found.member)
        .chain(factories)
        .find(|member| {
            member.visibility == Visibility::Public
                && !is_finisher(&member.name)
                && sets(rules, member, field)
        })?;
    Some((field.name, setter))
}

/// The same for a static field of the class that is called, which its initialiser leaves null.
fn static_field_and_setter(
    rules: &Rulebook,
    called: &Member,
    thrown: &Thrown,
) -> Option<(Name, &'static Member)> {
    let class = rules.catalog.api.class(called.owner)?;
    let message = thrown.message.as_deref()?;
    let is_named =
        |field: &&Member| message.ends_with(&format!("\"{}.{}\" is null", class.name, field.name));
    let field = class.members.iter().find(is_named)?;
    let mut setters = class
        .members
        .iter()
        .filter(|member| sets(rules, member, field));
    if setters
        .clone()
        .any(|setter| setter.name == "<clinit>" || setter.name == called.name)
    {
        return None;
    }
    let setter = setters.find(|setter| {
        setter.visibility == Visibility::Public
            && setter.kind == MemberKind::Method
            && !is_finisher(&setter.name)
    })?;
    Some((field.name, setter))
}

fn sets(rules: &Rulebook, method: &Member, field: &Member) -> bool {
    does(rules, method, &|code| code.writes.contains(&field.name), 0)
}

/// Whether the code of the method passes the test, or that of a helper that its class declares or inherits.
fn does(rules: &Rulebook, method: &Member, test: &dyn Fn(&Member) -> bool, depth: usize) -> bool {
    if test(method) {
        return true;
    }
    let Some(class) = rules.catalog.api.class(method.owner) else {
        return false;
    };
    let is_helper = |member: &&Member| {
        member.kind == MemberKind::Method && method.calls.contains(&[class.name, member.name])
    };
    let api = rules.catalog.api;
    let hierarchy = api
        .supertypes(class.own_type())
        .into_iter()
        .filter_map(|ty| api.class_of(ty));
    let mut helpers = hierarchy.flat_map(|class| &class.members).filter(is_helper);
    depth < DEEPEST_HELPER && helpers.any(|helper| does(rules, helper, test, depth + 1))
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

/// Whether the exception can come from this field's first value.
fn can_cause(rules: &Rulebook, field: &Member, thrown: &Thrown) -> bool {
    if thrown.class == NULL_POINTER {
        return field.result.is_reference();
    }
    let is_number =
        !field.result.is_reference() && field.result.primitive() != Some(Primitive::Boolean);
    let is_read = |frame: &Frame| {
        let class = rules.catalog.api.class(frame.class);
        let members = class.into_iter().flat_map(|class| &class.members);
        let mut overloads = members.filter(|member| member.name == frame.method);
        overloads.any(|method| does(rules, method, &|code| code.reads.contains(&field.name), 0))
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

/// The JVM says `because "this.text" is null`, or `the return value of "Node.getText()"`.
fn is_named_in(thrown: &Thrown, field: &str) -> bool {
    let message = thrown.message.as_deref().unwrap_or_default();
    let (_, culprit) = message.split_once("because").unwrap_or_default();
    let (culprit, field) = (culprit.to_lowercase(), field.to_lowercase());
    culprit.contains(&format!(".{field}\"")) || culprit.contains(&format!("{field}()\""))
}
