//! Keys that bugs with different causes share if one change would mend them all.

use java::api::{Member, Name, Type};
use model::exec::Thrown;
use model::sequence::{Arg, Sequence, Statement};

use super::cause::{Cause, Method};
use super::checks::Law;
use super::exceptions::{NULL_POINTER, site_of};
use super::fault::Fault;
use super::null_source::{NullSource, is_own_state};
use super::rulebook::Rulebook;

pub fn kin_of(rules: &Rulebook, fault: &Fault) -> Vec<String> {
    match (&fault.cause, &fault.thrown) {
        (Cause::Exception { site, .. }, Some(thrown)) => {
            let overridden = overridden(rules, *site, thrown);
            let calls = fault.test.sequence.through(fault.test.act);
            let accepting = accepts_nothing(rules, &calls)
                .or_else(|| only_change(&calls))
                .map(|member| format!("after {}.{}", member.owner, member.name));
            let roots = [
                overridden,
                accepting,
                null_field(thrown),
                null_in_argument(rules, &calls, thrown),
            ]
            .into_iter()
            .flatten();
            roots
                .map(|root| format!("{} {root}", thrown.class))
                .collect()
        }
        (
            Cause::Broken {
                law: Law::Throws(_),
                by,
            },
            _,
        ) => ignored_tags(rules, fault, *by),
        // The classes below one of the library's own have copied the fault from each other.
        (
            Cause::Broken {
                law: law @ Law::StopsAtTheEnd(_),
                ..
            },
            _,
        ) => {
            Vec::from_iter(family_of(rules, fault.class).map(|family| format!("{law:?} {family}")))
        }
        _ => Vec::new(),
    }
}

/// The one earlier call of a shrunk sequence that has accepted a zero or an empty container. A check
/// there would prevent all that fails later.
pub fn accepts_nothing(rules: &Rulebook, sequence: &Sequence) -> Option<&'static Member> {
    let is_empty = |made: &Statement| {
        let is_container = rules
            .catalog
            .is_any(made.op.output, &["java.util.Collection", "java.util.Map"]);
        made.args.is_empty() && (made.op.is_array() || is_container)
    };
    let is_nothing = |var: usize| {
        let is_filled = sequence.iter().any(|call| call.receiver() == Some(var));
        is_empty(&sequence[var]) && !is_filled
    };
    let takes_nothing = |call: &&Statement| {
        call.arguments().iter().any(|arg| match arg {
            Arg::Literal(literal) => literal.as_number() == Some(0.0),
            Arg::Var(var) => is_nothing(*var),
        })
    };
    let earlier = sequence[..sequence.last_index()]
        .iter()
        .filter(takes_nothing);
    only(earlier.filter_map(|call| rules.examined_member(call)))
}

/// The one earlier call on the failing object, if it takes and gives nothing, such as `clear()`. All that
/// fails after it fails on the one state that it leaves.
fn only_change(sequence: &Sequence) -> Option<&'static Member> {
    let (last, earlier) = sequence.split_last()?;
    let object = last.receiver()?;
    let change = only(
        earlier
            .iter()
            .filter(|call| call.receiver() == Some(object)),
    )?;
    if !change.is_bare_command() {
        return None;
    }
    change.op.member()
}

/// The item, if there is exactly one.
fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    match (items.next(), items.next()) {
        (Some(item), None) => Some(item),
        _ => None,
    }
}

/// The abstract method that the failing one implements. The classes behind an interface have less in
/// common than subclasses, so there the failure has to read the same too.
fn overridden(rules: &Rulebook, site: Method, thrown: &Thrown) -> Option<String> {
    if let Some(class) = first_declarer(rules, site, false) {
        return Some(format!("{class}.{}", site.name));
    }
    let interface = first_declarer(rules, site, true)?;
    let complaint = match NullSource::of(thrown) {
        Some(NullSource::Result(method)) => method.to_owned(),
        _ => thrown.message.as_deref()?.replace(char::is_numeric, ""),
    };
    Some(format!("{interface}.{} {complaint}", site.name))
}

/// A null that comes out of the arguments of one interface's method. Its implementations all trust
/// them, and one check in their caller would do.
fn null_in_argument(rules: &Rulebook, sequence: &Sequence, thrown: &Thrown) -> Option<String> {
    let called = sequence[sequence.last_index()].op.member()?;
    let takes_own = |ty: &Type| ty.any(&|part| rules.is_examined_type(part));
    if thrown.class != NULL_POINTER
        || is_own_state(thrown)
        || !called.parameters.iter().any(takes_own)
    {
        return None;
    }
    let interface = first_declarer(rules, Method::of(called), true)?;
    Some(format!("through {interface}.{}", called.name))
}

/// The highest of the library's own kinds of iterator that this one extends.
fn family_of(rules: &Rulebook, class: Name) -> Option<Name> {
    let api = rules.catalog.api;
    let above = api.supertypes(Type::named(&class)).into_iter().skip(1);
    let mut own = above
        .filter_map(|ty| api.class_of(ty))
        .filter(|one| rules.is_examined(one.name));
    own.rfind(|one| api.is_subclass(one.name, "java.util.Iterator"))
        .map(|one| one.name)
}

fn null_field(thrown: &Thrown) -> Option<String> {
    let NullSource::Field { name, .. } = NullSource::of(thrown)? else {
        return None;
    };
    Some(format!("field {}.{name}", site_of(thrown)?.class))
}

/// The `@throws` tag that the method ignores, and the same tag of the methods that it calls.
fn ignored_tags(rules: &Rulebook, fault: &Fault, by: Method) -> Vec<String> {
    let members = rules.declared_by(by.class);
    let mut names = vec![by.name];
    for overload in members.filter(|member| member.name == by.name) {
        for [owner, name] in &overload.calls {
            if *owner == by.class && has_same_tag(rules, by.class, *name, fault) {
                names.push(*name);
            }
        }
    }
    names
        .iter()
        .map(|name| format!("throws {}.{name}", fault.class))
        .collect()
}

fn has_same_tag(rules: &Rulebook, class: Name, name: Name, fault: &Fault) -> bool {
    let Some(broken) = &fault.rule else {
        return false;
    };
    let of_class = rules.of_class(class);
    of_class
        .iter()
        .any(|rule| rule.member == *name && rule.claim == broken.claim)
}

/// The library's own supertype that declares this method as abstract.
fn first_declarer(rules: &Rulebook, method: Method, is_interface: bool) -> Option<Name> {
    let is_it = |member: &Member| member.name == method.name && member.is_abstract;
    let hierarchy = rules.catalog.api.hierarchy(Type::named(&method.class));
    let declarers = hierarchy.filter(|class| {
        !class.is_jdk && class.is_interface == is_interface && class.members.iter().any(is_it)
    });
    Some(declarers.last()?.name)
}
