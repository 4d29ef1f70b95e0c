//! Finds the JDK, its class files and its sources, and runs its compiler.

mod compiler;
pub(crate) mod javac;
mod quick_start;
mod release;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use base::error::{Error, Result};
pub use quick_start::quick_start;
pub use release::Release;

use crate::process;

const OLDEST_RELEASE: u16 = 11;

/// Where package managers and installers put JDKs.
const INSTALL_FOLDERS: &[&str] = &[
    "/usr/lib/jvm",
    "/usr/java",
    "/opt/java",
    "/Library/Java/JavaVirtualMachines",
];

#[derive(Clone)]
pub struct Jdk {
    pub home: PathBuf,
    pub release: u16,
}

impl Jdk {
    /// Takes the folder given, else `JAVA_HOME`, else the JDK whose `javac` is on the `PATH`.
    pub fn find(given: Option<&Path>) -> Result<Self> {
        let from_variable = env::var_os("JAVA_HOME")
            .filter(|home| !home.is_empty())
            .map(PathBuf::from);
        let (home, origin) = match (given, from_variable) {
            (Some(home), _) => (home.to_owned(), "--java-home"),
            (None, Some(home)) => (home, "JAVA_HOME"),
            (None, None) => (home_on_path().ok_or_else(no_jdk)?, "javac on the PATH"),
        };
        Self::at(&home, origin)
    }

    /// The JDK that a build runs its tests on. If that is too old for workers, the user's, or else
    /// any that is installed.
    pub fn for_build(home: Option<&Path>) -> Result<Self> {
        let installed = || {
            installed(None)
                .into_iter()
                .find_map(|(_, home)| Self::at(&home, "").ok())
        };
        match home.and_then(|home| Self::at(home, "").ok()) {
            Some(jdk) => Ok(jdk),
            None => Self::find(None).or_else(|error| installed().ok_or(error)),
        }
    }

    fn at(home: &Path, origin: &str) -> Result<Self> {
        let jdk = release_of(home).map(|release| Self {
            home: std::path::absolute(home).unwrap_or_default(),
            release,
        });
        let fault = match jdk {
            Some(jdk) if jdk.release < OLDEST_RELEASE => format!("is Java {}", jdk.release),
            Some(jdk) if jdk.library().is_file() && jdk.tool("javac").is_file() => return Ok(jdk),
            Some(_) => "is a Java runtime without a compiler".into(),
            None => "is not a JDK".into(),
        };
        Err(Error::Input(format!(
            "{} (from {origin}) {fault}; a JDK {OLDEST_RELEASE} or later is needed",
            home.display()
        )))
    }

    /// The oldest release that its compiler takes, and that a test can be written for.
    pub fn oldest_release(&self) -> u16 {
        if self.release < 20 { 7 } else { 8 }
    }

    pub fn tool(&self, name: &str) -> PathBuf {
        self.home
            .join("bin")
            .join(format!("{name}{}", env::consts::EXE_SUFFIX))
    }

    /// The JVM as a shared library.
    pub fn library(&self) -> PathBuf {
        process::jvm_library(&self.home)
    }

    /// This JDK's `src.zip`, or else that of the installed JDK whose release is nearest.
    pub fn sources(&self) -> Option<PathBuf> {
        let mut others = installed(self.home.parent());
        others.sort_by_key(|(release, _)| release.abs_diff(self.release));
        let homes =
            std::iter::once(self.home.clone()).chain(others.into_iter().map(|(_, home)| home));
        homes
            .flat_map(|home| [home.join("lib/src.zip"), home.join("src.zip")])
            .find(|zip| zip.is_file())
    }
}

/// The JDKs in the usual folders and in one more, each with its release, sorted by path.
fn installed(also_in: Option<&Path>) -> Vec<(u16, PathBuf)> {
    let folders = also_in
        .into_iter()
        .chain(INSTALL_FOLDERS.iter().map(Path::new));
    let listings = folders.filter_map(|folder| fs::read_dir(folder).ok());
    let mut found = Vec::new();
    for entry in listings.flatten().flatten() {
        for home in [entry.path().join("Contents/Home"), entry.path()] {
            if let Some(release) = release_of(&home) {
                found.push((release, home));
            }
        }
    }
    found.sort_by(|left, right| left.1.cmp(&right.1));
    found
}

fn no_jdk() -> Error {
    Error::Input(format!(
        "no JDK found: install a JDK {OLDEST_RELEASE} or later, \
         and put its javac on the PATH or set JAVA_HOME"
    ))
}

fn home_on_path() -> Option<PathBuf> {
    let name = format!("javac{}", env::consts::EXE_SUFFIX);
    let javac = env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(&name))
        .find(|path| path.is_file())?;
    let beside = process::real_path(&javac)
        .ok()?
        .parent()?
        .parent()?
        .to_owned();
    if release_of(&beside).is_some() {
        return Some(beside);
    }
    // A version manager's shim, or macOS's stub, has to be asked.
    let answer = process::output(
        Command::new(javac).args(["-J-XshowSettings:properties", "-version"]),
        process::QUESTION_LIMIT,
    )
    .ok()?
    .stderr;
    let answer = String::from_utf8_lossy(&answer);
    answer
        .lines()
        .find_map(|line| line.trim().strip_prefix("java.home = "))
        .map(PathBuf::from)
}

fn release_of(home: &Path) -> Option<u16> {
    // Some builds, such as conda-forge's, have no `release` file.
    let ask_compiler = || {
        let mut javac = Command::new(home.join("bin/javac"));
        let answer = process::output(javac.arg("-version"), process::QUESTION_LIMIT).ok()?;
        String::from_utf8(answer.stdout).ok()
    };
    let text = fs::read_to_string(home.join("release"))
        .ok()
        .or_else(ask_compiler)?;
    let mut versions = text.lines().filter_map(|line| {
        line.strip_prefix("JAVA_VERSION=")
            .or(line.strip_prefix("javac "))
    });
    let version = versions.next()?.trim_matches('"');
    let version = version.strip_prefix("1.").unwrap_or(version);
    version
        .split(|letter: char| !letter.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}
