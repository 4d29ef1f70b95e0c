//! Appends the observers that are known to be of use only once others have run.

use model::exec::{Content, Ending, Executor, Mode, Outcome, Taint, Value};
use model::sequence::{
    Action, Arg, Catalog, Fixture, Literal, MOST_STATEMENTS, Sequence, Statement,
};
use rustc_hash::FxHashSet;

use super::observe::{Observed, observe_object, observed, source_of};
use super::observers::unwraps;
use super::parts::Parts;
use crate::inputs::is_wait;
use crate::oracle::Rulebook;

const MOST_FILES_READ: usize = 4;
const MOST_ARGUMENTS: usize = 8;

/// Leaves room for the observers of one more object, and for the assertions.
pub const LONGEST: usize = MOST_STATEMENTS - 70;

/// The sequence with all its observers, but for those that would be stopped, since that ends the
/// sequence. They join the `banned`.
pub fn safely_observed(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    sequence: &Sequence,
    banned: &mut FxHashSet<usize>,
) -> Observed {
    let outcome = executor.run_one(sequence, Mode::BRIEF);
    let act = sequence.last_index();
    let mut after = observed(rules, sequence, &outcome, banned);
    let mut looked_into = sequence.len();
    let mut has_waited = !outcome.is_tainted(Taint::THREADS) || outcome.value(act).is_none();
    let mut parts = Parts::of(act);
    loop {
        let run = executor.run_one(&after, Mode::DETAILED);
        let stopped = run
            .steps
            .iter()
            .position(|step| matches!(step.ending, Ending::Stopped(..)));
        match stopped {
            Some(index) if index > act => {
                // Another future may well be done.
                if !is_wait(&after[index].op) {
                    banned.insert(after[index].op.id);
                }
                let is_kept =
                    |other: usize| other <= act || after[other].op.id != after[index].op.id;
                let (kept, places) = after.filtered(is_kept);
                looked_into = places[..looked_into].iter().flatten().count();
                parts.renumber(&places);
                after = kept;
                continue;
            }
            Some(_) => break,
            None => {}
        }
        let length = after.len();
        look_into(rules, &mut after, act, looked_into, &run, banned);
        if after.len() == length && !std::mem::replace(&mut has_waited, true) {
            ask_again_later(rules.catalog, &mut after, act);
        }
        if after.len() == length && !outcome.is_tainted(Taint::THREADS) {
            parts.look_further(rules, executor, &mut after, &run, banned);
        }
        if after.len() == length {
            break;
        }
        looked_into = if after[length].op.fixture() == Some(Fixture::AwaitThreads) {
            after.len()
        } else {
            length
        };
    }
    Observed::of(after, act)
}

/// Looks into the values of the observers from `first` on.
fn look_into(
    rules: &Rulebook,
    after: &mut Sequence,
    act: usize,
    first: usize,
    run: &Outcome,
    banned: &FxHashSet<usize>,
) {
    let catalog = rules.catalog;
    for index in first..after.len() {
        let Statement { op, args, .. } = after[index].clone();
        match (&op.action, run.value(index)) {
            _ if after.len() > LONGEST => return,
            (Action::Calls(call), Some(Value::Literal(Literal::Int(1..)))) => {
                let positions = 0..call.member.parameters.len().min(MOST_ARGUMENTS);
                for argument in positions
                    .filter_map(|position| catalog.argument(op.inputs[0], call.member, position))
                {
                    after.attempt(&argument, args.clone());
                }
            }
            (Action::Fixture(Fixture::NamesIn), Some(Value::Object(object))) => {
                let Content::Elements(names) = &object.content else {
                    continue;
                };
                for name in names.iter().take(MOST_FILES_READ) {
                    if let Value::Literal(name) = name {
                        after.attempt(
                            &catalog.fixture(Fixture::ReadFile),
                            [args[0].clone(), Arg::Literal(name.clone())],
                        );
                    }
                }
            }
            (action, Some(Value::Object(object)))
                if object.content == Content::Opaque && !op.output.is_plain() =>
            {
                let is_of_result = unwraps(&op)
                    && after[source_of(after, act, index)].vars().next() == Some(act)
                    && args[0]
                        .var()
                        .is_some_and(|var| !unwraps(&after[var].op) || var == act);
                let var = object.twin.unwrap_or(index);
                let is_observed = after[act + 1..]
                    .iter()
                    .any(|observer| observer.vars().next() == Some(var));
                if (is_of_result || matches!(action, Action::Argument(..)))
                    && !is_observed
                    && !after[var].op.is_mock()
                {
                    observe_object(rules, after, act, var, run, banned);
                }
            }
            _ => {}
        }
    }
}

/// Waits for the other threads, and repeats the observers that a test could poll.
fn ask_again_later(catalog: &Catalog, after: &mut Sequence, act: usize) {
    let can_be_polled = |observer: &&Statement| {
        let is_told = observer.op.output.is_plain()
            || catalog.is_any(observer.op.output, &["java.lang.Enum"]);
        is_told
            && observer.op.member().is_some()
            && observer.op.only_reads()
            && observer.vars().all(|var| var <= act)
    };
    let again: Vec<Statement> = after[act + 1..]
        .iter()
        .filter(can_be_polled)
        .cloned()
        .collect();
    if !again.is_empty() && after.len() + again.len() < LONGEST {
        after.attempt(&catalog.fixture(Fixture::AwaitThreads), []);
        after.extend(again);
    }
}
