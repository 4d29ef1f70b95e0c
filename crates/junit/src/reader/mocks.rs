//! Reads mocks, in Mockito's words and in those of the tool's own fakes, and the injection of fields.

use java::api::{Member, Primitive, Type};
use model::sequence::{
    Assertion, Expected, FAKE_ARGUMENT, FAKE_CALLS, FAKE_ECHOES, FAKE_MAKER, FAKE_RETURNS,
    FAKE_THROWS, FIELD_SETTER, Literal, Reply,
};
use tree_sitter::Node;

use super::calls::chain;
use super::interpreter::{Interpreter, Read, Value};

use super::syntax::{parts, parts_of};

/// What the helpers are called in installed tests that have no `fake` yet.
const STUB_MAKER: &str = "stub";
const STUB_RETURNS: &str = "stubReturns";
const STUB_CALLS: &str = "stubCalls";

/// Some calls of a mock, as a test has written them.
struct Written<'s> {
    member: &'static Member,
    mock: Type,
    keys: u32,
    /// The mock, and then the keys.
    inputs: Vec<Value<'s>>,
}

fn arguments<'s>(call: Node<'s>) -> Vec<Node<'s>> {
    parts_of(call, "arguments")
}

impl<'s> Interpreter<'_, 's> {
    fn is_bare(&self, call: Node) -> bool {
        matches!(
            self.field_text(call, "object"),
            "" | "Mockito" | "org.mockito.Mockito" | "ReflectionTestUtils" | "ArgumentCaptor"
        )
    }

    /// `None` if the call has nothing to do with mocks.
    pub fn mocking(&mut self, call: Node<'s>) -> Read<Option<Value<'s>>> {
        let name = self.field_text(call, "name");
        if name == "getValue"
            && let Some(captured) = self.captured.get(self.field_text(call, "object"))
        {
            return Ok(Some(captured.clone()));
        }
        let links = chain(call);
        let start = links[links.len() - 1];
        if !self.is_bare(start) {
            return Ok(None);
        }
        let value = match (
            self.field_text(start, "name"),
            &arguments(start)[..],
            &links[..],
        ) {
            ("mock" | FAKE_MAKER | STUB_MAKER, [class], [_]) if class.kind() == "class_literal" => {
                self.new_mock(call, *class)?
            }
            ("forClass", [_], [_]) => Value::Opaque,
            ("when", [asked], [_, _]) if asked.kind() == "method_invocation" => {
                let Some((reply, values)) = self.reply(call) else {
                    return Ok(None);
                };
                let written = self.written(self.child(*asked, "object")?, *asked)?;
                self.answer(call, written, reply, &values)?
            }
            ("doThrow", [failure], [_, when, _]) => {
                let mock = arguments(*when)
                    .pop()
                    .ok_or_else(|| self.unsupported(call))?;
                let written = self.written(mock, call)?;
                self.answer(call, written, Reply::Throws, &[*failure])?
            }
            ("verify", [mock, mode @ ..], [_, _]) => {
                self.verification(call, *mock, mode.first().copied())?
            }
            (FIELD_SETTER, [target, field, value], [_]) if field.kind() == "string_literal" => {
                self.injection(call, [*target, *field, *value])?
            }
            (_, [mock, method, rest @ ..], [_]) if method.kind() == "string_literal" => {
                return self.faking(call, *mock, *method, rest);
            }
            _ => return Ok(None),
        };
        Ok(Some(value))
    }

    fn faking(
        &mut self,
        call: Node<'s>,
        mock: Node<'s>,
        method: Node<'s>,
        rest: &[Node<'s>],
    ) -> Read<Option<Value<'s>>> {
        let helper = self.field_text(call, "name");
        if ![
            FAKE_RETURNS,
            STUB_RETURNS,
            FAKE_THROWS,
            FAKE_ECHOES,
            FAKE_CALLS,
            STUB_CALLS,
            FAKE_ARGUMENT,
        ]
        .contains(&helper)
        {
            return Ok(None);
        }
        let mock = self.expression(mock)?;
        let written = Written {
            member: self.stubbed_member(method, &mock)?,
            mock: self.mock_type(call, &mock)?,
            keys: 0,
            inputs: vec![mock],
        };
        let position = rest.first().and_then(|node| self.text(*node).parse().ok());
        let value = match (helper, position) {
            (FAKE_RETURNS | STUB_RETURNS, _) if !rest.is_empty() => {
                self.answer(call, written, Reply::Returns(rest.len()), rest)
            }
            (FAKE_THROWS, _) if rest.len() == 1 => self.answer(call, written, Reply::Throws, rest),
            (FAKE_ECHOES, Some(position)) => {
                self.answer(call, written, Reply::Echoes(position), &[])
            }
            (FAKE_ARGUMENT, Some(position)) => self.argument(call, &written, position),
            (FAKE_CALLS | STUB_CALLS, _) => self.calls(call, written),
            _ => Err(self.unsupported(call)),
        };
        value.map(Some)
    }

    /// What `thenReturn` or one of its kin says, and its values.
    fn reply(&self, call: Node<'s>) -> Option<(Reply, Vec<Node<'s>>)> {
        let values = arguments(call);
        match (self.field_text(call, "name"), &values[..]) {
            ("thenReturn", [_, ..]) => Some((Reply::Returns(values.len()), values)),
            ("thenThrow", [failure]) if failure.kind() != "class_literal" => {
                Some((Reply::Throws, values))
            }
            ("thenAnswer", [lambda]) => {
                let body = lambda
                    .child_by_field_name("body")
                    .filter(|body| self.field_text(*body, "name") == "getArgument")?;
                Some((
                    Reply::Echoes(self.text(*arguments(body).first()?).parse().ok()?),
                    Vec::new(),
                ))
            }
            _ => None,
        }
    }

    fn new_mock(&mut self, call: Node<'s>, class: Node<'s>) -> Read<Value<'s>> {
        let ty = self.nameable(call, self.ty(parts(class)[0])?)?;
        if !self.catalog.can_mock(ty) {
            return Err(self.skip(call, format!("a worker cannot mock {}", ty.simple_name())));
        }
        self.add(call, &self.catalog.mock(ty), [])
    }

    fn injection(
        &mut self,
        call: Node<'s>,
        [target, name, value]: [Node<'s>; 3],
    ) -> Read<Value<'s>> {
        let inputs = vec![self.expression(target)?, self.expression(value)?];
        let ty = inputs[0].ty().ok_or_else(|| self.unknown(target))?;
        let name = self.text(name);
        let field = ty
            .class_name()
            .and_then(|class| self.catalog.field_named(class, name.trim_matches('"')));
        let field = field
            .ok_or_else(|| self.skip(call, format!("{} has no field {name}", ty.simple_name())))?;
        self.add_with(call, &self.catalog.field_write(ty, field), inputs)
    }

    /// Only a mode that gives an exact number of calls becomes a check.
    fn verification(
        &mut self,
        call: Node<'s>,
        mock: Node<'s>,
        mode: Option<Node<'s>>,
    ) -> Read<Value<'s>> {
        let written = self.written(mock, call)?;
        for (position, node) in arguments(call).into_iter().enumerate() {
            if self.field_text(node, "name") == "capture" {
                let argument = self.argument(node, &written, position)?;
                self.captured
                    .insert(self.field_text(node, "object"), argument);
            }
        }
        if let Some(times) = mode.map_or(Some(1), |mode| self.exact_times(mode))
            && let Value::Var(count, _) = self.calls(call, written)?
        {
            self.check(
                Assertion::Is(count, Expected::Literal(Literal::Int(times))),
                0.0,
            );
        }
        Ok(Value::Opaque)
    }

    fn exact_times(&self, mode: Node<'s>) -> Option<i32> {
        match self.field_text(mode, "name") {
            "never" => Some(0),
            "times" => self
                .text(*parts_of(mode, "arguments").first()?)
                .parse()
                .ok(),
            _ => None,
        }
    }

    fn mock_type(&self, at: Node, mock: &Value<'s>) -> Read<Type> {
        match mock {
            Value::Var(var, _) if self.reading.sequence[*var].op.is_mock() => {
                Ok(self.reading.sequence[*var].op.output)
            }
            _ => Err(self.skip(
                at,
                format!(
                    "{} is not about a mock that the test has made",
                    self.quote(at)
                ),
            )),
        }
    }

    /// An argument that is no matcher, or is `eq`, is a key. Any other only tells the overload.
    fn written(&mut self, mock: Node<'s>, call: Node<'s>) -> Read<Written<'s>> {
        let mock = self.expression(mock)?;
        let ty = self.mock_type(call, &mock)?;
        let (mut given, mut keys, mut inputs) = (Vec::new(), 0, vec![mock]);
        for (position, node) in arguments(call).into_iter().enumerate() {
            let key = self.key(node).filter(|_| position < u32::BITS as usize);
            given.push(key.clone().unwrap_or_else(|| self.matcher(node)));
            if let Some(key) = key {
                keys |= 1 << position;
                inputs.push(key);
            }
        }
        let name = self.field_text(call, "name");
        let members = self.catalog.members(ty);
        let overloads: Vec<&'static Member> = members
            .iter()
            .map(|found| found.member)
            .filter(|member| member.name == name)
            .collect();
        let member = self.choose_unspread(&overloads, &given).ok_or_else(|| {
            self.skip(call, format!("the mock has no method {}", self.quote(call)))
        })?;
        Ok(Written {
            member,
            mock: ty,
            keys,
            inputs,
        })
    }

    fn key(&mut self, node: Node<'s>) -> Option<Value<'s>> {
        let name = self.field_text(node, "name");
        let is_matcher = node.kind() == "method_invocation"
            && (name == "capture"
                || self.is_bare(node)
                || self.field_text(node, "object").ends_with("Matchers"));
        let node = match (is_matcher, name) {
            (false, _) => node,
            (true, "eq") => arguments(node).pop()?,
            (true, _) => return None,
        };
        let key = self.attempt(|reader| reader.expression(node)).ok()?;
        matches!(key, Value::Literal(..) | Value::Var(..)).then_some(key)
    }

    /// A value that has the static type of `anyInt()` or `nullable(Foo.class)`.
    fn matcher(&self, node: Node<'s>) -> Value<'s> {
        let name = self.field_text(node, "name").to_lowercase();
        let primitive = name.strip_prefix("any").and_then(Primitive::named);
        let class = arguments(node)
            .pop()
            .and_then(|last| self.class_literal_type(last).ok());
        primitive
            .map(Type::from)
            .or(class)
            .map_or(Value::Opaque, |ty| Value::Literal(Literal::Null, Some(ty)))
    }

    /// The tool's fake knows a method by its name alone.
    fn stubbed_member(&self, name: Node, mock: &Value<'s>) -> Read<&'static Member> {
        let members = self.catalog.members(self.mock_type(name, mock)?);
        let found = members
            .iter()
            .find(|found| found.member.name == self.text(name).trim_matches('"'));
        found
            .map(|found| found.member)
            .ok_or_else(|| self.skip(name, format!("the stub has no method {}", self.text(name))))
    }

    fn answer(
        &mut self,
        at: Node<'s>,
        mut written: Written<'s>,
        reply: Reply,
        values: &[Node<'s>],
    ) -> Read<Value<'s>> {
        let ty = match reply {
            Reply::Throws => Some(Type::named("java.lang.Throwable")),
            _ => self.catalog.answer_type(written.mock, written.member),
        };
        let op = ty.and_then(|ty| {
            self.catalog
                .answer(written.mock, written.member, written.keys, reply, ty)
        });
        let op = op.ok_or_else(|| self.unsupported(at))?;
        for value in values {
            written.inputs.push(self.expression(*value)?);
        }
        self.add_with(at, &op, written.inputs)
    }

    fn calls(&mut self, at: Node<'s>, written: Written<'s>) -> Read<Value<'s>> {
        let op = self
            .catalog
            .calls(written.mock, written.member, written.keys);
        self.add_with(at, &op.ok_or_else(|| self.unsupported(at))?, written.inputs)
    }

    fn argument(
        &mut self,
        at: Node<'s>,
        written: &Written<'s>,
        position: usize,
    ) -> Read<Value<'s>> {
        let op = self
            .catalog
            .argument(written.mock, written.member, position);
        self.add_with(
            at,
            &op.ok_or_else(|| self.unsupported(at))?,
            written.inputs[..1].to_vec(),
        )
    }
}
