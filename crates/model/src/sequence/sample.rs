//! A small class of the test's own, for code that reads annotations by reflection.

use std::hash::BuildHasher;
use std::sync::Arc;

use java::api::{Name, Type};
use rustc_hash::FxBuildHasher;

use super::{Action, Catalog, Literal, Op};

/// A sample is named after its first annotation, and then this.
pub const SAMPLE_SUFFIX: &str = "Sample";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sample {
    pub marks: Vec<Mark>,
    pub properties: Vec<Property>,
}

/// A public field, and the accessor that has the annotation if the field does not.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Property {
    pub name: Name,
    pub ty: Type,
    pub start: Start,
    pub mark: Option<(Place, Mark)>,
}

/// What a field holds at first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Start {
    Default,
    Literal(Literal),
    /// An empty collection of this generic class.
    New(Name),
}

/// The order is that of the harness's `SampleClass`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Field,
    Getter,
    Setter,
}

/// One use of an annotation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mark {
    pub annotation: Name,
    pub elements: Vec<(Name, Element)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    Literal(Literal),
    /// An enum, and the name of its constant.
    Constant(Type, Name),
    Class(Type),
    List(Vec<Element>),
}

impl Element {
    /// Itself, or the items of a list.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }
}

impl Property {
    /// `getName` or `setName`.
    pub fn accessor(&self, verb: &str) -> String {
        let mut letters = self.name.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        verb.chars().chain(first).chain(letters).collect()
    }
}

impl Sample {
    pub fn all_marks(&self) -> impl Iterator<Item = &Mark> {
        let on_properties = self.properties.iter().flat_map(|one| &one.mark);
        on_properties.map(|(_, mark)| mark).chain(&self.marks)
    }

    fn elements(&self) -> impl Iterator<Item = &Element> {
        self.all_marks()
            .flat_map(|mark| &mark.elements)
            .flat_map(|(_, element)| element.items())
    }

    /// The strings in its annotations, by which the code may know its properties.
    pub fn texts(&self) -> impl Iterator<Item = &Literal> {
        self.elements().filter_map(|element| match element {
            Element::Literal(text @ Literal::Text(_)) => Some(text),
            _ => None,
        })
    }

    /// All that its source names.
    pub fn types(&self) -> impl Iterator<Item = Type> {
        let in_elements = self.elements().filter_map(|element| match element {
            Element::Constant(ty, _) | Element::Class(ty) => Some(*ty),
            _ => None,
        });
        self.all_marks()
            .map(|mark| Type::named(&mark.annotation))
            .chain(self.properties.iter().map(|property| property.ty))
            .chain(in_elements)
    }

    pub fn complexity(&self) -> u32 {
        let starts = self.properties.iter();
        let starts = starts.filter(|property| property.start != Start::Default);
        let parts = 4 * self.properties.len()
            + 2 * self.all_marks().count()
            + 2 * self.elements().count()
            + starts.count();
        20 + parts as u32
    }

    /// The same in every run.
    pub fn digest(&self) -> u64 {
        FxBuildHasher.hash_one(format!("{self:?}"))
    }

    /// Each lacks one part. The boldest come first.
    pub fn simpler(&self) -> Vec<Self> {
        let mut all = Vec::new();
        let mut edit = |change: &dyn Fn(&mut Self)| {
            let mut copy = self.clone();
            change(&mut copy);
            all.push(copy);
        };
        for at in 0..self.properties.len() {
            edit(&|copy| drop(copy.properties.remove(at)));
        }
        for at in 0..self.marks.len() {
            edit(&|copy| drop(copy.marks.remove(at)));
        }
        for (at, mark) in self.all_marks().enumerate() {
            for element in 0..mark.elements.len() {
                edit(&|copy| drop(copy.marks_mut()[at].elements.remove(element)));
            }
        }
        for at in 0..self.properties.len() {
            edit(&|copy| copy.properties[at].start = Start::Default);
        }
        all.retain(|other| other != self && other.all_marks().next().is_some());
        all
    }

    /// In the order of [`Self::all_marks`].
    pub fn marks_mut(&mut self) -> Vec<&mut Mark> {
        let on_properties = self.properties.iter_mut().flat_map(|one| &mut one.mark);
        let marks = on_properties.map(|(_, mark)| mark);
        marks.chain(&mut self.marks).collect()
    }
}

impl Catalog<'_> {
    /// Gives an object of the class, or else the class itself. `None` if an annotation lacks an
    /// element that it needs.
    pub fn sample(&self, sample: Sample, is_object: bool) -> Option<Op> {
        for mark in sample.all_marks() {
            let is_given = |name| mark.elements.iter().any(|(given, _)| *given == name);
            let mut declared = self.api.class(mark.annotation)?.members.iter();
            if declared.any(|one| one.is_abstract && !one.has_default && !is_given(one.name)) {
                return None;
            }
        }
        let output = if is_object {
            Type::object()
        } else {
            Type::class("java.lang.Class".into(), vec![Type::wildcard()])
        };
        Some(self.intern(Action::Sample(Arc::new(sample)), Vec::new(), output))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn option(name: &str) -> Property {
        let names = Element::List(vec![Element::Literal(Literal::text(name))]);
        let mark = Mark {
            annotation: "p.Option".into(),
            elements: vec![("names".into(), names)],
        };
        Property {
            name: "count".into(),
            ty: Type::object(),
            start: Start::Default,
            mark: Some((Place::Field, mark)),
        }
    }

    #[test]
    fn a_simpler_sample_lacks_one_part_and_keeps_an_annotation() {
        let of = |properties| Sample {
            marks: Vec::new(),
            properties,
        };
        let two = of(vec![option("-a"), option("-b")]);
        let simpler = two.simpler();
        assert_eq!(
            simpler[..2],
            [of(vec![option("-b")]), of(vec![option("-a")])]
        );
        assert!(
            simpler
                .iter()
                .all(|one| one.complexity() < two.complexity())
        );
        let bare = of(vec![option("-a")]).simpler();
        assert_eq!(bare.len(), 1);
        assert_eq!(bare[0].texts().count(), 0);
    }
}
