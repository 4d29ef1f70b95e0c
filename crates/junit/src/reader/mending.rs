//! Follows a constructor that has gained parameters since its test was written.

use java::api::{Member, Type};
use model::sequence::Literal;
use tree_sitter::Node;

use super::interpreter::{Interpreter, Read, Value};

impl<'s> Interpreter<'_, 's> {
    /// Calls the constructor that takes the arguments in their order with the fewest others. The
    /// new ones get a mock or a plain value.
    pub fn construct_with_more(
        &mut self,
        at: Node<'s>,
        constructors: &[&'static Member],
        arguments: &[Value<'s>],
    ) -> Option<Value<'s>> {
        let mut longer: Vec<&'static Member> = constructors.to_vec();
        longer.retain(|member| {
            member.parameters.len() > arguments.len() && self.catalog.scope.can_call(member)
        });
        longer.sort_by_key(|member| member.parameters.len());
        longer.into_iter().find_map(|member| {
            let call = |reader: &mut Self| {
                let filled = reader.filled(at, member, arguments)?;
                reader.apply(at, member, None, filled, Vec::new())
            };
            self.attempt(call).ok()
        })
    }

    fn filled(
        &mut self,
        at: Node<'s>,
        member: &Member,
        arguments: &[Value<'s>],
    ) -> Read<Vec<Value<'s>>> {
        let mut old = arguments.iter().peekable();
        let mut filled = Vec::new();
        for (parameter, erased) in member.parameters.iter().zip(&member.erased_parameters) {
            let fits = |value: &&Value| {
                value
                    .ty()
                    .map_or(erased.is_reference(), |ty| self.converts(ty, *erased, true))
            };
            filled.push(match old.next_if(fits) {
                Some(value) => value.clone(),
                None => self.stand_in(
                    at,
                    if parameter.has_variables() {
                        *erased
                    } else {
                        *parameter
                    },
                )?,
            });
        }
        if old.next().is_some() {
            return Err(self.unsupported(at));
        }
        Ok(filled)
    }

    fn stand_in(&mut self, at: Node<'s>, ty: Type) -> Read<Value<'s>> {
        if ty.is_plain() {
            return Ok(Value::of(
                ty.unboxed()
                    .map_or(Literal::text("a"), |kind| Literal::integer(kind, 1)),
            ));
        }
        if ty.is("java.time.Clock") {
            let constant = |reader: &mut Self, class: &str, name| {
                let op = reader
                    .catalog
                    .member_of(class, name, "")
                    .ok_or_else(|| reader.unsupported(at))?;
                reader.add(at, &op, [])
            };
            let inputs = vec![
                constant(self, "java.time.Instant", "EPOCH")?,
                constant(self, "java.time.ZoneOffset", "UTC")?,
            ];
            return self.call_static(at, "java.time.Clock".into(), "fixed", inputs);
        }
        match self
            .catalog
            .concrete(ty)
            .filter(|ty| self.catalog.can_mock(*ty))
        {
            Some(mocked) => self.add(at, &self.catalog.mock(mocked), []),
            None => {
                let op = ty
                    .class_name()
                    .and_then(|class| self.catalog.member_of(&class, "<init>", "()"));
                self.add(at, &op.ok_or_else(|| self.unsupported(at))?, [])
            }
        }
    }
}
