//! Runs PIT with its default mutators, and reads its report.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use base::error::{Context, Error, Result};
use java::api::simple_name;
use roxmltree::{Document, Node};

use super::java::{Java, QUICK_START, argument_file, joined, text_of, write_lines};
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
    let [class_path, options, report] =
        ["pit.path", "pit.options", "pit"].map(|name| suite.work.join(name));
    write_lines(
        &class_path,
        suite.class_path.iter().map(|entry| text_of(entry)),
    )?;
    let tests: BTreeSet<&str> = run.passed.iter().map(|test| test.root.as_str()).collect();
    let families = targets
        .classes
        .iter()
        .map(|class| format!("{class},{class}$*"));
    let flags = [
        ("classPathFile", text_of(&class_path)),
        // PIT's own libraries would hide the subject's versions of them.
        ("includeLaunchClasspath", "false".into()),
        (
            "useClasspathJar",
            (joined(&suite.class_path)?.len() > LONGEST_CLASS_PATH).to_string(),
        ),
        (
            "mutableCodePaths",
            targets
                .entries
                .iter()
                .map(|entry| as_glob(entry))
                .collect::<Vec<_>>()
                .join(","),
        ),
        ("targetClasses", families.collect::<Vec<_>>().join(",")),
        // No class has this name. With no list at all, PIT would look for tests by itself.
        (
            "targetTests",
            tests.into_iter().chain(["-"]).collect::<Vec<_>>().join(","),
        ),
        ("skipFailingTests", "true".into()),
        ("failWhenNoMutations", "false".into()),
        (
            "jvmArgs",
            argument_file(&java.test_options(&suite.left_out()), &options)?,
        ),
        ("threads", jobs.to_string()),
        ("sourceDirs", text_of(&report)),
        ("reportDir", text_of(&report)),
        ("outputFormats", "XML".into()),
        ("verbosity", "NO_SPINNER".into()),
    ];
    // PIT hands the plugins that it finds beside it on to the JVMs that run the tests.
    let plugins = [&tools.runner]
        .into_iter()
        .chain(suite.has_platform.then_some(&pit.platform_plugin));
    let mut arguments: Vec<String> = QUICK_START.map(str::to_owned).into();
    arguments.push(format!("-Djava.io.tmpdir={}", suite.work.display()));
    arguments.extend(["-cp".into(), joined(pit.class_path.iter().chain(plugins))?]);
    arguments.push("org.pitest.mutationtest.commandline.MutationCoverageReport".into());
    arguments.extend(
        flags
            .iter()
            .map(|(flag, value)| format!("--{flag}={value}")),
    );

    let ended = java.run(&arguments, &report, || false)?;
    let words = ended.last_words();
    match fs::read_to_string(report.join("mutations.xml")) {
        Ok(xml) if ended.has_succeeded() => parse(&xml).map(Some).or_failure(|| "cannot read PIT's report".into()),
        Err(_) if ended.has_succeeded() && words.contains("No mutations found") => Ok(Some(Vec::new())),
        _ if words.contains("debug information") => Err(Error::Input(
            "PIT needs classes with line numbers and the names of their source files: compile them with -g, or pass \
             --no-mutants"
                .into(),
        )),
        _ => Err(Error::Failure(format!("PIT failed; --no-mutants gives the coverage alone:\n{words}"))),
    }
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
    let (class, method) = (text("mutatedClass"), text("mutatedMethod"));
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
