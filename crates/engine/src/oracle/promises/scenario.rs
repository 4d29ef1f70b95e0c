//! Builds the statements around a call that put one promise to the test.

use std::rc::Rc;

use java::api::{Member, Name, Type};
use junit::reader::{Binding, Fragment};
use model::cache::{self, cached};
use model::sequence::{Arg, Author, Catalog, Expr, MOST_STATEMENTS, Sequence, Statement};
use rules::spec::{Condition, Operand, Rule};

use super::agreement::{Agreement, Pair};
use super::aspects::{self, Aspect, Purpose};
use super::examples::Example;
use crate::oracle::checks::{Call, CallTerms, Check, Demand, Inspection, Law};
use crate::oracle::rank;

/// A variable's type, the class of its object if that is known, and why it is looked at.
type Observed = (Type, Option<Name>, Purpose);

/// What is worked out once for a subject.
#[derive(Default)]
pub struct Cache {
    fragments: cache::Cache<String, Rc<Fragment>>,
    pub(super) aspects: cache::Cache<Observed, Rc<[Aspect]>>,
    pub(super) examples: cache::Cache<*const Rule, Option<Rc<Example>>>,
}

impl Cache {
    pub(super) fn fragment(&self, catalog: &Catalog, statements: &str) -> Rc<Fragment> {
        cached(&self.fragments, statements.to_owned(), || {
            Rc::new(Fragment::new(statements, &catalog.scope.package))
        })
    }
}

/// It starts with the statements before the plain sequence's last call, under their own numbers.
pub struct Scenario<'c> {
    pub call: &'c Call<'c>,
    pub sequence: Sequence,
    act: Option<usize>,
    check: Check,
}

/// What an object showed before something was done.
pub struct Snapshot {
    var: usize,
    /// Each aspect, with the places of two readings. One that varies by itself tells nothing.
    readings: Vec<(Aspect, usize, usize)>,
}

impl<'c> Scenario<'c> {
    pub fn new(call: &'c Call<'c>, law: Law) -> Self {
        let mut sequence = call.plain.clone();
        sequence.pop();
        Self {
            call,
            sequence,
            act: None,
            check: Check::holds(law, Expr::Unknown).confidence(rank::UNSPOKEN_PROMISE),
        }
    }

    pub fn of_rule(call: &'c Call<'c>, rule: &Rc<Rule>) -> Self {
        let mut scenario = Self::new(call, Law::Keeps(rule.claim.kind()));
        scenario.check = scenario.check.promised_by(rule);
        scenario
    }

    pub fn given(mut self, guard: &Condition) -> Self {
        let terms = CallTerms::of(self.catalog(), self.call.statement());
        self.check.given = terms.condition(guard, &mut self.sequence);
        self
    }

    /// For a promise of an earlier call, which the last one only brings to light.
    pub fn blaming(mut self, member: &'static Member) -> Self {
        self.check = self.check.blaming(member.owner, member.name.as_str());
        self
    }

    pub fn catalog(&self) -> &'c Catalog<'c> {
        self.call.rules.catalog
    }

    /// The input of the last call, and its position among them.
    pub fn operand(&self, operand: Operand) -> Option<(&'c Arg, usize)> {
        let statement = self.call.statement();
        let has_receiver = statement.op.has_receiver();
        let position = match operand {
            Operand::Receiver if has_receiver => 0,
            Operand::Receiver => return None,
            Operand::Argument(index) => index + usize::from(has_receiver),
        };
        Some((statement.args.get(position)?, position))
    }

    /// Appends the last call of the plain sequence.
    pub fn act(&mut self) -> usize {
        let statement = self.call.statement();
        let act = self.sequence.attempt(&statement.op, statement.args.clone());
        self.act = Some(act);
        act
    }

    /// The last call as it would be made on objects that were built alike. These are built here,
    /// unless `is_needed` is false.
    pub fn twin(&mut self, is_needed: bool) -> Statement {
        let (plain, statement) = (self.call.plain, self.call.statement());
        if !is_needed {
            return statement.clone();
        }
        let offset = self.sequence.concatenate(&plain[..plain.last_index()]);
        // A test needs only those of its values that something uses.
        for made in &mut self.sequence[offset..] {
            made.may_throw = !made.op.has_receiver() && !made.op.output.is_void();
        }
        statement.renumbered(|var| var + offset)
    }

    /// Appends Java statements, and gives the value that they return.
    pub fn code(&mut self, statements: &str, bindings: &[Binding]) -> Option<Expr> {
        let fragment = self
            .call
            .rules
            .promises
            .fragment(self.catalog(), statements);
        let (longer, value) = fragment.after(self.catalog(), &self.sequence, bindings)?;
        self.sequence = longer;
        Some(value)
    }

    /// Appends Java statements about one variable, which they call `it`.
    pub fn code_on(&mut self, var: usize, statements: &str) -> Option<Expr> {
        let it = ("it".to_owned(), Arg::Var(var), self.type_of(var));
        self.code(statements, &[it])
    }

    pub fn type_of(&self, var: usize) -> Type {
        self.sequence[var].op.output
    }

    pub fn is(&self, var: usize, class: &'static str) -> bool {
        self.catalog().is_any(self.type_of(var), &[class])
    }

