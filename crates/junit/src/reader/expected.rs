//! Reads the value that an assertion expects, and fits it to the actual one.

use java::api::{MemberKind, STRING, Type};
use model::sequence::{Action, Arg, Assertion, Expected, Expr, LONGEST_SPELLED_TEXT, Literal};
use tree_sitter::Node;

use super::constants;
use super::interpreter::{Interpreter, Read, Value};

impl<'s> Interpreter<'_, 's> {
    /// The expected value, if the node only spells one. It leaves no statement behind.
    pub fn spelled(&mut self, node: Node<'s>) -> Option<Expected> {
        let mark = self.mark();
        let start = self.reading.sequence.len();
        let value = self.expression(node).ok().filter(|value| match value {
            Value::Var(var, _) => *var >= start || !self.reading.sequence[*var].op.has_receiver(),
            _ => true,
        });
        let expected = value.and_then(|value| self.expected(node, &value));
        self.rewind(mark);
        expected
    }

    fn expected(&mut self, at: Node<'s>, value: &Value<'s>) -> Option<Expected> {
        let var = match value {
            Value::Literal(literal, _) => return Some(Expected::Literal(literal.clone())),
            Value::Var(var, _) => *var,
            _ => return None,
        };
        let made = self.reading.sequence[var].clone();
        match (
            &made.op.action,
            made.args
                .first()
                .and_then(Arg::literal)
                .and_then(Literal::as_text),
        ) {
            (Action::ClassLiteral(ty), _) => Some(Expected::Class(*ty)),
            (Action::Call { member, .. }, _) if member.kind == MemberKind::Field => {
                let is_constant = member.is_static
                    && member.result.is(&member.owner)
                    && self.catalog.api.class(member.owner)?.is_enum;
                is_constant.then_some(Expected::EnumConstant(member.result, member.name))
            }
            (Action::Call { member, .. }, Some(pattern))
                if member.owner == STRING && member.name == "format" =>
            {
                let is_bare = made.args[1]
                    .var()
                    .is_some_and(|array| self.reading.sequence[array].args.is_empty());
                is_bare.then(|| Expected::Lines(lines(pattern)))
            }
            _ if made.op.name() == "values" => None,
            _ => self
                .elements(at, value)?
                .iter()
                .map(|element| {
                    self.descend(at, |reader| Ok(reader.expected(at, element)))
                        .ok()?
                })
                .collect::<Option<_>>()
                .map(Expected::Elements),
        }
    }

    pub fn is(&mut self, at: Node<'s>, actual: Value<'s>, expected: Expected) -> Read<Assertion> {
        let length = if let Expected::Literal(Literal::Int(length)) = expected {
            usize::try_from(length).ok()
        } else {
            None
        };
        Ok(match (actual, expected) {
            (Value::Message(statement), Expected::Literal(Literal::Text(text))) => {
                Assertion::Says(statement, String::from_utf16_lossy(&text))
            }
            (Value::Computed(Expr::Length(array)), _)
                if length.is_some() && !array.vars().is_empty() =>
            {
                Assertion::Is(array.vars()[0], Expected::Length(length.unwrap_or(0)))
            }
            (Value::Var(var, _), _)
                if length > Some(LONGEST_SPELLED_TEXT) && self.is_text_length(var) =>
            {
                let text = self
                    .reading
                    .sequence
                    .pop()
                    .and_then(|call| call.receiver())
                    .unwrap_or(0);
                Assertion::Is(text, Expected::Length(length.unwrap_or(0)))
            }
            (Value::Var(var, ty), expected @ Expected::Elements(_)) => {
                let made = self.reading.sequence[var].op.output;
                match self.add(at, &self.catalog.look(made), [Arg::Var(var)])? {
                    Value::Var(look, _) => Assertion::Is(look, fitted(expected, ty)),
                    _ => Assertion::Holds(Expr::Unknown),
                }
            }
            (Value::Var(var, ty), expected) => Assertion::Is(var, fitted(expected, ty)),
            (actual, Expected::Literal(literal)) => {
                Assertion::Holds(actual.expr().equals(literal.into()))
            }
            _ => Assertion::Holds(Expr::Unknown),
        })
    }

    fn is_text_length(&self, var: usize) -> bool {
        let sequence = &self.reading.sequence;
        if var + 1 != sequence.len() {
            return false;
        }
        let call = &sequence[var];
        call.receiver().is_some() && call.op.name() == "length" && call.op.inputs[0].is(STRING)
    }
}

/// `assertEquals(1, aLong)` compares two longs.
fn fitted(expected: Expected, ty: Type) -> Expected {
    match (expected, ty.primitive(), ty.component()) {
        (Expected::Literal(literal), Some(primitive), _) => {
            let exact = constants::converted(&literal, primitive).filter(|fitted| {
                fitted.as_number().map(f64::to_bits) == literal.as_number().map(f64::to_bits)
            });
            Expected::Literal(exact.unwrap_or(literal))
        }
        (Expected::Elements(all), _, Some(component)) => {
            Expected::Elements(all.into_iter().map(|one| fitted(one, component)).collect())
        }
        (expected, ..) => expected,
    }
}

/// What `String.format` makes of a pattern with only `%n` and `%%` in it, with `\n` for the line
/// separator.
fn lines(pattern: &[u16]) -> Vec<u16> {
    let [percent, n, line_feed] = [b'%', b'n', b'\n'].map(u16::from);
    let mut units = pattern.iter().copied();
    let mut text = Vec::new();
    while let Some(unit) = units.next() {
        if unit != percent {
            text.push(unit);
        } else if let Some(escaped) = units.next() {
            text.push(if escaped == n { line_feed } else { escaped });
        }
    }
    text
}
