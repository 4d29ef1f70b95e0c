//! Searches and verifies the subjects of a project.

use base::error::{Error, Result};
use junit::emit::Style;
use project::build::{ConfigFiles, Project, Subject};
use project::report::{Run, Stats, SubjectResult};
use project::rule_sources::{MissingSources, RuleFiles, Rules};
use tracing::info;

use super::earlier::History;
use super::inputs::Inputs;
use super::module_search::ModuleSearch;
use crate::library::Library;
use crate::runner::{self, Turn};
use crate::seeds::SeedSource;
use crate::settings::Settings;

pub struct Campaign<'a> {
    project: &'a Project,
    settings: &'a Settings,
    rule_files: RuleFiles,
    seed_sources: Vec<&'a dyn SeedSource>,
    history: History,
}

impl<'a> Campaign<'a> {
    /// Reads what the user has typed, so that a mistake shows before the search.
    pub fn prepare(
        project: &'a Project,
        settings: &'a Settings,
        files: &ConfigFiles,
    ) -> Result<Self> {
        Inputs::check(project, settings)?;
        Self::unchecked(project, settings, files)
    }

    /// For code that the settings were not written for, and that may lack what they name.
    pub(super) fn unchecked(
        project: &'a Project,
        settings: &'a Settings,
        files: &ConfigFiles,
    ) -> Result<Self> {
        let rule_files = RuleFiles::read(&settings.rule_files, files)?;
        Ok(Self {
            project,
            settings,
            rule_files,
            seed_sources: Vec::new(),
            history: History::new(),
        })
    }

    pub(super) fn recalling(self, history: History) -> Self {
        Self { history, ..self }
    }

    pub(crate) fn seeded_by(mut self, source: &'a dyn SeedSource) -> Self {
        self.seed_sources.push(source);
        self
    }

    /// Takes the subjects of each module.
    pub fn run(&self, subjects: Vec<Vec<Subject>>) -> Result<Run> {
        let mut shown_notes = Vec::new();
        let search = |turn: Turn| self.search_module(turn, &mut shown_notes);
        let run = runner::run(self.project, subjects, self.settings, search)?;
        match failure_of_all(&run.results) {
            Some(reason) => Err(Error::Failure(reason.to_owned())),
            None => Ok(run),
        }
    }

    fn search_module(
        &self,
        turn: Turn,
        shown_notes: &mut Vec<MissingSources>,
    ) -> Result<(Vec<SubjectResult>, Stats)> {
        let Self {
            project, settings, ..
        } = *self;
        let conditions =
            self.rule_files
                .compile(turn.module, settings.skips_bad_conditions, project.work())?;
        let module = conditions.module.as_ref().unwrap_or(turn.module);
        let rules = Rules::open(module, project, settings.reads_javadoc, &self.rule_files)?;
        for note in &rules.missing {
            if !shown_notes.contains(note) {
                info!("note: {note}");
                shown_notes.push(*note);
            }
        }
        let style = module.style(settings.junit);
        let library = Library::of(module, &turn.subjects, &rules, settings);
        let module_search = ModuleSearch {
            library: library.as_ref(),
            module,
            rules: &rules,
            helpers: &conditions.sources,
            inputs: &Inputs::of(module, &turn.subjects, settings),
            seed_sources: &self.seed_sources,
            history: &self.history,
            settings,
            style: Style {
                has_assert_throws: style.has_assert_throws && !settings.avoids_assert_throws,
                ..style
            },
        };
        let (mut results, stats) = turn.test(module, &module_search)?;
        if let Some(library) = &library {
            library.credit(&mut results);
        }
        Ok((results, stats))
    }
}

/// If the tool has failed on every subject, there is nothing to keep, and the first failure is the
/// run's.
fn failure_of_all(results: &[SubjectResult]) -> Option<&str> {
    let failures: Option<Vec<&str>> = results
        .iter()
        .map(|result| result.class.failure())
        .collect();
    failures?.first().copied()
}
