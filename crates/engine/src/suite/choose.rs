//! Decides what a test asserts: its results, and the few observers that its last call has most to
//! do with.

use java::api::Type;
use model::exec::{Content, Object, Outcome, Taint, Value};
use model::sequence::{Action, Assertion, Catalog, Expected, Expr, Literal, Sequence, TestCase};

use super::collaborators::Collaborators;
use super::observe::{Observed, source_of, unwraps};
use super::settle::{Settled, Steadiness};

/// The calls of mocks are verified besides.
const MOST_OBSERVATIONS: usize = 3;
/// The scores of an observer that the call has changed, and of one on its result, before its
/// [`interest`] is added.
const CHANGED: i32 = 20;
const OF_RESULT: i32 = 10;
/// From this score on, an observation is worth its line.
const NEEDED: i32 = 12;
/// Longer values are more noise than help in an observer.
const LONGEST_OBSERVED_TEXT: usize = 90;

/// `act` is the test's last own statement, and `before` the run without it.
pub fn assertions(
    catalog: &Catalog,
    observed: Observed,
    act: usize,
    settled: &Settled,
    before: &Outcome,
) -> TestCase {
    let chooser = Chooser {
        catalog,
        observed: &observed,
        sequence: &observed.after,
        act,
        settled,
        before,
    };
    let mut assertions = chooser.of_earlier_calls();
    let mut has_effect = false;
    let mut sequence = observed.after.clone();
    if let Some(thrown) = settled.outcome.thrown(act) {
        assertions.push(Assertion::Throws(
            act,
            catalog.declarable(Type::named(&thrown.class)),
        ));
    } else {
        assertions.extend(chooser.of_equal_hashes());
        let result = chooser.result();
        let collaborators = Collaborators {
            catalog,
            observed: &observed,
            act,
            settled,
            before,
        };
        let verified = collaborators.assertions(&mut sequence);
        let observations = chooser.best_of(
            chooser.observations(result.as_ref()),
            result.is_some() || !verified.is_empty(),
        );
        let result = result.or_else(|| chooser.mere_presence(&observations));
        assertions.extend(result.map(|expected| Assertion::Is(act, expected)));
        has_effect = !verified.is_empty()
            || observations
                .iter()
                .any(|observation| observation.score >= CHANGED);
        assertions.extend(
            observations
                .into_iter()
                .map(|one| Assertion::Is(one.index, one.expected)),
        );
        assertions.extend(verified);
    }
    TestCase {
        sequence,
        act,
        assertions,
        has_effect,
        has_timeout: false,
        message: super::messages::steady_message(settled, act),
    }
    .without_unused_observers()
}

struct Observation {
    score: i32,
    index: usize,
    expected: Expected,
}

struct Chooser<'c> {
    catalog: &'c Catalog<'c>,
    observed: &'c Observed,
    sequence: &'c Sequence,
    act: usize,
    settled: &'c Settled,
    before: &'c Outcome,
}

