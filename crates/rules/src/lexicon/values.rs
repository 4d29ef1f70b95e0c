//! Words for arguments, results and the receiver, and for what is tested of them.

use super::Words;

/// Words without which a clause cannot be translated.
pub const TESTS: Words = Words(
    "null nulls empty blank negative positive non-negative nonnegative non-positive nonpositive \
     non-null nonnull non-empty nonempty non-zero nonzero true false exceed exceeds equals \
     elements entries",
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
pub const KINDS_AFTER_QUALITY: Words = Words("number value integer string array reference");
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
/// Nouns for how much a container or a string holds. As methods, they are tried in this order.
pub const LENGTHS: Words = Words("size length");
/// The results that are written as words.
pub const LITERALS: Words = Words("null true false");
/// What a boolean observer is said to give.
pub const TRUTH_VALUES: Words = Words("true false holds");
/// Without a subject, they speak of the only argument.
pub const ARGUMENT_QUALITIES: Words = Words("null negative positive");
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
pub const RESULT_FILLERS: Words = Words("the a an returns");
