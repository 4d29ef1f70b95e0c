//! Turns `--class` and `--method` into the list of subjects.

use std::collections::BTreeMap;

use super::Module;
use crate::api::{Class, MemberKind, Name, Nesting, Type, Visibility, package_of, simple_name};
use crate::error::{Error, Result};
use crate::sequence::Scope;

/// Tests that cannot stand in their subject's package stand in one that starts with this.
const GENERATED_PACKAGE: &str = "generated";

/// A class to test, together with the classes nested in it.
#[derive(Clone)]
pub struct Subject {
    pub class: &'static Class,
    pub scope: Scope,
    /// Test only the members of these names. Empty means all.
    pub members: Vec<String>,
    /// The user spelled out its name, and so cares about it even if it is not public.
    pub is_named: bool,
}

impl Module {
    /// Sorted by name. `documented` are the classes of the sources, which are the default.
    pub fn subjects(
        &self,
        classes: &[String],
        methods: &[String],
        documented: impl FnOnce() -> Vec<String>,
        release: u16,
    ) -> Result<Vec<Subject>> {
        let mut found = BTreeMap::<Name, Subject>::new();
        for pattern in classes {
            let (names, is_named) = match pattern.strip_suffix("**").or_else(|| pattern.strip_suffix('*')) {
                Some(prefix) => (self.matching(pattern, prefix)?, false),
                None => (vec![self.resolve(pattern)?], true),
            };
            found.extend(names.into_iter().map(|class| (class.name, self.subject(class, is_named))));
        }
        for method in methods {
            let (class, member) = self.resolve_member(method)?;
            found.entry(class.name).or_insert_with(|| self.subject(class, true)).members.push(member);
        }
        if !methods.is_empty() {
            found.retain(|_, subject| !subject.members.is_empty());
        } else if classes.is_empty() {
            found.extend(
                self.default_classes(documented)?.into_iter().map(|class| (class.name, self.subject(class, false))),
            );
        }
        if let Some(newer) = found.values().map(|subject| subject.class).find(|class| class.release > release) {
            return Err(Error::Input(format!(
                "{} was compiled for Java {}, but the JDK is {release}; set JAVA_HOME to a JDK {1} or later",
                newer.name, newer.release
            )));
        }
        Ok(found.into_values().collect())
    }

    fn subject(&self, class: &'static Class, is_named: bool) -> Subject {
        let is_closed = self.class_path.entry_of(class.name).is_none_or(|entry| entry.is_closed);
        let package = match class.package() {
            package if (class.is_jdk || is_closed) && !package.is_empty() => format!("{GENERATED_PACKAGE}.{package}"),
            package => package.to_owned(),
        };
        Subject { class, scope: Scope { package: package.as_str().into() }, members: Vec::new(), is_named }
    }

