//! Experiments for an index or an array of the caller's own that does not fit.

use java::api::{Primitive, Type};
use model::exec::{Ending, Mode, Outcome, Thrown, Value};
use model::sequence::{Arg, Literal, Op, Sequence};
use rules::lexicon::emptiness::has_case_for_nothing;
use rules::spec::Kind;

use super::experiments::{Experiment, Lab, is_past};
use crate::edit::with_input;
use crate::oracle::exceptions::{BUFFER_UNDERFLOW, NULL_POINTER, OUT_OF_BOUNDS, numbers_in};
use crate::oracle::fault::{Fault, Symptom};

/// An index that no small object has.
const FAR_OUTSIDE: i32 = 5000;
/// A number up to this may be a fixed offset or a remainder, whatever the caller's index is.
const MOST_OFFSET: u64 = 64;
/// Longer than any block or key.
const LONG_ENOUGH: usize = 128;
/// So many getters of an object are asked for its size.
const MOST_SIZES: usize = 16;

/// A statement, and a position among its inputs.
type Place = (usize, usize);

/// The index that is refused is the caller's own, and the method lets any index through unchecked.
/// One that clamps or refuses others has promised more.
pub struct CallersIndex;

impl Experiment for CallersIndex {
    fn excuses(&self, lab: &mut Lab, fault: &Fault, thrown: &Thrown) -> bool {
        let (sequence, last) = (lab.sequence, lab.sequence.last_index());
        let mut calls = Vec::new();
        if lab.is_index_accident(fault, thrown) {
            calls.push(last);
            calls.extend(
                sequence[last]
                    .vars()
                    .filter(|var| sequence[*var].op.is_array()),
            );
        }
        // A view takes its index when it is made, and fails when it is used.
        if let Some(view) = sequence[last].receiver()
            && sequence[view].receiver().is_some()
            && lab.rules.catalog.is_subclass(thrown.class, OUT_OF_BOUNDS)
        {
            calls.push(view);
        }
        sequence
            .literals()
            .any(|(index, position, literal)| match literal {
                Literal::Int(given) if calls.contains(&index) => {
                    lab.is_callers_index((index, position), *given, thrown)
                }
                _ => false,
            })
    }
}

impl Lab<'_, '_> {
    fn is_callers_index(&mut self, place: Place, given: i32, thrown: &Thrown) -> bool {
        let numbers = numbers_in(thrown);
        // Code seldom works out such a number by chance, as it does -1.
        if given < -1 && numbers.first() == Some(&given.into()) {
            return true;
        }
        // An index that is in range, and fails all the same, is off by one.
        let seems_in_range = given >= 0
            && numbers
                .last()
                .is_some_and(|length| i64::from(given) < *length);
        if seems_in_range && !self.is_past_own_size(place, given) {
            return false;
        }
        let far = if given < -1 {
            -FAR_OUTSIDE
        } else {
            FAR_OUTSIDE
        };
        let (near, further) = (
            self.refused_for(place, far),
            self.refused_for(place, 2 * far),
        );
        // The code may scale the index, as a set of bits does to find the word.
        let follows = |(near, further): (&i64, &i64)| {
            near.unsigned_abs() > MOST_OFFSET
                && further.unsigned_abs() / 3 >= near.unsigned_abs() / 2
        };
        let is_refused = |ending| match ending {
            Ending::Threw(other) => other.deliberate && !thrown.deliberate,
            _ => false,
        };
        near.iter().zip(&further).any(follows)
            && !is_refused(self.ending_for_index(place, i32::MAX))
    }

    /// The numbers in the index exception that this index brings, if any.
    fn refused_for(&mut self, place: Place, index: i32) -> Vec<i64> {
        match self.ending_for_index(place, index) {
            Ending::Threw(thrown)
                if self.rules.catalog.is_subclass(thrown.class, OUT_OF_BOUNDS) =>
            {
                numbers_in(&thrown)
            }
            _ => Vec::new(),
        }
    }

    /// Whether the object tells a size, the index is not below that, and the last one below works.
    /// The length in a message is that of some array inside, which may be larger.
    fn is_past_own_size(&mut self, place: Place, given: i32) -> bool {
        let Some(object) = self.sequence[place.0].receiver() else {
            return false;
        };
        let mut asking = self.sequence.through(place.0 - 1);
        let is_size = |op: &&Op| {
            op.inputs.len() == 1
                && op.output == Type::from(Primitive::Int)
                && op.only_reads()
                && op.name() != "hashCode"
        };
        let methods = self.rules.catalog.methods(asking[object].op.output);
        for size in methods.iter().filter(is_size).take(MOST_SIZES) {
            asking.attempt(size, [Arg::Var(object)]);
        }
        let outcome = self.executor.run_one(&asking, Mode::BRIEF);
        (place.0..asking.len()).any(|index| match outcome.value(index) {
            Some(Value::Literal(Literal::Int(size))) if (1..=given).contains(size) => {
                matches!(self.ending_for_index(place, size - 1), Ending::Returned(_))
            }
            _ => false,
        })
    }

