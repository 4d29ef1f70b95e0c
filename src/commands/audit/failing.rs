//! `audit FILE`: runs the failing tests that another tool or a person has written, and judges them
//! as `gen` would.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use base::error::{Error, Result};
use base::text::{count, printable};
use campaign::generate::Campaign;
use campaign::seeds::SeedSource;
use campaign::settings::Settings;
use engine::oracle;
use engine::oracle::{Cause, Method, Standing, assess};
use engine::search::Search;
use java::api::{Name, local_name, simple_name};
use junit::reader::{Reading, TestMethod, TestSources, read_whole_test};
use jvm::process;
use model::exec::{Ending, Mode, Outcome};
use model::sequence::{Assertion, Catalog, MOST_STATEMENTS, Scope, Sequence, TestCase};
use model::verdict::Verdict;
use project::build::{Module, OwnTests, Project, Setup, Subject};
use project::decisions::Decisions;
use project::report::{Finding, Run};
use project::{build, own_tests, report};
use tracing::{info, warn};

use crate::console::print;

const MOST_NAMED: usize = 4;

/// What has become of one test.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    /// With the finding's id, and what to say if it has not lasted.
    Finding(String, String),
    None(String),
}

struct Failing<'s> {
    sources: &'s TestSources,
    /// Each test with its module and its subject, and the positions of its file and of itself
    /// there.
    tests: Vec<(String, Name, usize, usize)>,
    fates: Mutex<Vec<(Fate, String)>>,
}

/// Returns whether there is a bug that no reviewer has dismissed or accepted as known.
pub fn run(
    paths: &[PathBuf],
    setup: &Setup,
    settings: &Settings,
    out: Option<&Path>,
) -> Result<bool> {
    let files = own_tests::java_files(paths)?;
    let project = Project::open(setup, OwnTests::Unused)?;
    let sources = TestSources::new(own_tests::parse(
        &files,
        project.modules[0].layout.encoding.as_deref(),
    )?);
    if let Some((unit, line)) = sources
        .units()
        .iter()
        .find_map(|unit| Some((unit, unit.error_line()?)))
    {
        warn!(
            "{}:{line}: this is not Java; tests near it may be missed",
            unit.file
        );
    }
    let (failing, subjects) = Failing::assign(&sources, &project, settings)?;
    let out = out.map_or_else(|| build::default_out(setup.folder()), Path::to_owned);
    report::check_writable(&out)?;
    let origin = report::Origin::new(setup.folder(), &project.sources(), &out);
    let decisions = Decisions::load(&setup.config_files())?;

    let campaign = Campaign::prepare(&project, settings, &setup.config_files())?;
    let (mut results, stats) = campaign.seeded_by(&failing).run(subjects)?;
    let mut by_fate = BTreeMap::<Fate, Vec<String>>::new();
    failing
        .fates
        .into_inner()
        .expect("no job has panicked")
        .into_iter()
        .for_each(|(fate, test)| by_fate.entry(fate).or_default().push(test));
    by_fate.values_mut().for_each(|tests| tests.sort());
    for result in &mut results {
        result.class.by = "audit".into();
        for finding in &mut result.findings {
            let tests = by_fate
                .iter()
                .filter(|(fate, _)| matches!(fate, Fate::Finding(id, _) if *id == finding.id));
            finding.judged = tests.flat_map(|(_, tests)| tests.clone()).collect();
        }
        result.findings.retain(|finding| !finding.judged.is_empty());
        // Only the tests of expected exceptions are wanted here.
        if let Some(file) = &mut result.regression {
            let class = file.class();
            file.tests.retain(|test| {
                result
                    .findings
                    .iter()
                    .any(|finding| finding.test == Some(format!("{class}#{}", test.name)))
            });
            result.class.tests = file.tests.len();
        }
        result.class.untested.clear();
    }
    let published = report::publish(
        &out,
        Run {
            results,
            stats,
            origin,
            ..Run::default()
        },
        decisions,
    )?;
    process::check_interrupt()?;
    print(&causes(&published.findings(), &by_fate))?;
    info!("The report is {}", out.join("report.html").display());
    report::check_no_failure(published.classes())?;
    project.check_none_left_out()?;
    report::check_no_failure(published.classes())?;
    Ok(published.has_bug())
}

