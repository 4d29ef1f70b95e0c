//! Rules to and from Randoop's `--specifications` format, whose conditions are Java text.

mod declaration;

use std::collections::HashMap;

pub use declaration::Declaration;
use java::javadoc::simple_name;
use serde::{Deserialize, Serialize};

use super::expression::{self, Names};
use super::signature::Signature;
use super::{Claim, Condition, Order, Rule, Snippet, Term};

/// The letters of primitive types in the names of array classes.
const DESCRIPTORS: [(&str, &str); 8] = [
    ("Z", "boolean"),
    ("B", "byte"),
    ("C", "char"),
    ("S", "short"),
    ("I", "int"),
    ("J", "long"),
    ("F", "float"),
    ("D", "double"),
];

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a specification, as a JSON object")]
pub struct Specification {
    operation: Operation,
    #[serde(default)]
    identifiers: Identifiers,
    #[serde(default)]
    pre: Vec<Pre>,
    #[serde(default)]
    post: Vec<Post>,
    #[serde(default)]
    throws: Vec<Throws>,
}

#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Operation {
    classname: String,
    name: String,
    #[serde(default)]
    parameter_types: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
struct Identifiers {
    parameters: Vec<String>,
    receiver_name: String,
    return_name: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Pre {
    #[serde(default)]
    description: String,
    #[serde(deserialize_with = "java")]
    guard: Java,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Post {
    #[serde(default)]
    description: String,
    #[serde(deserialize_with = "java")]
    guard: Java,
    #[serde(deserialize_with = "java")]
    property: Java,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Throws {
    #[serde(default)]
    description: String,
    #[serde(deserialize_with = "java")]
    guard: Java,
    exception: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Java {
    #[serde(alias = "conditionText")]
    condition: String,
    #[serde(default)]
    description: String,
}

/// Randoop's manual writes a condition as a string, and its reader wants an object. Both are taken.
fn java<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Java, D::Error> {
    match serde_json::Value::deserialize(input)? {
        serde_json::Value::String(condition) => Ok(Java::new(condition)),
        object => Java::deserialize(object).map_err(serde::de::Error::custom),
    }
}

impl Java {
    fn new(condition: String) -> Java {
        Java {
            condition,
            description: String::new(),
        }
    }
}

impl Default for Identifiers {
    fn default() -> Identifiers {
        Identifiers {
            parameters: Vec::new(),
            receiver_name: "receiver".into(),
            return_name: "result".into(),
        }
    }
}

impl Names for Identifiers {
    fn variable(&self, name: &str) -> Option<Term> {
        if let Some(index) = self.parameters.iter().position(|known| known == name) {
            Some(Term::Argument(index))
        } else if name == self.receiver_name {
            Some(Term::Receiver)
        } else if name == self.return_name {
            Some(Term::Result)
        } else {
            None
        }
    }
}

pub(super) fn parse(text: &str) -> serde_json::Result<Vec<Rule>> {
    let all: Vec<Specification> = serde_json::from_str(text)?;
    // Of several for one operation, the last counts.
    let last: HashMap<&Operation, usize> = all.iter().map(|it| &it.operation).zip(0..).collect();
    let mut rules = Vec::new();
    for (index, specification) in all.iter().enumerate() {
        if last[&specification.operation] == index {
            rules.extend(specification.rules());
        }
    }
    for rule in &rules {
        let complain = |problem| {
            serde::de::Error::custom(format!("{}.{}: {problem}", rule.class, rule.member))
        };
        rule.claim
            .check_arguments(rule.params.len())
            .map_err(complain)?;
    }
    Ok(rules)
}

impl Specification {
    /// What our own conditions cannot say is kept as Java, to be compiled.
    fn condition(&self, java: &Java, has_result: bool) -> Condition {
        let typed = expression::parse_leniently(&java.condition, &self.identifiers);
        if typed.is_fully_known() {
            return typed;
        }
        let Operation {
            classname,
            name,
            parameter_types,
        } = &self.operation;
        let identity = format!(
            "{classname} {name} {parameter_types:?} {has_result} {}",
            java.condition
        );
        // No class can be added to a package of the JDK's.
        let is_jdks = matches!(classname.split('.').next(), Some("java" | "javax"));
        let package = match classname.rsplit_once('.') {
            Some((package, _)) if !is_jdks => package,
            _ => "",
        };
        Condition::Holds(Term::Java(Box::new(Snippet {
            text: java.condition.clone(),
            package: package.to_owned(),
            method: format!(
                "condition{:08x}",
                xxhash_rust::xxh3::xxh3_64(identity.as_bytes()) as u32
            ),
            receiver: self.identifiers.receiver_name.clone(),
            arguments: self.identifiers.parameters.clone(),
            result: has_result.then(|| self.identifiers.return_name.clone()),
        })))
    }

    fn rules(&self) -> Vec<Rule> {
        let Operation {
            classname,
            name,
            parameter_types,
        } = &self.operation;
        let is_constructor = name == classname || name == simple_name(classname);
        let signature = Signature {
            class: classname.clone(),
            member: if is_constructor { "<init>" } else { name }.to_owned(),
            params: Some(
                parameter_types
                    .iter()
                    .map(|name| source_name(name))
                    .collect(),
            ),
        };
        let read = |java: &Java| self.condition(java, false);
        let rule = |claim, description: &String, java: &Java| {
            let sentence = [description, &java.description]
                .into_iter()
                .find(|text| !text.is_empty());
            Rule::by_user(
                signature.clone(),
                claim,
                sentence.unwrap_or(&java.condition).clone(),
                "",
            )
        };
        let mut rules: Vec<Rule> = Vec::new();
        for pre in &self.pre {
            let claim = Claim::Requires(read(&pre.guard));
            rules.push(rule(claim, &pre.description, &pre.guard));
        }
        for (index, post) in self.post.iter().enumerate() {
            // Only the first guard that holds counts.
            let earlier = self.post[..index]
                .iter()
                .map(|earlier| read(&earlier.guard).negated());
            let guard = Condition::all(earlier.chain([read(&post.guard)]));
            let property = self.condition(&post.property, true);
            let claim = Claim::Promises { guard, property };
            rules.push(rule(claim, &post.description, &post.property));
        }
        for throws in &self.throws {
            let claim = Claim::Throws {
                exception: throws.exception.clone(),
                condition: read(&throws.guard),
            };
            rules.push(rule(claim, &throws.description, &throws.guard));
        }
        rules
    }

    /// The rules of one member that Randoop can check, or `None` if there are none.
    pub fn of(rules: &[Rule], member: &Declaration) -> Option<Specification> {
        let first = rules.first()?;
        let name = if first.member == "<init>" {
            &first.class
        } else {
            &first.member
        };
        let parameter_types = member
            .params
            .iter()
            .map(|(_, erasure)| class_name(erasure))
            .collect();
        let mut specification = Specification {
            operation: Operation {
                classname: first.class.clone(),
                name: name.clone(),
                parameter_types,
            },
            identifiers: Identifiers {
                parameters: (0..member.params.len()).map(|i| member.name(i)).collect(),
                ..Identifiers::default()
            },
            pre: Vec::new(),
            post: Vec::new(),
            throws: Vec::new(),
        };
        let mut always = Vec::new();
        for rule in rules.iter().filter(|rule| !rule.advice) {
            match Clause::of(rule, member) {
                Some(Clause::Pre(pre)) => specification.pre.push(pre),
                Some(Clause::Post(post)) => specification.post.push(post),
                Some(Clause::Always(post)) => always.push(post),
                Some(Clause::Throws(throws)) => specification.throws.push(throws),
                None => {}
            }
        }
        // Randoop checks only the first promise whose guard holds, so those without a guard are
        // joined, and go last.
        specification
            .post
            .extend(always.into_iter().reduce(Post::and));
        let Specification {
            pre, post, throws, ..
        } = &specification;
        (pre.len() + post.len() + throws.len() > 0).then_some(specification)
    }
}

/// What one rule adds to a specification.
enum Clause {
    Pre(Pre),
    Post(Post),
    /// A promise without a guard.
    Always(Post),
    Throws(Throws),
}

impl Clause {
    fn of(rule: &Rule, member: &Declaration) -> Option<Clause> {
        let description = rule.sentence.clone();
        match &rule.claim {
            Claim::Order(Order {
                state: Some(condition),
                ..
            })
            | Claim::Requires(condition) => {
                let guard = Java::new(member.java(condition)?);
                Some(Clause::Pre(Pre { description, guard }))
            }
            Claim::Throws {
                exception,
                condition,
            } if exception.contains('.') => Some(Clause::Throws(Throws {
                description,
                guard: Java::new(member.guard(condition)?),
                exception: exception.clone(),
            })),
            Claim::Promises { guard, property } => {
                let post = Post {
                    description,
                    guard: Java::new(member.guard(guard)?),
                    property: Java::new(member.java(property)?),
                };
                if *guard == Condition::Always {
                    Some(Clause::Always(post))
                } else {
                    Some(Clause::Post(post))
                }
            }
            Claim::Order(_) | Claim::Throws { .. } | Claim::AllowsNull(_) | Claim::Keeps { .. } => {
                None
            }
        }
    }
}

impl Post {
    fn and(mut self, other: Post) -> Post {
        let own = &mut self.property.condition;
        *own = format!("({own}) && ({})", other.property.condition);
        self.description = format!("{} {}", self.description, other.description);
        self
    }
}

/// `[I` for `int[]`, as `Class.forName` wants it.
fn class_name(erasure: &str) -> String {
    let element = erasure.trim_end_matches("[]");
    let brackets = "[".repeat((erasure.len() - element.len()) / 2);
    match DESCRIPTORS.iter().find(|(_, name)| *name == element) {
        _ if brackets.is_empty() => element.to_owned(),
        Some((letter, _)) => format!("{brackets}{letter}"),
        None => format!("{brackets}L{element};"),
    }
}

/// `int[]` for `[I`, and `a.B.C` for `a.B$C`.
fn source_name(class_name: &str) -> String {
    let element = class_name.trim_start_matches('[');
    let brackets = "[]".repeat(class_name.len() - element.len());
    let primitive = DESCRIPTORS
        .iter()
        .find(|(letter, _)| *letter == element && !brackets.is_empty())
        .map(|(_, name)| *name);
    let class = element
        .strip_prefix('L')
        .and_then(|name| name.strip_suffix(';'));
    primitive.or(class).unwrap_or(element).replace('$', ".") + &brackets
}
