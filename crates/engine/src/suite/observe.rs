//! Appends to a test every observer that might tell something about its last call.

use java::api::Type;
use model::exec::Outcome;
use model::sequence::{Arg, Fixture, MOST_STATEMENTS, Op, Sequence};
use rustc_hash::FxHashSet;

use super::observers::{MOST_OBSERVERS, lookups, observers_of, static_observers};
use crate::inputs::consume;
use crate::oracle::Rulebook;

const MOST_OBJECTS: usize = 4;

/// The JDK's classes whose `toString` is their value, and is specified.
const TELLING_TEXT: &[&str] = &[
    "java.lang.CharSequence",
    "java.lang.Number",
    "java.util.AbstractCollection",
    "java.util.AbstractMap",
    "java.util.Map$Entry",
    "java.util.Optional",
    "java.util.Locale",
    "java.util.UUID",
    "java.util.BitSet",
    "java.io.StringWriter",
    "java.io.ByteArrayOutputStream",
    "java.net.URI",
    "java.net.URL",
    "java.net.InetAddress",
    "java.nio.charset.Charset",
];

/// What is written to these is a call's result, however far from it they are.
const SINKS: &[&str] = &[
    "java.io.ByteArrayOutputStream",
    "java.io.CharArrayWriter",
    "java.io.StringWriter",
    "java.lang.StringBuffer",
    "java.lang.StringBuilder",
];

pub fn is_sink(run: &Outcome, var: usize) -> bool {
    run.object(var)
        .is_some_and(|object| SINKS.contains(&object.class.as_str()))
}

pub struct Observed {
    /// The test's own statements, and then the observers.
    pub after: Sequence,
    /// The same without the last call, and without the observers of its result.
    pub before: Sequence,
    /// For each statement of `after`, its counterpart in `before`.
    pub counterparts: Vec<Option<usize>>,
}

impl Observed {
    pub fn of(after: Sequence, act: usize) -> Self {
        let (before, counterparts) = after.filtered(|index| index != act);
        Self {
            after,
            before,
            counterparts,
        }
    }
}

/// The first of the observers that lead to this one.
pub fn source_of(after: &Sequence, act: usize, index: usize) -> usize {
    match after[index].vars().next() {
        Some(input) if input > act => source_of(after, act, input),
        _ => index,
    }
}

/// The sequence with observers. `banned` holds those that have been stopped for a hazard.
pub fn observed(
    rules: &Rulebook,
    sequence: &Sequence,
    outcome: &Outcome,
    banned: &FxHashSet<usize>,
) -> Sequence {
    let (catalog, act) = (rules.catalog, sequence.last_index());
    let mut after = sequence.clone();
    if outcome.value(act).is_none() {
        return after;
    }
    for var in objects_of_interest(sequence, outcome) {
        observe_object(rules, &mut after, act, var, outcome, banned);
    }
    for (var, ty) in sequence.objects() {
        if sequence[var].op.is_mock() {
            let mut called = rules.called_on(ty).to_vec();
            // Where there are too many, those count most that are handed something.
            called.sort_by_key(|member| member.parameters.is_empty() && !member.result.is_void());
            for op in called
                .iter()
                .filter_map(|member| catalog.calls(ty, member, 0))
                .take(MOST_OBSERVERS)
            {
                after.attempt(&op, [Arg::Var(var)]);
            }
        } else if sequence[var].op.fixture() == Some(Fixture::NewFolder) && catalog.has_fixtures() {
            after.attempt(&catalog.fixture(Fixture::NamesIn), [Arg::Var(var)]);
        }
    }
    if sequence
        .iter()
        .any(|statement| statement.op.fixture() == Some(Fixture::RestoreLater))
    {
        for op in static_observers(catalog, &sequence[act].op)
            .filter(|op| !banned.contains(&op.id))
            .take(MOST_OBSERVERS)
        {
            after.attempt(&op, []);
        }
    }
    after.truncate(MOST_STATEMENTS.max(sequence.len()));
    after
}

