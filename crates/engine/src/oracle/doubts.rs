//! What keeps a shrunk failure that nothing excuses from being called a bug.

use java::api::{Class, Name, Visibility, is_within, simple_name};
use model::exec::{Frame, Hazard, Thrown};
use model::sequence::{Literal, Sequence, Statement};
use rules::lexicon::names::FRAMEWORK_ROLES;
use rules::spec::{Claim, Promise, Rule};

use super::checks::{Law, OrderLaw};
use super::exceptions::{
    NEGATIVE_SIZE, NULL_POINTER, OUT_OF_BOUNDS, STACK_OVERFLOW, is_from_jdk, is_null_pointer,
    is_on_purpose, site_of,
};
use super::fault::{Doubt, Fault, Symptom};
use super::null_source::is_own_state;
use super::plausibility::implausible;
use super::rulebook::Rulebook;

/// Stack or memory that runs out for a number beyond this is no sign of a missing base case.
const LARGE_FOR_SPACE: f64 = 200.0;
/// Nor is a call that is slow for a number beyond this a hang.
const LARGE_FOR_TIME: f64 = 999.0;
/// So many members have to document an exception to make it their class's way of refusing.
const TAGS_FOR_A_CUSTOM: usize = 3;
const DATES: &[&str] = &[
    "java.time.temporal.Temporal",
    "java.util.Date",
    "java.util.Calendar",
];

/// `named` is the class that the user has asked for by name.
pub fn doubt_of(
    rules: &Rulebook,
    named: Option<Name>,
    fault: &Fault,
    sequence: &Sequence,
) -> Option<Doubt> {
    if needs_huge_argument(fault, sequence) || spans_time(rules, fault, sequence) {
        return Some(Doubt::NeedsHugeArgument);
    }
    if sequence.iter().any(|call| is_internal(rules, named, call)) {
        return Some(Doubt::NotPublished);
    }
    match (fault.symptom, &fault.thrown) {
        (Symptom::Breaks(Law::Order(OrderLaw::EqualIfZero), _), _) => Some(Doubt::Customary),
        (Symptom::Breaks(Law::Throws(wanted), None), _)
            if is_jdks_word_on_null(rules, fault, wanted) =>
        {
            Some(Doubt::Customary)
        }
        // The JDK's own classes refuse the call in that way, whatever their interface says.
        (Symptom::Breaks(Law::Throws(_), Some(_)), Some(thrown))
            if is_from_jdk(thrown) && is_on_jdks_word(rules, fault) =>
        {
            Some(Doubt::Customary)
        }
        (Symptom::Throws(_), Some(thrown)) => implausible(rules, named, fault, sequence)
            .or_else(|| is_dependencys_own(rules, thrown).then_some(Doubt::InDependency))
            .or_else(|| is_usual_in_class(rules, thrown, sequence).then_some(Doubt::UsualInClass)),
        _ => implausible(rules, named, fault, sequence),
    }
}

fn needs_huge_argument(fault: &Fault, sequence: &Sequence) -> bool {
    let overflows = |thrown: &Thrown| thrown.class == STACK_OVERFLOW;
    let limit = match fault.symptom {
        Symptom::Exhausts(Hazard::Memory) => LARGE_FOR_SPACE,
        Symptom::Exhausts(_) => LARGE_FOR_TIME,
        _ if fault.thrown.as_ref().is_some_and(overflows) => LARGE_FOR_SPACE,
        // The size has overflowed, and no heap would have held the array.
        Symptom::Throws(class) if class == NEGATIVE_SIZE => f64::MAX,
        // It may be the comment's formula that overflows.
        Symptom::Breaks(Law::Keeps(_), None) if fault.rule.as_deref().is_some_and(has_formula) => {
            f64::MAX
        }
        // Far out, decimals are too coarse for any promise.
        Symptom::Breaks(Law::Promise | Law::Keeps(_), None) => {
            let is_decimal = |it: &Literal| matches!(it, Literal::Float(_) | Literal::Double(_));
            return sequence
                .literals()
                .any(|(.., it)| is_decimal(it) && it.is_huge());
        }
        _ => return false,
    };
    sequence.literals().any(|(.., literal)| {
        let is_large = literal.as_number().is_some_and(|value| value.abs() > limit);
        literal.is_huge() || (is_large && !matches!(literal, Literal::Char(_)))
    })
}

