//! Turns Randoop's ways of naming classes and methods into subjects.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use java::api::{Class, Member, MemberKind, Name, Nesting, Primitive, Type, Visibility, is_within};
use jvm::process;
use model::sequence::{Policy, Scope, signature};
use project::build::{Layout, Module, Subject};
use project::report::Finding;
use tracing::{info, warn};

use super::lists::{self, Entry};

pub struct Names {
    pub classes: Vec<String>,
    pub class_lists: Vec<PathBuf>,
    pub jars: Vec<PathBuf>,
    pub packages: Vec<String>,
    pub method_lists: Vec<PathBuf>,
    /// The file of the classes that a test has to run.
    pub required: Option<PathBuf>,
    pub skips_bad: bool,
}

/// Each class with its members to test, which are none for all.
type Named = BTreeMap<Name, (&'static Class, Vec<&'static Member>)>;

impl Names {
    /// Opens the module again at the newest release that a class under test was compiled for.
    /// Scripts compile the tests as they do the code.
    pub fn match_release(&self, module: &mut Module) -> Result<()> {
        let named = self.named(module, &mut Vec::new())?;
        let own = named.values().filter(|(class, _)| !class.is_jdk);
        if let Some(release) = own.map(|(class, _)| class.release).max()
            && release < module.jdk.release
        {
            let layout = Layout {
                release: Some(release),
                ..module.layout.clone()
            };
            *module = Module::open(String::new(), layout, module.jdk.clone())?;
        }
        Ok(())
    }

    /// Keeps the findings that are about a required class, or were thrown in one.
    pub fn keep_required(&self, findings: &mut Vec<Finding>) -> Result<()> {
        let Some(required) = self.required_classes()? else {
            return Ok(());
        };
        let is_required = |class: &str| required.iter().any(|one| is_within(class, one));
        findings.retain(|finding| {
            is_required(&finding.subject)
                || finding
                    .place
                    .as_ref()
                    .is_some_and(|place| is_required(&place.class))
        });
        Ok(())
    }

    fn required_classes(&self) -> Result<Option<Vec<String>>> {
        let Some(file) = &self.required else {
            return Ok(None);
        };
        let entries = lists::names("", &[], std::slice::from_ref(file))?;
        Ok(Some(entries.into_iter().map(|entry| entry.text).collect()))
    }

    /// Their tests all stand in `package`.
    pub fn subjects(
        &self,
        module: &Module,
        package: &str,
        policy: &Policy,
    ) -> Result<Vec<Subject>> {
        let mut warnings = Vec::new();
        let named = self.named(module, &mut warnings)?;
        for warning in warnings {
            warn!("{warning}");
        }
        let scope = Scope {
            package: package.into(),
        };
        let is_usable = |class: &Class| {
            scope.can_name_class(&module.api, class)
                && (class.visibility == Visibility::Public || !policy.is_public_only)
        };
        let mut subjects = Vec::new();
        let mut hidden = Vec::new();
        for (class, members) in named.values() {
            if policy.omits_class(&class.name) || !stands_alone(module, class, &named) {
                continue;
            }
            check_annotations(module, class)?;
            if is_usable(class) {
                subjects.push(Subject {
                    scope,
                    members: members.clone(),
                    ..module.subject(class, true)
                });
            } else {
                hidden.push(class.name.as_str());
            }
        }
        if !hidden.is_empty() {
            info!(
                "note: the tests' package cannot name {}; see --junit-package-name",
                hidden.join(", ")
            );
        }
        if let Some(required) = self.required_classes()? {
            let find = |name: &String| {
                module
                    .resolve(name)
                    .map(|class| class.name)
                    .or_input(|| "--require-covered-classes".into())
            };
            aim(
                &mut subjects,
                required.iter().map(find).collect::<Result<_>>()?,
            );
        }
        if subjects.is_empty() {
            return Err(Error::Input(
                "nothing to test; name classes with --testclass, --classlist or --testjar".into(),
            ));
        }
        module.settled(subjects)
    }

