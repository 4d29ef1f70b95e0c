//! The remarks that follow the noun phrase of a `@param` or `@return` tag: "not null", "must be
//! positive".

use super::{TESTS, predicate};
use crate::spec::{Comparison, Condition, Term};
use crate::translate::english::ARTICLES;
use crate::translate::scope::{Scope, Sort};
use crate::translate::words::{Meaning, Word, phrase};

const MODALS: &str = "must should shall can may will has needs";
/// Words that carry a remark on past a comma, because they restrict it.
const RESTRICTIONS: &str = "or unless if except when but otherwise provided only and";

/// The tag's text cut at its punctuation, with what stood in parentheses as pieces of their own.
pub fn pieces(words: &[Word]) -> Vec<Vec<Word>> {
    let mut found = vec![Vec::new()];
    for (at, word) in words.iter().enumerate() {
        let goes_on = word.is(",") && words.get(at + 1).is_some_and(|next| next.is(RESTRICTIONS))
            || word.is(";")
                && words
                    .get(at + 1)
                    .is_some_and(|next| next.is("or unless except"));
        if word.is(", ; : - -- .") && !goes_on {
            found.push(Vec::new());
        } else {
            found
                .last_mut()
                .expect("there is a piece")
                .push(word.clone());
        }
    }
    found.extend(
        words
            .iter()
            .filter(|word| !word.aside.is_empty())
            .flat_map(|word| pieces(&word.aside)),
    );
    found.retain(|piece| !piece.is_empty());
    found
}

/// The conditions that the remarks put on `topic`. The first sentence of a tag opens with its noun
/// phrase.
pub fn demands(scope: &Scope, words: &[Word], topic: &Term, is_first: bool) -> Vec<Condition> {
    let pieces = pieces(words);
    // After "if", "not null" may be a case and no demand: "if not null, it is used".
    let has_cases = pieces
        .iter()
        .any(|piece| piece[0].is("if when otherwise unless"));
    // "From 1 to 12" is no demand where the tag tells what other values do.
    let has_other_values = words.iter().chain(words.iter().flat_map(|word| &word.aside)).any(|word| {
        word.is("clamped ignored otherwise treated means indicates if default for negative invalid returns")
            || word.text == "-1"
    });
    let mut found = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        if !piece.iter().any(|word| {
            word.is(TESTS)
                || matches!(
                    word.meaning,
                    Meaning::Bound(_)
                        | Meaning::Range(_)
                        | Meaning::Test(_)
                        | Meaning::Value(Term::Integer(_))
                )
        }) {
            continue;
        }
        let is_restricted = piece
            .iter()
            .flat_map(|word| &word.aside)
            .any(|word| word.is(RESTRICTIONS));
        let demand = match sentence(piece, topic) {
            _ if is_restricted
                || has_cases && index > 0 && pieces[index - 1][0].is("if when unless") =>
            {
                None
            }
            Some(sentence) => known_part(predicate::condition(
                scope,
                sentence,
                Some(topic.clone()),
                true,
            )),
            None => None,
        };
        let is_bare = !piece.iter().any(|word| word.is(MODALS));
        let is_numeric = scope.sort(topic) == Sort::Number;
        let opening =
            (index == 0 && is_first && !has_cases && !words.iter().any(|word| word.is("or if")))
                .then(|| quality(scope, piece, topic))
                .flatten();
        found.extend(demand.or(opening).filter(|demand| {
            !is_equality(demand)
                && !(is_bare
                    && is_numeric
                    && (has_other_values || !is_first || is_inner_aside(words, piece))
                    && !piece.iter().any(|word| word.is("not never")))
        }));
    }
    found
}

/// Whether a piece stood in parentheses in the middle of its sentence, where it explains a word and
/// not the value.
fn is_inner_aside(words: &[Word], piece: &[Word]) -> bool {
    let holds_it = |word: &Word| {
        word.aside
            .iter()
            .any(|inner| inner.meaning == piece[0].meaning)
    };
    words
        .windows(2)
        .any(|pair| holds_it(&pair[0]) && !pair[1].is(". , ;"))
}

/// "Must be 512" is rare, and "0" alone is usually a default or an example.
fn is_equality(condition: &Condition) -> bool {
    matches!(
        condition,
        Condition::Compare(_, Comparison::Equal, _) | Condition::IsNull(_) | Condition::Holds(_)
    )
}

