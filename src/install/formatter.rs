//! Runs the project's formatter over new files, and over no others.

use std::fs;
use std::path::PathBuf;

use crate::error::{Context, Result};
use crate::process;
use crate::project::{BuildKind, BuildTool, Module, Project, files_under};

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
const NO_FORMATTER: &str = "none";

/// `command` is the user's, and takes the files as its last arguments. A formatter that fails costs a warning.
pub fn format(project: &Project, files: &[(&Module, PathBuf)], command: Option<&str>) -> Result<()> {
    let runs = project.build_tool.as_ref().map(|tool| build_runs(tool, files)).unwrap_or_default();
    if files.is_empty() || command == Some(NO_FORMATTER) || (command.is_none() && runs.is_empty()) {
        return Ok(());
    }
    let others = Snapshot::take(project, files);
    let outcome = match (command, &project.build_tool) {
        (Some(command), _) => run_own(command, project, files),
        (None, tool) => runs
            .iter()
            .zip(tool.iter().cycle())
            .try_for_each(|(arguments, tool)| tool.run(arguments)?.map_err(|words| tool.failure(&words))),
    };
    if let Err(error) = outcome {
        say!("warning: the new tests are not formatted: {error}");
    }
    others.restore()
}

fn run_own(command: &str, project: &Project, files: &[(&Module, PathBuf)]) -> Result<()> {
    let words = shell_words::split(command).or_input(|| format!("--formatter {command}"))?;
    let mut formatter = process::script_on_path(words.first().map_or("", String::as_str));
    formatter.args(words.iter().skip(1)).args(files.iter().filter_map(|(_, file)| std::path::absolute(file).ok()));
    let folder = project.build_tool.as_ref().map_or(&project.modules[0].layout.folder, |tool| &tool.root);
    let done = process::output(formatter.current_dir(folder), process::BUILD_LIMIT)
        .or_input(|| format!("cannot run `{command}`"))?;
    let complaint = || String::from_utf8_lossy(&done.stderr).trim().to_owned();
    done.status.success().then_some(()).ok_or_else(complaint).or_input(|| format!("`{command}` failed"))
}

/// The arguments for each run of the build tool. Modules with the same formatters share one.
fn build_runs(tool: &BuildTool, files: &[(&Module, PathBuf)]) -> Vec<Vec<String>> {
    let mut modules: Vec<&Module> = files.iter().map(|(module, _)| *module).collect();
    modules.dedup_by_key(|module| &module.layout.folder);
    if tool.kind == BuildKind::Gradle {
        let tasks: Vec<String> = modules.iter().flat_map(|module| module.layout.plugins.clone()).collect();
        return Some(tasks).filter(|tasks| !tasks.is_empty()).into_iter().collect();
    }
    let mut by_goals = std::collections::BTreeMap::<Vec<String>, Vec<String>>::new();
    for module in modules {
        let folder = module.layout.folder.strip_prefix(&tool.root).ok().and_then(|folder| folder.to_str());
        by_goals
            .entry(maven_goals(module))
            .or_default()
            .push(folder.filter(|name| !name.is_empty()).unwrap_or(".").into());
    }
    let names: Vec<_> = files.iter().filter_map(|(_, file)| file.file_stem()?.to_str()).collect();
    let only_ours = format!("-DspotlessFiles=.*({})[.]java", names.join("|"));
    let run = |(goals, folders): (Vec<String>, Vec<String>)| {
        [goals, vec![format!("--projects={}", folders.join(",")), only_ours.clone()]].concat()
    };
    by_goals.into_iter().filter(|(goals, _)| !goals.is_empty()).map(run).collect()
}

/// A plugin comes as `group:artifact`, with `@execution` if that is where it is configured.
fn maven_goals(module: &Module) -> Vec<String> {
    let goal_for = |(artifact, goal): &(&str, &str)| {
        module.layout.plugins.iter().find_map(|plugin| {
            let (key, execution) = plugin.split_at(plugin.find('@').unwrap_or(plugin.len()));
            key.ends_with(&format!(":{artifact}")).then(|| format!("{key}:{goal}{execution}"))
        })
    };
    MAVEN_FORMATTERS.iter().filter_map(goal_for).collect()
}

/// The project's other sources. Most formatters cannot be told to leave them alone.
struct Snapshot(Vec<(PathBuf, Vec<u8>)>);

impl Snapshot {
    fn take(project: &Project, ours: &[(&Module, PathBuf)]) -> Self {
        let layouts = project.modules.iter().map(|module| &module.layout).chain(&project.neighbours);
        let roots =
            layouts.flat_map(|layout| [layout.written(&layout.sources), layout.written(&layout.test_sources)].concat());
        let files =
            roots.flat_map(|root| files_under(&root, "java")).filter(|file| ours.iter().all(|(_, own)| own != file));
        Self(files.filter_map(|file| fs::read(&file).ok().map(|bytes| (file, bytes))).collect())
    }

    fn restore(self) -> Result<()> {
        let changed = self.0.iter().filter(|(file, bytes)| fs::read(file).is_ok_and(|now| now != *bytes));
        changed.into_iter().try_for_each(|(file, bytes)| super::write(file, bytes))
    }
}
