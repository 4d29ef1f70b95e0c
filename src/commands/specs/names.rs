//! Finds the classes and members that the user has named in the sources.

use std::path::PathBuf;

use base::error::{Error, Result};
use java::javadoc::{Sources, simple_name};
use project::build::Wildcard;
use project::config::{self, Config};
use rules::spec::signature::same_params;
use rules::translate::Reader;
use tracing::warn;

/// The binary names of the classes that were asked for.
pub fn select(reader: &Reader, patterns: &[String], paths: &[PathBuf]) -> Result<Vec<String>> {
    let mut selected = Vec::new();
    if patterns.is_empty() {
        selected = reader.classes();
    }
    for pattern in patterns {
        let found = matching(reader, pattern);
        if found.is_empty() {
            return Err(no_match(reader, pattern, paths));
        }
        selected.extend(found);
    }
    if reader.sources().is_empty() {
        return Err(no_sources(paths));
    }
    selected.sort();
    selected.dedup();
    Ok(selected)
}

fn matching(reader: &Reader, pattern: &str) -> Vec<String> {
    let Some(wildcard) = Wildcard::parse(pattern) else {
        let name = binary_name(reader.sources(), pattern);
        return Vec::from_iter(name.filter(|name| reader.sources().lists(name)));
    };
    let mut classes = reader.classes();
    classes.retain(|name| wildcard.matches(name));
    classes
}

fn no_match(reader: &Reader, pattern: &str, paths: &[PathBuf]) -> Error {
    let distance = |name: &String| {
        strsim::levenshtein(name, pattern).min(strsim::levenshtein(simple_name(name), pattern))
    };
    let Some(nearest) = reader.classes().into_iter().min_by_key(distance) else {
        return no_sources(paths);
    };
    let mut message = format!("no class in the sources matches `{pattern}`");
    if !pattern.ends_with('*') {
        message += &format!("; did you mean `{nearest}`?");
    }
    Error::Input(message)
}

fn no_sources(paths: &[PathBuf]) -> Error {
    let paths: Vec<_> = paths
        .iter()
        .map(|path| path.display().to_string())
        .collect();
    Error::Input(format!(
        "no Java sources in {}; for a library, give its -sources.jar",
        paths.join(", ")
    ))
}

/// `a.B$C` for `a.B.C`, if there is such a class.
fn binary_name(sources: &Sources, written: &str) -> Option<String> {
    let nest = |name: &String| {
        name.rsplit_once('.')
            .map(|(outer, inner)| format!("{outer}${inner}"))
    };
    std::iter::successors(Some(written.to_owned()), nest).find(|name| sources.class(name).is_some())
}

/// A mistyped member would otherwise leave its rule without effect, and nobody would know.
pub fn warn_of_unknown_members(config: &Config, reader: &Reader) {
    for wanted in config
        .members()
        .filter(|wanted| wanted.member != "*" && wanted.member != "<init>")
    {
        let Some(class) = binary_name(reader.sources(), &wanted.class)
            .and_then(|name| reader.sources().class(&name))
        else {
            continue;
        };
        let family: Vec<_> = reader
            .sources()
            .supertypes(&class)
            .into_iter()
            .chain([class])
            .collect();
        let members = family.iter().flat_map(|class| &class.members);
        let fits = |name: &str, params: &[String]| {
            name == wanted.member
                && wanted
                    .params
                    .as_ref()
                    .is_none_or(|wanted| same_params(wanted, params))
        };
        if !members
            .clone()
            .any(|member| fits(&member.name, &member.param_types()))
        {
            let nearest =
                members.min_by_key(|member| strsim::levenshtein(&member.name, &wanted.member));
            let hint = nearest.map(|member| {
                format!(
                    "; did you mean `{}({})`?",
                    member.name,
                    member.param_types().join(", ")
                )
            });
            warn!(
                "{}: {} has no such `{}`{}",
                config::FILE_NAME,
                wanted.class,
                wanted.member,
                hint.unwrap_or_default()
            );
        }
    }
}