/// The piece as a sentence about `topic`, if it reads as a demand.
fn sentence(piece: &[Word], topic: &Term) -> Option<Vec<Word>> {
    let subject = [Word::value(topic.clone())];
    // "Negative values are not allowed".
    if let [refused, rest @ .., not, allowed] = piece
        && not.is("not")
        && allowed.is("allowed permitted accepted")
        && rest
            .iter()
            .all(|word| word.is("is are") || word.is("values numbers") && !refused.is("null"))
    {
        return Some(
            [
                &subject,
                &phrase("is not")[..],
                std::slice::from_ref(refused),
            ]
            .concat(),
        );
    }
    if let Some(modal) = piece.iter().position(|word| word.is(MODALS)) {
        let is_denied = piece[modal + 1..]
            .iter()
            .take(2)
            .any(|word| word.is("not never"));
        if piece[modal].is("can may will") && !is_denied
            || piece[modal].is("has needs") && !piece.get(modal + 1)?.is("to")
        {
            return None;
        }
        let lead = &piece[..modal];
        let is_own = lead.last().is_none_or(|last| last.is("which it this and"))
            || matches!(lead, [first, last] if first.is("this the") && last.is("value parameter argument result"));
        // "The elements, which must not be null" may mean each of them.
        return Some(if is_own {
            [&subject, &piece[modal..]].concat()
        } else {
            piece.to_vec()
        });
    }
    let start = piece
        .iter()
        .take_while(|word| word.is("always guaranteed which is"))
        .count();
    let first = piece.get(start)?;
    match first.meaning {
        Meaning::Bound(_) | Meaning::Range(_) => {
            Some([&subject, &phrase("is")[..], &piece[start..]].concat())
        }
        Meaning::Plain
            if first.is("never") && piece.get(start + 1).is_some_and(|verb| verb.is("returns")) =>
        {
            Some([&subject, &phrase("is never")[..], &piece[start + 2..]].concat())
        }
        Meaning::Plain
            if first.is("not no never neither positive strictly")
                || first.text.starts_with("non") =>
        {
            Some([&subject, &phrase("is")[..], &piece[start..]].concat())
        }
        _ if matches!(
            piece,
            [
                _,
                _,
                Word {
                    meaning: Meaning::Test(_),
                    ..
                }
            ]
        ) =>
        {
            Some(piece.to_vec())
        }
        // "An index between 0 and 7".
        _ => {
            let ([article, _, range] | [article, _, _, range]) = piece else {
                return None;
            };
            if !article.is(ARTICLES)
                || !matches!(&range.meaning, Meaning::Range(bounds) if bounds.len() == 2)
            {
                return None;
            }
            Some([&subject, &phrase("is")[..], std::slice::from_ref(range)].concat())
        }
    }
}

/// "A non-null name", "the non-negative offset".
fn quality(scope: &Scope, piece: &[Word], topic: &Term) -> Option<Condition> {
    let [adjective, noun, ..] = &piece[usize::from(piece[0].is(ARTICLES))..] else {
        return None;
    };
    let is_of_elements = noun.text.ends_with('s') && scope.sort(topic) == Sort::Container;
    let is_quality = adjective.meaning == Meaning::Plain
        && (adjective.text.starts_with("non") || adjective.is("positive") && piece[0].is("a"));
    predicate::adjective(scope, &adjective.text, topic).filter(|_| is_quality && !is_of_elements)
}

/// What is sure of a demand: the parts of a conjunction that were understood.
pub fn known_part(demand: Condition) -> Option<Condition> {
    let parts = if let Condition::And(parts) = demand {
        parts
    } else {
        vec![demand]
    };
    Some(Condition::all(
        parts.into_iter().filter(Condition::is_fully_known),
    ))
    .filter(|known| *known != Condition::Always)
}

/// Whether the tag expressly allows null: "may be null", "or null for none", "null means the
/// default".
pub fn allows_null(scope: &Scope, words: &[Word], index: usize) -> bool {
    let is_refusal = |word: &Word| {
        word.form == "exception" || word.inflects("throw exception error fail npe illegal")
    };
    let is_other_argument = |word: &Word| {
        matches!(word.meaning, Meaning::Value(Term::Argument(other)) if other != index)
            || scope
                .params()
                .iter()
                .enumerate()
                .any(|(other, param)| other != index && word.is(&param.name))
    };
    let pieces = pieces(words);
    !pieces.iter().flatten().any(is_refusal) && pieces.iter().any(|piece| {
        let Some(at) = piece.iter().position(|word| word.is("null nullable possibly-null")) else { return false };
        let (before, after) = (&piece[..at], &piece[at + 1..]);
        let ends_with = |lists: &[&str]| before.len() >= lists.len() && before[before.len() - lists.len()..].iter().zip(lists).all(|(word, list)| word.is(list));
        let next_is = |list| after.first().is_some_and(|word| word.is(list));
        let is_own = |length: usize| before[..before.len() - length].last().is_none_or(|last| last.is("which it this and or but value parameter argument that") || last.meaning == Meaning::Value(Term::Argument(index)) || scope.sort(&Term::Argument(index)) != Sort::Container);
        let is_conditional = after.iter().any(|word| word.is("only unless")) || next_is("if when") && after.iter().any(is_other_argument);
        let is_attribute = next_is("elements entries values keys element entry items key") || after.iter().take(3).any(|word| word.is("not"))  && next_is("is not");
        let is_allowed = ends_with(&["may can might could", "be"]) && is_own(2)
            || ends_with(&["may can", "be", "empty", "or"])
            || ends_with(&["possibly maybe else"]) || piece[at].is("possibly-null")
            || ends_with(&["or"]) && !before.iter().any(|word| word.is("not never neither no"))
            || ends_with(&["if"]) && (before.len() == 1 || before.len() == 2 && after.is_empty())
            || ends_with(&["use pass specify"]) && !before.iter().any(|word| word.is("not never"))
            || before.iter().all(|word| word.is("a passing")) && (piece[at].is("nullable") || next_is("means returns treated for to if indicates is allowed permitted ok okay ignored uses gives yields will defaults implies included safe accepted disables removes clears resets"));
        let is_refused = next_is("is will") && after.iter().any(|word| word.is("not rejected invalid forbidden disallowed"));
        is_allowed && !is_conditional && !is_attribute && !is_refused
    })
}
