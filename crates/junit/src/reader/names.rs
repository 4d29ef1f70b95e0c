//! What the names of classes and types mean in a test.

use java::api::{
    LARGEST_TYPE, Name, Primitive, Shape, Type, TypeParameter, binary_names, local_name, package_of,
};
use tree_sitter::Node;

use super::interpreter::{Interpreter, Read};
use super::source::TestClass;
use super::syntax::parts;

/// Where code without imports finds the JDK's classes.
const USUAL_PACKAGES: &[&str] = &[
    "java.util",
    "java.io",
    "java.math",
    "java.time",
    "java.nio",
    "java.nio.charset",
    "java.util.function",
    "java.text",
    "java.net",
];
const MOST_SUPERCLASSES: usize = 10;
/// Each guess at what a name means is interned for good, and a name has as many guesses as dots.
const LONGEST_NAME: usize = 1000;

impl<'s> Interpreter<'_, 's> {
    /// The classes whose members a class can use by their simple names, nearest first, as far as
    /// their source is known.
    pub fn scopes(&self, class: TestClass<'s>) -> Vec<TestClass<'s>> {
        let outer =
            |class: &TestClass<'s>| self.sources.class(class.name.rsplit_once('$')?.0.into());
        let superclass = |class: &TestClass<'s>| self.sources.class(self.superclass(*class)?);
        let chain = |class| std::iter::successors(Some(class), superclass).take(MOST_SUPERCLASSES);
        std::iter::successors(Some(class), outer)
            .flat_map(chain)
            .collect()
    }

    pub fn superclass(&self, class: TestClass<'s>) -> Option<Name> {
        let written = class
            .unit
            .text_of(*parts(class.node.child_by_field_name("superclass")?).first()?);
        self.qualified(class, written.split('<').next()?, &[])
    }

    fn exists(&self, name: &str) -> Option<Name> {
        let name = Name::from(name.trim_start_matches('.'));
        let is_known = self.sources.has_class(name) || self.catalog.api.class(name).is_some();
        is_known.then_some(name)
    }

    /// Takes `a.B.C` for `a.B$C`.
    pub fn fully_qualified(&self, written: &str) -> Option<Name> {
        if written.len() > LONGEST_NAME {
            return None;
        }
        binary_names(written).find_map(|name| self.exists(&name))
    }

    /// A class that is nested in this one, or in one of its supertypes.
    pub fn nested(&self, outer: Name, simple: &str) -> Option<Name> {
        let mut above = self
            .catalog
            .api
            .supertypes(Type::named(&outer))
            .into_iter()
            .filter_map(Type::class_name);
        above.find_map(|class| self.exists(&format!("{class}${simple}")))
    }

    pub fn class_named(&self, written: &str) -> Option<Name> {
        self.qualified(self.frame.class, written, &self.scopes(self.frame.class))
    }

    fn qualified(&self, user: TestClass, written: &str, scopes: &[TestClass]) -> Option<Name> {
        if written.len() > LONGEST_NAME {
            return None;
        }
        let written: String = written.split_whitespace().collect();
        let mut words = written.split('.');
        let first = self.simple(user, words.next()?, scopes);
        let inside = first
            .and_then(|first| words.try_fold(first, |outer, simple| self.nested(outer, simple)));
        if inside.is_none() && written.contains('.') {
            return self.fully_qualified(&written);
        }
        inside
    }

    fn simple(&self, user: TestClass, simple: &str, scopes: &[TestClass]) -> Option<Name> {
        let unit = user.unit;
        let imports = || unit.imports.iter().chain(&unit.static_imports);
        let in_package = |package: &str| self.fully_qualified(&format!("{package}.{simple}"));
        let own = || {
            std::iter::successors(Some(user.name.as_str()), |name| {
                Some(name.rsplit_once('$')?.0)
            })
            .find_map(|outer| self.exists(&format!("{outer}${simple}")))
        };
        (own().or_else(|| {
            scopes
                .iter()
                .find_map(|class| self.exists(&format!("{}${simple}", class.name)))
        }))
        .or_else(|| {
            imports()
                .filter(|import| local_name(import) == simple)
                .find_map(|import| self.fully_qualified(import))
        })
        .or_else(|| self.exists(&format!("{}.{simple}", unit.package)))
        .or_else(|| {
            imports()
                .filter_map(|import| import.strip_suffix(".*"))
                .find_map(in_package)
        })
        .or_else(|| self.exists(&format!("java.lang.{simple}")))
        .or_else(|| self.guessed(simple))
    }

    /// For code that lacks its imports: a usual class of the JDK's, or the one nearest to the
    /// test's package.
    fn guessed(&self, simple: &str) -> Option<Name> {
        if self.passed_over.is_none() || !simple.starts_with(char::is_uppercase) {
            return None;
        }
        let package = self.catalog.scope.package;
        let shared = |name: &&Name| {
            package_of(name)
                .split('.')
                .zip(package.split('.'))
                .take_while(|(a, b)| a == b)
                .count()
        };
        let namesakes = self
            .catalog
            .api
            .index
            .classes()
            .iter()
            .filter(|name| java::api::simple_name(name) == simple);
        let usual = USUAL_PACKAGES
            .iter()
            .find_map(|package| self.exists(&format!("{package}.{simple}")));
        usual.or_else(|| namesakes.rev().max_by_key(shared).copied())
    }

    /// A raw type gets its variables' bounds, and so takes what Java lets it take.
    pub fn ty(&self, node: Node) -> Read<Type> {
        if node.descendant_count() > LARGEST_TYPE {
            return Err(self.oversized_type(node));
        }
        let inner = parts(node);
        let missing = || self.skip(node, format!("there is no class {}", self.quote(node)));
        Ok(match node.kind() {
            "void_type" => Type::void(),
            "integral_type" | "floating_point_type" | "boolean_type" => {
                Primitive::named(self.text(node))
                    .ok_or_else(missing)?
                    .into()
            }
            "array_type" => {
                with_dimensions(self.ty(inner[0])?, self.field_text(node, "dimensions"))
            }
            "annotated_type" => self.ty(inner[inner.len() - 1])?,
            "wildcard" => match inner
                .last()
                .filter(|last| !last.kind().ends_with("annotation"))
            {
                None => Type::wildcard(),
                Some(bound) if inner.iter().any(|part| part.kind() == "super") => {
                    Shape::Super(self.ty(*bound)?).into()
                }
                Some(bound) => Shape::Extends(self.ty(*bound)?).into(),
            },
            _ => {
                let (name, arguments) = self.name_and_arguments(node)?;
                let class = self.class_named(&name).ok_or_else(missing)?;
                let parameters = self
                    .catalog
                    .api
                    .class(class)
                    .map_or(&[][..], |class| &class.type_parameters);
                Type::class(
                    class,
                    if arguments.len() == parameters.len() {
                        arguments
                    } else {
                        parameters.iter().map(TypeParameter::erasure).collect()
                    },
                )
            }
        })
    }

    /// `Outer<A>.Inner<B>` gives `Outer.Inner`, with both arguments.
    pub fn name_and_arguments(&self, node: Node) -> Read<(String, Vec<Type>)> {
        if !["generic_type", "scoped_type_identifier"].contains(&node.kind()) {
            return Ok((self.text(node).to_owned(), Vec::new()));
        }
        if node.descendant_count() > LARGEST_TYPE {
            return Err(self.oversized_type(node));
        }
        let mut names = Vec::new();
        let mut arguments = Vec::new();
        for part in parts(node)
            .into_iter()
            .filter(|part| !part.kind().ends_with("annotation"))
        {
            if part.kind() == "type_arguments" {
                // A helper's type variable is no class.
                arguments.extend(
                    parts(part)
                        .into_iter()
                        .map(|argument| self.ty(argument).unwrap_or(Type::wildcard())),
                );
            } else {
                let (name, more) = self.name_and_arguments(part)?;
                names.push(name);
                arguments.extend(more);
            }
        }
        Ok((names.join("."), arguments))
    }

    /// `None` for `var`, a type variable or a class that is gone. The value's own type serves then.
    pub fn declared_type(&self, declaration: Node, declarator: Node) -> Option<Type> {
        Some(with_dimensions(
            self.ty(declaration.child_by_field_name("type")?).ok()?,
            self.field_text(declarator, "dimensions"),
        ))
    }

    pub fn parameter_type(&self, parameter: Node) -> Option<Type> {
        match parameter.kind() {
            "spread_parameter" => Some(
                self.ty(parts(parameter)
                    .into_iter()
                    .find(|part| part.kind() != "modifiers")?)
                    .ok()?
                    .array(),
            ),
            _ => self.declared_type(parameter, parameter),
        }
    }

    /// The `Foo` of `Foo.class`.
    pub fn class_literal_type(&self, node: Node) -> Read<Type> {
        match parts(node).first() {
            Some(named) if node.kind() == "class_literal" => Ok(self.ty(*named)?.erased()),
            _ => Err(self.unknown(node)),
        }
    }
}

pub fn with_dimensions(ty: Type, brackets: &str) -> Type {
    brackets
        .matches('[')
        .take(LARGEST_TYPE)
        .fold(ty, |ty, _| ty.array())
}
