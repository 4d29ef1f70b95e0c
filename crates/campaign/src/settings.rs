//! What steers the search, whichever command has asked for it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use base::error::{Context, Result};
use engine::search::Strategy;
use java::api::{Constant, is_within, package_of};
use junit::emit::Junit;
use model::sequence::Policy;
use project::build::{ConfigFiles, Selection};
use project::config::{Config, FILE_NAME};

use crate::llm::Client;

#[derive(Default)]
pub struct Settings {
    pub policy: Policy,
    /// The classes and members that the policy omits, as the user wrote them.
    pub omitted: Vec<String>,
    pub factories: Vec<String>,
    pub literals: Vec<(Constant, Reach)>,
    /// The `@TestValue` fields of one subject serve all others too.
    pub shares_test_values: bool,
    pub rule_files: Vec<PathBuf>,
    /// A condition in a rule file that does not compile is left out, and does not end the run.
    pub skips_bad_conditions: bool,
    pub reads_javadoc: bool,
    /// Also generated code, trivial accessors and `main`.
    pub tests_all_members: bool,
    pub time_limit: Option<Duration>,
    /// The limit also counts the work between searches, such as reading comments and shrinking.
    pub counts_all_time: bool,
    pub sequences: Option<u64>,
    pub stops_at_first_bug: bool,
    /// Java statements, which are judged before the search.
    pub given_sequences: Vec<String>,
    pub sample_folder: Option<PathBuf>,
    pub seed: u64,
    pub strategy: Strategy,
    pub hints: Option<Client>,
    pub jobs: usize,
    pub junit: Option<Junit>,
    /// The tests may be run with a JUnit before 4.13.
    pub avoids_assert_throws: bool,
}

/// The subjects that a literal is for.
#[derive(Clone, Debug, PartialEq)]
pub enum Reach {
    All,
    Package(String),
    Class(String),
}

impl Reach {
    pub(crate) fn has(&self, subject: &str) -> bool {
        match self {
            Self::All => true,
            Self::Package(package) => package_of(subject) == package,
            Self::Class(class) => is_within(class, subject),
        }
    }
}

/// What the files omit is never called, also by a command that has no flags for that.
pub fn omit_as_configured(policy: &mut Policy, files: &ConfigFiles) -> Result<()> {
    let config = Config::load(&files.all())?;
    for class in config.values_of("omit-class") {
        policy.omit_class(class);
    }
    for member in config.values_of("omit-method") {
        policy
            .omit_member(member)
            .or_input(|| format!("{FILE_NAME}: omit-method {member}"))?;
    }
    Ok(())
}

impl Settings {
    /// All classes that these settings leave to be tested.
    pub fn selection(&self) -> Selection<'_> {
        Selection {
            classes: &[],
            methods: &[],
            changes: None,
            policy: &self.policy,
            takes_generated: self.tests_all_members,
        }
    }

    /// Each subject has a seed of its own, so that its tests do not depend on the others.
    pub(crate) fn seed_for(&self, subject: &str) -> u64 {
        xxhash_rust::xxh3::xxh3_64_with_seed(subject.as_bytes(), self.seed)
    }

    /// What has to be the same in all shards of one run, under names that a message can use.
    pub(crate) fn fingerprint(&self) -> BTreeMap<String, String> {
        let shown = |value: Option<String>| value.unwrap_or("none".into());
        let rules: Vec<_> = self
            .rule_files
            .iter()
            .map(|file| std::fs::read(file).unwrap_or_default())
            .collect();
        let rest = format!(
            "{:?}",
            (
                &self.omitted,
                &self.factories,
                &self.literals,
                rules,
                self.reads_javadoc,
                self.tests_all_members,
                self.strategy,
                self.junit
            )
        );
        BTreeMap::from([
            ("--seed".into(), (self.seed as i64).to_string()),
            (
                "--sequences".into(),
                shown(self.sequences.map(|count| count.to_string())),
            ),
            (
                "--time-limit".into(),
                shown(self.time_limit.map(|limit| limit.as_secs_f64().to_string())),
            ),
            (
                "--llm-model".into(),
                shown(self.hints.as_ref().map(|client| client.model().into())),
            ),
            (
                "settings".into(),
                format!("{:016x}", xxhash_rust::xxh3::xxh3_64(rest.as_bytes())),
            ),
        ])
    }
}
