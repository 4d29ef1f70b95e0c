//! The conditions of rules, as expressions over the values of one call.

use java::api::{STRING, Type};
use model::sequence::{Arg, Catalog, Expr, Literal, MOST_STATEMENTS, Sequence};
use rules::spec::{Comparison, Condition, Term};

use super::inspection::observe;

/// Turns the terms of a condition into the values of one call.
pub struct CallTerms<'a> {
    pub catalog: &'a Catalog<'a>,
    pub receiver: Option<Arg>,
    pub arguments: Vec<Arg>,
    pub result: Option<Arg>,
}

impl CallTerms<'_> {
    pub fn condition(&self, condition: &Condition, sequence: &mut Sequence) -> Expr {
        let mut term = |term: &Term| self.term(term, sequence).unwrap_or(Expr::Unknown);
        match condition {
            Condition::Always => Expr::TRUE,
            Condition::Unknown => Expr::Unknown,
            Condition::IsNull(tested) => {
                term(tested).compare(Comparison::Equal, Literal::Null.into())
            }
            Condition::Holds(tested) => term(tested),
            Condition::Compare(left, comparison, right) => {
                term(left).compare(*comparison, term(right))
            }
            Condition::ContainsNull(tested) => match term(tested) {
                Expr::Value(Arg::Var(var)) => Expr::ContainsNull(
                    sequence.attempt(&self.catalog.look(sequence[var].op.output), [Arg::Var(var)]),
                ),
                _ => Expr::Unknown,
            },
            Condition::Not(inner) => self.condition(inner, sequence).negated(),
            Condition::And(parts) => Expr::And(
                parts
                    .iter()
                    .map(|part| self.condition(part, sequence))
                    .collect(),
            ),
            Condition::Or(parts) => Expr::Or(
                parts
                    .iter()
                    .map(|part| self.condition(part, sequence))
                    .collect(),
            ),
        }
    }

    fn term(&self, term: &Term, sequence: &mut Sequence) -> Option<Expr> {
        Some(match term {
            Term::Receiver => Expr::Value(self.receiver.clone()?),
            Term::Argument(position) => Expr::Value(self.arguments.get(*position)?.clone()),
            Term::Result => Expr::Value(self.result.clone()?),
            Term::Integer(value) => i32::try_from(*value)
                .map_or(Literal::Long(*value), Literal::Int)
                .into(),
            Term::Decimal(value) => Literal::Double(value.to_bits()).into(),
            Term::Boolean(truth) => Literal::Boolean(*truth).into(),
            Term::Text(text) => Literal::text(text).into(),
            Term::Length(of) => {
                let target = self.value(of, sequence)?;
                let ty = target
                    .var()
                    .map_or(Type::named(STRING), |var| sequence[var].op.output);
                if ty.component().is_some() || ty.is(STRING) {
                    return Some(Expr::Length(Expr::Value(target).into()));
                }
                Expr::var(
                    ["size", "length"]
                        .iter()
                        .find_map(|name| observe(self.catalog, sequence, &target, name, &[]))?,
                )
            }
            Term::Observer { target, name, args } => {
                let target = self.value(target, sequence)?;
                let args: Vec<Arg> = args
                    .iter()
                    .map(|arg| self.value(arg, sequence))
                    .collect::<Option<_>>()?;
                Expr::var(observe(self.catalog, sequence, &target, name, &args)?)
            }
            Term::Java(snippet) => {
                let class = self.catalog.api.class(snippet.class().as_str().into())?;
                let member = class
                    .members
                    .iter()
                    .find(|member| member.name == *snippet.method)?;
                let result = if snippet.result.is_some() {
                    self.result.as_ref()
                } else {
                    None
                };
                let args: Vec<Arg> = self
                    .receiver
                    .iter()
                    .chain(&self.arguments)
                    .chain(result)
                    .cloned()
                    .collect();
                if args.len() != member.parameters.len() || sequence.len() >= MOST_STATEMENTS - 1 {
                    return None;
                }
                Expr::var(sequence.attempt(&self.catalog.as_declared(member), args))
            }
            Term::Sum(left, right) => Expr::Sum(
                self.term(left, sequence)?.into(),
                self.term(right, sequence)?.into(),
            ),
            Term::Difference(left, right) => Expr::Difference(
                self.term(left, sequence)?.into(),
                self.term(right, sequence)?.into(),
            ),
        })
    }

    fn value(&self, term: &Term, sequence: &mut Sequence) -> Option<Arg> {
        match self.term(term, sequence)? {
            Expr::Value(arg) => Some(arg),
            _ => None,
        }
    }

    /// An `ensures` rule names only the observer: `isEmpty()`, or `contains` of the call's one
    /// argument.
    pub fn ensured(&self, name: &str, sequence: &mut Sequence) -> Option<Expr> {
        let receiver = self.receiver.as_ref()?;
        let mut answer = observe(self.catalog, sequence, receiver, name, &[]);
        if answer.is_none() && self.arguments.len() == 1 {
            answer = observe(self.catalog, sequence, receiver, name, &self.arguments);
        }
        answer.map(Expr::var)
    }
}
