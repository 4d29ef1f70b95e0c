//! Counts what a reading takes, and ends it at a [`Limit`].

use model::sequence::{Expr, Literal};
use tree_sitter::Node;

use super::interpreter::{Interpreter, Read, Value};
use super::limits::Limit;

/// A larger expression over run-time values is taken as unknown. `x += x` doubles one in each round
/// of a loop.
const LARGEST_EXPRESSION: usize = 256;

impl<'s> Interpreter<'_, 's> {
    pub fn keep_within(&mut self, at: Node, limit: Limit, used: usize) -> Read<()> {
        if used > limit.most() && self.usage.exceeded.is_none() {
            self.usage.exceeded = Some(self.skip(at, limit.to_string()));
        }
        self.usage.exceeded.clone().map_or(Ok(()), Err)
    }

    pub fn step(&mut self, at: Node) -> Read<()> {
        self.usage.steps += 1;
        self.keep_within(at, Limit::Steps, self.usage.steps)
    }

    /// Takes a step down. Every recursion of the interpreter goes through here.
    pub fn descend<T>(&mut self, at: Node, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        self.step(at)?;
        self.keep_within(at, Limit::Nesting, self.usage.nesting + 1)?;
        self.usage.nesting += 1;
        let result = read(self);
        self.usage.nesting -= 1;
        result
    }

    /// The value of a literal that has just been built.
    pub fn constant(&mut self, at: Node, literal: Literal) -> Read<Value<'s>> {
        let length = literal.as_text().map_or(0, <[u16]>::len);
        self.usage.characters += length;
        self.keep_within(at, Limit::Text, length)?;
        self.keep_within(at, Limit::AllTexts, self.usage.characters)?;
        Ok(Value::of(literal))
    }

    pub fn function(&mut self, node: Node<'s>) -> Read<Value<'s>> {
        self.usage.lambdas += 1;
        self.keep_within(node, Limit::Lambdas, self.usage.lambdas)?;
        Ok(Value::Function(node, self.frame.clone().into()))
    }
}

impl Value<'_> {
    pub fn computed(expr: Expr) -> Self {
        if size(&expr) > LARGEST_EXPRESSION {
            Self::Opaque
        } else {
            Self::Computed(expr)
        }
    }
}

fn size(expr: &Expr) -> usize {
    1 + match expr {
        Expr::Unknown | Expr::Value(_) | Expr::ContainsNull(_) => 0,
        Expr::Length(inner) | Expr::Signum(inner) | Expr::Not(inner) => size(inner),
        Expr::Sum(left, right) | Expr::Difference(left, right) | Expr::Compare(left, _, right) => {
            size(left) + size(right)
        }
        Expr::And(parts) | Expr::Or(parts) => parts.iter().map(size).sum(),
    }
}
