//! Rules to and from Randoop's `--specifications` format, whose conditions are Java text.

use java::javadoc::{is_primitive, simple_name};
use serde::{Deserialize, Serialize};

use super::expression::{self, Names};
use super::signature::Signature;
use super::{Claim, Comparison, Condition, Rule, Snippet, Term};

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

#[derive(PartialEq, Serialize, Deserialize)]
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
        let argument = self
            .parameters
            .iter()
            .position(|parameter| parameter == name)
            .map(Term::Argument);
        let others = [
            (&self.receiver_name, Term::Receiver),
            (&self.return_name, Term::Result),
        ];
        argument.or_else(|| {
            others
                .into_iter()
                .find(|(known, _)| *known == name)
                .map(|(_, term)| term)
        })
    }
}

pub(super) fn parse(text: &str) -> serde_json::Result<Vec<Rule>> {
    let all: Vec<Specification> = serde_json::from_str(text)?;
    let is_replaced = |index: usize| {
        all[index + 1..]
            .iter()
            .any(|later| later.operation == all[index].operation)
    };
    let rules: Vec<Rule> = (0..all.len())
        .filter(|&index| !is_replaced(index))
        .flat_map(|index| all[index].rules())
        .collect();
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
        let package = classname
            .rsplit_once('.')
            .map(|(package, _)| package)
            .filter(|_| !classname.starts_with("java"));
        Condition::Holds(Term::Java(Box::new(Snippet {
            text: java.condition.clone(),
            package: package.unwrap_or_default().to_owned(),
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
        rules.extend(self.pre.iter().map(|pre| {
            rule(
                Claim::Requires(read(&pre.guard)),
                &pre.description,
                &pre.guard,
            )
        }));
        for (index, post) in self.post.iter().enumerate() {
            // Only the first guard that holds counts.
            let earlier = self.post[..index]
                .iter()
                .map(|earlier| read(&earlier.guard).negated());
            let guard = Condition::all(earlier.chain([read(&post.guard)]));
            rules.push(rule(
                Claim::Promises {
                    guard,
                    property: self.condition(&post.property, true),
                },
                &post.description,
                &post.property,
            ));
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
            let description = rule.sentence.clone();
            match &rule.claim {
                Claim::Order(order) => {
                    specification.pre.extend(
                        order
                            .state
                            .as_ref()
                            .and_then(|state| member.java(state))
                            .map(|guard| Pre { description, guard }),
                    );
                }
                Claim::Requires(condition) => {
                    specification.pre.extend(
                        member
                            .java(condition)
                            .map(|guard| Pre { description, guard }),
                    );
                }
                Claim::Throws {
                    exception,
                    condition,
                } if exception.contains('.') => {
                    let exception = exception.clone();
                    specification
                        .throws
                        .extend(member.guard(condition).map(|guard| Throws {
                            description,
                            guard,
                            exception,
                        }));
                }
                Claim::Promises { guard, property } => {
                    let post = member.guard(guard).zip(member.java(property));
                    let list = if *guard == Condition::Always {
                        &mut always
                    } else {
                        &mut specification.post
                    };
                    list.extend(post.map(|(guard, property)| Post {
                        description,
                        guard,
                        property,
                    }));
                }
                Claim::Throws { .. } | Claim::AllowsNull(_) => {}
            }
        }
        // Randoop checks only the first promise whose guard holds, so those without a guard are
        // joined, and go last.
        specification
            .post
            .extend(always.into_iter().reduce(|mut all, next| {
                all.property.condition = format!(
                    "({}) && ({})",
                    all.property.condition, next.property.condition
                );
                all.description = format!("{} {}", all.description, next.description);
                all
            }));
        let Specification {
            pre, post, throws, ..
        } = &specification;
        (pre.len() + post.len() + throws.len() > 0).then_some(specification)
    }
}

/// What Java text needs to know about a member. Types are erased, as in `java.util.Map$Entry[]`.
pub struct Declaration {
    /// The name and type of each parameter.
    pub params: Vec<(String, String)>,
    pub result: String,
}

impl Declaration {
    fn name(&self, index: usize) -> String {
        let name = &self.params[index].0;
        if name == "receiver" || name == "result" {
            format!("{name}Argument")
        } else {
            name.clone()
        }
    }

    fn type_of(&self, term: &Term) -> Option<&str> {
        match term {
            Term::Argument(index) => Some(&self.params.get(*index)?.1),
            Term::Result => Some(&self.result),
            _ => None,
        }
    }

    /// The alternatives of a guard that can be written. Each is enough by itself.
    fn guard(&self, condition: &Condition) -> Option<Java> {
        let Condition::Or(parts) = condition else {
            return self.java(condition);
        };
        let parts: Vec<_> = parts
            .iter()
            .filter(|part| self.java(part).is_some())
            .cloned()
            .collect();
        if parts.is_empty() {
            None
        } else {
            self.java(&Condition::any(parts))
        }
    }

    /// A condition that throws ends Randoop's run, so each reference is tested before it is
    /// followed.
    fn java(&self, condition: &Condition) -> Option<Java> {
        let special = |atom: &Condition| {
            let text = match atom {
                Condition::ContainsNull(of) if self.type_of(of)?.ends_with("[]") => {
                    format!("java.util.Arrays.asList({}).contains(null)", self.term(of)?)
                }
                Condition::ContainsNull(of)
                    if !self.type_of(of)?.ends_with("Map")
                        && self.type_of(of)?.starts_with("java.util.") =>
                {
                    format!(
                        "new java.util.ArrayList<Object>({}).contains(null)",
                        self.term(of)?
                    )
                }
                Condition::Compare(
                    left,
                    equality @ (Comparison::Equal | Comparison::NotEqual),
                    right @ Term::Text(_),
                ) => {
                    let sign = if *equality == Comparison::Equal {
                        ""
                    } else {
                        "!"
                    };
                    format!("{sign}{}.equals({})", self.term(right)?, self.term(left)?)
                }
                Condition::Compare(..) | Condition::Holds(_) => {
                    atom.render(&|term| self.term(term), &|_| None)?
                }
                _ => return None,
            };
            let mut followed: Vec<&Term> = atom
                .terms()
                .into_iter()
                .filter_map(|term| match term {
                    Term::Length(of) | Term::Observer { target: of, .. } => Some(&**of),
                    _ if self.type_of(term).is_some_and(is_boxed)
                        || matches!(atom, Condition::ContainsNull(_)) =>
                    {
                        Some(term)
                    }
                    _ => None,
                })
                .filter(|term| **term != Term::Receiver)
                .collect();
            followed.dedup();
            let tests = followed
                .iter()
                .map(|term| Some(format!("{} != null && ", self.term(term)?)))
                .collect::<Option<String>>()?;
            Some(if tests.is_empty() {
                text
            } else {
                format!("({tests}{text})")
            })
        };
        condition
            .render(&|term| self.term(term), &special)
            .map(Java::new)
    }

    fn term(&self, term: &Term) -> Option<String> {
        term.render(&|special| match special {
            Term::Argument(index) => self.params.get(*index).map(|_| self.name(*index)),
            Term::Length(of) => {
                let measure = match self.type_of(of)? {
                    array if array.ends_with("[]") => "length",
                    text if text.starts_with("java.lang.") => "length()",
                    _ => "size()",
                };
                Some(format!("{}.{measure}", self.term(of)?))
            }
            _ => None,
        })
    }
}

fn is_boxed(name: &str) -> bool {
    name.strip_prefix("java.lang.").is_some_and(|name| {
        matches!(name, "Integer" | "Character") || is_primitive(&name.to_lowercase())
    })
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
