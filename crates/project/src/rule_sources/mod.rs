//! Joins the sources of rules: Javadoc, rule files, and the user's corrections.

mod clock;
mod conditions;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use base::error::Result;
use engine::inputs::Dictionary;
use engine::oracle::RuleSource;
use java::api::{Class, Constant, Member, Name};
use java::javadoc::{Comment, Doc, Sources};
use rules::spec::{Rule, read_rules};
use rules::translate::Reader;
use rules::translate::question::{Answer, Question};

pub use self::clock::SearchClock;
use self::clock::off_the_clock;
use self::conditions::Conditions;
use crate::build::{ConfigFiles, Module, Project, Publication, comments_of};
use crate::config::Config;

/// The rules that the user has written down, which hold for all modules.
pub struct RuleFiles {
    /// By class, with dots before the names of nested classes too, since files spell them either
    /// way.
    by_class: BTreeMap<String, Vec<Rule>>,
    config: Config,
}

impl RuleFiles {
    pub fn read(files: &[PathBuf], config_files: &ConfigFiles) -> Result<Self> {
        let mut by_class = BTreeMap::<String, Vec<Rule>>::new();
        for file in files {
            for rule in read_rules(file)? {
                by_class
                    .entry(rule.class.replace('$', "."))
                    .or_default()
                    .push(rule);
            }
        }
        Ok(Self {
            by_class,
            config: Config::load(&config_files.all())?,
        })
    }

    pub fn compile(&self, module: &Module, skips_bad: bool, work: &Path) -> Result<Conditions> {
        conditions::compile(self.by_class.values().flatten(), module, skips_bad, work)
    }
}

pub struct Rules<'a> {
    reader: Reader,
    reads_javadoc: bool,
    files: &'a RuleFiles,
    module: &'a Module,
    publication: Publication<'a>,
    pub missing: Vec<MissingSources>,
}

/// Javadoc that cannot be read, which the user should know of.
#[derive(Clone, Copy, PartialEq)]
pub enum MissingSources {
    OfSubjects,
    OfJdk,
}

impl fmt::Display for MissingSources {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::OfSubjects => {
                "no sources were found beside the class path, so misuse may be reported as a \
                 bug; name them with --source"
            }
            Self::OfJdk => {
                "no JDK with a src.zip was found, so the rules of the JDK's own classes and \
                 interfaces are not read"
            }
        })
    }
}

impl<'a> Rules<'a> {
    pub fn open(
        module: &'a Module,
        project: &Project,
        reads_javadoc: bool,
        files: &'a RuleFiles,
    ) -> Result<Self> {
        let sources = &module.layout.sources;
        let mut fallback = [project.sources(), module.companion_sources()].concat();
        let mut missing = Vec::new();
        if reads_javadoc {
            let has_subject_sources = !fallback.is_empty() || module.class_path.entries.is_empty();
            if !has_subject_sources && files.by_class.is_empty() {
                missing.push(MissingSources::OfSubjects);
            }
            match module.jdk.sources() {
                Some(sources) => fallback.push(sources),
                None => missing.push(MissingSources::OfJdk),
            }
        }
        let encoding = module.layout.encoding.as_deref();
        Ok(Self {
            reader: Reader::open(sources, &fallback)?
                .with_encoding(encoding)
                .with_release(module.jdk.release),
            reads_javadoc,
            files,
            module,
            publication: Publication::of(module),
            missing,
        })
    }

    pub fn sources(&self) -> &Sources {
        self.reader.sources()
    }

    /// The path of a class's source file, and the text of one of its lines.
    pub fn source_line(&self, class: &str, line: u32) -> Option<(String, String)> {
        self.reader.sources().line_of(class, line)
    }

    /// All of the file that holds a class.
    pub fn source_text(&self, class: &str) -> Option<String> {
        Some(self.reader.sources().text_of(class)?.1)
    }
}

impl RuleSource for Rules<'_> {
    fn rules_of(&self, class: &str) -> Vec<Rule> {
        let mut rules = if self.reads_javadoc {
            off_the_clock(|| self.reader.rules_of(class))
        } else {
            Vec::new()
        };
        let from_files = self.files.by_class.get(&class.replace('$', "."));
        for rule in from_files.into_iter().flatten() {
            if !rules.contains(rule) {
                rules.push(Rule {
                    class: class.to_owned(),
                    ..rule.clone()
                });
            }
        }
        self.files.config.apply(class, rules)
    }

    fn ask(&self, question: Question) -> Answer {
        if !self.reads_javadoc {
            return Answer::Silent;
        }
        off_the_clock(|| self.reader.ask(question))
    }

    fn is_published(&self, class: &Class, member: &Member) -> bool {
        let sources = self.reads_javadoc.then(|| self.sources());
        self.publication.includes(class, member, sources)
    }

    fn is_part(&self, member: &'static Member) -> bool {
        self.reads_javadoc && off_the_clock(|| self.publication.is_part(member, self.sources()))
    }

    fn comment_of(&self, member: &Member) -> String {
        if !self.reads_javadoc {
            return String::new();
        }
        let Some(source) = self.sources().class(&member.owner) else {
            return String::new();
        };
        let comments = source.doc.iter().chain(comments_of(&source, member));
        comments.map(Doc::text).collect::<Vec<_>>().join(" ")
    }

    fn purpose_of(&self, member: &Member) -> Option<String> {
        if !self.reads_javadoc {
            return None;
        }
        let source = self.sources().class(&member.owner)?;
        let comment = Comment::read(comments_of(&source, member).next()?);
        let is_fluent = member.erased_result.is(&member.owner) && !member.is_static;
        let result = comment.result.sentences.first();
        let result = result.filter(|it| !(is_fluent && it.text.to_lowercase().contains("this")));
        match result {
            Some(sentence) => Some(format!("Returns {}", sentence.text)),
            None => Some(comment.description.sentences.first()?.text.clone()),
        }
    }

    fn is_third_party(&self, class: Name) -> bool {
        let entry = self.module.class_path.entry_of(class);
        entry.is_some_and(|entry| entry.path.is_file())
    }

    fn is_switched_off(&self, rule: &Rule) -> bool {
        self.files.config.ignores(rule)
    }

    fn examples_of(&self, class: &str) -> Vec<String> {
        if self.reads_javadoc {
            self.reader.examples_of(class)
        } else {
            Vec::new()
        }
    }
}

/// The constants in the subject's code, and the examples in its comments.
pub fn constants(module: &Module, rules: &Rules, subject: Name, probed: &[Name]) -> Dictionary {
    let classes = std::iter::once(&subject)
        .chain(probed)
        .filter_map(|name| module.api.class(*name));
    let in_code = classes
        .flat_map(|class| &class.members)
        .flat_map(|member| &member.constants);
    let examples: Vec<Constant> = rules
        .examples_of(&subject)
        .into_iter()
        .map(Constant::Text)
        .collect();
    Dictionary::new(in_code.chain(&examples))
}
