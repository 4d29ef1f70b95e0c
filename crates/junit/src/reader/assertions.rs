//! Reads the assertions of JUnit.

use java::api::{Type, local_name};
use model::sequence::{Action, Arg, Assertion, Expected, Expr, Literal, parser_of};
use tree_sitter::Node;

use super::interpreter::{Interpreter, Read, Value};
use super::syntax::{parts, parts_of};

const LIBRARIES: &[&str] = &[
    "Assert",
    "Assertions",
    "TestCase",
    "Assume",
    "Assumptions",
    "MatcherAssert",
    "Truth",
];

impl<'s> Interpreter<'_, 's> {
    /// `None` if the call is no assertion.
    pub fn assertion(&mut self, call: Node<'s>) -> Read<Option<Value<'s>>> {
        let object = call.child_by_field_name("object");
        if object.is_some_and(|object| object.kind() == "method_invocation") {
            return self.fluent(call);
        }
        let name = self.field_text(call, "name");
        let is_ours = |class: &java::api::Name| self.sources.has_class(*class);
        let is_library = object.map_or(
            !self.imported_from(name).iter().any(is_ours) || self.imports_junit(name),
            |object| LIBRARIES.contains(&local_name(self.text(object))),
        );
        let written = parts_of(call, "arguments");
        let mut value = Value::Opaque;
        match name {
            _ if !is_library => return Ok(None),
            "fail" => self.check(Assertion::Holds(Literal::Boolean(false).into()), 0.0),
            _ if name.starts_with("assume") => {}
            "assertAll" => {
                for part in written {
                    self.run(part)?;
                }
            }
            "assertDoesNotThrow" => value = self.run(self.operands(call, &written, 1)?[0])?,
            "assertTimeout" | "assertTimeoutPreemptively" => {
                self.reading.has_timeout = true;
                value = self.run(self.operands(call, &written, 2)?[1])?;
            }
            "assertThrows" | "assertThrowsExactly" => {
                let is_message_first = written.len() == 3 && written[1].kind() == "class_literal";
                let operands = self.operands(call, &written[usize::from(is_message_first)..], 2)?;
                let exception = self.exception_type(operands[0])?;
                value = self.throwing(operands[1], exception)?;
            }
            "assertThat" | "assertThatThrownBy" => return self.fluent(call),
            "assertTrue" | "assertFalse" | "assertNull" | "assertNotNull" => {
                let operand = self.without_message(call, written, 1)?[0];
                let actual = self.expression(operand)?;
                self.has_quality(name, actual);
            }
            "assertEquals"
            | "assertArrayEquals"
            | "assertIterableEquals"
            | "assertSame"
            | "assertNotEquals"
            | "assertNotSame"
            | "assertInstanceOf"
            | "assertLinesMatch" => value = self.comparison(call, name, written)?,
            _ => return Ok(None),
        }
        Ok(Some(value))
    }

    fn imports_junit(&self, name: &str) -> bool {
        self.frame
            .class
            .unit
            .static_imports
            .iter()
            .any(|import| import.contains("junit") && [name, "*"].contains(&local_name(import)))
    }

    fn operands(&self, call: Node, written: &[Node<'s>], count: usize) -> Read<Vec<Node<'s>>> {
        written
            .get(..count)
            .map(<[_]>::to_vec)
            .ok_or_else(|| self.unsupported(call))
    }

    /// JUnit 4 takes its message first, and Jupiter last. A tolerance stays.
    fn without_message(
        &mut self,
        call: Node<'s>,
        mut written: Vec<Node<'s>>,
        count: usize,
    ) -> Read<Vec<Node<'s>>> {
        let unit = self.frame.class.unit;
        let name = self.field_text(call, "name");
        let origin = unit
            .static_imports
            .iter()
            .find(|import| local_name(import) == name)
            .map(|import| import.contains("jupiter"));
        let is_jupiter = match self.field_text(call, "object") {
            "" => origin.unwrap_or(unit.uses_jupiter()),
            object => object.ends_with("Assertions"),
        };
        if written.len() > count {
            let mark = self.mark();
            let first = self
                .expression(written[0])
                .ok()
                .and_then(|value| value.ty());
            self.rewind(mark);
            let has_tolerance = count == 2
                && first.is_some_and(|ty| ty.component().unwrap_or(ty).unboxed().is_some());
            let is_message_first = !is_jupiter && !has_tolerance;
            written.drain(..usize::from(is_message_first));
        }
        self.operands(call, &written, count)?;
        Ok(written)
    }

    fn exception_type(&mut self, node: Node<'s>) -> Read<Type> {
        self.class_literal_type(node)
            .or_else(|skip| match self.expression(node)? {
                Value::Var(var, _) => match self.reading.sequence[var].op.action {
                    Action::ClassLiteral(ty) => Ok(ty),
                    _ => Err(skip),
                },
                _ => Err(skip),
            })
    }

    /// Reads the code that an assertion is given to run.
    pub fn run(&mut self, node: Node<'s>) -> Read<Value<'s>> {
        let is_anonymous = |part: &Node| part.kind() == "class_body";
        let method = parts(node)
            .into_iter()
            .find(is_anonymous)
            .and_then(|body| parts(body).pop());
        let function = match method {
            Some(method) => self.function(method)?,
            None => self.expression(node)?,
        };
        self.call_function(&function, Vec::new())
    }

    /// The code is to give the expected value sooner or later.
    pub fn eventually(&mut self, at: Node<'s>, expected: Node<'s>, code: Node<'s>) -> Read<()> {
        let expected = self.spelled(expected).ok_or_else(|| self.unknown(at))?;
        let actual = self.run(code)?;
        let assertion = self.is(at, actual, expected)?;
        self.check(assertion, 0.0);
        Ok(())
    }

    pub fn throwing(&mut self, code: Node<'s>, exception: Type) -> Read<Value<'s>> {
        let start = self.reading.sequence.len();
        self.run(code)?;
        self.expect_throw(start, exception);
        let last = (start..self.reading.sequence.len()).next_back();
        Ok(last.map_or(Value::Opaque, Value::Thrown))
    }

    pub fn has_quality(&mut self, assertion: &str, actual: Value<'s>) {
        let (literal, is_negated) = match assertion {
            "assertTrue" | "isTrue" => (Literal::Boolean(true), false),
            "assertFalse" | "isFalse" => (Literal::Boolean(false), false),
            other => (Literal::Null, other.contains("Not")),
        };
        let assertion = match (actual, literal) {
            (Value::Var(var, _), _) if is_negated => Assertion::Is(var, Expected::NotNull),
            (Value::Var(var, _), literal) => Assertion::Is(var, Expected::Literal(literal)),
            (value, Literal::Boolean(truth)) => Assertion::Holds(if truth {
                value.expr()
            } else {
                value.expr().negated()
            }),
            (value, null) => {
                let is_null = value.expr().equals(null.into());
                Assertion::Holds(if is_negated {
                    is_null.negated()
                } else {
                    is_null
                })
            }
        };
        self.check(assertion, 0.0);
    }

    fn comparison(
        &mut self,
        call: Node<'s>,
        name: &str,
        written: Vec<Node<'s>>,
    ) -> Read<Value<'s>> {
        let operands = self.without_message(call, written, 2)?;
        let tolerance = operands.get(2).and_then(|node| self.number(*node));
        if name == "assertInstanceOf" {
            let ty = self.class_literal_type(operands[0]);
            let actual = self.expression(operands[1])?;
            return match (ty.and_then(|ty| self.nameable(call, ty)), &actual) {
                (Ok(ty), Value::Var(var, own)) if !self.converts(*own, ty, true) => {
                    self.add(call, &self.catalog.cast(*own, ty), [Arg::Var(*var)])
                }
                _ => Ok(actual),
            };
        }
        if name == "assertEquals" && self.equals_parsed(call, operands[0], operands[1]) {
            return Ok(Value::Opaque);
        }
        let spelled = if name.ends_with("Equals") && !name.contains("Not") {
            self.spelled(operands[0])
        } else {
            None
        };
        // What the value is compared with need not be readable, for the calls under test to be.
        let other = if spelled.is_some() {
            Ok(Value::Opaque)
        } else {
            self.attempt(|reader| reader.expression(operands[0]))
        };
        let actual = self.expression(operands[1])?;
        let assertion = match (spelled, other.unwrap_or(Value::Opaque), actual) {
            (Some(expected), _, actual) => self.is(call, actual, expected)?,
            (_, Value::Var(first, _), Value::Var(second, _)) if name == "assertSame" => {
                Assertion::Is(second, Expected::SameAs(first))
            }
            (_, first, second) => {
                let equal = self.equality(call, name, first, second);
                Assertion::Holds(if name.contains("Not") {
                    equal.negated()
                } else {
                    equal
                })
            }
        };
        self.check(assertion, tolerance.unwrap_or(0.0));
        Ok(Value::Opaque)
    }

    /// Reads a comparison with `new BigDecimal("1")` or the like as one of texts, which can be
    /// pinned anew. Returns whether it is one. A person's text may have another form than `toString`.
    pub fn equals_parsed(&mut self, at: Node<'s>, expected: Node<'s>, actual: Node<'s>) -> bool {
        let is_made =
            ["object_creation_expression", "method_invocation"].contains(&expected.kind());
        if !is_made || !self.frame.class.unit.is_generated() {
            return false;
        }
        let mark = self.mark();
        let made = match self.expression(expected) {
            Ok(Value::Var(var, _)) => Some(self.reading.sequence[var].clone()),
            _ => None,
        };
        self.rewind(mark);
        let Some(made) = made.filter(|made| parser_of(made.op.output) == Some(made.op.name()))
        else {
            return false;
        };
        let [Arg::Literal(text @ Literal::Text(_))] = &made.args[..] else {
            return false;
        };
        let read = self.attempt(|reader| {
            let value = reader.expression(actual)?;
            let shown = reader.call_on(at, value, "toString", Vec::new())?;
            reader.is(at, shown, Expected::Literal(text.clone()))
        });
        read.map(|assertion| self.check(assertion, 0.0)).is_ok()
    }

    pub fn number(&mut self, node: Node<'s>) -> Option<f64> {
        let value = self.attempt(|reader| reader.expression(node)).ok()?;
        value.literal()?.as_number()
    }

    fn equality(
        &mut self,
        at: Node<'s>,
        assertion: &str,
        first: Value<'s>,
        second: Value<'s>,
    ) -> Expr {
        let is_object = |value: &Value| matches!(value, Value::Var(_, ty) if !ty.is_plain());
        if assertion.ends_with("Same") || !is_object(&first) || !is_object(&second) {
            return second.expr().equals(first.expr());
        }
        let equal = self.attempt(|reader| match assertion {
            "assertArrayEquals" => reader.call_static(
                at,
                "java.util.Objects".into(),
                "deepEquals",
                vec![first, second],
            ),
            _ => reader.call_on(at, first, "equals", vec![second]),
        });
        equal.map_or(Expr::Unknown, |equal| equal.expr())
    }
}
