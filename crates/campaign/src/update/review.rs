//! Explains why each installed test fails, and works out what would take its place.

use std::collections::BTreeSet;

use base::error::Result;
use base::text::{count, printable};
use engine::oracle::Rulebook;
use engine::suite::{Repinned, Replay};
use java::api::{local_name, package_of};
use junit::emit::{self, Printer, TestFile};
use junit::reader::{TestSources, read_mended_test};
use jvm::workers::JvmExecutor;
use model::sequence::{Catalog, Scope, TestCase};
use project::build::Project;
use project::install::{self, Change, Failing, Member, Stranded, TestFolder};
use project::own_tests;
use project::report::drift;
use project::rule_sources::{RuleFiles, Rules};
use tracing::debug;

use super::rewrite::{self, Rewrite};
use super::wanted::Wanted;
use crate::generate::earlier::{Earlier, History, Kind};
use crate::settings::Settings;

#[derive(Default)]
pub struct Review<'s> {
    pub listing: String,
    replayed: usize,
    pub failing: usize,
    /// How many of those are not the tool's to rewrite.
    pub foreign: usize,
    /// Files whose tests cannot even be counted.
    pub unreadable: usize,
    /// These two are empty unless the changes are accepted.
    pub changes: Vec<Change<'s>>,
    /// The calls that now fail by accident.
    pub bugs: History,
}

impl Review<'_> {
    pub fn summary(&self) -> String {
        let replayed = count(self.replayed, "installed test");
        let files = count(self.unreadable, "test file");
        match (self.failing, self.unreadable) {
            (failing, 0) => format!("Replayed {replayed}; {failing} failed"),
            (0, _) => format!("Replayed {replayed}, but could not run {files}"),
            (failing, _) => {
                format!("Replayed {replayed}; {failing} failed, and {files} could not be run")
            }
        }
    }

    pub(super) fn add_stranded(&mut self, Stranded { path, file }: &Stranded) {
        let tests = file.tests().count();
        self.replayed += tests;
        self.failing += tests;
        let fate = if file.is_untouched() {
            "the file goes"
        } else {
            self.foreign += tests;
            "a person has edited the file, so it is left as it is"
        };
        let gone = format!(
            "{} is gone, with all other classes of its module",
            file.subject
        );
        self.list(&path.display().to_string(), &[gone, fate.into()]);
    }

    fn list(&mut self, title: &str, lines: &[String]) {
        self.listing += &format!("{title}\n");
        for line in lines {
            self.listing += &format!("    {}\n", printable(line));
        }
    }
}

/// Reviews the tests of one module.
pub struct Reviewer<'s, 'a> {
    pub project: &'a Project,
    pub folder: &'s TestFolder<'s>,
    pub settings: &'a Settings,
    pub rule_files: &'a RuleFiles,
    pub wanted: Wanted<'a>,
    pub accepts: bool,
}

impl<'s> Reviewer<'s, '_> {
    pub fn review(&self, review: &mut Review<'s>) -> Result<()> {
        let Self {
            project,
            folder,
            wanted,
            ..
        } = *self;
        let module = folder.module;
        let files: Vec<_> = folder
            .files
            .iter()
            .filter(|(_, file)| wanted.has(&file.subject))
            .collect();
        review.replayed += files.iter().flat_map(|(_, file)| file.tests()).count();
        for file in folder
            .unreadable
            .iter()
            .filter(|file| wanted.has(&file.subject))
        {
            review.unreadable += 1;
            let why = "its tests cannot be run: it has an error of syntax, or a later callmemaybe \
                       has written it";
            review.list(&file.path.display().to_string(), &[why.into()]);
        }
        debug!(
            module = module.name,
            files = files.len(),
            "running the installed tests"
        );
        let failing = install::failing(folder, &files, project.work())?;
        if failing.is_empty() {
            return Ok(());
        }
        let sources = own_tests::of_module(module)?;
        let rules = Rules::open(
            module,
            project,
            self.settings.reads_javadoc,
            self.rule_files,
        )?;
        let launcher = module.launcher(project.work())?;
        let mut executor = JvmExecutor::start(&launcher, module.layout.test_run_path.clone())?;
        let mut rewrites = Vec::new();
        for of_file in failing.chunk_by(|left, right| left.path == right.path) {
            rewrites.push(self.review_file(of_file, &sources, &rules, &mut executor, review)?);
        }
        if self.accepts {
            rewrites.retain(|rewrite| !rewrite.failing.is_empty());
            rewrite::verify(module, &launcher, &mut rewrites)?;
            for rewrite in rewrites {
                review.changes.push(rewrite.change(folder)?);
            }
        }
        Ok(())
    }

    fn review_file(
        &self,
        failing: &[Failing<'s>],
        sources: &TestSources,
        rules: &Rules,
        executor: &mut JvmExecutor,
        review: &mut Review,
    ) -> Result<Rewrite<'s>> {
        let module = self.folder.module;
        let Failing { path, file, .. } = failing[0];
        debug!("replaying the failing tests of {}", file.class);
        let scope = Scope {
            package: package_of(&file.class).into(),
        };
        let catalog = Catalog::new(&module.api, scope, &self.settings.policy);
        let rules = Rulebook::new(&catalog, rules, file.subject.as_str().into());
        let printer = Printer::new(&catalog, module.style(Some(file.junit())));
        let empty = printer.file(local_name(&file.class).into(), String::new());
        executor.open(Vec::new())?;
        let mut own = FileReview {
            folder: self.folder,
            rules: &rules,
            sources,
            executor,
            printer,
            bugs: empty.clone(),
            rewrite: Rewrite {
                path,
                file,
                failing: BTreeSet::new(),
                new: empty,
                fields: Vec::new(),
            },
        };
        for test in failing {
            own.review_test(test, &self.folder.decoded(&test.name), review);
        }
        own.printer.finish([&mut own.rewrite.new, &mut own.bugs]);
        for fields in own.rewrite.fields.drain(..) {
            fields.declare_in(&mut own.rewrite.new);
        }
        if !own.bugs.tests.is_empty() {
            let subject = (module.name.clone(), file.subject.clone());
            review.bugs.entry(subject).or_default().push(Earlier {
                source: own.bugs.render().text,
                kind: Kind::Passing,
            });
        }
        own.executor.check()?;
        Ok(own.rewrite)
    }
}