impl<'s> Failing<'s> {
    /// A test goes to the last class that it calls, in the first module that can read it.
    fn assign(
        sources: &'s TestSources,
        project: &Project,
        settings: &Settings,
    ) -> Result<(Self, Vec<Vec<Subject>>)> {
        let mut failing = Self {
            sources,
            tests: Vec::new(),
            fates: Mutex::default(),
        };
        let mut subjects: Vec<Vec<Subject>> = project.modules.iter().map(|_| Vec::new()).collect();
        let mut first_skip = None;
        for (file, unit) in sources.units().iter().enumerate() {
            let scope = Scope {
                package: unit.package.as_str().into(),
            };
            let catalogs: Vec<Catalog> = project
                .modules
                .iter()
                .map(|module| Catalog::new(&module.api, scope, &settings.policy))
                .collect();
            for (position, method) in unit.tests().enumerate() {
                let readings = catalogs.iter().enumerate().map(|(index, catalog)| {
                    read_whole_test(catalog, sources, method).map(|reading| (index, reading))
                });
                let fate = match readings
                    .reduce(std::result::Result::or)
                    .expect("there is a module")
                {
                    Ok((index, reading)) => {
                        match subject_of(&project.modules[index], &reading.sequence) {
                            Some(subject) => {
                                failing.tests.push((
                                    project.modules[index].name.clone(),
                                    subject.class.name,
                                    file,
                                    position,
                                ));
                                subjects[index].push(subject);
                                continue;
                            }
                            None => "calls nothing".into(),
                        }
                    }
                    Err(skip) => {
                        info!(
                            "skipped {}: {}",
                            label(&method),
                            printable(&skip.to_string())
                        );
                        first_skip.get_or_insert(skip);
                        "could not be read".into()
                    }
                };
                failing.note(Fate::None(fate), &method);
            }
        }
        if failing.tests.is_empty() {
            let why = first_skip.map_or(
                "these files hold no JUnit test that calls anything".into(),
                |skip| format!("no test can be read; is the --classpath right? {skip}"),
            );
            return Err(Error::Input(why));
        }
        // A test that names a damaged class could not be read, and so has given no subject.
        for (module, subjects) in project.modules.iter().zip(&mut subjects) {
            let damaged = module.worth_testing(module.api.damaged_classes().into_iter());
            subjects.extend(damaged.into_iter().map(|class| module.subject(class, true)));
        }
        let subjects = project
            .modules
            .iter()
            .zip(subjects)
            .map(|(module, subjects)| module.settled(subjects));
        Ok((failing, subjects.collect::<Result<_>>()?))
    }

    fn note(&self, fate: Fate, test: &TestMethod) {
        self.fates
            .lock()
            .expect("no job has panicked")
            .push((fate, label(test)));
    }
}

fn label(test: &TestMethod) -> String {
    format!("{}#{}", local_name(&test.class.name), test.name())
}

fn subject_of(module: &Module, sequence: &Sequence) -> Option<Subject> {
    let classes = sequence.iter().rev().filter_map(|statement| {
        let receiver = statement
            .receiver()
            .and_then(|receiver| sequence[receiver].op.output.class_name());
        module.api.class(
            receiver
                .or(Some(statement.op.member()?.owner))?
                .split('$')
                .next()?
                .into(),
        )
    });
    classes
        .min_by_key(|class| class.is_jdk)
        .map(|class| module.subject(class, true))
}

impl SeedSource for Failing<'_> {
    fn seed(&self, module: &Module, search: &mut Search) -> Result<()> {
        let subject = search.builder.subject.name;
        search.judge.is_thorough = true;
        let mut tests_by_file = BTreeMap::<usize, Vec<TestMethod>>::new();
        for (.., file, position) in self
            .tests
            .iter()
            .filter(|(name, class, ..)| (name, *class) == (&module.name, subject))
        {
            let tests = tests_by_file
                .entry(*file)
                .or_insert_with(|| self.sources.units()[*file].tests().collect());
            let method = tests[*position];
            let fate = match read_whole_test(search.builder.catalog, self.sources, method) {
                Ok(reading) => judge(search, reading),
                Err(skip) => Fate::None(format!("could not be read: {}", skip.reason)),
            };
            self.note(fate, &method);
        }
        Ok(())
    }
}

