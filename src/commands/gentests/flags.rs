//! The flags of `gentests`, which are Randoop's.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use base::error::{Error, Result};
use campaign::settings::Settings;
use engine::search::Strategy;
use junit::emit::Junit;
use model::sequence::{Policy, Treatment, Treatments};
use project::build::Setup;

use super::files::Files;
use super::lists::{self, Level};
use super::subjects::Names;
use crate::flags::code::{jobs, release};

/// Randoop's Maven plugin ends a run that takes 3 s more than its limit, so the search leaves time
/// for verifying.
const SHARE_OF_SEARCH: f64 = 0.6;
const SECONDS_OF_JVMS: f64 = 3.0;

#[derive(clap::Args)]
#[command(
    args_override_self = true,
    after_help = "Randoop's other flags are accepted with a note, or refused by name. `callmemaybe launcher` writes a jar
to put in the place of randoop-all.jar.

Example:
  callmemaybe gentests --classpath classes --source src --classlist=classes.txt --junit-output-dir=tests"
)]
pub struct Args {
    /// The code and its dependencies, as for `java -cp`; the launcher passes on its own
    #[arg(long, value_name = "CP")]
    classpath: Option<OsString>,
    /// Where the Javadoc is: a folder, a file or a sources jar
    #[arg(long, value_name = "PATH", num_args = 1..)]
    source: Vec<PathBuf>,
    /// The JDK to run on
    #[arg(long, value_name = "DIR")]
    java_home: Option<PathBuf>,
    /// The Java release that the tests have to compile at [default: that of the classes under
    /// test]
    #[arg(long, value_name = "N", value_parser = release)]
    release: Option<u16>,
    /// An option for the JVMs that run the code
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    jvm_option: Vec<String>,
    /// A system property for those JVMs
    #[arg(long, value_name = "KEY=VALUE", short = 'D')]
    system_props: Vec<String>,
    /// Worker JVMs [default: the cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// A class to test
    #[arg(long, value_name = "NAME")]
    testclass: Vec<String>,
    /// A file of classes to test
    #[arg(long, value_name = "FILE")]
    classlist: Vec<PathBuf>,
    /// Test all classes of a jar
    #[arg(long, value_name = "JAR")]
    testjar: Vec<PathBuf>,
    /// Test all classes of a package, without its subpackages
    #[arg(long, value_name = "NAME")]
    test_package: Vec<String>,
    /// A file of methods and constructors to test
    #[arg(long, value_name = "FILE")]
    methodlist: Vec<PathBuf>,
    /// Never call what matches
    #[arg(long, value_name = "REGEX", alias = "omitmethods")]
    omit_methods: Vec<String>,
    /// A file of such patterns
    #[arg(long, value_name = "FILE", alias = "omitmethods-file")]
    omit_methods_file: Vec<PathBuf>,
    /// Neither test nor call the classes that match
    #[arg(long, value_name = "REGEX")]
    omit_classes: Vec<String>,
    /// A file of such patterns
    #[arg(long, value_name = "FILE")]
    omit_classes_file: Vec<PathBuf>,
    /// Never touch this field
    #[arg(long, value_name = "NAME")]
    omit_field: Vec<String>,
    /// A file of such fields
    #[arg(long, value_name = "FILE", alias = "omit-field-list")]
    omit_field_file: Vec<PathBuf>,
    /// Leave out members that are not public
    #[arg(long, switch())]
    only_test_public_members: Option<bool>,
    /// Warn of a class that cannot be loaded, and go on
    #[arg(long, switch())]
    silently_ignore_bad_class_names: Option<bool>,
    /// Keep only tests that run a class in this file
    #[arg(long, value_name = "FILE", alias = "include-if-class-exercised")]
    require_covered_classes: Option<PathBuf>,
    /// Seconds for the whole run; 0 lets each class run until it stops gaining
    #[arg(
        long,
        value_name = "SECONDS",
        alias = "timelimit",
        default_value_t = 100
    )]
    time_limit: u64,
    /// The most tests to write
    #[arg(long, value_name = "N", alias = "outputlimit")]
    output_limit: Option<usize>,
    /// The most sequences to try
    #[arg(long, value_name = "N", aliases = ["inputlimit", "attempted-limit"])]
    generated_limit: Option<NonZero<u64>>,
    /// The most statements in a test
    #[arg(long, value_name = "N", default_value = "100")]
    maxsize: NonZero<usize>,
    /// Where the random choices start
    #[arg(
        long,
        value_name = "N",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    randomseed: i64,
    /// Demand a repeatable run, which needs --time-limit=0
    #[arg(long, switch())]
    deterministic: Option<bool>,
    /// Where the tests go
    #[arg(long, value_name = "DIR", default_value = ".")]
    junit_output_dir: PathBuf,
    /// The package of the tests [default: the unnamed one]
    #[arg(long, value_name = "NAME")]
    junit_package_name: Option<String>,
    /// The start of the regression tests' class names
    #[arg(long, value_name = "NAME", default_value = "RegressionTest")]
    regression_test_basename: String,
    /// The start of the error tests' class names
    #[arg(long, value_name = "NAME", default_value = "ErrorTest")]
    error_test_basename: String,
    /// The most tests in a class
    #[arg(long, value_name = "N", default_value = "500")]
    testsperfile: NonZero<usize>,
    /// Write no error tests
    #[arg(long, switch())]
    no_error_revealing_tests: Option<bool>,
    /// Write no regression tests
    #[arg(long, switch())]
    no_regression_tests: Option<bool>,
    /// With false, write a driver with a main method in the place of a suite
    #[arg(long, switch())]
    junit_reflection_allowed: Option<bool>,
    /// Stop at the first bug
    #[arg(long, switch())]
    stop_on_error_test: Option<bool>,
    /// A file of statements to run once before the tests of a class
    #[arg(long, value_name = "FILE")]
    junit_before_all: Option<PathBuf>,
    /// A file of statements to run once after them
    #[arg(long, value_name = "FILE")]
    junit_after_all: Option<PathBuf>,
    /// A file of statements to run before each test
    #[arg(long, value_name = "FILE")]
    junit_before_each: Option<PathBuf>,
    /// A file of statements to run after each test
    #[arg(long, value_name = "FILE")]
    junit_after_each: Option<PathBuf>,
    /// The chance of a null argument
    #[arg(long, value_name = "RATIO", value_parser = ratio)]
    null_ratio: Option<f64>,
    /// Never pass null
    #[arg(long, switch())]
    forbid_null: Option<bool>,
    /// The longest string to use
    #[arg(long, value_name = "N")]
    string_maxlen: Option<usize>,
    /// A file of more literals, or CLASSES
    #[arg(long, value_name = "FILE")]
    literals_file: Vec<PathBuf>,
    /// Which classes get those literals
    #[arg(
        long,
        value_name = "LEVEL",
        default_value = "class",
        ignore_case = true
    )]
    literals_level: Level,
    /// A JSON file of specifications, or a zip of them
    #[arg(long, value_name = "FILE")]
    specifications: Vec<PathBuf>,
    /// Leave out a condition that does not compile, and go on
    #[arg(long, switch())]
    ignore_condition_compilation_error: Option<bool>,
    /// How to count a checked exception
    #[arg(long, value_name = "AS", ignore_case = true)]
    checked_exception: Option<Treatment>,
    /// How to count an unchecked one
    #[arg(long, value_name = "AS", ignore_case = true)]
    unchecked_exception: Option<Treatment>,
    /// How to count a NullPointerException in a test that passes null
    #[arg(long, value_name = "AS", ignore_case = true)]
    npe_on_null_input: Option<Treatment>,
    /// How to count one in a test that does not
    #[arg(long, value_name = "AS", ignore_case = true)]
    npe_on_non_null_input: Option<Treatment>,
    /// How to count a stack overflow
    #[arg(long, value_name = "AS", ignore_case = true)]
    sof_exception: Option<Treatment>,
    /// How to count a concurrent modification
    #[arg(long, value_name = "AS", ignore_case = true)]
    cm_exception: Option<Treatment>,
    /// How to count running out of memory; only INVALID
    #[arg(long, value_name = "AS", ignore_case = true)]
    oom_exception: Option<Treatment>,
    /// How to count a missing class; only INVALID
    #[arg(long, value_name = "AS", ignore_case = true)]
    ncdf_exception: Option<Treatment>,
}

