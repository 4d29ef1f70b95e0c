//! The flags that steer the search.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use base::error::{Context, Result};
use campaign::settings::{Reach, Settings};
use engine::search::Strategy;
use java::api::Constant;
use junit::emit::Junit;
use model::sequence::Policy;

use super::code::{jobs, seconds};

#[derive(clap::Args)]
#[command(next_help_heading = "The search")]
pub struct SearchArgs {
    /// Seconds of search, shared among the classes [default: each class until it stops gaining]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// Stop each class after this many sequences; with the same seed, the output is then the same
    #[arg(long, value_name = "N")]
    sequences: Option<NonZero<u64>>,
    /// Where the random choices start
    #[arg(
        long,
        value_name = "N",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    seed: i64,
    /// Worker JVMs [default: the cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// The JUnit to write tests for; 5 serves for 6 too [default: the project's, else 5]
    #[arg(long)]
    junit: Option<Junit>,
    /// Classes to neither test nor call: a.B, a.* or a.**
    #[arg(long, value_name = "NAME", num_args = 1..)]
    omit_class: Vec<String>,
    /// Members never to call: a.B#save, 'a.B#save(int)' or 'a.**#delete*'
    #[arg(long, value_name = "CLASS#MEMBER", num_args = 1..)]
    omit_method: Vec<String>,
    /// Static methods that make good inputs, also in test sources: a.Fixtures#cart, or a.Fixtures
    /// for all
    #[arg(long, value_name = "CLASS#MEMBER", num_args = 1..)]
    factory: Vec<String>,
    /// A string or a number to try as an input
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    literal: Vec<String>,
    /// More rules: the JSON of `specs`, of CallMeMaybe or of Randoop
    #[arg(long, value_name = "FILE", num_args = 1..)]
    specs: Vec<PathBuf>,
    /// Read no comments
    #[arg(long)]
    no_javadoc: bool,
    /// Test generated code, Lombok's members, trivial accessors and `main` too
    #[arg(long)]
    all_members: bool,
    /// How to search
    #[arg(long, default_value = "guided")]
    strategy: Strategy,

    /// Java statements to judge before the search; for tests and benchmarks of the verdicts
    #[arg(long, hide = true)]
    judge: Vec<String>,
    /// A folder for a sample of the search's sequences, as Java; for the benchmark of speed
    #[arg(long, hide = true)]
    sample: Option<PathBuf>,
}

impl SearchArgs {
    pub fn settings(self) -> Result<Settings> {
        let mut policy = Policy::default();
        for class in &self.omit_class {
            policy.omit_class(class);
        }
        for member in &self.omit_method {
            policy
                .omit_member(member)
                .or_input(|| format!("--omit-method {member}"))?;
        }
        Ok(Settings {
            policy,
            omitted: self
                .omit_class
                .into_iter()
                .chain(self.omit_method)
                .collect(),
            factories: self.factory,
            literals: self
                .literal
                .iter()
                .flat_map(|text| readings(text))
                .map(|value| (value, Reach::All))
                .collect(),
            rule_files: self.specs,
            tests_all_members: self.all_members,
            reads_javadoc: !self.no_javadoc,
            time_limit: self.time_limit,
            sequences: self.sequences.map(NonZero::get),
            given_sequences: self.judge,
            sample_folder: self.sample,
            seed: self.seed as u64,
            strategy: self.strategy,
            jobs: jobs(self.jobs),
            junit: self.junit,
            ..Settings::default()
        })
    }
}

/// `42` may be wanted as a number or as a string.
fn readings(text: &str) -> Vec<Constant> {
    let mut readings = Vec::new();
    if let Ok(integer) = text.parse() {
        readings.push(Constant::Integer(integer));
    } else if let Ok(decimal) = text.parse::<f64>()
        && decimal.is_finite()
    {
        readings.push(Constant::Decimal(decimal));
    }
    readings.push(Constant::Text(text.to_owned()));
    readings
}
