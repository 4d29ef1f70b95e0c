//! Has JaCoCo turn its data into a report, and reads that.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use roxmltree::{Document, Node, ParsingOptions};
use tracing::warn;

use super::java::{Java, text_of};
use super::results::{Figures, Line, Ratio};
use super::{Targets, Tools};
use crate::xml::children;

#[derive(Default)]
pub struct Coverage {
    /// A line that two classes share counts once here.
    pub total: Figures,
    /// By binary name, with the path of the source file. Nested classes stand on their own.
    pub classes: BTreeMap<String, (Figures, Option<String>)>,
    pub files: BTreeMap<String, (Figures, Vec<Line>)>,
}

impl Coverage {
    /// What the runs that wrote `probes` cover together. `files` is the start of the names of its
    /// files.
    pub fn of(
        probes: &[&PathBuf],
        targets: &Targets,
        java: Java,
        tools: &Tools,
        files: &Path,
    ) -> Result<Self> {
        let report = files.with_extension("xml");
        let mut arguments = jvm::jdk::quick_start(&[]);
        arguments.extend(["-jar".into(), text_of(&tools.jacoco_cli), "report".into()]);
        arguments.extend(probes.iter().map(|file| text_of(file)));
        arguments.extend([
            "--classfiles".into(),
            text_of(&targets.copies),
            "--xml".into(),
            text_of(&report),
        ]);
        let ended = java.run(&arguments, files, || false)?;
        let log = ended.log_tail();
        if !ended.has_succeeded() {
            return Err(Error::Failure(format!("JaCoCo failed:\n{log}")));
        }
        for line in log
            .lines()
            .filter(|line| line.contains("Execution data for class"))
        {
            warn!(
                "the tests load another class file than the one that is measured. JaCoCo \
                 says: {line}"
            );
        }
        let unreadable = || "cannot read JaCoCo's report".to_owned();
        Self::parse(&fs::read_to_string(&report).or_failure(unreadable)?).or_failure(unreadable)
    }

    fn parse(xml: &str) -> std::result::Result<Self, roxmltree::Error> {
        let report = Document::parse_with_options(
            xml,
            ParsingOptions {
                allow_dtd: true,
                ..Default::default()
            },
        )?;
        let mut coverage = Self {
            total: figures(report.root_element()),
            ..Self::default()
        };
        for package in children(report.root_element(), "package") {
            let path = |file: &str| {
                format!("{}/{file}", name(package))
                    .trim_start_matches('/')
                    .to_owned()
            };
            for class in children(package, "class") {
                let file = class.attribute("sourcefilename").map(path);
                coverage
                    .classes
                    .insert(name(class).replace('/', "."), (figures(class), file));
            }
            for file in children(package, "sourcefile") {
                coverage.files.insert(
                    path(name(file)),
                    (figures(file), children(file, "line").map(line).collect()),
                );
            }
        }
        Ok(coverage)
    }
}

fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.attribute("name").unwrap_or_default()
}

fn number(node: Node, attribute: &str) -> usize {
    node.attribute(attribute)
        .and_then(|text| text.parse().ok())
        .unwrap_or(0)
}

fn ratio(node: Node, covered: &str, missed: &str) -> Ratio {
    Ratio {
        covered: number(node, covered),
        total: number(node, covered) + number(node, missed),
    }
}

fn figures(node: Node) -> Figures {
    let counter = |kind| {
        let found =
            children(node, "counter").find(|counter| counter.attribute("type") == Some(kind));
        found
            .map(|counter| ratio(counter, "covered", "missed"))
            .unwrap_or_default()
    };
    Figures {
        lines: counter("LINE"),
        branches: counter("BRANCH"),
        mutants: None,
    }
}

fn line(node: Node) -> Line {
    Line {
        line: number(node, "nr") as u32,
        covered: number(node, "ci") > 0,
        branches: ratio(node, "cb", "mb"),
        covered_by: Vec::new(),
    }
}