    fn named(&self, module: &Module, warnings: &mut Vec<String>) -> Result<Named> {
        let mut named = Named::new();
        let mut complain = |place: &str, error: Error| {
            if !self.skips_bad {
                return Err(Error::Input(format!("{place}: {error}")));
            }
            warnings.push(format!("{place}: {error}"));
            Ok(())
        };
        for Entry { text, place } in lists::names("--methodlist", &[], &self.method_lists)? {
            match member(module, &text) {
                Ok((class, member)) => named
                    .entry(class.name)
                    .or_insert((class, Vec::new()))
                    .1
                    .push(member),
                Err(error) => complain(&place, error)?,
            }
        }
        let mut classes = Vec::new();
        for Entry { text, place } in lists::names("--testclass", &self.classes, &self.class_lists)?
        {
            let is_descriptor = text.ends_with("package-info") || text == "module-info";
            match module
                .api
                .class_written(&text)
                .map_or_else(|| module.resolve(&text), Ok)
            {
                Ok(class) => classes.push(class),
                Err(_) if is_descriptor => {}
                Err(error) => complain(&place, error)?,
            }
        }
        for package in &self.packages {
            match module.subjects_named(&format!("{package}.*")) {
                Ok(subjects) => classes.extend(subjects.iter().map(|subject| subject.class)),
                Err(error) => complain("--test-package", error)?,
            }
        }
        for jar in &self.jars {
            classes.extend(classes_in(module, jar)?);
        }
        named.extend(
            classes
                .into_iter()
                .map(|class| (class.name, (class, Vec::new()))),
        );
        Ok(named)
    }
}

fn classes_in(module: &Module, jar: &Path) -> Result<Vec<&'static Class>> {
    let flag = format!("--testjar {}", jar.display());
    let path = process::real_path(jar).or_input(|| flag.clone())?;
    let mut entries = module.class_path.entries.iter();
    match entries.find(|entry| process::real_path(&entry.path).is_ok_and(|own| own == path)) {
        Some(entry) => Ok(module.worth_testing(entry.classes.iter().copied())),
        None => Err(Error::Input(format!("{flag} is not on the class path"))),
    }
}

/// Whether the class has code, and is not tested with one around it.
fn stands_alone(module: &Module, class: &Class, named: &Named) -> bool {
    let is_inside = |(outer, (_, only)): (&Name, &(_, Vec<_>))| {
        *outer != class.name && is_within(&class.name, outer) && only.is_empty()
    };
    let has_code = class.nesting != Nesting::TopLevel
        || !module.worth_testing(std::iter::once(class.name)).is_empty();
    has_code && class.nesting != Nesting::Hidden && !named.iter().any(is_inside)
}

/// A required class is tested itself. Where that cannot be, all others are searched for ways into
/// it.
fn aim(subjects: &mut Vec<Subject>, mut required: Vec<Name>) {
    let has = |subject: &Subject, class: &Name| {
        is_within(class, &subject.class.name) || is_within(&subject.class.name, class)
    };
    let (direct, others): (Vec<_>, Vec<_>) = subjects
        .drain(..)
        .partition(|subject| required.iter().any(|class| has(subject, class)));
    required.retain(|class| !direct.iter().any(|subject| has(subject, class)));
    subjects.extend(direct);
    if !required.is_empty() {
        subjects.extend(others.into_iter().map(|subject| Subject {
            aims: required.clone(),
            ..subject
        }));
    }
}

/// Takes `a.B.m(int,a.C[])`, `a.B(int)` and `a.B.<init>(int)`.
fn member(module: &Module, written: &str) -> Result<(&'static Class, &'static Member)> {
    let written: String = written.replace(".<init>", "").split_whitespace().collect();
    let (name, _) = written
        .split_once('(')
        .ok_or_else(|| Error::Input(format!("{written} lacks its parameter list")))?;
    let (class, overloads) = match (module.api.class_written(name), name.rsplit_once('.')) {
        (None, Some((class, method))) => module.members_named(&format!("{class}#{method}"))?,
        _ => module.members_named(&format!("{name}#<init>"))?,
    };
    let spelled = |member: &Member| signature(class.name, member).replace('$', ".");
    let found = overloads
        .iter()
        .find(|member| spelled(member) == written.replace('$', "."));
    let known = || {
        overloads
            .iter()
            .map(|member| spelled(member))
            .collect::<Vec<_>>()
            .join(", ")
    };
    found
        .map(|member| (class, *member))
        .ok_or_else(|| Error::Input(format!("there is no {written}, only {}", known())))
}

fn check_annotations(module: &Module, class: &Class) -> Result<()> {
    let family = module
        .api
        .index
        .family(class.name)
        .filter_map(|name| module.api.class(name));
    for member in family.flat_map(|class| &class.members) {
        let is_check = member.kind == MemberKind::Method
            && member.has_receiver()
            && member.visibility == Visibility::Public
            && member.parameters.is_empty()
            && [Type::void(), Primitive::Boolean.into()].contains(&member.result);
        let fault = if member.checks_invariant() && !is_check {
            "@CheckRep needs a public instance method without parameters that returns boolean or \
             void"
        } else if member.is_annotated("TestValue") && !member.is_test_value() {
            "@TestValue needs a static field that holds a primitive, a String or an array of them"
        } else {
            continue;
        };
        return Err(Error::Input(format!(
            "{}.{}: {fault}",
            member.owner, member.name
        )));
    }
    Ok(())
}
