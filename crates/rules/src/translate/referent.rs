//! Tells which object a noun phrase means: the receiver, an argument, or something else.

use java::javadoc::simple_name;

use super::english::{ARTICLES, GIVEN, is_in, stems_of_name};
use super::parsed::Parsed;
use super::scope::Scope;
use super::words::Meaning;
use crate::nlp;
use crate::spec::Term;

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
    if word.is("that which")
        && let Some(antecedent) = parsed
            .tree
            .ancestors(noun)
            .find(|&at| parsed.has_relation(at, "acl"))
            .and_then(|verb| parsed.tree.head(verb))
    {
        return of(scope, parsed, antecedent);
    }
    if word.is("it") {
        let is_subject = |&at: &usize| {
            parsed.has_relation(at, "nsubj")
                && !parsed.is_at(at, "it you this")
                && !parsed.words[at].inflects("method caller application user client")
                && !matches!(parsed.words[at].meaning, Meaning::Method(_))
        };
        // "This does not close the given stream; you must close it".
        let is_given_object = |&at: &usize| {
            parsed.has_relation(at, "obj") && matches!(of(scope, parsed, at), Referent::Argument(_))
        };
        let antecedent = (0..noun).rev().find(is_subject).or_else(|| {
            (0..noun).rfind(|at| parsed.words[*at].text != "it" && is_given_object(at))
        });
        return antecedent.map_or(Referent::Receiver, |antecedent| {
            of(scope, parsed, antecedent)
        });
    }
    if word.is("this")
        || parsed.has_child_word(noun, "this")
            && !parsed.has_child_word(noun, "'s")
            && !word.inflects("value property field option")
    {
        return Referent::Receiver;
    }
    // "The input stream" is what an `InputStream` calls itself.
    let is_given = parsed.tree.children(noun).any(|at| {
        parsed.is_at(at, GIVEN)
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

fn stems(parsed: &Parsed, at: usize) -> Vec<String> {
    match &parsed.words[at].meaning {
        Meaning::Type(name) => stems_of_name(name),
        _ => stems_of_name(&parsed.words[at].text),
    }
}

fn names_receiver(scope: &Scope, parsed: &Parsed, noun: usize) -> bool {
    let (family, word) = (scope.family, &parsed.words[noun]);
    let is_part = parsed.children(noun, "nmod acl").any(|child| {
        !(word.is("instance instances")
            || parsed.has_child_word(child, "this") && word.inflects("instance"))
    });
    let is_known = |at: usize| {
        stems(parsed, at)
            .iter()
            .all(|stem| family.nouns().contains(stem))
    };
    let is_restricted = parsed
        .modifiers(noun)
        .into_iter()
        .any(|at| !is_known(at) && !parsed.is_at(at, "new unused open closed"));
    if let Meaning::Type(name) = &word.meaning {
        return family.is_named(name) && !is_restricted;
    }
    let is_near = || {
        let own = super::english::split_name(family.class().simple_name());
        own.last()
            .is_some_and(|last| nlp::similarity(last, &word.text) >= SAME_THING)
    };
    !is_part
        && !is_restricted
        && (is_known(noun) || parsed.has_child_word(noun, "the") && is_near())
}

/// Like [`of`], but takes "the form" for the receiver too, unless the class's methods handle forms.
pub fn likeliest(scope: &Scope, parsed: &Parsed, noun: usize) -> Referent {
    let word = &parsed.words[noun];
    let is_plain = word.meaning == Meaning::Plain
        && parsed.tree.tag(noun) == "NN"
        && parsed.has_child_word(noun, "the")
        && parsed.child(noun, "amod compound nmod acl").is_none();
    let is_part_of_a_verb = || {
        scope
            .family
            .methods()
            .any(|method| method.stems.len() > 1 && method.stems.last() == Some(&word.stem))
    };
    match of(scope, parsed, noun) {
        // "This channel's socket is not yet bound".
        Referent::Other
            if parsed.children(noun, "nmod").any(|owner| {
                parsed.has_child_word(owner, "this") && parsed.has_child_word(owner, "'s")
            }) && !is_part_of_a_verb() =>
        {
            Referent::Receiver
        }
        Referent::Other
            if is_plain
                && scope.has_receiver()
                && !is_part_of_a_verb()
                && scope.family.method(&word.text).is_none()
                && arguments(scope, parsed, noun).is_empty() =>
        {
            Referent::Receiver
        }
        referent => referent,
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
            || !parsed.is_at(at, GIVEN)
            || params
                .iter()
                .any(|param| param.name == parsed.words[at].text)
    });
    let is_generic = |at: &usize| {
        parsed.words[*at].inflects("argument parameter param arg")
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
            parsed.words[at].inflects("value object")
                || type_stems(&params[index].of_type.name).ends_with(&stems(parsed, at))
        };
        return if phrase[1..].iter().all(is_kind) {
            vec![index]
        } else {
            Vec::new()
        };
    }
    let said: Vec<String> = phrase.iter().flat_map(|&at| stems(parsed, at)).collect();
    let Some(head) = said.last() else {
        return Vec::new();
    };
    let described = |name: &str| {
        let tag = scope
            .comment
            .params
            .iter()
            .find(|(tagged, _)| tagged == name)
            .and_then(|(_, tag)| tag.sentences.first());
        let text = tag.map_or("", |sentence| {
            sentence
                .text
                .split([',', ';', '('])
                .next()
                .unwrap_or_default()
        });
        let words = stems_of_name(text)
            .into_iter()
            .skip_while(|word| is_in(word, ARTICLES));
        words
            .take_while(|word| {
                !is_in(
                    word,
                    "of to for in from that which whose with at on by use contain hold repres be is or and if as",
                )
            })
            .collect::<Vec<_>>()
    };
    let rank = |index: usize| {
        let (name, mut of_type) = (
            stems_of_name(&params[index].name),
            type_stems(&params[index].of_type.name),
        );
        // Among several parameters, "the array" is seldom the trailing `Object...`.
        if params.len() > 2 && params[index].of_type.name.ends_with("...") {
            of_type.pop();
        }
        let description = described(&params[index].name);
        let is_covered = said.iter().all(|stem| {
            name.contains(stem) || of_type.contains(stem) || description.contains(stem)
        });
        let names = name
            .iter()
            .map(|stem| stem.trim_end_matches(|c: char| c.is_ascii_digit()))
            .rfind(|stem| !stem.is_empty());
        match () {
            _ if name == said || name.concat() == said.concat() => 3,
            _ if !is_covered => 0,
            _ if names == Some(head)
                || of_type.last() == Some(head)
                || description.last() == Some(head) =>
            {
                1
            }
            _ => 0,
        }
    };
    let best = (0..params.len()).map(rank).max().filter(|&best| best > 0);
    (0..params.len())
        .filter(|&index| Some(rank(index)) == best)
        .collect()
}

fn type_stems(name: &str) -> Vec<String> {
    // The conventional names of type variables.
    if let Some((_, noun)) = [("E", "element"), ("K", "key"), ("V", "value")]
        .iter()
        .find(|(letter, _)| *letter == name)
    {
        return stems_of_name(noun);
    }
    let array = name.ends_with([']', '.']).then(|| "array".to_owned());
    stems_of_name(simple_name(name))
        .into_iter()
        .chain(array)
        .collect()
}
