//! Finds the classes and members that the user has named in the sources.

use std::path::PathBuf;

use base::error::{Error, Result};
use java::javadoc::{Sources, simple_name};
use project::config::{self, Config};
use rules::spec::signature::same_params;
use rules::translate::Reader;
use tracing::warn;

/// The binary names of the classes that were asked for.
pub fn select(reader: &Reader, patterns: &[String], paths: &[PathBuf]) -> Result<Vec<String>> {
    let mut selected = if patterns.is_empty() {
        reader.classes()
    } else {
        Vec::new()
    };
    for pattern in patterns {
        let before = selected.len();
        if let Some(package) = pattern.strip_suffix('*') {
            let prefix = package.trim_end_matches('*');
            let is_inside = |name: &String| {
                name.strip_prefix(prefix)
                    .is_some_and(|rest| package.ends_with('*') || !rest.contains('.'))
            };
            selected.extend(reader.classes().into_iter().filter(is_inside));
        } else {
            selected.extend(
                binary_name(reader.sources(), pattern).filter(|name| reader.sources().lists(name)),
            );
        }
        if selected.len() == before {
            let distance = |name: &String| {
                strsim::levenshtein(name, pattern)
                    .min(strsim::levenshtein(simple_name(name), pattern))
            };
            let nearest = reader
                .classes()
                .into_iter()
                .min_by_key(distance)
                .ok_or_else(|| no_sources(paths))?;
            let hint = if pattern.ends_with('*') {
                String::new()
            } else {
                format!("; did you mean `{nearest}`?")
            };
            return Err(Error::Input(format!(
                "no class in the sources matches `{pattern}`{hint}"
            )));
        }
    }
    selected.sort();
    selected.dedup();
    if reader.sources().is_empty() {
        Err(no_sources(paths))
    } else {
        Ok(selected)
    }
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
