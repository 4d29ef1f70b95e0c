//! The types and members of the class path and the JDK, as plain data. Nothing here does I/O.

mod class;
mod classfile;
mod hierarchy;
mod index;
mod signature;
mod types;

use std::sync::{Arc, RwLock};

use rustc_hash::FxHashMap;

pub use class::*;
pub use hierarchy::Inherited;
pub use index::Index;
pub use types::*;

/// Where class files come from.
pub trait ClassFiles: Send + Sync {
    /// The bytes of a class, and whether it is the JDK's.
    fn read(&self, class: &str) -> Option<(Vec<u8>, bool)>;

    /// The classes that the search may look among, in the order of the class path, without the JDK's.
    fn names(&self) -> Vec<Name>;

    /// Notes where the class is from, and takes away what tests cannot use, though the class file has it.
    fn restrict(&self, class: &mut Class);
}

/// Reads each class when it is first asked for, and keeps it for the rest of the process.
pub struct Api {
    files: Arc<dyn ClassFiles>,
    classes: RwLock<FxHashMap<Name, Option<&'static Class>>>,
    pub index: Index,
}

impl Api {
    pub fn new(files: Arc<dyn ClassFiles>) -> Self {
        Self { index: Index::new(files.clone()), files, classes: RwLock::default() }
    }

    pub fn class(&self, name: Name) -> Option<&'static Class> {
        if let Some(known) = self.classes.read().expect("no reader panics").get(&name) {
            return *known;
        }
        let class = self.read(name).ok();
        let mut classes = self.classes.write().expect("no reader panics");
        *classes.entry(name).or_insert_with(|| class.map(|class| &*Box::leak(Box::new(class))))
    }

    /// Why [`Self::class`] gives nothing.
    pub fn fault_of(&self, name: Name) -> Option<String> {
        self.read(name).err()
    }

    fn read(&self, name: Name) -> Result<Class, String> {
        let (bytes, is_jdk) = self.files.read(&name).ok_or_else(|| format!("{name} is not on the class path"))?;
        let mut class = classfile::parse(&bytes, is_jdk, true)
            .map_err(|fault| format!("the class file of {name} is damaged: {fault}"))?;
        if class.name != name {
            return Err(format!("the class file of {name} holds {}: the class path names a wrong folder", class.name));
        }
        self.files.restrict(&mut class);
        if let Nesting::Inner(outer) = class.nesting
            && let Some(outer) = Some(outer).filter(|outer| outer.len() < name.len()).and_then(|name| self.class(name))
        {
            class.type_parameters.splice(0..0, outer.type_parameters.iter().cloned());
            for constructor in class.members.iter_mut().filter(|member| member.kind == MemberKind::Constructor) {
                constructor.parameters.iter_mut().take(1).for_each(|first| *first = outer.own_type());
            }
        }
        Ok(class)
    }

    /// Takes `a.B$C` and `a.B.C`.
    pub fn class_written(&self, written: &str) -> Option<&'static Class> {
        let nested = |name: &String| name.rsplit_once('.').map(|(outer, inner)| format!("{outer}${inner}"));
        std::iter::successors(Some(written.to_owned()), nested).find_map(|name| self.class(name.as_str().into()))
    }

    /// The bytes of a class file.
    pub fn bytes_of(&self, class: Name) -> Option<Vec<u8>> {
        Some(self.files.read(&class)?.0)
    }

    pub fn class_of(&self, ty: Type) -> Option<&'static Class> {
        self.class(ty.class_name()?)
    }

    /// Whether the class is from another jar or folder of the class path than the subject.
    pub fn is_dependency(&self, class: Name, subject: Name) -> bool {
        let entry_of = |name| self.class(name)?.entry;
        entry_of(class).is_some_and(|entry| Some(entry) != entry_of(subject))
    }

    pub fn is_jdk(&self, class: Name) -> bool {
        class.starts_with("java.") || self.class(class).is_some_and(|class| class.is_jdk)
    }
}
