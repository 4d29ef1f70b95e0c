//! Compiles the conditions in Randoop's files that are more than our own conditions can say.
//!
//! Each becomes a static method, which a statement calls and an error test takes along.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use base::error::{Context, Error, Result};
use engine::oracle::takes;
use java::api::{Member, MemberKind, Type, package_of};
use rules::spec::{Rule, Snippet};
use tracing::warn;

use crate::build::Module;

#[derive(Default)]
pub struct Conditions {
    /// The module with the compiled methods on its class path, if there are any.
    pub module: Option<Module>,
    /// The source of each method, by name.
    pub sources: BTreeMap<String, String>,
}

pub fn compile<'r>(
    rules: impl Iterator<Item = &'r Rule>,
    module: &Module,
    skips_bad: bool,
    work: &Path,
) -> Result<Conditions> {
    let mut methods = BTreeMap::new();
    for rule in rules {
        let members = module
            .api
            .class_written(&rule.class)
            .map_or(&[][..], |class| &class.members);
        let Some(member) = members
            .iter()
            .find(|member| member.name == *rule.member && takes(member, &rule.params))
        else {
            continue;
        };
        methods.extend(
            rule.claim
                .snippets()
                .map(|snippet| (&snippet.method, (rule, snippet, source(snippet, member)))),
        );
    }
    let unwritable = || format!("cannot write to {}", work.display());
    while !methods.is_empty() {
        let folder = tempfile::tempdir_in(work).or_failure(unwritable)?.keep();
        let mut files = Vec::new();
        for (_, snippet, source) in methods.values() {
            let class = snippet.class();
            let package = Some(package_of(&class))
                .filter(|name| !name.is_empty())
                .map(|name| format!("package {name};"));
            let file = folder.join(format!("{}.java", snippet.method));
            let text = format!(
                "{} class {} {{\n{source}\n}}",
                package.unwrap_or_default(),
                java::api::local_name(&class)
            );
            fs::write(&file, text).or_failure(unwritable)?;
            files.push(file);
        }
        let classes = folder.join("classes");
        let Some(errors) =
            module
                .jdk
                .compile(&files, &module.layout.test_compile_path, None, &classes)?
        else {
            let sources = methods
                .into_iter()
                .map(|(name, (.., source))| (name.clone(), format!("private {source}")));
            return Ok(Conditions {
                module: Some(module.with_test_entries(&[classes])?),
                sources: sources.collect(),
            });
        };
        let first = errors
            .lines()
            .find(|line| line.contains("error:"))
            .unwrap_or(&errors);
        let culprit = methods
            .keys()
            .find(|name| first.contains(name.as_str()))
            .copied();
        let (rule, snippet, _) = culprit
            .and_then(|name| methods.remove(name))
            .ok_or_else(|| Error::Failure(errors.clone()))?;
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

/// Its parameters are the receiver, the arguments and the result, as far as there are such.
fn source(snippet: &Snippet, member: &Member) -> String {
    let is_made = member.kind == MemberKind::Constructor && snippet.result.is_some();
    let own_type = Type::named(&member.owner);
    let result = if is_made {
        own_type
    } else {
        member.erased_result
    };
    let names = (0..).map(|index| {
        snippet
            .arguments
            .get(index)
            .cloned()
            .unwrap_or(format!("x{index}"))
    });
    let parameters = ((member.has_receiver() || is_made)
        .then(|| (own_type, snippet.receiver.clone()))
        .into_iter())
    .chain(member.erased_parameters.iter().copied().zip(names))
    .chain(
        snippet
            .result
            .clone()
            .filter(|_| !result.is_void())
            .map(|name| (result, name)),
    );
    let list: Vec<String> = parameters
        .map(|(ty, name)| format!("{} {name}", ty.to_string().replace('$', ".")))
        .collect();
    format!(
        "static boolean {}({}) throws Exception {{\n    return {};\n}}",
        snippet.method,
        list.join(", "),
        snippet.text
    )
}
