//! The flags that say where the code is, which several commands share.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use project::build::{BuildKind, Changes, ConfigFiles, Setup};
use project::install::installer::Installation;

#[derive(clap::Args)]
#[command(next_help_heading = "The code")]
pub struct CodeArgs {
    /// The classes to test and their dependencies, as for `java -cp`. With it, no build tool is
    /// asked
    #[arg(long, value_name = "CP")]
    classpath: Option<OsString>,
    /// Where their Javadoc is: a folder, a file or a sources jar
    #[arg(long, value_name = "PATH", num_args = 1..)]
    source: Vec<PathBuf>,
    /// The encoding of sources and tests that have no byte order mark [default: the build's, else
    /// UTF-8]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<String>,
    /// The JDK to run on [default: the build's, else JAVA_HOME, else the one on the PATH]
    #[arg(long, value_name = "DIR")]
    java_home: Option<PathBuf>,
    /// The Java release that the tests have to compile at [default: the build's, else the JDK's]
    #[arg(long, value_name = "N", value_parser = release)]
    release: Option<u16>,
    /// An option for the JVMs that run the code, such as -Dshop.mode=test or -Xmx1g
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    jvm_option: Vec<String>,
    /// An argument for Maven or Gradle, such as -Pfast or --offline
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    build_arg: Vec<String>,
    /// From the Maven or Gradle plugin, which always has this program's version
    #[arg(long, value_name = "FILE", hide = true)]
    module_description: Vec<PathBuf>,
}

impl CodeArgs {
    /// `names` are those of `--class` and `--method`. They point into the current folder only if
    /// that is a project.
    pub fn setup<'n>(
        self,
        project: Option<PathBuf>,
        names: impl IntoIterator<Item = &'n String>,
    ) -> Setup {
        let here = Path::new(".");
        let names: Vec<&String> = names.into_iter().collect();
        let is_project =
            BuildKind::of(here).is_some() || !ConfigFiles::of(here).governing.is_empty();
        let is_jdks = |name: &&String| name.starts_with("java.") || name.starts_with("javax.");
        let means_here = self.classpath.is_none()
            && (names.is_empty() || (is_project && !names.iter().all(is_jdks)));
        Setup {
            project: project.or_else(|| means_here.then(|| here.to_owned())),
            class_path: self.classpath,
            sources: self.source,
            encoding: self.encoding,
            java_home: self.java_home,
            release: self.release,
            jvm_options: self.jvm_option,
            build_arguments: self.build_arg,
            descriptions: self.module_description,
        }
    }
}

#[derive(clap::Args)]
pub struct InstallArgs {
    /// Also put the passing tests into the project's test folders
    #[arg(long)]
    install: bool,
    /// A command that formats the installed files, which follow as its arguments, or `none`
    /// [default: the build's]
    #[arg(long, value_name = "COMMAND")]
    formatter: Option<String>,
}

impl InstallArgs {
    pub fn installation(self, keeps_all: bool) -> Option<Installation> {
        self.install.then_some(Installation {
            formatter: self.formatter,
            keeps_all,
            is_checked: false,
        })
    }
}

/// What `--changed` asks for.
pub fn changes(reference: Option<&str>, setup: &Setup) -> base::error::Result<Option<Changes>> {
    let folder = setup.folder().unwrap_or(Path::new("."));
    reference
        .map(|reference| Changes::since(reference, folder))
        .transpose()
}

pub fn release(text: &str) -> Result<u16, &'static str> {
    let number = text.strip_prefix("1.").unwrap_or(text).parse().ok();
    number
        .filter(|release| *release >= 7)
        .ok_or("expected a Java release, such as 8 or 17")
}

pub fn encoding(text: &str) -> Result<String, &'static str> {
    let known = base::text::encoding_named(text).map(|_| text.to_owned());
    known.ok_or(
        "expected the name of an encoding, such as UTF-8, ISO-8859-1, windows-1252 or Shift_JIS",
    )
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let positive = text
        .parse()
        .ok()
        .filter(|seconds: &f64| *seconds > 0.0 && *seconds < 1e9);
    positive
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds above zero, such as 30")
}

/// The cores, unless a number is given.
pub fn jobs(given: Option<NonZero<usize>>) -> usize {
    given
        .or_else(|| std::thread::available_parallelism().ok())
        .map_or(1, NonZero::get)
}
