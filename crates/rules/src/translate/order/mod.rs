//! Rules on call order, in four steps: find the sentence by its cue, take its propositions from the
//! tree (`clause`), match each to methods (`event`, `matcher`), and settle the direction
//! (`direction`).

mod aftermath;
mod clause;
mod demand;
mod dependent;
mod direction;
mod event;
mod findings;
mod matcher;
mod nouns;
mod prepare;
mod stance;
mod state_words;
mod unlinked;

use clause::Clause;
use direction::Direction;
use event::Event;
use findings::Findings;
use java::javadoc::{Sentence, simple_name};

use super::english::{self, mentions};
use super::parsed::Parsed;
use super::scope::Scope;
use super::words::{Meaning, Word, WordSlice};
use super::{Finding, segments, tagger};
use crate::lexicon::{boundaries, calls, code, grammar, hedges, modality, states, time};
use crate::spec::{Claim, Order, Term};

/// The rules in a sentence of a description or a class comment.
pub fn in_description(scope: &Scope, sentence: &Sentence) -> Vec<Finding> {
    let Some(words) = cued(scope, sentence) else {
        scope.note(|| "no cue for call order".to_owned());
        return Vec::new();
    };
    let Some(parsed) = scope.parse(prepare::for_parser(scope, words)) else {
        return Vec::new();
    };
    // A summary in the imperative ("Add the event, and then call `wake`") tells what the method
    // does.
    let root = parsed.tree.root();
    let is_summary =
        scope.member.is_some() && scope.comment.description.sentences.first() == Some(sentence);
    let is_narration = is_summary
        && parsed.tree.tag(root) == "VB"
        && parsed.child(root, "nsubj aux").is_none()
        && !parsed.words[root].inflects(calls::COMMANDS);
    let mut direction = Direction::new(scope, &parsed);
    for head in (0..parsed.words.len())
        .filter(|&head| parsed.is_predicate(head) || head == root && parsed.is_clause(head))
    {
        let clause = Clause::at(&parsed, head);
        if is_asserted(&parsed, head)
            && !(is_narration && parsed.child(head, "nsubj aux").is_none())
        {
            direction.statement(&clause);
        }
        if let Some(promise) = aftermath::claim(&direction.events, &clause)
            && !parsed.has_child_word(head, hedges::SUPPOSITIONS)
        {
            direction.findings.found.push(promise.into());
        }
    }
    direction.findings.found
}

/// The finding that `member` is bound by `order`, unless that makes no sense.
pub fn checked(scope: &Scope, member: &str, order: Order, is_advice: bool) -> Vec<Finding> {
    let is_own = scope.member.is_some_and(|own| own.name == member);
    let subject = if is_own {
        Event::This
    } else {
        Event::named(member)
    };
    let mut findings = Findings::new(scope);
    findings.is_advice = is_advice;
    findings.add(&subject, order);
    findings.found
}

/// The sentence's words, if it may state an order. Parsing costs far more than this test.
fn cued(scope: &Scope, sentence: &Sentence) -> Option<Vec<Word>> {
    let text = &sentence.text;
    let has = |phrases| english::has_phrase(text, phrases);
    // A command has no word of force. It opens with a verb, and not as a description does.
    let opening = text.split(' ').next().unwrap_or_default();
    let is_command = !opening.ends_with('s')
        && !mentions(opening, grammar::DESCRIPTION_STARTS)
        && mentions(text, time::COMMAND_CUES);
    let is_timed = mentions(text, time::CUES) && mentions(text, modality::FORCE_CUES)
        || is_command
        || has(time::CUE_PHRASES);
    let is_result = mentions(text, states::RESULT_CUES)
        || has(states::RESULT_PHRASES) && mentions(text, states::OBSERVED_VALUES);
    let is_binding = mentions(text, modality::DUTY_CUES)
        || has(modality::DUTY_PHRASES)
        || mentions(text, modality::REFUSAL_CUES) && mentions(text, hedges::REFUSAL_CONDITIONS)
        || mentions(text, modality::STATE_LIMIT_CUES) && has(states::LIMIT_PHRASES);
    if !is_timed && !is_result && !is_binding {
        return None;
    }
    let words = tagger::words(scope, sentence);
    let is_about_calls = is_result
        || is_timed && mentions(text, calls::CUES)
        || has(calls::CUE_PHRASES)
        || names_a_method(scope, &words);
    is_about_calls.then_some(words)
}

