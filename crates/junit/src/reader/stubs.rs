//! Reads the lambdas and anonymous classes that a stub can stand for: each method returns a value
//! or a parameter.

use java::api::{Inherited, MemberKind, OBJECT, Type};
use model::sequence::{Action, Answer, Literal, Stub, StubMethod};
use tree_sitter::Node;

use super::interpreter::{Interpreter, Read, Value};
use super::overloads::Shapes;
use super::source::parts;

/// The values that a stub's methods need, each with its type.
type Inputs<'s> = Vec<(Value<'s>, Type)>;

impl<'s> Interpreter<'_, 's> {
    fn parameter_names(&self, function: Node<'s>) -> Vec<&'s str> {
        let Some(list) = function.child_by_field_name("parameters") else {
            return Vec::new();
        };
        let parameters = if list.kind() == "identifier" {
            vec![list]
        } else {
            parts(list)
        };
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
            let parameters = reader.parameter_names(*node).into_iter().zip(arguments);
            reader
                .frame
                .locals
                .extend(parameters.map(|(name, value)| (name, value, None)));
            match body.kind() {
                "block" => reader
                    .block(parts(body))
                    .map(|_| reader.frame.result.clone()),
                _ => reader.expression(body),
            }
        })
    }

    fn call_reference(&mut self, node: Node<'s>, mut arguments: Vec<Value<'s>>) -> Read<Value<'s>> {
        let (owner, name) = (
            parts(node)[0],
            self.text(node)
                .rsplit("::")
                .next()
                .unwrap_or_default()
                .trim(),
        );
        match self.class_named(self.text(owner)) {
            Some(class) if name == "new" => self.construct(node, class, arguments),
            Some(class) => self
                .attempt(|reader| reader.call_static(node, class, name, arguments.clone()))
                .or_else(|skip| {
                    let receiver = (!arguments.is_empty())
                        .then(|| arguments.remove(0))
                        .ok_or(skip)?;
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
            let ty = reader
                .catalog
                .concrete(wanted)
                .filter(|_| node.kind() == "lambda_expression")
                .ok_or_else(|| reader.too_rich(*node))?;
            let members = reader.catalog.members(ty);
            let is_open = |found: &&Inherited| {
                found.member.is_abstract && found.overrides.iter().all(|base| base.owner != OBJECT)
            };
            let method = members
                .iter()
                .find(is_open)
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
        let shapes = constructors.iter().map(|member| Shapes {
            parameters: member.erased_parameters.iter().copied().map(Some).collect(),
            is_varargs: false,
        });
        let constructor = self
            .choose(&shapes.collect::<Vec<_>>(), &arguments)
            .map(|(chosen, _)| constructors[chosen]);
        let for_super = constructor
            .iter()
            .flat_map(|member| &member.parameters)
            .map(|parameter| parameter.substitute(&self.catalog.api.bindings(ty)));
        let mut inputs: Inputs = arguments.into_iter().zip(for_super).collect();
        let (members, mut methods) = (self.catalog.members(ty), Vec::new());
        for declaration in parts(body) {
            let count = self.parameter_names(declaration).len();
            let simple = |parameter: Node| self.parameter_type(parameter).map(Type::erased);
            let written: Vec<_> = declaration
                .child_by_field_name("parameters")
                .map(parts)
                .unwrap_or_default()
                .into_iter()
                .map(simple)
                .collect();
            let is_named = |found: &&Inherited| {
                found.member.name == self.field_text(declaration, "name")
                    && found.member.parameters.len() == count
            };
            let takes = |found: &&Inherited| {
                let bindings = self.catalog.api.bindings(found.owner);
                found
                    .member
                    .parameters
                    .iter()
                    .map(|ty| Some(ty.substitute(&bindings).erased()))
                    .eq(written.iter().copied())
            };
            let overridden = members
                .iter()
                .filter(is_named)
                .find(takes)
                .filter(|_| declaration.kind() == "method_declaration");
            methods.push(self.stub_method(
                overridden.ok_or_else(|| self.too_rich(node))?,
                declaration,
                &mut inputs,
            )?);
        }
        // A subclass that adds nothing is there for its generic type, which a stub does not keep.
        let is_fit = constructor.is_some() != class.is_interface
            && (class.is_abstract || !methods.is_empty())
            && (!methods.is_empty() || ty.arguments().is_empty());
        is_fit.then_some(()).ok_or_else(|| self.too_rich(node))?;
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
            ("block", [only]) if only.kind() == "return_statement" => parts(*only).pop(),
            (kind, _) => Some(body).filter(|_| kind != "block"),
        };
        let result = result
            .filter(|_| !method.result.is_void())
            .ok_or_else(|| self.too_rich(function))?;
        let operands = match (
            self.field_text(result, "operator"),
            self.field_text(result, "name"),
        ) {
            ("==" | "-" | "+", _) => result
                .child_by_field_name("left")
                .zip(result.child_by_field_name("right")),
            (_, "equals") => result
                .child_by_field_name("arguments")
                .and_then(|list| parts(list).pop())
                .zip(result.child_by_field_name("object")),
            _ => None,
        };
        let compared = operands.and_then(|(left, right)| Some((parameter(self, left)?, right)));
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
                is_sound
                    .then_some(())
                    .ok_or_else(|| self.too_rich(function))?;
                inputs.push((Value::of(literal), method.parameters[parameter]));
                Answer::Compare {
                    parameter,
                    input: inputs.len() - 1,
                }
            }
            _ => {
                let start = self.reading.sequence.len();
                let value = self
                    .attempt(|reader| reader.expression(result))
                    .map_err(|_| self.too_rich(function))?;
                // It is worked out once and at once, which a call that changes something would
                // notice.
                let changes = self.reading.sequence[start..]
                    .iter()
                    .any(|made| made.op.has_receiver() && !made.op.only_reads());
                (!changes)
                    .then_some(())
                    .ok_or_else(|| self.too_rich(function))?;
                inputs.push((value, method.result));
                Answer::Input(inputs.len() - 1)
            }
        };
        Ok(method)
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
