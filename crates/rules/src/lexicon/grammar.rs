//! Function words: articles, pronouns, auxiliaries, negations and prepositions.

use super::Words;

/// The articles.
pub const ARTICLES: Words = Words("the a an");
/// The articles that point at nothing in particular.
pub const INDEFINITE_ARTICLES: Words = Words("an a");
/// What marks a noun as the one at hand: "this value".
pub const DEFINITE_DETERMINERS: Words = Words("this the");
/// After these, a method's name is an ordinary noun.
pub const NOUN_MARKERS: Words = Words("the this a");
/// After "provided", these open a clause.
pub const CLAUSE_STARTS: Words = Words("that the");
/// They point at some things, and not at all.
pub const PLURAL_DEMONSTRATIVES: Words = Words("these those");
/// They pick out some call, which need not be this one.
pub const PARTICULAR_DETERMINERS: Words = Words("a an some previous");
/// Pronouns that pick from a list: "either of the arrays".
pub const ONE_OF: Words = Words("any either one");
/// They make a noun mean all of its kind: "any other method".
pub const UNIVERSAL_DETERMINERS: Words = Words("any all no every other further");
/// They make "operation" mean whichever there is.
pub const GENERIC_DETERMINERS: Words = Words("any all an");
/// They stand for the method or for its object.
pub const SINGULAR_PRONOUNS: Words = Words("it this");
/// As the subject of a duty, they mean the method and not its caller.
pub const THIRD_PERSON_PRONOUNS: Words = Words("it this they");
/// They stand for the noun that their clause hangs on.
pub const RELATIVE_PRONOUNS: Words = Words("that which");
/// Pronouns that may stand for a call.
pub const THING_PRONOUNS: Words = Words("this it that which");
/// Subjects that cannot be what a later "it" refers to.
pub const PRONOUNS_WITHOUT_NOUN: Words = Words("it you this");
/// The words that a clause's subject may start with.
pub const SUBJECT_STARTS: Words = Words("the this a an another some no it there any");
/// The words that a main clause may start with, where its comma is missing.
pub const MAIN_CLAUSE_STARTS: Words = Words("this the you no it any all further subsequent");
/// The auxiliaries and modals, which show that there is a whole clause.
pub const FINITE_VERBS: Words =
    Words("is are was were has have had does do did can could must should may will would");
/// Other verbs that show a whole clause in a `@throws` tag.
pub const FINITE_FULL_VERBS: Words = Words("occurs happens fails returns throws contains exceeds");
/// "To be" in the present.
pub const PRESENT_BE: Words = Words("is are");
/// "To be" in the past.
pub const PAST_BE: Words = Words("was were");
/// "To be", where it tells of a state.
pub const BE: Words = Words("is are was were be");
/// "To be" as the verb of a clause about the past.
pub const WAS_OR_BEEN: Words = Words("was been");
/// What may stand between a subject and its predicate.
pub const BE_OR_NOT: Words = Words("is are not");
/// They make a participle passive.
pub const PASSIVE_AUXILIARIES: Words = Words("be been is are was were being get gets");
/// "To have" in the present.
pub const PRESENT_HAVE: Words = Words("have has");
/// "To have", which makes a participle active.
pub const HAVE: Words = Words("has have had having");
/// They put a clause in the perfect tense.
pub const PERFECT_AUXILIARIES: Words = Words("been has have");
/// After these, "once" and "before" are adverbs and open no clause.
pub const PARTICIPLE_AUXILIARIES: Words = Words("has have be been");
/// Words that say nothing as auxiliaries, and something as full verbs.
pub const AUXILIARIES_OR_VERBS: Words = Words("has have does do");
/// At the start of a sentence, they open a command and lack no subject.
pub const IMPERATIVE_AUXILIARIES: Words = Words("do have");
/// Before an "if", they show that the tag has stated a case already.
pub const NARRATING_AUXILIARIES: Words = Words("has have was were are");
/// What may stand between a subject and its participle: "has not already been".
pub const VERB_GROUP: Words =
    Words("is was has have had been be must should can may not already never");
/// Words that a condition may leave unaccounted for.
pub const FUNCTION_WORDS: Words =
    Words("the a an is are be was were been has have does do , . ; or and but nor either than 's");
