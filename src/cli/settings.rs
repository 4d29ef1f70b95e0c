//! Turns the settings in `callmemaybe.toml` into flags, so that the two cannot drift apart.

use std::any::TypeId;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::Resettable::Reset;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

use crate::config::{Config, FILE_NAME, Setting};
use crate::error::{Error, Result};

/// A flag takes the place of its setting, but adds to these.
const ADDITIVE: &[&str] = &["omit-class", "omit-method", "factory", "literal", "jvm-option", "build-arg", "specs"];

/// The flags to put before those that the user typed for `command`.
pub fn flags(command: &Command, typed: &ArgMatches) -> Result<Vec<OsString>> {
    // The commands that work on a project are those that can ask its build.
    if !command.get_arguments().any(|arg| arg.get_long() == Some("build-arg")) {
        return Ok(Vec::new());
    }
    let project = typed.try_get_one::<PathBuf>("project").ok().flatten().filter(|project| project.is_dir());
    let folder = project.map_or(Path::new("."), PathBuf::as_path);
    let mut flags = Vec::new();
    for setting in Config::load(folder)?.settings {
        let Some(arg) = command.get_arguments().find(|arg| arg.get_long() == Some(&setting.key)) else { continue };
        let complain = |problem: String| {
            Error::Input(format!("{}: line {}: {problem}", folder.join(FILE_NAME).display(), setting.line))
        };
        let own = as_flags(&setting, arg, folder).map_err(complain)?;
        let alone = Command::new("")
            .no_binary_name(true)
            .arg(arg.clone().requires(Reset::<clap::Id>).conflicts_with(Reset::<clap::Id>));
        alone.try_get_matches_from(&own).map_err(|error| complain(reworded(&error, &setting.key)))?;
        if typed.value_source(arg.get_id().as_str()) != Some(ValueSource::CommandLine)
            || ADDITIVE.contains(&&*setting.key)
        {
            flags.extend(own);
        }
    }
    Ok(flags)
}

fn as_flags(setting: &Setting, arg: &Arg, folder: &Path) -> std::result::Result<Vec<OsString>, String> {
    let Setting { key, values, .. } = setting;
    if !arg.get_action().takes_values() {
        return match values.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["true"] => Ok(vec![format!("--{key}").into()]),
            ["false"] => Ok(Vec::new()),
            _ => Err(format!("`{key}` is true or false")),
        };
    }
    // A path counts from the file's folder.
    let placed = |path: &Path| if folder == Path::new(".") { path.to_owned() } else { folder.join(path) };
    let values: Vec<OsString> = match () {
        _ if key == "classpath" => {
            let entries = values.iter().flat_map(std::env::split_paths).map(|entry| placed(&entry));
            vec![std::env::join_paths(entries).map_err(|error| error.to_string())?]
        }
        _ if arg.get_value_parser().type_id() == TypeId::of::<PathBuf>() => {
            values.iter().map(|path| placed(Path::new(path)).into()).collect()
        }
        _ => values.iter().map(OsString::from).collect(),
    };
    Ok(values.into_iter().map(|value| [format!("--{key}=").into(), value].into_iter().collect()).collect())
}

fn reworded(error: &clap::Error, key: &str) -> String {
    if error.kind() == clap::error::ErrorKind::ArgumentConflict {
        return format!("`{key}` takes one value, not a list");
    }
    let text = error.to_string();
    let lines = text.lines().take_while(|line| !line.is_empty()).map(str::trim).collect::<Vec<_>>().join(" ");
    let (start, flag) = lines.trim_start_matches("error: ").split_once(" for '--").unwrap_or((&lines, "'"));
    format!("{start} for `{key}`{}", flag.split_once('\'').map_or("", |(_, why)| why))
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
        let settings: BTreeSet<String> = crate::config::SETTINGS.iter().map(|key| key.to_string()).collect();
        assert!(settings.is_superset(&shown(cli.find_subcommand("gen").unwrap()).into_iter().collect()));
        assert!(settings.is_subset(&cli.get_subcommands().flat_map(shown).collect()));
    }
}
