//! `specs`: sources to rules, printed.

pub mod flags;
pub mod views;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use base::error::{Context, Error, Result};
use java::javadoc::{Sources, simple_name};
use jvm::jdk::Jdk;
use project::build::ConfigFiles;
use project::config;
use project::config::Config;
use rules::spec::json::Record;
use rules::spec::randoop::{Declaration, Specification};
use rules::spec::signature::same_params;
use rules::spec::{Access, Claim, Rule};
use rules::translate::{Depth, Reader};
use tracing::warn;

use super::specs::views as rule_views;

pub struct Request {
    pub paths: Vec<PathBuf>,
    pub classes: Vec<String>,
    pub sources: Vec<PathBuf>,
    pub encoding: Option<String>,
    pub all: bool,
    pub format: Format,
    pub explain: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// One object a rule; `gen --specs` reads it
    Json,
    /// A table, with file and line
    Text,
    /// Each class's call order, for Graphviz
    Dot,
    /// For Randoop's --specifications; implies --all
    Randoop,
}

pub fn run(request: &Request) -> Result<()> {
    let config = Config::load(&ConfigFiles::find(Path::new("."), &request.paths, None).all())?;
    let depth = if request.all || request.format == Format::Randoop {
        Depth::All
    } else {
        Depth::CallOrder
    };
    let jdk_sources = Jdk::find(None).ok().and_then(|jdk| jdk.sources());
    let fallback: Vec<PathBuf> = request.sources.iter().cloned().chain(jdk_sources).collect();
    let reader = Reader::open(&request.paths, &fallback)?
        .with_depth(depth)
        .with_encoding(request.encoding.as_deref());
    let classes = select(&reader, request)?;
    if request.explain {
        let texts = in_parallel(&classes, |class| reader.explain(class));
        return print(|out| {
            texts
                .iter()
                .try_for_each(|text| out.write_all(text.as_bytes()))
        });
    }
    warn_of_unknown_members(&config, &reader);
    let mut rules: Vec<Rule> = in_parallel(&classes, |class| {
        config.apply(class, reader.rules_of(class))
    })
    .into_iter()
    .flatten()
    .collect();
    rules.retain(|rule| depth == Depth::All || matches!(rule.claim, Claim::Order(_)));
    print(|out| match request.format {
        Format::Json => write_json(out, rules.iter().map(Record::from)),
        Format::Text => rule_views::table(out, &rules),
        Format::Dot => rule_views::graph(out, &rules),
        Format::Randoop => write_json(out, for_randoop(reader.sources(), rules).iter()),
    })
}

/// Plain threads, because a rayon worker that waits for the parser would start on the next class
/// meanwhile.
fn in_parallel<T: Send + Sync>(classes: &[String], read: impl Fn(&str) -> T + Sync) -> Vec<T> {
    let results: Vec<OnceLock<T>> = classes.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        turns
            .take_while(|&index| index < classes.len())
            .for_each(|index| _ = results[index].set(read(&classes[index])));
    };
    let threads = thread::available_parallelism()
        .map_or(1, usize::from)
        .min(classes.len());
    thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
    results
        .into_iter()
        .filter_map(OnceLock::into_inner)
        .collect()
}

/// The binary names of the classes that were asked for.
fn select(reader: &Reader, request: &Request) -> Result<Vec<String>> {
    let mut selected = if request.classes.is_empty() {
        reader.classes()
    } else {
        Vec::new()
    };
    for pattern in &request.classes {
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
                .ok_or_else(|| no_sources(request))?;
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
        Err(no_sources(request))
    } else {
        Ok(selected)
    }
}

fn no_sources(request: &Request) -> Error {
    let paths: Vec<_> = request
        .paths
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
fn warn_of_unknown_members(config: &Config, reader: &Reader) {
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

/// Randoop applies an overridden method's entry by itself, and needs every parameter's qualified
/// type.
fn for_randoop(sources: &Sources, mut rules: Vec<Rule>) -> Vec<Specification> {
    rules.retain(|rule| rule.inherited_from.is_none() && rule.access != Access::Package);
    rules.sort_by(|a, b| (&a.class, &a.member, &a.params).cmp(&(&b.class, &b.member, &b.params)));
    let mut unresolved = 0;
    let specification = |rules: &[Rule]| {
        let class = sources.class(&rules[0].class)?;
        let member = class.members.iter().find(|member| {
            member.name == rules[0].member && same_params(&member.param_types(), &rules[0].params)
        })?;
        let erasure = |written: &str| sources.erasure(&class, member, written);
        let params = member
            .params
            .iter()
            .map(|param| Some((param.name.clone(), erasure(&param.of_type.name)?)))
            .collect::<Option<_>>();
        unresolved += usize::from(params.is_none());
        Specification::of(
            rules,
            &Declaration {
                params: params?,
                result: erasure(&member.result.name).unwrap_or_default(),
            },
        )
    };
    let by_member =
        rules.chunk_by(|a, b| (&a.class, &a.member, &a.params) == (&b.class, &b.member, &b.params));
    let specifications = by_member.filter_map(specification).collect();
    if unresolved > 0 {
        warn!(
            "left out {unresolved} members whose parameter types cannot be told; --source adds the sources that declare them"
        );
    }
    specifications
}

fn write_json(
    out: &mut dyn Write,
    items: impl Iterator<Item = impl serde::Serialize>,
) -> io::Result<()> {
    serde::Serializer::collect_seq(&mut serde_json::Serializer::pretty(&mut *out), items)?;
    writeln!(out)
}

fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = Vec::new();
    write(&mut out).or_failure(|| "cannot write the rules".into())?;
    crate::console::print(&String::from_utf8_lossy(&out))
}
