//! Reads arrays, and the elements of those arrays and lists that are known.

use java::api::{MemberKind, Type};
use model::sequence::{Arg, Literal, Statement};
use tree_sitter::Node;

use super::constants;
use super::interpreter::{Interpreter, Read, Value};
use super::names::with_dimensions;
use super::syntax::{fields, parts};

/// A statement takes no more inputs.
const LONGEST_ARRAY: usize = 255;

impl<'s> Interpreter<'_, 's> {
    pub fn new_array(&mut self, node: Node<'s>) -> Read<Value<'s>> {
        let dimensions = fields(node, "dimensions");
        let element = self.ty(self.child(node, "type")?)?;
        let ty = dimensions.iter().fold(element, |ty, part| {
            if part.kind() == "dimensions" {
                with_dimensions(ty, self.text(*part))
            } else {
                ty.array()
            }
        });
        if ty.is_oversized() {
            return Err(self.oversized_type(node));
        }
        if let Some(initialiser) = node.child_by_field_name("value") {
            return self.array(initialiser, ty);
        }
        let mut lengths = Vec::new();
        for length in dimensions
            .into_iter()
            .filter(|part| part.kind() == "dimensions_expr")
            .filter_map(|part| parts(part).pop())
        {
            let value = self.expression(length)?;
            let known = value.literal().and_then(Literal::as_integer);
            lengths.push(
                known
                    .and_then(|known| usize::try_from(known).ok())
                    .ok_or_else(|| self.unknown(length))?,
            );
        }
        self.blank_array(node, ty, &lengths)
    }

    fn blank_array(&mut self, at: Node<'s>, ty: Type, lengths: &[usize]) -> Read<Value<'s>> {
        let Some((length, inner)) = lengths.split_first() else {
            return Ok(Value::of(constants::default_of(Some(ty))));
        };
        let component = ty.component().ok_or_else(|| self.unsupported(at))?;
        let elements = (0..*length.min(&(LONGEST_ARRAY + 1)))
            .map(|_| match inner {
                [] => self.blank_array(at, component, inner),
                _ => self.descend(at, |reader| reader.blank_array(at, component, inner)),
            })
            .collect::<Read<_>>()?;
        self.array_of(at, component, elements)
    }

    pub fn array(&mut self, initialiser: Node<'s>, ty: Type) -> Read<Value<'s>> {
        let component = ty
            .component()
            .ok_or_else(|| self.unsupported(initialiser))?;
        let element = |node: Node<'s>| match node.kind() {
            "array_initializer" => self.descend(node, |reader| reader.array(node, component)),
            _ => self.expression(node),
        };
        let elements = parts(initialiser)
            .into_iter()
            .take(LONGEST_ARRAY + 1)
            .map(element)
            .collect::<Read<_>>()?;
        self.array_of(initialiser, component, elements)
    }

    pub fn array_of(
        &mut self,
        at: Node<'s>,
        component: Type,
        elements: Vec<Value<'s>>,
    ) -> Read<Value<'s>> {
        if elements.len() > LONGEST_ARRAY {
            return Err(self.skip(
                at,
                format!("an array has more than {LONGEST_ARRAY} elements"),
            ));
        }
        self.add_with(
            at,
            &self.catalog.array(self.nameable(at, component)?),
            elements,
        )
    }

    /// Those of an array or a list that the test has spelled out, if nothing can have changed them
    /// since.
    pub fn elements(&mut self, at: Node<'s>, whole: &Value<'s>) -> Option<Vec<Value<'s>>> {
        let Value::Var(var, _) = *whole else {
            return None;
        };
        let sequence = &self.reading.sequence;
        let made = sequence[var].clone();
        let changes = |user: &Statement| {
            !user.op.only_reads()
                && user.vars().next() == Some(var)
                && (user.op.has_receiver() || user.op.member().is_none())
        };
        if sequence[var..].iter().any(changes) {
            return None;
        }
        let value = |arg: &Arg| match arg {
            Arg::Var(var) => Value::Var(*var, sequence[*var].op.output),
            Arg::Literal(literal) if made.op.is_array() => {
                Value::Literal(literal.clone(), Some(made.op.input(0)))
            }
            Arg::Literal(literal) => Value::Literal(literal.clone(), literal.static_type()),
        };
        let inputs: Vec<Value> = made.args.iter().map(value).collect();
        match made.op.member().map(|member| {
            (
                member.owner.as_str(),
                member.name.as_str(),
                member.is_varargs,
            )
        }) {
            None => made.op.is_array().then_some(inputs),
            Some(
                ("java.util.Arrays", "asList", _)
                | ("java.util.List", "of", true)
                | ("java.util.ArrayList" | "java.util.LinkedList", "<init>", _),
            ) => {
                let array = inputs.first()?;
                self.descend(at, |reader| Ok(reader.elements(at, array)))
                    .ok()?
            }
            Some(
                ("java.util.List", "of", _)
                | ("java.util.Collections", "singletonList" | "emptyList", _),
            ) => Some(inputs),
            Some((class, "values", _)) => {
                let members = &self
                    .catalog
                    .api
                    .class(class.into())
                    .filter(|class| class.is_enum)?
                    .members;
                let constants = members.iter().filter(|member| {
                    member.kind == MemberKind::Field && member.is_static && member.result.is(class)
                });
                constants
                    .map(|constant| self.apply(at, constant, None, Vec::new(), Vec::new()).ok())
                    .collect()
            }
            _ => None,
        }
    }

    fn is_passed_to_a_member(&self, var: usize) -> bool {
        self.reading
            .sequence
            .iter()
            .any(|user| user.op.member().is_some() && user.vars().any(|used| used == var))
    }

    pub fn element(&mut self, node: Node<'s>) -> Read<Value<'s>> {
        // A rule's code has `args[0]` as a name.
        if let Some(value) = self.frame.value_of(self.text(node)) {
            return Ok(value);
        }
        let array = self.expression(self.child(node, "array")?)?;
        let index = self.expression(self.child(node, "index")?)?;
        let Some(ty) = array.ty().filter(|ty| ty.component().is_some()) else {
            return Ok(Value::Opaque);
        };
        // A call may have written into an array of numbers, which is what many are passed for.
        let holds_numbers = ty.component().and_then(Type::primitive).is_some();
        let is_buffer =
            holds_numbers && matches!(array, Value::Var(var, _) if self.is_passed_to_a_member(var));
        let known = match &index {
            Value::Literal(index, _) if !is_buffer => {
                index.as_integer().zip(self.elements(node, &array))
            }
            _ => None,
        };
        match known
            .and_then(|(index, elements)| elements.into_iter().nth(usize::try_from(index).ok()?))
        {
            Some(element) => Ok(element),
            None => self.add_with(node, &self.catalog.element(ty, false), vec![array, index]),
        }
    }
}
