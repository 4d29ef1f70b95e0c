//! Conditions on arguments, results and exceptions, from `@param`, `@return` and `@throws` tags and
//! annotations.

mod annotations;
pub(super) mod members;
mod mentions;
mod nullable;
mod predicate;
mod remarks;
mod returns;
mod unmodifiable;
mod wording;

pub use annotations::annotated;
use java::javadoc::{Section, Sentence};
pub use returns::{in_return, is_taken_back};
pub(super) use unmodifiable::in_class_comment;

use predicate::Mood;
pub(super) use predicate::adjective;

use super::english::{self, mentions};
use super::referent;
use super::scope::Scope;
use super::segments::{self, Case};
use super::tagger;
use super::words::{Meaning, Word, WordSlice};
use crate::lexicon::{boundaries, calls, grammar, hedges, modality, ranges, values};
use crate::spec::{Claim, Comparison, Condition, Term};

/// The most words, with the full stop, of "the given node does not exist in this tree".
const SHORT_CLAUSE: usize = 10;

/// When the exception of a `@throws` tag is thrown.
pub fn in_throws(scope: &Scope, tag: &Section) -> Condition {
    let Some((first, others)) = tag.sentences.split_first() else {
        return Condition::Unknown;
    };
    let words = tagger::words(scope, first);
    if words.iter().all(|word| word.is(hedges::UNCONDITIONAL_TAG))
        && words.has_word(hedges::UNCONDITIONALLY)
    {
        return Condition::Always;
    }
    let condition = Condition::any(
        segments::cases(&words)
            .into_iter()
            .map(|case| of_case(scope, case, None, Mood::Fault)),
    );
    let is_hedged = |sentence: &Sentence| {
        mentions(&sentence.text, hedges::OF_THROWS) || mentions(&sentence.text, hedges::RETRACTIONS)
    };
    let adds_case = |sentence: &Sentence| mentions(&sentence.text, hedges::FURTHER_CASES);
    if others.iter().any(is_hedged) {
        Condition::all([condition, Condition::Unknown])
    } else if others.iter().any(adds_case) {
        Condition::any([condition, Condition::Unknown])
    } else {
        condition
    }
}

/// `topic` is what "it" means, where the words before the case tell.
fn of_case(scope: &Scope, case: Case, topic: Option<&Term>, mood: Mood) -> Condition {
    let is_hedged = case.is_qualified || has_hedge(&case.words);
    let condition = match restatement(&case.words) {
        Some((word, formula)) if word.is(values::OUT_OF_RANGE) => formula.clone(),
        Some((_, formula)) => match of_clause(scope, &case.words, topic, mood) {
            // The formula may be just one way to meet the words.
            Condition::Unknown => Condition::any([formula.clone(), Condition::Unknown]),
            understood => understood,
        },
        None => of_clause(scope, &case.words, topic, mood),
    };
    let condition = condition.negated_if(case.is_unless);
    if is_hedged {
        Condition::all([condition, Condition::Unknown])
    } else {
        condition
    }
}

fn has_hedge(words: &[Word]) -> bool {
    words
        .iter()
        .any(|word| word.is(hedges::OF_THROWS) && !word.is("but"))
        || words
            .windows(2)
            .any(|pair| pair[0].is("provided") && pair[1].is(grammar::CLAUSE_STARTS))
        || words.has_aside_word(hedges::OF_THROWS)
        || words.has_aside_word(hedges::OF_CASE_ASIDES)
}

/// "If the index is out of range (`index < 0`)" says it again. Returns the last word, and the
/// formula after it.
fn restatement(words: &[Word]) -> Option<(&Word, &Condition)> {
    // The formula may follow without parentheses.
    let out_of_range = words.iter().position(|word| word.is(values::OUT_OF_RANGE));
    let end = words
        .iter()
        .rposition(|word| !word.is(boundaries::CASE_ENDS))?;
    let (words, formula) = match out_of_range {
        Some(at) if at < end => (&words[..=at], &words[at + 1..=end]),
        _ => (&words[..=end], &words[end].aside[..]),
    };
    let is_one_clause = !words.has_word(grammar::ADDING_CONJUNCTIONS)
        && words
            .iter()
            .filter(|word| word.is(grammar::PRESENT_BE))
            .count()
            <= 1;
    if !is_one_clause {
        return None;
    }
    let formula = formula.skip(boundaries::RESTATEMENTS).as_test()?;
    Some((words.last()?, formula))
}

