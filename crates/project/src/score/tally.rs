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

pub struct Tally(Score);

impl Measured {
    /// Takes the coverage of the suites together. A mutant is killed if any of them kills it.
    pub fn union(coverage: Coverage, suites: &BTreeMap<Kind, Measured>) -> Self {
        let mut union = Self {
            coverage,
            mutations: None,
        };
        let mut positions: HashMap<&str, usize> = HashMap::new();
        for (kind, suite) in suites {
            for (file, (_, lines)) in &mut union.coverage.files {
                let own = suite
                    .coverage
                    .files
                    .get(file)
                    .map_or(&[][..], |(_, lines)| lines);
                lines
                    .iter_mut()
                    .zip(own)
                    .filter(|(_, own)| own.covered)
                    .for_each(|(line, _)| line.covered_by.push(*kind));
            }
            let Some(mutations) = &suite.mutations else {
                continue;
            };
            let all = union.mutations.get_or_insert_default();
            for mutation in mutations {
                let position = *positions.entry(&mutation.id).or_insert_with(|| {
                    all.push(mutation.clone());
                    all.len() - 1
                });
                let known = &mut all[position];
                if (mutation.killed, mutation.is_reached()) > (known.killed, known.is_reached()) {
                    (known.killed, known.status) = (mutation.killed, mutation.status.clone());
                }
                known.killed_by.extend(mutation.killed.then_some(*kind));
            }
        }
        union
    }

    fn total(&self) -> Figures {
        Figures {
            mutants: self.mutations.as_ref().map(killed),
            ..self.coverage.total
        }
    }

    /// For each target that has code: its figures, its source file and its mutants.
    fn by_class(
        &self,
        targets: &Targets,
    ) -> BTreeMap<Name, (Figures, Option<String>, Vec<Mutation>)> {
        let mut rows: BTreeMap<Name, (Figures, Option<String>, Vec<Mutation>)> = BTreeMap::new();
        for (class, (figures, file)) in &self.coverage.classes {
            let Some(row) = targets
                .holder_of(class)
                .map(|holder| rows.entry(holder).or_default())
            else {
                continue;
            };
            row.0 += *figures;
            row.1 = row.1.take().or(file.clone());
        }
        for mutation in self.mutations.iter().flatten() {
            if let Some(holder) = targets.holder_of(&mutation.class) {
                rows.entry(holder).or_default().2.push(mutation.clone());
            }
        }
        rows.retain(|_, (figures, _, mutations)| {
            figures.named().any(|(_, ratio)| !ratio.is_empty()) || !mutations.is_empty()
        });
        let mut sharers: HashMap<Option<String>, usize> = HashMap::new();
        rows.values()
            .for_each(|(_, file, _)| *sharers.entry(file.clone()).or_default() += 1);
        for (figures, file, mutations) in rows.values_mut() {
            figures.mutants = self.mutations.is_some().then(|| killed(&*mutations));
            // An anonymous class can share a line with its outer class. The file's figure counts it
            // once.
            if let Some((whole, _)) = file
                .as_ref()
                .filter(|_| sharers[&*file] == 1)
                .and_then(|file| self.coverage.files.get(file))
            {
                figures.lines = whole.lines;
            }
        }
        rows
    }
}

fn killed<'m>(mutations: impl IntoIterator<Item = &'m Mutation>) -> Ratio {
    let mut ratio = Ratio::default();
    mutations.into_iter().for_each(|mutation| {
        ratio += Ratio {
            covered: mutation.killed.into(),
            total: 1,
        }
    });
    ratio
}

impl Tally {
    pub fn new(has_mutants: bool, compares: bool) -> Self {
        let figures = Figures {
            mutants: has_mutants.then(Ratio::default),
            ..Figures::default()
        };
        let versions = [("jacoco", tools::JACOCO)]
            .into_iter()
            .chain(has_mutants.then_some(("pit", tools::PIT)));
        Self(Score {
            format: FORMAT,
            figures,
            suites: Kind::ALL
                .into_iter()
                .filter(|_| compares)
                .map(|kind| (kind, figures))
                .collect(),
            tests: Tests::default(),
            classes: Vec::new(),
            files: Vec::new(),
            tools: versions
                .map(|(tool, version)| (tool.into(), version.into()))
                .collect(),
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
        suites
            .iter()
            .for_each(|(kind, suite)| *score.suites.entry(*kind).or_default() += suite.total());
        let by_suite: Vec<_> = suites
            .iter()
            .map(|(kind, suite)| (*kind, suite.by_class(targets)))
            .collect();
        for (class, (figures, file, mutations)) in all.by_class(targets) {
            let suites = by_suite
                .iter()
                .map(|(kind, rows)| (*kind, rows.get(&class).map(|row| row.0).unwrap_or_default()));
            let (class, module, suites) = (class.to_string(), module.to_owned(), suites.collect());
            score.classes.push(ClassScore {
                class,
                module,
                file,
                figures,
                suites,
                mutations,
            });
        }
        let files = all
            .coverage
            .files
            .into_iter()
            .filter(|(_, (_, lines))| !lines.is_empty());
        score
            .files
            .extend(files.map(|(file, (_, lines))| FileScore {
                file,
                module: module.to_owned(),
                lines,
            }));
    }

    pub fn finish(self) -> Score {
        self.0
    }
}
