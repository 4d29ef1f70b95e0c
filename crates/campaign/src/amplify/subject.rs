//! The work on one subject, from its hand-written tests to a class of new ones.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use base::error::Result;
use engine::amplify::{Amplified, Amplifier};
use engine::inputs::Builder;
use engine::oracle::{Judge, Rulebook};
use engine::search::{Search, Targets, probed_classes};
use java::api::{Name, is_within, local_name};
use junit::emit::{Junit, Printer, TestFile};
use junit::reader::{TestSources, read_test};
use jvm::process;
use jvm::workers::JvmExecutor;
use model::exec::{Executor, Goal, GoalId, GoalKind, goal_ids};
use model::sequence::{Catalog, Sequence};
use project::build::{Module, Subject};
use project::install::free_class_name;
use project::report::{ClassReport, Mutants, Stats, SubjectResult, Unfinished};
use project::rule_sources::{Rules, SearchClock, constants};

use super::originals::{Originals, stem_of};
use crate::progress;
use crate::runner::Tester;
use crate::schedule::Allowance;
use crate::seeds::needs_only;
use crate::settings::Settings;

pub const KIND: &str = "Amplified";
const COMMAND: &str = "amplify";

/// What all jobs share.
pub struct ModuleAmplifier<'a> {
    pub module: &'a Module,
    pub sources: &'a TestSources,
    pub groups: &'a [Originals<'a>],
    pub rules: &'a Rules<'a>,
    pub settings: &'a Settings,
    /// By the existing tests.
    pub killed: &'a BTreeSet<GoalId>,
    /// How many mutants each new test is the first to kill, by its subject and its name.
    pub kills: Mutex<BTreeMap<String, BTreeMap<String, usize>>>,
}

impl Tester for ModuleAmplifier<'_> {
    fn test(
        &self,
        subject: &Subject,
        allowance: &Allowance,
        executor: &mut JvmExecutor,
        stats: &mut Stats,
    ) -> Result<SubjectResult> {
        let name = subject.class.name;
        let originals = self
            .groups
            .iter()
            .find(|group| group.subject.class.name == name);
        let originals = originals.expect("each subject has come from a group");
        let catalog = Catalog::new(&self.module.api, subject.scope, &self.settings.policy);
        let rules = Rulebook::new(&catalog, self.rules, name);
        let probed = probed_classes(catalog.api, subject.class);
        let constants = constants(self.module, self.rules, name, &probed);
        let seed = self.settings.seed_for(&name);
        let mut builder = Builder::new(&catalog, subject.class, Some(constants), seed);
        executor.open(probed)?;
        let health = executor.health();
        executor.add_mutants();
        let (mutants, alive) = self.mutants(name, executor.goals());

        let targets = Targets::new(&mut builder, subject.class, &subject.members, &[]);
        let seeds = self.seeds(&catalog, originals);
        let judge = Judge::new(&rules, None);
        let strategy = self.settings.strategy;
        let mut search = Search::new(&mut builder, executor, &rules, targets, judge, strategy);
        let mut amplifier = Amplifier::new(&rules, alive.into_iter());
        let start = SearchClock::start();
        let runs = search.start_from(seeds);
        amplifier.consider(&mut search, &runs);
        let members = if runs.is_empty() {
            0
        } else {
            search.targets.all.len()
        };
        while amplifier.survivors() > 0
            && let Some(most) = allowance.grant(&search.tally, members, start.elapsed())
        {
            let before = search.tally.sequences;
            let runs = search.step(most);
            amplifier.consider(&mut search, &runs);
            progress::searching(&name, search.tally.sequences - before);
            if health.has_failed() {
                break;
            }
        }
        let unfinished = process::is_interrupted().then(Unfinished::interrupted);
        let tally = search.tally;
        stats.seconds += start.elapsed().as_secs_f64();
        stats.sequences += tally.sequences;
        stats.calls += tally.calls;
        executor.check()?;

        let (file, kills) = self.print(&catalog, originals, amplifier.found);
        self.kills
            .lock()
            .expect("no holder panics")
            .insert(name.to_string(), kills);
        let class = ClassReport {
            class: name.to_string(),
            module: self.module.name.clone(),
            unfinished,
            sequences: tally.sequences,
            tests: file.tests.len(),
            mutants: Some(mutants),
            ..ClassReport::default()
        };
        Ok(without_findings(class, file))
    }
}

fn without_findings(class: ClassReport, file: TestFile) -> SubjectResult {
    let none = TestFile {
        tests: Vec::new(),
        ..file.clone()
    };
    SubjectResult {
        class,
        findings: Vec::new(),
        errors: none.clone(),
        false_alarms: none,
        regression: Some(file),
        mended: BTreeMap::new(),
        source: None,
    }
}

/// The comment on the test that kills the mutant.
fn catches(mutant: &Goal) -> String {
    let method = mutant.method.split('(').next().unwrap_or_default();
    let member = method
        .trim_start_matches("lambda$")
        .split('$')
        .next()
        .unwrap_or_default();
    let class = local_name(&mutant.class).replace('$', ".");
    let mut place = if member == "<init>" {
        format!("{class}'s constructor")
    } else {
        format!("{class}.{member}")
    };
    if mutant.line > 0 {
        place += &format!(", line {}", mutant.line);
    }
    format!("Catches {} in {place}.", mutant.words)
}

impl ModuleAmplifier<'_> {
    /// Marks the results as this command's, and counts the kills of the tests that have stood up to
    /// verification.
    pub fn settle(self, results: &mut [SubjectResult]) {
        let kills = self.kills.into_inner().expect("no holder panics");
        for SubjectResult {
            class, regression, ..
        } in results
        {
            class.by = COMMAND.into();
            if let Some(mutants) = &mut class.mutants {
                let tests = regression.iter().flat_map(|file| &file.tests);
                mutants.gained = tests.map(|test| kills[&class.class][&test.name]).sum();
            }
        }
    }

    /// Counts the subject's mutants, and lists those that the existing tests leave alive.
    fn mutants(&self, subject: Name, goals: &[Goal]) -> (Mutants, Vec<usize>) {
        let own = (0..goals.len()).filter(|goal| {
            goals[*goal].kind == GoalKind::Mutant && is_within(&goals[*goal].class, &subject)
        });
        let keys = goal_ids(goals);
        let (killed, alive): (Vec<usize>, Vec<usize>) =
            own.partition(|goal| self.killed.contains(&keys[*goal]));
        let mutants = Mutants {
            total: killed.len() + alive.len(),
            killed: killed.len(),
            gained: 0,
        };
        (mutants, alive)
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
        for one in found {
            let mut method = printer.test(&one.test);
            method.comments.push(catches(&one.mutant));
            let original = one.original.rsplit('#').next().unwrap_or_default();
            file.add(method, &[format!("{original}{KIND}")]);
            kills.extend(
                file.tests
                    .last()
                    .map(|added| (added.name.clone(), one.kills)),
            );
        }
        printer.finish([&mut file]);
        (file, kills)
    }
}
