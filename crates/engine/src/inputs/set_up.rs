//! Fills and configures a new object through its setters.

use std::rc::Rc;

use java::api::{MemberKind, Type, Visibility};
use model::sequence::{Op, Sequence};

use super::{Builder, DEEPEST_FREE_CHOICE};

/// A bean may be of no use until all its properties are set.
const MOST_PROPERTIES: usize = 12;

impl Builder<'_> {
    /// Fills or configures a new object, some of the time.
    pub(super) fn set_up(&mut self, sequence: &mut Sequence, var: usize, depth: usize) {
        let made_by = sequence[var].op.clone();
        if made_by.is_mock() {
            return self.give_answers(sequence, var);
        }
        self.meet_constraints(sequence, var, depth);
        let is_constant = made_by
            .member()
            .is_some_and(|member| member.kind == MemberKind::Field);
        let setters = self.setters(made_by.output);
        let is_property = |op: &&Op| op.member().is_some_and(|member| member.is_accessor);
        let is_bean = made_by.is_constructor()
            && made_by.inputs.is_empty()
            && setters.iter().filter(is_property).count() > 1;
        let is_deep = depth > DEEPEST_FREE_CHOICE;
        if is_bean
            && (self.fills_beans || (!is_deep && self.percent(if depth == 0 { 35 } else { 20 })))
        {
            let ends = |op: &&Op| !is_deep || op.parameters().iter().all(|ty| ty.is_plain());
            for op in setters
                .iter()
                .filter(is_property)
                .filter(ends)
                .take(MOST_PROPERTIES)
            {
                self.call_at(sequence, op, Some(var), depth + 1);
            }
            return;
        }
        if setters.is_empty() || is_constant || is_deep || self.percent(45) {
            return;
        }
        for _ in 0..self.rng.usize(1..4) {
            // The better of two, so that a setter that always fails is seldom tried.
            let two = [(); 2].map(|()| &setters[self.rng.usize(..setters.len())]);
            let failures = |op: &&Op| {
                let record = self.record_of(op);
                record.failed / (record.returned + 1)
            };
            if let Some(op) = two.into_iter().min_by_key(failures) {
                self.call_at(sequence, op, Some(var), depth + 1);
            }
        }
    }

    /// The public calls that may change an object of this type. Of the JDK's, only those that fill
    /// a container.
    pub fn setters(&mut self, ty: Type) -> Rc<[Op]> {
        let catalog = self.catalog;
        let is_jdk = ty
            .class_name()
            .is_none_or(|name| catalog.api.is_jdk(name) && name != self.subject.name);
        let changes = |op: &&Op| {
            let is_offered = op.member().is_some_and(|member| {
                (member.visibility == Visibility::Public || member.is_accessor)
                    && !member.is_deprecated
                    && !member.checks_invariant()
            });
            let fills = match (op.name(), op.inputs.len()) {
                ("put", 3) => catalog.is_any(ty, &["java.util.Map"]),
                // The JDK's own collections are filled from an array, which reads better.
                ("add", 2) => !is_jdk && catalog.is_any(ty, &["java.util.Collection"]),
                _ => false,
            };
            let is_jdk_member = op
                .member()
                .is_some_and(|member| member.owner.starts_with("java.") && !member.is_abstract);
            is_offered && !op.only_reads() && (fills || !(is_jdk || is_jdk_member))
        };
        self.setters
            .entry(ty)
            .or_insert_with(|| {
                catalog
                    .methods(ty)
                    .iter()
                    .filter(changes)
                    .cloned()
                    .collect()
            })
            .clone()
    }
}
