//! Joins the sources of rules: Javadoc, rule files, and the user's corrections.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::Request;
use crate::config::Config;
use crate::error::Result;
use crate::jdk::Jdk;
use crate::oracle::RuleSource;
use crate::project::Module;
use crate::spec::{Rule, read_rules};
use crate::translate::Reader;

pub struct Rules {
    reader: Reader,
    reads_javadoc: bool,
    /// By class, with dots before the names of nested classes too, since files spell them either way.
    from_files: BTreeMap<String, Vec<Rule>>,
    config: Config,
    /// What the user should know about the sources that are missing.
    pub notes: Vec<&'static str>,
}

impl Rules {
    pub fn open(module: &Module, jdk: &Jdk, request: &Request, config: Config) -> Result<Self> {
        let mut from_files = BTreeMap::<String, Vec<Rule>>::new();
        for file in &request.rule_files {
            read_rules(file)?
                .into_iter()
                .for_each(|rule| from_files.entry(rule.class.replace('$', ".")).or_default().push(rule));
        }
        let mut fallback = module.companion_sources();
        let mut notes = Vec::new();
        if request.reads_javadoc {
            let has_subject_sources = !module.sources.is_empty() || !fallback.is_empty() || module.entries().is_empty();
            if !has_subject_sources && from_files.is_empty() {
                notes.push(
                    "no sources were found beside the class path, so misuse may be reported as a bug; name them with --source"
                );
            }
            match jdk.sources() {
                Some(sources) => fallback.push(sources),
                None => notes.push(
                    "no JDK with a src.zip was found, so the rules of the JDK's own classes and interfaces are not read"
                ),
            }
        }
        Ok(Self {
            reader: Reader::open(&module.sources, &fallback)?,
            reads_javadoc: request.reads_javadoc,
            from_files,
            notes,
            config,
        })
    }

    pub fn documented_classes(&self) -> Vec<String> {
        self.reader.classes()
    }

    /// The path of a class's source file, and the text of one of its lines.
    pub fn source_line(&self, class: &str, line: u32) -> Option<(String, String)> {
        self.reader.sources().line_of(class, line)
    }
}

thread_local! {
    static READING: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// Measures the time of this thread, less what it spends on reading comments, which a cold cache makes long.
pub struct SearchClock(Instant, Duration);

impl SearchClock {
    pub fn start() -> Self {
        Self(Instant::now(), READING.get())
    }

    pub fn elapsed(&self) -> Duration {
        self.0.elapsed().saturating_sub(READING.get() - self.1)
    }
}

impl RuleSource for Rules {
    fn rules_of(&self, class: &str) -> Vec<Rule> {
        let start = Instant::now();
        let mut rules = if self.reads_javadoc { self.reader.rules_of(class) } else { Vec::new() };
        READING.set(READING.get() + start.elapsed());
        for rule in self.from_files.get(&class.replace('$', ".")).into_iter().flatten() {
            if !rules.contains(rule) {
                rules.push(Rule { class: class.to_owned(), ..rule.clone() });
            }
        }
        self.config.apply(class, rules)
    }

    fn examples_of(&self, class: &str) -> Vec<String> {
        if self.reads_javadoc { self.reader.examples_of(class) } else { Vec::new() }
    }
}
