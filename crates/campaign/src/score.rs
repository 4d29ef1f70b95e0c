//! Takes the suites of a project's modules through JaCoCo and PIT, and writes the score.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use base::error::{Context, Error, Result};
use base::text::count;
use java::javadoc::Sources;
use jvm::process;
use project::build::{self, BuildKind, Layout, Module, Project, Setup};
use project::report;
use project::score::{
    self, Coverage, Java, Kind, Measured, Mutation, Repository, Score, Suite, SuiteSources, Tally,
    Targets, TestRun, Tools,
};
use tracing::{debug, info};

const DATA_FILE: &str = "score.json";
pub const PAGE_FILE: &str = "score.html";

/// What is to be measured, and how.
pub struct Scoring<'a> {
    pub project: &'a Project,
    pub setup: &'a Setup,
    pub out: &'a Path,
    pub has_named_tests: bool,
    pub has_named_generated: bool,
    pub compares: bool,
    pub has_mutants: bool,
    pub test_timeout: Duration,
    pub jobs: usize,
}

/// A module that has classes to measure, with its suites and how their tests have fared.
struct Part<'a> {
    module: &'a Module,
    targets: &'a Targets,
    runs: Vec<(Suite, TestRun)>,
}

impl Scoring<'_> {
    /// Fails now if [`Self::publish`] would, before the tests have cost any time.
    pub fn check_writable(&self) -> Result<()> {
        process::make_writable_folder(self.out)
            .or_input(|| format!("cannot write to {}", self.out.display()))
    }

    /// The score of a run that has no class to measure.
    pub fn nothing(&self) -> Score {
        Tally::new(self.has_mutants, self.compares).finish()
    }

    /// All tests run before any mutant does, so that a mistake shows early.
    pub fn measure(&self, targets: &[Targets], sources: &SuiteSources) -> Result<Score> {
        let project = self.project;
        let build_kind = project.build_tool.as_ref().map(|tool| tool.kind);
        let is_gradle = build_kind == Some(BuildKind::Gradle);
        let repository = Repository::new(&self.setup.build_arguments, is_gradle, project.work());
        let mut suites = Vec::new();
        for index in (0..targets.len()).filter(|index| !targets[*index].classes.is_empty()) {
            suites.push((index, sources.suites(project, index, targets, &repository)?));
        }
        let tools = Tools::get(&repository, self.has_mutants, project.work())?;
        info!("Running the tests as their build would, unconfined");
        let mut parts = Vec::new();
        for (index, suites) in suites {
            let module = &project.modules[index];
            let targets = &targets[index];
            let mut runs = Vec::new();
            for suite in suites {
                let java = Java::of(module, &suite);
                let run = TestRun::of(&suite, targets, java, &tools, self.test_timeout)?;
                debug!(
                    module = module.name,
                    passed = run.passed.len(),
                    "ran a suite"
                );
                runs.push((suite, run));
            }
            parts.push(Part {
                module,
                targets,
                runs,
            });
        }
        if let Some(problem) = self.lack_of_tests(&parts) {
            return Err(Error::Input(problem));
        }
        let mut tally = Tally::new(self.has_mutants, self.compares);
        for part in &parts {
            part.measure(&tools, self.jobs, &mut tally)?;
        }
        Ok(tally.finish())
    }

    /// In a build, a module without tests scores nothing. Anywhere else, to have none is a mistake.
    fn lack_of_tests(&self, parts: &[Part]) -> Option<String> {
        let modules = &self.project.modules;
        let runs = parts.iter().flat_map(|part| &part.runs);
        let kinds_with_tests: Vec<Option<Kind>> = runs
            .filter(|(_, run)| !run.is_empty())
            .map(|(suite, _)| suite.kind)
            .collect();
        let regression = self.out.join(report::REGRESSION);
        let folder = regression.display();
        if self.compares && !kinds_with_tests.contains(&Some(Kind::Generated)) {
            return Some(if self.has_named_generated {
                "JUnit finds no test in what --generated names".into()
            } else {
                format!(
                    "there are no generated tests to compare, among the tests or in {folder}; run \
                     `gen`, or name some with --generated"
                )
            });
        }
        let others_have_tests = modules.len() > parts.len()
            && modules
                .iter()
                .any(|module| !module.layout.test_classes.is_empty());
        if !kinds_with_tests.is_empty() || (others_have_tests && !self.has_named_tests) {
            return None;
        }
        Some(if self.has_named_tests {
            "JUnit finds no test in what --tests names".into()
        } else if modules
            .iter()
            .any(|module| has_compiled_tests(&module.layout))
        {
            "the build runs none of its tests; to measure them all the same, name their sources \
             with --tests"
                .into()
        } else if regression.is_dir() {
            format!("no tests were found; measure those of `gen` with --tests {folder}")
        } else {
            "no tests were found; name their sources with --tests".into()
        })
    }

    /// Both files are written in full before either takes the place of an earlier one.
    pub fn publish(&self, score: &Score) -> Result<()> {
        let Self { project, out, .. } = *self;
        let mut sources = BTreeMap::new();
        for module in &project.modules {
            let mut found = Sources::open(&module.layout.sources, &module.companion_sources())?;
            found.set_encoding(module.layout.encoding.as_deref());
            sources.insert(module.name.as_str(), found);
        }
        let page = score::page(score, |class| {
            Some(sources.get(class.module.as_str())?.text_of(&class.class)?.1)
        });
        let data = serde_json::to_string_pretty(score)
            .or_failure(|| "cannot write the score as JSON".into())?
            + "\n";
        let write = || {
            let staging = tempfile::Builder::new().prefix(".score").tempdir_in(out)?;
            let files = [(PAGE_FILE, page), (DATA_FILE, data)];
            for (name, content) in &files {
                fs::write(staging.path().join(name), content)?;
            }
            for (name, _) in &files {
                fs::rename(staging.path().join(name), out.join(name))?;
            }
            std::io::Result::Ok(())
        };
        write().or_failure(|| format!("cannot write to {}", out.display()))
    }
}

