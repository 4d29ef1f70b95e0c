//! What has gone wrong, as data. [`super::wording`] puts it into English.

use std::rc::Rc;

use java::api::Name;
use model::exec::{Hazard, Thrown};
use model::sequence::{Sequence, TestCase};
use model::verdict::Verdict;
use rules::spec::Rule;

use super::cause::Cause;
use super::checks::Law;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symptom {
    Throws(Name),
    /// A `NullPointerException` for a null that a comment allows.
    RefusesAllowedNull,
    /// Fuel, time or memory ran out.
    Exhausts(Hazard),
    /// A contract or a promise, with what the call threw. No broken rule excuses it.
    Breaks(Law, Option<Name>),
    /// A test's own assertion fails, though the code keeps all promises that are known.
    FailsAssertion,
}

impl Symptom {
    pub fn is_exception(self) -> bool {
        matches!(self, Self::Throws(_) | Self::RefusesAllowedNull)
    }

    pub fn is_violation(self) -> bool {
        matches!(self, Self::Breaks(..) | Self::FailsAssertion)
    }
}

/// Why a fault is not called a bug.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// It breaks a rule, and the failure goes away when the rule is obeyed.
    CuredByRepair,
    /// It breaks a rule, and no sequence that obeys it could be built.
    NoRepair,
    /// The shrunk sequence still has a huge argument.
    NeedsHugeArgument,
    NotPublic,
    /// It ran out for a huge argument, and that is too costly to repeat.
    GivenHugeArgument,
    /// It ran out where no fuel is counted.
    InsideJdk,
    /// Only a test's own assertion says that it is wrong.
    Unbacked,
}

#[derive(Clone)]
pub struct Fault {
    pub symptom: Symptom,
    pub cause: Cause,
    pub class: Name,
    pub member: Name,
    pub thrown: Option<Thrown>,
    /// For misuse, the rule that the sequence breaks.
    pub rule: Option<Rc<Rule>>,
    /// From 0 to 100.
    pub confidence: u8,
    /// Fails as long as the fault is there.
    pub test: TestCase,
}

pub struct Finding {
    pub fault: Fault,
    pub doubt: Option<Doubt>,
    pub repaired: Option<Sequence>,
}

impl Finding {
    /// Whether its sequence breaks a documented rule.
    pub fn is_misuse(&self) -> bool {
        matches!(self.doubt, Some(Doubt::CuredByRepair | Doubt::NoRepair))
    }

    pub fn verdict(&self) -> Verdict {
        match self.doubt {
            None => Verdict::Bug,
            Some(Doubt::CuredByRepair) => Verdict::FalseAlarm,
            Some(_) => Verdict::Unclear,
        }
    }
}
