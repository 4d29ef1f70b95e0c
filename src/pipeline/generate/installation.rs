//! `--install`: chooses which of a run's regression tests go into the project, and says what became of them.

use std::fmt::Write;

use super::gain::{self, Gain};
use crate::emit::{Junit, TestFile};
use crate::error::{Error, Result};
use crate::install::{self, Site};
use crate::project::{Project, Subject, TestNames};
use crate::report::{SubjectResult, count};

#[derive(Clone, Default)]
pub struct Installation {
    pub formatter: Option<String>,
    /// Also the tests that add nothing to the project's own.
    pub keeps_all: bool,
}

/// A subject's regression tests, with its module's name and its own.
pub type Offer = (String, String, TestFile);

impl Installation {
    /// Fails before the search if no module could take its tests, and warns of each that could not.
    pub fn check(project: &Project, subjects: &[Vec<Subject>], junit: Option<Junit>) -> Result<()> {
        let modules = project.modules.iter().zip(subjects).filter(|(_, subjects)| !subjects.is_empty());
        let obstacles: Vec<_> =
            modules.map(|(module, _)| install::obstacle(project, module, module.style(junit).junit)).collect();
        if !obstacles.is_empty() && obstacles.iter().all(Option::is_some) {
            return Err(Error::Input(obstacles.into_iter().flatten().collect::<Vec<_>>().join("\n")));
        }
        obstacles
            .iter()
            .flatten()
            .for_each(|obstacle| eprintln!("warning: its tests will not be installed, as {obstacle}"));
        Ok(())
    }

    pub fn offers(results: &[SubjectResult]) -> Vec<Offer> {
        let offer = |result: &SubjectResult| {
            Some((
                result.class.module.clone(),
                result.class.class.clone(),
                result.regression.clone().filter(|file| !file.tests.is_empty())?,
            ))
        };
        results.iter().filter_map(offer).collect()
    }

    /// Returns the lines for the summary.
    pub fn run(&self, project: &Project, mut offers: Vec<Offer>) -> Result<String> {
        let modules = project.modules.iter().filter(|module| offers.iter().any(|(name, ..)| *name == module.name));
        let sites: Vec<Site> = modules.map(Site::open).collect();
        let (mut changes, mut known, mut gains) = (Vec::new(), 0, Vec::new());
        for site in &sites {
            let is_for_site = |(name, _, file): &&mut Offer| {
                *name == site.module.name && install::obstacle(project, site.module, file.junit).is_none()
            };
            let mut offers: Vec<_> =
                offers.iter_mut().filter(is_for_site).map(|(_, subject, file)| (subject.as_str(), file)).collect();
            known += offers.iter_mut().map(|(subject, file)| site.keep_new(subject, file)).sum::<usize>();
            offers.retain(|(_, file)| !file.tests.is_empty());
            if !self.keeps_all {
                gains.extend(gain::keep_gainful(site.module, &mut offers, project.work())?);
            }
            for (subject, file) in offers.into_iter().filter(|(_, file)| !file.tests.is_empty()) {
                if !TestNames::new(&site.module.layout).is_run(&file.class()) {
                    eprintln!("warning: the build's test filter lets no new name through; add {} to it", file.class());
                }
                changes.push(site.addition(subject, file)?);
            }
        }
        let outcome = install::apply(project, changes, self.formatter.as_deref())?;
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
