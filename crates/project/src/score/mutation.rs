//! Runs PIT with its default mutators, and reads its report.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use base::error::{Context, Error, Result};
use java::api::simple_name;
use roxmltree::{Document, Node};

use super::java::{Ended, Java, argument_file, joined, text_of, write_lines};
use super::results::Mutation;
use super::{Suite, Targets, TestRun, Tools};

/// Windows takes no longer class path in a command or a variable.
const LONGEST_CLASS_PATH: usize = 30_000;

/// Every mutant of the targets, with what the passing tests of `run` make of it. `None` if the
/// tools lack PIT.
pub fn mutate(
    suite: &Suite,
    run: &TestRun,
    targets: &Targets,
    java: Java,
    tools: &Tools,
    jobs: usize,
) -> Result<Option<Vec<Mutation>>> {
    let Some(pit) = &tools.pit else {
        return Ok(None);
    };
    let report = suite.work.join("pit");

    // PIT hands the plugins that it finds beside it on to the JVMs that run the tests.
    let mut plugins = vec![&tools.runner];
    if suite.has_platform {
        plugins.push(&pit.platform_plugin);
    }
    let mut arguments = jvm::jdk::quick_start(&[]);
    arguments.push(format!("-Djava.io.tmpdir={}", suite.work.display()));
    arguments.extend(["-cp".into(), joined(pit.class_path.iter().chain(plugins))?]);
    arguments.push("org.pitest.mutationtest.commandline.MutationCoverageReport".into());
    arguments.extend(flags(suite, run, targets, java, jobs, &report)?);

    let ended = java.run(&arguments, &report, || false)?;
    read_report(&report, &ended).map(Some)
}

fn flags(
    suite: &Suite,
    run: &TestRun,
    targets: &Targets,
    java: Java,
    jobs: usize,
    report: &Path,
) -> Result<Vec<String>> {
    let class_path = suite.work.join("pit.path");
    write_lines(
        &class_path,
        suite.class_path.iter().map(|entry| text_of(entry)),
    )?;
    let is_too_long = joined(&suite.class_path)?.len() > LONGEST_CLASS_PATH;
    let entries: Vec<String> = targets.entries.iter().map(|entry| as_glob(entry)).collect();
    let families: Vec<String> = targets
        .classes
        .iter()
        .map(|class| format!("{class},{class}$*"))
        .collect();
    let tests: BTreeSet<&str> = run.passed.iter().map(|test| test.root.as_str()).collect();
    // No class has this name. With no list at all, PIT would look for tests by itself.
    let tests: Vec<&str> = tests.into_iter().chain(["-"]).collect();
    let options = java.test_options(&suite.left_out());
    let options = argument_file(&options, &suite.work.join("pit.options"))?;
    Ok(vec![
        format!("--classPathFile={}", class_path.display()),
        // PIT's own libraries would hide the subject's versions of them.
        "--includeLaunchClasspath=false".into(),
        format!("--useClasspathJar={is_too_long}"),
        format!("--mutableCodePaths={}", entries.join(",")),
        format!("--targetClasses={}", families.join(",")),
        format!("--targetTests={}", tests.join(",")),
        "--skipFailingTests=true".into(),
        "--failWhenNoMutations=false".into(),
        format!("--jvmArgs={options}"),
        format!("--threads={jobs}"),
        format!("--sourceDirs={}", report.display()),
        format!("--reportDir={}", report.display()),
        "--outputFormats=XML".into(),
        "--verbosity=NO_SPINNER".into(),
    ])
}

fn read_report(report: &Path, ended: &Ended) -> Result<Vec<Mutation>> {
    let log = ended.log_tail();
    if ended.has_succeeded() {
        if let Ok(xml) = fs::read_to_string(report.join("mutations.xml")) {
            return parse(&xml).or_failure(|| "cannot read PIT's report".into());
        }
        if log.contains("No mutations found") {
            return Ok(Vec::new());
        }
    }
    if log.contains("debug information") {
        return Err(Error::Input(
            "PIT needs classes with line numbers and the names of their source files: compile \
             them with -g, or pass --no-mutants"
                .into(),
        ));
    }
    Err(Error::Failure(format!(
        "PIT failed; --no-mutants gives the coverage alone:\n{log}"
    )))
}

/// PIT splits its lists at commas, and reads a path as a pattern. It may also have resolved the
/// links in it.
fn as_glob(path: &Path) -> String {
    let plain = |letter: char| {
        if letter.is_ascii_alphanumeric() || "/-_".contains(letter) {
            letter
        } else {
            '?'
        }
    };
    let spellings = [Some(path.to_owned()), jvm::process::real_path(path).ok()]
        .into_iter()
        .flatten();
    spellings
        .map(|path| text_of(&path).chars().map(plain).collect::<String>())
        .collect::<Vec<_>>()
        .join(",")
}

fn parse(xml: &str) -> std::result::Result<Vec<Mutation>, roxmltree::Error> {
    // The names of tests can hold characters that XML does not allow.
    let xml = xml.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
        " ",
    );
    let report = Document::parse(&xml)?;
    let mut mutations: Vec<Mutation> = report
        .root_element()
        .children()
        .filter(Node::is_element)
        .map(mutation)
        .collect();
    mutations.sort_by(|left, right| (left.line, &left.id).cmp(&(right.line, &right.id)));
    Ok(mutations)
}

fn mutation(node: Node) -> Mutation {
    let texts = |tag: &'static str| {
        node.descendants()
            .filter(move |child| child.has_tag_name(tag))
            .filter_map(|child| child.text())
    };
    let text = |tag| texts(tag).next().unwrap_or_default();
    let class = text("mutatedClass");
    let method = text("mutatedMethod");
    let instructions = texts("index").collect::<Vec<_>>().join("+");
    Mutation {
        id: format!(
            "{class}#{method}{}:{instructions}:{}",
            text("methodDescription"),
            simple_name(text("mutator"))
        ),
        class: class.into(),
        method: method.into(),
        line: text("lineNumber").parse().unwrap_or(0),
        description: text("description").into(),
        killed: node.attribute("detected") == Some("true"),
        status: node
            .attribute("status")
            .unwrap_or_default()
            .to_lowercase()
            .replace('_', "-"),
        killed_by: Vec::new(),
    }
}
