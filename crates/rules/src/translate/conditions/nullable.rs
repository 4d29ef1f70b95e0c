//! Whether a `@param` tag expressly allows null: "may be null", "or null for none", "null means
//! the default".

use super::remarks;
use crate::lexicon::{grammar, hedges, modality, nulls};
use crate::spec::Term;
use crate::spec::expression::Names;
use crate::translate::family::Family;
use crate::translate::scope::{Scope, Sort};
use crate::translate::words::{Meaning, Word, WordSlice};

/// `words` are a sentence in the tag of the parameter at `index`.
pub fn is_allowed(scope: &Scope, words: &[Word], index: usize) -> bool {
    let pieces = remarks::pieces(words);
    let is_failure = |word: &Word| word.is_exception() || word.inflects(nulls::FAILURES);
    if pieces.iter().flatten().any(is_failure)
        || is_function(scope, index) && is_in_relative_clause(words)
    {
        return false;
    }
    pieces
        .iter()
        .filter_map(|piece| Mention::first_in(piece))
        .any(|mention| {
            mention.is_permission(scope, index)
                && !mention.is_conditional(scope, index)
                && !mention.is_taken_back()
        })
}

/// Whether the parameter takes a lambda, whose own arguments and result may be null.
fn is_function(scope: &Scope, index: usize) -> bool {
    let written = &scope.params()[index].of_type.name;
    let is_marked = |family: Family| {
        let mut annotations = family.class().annotations.iter();
        annotations.any(|name| name == "FunctionalInterface")
    };
    scope
        .class(written)
        .is_some_and(|name| name.starts_with("java.util.function."))
        || scope.family_named(written).is_some_and(is_marked)
}

/// Whether "or null" may go on with the object of an active verb: "which takes the old value, or
/// null". After a semicolon, it does not.
fn is_in_relative_clause(words: &[Word]) -> bool {
    let Some(null) = words.iter().position(|word| word.is(nulls::MENTIONS)) else {
        return false;
    };
    let Some([clause @ .., or]) = words[..null].rsplit(|word| word.is(";")).next() else {
        return false;
    };
    let opens = |pair: &[Word]| {
        pair[0].is(grammar::RELATIVE_PRONOUNS) && !pair[1].is(grammar::FINITE_VERBS)
    };
    or.is("or") && clause.windows(2).any(opens)
}

/// The word "null", with the rest of its remark.
struct Mention<'a> {
    before: &'a [Word],
    word: &'a Word,
    after: &'a [Word],
}

impl<'a> Mention<'a> {
    fn first_in(piece: &'a [Word]) -> Option<Self> {
        let at = piece.iter().position(|word| word.is(nulls::MENTIONS))?;
        Some(Mention {
            before: &piece[..at],
            word: &piece[at],
            after: &piece[at + 1..],
        })
    }

    fn is_permission(&self, scope: &Scope, index: usize) -> bool {
        let Mention {
            before,
            word,
            after,
        } = *self;
        let is_subject = before.skip(nulls::SUBJECT_FILLERS).is_empty();
        if word.is("possibly-null")
            || is_subject && (word.is("nullable") || after.is_at(0, nulls::ACCEPTED))
        {
            return true;
        }
        match before {
            [lead @ .., may, be] if may.is(modality::MAY) && be.is("be") => {
                is_about_argument(scope, lead, index)
            }
            [.., may, be, empty, or]
                if may.is(modality::PRESENT_MAY)
                    && be.is("be")
                    && empty.is("empty")
                    && or.is("or") =>
            {
                true
            }
            [.., last] if last.is("or") => !before.has_word(grammar::NEGATIONS_WITH_NO),
            [.., last] if last.is("if") => {
                before.len() == 1 || before.len() == 2 && after.is_empty()
            }
            [.., last] if last.is(nulls::PASSING) => !before.has_word(grammar::NEGATING_ADVERBS),
            [.., last] => last.is(nulls::POSSIBLY),
            [] => false,
        }
    }

    /// "May be null if `size` is 0".
    fn is_conditional(&self, scope: &Scope, index: usize) -> bool {
        let is_other_argument = |word: &Word| {
            let mut params = scope.params().iter().enumerate();
            matches!(word.meaning, Meaning::Value(Term::Argument(other)) if other != index)
                || params.any(|(other, param)| other != index && word.is(param.name.as_str()))
        };
        self.after.has_word(hedges::OF_NULL_PERMISSIONS)
            || self.after.is_at(0, hedges::IF) && self.after.iter().any(is_other_argument)
    }

    /// "Null elements", "null is not", "null will be rejected".
    fn is_taken_back(&self) -> bool {
        let after = self.after;
        let is_denied =
            after.is_at(0, nulls::DENIAL_STARTS) && after[..after.len().min(3)].has_word("not");
        let is_refused = after.is_at(0, nulls::VERDICT_VERBS) && after.has_word(nulls::REJECTED);
        after.is_at(0, nulls::PARTS) || is_denied || is_refused
    }
}

/// Whether the words before "may be null" mean the argument, and not its elements.
fn is_about_argument(scope: &Scope, lead: &[Word], index: usize) -> bool {
    let argument = Term::Argument(index);
    let Some(last) = lead.last() else { return true };
    scope.sort(&argument) != Sort::Container
        || last.is(nulls::OWN_SUBJECTS)
        || last.meaning == Meaning::Value(argument)
}
