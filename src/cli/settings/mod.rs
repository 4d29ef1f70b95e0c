//! Turns the settings in `callmemaybe.toml` into flags, so that the two cannot drift apart.

mod reach;
mod trust;

use std::any::TypeId;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use clap::builder::Resettable::Reset;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use jvm::process;
use project::build::{BuildKind, ConfigFiles};
use project::config::{Config, Setting};
use tracing::warn;

/// A flag takes the place of its setting, and a nearer file's setting that of a farther one's. But
/// these add up.
const ADDITIVE: &[&str] = &[
    "omit-class",
    "omit-method",
    "factory",
    "literal",
    "jvm-option",
    "build-arg",
    "specs",
];
/// These count from any file that has to do with the code.
const PROHIBITIONS: &[&str] = &["omit-class", "omit-method"];

/// The flags to put before those that the user typed for `command`.
pub fn flags(command: &Command, typed: &ArgMatches) -> Result<Vec<OsString>> {
    // The commands that work on a project are those that can ask its build.
    if arg_named(command, "build-arg").is_none() {
        return Ok(Vec::new());
    }
    let here = Path::new(".");
    let named = typed.try_get_one::<PathBuf>("project").ok().flatten();
    let named = named.map_or(here, PathBuf::as_path);
    let project = if named.is_dir() { named } else { here };
    let sources = typed.try_get_many::<PathBuf>("source").ok().flatten();
    let sources: Vec<PathBuf> = sources.into_iter().flatten().cloned().collect();
    let class_path = typed.try_get_one::<OsString>("classpath").ok().flatten();
    let files = ConfigFiles::find(project, &sources, class_path.map(OsString::as_os_str));

    let mut reader = Reader {
        command,
        typed,
        project,
        runs_build: BuildKind::of(named).is_some() && class_path.is_none(),
        taken: BTreeSet::new(),
    };
    let mut flags = Vec::new();
    for file in files.all() {
        let of_file = reader.flags_in(&file, files.related.contains(&file))?;
        // Of two options for the JVM, the later counts.
        flags.splice(0..0, of_file);
    }
    Ok(flags)
}

fn arg_named<'c>(command: &'c Command, key: &str) -> Option<&'c Arg> {
    command
        .get_arguments()
        .find(|arg| arg.get_long() == Some(key))
}

/// Reads the files, the nearest first.
struct Reader<'a> {
    command: &'a Command,
    typed: &'a ArgMatches,
    project: &'a Path,
    runs_build: bool,
    /// The keys that a nearer file has set.
    taken: BTreeSet<String>,
}

impl Reader<'_> {
    fn flags_in(&mut self, file: &Path, only_prohibits: bool) -> Result<Vec<OsString>> {
        let folder = process::folder_of(file);
        let mut flags = Vec::new();
        for mut setting in Config::read(file)?.settings {
            let key = setting.key.clone();
            let Some(arg) = arg_named(self.command, &key) else {
                continue;
            };
            if only_prohibits && !PROHIBITIONS.contains(&&*key) {
                continue;
            }
            let place = format!("{}: line {}", file.display(), setting.line);
            let complain = |problem: String| Error::Input(format!("{place}: {problem}"));
            check(&setting, arg, folder).map_err(complain)?;
            let source = self.typed.value_source(arg.get_id().as_str());
            let is_typed = source == Some(ValueSource::CommandLine);
            if !ADDITIVE.contains(&&*key) && (is_typed || !self.taken.insert(key.clone())) {
                continue;
            }
            setting
                .values
                .retain(|value| self.counts(&key, value, folder, &place));
            if !setting.values.is_empty() {
                flags.extend(as_flags(&setting, arg, folder).map_err(complain)?);
            }
        }
        Ok(flags)
    }

    /// Warns of a value that is meant for this project, but is not trusted.
    fn counts(&self, key: &str, value: &str, folder: &Path, place: &str) -> bool {
        if reach::is_for_others(key, value, folder, self.project) {
            return false;
        }
        let is_trusted = self.runs_build || trust::is_harmless(key, value, folder, self.project);
        if !is_trusted {
            warn!(
                "{place}: `{key} = {value:?}` is passed over, as it could start a program or \
                 write outside the project, and this run trusts no build; if you trust it, type \
                 it as --{key}"
            );
        }
        is_trusted
    }
}

/// Tries the setting as the only flag, so that a complaint can name its line.
fn check(setting: &Setting, arg: &Arg, folder: &Path) -> std::result::Result<(), String> {
    let alone = Command::new("").no_binary_name(true).arg(
        arg.clone()
            .requires(Reset::<clap::Id>)
            .conflicts_with(Reset::<clap::Id>),
    );
    let flags = as_flags(setting, arg, folder)?;
    match alone.try_get_matches_from(flags) {
        Ok(_) => Ok(()),
        Err(error) => Err(reworded(&error, &setting.key)),
    }
}

fn as_flags(
    setting: &Setting,
    arg: &Arg,
    folder: &Path,
) -> std::result::Result<Vec<OsString>, String> {
    let Setting { key, values, .. } = setting;
    if !arg.get_action().takes_values() {
        return match values.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["true"] => Ok(vec![format!("--{key}").into()]),
            ["false"] => Ok(Vec::new()),
            _ => Err(format!("`{key}` is true or false")),
        };
    }
    // A path counts from the file's folder.
    let placed = |path: &Path| {
        if folder == Path::new(".") {
            path.to_owned()
        } else {
            folder.join(path)
        }
    };
    let values: Vec<OsString> = if key == "classpath" {
        let entries = values.iter().flat_map(std::env::split_paths);
        let joined = std::env::join_paths(entries.map(|entry| placed(&entry)));
        vec![joined.map_err(|error| error.to_string())?]
    } else if arg.get_value_parser().type_id() == TypeId::of::<PathBuf>() {
        values
            .iter()
            .map(|path| placed(Path::new(path)).into())
            .collect()
    } else {
        values.iter().map(OsString::from).collect()
    };
    Ok(values
        .into_iter()
        .map(|value| [format!("--{key}=").into(), value].into_iter().collect())
        .collect())
}

fn reworded(error: &clap::Error, key: &str) -> String {
    if error.kind() == clap::error::ErrorKind::ArgumentConflict {
        return format!("`{key}` takes one value, not a list");
    }
    let text = error.to_string();
    let lines = text
        .lines()
        .take_while(|line| !line.is_empty())
        .map(str::trim)
        .collect::<Vec<_>>()
        .join(" ");
    let (start, flag) = lines
        .trim_start_matches("error: ")
        .split_once(" for '--")
        .unwrap_or((&lines, "'"));
    format!(
        "{start} for `{key}`{}",
        flag.split_once('\'').map_or("", |(_, why)| why)
    )
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use clap::CommandFactory;

    #[test]
    fn every_flag_of_gen_is_a_setting_and_every_setting_a_flag() {
        let cli = crate::cli::Cli::command();
        let shown = |command: &clap::Command| -> Vec<String> {
            command
                .get_arguments()
                .filter(|arg| !arg.is_hide_set())
                .filter_map(|arg| Some(arg.get_long()?.into()))
                .collect()
        };
        let settings: BTreeSet<String> = project::config::SETTINGS
            .iter()
            .map(|key| key.to_string())
            .collect();
        assert!(
            settings.is_superset(
                &shown(cli.find_subcommand("gen").unwrap())
                    .into_iter()
                    .collect()
            )
        );
        assert!(settings.is_subset(&cli.get_subcommands().flat_map(shown).collect()));
    }
}
