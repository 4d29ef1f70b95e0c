//! The installed tests after the code has changed: which fail, what takes their place, and which
//! classes need new ones.

mod review;
mod rewrite;
mod wanted;

use std::path::Path;

use base::error::{Error, Result};
use base::text::count;
use project::build::{Project, Setup, Subject};
use project::install::{self, Change, LockFile, Stranded, TestFolder};
use project::rule_sources::RuleFiles;
use project::user_file::Written;
use tracing::info;

pub use self::review::Review;
use self::review::Reviewer;
pub use self::wanted::Wanted;
use crate::generate::History;
use crate::settings::Settings;

/// What the tool has installed in a project.
pub struct Installed<'p> {
    project: &'p Project,
    setup: &'p Setup,
    wanted: Wanted<'p>,
    folders: Vec<TestFolder<'p>>,
    lock_files: Vec<LockFile>,
    stranded: Vec<Stranded>,
}

impl<'p> Installed<'p> {
    /// Fails if there is nothing.
    pub fn open(project: &'p Project, setup: &'p Setup, wanted: Wanted<'p>) -> Result<Self> {
        // The tests of a damaged class would look like those of a deleted one.
        for module in &project.modules {
            if let Some(class) = module
                .own_classes()
                .find(|class| module.api.is_damaged(*class))
            {
                return Err(Error::Input(format!(
                    "the class file of {class} cannot be read; clean the build"
                )));
            }
        }
        let folders: Vec<TestFolder> = project.modules.iter().map(TestFolder::open).collect();
        let lock_files = project
            .modules
            .iter()
            .map(LockFile::open)
            .collect::<Result<Vec<_>>>()?;
        let mut stranded = Stranded::all_in(setup.folder().unwrap_or(Path::new(".")), project);
        let has_files = folders
            .iter()
            .any(|folder| !folder.files.is_empty() || !folder.unreadable.is_empty());
        if !has_files && stranded.is_empty() && !lock_files.iter().any(LockFile::exists) {
            return Err(Error::Input(
                "this project has no tests that callmemaybe has installed; run \
                 `callmemaybe gen --install` first"
                    .into(),
            ));
        }
        stranded.retain(|one| wanted.has(&one.file.subject));
        Ok(Self {
            project,
            setup,
            wanted,
            folders,
            lock_files,
            stranded,
        })
    }

    /// Replays the tests. If it `accepts` the changes, it also works out the new ones.
    pub fn review(&self, settings: &Settings, accepts: bool) -> Result<Review<'_>> {
        let rule_files = RuleFiles::read(&settings.rule_files, &self.setup.config_files())?;
        let mut review = Review::default();
        for folder in &self.folders {
            let reviewer = Reviewer {
                project: self.project,
                folder,
                settings,
                rule_files: &rule_files,
                wanted: self.wanted,
                accepts,
            };
            reviewer.review(&mut review)?;
        }
        for one in &self.stranded {
            review.add_stranded(one);
        }
        jvm::process::check_interrupt()?;
        Ok(review)
    }

    /// Returns whether all files could be changed.
    pub fn accept(&self, changes: Vec<Change>, formatter: Option<&str>) -> Result<bool> {
        let mut removed = 0;
        let mut overtaken = Vec::new();
        // These go first, since the build would reject them.
        for one in self.stranded.iter().filter(|one| one.file.is_untouched()) {
            match one.remove()? {
                Written::Done => removed += one.file.tests().count(),
                Written::Overtaken => overtaken.push(one.path.clone()),
            }
        }
        let outcome = install::apply(self.project, changes, formatter)?;
        removed += outcome.removed;
        info!(
            "Rewrote {}, and removed {removed}",
            count(outcome.tests, "test")
        );
        overtaken.extend(outcome.overtaken.into_keys());
        for file in &overtaken {
            info!(
                "{} was changed meanwhile, and is left as it is; run `update --accept` again.",
                file.display()
            );
        }
        Ok(overtaken.is_empty())
    }

    /// Takes the classes that have gone out of the lock files.
    pub fn forget_deleted(&self) -> Result<()> {
        for (module, lock_file) in self.project.modules.iter().zip(&self.lock_files) {
            lock_file.forget(|class| {
                self.wanted.has(class) && module.api.class(class.into()).is_none()
            })?;
        }
        Ok(())
    }
}

/// For each module, the classes that are new or have changed, and those with a test that has met a
/// bug.
pub fn due(
    project: &Project,
    settings: &Settings,
    wanted: Wanted,
    bugs: &History,
) -> Result<Vec<Vec<Subject>>> {
    let mut due = Vec::new();
    for (module, mut subjects) in project
        .modules
        .iter()
        .zip(project.subjects(settings.selection())?)
    {
        let lock_file = LockFile::open(module)?;
        // The tests may be of a class that the project only depends on.
        for (_, file) in &TestFolder::open(module).files {
            if let Ok(class) = module.resolve(&file.subject) {
                subjects.push(module.subject(class, false));
            }
        }
        let mut subjects = module.settled(subjects)?;
        subjects.retain(|Subject { class, .. }| {
            let has_bug = bugs.contains_key(&(module.name.clone(), class.name.to_string()));
            wanted.has(&class.name) && (has_bug || lock_file.is_due(module, class))
        });
        due.push(subjects);
    }
    Ok(due)
}
