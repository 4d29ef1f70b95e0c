//! Words that demand, allow or forbid, and that tell whether a call works.
//!
//! A sentence is parsed only if it has a cue, so a new word may belong in a list of cues too.

use super::Words;

/// Words that demand, forbid or promise. With a word of time, they are a cue.
pub const FORCE_CUES: Words = Words(
    "must should shall need needs required necessary only cannot can not never no nothing t \
     illegal error undefined unspecified unpredictable throw throws thrown fail fails exception \
     will always call sure have has ignored responsible responsibility expected recommended most \
     exactly true false empty remains ready may avoid unusable late afterwards then zero \
     discarded",
);
/// Words that are a cue by themselves.
pub const DUTY_CUES: Words = Words(
    "must should shall need needs required requires necessary sure responsible responsibility \
     remember assumes expects expected require precondition postcondition guarantees",
);
/// Words that are a cue together with a condition.
pub const REFUSAL_CUES: Words = Words(
    "only cannot illegal error undefined unspecified throw throws thrown fail fails exception \
     specified",
);
/// Words that are a cue together with a state: "only while open".
pub const STATE_LIMIT_CUES: Words = Words("only not cannot");
/// A description with one of these may demand something of an argument.
pub const VALUE_DEMAND_CUES: Words = Words("must cannot");
/// The modals of a firm duty.
pub const MUST: Words = Words("must shall");
/// The modals of a duty, firm or not.
pub const MUST_OR_SHOULD: Words = Words("must should");
/// The modals of permission.
pub const MAY: Words = Words("may can might could");
/// The modals of permission, in the present.
pub const PRESENT_MAY: Words = Words("may can");
/// The modals of prediction.
pub const WILL: Words = Words("will would");
/// The verbs that may make a remark in a tag a demand.
pub const REMARK_MODALS: Words = Words("must should shall can may will has needs");
/// Modals that demand something only with "not".
pub const DEMANDING_IF_DENIED: Words = Words("can may will");
/// Verbs that demand something only with "to".
pub const DEMANDING_WITH_TO: Words = Words("has needs");
/// What makes a clause a demand, and adds nothing to its condition.
pub const DEMAND_WORDS: Words = Words("must should shall can may will always");
/// The modals after a "Method" that lacks its article.
pub const METHOD_MODALS: Words = Words("must should may can needs");
/// They open a promise that lacks its subject: "Never returns null".
pub const PROMISE_STARTS: Words = Words("never will");
/// Verbs that demand their infinitive: "has to be positive".
pub const HAVING_TO: Words = Words("have need require");
/// They make a duty of the clause under them: "is required to call".
pub const OBLIGING: Words = Words(
    "need have require ought sure remember necessary important essential mandatory \
     responsibility responsible ensure obligated crucial critical imperative careful",
);
/// They make advice of the clause under them.
pub const ADVISING: Words =
    Words("recommend advise encourage expect suppose intend advisable meant");
/// They allow the clause under them.
pub const ALLOWING: Words = Words("allow permit able possible legal safe valid permissible ok");
/// They forbid the clause under them: "is an error to call".
pub const FORBIDDING: Words =
    Words("illegal error forbidden prohibit invalid impossible unsafe disallow late avoid");
/// They pass their own force on to the clause under them: "must not try to call".
pub const NEUTRAL: Words = Words("attempt try start begin want going make guarantee continue wish");
/// Obliging words whose negation belongs to the clause under them: "be sure not to".
pub const TAKING_CARE: Words = Words("sure careful");
/// Words whose force reaches into a clause with "that".
pub const TAKING_THAT: Words = Words("sure ensure important essential recommend require expect");
/// Verbs that state the clause under them: "note that".
pub const ASSERTING: Words = Words("note mean remember aware");
/// Verbs whose object has to come first: "requires a call to".
pub const REQUIRING: Words = Words("requires needs assumes expects require");
/// Verbs that open a sentence with "that": "Assumes that".
pub const CONTRACT_VERBS: Words = Words("assumes expects requires guarantees");
/// Verbs that make a rule mere advice.
pub const RECOMMENDING: Words = Words("recommend advise encourage");
/// Adverbs that make a rule mere advice.
pub const USUALLY: Words = Words("normally typically usually generally ideally");
/// Adverbs that point to another method, and demand nothing.
pub const INSTEAD: Words = Words("instead rather directly");
/// With these, "may" tells of no new permission.
pub const STILL_ALLOWED: Words = Words("still also");
/// Participles for a value that may be passed.
pub const PERMITTED: Words = Words("allowed permitted accepted");
/// Predicates that say that a call works.
pub const WORKING: Words = Words(
    "valid available meaningful defined specified accessible usable reusable legal allowed \
     permitted supported effective possible safe accurate reliable",
);
/// Predicates that say that a call does not work.
pub const BROKEN: Words = Words(
    "undefined unspecified unpredictable illegal forbidden prohibited unusable disallowed \
     meaningless",
);
/// Verbs that say that a call works.
pub const WORKING_VERBS: Words = Words("work function");
/// Predicates on whether a whole object works.
pub const USABILITY: Words = Words("work function unusable");
/// They open a sentence that lacks its subject: "Valid only after".
pub const VALID_BEFORE_ONLY: Words = Words("valid available legal allowed");
/// They follow the first word of such a sentence: "Only valid after".
pub const VALID_AFTER_LIMIT: Words = Words("valid available allowed called legal meaningful");
/// The first word of such a sentence: "Not valid before".
pub const LIMITS: Words = Words("only not");
/// Verbs that say that a call fails.
pub const FAILING: Words = Words("throw fail raise");
/// Verbs whose object may be a failure.
pub const CAUSING: Words = Words("cause result yield lead produce generate trigger give");
/// Verbs that lead from an attempt to its exception.
pub const CAUSING_EXCEPTION: Words = Words("throw result cause raise");
/// Nouns for a failure.
pub const FAILURES: Words = Words("exception error failure");
/// The verbs of "has no effect" and "takes effect".
pub const HAVING_EFFECT: Words = Words("have take");
/// The nouns of those phrases.
pub const EFFECTS: Words = Words("effect effects");

/// Pieces of text that are a cue by themselves.
pub const DUTY_PHRASES: &[&str] = &["has to", "Has to", "have to"];
