//! What the search has learnt about which calls lead to objects of the subject's.

use std::rc::Rc;

use java::api::{Class, Name, OBJECT, Type, Visibility, is_within};
use model::exec::Outcome;
use model::sequence::{Catalog, Op, Sequence};
use rustc_hash::{FxHashMap, FxHashSet};

use super::targets::{Targets, probed_classes};
use crate::oracle::Rulebook;

/// Objects of these types are explored even where their code is another class's.
pub const VIEWS: &[&str] = &[
    "java.util.Iterator",
    "java.util.Collection",
    "java.util.Map",
    "java.util.Map$Entry",
    "java.util.Enumeration",
];

pub struct Views {
    subject: Name,
    probed: FxHashSet<Name>,
    /// The operations that have given an object whose code belongs to the subject.
    operations: FxHashSet<usize>,
    calls: FxHashMap<Type, Rc<[Op]>>,
}

impl Views {
    pub fn new(catalog: &Catalog, subject: &Class) -> Self {
        Self {
            subject: subject.name,
            probed: probed_classes(catalog.api, subject)
                .into_iter()
                .chain([subject.name])
                .collect(),
            operations: FxHashSet::default(),
            calls: FxHashMap::default(),
        }
    }

    pub fn come_from(&self, op: &Op) -> bool {
        self.operations.contains(&op.id)
    }

    /// A target, or a call on something that a target gave. What only builds an argument is another
    /// class's business.
    pub fn is_under_test(&self, targets: &Targets, sequence: &Sequence, index: usize) -> bool {
        let statement = &sequence[index];
        match statement.receiver() {
            Some(receiver) => {
                !targets.only_sets_up(&statement.op) && self.come_from(&sequence[receiver].op)
            }
            None => targets.provenance(&statement.op).is_some(),
        }
    }

    /// Takes in what one statement has returned.
    pub fn learn(
        &mut self,
        rules: &Rulebook,
        targets: &Targets,
        sequence: &Sequence,
        outcome: &Outcome,
        index: usize,
    ) {
        let op = &sequence[index].op;
        let Some(object) = outcome.object(index) else {
            return;
        };
        if self.come_from(op) || op.output.is_plain() {
            return;
        }
        let catalog = rules.catalog;
        let is_subjects = is_within(&object.class, &self.subject)
            || catalog.is_subclass(object.class, self.subject.as_str());
        let is_stub_of_subject =
            object.class.ends_with("$$Stub") && op.output.class_name() == Some(self.subject);
        let may_be_view = self.probed.contains(&object.class) || catalog.is_any(op.output, VIEWS);
        let is_view = may_be_view
            && self.is_under_test(targets, sequence, index)
            && rules.is_examined(object.class);
        if is_subjects || is_stub_of_subject || is_view {
            self.operations.insert(op.id);
        }
    }

    /// The methods of such an object that are worth a call.
    pub fn calls_on(&mut self, catalog: &Catalog, ty: Type) -> &[Op] {
        let is_worth_calling = |op: &&Op| {
            op.member().is_some_and(|member| {
                member.visibility == Visibility::Public
                    && member.owner != OBJECT
                    && !member.checks_invariant()
            })
        };
        self.calls.entry(ty).or_insert_with(|| {
            catalog
                .methods(ty)
                .iter()
                .filter(is_worth_calling)
                .cloned()
                .collect()
        })
    }
}
