//! Reads expressions other than calls: names, operators, casts, arrays and assignments.

use base::text::ENCODING_ADVICE;
use java::api::{MemberKind, Name, Primitive, Type, local_name, package_of};
use model::sequence::{Action, Arg, Expr, Literal, Op};
use tree_sitter::Node;

use super::constants;
use super::fields::Field;
use super::interpreter::{Interpreter, Read, Value};
use super::source::TestClass;
use super::syntax::parts;

/// What stands before a dot.
pub enum Target<'s> {
    Value(Value<'s>),
    Class(Name),
    /// `this` or `super`, or nothing at all, with the classes in which a member is looked for.
    Own(Vec<TestClass<'s>>),
}

impl<'s> Interpreter<'_, 's> {
    pub fn expression(&mut self, node: Node<'s>) -> Read<Value<'s>> {
        self.descend(node, |reader| reader.evaluate(node))
    }

    fn evaluate(&mut self, node: Node<'s>) -> Read<Value<'s>> {
        if let Some(sample) = self.sample(node)? {
            return Ok(sample);
        }
        match node.kind() {
            "identifier" => self.variable(node)?.ok_or_else(|| {
                self.skip(node, format!("there is no variable {}", self.quote(node)))
            }),
            "parenthesized_expression" => {
                self.expression(*parts(node).first().ok_or_else(|| self.unsupported(node))?)
            }
            "field_access" => self.field_access(node),
            "method_invocation" => self.invocation(node),
            "object_creation_expression" => self.creation(node),
            "array_creation_expression" => self.new_array(node),
            "array_access" => self.element(node),
            "class_literal" => self.add(
                node,
                &self
                    .catalog
                    .class_literal(self.nameable(node, self.class_literal_type(node)?)?),
                [],
            ),
            "lambda_expression" | "method_reference" => self.function(node),
            "cast_expression" => self.cast(node),
            "unary_expression" => self.unary(node),
            "binary_expression" => self.binary(node),
            "ternary_expression" => self.choice(node),
            "assignment_expression" | "update_expression" => self.assignment(node),
            "instanceof_expression" => self
                .expression(self.child(node, "left")?)
                .map(|_| Value::Opaque),
            _ => self.literal(node),
        }
    }

    fn literal(&mut self, node: Node<'s>) -> Read<Value<'s>> {
        let text = self.text(node);
        if self.frame.class.unit.has_stray_bytes && text.contains(char::REPLACEMENT_CHARACTER) {
            return Err(self.skip(
                node,
                format!("{} cannot be decoded; {ENCODING_ADVICE}", self.quote(node)),
            ));
        }
        let literal =
            constants::literal(node.kind(), text).ok_or_else(|| self.unsupported(node))?;
        self.constant(node, literal)
    }

    pub fn nameable(&self, at: Node, ty: Type) -> Read<Type> {
        match self.catalog.scope.hidden_part(self.catalog.api, ty) {
            None => Ok(ty),
            Some(hidden) => Err(self.skip(
                at,
                format!("another test class cannot name {}", hidden.erased()),
            )),
        }
    }

    /// A local variable, a field of the test, or a field that it imports.
    fn variable(&mut self, node: Node<'s>) -> Read<Option<Value<'s>>> {
        let name = self.text(node);
        if let Some(value) = self.frame.value_of(name) {
            return Ok(Some(value));
        }
        if let Some(field) = Field::named(&self.scopes(self.frame.class), name) {
            return self.field_value(field).map(Some);
        }
        let mut classes = self.imported_from(name).into_iter();
        classes
            .find_map(|class| self.static_field(node, class, name).transpose())
            .transpose()
    }

    /// The classes whose static member of this name the test would see.
    pub fn imported_from(&self, name: &str) -> Vec<Name> {
        let imports = self.frame.class.unit.static_imports.iter();
        let (exact, open): (Vec<_>, Vec<_>) = imports.partition(|import| !import.ends_with('*'));
        let exact = exact
            .into_iter()
            .filter(|import| local_name(import) == name);
        let compiled_base = self
            .scopes(self.frame.class)
            .into_iter()
            .filter_map(|class| self.superclass(class));
        let imported = exact
            .chain(open)
            .filter_map(|import| self.fully_qualified(package_of(import)));
        compiled_base
            .filter(|class| !self.sources.has_class(*class))
            .chain(imported)
            .collect()
    }

    fn static_field(&mut self, at: Node<'s>, class: Name, name: &str) -> Read<Option<Value<'s>>> {
        let own = self
            .sources
            .class(class)
            .and_then(|class| Field::named(&self.scopes(class), name));
        let from_source = own.map(|field| self.attempt(|reader| reader.field_value(field)));
        let above = self.catalog.api.hierarchy(Type::named(&class));
        let compiled = above.flat_map(|class| &class.members).find(|member| {
            member.name == name && member.kind == MemberKind::Field && member.is_static
        });
        let field = match (from_source, compiled) {
            (Some(Ok(value)), _) => return Ok(Some(value)),
            (from_source, None) => return from_source.transpose(),
            (_, Some(field)) => field,
        };
        if let Some(literal) = constants::of_field(field) {
            return Ok(Some(Value::of(literal)));
        }
        if field.owner == "java.lang.Boolean" && field.result.is("java.lang.Boolean") {
            return Ok(Some(Value::Literal(
                Literal::Boolean(name == "TRUE"),
                Some(field.result),
            )));
        }
        self.apply(at, field, None, Vec::new(), Vec::new())
            .map(Some)
    }

    pub fn target(&mut self, node: Option<Node<'s>>) -> Read<Target<'s>> {
        let Some(node) = node.filter(|node| node.kind() != "this") else {
            let mut classes = self.scopes(self.this);
            if classes
                .iter()
                .all(|class| class.name != self.frame.class.name)
            {
                classes.clear();
            }
            classes.extend(self.scopes(self.frame.class));
            return Ok(Target::Own(classes));
        };
        if node.kind() == "super" {
            return Ok(Target::Own(self.scopes(self.frame.class).split_off(1)));
        }
        let mut first = node;
        while first.kind() == "field_access"
            && let Some(inner) = first.child_by_field_name("object")
        {
            first = inner;
        }
        if first.kind() != "identifier" {
            return self.expression(node).map(Target::Value);
        }
        let name = self.text(first);
        let is_variable = self.frame.position_of(name).is_some()
            || Field::named(&self.scopes(self.frame.class), name).is_some();
        if is_variable {
            return self.expression(node).map(Target::Value);
        }
        match self.class_named(self.text(node)) {
            Some(class) => Ok(Target::Class(class)),
            None if node.kind() == "identifier"
                && name.starts_with(char::is_uppercase)
                && self.imported_from(name).is_empty() =>
            {
                Err(self.skip(node, format!("there is no class {}", self.quote(node))))
            }
            None => self.expression(node).map(Target::Value),
        }
    }

    fn field_access(&mut self, node: Node<'s>) -> Read<Value<'s>> {
        let name = self.field_text(node, "field");
        let found = match self.target(node.child_by_field_name("object"))? {
            Target::Own(classes) => Field::named(&classes, name)
                .map(|field| self.field_value(field))
                .transpose()?,
            Target::Class(class) => self.static_field(node, class, name)?,
            Target::Value(array @ Value::Var(var, ty)) if ty.component().is_some() => {
                let made = &self.reading.sequence[var];
                Some(if made.op.is_array() {
                    Value::of(Literal::Int(made.args.len() as i32))
                } else {
                    Value::Computed(Expr::Length(array.expr().into()))
                })
            }
            Target::Value(Value::Var(var, ty)) => match self.instance_field(ty, name) {
                Some(field) => Some(self.apply(
                    node,
                    field,
                    Some(Value::Var(var, ty)),
                    Vec::new(),
                    Vec::new(),
                )?),
                None => None,
            },
            Target::Value(_) => Some(Value::Opaque),
        };
        found.ok_or_else(|| {
            self.skip(
                node,
                format!("there is no field {} that a test can use", self.quote(node)),
            )
        })
    }

    fn instance_field(&self, ty: Type, name: &str) -> Option<&'static java::api::Member> {
        self.catalog
            .members(ty)
            .iter()
            .map(|found| found.member)
            .find(|member| member.name == name && member.kind == MemberKind::Field)
    }

    /// The value as a variable of this type holds it.
    pub fn as_declared(&mut self, value: Value<'s>, ty: Option<Type>) -> Value<'s> {
        match (value, ty) {
            (Value::Literal(literal, _), Some(ty)) => {
                let fitted = ty
                    .unboxed()
                    .and_then(|primitive| constants::converted(&literal, primitive));
                Value::Literal(fitted.unwrap_or(literal), Some(ty))
            }
            (Value::Var(var, own), Some(ty)) => {
                self.retarget(var, ty);
                let made = self.reading.sequence[var].op.output;
                // The declared type may be stale, or may say less about type arguments than the
                // call has.
                let fits = self.converts(own, ty, true)
                    && !(ty.any(&Type::is_wildcard) && ty.erased() == made.erased());
                Value::Var(
                    var,
                    if fits && ty.erased() != made.erased() {
                        ty
                    } else {
                        made
                    },
                )
            }
            (value, _) => value,
        }
    }

    fn cast(&mut self, node: Node<'s>) -> Read<Value<'s>> {
        let value = self.expression(self.child(node, "value")?)?;
        let Ok(ty) = self.ty(self.child(node, "type")?) else {
            return Ok(value);
        };
        match value {
            Value::Function(..) => self.stub_of_function(&value, ty),
            Value::Var(var, _)
                if !self.converts(self.reading.sequence[var].op.output, ty, true) =>
            {
                let op = self.catalog.cast(
                    self.reading.sequence[var].op.output,
                    self.nameable(node, ty)?,
                );
                self.add(node, &op, [Arg::Var(var)])
            }
            Value::Var(var, _) => Ok(self.as_declared(
                Value::Var(var, self.reading.sequence[var].op.output),
                Some(ty),
            )),
            _ => Ok(self.as_declared(value, Some(ty))),
        }
    }

    fn assignment(&mut self, node: Node<'s>) -> Read<Value<'s>> {
        let place = node
            .child_by_field_name("left")
            .or(parts(node).first().copied())
            .ok_or_else(|| self.unsupported(node))?;
        let text = self.text(node);
        let (operator, operand) = match node.child_by_field_name("right") {
            Some(right) => (
                self.field_text(node, "operator").trim_end_matches('='),
                Some(right),
            ),
            None => (if text.contains("++") { "+" } else { "-" }, None),
        };
        let old = if operator.is_empty() {
            None
        } else {
            Some(self.expression(place)?)
        };
        let mut value = operand.map_or(Ok(Value::of(Literal::Int(1))), |operand| {
            self.expression(operand)
        })?;
        if let Some(old) = &old {
            value = self.combined(node, old.clone(), operator, value)?;
        }
        let new = self.store(place, value)?;
        let is_postfix = operand.is_none() && text.ends_with(['+', '-']);
        match old {
            Some(old) if is_postfix => Ok(old),
            _ => Ok(new),
        }
    }

    fn store(&mut self, place: Node<'s>, value: Value<'s>) -> Read<Value<'s>> {
        if place.kind() == "array_access" {
            let array = self.expression(self.child(place, "array")?)?;
            let index = self.expression(self.child(place, "index")?)?;
            let ty = array
                .ty()
                .filter(|ty| ty.component().is_some())
                .ok_or_else(|| self.unknown(place))?;
            let op = self.catalog.element(ty, true);
            return self
                .add_with(place, &op, vec![array, index, value.clone()])
                .map(|_| value);
        }
        let name = if place.kind() == "identifier" {
            self.text(place)
        } else {
            self.field_text(place, "field")
        };
        if place.kind() == "identifier"
            && let Some(local) = self.frame.position_of(name)
        {
            self.name(&value, name);
            let value = self.as_declared(value, self.frame.locals[local].ty);
            self.frame.locals[local].value = value.clone();
            return Ok(value);
        }
        match self.target(place.child_by_field_name("object"))? {
            Target::Own(classes) => {
                let field = Field::named(&classes, name).ok_or_else(|| self.unsupported(place))?;
                self.assign_field(field, value)
            }
            Target::Value(object @ Value::Var(_, ty)) => {
                let is_write =
                    |op: &&Op| op.name() == name && matches!(op.action, Action::WriteField(_));
                let op = self
                    .catalog
                    .methods(ty)
                    .iter()
                    .find(is_write)
                    .cloned()
                    .ok_or_else(|| self.unsupported(place))?;
                self.add_with(place, &op, vec![object, value.clone()])
                    .map(|_| value)
            }
            _ => Err(self.unsupported(place)),
        }
    }

    /// A sum of run-time values as a call, so that it can be passed on.
    pub fn materialised(&mut self, at: Node<'s>, expr: &Expr) -> Read<Value<'s>> {
        self.step(at)?;
        match expr {
            Expr::Value(Arg::Literal(literal)) => Ok(Value::of(literal.clone())),
            Expr::Value(Arg::Var(var)) => {
                Ok(Value::Var(*var, self.reading.sequence[*var].op.output))
            }
            Expr::Length(array) => {
                let array = self.materialised(at, array)?;
                self.call_static(
                    at,
                    "java.lang.reflect.Array".into(),
                    "getLength",
                    vec![array],
                )
            }
            Expr::Sum(left, right) | Expr::Difference(left, right) => {
                let operands = vec![self.materialised(at, left)?, self.materialised(at, right)?];
                let is_whole = |operand: &Value| {
                    operand
                        .ty()
                        .and_then(Type::unboxed)
                        .is_some_and(|kind| kind <= Primitive::Long)
                };
                if !operands.iter().all(is_whole) {
                    return Err(self.unknown(at));
                }
                let name = if matches!(expr, Expr::Sum(..)) {
                    "addExact"
                } else {
                    "subtractExact"
                };
                self.call_static(at, "java.lang.Math".into(), name, operands)
            }
            _ => Err(self.unknown(at)),
        }
    }
}
