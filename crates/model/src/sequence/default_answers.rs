//! What a mock's method returns when the test has given it no answer.
//!
//! This is the one definition: the worker gets it over the wire, and a test's own stub is printed
//! from it. It follows Mockito's default, since tests that the worker has run may be printed for
//! Mockito. A primitive is zero or false, and a type that is not listed is null. Futures and
//! sequenced collections are left out, since only recent releases of Mockito answer for them.

use java::api::Primitive;

use super::Literal;

/// How an answer is made, anew for each call.
#[derive(Clone, Debug, PartialEq)]
pub enum DefaultAnswer {
    /// Boxed.
    Literal(Literal),
    /// With this class's constructor without parameters.
    New(&'static str),
    /// With this static method of the result type.
    Factory(&'static str),
    /// This static field of the result type.
    Constant(&'static str),
}

const OBJECTS: &[(&str, DefaultAnswer)] = {
    use DefaultAnswer::{Constant, Factory, New};
    &[
        ("java.lang.Iterable", New("java.util.ArrayList")),
        ("java.util.Collection", New("java.util.LinkedList")),
        ("java.util.List", New("java.util.LinkedList")),
        ("java.util.LinkedList", New("java.util.LinkedList")),
        ("java.util.ArrayList", New("java.util.ArrayList")),
        ("java.util.Set", New("java.util.HashSet")),
        ("java.util.HashSet", New("java.util.HashSet")),
        ("java.util.LinkedHashSet", New("java.util.LinkedHashSet")),
        ("java.util.SortedSet", New("java.util.TreeSet")),
        ("java.util.TreeSet", New("java.util.TreeSet")),
        ("java.util.Map", New("java.util.HashMap")),
        ("java.util.HashMap", New("java.util.HashMap")),
        ("java.util.LinkedHashMap", New("java.util.LinkedHashMap")),
        ("java.util.SortedMap", New("java.util.TreeMap")),
        ("java.util.TreeMap", New("java.util.TreeMap")),
        ("java.util.Optional", Factory("empty")),
        ("java.util.OptionalInt", Factory("empty")),
        ("java.util.OptionalLong", Factory("empty")),
        ("java.util.OptionalDouble", Factory("empty")),
        ("java.util.stream.Stream", Factory("empty")),
        ("java.util.stream.IntStream", Factory("empty")),
        ("java.util.stream.LongStream", Factory("empty")),
        ("java.util.stream.DoubleStream", Factory("empty")),
        ("java.time.Duration", Constant("ZERO")),
        ("java.time.Period", Constant("ZERO")),
    ]
};

/// By the exact name of the erased result type.
pub fn default_answers() -> Vec<(&'static str, DefaultAnswer)> {
    let mut answers = Vec::new();
    for primitive in Primitive::ALL {
        let class = primitive.boxed().class_name().expect("a box is a class");
        let zero = Literal::integer(primitive, 0);
        answers.push((class.as_str(), DefaultAnswer::Literal(zero)));
    }
    answers.extend_from_slice(OBJECTS);
    answers
}

#[cfg(test)]
mod tests {
    use java::api::{Member, MemberKind, Type};

    use super::*;

    #[test]
    fn each_answer_can_be_made_and_has_its_type() {
        let api = java::testing::api(&[]);
        for (ty, answer) in default_answers() {
            let (owner, name, kind) = match answer {
                DefaultAnswer::Literal(zero) => {
                    assert!(zero.primitive().unwrap().boxed().is(ty), "{ty}");
                    continue;
                }
                DefaultAnswer::New(class) => (class, "<init>", MemberKind::Constructor),
                DefaultAnswer::Factory(method) => (ty, method, MemberKind::Method),
                DefaultAnswer::Constant(field) => (ty, field, MemberKind::Field),
            };
            let makes = |member: &Member| {
                member.name == name && member.kind == kind && member.parameters.is_empty()
            };
            assert!(
                api.class(owner.into()).unwrap().members.iter().any(makes),
                "{ty}"
            );
            assert!(
                api.as_supertype(Type::named(owner), ty.into()).is_some(),
                "{ty}"
            );
        }
    }
}
