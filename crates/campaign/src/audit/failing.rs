//! Runs the failing tests that another tool or a person has written, and judges them as `gen`
//! would.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

use base::error::{Error, Result};
use base::text::printable;
use engine::search::Search;
use java::api::{Name, Visibility, local_name, outermost};
use junit::reader::{Skip, TestMethod, TestSources, read_whole_test};
use model::sequence::{Catalog, Policy, Scope, Sequence};
use project::build::{Module, Project, Subject};
use project::own_tests;
use project::report::{Run, SubjectResult};
use tracing::{info, warn};

use super::fate::{self, Fate};
use crate::generate::Campaign;
use crate::seeds::SeedSource;

pub fn read_tests(files: &[PathBuf], project: &Project) -> Result<TestSources> {
    let encoding = project.modules[0].layout.encoding.as_deref();
    let sources = TestSources::new(own_tests::parse(files, encoding)?);
    let mut units = sources.units().iter();
    if let Some((file, line)) = units.find_map(|unit| Some((&unit.file, unit.error_line()?))) {
        warn!("{file}:{line}: this is not Java; tests near it may be missed");
    }
    Ok(sources)
}

pub struct Failing<'s> {
    sources: &'s TestSources,
    tests: Vec<Assigned>,
    /// Of each module.
    subjects: Vec<Vec<Subject>>,
    /// The tests that have met each fate.
    fates: Mutex<BTreeMap<Fate, Vec<String>>>,
}

/// A test, and the subject with which it is judged.
struct Assigned {
    module: String,
    subject: Name,
    /// Where its file stands among the sources.
    file: usize,
    /// Where it stands among that file's tests.
    position: usize,
}

impl<'s> Failing<'s> {
    /// A test goes to the last class that it calls, in the first module that can read it.
    pub fn assign(sources: &'s TestSources, project: &Project, policy: &Policy) -> Result<Self> {
        let mut failing = Self {
            sources,
            tests: Vec::new(),
            subjects: vec![Vec::new(); project.modules.len()],
            fates: Mutex::default(),
        };
        let mut skips = Vec::new();
        for file in 0..sources.units().len() {
            skips.extend(failing.assign_file(file, project, policy));
        }
        if failing.tests.is_empty() {
            return Err(Error::Input(match skips.first() {
                Some(skip) => format!("no test can be read; is the --classpath right? {skip}"),
                None => "these files hold no JUnit test that calls anything".into(),
            }));
        }
        for (module, subjects) in project.modules.iter().zip(&mut failing.subjects) {
            // A test that names a damaged class could not be read, and so has given no subject.
            let damaged = module.worth_testing(module.api.damaged_classes().into_iter());
            subjects.extend(damaged.into_iter().map(|class| module.subject(class, true)));
            *subjects = module.settled(std::mem::take(subjects))?;
        }
        Ok(failing)
    }

    /// Returns why tests could not be read.
    fn assign_file(&mut self, file: usize, project: &Project, policy: &Policy) -> Vec<Skip> {
        let sources = self.sources;
        let unit = &sources.units()[file];
        let scope = Scope {
            package: unit.package.as_str().into(),
        };
        let catalogs: Vec<Catalog> = project
            .modules
            .iter()
            .map(|module| Catalog::new(&module.api, scope, policy))
            .collect();
        let mut skips = Vec::new();
        for (position, method) in unit.tests().enumerate() {
            let readings = catalogs.iter().enumerate().map(|(index, catalog)| {
                read_whole_test(catalog, sources, method).map(|reading| (index, reading))
            });
            let first = readings
                .reduce(std::result::Result::or)
                .expect("there is a module");
            let (index, reading) = match first {
                Ok(first) => first,
                Err(skip) => {
                    info!(
                        "skipped {}: {}",
                        label(&method),
                        printable(&skip.to_string())
                    );
                    self.note(Fate::NoFinding("could not be read".into()), &method);
                    skips.push(skip);
                    continue;
                }
            };
            let module = &project.modules[index];
            let Some(subject) = subject_of(module, &reading.sequence) else {
                self.note(Fate::NoFinding("calls nothing".into()), &method);
                continue;
            };
            self.tests.push(Assigned {
                module: module.name.clone(),
                subject: subject.class.name,
                file,
                position,
            });
            self.subjects[index].push(subject);
        }
        skips
    }

    /// Returns the results, and the names of the tests that have met each fate.
    pub fn judge(self, campaign: Campaign) -> Result<(Run, BTreeMap<Fate, Vec<String>>)> {
        let mut run = campaign.seeded_by(&self).run(self.subjects.clone())?;
        let mut fates = self.fates.into_inner().expect("no holder panics");
        for tests in fates.values_mut() {
            tests.sort();
        }
        for result in &mut run.results {
            keep_judged(result, &fates);
        }
        Ok((run, fates))
    }

    fn note(&self, fate: Fate, test: &TestMethod) {
        let mut fates = self.fates.lock().expect("no holder panics");
        fates.entry(fate).or_default().push(label(test));
    }
}

impl SeedSource for Failing<'_> {
    fn seed(&self, module: &Module, search: &mut Search) -> Result<()> {
        let subject = search.builder.subject.name;
        search.judge.is_thorough = true;
        // Another tool's test of a class does not make it published.
        if search.builder.subject.visibility == Visibility::Public {
            search.judge.named = None;
        }
        let mut tests_by_file = BTreeMap::<usize, Vec<TestMethod>>::new();
        for test in &self.tests {
            if test.module != module.name || test.subject != subject {
                continue;
            }
            let of_file = tests_by_file
                .entry(test.file)
                .or_insert_with(|| self.sources.units()[test.file].tests().collect());
            let method = of_file[test.position];
            let fate = match read_whole_test(search.builder.catalog, self.sources, method) {
                Ok(reading) => fate::judge(search, reading),
                Err(skip) => Fate::NoFinding(format!("could not be read: {}", skip.reason)),
            };
            self.note(fate, &method);
        }
        Ok(())
    }
}

/// Keeps only the findings that a judged test has led to, and their tests.
fn keep_judged(result: &mut SubjectResult, fates: &BTreeMap<Fate, Vec<String>>) {
    result.class.by = "audit".into();
    result.class.untested.clear();
    for finding in &mut result.findings {
        for (fate, tests) in fates {
            if matches!(fate, Fate::Finding(id, _) if *id == finding.id) {
                finding.judged.extend_from_slice(tests);
            }
        }
    }
    result.findings.retain(|finding| !finding.judged.is_empty());
    // Only the tests of expected exceptions are wanted here.
    if let Some(file) = &mut result.regression {
        let class = file.class();
        file.tests.retain(|test| {
            let name = Some(format!("{class}#{}", test.name));
            result.findings.iter().any(|finding| finding.test == name)
        });
        result.class.tests = file.tests.len();
    }
}

fn label(test: &TestMethod) -> String {
    format!("{}#{}", local_name(&test.class.name), test.name())
}

/// The top-level class that it calls last, outside the JDK if it can be.
fn subject_of(module: &Module, sequence: &Sequence) -> Option<Subject> {
    let classes = sequence.iter().rev().filter_map(|statement| {
        let owner = statement.op.member()?.owner;
        let receiver = statement
            .receiver()
            .and_then(|receiver| sequence[receiver].op.output.class_name());
        let called = receiver.unwrap_or(owner);
        module.api.class(outermost(&called).into())
    });
    classes
        .min_by_key(|class| class.is_jdk)
        .map(|class| module.subject(class, true))
}
