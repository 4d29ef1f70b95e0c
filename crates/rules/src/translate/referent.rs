//! Tells which object a noun phrase means: the receiver, an argument, or something else.

use java::javadoc::{Param, simple_name};

use super::english::{self, split_name, stems_of_name};
use super::family::Method;
use super::parsed::Parsed;
use super::scope::{Scope, Sort};
use super::words::{Meaning, Word};
use crate::lexicon::{calls, code, grammar, ranges, states, values};
use crate::nlp;
use crate::spec::Term;
use crate::spec::signature::is_array;

/// The cosine from which a noun is taken for another name of the class: "pipe" for "piped".
const SAME_THING: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Referent {
    Receiver,
    Argument(usize),
    Other,
}

pub fn of(scope: &Scope, parsed: &Parsed, noun: usize) -> Referent {
    let word = &parsed.words[noun];
    match &word.meaning {
        Meaning::Value(Term::Argument(index)) => return Referent::Argument(*index),
        Meaning::Value(Term::Receiver) => return Referent::Receiver,
        Meaning::Plain | Meaning::Type(_) => {}
        _ => return Referent::Other,
    }
    // An antecedent stands to the left, so the recursion ends on any tree.
    if word.is(grammar::RELATIVE_PRONOUNS)
        && let Some(antecedent) = parsed
            .tree
            .ancestors(noun)
            .find(|&at| parsed.has_relation(at, "acl"))
            .and_then(|verb| parsed.tree.head(verb))
        && antecedent < noun
    {
        return of(scope, parsed, antecedent);
    }
    if word.is("it") {
        return match antecedent_of_it(scope, parsed, noun) {
            Some(antecedent) => of(scope, parsed, antecedent),
            None => Referent::Receiver,
        };
    }
    if word.is("this")
        || parsed.has_child_word(noun, "this")
            && !parsed.has_child_word(noun, "'s")
            && !word.inflects(values::FIELD_NOUNS)
    {
        return Referent::Receiver;
    }
    // "The input stream" is what an `InputStream` calls itself.
    let is_given = parsed.tree.children(noun).any(|at| {
        parsed.is_at(at, values::GIVEN)
            && !(parsed.is_at(at, "input") && scope.family.nouns().contains(&parsed.words[at].stem))
    });
    let arguments = arguments(scope, parsed, noun);
    let is_receiver = !is_given
        && scope.member.is_none_or(|member| !member.is_static)
        && names_receiver(scope, parsed, noun);
    match arguments[..] {
        [index] if !is_receiver || scope.params()[index].name.to_lowercase() == word.text => {
            Referent::Argument(index)
        }
        _ if is_receiver => Referent::Receiver,
        _ => Referent::Other,
    }
}

/// The last subject before the pronoun that is a thing, or else the last object that is an
/// argument: "This does not close the given stream; you must close it".
fn antecedent_of_it(scope: &Scope, parsed: &Parsed, pronoun: usize) -> Option<usize> {
    let is_subject = |&at: &usize| {
        let word = &parsed.words[at];
        parsed.has_relation(at, "nsubj")
            && !word.is(grammar::PRONOUNS_WITHOUT_NOUN)
            && !word.inflects(calls::ACTORS)
            && !word.is_method()
    };
    let is_given_object = |&at: &usize| {
        parsed.words[at].text != "it"
            && parsed.has_relation(at, "obj")
            && matches!(of(scope, parsed, at), Referent::Argument(_))
    };
    (0..pronoun)
        .rfind(is_subject)
        .or_else(|| (0..pronoun).rfind(is_given_object))
}

fn names_receiver(scope: &Scope, parsed: &Parsed, noun: usize) -> bool {
    let family = scope.family;
    let word = &parsed.words[noun];
    let is_part = parsed.children(noun, "nmod acl").any(|child| {
        !(word.is(values::INSTANCES)
            || parsed.has_child_word(child, "this") && word.inflects("instance"))
    });
    let is_known = |at: usize| {
        parsed.words[at]
            .stems()
            .iter()
            .all(|stem| family.nouns().contains(stem))
    };
    let is_restricted = parsed
        .modifiers(noun)
        .into_iter()
        .any(|at| !is_known(at) && !parsed.is_at(at, states::OF_RECEIVER));
    if let Meaning::Type(name) = &word.meaning {
        return family.is_named(name) && !is_restricted;
    }
    let is_near = || {
        let own = split_name(family.class().simple_name());
        own.last()
            .is_some_and(|last| nlp::similarity(last, &word.text) >= SAME_THING)
    };
    !is_part
        && !is_restricted
        && (is_known(noun) || parsed.has_child_word(noun, "the") && is_near())
}

/// Like [`of`], but takes "the form" for the receiver too, unless the class's methods handle forms.
pub fn likeliest(scope: &Scope, parsed: &Parsed, noun: usize) -> Referent {
    let referent = of(scope, parsed, noun);
    let word = &parsed.words[noun];
    let handles =
        |method: &Method| method.stems.len() > 1 && method.stems.last() == Some(&word.stem);
    if referent != Referent::Other || scope.family.methods().any(handles) {
        return referent;
    }
    // "This channel's socket is not yet bound".
    let is_part = parsed
        .children(noun, "nmod")
        .any(|owner| parsed.has_child_word(owner, "this") && parsed.has_child_word(owner, "'s"));
    let is_plain = word.meaning == Meaning::Plain
        && parsed.tree.tag(noun) == "NN"
        && parsed.has_child_word(noun, "the")
        && parsed.child(noun, "amod compound nmod acl").is_none();
    let means_nothing_else =
        || scope.family.method(&word.text).is_none() && arguments(scope, parsed, noun).is_empty();
    if is_part || is_plain && scope.has_receiver() && means_nothing_else() {
        Referent::Receiver
    } else {
        Referent::Other
    }
}

