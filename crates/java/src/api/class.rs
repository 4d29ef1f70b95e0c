//! Classes and their members, as a class file declares them.

use std::fmt;

use super::{Bindings, Name, Shape, Type, package_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    Private,
    Package,
    Protected,
    Public,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TypeParameter {
    pub name: Name,
    pub bounds: Vec<Type>,
}

impl TypeParameter {
    /// What the variable stands for where nothing binds it.
    pub fn erasure(&self) -> Type {
        self.bounds
            .first()
            .map_or(Type::object(), |bound| bound.erased())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    TopLevel,
    Static(Name),
    /// Needs an instance of the outer class.
    Inner(Name),
    /// Anonymous, local or synthetic: no source can name it.
    Hidden,
}

#[derive(Debug)]
pub struct Class {
    pub name: Name,
    pub visibility: Visibility,
    pub nesting: Nesting,
    pub is_interface: bool,
    pub is_annotation: bool,
    pub is_abstract: bool,
    /// Final, sealed or an enum: a test cannot extend it.
    pub is_closed: bool,
    pub is_enum: bool,
    pub is_jdk: bool,
    /// Its source is in another language, such as Kotlin.
    pub is_foreign: bool,
    /// The position of its jar or folder on the class path. `None` for the JDK's.
    pub entry: Option<usize>,
    pub is_deprecated: bool,
    pub annotations: Vec<Annotation>,
    /// The bytes of its methods' code.
    pub code_size: usize,
    /// The Java release that the class file needs.
    pub release: u16,
    /// For an inner class, those of its outer classes come first.
    pub type_parameters: Vec<TypeParameter>,
    /// The superclass first, if there is one.
    pub supertypes: Vec<Type>,
    pub members: Vec<Member>,
}

impl Class {
    /// Stands for a class whose file cannot be read, until a run has settled what it was asked to
    /// test.
    pub fn unread(name: Name) -> Self {
        Self {
            name,
            visibility: Visibility::Public,
            nesting: Nesting::TopLevel,
            is_interface: false,
            is_annotation: false,
            is_abstract: false,
            is_closed: true,
            is_enum: false,
            is_jdk: false,
            is_foreign: false,
            entry: None,
            is_deprecated: false,
            annotations: Vec::new(),
            code_size: 0,
            release: 0,
            type_parameters: Vec::new(),
            supertypes: Vec::new(),
            members: Vec::new(),
        }
    }

    pub fn package(&self) -> &'static str {
        package_of(self.name.as_str())
    }

    /// The type of `this`.
    pub fn own_type(&self) -> Type {
        let variables = self
            .type_parameters
            .iter()
            .map(|parameter| Shape::Variable(parameter.name).into());
        Type::class(self.name, variables.collect())
    }

    /// An inner class sees the variables of its outer one, and its constructors take an instance
    /// that has them.
    pub(super) fn inherit_type_parameters(&mut self, outer: &Class) {
        self.type_parameters
            .splice(0..0, outer.type_parameters.iter().cloned());
        for member in &mut self.members {
            if member.kind == MemberKind::Constructor
                && let Some(first) = member.parameters.first_mut()
            {
                *first = outer.own_type();
            }
        }
    }

    /// Keeps what an older version of the class has too. If there is none, no test can name it.
    pub fn keep_only(&mut self, older: Option<&[u8]>) {
        match older.map(|bytes| super::classfile::parse(bytes, self.is_jdk, false)) {
            Some(Ok(older)) => self.members.retain(|member| {
                older
                    .members
                    .iter()
                    .any(|old| (old.name, old.descriptor) == (member.name, member.descriptor))
            }),
            Some(Err(_)) => {}
            None => {
                self.visibility = Visibility::Private;
                self.members.clear();
            }
        }
    }

    pub fn is_annotated(&self, name: &str) -> bool {
        has_annotation(&self.annotations, name)
    }

    pub fn outer(&self) -> Option<Name> {
        match self.nesting {
            Nesting::Static(outer) | Nesting::Inner(outer) => Some(outer),
            Nesting::TopLevel | Nesting::Hidden => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    Constructor,
    Method,
    Field,
}

/// A constant in a method's code.
#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Integer(i64),
    Decimal(f64),
    Text(String),
    /// The operand of `instanceof`, or a class literal.
    Type(Type),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    pub class: Name,
    /// Those that are numbers, strings or the names of enum constants, where they differ from their defaults.
    /// An array has an entry for each element.
    pub values: Vec<(Name, Constant)>,
}

/// By its simple name, from any package.
fn has_annotation(annotations: &[Annotation], name: &str) -> bool {
    annotations
        .iter()
        .any(|annotation| super::simple_name(&annotation.class) == name)
}

/// A call of an instance method.
#[derive(Clone, Debug)]
pub struct Site {
    pub class: Name,
    pub name: Name,
    pub descriptor: Name,
    /// What the result is cast to at once.
    pub cast: Option<Type>,
}

#[derive(Debug)]
pub struct Member {
    pub owner: Name,
    /// `<init>` for a constructor.
    pub name: Name,
    pub descriptor: Name,
    pub kind: MemberKind,
    pub visibility: Visibility,
    pub is_static: bool,
    pub is_abstract: bool,
    pub is_final: bool,
    pub is_varargs: bool,
    /// Of an annotation's element.
    pub has_default: bool,
    pub is_deprecated: bool,
    /// Made by the compiler: only its constants matter.
    pub is_synthetic: bool,
    pub annotations: Vec<Annotation>,
    /// Empty if no parameter has any.
    pub parameter_annotations: Vec<Vec<Annotation>>,
    /// All that it does is to return a field, to store its parameter in one, or to call `super()`.
    pub is_accessor: bool,
    /// As far as its name and its own code tell, a call changes nothing.
    pub only_reads: bool,
    pub type_parameters: Vec<TypeParameter>,
    /// An inner class's constructor takes the outer instance first.
    pub parameters: Vec<Type>,
    pub erased_parameters: Vec<Type>,
    /// Empty if the class was compiled without debug information.
    pub parameter_names: Vec<Name>,
    pub result: Type,
    pub erased_result: Type,
    pub throws: Vec<Type>,
    pub constants: Vec<Constant>,
    /// The calls in its code that a mock could take, and those on a thread.
    pub sites: Vec<Site>,
    /// How many conditional jumps its code has.
    pub branches: usize,
    /// Its code has a `throw`.
    pub has_throw: bool,
    /// The exceptions that its code catches.
    pub catches: Vec<Type>,
    /// The class and the name of each method outside `java.*` that its code calls.
    pub calls: Vec<[Name; 2]>,
    /// The names of the instance fields that its code reads, and of all fields that it assigns.
    pub reads: Vec<Name>,
    pub writes: Vec<Name>,
    /// The lines of the `assert` statements about its arguments with which it starts.
    pub precondition_lines: Vec<u16>,
}

impl Member {
    /// A private instance method without parameters, result or code, for others to be made from.
    pub fn blank(owner: Name, name: Name) -> Self {
        Self {
            owner,
            name,
            descriptor: Name::default(),
            kind: MemberKind::Method,
            visibility: Visibility::Private,
            is_static: false,
            is_abstract: false,
            is_final: false,
            is_varargs: false,
            has_default: false,
            is_deprecated: false,
            is_synthetic: false,
            annotations: Vec::new(),
            parameter_annotations: Vec::new(),
            is_accessor: false,
            only_reads: false,
            type_parameters: Vec::new(),
            parameters: Vec::new(),
            erased_parameters: Vec::new(),
            parameter_names: Vec::new(),
            result: Type::void(),
            erased_result: Type::void(),
            throws: Vec::new(),
            constants: Vec::new(),
            sites: Vec::new(),
            branches: 0,
            has_throw: false,
            catches: Vec::new(),
            calls: Vec::new(),
            reads: Vec::new(),
            writes: Vec::new(),
            precondition_lines: Vec::new(),
        }
    }

    /// What its own type variables stand for.
    pub fn type_arguments(&self, bindings: &Bindings) -> Vec<Type> {
        let parameters = self.type_parameters.iter();
        let variables = parameters.map(|parameter| Type::from(Shape::Variable(parameter.name)));
        variables
            .map(|variable| variable.substitute(bindings))
            .collect()
    }

    pub fn has_receiver(&self) -> bool {
        !self.is_static && self.kind != MemberKind::Constructor
    }

    pub fn is_annotated(&self, name: &str) -> bool {
        has_annotation(&self.annotations, name)
    }

    /// A static field that `@TestValue` offers as an input: a number, a string, or an array of
    /// them.
    pub fn is_test_value(&self) -> bool {
        let is_plain = self.result.component().unwrap_or(self.result).is_plain();
        self.is_annotated("TestValue")
            && self.kind == MemberKind::Field
            && self.is_static
            && is_plain
    }

    pub fn checks_invariant(&self) -> bool {
        self.is_annotated("CheckRep")
    }

    /// The one type argument of its result, as in `List<Row>`.
    pub fn listed_class(&self) -> Option<Name> {
        match self.result.arguments() {
            [element] => element.upper_bound().class_name(),
            _ => None,
        }
    }

    /// Identifies the member: each is read once, and stays where it is.
    pub fn key(&'static self) -> usize {
        std::ptr::from_ref(self) as usize
    }
}

/// `name(int, String)`, or the name of a field.
impl fmt::Display for Member {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)?;
        if self.kind == MemberKind::Field {
            return Ok(());
        }
        write!(
            out,
            "({})",
            self.parameters
                .iter()
                .map(|ty| ty.simple_name())
                .collect::<Vec<_>>()
                .join(", ")
        )
    }
}

/// Whether Java's naming conventions say that a method of this name changes nothing.
pub fn is_observer_name(name: &str) -> bool {
    const WORDS: &[&str] = &["get", "is", "has", "can", "contains", "to", "as", "peek"];
    const NAMES: &[&str] = &[
        "size",
        "length",
        "count",
        "equals",
        "compareTo",
        "hashCode",
        "charAt",
        "indexOf",
        "nextIndex",
        "previousIndex",
    ];
    let starts_with = |word: &&str| {
        name.strip_prefix(word)
            .is_some_and(|rest| !rest.starts_with(char::is_lowercase))
    };
    let changes_too = name.starts_with("getAnd")
        || name.starts_with("getOrCreate")
        || name.starts_with("getNext");
    (WORDS.iter().any(starts_with) && !changes_too)
        || NAMES.contains(&name)
        || name
            .strip_suffix("Value")
            .and_then(super::Primitive::named)
            .is_some()
}
