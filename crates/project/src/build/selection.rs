//! Chooses a run's subjects among all modules.

use base::error::{Error, Result};
use model::sequence::Policy;
use rustc_hash::FxHashSet;

use super::subjects::merge_repeats;
use super::{Changes, Module, Project, Subject};

/// `--class`, `--method` and `--changed`.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub classes: &'a [String],
    pub methods: &'a [String],
    pub changes: Option<&'a Changes>,
    pub policy: &'a Policy,
    /// Generated classes count even if no name is spelled out.
    pub takes_generated: bool,
}

impl Selection<'_> {
    /// Takes out the subjects that are omitted, generated or unchanged.
    fn narrow(&self, module: &Module, subjects: &mut Vec<Subject>) -> Result<()> {
        subjects.retain(|subject| !self.policy.omits_class(&subject.class.name));
        if !self.takes_generated {
            subjects.retain(|subject| subject.is_named || !module.is_building_block(subject.class));
        }
        if let Some(changes) = self.changes {
            let changed = changes.classes_in(module)?;
            subjects.retain(|subject| changed.contains(&subject.class.name));
        }
        Ok(())
    }
}

impl Project {
    /// For each module, its subjects sorted by name.
    pub fn subjects(&self, selection: Selection) -> Result<Vec<Vec<Subject>>> {
        let mut chosen: Vec<Vec<Subject>> = vec![Vec::new(); self.modules.len()];
        for pattern in selection.classes {
            self.choose(&mut chosen, |module| module.subjects_named(pattern))?;
        }
        if !selection.methods.is_empty() {
            chosen.fill(Vec::new());
        } else if selection.classes.is_empty() {
            self.choose(&mut chosen, Module::default_subjects)?;
        }
        for method in selection.methods {
            self.choose(&mut chosen, |module| {
                Ok(vec![module.subject_of_member(method)?])
            })?;
        }
        let mut unloadable = Vec::new();
        for (module, subjects) in self.modules.iter().zip(&mut chosen) {
            selection.narrow(module, subjects)?;
            merge_repeats(subjects);
            unloadable.push(module.take_unloadable(subjects));
        }
        let has_subjects = chosen.iter().any(|subjects| !subjects.is_empty());
        for (module, unloadable) in self.modules.iter().zip(unloadable) {
            module.leave_out(unloadable, has_subjects)?;
        }
        if !has_subjects && selection.changes.is_none() {
            return Err(Error::Input(
                "nothing to test: every class is omitted, generated, or not written in Java; \
                 --all-members takes the last two"
                    .into(),
            ));
        }
        Ok(chosen)
    }

    /// A class is tested in the module that compiles it. One that none does is tested in the first
    /// that can see it.
    fn choose(
        &self,
        chosen: &mut [Vec<Subject>],
        find: impl Fn(&Module) -> Result<Vec<Subject>>,
    ) -> Result<()> {
        let mut found: Vec<Result<Vec<Subject>>> = self.modules.iter().map(find).collect();
        let mut is_owned = false;
        if self.build_tool.is_some() {
            for (index, module) in self.modules.iter().enumerate() {
                let own: FxHashSet<_> = module.own_classes().collect();
                for subject in found[index].iter().flatten() {
                    if own.contains(&subject.class.name) {
                        chosen[index].push(subject.clone());
                        is_owned = true;
                    }
                }
            }
        }
        if !is_owned {
            // The last module usually sees most, and so has the best hint at a misspelt name.
            let index = found
                .iter()
                .position(Result::is_ok)
                .unwrap_or(found.len() - 1);
            chosen[index].extend(found.swap_remove(index)?);
        }
        Ok(())
    }
}