/// The parameters that a noun phrase fits best: by their names, else by their types or their
/// `@param` tags.
pub fn arguments(scope: &Scope, parsed: &Parsed, noun: usize) -> Vec<usize> {
    let params = scope.params();
    let mut phrase: Vec<usize> = parsed.modifiers(noun).into_iter().chain([noun]).collect();
    phrase.sort_unstable();
    phrase.retain(|&at| {
        at == noun
            || !parsed.is_at(at, values::GIVEN) && !is_count(parsed, at, noun)
            || params
                .iter()
                .any(|param| param.name == parsed.words[at].text)
    });
    let is_generic = |at: &usize| {
        parsed.words[*at].inflects(values::ARGUMENT_NOUNS_OR_SHORT)
            || parsed.is_at(*at, "input") && params.iter().all(|param| param.name != "input")
    };
    if phrase.iter().all(is_generic) {
        return (0..params.len()).collect();
    }
    phrase.retain(|at| !is_generic(at));
    // "The `name` string" names its parameter.
    if let [first, ..] = phrase[..]
        && let Meaning::Value(Term::Argument(index)) = parsed.words[first].meaning
    {
        let is_kind = |&at: &usize| {
            parsed.words[at].inflects(values::GENERIC_NOUNS)
                || type_stems(&params[index].of_type.name).ends_with(&parsed.words[at].stems())
                || scope.sort(&Term::Argument(index)) != Sort::Container
                    && description_stems(scope, &params[index].name).last()
                        == Some(&parsed.words[at].stem)
        };
        return if phrase[1..].iter().all(is_kind) {
            vec![index]
        } else {
            Vec::new()
        };
    }
    let said: Vec<String> = phrase
        .iter()
        .flat_map(|&at| parsed.words[at].stems())
        .collect();
    let fits: Vec<Option<Fit>> = params
        .iter()
        .map(|param| fit(scope, param, &said))
        .collect();
    let Some(best) = fits.iter().copied().max().flatten() else {
        return Vec::new();
    };
    (0..params.len())
        .filter(|&index| fits[index] == Some(best))
        .collect()
}

/// The "two" of "the two arrays".
fn is_count(parsed: &Parsed, word: usize, noun: usize) -> bool {
    parsed.is_at(word, ranges::NUMBERS) && parsed.words[noun].text.ends_with('s')
}

/// Whether a word only repeats what the type or the tag of a parameter says of it.
pub fn describes(scope: &Scope, word: &Word, index: usize) -> bool {
    let param = &scope.params()[index];
    let mut known = description_stems(scope, &param.name);
    known.extend(type_stems(&param.of_type.name));
    let stems = word.stems();
    !stems.is_empty() && stems.iter().all(|stem| known.contains(stem))
}

/// How well a noun phrase fits a parameter, the worse first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Described,
    Named,
}

/// `said` are the stems of the noun phrase.
fn fit(scope: &Scope, param: &Param, said: &[String]) -> Option<Fit> {
    let head = said.last()?;
    let name = stems_of_name(&param.name);
    if name.concat() == said.concat() {
        return Some(Fit::Named);
    }
    let mut of_type = type_stems(&param.of_type.name);
    // Among several parameters, "the array" is seldom the trailing `Object...`.
    if scope.params().len() > 2 && param.of_type.name.ends_with("...") {
        of_type.pop();
    }
    let description = description_stems(scope, &param.name);
    let is_covered = said
        .iter()
        .all(|stem| name.contains(stem) || of_type.contains(stem) || description.contains(stem));
    let head_of_name = name
        .iter()
        .map(|stem| stem.trim_end_matches(|c: char| c.is_ascii_digit()))
        .rfind(|stem| !stem.is_empty());
    let has_head = head_of_name == Some(head)
        || of_type.last() == Some(head)
        || description.last() == Some(head);
    (is_covered && has_head).then_some(Fit::Described)
}

/// The stems of the noun phrase that opens a parameter's `@param` tag.
fn description_stems(scope: &Scope, name: &str) -> Vec<String> {
    let words = split_name(scope.opening_of_tag(name).unwrap_or_default());
    let phrase = words.iter().skip_while(|word| grammar::ARTICLES.has(word));
    let mut stems = Vec::new();
    for (word, next) in phrase.clone().zip(phrase.map(Some).skip(1).chain([None])) {
        let stem = english::stem(word);
        // "The point lying on the line", "the key used by it".
        let is_participle = stem != *word && (word.ends_with("ing") || word.ends_with("ed"));
        let opens_phrase = next.is_some_and(|next| {
            grammar::ARTICLES.has(next) || values::DESCRIPTION_END_STEMS.has(next)
        });
        if values::DESCRIPTION_END_STEMS.has(&stem)
            || is_participle && opens_phrase && stems.len() > 1
        {
            break;
        }
        stems.push(stem);
    }
    stems
}

fn type_stems(name: &str) -> Vec<String> {
    if let Some((_, noun)) = code::TYPE_VARIABLES
        .iter()
        .find(|(letter, _)| *letter == name)
    {
        return stems_of_name(noun);
    }
    let array = is_array(name).then(|| "array".to_owned());
    stems_of_name(simple_name(name))
        .into_iter()
        .chain(array)
        .collect()
}
