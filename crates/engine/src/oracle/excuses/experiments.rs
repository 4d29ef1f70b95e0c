//! Reasons that one run cannot show. Each changes an input of the shrunk sequence, and runs it again.

use model::exec::{Executor, Mode, Thrown};
use model::sequence::{Arg, Literal, Sequence};

use crate::inputs::Builder;
use crate::oracle::assess::assess;
use crate::oracle::cause::Cause;
use crate::oracle::exceptions::{OUT_OF_BOUNDS, numbers_in, site_of};
use crate::oracle::fault::{Fault, Symptom};
use crate::oracle::rulebook::Rulebook;
use crate::shrink::with_input;

/// An index that no small object has.
const FAR_OUTSIDE: i32 = 5000;
/// The index that is refused may be the caller's, or one a few bytes further.
const MOST_OFFSET: i64 = 64;
/// Longer than any block or key.
const LONG_ENOUGH: usize = 128;
const DRAWS: usize = 4;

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
    fn is_index_accident(&self, fault: &Fault, thrown: &Thrown) -> bool {
        matches!(fault.symptom, Symptom::Throws(_))
            && self.rules.catalog.is_subclass(thrown.class, OUT_OF_BOUNDS)
    }

    /// What the last call of this sequence throws.
    fn thrown_by(&mut self, sequence: &Sequence) -> Option<Thrown> {
        let outcome = self.executor.run_one(sequence, Mode::DETAILED);
        outcome.thrown(sequence.last_index()).cloned()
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
            let mut far = lab.sequence.clone();
            // Two huge numbers can overflow in a method that clamps each of them.
            for other in &mut far[last].args {
                if matches!(other, Arg::Literal(value @ Literal::Int(_)) if value.is_huge()) {
                    *other = Arg::Literal(Literal::Int(1));
                }
            }
            far[last].args[position] = Arg::Literal(Literal::Int(FAR_OUTSIDE));
            let follows =
                |number: &i64| (number.abs() - i64::from(FAR_OUTSIDE)).abs() <= MOST_OFFSET;
            if let Some(other) = lab.thrown_by(&far)
                && lab.is_index_accident(fault, &other)
                && numbers_in(&other).iter().any(follows)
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
        let last = lab.sequence.last_index();
        let overrun = numbers_in(thrown).last().copied();
        let mut longer = lab.sequence.clone();
        let mut is_overrun = false;
        for var in lab.sequence[last].vars() {
            let array = &mut longer[var];
            if !array.op.is_array() {
                continue;
            }
            // An array of texts is input to be parsed, such as a command line.
            let Some(primitive) = array.op.input(0).primitive() else {
                continue;
            };
            is_overrun |= overrun == Some(array.args.len() as i64);
            let zero = Arg::Literal(Literal::integer(primitive, 0));
            let filler = array.args.last().cloned().unwrap_or(zero);
            array.args.resize(LONG_ENOUGH.max(array.args.len()), filler);
        }
        if !is_overrun {
            return false;
        }
        match lab.thrown_by(&longer) {
            None => true,
            // A method that checks the length has accepted the shorter one.
            Some(other)
                if other.deliberate
                    && lab
                        .rules
                        .catalog
                        .is_subclass(other.class, "java.lang.RuntimeException") =>
            {
                false
            }
            Some(other) => site_of(&other) != site_of(thrown),
        }
    }
}

/// The call has a second fault: it is refused in the very same way where the `@throws` tag does not
/// apply.
pub struct SecondFault;

impl Experiment for SecondFault {
    fn excuses(&self, lab: &mut Lab, fault: &Fault, thrown: &Thrown) -> bool {
        if !matches!(fault.cause, Cause::WrongException { .. }) {
            return false;
        }
        let (sequence, last) = (lab.sequence, lab.sequence.last_index());
        let op = &sequence[last].op;
        for position in usize::from(op.has_receiver())..op.inputs.len() {
            for _ in 0..DRAWS {
                let make = |head: &mut Sequence| lab.builder.argument(head, op, position);
                let Some(other) = with_input(sequence, (last, position), make) else {
                    continue;
                };
                let assessment = assess(lab.rules, lab.executor, &other);
                let is_same = assessment.outcome.thrown(other.last_index()) == Some(thrown);
                let mut causes = assessment.faults().iter().map(|found| &found.cause);
                if is_same && !causes.any(|cause| matches!(cause, Cause::WrongException { .. })) {
                    return true;
                }
            }
        }
        false
    }
}
