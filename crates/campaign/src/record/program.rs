//! Runs the user's command with the recorder in its JVMs.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use base::error::{Context, Error, Result};
use engine::trace;
use jvm::{jars, process};
use tempfile::NamedTempFile;

use super::sweep::sweep;

/// Every JVM reads it, and says so on standard error.
const TOOL_OPTIONS: &str = "JAVA_TOOL_OPTIONS";

/// What to record.
pub struct Recorder<'a> {
    pub classes: &'a [String],
    /// More names whose values are left out.
    pub redacted: &'a [String],
    pub bounds: Bounds,
}

pub struct Bounds {
    pub calls: u32,
    pub depth: u32,
    pub values: u32,
    pub text: u32,
}

impl Recorder<'_> {
    /// Returns the program's exit status, and whether it has left a trace. If not, an earlier trace
    /// stays.
    pub fn record(&self, command: &[OsString], trace: &Path) -> Result<(u8, bool)> {
        let work = tempfile::Builder::new().prefix("callmemaybe-").tempdir();
        let work = work.or_failure(|| "cannot make a temporary folder".into())?;
        let settings = work.path().join("settings");
        let secrets = NamedTempFile::new_in(work.path())
            .or_failure(|| "cannot make a temporary file".into())?;
        fs::write(&settings, self.settings(trace, secrets.path())?)
            .or_failure(|| format!("cannot write {}", settings.display()))?;
        let agent = format!(
            "-javaagent:{}={}",
            jars::unpack(jars::RECORDER, work.path())?.display(),
            settings.display()
        );
        let earlier = make_way(trace)?;
        let status = process::run_in_foreground(&mut with_agent(command, &agent));
        let has_trace = trace.exists();
        if let Some(earlier) = earlier {
            // A build's `clean` may have removed it.
            let _ = if has_trace {
                fs::remove_file(earlier)
            } else {
                fs::rename(earlier, trace)
            };
        }
        if has_trace {
            sweep(trace, secrets.path())
                .or_failure(|| format!("secrets may be left in {}; delete it", trace.display()))?;
        }
        Ok((
            status.or_input(|| format!("cannot run {}", command[0].display()))?,
            has_trace,
        ))
    }

    fn settings(&self, trace: &Path, secrets: &Path) -> Result<String> {
        let Self {
            classes,
            redacted,
            bounds,
        } = self;
        let trace =
            std::path::absolute(trace).or_input(|| format!("--trace {}", trace.display()))?;
        let mut lines = vec![
            format!("trace={}", trace.display()),
            format!("secrets={}", secrets.display()),
            format!("max-calls={}", bounds.calls),
            format!("max-depth={}", bounds.depth),
            format!("max-values={}", bounds.values),
            format!("max-text={}", bounds.text),
        ];
        lines.extend(classes.iter().map(|class| format!("class={class}")));
        lines.extend(redacted.iter().map(|name| format!("redact={name}")));
        match lines.iter().find(|line| line.contains(['\n', '\r'])) {
            Some(line) => Err(Error::Input(format!("--{line:?} has a line break"))),
            None => Ok(lines.join("\n")),
        }
    }
}

/// Moves an earlier trace aside, and returns where to. Fails now if the recorder could not write.
fn make_way(trace: &Path) -> Result<Option<PathBuf>> {
    let unwritable = || format!("cannot write the trace {}", trace.display());
    let folder = process::folder_of(trace);
    process::make_writable_folder(folder).or_input(unwritable)?;
    let mut start = Vec::new();
    match File::open(trace).and_then(|file| file.take(16).read_to_end(&mut start)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(_) if trace.is_file() && (start.is_empty() || trace::is_trace(&start)) => {
            let aside = tempfile::Builder::new()
                .prefix("earlier-trace-")
                .suffix(".jsonl")
                .tempfile_in(folder);
            let aside = aside
                .or_input(unwritable)?
                .into_temp_path()
                .keep()
                .or_input(unwritable)?;
            fs::rename(trace, &aside).or_input(unwritable)?;
            Ok(Some(aside))
        }
        _ => Err(Error::Input(format!(
            "{} is not a trace, and is left as it is; choose another --trace",
            trace.display()
        ))),
    }
}

/// `java` gets the agent as an argument, which leaves its standard error untouched.
fn with_agent(words: &[OsString], agent: &str) -> Command {
    let program = Path::new(&words[0]);
    let mut command = match program.to_str() {
        Some(name) if program.components().count() == 1 => process::script_on_path(name),
        _ => Command::new(program),
    };
    if program.file_stem().is_some_and(|stem| stem == "java") {
        command.arg(agent);
    } else {
        let mut options = std::env::var_os(TOOL_OPTIONS).unwrap_or_default();
        if !options.is_empty() {
            options.push(" ");
        }
        options.push(format!("\"{agent}\""));
        command.env(TOOL_OPTIONS, options);
    }
    command.args(&words[1..]);
    command
}
