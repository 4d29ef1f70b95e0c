//! What has gone wrong, as data. [`super::wording`] puts it into English.

use std::rc::Rc;

use java::api::{Member, Name};
use model::exec::{Frame, Hazard, Thrown, Value};
use model::sequence::{Sequence, TestCase};
use model::verdict::{Grounds, Verdict};
use rules::spec::Rule;

use super::cause::{Cause, Method};
use super::checks::Law;
use super::promises::Sides;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symptom {
    Throws(Name),
    /// A `NullPointerException` for a null that a comment allows.
    RefusesAllowedNull,
    /// An accident for want of a call that a comment says is not needed.
    NeedsOptionalCall(Name),
    /// Fuel, time or memory ran out.
    Exhausts(Hazard),
    /// A contract or a promise, with what the call threw. No broken rule excuses it.
    Breaks(Law, Option<Name>),
    /// A test's own assertion fails, though the code keeps all promises that are known.
    FailsAssertion,
}

impl Symptom {
    pub fn is_exception(self) -> bool {
        matches!(
            self,
            Self::Throws(_) | Self::RefusesAllowedNull | Self::NeedsOptionalCall(_)
        )
    }

    pub fn is_violation(self) -> bool {
        matches!(self, Self::Breaks(..) | Self::FailsAssertion)
    }
}

/// What an object is to the failing call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    Receiver,
    Argument(usize),
    Other,
}

/// A call that has to come first, since it sets a field.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    pub call: &'static Member,
    pub field: Name,
    pub on: Whose,
}

/// Why a fault is not called a bug.
#[derive(Clone, Copy, Debug)]
pub enum Doubt {
    /// It breaks a rule, and the failure goes away when the rule is obeyed.
    CuredByRepair,
    /// It breaks a rule, and no sequence that obeys it could be built.
    NoRepair,
    /// It goes away with another order of calls, for which a sentence may ask.
    PossibleMisuse,
    /// The shrunk sequence still has a huge argument.
    NeedsHugeArgument,
    /// It needs a call first, and no comment says either way.
    Undocumented(Gap),
    NotPublished,
    /// It needs an object whose parts the test has chosen, where the library would.
    AssembledByHand,
    /// It needs an annotated class of the test's own, whose annotations may make no sense.
    MadeUpAnnotations,
    /// It needs a mock to answer with several objects, which the real thing may never give together.
    MadeUpRows,
    /// It needs an object that the library constructs for itself, and does not describe.
    OwnPart,
    /// An earlier call should have refused a negative number or an empty span of time.
    UncheckedNumber,
    /// The code breaks this promise on most inputs.
    Misread,
    /// It fails deep inside another's jar.
    InDependency,
    /// It needs an object that is built of a huge or a negative number, or of control characters.
    ImplausibleObject,
    /// It departs from the JDK where many classes do, and no caller is harmed.
    Customary,
    /// The JDK refuses with an exception that the class's other members document.
    UsualInClass,
    /// It ran out for a huge argument, and that is too costly to repeat.
    GivenHugeArgument,
    /// It ran out where no fuel is counted.
    InsideJdk,
    /// Only a test's own assertion says that it is wrong.
    Unbacked,
}

/// What a statement of a fault's test has given.
#[derive(Clone)]
pub struct Reading {
    pub statement: usize,
    pub value: Value,
}

#[derive(Clone)]
pub struct Fault {
    pub symptom: Symptom,
    pub cause: Cause,
    pub class: Name,
    pub member: Name,
    pub thrown: Option<Thrown>,
    /// For a hang: the stack, from the method with the loop outwards.
    pub looping: Vec<Frame>,
    /// For a wrong value.
    pub sides: Option<Sides>,
    /// For a law that does not hold: the results that it is about, in the order of their calls.
    pub readings: Vec<Reading>,
    /// For misuse, the rule that the sequence breaks.
    pub rule: Option<Rc<Rule>>,
    /// From 0 to 100.
    pub confidence: u8,
    /// Fails as long as the fault is there.
    pub test: TestCase,
}

impl Fault {
    /// One of this method, of which no more is known than the test shows.
    pub(super) fn new(
        symptom: Symptom,
        cause: Cause,
        of: Method,
        confidence: u8,
        test: TestCase,
    ) -> Self {
        Self {
            symptom,
            cause,
            class: of.class,
            member: of.name,
            thrown: None,
            looping: Vec::new(),
            sides: None,
            readings: Vec::new(),
            rule: None,
            confidence,
            test,
        }
    }

    /// The last call of the sequence runs out of fuel, time or memory in the code of `method`.
    pub(super) fn hang(hazard: Hazard, method: Method, confidence: u8, sequence: Sequence) -> Self {
        let test = TestCase {
            has_timeout: true,
            ..TestCase::of(sequence)
        };
        Self::new(
            Symptom::Exhausts(hazard),
            Cause::Hang(method),
            method,
            confidence,
            test,
        )
    }
}

pub struct Finding {
    pub fault: Fault,
    pub doubt: Option<Doubt>,
    /// It has run, and has passed.
    pub repaired: Option<Sequence>,
}

impl Finding {
    /// Whether its sequence breaks a documented rule.
    pub fn is_misuse(&self) -> bool {
        matches!(self.doubt, Some(Doubt::CuredByRepair | Doubt::NoRepair))
    }

    pub fn gap(&self) -> Option<Gap> {
        match self.doubt {
            Some(Doubt::Undocumented(gap)) => Some(gap),
            _ => None,
        }
    }

    pub fn grounds(&self) -> Grounds {
        let Some(doubt) = self.doubt else {
            return match self.fault.symptom {
                Symptom::Exhausts(_) => Grounds::Hang,
                Symptom::Throws(_) => Grounds::Accident,
                _ if self.fault.rule.is_some() => Grounds::BrokenPromise,
                _ => Grounds::BrokenContract,
            };
        };
        match doubt {
            Doubt::CuredByRepair => Grounds::Misuse,
            Doubt::NoRepair => Grounds::NoRepair,
            Doubt::PossibleMisuse => Grounds::PossibleMisuse,
            Doubt::NeedsHugeArgument | Doubt::GivenHugeArgument => Grounds::HugeArgument,
            Doubt::Undocumented(_) => Grounds::UndocumentedOrder,
            Doubt::NotPublished | Doubt::OwnPart => Grounds::NotPublished,
            Doubt::InDependency => Grounds::InDependency,
            Doubt::Customary | Doubt::UsualInClass => Grounds::Customary,
            Doubt::ImplausibleObject
            | Doubt::AssembledByHand
            | Doubt::MadeUpAnnotations
            | Doubt::MadeUpRows => Grounds::ImplausibleObject,
            Doubt::UncheckedNumber => Grounds::UncheckedArgument,
            Doubt::Misread => Grounds::Misread,
            Doubt::InsideJdk => Grounds::InsideJdk,
            Doubt::Unbacked => Grounds::Unbacked,
        }
    }

    pub fn verdict(&self) -> Verdict {
        match self.doubt {
            None => Verdict::Bug,
            Some(Doubt::CuredByRepair) => Verdict::FalseAlarm,
            Some(_) => Verdict::Unclear,
        }
    }
}
