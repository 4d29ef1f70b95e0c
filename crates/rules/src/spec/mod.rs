//! Rules: what the documentation demands of callers and promises to them, as typed values.

mod claim;
mod code;
mod condition;
pub mod expression;
pub mod json;
pub mod keys;
pub mod parts;
mod promise;
pub mod randoop;
pub mod signature;
#[cfg(test)]
mod tests;

pub use code::Code;
pub(crate) use code::Syntax;
pub use json::read_rules;
pub use promise::{Operand, Promise};
use serde::{Deserialize, Serialize};

/// One statement about one method or constructor.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// The binary name of the class whose member this is.
    pub class: String,
    /// The method's simple name, or `<init>`.
    pub member: String,
    /// Parameter types as written, without type arguments: `int`, `E`, `Map.Entry`, `String...`.
    pub params: Vec<String>,
    pub access: Access,
    pub claim: Claim,
    /// The sentence that states the rule, as plain text.
    pub sentence: String,
    pub origin: Origin,
    pub file: String,
    pub line: u32,
    /// The supertype whose comment states the rule, if the member's own does not.
    pub inherited_from: Option<String>,
    /// Advice ("you will normally...") can explain an exception, but is no promise to test.
    pub advice: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    Public,
    Protected,
    Package,
}

/// Where a rule's sentence stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Description,
    Class,
    Param,
    Return,
    Throws,
    Annotation,
    /// A rules file or `callmemaybe.toml`.
    User,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// A rule on call order.
    Order(Order),
    /// The caller has to make this true before the call.
    Requires(Condition),
    /// The argument at this index is expressly allowed to be null.
    AllowsNull(usize),
    /// The call throws `exception` if `condition` holds before it. The name is qualified where the
    /// source tells how.
    Throws {
        exception: String,
        condition: Condition,
    },
    /// If `guard` holds before the call and the call returns, `property` holds after it.
    Promises {
        guard: Condition,
        property: Condition,
    },
    /// If `guard` holds before the call and the call returns, it keeps the promise.
    Keeps { guard: Condition, promise: Promise },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub relation: Relation,
    /// Alternatives: any one will do. Empty for `last` and `once`.
    pub other: Vec<Other>,
    /// The object on which `other` is called: the receiver, or the argument at this index.
    pub argument: Option<usize>,
    /// The same demand as a test on observers (`isLit()`), which is true when the call is allowed.
    pub state: Option<Condition>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    /// The member may not be called once any of `other` has been.
    Before,
    /// The member needs an earlier call of one of `other`.
    After,
    /// After the member, one of `other` is due, to make the object work or to finish with it.
    Then,
    /// The object may not be used after the member.
    Last,
    /// The member may not be repeated.
    Once,
    /// When the member returns, the observer in `other` is true.
    Ensures,
}

/// The other method of an order rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Other {
    /// A method's simple name, or `*` for any use of the object.
    pub name: String,
    /// Parameter types as written, where the sentence means one overload.
    pub params: Option<Vec<String>>,
    /// For `ensures`: the observer is false.
    pub negated: bool,
}

/// A test on a call. It is evaluated with three values: true, false and unknown.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Always,
    /// Text that was not translated.
    Unknown,
    IsNull(Term),
    /// A boolean term is true.
    Holds(Term),
    Compare(Term, Comparison, Term),
    /// An array or a collection has a null element.
    ContainsNull(Term),
    IsNaN(Term),
    IsInfinite(Term),
    /// A value is an instance of the class with this binary name. Of null, that is unknown.
    InstanceOf(Term, String),
    Not(Box<Condition>),
    And(Vec<Condition>),
    Or(Vec<Condition>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    LessOrEqual,
    /// By value for numbers, characters, booleans and strings, and by identity for other objects.
    Equal,
    NotEqual,
    GreaterOrEqual,
    Greater,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Receiver,
    Argument(usize),
    Result,
    Integer(i64),
    Decimal(f64),
    Boolean(bool),
    Text(String),
    /// The length of an array or a string, or the size of a collection or a map.
    Length(Box<Term>),
    /// The result of a method that only observes its target.
    Observer {
        target: Box<Term>,
        name: String,
        args: Vec<Term>,
    },
    Sum(Box<Term>, Box<Term>),
    Difference(Box<Term>, Box<Term>),
    Product(Box<Term>, Box<Term>),
    Java(Box<Snippet>),
}

/// A condition that only Java's compiler understands.
#[derive(Clone, Debug, PartialEq)]
pub struct Snippet {
    pub text: String,
    /// The package that it is compiled in, and the name of the method that it becomes.
    pub package: String,
    pub method: String,
    /// The names that it has for the parts of a call. Only what is tested after the call has a
    /// result.
    pub receiver: String,
    pub arguments: Vec<String>,
    pub result: Option<String>,
}

pub const SNIPPET_HOLDER: &str = "Callmemaybe_";

impl Snippet {
    /// The binary name of the class that holds its method.
    pub fn class(&self) -> String {
        format!("{}.{SNIPPET_HOLDER}{}", self.package, self.method)
            .trim_start_matches('.')
            .to_owned()
    }

    pub fn is_holder(class: &str) -> bool {
        class
            .rsplit('.')
            .next()
            .is_some_and(|name| name.starts_with(SNIPPET_HOLDER))
    }
}

/// What a rule claims, without the particulars: the `relation` of the JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Before,
    After,
    Then,
    Last,
    Once,
    Ensures,
    Requires,
    AllowsNull,
    Throws,
    Promises,
    Unchanged,
    Immutable,
    Copy,
    View,
    Unmodifiable,
    Ascending,
    Descending,
    Distinct,
    Equivalent,
    RoundTrip,
    Idempotent,
    Symmetric,
    Example,
}

impl Rule {
    /// A rule from a file of the user's.
    pub fn by_user(of: signature::Signature, claim: Claim, sentence: String, file: &str) -> Rule {
        Rule {
            class: of.class,
            member: of.member,
            params: of.params.unwrap_or_default(),
            access: Access::Public,
            claim,
            sentence,
            origin: Origin::User,
            file: file.to_owned(),
            line: 0,
            inherited_from: None,
            advice: false,
        }
    }

    /// The class that states the rule: its own, or the supertype from which it is inherited.
    pub fn stated_by(&self) -> &str {
        self.inherited_from.as_ref().unwrap_or(&self.class)
    }
}

impl Kind {
    /// As the JSON spells it.
    pub fn name(self) -> String {
        let name = serde_json::to_value(self).expect("it is a plain enum");
        name.as_str().unwrap_or_default().to_owned()
    }

    pub fn relation(self) -> Option<Relation> {
        match self {
            Kind::Before => Some(Relation::Before),
            Kind::After => Some(Relation::After),
            Kind::Then => Some(Relation::Then),
            Kind::Last => Some(Relation::Last),
            Kind::Once => Some(Relation::Once),
            Kind::Ensures => Some(Relation::Ensures),
            _ => None,
        }
    }
}

impl Order {
    /// A rule on the receiver, with no observer.
    pub fn new(relation: Relation, other: Vec<Other>) -> Order {
        Order {
            relation,
            other,
            argument: None,
            state: None,
        }
    }
}

impl Other {
    /// Any overload of the method.
    pub fn named(name: &str) -> Other {
        Other {
            name: name.to_owned(),
            params: None,
            negated: false,
        }
    }
}
