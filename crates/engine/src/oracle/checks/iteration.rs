//! The contracts of `Iterator`, `ListIterator` and `Enumeration`.

use model::sequence::Expr;

use super::Demand;
use super::inspection::{Check, Inspection};
use super::{Call, Contract, Law};
use crate::oracle::exceptions::{ILLEGAL_STATE, NO_SUCH_ELEMENT};

/// A method that steps, with the one that tells whether it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Direction {
    class: &'static str,
    method: &'static str,
    pub test: &'static str,
}

const DIRECTIONS: &[Direction] = &[
    Direction {
        class: "java.util.Iterator",
        method: "next",
        test: "hasNext",
    },
    Direction {
        class: "java.util.ListIterator",
        method: "previous",
        test: "hasPrevious",
    },
    Direction {
        class: "java.util.Enumeration",
        method: "nextElement",
        test: "hasMoreElements",
    },
];

/// A step succeeds if its test was true, and throws `NoSuchElementException` if not.
#[derive(Default)]
pub struct Stepping {
    /// With the place of the test's answer.
    tested: Option<(Direction, usize)>,
}

impl Contract for Stepping {
    fn before(&mut self, call: &Call, inspection: &mut Inspection) {
        let Some(receiver) = call.receiver() else {
            return;
        };
        let is_called =
            |step: &&Direction| step.method == call.name() && call.is(receiver, step.class);
        if let Some(step) = DIRECTIONS.iter().find(is_called)
            && call.statement().arguments().is_empty()
        {
            self.tested = call
                .ask(inspection, receiver, step.test, &[])
                .map(|answer| (*step, answer));
        }
    }

    fn after(&self, _call: &Call, inspection: &mut Inspection) -> Option<()> {
        let (step, answer) = self.tested?;
        let can_step = Expr::var(answer);
        let succeeds = Demand::NeverThrows("java.lang.Throwable");
        inspection
            .checks
            .push(Check::new(Law::StepsWhileItCan(step), succeeds).given(can_step.clone()));
        let refuses = Demand::Throws(NO_SUCH_ELEMENT.into());
        inspection.checks.push(
            Check::new(Law::StopsAtTheEnd(step), refuses)
                .given(can_step.negated())
                .confidence(60),
        );
        Some(())
    }
}

/// `remove` right after `next` finds its element.
#[derive(Default)]
pub struct RemovalAfterNext;

impl Contract for RemovalAfterNext {
    fn after(&self, call: &Call, inspection: &mut Inspection) -> Option<()> {
        let receiver = call.receiver()?;
        let previous = &call.plain[call.plain.len().checked_sub(2)?];
        let follows_next = previous.op.name() == "next" && previous.receiver() == Some(receiver);
        if follows_next && call.name() == "remove" && call.is(receiver, "java.util.Iterator") {
            let finds_it = Demand::NeverThrows(ILLEGAL_STATE);
            inspection
                .checks
                .push(Check::new(Law::RemovesAfterNext, finds_it));
        }
        Some(())
    }
}
