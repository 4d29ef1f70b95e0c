//! The results that a tag can name: a literal, an argument, a sign, something empty.

use java::javadoc::simple_name;

use crate::lexicon::values;
use crate::spec::{Comparison, Condition, Term};
use crate::translate::conditions::{members, predicate};
use crate::translate::english::stems_of_name;
use crate::translate::scope::{Scope, Sort};
use crate::translate::words::{Meaning, Word, WordSlice};

/// The result that the words start with, as its length and a test on the result.
pub fn read(scope: &Scope, words: &[Word]) -> Option<(usize, Condition)> {
    let rest = words.skip(values::RESULT_FILLERS);
    let (length, property) = empty(scope, rest)
        .or_else(|| sign(scope, rest))
        .or_else(|| value(scope, rest))?;
    Some((words.len() - rest.len() + length, property))
}

/// "Null", "-1", "`fallback`", "the sum `a + b`".
fn value(scope: &Scope, words: &[Word]) -> Option<(usize, Condition)> {
    let at = usize::from(words.is_at(0, values::ARITHMETIC_NOUNS));
    let word = words.get(at)?;
    if word.is(values::LITERALS) {
        return Some((
            at + 1,
            predicate::adjective(scope, &word.text, &Term::Result)?,
        ));
    }
    let Meaning::Value(value) = &word.meaning else {
        return None;
    };
    let has_same_sort = scope.sort(value) == scope.sort(&Term::Result);
    let fits = match value {
        Term::Integer(_) | Term::Decimal(_) => has_same_sort,
        Term::Text(text) => has_same_sort && !is_template(scope, text),
        Term::Sum(..) | Term::Difference(..) | Term::Product(..) => {
            // "0-15" is a range.
            let is_variable = value
                .with_parts()
                .iter()
                .any(|part| matches!(part, Term::Argument(_)));
            has_same_sort && scope.sort(value) == Sort::Number && is_variable
        }
        // A result of another type is the argument only loosely speaking.
        Term::Argument(_) => scope.type_of(value) == scope.type_of(&Term::Result),
        _ => false,
    };
    let is_equal = Condition::Compare(Term::Result, Comparison::Equal, value.clone());
    fits.then_some((at + 1, is_equal))
}

/// Whether a quoted text may only show the form of a result: "name[index]".
fn is_template(scope: &Scope, text: &str) -> bool {
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    words.len() > 1
        || scope
            .params()
            .iter()
            .any(|param| words.contains(&&*param.name))
}

/// "A negative integer", "a value less than 0".
fn sign(scope: &Scope, words: &[Word]) -> Option<(usize, Condition)> {
    if let [noun, bound, ..] = words
        && noun.is(values::KINDS_AFTER_QUALITY)
        && let Meaning::Range(bounds) = &bound.meaning
        && let [(comparison, zero @ Term::Integer(0))] = &bounds[..]
        && scope.sort(&Term::Result) == Sort::Number
    {
        return Some((
            2,
            Condition::Compare(Term::Result, *comparison, zero.clone()),
        ));
    }
    let sign = words.first().filter(|word| word.is(values::SIGNS))?;
    let length = 1 + usize::from(words.is_at(1, values::KINDS_AFTER_QUALITY));
    Some((
        length,
        predicate::adjective(scope, &sign.text, &Term::Result)?,
    ))
}

/// "A new, empty list", "an empty byte array".
fn empty(scope: &Scope, words: &[Word]) -> Option<(usize, Condition)> {
    let from_empty = words.skip(values::BEFORE_EMPTY);
    if !from_empty.is_at(0, "empty") && !from_empty.is_at(0, "zero-length") {
        return None;
    }
    let rest = from_empty[1..].skip(values::BEFORE_EMPTY);
    let length = words.len() - rest.len() + type_length(scope, rest);
    Some((length, members::emptiness(scope, &Term::Result)?))
}

/// How many words at the start name the type of the result.
fn type_length(scope: &Scope, words: &[Word]) -> usize {
    let of_type = stems_of_name(simple_name(
        scope.type_of(&Term::Result).unwrap_or_default(),
    ));
    let names_type = |word: &&Word| match word.meaning {
        Meaning::Type(_) => true,
        Meaning::Plain => {
            word.is(values::EMPTY_KINDS)
                || word.is(values::INSTANCES)
                || of_type.contains(&word.stem)
        }
        _ => false,
    };
    words.iter().take_while(names_type).count()
}

/// What a tag promises that consists of a result and no more: "always false", "an empty list", "a
/// set containing `element`".
pub fn unconditional(scope: &Scope, words: &[Word]) -> Option<Condition> {
    let words = words.before(".");
    if let Some(property) = containing(scope, words) {
        return Some(property);
    }
    let (length, property) = read(scope, words)?;
    if !words[length..].skip(values::AFTER_FIXED_RESULT).is_empty() {
        return None;
    }
    // "An empty array" of a given size has room for that many elements.
    let takes_size =
        (0..scope.params().len()).any(|index| scope.sort(&Term::Argument(index)) == Sort::Number);
    let is_array = scope.type_of(&Term::Result)?.ends_with(']');
    if is_array && takes_size && words.has_word("empty") {
        return None;
    }
    Some(property)
}

/// "The given builder", or the bare name of an argument whose type the method is generic in, and so
/// can make no other of.
pub fn passed_through(scope: &Scope, words: &[Word]) -> Option<Condition> {
    let words = words.before(".");
    let result = scope.type_of(&Term::Result)?;
    let is_generic = scope
        .member?
        .type_variables
        .iter()
        .any(|variable| variable.name == result);
    let name = match words {
        [name] if is_generic => name,
        [the, given, name] if the.is("the") && given.is(values::HANDED_IN) => name,
        _ => return None,
    };
    let mut params = scope.params().iter();
    let index =
        params.position(|param| name.is(param.name.as_str()) && param.of_type.name == result)?;
    let is_object = matches!(scope.sort(&Term::Result), Sort::Other | Sort::Container);
    is_object.then_some(Condition::Compare(
        Term::Result,
        Comparison::Equal,
        Term::Argument(index),
    ))
}

fn containing(scope: &Scope, words: &[Word]) -> Option<Condition> {
    let rest = words
        .skip(values::RESULT_FILLERS)
        .skip(values::BEFORE_EMPTY);
    let rest = &rest[type_length(scope, rest)..];
    if !rest.is_at(0, "containing") || scope.params().len() != 1 {
        return None;
    }
    let [noun] = rest[1..].skip("only").skip("the").skip(values::GIVEN) else {
        return None;
    };
    let element = Term::Argument(0);
    let is_named = noun.meaning == Meaning::Value(element.clone())
        || noun.is(scope.params()[0].name.as_str())
        || noun.is(values::ELEMENTS_OR_VALUES);
    if !is_named || scope.sort(&Term::Result) == Sort::Text {
        return None;
    }
    members::membership(scope, &Term::Result, &element, &noun.text)
}
