//! `score`: a JUnit suite to its coverage and its mutation score.

pub mod flags;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use base::error::{Context, Error, Result};
use java::javadoc::Sources;
use model::sequence::Policy;
use project::build::{BuildKind, Changes, Layout, OwnTests, Project, Setup};
use project::score::{
    Choice, Coverage, Java, Kind, Measured, Repository, Score, Suite, SuiteSources, Tally, Targets,
    TestRun, Tools,
};
use project::{build, report, score};
use tracing::info;

const DATA_FILE: &str = "score.json";
const PAGE_FILE: &str = "score.html";

pub struct Request {
    pub setup: Setup,
    pub tests: Vec<PathBuf>,
    pub generated: Vec<PathBuf>,
    pub compares: bool,
    pub classes: Vec<String>,
    pub policy: Policy,
    pub changed: Option<String>,
    pub has_mutants: bool,
    /// The least percentage for a figure, under its key in `score.json`.
    pub thresholds: BTreeMap<&'static str, f64>,
    pub test_timeout: Duration,
    pub jobs: usize,
    pub out: Option<PathBuf>,
}

/// A module that has classes to measure, with its suites and how their tests have fared.
struct Part<'a> {
    java: Java<'a>,
    targets: &'a Targets,
    runs: Vec<(Suite, TestRun)>,
}

/// Returns whether a figure is below its threshold.
pub fn run(request: &Request) -> Result<bool> {
    let setup = &request.setup;
    let out = request
        .out
        .clone()
        .unwrap_or_else(|| build::default_out(setup.folder()));
    let folder = setup.folder().unwrap_or(Path::new("."));
    let changes = request
        .changed
        .as_ref()
        .map(|reference| Changes::since(reference, folder))
        .transpose()?;
    let unpacked = tempfile::tempdir().or_failure(|| "cannot make a temporary folder".into())?;
    let regression = request.compares.then(|| out.join(report::REGRESSION));
    let sources = SuiteSources::find(
        &request.tests,
        &request.generated,
        regression.as_deref(),
        unpacked.path(),
    )?;
    let project = Project::open(
        setup,
        if request.tests.is_empty() {
            OwnTests::Needed
        } else {
            OwnTests::Welcome
        },
    )?;
    let choice = Choice {
        patterns: &request.classes,
        policy: &request.policy,
        changes: changes.as_ref(),
    };
    let targets = Targets::choose(&project, choice)?;
    let writable = fs::create_dir_all(&out).and_then(|()| tempfile::tempfile_in(&out));
    writable.or_input(|| format!("cannot write to {}", out.display()))?;

    let mut tally = Tally::new(request.has_mutants, request.compares);
    match &changes {
        Some(changes) if targets.iter().all(|targets| targets.classes.is_empty()) => {
            info!("No class has changed since {}.", changes.reference);
            return publish(&tally.finish(), &project, &out).map(|()| false);
        }
        _ => measure(request, &project, &targets, &sources, &out, &mut tally)?,
    }
    let score = tally.finish();
    publish(&score, &project, &out)?;
    crate::console::print(&score::table(&score))?;
    info!(
        "{}The report is {}",
        score::notes(&score),
        out.join(PAGE_FILE).display()
    );
    Ok(falls_short(&score, &request.thresholds))
}

/// All tests run before any mutant does, so that a mistake shows early.
fn measure(
    request: &Request,
    project: &Project,
    targets: &[Targets],
    sources: &SuiteSources,
    out: &Path,
    tally: &mut Tally,
) -> Result<()> {
    let is_gradle = project
        .build_tool
        .as_ref()
        .is_some_and(|tool| tool.kind == BuildKind::Gradle);
    let repository = Repository::new(&request.setup.build_arguments, is_gradle, project.work());
    let mut suites = Vec::new();
    for index in (0..targets.len()).filter(|index| !targets[*index].classes.is_empty()) {
        suites.push((index, sources.suites(project, index, targets, &repository)?));
    }
    let tools = Tools::get(&repository, request.has_mutants, project.work())?;
    info!("Running the tests as their build would, unconfined");
    let mut parts = Vec::new();
    for (index, suites) in suites {
        let (java, targets) = (
            Java {
                module: &project.modules[index],
            },
            &targets[index],
        );
        let run = |suite| {
            TestRun::of(&suite, targets, java, &tools, request.test_timeout).map(|run| (suite, run))
        };
        parts.push(Part {
            java,
            targets,
            runs: suites.into_iter().map(run).collect::<Result<_>>()?,
        });
    }
    check_tests_exist(request, project, &parts, out)?;
    parts
        .iter()
        .try_for_each(|part| part.measure(&tools, request.jobs, tally))
}

