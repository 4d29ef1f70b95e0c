//! What the JVM's and the JDK's exceptions mean, and where one comes from.

use java::api::{Name, Type, simple_name};
use model::exec::{Frame, Thrown};

use super::cause::{Cause, Method};
use super::rulebook::Rulebook;

pub const NULL_POINTER: &str = "java.lang.NullPointerException";
pub const STACK_OVERFLOW: &str = "java.lang.StackOverflowError";
pub const OUT_OF_BOUNDS: &str = "java.lang.IndexOutOfBoundsException";
pub const ASSERTION: &str = "java.lang.AssertionError";
pub const BAD_FORMAT: &str = "java.util.IllegalFormatException";
pub const UNSUPPORTED: &str = "java.lang.UnsupportedOperationException";
pub const NEGATIVE_SIZE: &str = "java.lang.NegativeArraySizeException";
pub const CLASS_CAST: &str = "java.lang.ClassCastException";
pub const ILLEGAL_ARGUMENT: &str = "java.lang.IllegalArgumentException";
pub const ILLEGAL_STATE: &str = "java.lang.IllegalStateException";
pub const NO_SUCH_ELEMENT: &str = "java.util.NoSuchElementException";
pub const BAD_DATE: &str = "java.time.DateTimeException";
pub const ARITHMETIC: &str = "java.lang.ArithmeticException";
pub const BUFFER_UNDERFLOW: &str = "java.nio.BufferUnderflowException";

/// Which subclass of these is thrown depends on the input, and not on the cause.
const FAMILIES: &[&str] = &[OUT_OF_BOUNDS, BAD_FORMAT];

/// What the JVM raises by itself. Any other exception comes from a `throw`.
const IMPLICIT: &[&str] = &[
    NULL_POINTER,
    STACK_OVERFLOW,
    "java.lang.ArrayIndexOutOfBoundsException",
    ARITHMETIC,
    "java.lang.ArrayStoreException",
    CLASS_CAST,
    NEGATIVE_SIZE,
];

/// JDK methods that exist to refuse: a class, and the start or the end of their names.
const GUARDS: &[(&str, &str)] = &[
    ("java.util.Objects", "requireNonNull"),
    ("java.util.Objects", "check"),
    ("java.lang.Math", "Exact"),
    ("java.lang.StrictMath", "Exact"),
    ("java.math.BigInteger", "Exact"),
    ("java.math.BigDecimal", "Exact"),
    ("java.lang.Enum", "valueOf"),
    ("java.util.Optional", "orElseThrow"),
    ("java.util.Iterator", "remove"),
];

/// Takes a name as a comment has it, perhaps without its package.
pub fn is_null_pointer(written: &str) -> bool {
    simple_name(written) == simple_name(NULL_POINTER)
}

/// The innermost frame outside the JDK.
pub fn site_of(thrown: &Thrown) -> Option<&Frame> {
    if thrown.class == STACK_OVERFLOW {
        // Where the stack runs out is chance. The methods that recur are not.
        let recurs =
            |frame: &&Frame| thrown.frames.iter().filter(|other| other == frame).count() > 2;
        let recurring = thrown.frames.iter().filter(recurs);
        return recurring.min_by_key(|frame| (frame.is_jdk, frame.class, frame.method, frame.line));
    }
    thrown
        .frames
        .iter()
        .find(|frame| !frame.is_jdk)
        .or(thrown.frames.first())
}

/// An exception without frames is put down to the method that the test has `called`.
pub fn cause_of(rules: &Rulebook, thrown: &Thrown, called: Method) -> Cause {
    let site = site_of(thrown).map_or(called, |frame| {
        // A lambda's number changes whenever another is added before it.
        let name = frame
            .method
            .trim_end_matches(|letter: char| letter.is_ascii_digit());
        Method {
            class: frame.class,
            name: name.into(),
        }
    });
    let family = FAMILIES
        .iter()
        .find(|family| rules.catalog.is_subclass(thrown.class, family));
    Cause::Exception {
        class: family.map_or(thrown.class, |family| (*family).into()),
        site,
    }
}

/// Such as the index and the length in "Index 5 out of bounds for length 2".
pub fn numbers_in(thrown: &Thrown) -> Vec<i64> {
    thrown
        .text()
        .split(|letter: char| !letter.is_ascii_digit() && letter != '-')
        .filter_map(|word| word.parse().ok())
        .collect()
}

pub fn is_from_jdk(thrown: &Thrown) -> bool {
    thrown.frames.first().is_some_and(|frame| frame.is_jdk)
}

/// The method through which the call went into the JDK, if the exception comes from there.
pub fn entry_into_jdk(thrown: &Thrown) -> Option<&Frame> {
    thrown.frames.iter().take_while(|frame| frame.is_jdk).last()
}

/// Whether the code threw to refuse the call. A failed `assert` and its like say that the code is
/// broken.
pub fn is_on_purpose(rules: &Rulebook, thrown: &Thrown) -> bool {
    if rules.catalog.is_subclass(thrown.class, "java.lang.Error") {
        return false;
    }
    let entry = entry_into_jdk(thrown);
    if thrown.deliberate || entry.is_some_and(is_guard) {
        return true;
    }
    // With only the JDK's frames, the call went to a JDK method, which is the subject or was
    // inherited.
    let is_own_code = entry.is_none() || thrown.frames.iter().all(|frame| frame.is_jdk);
    // The JVM's own NullPointerException explains itself in its message, and the JDK's explicit one
    // does not.
    let is_jdk_throw = entry.is_some() && thrown.class == NULL_POINTER && thrown.message.is_none();
    is_own_code && (is_jdk_throw || !IMPLICIT.contains(&thrown.class.as_str()))
}

fn is_guard(frame: &Frame) -> bool {
    let is_named = |part: &str| frame.method.starts_with(part) || frame.method.ends_with(part);
    GUARDS
        .iter()
        .any(|(class, part)| frame.class == *class && is_named(part))
}

/// Whether the class is, or extends, the one that a comment names, perhaps without its package.
pub fn is_named(rules: &Rulebook, class: Name, written: &str) -> bool {
    let supertypes = rules.catalog.api.supertypes(Type::named(&class));
    supertypes
        .into_iter()
        .any(|ty| ty.simple_name() == simple_name(written))
}
