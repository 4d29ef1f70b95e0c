//! Whether a user of the library would ever set up what a shrunk failure needs.

use java::api::{Member, MemberKind, Name, Primitive, Type, is_within};
use model::sequence::{Action, Arg, Literal, Sequence, Statement};
use rules::lexicon::names::EDGE_VALUES;

use super::exceptions::{CLASS_CAST, NEGATIVE_SIZE, NULL_POINTER, OUT_OF_BOUNDS};
use super::fault::{Doubt, Fault, Symptom};
use super::rank::needs_text;
use super::rulebook::Rulebook;

/// A broken contract or promise is evidence enough, whatever it takes to get there.
pub fn implausible(
    rules: &Rulebook,
    named: Option<Name>,
    fault: &Fault,
    sequence: &Sequence,
) -> Option<Doubt> {
    let exception = match fault.symptom {
        Symptom::Throws(class) => Some(class),
        Symptom::Exhausts(_) => None,
        _ => return None,
    };
    let throws = |test: fn(&Rulebook, Name, &Sequence) -> bool| {
        exception.is_some_and(|class| test(rules, class, sequence))
    };
    if throws(is_built_absurdly) || needs_control_character(rules, sequence) {
        Some(Doubt::ImplausibleObject)
    } else if exception.is_some() && sequence.iter().any(|call| call.op.sample().is_some()) {
        Some(Doubt::MadeUpAnnotations)
    } else if needs_several_rows(rules, sequence) {
        Some(Doubt::MadeUpRows)
    } else if plays_the_library(rules, named, sequence) {
        Some(Doubt::OwnPart)
    } else if throws(is_assembled_by_hand) {
        Some(Doubt::AssembledByHand)
    } else if exception.is_some() && follows_unchecked_number(rules, sequence) {
        Some(Doubt::UncheckedNumber)
    } else {
        None
    }
}

/// The shrinker has left a mock's answer more than one element, so the failure depends on how they
/// relate. A key or a query may rule that out, and the test knows neither.
fn needs_several_rows(rules: &Rulebook, sequence: &Sequence) -> bool {
    let mut holds_several = Vec::with_capacity(sequence.len());
    for statement in sequence.iter() {
        let op = &statement.op;
        let only_wraps = op.member().is_some_and(|it| !rules.is_examined(it.owner));
        let takes_several = statement.vars().any(|var| holds_several[var]);
        if takes_several && matches!(op.action, Action::Answer(..)) {
            return true;
        }
        let lists_several = op.is_array() && statement.vars().count() > 1;
        holds_several.push(lists_several || (only_wraps && takes_several));
    }
    false
}

/// Whether the calls construct one of the library's own parts, such as a token, and hand it on or
/// call it. Text that a part is given is a user's, whoever has made that part.
pub fn plays_the_library(rules: &Rulebook, named: Option<Name>, calls: &[Statement]) -> bool {
    let is_part = |var: &usize| {
        let op = &calls[*var].op;
        op.is_constructor()
            && op.member().is_some_and(|member| {
                named.is_none_or(|named| !is_within(&member.owner, &named)) && rules.is_part(member)
            })
    };
    let is_handed_on = |var: usize| {
        let mut arguments = calls.iter().flat_map(Statement::arguments);
        arguments.any(|arg| *arg == Arg::Var(var))
    };
    let is_given_text = |var: usize| {
        (var..calls.len()).any(|index| {
            (index == var || calls[index].receiver() == Some(var)) && needs_text(&calls[..=index])
        })
    };
    (0..calls.len() - 1)
        .filter(is_part)
        .any(|var| is_handed_on(var) || !is_given_text(var))
}

/// A name or a setting with such a character, or the character alone. The text of the failing call
/// may hold anything, and so may bytes, which the JDK makes from a text.
fn needs_control_character(rules: &Rulebook, sequence: &Sequence) -> bool {
    let is_control = |unit: &u16| *unit < 0x09;
    sequence.literals().any(|(index, _, value)| match value {
        Literal::Char(unit) => is_control(unit),
        Literal::Text(units) if index < sequence.last_index() => {
            let member = sequence[index].op.member();
            member.is_none_or(|member| rules.is_examined(member.owner))
                && units.iter().any(is_control)
        }
        _ => false,
    })
}