/// They deny a verb or an adjective.
pub const NEGATING_ADVERBS: Words = Words("not never");
/// They deny a clause.
pub const NEGATIONS: Words = Words("not never neither");
/// They deny a clause or a comparison: "no greater than".
pub const NEGATIONS_WITH_NO: Words = Words("not never neither no");
/// They deny a clause through its subject.
pub const NEGATING_DETERMINERS: Words = Words("no neither");
/// Subjects that deny their clause.
pub const NEGATING_PRONOUNS: Words = Words("none nothing nobody");
/// After "not", they take the negation for themselves: "not only".
pub const NEGATION_CATCHERS: Words = Words("only afterwards after before");
/// Both sides hold.
pub const ADDING_CONJUNCTIONS: Words = Words("and but");
/// They join two words of a kind: "before or after".
pub const COORDINATORS: Words = Words("or and");
/// They carry a negation on to the next verb: "must not read or write".
pub const NEGATION_CARRIERS: Words = Words("or nor");
/// They lead from a part to its whole: "an element of".
pub const PART_PREPOSITIONS: Words = Words("of in");
/// They lead from a noun to what it is of: "a call to".
pub const COMPLEMENT_PREPOSITIONS: Words = Words("of to");
/// They open a clause of purpose or of means.
pub const PURPOSE_PREPOSITIONS: Words = Words("to by");
/// With these, "to" opens no complement: "in order to", "prior to".
pub const NON_INFINITIVE_LEADS: Words = Words("in prior order");
/// They open a case that has no verb: "for a negative size".
pub const CASE_PREPOSITIONS: Words = Words("for on");
/// They show that the word before them is a plural noun, and no verb.
pub const NOUN_FOLLOWERS: Words = Words("of to that which");
/// Words that end in "s" and open a sentence, but are not its verb.
pub const NON_VERBS_IN_S: Words =
    Words("this always unless its as calls afterwards thus sometimes perhaps besides regardless");
/// A sentence that opens with one of these is no command.
pub const DESCRIPTION_STARTS: Words = Words("the a an if when it in for");
/// They show that the word before them is a participle: "called twice".
pub const PARTICIPLE_FOLLOWERS: Words = Words("on more twice again by with from multiple");
/// They belong to the verb before them: "shut down".
pub const PARTICLES: Words = Words("down up out off on");
/// Verbs that are their own participle.
pub const UNCHANGING_VERBS: Words = Words("set read shut put run reset split cut hit quit unset");
/// Words that are read as English even in code font.
pub const NEVER_NAMES: Words = Words("null true false e.g i.e 's");
/// They show that the "a" before them is a variable, and no article.
pub const AFTER_VARIABLE_A: Words = Words("is or and , . ; if otherwise has does must");
/// Prefixes that turn a state into its opposite.
pub const NEGATING_PREFIXES: Words = Words("in un non-");

/// Short forms, each with the words that the parser reads for it.
pub const CONTRACTIONS: &[(&str, &str)] = &[
    ("cannot", "can not"),
    ("can't", "can not"),
    ("won't", "will not"),
    ("it's", "it is"),
    ("you'll", "you will"),
    ("iff", "if and only if"),
];

/// The forms that the stemmer does not lead back to their verb, each with that verb.
pub const IRREGULAR_FORMS: &[(&str, &str)] = &[
    ("written", "write"),
    ("wrote", "write"),
    ("lit", "light"),
    ("begun", "begin"),
    ("began", "begin"),
    ("ran", "run"),
    ("made", "make"),
    ("done", "do"),
    ("sent", "send"),
    ("built", "build"),
    ("bound", "bind"),
    ("held", "hold"),
    ("thrown", "throw"),
    ("frozen", "freeze"),
    ("taken", "take"),
    ("given", "give"),
    ("left", "leave"),
    ("spent", "spend"),
    ("drawn", "draw"),
    ("hidden", "hide"),
    ("broken", "break"),
    ("chosen", "choose"),
    ("shown", "show"),
    ("added", "add"),
    ("adding", "add"),
    ("does", "do"),
    ("has", "have"),
    ("had", "have"),
    ("is", "be"),
    ("are", "be"),
    ("was", "be"),
    ("were", "be"),
    ("been", "be"),
];
