//! `callmemaybe.toml`: settings, and the rules that a user adds, corrects or switches off.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use rules::spec::parts::Parts;
use rules::spec::signature::{Signature, same_params};
use rules::spec::{Claim, Kind, Other, Rule, keys};
use serde::Deserialize;
use toml::Spanned;

pub const FILE_NAME: &str = "callmemaybe.toml";
const FORMAT: u32 = 1;

/// The flags that the file can hold, under their own names.
pub const SETTINGS: &[&str] = &[
    "classpath",
    "source",
    "encoding",
    "java-home",
    "release",
    "jvm-option",
    "build-arg",
    "class",
    "method",
    "changed",
    "shard",
    "trace",
    "install",
    "keep-all",
    "tests",
    "formatter",
    "out",
    "time-limit",
    "sequences",
    "seed",
    "jobs",
    "junit",
    "omit-class",
    "omit-method",
    "factory",
    "literal",
    "specs",
    "no-javadoc",
    "all-members",
    "strategy",
    "compare",
    "generated",
    "no-mutants",
    "min-lines",
    "min-branches",
    "min-mutants",
    "test-timeout",
    "llm-url",
    "llm-model",
    "llm-requests",
    "llm-tokens",
    "llm-answer-tokens",
    "llm-timeout",
    "llm-cache",
];
/// `audit` reads the decisions.
const SECTIONS: &[&str] = &["format", "rule", "ignore", "decision"];

pub struct Setting {
    pub key: String,
    /// As they would be typed after the flag.
    pub values: Vec<String>,
    pub line: u32,
}

#[derive(Default)]
pub struct Config {
    pub settings: Vec<Setting>,
    added: Vec<Rule>,
    ignored: Vec<Selector>,
}

