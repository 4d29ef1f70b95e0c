//! What Java programmers mean by the names that they give to methods and annotations.

/// The call that finishes with an object, in lower case.
pub const FINISHERS: &[&str] = &[
    "close", "dispose", "release", "destroy", "shutdown", "free", "end", "stop", "unlock", "finish",
];

/// The methods that end an object's threads, the most thorough first.
pub const STOPPERS: &[&str] = &[
    "shutdownNow",
    "close",
    "shutdown",
    "stop",
    "dispose",
    "destroy",
    "terminate",
    "cancel",
    "interrupt",
];

/// The methods that give a stream or an iterator without end.
pub const ENDLESS_SOURCES: &[&str] = &["iterate", "generate", "cycle", "ints", "longs", "doubles"];

/// How the name of a method starts that asks a collaborator, and changes nothing.
pub const QUESTIONS: &[&str] = &[
    "find", "exists", "load", "count", "search", "query", "fetch", "lookup", "accepts", "supports",
];

/// How the name of a method starts that looks a key up.
pub const LOOKUPS: &[&str] = &["get", "has", "contains"];

/// The methods that take the next element of an iterator or a stream.
pub const STEPS: &[&str] = &["next", "nextElement", "read"];

/// What the name of a method has in it whose result cannot be changed, in lower case.
pub const READ_ONLY_MAKERS: &[&str] = &["unmodifiable", "immutable", "readonly"];

/// The annotations of the classes that a framework calls.
pub const FRAMEWORK_ROLES: &[&str] = &[
    "Component",
    "Service",
    "Repository",
    "Controller",
    "RestController",
    "Named",
    "ApplicationScoped",
    "Stateless",
];

/// What the name of a parameter has in it that takes a regular expression, in lower case.
pub const PATTERN_PARAMETERS: &[&str] = &["regex", "pattern"];

/// A comment with one of these has thought of zero or of negative numbers.
pub const EDGE_VALUES: &[&str] = &["0", "zero", "negative", "nonnegative", "empty", "none"];

/// How the name of a method starts that undoes what another has written.
const READERS: &[&str] = &["un", "de", "parse", "from", "read", "valueOf", "<init>"];

/// How the name of a method starts that encodes, each with the start of its inverse.
const CODECS: &[(&str, &str)] = &[
    ("encode", "decode"),
    ("escape", "unescape"),
    ("compress", "decompress"),
];

/// How the name of a type starts whose objects cannot be changed.
const READ_ONLY_TYPES: &[&str] = &["Unmodifiable", "Immutable", "ReadOnly"];

/// How the name of an observer starts that may take what it gives: `getToken`, `toResult`.
const UNSURE_OBSERVERS: &[&str] = &["get", "to", "as"];

/// How the name of a method ends that tells how many there are, in lower case.
const COUNTERS: &[&str] = &["size", "length", "count", "cardinality"];

/// Whether the names say that `guard` tells if `call` has something to give: `hasNext` and
/// `nextToken`, `hasMoreRows` and `nextRow`, `hasOwner` and `getOwner`.
pub fn guards(guard: &str, call: &str) -> bool {
    let Some(thing) = guard.strip_prefix("has").filter(|thing| !thing.is_empty()) else {
        return false;
    };
    if thing.starts_with("Next") || thing.starts_with("More") {
        return call.starts_with("next") || call.starts_with("getNext");
    }
    call.strip_prefix("get") == Some(thing)
}

/// `decodeHex` for `encodeHex`, and `unescape` for `escape`.
pub fn decoder_of(method: &str) -> Option<String> {
    CODECS
        .iter()
        .find_map(|(start, inverse)| Some(format!("{inverse}{}", method.strip_prefix(start)?)))
}

/// Takes the simple name of a type.
pub fn is_named_unmodifiable(name: &str) -> bool {
    starts_with_any(name, READ_ONLY_TYPES)
}

/// Whether an observer by name is sure to be meant as one.
pub fn is_sure_observer(method: &str) -> bool {
    method == "toString" || !starts_with_any(method, UNSURE_OBSERVERS)
}

/// Whether the name says that the method tells how many there are.
pub fn counts(method: &str) -> bool {
    let name = method.to_lowercase();
    COUNTERS.iter().any(|end| name.ends_with(end))
}

pub(crate) fn reads_back(method: &str) -> bool {
    starts_with_any(method, READERS)
}

fn starts_with_any(name: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| name.starts_with(start))
}
