//! Turns `--class` and `--method` into the list of subjects.

use base::error::{Error, Result};
use java::api::{
    Api, Class, Member, MemberKind, Name, Nesting, Type, Visibility, package_of, simple_name,
};
use model::sequence::Scope;

use super::{Module, Wildcard};

/// Tests that cannot stand in their subject's package stand in one that starts with this.
const GENERATED_PACKAGE: &str = "generated";

/// A class to test, together with the classes nested in it.
#[derive(Clone)]
pub struct Subject {
    pub class: &'static Class,
    pub scope: Scope,
    /// Test only these members. Empty means all.
    pub members: Vec<&'static Member>,
    /// Keep only the tests that add to the coverage of these other classes. Empty means its own.
    pub aims: Vec<Name>,
    /// The user spelled out its name, and so cares about it even if it is not public.
    pub is_named: bool,
}

/// What starting on a class costs, and what each member does, counted as bytes of code.
const SIZE_OF_CLASS: usize = 1000;
const SIZE_OF_MEMBER: usize = 50;

impl Subject {
    /// A measure of the work that it takes, the same on every machine.
    pub fn size(&self, api: &Api) -> usize {
        let family = api
            .index
            .family(self.class.name)
            .filter_map(|name| api.class(name));
        SIZE_OF_CLASS
            + family
                .map(|class| class.code_size + SIZE_OF_MEMBER * class.members.len())
                .sum::<usize>()
    }
}

impl Module {
    /// Takes a class's name, or a pattern.
    pub fn subjects_named(&self, pattern: &str) -> Result<Vec<Subject>> {
        if let Some(wildcard) = Wildcard::parse(pattern) {
            let classes = self.matching(pattern, wildcard)?.into_iter();
            return Ok(classes.map(|class| self.subject(class, false)).collect());
        }
        let class = if self.api.is_damaged(pattern.into()) {
            unread(pattern.into())
        } else {
            self.resolve(pattern)?
        };
        Ok(vec![self.subject(class, true)])
    }

    /// Takes `a.B#m`.
    pub(crate) fn subject_of_member(&self, written: &str) -> Result<Subject> {
        let (class, members) = self.members_named(written)?;
        Ok(Subject {
            members,
            ..self.subject(class, true)
        })
    }

    /// Sorted by name, each once, and without those that cannot be loaded.
    pub fn settled(&self, mut subjects: Vec<Subject>) -> Result<Vec<Subject>> {
        merge_repeats(&mut subjects);
        let unloadable = self.take_unloadable(&mut subjects);
        self.leave_out(unloadable, !subjects.is_empty())?;
        Ok(subjects)
    }

    pub fn subject(&self, class: &'static Class, is_named: bool) -> Subject {
        let is_closed = self
            .class_path
            .entry_of(class.name)
            .is_none_or(|entry| entry.is_closed);
        let package = match class.package() {
            package if (class.is_jdk || is_closed) && !package.is_empty() => {
                format!("{GENERATED_PACKAGE}.{package}")
            }
            package => package.to_owned(),
        };
        Subject {
            class,
            scope: Scope {
                package: package.as_str().into(),
            },
            members: Vec::new(),
            aims: Vec::new(),
            is_named,
        }
    }

    /// Those of [`Self::default_classes`] that are worth testing.
    pub(crate) fn default_subjects(&self) -> Result<Vec<Subject>> {
        let names = self.default_classes()?;
        let classes = self.worth_testing(names.iter().copied());
        if classes.is_empty() {
            let fault = names.iter().find_map(|name| self.api.fault_of(*name));
            let cause = fault.unwrap_or_else(|| {
                "the first entry of the class path holds no class with code".into()
            });
            return Err(Error::Input(format!("nothing to test: {cause}")));
        }
        Ok(classes
            .into_iter()
            .map(|class| self.subject(class, false))
            .collect())
    }

    /// A class whose file is damaged is among them, for [`Self::settled`] to name it.
    pub fn worth_testing(&self, names: impl Iterator<Item = Name>) -> Vec<&'static Class> {
        let has_code = |name: Name| match self.api.class(name) {
            Some(class) => class.members.iter().any(|member| {
                member.kind != MemberKind::Field && !member.is_abstract && !member.is_synthetic
            }),
            None => self.api.is_damaged(name),
        };

