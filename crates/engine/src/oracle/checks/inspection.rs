//! A sequence with observers around its last call, and what their values have to be.
//!
//! The harness knows no contract: a check is these statements and a predicate on their results.
//! So the error test is the same statements.

use std::rc::Rc;

use java::api::Name;
use model::exec::Outcome;
use model::sequence::{Arg, Catalog, Expr, MOST_STATEMENTS, Sequence};
use rules::spec::{Origin, Rule};

use super::{Demand, Law, SURE};
use crate::oracle::promises::Agreement;
use crate::oracle::protocol::{Broken, Lapse};
use crate::oracle::rank;
use crate::oracle::rulebook::{Bound, Rulebook};

/// If `given` is true, the demand has to be met.
pub struct Check {
    pub law: Law,
    pub given: Expr,
    /// Has to be true as well, but the error test does not show it.
    pub premise: Expr,
    pub demand: Demand,
    /// Unless this fails, the demand has been met only for want of any change.
    pub change: Option<Agreement>,
    pub rule: Option<Rc<Rule>>,
    /// The class and the method at fault, where that is not the last call.
    pub blames: Option<(Name, &'static str)>,
    /// It is about the state of this class's objects, whichever call has brought that about.
    pub state_of: Option<Name>,
    pub confidence: u8,
}

impl Check {
    pub fn new(law: Law, demand: Demand) -> Self {
        Self {
            law,
            given: Expr::TRUE,
            premise: Expr::TRUE,
            demand,
            change: None,
            rule: None,
            blames: None,
            state_of: None,
            confidence: SURE,
        }
    }

    pub fn holds(law: Law, property: Expr) -> Self {
        Self::new(law, Demand::Holds(property))
    }

    pub fn given(self, given: Expr) -> Self {
        Self { given, ..self }
    }

    pub fn confidence(self, confidence: u8) -> Self {
        Self { confidence, ..self }
    }

    pub fn promised_by(self, rule: &Rc<Rule>) -> Self {
        // A subclass often means to depart from a comment that it only inherits.
        let confidence = if rule.inherited_from.is_some() {
            rank::DISTANT_COMMENT
        } else {
            rank::OWN_COMMENT
        };
        Self {
            rule: Some(rule.clone()),
            confidence,
            ..self
        }
    }

    pub fn blaming(mut self, class: Name, method: &'static str) -> Self {
        self.blames = Some((class, method));
        self
    }

    pub fn about_state_of(mut self, class: Name) -> Self {
        self.state_of = Some(class);
        self
    }

    pub fn is_documented_throw(&self) -> bool {
        matches!(self.law, Law::Throws(_))
    }
}

/// A `@throws` tag of the last call.
pub struct Documented {
    pub bound: Bound,
    pub exception: String,
    pub condition: Expr,
}

/// What a rule demands of the caller before one statement of the plain sequence.
pub struct Precondition {
    pub holds: Expr,
    pub rule: Rc<Rule>,
    pub at: usize,
}

#[derive(Default)]
pub struct Inspection {
    pub sequence: Sequence,
    /// Where each statement of the plain sequence went.
    pub places: Vec<usize>,
    pub checks: Vec<Check>,
    pub documented: Vec<Documented>,
    pub preconditions: Vec<Precondition>,
}

impl Inspection {
    pub fn call(&self) -> usize {
        self.places[self.places.len() - 1]
    }

    /// Whether running it can tell anything that the plain sequence does not.
    pub fn is_worth_running(&self) -> bool {
        !self.checks.is_empty() && self.sequence.len() <= MOST_STATEMENTS
    }

    /// Notes the user's conditions that throw, or name what is not there. Silence would pass for a
    /// check.
    pub fn note_undecided(&self, rules: &Rulebook, run: &Outcome) {
        if run.steps.len() <= self.call() {
            return;
        }
        let before = self
            .preconditions
            .iter()
            .map(|before| (&before.holds, &before.rule));
        let checked = self
            .checks
            .iter()
            .filter_map(|check| Some((&check.given, check.rule.as_ref()?)));
        let thrown = self
            .documented
            .iter()
            .map(|tag| (&tag.condition, &tag.bound.rule));
        let mut undecided = rules.undecided.borrow_mut();
        for (condition, rule) in before.chain(checked).chain(thrown) {
            if rule.origin != Origin::User || run.holds(condition).is_some() {
                continue;
            }
            let is_stated = rule
                .claim
                .conditions()
                .iter()
                .all(|condition| condition.is_fully_known());
            if is_stated && !undecided.contains(rule) {
                undecided.push(rule.clone());
            }
        }
    }

    /// The conditions on arguments and states that were false, by the plain sequence's statements.
    pub fn broken_conditions(&self, outcome: &Outcome) -> Vec<Broken> {
        let broken = self
            .preconditions
            .iter()
            .filter(|before| outcome.holds(&before.holds) == Some(false));
        broken
            .map(|before| Broken {
                rule: before.rule.clone(),
                at: before.at,
                lapse: Lapse::Condition,
            })
            .collect()
    }
}

/// Appends a call of the named observer, if the variable's type has one.
pub fn observe(
    catalog: &Catalog,
    sequence: &mut Sequence,
    target: &Arg,
    name: &str,
    args: &[Arg],
) -> Option<usize> {
    if sequence.len() >= MOST_STATEMENTS - 1 {
        return None;
    }
    let ty = match target {
        Arg::Var(var) => sequence[*var].op.output,
        Arg::Literal(literal) => literal.static_type()?,
    };
    let op = catalog.method(ty, name, args, sequence)?;
    Some(sequence.attempt(&op, std::iter::once(target).chain(args).cloned()))
}
