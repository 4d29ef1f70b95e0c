//! Reads the lambdas and anonymous classes that a stub can stand for: each method returns a value
//! or a parameter.

use java::api::{Inherited, MemberKind, Type};
use model::sequence::{Action, Answer, Literal, STUB_EXCEPTION, Stub, StubMethod};
use tree_sitter::Node;

use super::interpreter::{Interpreter, Read, Value};
use super::overloads::is_left_to_lambda;
use super::syntax::{parameters_of, parts, parts_of};

/// The values that a stub's methods need, each with its type.
type Inputs<'s> = Vec<(Value<'s>, Type)>;

impl<'s> Interpreter<'_, 's> {
    fn parameter_names(&self, function: Node<'s>) -> Vec<&'s str> {
        let parameters = parameters_of(function).unwrap_or_default();
        parameters
            .into_iter()
            .map(|parameter| self.text(parameter.child_by_field_name("name").unwrap_or(parameter)))
            .collect()
    }

    /// Reads the body of a lambda, or the call that a method reference stands for, here and now.
    pub fn call_function(
        &mut self,
        function: &Value<'s>,
        arguments: Vec<Value<'s>>,
    ) -> Read<Value<'s>> {
        let Value::Function(node, frame) = function else {
            return Ok(Value::Opaque);
        };
        self.inside(frame.class, frame.locals.clone(), |reader| {
            let Some(body) = node.child_by_field_name("body") else {
                return reader.call_reference(*node, arguments);
            };
            for (name, value) in reader.parameter_names(*node).into_iter().zip(arguments) {
                reader.frame.declare(name, value, None);
            }
            match body.kind() {
                "block" => reader
                    .block(parts(body))
                    .map(|_| reader.frame.result.clone()),
                _ => reader.expression(body),
            }
        })
    }

    fn call_reference(&mut self, node: Node<'s>, mut arguments: Vec<Value<'s>>) -> Read<Value<'s>> {
        let owner = parts(node)[0];
        let name = self
            .text(node)
            .rsplit("::")
            .next()
            .unwrap_or_default()
            .trim();
        match self.class_named(self.text(owner)) {
            Some(class) if name == "new" => self.construct(node, class, arguments),
            Some(class) => self
                .attempt(|reader| reader.call_static(node, class, name, arguments.clone()))
                .or_else(|skip| {
                    if arguments.is_empty() {
                        return Err(skip);
                    }
                    let receiver = arguments.remove(0);
                    self.call_on(node, receiver, name, arguments)
                }),
            None => {
                let receiver = self.expression(owner)?;
                self.call_on(node, receiver, name, arguments)
            }
        }
    }

    pub fn stub_of_function(&mut self, function: &Value<'s>, wanted: Type) -> Read<Value<'s>> {
        let Value::Function(node, frame) = function else {
            return Ok(function.clone());
        };
        self.inside(frame.class, frame.locals.clone(), |reader| {
            if node.kind() != "lambda_expression" {
                return Err(reader.too_rich(*node));
            }
            let ty = reader
                .catalog
                .concrete(wanted)
                .ok_or_else(|| reader.too_rich(*node))?;
            let members = reader.catalog.members(ty);
            let method = members
                .iter()
                .find(|found| is_left_to_lambda(found))
                .ok_or_else(|| reader.too_rich(*node))?;
            let mut inputs = Inputs::new();
            let methods = vec![reader.stub_method(method, *node, &mut inputs)?];
            reader.add_stub(
                *node,
                Stub {
                    constructor: None,
                    methods,
                },
                inputs,
                ty,
            )
        })
    }

    pub fn stub_of_class(
        &mut self,
        node: Node<'s>,
        ty: Type,
        arguments: Vec<Value<'s>>,
        body: Node<'s>,
    ) -> Read<Value<'s>> {
        let class = self
            .catalog
            .api
            .class_of(ty)
            .ok_or_else(|| self.too_rich(node))?;
        let constructors: Vec<_> = class
            .members
            .iter()
            .filter(|member| member.kind == MemberKind::Constructor)
            .collect();
        let constructor = self.choose_unspread(&constructors, &arguments);
        let for_super = constructor
            .iter()
            .flat_map(|member| &member.parameters)
            .map(|parameter| parameter.substitute(&self.catalog.api.bindings(ty)));
        let mut inputs: Inputs = arguments.into_iter().zip(for_super).collect();
        let mut methods = Vec::new();
        for declaration in parts(body) {
            let members = self.catalog.members(ty);
            let overridden = members
                .iter()
                .find(|found| self.overrides(declaration, found))
                .ok_or_else(|| self.too_rich(node))?;
            methods.push(self.stub_method(overridden, declaration, &mut inputs)?);
        }
        // A subclass that adds nothing is there for its generic type, which a stub does not keep.
        let is_fit = constructor.is_some() != class.is_interface
            && (class.is_abstract || !methods.is_empty())
            && (!methods.is_empty() || ty.arguments().is_empty());
        if !is_fit {
            return Err(self.too_rich(node));
        }
        self.add_stub(
            node,
            Stub {
                constructor,
                methods,
            },
            inputs,
            ty,
        )
    }

    fn overrides(&self, declaration: Node<'s>, found: &Inherited) -> bool {
        if declaration.kind() != "method_declaration"
            || found.member.name != self.field_text(declaration, "name")
        {
            return false;
        }
        let bindings = self.catalog.api.bindings(found.owner);
        let inherited = found
            .member
            .parameters
            .iter()
            .map(|ty| Some(ty.substitute(&bindings).erased()));
        let written = parts_of(declaration, "parameters")
            .into_iter()
            .map(|parameter| self.parameter_type(parameter).map(Type::erased));
        inherited.eq(written)
    }

    fn add_stub(
        &mut self,
        at: Node<'s>,
        stub: Stub,
        inputs: Inputs<'s>,
        ty: Type,
    ) -> Read<Value<'s>> {
        let (values, types) = inputs.into_iter().unzip();
        self.add_with(
            at,
            &self
                .catalog
                .define(Action::Stub(stub), types, self.nameable(at, ty)?),
            values,
        )
    }

    fn stub_method(
        &mut self,
        found: &Inherited,
        function: Node<'s>,
        inputs: &mut Inputs<'s>,
    ) -> Read<StubMethod> {
        let mut method = StubMethod::for_member(self.catalog.api, found);
        let names = self.parameter_names(function);
        let parameter =
            |reader: &Self, node: Node| names.iter().position(|name| *name == reader.text(node));
        let body = self.child(function, "body")?;
        let result = match (body.kind(), &parts(body)[..]) {
            ("block", []) if method.result.is_void() => return Ok(method),
            ("block", [only]) if self.is_plain_throw(*only) => {
                return Ok(StubMethod {
                    answer: Answer::Throws,
                    ..method
                });
            }
            ("block", [only]) if only.kind() == "return_statement" => parts(*only).pop(),
            ("block", _) => None,
            _ => Some(body),
        };
        let result = match result {
            Some(result) if !method.result.is_void() => result,
            _ => return Err(self.too_rich(function)),
        };
        let compared = self
            .compared(result)
            .and_then(|(left, right)| Some((parameter(self, left)?, right)));
        method.answer = match (parameter(self, result), compared) {
            (Some(parameter), _) => Answer::Parameter(parameter),
            (_, Some((parameter, other))) => {
                let Ok(Value::Literal(mut literal, _)) =
                    self.attempt(|reader| reader.expression(other))
                else {
                    return Err(self.too_rich(function));
                };
                if self.field_text(result, "operator") == "+" {
                    literal = super::constants::unary("-", &literal)
                        .ok_or_else(|| self.too_rich(function))?;
                }
                let is_sound = method.result.primitive().is_some()
                    && literal != Literal::Null
                    && method.parameters[parameter].primitive().is_some()
                        == literal.primitive().is_some();
                if !is_sound {
                    return Err(self.too_rich(function));
                }
                inputs.push((Value::of(literal), method.parameters[parameter]));
                Answer::Compare {
                    parameter,
                    input: inputs.len() - 1,
                }
            }
            _ => {
                inputs.push((self.fixed_result(function, result)?, method.result));
                Answer::Input(inputs.len() - 1)
            }
        };
        Ok(method)
    }

    fn is_plain_throw(&self, statement: Node<'s>) -> bool {
        if statement.kind() != "throw_statement" {
            return false;
        }
        parts(statement).pop().is_some_and(|made| {
            let class = self.class_named(self.field_text(made, "type"));
            class.is_some_and(|class| class == STUB_EXCEPTION)
                && parts_of(made, "arguments").is_empty()
        })
    }

    /// The operands of `a == b`, `a - b`, `a + b` or `b.equals(a)`.
    fn compared(&self, node: Node<'s>) -> Option<(Node<'s>, Node<'s>)> {
        if matches!(self.field_text(node, "operator"), "==" | "-" | "+") {
            return node
                .child_by_field_name("left")
                .zip(node.child_by_field_name("right"));
        }
        if self.field_text(node, "name") != "equals" {
            return None;
        }
        parts_of(node, "arguments")
            .pop()
            .zip(node.child_by_field_name("object"))
    }

    /// It is worked out once and at once, which a call that changes something would notice.
    fn fixed_result(&mut self, function: Node<'s>, result: Node<'s>) -> Read<Value<'s>> {
        let start = self.reading.sequence.len();
        let value = self
            .attempt(|reader| reader.expression(result))
            .map_err(|_| self.too_rich(function))?;
        let changes = self.reading.sequence[start..]
            .iter()
            .any(|made| made.op.has_receiver() && !made.op.only_reads());
        if changes {
            return Err(self.too_rich(function));
        }
        Ok(value)
    }

    fn too_rich(&self, node: Node) -> super::Skip {
        self.skip(
            node,
            format!(
                "{} does more than return a value or a parameter",
                self.quote(node)
            ),
        )
    }
}
