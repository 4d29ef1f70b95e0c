//! A worker that runs anybody's JUnit tests, and switches mutants on under them.

use std::path::PathBuf;
use std::time::Duration;

use base::error::{Error, Result};
use java::api::Name;
use model::exec::Goal;

use super::wire::{Reader, Request, Writer, garbled};
use super::{Launcher, Surroundings, Worker};
use crate::process;

const OPTIONS: &[&str] = &["-Xmx1g"];
const PATIENCE: Duration = Duration::from_secs(30);
/// Added to what a test takes without a mutant.
const PATIENCE_WITH_MUTANT: Duration = Duration::from_secs(4);

const PATIENCE_WITH_MEMBER: Duration = Duration::from_secs(20);
/// After so many members of one class have ended the JVM or hung, the fault is taken to be the
/// class's.
const MOST_DEATHS: usize = 3;
const DIED: &str = "a hang, or the end of the JVM";

/// One run of a test method: a parameterised one has several.
pub struct SuiteTest {
    pub class: Name,
    pub id: String,
    pub has_passed: bool,
    pub time: Duration,
    /// How many instructions with a mutant it has run.
    work: u64,
    pub goals: Vec<usize>,
}

impl SuiteTest {
    fn read(class: Name, reader: &mut Reader) -> Option<Self> {
        Some(Self {
            class,
            id: reader.text()?,
            has_passed: reader.flag()?,
            time: Duration::from_micros(reader.i32()? as u64),
            work: reader.i64()? as u64,
            goals: reader.list(|reader| Some(reader.reached()?.goal))?,
        })
    }
}

pub struct SuiteJvm<'a> {
    launcher: &'a Launcher,
    opening: Vec<u8>,
    worker: Option<Worker>,
    pub goals: Vec<Goal>,
}

impl<'a> SuiteJvm<'a> {
    /// The goals are those of the `probed` classes, numbered as a [`super::JvmExecutor`] with
    /// mutants would.
    pub fn start(launcher: &'a Launcher, class_path: &[PathBuf], probed: &[Name]) -> Result<Self> {
        let mut opening = Writer::new(Request::OpenSuite);
        // Jupiter's parts have to be of one version, so ours come first. JUnit 4 is the user's, if
        // they have it.
        let (jupiter, others): (Vec<_>, Vec<_>) = launcher
            .junit_jars()
            .partition(|jar| !jar.ends_with("junit.jar") && !jar.ends_with("hamcrest-core.jar"));
        opening.paths(&[&jupiter, class_path, &others, &[launcher.harness()]].concat());
        opening.texts(probed);
        opening.u8(!process::is_confined());
        let mut jvm = Self {
            launcher,
            opening: opening.0,
            worker: None,
            goals: Vec::new(),
        };
        jvm.worker()?;
        Ok(jvm)
    }

    fn worker(&mut self) -> Result<&mut Worker> {
        if self.worker.is_none() {
            let worker = self.worker.insert(Worker::start(
                self.launcher,
                OPTIONS,
                Surroundings::InModule,
            )?);
            let reply = worker.ask(&self.opening, 10 * PATIENCE);
            let reply = reply
                .map_err(|death| Error::Failure(format!("JUnit did not start: {}", death.cause)))?;
            self.goals = Reader::new(&reply, &mut Vec::new())
                .list(Reader::goal)
                .ok_or_else(garbled)?;
        }
        Ok(self.worker.as_mut().expect("it was just started"))
    }

    /// `None` if the tests have hung or ended the JVM.
    fn ask(&mut self, request: Writer, patience: Duration) -> Result<Option<Vec<u8>>> {
        let reply = self.worker()?.ask(&request.0, patience).ok();
        if reply.is_none() {
            self.worker = None;
        }
        Ok(reply)
    }

    /// Runs all tests of a class, without a mutant. `None` if they have hung or ended the JVM.
    pub fn survey(&mut self, class: Name) -> Result<Option<Vec<SuiteTest>>> {
        let mut request = Writer::new(Request::Survey);
        request.text(&class);
        let Some(reply) = self.ask(request, PATIENCE)? else {
            return Ok(None);
        };
        let mut names = Vec::new();
        let mut reader = Reader::new(&reply, &mut names);
        let mut tests = Vec::new();
        while reader.flag().ok_or_else(garbled)? {
            tests.push(SuiteTest::read(class, &mut reader).ok_or_else(garbled)?);
        }
        Ok(Some(tests))
    }

    /// Runs all tests of a class. Returns each member that fails, with its exception. The empty
    /// name is the class's own.
    pub fn failing_members(
        &mut self,
        class: &str,
        members: &[String],
    ) -> Result<Vec<(String, String)>> {
        let mut failing: Vec<(String, String)> = Vec::new();
        // None stands for all, with those that the class inherits.
        let mut wanted: Vec<&String> = Vec::new();
        while failing.len() < MOST_DEATHS {
            let mut request = Writer::new(Request::FailingMembers);
            request.text(class);
            request.texts(members);
            request.texts(&wanted);
            let death = match self.worker()?.ask(&request.0, PATIENCE_WITH_MEMBER) {
                Ok(reply) => {
                    let failure = |reader: &mut Reader| Some((reader.text()?, reader.text()?));
                    failing.extend(
                        Reader::new(&reply, &mut Vec::new())
                            .list(failure)
                            .ok_or_else(garbled)?,
                    );
                    return Ok(failing);
                }
                Err(death) => death,
            };
            self.worker = None;
            let Some(member) = death.at.and_then(|(item, _)| members.get(item)) else {
                break;
            };
            failing.push((member.clone(), DIED.into()));
            wanted = members
                .iter()
                .filter(|member| failing.iter().all(|(known, _)| known != *member))
                .collect();
            if wanted.is_empty() {
                return Ok(failing);
            }
        }
        failing.push((String::new(), DIED.into()));
        Ok(failing)
    }

    /// The position of a test that fails with the mutant and not without. The tests are all of one
    /// class.
    pub fn killer(&mut self, mutant: usize, tests: &[&SuiteTest]) -> Result<Option<usize>> {
        let mut request = Writer::new(Request::TryMutant);
        request.u32(mutant as u32);
        request.u64(tests.iter().map(|test| test.work).max().unwrap_or(0));
        request.text(&tests[0].class);
        request.texts(&tests.iter().map(|test| &test.id).collect::<Vec<_>>());
        let longest = tests.iter().map(|test| test.time).max().unwrap_or_default();
        let Some(reply) = self.ask(request, PATIENCE_WITH_MUTANT + 3 * longest)? else {
            // The mutant has hung or ended the JVM, which any of the tests would show.
            return Ok(Some(0));
        };
        let position = Reader::new(&reply, &mut Vec::new())
            .i32()
            .ok_or_else(garbled)?;
        Ok(usize::try_from(position).ok())
    }
}
