//! Folds the fixed phrases for bounds and ranges into single words, which the parser then places in
//! the tree.

use super::scope::Scope;
use super::words::{Meaning, Word, WordSlice};
use crate::lexicon::{Words, boundaries, ranges, time, values};
use crate::spec::expression::Names;
use crate::spec::{Comparison, Term};

pub fn fold(scope: &Scope, words: Vec<Word>) -> Vec<Word> {
    let mut folded: Vec<Word> = Vec::new();
    let mut at = 0;
    while at < words.len() {
        let rest = &words[at..];
        at += if let Some(range) = range(scope, rest) {
            fold_range(range, &mut folded)
        } else if let Some((length, comparison)) = bound(rest)
            && rest.get(length).is_some_and(|next| !next.is(time::COUNTS))
        {
            fold_bound(rest, length, comparison, &mut folded)
        } else {
            let (length, word) = compound(rest);
            folded.push(word);
            length
        };
    }
    folded
}

/// Returns how many words were folded.
fn fold_range(mut range: Range, folded: &mut Vec<Word>) -> usize {
    if let [(above, _), (below, _)] = &mut range.bounds[..]
        && folded.pop_if(|last| last.is("strictly")).is_some()
    {
        *above = Comparison::Greater;
        *below = Comparison::Less;
    }
    replace_by_copula(folded, ranges::LYING);
    folded.push(Word {
        aside: range.aside,
        ..Word::standing_for("range", "valid", Meaning::Range(range.bounds))
    });
    range.length
}

/// Folds a comparison of `length` words, which its limit follows. Returns how many words were
/// folded.
fn fold_bound(
    words: &[Word],
    length: usize,
    comparison: Comparison,
    folded: &mut Vec<Word>,
) -> usize {
    let is_symbol = !words[0].text.contains(char::is_alphabetic);
    if is_symbol
        && folded
            .last()
            .is_some_and(|last| !last.is(ranges::BEFORE_SYMBOL))
    {
        folded.push(Word::plain("is"));
    }
    let has_unit = words
        .get(length + 1)
        .is_some_and(|next| next.inflects(ranges::UNITS));
    let mut end = length + 1;
    if has_unit {
        end += 1 + usize::from(words.is_at(end + 1, "long"));
    }
    let is_closed = words
        .get(end)
        .is_none_or(|next| next.is(ranges::AFTER_LIMIT));
    let limit = match &words[length].meaning {
        Meaning::Value(term) => Some(term.clone()),
        _ => words[length].number().map(Term::Integer),
    };
    // A limit of one word joins the phrase. A longer one is left for the tree to find.
    if is_closed && let Some(limit) = limit {
        // "Has at least one element" says what "is longer than" does.
        if has_unit {
            replace_by_copula(folded, ranges::HAVING);
        }
        let text = if has_unit { "longer" } else { &words[0].text };
        folded.push(Word {
            aside: words[length].aside.clone(),
            ..Word::standing_for(text, "valid", Meaning::Range(vec![(comparison, limit)]))
        });
        return end;
    }
    folded.push(Word::standing_for(
        &words[0].text,
        "greater",
        Meaning::Bound(comparison),
    ));
    folded.push(Word::plain("than"));
    length
}

/// The word that `words` start with, which may be written as several, and their number.
fn compound(words: &[Word]) -> (usize, Word) {
    match words {
        [until, after, ..] if until.is("until") && after.is("after") => (2, Word::plain("until")),
        [any, more, end, ..]
            if any.is("any") && more.is("more") && end.is(boundaries::STOP_OR_COMMA) =>
        {
            (2, Word::plain("anymore"))
        }
        [non, dash, quality, ..] if non.is("non") && dash.is("-") => {
            (3, Word::plain(&format!("non-{}", quality.text)))
        }
        [non, quality, ..] if non.is("non") && quality.is(values::TESTS) => {
            (2, Word::plain(&format!("non-{}", quality.text)))
        }
        [zero, ..] if zero.is("zero") => {
            let aside = zero.aside.clone();
            (
                1,
                Word {
                    aside,
                    ..Word::value(Term::Integer(0))
                },
            )
        }
        _ => (1, words[0].clone()),
    }
}

/// Turns the last word into a form of "to be", if it is one of `verbs`.
fn replace_by_copula(words: &mut [Word], verbs: Words) {
    if let Some(verb) = words.last_mut()
        && verb.inflects(verbs)
    {
        *verb = Word::plain(if verb.text.ends_with('s') { "is" } else { "be" });
    }
}

/// The comparison that the words start with, and its length.
fn bound(words: &[Word]) -> Option<(usize, Comparison)> {
    use Comparison::*;
    let is_value_at = |at: usize| {
        words
            .get(at)
            .is_some_and(|word| matches!(word.meaning, Meaning::Value(_)) || word.is("zero"))
    };
    let [or, equal, to] = ["or", "equal", "to"].map(Words::one);
    let than = ranges::THAN;
    for (adjectives, preposition, extreme, strict, loose) in [
        (
            ranges::GREATER,
            ranges::ABOVE,
            "least",
            Greater,
            GreaterOrEqual,
        ),
        (ranges::LESS, ranges::BELOW, "most", Less, LessOrEqual),
    ] {
        let phrases: [(&[Words], _); 7] = [
            (&[adjectives, than, or, equal, to], loose),
            (&[equal, to, or, adjectives, than], loose),
            (&[adjectives, or, equal, ranges::TO_OR_THAN], loose),
            (&[adjectives, than, or, ranges::EQUAL], loose),
            (&[equal, or, adjectives, than], loose),
            (&[adjectives, or, ranges::EQUAL], loose),
            (&[adjectives, than], strict),
        ];
        for (phrase, comparison) in phrases {
            if words.starts_like(phrase) {
                return Some((phrase.len(), comparison));
            }
        }
        if words[0].is(preposition) && is_value_at(1) {
            return Some((1, strict));
        }
        let is_lone_number = words.get(2).and_then(Word::number).is_some()
            && words.get(3).is_none_or(|next| {
                next.is(ranges::AFTER_NUMBER_WORD) || next.inflects(ranges::UNITS)
            });
        if words[0].is("at") && words.is_at(1, extreme) && (is_value_at(2) || is_lone_number) {
            return Some((2, loose));
        }
    }
    if words[0].is("=") {
        return Some((1, Equal));
    }
    if words.starts_like(&[equal, to]) {
        return Some((2, Equal));
    }
    Some((1, Comparison::from_symbol(&words[0].text)?))
}

