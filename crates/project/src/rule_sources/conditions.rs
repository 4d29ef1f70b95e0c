//! Compiles the conditions in Randoop's files that are more than our own conditions can say.
//!
//! Each becomes a static method, which a statement calls and an error test takes along.

use std::collections::BTreeMap;
use std::path::Path;

use base::error::{Error, Result};
use engine::oracle::takes;
use java::api::{Member, MemberKind, Type, local_name, package_of};
use rules::spec::{Rule, Snippet};
use tracing::warn;

use crate::build::{Compiled, LooseSources, Module};

#[derive(Default)]
pub struct Conditions {
    /// The module with the compiled methods on its class path, if there are any.
    pub module: Option<Module>,
    /// The source of each method, by name.
    pub sources: BTreeMap<String, String>,
}

/// A condition as a static method.
struct Method<'r> {
    rule: &'r Rule,
    snippet: &'r Snippet,
    source: String,
}

/// With `skips_bad`, a condition that does not compile costs only a warning.
pub(super) fn compile<'r>(
    rules: impl Iterator<Item = &'r Rule>,
    module: &Module,
    skips_bad: bool,
    work: &Path,
) -> Result<Conditions> {
    let mut methods = methods_of(rules, module);
    while !methods.is_empty() {
        let files = methods.values().map(Method::file).collect();
        let sources = LooseSources::Texts {
            texts: files,
            is_at_release: false,
        };
        let errors = match module.compile(sources, work)? {
            Compiled::Errors(errors) => errors,
            Compiled::Classes(classes) => {
                let sources = methods
                    .iter()
                    .map(|(name, method)| (name.to_string(), format!("private {}", method.source)));
                return Ok(Conditions {
                    module: Some(module.with_test_entries(&[classes])?),
                    sources: sources.collect(),
                });
            }
        };
        let first = errors
            .lines()
            .find(|line| line.contains("error:"))
            .unwrap_or(&errors);
        let culprit = methods.keys().copied().find(|name| first.contains(name));
        let Some(Method { rule, snippet, .. }) = culprit.and_then(|name| methods.remove(name))
        else {
            return Err(Error::Failure(errors));
        };
        let why = first.split_once("error: ").map_or(first, |(_, why)| why);
        let complaint = format!(
            "{}: the condition `{}` of {}.{} does not compile: {why}",
            rule.file, snippet.text, rule.class, rule.member
        );
        if !skips_bad {
            return Err(Error::Input(complaint));
        }
        warn!("{complaint}");
    }
    Ok(Conditions::default())
}

/// By name, for the rules whose members the module has.
fn methods_of<'r>(
    rules: impl Iterator<Item = &'r Rule>,
    module: &Module,
) -> BTreeMap<&'r str, Method<'r>> {
    let mut methods = BTreeMap::new();
    for rule in rules {
        let Some(class) = module.api.class_written(&rule.class) else {
            continue;
        };
        let is_it = |member: &&Member| member.name == *rule.member && takes(member, &rule.params);
        let Some(member) = class.members.iter().find(is_it) else {
            continue;
        };
        for snippet in rule.claim.snippets() {
            let source = source(snippet, member);
            methods.insert(
                snippet.method.as_str(),
                Method {
                    rule,
                    snippet,
                    source,
                },
            );
        }
    }
    methods
}

impl Method<'_> {
    /// The name and the text of a file that holds it. javac's errors name the method that way.
    fn file(&self) -> (String, String) {
        let class = self.snippet.class();
        let package = match package_of(&class) {
            "" => String::new(),
            name => format!("package {name};"),
        };
        let text = format!(
            "{package} class {} {{\n{}\n}}",
            local_name(&class),
            self.source
        );
        (self.snippet.method.clone(), text)
    }
}

/// Its parameters are the receiver, the arguments and the result, as far as there are such.
fn source(snippet: &Snippet, member: &Member) -> String {
    let is_made = member.kind == MemberKind::Constructor && snippet.result.is_some();
    let own_type = Type::named(&member.owner);
    let result = if is_made {
        own_type
    } else {
        member.erased_result
    };
    let declared = |ty: Type, name: &str| format!("{} {name}", ty.to_string().replace('$', "."));
    let mut list = Vec::new();
    if member.has_receiver() || is_made {
        list.push(declared(own_type, &snippet.receiver));
    }
    for (index, ty) in member.erased_parameters.iter().enumerate() {
        let unnamed = format!("x{index}");
        list.push(declared(
            *ty,
            snippet.arguments.get(index).unwrap_or(&unnamed),
        ));
    }
    if let Some(name) = &snippet.result
        && !result.is_void()
    {
        list.push(declared(result, name));
    }
    format!(
        "static boolean {}({}) throws Exception {{\n    return {};\n}}",
        snippet.method,
        list.join(", "),
        snippet.text
    )
}
