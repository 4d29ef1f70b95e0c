//! `gen --trace`: the recorded calls that bear on one subject, as sequences for its search to start
//! from.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::path::Path;

use base::error::Result;
use engine::search::Search;
use engine::trace::{Call, History, Operations, Reach, Restorer, Value};
use java::api::is_within;
use model::exec::{Ending, Executor, Hazard, Mode};
use model::sequence::{Arg, Literal, Sequence};
use project::build::{BuildKind, Module, Project, Setup};
use project::recording::Recording;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::seeds::SeedSource;

const MOST_CALLS: usize = 400;
/// A text that the search cannot afford is halved so many times.
const MOST_HALVINGS: usize = 6;

/// Unless the user has named the code, or the current folder has a build, the code is that of the
/// recorded run.
pub fn setup(recording: Option<&Recording>, given: &Setup) -> Result<Setup> {
    let is_named = |folder: &Path| folder != Path::new(".") || BuildKind::of(folder).is_some();
    match recording {
        Some(recording) if !given.project.as_deref().is_some_and(is_named) => {
            recording.completed(Setup {
                project: None,
                ..given.clone()
            })
        }
        _ => Ok(given.clone()),
    }
}

/// The recorded classes that can be searched.
pub fn classes(recording: &Recording, project: &Project) -> Result<Vec<String>> {
    let of_module = |module: &Module| {
        module.worth_testing(
            recording
                .classes(&module.api)
                .into_iter()
                .chain(module.api.damaged_classes()),
        )
    };
    let names: BTreeSet<_> = project
        .modules
        .iter()
        .flat_map(of_module)
        .map(|class| class.name.to_string())
        .collect();
    if names.is_empty() {
        return Err(recording.missing_from(&project.modules[0].api));
    }
    Ok(names.into_iter().collect())
}

impl SeedSource for Recording {
    fn seed(&self, module: &Module, search: &mut Search) -> Result<()> {
        let seeds = seeds(&History::new(&self.trace, &module.api), search);
        search.seed(seeds);
        Ok(())
    }
}

/// The calls into the subject, and the calls that they are inside of, which may be the only way to
/// it.
fn seeds(history: &History, search: &mut Search) -> Vec<Sequence> {
    let (subject, catalog) = (search.builder.subject.name, search.builder.catalog);
    let is_subjects = |call: &Call| {
        let receiver = call
            .receiver
            .as_ref()
            .and_then(Value::ty)
            .and_then(|ty| ty.class_name());
        receiver
            .into_iter()
            .chain([call.owner])
            .any(|class| is_within(&class, &subject))
    };
    let own = (0..history.calls.len()).filter(|call| is_subjects(&history.calls[*call]));
    let targets: BTreeSet<usize> = own
        .flat_map(|call| history.around(call).chain([call]))
        .collect();
    let mut targets: Vec<usize> = targets
        .into_iter()
        .filter(|call| history.calls[*call].name != "main")
        .collect();
    targets.sort_by_key(|call| (!history.calls[*call].is_new, history.calls[*call].depth));
    let restorer = Restorer::new(Operations::new(catalog, catalog), history);
    let mut seen = FxHashSet::default();
    let mut seeds = Vec::new();
    for target in targets.into_iter().take(MOST_CALLS) {
        for reach in [Reach::Commands, Reach::Own, Reach::Fields] {
            let Ok(rebuilt) = restorer.rebuild(target, reach, &BTreeSet::new()) else {
                continue;
            };
            if seen.insert(FxBuildHasher.hash_one(&rebuilt.sequence)) {
                seeds.extend(affordable(rebuilt.sequence, search.executor));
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
        let texts = sequence
            .literals()
            .filter_map(|(statement, at, literal)| Some((statement, at, literal.as_text()?)));
        let (statement, at, text) = texts.max_by_key(|(.., text)| text.len())?;
        // Formats with a record on each line stay valid if they are cut at the end of one.
        let half = &text[..text.len() / 2];
        let end = half
            .iter()
            .rposition(|unit| *unit == u16::from(b'\n'))
            .map_or(half.len(), |last| last + 1);
        sequence[statement].args[at] = Arg::Literal(Literal::Text(half[..end].into()));
    }
    None
}
