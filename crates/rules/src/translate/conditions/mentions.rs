//! Finds the parameters that a clause names in English, as the tagger does for those in code font:
//! "the maximum size" for `maxSize`, or the words of a `@param` tag. The parser then sees one name
//! where it would have seen a phrase.

use java::javadoc::Param;

use super::members;
use crate::lexicon::{code, grammar, ranges, values};
use crate::spec::Term;
use crate::translate::english::{split_name, stems_of_name};
use crate::translate::referent;
use crate::translate::scope::{Scope, Sort};
use crate::translate::words::{Meaning, Word, WordSlice};

/// The most words that name one parameter.
const MAX_PHRASE: usize = 8;

pub fn resolve(scope: &Scope, words: &[Word]) -> Vec<Word> {
    let mut resolved: Vec<Word> = Vec::new();
    let mut at = 0;
    while at < words.len() {
        if let Some((end, index)) = mention_at(scope, words, at) {
            let last = &words[end - 1];
            resolved.push(Word {
                aside: last.aside.clone(),
                ..Word::standing_for(&last.text, "Mary", Meaning::Value(Term::Argument(index)))
            });
            at = end;
        } else {
            resolved.push(for_parser(words, at));
            at += 1;
        }
        if let Some(name) = resolved.last_mut()
            && is_kind(scope, name, &words[at..])
        {
            name.aside.extend_from_slice(&words[at].aside);
            at += 1;
        }
    }
    resolved
}

/// Whether the words after a name start with a noun that only says what it is: "the `keys` array",
/// "the `release` function", "`this` list".
fn is_kind(scope: &Scope, name: &Word, words: &[Word]) -> bool {
    let (Meaning::Value(named), [noun, rest @ ..]) = (&name.meaning, words) else {
        return false;
    };
    let index = match named {
        Term::Argument(index) => *index,
        Term::Receiver => {
            return noun.meaning == Meaning::Plain
                && !is_verb(noun)
                && members::is_own_noun(scope, noun);
        }
        _ => return false,
    };
    let Some(next) = rest.first() else {
        return false;
    };
    let argument = Term::Argument(index);
    let is_noun =
        noun.meaning == Meaning::Plain && (is_verb(next) || next.is(grammar::COORDINATORS));
    if !is_noun || members::property(scope, &argument, &noun.stems()).is_some() {
        return false;
    }
    match scope.sort(&argument) {
        Sort::Container => noun.is(values::HOLDERS) || noun.is(values::ANY_OBJECT),
        Sort::Other => {
            noun.is(values::HOLDERS)
                || noun.is(values::ANY_OBJECT)
                || is_verb(next)
                    && referent::describes(scope, noun, index)
                    && !noun.inflects(values::ELEMENTS_OR_VALUES)
        }
        _ => false,
    }
}

/// The word, with a form that the parser knows to be of the right class.
fn for_parser(words: &[Word], at: usize) -> Word {
    let word = &words[at];
    let is_before_noun = words
        .get(at + 1)
        .is_some_and(|next| next.inflects(values::COUNTED) || next.is(values::LENGTHS));
    let form = match &word.meaning {
        Meaning::Value(Term::Integer(_)) if is_before_noun => "two",
        Meaning::Plain if word.is_negated_test() => "negative",
        Meaning::Plain if word.is("nan") => "invalid",
        _ => &word.form,
    };
    Word {
        form: form.to_owned(),
        ..word.clone()
    }
}

/// Where the phrase that starts at `start` ends, and the parameter that it names.
fn mention_at(scope: &Scope, words: &[Word], start: usize) -> Option<(usize, usize)> {
    let is_complement = start > 0 && words[start - 1].is(values::BEFORE_COMPLEMENT);
    if start > 0 && !is_complement && !words[start - 1].is(values::BEFORE_SUBJECT) {
        return None;
    }
    let after_article = start + usize::from(words[start].is("the"));
    let first = words.len() - words[after_article..].skip(values::GIVEN).len();
    let is_english =
        |word: &&Word| matches!(word.meaning, Meaning::Plain | Meaning::Type(_)) && !is_verb(word);
    let longest = words[first..]
        .iter()
        .take(MAX_PHRASE)
        .take_while(is_english)
        .count();
    for end in (first + 1..=first + longest).rev() {
        let is_subject = words.get(end).is_some_and(is_verb);
        let is_complete = end == words.len() || words[end].is(values::AFTER_NOUN_PHRASE);
        // In "is closed or full", `full` is no parameter even if one has that name.
        let is_noun = first > start || is_complement || !words[..start].iter().any(is_verb);
        if !(is_subject || is_complete && is_noun) {
            continue;
        }
        // "Either array" means two of them.
        let is_quantified = start > 0 && words[start - 1].is(values::QUANTIFIERS);
        if is_quantified && is_subject {
            continue;
        }
        let phrase = &words[first..end];
        let index =
            only(scope, |index, param| is_name(scope, phrase, index, param)).or_else(|| {
                only(scope, |_, param| {
                    is_description(scope, phrase, param, is_complement)
                })
            });
        if let Some(index) = index {
            return Some((end, index));
        }
    }
    None
}