/// Appends the observers of one variable, which the run has a value for.
pub fn observe_object(
    rules: &Rulebook,
    after: &mut Sequence,
    act: usize,
    var: usize,
    run: &Outcome,
    banned: &FxHashSet<usize>,
) {
    let has_telling_text = run.object(var).is_some_and(|object| {
        rules.is_examined(object.class)
            || object.class.starts_with("java.time.")
            || TELLING_TEXT
                .iter()
                .any(|class| rules.catalog.is_subclass(object.class, class))
    });
    let mut observers = observers_of(rules, after[var].op.output, &given_objects(after, act));
    let is_printed = after[var].op.fixture() == Some(Fixture::CaptureOutput);
    observers.retain(|op| !is_printed || op.name() == "toString");
    // Asking again what the last call has just asked tells nothing.
    let is_act = |op: &Op| op.id == after[act].op.id && after[act].receiver() == Some(var);
    observers.retain(|op| {
        !banned.contains(&op.id) && !is_act(op) && (has_telling_text || op.name() != "toString")
    });
    if var <= act {
        for (op, args) in lookups(rules, &after.through(act), var) {
            if !banned.contains(&op.id) {
                after.attempt(&op, args);
            }
        }
    }
    for op in observers.iter().take(MOST_OBSERVERS) {
        after.attempt(op, [Arg::Var(var)]);
    }
    let length = after.len();
    if var == act {
        consume(rules.catalog, after, var);
    }
    if after[length..]
        .iter()
        .any(|statement| banned.contains(&statement.op.id))
    {
        after.truncate(length);
    }
    for statement in &mut after[length..] {
        statement.may_throw = true;
    }
}

/// The types of the objects that the test hands to calls of its own, and that a getter may give back.
fn given_objects(sequence: &Sequence, act: usize) -> Vec<Type> {
    let arguments = sequence[..=act].iter().flat_map(|call| call.arguments());
    let given = arguments.filter_map(Arg::var);
    given.map(|var| sequence[var].op.output).collect()
}

/// The result, and whatever the call can have changed: its inputs, and what those were made from.
pub fn objects_of_interest(sequence: &Sequence, outcome: &Outcome) -> Vec<usize> {
    let act = sequence.last_index();
    let mut vars = vec![act];
    let has_arguments = sequence[act]
        .arguments()
        .iter()
        .any(|arg| arg.var().is_some());
    if !sequence[act].op.only_reads() || has_arguments {
        vars.extend(sequence[act].vars());
    }
    let mut next = 1;
    while next < vars.len() {
        for input in sequence[vars[next]].vars() {
            if !vars.contains(&input) {
                vars.push(input);
            }
        }
        next += 1;
    }
    let sinks: Vec<usize> = (0..act).filter(|var| is_sink(outcome, *var)).collect();
    vars.splice(vars.len().min(2)..vars.len().min(2), sinks);
    let mut seen = FxHashSet::default();
    vars.retain(|var| {
        let made = &sequence[outcome.identity(*var)].op;
        outcome.object(*var).is_some()
            && !sequence[*var].op.output.is_plain()
            && !made.is_mock()
            && !made.output.is(model::sequence::PATH)
            && seen.insert(outcome.identity(*var))
    });
    vars.iter()
        .map(|var| {
            if sequence[outcome.identity(*var)].op.output == sequence[*var].op.output {
                outcome.identity(*var)
            } else {
                *var
            }
        })
        .take(MOST_OBJECTS)
        .collect()
}

#[cfg(test)]
mod tests {
    use model::exec::{Executor, Mode};

    use super::*;
    use crate::testing::{Subject, sequence};

    #[test]
    fn an_object_that_many_paths_lead_to_is_visited_once() {
        let node = "class Node { Node(); Node join(Node); }";
        Subject::new(&[node], |call| call.makes("p.Node")).with_parts(|parts| {
            let joins: String = (0..50)
                .map(|at| format!("Node n{} = n{at}.join(n{at}); ", at + 1))
                .collect();
            let calls = sequence(
                parts.rules.catalog,
                &format!("Node n0 = new Node(); {joins}"),
            );
            let run = parts.executor.run_one(&calls, Mode::BRIEF);
            assert_eq!(objects_of_interest(&calls, &run), [50, 49, 48, 47]);
        });
    }
}