/// Whether an earlier call has taken a negative number or an empty span of time with no check, and no
/// word on such numbers. All that the code lacks then is a clearer refusal. A call that checks its
/// arguments has allowed what it lets through, and a plain zero is always plausible.
fn follows_unchecked_number(rules: &Rulebook, sequence: &Sequence) -> bool {
    let number = |arg: &Arg| arg.literal().and_then(Literal::as_number);
    let is_negative = |arg: &Arg| arg.literal().is_some_and(Literal::is_negative);
    let own_member = |call: &Statement| rules.examined_member(call);
    // Such as `Duration.ofMillis(0)`.
    let wraps_edge = |var: usize| {
        let made = &sequence[var];
        made.op.member().is_some()
            && own_member(made).is_none()
            && matches!(&made.args[..], [only] if is_negative(only) || number(only) == Some(0.0))
    };
    let takes_edge = |call: &&Statement| {
        let mut arguments = call.arguments().iter();
        arguments.any(|arg| is_negative(arg) || arg.var().is_some_and(wraps_edge))
    };
    let speaks_of_edges = |member: &Member| {
        let comment = rules.comment_of(member).to_lowercase();
        let mut words = comment.split(|letter: char| !letter.is_alphanumeric());
        words.any(|word| EDGE_VALUES.contains(&word))
    };
    let (last, earlier) = sequence.split_last().expect("a call has failed");
    let mut takers = earlier.iter().filter(takes_edge).filter_map(own_member);
    takers.any(|taker| !has_guard(rules, taker) && !speaks_of_edges(taker))
        && !own_member(last).is_some_and(speaks_of_edges)
}

/// Whether the code throws an exception, itself or in a helper of its class.
fn has_guard(rules: &Rulebook, member: &Member) -> bool {
    let siblings = rules.declared_by(member.owner);
    let mut helpers = siblings.filter(|other| member.calls.contains(&[other.owner, other.name]));
    member.has_throw || helpers.any(|helper| helper.has_throw)
}

/// A method may well be passed `MAX_VALUE` or -1. An object that is built of such a size or position,
/// and fails later, is not plausible. The shrinker has left only the numbers that are needed.
fn is_built_absurdly(rules: &Rulebook, exception: Name, sequence: &Sequence) -> bool {
    let is_position =
        rules.catalog.is_subclass(exception, OUT_OF_BOUNDS) || exception == NEGATIVE_SIZE;
    sequence.literals().any(|(index, _, value)| {
        let builds = index < sequence.last_index() && sequence[index].op.is_constructor();
        builds && (value.is_huge() || (is_position && value.is_negative()))
    })
}

/// A part is missing, or of the wrong kind, in an object that the test has put together from a
/// collection of the library's parts, or from arrays and their sizes. The library has a parser or a
/// builder that does this, and the shrinker has not got the failure from what those give.
fn is_assembled_by_hand(rules: &Rulebook, exception: Name, sequence: &Sequence) -> bool {
    let is_position = rules.catalog.is_subclass(exception, OUT_OF_BOUNDS);
    if !is_position && exception != NULL_POINTER && exception != CLASS_CAST {
        return false;
    }
    let api = rules.catalog.api;
    let is_own = |ty: Type| rules.is_examined_type(ty);
    let holds_parts = |ty: &Type| !is_own(*ty) && ty.any(&is_own);
    let earlier = sequence[..sequence.last_index()].iter();
    let mut constructors = earlier
        .filter(|statement| statement.op.is_constructor())
        .filter_map(|statement| statement.op.member());
    let takes_parts = |constructor: &Member| {
        if is_position {
            takes_arrays_and_sizes(constructor)
        } else {
            constructor.parameters.iter().any(holds_parts)
        }
    };
    let is_method = |caller: &&Member| caller.kind == MemberKind::Method;
    constructors.any(|constructor| {
        rules.is_examined(constructor.owner)
            && takes_parts(constructor)
            && api.callers_of(constructor).iter().any(is_method)
    })
}

/// They have to agree, as a count does with its array.
fn takes_arrays_and_sizes(constructor: &Member) -> bool {
    let count = |test: fn(&&Type) -> bool| constructor.parameters.iter().filter(test).count();
    let arrays = count(|ty| ty.component().is_some());
    arrays > 1 || (arrays == 1 && count(|ty| ty.primitive() == Some(Primitive::Int)) > 1)
}
