//! Explains why each installed test fails, and works out what would take its place.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use base::error::{Error, Result};
use base::text::printable;
use campaign::generate::earlier::History;
use engine::oracle::Rulebook;
use engine::suite::{Repinned, Replay};
use java::api::{Name, local_name};
use junit::emit;
use junit::emit::{Printer, TestFile};
use junit::reader::{TestSources, read_test};
use jvm::verify::{Candidate, Must, Verifier};
use jvm::workers::{JvmExecutor, Launcher};
use model::sequence::{Catalog, Scope, TestCase};
use project::build::Project;
use project::install::{Change, Failing, Marked, Stranded, TestFolder};
use project::report::drift;
use project::rule_sources::{RuleFiles, Rules};
use project::{install, own_tests};
use tracing::warn;

use super::{Request, is_wanted, passing};

#[derive(Default)]
pub struct Review<'s> {
    pub listing: String,
    pub replayed: usize,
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
    pub fn add_stranded(&mut self, Stranded { path, file }: &Stranded) {
        let tests = file.tests().count();
        self.replayed += tests;
        self.failing += tests;
        let fate = if file.is_untouched() {
            "the file goes"
        } else {
            self.foreign += tests;
            "a person has edited the file, so it is left as it is"
        };
        writeln!(
            self.listing,
            "{}\n    {} is gone, with all other classes of its module\n    {fate}",
            path.display(),
            file.subject
        )
        .expect("a string takes any write");
    }
}

pub struct Reviewer<'s> {
    pub project: &'s Project,
    pub site: &'s TestFolder<'s>,
    pub request: &'s Request,
    pub rule_files: &'s RuleFiles,
}

/// What is to become of one file.
struct Rewrite<'s> {
    path: &'s Path,
    file: &'s Marked,
    failing: BTreeSet<String>,
    /// Those that are named like a failing test take its place.
    new: TestFile,
}

impl<'s> Reviewer<'s> {
    pub fn review<'r>(&self, review: &mut Review<'r>) -> Result<()>
    where
        's: 'r,
    {
        let (site, module) = (self.site, self.site.module);
        let files: Vec<_> = site
            .files
            .iter()
            .filter(|(_, file)| is_wanted(&self.request.classes, &file.subject))
            .collect();
        review.replayed += files.iter().flat_map(|(_, file)| file.tests()).count();
        for file in site
            .unreadable
            .iter()
            .filter(|file| is_wanted(&self.request.classes, &file.subject))
        {
            review.unreadable += 1;
            let why = "its tests cannot be run: it has an error of syntax, or a later callmemaybe has written it";
            writeln!(review.listing, "{}\n    {why}", file.path.display())
                .expect("a string takes any write");
        }
        let failing = install::failing(site, &files, self.project.work())?;
        if failing.is_empty() {
            return Ok(());
        }
        let sources = own_tests::of_module(module)?;
        let rules = Rules::open(
            module,
            self.project,
            self.request.settings.reads_javadoc,
            self.rule_files,
        )?;
        let launcher = module.launcher(self.project.work())?;
        let mut executor = JvmExecutor::start(&launcher, module.layout.test_run_path.clone())?;
        let mut rewrites = Vec::new();
        for of_file in failing.chunk_by(|left, right| left.path == right.path) {
            rewrites.push(self.review_file(of_file, &sources, &rules, &mut executor, review)?);
        }
        if self.request.accepts {
            rewrites.retain(|rewrite| !rewrite.failing.is_empty());
            self.verify(&launcher, &mut rewrites)?;
            review.changes.extend(
                rewrites
                    .into_iter()
                    .map(|rewrite| rewrite.change(site))
                    .collect::<Result<Vec<_>>>()?,
            );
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
        let (module, Failing { path, file, .. }) = (self.site.module, &failing[0]);
        let subject: Name = file.subject.as_str().into();
        let scope = Scope {
            package: java::api::package_of(&file.class).into(),
        };
        let catalog = Catalog::new(&module.api, scope, &self.request.settings.policy);
        let rules = Rulebook::new(&catalog, rules, subject);
        let mut printer = Printer::new(&catalog, module.style(Some(file.junit())));
        let [new, mut bugs] =
            [(); 2].map(|()| printer.file(local_name(&file.class).into(), String::new()));
        let mut rewrite = Rewrite {
            path,
            file,
            failing: BTreeSet::new(),
            new,
        };
        executor.open(Vec::new())?;
        for Failing {
            name,
            own_test,
            compiles,
            complaint,
            ..
        } in failing
        {
            let is_persons = file
                .members
                .iter()
                .any(|member| member.name == *name && !file.owns(member));
            let name = self.site.decoded(name);
            let mut tests = sources.units().iter().flat_map(|unit| unit.tests());
            let method =
                tests.find(|method| method.class.name == file.class && method.name() == name);
            let reading = method
                .map(|method| read_test(&catalog, sources, method).map_err(|skip| skip.reason));
            let reading = reading.unwrap_or(Err("it cannot be found".into()));
            let replay = reading.map(|reading| Replay::of(&catalog, executor, reading));
            let differences = replay
                .iter()
                .flatten()
                .flat_map(|replay| drift::differences(&mut printer, replay));
            let mut lines: Vec<String> = differences
                .flat_map(|found| {
                    [
                        found.call,
                        format!("  was: {}", found.old),
                        format!("  now: {}", found.new),
                    ]
                })
                .collect();
            let is_explained = !lines.is_empty();
            match &replay {
                _ if is_explained => {}
                Err(reason) if !compiles && own_test.is_some() => {
                    lines.push(format!("no longer compiles: {reason}"))
                }
                _ if !compiles => lines.push(format!("no longer compiles: {complaint}")),
                _ => lines.push(format!("fails with {complaint}")),
            }
            review.failing += 1;
            // What a person has put around a test may be why it fails.
            let is_own_fault = is_explained || !compiles || file.is_untouched();
            if let Some(test) = own_test.filter(|_| is_own_fault) {
                rewrite.failing.insert(test.name.clone());
                let replay = replay.ok().flatten().filter(|_| is_explained || !compiles);
                let repinned = replay.as_ref().map(|replay| {
                    (
                        replay.reading.test_case(),
                        replay.repinned(&rules, executor),
                    )
                });
                match repinned {
                    Some((old, Repinned::Values(new))) => {
                        rewrite.add(&mut printer, test, &old, &new, file.comments_of(test))
                    }
                    Some((old, Repinned::Ending(draft, new))) => rewrite.add(
                        &mut printer,
                        test,
                        &old,
                        &new,
                        draft
                            .explained_by
                            .iter()
                            .map(|rule| emit::quote(rule))
                            .collect(),
                    ),
                    Some((_, Repinned::Bug(sequence))) => {
                        lines.push(
                            "this looks like a bug, which is never pinned: the test goes, and the report gets it"
                                .into(),
                        );
                        bugs.add(
                            printer.test(&TestCase::of(sequence)),
                            std::slice::from_ref(&test.name),
                        );
                    }
                    Some((_, Repinned::Nothing(why))) => {
                        lines.push(format!("the test goes, as {why}"))
                    }
                    None => lines.push("the test goes".into()),
                }
            } else {
                review.foreign += 1;
                let why = if is_persons {
                    "a person has written or edited this test"
                } else {
                    "the fault may lie outside the test"
                };
                lines.push(format!("{why}, so it is left as it is"));
            }
            let lines: String = lines
                .iter()
                .map(|line| format!("    {}\n", printable(line)))
                .collect();
            let title = if name.is_empty() {
                file.class.clone()
            } else {
                format!("{}#{name}", file.class)
            };
            write!(review.listing, "{title}\n{lines}").expect("a string takes any write");
        }
        printer.finish([&mut rewrite.new, &mut bugs]);
        if !bugs.tests.is_empty() {
            review
                .bugs
                .entry((module.name.clone(), file.subject.clone()))
                .or_default()
                .push(passing(bugs.render().text));
        }
        executor.check().map(|()| rewrite)
    }

    fn verify(&self, launcher: &Launcher, rewrites: &mut [Rewrite]) -> Result<()> {
        for junit in [emit::Junit::Four, emit::Junit::Five] {
            let files = rewrites
                .iter_mut()
                .map(|rewrite| &mut rewrite.new)
                .filter(|new| new.junit == junit && !new.tests.is_empty());
            let mut candidates: Vec<Candidate> =
                files.map(|file| Candidate::new(file, Must::Pass)).collect();
            if !candidates.is_empty() {
                Verifier::start(launcher, &self.site.module.test_platform(junit))?
                    .verify(&mut candidates)?;
            }
            for (name, reason) in candidates
                .iter()
                .flat_map(|candidate| &candidate.dropped_tests)
            {
                warn!("{name} goes, as {}", printable(reason));
            }
        }
        Ok(())
    }
}

