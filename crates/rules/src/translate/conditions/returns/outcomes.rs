//! Cuts a tag into its cases: "-1 if ..., 1 if ..., and 0 otherwise".

use std::cmp::Ordering;
use std::slice;

use super::{guards, results};
use crate::lexicon::{boundaries, hedges, values};
use crate::spec::{Claim, Condition, Term};
use crate::translate::conditions::members;
use crate::translate::english::mentions;
use crate::translate::scope::Scope;
use crate::translate::words::{Meaning, Word, WordSlice, phrase};

/// A result that the words name.
struct Stated {
    start: usize,
    /// Where the words after it start.
    end: usize,
    property: Condition,
    role: Role,
}

#[derive(PartialEq)]
enum Role {
    /// A condition follows.
    Guarded,
    /// It is the result in all other cases.
    Remaining,
    /// Nothing tells when it is the result.
    Bare,
}

/// "`property` if `guard`".
struct Outcome {
    property: Condition,
    guard: Condition,
    /// "If and only if".
    is_exact: bool,
}

pub fn promises(scope: &Scope, words: &[Word]) -> Vec<Claim> {
    let is_boolean = scope.type_of(&Term::Result) == Some("boolean");
    let spelled_out = if is_boolean {
        without_whether(words)
    } else {
        None
    };
    let words = spelled_out.as_deref().unwrap_or(words);
    let stated = stated_results(scope, words);
    let outcomes = outcomes(scope, words, &stated);
    let mut claims: Vec<Claim> = outcomes
        .iter()
        .filter_map(|outcome| promise(outcome, &outcomes))
        .collect();

    let is_complete = stated.first().is_some_and(|first| first.start == 0)
        && outcomes
            .iter()
            .all(|outcome| outcome.guard.is_fully_known());
    let remaining = match (&outcomes[..], stated.last()) {
        ([_, ..], Some(last)) if last.role == Role::Remaining => Some(last.property.clone()),
        ([only], _)
            if is_boolean
                && (only.is_exact || says_otherwise(words) || is_definition(scope, only)) =>
        {
            Some(only.property.clone().negated())
        }
        _ => None,
    };
    // A tolerance or a flag that the tag passes over may well turn a false into a true.
    let is_complete = is_complete && (!is_boolean || names_all_arguments(scope, &outcomes));
    if is_complete && let Some(property) = remaining {
        let others = outcomes.into_iter().map(|outcome| outcome.guard.negated());
        claims.push(Claim::Promises {
            guard: Condition::all(others),
            property,
        });
    }
    claims
}

fn names_all_arguments(scope: &Scope, outcomes: &[Outcome]) -> bool {
    let terms: Vec<&Term> = outcomes
        .iter()
        .flat_map(|outcome| outcome.guard.terms())
        .collect();
    (0..scope.params().len()).all(|index| terms.contains(&&Term::Argument(index)))
}

/// Whether "true if ..." defines an observer by one other test of its object, and so tells when it
/// is false too. With arguments or alternatives, a tag often names only the main case.
fn is_definition(scope: &Scope, outcome: &Outcome) -> bool {
    let comment = scope.comment;
    let mut sentences = comment
        .description
        .sentences
        .iter()
        .chain(&comment.result.sentences);
    scope.params().is_empty()
        && scope.member.is_some_and(members::only_asks)
        && outcome.property == Condition::Holds(Term::Result)
        && outcome.guard.atoms().len() == 1
        && !sentences.any(|sentence| mentions(&sentence.text, hedges::OF_DEFINITIONS))
}

fn says_otherwise(words: &[Word]) -> bool {
    words.has_word(hedges::OTHERWISE) || words.has_aside_word(hedges::OTHERWISE)
}

/// Turns "whether or not it is full" into "true if and only if it is full".
fn without_whether(words: &[Word]) -> Option<Vec<Word>> {
    let (whether, mut clause) = words.skip(values::BEFORE_WHETHER).split_first()?;
    if !whether.is("whether") {
        return None;
    }
    if clause.is_at(0, "or") && clause.is_at(1, "not") {
        clause = &clause[2..];
    }
    clause = clause.before(".");
    if let [start @ .., or, not] = clause
        && or.is("or")
        && not.is("not")
    {
        clause = start;
    } else if clause.has_word("or") {
        // "Whether it is open or closed" does not say which is true.
        return None;
    }
    Some([&phrase("true if and only if"), clause].concat())
}

fn promise(outcome: &Outcome, all: &[Outcome]) -> Option<Claim> {
    let Outcome {
        property, guard, ..
    } = outcome;
    if guard
        .atoms()
        .iter()
        .all(|atom| **atom == Condition::Unknown)
    {
        return None;
    }
    // Where two cases with different results overlap, the comment does not say which wins.
    let rivals: Vec<&Condition> = all
        .iter()
        .filter(|rival| rival.property != *property && rival.guard.is_fully_known())
        .filter(|rival| !are_apart(&rival.guard, guard))
        .flat_map(|rival| alternatives(&rival.guard))
        .collect();
    let without_overlap = |case: &Condition| {
        let overlapping = rivals
            .iter()
            .filter(|rival| !are_apart(rival, case) && *case != Condition::Unknown);
        let exceptions = overlapping.map(|&rival| rival.clone().negated());
        Condition::all([case.clone()].into_iter().chain(exceptions))
    };
    Some(Claim::Promises {
        guard: Condition::any(alternatives(guard).iter().map(without_overlap)),
        property: property.clone(),
    })
}

