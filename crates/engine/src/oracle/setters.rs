//! Finds in the bytecode which public method sets the field that the JVM names as null.

use java::api::{Member, MemberKind, Name, Type, Visibility};
use model::exec::{Executor, Thrown};
use model::sequence::Sequence;

use super::null_source::NullSource;
use super::protocol::is_finisher;
use super::rulebook::Rulebook;
use super::unset::{fields_of, was_never_set};

const DEEPEST_HELPER: usize = 2;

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
    let (called, source) = (call.op.member()?, NullSource::of(thrown)?);
    if let Some(found) = static_field_and_setter(rules, called, &source) {
        return Some(found);
    }
    let (object, class) = object?;
    let members = rules.catalog.members(Type::named(&class));
    let is_named = |field: &&Member| match source {
        NullSource::Field { holder, name } => holder == "this" && field.name == name,
        NullSource::Result(getter) => members.iter().map(|found| found.member).any(|member| {
            member.is_accessor && member.name == getter && member.reads.contains(&field.name)
        }),
    };
    let field = fields_of(rules, class).into_iter().find(is_named)?;
    if sets(rules, called, field) || !was_never_set(rules, executor, failing, object, field) {
        return None;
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
    source: &NullSource,
) -> Option<(Name, &'static Member)> {
    let class = rules.catalog.api.class(called.owner)?;
    let is_named = |field: &&Member| {
        let (holder, name) = (class.name.as_str(), field.name.as_str());
        *source == NullSource::Field { holder, name }
    };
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
    does(rules, method, &|code| code.writes.contains(&field.name))
}

/// Whether the code of the method passes the test, or that of a helper that its class declares or inherits.
pub fn does(rules: &Rulebook, method: &Member, test: &dyn Fn(&Member) -> bool) -> bool {
    does_within(rules, method, test, DEEPEST_HELPER)
}

fn does_within(
    rules: &Rulebook,
    method: &Member,
    test: &dyn Fn(&Member) -> bool,
    depth: usize,
) -> bool {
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
    let hierarchy = api.hierarchy(class.own_type());
    let mut helpers = hierarchy.flat_map(|class| &class.members).filter(is_helper);
    depth > 0 && helpers.any(|helper| does_within(rules, helper, test, depth - 1))
}
