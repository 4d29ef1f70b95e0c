//! The code that a member is said to be equivalent to.

use java::javadoc::{Member, Param, Sentence, simple_name};

use super::binding::{self, Given, Partner};
use super::guard::Guard;
use super::labels::{LABELS, Label, Reading, Stance};
use super::mentions::{self, Mention};
use super::passage::{Passage, Place};
use super::resolve::{Context, resolved};
use super::snippet::{operand_length, without_markup};
use crate::lexicon::{code, grammar, promises};
use crate::nlp::classifier::Classifier;
use crate::spec::signature::is_array;
use crate::spec::{Code, Term};
use crate::translate::conditions::members;
use crate::translate::english::{self, split_name};
use crate::translate::family::has_receiver;
use crate::translate::scope::Scope;
use crate::translate::words::Word;

pub fn read(
    scope: &Scope,
    model: &Classifier<LABELS>,
    passage: &Passage,
    guard: &Guard,
) -> Option<Code> {
    // A deprecation that says more than what to use says what the replacement does better.
    if passage.place == Place::Deprecated && scope.comment.deprecation.sentences.len() > 1 {
        return None;
    }
    let is_in_guard = |mention: &Mention| {
        let written = mention.spellings[0].to_lowercase();
        let has_it = |word: &Word| {
            word.text.contains('(') && word.text.replace(' ', "") == written.replace(' ', "")
                || word.is_method() && written.contains(&word.text)
        };
        guard.clause.iter().any(has_it)
    };
    let mut named = other_code(scope, passage);
    named.retain(|mention| !is_in_guard(mention));
    if let Some(sample) = passage.sample
        && (named.is_empty() || !passage.sentence.text.ends_with('.'))
    {
        return written_out(scope, &without_markup(&sample.text));
    }
    // Of several, it is the first with which the sentence makes the promise.
    let completes_it = |mention: &&Mention| {
        let start = Sentence {
            spans: passage.sentence.spans[..=mention.span].to_vec(),
            ..Sentence::default()
        };
        let start = Passage {
            sentence: &start,
            ..*passage
        };
        Reading::of(scope, model, &start).is_some_and(|it| it.has(Label::Equivalent))
    };
    let meant = match &named[..] {
        [only] => only,
        // None of several replacements does all that the old method did.
        _ if passage.place == Place::Deprecated => return None,
        several => several.iter().find(completes_it)?,
    };
    code_of(scope, meant, passage.sentence)
}

/// Whether the code, or its condition, depends on all that the call is given. Other code only shows
/// a case or a step.
pub fn is_whole(scope: &Scope, code: &Code, guard: &Guard) -> bool {
    let (used, tested) = (code.arguments(), guard.condition.terms());
    let is_used = |index: usize| used.contains(&index) || tested.contains(&&Term::Argument(index));
    // Code without any operand shows one case of a method that has only its object.
    let has_operand =
        !used.is_empty() || !tested.is_empty() || !scope.has_receiver() || code.uses_receiver();
    has_operand && (0..scope.params().len()).all(is_used)
}

/// Whether another sentence of the comment says that the two are only alike.
pub fn is_taken_back(scope: &Scope, code: &Code, readings: &[(&Passage, Reading)]) -> bool {
    let mut loose = readings
        .iter()
        .filter(|(_, it)| it.stance == Stance::Loose && it.has(Label::Equivalent));
    loose.any(|(passage, _)| {
        let named = other_code(scope, passage);
        let is_it = |it: &Mention| code_of(scope, it, passage.sentence).as_ref() == Some(code);
        named.is_empty() || named.iter().any(is_it)
    })
}

/// Whether the one difference that the sentence names is the flag of a longer overload: "like
/// `parse(String, boolean)`, but not strict".
pub fn only_sets_flag(scope: &Scope, passage: &Passage) -> bool {
    let named = other_code(scope, passage);
    let ([mention], Some(own)) = (&named[..], scope.member) else {
        return false;
    };
    let has_flag = |other: &&Member| match other.params.get(own.params.len()..) {
        Some([flag]) if other.name == own.name && flag.of_type.name == "boolean" => {
            place_of(flag, &split_name(&mention.tail)).is_some()
        }
        _ => false,
    };
    let partner = Partner::named(scope, &mention.spellings[0]);
    partner.is_some_and(|partner| partner.overloads(scope).iter().any(has_flag))
}

fn place_of(param: &Param, words: &[String]) -> Option<usize> {
    let name = split_name(&param.name);
    words.iter().position(|it| Some(it) == name.last())
}

/// What the passage names that the member could be compared with.
fn other_code(scope: &Scope, passage: &Passage) -> Vec<Mention> {
    let mut named = mentions::of(scope, passage.sentence);
    named.retain(|mention| names_other_code(scope, mention));
    named
}

fn names_other_code(scope: &Scope, mention: &Mention) -> bool {
    let written = &mention.spellings[0];
    match Partner::named(scope, written) {
        Some(partner) => !partner.overloads(scope).is_empty(),
        None => match resolved(scope, written, Context::OfCall) {
            Some(code) => computes(scope, &code),
            None => written.contains(['(', '#']),
        },
    }
}

fn code_of(scope: &Scope, mention: &Mention, sentence: &Sentence) -> Option<Code> {
    let read = |text: &String| match Partner::named(scope, text) {
        Some(partner) => {
            let call = |member: &&Member| call_of(scope, &partner, member, mention, sentence);
            partner.overloads(scope).iter().find_map(call)
        }
        None => written_out(scope, text),
    };
    // A label that spells other arguments is not the plain method that it links to.
    let is_spelled_out = Code::parse(&mention.spellings[0]).is_ok();
    let count = if is_spelled_out { 1 } else { 2 };
    mention.spellings.iter().take(count).find_map(read)
}

