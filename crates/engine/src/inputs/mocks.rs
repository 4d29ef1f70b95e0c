//! Mocks as arguments, and what they are to answer.

use std::rc::Rc;

use java::api::{Member, Type};
use model::sequence::{Action, Arg, Literal, Op, Reply, Sequence};

use super::{Builder, Use};

/// About as many of a new mock's methods get an answer. Mutations add more.
const USUAL_ANSWERS: usize = 2;
const PERCENT_FILLED: u8 = 40;

/// It stands for any exception that need not be declared.
const UNCHECKED: &str = "java.lang.IllegalStateException";

impl Builder<'_> {
    /// The calls that may change what `made_by` has given: its setters, or for a mock its answers.
    pub fn changers(&mut self, made_by: &Op) -> Rc<[Op]> {
        let ty = made_by.output;
        if !made_by.is_mock() {
            return self.setters(ty);
        }
        if !self.answers.contains_key(&ty) {
            let called = self.catalog.called_by(self.subject.name, ty);
            let answers = called
                .iter()
                .flat_map(|member| self.answers_for(ty, member))
                .collect();
            self.answers.insert(ty, answers);
        }
        self.answers[&ty].clone()
    }

    /// The likeliest comes first, and a plain answer is there several times.
    fn answers_for(&self, mock: Type, member: &'static Member) -> Vec<Op> {
        let catalog = self.catalog;
        let mut replies = Vec::new();
        if let Some(declared) = catalog.answer_type(mock, member) {
            let mut types = catalog.casts_of(self.subject.name, mock, member);
            types.retain(|cast| catalog.is_assignable(*cast, declared));
            if types.is_empty() {
                types.push(declared);
            }
            for ty in types {
                replies.extend([(Reply::Returns(1), ty); 3]);
                if ty.component().is_none() {
                    replies.push((Reply::Returns(2), ty));
                }
            }
            let method = catalog.mocked_method(mock, member);
            let echoed = method.and_then(|op| {
                op.parameters()
                    .iter()
                    .position(|ty| *ty == declared && !ty.is_plain())
            });
            if let Some(position) = echoed {
                replies.splice(0..0, [(Reply::Echoes(position), declared); 2]);
            }
        }
        replies.extend(
            self.failures_of(member)
                .into_iter()
                .map(|ty| (Reply::Throws, ty)),
        );
        let answer = |(reply, ty)| catalog.answer(mock, member, 0, reply, ty);
        replies.into_iter().filter_map(answer).collect()
    }

    /// The exceptions that the subject catches, as far as this method may throw them.
    fn failures_of(&self, member: &Member) -> Vec<Type> {
        let catalog = self.catalog;
        let classes = catalog
            .api
            .index
            .family(self.subject.name)
            .filter_map(|name| catalog.api.class(name));
        let mut failures = Vec::new();
        for caught in classes
            .flat_map(|class| &class.members)
            .flat_map(|own| &own.catches)
        {
            let unchecked = Type::named(UNCHECKED);
            let is_declared = |declared: &Type| catalog.is_assignable(*caught, *declared);
            let narrower = member
                .throws
                .iter()
                .chain([&unchecked])
                .find(|ty| catalog.is_assignable(**ty, *caught));
            let is_possible = member.throws.iter().any(is_declared)
                || catalog.is_any(*caught, &["java.lang.RuntimeException"]);
            let failure = narrower.copied().or(is_possible.then_some(*caught));
            failures.extend(failure.filter(|ty| catalog.can_name(*ty) && !failures.contains(ty)));
        }
        failures
    }

    pub(super) fn give_answers(&mut self, sequence: &mut Sequence, mock: usize) {
        let answers = self.changers(&sequence[mock].op.clone());
        let key = |op: &Op| op.mocked_member().map(Member::key);
        let methods: Vec<&[Op]> = answers
            .chunk_by(|left, right| key(left) == key(right))
            .collect();
        for choices in &methods {
            let op = &choices[self.rng.usize(..choices.len())];
            // A null in the place of another collaborator ends the call at once.
            let leads_on = op
                .inputs
                .get(1)
                .is_some_and(|ty| self.catalog.is_mocked(*ty, self.subject.name));
            let is_due = match op.action {
                Action::Answer(_, Reply::Throws) => self.percent(30),
                _ if leads_on => self.percent(90),
                _ => self.rng.usize(..methods.len() + 1) < USUAL_ANSWERS,
            };
            let fills_beans = self.percent(PERCENT_FILLED);
            let outer = std::mem::replace(&mut self.fills_beans, fills_beans);
            // What a mock answers is as much an input of the subject as an argument is, however
            // deep the mock lies.
            if is_due && let Some(answer) = self.call_at(sequence, op, Some(mock), 1) {
                end_loops(&mut sequence[answer].args);
            }
            self.fills_beans = outer;
        }
    }

    /// Now and then, a mock in the place of a service or of a framework's own object, whose states
    /// are hard to bring about.
    pub(super) fn optional_mock(
        &mut self,
        sequence: &mut Sequence,
        wanted: Type,
        at: Use,
    ) -> Option<usize> {
        let is_subjects = match at.op.action {
            Action::Call { member, .. } | Action::WriteField(member) => {
                member.owner == self.subject.name
            }
            _ => false,
        };
        if !(is_subjects
            && self.catalog.may_be_mocked(wanted, self.subject.name)
            && self.percent(60))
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

/// Of two truths in turn, a yes and then a no lets a loop go round once.
fn end_loops(args: &mut [Arg]) {
    if let [
        _,
        Arg::Literal(Literal::Boolean(first)),
        Arg::Literal(Literal::Boolean(second)),
    ] = args
    {
        (*first, *second) = (true, false);
    }
}

/// Mockito would run the first answer while the second is being given.
pub fn is_answered_twice(sequence: &Sequence, op: &Op, mock: &Arg) -> bool {
    let key = op.mocked_member().map(Member::key);
    key.is_some()
        && sequence.iter().any(|earlier| {
            matches!(earlier.op.action, Action::Answer(_, Reply::Throws))
                && earlier.op.mocked_member().map(Member::key) == key
                && earlier.args[0] == *mock
        })
}