/// Whether the word is one that conditions are made of. This cheap test keeps most clauses from the
/// parser.
fn is_testable(scope: &Scope, word: &Word) -> bool {
    match word.meaning {
        Meaning::Plain => {
            word.is(values::TESTS)
                || word.is(ranges::AGREEING)
                || word.is(ranges::DISAGREEING)
                || scope.family.observer_of(&word.text).is_some()
                || word.is("down") && scope.family.observer_of("shutdown").is_some()
        }
        Meaning::Value(ref term) => {
            matches!(term, Term::Integer(_) | Term::Decimal(_) | Term::Text(_))
        }
        Meaning::Test(_) | Meaning::Bound(_) | Meaning::Range(_) => true,
        _ => false,
    }
}

/// What the words after "if" say of the state before the call.
pub(super) fn in_guard(scope: &Scope, words: &[Word]) -> Condition {
    if has_hedge(words) {
        return Condition::Unknown;
    }
    of_clause(scope, &segments::with_subject(words), None, Mood::Fact)
}

/// The condition that the words after "if" state.
fn of_clause(scope: &Scope, words: &[Word], topic: Option<&Term>, mood: Mood) -> Condition {
    let words = &wording::completed(scope, words);
    // What a short clause says of an argument may be any test that its class has.
    let names_argument = |word: &Word| match word.meaning {
        Meaning::Value(Term::Argument(_)) => true,
        _ => (0..scope.params().len()).any(|index| {
            word.is(scope.params()[index].name.as_str()) || referent::describes(scope, word, index)
        }),
    };
    let is_promising = words.iter().any(|word| is_testable(scope, word))
        || words.len() <= SHORT_CLAUSE && words.iter().any(names_argument);
    if !is_promising {
        scope.note(|| "not understood: it names no test that can be evaluated".to_owned());
        return Condition::Unknown;
    }
    // In "if empty", the subject is the only argument, or else the receiver.
    let is_about_argument = words.is_at(2, values::ARGUMENT_QUALITIES)
        || words.is_at(2, "empty") && scope.family.observer_of("empty").is_none();
    let topic = match scope.params().len() {
        _ if topic.is_some() => topic.cloned(),
        0 if scope.has_receiver() => Some(Term::Receiver),
        1 if is_about_argument => Some(Term::Argument(0)),
        _ => None,
    };
    predicate::condition(scope, words, topic, mood)
}

/// What a `@param` tag demands of its argument, and whether it allows null.
pub fn in_param(scope: &Scope, index: usize, sentence: &Sentence, is_first: bool) -> Vec<Claim> {
    let words = tagger::words(scope, sentence);
    let argument = Term::Argument(index);
    let demands = remarks::demands(scope, &words, &argument, is_first);
    let is_null = Condition::IsNull(argument.clone());
    let forbids_null = demands
        .iter()
        .any(|demand| demand.atoms().contains(&&is_null));
    let mut claims: Vec<Claim> = demands.into_iter().map(Claim::Requires).collect();
    if scope.can_be_null(&argument) && !forbids_null && nullable::is_allowed(scope, &words, index) {
        claims.push(Claim::AllowsNull(index));
    }
    claims
}

/// What a sentence of the description demands of the arguments, or promises of the result.
pub fn in_description(scope: &Scope, sentence: &Sentence) -> Vec<Claim> {
    if is_listed_under_case(scope, sentence) {
        return Vec::new();
    }
    let mut claims = of_sentence(scope, sentence);
    // A tag is the better place to cite, and is inherited by itself.
    if !claims.is_empty() {
        let tagged = in_tags(scope);
        claims.retain(|claim| !tagged.contains(claim));
    }
    claims
}

/// What follows "If it is open, the following applies:" holds only in that case.
pub(super) fn is_listed_under_case(scope: &Scope, sentence: &Sentence) -> bool {
    let sentences = scope.comment.description.sentences.iter();
    let earlier = sentences.take_while(|other| *other != sentence);
    let lead = earlier.filter(|other| other.text.ends_with(':')).last();
    lead.is_some_and(|lead| mentions(&lead.text, hedges::CASE_WORDS))
}

/// What the member's `@param` and `@return` tags claim.
fn in_tags(scope: &Scope) -> Vec<Claim> {
    let scope = &Scope {
        trace: None,
        ..*scope
    };
    let mut claims = Vec::new();
    for (name, tag) in &scope.comment.params {
        let Some(index) = scope.params().iter().position(|param| param.name == *name) else {
            continue;
        };
        for (position, sentence) in tag.sentences.iter().enumerate() {
            claims.extend(in_param(scope, index, sentence, position == 0));
        }
    }
    for (position, sentence) in scope.comment.result.sentences.iter().enumerate() {
        claims.extend(in_return(scope, sentence, position == 0));
    }
    claims
}

