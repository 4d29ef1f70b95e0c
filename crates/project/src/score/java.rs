//! Starts a JVM and waits for it, with its output in a file.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use base::error::{Context, Error, Result};
use jvm::process;
use tracing::debug;

use super::Suite;
use crate::build::{Module, TestJvm, locale};

const POLL: Duration = Duration::from_millis(10);
const MOST_LINES_SHOWN: usize = 25;
const MOST_BYTES_READ: u64 = 1 << 16;

/// The JDK of a module, started in the folder and with the variables of the module's tests.
#[derive(Clone, Copy)]
pub struct Java<'a> {
    pub module: &'a Module,
    jvm: &'a TestJvm,
}

pub struct Ended {
    /// `None` if it had to be stopped.
    pub status: Option<ExitStatus>,
    log: PathBuf,
}

impl<'a> Java<'a> {
    pub fn of(module: &'a Module, suite: &'a Suite) -> Self {
        Self {
            module,
            jvm: &suite.jvm,
        }
    }

    /// The options that the build gives to the JVM of its tests. Both Maven and Gradle enable
    /// assertions.
    pub(super) fn test_options(&self, left_out: &Path) -> Vec<String> {
        let layout = &self.module.layout;
        let mut options = vec![
            "-ea".into(),
            format!("-Dcallmemaybe.leftOut={}", left_out.display()),
        ];
        let is_mavens = layout.build_folder.is_some() && layout.folder.join("pom.xml").is_file();
        if is_mavens {
            options.push(format!("-Dbasedir={}", layout.folder.display()));
        }
        if layout.has_preview {
            options.push("--enable-preview".into());
        }
        options.extend(self.jvm.suite_options());
        options.extend(layout.given_options.iter().cloned());
        options
    }

    /// `files` is the start of the names of its files. It is stopped when `is_stuck` says so.
    pub(super) fn run(
        &self,
        arguments: &[String],
        files: &Path,
        mut is_stuck: impl FnMut() -> bool,
    ) -> Result<Ended> {
        let log = files.with_extension("log");
        let unwritable = || format!("cannot write {}", log.display());
        let output = File::create(&log).or_failure(unwritable)?;
        let mut command = self.command(arguments, &files.with_extension("arguments"))?;
        command
            .stdout(output.try_clone().or_failure(unwritable)?)
            .stderr(output);
        debug!("starting a JVM, whose output goes to {}", log.display());
        let mut child = command
            .spawn()
            .or_failure(|| format!("cannot run {}", command.get_program().display()))?;
        let status = loop {
            match child
                .try_wait()
                .or_failure(|| "cannot wait for the JVM".into())?
            {
                None if !process::is_interrupted() && !is_stuck() => std::thread::sleep(POLL),
                status => break status,
            }
        };
        if status.is_none() {
            process::end_group(&mut child);
        }
        if process::is_interrupted() {
            return Err(Error::Failure("interrupted; no score was written".into()));
        }
        Ok(Ended { status, log })
    }

    fn command(&self, arguments: &[String], file: &Path) -> Result<Command> {
        let mut command = Command::new(self.module.jdk.tool("java"));
        command.arg(argument_file(arguments, file)?);
        let layout = &self.module.layout;
        let folder = self.jvm.folder.as_ref().unwrap_or(&layout.folder);
        // The build would make it, too.
        fs::create_dir_all(folder).or_failure(|| format!("cannot make {}", folder.display()))?;
        command.current_dir(folder).stdin(Stdio::null());
        if !arguments.iter().all(|argument| argument.is_ascii()) || !text_of(folder).is_ascii() {
            locale::default_to_utf8(&mut command);
        }
        for name in &self.jvm.hidden_variables {
            command.env_remove(name);
        }
        command.envs(self.jvm.environment.iter().cloned());
        // In a group of its own, it can be ended with all that it has started.
        process::shield(&mut command);
        Ok(command)
    }
}

impl Ended {
    pub fn has_succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// The end of its output, without the frames of stack traces.
    pub fn log_tail(&self) -> String {
        let tail = tail_of(&self.log).unwrap_or_default();
        let tail = String::from_utf8_lossy(&tail);
        let lines = tail
            .lines()
            .filter(|line| !line.trim().is_empty() && !line.contains("\tat "));
        let lines: Vec<String> = lines.map(base::text::printable).collect();
        lines[lines.len().saturating_sub(MOST_LINES_SHOWN)..].join("\n")
    }
}

fn tail_of(log: &Path) -> io::Result<Vec<u8>> {
    let mut log = File::open(log)?;
    let start = log.metadata()?.len().saturating_sub(MOST_BYTES_READ);
    log.seek(SeekFrom::Start(start))?;
    let mut tail = Vec::new();
    log.read_to_end(&mut tail)?;
    Ok(tail)
}

/// Writes arguments to a file, which has no limit on its length, and returns the argument that
/// names it.
pub fn argument_file(arguments: &[String], file: &Path) -> Result<String> {
    let quoted = |argument: &String| {
        format!(
            "\"{}\"",
            argument
                .replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('\n', "\\n")
        )
    };
    write_lines(file, arguments.iter().map(quoted))?;
    Ok(format!("@{}", file.display()))
}

pub fn write_lines(file: &Path, lines: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
    let text: String = lines
        .into_iter()
        .map(|line| format!("{}\n", line.as_ref()))
        .collect();
    fs::write(file, text).or_failure(|| format!("cannot write {}", file.display()))
}

pub fn text_of(path: &Path) -> String {
    path.display().to_string()
}

pub fn joined<'p>(class_path: impl IntoIterator<Item = &'p PathBuf>) -> Result<String> {
    let joined =
        std::env::join_paths(class_path).or_input(|| "cannot pass on the class path".into())?;
    Ok(joined.to_string_lossy().into_owned())
}