fn has_compiled_tests(layout: &Layout) -> bool {
    layout
        .test_classes
        .iter()
        .any(|folder| !build::files_under(folder, "class").is_empty())
}

impl Part<'_> {
    fn measure(&self, tools: &Tools, jobs: usize, tally: &mut Tally) -> Result<()> {
        let Self {
            module, targets, ..
        } = *self;
        let mut kinds = BTreeMap::new();
        for runs in self
            .runs
            .chunk_by(|left, right| left.0.kind == right.0.kind)
        {
            for (suite, run) in runs {
                tally.add_tests(run, score::without_assertions(suite, run, module)?);
            }
            let measured = self.measure_together(runs, tools, jobs)?;
            if let Some(kind) = runs[0].0.kind {
                kinds.insert(kind, measured);
            } else {
                tally.add_module(&module.name, targets, measured, &kinds);
            }
        }
        if !kinds.is_empty() {
            let both = self.coverage(&self.runs, tools, "both")?;
            tally.add_module(&module.name, targets, Measured::union(both, &kinds), &kinds);
        }
        Ok(())
    }

    fn coverage(&self, runs: &[(Suite, TestRun)], tools: &Tools, name: &str) -> Result<Coverage> {
        let probes: Vec<&PathBuf> = runs.iter().flat_map(|(_, run)| &run.probes).collect();
        let first = &runs[0].0;
        let java = Java::of(self.module, first);
        Coverage::of(&probes, self.targets, java, tools, &first.work.join(name))
    }

    /// The coverage is worked out while the mutants run.
    fn measure_together(
        &self,
        runs: &[(Suite, TestRun)],
        tools: &Tools,
        jobs: usize,
    ) -> Result<Measured> {
        std::thread::scope(|scope| {
            let coverage = scope.spawn(|| self.coverage(runs, tools, "jacoco"));
            let mutations: Result<Option<Vec<_>>> = runs
                .iter()
                .map(|(suite, run)| self.mutate(suite, run, tools, jobs))
                .collect();
            let coverage = coverage
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            Ok(Measured::of_runs(coverage?, mutations?))
        })
    }

    fn mutate(
        &self,
        suite: &Suite,
        run: &TestRun,
        tools: &Tools,
        jobs: usize,
    ) -> Result<Option<Vec<Mutation>>> {
        let Self {
            module, targets, ..
        } = *self;
        if tools.pit.is_some() {
            let mut classes = count(targets.classes.len(), "class");
            if !module.name.is_empty() {
                classes += &format!(" in {}", module.name);
            }
            let kind = suite
                .kind
                .map_or(String::new(), |kind| format!("{} ", kind.name()));
            let tests = count(run.passed.len(), &format!("{kind}test"));
            info!("Trying the mutants of {classes} on {tests}");
        }
        score::mutate(suite, run, targets, Java::of(module, suite), tools, jobs)
    }
}
