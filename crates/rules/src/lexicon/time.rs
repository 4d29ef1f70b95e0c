//! Words that place one event relative to another, or count events.

use super::Words;

/// Words of time. With a word of force, they have a sentence parsed.
pub const CUES: Words = Words(
    "before after until till once prior first already yet again twice subsequent subsequently \
     further longer anymore afterwards afterward thereafter beforehand previously then now upon \
     follow following followed precede preceded unless while between second last later repeated",
);
/// Words of time that have a command parsed.
pub const COMMAND_CUES: Words = Words("before after until prior first once");
/// The two plain links in time.
pub const BEFORE_OR_AFTER: Words = Words("before after");
/// The links that may open a sentence.
pub const OPENING_LINKS: Words = Words("after once if when before");
/// A coordinated clause with one of these is a link of its own.
pub const CLAUSE_LINKS: Words = Words("before after until once");
/// A coordinated noun with one of these is a link of its own.
pub const NOUN_LINKS: Words = Words("before after until not prior");
/// The same call has been made before.
pub const ALREADY: Words = Words("already previously");
/// The clause reports an earlier call.
pub const IN_THE_PAST: Words = Words("already previously earlier");
/// The demanded call comes before the documented one.
pub const BEFOREHAND: Words = Words("first before beforehand previously prior already earlier");
/// They show that a required call lies in the past.
pub const PAST_SIGNS: Words = Words("been prior earlier previous first");
/// Adverbs that add nothing to a state: "is currently open".
pub const AT_PRESENT: Words = Words("already currently yet");
/// They speak of a state that will end: "still open".
pub const CONTINUING: Words = Words("longer still");
/// They present a state as the result of the call.
pub const THEN: Words = Words("then now");
/// The clause holds once the call has returned.
pub const AFTERWARDS: Words = Words("afterwards afterward thereafter subsequently");
/// The clause holds for all time after the call.
pub const FROM_NOW_ON: Words = Words("afterwards afterward thereafter subsequently anymore longer");
/// The demanded call comes after the documented one.
pub const LATER: Words = Words("then afterwards afterward subsequently later eventually finally");
/// Adjectives for the calls after this one.
pub const FURTHER: Words = Words("further subsequent");
/// Adjectives for whatever comes after this call.
pub const LATER_ONES: Words = Words("subsequent further later");
/// What makes "use" mean every later use.
pub const ANY_FURTHER: Words = Words("any further subsequent");
/// Adjectives that may carry a noun's "no": "no further calls".
pub const ADDITIONAL: Words = Words("further more other");
/// After "no", they mean from now on.
pub const NO_MORE: Words = Words("new more");
/// The ends of a series of calls.
pub const FIRST_OR_LAST: Words = Words("first last");
/// Verbs that put two calls in order.
pub const SEQUENCE_VERBS: Words = Words("follow precede");
/// Verbs that tell when a method runs, and not what it does.
pub const OCCURRING: Words = Words("follow precede come run happen occur");
/// Nouns for calls that go together: "in tandem with".
pub const PAIRINGS: Words = Words("tandem conjunction pairs");
/// They name the time when an object has served: "when no longer needed".
pub const END_OF_USE: Words = Words("done finish need use longer complete");
/// Nouns for the end of a call: "upon return".
pub const RETURN_NOUNS: Words = Words("return completion");
/// After a comparison, they count calls and bound no value.
pub const COUNTS: Words = Words("once twice");
/// They count two calls or more, and are no numerals.
pub const TWO: Words = Words("twice couple several");
/// Adverbs for a repeated call.
pub const AGAIN: Words = Words("again twice");
/// The nouns of "several times" and "a second time".
pub const TIMES: Words = Words("times time");
/// The adjectives of those phrases.
pub const SEVERAL: Words = Words("multiple several second");
/// The adjectives of "one time".
pub const SINGLE: Words = Words("one single");
/// Before "once", they set a limit.
pub const AT_MOST: Words = Words("only most exactly");
/// After these, "once" counts and opens no clause.
pub const BEFORE_COUNTING_ONCE: Words = Words("than most least even exactly");
/// Before these, "once" counts and opens no clause.
pub const AFTER_COUNTING_ONCE: Words =
    Words("per for after before and or during in on at to by with only . , ; :");
/// Links whose clause comes after the main one.
pub const BEFORE: Words = Words("before prior");
/// Links whose clause comes before the main one.
pub const AFTER: Words = Words("after once following upon per");
/// Links whose clause ends what the main one says.
pub const UNTIL: Words = Words("until till unless without");
/// Links whose clause holds at the time of the main one.
pub const WHILE: Words = Words("if when whenever while");
/// The links that a word before them can undo: "even after".
pub const CONCEDABLE: Words = Words("if when after");

/// Pieces of text that are a cue without a word of force.
pub const CUE_PHRASES: &[&str] = &["no new", "no more", "No new", "No more", "last call"];