        let classes = names.filter_map(|name| {
            self.api
                .class(name)
                .or_else(|| self.damaged_top_level(name))
        });
        classes
            .filter(|class| {
                class.nesting == Nesting::TopLevel
                    && !class.is_annotation
                    && self.subject_can_name(class)
            })
            .filter(|class| {
                class.is_jdk
                    || has_code(class.name)
                    || self.api.index.family(class.name).any(has_code)
            })
            .collect()
    }

    fn damaged_top_level(&self, name: Name) -> Option<&'static Class> {
        let is_nested = name
            .match_indices('$')
            .any(|(end, _)| self.class_path.entry_of(name[..end].into()).is_some());
        (!is_nested && self.api.is_damaged(name)).then(|| unread(name))
    }

    fn subject_can_name(&self, class: &Class) -> bool {
        let is_open = !class.is_jdk
            && self
                .class_path
                .entry_of(class.name)
                .is_some_and(|entry| !entry.is_closed);
        let outside = Scope {
            package: GENERATED_PACKAGE.into(),
        };
        is_open || outside.can_name_class(&self.api, class)
    }

    fn matching(&self, pattern: &str, wildcard: Wildcard) -> Result<Vec<&'static Class>> {
        let prefix = wildcard.prefix;
        let matches = |name: &Name| wildcard.matches(name);
        let mut names: Vec<Name> = self
            .api
            .index
            .classes()
            .iter()
            .copied()
            .filter(matches)
            .collect();
        if names.is_empty() && !prefix.is_empty() {
            names = self
                .class_path
                .jdk_classes
                .classes()
                .map(|name| name.as_str().into())
                .filter(matches)
                .collect();
        }
        let classes = self.worth_testing(names.iter().copied());
        if !classes.is_empty() {
            return Ok(classes);
        }
        let packages = self
            .api
            .index
            .classes()
            .iter()
            .map(|name| package_of(name).to_owned());
        let hint = match names.iter().find_map(|name| self.api.fault_of(*name)) {
            Some(fault) => format!(": {fault}"),
            None => nearest(prefix.trim_end_matches('.'), packages)
                .map_or(String::new(), |package| {
                    format!("; the nearest package is {package}")
                }),
        };
        Err(Error::Input(format!(
            "no class to test matches {pattern}{hint}"
        )))
    }

    /// Takes `a.B$C` and `a.B.C`.
    pub fn resolve(&self, written: &str) -> Result<&'static Class> {
        if let Some(class) = self.api.class_written(written) {
            let in_own_package = Scope {
                package: class.package().into(),
            };
            if self.subject_can_name(class) && in_own_package.can_name_class(&self.api, class) {
                return Ok(class);
            }
            return Err(Error::Input(format!(
                "{written} is hidden from any test; name the class that uses it"
            )));
        }
        let classes = self.api.index.classes();
        if classes.binary_search(&written.into()).is_ok() {
            return Err(Error::Input(
                self.api.fault_of(written.into()).unwrap_or_default(),
            ));
        }
        let on_path = classes.iter().map(|name| name.to_string());
        let in_jdk = self
            .class_path
            .jdk_classes
            .classes()
            .filter(|name| name.starts_with("java."));
        let hint =
            nearest(written, on_path.chain(in_jdk)).map(|name| format!("; the nearest is {name}"));
        Err(Error::Input(format!(
            "there is no class {written} on the class path{}",
            hint.unwrap_or_default()
        )))
    }

    /// Takes `a.B#m`, and returns all overloads.
    pub fn members_named(&self, written: &str) -> Result<(&'static Class, Vec<&'static Member>)> {
        let Some((class, member)) = written.split_once('#') else {
            return Err(Error::Input(format!(
                "{written} lacks a '#'; write it as com.acme.Cart#add"
            )));
        };
        let class = self.resolve(class)?;
        let member = member.split('(').next().unwrap_or(member);
        let member = if member == simple_name(&class.name) {
            "<init>"
        } else {
            member
        };
        let inherited = self
            .api
            .instance_members(Type::named(&class.name))
            .into_iter()
            .map(|found| found.member);
        let visible = class
            .members
            .iter()
            .chain(inherited)
            .filter(|member| member.visibility > Visibility::Private);
        let (named, others): (Vec<_>, Vec<_>) = visible.partition(|found| found.name == member);
        if !named.is_empty() {
            return Ok((class, named));
        }
        let names = others.into_iter().map(|other| other.name.to_string());
        let hint = nearest(member, names).map(|name| format!("; the nearest is {name}"));
        Err(Error::Input(format!(
            "{} has no member {member} that a test can call{}",
            class.name,
            hint.unwrap_or_default()
        )))
    }
}

fn unread(name: Name) -> &'static Class {
    Box::leak(Box::new(Class::unread(name)))
}

/// Sorts by name, and leaves each class once.
pub(super) fn merge_repeats(subjects: &mut Vec<Subject>) {
    subjects.sort_by_key(|subject| subject.class.name);
    subjects.dedup_by(|repeat, first| {
        let is_repeat = repeat.class.name == first.class.name;
        if is_repeat {
            first.members.append(&mut repeat.members);
            first.is_named |= repeat.is_named;
        }
        is_repeat
    });
}

/// Weighs the last part of a name most, since people often leave out or mistake the package.
fn nearest(written: &str, known: impl Iterator<Item = String>) -> Option<String> {
    let last = |name: &str| {
        name.rsplit(['.', '$'])
            .next()
            .unwrap_or(name)
            .to_lowercase()
    };
    let distance = |name: &String| {
        (
            strsim::osa_distance(&last(written), &last(name)),
            strsim::osa_distance(written, name),
        )
    };
    known
        .map(|name| (distance(&name), name))
        .min()
        .map(|(_, name)| name)
}
