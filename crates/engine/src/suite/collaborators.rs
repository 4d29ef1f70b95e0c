//! What a call hands to a collaborator is its result. This asserts the calls of mocks with their
//! real arguments.

use java::api::MemberKind;
use model::exec::{Content, Value};
use model::sequence::{Action, Arg, Assertion, Expected, Literal, MockCall, Reply, Sequence};

use super::expectation::{expectation, is_telling};
use super::observations::Observations;
use super::observe::source_of;
use super::observers::is_question;
use super::settle::Steadiness;

const MOST_CALLS: usize = 3;

/// Of one call's arguments, such as the fields of an entity that is saved.
const MOST_PARTS: usize = 8;

impl Observations<'_> {
    /// Takes a copy of the observed sequence. It gives keys to answers, and appends what the
    /// assertions need.
    pub fn mock_assertions(&self, sequence: &mut Sequence) -> Vec<Assertion> {
        let mut assertions = Vec::new();
        let mut verified = 0;
        for (index, statement) in self.observed.after.iter().enumerate().skip(self.act + 1) {
            let (Action::Calls(call), Some(times)) = (&statement.op.action, self.new_count(index))
            else {
                continue;
            };
            // Such a call shows in what the code does with the answer.
            let only_fetches = call.member.parameters.is_empty()
                && !call.member.result.is_void()
                && self.answer_to(index, call).is_some();
            if is_question(call.member) || only_fetches {
                self.key_answer(sequence, index, call, times);
            } else if verified < MOST_CALLS {
                verified += 1;
                assertions.extend(self.verification(sequence, index, call, times));
            }
        }
        assertions
    }

    fn steady(&self, index: usize) -> Option<&Value> {
        match self.settled.of(index) {
            Steadiness::Steady => self.settled.outcome.value(index),
            _ => None,
        }
    }

    /// The count, if the act has changed it.
    fn new_count(&self, index: usize) -> Option<i32> {
        let earlier = self.before.value(self.observed.counterparts[index]?);
        match self.steady(index).filter(|count| Some(*count) != earlier)? {
            Value::Literal(Literal::Int(times)) => Some(*times),
            _ => None,
        }
    }

    /// Each with its position.
    fn arguments(&self, count: usize, call: &MockCall) -> Vec<(usize, usize)> {
        let after = &self.observed.after;
        let position = |index: usize| match &after[index].op.action {
            Action::Argument(own, position)
                if own.member.key() == call.member.key()
                    && after[index].args[0] == after[count].args[0] =>
            {
                Some((index, *position))
            }
            _ => None,
        };
        (count..after.len()).filter_map(position).collect()
    }

    /// How a test can name the argument, so that javac picks the same overload.
    fn key(&self, sequence: &mut Sequence, argument: usize) -> Option<Arg> {
        let key = match self.steady(argument)? {
            Value::Literal(Literal::Null) => return None,
            Value::Literal(literal) => Arg::Literal(literal.clone()),
            Value::Object(object) => match (&object.content, object.twin) {
                (Content::EnumConstant(name), _) => Arg::Var(
                    sequence.attempt(&self.catalog.member_of(&object.class, name, "")?, []),
                ),
                (_, Some(twin)) if twin <= self.act => Arg::Var(twin),
                _ => return None,
            },
        };
        self.catalog
            .accepts(sequence[argument].op.output, &key, sequence)
            .then_some(key)
    }

    /// The bits of the arguments that the statement `user` can name, and those. Only Mockito takes
    /// any, and only the last call's arguments are known.
    fn keys(
        &self,
        sequence: &mut Sequence,
        count: usize,
        (call, times): (&MockCall, i32),
        user: usize,
    ) -> (u32, Vec<Arg>) {
        let (mut bits, mut keys) = (0, Vec::new());
        if times == 1 && self.catalog.has_mockito() {
            for (argument, position) in self.arguments(count, call) {
                if let Some(key) = self.key(sequence, argument)
                    && key.var().is_none_or(|var| var < user)
                {
                    bits |= 1 << position;
                    keys.push(key);
                }
            }
        }
        (bits, keys)
    }

    /// The statement that has told the mock what to do for the counted calls.
    fn answer_to(&self, count: usize, call: &MockCall) -> Option<usize> {
        let after = &self.observed.after;
        after[..self.act].iter().rposition(|statement| {
            statement
                .op
                .mocked_member()
                .is_some_and(|own| own.key() == call.member.key())
                && statement.args[0] == after[count].args[0]
        })
    }

    /// An answer that holds for the real key alone shows a look-up of the wrong one.
    fn key_answer(
        &self,
        sequence: &mut Sequence,
        count: usize,
        call: &MockCall,
        times: i32,
    ) -> Option<()> {
        let index = self.answer_to(count, call)?;
        let answer = sequence[index].clone();
        let Action::Answer(MockCall { keys: 0, .. }, reply @ Reply::Returns(_)) = answer.op.action
        else {
            return None;
        };
        let (bits, keys) = self.keys(sequence, count, (call, times), index);
        sequence[index].op = self.catalog.answer(
            answer.op.inputs[0],
            call.member,
            bits,
            reply,
            answer.op.inputs[1],
        )?;
        sequence[index].args.insert_many(1, keys);
        Some(())
    }

    fn verification(
        &self,
        sequence: &mut Sequence,
        count: usize,
        call: &MockCall,
        times: i32,
    ) -> Vec<Assertion> {
        let (bits, keys) = self.keys(sequence, count, (call, times), usize::MAX);
        let (mock, ty) = (
            sequence[count].args[0].clone(),
            sequence[count].op.inputs[0],
        );
        let counted = match self.catalog.calls(ty, call.member, bits) {
            Some(op) if bits != 0 => sequence.attempt(&op, [mock].into_iter().chain(keys)),
            _ => count,
        };
        let mut assertions = vec![Assertion::Is(
            counted,
            Expected::Literal(Literal::Int(times)),
        )];
        let unnamed = self
            .arguments(count, call)
            .into_iter()
            .filter(|(_, position)| bits >> position & 1 == 0);
        assertions.extend(
            unnamed
                .flat_map(|(argument, _)| self.of_argument(argument))
                .take(MOST_PARTS),
        );
        assertions
    }

    /// Its value, or else what its own observers tell.
    fn of_argument(&self, argument: usize) -> Vec<Assertion> {
        let after = &self.observed.after;
        let expected = |index: usize| {
            let value = self.steady(index)?;
            let twin = self
                .settled
                .outcome
                .object(index)
                .and_then(|object| object.twin)
                .filter(|twin| *twin <= self.act);
            expectation(self.catalog, value, after[index].op.output).or(twin.map(Expected::SameAs))
        };
        if let Some(whole) = expected(argument) {
            return vec![Assertion::Is(argument, whole)];
        }
        let parts = (argument + 1..after.len())
            .filter(|index| source_of(after, self.act, *index) == argument);
        let mut parts: Vec<(usize, Expected)> = parts
            .filter_map(|index| Some((index, expected(index)?)))
            .filter(|(index, expected)| is_telling(&after[*index].op, expected))
            .collect();
        if parts.len() > 1 {
            parts.retain(|(index, _)| !matches!(after[*index].op.name(), "toString" | "isEmpty"));
        }
        // A getter and its public field say the same.
        let is_field = |index: usize| {
            after[index]
                .op
                .member()
                .is_some_and(|member| member.kind == MemberKind::Field)
        };
        let getters: Vec<Expected> = parts
            .iter()
            .filter(|(index, _)| !is_field(*index))
            .map(|(_, value)| value.clone())
            .collect();
        parts.retain(|(index, value)| !is_field(*index) || !getters.contains(value));
        parts
            .into_iter()
            .map(|(index, expected)| Assertion::Is(index, expected))
            .collect()
    }
}
