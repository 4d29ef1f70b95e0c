//! What keeps a shrunk failure that nothing excuses from being called a bug.

use java::api::{Class, Member, MemberKind, Name, Primitive, Type, Visibility, is_within};
use model::exec::{Hazard, Thrown};
use model::sequence::{Literal, Sequence, Statement};
use rules::lexicon::names::FRAMEWORK_ROLES;

use super::checks::{Law, OrderLaw};
use super::exceptions::{NULL_POINTER, OUT_OF_BOUNDS, STACK_OVERFLOW, is_on_purpose};
use super::fault::{Doubt, Fault, Symptom};
use super::null_source::is_own_state;
use super::rulebook::Rulebook;

/// Stack or memory that runs out for a number beyond this is no sign of a missing base case.
const LARGE_FOR_SPACE: f64 = 200.0;
/// Nor is a call that is slow for a number beyond this a hang.
const LARGE_FOR_TIME: f64 = 999.0;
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
        (Symptom::Throws(class), _) if is_built_absurdly(rules, class, sequence) => {
            Some(Doubt::ImplausibleObject)
        }
        (Symptom::Throws(_), _) if sequence.iter().any(|call| call.op.sample().is_some()) => {
            Some(Doubt::MadeUpAnnotations)
        }
        (Symptom::Throws(class), _) if is_assembled_by_hand(rules, class, sequence) => {
            Some(Doubt::AssembledByHand)
        }
        (Symptom::Throws(_), Some(thrown)) if is_dependencys_own(rules, thrown) => {
            Some(Doubt::InDependency)
        }
        _ => None,
    }
}

fn needs_huge_argument(fault: &Fault, sequence: &Sequence) -> bool {
    let overflows = |thrown: &Thrown| thrown.class == STACK_OVERFLOW;
    let limit = match fault.symptom {
        Symptom::Exhausts(Hazard::Memory) => LARGE_FOR_SPACE,
        Symptom::Exhausts(_) => LARGE_FOR_TIME,
        _ if fault.thrown.as_ref().is_some_and(overflows) => LARGE_FOR_SPACE,
        // The size has overflowed, and no heap would have held the array.
        Symptom::Throws(class) if class == "java.lang.NegativeArraySizeException" => f64::MAX,
        _ => return false,
    };
    sequence.literals().any(|(.., literal)| {
        let is_large = literal.as_number().is_some_and(|value| value.abs() > limit);
        literal.is_huge() || (is_large && !matches!(literal, Literal::Char(_)))
    })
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
    let author = fault
        .rule
        .as_ref()
        .map(|rule| rule.inherited_from.as_ref().unwrap_or(&rule.class));
    NULL_POINTER.ends_with(exception.as_str())
        && author.is_some_and(|class| !rules.is_examined(class.as_str().into()))
}

/// A method may well be passed `MAX_VALUE` or -1. An object that is built of such a size or position,
/// and fails later, is not plausible. The shrinker has left only the numbers that are needed.
fn is_built_absurdly(rules: &Rulebook, exception: Name, sequence: &Sequence) -> bool {
    let is_position = rules.catalog.is_subclass(exception, OUT_OF_BOUNDS)
        || exception == "java.lang.NegativeArraySizeException";
    sequence.literals().any(|(index, _, value)| {
        let is_negative = value.as_number().is_some_and(|number| number < 0.0);
        let builds = index < sequence.last_index() && sequence[index].op.is_constructor();
        let is_invisible = value
            .as_text()
            .is_some_and(|units| !units.is_empty() && units.iter().all(|unit| *unit < 0x09));
        (builds && (value.is_huge() || (is_position && is_negative)))
            || (index < sequence.last_index() && is_invisible)
    })
}

/// A part is missing, or of the wrong kind, in an object that the test has put together from a
/// collection of the library's parts, or from arrays and their sizes. The library has a parser or a builder that does this, and the
/// shrinker has not got the failure from what those give.
fn is_assembled_by_hand(rules: &Rulebook, exception: Name, sequence: &Sequence) -> bool {
    let is_position = rules.catalog.is_subclass(exception, OUT_OF_BOUNDS);
    if !is_position && exception != NULL_POINTER && exception != "java.lang.ClassCastException" {
        return false;
    }
    let api = rules.catalog.api;
    let is_own = |ty: Type| {
        ty.class_name()
            .is_some_and(|class| rules.is_examined(class))
    };
    let holds_parts = |ty: &Type| !is_own(*ty) && ty.any(&is_own);
    let earlier = sequence[..sequence.last_index()].iter();
    let mut constructors = earlier
        .filter(|statement| statement.op.is_constructor())
        .filter_map(|statement| statement.op.member());
    constructors.any(|constructor| {
        let makes_it = |caller: &&Member| caller.kind == MemberKind::Method;
        rules.is_examined(constructor.owner)
            && if is_position {
                takes_arrays_and_sizes(constructor)
            } else {
                constructor.parameters.iter().any(holds_parts)
            }
            && api.callers_of(constructor).iter().any(makes_it)
    })
}

/// They have to agree, as a count does with its array.
fn takes_arrays_and_sizes(constructor: &Member) -> bool {
    let count = |test: fn(&&Type) -> bool| constructor.parameters.iter().filter(test).count();
    let arrays = count(|ty| ty.component().is_some());
    arrays > 1 || (arrays == 1 && count(|ty| ty.primitive() == Some(Primitive::Int)) > 1)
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
    // An overload only hands the arguments on.
    let is_entry = foreign.all(|frame| (frame.class, frame.method) == (site.class, site.method));
    let trips_over_arguments = is_entry && !is_own_state(thrown);
    !trips_over_arguments && !is_on_purpose(rules, thrown)
}
