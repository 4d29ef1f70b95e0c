//! The work on one subject, from its hand-written tests to a class of new ones.

use std::collections::{BTreeMap, BTreeSet};

use base::error::Result;
use base::text::count;
use engine::amplify::{Amplified, Amplifier};
use engine::inputs::Builder;
use engine::oracle::{Judge, Rulebook};
use engine::search::{Search, Targets, probed_classes};
use java::api::{is_within, local_name};
use junit::emit::{Junit, Printer, TestFile};
use junit::reader::{TestSources, read_test};
use jvm::process;
use jvm::workers::JvmExecutor;
use model::exec::{Executor, GoalKind};
use model::sequence::{Catalog, Sequence};
use project::baseline::{GoalKey, keys};
use project::build::Module;
use project::install::free_class_name;
use project::report::{ClassReport, Mutants, Stats, SubjectResult, Unfinished};
use project::rule_sources::{Rules, SearchClock, constants};

use super::originals::{Originals, stem_of};
use crate::schedule::Allowance;
use crate::seeds::needs_only;
use crate::settings::Settings;

pub const KIND: &str = "Amplified";
const COMMAND: &str = "amplify";

/// What all jobs share.
pub struct ModuleAmplifier<'a> {
    pub module: &'a Module,
    pub sources: &'a TestSources,
    pub rules: &'a Rules<'a>,
    pub settings: &'a Settings,
    pub killed: &'a BTreeSet<GoalKey>,
}

pub struct AmplifiedClass {
    pub result: SubjectResult,
    /// How many mutants each test is the first to kill, by its name.
    kills: BTreeMap<String, usize>,
}

impl AmplifiedClass {
    pub fn unfinished(module: &Module, class: &str, unfinished: Unfinished) -> Self {
        let mut result = SubjectResult::unfinished(&module.name, class, unfinished);
        result.class.by = COMMAND.into();
        Self {
            result,
            kills: BTreeMap::new(),
        }
    }

    /// Counts the kills of the tests that have stood up to verification.
    pub fn settle(&mut self) {
        let tests = self.result.regression.iter().flat_map(|file| &file.tests);
        let gained = tests.map(|test| self.kills[&test.name]).sum();
        self.result
            .class
            .mutants
            .iter_mut()
            .for_each(|mutants| mutants.gained = gained);
    }

    pub fn summary(&self) -> String {
        let class = &self.result.class;
        if let Some(unfinished) = &class.unfinished {
            return format!(
                "{} was not finished: {}",
                local_name(&class.class),
                unfinished.reason
            );
        }
        let Mutants {
            total,
            killed,
            gained,
        } = class.mutants.unwrap_or_default();
        let (name, new) = (local_name(&class.class), count(class.tests, "new test"));
        format!(
            "{name}: the existing tests kill {killed} of {}, and {new} {gained} more",
            count(total, "mutant")
        )
    }
}

