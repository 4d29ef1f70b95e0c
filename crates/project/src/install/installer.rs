//! `--install`: chooses which of a run's regression tests go into the project, and says what became
//! of them.

use std::collections::BTreeMap;
use std::path::Path;

use base::error::{Error, Result};
use java::api::Name;
use junit::emit::{Junit, TestFile};
use tracing::warn;

use super::lock_file::{LockFile, code_sum};
use super::tally::Tally;
use super::{Outcome, TestFolder, advice, change, gain, trial};
use crate::build::{Module, Project, Subject, TestNames};
use crate::report::{self, ClassReport, Count, SubjectResult};

/// Where a user saves a file that was to be extended, its new tests go into another, in the next
/// round.
const MOST_ROUNDS: usize = 3;
const PULL_REQUEST: &str = "pull-request.md";

#[derive(Clone, Default)]
pub struct Installation {
    pub formatter: Option<String>,
    /// Also the tests that add nothing to the project's own.
    pub keeps_all: bool,
    /// The tests that are installed already are known to pass.
    pub is_checked: bool,
}

/// An installation that knows how the project stood before the search.
pub struct Installer<'a> {
    options: &'a Installation,
    targets: Vec<Target<'a>>,
}

/// A module that can take tests.
struct Target<'a> {
    module: &'a Module,
    lock_file: LockFile,
    asked: BTreeMap<Name, Asked>,
}

/// A class that the run is about.
struct Asked {
    /// Of its code before the search.
    sum: String,
    /// The user has not narrowed it to some members.
    is_whole: bool,
}

/// A subject's new tests, which may be none.
#[derive(Clone)]
pub struct Offer {
    module: String,
    subject: String,
    tests: TestFile,
    /// The subject's, and how many of them all new tests reach.
    branches: Count,
    /// They come from a search of `gen`.
    is_searched: bool,
}

impl Installation {
    /// Fails before the search if no module could take its tests, and warns of each that could not.
    pub fn prepare<'a>(
        &'a self,
        project: &'a Project,
        subjects: &[Vec<Subject>],
        junit: Option<Junit>,
    ) -> Result<Installer<'a>> {
        let mut targets = Vec::new();
        let mut obstacles = Vec::new();
        for (module, subjects) in project.modules.iter().zip(subjects) {
            if subjects.is_empty() {
                continue;
            }
            if let Some(obstacle) = advice::obstacle(project, module, module.style(junit).junit) {
                obstacles.push(obstacle);
                continue;
            }
            let asked = |Subject { class, members, .. }: &Subject| {
                (
                    class.name,
                    Asked {
                        sum: code_sum(module, class.name),
                        is_whole: members.is_empty(),
                    },
                )
            };
            targets.push(Target {
                module,
                lock_file: LockFile::open(module)?,
                asked: subjects.iter().map(asked).collect(),
            });
        }
        if targets.is_empty() && !obstacles.is_empty() {
            return Err(Error::Input(obstacles.join("\n")));
        }
        for obstacle in obstacles {
            warn!("its tests will not be installed, as {obstacle}");
        }
        Ok(Installer {
            options: self,
            targets,
        })
    }

    pub fn offers(results: &[SubjectResult]) -> Vec<Offer> {
        let offer = |result: &SubjectResult| {
            let ClassReport {
                module,
                class,
                by,
                branches,
                ..
            } = result.class.clone();
            Some(Offer {
                module,
                subject: class,
                tests: result.regression.clone()?,
                branches,
                is_searched: by.is_empty(),
            })
        };
        results.iter().filter_map(offer).collect()
    }
}

impl Offer {
    fn is_for(&self, module: &Module, subject: &str) -> bool {
        self.module == module.name && self.subject == subject
    }
}

