//! The reasons for which a failure is no bug. Each is a small type in one of the lists here.

mod arguments;
mod bounds;
mod doubles;
mod experiments;
mod premises;
mod refusals;
mod set_up;
mod tangles;

use model::exec::Thrown;

pub use self::arguments::{is_bad_template, names_passed_value};
use self::experiments::Experiment;
pub use self::experiments::Lab;
use super::case::Case;
use super::exceptions::{
    BUFFER_UNDERFLOW, ILLEGAL_ARGUMENT, ILLEGAL_STATE, NO_SUCH_ELEMENT, UNSUPPORTED,
};
use super::fault::Fault;

pub trait Excuse {
    /// Whether it explains this exception of the last call.
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool;

    /// Whether it explains a hang or a wrong value.
    fn covers_silent_failure(&self, _case: &Case) -> bool {
        false
    }
}

/// The test's own types, callbacks or tangles can explain the failure. This comes before any
/// contract.
const OWN_FAULTS: &[&dyn Excuse] = &[
    &arguments::WrongType,
    &tangles::Cycle,
    &tangles::EndlessSource,
    &tangles::ConcurrentChange,
    &arguments::ReadOnlyArgument,
    &arguments::OwnException,
    &arguments::OutgrownBuffer,
    &arguments::ClosedModule,
    &doubles::UnfaithfulStub,
    &doubles::UnfaithfulMock,
    &tangles::ChangeBehindView,
    &tangles::ClosedDelegate,
];

/// The exception is the right answer, and so is worth a regression test.
const RIGHT_ANSWERS: &[&dyn Excuse] = &[
    &refusals::Documented,
    &refusals::Checked,
    &refusals::OnPurpose,
    &refusals::DocumentedByArgument,
    &refusals::NothingLeft,
    &set_up::AfterShutdown,
];

/// It is an accident, but not one that a maintainer would mend.
const BLAMELESS: &[&dyn Excuse] = &[
    &arguments::RefusedByJdk,
    &arguments::RefusedByOwnObject,
    &tangles::InsideItself,
    &refusals::AssertedPrecondition,
    &refusals::DependsOnMachine,
    &refusals::OtherTypeAsked,
    &refusals::AskedToBeReadOnly,
];

/// These take more runs, so they are tried only on a shrunk sequence that is about to become a bug.
const EXPERIMENTS: &[&dyn Experiment] = &[
    &set_up::MissingSetUp,
    &bounds::CallersIndex,
    &bounds::ShortArray,
    &experiments::UsualRefusal,
    &experiments::SecondFault,
    &premises::PastTheEnd,
    &premises::BeforeTheStart,
    &premises::MismatchedArguments,
];

pub fn is_excused_by_experiment(lab: &mut Lab, fault: &Fault) -> bool {
    let Some(thrown) = &fault.thrown else {
        return false;
    };
    lab.builder.plainly(|builder| {
        let mut lab = Lab {
            rules: lab.rules,
            executor: &mut *lab.executor,
            builder,
            sequence: lab.sequence,
        };
        EXPERIMENTS
            .iter()
            .any(|experiment| experiment.excuses(&mut lab, fault, thrown))
    })
}

/// Without `thrown`, for a hang or a wrong value.
pub fn is_own_fault(case: &Case, thrown: Option<&Thrown>) -> bool {
    OWN_FAULTS.iter().any(|excuse| match thrown {
        Some(thrown) => excuse.covers(case, thrown),
        None => excuse.covers_silent_failure(case),
    })
}

pub fn is_right_answer(case: &Case, thrown: &Thrown) -> bool {
    RIGHT_ANSWERS
        .iter()
        .any(|excuse| excuse.covers(case, thrown))
}

pub fn is_blameless(case: &Case, thrown: &Thrown) -> bool {
    BLAMELESS.iter().any(|excuse| excuse.covers(case, thrown))
}

/// An immutable list, a spent iterator or a full buffer says no.
fn is_refusal_of_state(case: &Case, thrown: &Thrown) -> bool {
    let refusals = [
        UNSUPPORTED,
        ILLEGAL_STATE,
        ILLEGAL_ARGUMENT,
        NO_SUCH_ELEMENT,
        "java.nio.BufferOverflowException",
        BUFFER_UNDERFLOW,
    ];
    refusals
        .iter()
        .any(|class| case.rules.catalog.is_subclass(thrown.class, class))
}
