//! `gen --trace`: the recorded calls that bear on one subject, as sequences for its search to start from.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::api::{Name, is_within};
use crate::error::Result;
use crate::exec::{Ending, Executor, Hazard, Mode};
use crate::project::{BuildKind, Module, Setup};
use crate::sequence::{Arg, Catalog, Literal, Sequence};
use crate::trace::{Call, History, Operations, Reach, Restorer, Trace, Value};

const MOST_CALLS: usize = 400;
/// A text that the search cannot afford is halved so many times.
const MOST_HALVINGS: usize = 6;

/// Where the current folder is no Maven or Gradle project, the code is that of the recorded run.
pub fn outside_a_build(setup: Setup, trace: &Trace) -> Result<Setup> {
    match setup.project.as_deref().and_then(BuildKind::of) {
        Some(_) => Ok(setup),
        None => super::completed(&Setup { project: None, ..setup }, trace),
    }
}

/// The names of the recorded classes that can be searched.
pub fn subjects_of(trace: &Trace, module: &Module) -> Vec<String> {
    let classes = module.worth_testing(super::recorded_classes(trace, module).into_iter());
    classes.iter().map(|class| class.name.to_string()).collect()
}

/// The calls into the subject, and the calls that they are inside of, which may be the only way to it.
pub fn seeds(history: &History, subject: Name, catalog: &Catalog, executor: &mut dyn Executor) -> Vec<Sequence> {
    let is_subjects = |call: &Call| {
        let receiver = call.receiver.as_ref().and_then(Value::ty).and_then(|ty| ty.class_name());
        receiver.into_iter().chain([call.owner]).any(|class| is_within(&class, &subject))
    };
    let own = (0..history.calls.len()).filter(|call| is_subjects(&history.calls[*call]));
    let targets: BTreeSet<usize> = own.flat_map(|call| history.around(call).chain([call])).collect();
    let mut targets: Vec<usize> = targets.into_iter().filter(|call| history.calls[*call].name != "main").collect();
    targets.sort_by_key(|call| (!history.calls[*call].is_new, history.calls[*call].depth));
    let restorer = Restorer::new(Operations::new(catalog, catalog), history);
    let mut seen = FxHashSet::default();
    let mut seeds = Vec::new();
    for target in targets.into_iter().take(MOST_CALLS) {
        for reach in [Reach::Commands, Reach::Own, Reach::Fields] {
            let Ok(rebuilt) = restorer.rebuild(target, reach, &BTreeSet::new()) else { continue };
            if seen.insert(std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, &rebuilt.sequence)) {
                seeds.extend(affordable(rebuilt.sequence, executor));
            }
        }
    }
    seeds
}

/// The search gives a call little fuel, and would take a long document for a hang.
fn affordable(mut sequence: Sequence, executor: &mut dyn Executor) -> Option<Sequence> {
    for _ in 0..=MOST_HALVINGS {
        let outcome = executor.run_one(&sequence, Mode::BRIEF);
        match outcome.steps.last()?.ending {
            Ending::Stopped(Hazard::Fuel | Hazard::Memory, _) => {}
            Ending::Stopped(..) => return None,
            _ => return Some(sequence),
        }
        let texts =
            sequence.literals().filter_map(|(statement, at, literal)| Some((statement, at, literal.as_text()?)));
        let (statement, at, text) = texts.max_by_key(|(.., text)| text.len())?;
        // Formats with a record on each line stay valid if they are cut at the end of one.
        let half = &text[..text.len() / 2];
        let end = half.iter().rposition(|unit| *unit == u16::from(b'\n')).map_or(half.len(), |last| last + 1);
        sequence[statement].args[at] = Arg::Literal(Literal::Text(half[..end].into()));
    }
    None
}
