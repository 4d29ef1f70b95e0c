//! Runs a suite under JaCoCo's agent, and again without the tests that fail.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use base::error::{Error, Result};
use java::api::package_of;
use tracing::debug;

use super::java::{Ended, Java, joined, text_of, write_lines};
use super::journal::{Journal, Node};
use super::results::FailingTest;
use super::{Suite, Targets, Tools};

/// Each test that ends the JVM costs a run of the suite.
const MOST_RUNS: usize = 20;
/// The start of the JVM is no test's time.
const LONGEST_START: Duration = Duration::from_secs(300);

#[derive(Default)]
pub struct TestRun {
    pub passed: Vec<Node>,
    pub skipped: usize,
    pub failing: Vec<FailingTest>,
    /// JaCoCo's data, for the passing tests alone. `None` for a suite without classes.
    pub probes: Option<PathBuf>,
}

impl TestRun {
    /// A test that takes longer than `timeout` counts as failing.
    pub fn of(
        suite: &Suite,
        targets: &Targets,
        java: Java,
        tools: &Tools,
        timeout: Duration,
    ) -> Result<Self> {
        let mut failing: BTreeMap<String, FailingTest> = BTreeMap::new();
        let mut left_out: BTreeSet<String> = BTreeSet::new();
        write_lines(&suite.left_out(), &left_out)?;
        if suite.classes.is_empty() {
            return Ok(Self::default());
        }
        let mut has_repeated = false;
        for _ in 0..MOST_RUNS {
            let (journal, ended) = run_once(suite, targets, java, tools, timeout)?;
            // PIT knows nothing of the build, and gets these from the same list.
            left_out.extend(journal.unselected.iter().cloned());
            let known = left_out.len();
            for (id, (node, message)) in &journal.failed {
                failing.entry(id.clone()).or_insert(FailingTest {
                    test: node.name(),
                    message: message.clone(),
                });
                if !node.key.is_empty() {
                    left_out.insert(node.key.clone());
                }
            }
            if !journal.is_finished {
                let culprit = culprit(&journal, &left_out).ok_or_else(|| did_not_start(&ended))?;
                let test = culprit.name();
                let message = why_it_ended(&ended, timeout);
                debug!("the suite is run again without {test}: {message}");
                failing.insert(culprit.id.clone(), FailingTest { test, message });
                left_out.insert(culprit.key.clone());
            }
            write_lines(&suite.left_out(), &left_out)?;
            if !journal.is_finished {
                continue;
            }
            // A failing test may have been the one to run a static initialiser, whose coverage went
            // with its own.
            if left_out.len() == known || has_repeated {
                let mut failing: Vec<FailingTest> = failing.into_values().collect();
                failing.sort_by(|left, right| left.test.cmp(&right.test));
                return Ok(Self {
                    passed: journal.passed.into_values().collect(),
                    skipped: journal.skipped.len(),
                    failing,
                    probes: Some(suite.work.join("jacoco.exec")),
                });
            }
            has_repeated = true;
        }
        Err(did_not_end(failing.values()))
    }

    pub fn is_empty(&self) -> bool {
        self.passed.is_empty() && self.skipped == 0 && self.failing.is_empty()
    }
}

fn run_once(
    suite: &Suite,
    targets: &Targets,
    java: Java,
    tools: &Tools,
    timeout: Duration,
) -> Result<(Journal, Ended)> {
    let [selection, journal, probes] =
        ["selection.txt", "journal.txt", "jacoco.exec"].map(|name| suite.work.join(name));
    write_lines(&selection, &suite.selection)?;
    write_lines(&journal, [""; 0])?;
    let includes = packages_of(targets);
    let mut arguments = vec![format!(
        "-javaagent:{}=output=none,includes={includes}",
        tools.jacoco_agent.display()
    )];
    arguments.extend(java.test_options(&suite.left_out()));
    arguments.extend([
        "-cp".into(),
        joined(suite.class_path.iter().chain([&tools.runner]))?,
    ]);
    arguments.extend([
        "callmemaybe.score.Main".into(),
        text_of(&selection),
        text_of(&journal),
        text_of(&probes),
    ]);

    let mut length = 0;
    let mut last_growth = Instant::now();
    let is_stuck = || {
        let now = fs::metadata(&journal).map_or(0, |file| file.len());
        if now != length {
            length = now;
            last_growth = Instant::now();
        }
        let limit = if length == 0 {
            timeout.max(LONGEST_START)
        } else {
            timeout
        };
        last_growth.elapsed() > limit
    };
    let ended = java.run(&arguments, &suite.work.join("tests"), is_stuck)?;
    let written = fs::read(&journal).unwrap_or_default();
    Ok((Journal::parse(&String::from_utf8_lossy(&written)), ended))
}

/// As a list of patterns for JaCoCo's agent. A class of the default package stands for itself.
fn packages_of(targets: &Targets) -> String {
    let mut patterns = BTreeSet::new();
    for class in &targets.classes {
        let start = match package_of(class) {
            "" => class.as_str(),
            package => package,
        };
        patterns.insert(format!("{start}*"));
    }
    Vec::from_iter(patterns).join(":")
}

/// The smallest part in flight that can be left out. A runner that takes no filter has to go with
/// its whole class.
fn culprit<'j>(journal: &'j Journal, left_out: &BTreeSet<String>) -> Option<&'j Node> {
    journal
        .in_flight
        .iter()
        .rfind(|node| !node.key.is_empty() && !left_out.contains(&node.key))
}

fn why_it_ended(ended: &Ended, timeout: Duration) -> String {
    match ended.status {
        Some(status) => format!("it ends the JVM ({status})"),
        None => format!(
            "it has not ended after {} s; --test-timeout gives it longer",
            timeout.as_secs_f64()
        ),
    }
}

fn did_not_end<'t>(failing: impl Iterator<Item = &'t FailingTest>) -> Error {
    let mut message = format!("the tests did not come to an end in {MOST_RUNS} runs:");
    for test in failing {
        message += &format!("\n  {}: {}", test.test, test.message);
    }
    Error::Input(message)
}

fn did_not_start(ended: &Ended) -> Error {
    let log = ended.log_tail();
    let message = format!("the JVM for the tests ended outside any test:\n{log}");
    // These are the JVM's words for an option or a library that the user has to mend.
    let is_users = [
        "Could not create the Java Virtual Machine",
        "Error occurred during init",
        "UnsupportedClassVersion",
    ];
    if is_users.iter().any(|sign| log.contains(sign)) {
        Error::Input(message)
    } else {
        Error::Failure(message)
    }
}
