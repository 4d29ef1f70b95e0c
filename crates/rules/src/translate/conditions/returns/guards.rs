//! The condition under which a result is promised.

use crate::lexicon::{code, nulls, time};
use crate::spec::signature::is_array;
use crate::spec::{Condition, Term};
use crate::translate::conditions::predicate::Mood;
use crate::translate::conditions::{members, of_case};
use crate::translate::scope::{Scope, Sort};
use crate::translate::words::{Word, WordSlice};
use crate::translate::{english, segments};

/// The condition in the `clause` after `marker`, as far as it can be evaluated before the call.
/// `topic` is what "it" means.
pub fn read(scope: &Scope, marker: &Word, clause: &[Word], topic: Option<&Term>) -> Condition {
    let guard = guard(scope, marker, clause, topic);
    if is_stable(scope, &guard, clause) && !is_judged_here(scope, &guard) {
        guard
    } else {
        Condition::Unknown
    }
}

fn guard(scope: &Scope, marker: &Word, clause: &[Word], topic: Option<&Term>) -> Condition {
    // In "not found or null input", the last alternative is enough by itself.
    let last = clause
        .rsplit(|word| word.is("or"))
        .find(|part| !part.is_empty())
        .unwrap_or_default();
    let is_null = if clause.has_word("and") {
        None
    } else {
        null_input(scope, last)
    };
    match is_null {
        Some(is_null) if last.len() + 1 >= clause.len() => is_null,
        Some(is_null) => Condition::any([Condition::Unknown, is_null]),
        None if marker.is("for") => Condition::Unknown,
        None => {
            let cases = segments::cases(&[std::slice::from_ref(marker), clause].concat());
            Condition::any(
                cases
                    .into_iter()
                    .map(|case| of_case(scope, case, topic, Mood::Fact)),
            )
        }
    }
}

/// In "true if the order is complete", a method that is handed the order decides that by itself,
/// whatever `order.isComplete()` says.
fn is_judged_here(scope: &Scope, guard: &Condition) -> bool {
    let is_state_of_argument = |atom: &&Condition| {
        matches!(atom, Condition::Holds(Term::Observer { target, args, name })
            if **target != Term::Receiver && args.is_empty() && name != "isEmpty")
    };
    scope.has_receiver()
        && scope.sort(&Term::Result) == Sort::Boolean
        && guard.atoms().iter().any(is_state_of_argument)
}

/// A guard is evaluated before the call, but "true if it is open" may speak of the state that the
/// call leaves.
fn is_stable(scope: &Scope, guard: &Condition, clause: &[Word]) -> bool {
    let Some(member) = scope.member else {
        return false;
    };
    let terms = guard.terms();
    let calls_itself = terms.iter().any(|term| {
        matches!(term, Term::Observer { target, name, .. } if *name == member.name && **target == Term::Receiver)
    });
    if calls_itself {
        return false;
    }
    let has_state = |term: &&Term| match term {
        Term::Observer { target, .. } => scope.sort(target) != Sort::Text,
        _ => false,
    };
    let cannot_change = scope.sort(&Term::Result) != Sort::Boolean || !terms.iter().any(has_state);
    cannot_change
        || clause.has_word(time::AT_PRESENT)
        || english::starts_with_verb(&member.name, code::STABLE_VERBS)
        || members::only_asks(member)
}

/// "Null input" and "a null string input", where one parameter fits.
fn null_input(scope: &Scope, clause: &[Word]) -> Option<Condition> {
    let words: Vec<&Word> = clause
        .iter()
        .filter(|word| !word.is(nulls::INPUT_FILLERS))
        .collect();
    let [null, kind @ .., input] = &words[..] else {
        return None;
    };
    if !(null.is("null") && input.is("input") && kind.len() <= 1) {
        return None;
    }
    let is_of_kind = |term: &Term| {
        kind.first().is_none_or(|kind| match kind.text.as_str() {
            "string" => scope.sort(term) == Sort::Text,
            "array" => scope.type_of(term).is_some_and(is_array),
            name => scope
                .type_of(term)
                .is_some_and(|of_type| of_type.eq_ignore_ascii_case(name)),
        })
    };
    let arguments = (0..scope.params().len()).map(Term::Argument);
    let fitting: Vec<Term> = arguments
        .filter(|term| scope.can_be_null(term) && is_of_kind(term))
        .collect();
    if let [only] = &fitting[..] {
        Some(Condition::IsNull(only.clone()))
    } else {
        None
    }
}
