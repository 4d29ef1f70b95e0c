//! The remarks that follow the noun phrase of a `@param` or `@return` tag: "not null", "must be
//! positive".

use std::slice;

use super::predicate::{self, Mood};
use crate::lexicon::{boundaries, code, grammar, hedges, modality, ranges, values};
use crate::spec::{Comparison, Condition, Term};
use crate::translate::scope::{Scope, Sort};
use crate::translate::words::{Meaning, Word, WordSlice, phrase};

/// The tag's text cut at its punctuation, with what stood in parentheses as pieces of their own.
pub fn pieces(words: &[Word]) -> Vec<Vec<Word>> {
    let mut found = Vec::new();
    let mut piece = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let goes_on = word.is(",") && words.is_at(at + 1, hedges::RESTRICTIONS)
            || word.is(";") && words.is_at(at + 1, hedges::STRONG_RESTRICTIONS);
        if word.is(boundaries::REMARK_ENDS) && !goes_on {
            found.push(std::mem::take(&mut piece));
        } else {
            piece.push(word.clone());
        }
    }
    found.push(piece);
    for word in words {
        found.extend(pieces(&word.aside));
    }
    found.retain(|piece| !piece.is_empty());
    found
}

/// The conditions that the remarks put on `topic`. The first sentence of a tag opens with its noun
/// phrase.
pub fn demands(scope: &Scope, words: &[Word], topic: &Term, is_first: bool) -> Vec<Condition> {
    let pieces = pieces(words);
    let has_cases = pieces.iter().any(|piece| piece[0].is(hedges::CASE_WORDS));
    let may_open_with_quality = is_first && !has_cases && !words.has_word(hedges::OF_QUALITIES);
    let mut found = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        if !piece.iter().any(is_testable) {
            continue;
        }
        // After "if", "not null" may be a case and no demand: "if not null, it is used".
        let follows_case = index > 0 && pieces[index - 1][0].is(hedges::CONDITION_MARKERS);
        let mut demand = None;
        if !follows_case
            && !piece.has_aside_word(hedges::RESTRICTIONS)
            && let Some(sentence) = sentence(scope, piece, topic)
        {
            demand = known_part(predicate::condition(
                scope,
                &sentence,
                Some(topic.clone()),
                Mood::Demand,
            ));
        }
        if demand.is_none() && may_open_with_quality {
            if index == 0 {
                demand = qualities(scope, words, topic);
            } else if is_second_name(piece) {
                demand = qualities(scope, piece, topic);
            }
        }
        let is_bare_bound = scope.sort(topic) == Sort::Number
            && !piece.has_word(modality::REMARK_MODALS)
            && !piece.has_word(grammar::NEGATING_ADVERBS);
        if is_bare_bound && (has_other_values(words) || !is_first || is_inner_aside(words, piece)) {
            continue;
        }
        found.extend(demand.filter(|demand| !is_equality(demand, topic)));
    }
    found
}

/// "The count; a positive integer" says once more what the value is.
fn is_second_name(piece: &[Word]) -> bool {
    piece.is_at(0, grammar::INDEFINITE_ARTICLES)
        && piece.is_at(piece.len() - 1, values::KINDS_AFTER_QUALITY)
}

fn is_testable(word: &Word) -> bool {
    match word.meaning {
        Meaning::Bound(_) | Meaning::Range(_) | Meaning::Test(_) => true,
        Meaning::Value(Term::Integer(_)) => true,
        _ => word.is(values::TESTS) || word.is(ranges::AGREEING),
    }
}

/// "From 1 to 12" is no demand where the tag tells what other values do.
fn has_other_values(words: &[Word]) -> bool {
    let asides = words.iter().flat_map(|word| &word.aside);
    words
        .iter()
        .chain(asides)
        .any(|word| word.is(hedges::OTHER_VALUES) || word.text == "-1")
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
        .any(|pair| holds_it(&pair[0]) && !pair[1].is(boundaries::CLAUSE_ENDS))
}

/// "Must be 512" is rare, and "0" alone is usually a default or an example.
fn is_equality(condition: &Condition, topic: &Term) -> bool {
    match condition {
        Condition::Compare(left, Comparison::Equal, _) => left == topic,
        other => matches!(other, Condition::IsNull(_) | Condition::Holds(_)),
    }
}

