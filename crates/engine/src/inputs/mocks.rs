//! Mocks as arguments, and what they are to answer.

use std::rc::Rc;

use java::api::Type;
use model::sequence::{Action, Op, Sequence};

use super::{Builder, Use};

/// About as many of a new mock's methods get an answer. Mutations add more.
const USUAL_ANSWERS: usize = 2;

impl Builder<'_> {
    /// The calls that may change what `made_by` has given: its setters, or for a mock its answers.
    pub fn changers(&mut self, made_by: &Op) -> Rc<[Op]> {
        let (catalog, ty) = (self.catalog, made_by.output);
        if !made_by.is_mock() {
            return self.setters(ty);
        }
        let called = catalog.called_by(self.subject.name, ty);
        self.answers
            .entry(ty)
            .or_insert_with(|| {
                called
                    .iter()
                    .filter_map(|member| catalog.answer(ty, member))
                    .collect()
            })
            .clone()
    }

    pub(super) fn give_answers(&mut self, sequence: &mut Sequence, mock: usize) {
        let answers = self.changers(&sequence[mock].op.clone());
        for op in answers.iter() {
            if self.rng.usize(..answers.len() + 1) < USUAL_ANSWERS {
                // What a mock answers is as much an input of the subject as an argument is, however
                // deep the mock lies.
                self.call_at(sequence, op, Some(mock), 1);
            }
        }
    }

    /// Now and then, a mock in the place of a framework's own object, whose states are hard to
    /// bring about.
    pub(super) fn optional_mock(
        &mut self,
        sequence: &mut Sequence,
        wanted: Type,
        at: Use,
    ) -> Option<usize> {
        let is_subjects = matches!(at.op.action, Action::Call { member, .. } | Action::WriteField(member) if member.owner == self.subject.name);
        if !(is_subjects
            && self.catalog.may_be_mocked(wanted, self.subject.name)
            && self.percent(50))
        {
            return None;
        }
        let op = self.catalog.mock(
            self.catalog
                .concrete(wanted)
                .filter(|ty| self.catalog.can_name(*ty))?,
        );
        let mock = sequence.add(&op, []);
        self.give_answers(sequence, mock);
        Some(mock)
    }
}
