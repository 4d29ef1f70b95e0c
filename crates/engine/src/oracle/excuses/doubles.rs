//! Failures that the test's stubs and mocks may have brought about.

use java::api::{Name, Primitive};
use model::exec::Thrown;
use model::sequence::{Action, Answer, Arg, Literal, Operation, Stub};

use super::Excuse;
use crate::oracle::case::Case;
use crate::oracle::exceptions::{CLASS_CAST, STACK_OVERFLOW};

/// A stub keeps no contract but a plain function's, and even that it keeps by always saying the
/// same.
pub struct UnfaithfulStub;

impl Excuse for UnfaithfulStub {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        stubs(case).any(|(op, stub)| {
            if !stub.is_lambda()
                || stub.throws()
                || thrown.class == STACK_OVERFLOW
                || op.output.is("java.util.Comparator")
            {
                return true;
            }
            // The library expects a new object of a factory, and may change what it gets.
            let method = &stub.methods[0];
            let product = case.rules.catalog.api.class_of(method.result);
            let is_factory =
                product.is_some_and(|class| case.rules.is_examined(class.name) && !class.is_enum);
            if is_factory && matches!(method.answer, Answer::Input(_)) {
                return true;
            }
            // The code may know more of a result than its type says.
            if thrown.class == CLASS_CAST && method.result.is(java::api::OBJECT) {
                return true;
            }
            let may_give_index = method.result.primitive() == Some(Primitive::Int);
            may_give_index && thrown.class.ends_with("OutOfBoundsException")
        })
    }

    fn covers_silent_failure(&self, case: &Case) -> bool {
        stubs(case).next().is_some()
    }
}

fn stubs<'c>(case: &'c Case) -> impl Iterator<Item = (&'c Operation, &'c Stub)> {
    case.sequence
        .iter()
        .filter_map(|statement| match &statement.op.action {
            Action::Stub(stub) => Some((&*statement.op, stub)),
            _ => None,
        })
}

/// A mock may have said what the real thing never would. One for a type with a contract of its own
/// keeps none of it.
pub struct UnfaithfulMock;

impl Excuse for UnfaithfulMock {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        if thrown.class == STACK_OVERFLOW {
            return self.covers_silent_failure(case);
        }
        let has_contract = |op: &Operation| {
            op.is_mock() && !case.rules.catalog.is_mocked(op.output, Name::default())
        };
        let may_be_cast =
            |op: &Operation| thrown.class == CLASS_CAST && matches!(op.action, Action::Answer(..));
        has_odd_answer(case)
            || case
                .sequence
                .iter()
                .any(|statement| has_contract(&statement.op) || may_be_cast(&statement.op))
    }

    fn covers_silent_failure(&self, case: &Case) -> bool {
        has_odd_answer(case) || case.sequence.iter().any(|statement| statement.op.is_mock())
    }
}

fn has_odd_answer(case: &Case) -> bool {
    let is_odd =
        |answer: &Literal| *answer == Literal::Null || answer.is_huge() || answer.is_negative();
    let answers = case
        .sequence
        .iter()
        .filter(|statement| matches!(statement.op.action, Action::Answer(..)));
    case.outcome.has_unanswered_mock()
        || answers
            .flat_map(|statement| &statement.args)
            .filter_map(Arg::literal)
            .any(is_odd)
}
