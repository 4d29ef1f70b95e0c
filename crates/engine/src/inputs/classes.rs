//! Class literals as arguments, for code that reflects.

use java::api::{Annotation, Class, Constant, OBJECT, Primitive, STRING, Type};
use model::sequence::Sequence;

use super::{Builder, Use};

const USUAL_CLASSES: &[&str] = &[
    STRING,
    "java.lang.Integer",
    OBJECT,
    "java.util.ArrayList",
    "java.util.List",
];

/// So many of the library's classes are looked at for annotations, the nearest first.
const MOST_READ: usize = 300;
const MOST_ANNOTATED: usize = 12;
const MOST_CALLED: usize = 60;

impl Builder<'_> {
    pub(super) fn class_literal(
        &mut self,
        sequence: &mut Sequence,
        wanted: Type,
        at: Use,
    ) -> Option<usize> {
        if let Some(sample) = self.sample(sequence, wanted, at) {
            return Some(sample);
        }
        let literals = self.literals(at.op);
        let mut candidates: Vec<Type> =
            [&literals.local.types[..], &literals.subject.types[..]].concat();
        candidates.extend(USUAL_CLASSES.iter().map(|name| Type::named(name)));
        candidates.extend([
            Type::named(&self.subject.name),
            Type::named(STRING).array(),
            Primitive::Int.into(),
        ]);
        if let Some(bound) = wanted
            .arguments()
            .first()
            .and_then(|argument| argument.upper_bound().class_name())
        {
            let subtypes = self
                .catalog
                .api
                .index
                .subtypes(bound, if bound == OBJECT { 1 } else { 6 });
            candidates.extend(subtypes.iter().map(|name| Type::named(name)));
        }
        self.rng.shuffle(&mut candidates);
        if self.annotated.is_none() {
            self.annotated = Some(self.annotated_classes());
        }
        let annotated = self.annotated.iter().flatten().copied();
        let annotated: Vec<Type> = annotated.collect();
        if let Some(first) = self.rng.choice(annotated)
            && self.percent(50)
        {
            candidates.insert(0, first);
        }
        let nameable = candidates
            .into_iter()
            .filter(|ty| self.catalog.can_name(ty.erased()));
        let op = nameable
            .map(|ty| self.catalog.class_literal(ty))
            .find(|op| self.catalog.is_assignable(op.output, wanted))?;
        Some(sequence.add(&op, []))
    }

    /// The annotations that the subject's code mentions, or the code that it calls.
    pub(super) fn read_annotations(&mut self) -> &[&'static Class] {
        let (catalog, api, subject) = (self.catalog, self.catalog.api, self.subject);
        let find = || {
            let reached = api.classes_reached(subject).into_iter().take(MOST_CALLED);
            let classes = std::iter::once(subject.name)
                .chain(reached)
                .flat_map(|name| api.index.family(name))
                .filter_map(|name| api.class(name));
            let members = classes.flat_map(|class| &class.members);
            let mut found: Vec<&'static Class> = Vec::new();
            for constant in members.flat_map(|member| &member.constants) {
                if let Constant::Type(ty) = constant
                    && let Some(class) = api.class_of(*ty).filter(|class| class.is_annotation)
                    && catalog.scope.can_name_class(api, class)
                    && found.iter().all(|known| known.name != class.name)
                {
                    found.push(class);
                }
            }
            found
        };
        let is_guided = self.constants.is_some();
        self.annotations
            .get_or_insert_with(|| if is_guided { find() } else { Vec::new() })
    }

    /// Those of the subject's library that have such an annotation anywhere.
    fn annotated_classes(&mut self) -> Vec<Type> {
        let (api, subject, read) = (
            self.catalog.api,
            self.subject.name,
            self.read_annotations().to_vec(),
        );
        if read.is_empty() {
            return Vec::new();
        }
        let is_read = |found: &Annotation| read.iter().any(|class| class.name == found.class);
        let has_one = |class: &&Class| {
            let on_members = class.members.iter().flat_map(|member| {
                member
                    .parameter_annotations
                    .iter()
                    .flatten()
                    .chain(&member.annotations)
            });
            !class.is_annotation && on_members.chain(&class.annotations).any(is_read)
        };
        let names = api.index.classes();
        let own = names.partition_point(|name| *name < subject);
        let mut near: Vec<usize> = (own.saturating_sub(MOST_READ / 2)..names.len())
            .take(MOST_READ)
            .collect();
        near.sort_by_key(|index| index.abs_diff(own));
        near.into_iter()
            .filter_map(|index| api.class(names[index]))
            .filter(|class| !api.is_dependency(class.name, subject))
            .filter(has_one)
            .take(MOST_ANNOTATED)
            .map(|class| Type::named(&class.name))
            .collect()
    }
}
