//! What can be found only by reading the whole class path: subtypes, and who returns what.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{ClassFiles, MemberKind, Name, Visibility, classfile, is_within};

pub struct Index {
    files: Arc<dyn ClassFiles>,
    /// Sorted, so that a class is followed by those nested in it.
    classes: Vec<Name>,
    /// Read on first use, which never comes in a module that a run leaves out.
    relations: OnceLock<Relations>,
}

struct Relations {
    direct_subtypes: FxHashMap<Name, Vec<Name>>,
    providers: FxHashMap<Name, Vec<Name>>,
    listers: FxHashMap<Name, Vec<Name>>,
}

impl Relations {
    fn read(files: &dyn ClassFiles) -> Self {
        let summarise = |name: &Name| {
            let class = classfile::parse(&files.read(name).ok()?.0, false, false).ok()?;
            let supertypes: Vec<Name> = class
                .supertypes
                .iter()
                .filter_map(|ty| ty.class_name())
                .collect();
            let results: BTreeSet<Name> = (class.members.iter())
                .filter(|member| {
                    member.visibility > Visibility::Private
                        && member.kind != MemberKind::Constructor
                })
                .filter_map(|member| member.erased_result.class_name())
                .collect();
            let listed: BTreeSet<Name> = class
                .members
                .iter()
                .filter_map(|it| it.listed_class())
                .collect();
            Some((*name, supertypes, results, listed))
        };
        let summaries: Vec<_> = files.names().par_iter().filter_map(summarise).collect();
        let mut direct_subtypes = FxHashMap::<Name, Vec<Name>>::default();
        let mut providers = FxHashMap::<Name, Vec<Name>>::default();
        let mut listers = FxHashMap::<Name, Vec<Name>>::default();
        for (name, supertypes, results, listed) in summaries {
            for supertype in supertypes {
                direct_subtypes.entry(supertype).or_default().push(name);
            }
            for result in results {
                providers.entry(result).or_default().push(name);
            }
            for element in listed {
                listers.entry(element).or_default().push(name);
            }
        }
        Self {
            direct_subtypes,
            providers,
            listers,
        }
    }
}

impl Index {
    pub(super) fn new(files: Arc<dyn ClassFiles>) -> Self {
        let mut classes = files.names();
        classes.sort();
        Self {
            files,
            classes,
            relations: OnceLock::new(),
        }
    }

    fn relations(&self) -> &Relations {
        self.relations.get_or_init(|| Relations::read(&*self.files))
    }

    pub fn classes(&self) -> &[Name] {
        &self.classes
    }

    /// The class and all that are declared inside it, anonymous ones too.
    pub fn family(&self, class: Name) -> impl Iterator<Item = Name> {
        let from = self.classes.partition_point(|name| *name < class);
        let prefixed = self.classes[from..]
            .iter()
            .take_while(move |name| name.starts_with(class.as_str()));
        prefixed
            .copied()
            .filter(move |name| is_within(name, &class))
    }

    /// The class and its subtypes on the class path, nearest first.
    pub fn subtypes(&self, class: Name, most: usize) -> Vec<Name> {
        let mut found = vec![class];
        let mut next = 0;
        while next < found.len() && found.len() < most {
            for subtype in self
                .relations()
                .direct_subtypes
                .get(&found[next])
                .into_iter()
                .flatten()
            {
                if found.len() < most && !found.contains(subtype) {
                    found.push(*subtype);
                }
            }
            next += 1;
        }
        found
    }

    /// The classes with a member whose result has this class as its one type argument.
    pub fn listers(&self, class: Name) -> &[Name] {
        let listers = self.relations().listers.get(&class);
        listers.map_or(&[], Vec::as_slice)
    }

    /// The classes that have a method or a field of exactly this class.
    pub fn providers(&self, class: Name) -> &[Name] {
        self.relations()
            .providers
            .get(&class)
            .map_or(&[], Vec::as_slice)
    }
}
