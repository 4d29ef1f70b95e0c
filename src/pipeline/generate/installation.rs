//! `--install`: chooses which of a run's regression tests go into the project, and says what became of them.

use std::fmt::Write;

use crate::emit::{Junit, TestFile};
use crate::error::{Error, Result};
use crate::install::{self, Site};
use crate::project::{Project, Subject, TestNames};
use crate::report::{SubjectResult, count};

#[derive(Clone, Default)]
pub struct Installation {
    pub formatter: Option<String>,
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
        let (mut changes, mut known) = (Vec::new(), 0);
        for site in &sites {
            let is_for_site = |(name, _, file): &&mut Offer| {
                *name == site.module.name && install::obstacle(project, site.module, file.junit).is_none()
            };
            for (_, subject, file) in offers.iter_mut().filter(is_for_site) {
                known += file.tests.len();
                site.keep_new(subject, file);
                known -= file.tests.len();
                if file.tests.is_empty() {
                    continue;
                }
                if !TestNames::new(&site.module.layout).is_run(&file.class()) {
                    eprintln!("warning: the build's test filter lets no new name through; add {} to it", file.class());
                }
                changes.push(site.addition(subject, file)?);
            }
        }
        let outcome = install::apply(project, changes, self.formatter.as_deref())?;
        let mut text = format!("Installed {} in {}", count(outcome.tests, "test"), count(outcome.files.len(), "file"));
        for (number, why) in [(known, "installed before"), (outcome.rejected, "rejected by a check of the build")] {
            if number > 0 {
                write!(text, "; left out {number} {why}").expect("a string takes any write");
            }
        }
        Ok(text + "\n")
    }
}
