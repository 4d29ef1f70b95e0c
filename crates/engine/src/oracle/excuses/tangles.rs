//! Failures that come from the way in which the test has wired its objects together.

use java::api::{MemberKind, Name, Type};
use model::exec::Thrown;
use model::sequence::{Arg, Sequence, Statement};
use rules::lexicon::names::ENDLESS_SOURCES;

use super::Excuse;
use crate::oracle::case::Case;
use crate::oracle::exceptions::STACK_OVERFLOW;

const HOLDERS: &[&str] = &["java.lang.Iterable", "java.util.Map", "java.util.Map$Entry"];
/// Reading one of these uses it up.
const CURSORS: &[&str] = &[
    "java.util.Iterator",
    "java.util.Enumeration",
    "java.util.Spliterator",
    "java.util.stream.BaseStream",
];

fn is_cursor(case: &Case, var: usize) -> bool {
    case.rules
        .catalog
        .is_any(case.sequence[var].op.output, CURSORS)
}

fn is_container(case: &Case, var: usize) -> bool {
    case.rules
        .catalog
        .is_any(case.sequence[var].op.output, HOLDERS)
        || is_cursor(case, var)
}

/// A call hands an object something that the object is already entangled with.
pub struct Cycle;

impl Excuse for Cycle {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        thrown.class == STACK_OVERFLOW && self.covers_silent_failure(case)
    }

    fn covers_silent_failure(&self, case: &Case) -> bool {
        (0..case.sequence.len()).any(|index| closes_cycle(case, index))
    }
}

fn closes_cycle(case: &Case, index: usize) -> bool {
    let statement = &case.sequence[index];
    let can_hold = |var: &usize| {
        let component = case.sequence[*var].op.output.component();
        case.outcome.object(*var).is_some() && component.is_none_or(Type::is_reference)
    };
    let vars: Vec<usize> = statement.vars().filter(can_hold).collect();
    if statement.op.only_reads() && !vars.iter().any(|var| is_cursor(case, *var)) {
        return false;
    }
    let groups = case.sequence.groups(index);
    (0..vars.len()).any(|position| {
        vars[..position]
            .iter()
            .any(|other| groups[*other] == groups[vars[position]])
    })
}

/// An earlier call has made an object a part of itself, such as a node its own child.
pub struct InsideItself;

impl Excuse for InsideItself {
    fn covers(&self, case: &Case, _thrown: &Thrown) -> bool {
        let is_stored_in_itself = |statement: &Statement| {
            let identity = |var| case.outcome.identity(var);
            let mut arguments = statement
                .arguments()
                .iter()
                .filter_map(Arg::var)
                .map(identity);
            let receiver = statement.receiver().map(identity);
            !statement.op.only_reads()
                && arguments.any(|argument| Some(argument) == receiver)
                && statement
                    .op
                    .member()
                    .is_some_and(|member| links_its_like(case, member.owner))
        };
        case.sequence[..case.sequence.last_index()]
            .iter()
            .any(is_stored_in_itself)
    }
}

/// Whether objects of the class have a field for another one.
fn links_its_like(case: &Case, class: Name) -> bool {
    case.rules.declared_by(class).any(|member| {
        member.kind == MemberKind::Field
            && !member.is_static
            && member.erased_result.is(&member.owner)
    })
}

/// The test has made a stream or an iterator without end.
pub struct EndlessSource;

impl Excuse for EndlessSource {
    fn covers(&self, _case: &Case, _thrown: &Thrown) -> bool {
        false
    }

    fn covers_silent_failure(&self, case: &Case) -> bool {
        let is_endless = |var: usize| {
            is_container(case, var) && ENDLESS_SOURCES.contains(&case.sequence[var].op.name())
        };
        (0..case.sequence.last_index()).any(is_endless)
    }
}

/// The test holds both a collection and something that walks through it.
pub struct ConcurrentChange;

impl Excuse for ConcurrentChange {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        thrown.class == "java.util.ConcurrentModificationException"
            && case.sequence.objects().count() > 1
    }
}

/// The object passes its calls on to a stream of the JDK that the test has made, and has closed. What
/// a closed stream answers is not the subject's doing.
pub struct ClosedDelegate;

impl Excuse for ClosedDelegate {
    fn covers(&self, _case: &Case, _thrown: &Thrown) -> bool {
        false
    }

    fn covers_silent_failure(&self, case: &Case) -> bool {
        let (sequence, last) = (case.sequence, case.sequence.last_index());
        let Some(wrapper) = sequence[last].receiver() else {
            return false;
        };
        let is_jdk_stream = |var: &usize| {
            let ty = sequence[*var].op.output;

            case.rules.catalog.is_any(ty, &["java.io.Closeable"])
                && !case.rules.is_examined_type(ty)
        };
        let is_closed = |object: usize| {
            let mut earlier = sequence[..last].iter();
            earlier.any(|call| call.op.name() == "close" && call.receiver() == Some(object))
        };
        let mut streams = sequence[wrapper].vars().filter(is_jdk_stream);
        streams.any(|stream| is_closed(stream) || is_closed(wrapper))
    }
}

/// The test changes a container after it has lent it to, or taken a view of it for, the failing
/// object.
pub struct ChangeBehindView;

impl Excuse for ChangeBehindView {
    fn covers(&self, case: &Case, _thrown: &Thrown) -> bool {
        self.covers_silent_failure(case)
    }

    fn covers_silent_failure(&self, case: &Case) -> bool {
        let inputs = case.sequence[case.sequence.last_index()].vars();
        inputs
            .map(|var| case.outcome.identity(var))
            .any(|holder| is_changed_behind(case, holder))
    }
}

fn is_changed_behind(case: &Case, holder: usize) -> bool {
    let (sequence, last) = (case.sequence, case.sequence.last_index());
    let holds_elements =
        |var: usize| is_container(case, var) || sequence[var].op.output.component().is_some();
    let calls_on_holder = sequence[holder..last]
        .iter()
        .filter(|statement| statement.receiver() == Some(holder));
    let handed = calls_on_holder
        .flat_map(Statement::arguments)
        .filter_map(Arg::var);
    let sources: Vec<usize> = sequence[holder]
        .vars()
        .chain(handed)
        .filter(|var| holds_elements(*var))
        .collect();
    if sources.is_empty() {
        return false;
    }
    let groups = sequence.groups(sequence.len());
    let changes_a_source = |statement: &Statement| {
        let Some(target) = statement.receiver().or(statement.vars().next()) else {
            return false;
        };
        let target = case.outcome.identity(target);
        let is_related = holds_elements(target) && groups[target] == groups[holder];
        !statement.op.only_reads() && is_related && !derives_from(sequence, target, holder)
    };
    let is_shared_cursor = |source: &usize| {
        let uses = sequence.passed_vars().filter(|var| var == source);
        is_cursor(case, *source) && uses.count() > 1
    };
    sequence[holder + 1..last].iter().any(changes_a_source) || sources.iter().any(is_shared_cursor)
}

fn derives_from(sequence: &Sequence, var: usize, source: usize) -> bool {
    var == source
        || sequence[var]
            .receiver()
            .is_some_and(|receiver| derives_from(sequence, receiver, source))
}
