//! Java types, interned so that they are cheap to copy, compare and look up.

use std::fmt;

use internment::Intern;

/// A binary class name (`a.B$C`), a member's name or a descriptor.
pub type Name = ustr::Ustr;

pub const OBJECT: &str = "java.lang.Object";
pub const STRING: &str = "java.lang.String";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(Intern<Shape>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Void,
    Primitive(Primitive),
    /// The arguments of an inner class start with those of its outer classes. A raw type has none.
    Class(Name, Vec<Type>),
    Array(Type),
    Variable(Name),
    /// `?` is `? extends Object`.
    Extends(Type),
    Super(Type),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Primitive {
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}

impl Primitive {
    pub const ALL: [Self; 8] = [
        Self::Boolean,
        Self::Byte,
        Self::Short,
        Self::Char,
        Self::Int,
        Self::Long,
        Self::Float,
        Self::Double,
    ];

    pub fn keyword(self) -> &'static str {
        [
            "boolean", "byte", "short", "char", "int", "long", "float", "double",
        ][self as usize]
    }

    pub fn descriptor(self) -> char {
        ['Z', 'B', 'S', 'C', 'I', 'J', 'F', 'D'][self as usize]
    }

    pub fn named(keyword: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.keyword() == keyword)
    }

    pub fn boxed(self) -> Type {
        Type::named(self.box_class())
    }

    fn box_class(self) -> &'static str {
        [
            "java.lang.Boolean",
            "java.lang.Byte",
            "java.lang.Short",
            "java.lang.Character",
            "java.lang.Integer",
            "java.lang.Long",
            "java.lang.Float",
            "java.lang.Double",
        ][self as usize]
    }

    /// Whether Java converts this type to `other` without a cast.
    pub fn widens_to(self, other: Self) -> bool {
        self == other || (self != Self::Boolean && other != Self::Char && self < other)
    }
}

/// No type that people write has more parts. Substitution can double a type at each step, so the
/// count needs a bound.
pub const LARGEST_TYPE: usize = 256;

/// Values for type variables.
pub type Bindings = Vec<(Name, Type)>;

impl From<Shape> for Type {
    fn from(shape: Shape) -> Self {
        Self(Intern::new(shape))
    }
}

impl From<Primitive> for Type {
    fn from(primitive: Primitive) -> Self {
        Shape::Primitive(primitive).into()
    }
}

impl Type {
    pub fn named(name: &str) -> Self {
        Self::class(name.into(), Vec::new())
    }

    pub fn class(name: Name, arguments: Vec<Type>) -> Self {
        Shape::Class(name, arguments).into()
    }

    pub fn object() -> Self {
        Self::named(OBJECT)
    }

    pub fn void() -> Self {
        Shape::Void.into()
    }

    pub fn wildcard() -> Self {
        Shape::Extends(Self::object()).into()
    }

    pub fn array(self) -> Self {
        Shape::Array(self).into()
    }