#[derive(Deserialize)]
struct File {
    format: Option<Spanned<u32>>,
    #[serde(default)]
    rule: Vec<Spanned<RuleTable>>,
    #[serde(default)]
    ignore: Vec<Spanned<IgnoreTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleTable {
    member: String,
    relation: Kind,
    #[serde(default)]
    other: Vec<String>,
    argument: Option<usize>,
    condition: Option<String>,
    guard: Option<String>,
    exception: Option<String>,
    code: Option<String>,
    value: Option<String>,
    /// Quoted in tests and reports, as a comment's sentence would be.
    sentence: Option<String>,
    /// Whether this takes the place of the member's documented rules with the same relation.
    #[serde(default)]
    replace: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct IgnoreTable {
    member: String,
    relation: Option<Kind>,
    /// A part of the rule's sentence.
    sentence: Option<String>,
}

/// Which documented rules to drop.
struct Selector {
    of: Signature,
    kind: Option<Kind>,
    sentence: String,
}

impl Config {
    /// What several files say together.
    pub fn load(files: &[PathBuf]) -> Result<Config> {
        let mut all = Config::default();
        for file in files {
            let Config {
                settings,
                added,
                ignored,
            } = Config::read(file)?;
            all.settings.extend(settings);
            all.added.extend(added);
            all.ignored.extend(ignored);
        }
        Ok(all)
    }

    /// A file that is not there says nothing.
    pub fn read(path: &Path) -> Result<Config> {
        let complain = |problem: String| Error::Input(format!("{}: {problem}", path.display()));
        match std::fs::read(path) {
            Ok(bytes) => Config::parse(&base::text::decode(&bytes, None)).map_err(complain),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Config::default()),
            Err(error) => Err(complain(error.to_string())),
        }
    }

    fn parse(text: &str) -> std::result::Result<Config, String> {
        let line = |span: Range<usize>| line_at(text, span.start);
        let at = |span, problem: String| format!("line {}: {problem}", line(span));
        let file: File = toml::from_str(text)
            .map_err(|error| at(error.span().unwrap_or(0..0), explained(error.message())))?;
        if let Some(format) = file.format.filter(|format| *format.get_ref() != FORMAT) {
            return Err(at(
                format.span(),
                format!("this version of callmemaybe reads format {FORMAT}, not {format}"),
            ));
        }
        let mut config = Config::default();
        let entries: BTreeMap<Spanned<String>, toml::Value> =
            toml::from_str(text).map_err(|error| error.to_string())?;
        for (key, value) in entries {
            if SECTIONS.contains(&key.get_ref().as_str()) {
                continue;
            }
            let values =
                setting(key.get_ref(), value).map_err(|problem| at(key.span(), problem))?;
            config.settings.push(Setting {
                line: line(key.span()),
                key: key.into_inner(),
                values,
            });
        }
        for table in file.ignore {
            let span = table.span();
            let table = table.into_inner();
            let of = Signature::parse(&table.member, false).map_err(|problem| at(span, problem))?;
            config.ignored.push(Selector {
                of,
                kind: table.relation,
                sentence: table.sentence.unwrap_or_default(),
            });
        }
        for table in file.rule {
            let line = line(table.span());
            config
                .add_rule(table.get_ref(), line)
                .map_err(|problem| at(table.span(), problem))?;
        }
        Ok(config)
    }

    fn add_rule(&mut self, table: &RuleTable, line: u32) -> std::result::Result<(), String> {
        let (of, claim) = table.read()?;
        if table.replace {
            self.ignored.push(Selector {
                of: of.clone(),
                kind: Some(claim.kind()),
                sentence: String::new(),
            });
        }
        let sentence = match &table.sentence {
            Some(sentence) => sentence.clone(),
            None => format!("{} {claim}", of.member),
        };
        self.added.push(Rule {
            line,
            ..Rule::by_user(of, claim, sentence, FILE_NAME)
        });
        Ok(())
    }

    /// The rules of the class with this binary name, as the user wants them.
    pub fn apply(&self, class: &str, mut rules: Vec<Rule>) -> Vec<Rule> {
        rules.retain(|rule| !self.ignores(rule));
        let added = self
            .added
            .iter()
            .filter(|rule| same_class(&rule.class, class));
        rules.extend(added.map(|rule| Rule {
            class: class.to_owned(),
            ..rule.clone()
        }));
        rules
    }

    pub fn values_of(&self, key: &str) -> Vec<&String> {
        self.settings
            .iter()
            .filter(|setting| setting.key == key)
            .flat_map(|setting| &setting.values)
            .collect()
    }

    pub(crate) fn ignores(&self, rule: &Rule) -> bool {
        self.ignored.iter().any(|selector| selector.selects(rule))
    }

    /// The members that the file names, so that a mistyped one can be pointed out.
    pub fn members(&self) -> impl Iterator<Item = Signature> {
        let of_rule = |rule: &Rule| Signature {
            class: rule.class.clone(),
            member: rule.member.clone(),
            params: Some(rule.params.clone()),
        };
        self.added
            .iter()
            .map(of_rule)
            .chain(self.ignored.iter().map(|selector| selector.of.clone()))
    }
}

/// The line that holds a byte of the text, counted from 1.
pub(crate) fn line_at(text: &str, offset: usize) -> u32 {
    let before = text.bytes().take(offset);
    before.filter(|&byte| byte == b'\n').count() as u32 + 1
}

/// Rewords a complaint about a table's keys. TOML gives a key to the table above it, whatever was
/// meant.
pub(crate) fn explained(complaint: &str) -> String {
    match SETTINGS
        .iter()
        .find(|key| complaint.contains(&format!("unknown field `{key}`")))
    {
        Some(key) => {
            format!("the setting `{key}` has to stand above the first [[table]] of the file")
        }
        None => keys::with_nearest(complaint),
    }
}

fn setting(key: &str, value: toml::Value) -> std::result::Result<Vec<String>, String> {
    if !SETTINGS.contains(&key) {
        let nearest =
            keys::nearest(key, SETTINGS.iter().chain(SECTIONS).copied()).unwrap_or_default();
        return Err(format!("unknown key `{key}`; did you mean `{nearest}`?"));
    }
    // The file comes with a repository, whose author must not choose where the user's key and code
    // go.
    if key == "llm-url" {
        return Err(
            "a file may not say where code is sent; remove `llm-url`, and type --llm-url instead"
                .into(),
        );
    }
    let typed = |value: toml::Value| match value {
        toml::Value::String(text) => Ok(text),
        toml::Value::Array(_) | toml::Value::Table(_) => {
            Err(format!("`{key}` takes a value or a list of values"))
        }
        plain => Ok(plain.to_string()),
    };
    match value {
        toml::Value::Array(list) => list.into_iter().map(typed).collect(),
        single => Ok(vec![typed(single)?]),
    }
}

impl RuleTable {
    fn read(&self) -> std::result::Result<(Signature, Claim), String> {
        let of = Signature::parse(&self.member, false)?;
        let count = of.params.as_ref().map(Vec::len).ok_or_else(|| {
            format!(
                "give the parameter types of `{0}`, as in `{0}()` or `{0}(int, String)`",
                self.member
            )
        })?;
        let parts = Parts {
            other: self
                .other
                .iter()
                .map(|text| Other::parse(text))
                .collect::<std::result::Result<_, _>>()?,
            argument: self.argument,
            condition: self.condition.as_deref(),
            guard: self.guard.as_deref(),
            exception: self.exception.as_deref(),
            code: self.code.as_deref(),
            value: self.value.as_deref(),
        };
        let claim = parts.claim(self.relation)?;
        claim.check_arguments(count)?;
        Ok((of, claim))
    }
}

impl Selector {
    /// A rule that is switched off is off in the classes that inherit it too.
    fn selects(&self, rule: &Rule) -> bool {
        let declares = same_class(&self.of.class, &rule.class);
        let is_inherited = rule
            .inherited_from
            .as_ref()
            .is_some_and(|from| same_class(&self.of.class, from));
        // An override may narrow a type variable, so only the number of its parameters is compared.
        let has_params = |params: &Vec<String>| {
            if declares {
                same_params(params, &rule.params)
            } else {
                params.len() == rule.params.len()
            }
        };
        (declares || is_inherited)
            && (self.of.member == "*" || self.of.member == rule.member)
            && self.of.params.as_ref().is_none_or(has_params)
            && self.kind.is_none_or(|kind| kind == rule.claim.kind())
            && rule.sentence.contains(&self.sentence)
    }
}

/// A nested class may be written `a.B.C` or `a.B$C`.
fn same_class(first: &str, second: &str) -> bool {
    first.split(['.', '$']).eq(second.split(['.', '$']))
}
