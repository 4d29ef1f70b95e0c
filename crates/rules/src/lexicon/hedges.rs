//! Words that make a statement depend on something, or take it back.

use super::Words;

/// They open a condition.
pub const IF: Words = Words("if when");
/// They open a condition that has nothing to do with time.
pub const IF_OR_UNLESS: Words = Words("if unless");
/// They open a condition or name a time.
pub const WHEN: Words = Words("when whenever");
/// They open a condition, or its opposite.
pub const CONDITION_MARKERS: Words = Words("if when unless");
/// They open a case of a `@throws` tag.
pub const CASE_MARKERS: Words = Words("if when whenever unless");
/// They show that a text tells cases apart.
pub const CASE_WORDS: Words = Words("if when unless otherwise");
/// They show that a `@return` tag has more than one case.
pub const RESULT_CASE_WORDS: Words = Words("if unless when otherwise except");
/// They make an exception to a promise.
pub const EXCEPTIONS: Words = Words("unless except provided assuming");
/// They name the remaining case.
pub const OTHERWISE: Words = Words("otherwise else");
/// They open the condition of a result: "null for an empty list".
pub const GUARD_MARKERS: Words = Words("if when for");
/// What may follow a result that a tag states.
pub const AFTER_RESULT: Words = Words("if when for otherwise .");
/// In a later sentence of a `@throws` tag, they add a case.
pub const FURTHER_CASES: Words = Words("if when also");
/// In a later sentence of a `@throws` tag, they take a case back.
pub const RETRACTIONS: Words = Words("not implementation implementations however");
/// They take back the promise in a `@throws` tag.
pub const OF_THROWS: Words =
    Words("optional optionally may might possibly unless except only while when depending but");
/// In parentheses, they restrict a case of a `@throws` tag.
pub const OF_CASE_ASIDES: Words = Words("if and not");
/// In parentheses, they restrict the condition of a result.
pub const OF_GUARD_ASIDES: Words = Words("if unless except or and not");
/// They take back what is said to hold after a call.
pub const OF_POSTCONDITIONS: Words =
    Words("if unless may might until when assuming provided except otherwise while");
/// They limit the statement that a container cannot be changed.
pub const OF_UNMODIFIABLE: Words = Words("if unless while when after once not may by through via");
/// They take back the adjective in "a non-null name".
pub const OF_QUALITIES: Words = Words("or if");
/// They limit "may be null".
pub const OF_NULL_PERMISSIONS: Words = Words("only unless");
/// They carry a remark on past a comma, because they restrict it.
pub const RESTRICTIONS: Words = Words("or unless if except when but otherwise provided only and");
/// They carry a remark on even past a semicolon.
pub const STRONG_RESTRICTIONS: Words = Words("or unless except");
/// They show that a tag tells what the values outside a range do.
pub const OTHER_VALUES: Words = Words(
    "clamped ignored otherwise treated means indicates if default for negative invalid returns",
);
/// Before "if" or "after", they undo the link: "even if".
pub const CONCESSIONS: Words = Words("as even");
/// A clause with one of these is supposed, and not promised.
pub const SUPPOSITIONS: Words = Words("after before once when whether");
/// They open the circumstance in which a call is refused.
pub const REFUSAL_CONDITIONS: Words = Words("if when without");
/// The exception is thrown whatever the arguments are.
pub const UNCONDITIONALLY: Words = Words("always unconditionally");
/// All that a `@throws` tag without a condition may consist of.
pub const UNCONDITIONAL_TAG: Words = Words("always thrown unconditionally .");
/// What may precede the "if" of a `@throws` tag without restricting it.
pub const THROWS_FILLERS: Words = Words("thrown throws is will be raised an exception this method");
/// After "even", they open a case that makes no difference.
pub const AFTER_EVEN: Words = Words("if when for in with though");
/// Anywhere in the comment of an observer, they show that it may be true in more cases than one.
pub const OF_DEFINITIONS: Words = Words("or also may");
