//! Punctuation and conjunctions, by what they open, end or part.

use super::Words;

/// What may stand between a tag's name and its text.
pub const LEADING_MARKS: Words = Words("- -- : ,");
/// What may stand between "if" and its clause.
pub const MARKS_AFTER_IF: Words = Words(": ,");
/// The marks that end a phrase.
pub const STOP_OR_COMMA: Words = Words(". ,");
/// The marks that part clauses within a sentence.
pub const PAUSES: Words = Words(", ;");
/// The marks that end a clause.
pub const CLAUSE_ENDS: Words = Words(". , ;");
/// The marks that part the remarks of a tag.
pub const REMARK_ENDS: Words = Words(", ; : - -- .");
/// What is left at the end of one case of a `@throws` tag.
pub const CASE_ENDS: Words = Words(". , ; or");
/// What is dropped from the end of a clause before it is parsed.
pub const DANGLING: Words = Words(". , ; : or and");
/// They show that the verb before them has no object.
pub const AFTER_INTRANSITIVE: Words = Words(". , ( )");
/// They show that the "before" in front of them is an adverb.
pub const AFTER_ADVERB: Words = Words(". , or");
/// They show that the value before them is complete.
pub const AFTER_STATED_VALUE: Words = Words(". , ; after afterwards once when and from");
/// They may part the cases of a `@throws` tag.
pub const ALTERNATIVE_SEPARATORS: Words = Words("or , ;");
/// They show that cases are alternatives, which a comma does not.
pub const SURE_ALTERNATIVES: Words = Words("or ;");
/// They end the part of a case in which its verb has to stand.
pub const ALTERNATIVE_ENDS: Words = Words("or , ; that which");
/// With one of these, a clause is no plain list of alternatives.
pub const LIST_BREAKERS: Words =
    Words("and but neither while because unless when after before without");
/// They end the first clause of a case.
pub const FIRST_CLAUSE_ENDS: Words = Words("or and , before after while");
/// They part the results that a `@return` tag lists.
pub const OUTCOME_SEPARATORS: Words = Words(", ; or and");
/// They end the condition of one result.
pub const GUARD_ENDS: Words = Words("; otherwise else");
/// The subject of a demand in a `@param` tag starts after one of these.
pub const SUBJECT_BOUNDARIES: Words = Words(", ; which that");
/// Before "not", they open an exception: "and not after".
pub const CONTRASTS: Words = Words("and but ,");
/// They part the methods of a list.
pub const NAME_SEPARATORS: Words = Words(", or and nor /");
/// A method with one of these belongs to no list before it.
pub const NAME_LIST_BREAKERS: Words = Words("not but before after until prior");
/// They open an aside that says the same again.
pub const RESTATEMENTS: Words = Words("i.e . , : that is");
