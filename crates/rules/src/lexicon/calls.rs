//! Words for methods, for calling them, and for those who call.

use super::Words;

/// Words by which a sentence can speak of calls without naming a method.
pub const CUES: Words = Words(
    "called invoked call calls calling method methods use used using empty afterwards operation \
     operations accepted unusable nothing repeated",
);
/// Words by which a `@throws` tag can do so.
pub const THROWS_CUES: Words = Words("called invoked already");
/// Nouns for a method or a call of it.
pub const NOUNS: Words =
    Words("method call invocation operation function constructor routine attempt query");
/// Nouns for one call, whose plural need not mean every method.
pub const SINGLE_CALL_NOUNS: Words = Words("call invocation attempt");
/// After a method's name, these say more than that it is a method.
pub const NOUNS_OR_VERBS: Words = Words("calls attempts queries functions");
/// They show that the word before them is a method's name.
pub const METHOD_NOUNS: Words = Words("method methods");
/// The nouns of "a call to".
pub const CALL_TO: Words = Words("call calls");
/// Before a method's name, they only say that it is one.
pub const NAME_INTRODUCERS: Words =
    Words("its method methods queries operations functions accessors getters setters");
/// What may precede the name in "the close method".
pub const BEFORE_PLAIN_NAME: Words = Words("the its or and");
/// Nouns and pronouns that mean the call under them: "use of `next`".
pub const STANDING_FOR_CALLS: Words = Words("one any none either all use execution completion");
/// They do not narrow down which methods are meant.
pub const GENERAL_MODIFIERS: Words = Words(
    "other further subsequent more future later additional public instance method most second",
);
/// Nor do these in "any further I/O operation".
pub const IO_MODIFIERS: Words = Words("i / o further other");
/// They make "calls" mean those of every method.
pub const EVERY_METHOD: Words = Words("other method no any all");
/// Nouns for any use of an object.
pub const USE_NOUNS: Words = Words("use usage");
/// Nouns for a call of the constructor.
pub const CONSTRUCTION: Words = Words("construction creation instantiation");
/// Subjects that mean the documented method.
pub const THIS_METHOD: Words = Words("method it this");
/// The subjects in "after this call returns".
pub const RETURNING_SUBJECTS: Words = Words("call method this");
/// Verbs whose object is a method.
pub const VERBS: Words =
    Words("call invoke use execute run perform make do issue access reuse apply");
/// Verbs whose object can only be a method.
pub const INVOKING: Words = Words("call invoke");
/// Their participles.
pub const INVOKED: Words = Words("called invoked");
/// Their forms that a method's name follows.
pub const INVOKING_FORMS: Words = Words("calling invoking call invoke calls invokes");
/// In a summary, these address the caller and do not tell what the method does.
pub const COMMANDS: Words = Words("call invoke use");
/// In the condition of a failure, they describe the call that fails.
pub const PRESENT_CALL_VERBS: Words = Words("call invoke use set");
/// The verbs of "requires `open` to be called".
pub const NEEDED_CALL_VERBS: Words = Words("call invoke run");
/// The verbs of "should no longer be used".
pub const DEPRECATING: Words = Words("use call");
/// Predicates that take a method's name as their subject.
pub const HAPPENING: Words = Words("call invoke use run execute complete finish do perform");
/// Verbs whose object is a call, and never the receiver.
pub const LIGHT_VERBS: Words = Words("do make");
/// Verbs for any use of an object.
pub const USING: Words = Words("use reuse");
/// Verbs whose subject is a method that has been called.
pub const RETURN_VERBS: Words =
    Words("return complete finish succeed run execute occur happen end come");
/// Verbs that lead from an observer to its value.
pub const YIELDING: Words = Words("return yield report be");
/// The verbs that an opening clause tends to end with.
pub const OPENING_CLAUSE_ENDS: Words = Words("called invoked closed started returns");
/// They open a case that lacks its subject: "if attempting to".
pub const ATTEMPTING: Words = Words("attempting trying");
/// They lead to the method by which something is done.
pub const MEANS: Words = Words("by via through using with calling invoking");
/// They narrow a use down: "by another thread".
pub const OTHER_USERS: Words = Words("another other multiple different");
/// Subjects that make a call, and do not undergo it.
pub const CALLERS: Words = Words("you caller user client application we one");
/// Subjects that a later "it" does not refer to.
pub const ACTORS: Words = Words("method caller application user client");
/// Those who act inside a method, and not around it.
pub const INSIDERS: Words = Words(
    "implementation implementor implementer subclass method override provider invocation call",
);
/// Nouns for what comes of a call of the documented member.
pub const OUTCOMES: Words =
    Words("behavior behaviour result value outcome information setting option property");
/// Nouns that stand for their owner: "the behaviour of the iterator".
pub const BEHAVIOUR: Words = Words("behavior behaviour result");
/// Participles for a result that has been handed out.
pub const OBTAINED: Words = Words("returned obtained retrieved requested");
/// They make a noun mean the result.
pub const RESULTING: Words = Words("returned resulting");
/// They make "value" mean the result.
pub const RETURNED: Words = Words("returned return");
/// Verbs whose object is new.
pub const CREATING: Words = Words("create construct make build");

/// Pieces of text by which a sentence can speak of calls without naming a method.
pub const CUE_PHRASES: &[&str] = &["Postcondition", "one time"];
