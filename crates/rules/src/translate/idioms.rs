//! Folds the fixed phrases for bounds and ranges into single words, which the parser then places in
//! the tree.

use super::scope::Scope;
use super::words::{Meaning, Word};
use crate::spec::expression::Names;
use crate::spec::{Comparison, Term};

const GREATER: &str = "greater larger bigger higher more longer";
/// What the length of a string or an array counts.
const UNITS: &str = "character char element entry item";
const LESS: &str = "less smaller lower fewer shorter";

pub fn fold(scope: &Scope, words: Vec<Word>) -> Vec<Word> {
    let mut folded: Vec<Word> = Vec::new();
    let mut at = 0;
    while at < words.len() {
        let rest = &words[at..];
        if let Some((length, mut bounds, aside)) = range(scope, rest) {
            if bounds.len() == 2 && folded.pop_if(|last| last.is("strictly")).is_some() {
                (bounds[0].0, bounds[1].0) = (Comparison::Greater, Comparison::Less);
            }
            if let Some(verb) = folded.last_mut().filter(|last| last.inflects("lie fall")) {
                *verb = copula_for(verb);
            }
            folded.push(Word {
                aside,
                ..Word::standing_for("range", "valid", Meaning::Range(bounds))
            });
            at += length;
        } else if let Some((length, comparison)) = bound(rest)
            .filter(|(length, _)| rest.get(*length).is_some_and(|next| !next.is("once twice")))
        {
            let is_symbol = !rest[0].text.contains(char::is_alphabetic);
            if is_symbol
                && folded
                    .last()
                    .is_some_and(|last| !last.is("is are be not or and , ;"))
            {
                folded.push(Word::plain("is"));
            }
            let has_unit = rest
                .get(length + 1)
                .is_some_and(|next| next.inflects(UNITS));
            let unit = usize::from(has_unit)
                + usize::from(has_unit && rest.get(length + 2).is_some_and(|next| next.is("long")));
            let is_closed = rest
                .get(length + unit + 1)
                .is_none_or(|next| next.is(". , ; or and if"));
            let limit = match &rest[length].meaning {
                Meaning::Value(term) => Some(term.clone()),
                _ => number_word(&rest[length]).map(Term::Integer),
            };
            // A limit of one word joins the phrase. A longer one is left for the tree to find.
            if let Some(limit) = limit.filter(|_| is_closed) {
                // "Has at least one element" says what "is longer than" does.
                if let Some(verb) = folded
                    .last_mut()
                    .filter(|last| has_unit && last.inflects("have contain hold"))
                {
                    *verb = copula_for(verb);
                }
                let text = if has_unit { "longer" } else { &rest[0].text };
                let bound =
                    Word::standing_for(text, "valid", Meaning::Range(vec![(comparison, limit)]));
                folded.push(Word {
                    aside: rest[length].aside.clone(),
                    ..bound
                });
                at += 1 + unit;
            } else {
                folded.extend([
                    Word::standing_for(&rest[0].text, "greater", Meaning::Bound(comparison)),
                    Word::plain("than"),
                ]);
            }
            at += length;
        } else if starts(rest, &["until", "after"]) || starts(rest, &["any", "more", ". ,"]) {
            folded.push(Word::plain(if rest[0].is("any") {
                "anymore"
            } else {
                "until"
            }));
            at += 2;
        } else if rest[0].is("non")
            && rest.get(1).is_some_and(|dash| dash.is("-"))
            && rest.len() > 2
        {
            folded.push(Word::plain(&format!("non-{}", rest[2].text)));
            at += 3;
        } else {
            let number = number_word(&rest[0]).filter(|&n| n == 0);
            folded.push(number.map_or_else(
                || rest[0].clone(),
                |n| Word {
                    aside: rest[0].aside.clone(),
                    ..Word::value(Term::Integer(n))
                },
            ));
            at += 1;
        }
    }
    folded
}

fn copula_for(verb: &Word) -> Word {
    Word::plain(if verb.text.ends_with('s') { "is" } else { "be" })
}

fn number_word(word: &Word) -> Option<i64> {
    ["zero", "one", "two"]
        .iter()
        .position(|name| word.is(name))
        .map(|value| value as i64)
}

/// Whether the words start with one word from each of `lists`.
fn starts(words: &[Word], lists: &[&str]) -> bool {
    words.len() >= lists.len() && words.iter().zip(lists).all(|(word, list)| word.is(list))
}

