//! Reads mocks, in Mockito's words and in those of the tool's own stub, and the injection of
//! fields.

use java::api::{Member, Primitive, Type};
use model::sequence::{
    Action, Arg, Assertion, Expected, FIELD_SETTER, Literal, STUB_CALLS, STUB_MAKER, STUB_RETURNS,
};
use tree_sitter::Node;

use super::interpreter::{Interpreter, Read, Value};
use super::overloads::Shapes;
use super::syntax::{parts, parts_of};

impl<'s> Interpreter<'_, 's> {
    /// `None` if the call has nothing to do with mocks.
    pub fn mocking(&mut self, call: Node<'s>) -> Read<Option<Value<'s>>> {
        let arguments = |call: Node<'s>| parts_of(call, "arguments");
        let is_bare = |call: Node| {
            matches!(
                self.field_text(call, "object"),
                "" | "Mockito" | "org.mockito.Mockito" | "ReflectionTestUtils"
            )
        };
        let inner = call
            .child_by_field_name("object")
            .filter(|object| object.kind() == "method_invocation" && is_bare(*object));
        let outer_name = self.field_text(call, "name");
        let name = inner.map_or(if is_bare(call) { outer_name } else { "" }, |inner| {
            self.field_text(inner, "name")
        });
        match (
            name,
            &inner.map_or(Vec::new(), arguments)[..],
            &arguments(call)[..],
        ) {
            ("mock" | STUB_MAKER, [], [class]) if class.kind() == "class_literal" => {
                self.new_mock(call, *class).map(Some)
            }
            ("when", [asked], [answer])
                if outer_name == "thenReturn" && asked.kind() == "method_invocation" =>
            {
                let mock = self.expression(self.child(*asked, "object")?)?;
                let member = self.mocked_member(*asked, &mock)?;
                self.answer(call, mock, member, *answer).map(Some)
            }
            (STUB_RETURNS, [], [mock, name, answer]) => {
                let mock = self.expression(*mock)?;
                let member = self.stubbed_member(*name, &mock)?;
                self.answer(call, mock, member, *answer).map(Some)
            }
            (STUB_CALLS, [], [mock, name]) if self.text(*name).starts_with('"') => {
                let mock = self.expression(*mock)?;
                let member = self.stubbed_member(*name, &mock)?;
                self.calls(call, mock, member).map(Some)
            }
            (FIELD_SETTER, [], [target, name, value]) if name.kind() == "string_literal" => {
                self.injection(call, [*target, *name, *value]).map(Some)
            }
            ("verify", [mock, mode @ ..], _) => {
                self.verification(call, *mock, mode.first().copied())?;
                Ok(Some(Value::Opaque))
            }
            _ => Ok(None),
        }
    }

    fn new_mock(&mut self, call: Node<'s>, class: Node<'s>) -> Read<Value<'s>> {
        let ty = self.nameable(call, self.ty(parts(class)[0])?)?;
        let is_interface = self
            .catalog
            .api
            .class_of(ty)
            .is_some_and(|class| class.is_interface);
        if !is_interface {
            return Err(self.skip(call, "only a mock of an interface can be read".into()));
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
    fn verification(&mut self, call: Node<'s>, mock: Node<'s>, mode: Option<Node<'s>>) -> Read<()> {
        let mock = self.expression(mock)?;
        let member = self.mocked_member(call, &mock)?;
        let times = mode.map_or(Some(1), |mode| self.exact_times(mode));
        if let Value::Var(count, _) = self.calls(call, mock, member)?
            && let Some(times) = times
        {
            self.check(
                Assertion::Is(count, Expected::Literal(Literal::Int(times))),
                0.0,
            );
        }
        Ok(())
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
            Value::Var(var, _) if matches!(self.reading.sequence[*var].op.action, Action::Mock) => {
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

    /// An answer holds for any arguments, so they only tell the overload.
    fn mocked_member(&mut self, call: Node<'s>, mock: &Value<'s>) -> Read<&'static Member> {
        let name = self.field_text(call, "name");
        let members = self.catalog.members(self.mock_type(call, mock)?);
        let overloads: Vec<&'static Member> = members
            .iter()
            .map(|found| found.member)
            .filter(|member| member.name == name)
            .collect();
        let mark = self.mark();
        let written = parts_of(call, "arguments");
        let given: Vec<Value> = written.into_iter().map(|node| self.matcher(node)).collect();
        self.rewind(mark);
        let shape = |member: &&Member| Shapes {
            parameters: member.erased_parameters.iter().copied().map(Some).collect(),
            is_varargs: false,
        };
        let chosen = self.choose(&overloads.iter().map(shape).collect::<Vec<_>>(), &given);
        chosen
            .map(|(chosen, _)| overloads[chosen])
            .ok_or_else(|| self.skip(call, format!("the mock has no method {}", self.quote(call))))
    }

    /// A value that has the static type of `anyInt()`, `nullable(Foo.class)` or a plain argument.
    fn matcher(&mut self, node: Node<'s>) -> Value<'s> {
        let name = self.field_text(node, "name").to_lowercase();
        let primitive = Primitive::ALL
            .into_iter()
            .find(|primitive| name.strip_prefix("any") == Some(primitive.keyword()));
        let class = node
            .child_by_field_name("arguments")
            .and_then(|list| self.class_literal_type(parts(list).pop()?).ok());
        match primitive.map(Type::from).or(class) {
            Some(ty) => Value::Literal(Literal::Null, Some(ty)),
            None => self.expression(node).unwrap_or(Value::Opaque),
        }
    }

    /// The tool's stub knows a method by its name alone.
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
        mock: Value<'s>,
        member: &'static Member,
        answer: Node<'s>,
    ) -> Read<Value<'s>> {
        let op = self
            .catalog
            .answer(self.mock_type(at, &mock)?, member)
            .ok_or_else(|| self.unsupported(at))?;
        let answer = self.expression(answer)?;
        self.add_with(at, &op, vec![mock, answer])
    }

    fn calls(&mut self, at: Node<'s>, mock: Value<'s>, member: &'static Member) -> Read<Value<'s>> {
        let op = self.catalog.calls(self.mock_type(at, &mock)?, member);
        let Value::Var(var, _) = mock else {
            return Err(self.unknown(at));
        };
        self.add(at, &op, [Arg::Var(var)])
    }
}