fn written_out(scope: &Scope, text: &str) -> Option<Code> {
    let text = text.trim().trim_end_matches('.');
    let text = text
        .strip_prefix("return ")
        .filter(|it| it.matches(';').count() < 2)
        .unwrap_or(text);
    resolved(scope, text, Context::OfCall).filter(|code| computes(scope, code))
}

/// Whether the code is more than a name or a literal, and is not the documented call itself.
fn computes(scope: &Scope, code: &Code) -> bool {
    let Some(member) = scope.member else {
        return false;
    };
    let arguments: Vec<String> = binding::arguments_of(member)
        .into_iter()
        .map(|it| it.code)
        .collect();
    let own = binding::call(scope.family, member, "receiver", &arguments);
    let text = code.to_string();
    let is_operand = operand_length(&text) == text.len() && !text.contains('(');
    !is_operand && text.replace(' ', "") != own.replace(' ', "")
}

/// Passes the documented member's arguments on, and takes the others from the sentence.
fn call_of(
    scope: &Scope,
    partner: &Partner,
    member: &Member,
    mention: &Mention,
    sentence: &Sentence,
) -> Option<Code> {
    let family = partner.family(scope);
    let mut given = binding::arguments_of(scope.member?);
    let mut object = "receiver".to_owned();
    let needs_object = has_receiver(member);
    if needs_object && (partner.is_foreign() || !scope.has_receiver()) {
        let found = given.iter().position(|it| family.is_named(&it.type_name))?;
        object = given.remove(found).code;
    } else if !needs_object && scope.has_receiver() {
        given.insert(0, binding::receiver_of(scope.family));
    }
    let mut bound = binding::bind(&member.params, &mut given);
    given.retain(|it| it.code != "receiver");
    let missing: Vec<usize> = (0..bound.len()).filter(|&at| bound[at].is_none()).collect();
    let mut start = String::new();
    let values = match &given[..] {
        [whole] if missing.len() == 1 && is_looped_over(whole, sentence) => {
            start = format!("for (var element : {}) ", whole.code);
            vec!["element".to_owned()]
        }
        [] => {
            let params: Vec<&Param> = missing.iter().map(|&at| &member.params[at]).collect();
            values_for(scope, &params, &mention.tail)?
        }
        _ => return None,
    };
    for (at, value) in missing.into_iter().zip(values) {
        // In "with an offset of '0'", the quotes are the sentence's.
        let is_quoted = value.starts_with('\'')
            && value.contains(char::is_numeric)
            && member.params[at].of_type.name != "char";
        bound[at] = Some(if is_quoted {
            value.replace('\'', "")
        } else {
            value
        });
    }
    let arguments: Vec<String> = bound.into_iter().collect::<Option<_>>()?;
    let call = binding::call(family, member, &object, &arguments);
    Code::parse(&format!("{start}{call};")).ok()
}

fn is_looped_over(whole: &Given, sentence: &Sentence) -> bool {
    let name = simple_name(&whole.type_name);
    let has_elements = is_array(name) || name == "Iterable" || code::CONTAINER_TYPES.has(name);
    has_elements && english::mentions(&sentence.text, promises::REPETITIONS)
}

/// The values that the rest of the sentence gives for these parameters, in their order.
fn values_for(scope: &Scope, params: &[&Param], tail: &str) -> Option<Vec<String>> {
    let words = split_name(tail);
    if params.is_empty() {
        // "With the amount negated".
        let alters =
            words.first().is_some_and(|it| it == "with") && !english::mentions(tail, "same");
        return (!alters).then(Vec::new);
    }
    let values = literals(scope, tail);
    let place = |param: &Param| place_of(param, &words);
    if let [flag] = params
        && values.is_empty()
        && flag.of_type.name == "boolean"
    {
        let is_denied = words[..place(flag)?]
            .iter()
            .any(|it| grammar::NEGATIONS_WITH_NO.has(it) || it == "without");
        return Some(vec![(!is_denied).to_string()]);
    }
    if values.len() != params.len() {
        return None;
    }
    let mut order: Vec<usize> = (0..params.len()).collect();
    if params.iter().all(|param| place(param).is_some()) {
        order.sort_by_key(|&index| place(params[index]));
    }
    let mut placed: Vec<(usize, String)> = order.into_iter().zip(values).collect();
    placed.sort();
    Some(placed.into_iter().map(|(_, value)| value).collect())
}

fn literals(scope: &Scope, mut text: &str) -> Vec<String> {
    let mut values = Vec::new();
    while let Some(letter) = text.chars().next() {
        let length = if "([".contains(letter) {
            0
        } else {
            operand_length(text)
        };
        let (word, rest) = text.split_at(length.max(letter.len_utf8()));
        // "UTF-8" and "the list's" hold no values.
        let is_whole = length == 0 || !rest.starts_with(['-', '\'']);
        // Nor does "HTML", unless the class has such a constant.
        let is_acronym =
            word.chars().all(char::is_uppercase) && members::constant(scope, word).is_none();
        let written = if word == "zero" { "0" } else { word };
        if is_whole
            && !is_acronym
            && let Some(code) = resolved(scope, written, Context::Closed)
        {
            values.push(code.to_string());
        }
        text = if is_whole {
            rest
        } else {
            rest.trim_start_matches(|it| it != ' ')
        };
    }
    values
}
