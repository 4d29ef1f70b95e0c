//! Keys that bugs with different causes share if one change would mend them all.

use java::api::{Member, Name, Type};
use model::exec::Thrown;
use model::sequence::{Arg, Sequence, Statement};

use super::cause::{Cause, Method};
use super::checks::Law;
use super::exceptions::site_of;
use super::fault::Fault;
use super::null_source::NullSource;
use super::rulebook::Rulebook;

pub fn kin_of(rules: &Rulebook, fault: &Fault) -> Vec<String> {
    match (&fault.cause, &fault.thrown) {
        (Cause::Exception { site, .. }, Some(thrown)) => {
            let overridden = overridden(rules, *site, thrown);
            let calls = fault.test.sequence.through(fault.test.act);
            let accepting = accepts_nothing(rules, &calls)
                .map(|member| format!("after {}.{}", member.owner, member.name));
            let roots = [overridden, accepting, null_field(thrown)]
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
    let mut own = earlier
        .filter_map(|call| call.op.member())
        .filter(|member| rules.is_examined(member.owner));
    let first = own.next()?;
    own.next().is_none().then_some(first)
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

fn null_field(thrown: &Thrown) -> Option<String> {
    let NullSource::Field { name, .. } = NullSource::of(thrown)? else {
        return None;
    };
    Some(format!("field {}.{name}", site_of(thrown)?.class))
}

/// The `@throws` tag that the method ignores, and the same tag of the methods that it calls.
fn ignored_tags(rules: &Rulebook, fault: &Fault, by: Method) -> Vec<String> {
    let class = rules.catalog.api.class(by.class);
    let members = class.into_iter().flat_map(|class| &class.members);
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
    let api = rules.catalog.api;
    let supertypes = api.supertypes(Type::named(&method.class)).into_iter();
    let mut own = supertypes
        .filter_map(|ty| api.class_of(ty))
        .filter(|class| !class.is_jdk && class.is_interface == is_interface);
    let declarer = own.rfind(|class| {
        class
            .members
            .iter()
            .any(|member| member.name == method.name && member.is_abstract)
    })?;
    Some(declarer.name)
}
