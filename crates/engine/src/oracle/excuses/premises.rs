//! Experiments for what a caller is known to owe, though no comment says so.

use java::api::Primitive;
use model::exec::{Ending, Thrown, Value};
use model::sequence::{Arg, Literal, MOST_STATEMENTS, Op, Sequence, Statement};
use rules::lexicon::names::guards;

use super::experiments::{Experiment, Lab};
use crate::oracle::fault::{Fault, Symptom};

/// The call asks for something that the object's own `has…` method says is not there: `nextToken()`
/// when `hasNext()` is false.
pub struct PastTheEnd;

impl Experiment for PastTheEnd {
    fn excuses(&self, lab: &mut Lab, fault: &Fault, _thrown: &Thrown) -> bool {
        let (sequence, last) = (lab.sequence, lab.sequence.last_index());
        let (Symptom::Throws(_), Some(object)) = (fault.symptom, sequence[last].receiver()) else {
            return false;
        };
        let is_guard = |op: &&Op| {
            op.parameters().is_empty()
                && op.output.primitive() == Some(Primitive::Boolean)
                && guards(op.name(), sequence[last].op.name())
        };
        let methods = lab.rules.catalog.methods(sequence[object].op.output);
        methods.iter().filter(is_guard).any(|guard| {
            let mut asking = sequence.through(last - 1);
            asking.add(guard, [Arg::Var(object)]);
            let no = Value::Literal(Literal::Boolean(false));
            matches!(lab.ending_of(&asking), Ending::Returned(answer) if answer == no)
        })
    }
}

/// An iterator is asked about its current element before it has one.
pub struct BeforeTheStart;

impl Experiment for BeforeTheStart {
    fn excuses(&self, lab: &mut Lab, fault: &Fault, _thrown: &Thrown) -> bool {
        let (sequence, last) = (lab.sequence, lab.sequence.last_index());
        let (Symptom::Throws(_), Some(object)) = (fault.symptom, sequence[last].receiver()) else {
            return false;
        };
        let moves = |call: &Statement| {
            call.receiver() == Some(object) && ["next", "hasNext"].contains(&call.op.name())
        };
        lab.rules
            .catalog
            .is_any(sequence[object].op.output, &["java.util.Iterator"])
            && sequence[object].receiver().is_some()
            && sequence[last].op.member().is_some_and(|member| {
                let mut declarations = lab.rules.declarations(fault.class, member).into_iter();
                declarations.all(|declared| lab.rules.is_examined(declared.owner))
            })
            && !sequence.iter().any(moves)
    }
}

/// The library has worked one argument out from a value, and the call goes through with that value in
/// the place of another argument: a patch, and the text that it was made from.
pub struct MismatchedArguments;

impl Experiment for MismatchedArguments {
    fn excuses(&self, lab: &mut Lab, fault: &Fault, thrown: &Thrown) -> bool {
        lab.is_index_accident(fault, thrown)
            && matched(lab).iter().any(|matched| {
                matched.len() <= MOST_STATEMENTS
                    && matches!(lab.ending_of(matched), Ending::Returned(_))
            })
    }
}

/// The sequence with each such value in each place where it fits.
fn matched(lab: &Lab) -> Vec<Sequence> {
    let (sequence, last) = (lab.sequence, lab.sequence.last_index());
    let call = &sequence[last];
    let is_derived = |var: &usize| {
        let maker = &sequence[*var];
        lab.rules.examined_member(maker).is_some() && !maker.op.is_constructor()
    };
    let mut found = Vec::new();
    for derived in call.arguments().iter().filter_map(Arg::var) {
        if !is_derived(&derived) {
            continue;
        }
        for source in sequence[derived].arguments().iter().filter_map(Arg::var) {
            for position in usize::from(call.op.has_receiver())..call.args.len() {
                let (ty, wanted) = (sequence[source].op.output, call.op.input(position));
                if call.args[position] != Arg::Var(derived)
                    && lab.rules.catalog.is_assignable(ty, wanted)
                {
                    let mut edited = sequence.clone();
                    edited[last].args[position] = Arg::Var(source);
                    found.push(edited);
                }
            }
        }
    }
    found
}
