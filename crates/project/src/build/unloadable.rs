//! Subjects that no JVM could load, or that are too large. They are named and left out, and the run
//! fails when it has tested the others.

use std::collections::BTreeSet;
use std::sync::MutexGuard;

use base::error::{Error, Result};
use base::text::count;
use java::api::{MemberKind, Name, Type, Visibility};
use tracing::warn;

use super::{Module, Project, Subject};

const MOST_NAMED: usize = 10;
/// The tests of more would not fit into one class file.
const MOST_METHODS: usize = 4000;

/// What is wrong with a subject, with a class nested in it, with their supertypes, or with a type
/// in their signatures.
pub(super) struct Unloadable {
    subject: Name,
    cause: String,
}

impl Module {
    /// Takes those out of `subjects` that cannot be loaded.
    pub(super) fn take_unloadable(&self, subjects: &mut Vec<Subject>) -> Vec<Unloadable> {
        let mut taken = Vec::new();
        subjects.retain(|subject| {
            let name = subject.class.name;
            let Some(cause) = self.obstacle_to(name).or_else(|| self.excess_of(subject)) else {
                return true;
            };
            taken.push(Unloadable {
                subject: name,
                cause,
            });
            false
        });
        taken
    }

    fn excess_of(&self, subject: &Subject) -> Option<String> {
        let name = subject.class.name;
        let members = self
            .api
            .index
            .family(name)
            .filter_map(|name| self.api.class(name))
            .flat_map(|class| &class.members);
        let methods = members
            .filter(|member| {
                member.kind == MemberKind::Method && member.visibility > Visibility::Private
            })
            .count();
        if methods <= MOST_METHODS || !subject.members.is_empty() {
            return None;
        }
        Some(format!(
            "{name} has {methods} methods, and the limit is {MOST_METHODS}; name some with \
             --method, or omit the class"
        ))
    }

    fn obstacle_to(&self, subject: Name) -> Option<String> {
        let family = std::iter::once(subject).chain(self.api.index.family(subject));
        let supertypes = family.flat_map(|class| self.api.supertypes(Type::named(&class)));
        let mut needed: Vec<Name> = supertypes.filter_map(Type::class_name).collect();
        // To find one method, reflection loads the types that all of them name.
        let classes = needed
            .iter()
            .filter_map(|name| self.api.class(*name))
            .filter(|class| !class.is_jdk);
        let methods = classes
            .flat_map(|class| &class.members)
            .filter(|member| member.kind != MemberKind::Field);
        let types = methods.flat_map(|method| {
            [
                &method.erased_parameters[..],
                &[method.erased_result],
                &method.throws,
            ]
            .concat()
        });
        let element = |ty: Type| {
            std::iter::successors(Some(ty), |ty| ty.component())
                .last()?
                .class_name()
        };
        needed.extend(types.filter_map(element).collect::<BTreeSet<Name>>());
        needed.into_iter().find_map(|class| self.defect_of(class))
    }

    fn defect_of(&self, name: Name) -> Option<String> {
        if self.api.is_damaged(name) {
            return self.api.fault_of(name);
        }
        let class = self.api.class(name).filter(|class| !class.is_jdk)?;
        if class.release > self.jdk.release {
            return Some(format!(
                "{name} was compiled for Java {}, but the JDK is {}; set JAVA_HOME to a \
                 JDK {0} or later",
                class.release, self.jdk.release
            ));
        }
        let mut above = class.supertypes.iter().filter_map(|ty| ty.class_name());
        let circle = above.find(|supertype| self.api.is_subclass(*supertype, &name))?;
        Some(format!(
            "{name} and {circle} extend each other; compile them again"
        ))
    }

    /// Fails if no other subject is left.
    pub(super) fn leave_out(&self, unloadable: Vec<Unloadable>, has_others: bool) -> Result<()> {
        for Unloadable { subject, cause } in unloadable {
            if !has_others {
                return Err(Error::Input(format!("nothing to test: {cause}")));
            }
            if self.left_out().insert(subject) {
                warn!("{subject} is not tested: {cause}");
            }
        }
        Ok(())
    }

    fn left_out(&self) -> MutexGuard<'_, BTreeSet<Name>> {
        self.class_path.left_out.lock().expect("no holder panics")
    }
}

impl Project {
    /// For the end of a run: one that has left out a class that it was asked to test is no pass.
    pub fn check_none_left_out(&self) -> Result<()> {
        let mut names: Vec<&str> = Vec::new();
        for module in &self.modules {
            names.extend(module.left_out().iter().map(Name::as_str));
        }
        if names.is_empty() {
            return Ok(());
        }
        let classes = count(names.len(), "class");
        if names.len() > MOST_NAMED {
            names.splice(MOST_NAMED.., ["..."]);
        }
        let names = names.join(", ");
        Err(Error::Input(format!(
            "{classes} got no tests: {names}; the warnings above say why"
        )))
    }
}