impl<'s> Rewrite<'s> {
    /// The test keeps its name, unless that tells the old behaviour.
    fn add(
        &mut self,
        printer: &mut Printer,
        member: &install::Member,
        old: &TestCase,
        new: &TestCase,
        comments: Vec<String>,
    ) {
        let subject = &self.file.subject;
        let tells = |test: &TestCase| emit::stem(test, subject) + &emit::effect(test);
        let says = |word: &str| member.name.contains(word);
        let is_misleading = tells(old) != tells(new)
            && (member.name.starts_with(&tells(old)) || says("Returns") || says("Throws"));
        let is_free = |name: &String| self.file.members.iter().all(|other| other.name != *name);
        let mut names = vec![member.name.clone()];
        if is_misleading {
            let wishes = emit::regression_names(new, subject);
            let numbered = (2..).map(|number| format!("{}{number}", wishes[0]));
            let is_unused = |name: &String| self.new.tests.iter().all(|other| other.name != *name);
            names = wishes
                .iter()
                .cloned()
                .chain(numbered)
                .filter(|name| is_free(name) && is_unused(name))
                .take(1)
                .collect();
        }
        self.new.add(
            emit::TestMethod {
                comments,
                ..printer.test(new)
            },
            &names,
        );
    }

    fn change(self, site: &'s TestFolder<'s>) -> Result<Change<'s>> {
        let clash = || {
            Error::Input(format!(
                "cannot rewrite {}, as a name in it has come to mean another class; delete it, and run `gen --install`",
                self.path.display()
            ))
        };
        let mut change = Change::of(site, self.path, self.file);
        let is_replaced = |name: &String| self.new.tests.iter().any(|test| test.name == *name);
        if !self.new.tests.is_empty() {
            change = change.replacing(&self.new).ok_or_else(clash)?;
        }
        change.remove(
            &self
                .failing
                .iter()
                .filter(|name| !is_replaced(name))
                .cloned()
                .collect(),
        );
        Ok(change)
    }
}
