//! Subjects that no JVM could load, or that are too large. They are named and left out, and the run
//! fails when it has tested the others.

use std::collections::BTreeSet;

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
            "{name} has {methods} methods, and the limit is {MOST_METHODS}; name some with --method, or omit the class"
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
                "{name} was compiled for Java {}, but the JDK is {}; set JAVA_HOME to a JDK {0} or later",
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
            if self
                .class_path
                .left_out
                .lock()
                .expect("no holder panics")
                .insert(subject)
            {
                warn!("{subject} is not tested: {cause}");
            }
        }
        Ok(())
    }
}

impl Project {
    /// For the end of a run: one that has left out a class that it was asked to test is no pass.
    pub fn check_none_left_out(&self) -> Result<()> {
        let mut names: Vec<&str> = Vec::new();
        for module in &self.modules {
            names.extend(
                module
                    .class_path
                    .left_out
                    .lock()
                    .expect("no holder panics")
                    .iter()
                    .map(Name::as_str),
            );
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

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;
    use std::path::Path;

    use jvm::jdk::Jdk;
    use model::sequence::Policy;

    use super::*;
    use crate::build::{OwnTests, Selection, Setup, files_under};

    const SOURCE: &str = "class Good { void f() {} } class Cut { void f() {} } class Heir extends Cut { void g() {} }
        class Outer { static class Inner { void f() {} } } class Newer { void f() {} } class RingA extends RingB {}
        class RingB extends RingC {} class RingC {} class Taker { void f(Cut[] all) {} }";

    fn compile(folder: &Path) -> std::path::PathBuf {
        let (source, classes) = (folder.join("All.java"), folder.join("classes"));
        fs::write(&source, SOURCE).unwrap();
        assert_eq!(
            Jdk::find(None)
                .unwrap()
                .compile(&[source], &[], None, &classes)
                .unwrap(),
            None
        );
        classes
    }

    /// The subjects, and the error at the end of the run.
    fn select(class_path: &Path, classes: &[&str]) -> Result<(Vec<String>, Option<String>)> {
        let project = Project::open(
            &Setup {
                class_path: Some(class_path.into()),
                ..Setup::default()
            },
            OwnTests::Unused,
        )?;
        let (classes, policy) = (
            &classes.iter().map(ToString::to_string).collect::<Vec<_>>(),
            &Policy::default(),
        );
        let subjects = project.subjects(Selection {
            classes,
            methods: &[],
            changes: None,
            policy,
            takes_generated: true,
        })?;
        let names = subjects[0]
            .iter()
            .map(|subject| subject.class.name.to_string())
            .collect();
        Ok((
            names,
            project
                .check_none_left_out()
                .err()
                .map(|error| error.to_string()),
        ))
    }

    #[test]
    fn a_class_that_cannot_be_loaded_fails_the_run_and_costs_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let classes = compile(folder.path());
        let edit = |class: &str, change: &dyn Fn(&mut Vec<u8>)| {
            let path = classes.join(format!("{class}.class"));
            let mut bytes = fs::read(&path).unwrap();
            change(&mut bytes);
            fs::write(path, bytes).unwrap();
        };
        edit("Cut", &|bytes| bytes.truncate(100));
        edit("Outer$Inner", &Vec::clear);
        edit("Newer", &|bytes| bytes[7] = 144);
        edit("RingB", &|bytes| {
            let at = bytes.windows(5).position(|name| name == b"RingC").unwrap();
            bytes[at + 4] = b'A';
        });
        fs::write(classes.join("._Good.class"), "what macOS leaves").unwrap();

        let (subjects, error) = select(&classes, &[]).unwrap();
        assert_eq!(subjects, ["Good", "RingC"]);
        assert!(
            error
                .unwrap()
                .contains(": Cut, Heir, Newer, Outer, RingA, RingB, Taker;")
        );
        assert_eq!(
            select(&classes, &["Good"]).unwrap(),
            (vec!["Good".into()], None)
        );
        assert!(
            select(&classes, &["Good", "Cut"])
                .unwrap()
                .1
                .unwrap()
                .contains(": Cut;")
        );
        assert!(
            select(&classes, &["Heir"])
                .unwrap_err()
                .to_string()
                .contains("the class file of Cut is damaged")
        );
    }

    #[test]
    fn a_damaged_entry_of_a_jar_is_not_taken_as_missing() {
        let folder = tempfile::tempdir().unwrap();
        let mut jar = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for file in files_under(&compile(folder.path()), "class") {
            let stored = zip::write::SimpleFileOptions::default()
                .compression_method(zip::CompressionMethod::Stored);
            jar.start_file(file.file_name().unwrap().to_str().unwrap(), stored)
                .unwrap();
            jar.write_all(&fs::read(file).unwrap()).unwrap();
        }
        let mut bytes = jar.finish().unwrap().into_inner();
        // The first entry is Cut.
        let at = bytes
            .windows(8)
            .position(|name| name == b"All.java")
            .unwrap();
        bytes[at] = b'B';
        let path = folder.path().join("all.jar");
        fs::write(&path, bytes).unwrap();
        assert!(
            select(&path, &[])
                .unwrap()
                .1
                .unwrap()
                .contains(": Cut, Heir, Taker;")
        );
    }
}