    /// How the last call ends with this index in the place of the given one.
    fn ending_for_index(&mut self, (statement, position): Place, index: i32) -> Ending {
        let mut edited = self.sequence.clone();
        let args = &mut edited[statement].args;
        // Two huge numbers can overflow in a method that clamps each of them.
        for other in args.iter_mut() {
            if matches!(other, Arg::Literal(value @ Literal::Int(_)) if value.is_huge()) {
                *other = Arg::Literal(Literal::Int(1));
            }
        }
        args[position] = Arg::Literal(Literal::Int(index));
        self.ending_of(&edited)
    }
}

/// The call runs over the end of an array that the caller has passed, and not of a longer one.
pub struct ShortArray;

impl Experiment for ShortArray {
    fn excuses(&self, lab: &mut Lab, fault: &Fault, thrown: &Thrown) -> bool {
        let underflows =
            matches!(fault.symptom, Symptom::Throws(class) if class == BUFFER_UNDERFLOW);
        if !lab.is_index_accident(fault, thrown) && !underflows {
            return false;
        }
        let (sequence, last) = (lab.sequence, lab.sequence.last_index());
        // An array of texts is input to be parsed, such as a command line.
        let is_plain = |element: Type| {
            element.primitive().is_some()
                || element.component().is_some()
                || lab.rules.is_examined_type(element)
        };
        let is_plain_array =
            |var: &usize| sequence[*var].op.output.component().is_some_and(is_plain);
        let arrays: Vec<usize> = sequence[last].vars().filter(is_plain_array).collect();
        if underflows {
            return !arrays.is_empty();
        }
        let outcome = lab.executor.run_one(sequence, Mode::BRIEF);
        let overrun = numbers_in(thrown)
            .last()
            .and_then(|length| usize::try_from(*length).ok());
        let is_overrun = |var: &usize| {
            outcome
                .object(*var)
                .is_some_and(|array| overrun.is_some() && array.length == overrun)
        };
        if !arrays.iter().any(is_overrun)
            || (overrun == Some(0) && provides_for_nothing(lab, &outcome))
        {
            return false;
        }
        let catalog = lab.rules.catalog;
        let is_unchecked =
            |other: &Thrown| catalog.is_subclass(other.class, "java.lang.RuntimeException");
        // Code that takes two elements at a time may fail for any odd length.
        [LONG_ENOUGH, LONG_ENOUGH + 1].into_iter().all(|length| {
            match lengthened(lab, &arrays, length).map(|longer| lab.ending_of(&longer)) {
                // A method that checks the length has accepted the shorter one.
                Some(Ending::Threw(other)) if other.deliberate && is_unchecked(&other) => false,
                // An empty array of objects has been filled with nulls.
                Some(Ending::Threw(other)) if other.class == NULL_POINTER => true,
                ending => ending.is_some_and(|ending| is_past(&ending, thrown)),
            }
        })
    }
}

/// Whether the comment of the last call says what it gives for no elements. No array is too short
/// then for being empty.
fn provides_for_nothing(lab: &Lab, outcome: &Outcome) -> bool {
    let (sequence, last) = (lab.sequence, lab.sequence.last_index());
    let member = sequence[last].op.member();
    let purpose = member.and_then(|member| lab.rules.purpose_of(member));
    let rules = lab.rules.of_statement(sequence, outcome, last);
    let promises = rules
        .iter()
        .filter(|bound| bound.is_promise && bound.rule.claim.kind() == Kind::Promises);
    let mut sentences = promises.map(|bound| &bound.rule.sentence).chain(&purpose);
    sentences.any(|sentence| has_case_for_nothing(sentence))
}

/// An array that is not spelled out is replaced by one that is.
fn lengthened(lab: &Lab, arrays: &[usize], length: usize) -> Option<Sequence> {
    let (original, mut longer) = (lab.sequence, lab.sequence.clone());
    for (position, arg) in original[original.last_index()].args.iter().enumerate() {
        if arg.var().is_none_or(|var| !arrays.contains(&var)) {
            continue;
        }
        let last = longer.last_index();
        let var = longer[last].args[position].var()?;
        let element = longer[var].op.output.component()?;
        let plain = element
            .primitive()
            .map_or(Literal::Null, |kind| Literal::integer(kind, 1));
        let array = &mut longer[var];
        if array.op.is_array() {
            let filler = array.args.last().cloned().unwrap_or(Arg::Literal(plain));
            array.args.resize(length.max(array.args.len()), filler);
        } else {
            let (op, filled) = (
                lab.rules.catalog.array(element),
                vec![Arg::Literal(plain); length],
            );
            longer = with_input(&longer, (last, position), |head| {
                Some(Arg::Var(head.add(&op, filled)))
            })?;
        }
    }
    Some(longer)
}
