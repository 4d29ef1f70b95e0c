//! Exceptions that the code means to throw.

use java::api::Primitive;
use model::exec::{Frame, Taint, Thrown};
use rules::lexicon::names::{LOOKUPS, READ_ONLY_MAKERS};
use rules::spec::Claim;

use super::{Excuse, is_refusal_of_state};
use crate::oracle::case::Case;
use crate::oracle::exceptions::{
    ASSERTION, CLASS_CAST, NO_SUCH_ELEMENT, NULL_POINTER, UNSUPPORTED, entry_into_jdk, is_named,
    is_on_purpose,
};

/// A `@throws` tag of the call may apply.
pub struct Documented;

impl Excuse for Documented {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        case.tag_for(thrown).is_some()
    }
}

/// The compiler makes every caller reckon with it.
pub struct Checked;

impl Excuse for Checked {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        let extends = |class| case.rules.catalog.is_subclass(thrown.class, class);
        extends("java.lang.Exception") && !extends("java.lang.RuntimeException")
    }
}

/// A `throw` or a guard, unless it refuses a null that the comment allows.
pub struct OnPurpose;

impl Excuse for OnPurpose {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        if thrown.class == NULL_POINTER && case.sequence.has_null() && !case.has_doubtful_null() {
            return false;
        }
        // The subject hands the call on to one of the JDK's objects, whose refusal is the
        // interface's own.
        let is_handed_on =
            entry_into_jdk(thrown).is_some_and(|frame| frame.method == case.member.name);
        is_on_purpose(case.rules, thrown) || (is_handed_on && is_refusal_of_state(case, thrown))
    }
}

/// It comes from a method of an object that the test passed in, and that method's comment lists it.
pub struct DocumentedByArgument;

impl Excuse for DocumentedByArgument {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        let Some((class, Some(member))) = case.failing_argument() else {
            return false;
        };
        let lists_it = |claim: &Claim| match claim {
            Claim::Throws { exception, .. } => is_named(case.rules, thrown.class, exception),
            _ => false,
        };
        thrown.class != NULL_POINTER
            && case
                .rules
                .of_call(class, member)
                .iter()
                .any(|bound| lists_it(&bound.rule.claim))
    }
}

/// A call without arguments asks for an element, and a container of the JDK gives the usual answer
/// that it has none.
pub struct NothingLeft;

impl Excuse for NothingLeft {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        let is_usual = matches!(
            thrown.class.as_str(),
            NO_SUCH_ELEMENT | "java.util.EmptyStackException"
        );
        let own_frames = thrown.frames.iter().filter(|frame| !frame.is_jdk).count();
        let is_container = |frame: &Frame| !frame.class.starts_with("java.util.Optional");
        is_usual
            && case.member.parameters.is_empty()
            && own_frames == 1
            && entry_into_jdk(thrown).is_some_and(is_container)
    }
}

/// The method starts with an `assert` on its arguments, which is its way to refuse them. No test pins
/// that, since it needs `-ea`.
pub struct AssertedPrecondition;

impl Excuse for AssertedPrecondition {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        let Some(site) = thrown.frames.first() else {
            return false;
        };
        let members = case.rules.declared_by(site.class);
        let overloads: Vec<_> = members
            .filter(|member| member.name == site.method)
            .collect();
        // An overload only hands the arguments on. Any other caller, and a recursion, has broken the precondition itself.
        let is_direct = thrown.frames.len() <= overloads.len()
            && thrown
                .frames
                .iter()
                .all(|frame| frame.method == site.method);
        let mut lines = overloads
            .iter()
            .flat_map(|member| &member.precondition_lines);
        thrown.class == ASSERTION && is_direct && lines.any(|line| i32::from(*line) == site.line)
    }
}

/// What the file system or the machine refuses here, it may allow elsewhere.
pub struct DependsOnMachine;

impl Excuse for DependsOnMachine {
    fn covers(&self, case: &Case, _thrown: &Thrown) -> bool {
        case.outcome.is_tainted(Taint::ENVIRONMENT)
    }
}

/// A getter casts what it has looked up to the type that it is named after, and the caller has
/// chosen the wrong getter.
pub struct OtherTypeAsked;

impl Excuse for OtherTypeAsked {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        let member = case.member;
        let is_own_cast = thrown
            .frames
            .iter()
            .all(|frame| frame.method == member.name);
        let is_lookup = LOOKUPS.iter().any(|verb| member.name.starts_with(verb));
        thrown.class == CLASS_CAST
            && is_own_cast
            && is_lookup
            && member.only_reads
            && member.erased_result.primitive() != Some(Primitive::Boolean)
            && !member.parameters.is_empty()
    }
}

/// The test has asked for an object that cannot be changed, and then changes it.
pub struct AskedToBeReadOnly;

impl Excuse for AskedToBeReadOnly {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        let mut names = case
            .sequence
            .iter()
            .map(|call| call.op.name().to_lowercase());
        thrown.class == UNSUPPORTED
            && !case.member.only_reads
            && names.any(|name| READ_ONLY_MAKERS.iter().any(|word| name.contains(word)))
    }
}