/// clap's derive calls any method of `Arg` that an attribute names.
trait Switch {
    /// As Randoop has it: alone, or with `=true` or `=false`.
    fn switch(self) -> Self;
}

impl Switch for clap::Arg {
    fn switch(self) -> Self {
        self.value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true")
            .value_parser(boolean)
    }
}

fn boolean(text: &str) -> std::result::Result<bool, &'static str> {
    match text.to_lowercase().as_str() {
        "true" | "t" => Ok(true),
        "false" | "f" => Ok(false),
        _ => Err("expected true or false"),
    }
}

fn ratio(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|ratio| (0.0..=1.0).contains(ratio))
        .ok_or("expected a number from 0 to 1")
}

impl Args {
    pub(super) fn check(&self) -> Result<()> {
        let refuse = |problem: &str| Err(Error::Input(problem.into()));
        let is_kept = |treatment: Option<Treatment>| {
            treatment.is_some_and(|treatment| treatment != Treatment::Invalid)
        };
        if self.deterministic == Some(true) && self.time_limit > 0 {
            return refuse("--deterministic needs --time-limit=0");
        }
        if is_kept(self.oom_exception) {
            return refuse("--oom-exception is supported only as INVALID");
        }
        if is_kept(self.ncdf_exception) {
            return refuse("--ncdf-exception is supported only as INVALID");
        }
        Ok(())
    }

