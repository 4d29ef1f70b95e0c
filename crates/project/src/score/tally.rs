//! Joins what JaCoCo and PIT say of each module and suite into one [`Score`].

use std::collections::{BTreeMap, HashMap};

use java::api::Name;

use super::results::{ClassScore, FORMAT, FileScore, Mutation, SilentTest, Tests};
use super::{Coverage, Figures, Kind, Ratio, Score, Targets, TestRun, tools};

/// What some tests do to the classes of one module.
pub struct Measured {
    pub coverage: Coverage,
    pub mutations: Option<Vec<Mutation>>,
}

/// What is measured of one target.
#[derive(Default)]
struct Row {
    figures: Figures,
    file: Option<String>,
    mutations: Vec<Mutation>,
}

pub struct Tally(Score);

impl Measured {
    /// Takes the mutants of each run of one kind of tests, if there were any.
    pub fn of_runs(coverage: Coverage, runs: Option<Vec<Vec<Mutation>>>) -> Self {
        let mutations = runs.map(|runs| {
            let mut all = Vec::new();
            for run in &runs {
                join(&mut all, run, None);
            }
            all
        });
        Self {
            coverage,
            mutations,
        }
    }

    /// Takes the coverage of the suites together. A mutant is killed if any of them kills it.
    pub fn union(coverage: Coverage, suites: &BTreeMap<Kind, Measured>) -> Self {
        let mut union = Self {
            coverage,
            mutations: None,
        };
        for (kind, suite) in suites {
            for (file, (_, lines)) in &mut union.coverage.files {
                let own = suite
                    .coverage
                    .files
                    .get(file)
                    .map_or(&[][..], |(_, lines)| lines);
                for (line, own) in lines.iter_mut().zip(own) {
                    if own.covered {
                        line.covered_by.push(*kind);
                    }
                }
            }
            if let Some(mutations) = &suite.mutations {
                join(
                    union.mutations.get_or_insert_default(),
                    mutations,
                    Some(*kind),
                );
            }
        }
        union
    }

    fn total(&self) -> Figures {
        Figures {
            mutants: self.mutations.as_deref().map(killed),
            ..self.coverage.total
        }
    }

    /// For each target that has code.
    fn by_class(&self, targets: &Targets) -> BTreeMap<Name, Row> {
        let mut rows: BTreeMap<Name, Row> = BTreeMap::new();
        for (class, (figures, file)) in &self.coverage.classes {
            let Some(holder) = targets.holder_of(class) else {
                continue;
            };
            let row = rows.entry(holder).or_default();
            row.figures += *figures;
            if row.file.is_none() {
                row.file = file.clone();
            }
        }
        for mutation in self.mutations.iter().flatten() {
            if let Some(holder) = targets.holder_of(&mutation.class) {
                rows.entry(holder)
                    .or_default()
                    .mutations
                    .push(mutation.clone());
            }
        }
        rows.retain(|_, row| {
            row.figures.named().any(|(_, ratio)| !ratio.is_empty()) || !row.mutations.is_empty()
        });
        let mut rows_in_file: HashMap<String, usize> = HashMap::new();
        for file in rows.values().filter_map(|row| row.file.clone()) {
            *rows_in_file.entry(file).or_default() += 1;
        }
        for row in rows.values_mut() {
            row.figures.mutants = self.mutations.is_some().then(|| killed(&row.mutations));
            // An anonymous class can share a line with its outer class. The file's figure counts it
            // once.
            if let Some(file) = &row.file
                && rows_in_file[file] == 1
                && let Some((whole, _)) = self.coverage.files.get(file)
            {
                row.figures.lines = whole.lines;
            }
        }
        rows
    }
}

/// Each mutant gets the better of its two results. `kind` is that of the tests behind `more`.
fn join(all: &mut Vec<Mutation>, more: &[Mutation], kind: Option<Kind>) {
    let ids = all.iter().map(|mutation| mutation.id.clone());
    let mut positions: HashMap<String, usize> = ids.zip(0..).collect();
    for mutation in more {
        let position = *positions.entry(mutation.id.clone()).or_insert_with(|| {
            all.push(mutation.clone());
            all.len() - 1
        });
        let known = &mut all[position];
        if (mutation.killed, mutation.is_reached()) > (known.killed, known.is_reached()) {
            known.killed = mutation.killed;
            known.status = mutation.status.clone();
        }
        if mutation.killed {
            known.killed_by.extend(kind);
        }
    }
}

fn killed(mutations: &[Mutation]) -> Ratio {
    Ratio {
        covered: mutations.iter().filter(|mutation| mutation.killed).count(),
        total: mutations.len(),
    }
}

impl Tally {
    pub fn new(has_mutants: bool, compares: bool) -> Self {
        let figures = Figures {
            mutants: has_mutants.then(Ratio::default),
            ..Figures::default()
        };
        let mut versions = BTreeMap::from([("jacoco".into(), tools::JACOCO.into())]);
        if has_mutants {
            versions.insert("pit".into(), tools::PIT.into());
        }
        let mut suites = BTreeMap::new();
        if compares {
            suites.extend(Kind::ALL.map(|kind| (kind, figures)));
        }
        Self(Score {
            format: FORMAT,
            figures,
            suites,
            tests: Tests::default(),
            classes: Vec::new(),
            files: Vec::new(),
            tools: versions,
        })
    }

    pub fn add_tests(&mut self, run: &TestRun, without_assertions: Vec<SilentTest>) {
        let tests = &mut self.0.tests;
        tests.passed += run.passed.len();
        tests.skipped += run.skipped;
        tests.failing.extend(run.failing.iter().cloned());
        tests.without_assertions.extend(without_assertions);
    }

    /// `suites` is empty unless they are compared.
    pub fn add_module(
        &mut self,
        module: &str,
        targets: &Targets,
        all: Measured,
        suites: &BTreeMap<Kind, Measured>,
    ) {
        let score = &mut self.0;
        score.figures += all.total();
        for (kind, suite) in suites {
            *score.suites.entry(*kind).or_default() += suite.total();
        }
        let by_suite: Vec<_> = suites
            .iter()
            .map(|(kind, suite)| (*kind, suite.by_class(targets)))
            .collect();
        for (class, row) in all.by_class(targets) {
            let mut suites = BTreeMap::new();
            for (kind, rows) in &by_suite {
                let figures = rows.get(&class).map(|row| row.figures);
                suites.insert(*kind, figures.unwrap_or_default());
            }
            score.classes.push(ClassScore {
                class: class.to_string(),
                module: module.to_owned(),
                file: row.file,
                figures: row.figures,
                suites,
                mutations: row.mutations,
            });
        }
        for (file, (_, lines)) in all.coverage.files {
            if !lines.is_empty() {
                score.files.push(FileScore {
                    file,
                    module: module.to_owned(),
                    lines,
                });
            }
        }
    }

    pub fn finish(self) -> Score {
        self.0
    }
}
