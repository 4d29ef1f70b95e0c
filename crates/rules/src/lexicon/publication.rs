//! How code is marked as being not for its library's users.

/// Parts of a package's name.
pub const PACKAGES: &[&str] = &["internal", "internals", "impl"];

/// Annotations, by their simple names, beside all that have `Internal` in theirs.
pub const ANNOTATIONS: &[&str] = &["VisibleForTesting", "TestOnly", "RestrictTo", "Private"];

/// What a comment says of its own element, in lower case.
pub const PHRASES: &[&str] = &[
    "internal use",
    "internal api",
    "internal class",
    "not part of the public",
    "not part of the official",
    "not part of any supported",
    "not a public api",
    "not for public use",
    "not intended for public",
    "not intended for use outside",
    "not intended for external",
    "not be used by client",
    "not be used outside",
];

/// How the nouns start by which a comment speaks of its own element.
pub const KINDS_OF_CODE: &[&str] = &[
    "api",
    "class",
    "interface",
    "method",
    "helper",
    "util",
    "implementation",
];

/// Block tags.
pub const TAGS: &[&str] = &["internal", "hidden", "hide", "exclude", "noreference"];
