//! Reads calls: finds what a name means, chooses the overload, and adds the statement.

use java::api::{Bindings, Member, MemberKind, Name, Nesting, Type, simple_name};
use model::sequence::{Arg, Args, Literal, Op, SERIAL_COPY};
use tree_sitter::Node;

use super::constants;
use super::expressions::Target;
use super::interpreter::{Interpreter, Read, Value};
use super::overloads::{Shapes, no_overload};
use super::source::{TestClass, TestMethod};
use super::syntax::{parts, parts_of};

/// What a test prints is no part of what it tests.
const CONSOLE: &[&str] = &[
    "System.out",
    "System.err",
    "java.lang.System.out",
    "java.lang.System.err",
];
/// `when(x).thenReturn(y)` has to be read as a whole. Any later link of a chain is a plain call.
const LONGEST_IDIOM: usize = 2;

/// The calls of `a().b().c()`, the last one first.
pub fn chain<'s>(call: Node<'s>) -> Vec<Node<'s>> {
    let inner = |call: &Node<'s>| {
        call.child_by_field_name("object")
            .filter(|object| object.kind() == "method_invocation")
    };
    std::iter::successors(Some(call), inner).collect()
}

impl<'s> Interpreter<'_, 's> {
    pub fn arguments(&mut self, call: Node<'s>) -> Read<Vec<Value<'s>>> {
        let written = parts_of(call, "arguments");
        let value = |node: Node<'s>| match self.expression(node)? {
            Value::Computed(expr) => Ok(self
                .attempt(|reader| reader.materialised(node, &expr))
                .unwrap_or(Value::Computed(expr))),
            value => Ok(value),
        };
        written.into_iter().map(value).collect()
    }

    /// `a().b().c()` is a tree as deep as it is long, so it is read in a loop.
    pub fn invocation(&mut self, node: Node<'s>) -> Read<Value<'s>> {
        let mut links = chain(node);
        if links.len() <= LONGEST_IDIOM {
            return self.call(node);
        }
        if let Some(value) = self.fluent(node)? {
            return Ok(value);
        }
        if let Some(value) = self.mocking(node)? {
            return Ok(value);
        }
        let start = links.split_off(links.len() - LONGEST_IDIOM)[0];
        let mut value = self.call(start)?;
        for link in links.into_iter().rev() {
            self.step(link)?;
            let arguments = self.arguments(link)?;
            value = self.call_on(link, value, self.field_text(link, "name"), arguments)?;
        }
        Ok(value)
    }

    fn call(&mut self, node: Node<'s>) -> Read<Value<'s>> {
        let name = self.field_text(node, "name");
        let object = node.child_by_field_name("object");
        if CONSOLE.contains(&self.field_text(node, "object")) {
            // The calls in its arguments are kept if they can be read.
            let _ = self.attempt(|reader| reader.arguments(node));
            return Ok(Value::Opaque);
        }
        if name == "standaloneSetup" {
            return Err(self.skip(node, "MockMvc runs only under JUnit".into()));
        }
        let declares = |class: &TestClass| class.has_method(name);
        let is_own = object.is_none() && self.scopes(self.frame.class).iter().any(declares);
        if let Some(value) = self.mocking(node)? {
            return Ok(value);
        }
        if let Some(value) = self.fixture(node, is_own)? {
            return Ok(value);
        }
        if !is_own && let Some(value) = self.assertion(node)? {
            return Ok(value);
        }
        let target = self.target(object)?;
        let arguments = self.arguments(node)?;
        match target {
            Target::Value(receiver) => self.call_on(node, receiver, name, arguments),
            Target::Class(class) => self.call_static(node, class, name, arguments),
            Target::Own(_) if name == SERIAL_COPY && arguments.len() == 1 => {
                let ty = arguments[0].ty().ok_or_else(|| self.unknown(node))?;
                self.add_with(node, &self.catalog.serial_copy(ty), arguments)
            }
            Target::Own(classes) => match self.own_method(node, &classes, name, &arguments) {
                Some(read) => read,
                None if object.is_some() && ["setUp", "tearDown"].contains(&name) => {
                    Ok(Value::Opaque)
                }
                None => {
                    let mut classes = self.imported_from(name).into_iter();
                    let has_it = |class: &Name| {
                        self.sources.class(*class).as_ref().is_some_and(declares)
                            || !self.statics(*class, name).is_empty()
                    };
                    let class = classes.find(has_it).ok_or_else(|| {
                        self.skip(
                            node,
                            format!("there is no method {name} in the test's sources"),
                        )
                    })?;
                    self.call_static(node, class, name, arguments)
                }
            },
        }
    }

    fn own_method(
        &mut self,
        at: Node<'s>,
        classes: &[TestClass<'s>],
        name: &str,
        arguments: &[Value<'s>],
    ) -> Option<Read<Value<'s>>> {
        let methods: Vec<TestMethod> = classes
            .iter()
            .flat_map(|class| class.methods_named(name))
            .collect();
        let mut shapes = Vec::new();
        for method in &methods {
            let types = |reader: &mut Self| {
                Ok(method
                    .parameters()
                    .into_iter()
                    .map(|parameter| reader.parameter_type(parameter))
                    .collect())
            };
            let is_varargs = method
                .parameters()
                .last()
                .is_some_and(|last| last.kind() == "spread_parameter");
            shapes.push(Shapes {
                parameters: self.inside(method.class, Vec::new(), types).ok()?,
                is_varargs,
            });
        }
        let (chosen, spreads) = self.choose(&shapes, arguments)?;
        let mut arguments = arguments.to_vec();
        Some(self.attempt(|reader| {
            if spreads {
                let elements = arguments.split_off(shapes[chosen].parameters.len() - 1);
                let component = shapes[chosen]
                    .parameters
                    .last()
                    .and_then(|last| (*last)?.component());
                arguments.push(reader.array_of(
                    at,
                    component.unwrap_or(Type::object()),
                    elements,
                )?);
            }
            reader.helper(methods[chosen], arguments)
        }))
    }

    fn statics(&self, class: Name, name: &str) -> Vec<&'static Member> {
        let above = self.catalog.api.hierarchy(Type::named(&class));
        let members = above
            .filter(|owner| owner.name == class || !owner.is_interface)
            .flat_map(|owner| &owner.members);
        members
            .filter(|member| {
                member.name == name && member.is_static && member.kind == MemberKind::Method
            })
            .collect()
    }

    /// A helper in another test class is put in place if it can be, and else called as it was
    /// compiled.
    pub fn call_static(
        &mut self,
        at: Node<'s>,
        class: Name,
        name: &str,
        arguments: Vec<Value<'s>>,
    ) -> Read<Value<'s>> {
        let classes = self
            .sources
            .class(class)
            .map(|class| self.scopes(class))
            .unwrap_or_default();
        match self.own_method(at, &classes, name, &arguments) {
            Some(Ok(value)) => Ok(value),
            unread => {
                let called =
                    self.call_among(at, class, name, self.statics(class, name), None, arguments);
                called.or_else(|skip| unread.unwrap_or(Err(skip)))
            }
        }
    }

    pub fn call_on(
        &mut self,
        at: Node<'s>,
        receiver: Value<'s>,
        name: &str,
        arguments: Vec<Value<'s>>,
    ) -> Read<Value<'s>> {
        if let Value::Function(..) = receiver {
            return self.call_function(&receiver, arguments);
        }
        if let (Value::Thrown(statement), "getMessage") = (&receiver, name) {
            return Ok(Value::Message(*statement));
        }
        let Some(ty) = receiver.ty() else {
            return Ok(Value::Opaque);
        };
        let ty = ty.boxed();
        if let Some(length) = self.constant_length(&receiver, name) {
            return Ok(length);
        }
        if name == "clone"
            && let Some(component) = ty.component()
        {
            let elements = self
                .elements(at, &receiver)
                .ok_or_else(|| self.unknown(at))?;
            return self.array_of(at, component, elements);
        }
        let ty = if ty.component().is_some() {
            Type::object()
        } else {
            ty
        };
        let named = |ty| {
            self.catalog
                .members(ty)
                .iter()
                .map(|found| found.member)
                .filter(|member| member.name == name && member.kind == MemberKind::Method)
                .collect::<Vec<_>>()
        };
        let class = ty.class_name().ok_or_else(|| self.unsupported(at))?;
        let mut overloads = [named(ty), self.statics(class, name)].concat();
        if overloads.is_empty() {
            overloads = named(Type::object());
        }
        self.call_among(at, class, name, overloads, Some(receiver), arguments)
    }

    /// A test of `java.lang` is about the very calls that would be folded into constants.
    fn folds_calls(&self) -> bool {
        self.catalog.scope.package != "generated.java.lang"
    }

    /// Loops and bounds often ask a constant for its length.
    fn constant_length(&self, receiver: &Value<'s>, name: &str) -> Option<Value<'s>> {
        let Value::Literal(Literal::Text(units), _) = receiver else {
            return None;
        };
        (name == "length" && self.folds_calls())
            .then(|| Value::of(Literal::Int(units.len() as i32)))
    }

    fn call_among(
        &mut self,
        at: Node<'s>,
        class: Name,
        name: &str,
        mut overloads: Vec<&'static Member>,
        mut receiver: Option<Value<'s>>,
        mut arguments: Vec<Value<'s>>,
    ) -> Read<Value<'s>> {
        overloads.retain(|member| self.catalog.scope.can_call(member));
        let seen_as = receiver.as_ref().and_then(Value::ty);
        let Some((chosen, spreads)) = self.resolve(&overloads, seen_as, &arguments) else {
            return Err(self.skip(at, no_overload(class, name, &arguments)));
        };
        let member = overloads[chosen];
        let spread = if spreads {
            arguments.split_off(member.parameters.len() - 1)
        } else {
            Vec::new()
        };
        let mut bindings = self.written_type_arguments(at, member);
        let mut inferred = Bindings::new();
        let element = member.parameters.last().and_then(|last| last.component());
        let pairs = member
            .parameters
            .iter()
            .zip(&arguments)
            .chain(element.iter().cycle().zip(&spread));
        for (parameter, value) in pairs {
            if let Some(ty) = value.ty() {
                self.infer(*parameter, ty, &mut inferred);
            }
        }
        inferred.retain(|(name, _)| {
            self.own_variables(member).any(|own| own.name == *name)
                && bindings.iter().all(|(given, _)| given != name)
        });
        bindings.extend(inferred);
        if spreads {
            let op = self.operation(at, member, seen_as, bindings.clone())?;
            let component = op
                .parameters()
                .last()
                .and_then(|last| last.component())
                .unwrap_or(Type::object());
            arguments.push(self.array_of(at, component, spread)?);
        }
        if !member.has_receiver() {
            receiver = None;
        }
        self.apply(at, member, receiver, arguments, bindings)
    }

    pub fn apply(
        &mut self,
        at: Node<'s>,
        member: &'static Member,
        receiver: Option<Value<'s>>,
        arguments: Vec<Value<'s>>,
        bindings: Bindings,
    ) -> Read<Value<'s>> {
        let op = self.operation(at, member, receiver.as_ref().and_then(Value::ty), bindings)?;
        let inputs: Vec<Value> = receiver.into_iter().chain(arguments).collect();
        let literals = inputs.iter().map(Value::literal);
        if self.folds_calls()
            && let Some(literals) = literals.collect::<Option<Vec<_>>>()
            && let Some((literal, ty)) = constants::folded_call(member, &literals)
        {
            self.constant(at, literal.clone())?;
            return Ok(Value::Literal(literal, Some(ty)));
        }
        self.add_with(at, &op, inputs)
    }

    /// Adds a statement, with each value made into what the operation takes.
    pub fn add_with(&mut self, at: Node<'s>, op: &Op, inputs: Vec<Value<'s>>) -> Read<Value<'s>> {
        let mut args = Args::new();
        for (position, value) in inputs.into_iter().enumerate() {
            args.push(self.passed(at, value, op.input(position))?);
        }
        self.add(at, op, args)
    }

    pub fn passed(&mut self, at: Node<'s>, value: Value<'s>, wanted: Type) -> Read<Arg> {
        match value {
            Value::Literal(literal, _) => Ok(Arg::Literal(
                wanted
                    .unboxed()
                    .and_then(|primitive| constants::converted(&literal, primitive))
                    .unwrap_or(literal),
            )),
            Value::Var(var, _) => {
                self.retarget(var, wanted);
                Ok(Arg::Var(var))
            }
            Value::Function(..) => self
                .stub_of_function(&value, wanted)
                .and_then(|stub| self.passed(at, stub, wanted)),
            Value::Computed(expr) => self
                .materialised(at, &expr)
                .and_then(|value| self.passed(at, value, wanted)),
            Value::Opaque | Value::Thrown(_) | Value::Message(_) => Err(self.skip(
                at,
                format!("an input of {} is worked out at run time", self.quote(at)),
            )),
        }
    }

    pub fn creation(&mut self, node: Node<'s>) -> Read<Value<'s>> {
        let written = self.child(node, "type")?;
        let outer = parts(node)
            .first()
            .filter(|first| {
                **first != written
                    && first.kind() != "type_arguments"
                    && !first.kind().ends_with("annotation")
            })
            .copied();
        let outer = outer.map(|outer| self.expression(outer)).transpose()?;
        let ty = match outer.as_ref().and_then(|outer| outer.ty()?.class_name()) {
            Some(class) => Type::named(
                &self
                    .nested(class, &self.name_and_arguments(written)?.0)
                    .ok_or_else(|| self.unsupported(node))?,
            ),
            None => self.ty(written)?,
        };
        let class = self
            .catalog
            .api
            .class_of(self.nameable(node, ty.erased())?)
            .ok_or_else(|| self.unsupported(node))?;
        if matches!(class.nesting, Nesting::Inner(_)) && outer.is_none() {
            return Err(self.skip(
                node,
                format!(
                    "{} needs the instance of the test",
                    simple_name(&class.name)
                ),
            ));
        }
        let arguments: Vec<Value> = outer.into_iter().chain(self.arguments(node)?).collect();
        match parts(node)
            .into_iter()
            .find(|part| part.kind() == "class_body")
        {
            Some(body) => self.stub_of_class(node, ty, arguments, body),
            None => self.construct(node, class.name, arguments),
        }
    }

    pub fn construct(
        &mut self,
        at: Node<'s>,
        class: Name,
        arguments: Vec<Value<'s>>,
    ) -> Read<Value<'s>> {
        let members = self
            .catalog
            .api
            .class(class)
            .filter(|class| !class.is_abstract)
            .map_or(&[][..], |class| &class.members);
        let constructors: Vec<_> = members
            .iter()
            .filter(|member| member.kind == MemberKind::Constructor)
            .collect();
        if self.mends
            && self.resolve(&constructors, None, &arguments).is_none()
            && let Some(value) = self.construct_with_more(at, &constructors, &arguments)
        {
            return Ok(value);
        }
        self.call_among(at, class, "<init>", constructors, None, arguments)
    }
}
