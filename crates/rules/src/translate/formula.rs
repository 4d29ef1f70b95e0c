//! Reads the code in a sentence: comparisons in symbols, arithmetic and literals.

use java::javadoc::Section;

use super::english::mentions;
use super::lexer::{Token, closing};
use super::scope::{Scope, Sort};
use super::words::{Meaning, Word};
use crate::lexicon::ranges;
use crate::spec::expression::{self, Names};
use crate::spec::{Comparison, Condition, Term};

/// How many tokens at the start are operands joined by operators.
pub fn length(scope: &Scope, tokens: &[Token]) -> usize {
    let Some(first) = operand_length(scope, tokens) else {
        return 0;
    };
    let mut end = first;
    while tokens.get(end).is_some_and(is_operator)
        && let Some(length) = operand_length(scope, &tokens[end + 1..])
    {
        end += 1 + length;
    }
    // `1-12` is a range.
    let is_range =
        end == 3 && tokens[1].text == "-" && expression::number(&tokens[0].text).is_some();
    if end == first || is_range { 0 } else { end }
}

fn is_operator(token: &Token) -> bool {
    ranges::OPERATORS.has(&token.text)
}

/// How many tokens at the start are one operand.
fn operand_length(scope: &Scope, tokens: &[Token]) -> Option<usize> {
    let token = tokens.first()?;
    if token.text == "(" {
        let end = closing(tokens)?;
        let is_code = |inner: &Token| is_operator(inner) || inner.is_code && end == 2;
        return tokens[..end].iter().any(is_code).then_some(end + 1);
    }
    if is_operator(token) {
        return None;
    }
    let is_name = token.text.contains(['.', '(']) && token.text.len() > 3
        || token.text == "null"
        || scope.variable(&token.text).is_some()
        || scope.constant(&token.text).is_some();
    (token.is_code || is_name || expression::number(&token.text).is_some()).then_some(1)
}

/// A comparison reads as "Mary is valid", and any other code as "Mary".
pub fn words(scope: &Scope, text: &str) -> Vec<Word> {
    let is_generic_type = text.starts_with(char::is_uppercase) && text.ends_with('>');
    if is_generic_type
        || text.starts_with('"')
        || !ranges::COMPARISONS
            .iter()
            .any(|symbol| text.contains(symbol))
    {
        return vec![term_word(scope, text)];
    }
    let java = text.replace(" or ", " || ").replace(" and ", " && ");
    let condition = well_typed(scope, expression::parse_leniently(&java, scope));
    // The left side is the subject of what may follow: "n < 0 or > 9".
    let subject = match &condition {
        Condition::Compare(left, ..) | Condition::IsNull(left) => Word::value(left.clone()),
        _ => Word::standing_for(text, "Mary", Meaning::Code),
    };
    vec![
        subject,
        Word::plain("is"),
        Word::standing_for(text, "valid", Meaning::Test(condition)),
    ]
}

/// Comments write `divisor == 0` of a `BigDecimal` too, which is no test that Java can make.
fn well_typed(scope: &Scope, condition: Condition) -> Condition {
    let each = |parts: Vec<Condition>| parts.into_iter().map(|part| well_typed(scope, part));
    let is_typed = match &condition {
        Condition::Compare(left, comparison, right) => {
            let is_equality = comparison.is_equality();
            let is_boolean = |term| scope.sort(term) == Sort::Boolean;
            can_compare(scope, left, *comparison, right)
                || is_equality && is_boolean(left) && is_boolean(right)
        }
        Condition::IsNull(term) => scope.can_be_null(term),
        _ => true,
    };
    match condition {
        Condition::And(parts) => Condition::all(each(parts)),
        Condition::Or(parts) => Condition::any(each(parts)),
        Condition::Not(inner) => well_typed(scope, *inner).negated(),
        atom if is_typed => atom,
        _ => Condition::Unknown,
    }
}

/// Whether Java's operator compares the two as numbers, and as the comment means it. A `char` is no
/// number here: "between 0 and 9" means digits.
pub fn can_compare(scope: &Scope, left: &Term, comparison: Comparison, right: &Term) -> bool {
    let sides = [left, right];
    if !comparison.is_equality() && sides.iter().all(|term| is_unsigned(scope, term)) {
        return false;
    }
    sides.iter().all(|term| scope.sort(term) == Sort::Number)
        || sides.iter().all(|term| scope.type_of(term) == Some("char"))
}

/// Whether the comment reads the sign bit of an argument as a digit, which Java's `<` does not.
fn is_unsigned(scope: &Scope, term: &Term) -> bool {
    let Term::Argument(index) = *term else {
        return false;
    };
    let says_so = |section: &Section| {
        let mut sentences = section.sentences.iter();
        sentences.any(|sentence| mentions(&sentence.text, "unsigned"))
    };
    // Beside a text or a container, the description means its contents, and numbers are indexes.
    let has_contents = (0..scope.params().len()).any(|at| {
        matches!(
            scope.sort(&Term::Argument(at)),
            Sort::Text | Sort::Container
        )
    });
    scope
        .param_tags()
        .any(|(tagged, tag)| tagged == index && says_so(tag))
        || !has_contents && says_so(&scope.comment.description)
}

pub fn term_word(scope: &Scope, text: &str) -> Word {
    let term = expression::number(&text.replace(',', ""))
        .or_else(|| expression::parse_term(&text.trim_start_matches('#').replace('#', "."), scope));
    Word::standing_for(text, "Mary", term.map_or(Meaning::Code, Meaning::Value))
}
