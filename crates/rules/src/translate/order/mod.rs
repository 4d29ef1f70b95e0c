//! Rules on call order, in four steps: find the sentence by its cue, take its propositions from the
//! tree (`clause`), match each to methods (`event`, `matcher`), and settle the direction
//! (`direction`).

mod aftermath;
mod clause;
mod direction;
mod event;
mod findings;
mod matcher;
mod nouns;
mod prepare;
mod stance;
mod states;
mod unlinked;

use clause::Clause;
use direction::Direction;
use event::Event;
use java::javadoc::{Sentence, simple_name};

pub use self::matcher::Matches;
use super::english::{UNCHANGING, mentions};
use super::parsed::Parsed;
use super::scope::Scope;
use super::words::{self, Meaning, Word};
use super::{Finding, segments};
use crate::spec::{Claim, Term};

/// Words that place one event relative to another.
const TIME: &str = "before after until till once prior first already yet again twice subsequent subsequently further \
    longer anymore afterwards afterward thereafter beforehand previously then now upon follow following followed \
    precede preceded unless while between second last later repeated";
/// Words that demand, forbid or promise.
const FORCE: &str = "must should shall need needs required necessary only cannot can not never no nothing t illegal \
    error undefined unspecified unpredictable throw throws thrown fail fails exception will always call sure have has \
    ignored responsible responsibility expected recommended most exactly true false empty remains ready may avoid \
    unusable late afterwards then zero discarded";
const DUTY: &str = "must should shall need needs required requires necessary sure responsible responsibility remember \
    assumes expects expected require precondition postcondition guarantees";
const REFUSAL: &str = "only cannot illegal error undefined unspecified throw throws thrown fail fails exception specified";
/// Words by which a sentence can speak of calls without naming a method.
const CALLS: &str = "called invoked call calls calling method methods use used using empty afterwards operation \
    operations accepted unusable nothing repeated";
/// Exceptions that are about an argument or the environment, and never about the order of calls.
const UNORDERED: [&str; 7] = [
    "OutOfBounds",
    "Interrupt",
    "Security",
    "ClassCast",
    "Format",
    "Arithmetic",
    "Timeout",
];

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
        && !parsed.words[root].inflects("call invoke use");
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
        let promise = aftermath::claim(&direction.events, &clause)
            .filter(|_| !parsed.has_child_word(head, "after before once when whether"));
        direction.findings.found.extend(promise.map(Finding::from));
    }
    direction.findings.found
}

/// The sentence's words, if it may state an order. Parsing costs far more than this test.
fn cued(scope: &Scope, sentence: &Sentence) -> Option<Vec<Word>> {
    let text = &sentence.text;
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
    // A command has no word of force. It opens with a verb, and not as a description does.
    let opening = text.split(' ').next().unwrap_or_default();
    let is_command = !opening.ends_with('s')
        && !mentions(opening, "the a an if when it in for")
        && mentions(text, "before after until prior first once");
    let is_timed = mentions(text, TIME) && mentions(text, FORCE)
        || is_command
        || has(&["no new", "no more", "No new", "No more", "last call"]);
    let is_result = mentions(text, "leaving leaves renders")
        || has(&["so that", "n return", "hen this"]) && mentions(text, "true false empty");
    let is_binding = mentions(text, DUTY)
        || has(&["has to", "Has to", "have to"])
        || mentions(text, REFUSAL) && mentions(text, "if when without")
        || mentions(text, "only not cannot") && has(&["closed ", "open ", "one time"]);
    let words = (is_timed || is_result || is_binding).then(|| words::read(scope, sentence))?;
    (is_result
        || is_timed && mentions(text, CALLS)
        || has(&["Postcondition", "one time"])
        || names_a_method(scope, &words))
    .then_some(words)
}

/// The rules in a sentence of a `@throws` tag.
pub fn in_throws(scope: &Scope, exception: &str, sentence: &Sentence) -> Vec<Finding> {
    let mut found = Vec::new();
    if UNORDERED
        .iter()
        .any(|part| simple_name(exception).contains(part))
    {
        return found;
    }
    for case in segments::cases(&words::read(scope, sentence)) {
        let is_cued = !case.is_qualified
            && (names_a_method(scope, &case.words)
                || names_a_method_of_argument(scope, &case.words)
                || case
                    .words
                    .iter()
                    .any(|word| word.is("called invoked already")));
        if let Some(parsed) = Some(case.words)
            .filter(|_| is_cued)
            .and_then(|words| scope.parse(words))
        {
            let mut direction = Direction::new(scope, &parsed);
            direction.refusal(case.is_unless);
            found.extend(direction.findings.found);
        }
    }
    found
}

/// The rules in a `@param` tag: "the load, on which `weigh()` must have been called".
pub fn in_param(scope: &Scope, index: usize, sentence: &Sentence) -> Vec<Finding> {
    if !mentions(&sentence.text, "must should")
        || !mentions(
            &sentence.text,
            "been already open closed started connected initialized sorted",
        )
    {
        return Vec::new();
    }
    let words = words::read(scope, sentence);
    let Some(modal) = words.iter().position(|word| word.is("must should")) else {
        return Vec::new();
    };
    let start = words[..modal]
        .iter()
        .rposition(|word| word.is(", ; which that"))
        .map_or(0, |at| at + 1);
    let subject = (start == modal).then(|| Word::value(Term::Argument(index)));
    let Some(parsed) = scope.parse(
        subject
            .into_iter()
            .chain(words[start..].iter().cloned())
            .collect(),
    ) else {
        return Vec::new();
    };
    let mut direction = Direction::new(scope, &parsed);
    direction.statement(&Clause::at(&parsed, parsed.tree.root()));
    direction.findings.found.retain(
        |finding| matches!(&finding.claim, Claim::Order(order) if order.argument == Some(index)),
    );
    direction.findings.found
}

/// Whether a word names a method, or is a form of the verb that a method's name starts with.
fn names_a_method(scope: &Scope, words: &[Word]) -> bool {
    let is_verb_of_method = |word: &Word| {
        let stem = word.stem.strip_prefix("un").unwrap_or(&word.stem);
        let is_inflected = word.text.ends_with("ed")
            || word.text.ends_with("ing")
            || !word.text.starts_with(&word.stem)
            || word.is(UNCHANGING)
            || word.is("close shutdown");
        let mut verbs = scope.family.verbs().iter();
        is_inflected
            && verbs.any(|verb| {
                *verb == word.stem
                    || verb == stem
                    || verb.len() >= 4
                        && (stem.starts_with(verb) || verb.starts_with(stem) && stem.len() >= 4)
            })
    };
    words.iter().any(|word| match word.meaning {
        Meaning::Method(_) => true,
        Meaning::Plain => {
            word.link.is_some()
                || word.is("open closed running active lit written started")
                || is_verb_of_method(word)
        }
        _ => false,
    }) || words
        .iter()
        .flat_map(|word| &word.aside)
        .any(|word| matches!(word.meaning, Meaning::Method(_)))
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
                    .is_some_and(|verb| parsed.words[verb].inflects("note mean remember aware"))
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
            .is_some_and(|verb| parsed.words[verb].inflects("create construct make build"))
}

fn describe(event: Option<&Event>) -> String {
    match event {
        None => "no call".to_owned(),
        Some(Event::This) => "this member".to_owned(),
        Some(Event::AnyUse(_)) => "any use".to_owned(),
        Some(Event::Calls(calls)) => {
            let names: Vec<_> = calls.methods.iter().map(ToString::to_string).collect();
            names.join(if calls.are_all_meant { " and " } else { " or " })
        }
    }
}
