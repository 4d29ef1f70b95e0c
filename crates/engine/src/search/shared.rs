//! The inputs that one search has won, for the searches of the library's other classes.

use java::api::{MemberKind, Primitive, Type};
use model::sequence::{Literal, Recipe, Sequence};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Search;
use crate::inputs::Text;

const MOST_PER_TYPE: usize = 24;
const MOST_TEXTS: usize = 120;
const MOST_WRITTEN: usize = 32;

#[derive(Default)]
pub struct SharedInputs {
    objects: Vec<Recipe>,
    written: Vec<Recipe>,
    texts: Vec<Text>,
}

impl Search<'_, '_> {
    /// Takes the sequences of the tests that return, which are short and known to be legal.
    pub fn inputs_to_share<'t>(
        &self,
        tests: impl DoubleEndedIterator<Item = &'t Sequence>,
    ) -> SharedInputs {
        let (api, subject) = (self.builder.catalog.api, self.builder.subject.name);
        let is_of_library = |ty: Type| {
            ty.class_name()
                .is_some_and(|class| !api.is_jdk(class) && !api.is_dependency(class, subject))
        };
        let mut shared = SharedInputs::default();
        let mut counts = FxHashMap::<Type, usize>::default();
        for sequence in tests.rev().filter(|sequence| !sequence.has_null()) {
            let last = sequence.last_index();
            for var in sequence[last].receiver().into_iter().chain([last]) {
                let ty = sequence[var].op.output;
                let count = counts.entry(ty).or_default();
                let is_changed = var == last || !sequence[last].op.only_reads();
                if is_changed && is_of_library(ty) && *count < MOST_PER_TYPE {
                    *count += 1;
                    shared.objects.extend(Recipe::of(sequence, var));
                }
            }
            for (.., literal) in sequence.literals() {
                if let Literal::Text(text) = literal
                    && shared.texts.len() < MOST_TEXTS
                    && !shared.texts.contains(text)
                {
                    shared.texts.push(text.clone());
                }
            }
        }
        let writers = self.products.writers.iter().rev().take(MOST_WRITTEN);
        let written = writers.filter_map(|sequence| Recipe::of(sequence, sequence.last_index()));
        shared.written = written.collect();
        shared
    }

    /// Takes what the subject's calls have a use for. The texts come along with any object, and
    /// from the classes that the subject calls.
    pub fn take_shared<'i>(&mut self, all: impl Iterator<Item = (&'i SharedInputs, bool)>) {
        let wanted = self.wanted_types();
        let builder = &mut *self.builder;
        let catalog = builder.catalog;
        let mut is_wanted = FxHashMap::default();
        for (shared, is_called) in all {
            let mut takes_texts = is_called;
            for recipe in &shared.objects {
                let ty = recipe.output();
                let fits = || wanted.iter().any(|one| catalog.is_assignable(ty, *one));
                if *is_wanted.entry(ty).or_insert_with(fits)
                    && let Some((sequence, var)) = recipe.in_catalog(catalog)
                {
                    builder.pool.add(&sequence, var, &mut builder.rng);
                    takes_texts = true;
                }
            }
            if wanted.contains(&bytes()) {
                let written = shared.written.iter();
                for (sequence, var) in written.filter_map(|recipe| recipe.in_catalog(catalog)) {
                    builder.written.add(&sequence, var, &mut builder.rng);
                }
            }
            if takes_texts {
                for text in &shared.texts {
                    builder.corpus.add(text, &mut builder.rng);
                }
            }
        }
    }

    /// The library's types that the targets take, or that it takes to construct those; and bytes,
    /// if they take any source of them.
    fn wanted_types(&self) -> Vec<Type> {
        let (catalog, api) = (self.builder.catalog, self.builder.catalog.api);
        let targets = self.targets.all.iter();
        let direct = targets.flat_map(|target| target.op.inputs.iter().copied());
        let direct: Vec<Type> = direct.flat_map(with_parts).collect();
        let classes = direct.iter().filter_map(|ty| api.class_of(*ty));
        let members = classes
            .filter(|class| !class.is_jdk)
            .flat_map(|class| &class.members);
        let makers =
            members.filter(|member| member.kind == MemberKind::Constructor || member.is_static);
        let indirect = makers.flat_map(|member| member.erased_parameters.iter().copied());
        let mut seen = FxHashSet::default();
        let is_source = |ty| catalog.is_any(ty, SOURCES);
        let all = direct.iter().copied().chain(indirect);
        all.map(|ty| {
            if is_source(ty) && api.class_of(ty).is_some_and(|class| class.is_jdk) {
                bytes()
            } else {
                ty
            }
        })
        .filter(|ty| *ty == bytes() || api.class_of(*ty).is_some_and(|class| !class.is_jdk))
        .filter(|ty| seen.insert(*ty))
        .collect()
    }
}

/// The JDK's types through which code reads bytes.
const SOURCES: &[&str] = &[
    "java.io.InputStream",
    "java.io.DataInput",
    "java.io.File",
    "java.nio.file.Path",
    "java.nio.ByteBuffer",
];

fn bytes() -> Type {
    Type::from(Primitive::Byte).array()
}

/// A list or an array needs its elements.
fn with_parts(ty: Type) -> impl Iterator<Item = Type> {
    std::iter::once(ty).chain(ty.parts().iter().map(|part| part.upper_bound()))
}
