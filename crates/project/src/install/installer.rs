//! `--install`: chooses which of a run's regression tests go into the project, and says what became
//! of them.

use std::collections::BTreeMap;
use std::fmt::Write;

use base::error::{Error, Result};
use base::text::count;
use java::api::Name;
use junit::emit::{Junit, TestFile};
use tracing::warn;

use super::gain::{self, Gain};
use super::{LockFile, Outcome, TestFolder};
use crate::build::{Module, Project, Subject, TestNames};
use crate::install;
use crate::report::{ClassReport, SubjectResult};

/// Where a user saves a file that was to be extended, its new tests go into another, in the next
/// round.
const MOST_ROUNDS: usize = 3;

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
        let (mut targets, mut obstacles) = (Vec::new(), Vec::new());
        for (module, subjects) in project
            .modules
            .iter()
            .zip(subjects)
            .filter(|(_, subjects)| !subjects.is_empty())
        {
            if let Some(obstacle) = install::obstacle(project, module, module.style(junit).junit) {
                obstacles.push(obstacle);
                continue;
            }
            let asked = |Subject { class, members, .. }: &Subject| {
                (
                    class.name,
                    Asked {
                        sum: install::code_sum(module, class.name),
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
        obstacles
            .iter()
            .for_each(|obstacle| warn!("its tests will not be installed, as {obstacle}"));
        Ok(Installer {
            options: self,
            targets,
        })
    }

    pub fn offers(results: &[SubjectResult]) -> Vec<Offer> {
        let offer = |result: &SubjectResult| {
            let ClassReport {
                module, class, by, ..
            } = result.class.clone();
            Some(Offer {
                module,
                subject: class,
                tests: result.regression.clone()?,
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
    /// Returns the lines for the summary.
    pub fn run(&self, project: &Project, mut offers: Vec<Offer>) -> Result<String> {
        offers.retain(|offer| {
            self.targets
                .iter()
                .any(|target| target.module.name == offer.module)
        });
        let mut sites = self.open_sites();
        let (mut known, mut gains) = (0, Vec::new());
        for (target, site) in self.targets.iter().zip(&sites) {
            warn_of_orphans(site);
            target.hold_back_outdated(&mut offers);
            if !self.options.is_checked {
                hold_back_failing(site, &mut offers, project)?;
            }
            let own = offers
                .iter_mut()
                .filter(|offer| offer.module == site.module.name);
            let mut own: Vec<_> = own
                .map(|offer| (offer.subject.as_str(), &mut offer.tests))
                .collect();
            known += own
                .iter_mut()
                .map(|(subject, file)| site.keep_new(subject, file))
                .sum::<usize>();
            own.retain(|(_, file)| !file.tests.is_empty());
            if !self.options.keeps_all {
                gains.extend(gain::keep_gainful(site.module, &mut own, project.work())?);
            }
            own.iter()
                .filter(|(_, file)| !file.tests.is_empty())
                .for_each(|(_, file)| warn_if_not_run(site.module, file));
        }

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
                sites = self.open_sites();
            }
            let outcome = self.add(project, &sites, &mut open)?;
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
        }
        for left in unfinished.iter().chain(&open) {
            warn!(
                "{} gets no new tests, as its test file was changed meanwhile; run this again",
                left.subject
            );
            offers.retain(|offer| (&offer.module, &offer.subject) != (&left.module, &left.subject));
        }
        jvm::process::check_interrupt()?;
        for (target, site) in self.targets.iter().zip(&sites) {
            target.record(site, &offers)?;
        }
        Ok(summary(&total, known, &gains))
    }

    fn open_sites(&self) -> Vec<TestFolder<'_>> {
        self.targets
            .iter()
            .map(|target| TestFolder::open(target.module))
            .collect()
    }

    /// Leaves the offers whose files somebody else has changed meanwhile.
    fn add(
        &self,
        project: &Project,
        sites: &[TestFolder],
        offers: &mut Vec<Offer>,
    ) -> Result<Outcome> {
        let mut changes = Vec::new();
        for site in sites {
            for offer in offers
                .iter_mut()
                .filter(|offer| offer.module == site.module.name)
            {
                site.keep_new(&offer.subject, &mut offer.tests);
                if !offer.tests.tests.is_empty() {
                    changes.push(site.addition(&offer.subject, &offer.tests)?);
                }
            }
        }
        let outcome = install::apply(project, changes, self.options.formatter.as_deref())?;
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
                    .is_some_and(|asked| asked.sum != install::code_sum(self.module, class))
        };
        for offer in offers.extract_if(.., is_outdated) {
            warn!(
                "{} gets no new tests, as it has changed since they were made; run this again",
                offer.subject
            );
        }
    }

    /// Only a class that was searched as a whole, and whose tests are in place, is no longer due.
    fn record(&self, site: &TestFolder, offers: &[Offer]) -> Result<()> {
        let searched: Vec<&Offer> = offers.iter().filter(|offer| offer.is_searched).collect();
        let done = self.asked.iter().filter(|(class, asked)| {
            asked.is_whole
                && searched
                    .iter()
                    .any(|offer| offer.is_for(self.module, class))
        });
        let sums: BTreeMap<String, String> = done
            .map(|(class, asked)| (class.to_string(), asked.sum.clone()))
            .collect();
        if searched.is_empty() {
            return Ok(());
        }
        // A module with no finished class gets the file too, or `update` would pass it over.
        self.lock_file.record(site, &sums)
    }
}

/// Takes out the offers for classes whose installed tests fail, since new ones would pin a change
/// that nobody has accepted.
fn hold_back_failing(site: &TestFolder, offers: &mut Vec<Offer>, project: &Project) -> Result<()> {
    let is_offered = |subject: &str| {
        offers
            .iter()
            .any(|offer| offer.is_for(site.module, subject))
    };
    let files: Vec<_> = site
        .files
        .iter()
        .filter(|(_, file)| is_offered(&file.subject))
        .collect();
    let failing = install::failing(site, &files, project.work())?;
    let mut subjects: Vec<&str> = failing
        .iter()
        .map(|one| one.file.subject.as_str())
        .collect();
    subjects.extend(site.unreadable.iter().map(|file| file.subject.as_str()));
    for offer in offers.extract_if(.., |offer| {
        subjects
            .iter()
            .any(|subject| offer.is_for(site.module, subject))
    }) {
        warn!(
            "{} gets no new tests, as its installed ones no longer pass; run `callmemaybe update`",
            offer.subject
        );
    }
    Ok(())
}

fn warn_of_orphans(site: &TestFolder) {
    for (path, file) in site.files.iter().filter(|(_, file)| {
        site.module
            .api
            .class(file.subject.as_str().into())
            .is_none()
    }) {
        warn!(
            "{} tests {}, which is gone; run `callmemaybe update`",
            path.display(),
            file.subject
        );
    }
}

fn warn_if_not_run(module: &Module, tests: &TestFile) {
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

fn summary(outcome: &Outcome, known: usize, gains: &[Gain]) -> String {
    let mut text = format!(
        "Installed {} in {}",
        count(outcome.tests, "test"),
        count(outcome.files.len(), "file")
    );
    let sum = |of: fn(&Gain) -> usize| gains.iter().map(of).sum::<usize>();
    if !gains.is_empty() && outcome.tests > 0 {
        let most = if outcome.rejected > 0 { "up to " } else { "" };
        let (branches, mutants) = (
            count(sum(|gain| gain.branches), "branch"),
            count(sum(|gain| gain.mutants), "killed mutant"),
        );
        write!(
            text,
            ", which add {most}{branches} and {mutants} to the project's own"
        )
        .expect("a string takes any write");
    }
    let reasons = [
        (known, "installed before"),
        (sum(|gain| gain.idle), "that add nothing"),
        (outcome.rejected, "rejected by a check of the build"),
    ];
    for (number, why) in reasons {
        if number > 0 {
            write!(text, "; left out {number} {why}").expect("a string takes any write");
        }
    }
    text + "\n"
}
