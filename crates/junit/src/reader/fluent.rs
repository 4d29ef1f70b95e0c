//! Reads the assertions of AssertJ, Truth and Hamcrest. Of one that it does not know, it keeps the
//! calls.

use java::api::{STRING, Type};
use model::sequence::{Assertion, Expected, Expr, Literal};
use tree_sitter::Node;

use super::calls::chain;
use super::interpreter::{Interpreter, Read, Value};
use super::syntax::parts_of;

/// A call of the chain, or a matcher: its name and its arguments.
type Link<'s> = (&'s str, Vec<Node<'s>>);

impl<'s> Interpreter<'_, 's> {
    /// A chain that starts with `assertThat` and the like.
    pub fn fluent(&mut self, call: Node<'s>) -> Read<Option<Value<'s>>> {
        let mut links: Vec<Link> = chain(call)
            .into_iter()
            .map(|one| self.link_of(one))
            .collect();
        let Some((start, written)) = links.pop().filter(|(name, _)| {
            name.starts_with("assertThat") || name.starts_with("assertWithMessage")
        }) else {
            return Ok(None);
        };
        let named = |wanted: &str| {
            let link = links.iter().find(|(name, _)| *name == wanted)?;
            link.1.last().copied()
        };
        let first = written.first().copied();
        let takes_code = start.ends_with("ThrownBy") || start == "assertThatCode";
        if let Some(code) = named("isThrownBy").or(if takes_code { first } else { None }) {
            let denies = |link: &Link| link.0.starts_with("doesNotThrow");
            if start == "assertThatNoException" || links.iter().any(denies) {
                self.run(code)?;
                return Ok(Some(Value::Opaque));
            }
            let class = named("isInstanceOf")
                .or(first)
                .and_then(|class| self.class_literal_type(class).ok());
            let thrown =
                self.throwing(code, class.unwrap_or(Type::named("java.lang.Throwable")))?;
            let message = links
                .iter()
                .find(|link| link.0 == "hasMessage" && link.1.len() == 1);
            if let (Value::Thrown(statement), Some((_, text))) = (thrown, message)
                && let Some(expected) = self.spelled(text[0])
            {
                let says = self.is(call, Value::Message(statement), expected)?;
                self.check(says, 0.0);
            }
            return Ok(Some(Value::Opaque));
        }
        // Hamcrest takes a reason, the value and a matcher.
        let subject = named("that")
            .or(written.get(usize::from(written.len() == 3)).copied())
            .ok_or_else(|| self.unsupported(call))?;
        let (claim, tolerance) = match (links.last(), named("of")) {
            (None, _) => (self.hamcrest(written[written.len() - 1]), None),
            (Some(("isWithin", within)), Some(value)) => {
                (("isEqualTo", vec![value]), within.first().copied())
            }
            (Some(("isCloseTo", both)), _) if both.len() == 2 => match self.link_of(both[1]) {
                ("within" | "offset", within) => {
                    (("isEqualTo", vec![both[0]]), within.first().copied())
                }
                _ => (("", Vec::new()), None),
            },
            (Some(link), _) => (link.clone(), None),
        };
        let tolerance = tolerance.and_then(|node| self.number(node));
        self.claim(call, subject, claim, tolerance.unwrap_or(0.0))?;
        Ok(Some(Value::Opaque))
    }

    fn link_of(&self, call: Node<'s>) -> Link<'s> {
        if call.kind() != "method_invocation" {
            return ("", Vec::new());
        }
        (self.field_text(call, "name"), parts_of(call, "arguments"))
    }

    /// As AssertJ would say it.
    fn hamcrest(&self, node: Node<'s>) -> Link<'s> {
        let (mut name, mut arguments) = self.link_of(node);
        if let ("is", [inner]) = (name, &arguments[..])
            && let inner @ ("equalTo" | "nullValue" | "notNullValue" | "sameInstance", _) =
                self.link_of(*inner)
        {
            (name, arguments) = inner;
        }
        let name = match (name, &arguments[..]) {
            // Up to Hamcrest 1.3, this asks for an instance of the class.
            ("is", [class]) if class.kind() == "class_literal" => "",
            ("is" | "equalTo", _) => "isEqualTo",
            ("nullValue", _) => "isNull",
            ("notNullValue", _) => "isNotNull",
            ("sameInstance", _) => "isSameAs",
            _ => "",
        };
        (name, arguments)
    }

    fn claim(
        &mut self,
        at: Node<'s>,
        subject: Node<'s>,
        (name, arguments): Link<'s>,
        tolerance: f64,
    ) -> Read<()> {
        if let ("isEqualTo", [expected]) = (name, &arguments[..])
            && self.equals_parsed(at, *expected, subject)
        {
            return Ok(());
        }
        // As in `assertSame`, the other object is there first.
        let twin = match (name, &arguments[..]) {
            ("isSameAs" | "isSameInstanceAs", [twin]) => {
                self.attempt(|reader| reader.expression(*twin)).ok()
            }
            _ => None,
        };
        let actual = self.expression(subject)?;
        if matches!(name, "isTrue" | "isFalse" | "isNull" | "isNotNull") {
            self.has_quality(name, actual);
            return Ok(());
        }
        let assertion = match (twin, &actual) {
            (Some(Value::Var(twin, _)), Value::Var(var, _)) => {
                Assertion::Is(*var, Expected::SameAs(twin))
            }
            _ => match self.claimed(actual.ty(), name, &arguments) {
                Some(expected) => self.is(at, actual, expected)?,
                None => Assertion::Holds(Expr::Unknown),
            },
        };
        self.check(assertion, tolerance);
        Ok(())
    }

    fn claimed(
        &mut self,
        ty: Option<Type>,
        name: &str,
        arguments: &[Node<'s>],
    ) -> Option<Expected> {
        let is_array = ty.is_some_and(|ty| ty.component().is_some());
        let is_text = ty.is_some_and(|ty| ty.is(STRING));
        let is_list = ty.is_some_and(|ty| self.catalog.is_any(ty, &["java.util.List"]));
        // Truth's `containsExactly` takes any order.
        let imports = &self.frame.class.unit.static_imports;
        let is_assertj = imports
            .iter()
            .any(|import| import.starts_with("org.assertj."));
        match (name, arguments) {
            ("isEqualTo", [value]) => self.spelled(*value),
            ("isEmpty", []) if is_text => Some(Expected::Literal(Literal::text(""))),
            ("isEmpty", []) if is_array || is_list => Some(Expected::Elements(Vec::new())),
            ("hasSize", [size]) if is_array || is_text => match self.spelled(*size)? {
                Expected::Literal(Literal::Int(size)) => size.try_into().ok().map(Expected::Length),
                _ => None,
            },
            ("containsExactly", values) if is_list && is_assertj => {
                let all = values.iter().map(|value| self.spelled(*value));
                // One array may stand for all the values.
                let all = all.map(|one| one.filter(|one| !matches!(one, Expected::Elements(_))));
                all.collect::<Option<_>>().map(Expected::Elements)
            }
            _ => None,
        }
    }
}