impl ModuleAmplifier<'_> {
    /// Adds what the search has spent to `stats`.
    pub fn amplify(
        &self,
        originals: &Originals,
        allowance: &Allowance,
        executor: &mut JvmExecutor,
        stats: &mut Stats,
    ) -> Result<AmplifiedClass> {
        let (subject, name) = (&originals.subject, originals.subject.class.name);
        let catalog = Catalog::new(&self.module.api, subject.scope, &self.settings.policy);
        let rules = Rulebook::new(&catalog, self.rules, name);
        let probed = probed_classes(catalog.api, subject.class);
        let seed = xxhash_rust::xxh3::xxh3_64_with_seed(name.as_bytes(), self.settings.seed);
        let mut builder = Builder::new(
            &catalog,
            subject.class,
            Some(constants(self.module, self.rules, name, &probed)),
            seed,
        );
        executor.open(probed)?;
        let health = executor.health();
        executor.add_mutants();
        let goals = executor.goals();
        let own = (0..goals.len()).filter(|goal| {
            goals[*goal].kind == GoalKind::Mutant && is_within(&goals[*goal].class, &name)
        });
        let keys = keys(goals);
        let (killed, alive): (Vec<usize>, Vec<usize>) =
            own.partition(|goal| self.killed.contains(&keys[*goal]));
        let mutants = Mutants {
            total: killed.len() + alive.len(),
            killed: killed.len(),
            gained: 0,
        };

        let targets = Targets::new(&mut builder, subject.class, &subject.members, &[]);
        let seeds = self.seeds(&catalog, originals);
        let mut search = Search::new(
            &mut builder,
            executor,
            &rules,
            targets,
            Judge::new(&rules, None),
            &self.settings.techniques,
        );
        let mut amplifier = Amplifier::new(&rules, alive.into_iter());
        let start = SearchClock::start();
        let runs = search.start_from(seeds);
        amplifier.consider(&mut search, &runs);
        let members = if runs.is_empty() {
            0
        } else {
            search.targets.all.len()
        };
        while let Some(most) = allowance
            .grant(&search.tally, members, start.elapsed())
            .filter(|_| amplifier.survivors() > 0)
        {
            let runs = search.step(most);
            amplifier.consider(&mut search, &runs);
            if health.has_failed() {
                break;
            }
        }
        let unfinished = if process::is_interrupted() {
            Some(Unfinished::interrupted())
        } else {
            None
        };
        let tally = search.tally;
        *stats = Stats {
            seconds: stats.seconds + start.elapsed().as_secs_f64(),
            ..stats.beside(Stats {
                sequences: tally.sequences,
                calls: tally.calls,
                ..*stats
            })
        };
        executor.check()?;

        let (file, kills) = self.print(&catalog, originals, amplifier.found);
        let none = TestFile {
            tests: Vec::new(),
            ..file.clone()
        };
        let class = ClassReport {
            class: name.to_string(),
            module: self.module.name.clone(),
            by: COMMAND.into(),
            unfinished,
            sequences: tally.sequences,
            tests: file.tests.len(),
            mutants: Some(mutants),
            ..ClassReport::default()
        };
        let result = SubjectResult {
            class,
            findings: Vec::new(),
            errors: none.clone(),
            false_alarms: none,
            regression: Some(file),
            mended: BTreeMap::new(),
        };
        Ok(AmplifiedClass { result, kills })
    }

    /// Each call into the code with what leads to it, unless that needs a class of the tests.
    fn seeds(&self, catalog: &Catalog, originals: &Originals) -> Vec<Sequence> {
        let tests = originals
            .units
            .iter()
            .flat_map(|unit| unit.tests())
            .filter(|method| !method.is_disabled());
        let readings = tests.filter_map(|method| read_test(catalog, self.sources, method).ok());
        let slices = readings.flat_map(|reading| {
            let is_call = |index: usize| {
                reading.sequence[index].op.member().is_some_and(|member| {
                    member.has_receiver() || !catalog.api.is_jdk(member.owner)
                })
            };
            reading.slices(is_call)
        });
        let is_of_tests = |class| {
            self.module
                .class_path
                .entry_of(class)
                .is_some_and(|entry| self.module.layout.test_classes.contains(&entry.path))
        };
        slices
            .filter(|slice| needs_only(slice, |class| !is_of_tests(class)))
            .collect()
    }

    fn print(
        &self,
        catalog: &Catalog,
        originals: &Originals,
        mut found: Vec<Amplified>,
    ) -> (TestFile, BTreeMap<String, usize>) {
        let first = originals.units[0];
        let junit = self.settings.junit.unwrap_or(if first.uses_jupiter() {
            Junit::Five
        } else {
            Junit::Four
        });
        let mut printer = Printer::new(catalog, self.module.style(Some(junit)));
        let original = first
            .classes()
            .first()
            .map_or("", |class| local_name(class.name.as_str()));
        let name = free_class_name(
            self.module,
            &catalog.scope.package,
            &originals.subject.class.name,
            stem_of(original),
            KIND,
        );
        let mut file = printer.file(
            name,
            format!("Generated by callmemaybe. Each test catches a fault that {original} misses."),
        );
        let mut kills = BTreeMap::new();
        found.sort_by_key(|one| (one.original, one.mutant.class, one.mutant.line));
        for Amplified {
            test,
            original,
            mutant,
            kills: count,
        } in found
        {
            let mut method = printer.test(&test);
            let member = mutant
                .method
                .split('(')
                .next()
                .unwrap_or_default()
                .trim_start_matches("lambda$")
                .split('$')
                .next()
                .unwrap_or_default();
            let class = local_name(&mutant.class).replace('$', ".");
            let place = if member == "<init>" {
                format!("{class}'s constructor")
            } else {
                format!("{class}.{member}")
            };
            let line = if mutant.line > 0 {
                format!(", line {}", mutant.line)
            } else {
                String::new()
            };
            method
                .comments
                .push(format!("Catches {} in {place}{line}.", mutant.change));
            file.add(
                method,
                &[format!(
                    "{}{KIND}",
                    original.rsplit('#').next().unwrap_or_default()
                )],
            );
            kills.extend(file.tests.last().map(|added| (added.name.clone(), count)));
        }
        printer.finish([&mut file]);
        (file, kills)
    }
}