impl Installer<'_> {
    /// Returns the lines for the summary, and leaves a pull request's text in the output folder.
    pub fn run(&self, project: &Project, mut offers: Vec<Offer>, out: &Path) -> Result<String> {
        offers.retain(|offer| {
            self.targets
                .iter()
                .any(|target| target.module.name == offer.module)
        });
        let mut test_folders = self.open_test_folders();
        let mut known = 0;
        let mut gains = Vec::new();
        for (target, test_folder) in self.targets.iter().zip(&test_folders) {
            warn_of_orphans(test_folder);
            target.hold_back_outdated(&mut offers);
            if !self.options.is_checked {
                hold_back_failing(test_folder, &mut offers, project)?;
            }
            let mut own: Vec<_> = offers
                .iter_mut()
                .filter(|offer| offer.module == test_folder.module.name)
                .map(|offer| (offer.subject.as_str(), &mut offer.tests))
                .collect();
            for (subject, file) in &mut own {
                known += test_folder.keep_new(subject, file);
            }
            if !self.options.keeps_all {
                gains.extend(gain::keep_gainful(
                    test_folder.module,
                    &mut own,
                    project.work(),
                )?);
            }
            for (_, file) in own {
                warn_if_not_run(test_folder.module, file);
            }
        }

        let total = self.add_in_rounds(project, &mut test_folders, &mut offers)?;
        jvm::process::check_interrupt()?;
        for (target, test_folder) in self.targets.iter().zip(&test_folders) {
            target.record(test_folder, &offers)?;
        }
        let reached = offers
            .iter()
            .map(|one| (one.subject.as_str(), one.branches));
        let tally = Tally {
            outcome: &total,
            known,
            gains: &gains,
            reached: reached.collect(),
        };
        publish(&tally, out)
    }

    /// Takes out the offers that could not be installed. Each later round reads the folders again.
    fn add_in_rounds<'s>(
        &'s self,
        project: &Project,
        test_folders: &mut Vec<TestFolder<'s>>,
        offers: &mut Vec<Offer>,
    ) -> Result<Outcome> {
        let mut total = Outcome::default();
        let mut open: Vec<Offer> = offers
            .iter()
            .filter(|offer| !offer.tests.tests.is_empty())
            .cloned()
            .collect();
        let mut unfinished = Vec::new();
        for round in 0..MOST_ROUNDS {
            if open.is_empty() {
                break;
            }
            if round > 0 {
                *test_folders = self.open_test_folders();
            }
            let outcome = self.add(project, test_folders, &mut open)?;
            // Tests must not come back to a file that was just deleted.
            let deleted = |offer: &mut Offer| {
                outcome
                    .overtaken_file_of(&offer.subject)
                    .is_some_and(|file| !file.exists())
            };
            unfinished.extend(open.extract_if(.., deleted));
            total.tests += outcome.tests;
            total.rejected += outcome.rejected;
            total.files.extend(outcome.files);
            total.by_subject.extend(outcome.by_subject);
        }
        for left in unfinished.iter().chain(&open) {
            warn!(
                "{} gets no new tests, as its test file was changed meanwhile; run this again",
                left.subject
            );
            offers.retain(|offer| (&offer.module, &offer.subject) != (&left.module, &left.subject));
        }
        Ok(total)
    }

    fn open_test_folders(&self) -> Vec<TestFolder<'_>> {
        self.targets
            .iter()
            .map(|target| TestFolder::open(target.module))
            .collect()
    }

    /// Leaves the offers whose files somebody else has changed meanwhile.
    fn add(
        &self,
        project: &Project,
        test_folders: &[TestFolder],
        offers: &mut Vec<Offer>,
    ) -> Result<Outcome> {
        let mut changes = Vec::new();
        for test_folder in test_folders {
            for offer in offers
                .iter_mut()
                .filter(|offer| offer.module == test_folder.module.name)
            {
                test_folder.keep_new(&offer.subject, &mut offer.tests);
                if !offer.tests.tests.is_empty() {
                    changes.push(test_folder.addition(&offer.subject, &offer.tests)?);
                }
            }
        }
        let outcome = change::apply(project, changes, self.options.formatter.as_deref())?;
        offers.retain(|offer| outcome.overtaken_file_of(&offer.subject).is_some());
        Ok(outcome)
    }
}