fn judge(search: &mut Search, mut reading: Reading) -> Fate {
    let catalog = search.builder.catalog;
    // A failure in the part that a worker takes is the test's first failure too.
    let is_cut = reading.sequence.len() > MOST_STATEMENTS;
    reading.truncate(MOST_STATEMENTS);
    let outcome = search
        .executor
        .run_with_nulls(&mut reading.sequence, Mode::DETAILED);
    let sequence = &reading.sequence;
    let ends_at = (0..sequence.len()).find(|index| match outcome.ending(*index) {
        Ending::Threw(_) => !sequence[*index].may_throw,
        ending => matches!(ending, Ending::Stopped(..)),
    });
    let place = |assertion: &Assertion| {
        assertion
            .vars()
            .into_iter()
            .max()
            .unwrap_or(sequence.last_index())
    };
    let is_false = |check: &&junit::reader::Check| {
        outcome.meets(catalog, &check.assertion, check.tolerance) == Some(false)
    };
    let failed = reading
        .checks
        .iter()
        .filter(is_false)
        .find(|check| ends_at.is_none_or(|end| place(&check.assertion) < end));
    let Some(last) = failed.map(|check| place(&check.assertion)).or(ends_at) else {
        if is_cut {
            return Fate::None(format!(
                "makes more than {MOST_STATEMENTS} calls, and does not fail in that many"
            ));
        }
        let is_unknown = reading.checks.iter().any(|check| {
            outcome
                .meets(catalog, &check.assertion, check.tolerance)
                .is_none()
        });
        return Fate::None(
            if is_unknown {
                "does not fail, as far as its assertions can be read"
            } else {
                "does not fail"
            }
            .into(),
        );
    };
    let prefix = |last: usize| reading.as_run_to(last, &outcome);
    // A contract may have been broken by any of the calls that an assertion looks at, or by one
    // before.
    let first = if failed.is_some() { 0 } else { last };
    let causes = (first..=last)
        .rev()
        .filter_map(prefix)
        .find_map(|sequence| {
            search
                .judge
                .judge(search.executor, search.builder, sequence)
        });
    match (causes, failed) {
        (Some(cause), _) => Fate::Finding(cause.id(), "fails".into()),
        (None, Some(check)) => {
            let test = TestCase {
                assertions: vec![check.assertion.clone()],
                ..TestCase::of(sequence.through(last))
            };
            Fate::Finding(
                search.judge.note_unbacked(test, &outcome).id(),
                "fails an assertion of its own".into(),
            )
        }
        (None, None) => prefix(last).map_or(
            Fate::None("fails outside the code under test".into()),
            |sequence| excused(search, sequence, &outcome, last),
        ),
    }
}

/// Why an exception that the judge has let pass is no finding, or is an expected one.
fn excused(search: &mut Search, sequence: Sequence, outcome: &Outcome, last: usize) -> Fate {
    let assessment = assess(search.rules, search.executor, &sequence);
    let thrown = match outcome.ending(last) {
        Ending::Threw(thrown) => thrown.class,
        Ending::Stopped(hazard, _) => {
            return Fate::None(format!("was stopped, as it {}", hazard.describe()));
        }
        _ => return Fate::None("fails outside the code under test".into()),
    };
    let (member, class) = (
        sequence[sequence.last_index()].op.name(),
        search
            .rules
            .class_at(&sequence, &assessment.outcome, sequence.last_index()),
    );
    let what = format!("{} throws {}", oracle::label(member), simple_name(&thrown));
    match (assessment.standing, class) {
        (
            Standing::Expected {
                is_intended: true, ..
            },
            Some(class),
        ) => {
            search.pinned.push(sequence);
            Fate::Finding(
                Cause::Expected {
                    class: thrown,
                    by: Method {
                        class,
                        name: member.into(),
                    },
                }
                .id(),
                format!("expected: {what} on purpose"),
            )
        }
        (Standing::Expected { .. }, _) if sequence.has_null() => Fate::None(
            "passes a null that no comment allows, and gets a NullPointerException".into(),
        ),
        _ => Fate::None(format!(
            "is itself at fault for its {}",
            simple_name(&thrown)
        )),
    }
}

/// One entry for each cause, with its tests.
fn causes(findings: &[&Finding], by_fate: &BTreeMap<Fate, Vec<String>>) -> String {
    let mut text = String::new();
    let mut entry = |heading: String, sentence: Option<&String>, tests: &[String]| {
        let more = if tests.len() > MOST_NAMED {
            format!(" and {} more", tests.len() - MOST_NAMED)
        } else {
            String::new()
        };
        let quote = sentence
            .map(|sentence| format!("    \"{}\"\n", printable(sentence)))
            .unwrap_or_default();
        let names = tests[..tests.len().min(MOST_NAMED)].join(", ");
        writeln!(
            text,
            "{}\n{quote}    {}: {}{more}",
            printable(&heading),
            count(tests.len(), "test"),
            printable(&names)
        )
        .expect("a string takes any write");
    };
    for finding in findings {
        let verdict = match finding.verdict {
            Verdict::Bug => "bug",
            Verdict::FalseAlarm => "false alarm",
            Verdict::Unclear => "unclear",
            Verdict::Expected => "expected",
        };
        let title = finding.title();
        entry(
            format!(
                "{} {verdict}: {}",
                finding.id,
                title.split(" in a sequence").next().unwrap_or_default()
            ),
            finding.sentence.as_ref(),
            &finding.judged,
        );
    }
    for (fate, tests) in by_fate {
        match fate {
            Fate::Finding(id, _) if findings.iter().any(|finding| finding.id == *id) => {}
            Fate::Finding(_, what) => entry(what.clone(), None, tests),
            Fate::None(why) => entry(format!("no finding: the test {why}"), None, tests),
        }
    }
    text
}