impl Chooser<'_> {
    /// What may be asserted of a statement's result.
    fn expected(&self, index: usize) -> Option<Expected> {
        let op = &self.sequence[index].op;
        if op.output.is_void() || op.name() == "hashCode" {
            return None;
        }
        match (self.settled.of(index), self.settled.outcome.value(index)?) {
            (Steadiness::Steady, value) => expectation(self.catalog, value, op.output),
            (Steadiness::ButForLineEnds, Value::Literal(text)) => {
                Some(Expected::Lines(text.as_text()?.to_vec()))
            }
            _ => None,
        }
    }

    /// What the earlier calls return costs no line to assert.
    fn of_earlier_calls(&self) -> Vec<Assertion> {
        let mut assertions = Vec::new();
        for (index, statement) in self.sequence[..self.act].iter().enumerate() {
            let is_used = self.sequence[..=self.act]
                .iter()
                .any(|later| later.vars().any(|var| var == index));
            let is_subjects = statement.receiver().is_none_or(|receiver| {
                self.settled
                    .outcome
                    .object(receiver)
                    .is_some_and(|object| !object.class.starts_with("java."))
            });
            if statement.op.member().is_none() || is_used || !is_subjects {
                continue;
            }
            if let Some(Expected::Literal(literal)) = self.expected(index)
                && literal != Literal::Null
            {
                assertions.push(Assertion::Is(index, Expected::Literal(literal)));
            }
        }
        assertions
    }

    /// Objects that were made alike share their hash code.
    fn of_equal_hashes(&self) -> Option<Assertion> {
        let (op, outcome) = (&self.sequence[self.act].op, &self.settled.outcome);
        if op.name() != "hashCode" || outcome.is_tainted(Taint::ANY) {
            return None;
        }
        let first = (0..self.act).find(|index| self.sequence[*index].op.id == op.id)?;
        let agree = Expr::var(self.act).equals(Expr::var(first));
        (outcome.holds(&agree) == Some(true)).then_some(Assertion::Holds(agree))
    }

    fn steady_object(&self) -> Option<&Object> {
        if self.settled.of(self.act) == Steadiness::Steady {
            self.settled.outcome.object(self.act)
        } else {
            None
        }
    }

    fn result(&self) -> Option<Expected> {
        self.expected(self.act)
            .or_else(|| self.steady_object()?.twin.map(Expected::SameAs))
    }

    /// The last resort for a result that nothing else is said about.
    fn mere_presence(&self, observations: &[Observation]) -> Option<Expected> {
        let op = &self.sequence[self.act].op;
        let is_observed = observations.iter().any(|one| {
            self.sequence[source_of(self.sequence, self.act, one.index)]
                .vars()
                .any(|var| var == self.act)
        });
        if op.is_constructor() || !op.output.is_reference() || is_observed {
            return None;
        }
        self.steady_object().and(Some(Expected::NotNull))
    }

    /// All that could be asserted of the observers, the best first.
    fn observations(&self, result: Option<&Expected>) -> Vec<Observation> {
        let tells_all = result.is_some_and(|result| !matches!(result, Expected::SameAs(_)));
        // What is in such a result is no more to be trusted than the result.
        let reads_environment = self
            .settled
            .outcome
            .steps
            .get(self.act)
            .is_some_and(|step| step.taint.has(Taint::ENVIRONMENT));
        let observation = |index: usize| {
            let expected = self.expected(index).or_else(|| self.carried_twin(index))?;
            let relevance = self.relevance(index, !tells_all && !reads_environment)?;
            Some(Observation {
                score: relevance + interest(&self.sequence[index].op, &expected)?,
                index,
                expected,
            })
        };
        let mut all: Vec<Observation> = (self.act + 1..self.sequence.len())
            .filter_map(observation)
            .collect();
        all.sort_by_key(|one| (-one.score, one.index));
        all
    }

    /// That a result carries an object which the test knows.
    fn carried_twin(&self, index: usize) -> Option<Expected> {
        let is_carried =
            unwraps(&self.sequence[index].op) && self.observed.counterparts[index].is_none();
        let twin = self
            .settled
            .outcome
            .object(index)?
            .twin
            .filter(|twin| *twin < self.act)?;
        (is_carried && self.settled.of(index) == Steadiness::Steady)
            .then_some(Expected::SameAs(twin))
    }

    /// How much an observer has to do with the last call.
    fn relevance(&self, index: usize, looks_into_result: bool) -> Option<i32> {
        let source = &self.sequence[source_of(self.sequence, self.act, index)];
        // A constant only serves another observer, and arguments go with the calls that they are of.
        let is_constant = source
            .op
            .member()
            .is_some_and(|member| member.kind == java::api::MemberKind::Field)
            && source.args.is_empty();
        if is_constant || matches!(source.op.action, Action::Argument(..)) {
            return None;
        }
        let Some(counterpart) = self.observed.counterparts[index] else {
            return looks_into_result.then_some(OF_RESULT);
        };
        let observer = &self.sequence[index];
        if self.before.value(counterpart) != self.settled.outcome.value(index) {
            // The calls that matter are verified already. A question only shows how the code works.
            return Some(if observer.op.mocked_member().is_some() {
                1
            } else {
                CHANGED
            });
        }
        // That an input is as it was says little, unless it is the object under test.
        (observer.vars().next() == self.sequence[self.act].vars().next()).then_some(0)
    }

    fn best_of(&self, observations: Vec<Observation>, has_result: bool) -> Vec<Observation> {
        let says_nothing_else = !has_result && self.sequence[self.act].op.name() != "hashCode";
        let mut chosen: Vec<Observation> = Vec::new();
        for one in observations {
            // An observer that has not changed is asserted only if there is nothing else to say.
            let is_needed = one.score >= NEEDED || (chosen.is_empty() && says_nothing_else);
            let is_repeat = chosen.iter().any(|known| self.repeats(&one, known));
            // Getters say the same, and do not break with the wording.
            let is_summary = self.sequence[one.index].op.name() == "toString" && chosen.len() > 1;
            if is_needed && !is_repeat && !is_summary && chosen.len() < MOST_OBSERVATIONS {
                chosen.push(one);
            }
        }
        chosen
    }

    fn repeats(&self, new: &Observation, known: &Observation) -> bool {
        let (new_call, known_call) = (&self.sequence[new.index], &self.sequence[known.index]);
        if new_call.args.first() != known_call.args.first() {
            return false;
        }
        if (new_call.op.id, &new_call.args) == (known_call.op.id, &known_call.args) {
            return true;
        }
        let (name, known_name) = (new_call.op.name(), known_call.op.name());
        // As `getStatusCodeValue` after `getStatusCode`.
        if matches!(known.expected, Expected::EnumConstant(..)) && name.starts_with(known_name) {
            return true;
        }
        match &known.expected {
            Expected::Elements(_)
                if matches!(name, "isEmpty" | "toArray" | "toString" | "size") =>
            {
                true
            }
            Expected::Elements(_) | Expected::Literal(Literal::Text(_))
                if known.expected == new.expected =>
            {
                true
            }
            _ => known_name == "size" && name == "isEmpty",
        }
    }
}