fn alternatives(guard: &Condition) -> &[Condition] {
    match guard {
        Condition::Or(parts) => parts,
        single => slice::from_ref(single),
    }
}

/// Whether it is plain that no call meets both conditions.
fn are_apart(first: &Condition, second: &Condition) -> bool {
    excludes(first, second) || excludes(second, first)
}

fn excludes(first: &Condition, second: &Condition) -> bool {
    match (first, second) {
        _ if first.clone().negated() == *second => true,
        (Condition::And(parts), _) => parts.iter().any(|part| are_apart(part, second)),
        // What is null has no length.
        (Condition::IsNull(null), Condition::Compare(Term::Length(of), ..)) => **of == *null,
        (
            Condition::Compare(left, one, right),
            Condition::Compare(same_left, other, same_right),
        ) => {
            let orderings = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(Some);
            (left, right) == (same_left, same_right)
                && !orderings
                    .iter()
                    .any(|&ordering| one.holds(ordering) && other.holds(ordering))
        }
        _ => false,
    }
}

fn stated_results(scope: &Scope, words: &[Word]) -> Vec<Stated> {
    let mut stated: Vec<Stated> = Vec::new();
    for start in 0..words.len() {
        let follows_otherwise = words[..start]
            .iter()
            .rfind(|word| !word.is(","))
            .is_some_and(|word| word.is(hedges::OTHERWISE));
        let may_start =
            start == 0 || follows_otherwise || words[start - 1].is(boundaries::OUTCOME_SEPARATORS);
        if !may_start || stated.last().is_some_and(|last| start < last.end) {
            continue;
        }
        let Some((length, property)) = results::read(scope, &words[start..]) else {
            continue;
        };
        let mut end = start + length;
        end += usize::from(words.is_at(end, "itself"));
        if words.is_at(end, ",") && words.is_at(end + 1, hedges::AFTER_RESULT) {
            end += 1;
        }
        let ends_at = |at: usize| at >= words.len() || words[at].is(".");
        let is_for_the_rest = words.is_at(end, hedges::OTHERWISE) && ends_at(end + 1)
            || words.is_at(end, "if") && words.is_at(end + 1, "not") && ends_at(end + 2);
        let role = if is_for_the_rest || follows_otherwise && ends_at(end) {
            Role::Remaining
        } else if words.is_at(end, hedges::GUARD_MARKERS) {
            Role::Guarded
        } else if words.is_at(end, hedges::OTHERWISE)
            || ends_at(end) && (start == 0 || words[start - 1].is(boundaries::PAUSES))
        {
            Role::Bare
        } else {
            continue;
        };
        stated.push(Stated {
            start,
            end,
            property,
            role,
        });
    }
    stated
}

fn outcomes(scope: &Scope, words: &[Word], stated: &[Stated]) -> Vec<Outcome> {
    let mut outcomes: Vec<Outcome> = Vec::new();
    let mut topic = None;
    for (index, result) in stated.iter().enumerate() {
        let end = stated.get(index + 1).map_or(words.len(), |next| next.start);
        let (Role::Guarded, Some(clause)) = (&result.role, words.get(result.end + 1..end)) else {
            continue;
        };
        let is_exact = clause.len() > 3 && clause[0].is("and") && clause[1].is("only");
        let clause = if is_exact { &clause[3..] } else { clause };
        let mut parts = clause.split(|word| word.is(boundaries::GUARD_ENDS));
        let clause = parts.next().unwrap_or_default();
        let is_hedged = index == 0 && is_part_of_phrase(scope, words, result)
            || clause.has_aside_word(hedges::OF_GUARD_ASIDES);
        // In "`name` if it is set", "it" is that argument.
        if let Condition::Compare(_, _, argument @ Term::Argument(_)) = &result.property {
            topic = Some(argument);
        }
        let mut guard = if is_hedged {
            Condition::Unknown
        } else {
            guards::read(scope, &words[result.end], clause, topic)
        };
        // "Otherwise null if it is empty" holds only where the earlier cases do not.
        if says_otherwise(&words[..result.start]) {
            let earlier = outcomes
                .iter()
                .map(|outcome| outcome.guard.clone().negated());
            let unread = (stated[0].start > 0).then_some(Condition::Unknown);
            guard = Condition::all(earlier.chain(unread).chain([guard]));
        }
        // "If it is empty; or if it is closed".
        if parts.any(|rest| rest.has_word(hedges::CASE_MARKERS)) {
            guard = Condition::any([guard, Condition::Unknown]);
        }
        outcomes.push(Outcome {
            property: result.property.clone(),
            guard,
            is_exact,
        });
    }
    outcomes
}

/// "The name, or null if absent" has a case before it. "0 or 1 if set" and "the sum of `a` and `b`
/// if set" do not.
fn is_part_of_phrase(scope: &Scope, words: &[Word], result: &Stated) -> bool {
    let [.., before, joint] = &words[..result.start] else {
        return false;
    };
    let is_argument = matches!(
        words[result.end - 1].meaning,
        Meaning::Value(Term::Argument(_))
    );
    let is_one_of_two = results::read(scope, slice::from_ref(before)).is_some();
    joint.is("or") && is_one_of_two
        || joint.is("and") && is_argument && !before.is(boundaries::PAUSES)
}
