//! Comments to rules. [`Reader`] is the only way in, and reads a class only when it is asked for
//! it.

mod action;
mod class;
mod conditions;
pub(crate) mod english;
mod family;
mod formula;
mod idioms;
mod inherit;
mod lexer;
mod order;
mod parsed;
mod promises;
pub mod question;
mod referent;
mod relations;
mod scope;
mod segments;
mod tagger;
mod words;

use std::cell::RefCell;
use std::char::REPLACEMENT_CHARACTER;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use base::error::Result;
use base::text::{ENCODING_ADVICE, count};
use class::ClassReader;
use family::Family;
use java::javadoc::{Class, Comment, Sources};
use relations::Relations;
pub use relations::examples;
use tracing::{debug, info};

use crate::nlp::Parser;
use crate::nlp::classifier::{Classifier, ORDER, PROMISES};
use crate::spec::{Claim, Other, Rule};

/// Which rules to look for. Leaving conditions out saves most of the parsing.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    CallOrder,
    All,
}

/// What a sentence says, before it is tied to a place in the source.
struct Finding {
    /// The methods that the claim is about, if not the documented member.
    members: Option<Vec<Other>>,
    claim: Claim,
    is_advice: bool,
}

impl From<Claim> for Finding {
    fn from(claim: Claim) -> Finding {
        Finding {
            members: None,
            claim,
            is_advice: false,
        }
    }
}

pub struct Reader {
    sources: Sources,
    parser: Parser,
    classifier: Classifier<{ relations::LABELS }>,
    promises: Classifier<{ promises::LABELS }>,
    depth: Depth,
    /// The rules that each class states itself. No lock is held while a class is read.
    stated: Mutex<HashMap<String, Arc<Vec<Rule>>>>,
}

impl Reader {
    /// Indexes the names of source files. Those in `fallback` serve for look-up and inheritance,
    /// and are not listed.
    pub fn open(paths: &[PathBuf], fallback: &[PathBuf]) -> Result<Reader> {
        let cache = base::cache::folder();
        Ok(Reader {
            sources: Sources::open(paths, fallback)?,
            parser: Parser::new(cache.as_deref()),
            classifier: Classifier::new(&ORDER, cache.as_deref()),
            promises: Classifier::new(&PROMISES, cache.as_deref()),
            depth: Depth::All,
            stated: Mutex::default(),
        })
    }

    pub fn with_depth(self, depth: Depth) -> Reader {
        Reader {
            depth,
            stated: Mutex::default(),
            ..self
        }
    }

    /// That of the JVM which runs the classes.
    pub fn with_release(mut self, release: u16) -> Reader {
        self.sources.set_release(release);
        self
    }

    /// For the files of `paths`, where a build has said what it is.
    pub fn with_encoding(mut self, label: Option<&str>) -> Reader {
        self.sources.set_encoding(label);
        self
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The binary names of all classes in `paths`, sorted.
    pub fn classes(&self) -> Vec<String> {
        self.sources.class_names()
    }

    /// The rules of a class's members, inherited ones last. An unknown class has none.
    pub fn rules_of(&self, binary_name: &str) -> Vec<Rule> {
        let Some(class) = self.sources.class(binary_name) else {
            return Vec::new();
        };
        let family = Family::of(class.clone(), &self.sources);
        let mut rules = self.stated_by(&class).to_vec();
        let mut known = inherit::by_member(rules.iter().cloned());
        let stated_by = |position: usize| self.stated_by(&family.classes[position]);
        for rule in inherit::inherited(&family, stated_by) {
            let is_stated = |own: &Rule| {
                own.params == rule.params
                    && own.claim == rule.claim
                    && (own.sentence == rule.sentence
                        || !matches!(rule.claim, Claim::Throws { .. }))
            };
            let of_member = known.entry(rule.member.clone()).or_default();
            if !of_member.iter().any(is_stated) {
                of_member.push(rule.clone());
                rules.push(rule);
            }
        }
        rules
    }

    /// The string literals and the code that a class's comments show, each once.
    pub fn examples_of(&self, binary_name: &str) -> Vec<String> {
        let Some(class) = self.sources.class(binary_name) else {
            return Vec::new();
        };
        let mut seen = HashSet::new();
        let examples = class.docs().flat_map(|doc| Comment::read(doc).examples());
        examples
            .filter(|example| {
                !example.contains(REPLACEMENT_CHARACTER) && seen.insert(example.clone())
            })
            .collect()
    }

    /// For each sentence in a class's own comments: its tree, the candidates for its words, and the
    /// decision.
    pub fn explain(&self, binary_name: &str) -> String {
        let trace = RefCell::default();
        if let Some(class) = self.sources.class(binary_name) {
            self.read(&class, Some(&trace));
        }
        trace.into_inner()
    }

    fn stated_by(&self, class: &Arc<Class>) -> Arc<Vec<Rule>> {
        let stated = || self.stated.lock().expect("no holder panics");
        if let Some(known) = stated().get(&class.name) {
            return known.clone();
        }
        let rules = Arc::new(self.read(class, None));
        let is_first = stated().insert(class.name.clone(), rules.clone()).is_none();
        if is_first {
            debug!("{} states {}", class.name, count(rules.len(), "rule"));
            self.note_garbled(class, &rules);
        }
        rules
    }

    fn note_garbled(&self, class: &Class, rules: &[Rule]) {
        let is_garbled = |rule: &&Rule| rule.sentence.contains(REPLACEMENT_CHARACTER);
        if let Some(Rule { file, line, .. }) = rules.iter().find(is_garbled)
            && self.sources.lists(&class.name)
        {
            info!(
                "note: {file}:{line}: a rule is quoted without a letter that cannot be decoded; \
                 {ENCODING_ADVICE}"
            );
        }
    }

    fn read(&self, class: &Arc<Class>, trace: Option<&RefCell<String>>) -> Vec<Rule> {
        let family = Family::of(class.clone(), &self.sources);
        ClassReader {
            sources: &self.sources,
            parser: &self.parser,
            family: &family,
            relations: Relations::new(&self.classifier, &family),
            promises: &self.promises,
            depth: self.depth,
            trace,
        }
        .rules()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn examples_are_the_literals_and_code_in_a_class_comments() {
        let folder = tempfile::tempdir().unwrap();
        let source = r#"
            /** Reads "a=1". <pre>parse("b=2");</pre> */
            class Pairs { /** As in {@code x=y} or "a=1". */ void f() {} }"#;
        std::fs::write(folder.path().join("Pairs.java"), source).unwrap();
        let reader = super::Reader::open(&[folder.path().to_owned()], &[]).unwrap();
        assert_eq!(reader.examples_of("Pairs"), ["a=1", "b=2", "x=y"]);
        assert!(reader.examples_of("Absent").is_empty() && reader.rules_of("Absent").is_empty());
    }
}
