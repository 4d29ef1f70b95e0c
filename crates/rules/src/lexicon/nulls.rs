//! The ways in which a tag allows or refuses null.

use super::Words;

/// Null as the object of "contains".
pub const NOUNS: Words = Words("null nulls");
/// The words that a permission is built around.
pub const MENTIONS: Words = Words("null nullable possibly-null");
/// Before "null", they allow it.
pub const POSSIBLY: Words = Words("possibly maybe else");
/// Before "null", they invite it: "pass null to".
pub const PASSING: Words = Words("use pass specify");
/// What may precede a "null" that is the subject of its remark.
pub const SUBJECT_FILLERS: Words = Words("a passing");
/// After such a "null", they tell what it does, and so allow it.
pub const ACCEPTED: Words = Words(
    "means returns treated for to if indicates is allowed permitted ok okay ignored uses gives \
     yields will defaults implies included safe accepted disables removes clears resets",
);
/// Before "may be null", they mean the argument and not its elements.
pub const OWN_SUBJECTS: Words = Words("which it this and or but value parameter argument that");
/// After "null", they show that the elements are meant.
pub const PARTS: Words = Words("elements entries values keys element entry items key");
/// After "null", they may open a denial: "null is not".
pub const DENIAL_STARTS: Words = Words("is not");
/// After "null", they lead to what becomes of it.
pub const VERDICT_VERBS: Words = Words("is will");
/// After those verbs, they refuse it.
pub const REJECTED: Words = Words("not rejected invalid forbidden disallowed");
/// With one of these, a tag allows no null.
pub const FAILURES: Words = Words("throw exception error fail npe illegal");
/// What may stand around "null input".
pub const INPUT_FILLERS: Words = Words("a . ,");

/// Pieces of text that name null as a possible result, in lower case.
pub const RESULT_PHRASES: &[&str] = &["or null", "null if", "may be null"];
