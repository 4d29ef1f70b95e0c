//! `--install`: chooses which of a run's regression tests go into the project, and says what became of them.

use std::fmt::Write;

use super::gain::{self, Gain};
use crate::api::Name;
use crate::emit::{Junit, TestFile};
use crate::error::{Error, Result};
use crate::install::{self, Ledger, Site};
use crate::project::{Project, Subject, TestNames};
use crate::report::{ClassReport, SubjectResult};
use crate::text::count;

#[derive(Clone, Default)]
pub struct Installation {
    pub formatter: Option<String>,
    /// Also the tests that add nothing to the project's own.
    pub keeps_all: bool,
    /// The tests that are installed already are known to pass.
    pub is_checked: bool,
}

/// A subject's new tests, which may be none.
#[derive(Clone)]
pub struct Offer {
    module: String,
    subject: String,
    tests: TestFile,
    /// They come from a search of the whole class.
    is_searched: bool,
}

impl Installation {
    /// Fails before the search if no module could take its tests, and warns of each that could not.
    pub fn check(project: &Project, subjects: &[Vec<Subject>], junit: Option<Junit>) -> Result<()> {
        let modules = project.modules.iter().zip(subjects).filter(|(_, subjects)| !subjects.is_empty());
        let obstacles: Vec<_> =
            modules.map(|(module, _)| install::obstacle(project, module, module.style(junit).junit)).collect();
        if !obstacles.is_empty() && obstacles.iter().all(Option::is_some) {
            return Err(Error::Input(obstacles.into_iter().flatten().collect::<Vec<_>>().join("\n")));
        }
        obstacles.iter().flatten().for_each(|obstacle| say!("warning: its tests will not be installed, as {obstacle}"));
        Ok(())
    }

    pub fn offers(results: &[SubjectResult]) -> Vec<Offer> {
        let offer = |result: &SubjectResult| {
            let ClassReport { module, class, by, .. } = result.class.clone();
            Some(Offer { module, subject: class, tests: result.regression.clone()?, is_searched: by.is_empty() })
        };
        results.iter().filter_map(offer).collect()
    }

    /// Returns the lines for the summary.
    pub fn run(&self, project: &Project, mut offers: Vec<Offer>) -> Result<String> {
        let module_of = |offer: &Offer| project.modules.iter().find(|module| module.name == offer.module);
        offers.retain(|offer| {
            module_of(offer).is_some_and(|module| install::obstacle(project, module, offer.tests.junit).is_none())
        });
        let modules = project.modules.iter().filter(|module| offers.iter().any(|offer| offer.module == module.name));
        let sites: Vec<Site> = modules.map(Site::open).collect();
        let (mut changes, mut known, mut gains, mut searched) = (Vec::new(), 0, Vec::new(), Vec::new());
        for site in &sites {
            if !self.is_checked {
                hold_back_changed(site, &mut offers, project)?;
            }
            let own: Vec<&mut Offer> = offers.iter_mut().filter(|offer| offer.module == site.module.name).collect();
            let classes: Vec<Name> =
                own.iter().filter(|offer| offer.is_searched).map(|offer| offer.subject.as_str().into()).collect();
            searched.push((Ledger::open(site.module)?, classes));
            let mut offers: Vec<_> = own.into_iter().map(|offer| (offer.subject.as_str(), &mut offer.tests)).collect();
            known += offers.iter_mut().map(|(subject, file)| site.keep_new(subject, file)).sum::<usize>();
            offers.retain(|(_, file)| !file.tests.is_empty());
            if !self.keeps_all {
                gains.extend(gain::keep_gainful(site.module, &mut offers, project.work())?);
            }
            for (subject, file) in offers.into_iter().filter(|(_, file)| !file.tests.is_empty()) {
                if !TestNames::new(&site.module.layout).is_run(&file.class()) {
                    say!("warning: the build's test filter lets no new name through; add {} to it", file.class());
                }
                changes.push(site.addition(subject, file)?);
            }
        }
        let outcome = install::apply(project, changes, self.formatter.as_deref())?;
        for (site, (ledger, classes)) in sites.iter().zip(searched).filter(|(_, (_, classes))| !classes.is_empty()) {
            ledger.record(site, &classes)?;
        }
        let mut text = format!("Installed {} in {}", count(outcome.tests, "test"), count(outcome.files.len(), "file"));
        let sum = |of: fn(&Gain) -> usize| gains.iter().map(of).sum::<usize>();
        if !gains.is_empty() && outcome.tests > 0 {
            let most = if outcome.rejected > 0 { "up to " } else { "" };
            let (branches, mutants) =
                (count(sum(|gain| gain.branches), "branch"), count(sum(|gain| gain.mutants), "killed mutant"));
            write!(text, ", which add {most}{branches} and {mutants} to the project's own")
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
        Ok(text + "\n")
    }
}

/// Takes out the offers for classes whose installed tests fail, since new ones would pin a change that nobody has accepted.
fn hold_back_changed(site: &Site, offers: &mut Vec<Offer>, project: &Project) -> Result<()> {
    let is_for = |offer: &Offer, subject: &str| offer.module == site.module.name && offer.subject == subject;
    let files: Vec<_> =
        site.files.iter().filter(|(_, file)| offers.iter().any(|offer| is_for(offer, &file.subject))).collect();
    let failing = install::failing(site, &files, project.work())?;
    for offer in offers.extract_if(.., |offer| failing.iter().any(|one| is_for(offer, &one.file.subject))) {
        say!(
            "warning: {} gets no new tests, as its installed ones no longer pass; run `callmemaybe update`",
            offer.subject
        );
    }
    Ok(())
}