/// How likely the observation is to catch a fault, from 0 to 8. A default value is what faulty code
/// gives too.
fn interest(op: &model::sequence::Op, expected: &Expected) -> Option<i32> {
    Some(match expected {
        _ if op.mocked_member().is_some() => 0,
        Expected::Literal(Literal::Text(text))
            if op.fixture().is_some() && text.iter().any(|unit| matches!(unit, 0..9 | 0xFFFD)) =>
        {
            return None;
        }
        Expected::Elements(elements)
            if matches!(op.action, Action::Look) || !elements.is_empty() =>
        {
            8
        }
        Expected::Literal(Literal::Text(text)) if text.len() > LONGEST_OBSERVED_TEXT => {
            return None;
        }
        Expected::Length(_) if op.output.is(java::api::STRING) => return None,
        Expected::Literal(Literal::Null | Literal::Boolean(false))
        | Expected::Elements(_)
        | Expected::Length(0) => 0,
        Expected::Length(_) => 3,
        Expected::Literal(Literal::Text(text)) if text.is_empty() => 1,
        Expected::Literal(literal)
            if literal
                .as_number()
                .is_some_and(|number| number == 0.0 || number.is_nan()) =>
        {
            1
        }
        Expected::Literal(Literal::Boolean(true)) => 3,
        _ if op.name() == "toString" || op.inputs.len() > 1 => 4,
        _ => 5,
    })
}

/// Whether faulty code would be unlikely to give the same.
pub fn is_telling(op: &model::sequence::Op, expected: &Expected) -> bool {
    interest(op, expected).is_some_and(|interest| interest > 1)
}

/// How source can spell the value, for a variable of this type.
pub fn expectation(catalog: &Catalog, value: &Value, ty: Type) -> Option<Expected> {
    let nameable = |name: &str| Some(Type::named(name)).filter(|ty| catalog.can_name(*ty));
    let object = match value {
        Value::Literal(literal) => return Some(Expected::Literal(literal.clone())),
        Value::Object(object) => object,
    };
    let has_length = ty.component().is_some() || ty.is(java::api::STRING);
    let spelled = match &object.content {
        Content::EnumConstant(constant) => {
            nameable(&object.class).map(|ty| Expected::EnumConstant(ty, *constant))
        }
        Content::Class(name) => nameable(name).map(Expected::Class),
        Content::Elements(elements)
            if ty.component().is_some() || catalog.is_any(ty, &["java.util.List"]) =>
        {
            let component = ty.component().unwrap_or(Type::object());
            let element = |value| {
                expectation(catalog, value, component)
                    .filter(|expected| !matches!(expected, Expected::Length(_)))
            };
            elements
                .iter()
                .map(element)
                .collect::<Option<_>>()
                .map(Expected::Elements)
        }
        _ => None,
    };
    if spelled.is_none() && has_length {
        return object.length.map(Expected::Length);
    }
    spelled
}