struct Range {
    /// In words.
    length: usize,
    bounds: Vec<(Comparison, Term)>,
    /// Any remark that followed it.
    aside: Vec<Word>,
}

/// The range that the words start with.
fn range(scope: &Scope, words: &[Word]) -> Option<Range> {
    // "1 or more".
    let is_greater = words.is_at(2, ranges::GREATER);
    let is_one_sided = words.is_at(1, "or")
        && (is_greater || words.is_at(2, ranges::LESS))
        && words
            .get(3)
            .is_none_or(|next| next.is(boundaries::CLAUSE_ENDS));
    if !is_one_sided {
        return interval(scope, words);
    }
    let comparison = if is_greater {
        Comparison::GreaterOrEqual
    } else {
        Comparison::LessOrEqual
    };
    Some(Range {
        length: 3,
        bounds: vec![(comparison, end_at(scope, words, 0)?)],
        aside: Vec::new(),
    })
}

/// A range includes its ends unless it says otherwise. That reading faults the fewest values.
fn interval(scope: &Scope, words: &[Word]) -> Option<Range> {
    let mut at = introduction_length(words);
    let is_announced = words[..at].has_word(ranges::ANNOUNCEMENTS);
    let is_bracketed = at > 0 && words.is_at(at - 1, ranges::OPENING_BRACKETS);

    let low = end_at(scope, words, at)?;
    let mut low_open = excludes(&words[at].aside) || is_bracketed && words[at - 1].is("]");
    at += 1;
    if let Some(kind) = end_kind_at(words, at, ranges::END_KINDS) {
        low_open = words.is_at(kind, "exclusive");
        at = kind + 1 + usize::from(words.is_at(kind + 1, ","));
    }

    let joins = if is_bracketed {
        ranges::JOINS_IN_BRACKETS
    } else if is_announced {
        ranges::JOINS_IF_ANNOUNCED
    } else {
        ranges::JOINS
    };
    if !words.is_at(at, joins) || words.is_at(at, "and") && !words[..at].has_word("between") {
        return None;
    }
    let high = end_at(scope, words, at + 1)?;
    let is_literal = |term: &Term| matches!(term, Term::Integer(_) | Term::Decimal(_));
    let is_range = is_bracketed
        || is_literal(&low) && (is_announced || is_literal(&high))
        || words[0].is("between");
    let is_reversed = matches!((&low, &high), (Term::Integer(a), Term::Integer(b)) if a > b);
    // "From 1 to 365-366" has no one upper end, and "2*PI" is not 2. A dash may be punctuation.
    let is_dash = words.is_at(at + 2, "-") && end_at(scope, words, at + 3).is_none();
    let goes_on = words.is_at(at + 2, ranges::ARITHMETIC) && !is_dash;
    if !is_range || is_reversed || goes_on {
        return None;
    }
    let mut high_open = excludes(&words[at + 1].aside)
        || is_bracketed && words.is_at(at + 2, ranges::OPEN_BRACKETS);
    at += 2 + usize::from(is_bracketed && words.is_at(at + 2, ranges::CLOSING_BRACKETS));
    // "In the [0, 1] range".
    at += usize::from(is_bracketed && words.is_at(at, ranges::NOUNS));
    if let Some(kind) = end_kind_at(words, at, ranges::LAST_END_KINDS) {
        high_open = words.is_at(kind, "exclusive");
        at = kind + 1;
    }

    let mut aside = words[at - 1].aside.clone();
    aside.retain(|word| !word.is(ranges::END_REMARKS));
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
    Some(Range {
        length: at,
        bounds: vec![(above, low), (below, high)],
        aside,
    })
}

/// How many words of "in the valid range of [" stand at the start. Each may be left out.
fn introduction_length(words: &[Word]) -> usize {
    let mut at = 0;
    for list in [
        ranges::INSIDE,
        Words::one("the"),
        ranges::ADJECTIVES,
        ranges::NOUNS,
        ranges::STARTS,
        ranges::OPENING_BRACKETS,
    ] {
        at += usize::from(words.is_at(at, list));
    }
    at
}

/// The word at `at` as an end of a range.
fn end_at(scope: &Scope, words: &[Word], at: usize) -> Option<Term> {
    let word = words.get(at)?;
    match &word.meaning {
        Meaning::Value(term) if !matches!(term, Term::Text(_)) => Some(term.clone()),
        Meaning::Plain => word
            .number()
            .map(Term::Integer)
            .or_else(|| scope.variable(&word.text)),
        _ => None,
    }
}

/// Where "inclusive" or "exclusive" stands: at `at` as one of `kinds`, or after a comma there.
fn end_kind_at(words: &[Word], at: usize, kinds: Words) -> Option<usize> {
    if words.is_at(at, kinds) {
        Some(at)
    } else if words.is_at(at, ",") && words.is_at(at + 1, ranges::END_KINDS) {
        Some(at + 1)
    } else {
        None
    }
}

fn excludes(aside: &[Word]) -> bool {
    aside.has_word(ranges::EXCLUDING)
}
