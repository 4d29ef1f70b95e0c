//! The names of Java's types, methods and annotations that a comment is read against.

use super::Words;

/// The types that can be compared with a number.
pub const NUMBER_TYPES: Words =
    Words("byte short int long float double Byte Short Integer Long Float Double");
/// The types that hold text.
pub const TEXT_TYPES: Words = Words("String CharSequence StringBuilder StringBuffer");
/// The types, other than arrays, that have a size and elements.
pub const CONTAINER_TYPES: Words =
    Words("Collection List Set SortedSet Map SortedMap Queue Deque ArrayList");
/// The methods of a text that a condition may call.
pub const TEXT_OBSERVERS: Words = Words("length isEmpty equals");
/// The methods of a container that a condition may call.
pub const CONTAINER_OBSERVERS: Words = Words("size isEmpty contains");
/// How the name of a method starts that a condition may call.
pub const OBSERVER_VERBS: Words =
    Words("is has can get size length count capacity remaining limit position contains equals");
/// How a name of several words starts whose method does nothing to its object.
pub const ASKING_VERBS: Words = Words("get can to should");
/// How the name of a method starts whose comment speaks of the state before the call.
pub const STABLE_VERBS: Words = Words("is has get peek poll contains first last");
/// The methods that are sure to change a container which is not empty.
pub const CONTAINER_CHANGES: Words = Words(
    "clear poll pollFirst pollLast pollFirstEntry pollLastEntry pop push removeFirst removeLast \
     addFirst addLast offer",
);
/// The annotations that allow null.
pub const NULLABLE: Words = Words("Nullable CheckForNull NullableDecl NullableType NullAllowed");
/// The annotations that refuse null.
pub const NON_NULL: Words = Words("NonNull Nonnull NotNull NonNullDecl");
/// The annotations that leave nullness to the type argument or to the caller.
pub const UNSPECIFIED_NULLNESS: Words =
    Words("PolyNull ParametricNullness UnknownNullness NullUnknown");
/// The annotations that refuse null for all parameters and results in their scope.
pub const NON_NULL_DEFAULTS: Words = Words(
    "NullMarked NonNullApi NonNullByDefault NotNullByDefault ElementTypesAreNonnullByDefault",
);
/// The annotations that do so for results alone.
pub const NON_NULL_RESULT_DEFAULTS: Words = Words(
    "ReturnValuesAreNonnullByDefault ReturnTypesAreNonnullByDefault \
     MethodsReturnNonnullByDefault",
);
/// The annotation that does so for parameters alone.
pub const NON_NULL_PARAMETER_DEFAULTS: Words = Words("ParametersAreNonnullByDefault");
/// The annotations that lift the default of a scope around them.
pub const LIFTED_DEFAULTS: Words = Words("NullUnmarked ParametersAreNullableByDefault");
/// What stands before the state in the name of its observer.
pub const OBSERVER_PREFIXES: Words = Words("is has was");
/// Parts of the names of exceptions that are never about the order of calls.
pub const UNORDERED_EXCEPTIONS: Words =
    Words("OutOfBounds Interrupt Security ClassCast Format Arithmetic Timeout");

/// The verbs that end something, each with the one that begins it.
pub const OPENERS: &[(&str, &str)] = &[
    ("close", "open"),
    ("disconnect", "connect"),
    ("stop", "start"),
    ("end", "begin"),
    ("unlock", "lock"),
    ("release", "acquire"),
];
/// The conventional names of type variables, each with what it stands for.
pub const TYPE_VARIABLES: &[(&str, &str)] = &[("E", "element"), ("K", "key"), ("V", "value")];
/// How the comment of a method starts that only tells something.
pub const REPORTING_VERBS: Words = Words(
    "returns return gets get tests test checks check determines tells indicates computes compares",
);
/// In that comment's first sentence, they show that the method does more, or answers anew each
/// time.
pub const SIGNS_OF_CHANGE: Words = Words("and next random pseudorandom new");
/// The parts of a name that say "number of": `numRows`, `getRowCount`.
pub const COUNTING_STEMS: Words = Words("n nb num number count");
/// The methods that tell how much an object holds, the likeliest first.
pub const SIZE_OBSERVERS: Words = Words("size length getSize");
/// The types whose values may be NaN or infinite.
pub const DECIMAL_TYPES: Words = Words("float double Float Double");
