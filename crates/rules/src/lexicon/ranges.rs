//! The words and symbols of comparisons and ranges.

use super::Words;

/// The symbols that compare.
pub const COMPARISONS: Words = Words("< <= > >= == != =");
/// The symbols that join the parts of a formula.
pub const OPERATORS: Words = Words("< <= > >= == != = + - * / % ^ && ||");
/// The symbols that carry the end of a range on.
pub const ARITHMETIC: Words = Words("- / + *");
/// Adjectives for a lower bound.
pub const GREATER: Words = Words("greater larger bigger higher more longer");
/// Adjectives for an upper bound.
pub const LESS: Words = Words("less lesser smaller lower fewer shorter");
/// Adjectives that compare a length.
pub const OF_LENGTH: Words = Words("longer shorter");
/// Prepositions for a lower bound.
pub const ABOVE: Words = Words("above over");
/// Prepositions for an upper bound.
pub const BELOW: Words = Words("below under");
/// The last word of "greater or equal to".
pub const TO_OR_THAN: Words = Words("to than");
/// The last word of "greater than or equal".
pub const EQUAL: Words = Words("equal equals");
/// What the length of a string or an array counts.
pub const UNITS: Words = Words("character char element entry item");
/// The verbs of "has at least one element".
pub const HAVING: Words = Words("have contain hold");
/// The verbs of "lies between".
pub const LYING: Words = Words("lie fall");
/// After these, a symbol needs no "is" before it.
pub const BEFORE_SYMBOL: Words = Words("is are be not or and , ;");
/// They show that the limit before them is complete.
pub const AFTER_LIMIT: Words = Words(". , ; or and if");
/// They show that the "one" before them is a number.
pub const AFTER_NUMBER_WORD: Words = Words(". , ; and");
/// They turn a range into its opposite.
pub const OUTSIDE: Words = Words("outside out");
/// The first word of "in the valid range of".
pub const INSIDE: Words = Words("in within");
/// The adjective of that phrase.
pub const ADJECTIVES: Words = Words("valid allowed permitted legal supported closed inclusive");
/// The noun of that phrase.
pub const NOUNS: Words = Words("range interval");
/// The word before the lower end.
pub const STARTS: Words = Words("of from between");
/// They show that a range follows.
pub const ANNOUNCEMENTS: Words = Words("range interval from between");
/// What parts the ends of "[0, 9]".
pub const JOINS_IN_BRACKETS: Words = Words(", .. ... -");
/// What parts the ends of "from 0 to 9".
pub const JOINS_IF_ANNOUNCED: Words = Words("to and through .. ... - ~");
/// What parts the ends of a bare "0..9".
pub const JOINS: Words = Words(".. - ~ to");
/// What may precede the lower end of a range in brackets. The second leaves it out.
pub const OPENING_BRACKETS: Words = Words("[ ]");
/// After these, "(0, 1)" is a range and no aside.
pub const BEFORE_INTERVAL: Words = Words("in within outside range interval");
/// After the upper end, they leave it out.
pub const OPEN_BRACKETS: Words = Words(") [");
/// What may follow the upper end of a range in brackets.
pub const CLOSING_BRACKETS: Words = Words("] ) [");
/// They tell whether an end belongs to the range.
pub const END_KINDS: Words = Words("inclusive exclusive");
/// The same, right after the upper end.
pub const LAST_END_KINDS: Words = Words("inclusive exclusive inclusively");
/// The same, in parentheses.
pub const END_REMARKS: Words = Words("inclusive exclusive both included excluded");
/// In parentheses, they leave an end out.
pub const EXCLUDING: Words = Words("exclusive excluded");
/// The numbers that are written as words, from 0 upwards.
pub const NUMBERS: Words = Words("zero one two three four");
/// They say that their subjects agree.
pub const AGREEING: Words = Words("equal equals same identical match matches matching agree");
/// They say that their subjects disagree.
pub const DISAGREEING: Words =
    Words("different differ differs differing unequal mismatch mismatched");
/// They lead from such a word to the other side: "the same as".
pub const COMPARING_PREPOSITIONS: Words = Words("as from to than with");
/// "Than", and a common slip for it.
pub const THAN: Words = Words("than then");
/// They pick one value from those within a bound: "the smallest prime above `n`".
pub const EXTREMES: Words = Words("smallest largest least greatest lowest highest");