/// In a build, a module without tests scores nothing. Anywhere else, to have none is a mistake.
fn check_tests_exist(
    request: &Request,
    project: &Project,
    parts: &[Part],
    out: &Path,
) -> Result<()> {
    let found = |kind: Option<Kind>| {
        parts
            .iter()
            .flat_map(|part| &part.runs)
            .any(|(suite, run)| !run.is_empty() && kind.is_none_or(|_| suite.kind == kind))
    };
    let regression = out.join(report::REGRESSION);
    let others_have_tests = project.modules.len() > parts.len()
        && project
            .modules
            .iter()
            .any(|module| !module.layout.test_classes.is_empty());
    let problem = match () {
        _ if request.compares && !found(Some(Kind::Generated)) && request.generated.is_empty() => format!(
            "there are no generated tests to compare, among the tests or in {}; run `gen`, or name some with --generated",
            regression.display()
        ),
        _ if request.compares && !found(Some(Kind::Generated)) => {
            "JUnit finds no test in what --generated names".into()
        }
        _ if found(None) || (others_have_tests && request.tests.is_empty()) => return Ok(()),
        _ if !request.tests.is_empty() => "JUnit finds no test in what --tests names".into(),
        _ if project.modules.iter().any(|module| has_compiled_tests(&module.layout)) => {
            "the build runs none of its tests; to measure them all the same, name their sources with --tests".into()
        }
        _ if regression.is_dir() => {
            format!("no tests were found; measure those of `gen` with --tests {}", regression.display())
        }
        _ => "no tests were found; name their sources with --tests".into(),
    };
    Err(Error::Input(problem))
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
            java,
            targets,
            runs,
        } = self;
        let module = java.module;
        let mut suites = BTreeMap::new();
        for (suite, run) in runs {
            tally.add_tests(run, score::without_assertions(suite, run, module)?);
            if tools.pit.is_some() {
                let place = if module.name.is_empty() {
                    String::new()
                } else {
                    format!(" in {}", module.name)
                };
                let kind = suite
                    .kind
                    .map_or(String::new(), |kind| format!("{} ", kind.name()));
                let tests = base::text::count(run.passed.len(), &format!("{kind}test"));
                info!(
                    "Trying the mutants of {}{place} on {tests}",
                    base::text::count(targets.classes.len(), "class")
                );
            }
            let (coverage, mutations) = std::thread::scope(|scope| {
                let probes = Vec::from_iter(&run.probes);
                let coverage = scope.spawn(move || {
                    Coverage::of(&probes, targets, *java, tools, &suite.work.join("jacoco"))
                });
                let mutations = score::mutate(suite, run, targets, *java, tools, jobs);
                (
                    coverage
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                    mutations,
                )
            });
            let measured = Measured {
                coverage: coverage?,
                mutations: mutations?,
            };
            match suite.kind {
                Some(kind) => drop(suites.insert(kind, measured)),
                None => tally.add_module(&module.name, targets, measured, &suites),
            }
        }
        if !suites.is_empty() {
            let probes: Vec<&PathBuf> = runs
                .iter()
                .filter_map(|(_, run)| run.probes.as_ref())
                .collect();
            let both = Coverage::of(&probes, targets, *java, tools, &runs[0].0.work.join("both"))?;
            tally.add_module(
                &module.name,
                targets,
                Measured::union(both, &suites),
                &suites,
            );
        }
        Ok(())
    }
}

/// Both files are written in full before either takes the place of an earlier one.
fn publish(score: &Score, project: &Project, out: &Path) -> Result<()> {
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
        files
            .iter()
            .try_for_each(|(name, content)| fs::write(staging.path().join(name), content))?;
        files
            .iter()
            .try_for_each(|(name, _)| fs::rename(staging.path().join(name), out.join(name)))
    };
    write().or_failure(|| format!("cannot write to {}", out.display()))
}

/// Names each figure that is below its threshold.
fn falls_short(score: &Score, thresholds: &BTreeMap<&str, f64>) -> bool {
    let mut falls_short = false;
    for (name, ratio) in score.figures.named() {
        let Some(least) = thresholds.get(name) else {
            continue;
        };
        // JaCoCo counts no line of a class that has no line numbers, so the total would pass over
        // it.
        let unmeasured = score
            .classes
            .iter()
            .find(|class| name == "lines" && class.lacks_line_numbers());
        if let Some(class) = unmeasured {
            info!(
                "--min-lines {least} is not met: {} has no line numbers; compile it with -g",
                class.class
            );
        } else if ratio.is_empty() {
            info!("--min-{name} {least} is not met: no {name} were measured (0 of 0)");
        } else if ratio.is_below(*least) {
            info!(
                "Below --min-{name} {least}: {} ({} of {})",
                ratio.percent(),
                ratio.covered,
                ratio.total
            );
        }
        falls_short |= unmeasured.is_some() || ratio.is_below(*least);
    }
    falls_short
}