fn has_formula(rule: &Rule) -> bool {
    match &rule.claim {
        Claim::Keeps {
            promise: Promise::Equivalent(code),
            ..
        } => code.to_string().contains(['+', '-', '*']),
        _ => false,
    }
}

/// Small numbers make dates that are centuries apart, and a call that walks from one to the other is
/// only slow.
fn spans_time(rules: &Rulebook, fault: &Fault, sequence: &Sequence) -> bool {
    let is_date = |var: &usize| rules.catalog.is_any(sequence[*var].op.output, DATES);
    let mut dates = sequence[sequence.last_index()].vars().filter(is_date);
    let first = dates.next();
    matches!(fault.symptom, Symptom::Exhausts(_)) && dates.any(|other| Some(other) != first)
}

/// An interface of the JDK says that a null is refused, and the subject takes it all the same.
fn is_jdks_word_on_null(rules: &Rulebook, fault: &Fault, exception: Name) -> bool {
    is_null_pointer(&exception) && is_on_jdks_word(rules, fault)
}

fn is_on_jdks_word(rules: &Rulebook, fault: &Fault) -> bool {
    let rule = fault.rule.as_ref();
    rule.is_some_and(|rule| !rules.is_examined(rule.stated_by().into()))
}

/// The JDK refuses what the call was given, with the very exception by which the failing class says no
/// elsewhere. All that may be missing is one more `@throws` tag.
fn is_usual_in_class(rules: &Rulebook, thrown: &Thrown, sequence: &Sequence) -> bool {
    // These are accidents, however many tags name them.
    let is_accident =
        thrown.class == NULL_POINTER || rules.catalog.is_subclass(thrown.class, OUT_OF_BOUNDS);
    let is_given_nothing = sequence[sequence.last_index()].arguments().is_empty();
    if !is_from_jdk(thrown) || is_accident || is_given_nothing {
        return false;
    }
    let Some(class) = site_of(thrown).and_then(|site| rules.catalog.api.class(site.class)) else {
        return false;
    };
    let names_it = |claim: &Claim| match claim {
        Claim::Throws { exception, .. } => simple_name(exception) == simple_name(&thrown.class),
        _ => false,
    };
    let documenting = class.members.iter().filter(|member| {
        let tags = rules.of_call(class.name, member);
        tags.iter().any(|bound| names_it(&bound.rule.claim))
    });
    documenting.count() >= TAGS_FOR_A_CUSTOM
}

/// Code that is not published may count on its callers, without saying so.
pub fn is_internal(rules: &Rulebook, named: Option<Name>, statement: &Statement) -> bool {
    let op = &statement.op;
    let Some(member) = op.member() else {
        return false;
    };
    let name = op
        .receiver_type()
        .map_or(Some(member.owner), |ty| ty.class_name());
    let Some(class) = name.and_then(|name| rules.catalog.api.class(name)) else {
        return false;
    };
    if is_called_by_framework(class) || op.injects() {
        return false;
    }
    let is_public = class.visibility.min(member.visibility) == Visibility::Public;
    match named.filter(|named| is_within(&class.name, named)) {
        // To name a class that is not public is to ask for its members, which are not either.
        Some(named) => {
            let named = rules.catalog.api.class(named);
            !is_public && named.is_some_and(|named| named.visibility == Visibility::Public)
        }
        None => !is_public || !rules.is_published(class, member),
    }
}

/// Such a class need not be public for any input to reach it.
fn is_called_by_framework(class: &Class) -> bool {
    FRAMEWORK_ROLES.iter().any(|role| class.is_annotated(role))
}

/// Whether the failure is deep in another's jar. The project has misused that jar if the very method
/// that it calls there trips over its arguments, or refuses them.
fn is_dependencys_own(rules: &Rulebook, thrown: &Thrown) -> bool {
    let outside_jdk = thrown.frames.iter().filter(|frame| !frame.is_jdk);
    let mut foreign = outside_jdk.take_while(|frame| rules.is_third_party(frame.class));
    let Some(site) = foreign.next() else {
        return false;
    };
    // The test has called that jar itself.
    let is_projects = |frame: &Frame| !frame.is_jdk && !rules.is_third_party(frame.class);
    if !thrown.frames.iter().any(is_projects) {
        return true;
    }
    // An overload only hands the arguments on.
    let is_entry = foreign.all(|frame| (frame.class, frame.method) == (site.class, site.method));
    let trips_over_arguments = is_entry && !is_own_state(thrown);
    !trips_over_arguments && !is_on_purpose(rules, thrown)
}
