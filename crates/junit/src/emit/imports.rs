//! Spells type names for the test classes of one subject, importing each class unless its name is
//! taken.

use std::collections::{BTreeMap, BTreeSet};

use java::api::{
    Api, Name, Nesting, OBJECT, Shape, Type, local_name, package_of, qualified_name, simple_name,
};
use model::sequence::Catalog;

use super::{Junit, Library, Style};

pub struct Imports<'a> {
    api: &'a Api,
    package: Name,
    /// The class that each simple name stands for.
    meanings: BTreeMap<String, String>,
    /// The Java release that the tests are for.
    pub release: u16,
    pub junit: Junit,
    pub library: Library,
    statics: BTreeSet<String>,
    /// The source of members that the test class needs beside its tests, by name.
    pub helpers: BTreeMap<String, String>,
    /// A longer one becomes a constant among the helpers.
    pub longest_inline_text: usize,
}

impl<'a> Imports<'a> {
    pub fn new(catalog: &Catalog<'a>, style: Style) -> Self {
        Self {
            api: catalog.api,
            package: catalog.scope.package,
            meanings: BTreeMap::new(),
            release: style.release,
            junit: style.junit,
            library: style.library,
            statics: BTreeSet::new(),
            helpers: BTreeMap::new(),
            longest_inline_text: usize::MAX,
        }
    }

    /// The imports and the helpers. A file takes those that it mentions.
    pub fn into_lists(self) -> (Vec<String>, BTreeMap<String, String>) {
        let needs_import =
            |class: &String| !["java.lang", self.package.as_str()].contains(&package_of(class));
        let mut list: Vec<String> = self
            .meanings
            .into_values()
            .filter(needs_import)
            .chain(self.statics)
            .collect();
        list.sort();
        (list, self.helpers)
    }

    /// Takes a binary name. A nested class is written through its outer one.
    pub fn class(&mut self, name: &str) -> String {
        if let Some(outer) = self
            .api
            .class(name.into())
            .and_then(|class| class.outer())
            .filter(|outer| name.starts_with(&format!("{outer}$")))
        {
            return format!("{}.{}", self.class(&outer), &name[outer.len() + 1..]);
        }
        let is_foreign = package_of(name) != self.package;
        // Up to Java 8, javac warns of such an import, and nothing can suppress that.
        if self.release <= 8
            && is_foreign
            && self
                .api
                .class(name.into())
                .is_some_and(|class| class.is_deprecated)
        {
            return name.to_owned();
        }
        let simple = local_name(name);
        // A class of the test's own package hides `java.lang`, and could not be named if an import
        // hid it.
        let neighbour = qualified_name(&self.package, simple);
        let first_claim = || {
            if self.api.class(neighbour.as_str().into()).is_some() {
                neighbour.clone()
            } else {
                name.to_owned()
            }
        };
        if self
            .meanings
            .entry(simple.to_owned())
            .or_insert_with(first_claim)
            == name
        {
            simple.to_owned()
        } else {
            name.to_owned()
        }
    }

    /// Imports a static method, and returns its name.
    pub fn member<'n>(&mut self, class: &str, name: &'n str) -> &'n str {
        self.statics.insert(format!("static {class}.{name}"));
        name
    }

    /// Offers a helper to the test class. In its source, `{java.util.List}` stands for that class's
    /// name.
    pub fn helper(&mut self, name: &str, source: &str) {
        let is_class = |name: &str| name.contains('.') && !name.contains(char::is_whitespace);
        let mut pieces = source.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            text += &match piece.split_once('}').filter(|(class, _)| is_class(class)) {
                Some((class, rest)) => self.class(class) + rest,
                None => format!("{{{piece}"),
            };
        }
        self.helpers.insert(name.to_owned(), text);
    }

    pub fn exists(&self, class: &str) -> bool {
        self.api.class(class.into()).is_some()
    }

    pub fn ty(&mut self, ty: Type) -> String {
        match ty.shape() {
            Shape::Class(name, arguments) => self.parameterised(*name, arguments),
            Shape::Array(component) => format!("{}[]", self.ty(*component)),
            Shape::Extends(bound) if bound.is(OBJECT) => "?".into(),
            Shape::Extends(bound) => format!("? extends {}", self.ty(*bound)),
            Shape::Super(bound) => format!("? super {}", self.ty(*bound)),
            _ => ty.to_string(),
        }
    }

    fn parameterised(&mut self, name: Name, arguments: &[Type]) -> String {
        let outer = self.api.class(name).and_then(|class| {
            if let Nesting::Inner(outer) = class.nesting {
                self.api.class(outer)
            } else {
                None
            }
        });
        let (stem, own) = match outer
            .filter(|outer| (1..=arguments.len()).contains(&outer.type_parameters.len()))
        {
            Some(outer) => {
                let (outers, own) = arguments.split_at(outer.type_parameters.len());
                (
                    format!(
                        "{}.{}",
                        self.parameterised(outer.name, outers),
                        simple_name(&name)
                    ),
                    own,
                )
            }
            None => (self.class(&name), arguments),
        };
        stem + &self.arguments(own)
    }

    /// `<A, B>`, or nothing.
    pub fn arguments(&mut self, arguments: &[Type]) -> String {
        match arguments {
            [] => String::new(),
            _ => format!(
                "<{}>",
                arguments
                    .iter()
                    .map(|argument| self.ty(*argument))
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
        }
    }
}