    fn default_classes(&self, documented: impl FnOnce() -> Vec<String>) -> Result<Vec<&'static Class>> {
        let first = self.class_path.entries.first().map_or(&[][..], |entry| &entry.classes);
        let names: Vec<Name> = match self.is_compiled_here || self.sources.is_empty() {
            true => first.to_vec(),
            false => documented().iter().map(|name| name.as_str().into()).collect(),
        };
        let classes = self.worth_testing(names.iter().copied());
        if classes.is_empty() {
            let fault = names.iter().find_map(|name| self.api.fault_of(*name));
            let cause = fault.unwrap_or_else(|| "the first entry of the class path holds no class with code".into());
            return Err(Error::Input(format!("nothing to test: {cause}")));
        }
        Ok(classes)
    }

    fn worth_testing(&self, names: impl Iterator<Item = Name>) -> Vec<&'static Class> {
        let has_code = |name: Name| {
            let members = self.api.class(name).map_or(&[][..], |class| &class.members);
            members.iter().any(|member| member.kind != MemberKind::Field && !member.is_abstract && !member.is_synthetic)
        };
        let is_reachable = |class: &Class| self.subject_can_name(class);
        let classes = names.filter_map(|name| self.api.class(name));
        classes
            .filter(|class| class.nesting == Nesting::TopLevel && !class.is_annotation && is_reachable(class))
            .filter(|class| class.is_jdk || self.api.index.family(class.name).any(has_code))
            .collect()
    }

    fn subject_can_name(&self, class: &Class) -> bool {
        let is_open = !class.is_jdk && self.class_path.entry_of(class.name).is_some_and(|entry| !entry.is_closed);
        is_open || Scope { package: GENERATED_PACKAGE.into() }.can_name_class(&self.api, class)
    }

    fn matching(&self, pattern: &str, prefix: &str) -> Result<Vec<&'static Class>> {
        let is_deep = pattern.ends_with("**");
        let matches = |name: &Name| name.strip_prefix(prefix).is_some_and(|rest| is_deep || !rest.contains('.'));
        let mut names: Vec<Name> = self.api.index.classes().iter().copied().filter(matches).collect();
        if names.is_empty() && !prefix.is_empty() {
            names = self.class_path.jdk_classes.classes().map(|name| name.as_str().into()).filter(matches).collect();
        }
        let classes = self.worth_testing(names.iter().copied());
        if !classes.is_empty() {
            return Ok(classes);
        }
        let packages = self.api.index.classes().iter().map(|name| package_of(name).to_owned());
        let hint = match names.iter().find_map(|name| self.api.fault_of(*name)) {
            Some(fault) => format!(": {fault}"),
            None => nearest(prefix.trim_end_matches('.'), packages)
                .map_or(String::new(), |package| format!("; the nearest package is {package}")),
        };
        Err(Error::Input(format!("no class to test matches {pattern}{hint}")))
    }

    /// Takes `a.B$C` and `a.B.C`.
    fn resolve(&self, written: &str) -> Result<&'static Class> {
        let spellings = std::iter::successors(Some(written.to_owned()), |name| {
            name.rsplit_once('.').map(|(outer, inner)| format!("{outer}${inner}"))
        });
        if let Some(class) = spellings.filter_map(|name| self.api.class(name.as_str().into())).next() {
            let in_own_package = Scope { package: class.package().into() };
            return match self.subject_can_name(class) && in_own_package.can_name_class(&self.api, class) {
                true => Ok(class),
                false => Err(Error::Input(format!("{written} is hidden from any test; name the class that uses it"))),
            };
        }
        if self.api.index.classes().binary_search(&written.into()).is_ok() {
            return Err(Error::Input(self.api.fault_of(written.into()).unwrap_or_default()));
        }
        let on_path = self.api.index.classes().iter().map(|name| name.to_string());
        let in_jdk = self.class_path.jdk_classes.classes().filter(|name| name.starts_with("java."));
        let hint = nearest(written, on_path.chain(in_jdk)).map(|name| format!("; the nearest is {name}"));
        Err(Error::Input(format!("there is no class {written} on the class path{}", hint.unwrap_or_default())))
    }

    fn resolve_member(&self, written: &str) -> Result<(&'static Class, String)> {
        let Some((class, member)) = written.split_once('#') else {
            return Err(Error::Input(format!("--method {written} lacks a '#'; write it as com.acme.Cart#add")));
        };
        let class = self.resolve(class)?;
        let member = member.split('(').next().unwrap_or(member);
        let member = if member == simple_name(&class.name) { "<init>" } else { member };
        let inherited = self.api.instance_members(Type::named(&class.name)).into_iter().map(|found| found.member);
        let visible = class.members.iter().chain(inherited).filter(|member| member.visibility > Visibility::Private);
        let names: Vec<String> = visible.map(|member| member.name.to_string()).collect();
        if names.iter().any(|name| name == member) {
            return Ok((class, member.to_owned()));
        }
        let hint = nearest(member, names.into_iter()).map(|name| format!("; the nearest is {name}"));
        Err(Error::Input(format!(
            "{} has no member {member} that a test can call{}",
            class.name,
            hint.unwrap_or_default()
        )))
    }
}

/// Weighs the last part of a name most, since people often leave out or mistake the package.
fn nearest(written: &str, known: impl Iterator<Item = String>) -> Option<String> {
    let last = |name: &str| name.rsplit(['.', '$']).next().unwrap_or(name).to_lowercase();
    let distance =
        |name: &String| (strsim::osa_distance(&last(written), &last(name)), strsim::osa_distance(written, name));
    known.map(|name| (distance(&name), name)).min().map(|(_, name)| name)
}