fn of_sentence(scope: &Scope, sentence: &Sentence) -> Vec<Claim> {
    if let Some(promise) = on_return(scope, sentence) {
        return vec![promise];
    }
    if sentence.text.starts_with("Returns ") {
        return in_return(scope, sentence, false);
    }
    if mentions(&sentence.text, "never") && mentions(&sentence.text, "null") {
        return never_null(scope, sentence).into_iter().collect();
    }
    demand(scope, sentence)
        .map(Claim::Requires)
        .into_iter()
        .collect()
}

/// "On return, `size()` is 0".
fn on_return(scope: &Scope, sentence: &Sentence) -> Option<Claim> {
    let opening = sentence.text.split(' ').next()?.to_lowercase();
    if !scope.has_receiver() || !values::BEFORE_RETURN.has(&opening) {
        return None;
    }
    let words = tagger::words(scope, sentence);
    let time = words.get(1..)?.skip(values::OF_RETURN);
    if !time.is_at(0, values::RETURN_WORDS) {
        return None;
    }
    let clause = time[1..].skip(",");
    if clause.has_word(hedges::OF_POSTCONDITIONS)
        || clause.iter().any(|word| !word.aside.is_empty())
    {
        return None;
    }
    let property = remarks::known_part(predicate::condition(scope, clause, None, Mood::Outcome))?;
    // The reader of call order has the states that an observer tells, as `ensures`.
    let is_state = |atom: &&Condition| matches!(atom, Condition::Holds(_));
    if property.atoms().iter().all(is_state) || !property.terms().contains(&&Term::Receiver) {
        return None;
    }
    Some(Claim::Promises {
        guard: Condition::Always,
        property,
    })
}

/// "The size must be positive".
fn demand(scope: &Scope, sentence: &Sentence) -> Option<Condition> {
    if scope.member.is_none() || !mentions(&sentence.text, modality::VALUE_DEMAND_CUES) {
        return None;
    }
    let words = tagger::words(scope, sentence);
    let is_simple = words.len() < 25
        && !words.has_word(hedges::CASE_WORDS)
        && words.iter().all(|word| word.aside.is_empty());
    if !is_simple || !words.iter().any(|word| is_testable(scope, word)) {
        return None;
    }
    let demand = remarks::known_part(predicate::condition(scope, &words, None, Mood::Demand))?;
    if demand.terms().into_iter().any(is_due_later) {
        return None;
    }
    Some(demand)
}

/// "Must be closed" is no demand on the call, but one for later.
fn is_due_later(term: &Term) -> bool {
    let Term::Observer { name, .. } = term else {
        return false;
    };
    let Some(state) = name.strip_prefix("is") else {
        return false;
    };
    state.ends_with("ed") && english::finishes(&english::stem(&state.to_lowercase()))
}

/// "Never returns null", "the result is never null".
fn never_null(scope: &Scope, sentence: &Sentence) -> Option<Claim> {
    let words = tagger::words(scope, sentence);
    let parsed = scope.parse(segments::with_method_as_subject(words))?;
    let root = parsed.tree.root();
    let subject = parsed.child(root, "nsubj")?;
    let is_about_result = if parsed.words[root].inflects("return") {
        parsed.is_at(subject, calls::THIS_METHOD) && parsed.is_at(root + 1, "null")
    } else {
        parsed.is_at(root, "null")
            && (parsed.is_at(subject, "result") || parsed.has_child_word(subject, calls::RETURNED))
    };
    let is_plain =
        parsed.child(root, "advcl conj obl").is_none() && parsed.child(subject, "nmod").is_none();
    let is_promise = is_about_result && is_plain && parsed.has_child_word(root, "never");
    if !is_promise || !scope.can_be_null(&Term::Result) {
        return None;
    }
    Some(Claim::Promises {
        guard: Condition::Always,
        property: Condition::IsNull(Term::Result).negated(),
    })
}

/// Whether the claim takes Java's order of two arguments that the comment calls unsigned.
pub fn orders_unsigned(scope: &Scope, claim: &Claim) -> bool {
    let is_order = |atom: &&Condition| {
        matches!(atom, Condition::Compare(Term::Argument(_), how, Term::Argument(_))
            if !matches!(how, Comparison::Equal | Comparison::NotEqual))
    };
    let mut atoms = claim.conditions().into_iter().flat_map(Condition::atoms);
    let mut sentences = scope.comment.description.sentences.iter();
    atoms.any(|atom| is_order(&atom)) && sentences.any(|it| mentions(&it.text, "unsigned"))
}
