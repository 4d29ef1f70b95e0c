//! Chooses the classes to measure. Unlike the subjects of `gen`, they include those that no test
//! can name.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use java::api::{ClassFiles, Name, Nesting};
use model::sequence::Policy;

use crate::build::{Changes, Module, Project, Wildcard};

/// `--class`, `--omit-class` and `--changed`.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub patterns: &'a [String],
    pub policy: &'a Policy,
    pub changes: Option<&'a Changes>,
}

/// The classes to measure in one module.
pub struct Targets {
    /// Sorted. Each stands for the classes nested in it too.
    pub classes: Vec<Name>,
    /// The entries of the class path that hold them.
    pub entries: BTreeSet<PathBuf>,
    /// A folder with their class files and no others, since JaCoCo reports on all that it is
    /// given.
    pub copies: PathBuf,
}

impl Targets {
    /// For each module of the project.
    pub fn choose(project: &Project, choice: Choice) -> Result<Vec<Self>> {
        let mut chosen: Vec<BTreeSet<Name>> = vec![BTreeSet::new(); project.modules.len()];
        for pattern in choice.patterns {
            choose_named(project, pattern, &mut chosen)?;
        }
        if choice.patterns.is_empty() {
            chosen = project
                .modules
                .iter()
                .map(by_default)
                .collect::<Result<_>>()?;
        }
        if chosen.iter().all(BTreeSet::is_empty) {
            return Err(Error::Input(
                "nothing to measure: no class was found; name some with --class".into(),
            ));
        }
        for classes in &mut chosen {
            classes.retain(|class| !choice.policy.omits_class(class));
        }
        if chosen.iter().all(BTreeSet::is_empty) {
            return Err(Error::Input(
                "nothing to measure: every class is omitted".into(),
            ));
        }
        let mut targets = Vec::new();
        for (index, (module, mut classes)) in project.modules.iter().zip(chosen).enumerate() {
            if let Some(changes) = choice.changes {
                let changed = changes.classes_in(module)?;
                classes.retain(|class| changed.contains(class));
            }
            let copies = project.work().join(format!("targets-{index}"));
            targets.push(Self::copy(module, &classes, &copies)?);
        }
        Ok(targets)
    }

    /// The one of [`Self::classes`] that is `class` or holds it.
    pub(super) fn holder_of(&self, class: &str) -> Option<Name> {
        let find = |name: &str| {
            self.classes
                .binary_search_by(|known| known.as_str().cmp(name))
                .ok()
        };
        outer_names(class)
            .chain([class])
            .find_map(find)
            .map(|position| self.classes[position])
    }

    fn copy(module: &Module, classes: &BTreeSet<Name>, copies: &Path) -> Result<Self> {
        let is_outermost =
            |class: &Name| !outer_names(class).any(|outer| classes.contains(&outer.into()));
        let mut classes: Vec<Name> = classes.iter().copied().filter(is_outermost).collect();
        classes.sort_by_key(|class| class.as_str());
        let mut entries = BTreeSet::new();
        let unwritable = || format!("cannot write to {}", copies.display());
        fs::create_dir_all(copies).or_failure(unwritable)?;
        let families = classes
            .iter()
            .flat_map(|class| module.api.index.family(*class));
        for (number, name) in families.enumerate() {
            let class = module
                .api
                .class(name)
                .ok_or_else(|| Error::Input(module.api.fault_of(name).unwrap_or_default()))?;
            if class.release > module.jdk.release {
                return Err(Error::Input(format!(
                    "{name} was compiled for Java {}, but the JDK is {}; name a newer one with \
                     --java-home",
                    class.release, module.jdk.release
                )));
            }
            let bytes = module.api.bytes_of(name).unwrap_or_default();
            fs::write(copies.join(format!("{number}.class")), bytes).or_failure(unwritable)?;
            entries.extend(
                module
                    .class_path
                    .entry_of(name)
                    .map(|entry| entry.path.clone()),
            );
        }
        Ok(Self {
            classes,
            entries,
            copies: copies.to_owned(),
        })
    }
}

/// What stands before each `$` of a name, shortest first.
fn outer_names(class: &str) -> impl Iterator<Item = &str> {
    class.match_indices('$').map(|(end, _)| &class[..end])
}

/// Those of the module's default classes that are compiled.
fn by_default(module: &Module) -> Result<BTreeSet<Name>> {
    let on_path: BTreeSet<Name> = module.class_path.names().into_iter().collect();
    let names = module.default_classes()?.into_iter();
    Ok(names.filter(|name| on_path.contains(name)).collect())
}

/// A class is measured in the module that compiles it. One that none does is measured in the last
/// that can see it.
fn choose_named(project: &Project, pattern: &str, chosen: &mut [BTreeSet<Name>]) -> Result<()> {
    let mut is_owned = false;
    for (module, chosen) in project.modules.iter().zip(&mut *chosen) {
        let own = matching(module, pattern, module.own_classes());
        is_owned |= !own.is_empty();
        chosen.extend(own);
    }
    if is_owned {
        return Ok(());
    }
    for (module, chosen) in project.modules.iter().zip(chosen).rev() {
        let seen = matching(module, pattern, module.class_path.names().into_iter());
        if !seen.is_empty() {
            chosen.extend(seen);
            return Ok(());
        }
    }
    // This has the best words for a name that is not there.
    project
        .modules
        .last()
        .expect("there is always one")
        .subjects_named(pattern)?;
    Err(Error::Input(format!(
        "{pattern} belongs to the JDK or to the tests, and cannot be measured"
    )))
}

fn matching(module: &Module, pattern: &str, names: impl Iterator<Item = Name>) -> Vec<Name> {
    let Some(wildcard) = Wildcard::parse(pattern) else {
        let class = module
            .api
            .class_written(pattern)
            .filter(|class| !class.is_jdk)
            .map(|class| class.name);
        return names.filter(|name| Some(*name) == class).collect();
    };

    let is_top_level = |name: &Name| {
        module
            .api
            .class(*name)
            .is_none_or(|class| class.nesting == Nesting::TopLevel)
    };
    names
        .filter(|name| wildcard.matches(name) && is_top_level(name))
        .collect()
}