    fn policy(&self) -> Result<Policy> {
        let usual = Policy::default();
        let forbids_null = self.forbid_null == Some(true);
        let null_percent = self
            .null_ratio
            .map_or(usual.null_percent, |ratio| (100.0 * ratio).ceil() as u8);
        Ok(Policy {
            omitted_classes: lists::patterns(&self.omit_classes, &self.omit_classes_file)?,
            omitted_calls: lists::patterns(&self.omit_methods, &self.omit_methods_file)?,
            omitted_fields: lists::exact_patterns(&self.omit_field, &self.omit_field_file)?,
            is_public_only: self.only_test_public_members == Some(true),
            null_percent: if forbids_null { 0 } else { null_percent },
            forbids_null,
            most_statements: self.maxsize.get(),
            longest_text: self.string_maxlen.unwrap_or(usual.longest_text),
            treatments: Treatments {
                checked: self.checked_exception,
                unchecked: self.unchecked_exception,
                null_pointer_on_null: self.npe_on_null_input,
                null_pointer_otherwise: self.npe_on_non_null_input,
                stack_overflow: self.sof_exception,
                concurrent_modification: self.cm_exception,
            },
        })
    }

    /// Without the number of sequences, which depends on that of the classes.
    pub(super) fn settings(&self) -> Result<Settings> {
        Ok(Settings {
            policy: self.policy()?,
            literals: lists::literals(&self.literals_file, self.literals_level)?,
            shares_test_values: true,
            rule_files: self.specifications.clone(),
            skips_bad_conditions: self.ignore_condition_compilation_error == Some(true),
            reads_javadoc: true,
            tests_all_members: true,
            time_limit: self.time_for_search(),
            counts_all_time: true,
            stops_at_first_bug: self.stop_on_error_test == Some(true),
            seed: self.randomseed as u64,
            strategy: Strategy::Guided,
            jobs: jobs(self.jobs),
            junit: Some(Junit::Four),
            avoids_assert_throws: true,
            ..Settings::default()
        })
    }

    fn time_for_search(&self) -> Option<Duration> {
        if self.time_limit == 0 {
            return None;
        }
        let share = self.time_limit.min(1 << 30) as f64 * SHARE_OF_SEARCH - SECONDS_OF_JVMS;
        let least = self.time_limit.min(9) as f64 / 8.0;
        Some(Duration::from_secs_f64(share.max(least)))
    }

    /// Randoop's limit is for all classes together.
    pub(super) fn sequences_for_each_of(&self, classes: usize) -> Option<u64> {
        Some((self.generated_limit?.get() / classes as u64).max(1))
    }

    pub(super) fn setup(&self) -> Setup {
        let mut class_path = self.classpath.clone();
        if class_path.is_none() && !self.testjar.is_empty() {
            class_path = std::env::join_paths(&self.testjar).ok();
        }
        let properties = self
            .system_props
            .iter()
            .map(|property| format!("-D{property}"));
        Setup {
            class_path,
            sources: self.source.clone(),
            java_home: self.java_home.clone(),
            release: self.release,
            jvm_options: self.jvm_option.iter().cloned().chain(properties).collect(),
            ..Setup::default()
        }
    }

    pub(super) fn names(&self) -> Names {
        Names {
            classes: self.testclass.clone(),
            class_lists: self.classlist.clone(),
            jars: self.testjar.clone(),
            packages: self.test_package.clone(),
            method_lists: self.methodlist.clone(),
            required: self.require_covered_classes.clone(),
            skips_bad: self.silently_ignore_bad_class_names == Some(true),
        }
    }

    pub(super) fn files(&self) -> Result<Files> {
        let unless =
            |is_off: Option<bool>, name: &String| (is_off != Some(true)).then(|| name.clone());
        Ok(Files {
            folder: self.junit_output_dir.clone(),
            package: self.junit_package_name.clone().unwrap_or_default(),
            regression_name: unless(self.no_regression_tests, &self.regression_test_basename),
            error_name: unless(self.no_error_revealing_tests, &self.error_test_basename),
            tests_per_file: self.testsperfile.get(),
            most_tests: self.output_limit.unwrap_or(usize::MAX),
            most_statements: self.maxsize.get(),
            has_driver: self.junit_reflection_allowed == Some(false),
            fixtures: lists::fixtures([
                &self.junit_before_all,
                &self.junit_after_all,
                &self.junit_before_each,
                &self.junit_after_each,
            ])?,
        })
    }
}
