//! What the reading of one test may take, so that no source can exhaust the stack, the memory or
//! the time.

use std::fmt;

use model::sequence::{Expr, Literal};
use tree_sitter::Node;

use super::Skip;
use super::interpreter::{Interpreter, Read, Value};

/// A larger expression over run-time values is taken as unknown. `x += x` doubles one in each round
/// of a loop.
const LARGEST_EXPRESSION: usize = 256;

#[derive(Clone, Copy)]
pub enum Limit {
    Calls,
    Steps,
    /// Of statements, expressions and the helpers that they call. Chains of calls, operators and
    /// `else if` are flat.
    Nesting,
    Variables,
    /// Each keeps a copy of the variables around it.
    Lambdas,
    Text,
    AllTexts,
}

impl Limit {
    pub fn most(self) -> usize {
        match self {
            Self::Calls => 4000,
            Self::Steps => 100_000,
            Self::Nesting => 100,
            Self::Variables => 2000,
            Self::Lambdas => 1000,
            Self::Text => 1_000_000,
            Self::AllTexts => 32_000_000,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let most = self.most();
        match self {
            Self::Calls => write!(out, "it makes more than {most} calls"),
            Self::Steps => write!(out, "it takes more than {most} steps to read"),
            Self::Nesting => write!(out, "it is nested more than {most} deep"),
            Self::Variables => write!(out, "it has more than {most} variables"),
            Self::Lambdas => write!(out, "it makes more than {most} lambdas"),
            Self::Text => write!(out, "it builds a string of more than {most} characters"),
            Self::AllTexts => write!(out, "it builds more than {most} characters of strings"),
        }
    }
}

/// What a reading has taken so far. An attempt that is given up gets nothing back.
#[derive(Default)]
pub struct Usage {
    steps: usize,
    nesting: usize,
    lambdas: usize,
    characters: usize,
    /// The first limit that was passed. It ends the reading, even if it was met in a part that
    /// could be done without.
    pub exceeded: Option<Skip>,
}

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