    /// What is known of a variable's class from the plain run.
    fn class_of(&self, var: usize) -> Option<Name> {
        let last = self.call.plain.last_index();
        let plain = if Some(var) == self.act {
            Some(last)
        } else {
            (var < last).then_some(var)
        };
        Some(self.call.outcome.object(plain?)?.class)
    }

    fn aspects(&self, var: usize, purpose: Purpose) -> Rc<[Aspect]> {
        aspects::of(
            self.call.rules,
            self.type_of(var),
            self.class_of(var),
            purpose,
        )
    }

    pub fn snapshot(&mut self, var: usize) -> Snapshot {
        let aspects = self.aspects(var, Purpose::OverTime);
        let mut read = || -> Vec<usize> {
            aspects
                .iter()
                .map(|it| it.read(&mut self.sequence, var))
                .collect()
        };
        let (controls, values) = (read(), read());
        for value in &values {
            self.name(*value, "before");
        }
        let readings = aspects.iter().zip(controls).zip(values);
        Snapshot {
            var,
            readings: readings
                .map(|((it, control), value)| (it.clone(), control, value))
                .collect(),
        }
    }

    /// That the object still shows what it did.
    pub fn as_before(&mut self, snapshot: Snapshot) -> Agreement {
        let pair = |(aspect, control, before): (Aspect, usize, usize)| Pair {
            control: Some(control),
            ..aspect.pair(
                Expr::var(before),
                aspect.read(&mut self.sequence, snapshot.var),
            )
        };
        Agreement::of(snapshot.readings.into_iter().map(pair).collect())
    }

    /// The promise is put to the test only if this object has changed since.
    pub fn needs_change(&mut self, snapshot: Snapshot) {
        self.check.change = Some(self.as_before(snapshot)).filter(|it| !it.pairs.is_empty());
    }

    /// The promise is put to the test only if these values differ.
    pub fn needs_difference(&mut self, first: &Arg, second: &Arg) {
        if let Some(second) = second.var() {
            self.check.change = Some(self.alike(Expr::Value(first.clone()), second));
        }
    }

    /// Suggests a name for a value of the scenario's own.
    pub fn name(&mut self, var: usize, name: &str) {
        let author = || Author {
            test: Name::default(),
            variable: Some(name.into()),
        };
        if var >= self.call.plain.last_index() {
            self.sequence[var]
                .author
                .get_or_insert_with(|| Rc::new(author()));
        }
    }

    /// That a variable has a value which no caller could tell from the promised one.
    pub fn alike(&mut self, promised: Expr, actual: usize) -> Agreement {
        let Expr::Value(Arg::Var(other)) = promised else {
            return Agreement::of(vec![Aspect::default().pair(promised, actual)]);
        };
        let (own_type, other_type) = (self.type_of(actual), self.type_of(other));
        let others = aspects::of(
            self.call.rules,
            other_type,
            self.class_of(actual),
            Purpose::SideBySide,
        );
        let mut pairs = Vec::new();
        for aspect in self.aspects(actual, Purpose::SideBySide).iter() {
            if let Some(counterpart) = others.iter().find(|it| it.is_like(aspect)) {
                let promised = Expr::var(counterpart.read(&mut self.sequence, other));
                let mut pair = aspect.pair(promised, aspect.read(&mut self.sequence, actual));
                pair.is_ordered &= counterpart.is_ordered;
                pairs.push(pair);
            }
        }
        let class = self.class_of(actual).or(own_type.class_name());
        let has_equals =
            class.is_some_and(|class| aspects::declares(self.catalog(), class, "equals"));
        let mut agreement = Agreement::of(pairs);
        if has_equals && !own_type.is_plain() && !other_type.is_plain() {
            let equals = self.catalog().member_of("java.util.Objects", "equals", "");
            let both = [other, actual].map(Arg::Var);
            agreement.equality = equals.map(|op| self.sequence.attempt(&op, both));
        }
        agreement
    }

    /// `None` if there is nothing to compare.
    pub fn expect(self, mut agreements: Vec<Agreement>) -> Option<Inspection> {
        agreements.retain(|it| !it.pairs.is_empty());
        if agreements.is_empty() {
            return None;
        }
        self.demand(Demand::Agrees(agreements))
    }

    pub fn demand(self, demand: Demand) -> Option<Inspection> {
        let mut places: Vec<usize> = (0..self.call.plain.last_index()).collect();
        places.push(self.act?);
        (self.sequence.len() <= MOST_STATEMENTS).then(|| Inspection {
            sequence: self.sequence,
            places,
            checks: vec![Check {
                demand,
                ..self.check
            }],
            ..Inspection::default()
        })
    }

    /// For a scenario that has its statements from elsewhere.
    pub fn replace(&mut self, sequence: Sequence, act: usize) {
        (self.sequence, self.act) = (sequence, Some(act));
    }
}

/// The names that a rule's code has for the inputs of a call.
pub fn bindings(statement: &Statement) -> Vec<Binding> {
    let first = usize::from(statement.op.has_receiver());
    let named = |(position, arg): (usize, &Arg)| {
        let operand = Operand::of(position.checked_sub(first));
        (
            operand.to_string(),
            arg.clone(),
            statement.op.input(position),
        )
    };
    statement.args.iter().enumerate().map(named).collect()
}

/// The inputs of a call that a call could change.
pub fn objects(sequence: &Sequence, statement: &Statement) -> Vec<usize> {
    let is_object = |var: &usize| !sequence[*var].op.output.is_plain();
    statement.vars().filter(is_object).collect()
}
