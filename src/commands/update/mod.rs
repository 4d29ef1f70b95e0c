//! `update`: replays the installed tests, lists what has changed under them, and adds tests for new
//! code.

pub mod flags;
mod review;

use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::text::count;
use campaign::generate::earlier::{Earlier, History};
use campaign::settings::Settings;
use java::api::is_within;
use project::build::{OwnTests, Project, Selection, Setup, Subject};
use project::install;
use project::install::installer::Installation;
use project::install::{Change, LockFile, Stranded, TestFolder};
use project::rule_sources::RuleFiles;
use project::user_file::Written;
use tracing::info;

use self::review::{Review, Reviewer};
use super::generate;
use crate::console::print;

pub struct Request {
    pub setup: Setup,
    pub classes: Vec<String>,
    pub accepts: bool,
    pub formatter: Option<String>,
    pub out: Option<PathBuf>,
    pub settings: Settings,
}

/// Returns whether a behaviour has changed and is not accepted.
pub fn run(request: Request) -> Result<bool> {
    let project = Project::open(&request.setup, OwnTests::Unused)?;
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
    let sites: Vec<TestFolder> = project.modules.iter().map(TestFolder::open).collect();
    let lock_files = project
        .modules
        .iter()
        .map(LockFile::open)
        .collect::<Result<Vec<_>>>()?;
    let mut stranded = Stranded::all_in(request.setup.folder().unwrap_or(Path::new(".")), &project);
    let has_files = sites
        .iter()
        .any(|site| !site.files.is_empty() || !site.unreadable.is_empty());
    if !has_files && stranded.is_empty() && !lock_files.iter().any(LockFile::exists) {
        return Err(Error::Input(
            "this project has no tests that callmemaybe has installed; run `callmemaybe gen --install` first".into(),
        ));
    }
    let rule_files = RuleFiles::read(&request.settings.rule_files, &request.setup.config_files())?;
    let mut review = Review::default();
    for site in &sites {
        Reviewer {
            project: &project,
            site,
            request: &request,
            rule_files: &rule_files,
        }
        .review(&mut review)?;
    }
    stranded.retain(|one| is_wanted(&request.classes, &one.file.subject));
    stranded.iter().for_each(|one| review.add_stranded(one));
    jvm::process::check_interrupt()?;
    print(&review.listing)?;
    let Review {
        replayed,
        failing,
        foreign,
        unreadable,
        changes,
        bugs,
        ..
    } = review;
    let replayed = count(replayed, "installed test");
    match (failing, unreadable) {
        (_, 0) => info!("Replayed {replayed}; {failing} failed"),
        (0, _) => info!(
            "Replayed {replayed}, but could not run {}",
            count(unreadable, "test file")
        ),
        _ => info!(
            "Replayed {replayed}; {failing} failed, and {} could not be run",
            count(unreadable, "test file")
        ),
    }
    if failing > foreign && !request.accepts {
        info!(
            "Nothing was written. If these changes are meant, run `callmemaybe update --accept`."
        );
        return Ok(true);
    }
    let is_complete =
        failing == foreign || accept(&project, changes, &stranded, request.formatter.as_deref())?;
    if foreign > 0 {
        info!(
            "Left {} for a person to mend; run `update` again after that.",
            count(foreign, "failing test")
        );
    }
    if foreign > 0 || unreadable > 0 || !is_complete {
        return Ok(true);
    }
    for (module, lock_file) in project.modules.iter().zip(&lock_files) {
        lock_file.forget(|class| {
            is_wanted(&request.classes, class) && module.api.class(class.into()).is_none()
        })?;
    }
    if due(&project, &request, &bugs)?.iter().all(Vec::is_empty) {
        info!("No class has changed since its tests were made.");
        return Ok(false);
    }
    extend(request, bugs).map(|()| false)
}

/// Returns whether all files could be changed.
fn accept(
    project: &Project,
    changes: Vec<Change>,
    stranded: &[Stranded],
    formatter: Option<&str>,
) -> Result<bool> {
    let (mut removed, mut overtaken) = (0, Vec::new());
    // These go first, since the build would reject them.
    for one in stranded.iter().filter(|one| one.file.is_untouched()) {
        match one.remove()? {
            Written::Done => removed += one.file.tests().count(),
            Written::Overtaken => overtaken.push(one.path.clone()),
        }
    }
    let outcome = install::apply(project, changes, formatter)?;
    info!(
        "Rewrote {}, and removed {}",
        count(outcome.tests, "test"),
        removed + outcome.removed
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

/// Whether `--class` leaves the subject in. It may have gone, so its name is all that there is.
fn is_wanted(classes: &[String], subject: &str) -> bool {
    let matches = |pattern: &String| match pattern.strip_suffix('*') {
        Some(prefix) => subject
            .strip_prefix(prefix.trim_end_matches('*'))
            .is_some_and(|rest| prefix.ends_with('*') || !rest.contains('.')),
        None => is_within(subject, pattern) || subject.replace('$', ".") == *pattern,
    };
    classes.is_empty() || classes.iter().any(matches)
}

/// For each module, the classes that are new or have changed, and those with a test that has met a
/// bug.
fn due(project: &Project, request: &Request, bugs: &History) -> Result<Vec<Vec<Subject>>> {
    let settings = &request.settings;
    let selection = Selection {
        classes: &[],
        methods: &[],
        changes: None,
        policy: &settings.policy,
        takes_generated: settings.tests_all_members,
    };
    let mut subjects = project.subjects(selection)?;
    for (module, subjects) in project.modules.iter().zip(&mut subjects) {
        let (lock_file, site) = (LockFile::open(module)?, TestFolder::open(module));
        // The tests may be of a class that the project only depends on.
        let installed = site
            .files
            .iter()
            .filter_map(|(_, file)| module.resolve(&file.subject).ok());
        subjects.extend(installed.map(|class| module.subject(class, false)));
        *subjects = module.settled(std::mem::take(subjects))?;
        subjects.retain(|Subject { class, .. }| {
            let has_bug = bugs.contains_key(&(module.name.clone(), class.name.to_string()));
            is_wanted(&request.classes, &class.name) && (has_bug || lock_file.is_due(module, class))
        });
    }
    Ok(subjects)
}

/// Searches the classes that are due, and installs the tests that add something.
fn extend(request: Request, bugs: History) -> Result<()> {
    let project = Project::open(&request.setup, OwnTests::Needed)?;
    let subjects = due(&project, &request, &bugs)?;
    info!(
        "Making tests for {}",
        count(subjects.iter().map(Vec::len).sum(), "new or changed class")
    );
    let Request {
        setup,
        formatter,
        out,
        settings,
        ..
    } = request;
    let installation = Some(Installation {
        formatter,
        keeps_all: false,
        is_checked: true,
    });
    let request = generate::Request {
        setup,
        installation,
        out,
        settings,
        ..generate::Request::default()
    };
    generate::search(
        &request,
        &project,
        subjects,
        generate::Past {
            history: bugs,
            ..generate::Past::default()
        },
    )
    .map(drop)
}

fn passing(source: String) -> Earlier {
    Earlier {
        source,
        kind: generate::EarlierKind::Passing,
    }
}
