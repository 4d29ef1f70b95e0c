//! Words for the states of an object, and for what changes them.

use super::Words;

/// States that speak of a call, whatever the class's methods are called.
pub const CUES: Words = Words("open closed running active lit written started");
/// With these, a `@param` tag may demand a state of its argument.
pub const ARGUMENT_CUES: Words =
    Words("been already open closed started connected initialized sorted");
/// Verbs that tell in which state a call leaves its object.
pub const RESULT_CUES: Words = Words("leaving leaves renders");
/// What an observer may be said to give after a call.
pub const OBSERVED_VALUES: Words = Words("true false empty");
/// The verbs of "leaving it empty".
pub const LEAVING: Words = Words("leave render");
/// Verbs that lead to a state, as "to be" does.
pub const LINKING_VERBS: Words = Words("remain become");
/// States that may stand before a noun, though they are no participles.
pub const ONGOING: Words = Words("open running");
/// Adjectives for a state that a call brings about.
pub const REACHED_BY_CALLS: Words = Words("open running active alive shutdown");
/// Verbs that name a state as they stand: "after shutdown".
pub const UNINFLECTED: Words = Words("close shutdown");
/// Adjectives with which a noun still means the receiver.
pub const OF_RECEIVER: Words = Words("new unused open closed");
/// They open a case that lacks its subject: "if already closed".
pub const BARE_STARTS: Words =
    Words("already not never currently still null empty negative positive open running");
/// Verbs that bring about no state.
pub const STATELESS_VERBS: Words = Words("be have do return throw occur contain");
/// They make a state narrower than the one that its verb names.
pub const NARROWING: Words = Words("different exceptionally abnormally another thread");
/// Verbs that finish with an object or with a phase of its life.
pub const FINISHERS: Words = Words(
    "close release dispose destroy free shutdown shut stop end finish unlock terminate \
     disconnect cleanup recycle dec decrement abort cancel commit rollback complete",
);
/// Verbs that make an object ready.
pub const PREPARING: Words =
    Words("init initialize initialise prepare setup open connect start begin load allocate");
/// Participles for a property that has been given a value.
pub const SET: Words = Words("set defined specified configured assigned");
/// Verbs for a call of a setter.
pub const SETTING: Words = Words("set change");
/// The verbs of "put into raw mode".
pub const SWITCHING: Words = Words("put place switch set");
/// Verbs whose object may be mere data.
pub const TRANSFERRING: Words = Words("read write");
/// Nouns that say nothing about which method reads or writes.
pub const DATA: Words = Words("data bytes content contents anything characters");
/// The subjects of "attempts to modify it throw".
pub const ATTEMPTS: Words = Words("attempt attempts attempting");
/// The verbs of that phrase.
pub const MODIFYING: Words = Words("modify change");
/// Stems of verbs whose noun names the method: "no mark has been set".
pub const LIGHT_VERB_STEMS: Words = Words("set make perform attempt do establish");
/// Stems that the name of a setter starts with.
pub const SETTER_STEMS: Words = Words("set configur");
/// Stems of verbs that mean a call of a setter.
pub const SUPPLYING_STEMS: Words = Words("specifi provid suppli configur assign defin give chang");
/// Verbs as the names of methods shorten them.
pub const CLIPPED_STEMS: Words = Words("init config auth alloc exec");
/// Adjectives for an object that has been started.
pub const STARTED: Words = Words("running active alive");
/// Words that do not tell one method or state from another.
pub const UNSPECIFIC: Words = Words(
    "a an the this that these those it its is are was were be been being has have had do does \
     not no if when or and of to in on at by for from with as will would can may must should \
     any all which there you we method call called invoked return returns get given specified",
);
/// First words of a name that say less about the method than the words after them.
pub const ACCESSOR_VERBS: Words = Words("set get is has with use do");

/// Pieces of text that announce a state after the call: "on return", "when this returns".
pub const RESULT_PHRASES: &[&str] = &["so that", "n return", "hen this"];
/// Pieces of text that name a state or a count to which a call may be limited.
pub const LIMIT_PHRASES: &[&str] = &["closed ", "open ", "one time"];