/// The piece as a sentence about `topic`, if it reads as a demand.
fn sentence(scope: &Scope, whole: &[Word], topic: &Term) -> Option<Vec<Word>> {
    // "Must be positive even when reversed" holds all the more otherwise.
    let piece = whole.before("even");
    if piece.len() < whole.len() && !whole.is_at(piece.len() + 1, hedges::AFTER_EVEN) {
        return None;
    }
    let subject = [Word::value(topic.clone())];
    let topic_is = |verb: &str, rest: &[Word]| Some([&subject, &phrase(verb)[..], rest].concat());
    // "Negative values are not allowed".
    if let [refused, rest @ .., not, allowed] = piece
        && not.is("not")
        && allowed.is(modality::PERMITTED)
        && rest.iter().all(|word| {
            word.is(grammar::PRESENT_BE) || word.is(values::PLURAL_KINDS) && !refused.is("null")
        })
    {
        return topic_is("is not", slice::from_ref(refused));
    }
    if let Some(modal) = piece
        .iter()
        .position(|word| word.is(modality::REMARK_MODALS))
    {
        return with_modal(piece, modal, &subject);
    }
    let rest = piece.skip(values::REMARK_FILLERS);
    // "Guaranteed to be positive", "guaranteed not to be null".
    if let Some(to) = rest.iter().take(2).position(|word| word.is("to"))
        && piece.has_word("guaranteed")
        && rest.is_at(to + 1, "be")
    {
        return topic_is("is", &[&rest[..to], &rest[to + 2..]].concat());
    }
    let first = rest.first()?;
    if first.is("never") && rest.is_at(1, "returns") {
        return topic_is("is never", &rest[2..]);
    }
    let is_predicate = match first.meaning {
        Meaning::Bound(_) | Meaning::Range(_) => true,
        Meaning::Plain => first.is(values::REMARK_STARTS) || first.text.starts_with("non"),
        _ => false,
    };
    if is_predicate {
        return topic_is("is", rest);
    }
    if piece.as_test().is_some() {
        return Some(piece.to_vec());
    }
    // "The smallest prime greater than `n`", "a value less than 1". No `double` exceeds infinity.
    let is_decimal = scope
        .type_of(topic)
        .is_some_and(|name| code::DECIMAL_TYPES.has(name));
    if let [article, quality @ .., noun, range] = piece
        && article.is(grammar::ARTICLES)
        && matches!(range.meaning, Meaning::Range(_))
        && quality.len() <= 2
        && !(is_decimal && quality.is_at(0, ranges::EXTREMES))
        && quality
            .iter()
            .all(|word| word.meaning == Meaning::Plain && !word.is(values::DESCRIPTION_END_STEMS))
        && (noun.is(values::KINDS_AFTER_QUALITY) || quality.is_at(0, ranges::EXTREMES))
    {
        return topic_is("is", slice::from_ref(range));
    }
    // "An index between 0 and 7".
    if let [article, _, range] | [article, _, _, range] = piece
        && article.is(grammar::ARTICLES)
        && matches!(&range.meaning, Meaning::Range(bounds) if bounds.len() == 2)
    {
        return topic_is("is", slice::from_ref(range));
    }
    None
}

/// Like [`sentence`], for a piece that has a modal verb at `modal`.
fn with_modal(piece: &[Word], modal: usize, subject: &[Word]) -> Option<Vec<Word>> {
    let (lead, rest) = piece.split_at(modal);
    let is_denied =
        rest.is_at(1, grammar::NEGATING_ADVERBS) || rest.is_at(2, grammar::NEGATING_ADVERBS);
    if rest[0].is(modality::DEMANDING_IF_DENIED) && !is_denied
        || rest[0].is(modality::DEMANDING_WITH_TO) && !rest.is_at(1, "to")
    {
        return None;
    }
    let is_own = lead.last().is_none_or(|last| last.is(values::TAG_PRONOUNS))
        || lead.len() == 2
            && lead.starts_like(&[grammar::DEFINITE_DETERMINERS, values::TAG_SUBJECTS]);
    // "The elements, which must not be null" may mean each of them.
    let subject = if is_own { subject } else { lead };
    Some([subject, rest].concat())
}

/// "A non-null name", "the non-negative offset", "a finite, strictly positive number".
fn qualities(scope: &Scope, words: &[Word], topic: &Term) -> Option<Condition> {
    let has_article = words[0].is(grammar::ARTICLES) || words[0].is("any");
    let phrase = &words[usize::from(has_article)..];
    let is_quality = |word: &Word| word.is_negated_test() || word.is(values::PLAIN_QUALITIES);
    let count = phrase
        .iter()
        .take_while(|word| is_quality(word) || word.is(values::BETWEEN_QUALITIES))
        .count();
    let (adjectives, [noun, ..]) = phrase.split_at(count) else {
        return None;
    };
    let is_of_elements = noun.text.ends_with('s') && scope.sort(topic) == Sort::Container;
    if is_of_elements || !adjectives.last().is_some_and(is_quality) {
        return None;
    }
    // "The positive limit" may be the one for positive values, and "positive moves it left" a case.
    let is_sure = words[0].is(grammar::INDEFINITE_ARTICLES) || noun.is(values::KINDS_AFTER_QUALITY);
    let tests = adjectives
        .iter()
        .filter(|word| is_quality(word) && (is_sure || word.text.starts_with("non")))
        .filter_map(|word| predicate::adjective(scope, &word.text, topic));
    known_part(Condition::all(tests))
}

/// What is sure of a demand: the parts of a conjunction that were understood.
pub fn known_part(demand: Condition) -> Option<Condition> {
    let parts = match demand {
        Condition::And(parts) => parts,
        single => vec![single],
    };
    let known = Condition::all(parts.into_iter().filter(Condition::is_fully_known));
    (known != Condition::Always).then_some(known)
}
