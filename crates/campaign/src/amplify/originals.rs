//! Finds the hand-written tests to amplify, and the class that each is about.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use java::api::{Name, local_name, outermost};
use junit::reader::{Skip, TestSources, Unit, read_test};
use jvm::process;
use model::sequence::{Catalog, Policy, Scope};
use project::build::{Module, Project, Subject};
use project::own_tests;

/// The tests of one subject.
pub struct Originals<'s> {
    pub subject: Subject,
    /// The one that is named after the subject, if any is, comes first.
    pub units: Vec<&'s Unit>,
}

#[derive(Default)]
pub struct Tally {
    pub methods: usize,
    pub skips: Vec<(String, Skip)>,
}

/// The test sources of each module. Without a build tool, they are compiled here.
pub fn load_sources(project: &mut Project, files: &[PathBuf]) -> Result<Vec<TestSources>> {
    if project.build_tool.is_some() {
        return project.modules.iter().map(own_tests::of_module).collect();
    }
    let layout = &project.modules[0].layout;
    let own = layout.written(&layout.test_sources);
    let files = if files.is_empty() {
        own_tests::java_files(&own)?
    } else {
        files.to_vec()
    };
    let units = own_tests::parse(&files, layout.encoding.as_deref())?;
    if units.is_empty() {
        return Err(Error::Input(
            "name the tests to amplify with --tests".into(),
        ));
    }
    project.modules[0] = own_tests::compile(&project.modules[0], &units, project.work())?;
    Ok(vec![sources_around(units, &project.modules[0])?])
}

/// Those among `files`, or else all.
pub fn hand_written<'s>(sources: &'s TestSources, files: &[PathBuf]) -> Vec<&'s Unit> {
    let wanted: Vec<PathBuf> = files
        .iter()
        .filter_map(|file| process::real_path(file).ok())
        .collect();
    let is_wanted = |unit: &Unit| {
        wanted.is_empty()
            || process::real_path(Path::new(&unit.file)).is_ok_and(|file| wanted.contains(&file))
    };
    sources
        .units()
        .iter()
        .filter(|unit| is_wanted(unit) && !unit.is_generated())
        .collect()
}

/// All sources that these tests may take helpers from.
fn sources_around(units: Vec<Unit>, module: &Module) -> Result<TestSources> {
    let mut roots: Vec<PathBuf> = units.iter().filter_map(Unit::root).collect();
    roots.sort();
    roots.dedup();
    let is_given = |file: &PathBuf| {
        units
            .iter()
            .any(|unit| std::path::absolute(&unit.file).is_ok_and(|own| own == *file))
    };
    // Only what javac has compiled along is of use.
    let is_compiled = |root: &PathBuf, file: &PathBuf| {
        module.layout.test_classes.iter().any(|classes| {
            file.strip_prefix(root)
                .is_ok_and(|name| classes.join(name).with_extension("class").is_file())
        })
    };
    let around = roots.iter().flat_map(|root| {
        project::build::files_under(root, "java")
            .into_iter()
            .filter(|file| is_compiled(root, file))
    });
    let helpers = own_tests::parse(
        &around.filter(|file| !is_given(file)).collect::<Vec<_>>(),
        module.layout.encoding.as_deref(),
    )?;
    Ok(TestSources::new(units.into_iter().chain(helpers).collect()))
}

/// A test class is about the candidate that it is named after, or else about the one that it calls
/// most.
pub fn group<'s>(
    module: &Module,
    sources: &'s TestSources,
    units: Vec<&'s Unit>,
    candidates: &[Subject],
    policy: &Policy,
    tally: &mut Tally,
) -> Vec<Originals<'s>> {
    let mut groups = BTreeMap::<Name, Originals>::new();
    for unit in units {
        let scope = Scope {
            package: unit.package.as_str().into(),
        };
        let catalog = Catalog::new(&module.api, scope, policy);
        let (calls, own) = read_unit(&catalog, sources, unit);
        let stem = unit
            .classes()
            .first()
            .map(|class| stem_of(local_name(&class.name)).to_owned())
            .unwrap_or_default();
        let rank = |subject: &&Subject| {
            let name = local_name(&subject.class.name);
            let count = calls.get(&subject.class.name).copied().unwrap_or(0);
            (
                name == stem && (count > 0 || subject.class.package() == unit.package),
                count > 0 && stem.starts_with(name),
                count,
            )
        };
        let subject = candidates
            .iter()
            .filter(|subject| scope.can_name_class(&module.api, subject.class))
            .max_by_key(rank);
        let Some(subject) =
            subject.filter(|subject| own.methods > 0 && rank(subject) != (false, false, 0))
        else {
            continue;
        };
        tally.methods += own.methods;
        tally.skips.extend(own.skips);
        let group = groups.entry(subject.class.name).or_insert(Originals {
            subject: Subject {
                scope,
                ..subject.clone()
            },
            units: Vec::new(),
        });
        if rank(&subject).0 {
            group.units.insert(0, unit);
            group.subject.scope = scope;
        } else {
            group.units.push(unit);
        }
    }
    groups.into_values().collect()
}

/// Returns how often its tests call each top-level class.
fn read_unit(
    catalog: &Catalog,
    sources: &TestSources,
    unit: &Unit,
) -> (BTreeMap<Name, usize>, Tally) {
    let mut calls = BTreeMap::new();
    let mut tally = Tally::default();
    for method in unit.tests().filter(|method| !method.is_disabled()) {
        tally.methods += 1;
        let sequence = match read_test(catalog, sources, method) {
            Ok(reading) => reading.sequence,
            Err(skip) => {
                let test = format!("{}#{}", local_name(&method.class.name), method.name());
                tally.skips.push((test, skip));
                continue;
            }
        };
        for statement in sequence.iter() {
            let called = match statement.receiver() {
                Some(receiver) => sequence[receiver].op.output.class_name(),
                None => statement.op.member().map(|member| member.owner),
            };
            if let Some(class) = called {
                *calls.entry(outermost(&class).into()).or_default() += 1;
            }
        }
    }
    (calls, tally)
}

/// `Cart` for `CartTest`, `CartTests` or `TestCart`.
pub fn stem_of(test_class: &str) -> &str {
    let bare = ["TestCase", "Tests", "Test"]
        .iter()
        .find_map(|end| test_class.strip_suffix(end));
    bare.or(test_class.strip_prefix("Test"))
        .filter(|stem| !stem.is_empty())
        .unwrap_or(test_class)
}