/// Goes through the failing tests of one file.
struct FileReview<'s, 'a, 'l> {
    folder: &'s TestFolder<'s>,
    rules: &'a Rulebook<'a>,
    sources: &'a TestSources,
    executor: &'a mut JvmExecutor<'l>,
    printer: Printer<'a>,
    rewrite: Rewrite<'s>,
    /// The calls that now fail by accident.
    bugs: TestFile,
}

impl FileReview<'_, '_, '_> {
    fn review_test(&mut self, failing: &Failing, name: &str, review: &mut Review) {
        let file = self.rewrite.file;
        let replay = self.replay(name);
        let mut lines = Vec::new();
        if let Ok(Some(replay)) = &replay {
            for difference in drift::differences(&mut self.printer, replay) {
                lines.push(difference.call);
                lines.push(format!("  was: {}", difference.old));
                lines.push(format!("  now: {}", difference.new));
            }
        }
        let is_understood = !lines.is_empty() || !failing.compiles;
        if lines.is_empty() {
            lines.push(match &replay {
                _ if failing.compiles => format!("fails with {}", failing.complaint),
                Ok(Some(_)) if failing.own_test.is_some() => format!(
                    "no longer compiles, and can be written anew: {}",
                    failing.complaint
                ),
                Err(reason) if failing.own_test.is_some() => {
                    format!("no longer compiles: {reason}")
                }
                _ => format!("no longer compiles: {}", failing.complaint),
            });
        }
        review.failing += 1;
        // What a person has put around a test may be why it fails.
        if let Some(test) = failing.own_test
            && (is_understood || file.is_untouched())
        {
            self.rewrite.failing.insert(test.name.clone());
            match &replay {
                Ok(Some(replay)) if is_understood => lines.extend(self.replace(test, replay)),
                _ => lines.push("the test goes".into()),
            }
        } else {
            review.foreign += 1;
            let is_persons = |member: &Member| member.name == failing.name && !file.owns(member);
            let why = if file.members.iter().any(is_persons) {
                "a person has written or edited this test"
            } else {
                "the fault may lie outside the test"
            };
            lines.push(format!("{why}, so it is left as it is"));
        }
        if name.is_empty() {
            review.list(&file.class, &lines);
        } else {
            review.list(&format!("{}#{name}", file.class), &lines);
        }
    }

    /// The error says why the test cannot be read.
    fn replay(&mut self, name: &str) -> std::result::Result<Option<Replay>, String> {
        let catalog = self.rules.catalog;
        let class = &self.rewrite.file.class;
        let mut tests = self.sources.units().iter().flat_map(|unit| unit.tests());
        let method = tests.find(|method| method.class.name == *class && method.name() == name);
        let method = method.ok_or("it cannot be found")?;
        let reading =
            read_mended_test(catalog, self.sources, method).map_err(|skip| skip.reason)?;
        Ok(Replay::of(catalog, self.executor, reading))
    }

    /// Pins what the test's calls do now. If nothing takes its place, returns why.
    fn replace(&mut self, test: &Member, replay: &Replay) -> Option<String> {
        let (new, comments) = match replay.repinned(self.rules, self.executor) {
            Repinned::Values(new) => (new, self.folder.comments_of(self.rewrite.file, test)),
            Repinned::Ending(draft, new) => {
                let quotes = draft.explained_by.iter().map(|rule| emit::quote(rule));
                (new, quotes.collect())
            }
            Repinned::Bug(sequence) => {
                let method = self.printer.test(&TestCase::of(sequence));
                self.bugs.add(method, std::slice::from_ref(&test.name));
                let why = "this looks like a bug, which is never pinned: the test goes, and the \
                           report gets it";
                return Some(why.into());
            }
            Repinned::Nothing(why) => return Some(format!("the test goes, as {why}")),
        };
        let old = replay.reading.test_case();
        self.rewrite
            .add(&mut self.printer, test, &old, &new, comments);
        None
    }
}
