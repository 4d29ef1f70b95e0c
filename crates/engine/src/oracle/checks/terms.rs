//! The conditions of rules, as expressions over the values of one call.

use std::slice;

use java::api::{Member, Primitive, STRING, Type};
use model::sequence::{Arg, Catalog, Expr, Literal, MOST_STATEMENTS, Sequence, Statement};
use rules::spec::{Comparison, Condition, Term};

use super::inspection::observe;

/// Turns the terms of a condition into the values of one call.
pub struct CallTerms<'a> {
    pub catalog: &'a Catalog<'a>,
    pub receiver: Option<Arg>,
    pub arguments: Vec<Arg>,
    pub result: Option<Arg>,
}

impl<'a> CallTerms<'a> {
    /// Before the call, which has no result yet.
    pub fn of(catalog: &'a Catalog<'a>, call: &Statement) -> Self {
        Self {
            catalog,
            receiver: call.op.has_receiver().then(|| call.args[0].clone()),
            arguments: call.arguments().to_vec(),
            result: None,
        }
    }

    pub fn condition(&self, condition: &Condition, sequence: &mut Sequence) -> Expr {
        let result = self.result.as_ref().and_then(Arg::var);
        let gives_float =
            result.is_some_and(|var| sequence[var].op.output.primitive() == Some(Primitive::Float));
        let mut term = |term: &Term| self.term(term, sequence).unwrap_or(Expr::Unknown);
        match condition {
            Condition::Always => Expr::TRUE,
            Condition::Unknown => Expr::Unknown,
            Condition::IsNull(tested) => {
                term(tested).compare(Comparison::Equal, Literal::Null.into())
            }
            Condition::Holds(tested) => term(tested),
            // A result that "is `a + b`" may wrap around, which no comment means to rule out.
            Condition::Compare(
                Term::Result,
                Comparison::Equal,
                right @ (Term::Sum(..) | Term::Difference(..)),
            ) => term(&Term::Result).equals(self.exactly(right, sequence).unwrap_or(Expr::Unknown)),
            Condition::IsNaN(tested) => self
                .of_decimal("isNaN", tested, sequence)
                .unwrap_or(Expr::Unknown),
            Condition::IsInfinite(tested) => self
                .of_decimal("isInfinite", tested, sequence)
                .unwrap_or(Expr::Unknown),
            Condition::InstanceOf(tested, class) => self
                .is_instance(tested, class, sequence)
                .unwrap_or(Expr::Unknown),
            // The float that prints as 0.1 is not the double that does.
            Condition::Compare(Term::Result, comparison, Term::Decimal(bound)) if gives_float => {
                let bound = Literal::Float((*bound as f32).to_bits());
                term(&Term::Result).compare(*comparison, bound.into())
            }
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
            Term::Product(..) => self.exactly(term, sequence)?,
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

    /// Arithmetic on two whole numbers of one type, which has no value if it overflows.
    fn exactly(&self, term: &Term, sequence: &mut Sequence) -> Option<Expr> {
        let (name, left, right) = match term {
            Term::Sum(left, right) => ("addExact", left, right),
            Term::Difference(left, right) => ("subtractExact", left, right),
            Term::Product(left, right) => ("multiplyExact", left, right),
            _ => return None,
        };
        let args = [self.value(left, sequence)?, self.value(right, sequence)?];
        self.call_static("java.lang.Math", name, &args, sequence)
    }

    /// Asks a test that `Double` and `Float` have both as a static and as an instance method.
    fn of_decimal(&self, name: &str, term: &Term, sequence: &mut Sequence) -> Option<Expr> {
        let args = [self.value(term, sequence)?];
        ["java.lang.Double", "java.lang.Float"]
            .iter()
            .find_map(|class| self.call_static(class, name, &args, sequence))
            .or_else(|| observe(self.catalog, sequence, &args[0], name, &[]).map(Expr::var))
    }

    fn is_instance(&self, term: &Term, class: &str, sequence: &mut Sequence) -> Option<Expr> {
        let value = self.value(term, sequence)?;
        let ty = Type::named(self.catalog.api.class(class.into())?.name.as_str());
        if !self.catalog.can_name(ty) || sequence.len() >= MOST_STATEMENTS - 2 {
            return None;
        }
        let class = Arg::Var(sequence.attempt(&self.catalog.class_literal(ty), []));
        let answer = observe(
            self.catalog,
            sequence,
            &class,
            "isInstance",
            slice::from_ref(&value),
        )?;
        // "If it is not a `Path`" says nothing about null, which passes every cast.
        let is_null = Expr::Value(value).equals(Literal::Null.into());
        Some(Expr::Or(vec![
            Expr::var(answer),
            Expr::And(vec![is_null, Expr::Unknown]),
        ]))
    }

    fn call_static(
        &self,
        class: &str,
        name: &str,
        args: &[Arg],
        sequence: &mut Sequence,
    ) -> Option<Expr> {
        let takes_args = |member: &Member| {
            let mut pairs = member.parameters.iter().zip(args);
            member.parameters.len() == args.len()
                && pairs.all(|(wanted, arg)| self.catalog.accepts(*wanted, arg, sequence))
        };
        let mut members = self.catalog.api.class(class.into())?.members.iter();
        let member = members.find(|member| member.name == *name && takes_args(member))?;
        if sequence.len() >= MOST_STATEMENTS - 1 {
            return None;
        }
        let call = self.catalog.as_declared(member);
        Some(Expr::var(sequence.attempt(&call, args.iter().cloned())))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Subject, condition, nothing, sequence};

    /// The methods that are called to evaluate a condition on the last call of `statements`.
    fn calls(statements: &str, text: &str) -> Vec<String> {
        let subject = Subject::new(
            &["class Desk { Desk(); int f(int, double, Object); }"],
            |_| nothing(),
        );
        subject.with_parts(|parts| {
            let mut sequence = sequence(parts.rules.catalog, statements);
            let last = sequence.last_index();
            let terms = CallTerms {
                catalog: parts.rules.catalog,
                receiver: None,
                arguments: sequence[last].args[1..].to_vec(),
                result: Some(Arg::Var(last)),
            };
            terms.condition(&condition(text), &mut sequence);
            let added = sequence.iter().skip(last + 1);
            added
                .filter_map(|statement| Some(statement.op.member()?.name.to_string()))
                .collect()
        })
    }

    const CALL: &str = "new Desk().f(2, 0.5, \"a\");";

    #[test]
    fn a_result_is_compared_with_arithmetic_that_cannot_wrap_around() {
        assert_eq!(calls(CALL, "result == args[0] + 1"), ["addExact"]);
        assert_eq!(calls(CALL, "result > args[0] * args[0]"), ["multiplyExact"]);
        assert_eq!(calls(CALL, "result == args[1] * args[0]"), [""; 0]);
    }

    #[test]
    fn the_jdk_tells_what_is_nan_and_what_is_an_instance() {
        assert_eq!(calls(CALL, "Double.isNaN(args[1])"), ["isNaN"]);
        assert_eq!(
            calls(CALL, "args[2] instanceof java.lang.String"),
            ["isInstance"]
        );
        assert_eq!(calls(CALL, "args[2] instanceof no.Such"), [""; 0]);
    }
}