impl Target<'_> {
    /// Takes out the offers for classes that were edited or deleted during the search, since those
    /// tests may fail by now.
    fn hold_back_outdated(&self, offers: &mut Vec<Offer>) {
        let is_outdated = |offer: &mut Offer| {
            let class: Name = offer.subject.as_str().into();
            offer.module == self.module.name
                && self
                    .asked
                    .get(&class)
                    .is_some_and(|asked| asked.sum != code_sum(self.module, class))
        };
        for offer in offers.extract_if(.., is_outdated) {
            warn!(
                "{} gets no new tests, as it has changed since they were made; run this again",
                offer.subject
            );
        }
    }

    /// Only a class that was searched as a whole, and whose tests are in place, is no longer due.
    fn record(&self, test_folder: &TestFolder, offers: &[Offer]) -> Result<()> {
        let searched: Vec<&Offer> = offers.iter().filter(|offer| offer.is_searched).collect();
        if searched.is_empty() {
            return Ok(());
        }
        let done = self.asked.iter().filter(|(class, asked)| {
            asked.is_whole
                && searched
                    .iter()
                    .any(|offer| offer.is_for(self.module, class))
        });
        let sums: BTreeMap<String, String> = done
            .map(|(class, asked)| (class.to_string(), asked.sum.clone()))
            .collect();
        // A module with no finished class gets the file too, or `update` would pass it over.
        self.lock_file.record(test_folder, &sums)
    }
}

/// Returns the lines for the summary.
fn publish(tally: &Tally, out: &Path) -> Result<String> {
    let mut summary = tally.summary();
    if tally.outcome.tests > 0 && report::add_file(out, PULL_REQUEST, tally.markdown())? {
        let path = out.join(PULL_REQUEST);
        summary += &format!("A text for the pull request is in {}\n", path.display());
    }
    Ok(summary)
}

/// Takes out the offers for classes whose installed tests fail, since new ones would pin a change
/// that nobody has accepted.
fn hold_back_failing(
    test_folder: &TestFolder,
    offers: &mut Vec<Offer>,
    project: &Project,
) -> Result<()> {
    let is_offered = |subject: &str| {
        offers
            .iter()
            .any(|offer| offer.is_for(test_folder.module, subject))
    };
    let files: Vec<_> = test_folder
        .files
        .iter()
        .filter(|(_, file)| is_offered(&file.subject))
        .collect();
    let failing = trial::failing(test_folder, &files, project.work())?;
    let mut subjects: Vec<&str> = failing
        .iter()
        .map(|one| one.file.subject.as_str())
        .collect();
    subjects.extend(
        test_folder
            .unreadable
            .iter()
            .map(|file| file.subject.as_str()),
    );
    let is_failing = |offer: &mut Offer| {
        subjects
            .iter()
            .any(|subject| offer.is_for(test_folder.module, subject))
    };
    for offer in offers.extract_if(.., is_failing) {
        warn!(
            "{} gets no new tests, as its installed ones no longer pass; run `callmemaybe update`",
            offer.subject
        );
    }
    Ok(())
}

fn warn_of_orphans(test_folder: &TestFolder) {
    let api = &test_folder.module.api;
    for (path, file) in &test_folder.files {
        if api.class(file.subject.as_str().into()).is_none() {
            warn!(
                "{} tests {}, which is gone; run `callmemaybe update`",
                path.display(),
                file.subject
            );
        }
    }
}

fn warn_if_not_run(module: &Module, tests: &TestFile) {
    if tests.tests.is_empty() {
        return;
    }
    if !TestNames::new(&module.layout).is_run(&tests.class()) {
        warn!(
            "the build's test filter lets no new name through; add {} to it",
            tests.class()
        );
    }
    let groups = module.layout.groups();
    if !groups.is_empty()
        && groups
            .iter()
            .all(|group| !group.contains('!') && !group.contains("none()"))
    {
        warn!(
            "the build runs only the groups {}; put {} into one",
            groups.join(", "),
            tests.class()
        );
    }
}
