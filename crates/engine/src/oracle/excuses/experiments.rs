//! Reasons that one run cannot show. Each changes an input of the shrunk sequence, and runs it again.

use model::exec::{Ending, Executor, Hazard, Mode, Thrown};
use model::sequence::{MOST_STATEMENTS, Sequence};
use rules::spec::{Claim, Term};

use super::arguments::overflows_in_jdk;
use crate::edit::with_input;
use crate::inputs::Builder;
use crate::oracle::cause::Cause;
use crate::oracle::exceptions::{
    BAD_DATE, ILLEGAL_ARGUMENT, OUT_OF_BOUNDS, is_from_jdk, is_named, numbers_in, site_of,
};
use crate::oracle::fault::{Fault, Symptom};
use crate::oracle::rulebook::Rulebook;

const DRAWS: usize = 10;

/// What an experiment works with: the shrunk sequence, and the means to edit and run it.
pub struct Lab<'l, 'a> {
    pub rules: &'l Rulebook<'l>,
    pub executor: &'l mut dyn Executor,
    pub builder: &'l mut Builder<'a>,
    pub sequence: &'l Sequence,
}

pub trait Experiment {
    fn excuses(&self, lab: &mut Lab, fault: &Fault, thrown: &Thrown) -> bool;
}

impl Lab<'_, '_> {
    pub(super) fn is_index_accident(&self, fault: &Fault, thrown: &Thrown) -> bool {
        matches!(fault.symptom, Symptom::Throws(_))
            && self.rules.catalog.is_subclass(thrown.class, OUT_OF_BOUNDS)
    }

    /// How the last call of this sequence ends.
    pub(super) fn ending_of(&mut self, sequence: &Sequence) -> Ending {
        let outcome = self.executor.run_one(sequence, Mode::DETAILED);
        outcome.ending(sequence.last_index()).clone()
    }

    /// Whether the last call ends in such a way for some other value of this argument.
    fn some_other_value(&mut self, argument: usize, is_wanted: impl Fn(&Ending) -> bool) -> bool {
        let (sequence, last) = (self.sequence, self.sequence.last_index());
        let op = &sequence[last].op;
        let position = argument + usize::from(op.has_receiver());
        (0..DRAWS).any(|_| {
            let make = |head: &mut Sequence| self.builder.argument(head, op, position);
            let other = with_input(sequence, (last, position), make);
            other.is_some_and(|other| {
                other.len() <= MOST_STATEMENTS && is_wanted(&self.ending_of(&other))
            })
        })
    }
}

/// Whether a call has got past the place where it failed.
pub(super) fn is_past(ending: &Ending, failure: &Thrown) -> bool {
    match ending {
        Ending::Returned(_) => true,
        Ending::Threw(other) => site_of(other) != site_of(failure),
        Ending::Stopped(..) | Ending::Skipped => false,
    }
}

/// The JDK gives the usual answer to one of the call's arguments, and takes another value in its place.
pub struct UsualRefusal;

impl Experiment for UsualRefusal {
    fn excuses(&self, lab: &mut Lab, fault: &Fault, thrown: &Thrown) -> bool {
        let is_usual = thrown.class == ILLEGAL_ARGUMENT
            || lab.rules.catalog.is_subclass(thrown.class, BAD_DATE);
        // Code that takes the caller's plain text for a template has forgotten to quote it.
        let is_template = thrown
            .frames
            .iter()
            .any(|frame| frame.class.starts_with("java.util.regex."));
        // A number of the caller's own has been excused before, so this is one that the code has worked out.
        let is_computed = !numbers_in(thrown).is_empty();
        if !fault.symptom.is_exception()
            || !is_usual
            || !is_from_jdk(thrown)
            || is_template
            || is_computed
        {
            return false;
        }
        // The work that follows may take more fuel than a run has.
        let is_taken = |ending: &Ending| {
            is_past(ending, thrown) || matches!(ending, Ending::Stopped(Hazard::Fuel, _))
        };
        let count = lab.sequence[lab.sequence.last_index()].arguments().len();
        (0..count).any(|argument| lab.some_other_value(argument, is_taken))
    }
}

/// The call has a second fault. With another value for an argument that the `@throws` tag does not speak
/// of, the documented exception comes; or the JDK refuses a huge number before the code can look at it.
pub struct SecondFault;

impl Experiment for SecondFault {
    fn excuses(&self, lab: &mut Lab, fault: &Fault, thrown: &Thrown) -> bool {
        let (Cause::WrongException { .. }, Some(rule)) = (&fault.cause, &fault.rule) else {
            return false;
        };
        let Claim::Throws {
            exception,
            condition,
        } = &rule.claim
        else {
            return false;
        };
        let (sequence, last) = (lab.sequence, lab.sequence.last_index());
        if overflows_in_jdk(lab.rules.catalog, sequence, thrown) {
            return true;
        }
        let rules = lab.rules;
        let is_documented = |ending: &Ending| match ending {
            Ending::Threw(refusal) => is_named(rules, refusal.class, exception),
            _ => false,
        };
        (0..sequence[last].arguments().len())
            .filter(|argument| !condition.terms().contains(&&Term::Argument(*argument)))
            .any(|argument| lab.some_other_value(argument, is_documented))
    }
}
