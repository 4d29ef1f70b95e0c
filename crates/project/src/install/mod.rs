//! Puts tests into a project's own test folders, in the project's own style, without harm to what
//! is there.

mod advice;
mod braces;
mod change;
mod conventions;
mod escapes;
mod formatter;
mod gain;
mod helpers;
mod import_order;
pub mod installer;
mod lock_file;
mod marked;
mod raw_text;
mod scratch_copy;
mod stranded;
mod surefire;
mod tally;
mod tokens;
mod trial;

use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::text;
use java::api::qualified_name;
use junit::emit::TestFile;

pub use self::change::{Change, Outcome, apply};
use self::conventions::Conventions;
pub use self::formatter::NO_FORMATTER;
pub use self::lock_file::LockFile;
pub use self::marked::{Marked, Member};
use self::raw_text::{bytes_of, text_of};
pub use self::stranded::Stranded;
pub use self::trial::{Failing, failing};
use crate::build::{Module, TestNames};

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
        let tests = layout.written_files(&layout.test_sources);
        let mut files = Vec::new();
        let mut unreadable = Vec::new();
        for path in &tests {
            let bytes = fs::read(path).unwrap_or_default();
            if let Some(file) = marked(&bytes) {
                files.push((path.clone(), file));
            } else if let Some(subject) =
                marked::subject_in(&text::decode(&bytes, layout.charset()))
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
            layout.written_files(&layout.sources)
        };
        Self {
            module,
            conventions: Conventions::learn(models.into_iter(), layout.charset()),
            files,
            unreadable,
        }
    }

    /// What a piece of an installed file means, in the build's encoding.
    pub fn decoded(&self, piece: &str) -> String {
        text::decode(&bytes_of(piece), self.module.layout.charset())
    }

    /// What stands above a member, in the form that a new test takes it in.
    pub fn comments_of(&self, file: &Marked, member: &Member) -> Vec<String> {
        file.comments_of(member, self.module.layout.charset())
    }

    fn files_of(&self, subject: &str) -> Vec<&(PathBuf, Marked)> {
        self.files
            .iter()
            .filter(|(_, file)| file.subject == subject)
            .collect()
    }

    /// Takes out the tests that are installed already, or that a person has edited or deleted
    /// there, and counts them.
    pub(crate) fn keep_new(&self, subject: &str, tests: &mut TestFile) -> usize {
        if tests.tests.is_empty() {
            return 0;
        }
        let rendered = self.conventions.render(tests);
        let installed = self.files_of(subject);
        let is_known = |new: &&Member| {
            installed.iter().any(|(_, file)| {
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
    pub(crate) fn addition(&self, subject: &str, tests: &TestFile) -> Result<Change<'_>> {
        let unnumbered = |name: &str| junit::emit::numbered(name, 0);
        for (path, file) in self.files_of(subject) {
            let name = path.file_stem().and_then(|name| name.to_str());
            let is_same_kind = name.map(unnumbered) == Some(unnumbered(&tests.name));
            if is_same_kind
                && file.is_untouched()
                && let Some(change) = Change::of(self, path, file).adding(tests)
            {
                return Ok(change);
            }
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
        let class = &qualified_name(package, name);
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
    let text = text_of(bytes);
    if !text.contains("callmemaybe") {
        return None;
    }
    Marked::parse(text).filter(|file| !file.subject.is_empty())
}
