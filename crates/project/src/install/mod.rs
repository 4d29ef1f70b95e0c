//! Puts tests into a project's own test folders, in the project's own style, without harm to what
//! is there.

mod advice;
mod change;
mod conventions;
mod formatter;
pub mod gain;
mod import_order;
pub mod installer;
mod lock_file;
mod marked;
mod scratch_copy;
mod stranded;
mod surefire;
mod tokens;
mod trial;

use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::text;
use junit::emit::TestFile;

pub use self::advice::obstacle;
pub use self::change::{Change, Outcome, apply};
use self::conventions::{Conventions, encoding_of, text_of};
pub use self::formatter::NO_FORMATTER;
pub use self::lock_file::{LockFile, code_sum};
pub use self::marked::{Marked, Member};
pub use self::stranded::Stranded;
pub use self::trial::{Failing, failing};
use crate::build::{Module, TestNames, files_under};

/// One module's test folders.
pub struct TestFolder<'a> {
    pub module: &'a Module,
    conventions: Conventions,
    /// The files that have the tool's mark.
    pub files: Vec<(PathBuf, Marked)>,
    pub unreadable: Vec<Unreadable>,
}

/// A file with the tool's mark that is no longer one Java class, or whose mark is of a later
/// format.
pub struct Unreadable {
    pub path: PathBuf,
    pub subject: String,
}

impl<'a> TestFolder<'a> {
    pub fn open(module: &'a Module) -> Self {
        let layout = &module.layout;
        let under = |roots: &[PathBuf]| {
            layout
                .written(roots)
                .iter()
                .flat_map(|root| files_under(root, "java"))
                .collect::<Vec<_>>()
        };
        let tests = under(&layout.test_sources);
        let (mut files, mut unreadable) = (Vec::new(), Vec::new());
        for path in &tests {
            let bytes = fs::read(path).unwrap_or_default();
            if let Some(file) = marked(&bytes) {
                files.push((path.clone(), file));
            } else if let Some(subject) =
                marked::subject_in(&text::decode(&bytes, encoding_of(layout)))
            {
                unreadable.push(Unreadable {
                    path: path.clone(),
                    subject,
                });
            }
        }
        let models = if tests.len() > files.len() {
            tests
        } else {
            under(&layout.sources)
        };
        Self {
            module,
            conventions: Conventions::learn(models.into_iter(), encoding_of(layout)),
            files,
            unreadable,
        }
    }

    pub fn files_of(&self, subject: &str) -> std::vec::IntoIter<&(PathBuf, Marked)> {
        self.files
            .iter()
            .filter(|(_, file)| file.subject == subject)
            .collect::<Vec<_>>()
            .into_iter()
    }

    /// Takes out the tests that are installed already, or that a person has edited or deleted
    /// there, and counts them.
    pub fn keep_new(&self, subject: &str, tests: &mut TestFile) -> usize {
        if tests.tests.is_empty() {
            return 0;
        }
        let rendered = self.conventions.render(tests);
        let is_known = |new: &&Member| {
            self.files_of(subject).any(|(_, file)| {
                file.owns(new) || file.members.iter().any(|old| old.body_sum == new.body_sum)
            })
        };
        let known: Vec<&Member> = rendered.members.iter().filter(is_known).collect();
        tests
            .tests
            .extract_if(.., |test| {
                known.iter().any(|member| member.name == test.name)
            })
            .count()
    }

    /// Adds the tests to the subject's own file if nobody has touched that, or else makes a new
    /// one.
    pub fn addition(&self, subject: &str, tests: &TestFile) -> Result<Change<'_>> {
        let untouched = self.files_of(subject).filter(|(path, file)| {
            let kind = |name: &str| junit::emit::numbered(name, 0);
            file.is_untouched()
                && path.file_stem().and_then(|name| name.to_str()).map(kind)
                    == Some(kind(&tests.name))
        });
        if let Some(change) = untouched
            .filter_map(|(path, file)| Change::of(self, path, file).adding(tests))
            .next()
        {
            return Ok(change);
        }
        let mut file = tests.clone();
        let root = &self.module.layout.test_sources[0];
        let is_taken = |file: &TestFile| {
            self.module
                .layout
                .test_sources
                .iter()
                .any(|root| root.join(file.path()).symlink_metadata().is_ok())
        };
        let mut numbers = 2..100;
        while is_taken(&file) {
            let number = numbers
                .next()
                .ok_or_else(|| Error::Input(format!("no name is free beside {}", tests.path())))?;
            file.name = junit::emit::numbered(&tests.name, number);
        }
        Ok(Change::new_file(
            self,
            root.join(file.path()),
            subject,
            self.conventions.render(&file),
        ))
    }
}

/// A name for a subject's tests that the build will run, and that only the tool's own file for it
/// may have.
pub fn free_class_name(
    module: &Module,
    package: &str,
    subject: &str,
    stem: &str,
    kind: &str,
) -> String {
    let is_taken = |name: &str| {
        let class = format!("{package}.{name}");
        let class = class.trim_start_matches('.');
        let mut files = module
            .layout
            .test_sources
            .iter()
            .map(|root| root.join(class.replace('.', "/") + ".java"));
        module
            .class_path
            .entry_of(class.into())
            .is_some_and(|entry| !module.layout.test_classes.contains(&entry.path))
            || files.any(|file| {
                file.exists() && read_marked(&file).is_none_or(|own| own.subject != subject)
            })
    };
    TestNames::new(&module.layout)
        .choose(package, stem, kind, is_taken)
        .unwrap_or(format!("{stem}{kind}Test"))
}

fn read_marked(file: &Path) -> Option<Marked> {
    marked(&fs::read(file).ok()?)
}

fn marked(bytes: &[u8]) -> Option<Marked> {
    let text = Some(text_of(bytes)).filter(|text| text.contains("callmemaybe"))?;
    Marked::parse(text).filter(|file| !file.subject.is_empty())
}
