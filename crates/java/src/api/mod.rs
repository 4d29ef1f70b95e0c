//! The types and members of the class path and the JDK, as plain data. Nothing here does I/O.

mod bytecode;
mod callers;
mod class;
mod classfile;
mod hierarchy;
mod index;
mod reach;
mod signature;
mod switches;
mod types;

use std::sync::{Arc, Mutex, RwLock};

pub use class::*;
pub use hierarchy::Inherited;
pub use index::Index;
use rustc_hash::FxHashMap;
pub use types::*;

/// Why a name gives no class.
#[derive(Debug)]
pub enum Fault {
    Missing,
    /// With the cause.
    Damaged(String),
    /// The file holds this other class.
    Misplaced(Name),
}

impl Fault {
    pub fn describe(&self, class: Name) -> String {
        match self {
            Self::Missing => format!("{class} is not on the class path"),
            Self::Damaged(cause) => format!("the class file of {class} is damaged: {cause}"),
            Self::Misplaced(other) => {
                format!(
                    "the class file of {class} holds {other}: the class path names a wrong folder"
                )
            }
        }
    }
}

/// Where class files come from.
pub trait ClassFiles: Send + Sync {
    /// The bytes of a class, and whether it is the JDK's.
    fn read(&self, class: &str) -> Result<(Vec<u8>, bool), Fault>;

    /// Hears, once, of each class that was asked for, and whose file is there but of no use.
    fn passed_over(&self, class: Name, fault: &Fault);

    /// The classes that the search may look among, in the order of the class path, without the
    /// JDK's.
    fn names(&self) -> Vec<Name>;

    /// The classes of the same jar or folder as this one.
    fn names_beside(&self, _class: Name) -> Vec<Name> {
        self.names()
    }

    /// Notes where the class is from, and takes away what tests cannot use, though the class file
    /// has it.
    fn restrict(&self, class: &mut Class);
}

/// Reads each class when it is first asked for, and keeps it for the rest of the process.
pub struct Api {
    files: Arc<dyn ClassFiles>,
    classes: RwLock<FxHashMap<Name, Option<&'static Class>>>,
    /// By the position of a jar or folder on the class path.
    calls: Mutex<FxHashMap<Option<usize>, Arc<callers::Calls>>>,
    callees: RwLock<FxHashMap<[Name; 2], reach::Callees>>,
    pub index: Index,
}

impl Api {
    pub fn new(files: Arc<dyn ClassFiles>) -> Self {
        Self {
            index: Index::new(files.clone()),
            files,
            classes: RwLock::default(),
            calls: Mutex::default(),
            callees: RwLock::default(),
        }
    }

    pub fn class(&self, name: Name) -> Option<&'static Class> {
        if let Some(known) = self.classes.read().expect("no reader panics").get(&name) {
            return *known;
        }
        let read = self.read(name);
        let mut classes = self.classes.write().expect("no reader panics");
        *classes.entry(name).or_insert_with(|| match read {
            Ok(class) => Some(&*Box::leak(Box::new(class))),
            Err(Fault::Missing) => None,
            Err(fault) => {
                self.files.passed_over(name, &fault);
                None
            }
        })
    }

    /// Why [`Self::class`] gives nothing.
    pub fn fault_of(&self, name: Name) -> Option<String> {
        self.read(name).err().map(|fault| fault.describe(name))
    }

    /// Whether the class has a file that cannot be read. Such a class has not been deleted.
    pub fn is_damaged(&self, name: Name) -> bool {
        self.class(name).is_none() && matches!(self.read(name), Err(Fault::Damaged(_)))
    }

    /// Those that have been asked for so far.
    pub fn damaged_classes(&self) -> Vec<Name> {
        let classes = self.classes.read().expect("no reader panics").clone();
        classes
            .into_keys()
            .filter(|name| self.is_damaged(*name))
            .collect()
    }

    fn read(&self, name: Name) -> Result<Class, Fault> {
        let (bytes, is_jdk) = self.files.read(&name)?;
        let mut class = classfile::parse(&bytes, is_jdk, true).map_err(Fault::Damaged)?;
        if class.name != name {
            return Err(Fault::Misplaced(class.name));
        }
        self.files.restrict(&mut class);
        // A damaged file could name itself, or a class inside it, as its outer class.
        if let Nesting::Inner(outer) = class.nesting
            && outer.len() < name.len()
            && let Some(outer) = self.class(outer)
        {
            class.inherit_type_parameters(outer);
        }
        Ok(class)
    }

    /// Takes `a.B$C` and `a.B.C`.
    pub fn class_written(&self, written: &str) -> Option<&'static Class> {
        binary_names(written).find_map(|name| self.class(name.as_str().into()))
    }

    /// The bytes of a class file.
    pub fn bytes_of(&self, class: Name) -> Option<Vec<u8>> {
        Some(self.files.read(&class).ok()?.0)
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

/// The class that this one is declared in, or itself.
pub fn top_level(api: &Api, class: Name) -> Option<Name> {
    let ends = class
        .match_indices('$')
        .map(|(at, _)| at)
        .chain([class.len()]);
    ends.map(|end| Name::from(&class[..end]))
        .find(|name| api.class(*name).is_some())
}
