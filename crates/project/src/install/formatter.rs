//! Runs the project's formatter. Most cannot be told to leave other files alone, so it only ever
//! sees a copy.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use jvm::process;
use tracing::warn;

use super::scratch_copy::ScratchCopy;
use crate::build::{BuildKind, BuildTool, Module, Project};

/// Maven plugins that format, each with the goal that does, in the order in which they have to run.
const MAVEN_FORMATTERS: &[(&str, &str)] = &[
    ("formatter-maven-plugin", "format"),
    ("impsort-maven-plugin", "sort"),
    ("fmt-maven-plugin", "format"),
    ("googleformatter-maven-plugin", "format"),
    ("prettier-maven-plugin", "write"),
    ("spring-javaformat-maven-plugin", "apply"),
    ("spotless-maven-plugin", "apply"),
];

/// As the setting says it.
pub const NO_FORMATTER: &str = "none";

#[derive(Clone, Copy)]
pub enum Formatter<'a> {
    None,
    OfTheBuild,
    /// The user's, which takes the files as its last arguments.
    Command(&'a str),
}

impl<'a> Formatter<'a> {
    pub fn named(name: Option<&'a str>) -> Self {
        match name {
            None => Self::OfTheBuild,
            Some(NO_FORMATTER) => Self::None,
            Some(command) => Self::Command(command),
        }
    }

    /// Formats the counterparts of the files. A formatter that fails costs a warning.
    pub fn format(
        self,
        project: &Project,
        copy: &ScratchCopy,
        files: &[(&Module, PathBuf)],
    ) -> Result<()> {
        let outcome = match (self, &project.build_tool) {
            _ if files.is_empty() => Ok(()),
            (Self::Command(command), _) => run_own(command, project, copy, files),
            (Self::OfTheBuild, Some(tool)) => run_the_builds(tool, copy, files),
            _ => Ok(()),
        };
        process::check_interrupt()?;
        if let Err(error) = outcome {
            warn!(
                "the new tests are not formatted: {}",
                copy.in_real_terms(&error.to_string())
            );
        }
        Ok(())
    }
}

fn run_the_builds(
    tool: &BuildTool,
    copy: &ScratchCopy,
    files: &[(&Module, PathBuf)],
) -> Result<()> {
    let relocated = tool.relocated(|folder| copy.path_of(folder));
    for arguments in build_runs(tool, files) {
        relocated
            .run(&arguments)?
            .map_err(|log| tool.failure(&log))?;
    }
    Ok(())
}

fn run_own(
    command: &str,
    project: &Project,
    copy: &ScratchCopy,
    files: &[(&Module, PathBuf)],
) -> Result<()> {
    let folder = project
        .build_tool
        .as_ref()
        .map_or(&project.modules[0].layout.folder, |tool| &tool.root);
    let root =
        process::real_path(folder).or_input(|| format!("cannot read {}", folder.display()))?;
    // A script of the project finds the project by its own path, so it is the copy's that runs.
    let in_copy = |word: String| {
        let path = Path::new(&word);
        if path.starts_with(&root) {
            copy.path_of(path).to_string_lossy().into_owned()
        } else {
            word
        }
    };
    let words = shell_words::split(command).or_input(|| format!("--formatter {command}"))?;
    let words: Vec<String> = words.into_iter().map(in_copy).collect();
    let mut formatter = process::script_on_path(words.first().map_or("", String::as_str));
    formatter
        .args(words.iter().skip(1))
        .args(files.iter().map(|(_, file)| copy.place_of(file)));
    let done = process::output(
        formatter.current_dir(copy.path_of(&root)),
        process::BUILD_LIMIT,
    )
    .or_input(|| format!("cannot run `{command}`"))?;
    if !done.status.success() {
        return Err(Error::Input(format!(
            "`{command}` failed: {}",
            String::from_utf8_lossy(&done.stderr).trim()
        )));
    }
    Ok(())
}

/// The arguments for each run of the build tool. Modules with the same formatters share one.
fn build_runs(tool: &BuildTool, files: &[(&Module, PathBuf)]) -> Vec<Vec<String>> {
    let mut modules: Vec<&Module> = files.iter().map(|(module, _)| *module).collect();
    modules.dedup_by_key(|module| &module.layout.folder);
    if tool.kind == BuildKind::Gradle {
        let tasks: Vec<String> = modules
            .iter()
            .flat_map(|module| module.layout.plugins.clone())
            .collect();
        return if tasks.is_empty() {
            Vec::new()
        } else {
            vec![tasks]
        };
    }
    let mut by_goals = BTreeMap::<Vec<String>, Vec<String>>::new();
    for module in modules {
        let folder = module
            .layout
            .folder
            .strip_prefix(&tool.root)
            .ok()
            .and_then(|folder| folder.to_str());
        by_goals
            .entry(maven_goals(module))
            .or_default()
            .push(folder.filter(|name| !name.is_empty()).unwrap_or(".").into());
    }
    let names: Vec<_> = files
        .iter()
        .filter_map(|(_, file)| file.file_stem()?.to_str())
        .collect();
    let only_ours = format!("-DspotlessFiles=.*({})[.]java", names.join("|"));
    let mut runs = Vec::new();
    for (mut goals, folders) in by_goals {
        if !goals.is_empty() {
            goals.push(format!("--projects={}", folders.join(",")));
            goals.push(only_ours.clone());
            runs.push(goals);
        }
    }
    runs
}

/// A plugin comes as `group:artifact`, with `@execution` if that is where it is configured.
fn maven_goals(module: &Module) -> Vec<String> {
    let goal_for = |(artifact, goal): &(&str, &str)| {
        module.layout.plugins.iter().find_map(|plugin| {
            let (key, execution) = plugin.split_at(plugin.find('@').unwrap_or(plugin.len()));
            key.ends_with(&format!(":{artifact}"))
                .then(|| format!("{key}:{goal}{execution}"))
        })
    };
    MAVEN_FORMATTERS.iter().filter_map(goal_for).collect()
}