/// The rules in a sentence of a `@throws` tag.
pub fn in_throws(scope: &Scope, exception: &str, sentence: &Sentence) -> Vec<Finding> {
    let mut found = Vec::new();
    if code::UNORDERED_EXCEPTIONS
        .iter()
        .any(|part| simple_name(exception).contains(part))
    {
        return found;
    }
    for case in segments::cases(&tagger::words(scope, sentence)) {
        let is_cued = !case.is_qualified
            && (names_a_method(scope, &case.words)
                || names_a_method_of_argument(scope, &case.words)
                || case.words.has_word(calls::THROWS_CUES));
        if is_cued && let Some(parsed) = scope.parse(case.words) {
            let mut direction = Direction::new(scope, &parsed);
            direction.refusal(case.is_unless);
            found.extend(direction.findings.found);
        }
    }
    found
}

/// The rules in a `@param` tag: "the load, on which `weigh()` must have been called".
pub fn in_param(scope: &Scope, index: usize, sentence: &Sentence) -> Vec<Finding> {
    if !mentions(&sentence.text, modality::MUST_OR_SHOULD)
        || !mentions(&sentence.text, states::ARGUMENT_CUES)
    {
        return Vec::new();
    }
    let words = tagger::words(scope, sentence);
    let Some(modal) = words
        .iter()
        .position(|word| word.is(modality::MUST_OR_SHOULD))
    else {
        return Vec::new();
    };
    let start = words[..modal]
        .iter()
        .rposition(|word| word.is(boundaries::SUBJECT_BOUNDARIES))
        .map_or(0, |at| at + 1);
    let mut clause = words[start..].to_vec();
    if start == modal {
        clause.insert(0, Word::value(Term::Argument(index)));
    }
    let Some(parsed) = scope.parse(clause) else {
        return Vec::new();
    };
    let mut direction = Direction::new(scope, &parsed);
    direction.statement(&Clause::at(&parsed, parsed.tree.root()));
    let mut found = direction.findings.found;
    found.retain(|finding| match &finding.claim {
        Claim::Order(order) => order.argument == Some(index),
        _ => false,
    });
    found
}

/// Whether a word names a method, or is a form of the verb that a method's name starts with.
fn names_a_method(scope: &Scope, words: &[Word]) -> bool {
    words.iter().any(|word| {
        let hints_at_one = word.meaning == Meaning::Plain
            && (word.link.is_some() || word.is(states::CUES) || is_verb_of_method(scope, word));
        word.is_method() || hints_at_one || word.aside.iter().any(Word::is_method)
    })
}

fn is_verb_of_method(scope: &Scope, word: &Word) -> bool {
    let is_inflected = word.text.ends_with("ed")
        || word.text.ends_with("ing")
        || !word.text.starts_with(&word.stem)
        || word.is(grammar::UNCHANGING_VERBS)
        || word.is(states::UNINFLECTED);
    let stem = word.stem.strip_prefix("un").unwrap_or(&word.stem);
    let mut verbs = scope.family.verbs().iter();
    is_inflected
        && verbs.any(|verb| *verb == word.stem || verb == stem || english::start_alike(verb, stem))
}

/// "If the pallet has been sealed", where a parameter is called `pallet` and has `seal`.
fn names_a_method_of_argument(scope: &Scope, words: &[Word]) -> bool {
    let Some(state) = words
        .windows(2)
        .find(|pair| pair[0].is("been"))
        .map(|pair| &pair[1].stem)
    else {
        return false;
    };
    let is_mentioned = |index: &usize| {
        words
            .iter()
            .any(|word| word.text == scope.params()[*index].name)
    };
    let mut families = (0..scope.params().len())
        .filter(is_mentioned)
        .filter_map(|index| scope.family_of(&Term::Argument(index)));
    families.any(|family| family.verbs().contains(state))
}

/// Whether the sentence states this clause, and does not merely suppose it or give it as a reason.
fn is_asserted(parsed: &Parsed, head: usize) -> bool {
    parsed
        .tree
        .ancestors(head)
        .all(|at| match parsed.tree.relation(at) {
            "root" | "conj" | "parataxis" => true,
            "acl" => {
                parsed.tree.full_relation(at) == "acl:relcl"
                    && parsed.tree.head(at).is_some_and(|noun| {
                        is_made(parsed, noun) || parsed.has_child_word(at, "which")
                    })
            }
            "advcl" => parsed.has_child_word(at, "so"),
            "ccomp" => {
                parsed
                    .tree
                    .head(at)
                    .is_some_and(|verb| parsed.words[verb].inflects(modality::ASSERTING))
                    || parsed.child(at, "mark").is_none()
            }
            "obj" | "obl" | "nmod" => at != head,
            _ => false,
        })
}

/// Whether the noun is the object of "Creates a ...".
fn is_made(parsed: &Parsed, noun: usize) -> bool {
    parsed.has_child_word(noun, "new")
        || parsed
            .tree
            .head(noun)
            .is_some_and(|verb| parsed.words[verb].inflects(calls::CREATING))
}
