//! Reasons that one run cannot show. Each changes an input of the shrunk sequence, and runs it again.

use model::exec::{Ending, Executor, Hazard, Mode, Thrown};
use model::sequence::{Arg, Literal, MOST_STATEMENTS, Sequence};

use rules::spec::{Claim, Term};

use super::arguments::{BAD_DATE, ILLEGAL_ARGUMENT, overflows_in_jdk};
use crate::inputs::Builder;

use crate::oracle::cause::Cause;
use crate::oracle::exceptions::{
    NULL_POINTER, OUT_OF_BOUNDS, is_from_jdk, is_named, numbers_in, site_of,
};
use crate::oracle::fault::{Fault, Symptom};
use crate::oracle::rulebook::Rulebook;
use crate::shrink::with_input;

/// An index that no small object has.
const FAR_OUTSIDE: i32 = 5000;
/// The index that is refused may be the caller's, or one a few bytes further.
const MOST_OFFSET: i64 = 64;
/// Longer than any block or key.
const LONG_ENOUGH: usize = 128;
const DRAWS: usize = 10;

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

    /// What the last call throws with this index in the place of the given one.
    fn thrown_for_index(&mut self, position: usize, index: i32) -> Option<Thrown> {
        let mut edited = self.sequence.clone();
        let args = &mut edited.last_mut()?.args;
        // Two huge numbers can overflow in a method that clamps each of them.
        for other in args.iter_mut() {
            if matches!(other, Arg::Literal(value @ Literal::Int(_)) if value.is_huge()) {
                *other = Arg::Literal(Literal::Int(1));
            }
        }
        args[position] = Arg::Literal(Literal::Int(index));
        match self.ending_of(&edited) {
            Ending::Threw(thrown) => Some(*thrown),
            _ => None,
        }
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

/// The index that is refused is the caller's own, and the method lets any index through unchecked.
/// One that clamps or refuses others has promised more.
pub struct CallersIndex;

impl Experiment for CallersIndex {
    fn excuses(&self, lab: &mut Lab, fault: &Fault, thrown: &Thrown) -> bool {
        if !lab.is_index_accident(fault, thrown) {
            return false;
        }
        let last = lab.sequence.last_index();
        let numbers = numbers_in(thrown);
        for (position, arg) in lab.sequence[last].args.iter().enumerate() {
            let Arg::Literal(Literal::Int(given)) = arg else {
                continue;
            };
            // An index that is in range, and fails all the same, is off by one.
            let given = i64::from(*given);
            if given >= 0 && numbers.last().is_some_and(|length| given < *length) {
                continue;
            }
            // Code seldom works out such a number by chance, as it does -1.
            if given < -1 && numbers.first() == Some(&given) {
                return true;
            }
            let follows =
                |number: &i64| (number.abs() - i64::from(FAR_OUTSIDE)).abs() <= MOST_OFFSET;
            if let Some(far) = lab.thrown_for_index(position, FAR_OUTSIDE)
                && lab.is_index_accident(fault, &far)
                && numbers_in(&far).iter().any(follows)
                && lab
                    .thrown_for_index(position, i32::MAX)
                    .is_none_or(|farthest| !farthest.deliberate)
            {
                return true;
            }
        }
        false
    }
}

/// The call runs over the end of an array that the caller has passed, and not of a longer one.
pub struct ShortArray;

impl Experiment for ShortArray {
    fn excuses(&self, lab: &mut Lab, fault: &Fault, thrown: &Thrown) -> bool {
        if !lab.is_index_accident(fault, thrown) {
            return false;
        }
        let sequence = lab.sequence;
        // An array of texts is input to be parsed, such as a command line.
        let is_plain_array = |var: &usize| {
            let op = &sequence[*var].op;
            let is_own = |class| lab.rules.is_examined(class);
            op.is_array()
                && (op.input(0).primitive().is_some()
                    || op.input(0).class_name().is_some_and(is_own))
        };
        let arrays: Vec<usize> = sequence[sequence.last_index()]
            .vars()
            .filter(is_plain_array)
            .collect();
        let overrun = numbers_in(thrown).last().copied();
        if !arrays
            .iter()
            .any(|var| overrun == Some(sequence[*var].args.len() as i64))
        {
            return false;
        }
        // Code that takes two elements at a time may fail for any odd length.
        [LONG_ENOUGH, LONG_ENOUGH + 1].into_iter().all(|length| {
            match lab.ending_of(&lengthened(sequence, &arrays, length)) {
                // A method that checks the length has accepted the shorter one.
                Ending::Threw(other)
                    if other.deliberate
                        && lab
                            .rules
                            .catalog
                            .is_subclass(other.class, "java.lang.RuntimeException") =>
                {
                    false
                }
                // An empty array of objects has been filled with nulls.
                Ending::Threw(other) if other.class == NULL_POINTER => true,
                ending => is_past(&ending, thrown),
            }
        })
    }
}

fn lengthened(sequence: &Sequence, arrays: &[usize], length: usize) -> Sequence {
    let mut longer = sequence.clone();
    for var in arrays {
        let array = &mut longer[*var];
        let primitive = array.op.input(0).primitive();
        let plain = primitive.map_or(Literal::Null, |primitive| Literal::integer(primitive, 1));
        let filler = array.args.last().cloned().unwrap_or(Arg::Literal(plain));
        array.args.resize(length.max(array.args.len()), filler);
    }
    longer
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
        let is_documented = |ending: &Ending| matches!(ending, Ending::Threw(refusal) if is_named(rules, refusal.class, exception));
        (0..sequence[last].arguments().len())
            .filter(|argument| !condition.terms().contains(&&Term::Argument(*argument)))
            .any(|argument| lab.some_other_value(argument, is_documented))
    }
}
