//! Reads operators: it folds them on constants, and else keeps them as expressions.

use java::api::STRING;
use model::sequence::{Expr, Literal};
use rules::spec::Comparison;
use tree_sitter::Node;

use super::constants;
use super::interpreter::{Interpreter, Read, Value};
use super::limits::Limit;

impl<'s> Interpreter<'_, 's> {
    pub fn unary(&mut self, node: Node<'s>) -> Read<Value<'s>> {
        Ok(
            match (
                self.field_text(node, "operator"),
                self.expression(self.child(node, "operand")?)?,
            ) {
                (operator, Value::Literal(operand, _)) => {
                    constants::unary(operator, &operand).map_or(Value::Opaque, Value::of)
                }
                ("!", operand) => Value::Computed(operand.expr().negated()),
                _ => Value::Opaque,
            },
        )
    }

    /// `a + b + c` is a tree as deep as it is long, so its left side is read in a loop.
    pub fn binary(&mut self, node: Node<'s>) -> Read<Value<'s>> {
        let mut links = Vec::new();
        let mut first = node;
        while first.kind() == "binary_expression" {
            links.push(first);
            first = self.child(first, "left")?;
        }
        let mut value = self.expression(first)?;
        while let Some(link) = links.pop() {
            self.step(link)?;
            value = match value {
                Value::Literal(Literal::Text(start), _) if self.appends_string(link) => {
                    links.push(link);
                    self.joined(start.to_vec(), &mut links)?
                }
                left => self.link(link, left)?,
            };
        }
        Ok(value)
    }

    fn appends_string(&self, link: Node) -> bool {
        let right = link.child_by_field_name("right");
        self.field_text(link, "operator") == "+"
            && right.is_some_and(|right| right.kind() == "string_literal")
    }

    /// Appends a run of string literals, without a copy of the whole for each.
    fn joined(&mut self, mut text: Vec<u16>, links: &mut Vec<Node<'s>>) -> Read<Value<'s>> {
        let start = links[links.len() - 1];
        while let Some(link) = links.pop_if(|link| self.appends_string(*link)) {
            if let Value::Literal(Literal::Text(units), _) =
                self.expression(self.child(link, "right")?)?
            {
                text.extend_from_slice(&units);
            }
            self.keep_within(link, Limit::Text, text.len())?;
        }
        self.constant(start, Literal::Text(text.into()))
    }

    /// One operator, whose left side has been read.
    fn link(&mut self, node: Node<'s>, left: Value<'s>) -> Read<Value<'s>> {
        let operator = self.field_text(node, "operator");
        let right = self.child(node, "right")?;
        let right = match (operator, &left) {
            ("&&", Value::Literal(Literal::Boolean(false), _))
            | ("||", Value::Literal(Literal::Boolean(true), _)) => {
                return Ok(left);
            }
            ("&&" | "||", Value::Var(..) | Value::Computed(_) | Value::Opaque) => {
                self.perhaps(right)?
            }
            _ => self.expression(right)?,
        };
        self.combined(node, left, operator, right)
    }

    /// Java might not get to this expression, so its calls may fail.
    fn perhaps(&mut self, node: Node<'s>) -> Read<Value<'s>> {
        self.guarding(true, |reader| reader.expression(node))
    }

    pub fn combined(
        &mut self,
        at: Node<'s>,
        left: Value<'s>,
        operator: &str,
        right: Value<'s>,
    ) -> Read<Value<'s>> {
        if let (Value::Literal(left, _), Value::Literal(right, _)) = (&left, &right) {
            return constants::binary(left, operator, right)
                .map_or(Ok(Value::Opaque), |folded| self.constant(at, folded));
        }
        let first = Box::new(left.expr());
        let second = Box::new(right.expr());
        Ok(Value::computed(match operator {
            "+" if [&left, &right]
                .iter()
                .any(|side| side.ty().is_some_and(|ty| ty.is(STRING))) =>
            {
                return Ok(self
                    .attempt(|reader| reader.concatenation(at, left, right))
                    .unwrap_or(Value::Opaque));
            }
            "+" => Expr::Sum(first, second),
            "-" => Expr::Difference(first, second),
            "&&" | "&" => Expr::And(vec![*first, *second]),
            "||" | "|" => Expr::Or(vec![*first, *second]),
            _ => Comparison::from_symbol(operator).map_or(Expr::Unknown, |comparison| {
                first.compare(comparison, *second)
            }),
        }))
    }

    fn concatenation(
        &mut self,
        at: Node<'s>,
        left: Value<'s>,
        right: Value<'s>,
    ) -> Read<Value<'s>> {
        let mut as_text = |value: Value<'s>| match &value {
            Value::Literal(literal, _) if literal.as_text().is_some() => {
                Ok(Value::of(literal.clone()))
            }
            Value::Literal(literal, _) => Ok(constants::binary(&Literal::text(""), "+", literal)
                .map_or(Value::Opaque, Value::of)),
            _ if value.ty().is_some_and(|ty| ty.is(STRING)) => Ok(value),
            _ => self.call_static(at, STRING.into(), "valueOf", vec![value]),
        };
        let left = as_text(left)?;
        let right = as_text(right)?;
        self.call_on(at, left, "concat", vec![right])
    }

    pub fn choice(&mut self, node: Node<'s>) -> Read<Value<'s>> {
        let yes = self.child(node, "consequence")?;
        let no = self.child(node, "alternative")?;
        match self.expression(self.child(node, "condition")?)? {
            Value::Literal(truth, _) => self.expression(if truth == Literal::Boolean(true) {
                yes
            } else {
                no
            }),
            test => {
                let branches = [
                    (test.expr(), self.perhaps(yes)?),
                    (test.expr().negated(), self.perhaps(no)?),
                ];
                Ok(Value::computed(Expr::Or(
                    branches
                        .map(|(guard, value)| Expr::And(vec![guard, value.expr()]))
                        .into(),
                )))
            }
        }
    }
}