fn is_verb(word: &Word) -> bool {
    word.is(grammar::FINITE_VERBS) || word.is(values::TESTING_VERBS)
}

/// The one parameter that passes the test.
fn only(scope: &Scope, test: impl Fn(usize, &Param) -> bool) -> Option<usize> {
    let params = scope.params().iter().enumerate();
    let mut passing = params.filter(|(index, param)| test(*index, param));
    let (index, _) = passing.next()?;
    passing.next().is_none().then_some(index)
}

/// Whether the words spell out the parameter's name, perhaps with a noun for its kind.
fn is_name(scope: &Scope, phrase: &[Word], index: usize, param: &Param) -> bool {
    let is_container = scope.sort(&Term::Argument(index)) == Sort::Container;
    // "The key array" for `keys`.
    if let [element, kind] = phrase
        && is_container
        && kind.is(values::HOLDERS)
        && is_plural_of(&param.name, &element.text)
    {
        return true;
    }
    let phrase = match phrase {
        [name @ .., kind]
            if is_container && kind.is(values::GENERIC_CONTAINERS) && !name.is_empty() =>
        {
            name
        }
        _ => phrase,
    };
    if let [word] = phrase {
        if word.is(values::TESTS) && !word.is(values::CONTENTS) || word.is(ranges::NUMBERS) {
            return false;
        }
        // "The vector" may be the receiver, though a parameter is called `vec`.
        if word.meaning != Meaning::Plain || scope.family.nouns().contains(&word.stem) {
            return word.is(param.name.as_str());
        }
    }
    let mut parts = split_name(&param.name);
    parts.retain(|part| part != "of");
    let mut said: Vec<&Word> = phrase.iter().filter(|word| !word.is("of")).collect();
    let is_spelled = |said: &[&Word]| {
        said.len() == parts.len()
            && said
                .iter()
                .zip(&parts)
                .all(|(word, part)| spells(word, part, parts.len() == 1))
    };
    if is_spelled(&said) {
        return true;
    }
    // "The least number of steps" for `leastStepCount`. A `stepNumber` is something else.
    let Some(of) = phrase
        .iter()
        .position(|word| word.is("of"))
        .filter(|&of| of > 0)
    else {
        return false;
    };
    said[of - 1..].rotate_left(1);
    is_spelled(&said) && parts.last().is_some_and(|last| last != "number")
}

fn is_plural_of(name: &str, noun: &str) -> bool {
    let latin = noun.strip_suffix("ex").or(noun.strip_suffix("ix"));
    name.strip_suffix('s') == Some(noun) || latin.is_some() && name.strip_suffix("ices") == latin
}

/// "Maximum" for `max`, "source" for `src`, "number" for `n`.
fn spells(word: &Word, part: &str, is_alone: bool) -> bool {
    if word.text == part
        || word.text.strip_suffix('s') == Some(part) && !is_alone
        || word.is("number") && code::COUNTING_STEMS.has(part)
    {
        return true;
    }
    if part.len() < 3 || word.text.len() < part.len() + 2 {
        return false;
    }
    let is_cut_short = word.text.len() > part.len() + 2 && word.text.starts_with(part);
    let mut letters = word.text.chars();
    let is_contracted = word.text.chars().next() == part.chars().next()
        && !part.chars().skip(1).any(|letter| "aeiou".contains(letter))
        && part.chars().all(|letter| letters.any(|own| own == letter));
    is_cut_short || is_contracted
}

/// Whether the words repeat how the parameter's tag opens, or what it says the value is for.
fn is_description(scope: &Scope, phrase: &[Word], param: &Param, is_complement: bool) -> bool {
    let Some(opening) = scope.opening_of_tag(&param.name) else {
        return false;
    };
    let mut described = stems_of_name(opening);
    let mut said: Vec<String> = phrase.iter().flat_map(Word::stems).collect();
    for stems in [&mut described, &mut said] {
        stems.retain(|stem| !grammar::ARTICLES.has(stem));
    }
    if phrase.len() < 2 || said.len() < 2 {
        return false;
    }
    if let Some(rest) = described.strip_prefix(&said[..]) {
        // A limit that is only like the start of a tag may be something else: "the number of rows".
        let ends_phrase = |next: &String| !is_complement && values::DESCRIPTION_END_STEMS.has(next);
        return rest.first().is_none_or(ends_phrase);
    }
    // "The number of steps", for "the number of inner steps".
    if let ([start @ .., of, things], Some(inner)) =
        (&said[..], described.strip_prefix(&said[..said.len() - 1]))
        && of == "of"
        && !start.is_empty()
        && inner.get(1) == Some(things)
    {
        return !is_complement;
    }
    // "The amount to divide by", for "the `long` to divide by".
    let has_purpose = said.len() > 2 && said[1] == "to" && !values::LENGTHS.has(&said[0]);
    has_purpose && described.len() == said.len() && described[1..] == said[1..]
}