fn bound(words: &[Word]) -> Option<(usize, Comparison)> {
    use Comparison::*;
    let symbol = if words[0].is("=") {
        Some(Equal)
    } else {
        Comparison::from_symbol(&words[0].text)
    };
    let is_value_at = |at: usize| {
        words
            .get(at)
            .is_some_and(|word| matches!(word.meaning, Meaning::Value(_)) || word.is("zero"))
    };
    for (adjectives, strict, loose, prepositions) in [
        (GREATER, Greater, GreaterOrEqual, ["above over", "least"]),
        (LESS, Less, LessOrEqual, ["below under", "most"]),
    ] {
        let phrases: [(&[&str], _); 7] = [
            (&[adjectives, "than", "or", "equal", "to"], loose),
            (&["equal", "to", "or", adjectives, "than"], loose),
            (&[adjectives, "or", "equal", "to than"], loose),
            (&[adjectives, "than", "or", "equal equals"], loose),
            (&["equal", "or", adjectives, "than"], loose),
            (&[adjectives, "or", "equal"], loose),
            (&[adjectives, "than"], strict),
        ];
        if let Some((phrase, comparison)) = phrases.iter().find(|(phrase, _)| starts(words, phrase))
        {
            return Some((phrase.len(), *comparison));
        }
        if words[0].is(prepositions[0]) && is_value_at(1) {
            return Some((1, strict));
        }
        let is_lone_number = words.get(2).and_then(number_word).is_some()
            && words
                .get(3)
                .is_none_or(|next| next.is(". , ; and") || next.inflects(UNITS));
        if starts(words, &["at", prepositions[1]]) && (is_value_at(2) || is_lone_number) {
            return Some((2, loose));
        }
    }
    symbol
        .map(|comparison| (1, comparison))
        .or(starts(words, &["equal", "to"]).then_some((2, Equal)))
}

/// A range's length in words, its bounds, and any remark that followed it.
type Range = (usize, Vec<(Comparison, Term)>, Vec<Word>);

/// A range includes its ends unless it says otherwise. That reading faults the fewest values.
fn range(scope: &Scope, words: &[Word]) -> Option<Range> {
    let value = |at: usize| match &words.get(at)?.meaning {
        Meaning::Value(term) if !matches!(term, Term::Text(_)) => Some(term.clone()),
        Meaning::Plain => number_word(&words[at])
            .map(Term::Integer)
            .or_else(|| scope.variable(&words[at].text)),
        _ => None,
    };
    let is = |at: usize, list| words.get(at).is_some_and(|word| word.is(list));
    if is(1, "or")
        && (is(2, GREATER) || is(2, LESS))
        && !is(3, "than or")
        && words.get(3).is_none_or(|next| next.is(". , ;"))
    {
        let comparison = if is(2, GREATER) {
            Comparison::GreaterOrEqual
        } else {
            Comparison::LessOrEqual
        };
        return Some((3, vec![(comparison, value(0)?)], Vec::new()));
    }
    let mut at = 0;
    for list in [
        "in within",
        "the",
        "valid closed inclusive",
        "range interval",
        "of from between",
        "[",
    ] {
        at += usize::from(is(at, list));
    }
    let is_announced = words[..at]
        .iter()
        .any(|word| word.is("range interval from between"));
    let is_bracketed = at > 0 && is(at - 1, "[");
    let (low, mut low_open) = (value(at)?, excludes(&words[at].aside));
    at += 1;
    if is(at, "inclusive exclusive") || is(at, ",") && is(at + 1, "inclusive exclusive") {
        at += usize::from(is(at, ","));
        low_open = is(at, "exclusive");
        at += 1 + usize::from(is(at + 1, ","));
    }
    let joins = if is_bracketed {
        ", .. ... -"
    } else if is_announced {
        "to and through .. ... - ~"
    } else {
        ".. - ~ to"
    };
    let is_literal = |term: &Term| matches!(term, Term::Integer(_) | Term::Decimal(_));
    let high = value(at + 1).filter(|high| {
        is(at, joins)
            && (is_bracketed
                || is_literal(&low) && (is_announced || is_literal(high))
                || words[0].is("between"))
    })?;
    if is(at, "and") && !words[..at].iter().any(|word| word.is("between"))
        || matches!((&low, &high), (Term::Integer(a), Term::Integer(b)) if a > b)
    {
        return None;
    }
    // "From 1 to 365-366" has no one upper end.
    if is(at + 2, "- / + *") && value(at + 3).is_some() {
        return None;
    }
    let mut high_open = excludes(&words[at + 1].aside) || is_bracketed && is(at + 2, ") [");
    at += 2 + usize::from(is_bracketed && is(at + 2, "] ) ["));
    if is(at, "inclusive exclusive inclusively") || is(at, ",") && is(at + 1, "inclusive exclusive")
    {
        at += usize::from(is(at, ",")) + 1;
        high_open = is(at - 1, "exclusive");
    }
    let aside = words[at - 1]
        .aside
        .iter()
        .filter(|word| !word.is("inclusive exclusive both included excluded"))
        .cloned()
        .collect();
    let above = if low_open {
        Comparison::Greater
    } else {
        Comparison::GreaterOrEqual
    };
    let below = if high_open {
        Comparison::Less
    } else {
        Comparison::LessOrEqual
    };
    Some((at, vec![(above, low), (below, high)], aside))
}

fn excludes(aside: &[Word]) -> bool {
    aside.iter().any(|word| word.is("exclusive excluded"))
}
