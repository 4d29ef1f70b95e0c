//! A value as the recorder saw it.

use std::sync::Arc;

use java::api::{Name, Primitive, Type};
use model::sequence::Literal;

/// Names one object throughout a trace.
pub type Id = usize;

/// Unlike a [`Literal`], it can be shared between threads.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Integer(Primitive, i64),
    /// With the bits of an `f64`.
    Decimal(Primitive, u64),
    Text(Arc<[u16]>),
    Enum(Name, Name),
    Class(Type),
    Object(Arc<Object>),
    /// An object that is described elsewhere in the same line.
    Ref(Id),
    Redacted,
    TooLong,
}

#[derive(Debug, PartialEq)]
pub struct Object {
    pub id: Id,
    pub ty: Type,
    pub state: State,
}

#[derive(Debug, PartialEq)]
pub enum State {
    /// The class and the name of the static final field that holds it.
    Constant(Name, Name),
    /// What a value class prints as, or what a reader or an array of characters holds.
    Text(Value),
    /// As a text with a character for each byte.
    Bytes(Value),
    /// Its size, and as many as were recorded.
    Elements(usize, Vec<Value>),
    Entries(usize, Vec<(Value, Value)>),
    Fields(Vec<(Name, Value)>),
    /// Beyond the recorder's bounds.
    Cut,
    /// A lambda, or an object of the JDK's that the recorder cannot look into.
    Opaque,
}

impl State {
    pub fn is_described(&self) -> bool {
        !matches!(self, Self::Constant(..) | Self::Cut | Self::Opaque)
    }
}

impl Value {
    /// Null, false, zero or empty: what careless code gives too.
    pub fn is_default(&self) -> bool {
        match self {
            Self::Null | Self::Integer(_, 0) | Self::Decimal(_, 0) => true,
            Self::Text(units) => units.is_empty(),
            _ => false,
        }
    }

    pub fn literal(&self) -> Option<Literal> {
        Some(match self {
            Self::Null => Literal::Null,
            Self::Integer(primitive, value) => Literal::integer(*primitive, *value),
            Self::Decimal(primitive, bits) => Literal::decimal(*primitive, f64::from_bits(*bits)),
            Self::Text(units) => Literal::Text(units[..].into()),
            _ => return None,
        })
    }

    pub fn id(&self) -> Option<Id> {
        match self {
            Self::Object(object) => Some(object.id),
            Self::Ref(id) => Some(*id),
            _ => None,
        }
    }

    pub fn object(&self) -> Option<&Arc<Object>> {
        if let Self::Object(object) = self {
            Some(object)
        } else {
            None
        }
    }

    /// The class that it had at run time.
    pub fn ty(&self) -> Option<Type> {
        match self {
            Self::Integer(primitive, _) | Self::Decimal(primitive, _) => Some(primitive.boxed()),
            Self::Text(_) | Self::TooLong => Some(Type::named(java::api::STRING)),
            Self::Enum(class, _) => Some(Type::named(class)),
            Self::Object(object) => Some(object.ty),
            Self::Null | Self::Class(_) | Self::Ref(_) | Self::Redacted => None,
        }
    }

    /// The values directly inside it.
    pub fn parts(&self) -> Vec<&Value> {
        match self.object().map(|object| &object.state) {
            Some(State::Elements(_, elements)) => elements.iter().collect(),
            Some(State::Entries(_, entries)) => entries
                .iter()
                .flat_map(|(key, value)| [key, value])
                .collect(),
            Some(State::Fields(fields)) => fields.iter().map(|(_, value)| value).collect(),
            _ => Vec::new(),
        }
    }

    /// The description of an object, if it is in here.
    pub fn find(&self, id: Id) -> Option<&Arc<Object>> {
        let own = self
            .object()
            .filter(|object| object.id == id && object.state != State::Cut);
        own.or_else(|| self.parts().into_iter().find_map(|part| part.find(id)))
    }
}