    pub fn shape(self) -> &'static Shape {
        self.0.as_ref()
    }

    pub fn class_name(self) -> Option<Name> {
        match self.shape() {
            Shape::Class(name, _) => Some(*name),
            _ => None,
        }
    }

    pub fn is(self, class: &str) -> bool {
        self.class_name().is_some_and(|name| name == class)
    }

    pub fn arguments(self) -> &'static [Type] {
        match self.shape() {
            Shape::Class(_, arguments) => arguments,
            _ => &[],
        }
    }

    pub fn component(self) -> Option<Type> {
        match self.shape() {
            Shape::Array(component) => Some(*component),
            _ => None,
        }
    }

    pub fn primitive(self) -> Option<Primitive> {
        match self.shape() {
            Shape::Primitive(primitive) => Some(*primitive),
            _ => None,
        }
    }

    /// The primitive type that this one is, or is the box of.
    pub fn unboxed(self) -> Option<Primitive> {
        self.primitive().or_else(|| {
            let class = self.class_name()?;
            Primitive::ALL
                .into_iter()
                .find(|it| class == it.box_class())
        })
    }

    /// The box of a primitive type, and any other type as it is.
    pub fn boxed(self) -> Type {
        self.primitive().map_or(self, Primitive::boxed)
    }

    pub fn is_void(self) -> bool {
        *self.shape() == Shape::Void
    }

    pub fn is_reference(self) -> bool {
        !matches!(self.shape(), Shape::Void | Shape::Primitive(_))
    }

    /// Whether a literal is all that a value of this type can be.
    pub fn is_plain(self) -> bool {
        self.unboxed().is_some() || self.is(STRING)
    }

    pub fn is_wildcard(self) -> bool {
        matches!(self.shape(), Shape::Extends(_) | Shape::Super(_))
    }

    /// The type without its arguments. A variable's bound is not known here, so it becomes
    /// `Object`.
    pub fn erased(self) -> Type {
        match self.shape() {
            Shape::Class(name, arguments) if !arguments.is_empty() => {
                Self::class(*name, Vec::new())
            }
            Shape::Array(component) => component.erased().array(),
            Shape::Extends(bound) => bound.erased(),
            Shape::Variable(_) | Shape::Super(_) => Self::object(),
            _ => self,
        }
    }

    /// The types that this one is directly made of.
    pub fn parts(self) -> &'static [Type] {
        match self.shape() {
            Shape::Class(_, arguments) => arguments,
            Shape::Array(part) | Shape::Extends(part) | Shape::Super(part) => {
                std::slice::from_ref(part)
            }
            _ => &[],
        }
    }

    /// Whether the test holds for this type or for any type inside it.
    pub fn any(self, test: &impl Fn(Type) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    /// Whether it has more than [`LARGEST_TYPE`] parts. It looks at no more than that.
    pub fn is_oversized(self) -> bool {
        let seen = std::cell::Cell::new(0);
        self.any(&|_| seen.replace(seen.get() + 1) >= LARGEST_TYPE)
    }

    pub fn has_variables(self) -> bool {
        self.any(&|part| matches!(part.shape(), Shape::Variable(_)))
    }

    pub fn depth(self) -> usize {
        self.parts()
            .iter()
            .map(|part| part.depth() + usize::from(!self.is_wildcard()))
            .max()
            .unwrap_or(0)
    }

    /// Later bindings hide earlier ones, as a method's variables hide its class's.
    pub fn substitute(self, bindings: &[(Name, Type)]) -> Type {
        if bindings.is_empty() || !self.has_variables() {
            return self;
        }
        match self.shape() {
            Shape::Variable(name) => bindings
                .iter()
                .rfind(|(bound, _)| bound == name)
                .map_or(self, |(_, ty)| *ty),
            Shape::Class(name, arguments) => Self::class(
                *name,
                arguments
                    .iter()
                    .map(|argument| argument.substitute(bindings))
                    .collect(),
            ),
            Shape::Array(component) => component.substitute(bindings).upper_bound().array(),
            Shape::Extends(bound) => {
                Shape::Extends(bound.substitute(bindings).upper_bound()).into()
            }
            Shape::Super(bound) => match bound.substitute(bindings) {
                bound if bound.is_wildcard() => Self::wildcard(),
                bound => Shape::Super(bound).into(),
            },
            Shape::Void | Shape::Primitive(_) => self,
        }
    }

    pub fn upper_bound(self) -> Type {
        match self.shape() {
            Shape::Extends(bound) => *bound,
            Shape::Super(_) => Self::object(),
            _ => self,
        }
    }

    pub fn descriptor(self) -> String {
        match self.erased().shape() {
            Shape::Primitive(primitive) => primitive.descriptor().into(),
            Shape::Array(component) => format!("[{}", component.descriptor()),
            Shape::Class(name, _) => format!("L{};", name.replace('.', "/")),
            _ => "V".into(),
        }
    }

    /// The name without package, outer classes or type arguments: `Entry`, `int[]`, `E`.
    pub fn simple_name(self) -> String {
        match self.shape() {
            Shape::Class(name, _) => simple_name(name).into(),
            Shape::Array(component) => format!("{}[]", component.simple_name()),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.shape() {
            Shape::Void => out.write_str("void"),
            Shape::Primitive(primitive) => out.write_str(primitive.keyword()),
            Shape::Class(name, arguments) if arguments.is_empty() => out.write_str(name),
            Shape::Class(name, arguments) => {
                write!(
                    out,
                    "{name}<{}>",
                    arguments
                        .iter()
                        .map(Type::to_string)
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            Shape::Array(component) => write!(out, "{component}[]"),
            Shape::Variable(name) => out.write_str(name),
            Shape::Extends(bound) if bound.is(OBJECT) => out.write_str("?"),
            Shape::Extends(bound) => write!(out, "? extends {bound}"),
            Shape::Super(bound) => write!(out, "? super {bound}"),
        }
    }
}

/// Takes an empty `package` for the unnamed one.
pub fn qualified_name(package: &str, local: &str) -> String {
    if package.is_empty() {
        local.to_owned()
    } else {
        format!("{package}.{local}")
    }
}

/// The binary names that a written one may stand for: `a.B.C`, then `a.B$C`, then `a$B$C`.
pub fn binary_names(written: &str) -> impl Iterator<Item = String> {
    std::iter::successors(Some(written.to_owned()), |name| {
        let (outer, inner) = name.rsplit_once('.')?;
        Some(format!("{outer}${inner}"))
    })
}

pub fn package_of(class: &str) -> &str {
    class.rsplit_once('.').map_or("", |(package, _)| package)
}

/// The binary name without its package.
pub fn local_name(class: &str) -> &str {
    class.rsplit_once('.').map_or(class, |(_, local)| local)
}

pub fn simple_name(class: &str) -> &str {
    let local = local_name(class);
    local
        .rsplit_once('$')
        .map(|(_, simple)| simple)
        .filter(|simple| !simple.is_empty())
        .unwrap_or(local)
}

/// The class that holds a nested one, or else the class itself, going by the name alone.
pub fn outermost(class: &str) -> &str {
    class.split_once('$').map_or(class, |(outer, _)| outer)
}

/// Whether `class` is `outer`, or is declared somewhere inside it.
pub fn is_within(class: &str, outer: &str) -> bool {
    class
        .strip_prefix(outer)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
}

/// The usual path of the file that declares a class, below its source root.
pub fn source_file(class: &str) -> String {
    outermost(class).replace('.', "/") + ".java"
}
