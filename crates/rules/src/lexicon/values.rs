//! Words for arguments, results and the receiver, and for what is tested of them.

use super::Words;

/// Words without which a clause cannot be translated.
pub const TESTS: Words = Words(
    "null nulls empty blank negative positive non-negative nonnegative non-positive nonpositive \
     non-null nonnull non-empty nonempty non-zero nonzero true false exceed exceeds equals \
     elements entries nan infinite finite non-finite zero-length instance contain contains found \
     contained present",
);
/// Nouns for the receiver, whatever its class.
pub const RECEIVER_NOUNS: Words = Words("object instance receiver class implementation");
/// Nouns that mean the receiver even with an "of".
pub const INSTANCES: Words = Words("instance instances");
/// After "this", they are no name for the class.
pub const NOT_RECEIVER_NOUNS: Words =
    Words("value case field point time property option parameter");
/// After "this", they mean a part of the receiver.
pub const FIELD_NOUNS: Words = Words("value property field option");
/// After "this", they mean what the documented setter sets.
pub const SETTING_NOUNS: Words = Words("property option value flag setting");
/// Adjectives that point at an argument.
pub const GIVEN: Words = Words("specified given supplied provided passed input requested");
/// Nouns for any argument.
pub const ARGUMENT_NOUNS: Words = Words("argument parameter");
/// The same, with their short forms.
pub const ARGUMENT_NOUNS_OR_SHORT: Words = Words("argument parameter param arg");
/// Nouns for the value that a tag is about.
pub const TAG_SUBJECTS: Words = Words("value parameter argument result");
/// Before a modal, they show that the tag's own value is meant.
pub const TAG_PRONOUNS: Words = Words("which it this and");
/// After a parameter's name, they add nothing: "the `key` object".
pub const GENERIC_NOUNS: Words = Words("value object");
/// Before a parameter's name, they add nothing: "the array `a`".
pub const KINDS_BEFORE_NAME: Words = Words("array string index value list collection");
/// After an adjective, they add nothing: "a negative number".
pub const KINDS_AFTER_QUALITY: Words =
    Words("number value integer int long double real string array reference");
/// The nouns of "negative values are not allowed".
pub const PLURAL_KINDS: Words = Words("values numbers");
/// Stems that end the noun phrase of a `@param` tag.
pub const DESCRIPTION_END_STEMS: Words = Words(
    "of to for in from that which whose with at on by use contain hold repres be is or and if as",
);
/// Nouns for a container.
pub const CONTAINERS: Words = Words("array collection list map set");
/// Nouns for a container of whatever type.
pub const GENERIC_CONTAINERS: Words = Words("array collection");
/// Nouns for a result that may be empty.
pub const EMPTY_KINDS: Words = Words("string array list set map collection");
/// Nouns for what a container holds.
pub const ELEMENTS: Words = Words("element entry item");
/// The same, as the object of "contains".
pub const ELEMENTS_OR_VALUES: Words = Words("element value entry item");
/// What an empty container or string has none of.
pub const CONTENTS: Words = Words("elements entries characters");
/// Verbs that lead from a container to its elements.
pub const CONTAINING: Words = Words("contain have include");
/// Nouns for how much a container or a string holds.
pub const LENGTHS: Words = Words("size length");
/// The results that are written as words.
pub const LITERALS: Words = Words("null true false");
/// What a boolean observer is said to give.
pub const TRUTH_VALUES: Words = Words("true false holds");
/// Without a subject, they speak of the only argument.
pub const ARGUMENT_QUALITIES: Words = Words("null non-null negative positive");
/// The adjectives of "for a negative size".
pub const FAULTS: Words = Words("negative null empty");
/// Adjectives that may open a noun phrase as well as stand alone.
pub const ATTRIBUTES: Words = Words("null empty negative positive open");
/// Words that a formula in parentheses may make exact.
pub const OUT_OF_RANGE: Words = Words("range bounds invalid");
/// What may precede the demand in a remark: "which is always".
pub const REMARK_FILLERS: Words = Words("always guaranteed which is");
/// They open a demand that has no verb: "not null".
pub const REMARK_STARTS: Words = Words("not no never neither positive strictly");
/// What may precede a result that a tag states.
pub const RESULT_FILLERS: Words = Words("the a an returns return always");
/// Before "empty", they add nothing: "a new, empty list".
pub const BEFORE_EMPTY: Words = Words("new fresh immutable unmodifiable mutable modifiable ,");
/// Nouns that only name the arithmetic after them: "the sum `a + b`".
pub const ARITHMETIC_NOUNS: Words = Words("sum difference product value");
/// Adjectives for the sign of a number.
pub const SIGNS: Words =
    Words("negative positive non-negative nonnegative non-positive nonpositive non-zero nonzero");
/// What may precede the "whether" of a boolean result.
pub const BEFORE_WHETHER: Words = Words("a boolean flag value indicating telling");
/// Nouns for what a size counts.
pub const COUNTED: Words = Words("element entry item character char value");
/// Predicates that place a thing in a container, with "in", "of" or "to".
pub const MEMBERSHIP: Words = Words("found present contained exist member element belong");
/// They leave open which of several things is meant, or mean each: "any of", "none of".
pub const QUANTIFIERS: Words = Words("any either one some each every all both none neither");
/// Those among them that mean each.
pub const UNIVERSAL_QUANTIFIERS: Words = Words("each every all both none neither");
/// Those among them that deny the clause.
pub const DENYING_QUANTIFIERS: Words = Words("none neither");
/// After these, a noun phrase opens a clause or is one more of its subjects.
pub const BEFORE_SUBJECT: Words = Words("or and , nor either both neither if");
/// After these, a noun phrase completes another phrase.
pub const BEFORE_COMPLEMENT: Words =
    Words("of than in from as exceed exceeds equals contain contains");
/// Besides a verb, they show that the noun phrase before them is complete.
pub const AFTER_NOUN_PHRASE: Words = Words("or and nor , . ; 's");
/// Verbs of a condition that are no auxiliaries.
pub const TESTING_VERBS: Words = Words("contains contain exceeds equals differs differ");
/// The first word of "on return" and "after this method returns".
pub const BEFORE_RETURN: Words = Words("on upon after when once");
/// The words in the middle of those phrases.
pub const OF_RETURN: Words = Words("this the method call normal successful");
/// Their last word.
pub const RETURN_WORDS: Words = Words("return returns exit completion completes");
/// Besides those with "non", the adjectives that a tag may open with as a demand.
pub const PLAIN_QUALITIES: Words = Words("positive finite");
/// What may stand among such adjectives.
pub const BETWEEN_QUALITIES: Words = Words("strictly and , new");
/// What may follow a result that is the same for every call.
pub const AFTER_FIXED_RESULT: Words = Words(", always");
/// Nouns for an argument of whatever class.
pub const ANY_OBJECT: Words = Words("object reference");
/// What is done with an argument that a method keeps.
pub const STORED: Words = Words("added inserted stored");
/// States that a method judges by its own standard, whatever an argument says of itself.
pub const RELATIVE_STATES: Words =
    Words("valid legal accessible available supported allowed enabled compatible applicable");
/// Nouns for anything that holds elements.
pub const HOLDERS: Words = Words("array collection list sequence iterable");
/// What the comment of `size` counts, if a size of 0 means empty. It may be a capacity too.
pub const HELD: Words = Words("elements entries items characters mappings objects values");
/// They say that a result is the very argument. "The specified element" may only be found by it.
pub const HANDED_IN: Words = Words("given passed passed-in supplied same");
