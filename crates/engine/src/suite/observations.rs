//! Picks, of all that the observers after a call have seen, the little that a reader wants asserted.

use std::cmp::Reverse;

use java::api::MemberKind;
use model::exec::{Outcome, Taint, Value};
use model::sequence::{Action, Catalog, Expected, Literal, parser_of};
use rules::lexicon::names::STEPS;

use super::expectation::{TELLING, expectation, interest};
use super::observe::{Observed, is_sink, source_of};
use super::observers::unwraps;
use super::settle::{Settled, Steadiness};

/// The values that the test has given, and that come back, are checked besides.
const MOST_OBSERVATIONS: usize = 3;
const MOST_ECHOES: usize = 8;
/// Longer values are more noise than help, unless they are all that a call has written.
const LONGEST_OBSERVED_TEXT: usize = 90;
/// These tell what a container holds, whichever method might change that.
const OF_CONTENTS: &[&str] = &["size", "isEmpty", "length", "toByteArray"];

/// What an observer has to do with the last call. The later ones are worth more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bearing {
    /// The call might have changed it, and has not.
    Unchanged,
    OfResult,
    Changed,
}

pub struct Observation {
    pub index: usize,
    pub expected: Expected,
    pub bearing: Bearing,
    interest: i32,
    /// It gives back what the test has put in.
    is_echo: bool,
    /// Such as a `toString` that was written for a debugger.
    is_last_resort: bool,
}

/// What the runs of a test with all its observers have shown.
pub struct Observations<'o> {
    pub catalog: &'o Catalog<'o>,
    pub observed: &'o Observed,
    pub act: usize,
    pub settled: &'o Settled,
    /// The run without the act.
    pub before: &'o Outcome,
}

impl Observations<'_> {
    /// What may be asserted of a statement's result.
    pub fn expected(&self, index: usize) -> Option<Expected> {
        let op = &self.observed.after[index].op;
        if op.output.is_void() || op.name() == "hashCode" {
            return None;
        }
        match (self.settled.of(index), self.settled.outcome.value(index)?) {
            (Steadiness::Steady, value) => self.observed.seen(self.catalog, self.act, index, value),
            (Steadiness::ButForLineEnds, Value::Literal(text)) => {
                Some(Expected::Lines(text.as_text()?.to_vec()))
            }
            _ => None,
        }
    }

    /// The best first. `result` is what is asserted of the act's own.
    pub fn best(&self, result: Option<&Expected>, verifies_calls: bool) -> Vec<Observation> {
        let is_fluent = matches!(result, Some(Expected::SameAs(_)));
        let is_hash = self.observed.after[self.act].op.name() == "hashCode";
        let has_check = (result.is_some() && !is_fluent) || verifies_calls || is_hash;
        let arguments = self.observed.after[self.act].arguments().len();
        let mut chosen: Vec<Observation> = Vec::new();
        for one in self.all(result.is_none() || is_fluent) {
            let echoes = chosen.iter().filter(|known| known.is_echo).count();
            let is_alone = chosen.is_empty() && !has_check;
            let is_wanted = match one.bearing {
                _ if one.is_last_resort => is_alone,
                Bearing::Unchanged => is_alone && !is_fluent,
                _ if one.is_echo => echoes < MOST_ECHOES,
                _ if self.is_of_further_element(&one, &chosen) => true,
                _ if chosen.len() >= MOST_OBSERVATIONS => false,
                _ if unwraps(&self.observed.after[one.index].op)
                    && one.bearing == Bearing::OfResult =>
                {
                    one.expected != Expected::Literal(Literal::Null) || chosen.is_empty()
                }
                Bearing::Changed => one.interest >= TELLING || chosen.len() < 2,
                // An argument that has not come back as it was has gone into something else.
                Bearing::OfResult if one.interest > 0 && echoes == chosen.len() => {
                    one.interest >= TELLING || echoes < arguments.max(1)
                }
                Bearing::OfResult => one.interest >= TELLING || chosen.is_empty(),
            };
            if is_wanted && !chosen.iter().any(|known| self.repeats(&one, known)) {
                chosen.push(one);
            }
        }
        chosen
    }

    /// What is asked first of one element of a list is asked of the others too.
    fn is_of_further_element(&self, one: &Observation, chosen: &[Observation]) -> bool {
        let sequence = &self.observed.after;
        let list_of = |observer: usize| {
            let getter = &sequence[sequence[observer].receiver()?];
            let takes_element = getter.op.name() == "get" && getter.args.len() == 2;
            if takes_element {
                getter.receiver()
            } else {
                None
            }
        };
        let list = list_of(one.index);
        let first = chosen
            .iter()
            .find(|known| list.is_some() && list_of(known.index) == list);
        first.is_some_and(|first| sequence[first.index].op.id == sequence[one.index].op.id)
    }

    fn all(&self, looks_into_result: bool) -> Vec<Observation> {
        // What is in such a result is no more to be trusted than the result.
        let step = self.settled.outcome.steps.get(self.act);
        let reads_environment = step.is_some_and(|step| step.taint.has(Taint::ENVIRONMENT));
        let mut all: Vec<Observation> = (self.act + 1..self.observed.after.len())
            .filter_map(|index| self.observation(index))
            .filter(|one| {
                one.bearing != Bearing::OfResult || (looks_into_result && !reads_environment)
            })
            .collect();
        all.sort_by_key(|one| {
            let is_default = one.bearing == Bearing::OfResult && one.interest == 0 && !one.is_echo;
            let is_weak = one.bearing == Bearing::Unchanged || one.is_last_resort || is_default;
            (
                is_weak,
                Reverse((one.bearing, one.is_echo, one.interest)),
                one.index,
            )
        });
        all
    }

    fn observation(&self, index: usize) -> Option<Observation> {
        let sequence = &self.observed.after;
        let (observer, expected) = (&sequence[index], self.expected(index)?);
        let source = &sequence[source_of(sequence, self.act, index)];
        // A constant only serves another observer, and the calls of mocks are verified.
        let is_constant = source.args.is_empty()
            && (source.op.member()).is_some_and(|member| member.kind == MemberKind::Field);
        if is_constant || source.op.mocked_member().is_some() {
            return None;
        }
        let is_output = self.is_of_sink(index) || observer.op.fixture().is_some();
        let is_long = match &expected {
            Expected::Literal(Literal::Text(text)) => text.len() > LONGEST_OBSERVED_TEXT,
            Expected::Lines(text) => text.len() > LONGEST_OBSERVED_TEXT,
            _ => false,
        };
        let bearing = self.bearing(index)?;
        let has_result = !sequence[self.act].op.output.is_void();
        if has_result && bearing != Bearing::OfResult && self.tells_progress(index) {
            return None;
        }
        Some(Observation {
            index,
            bearing,
            interest: interest(&observer.op, &expected)?,
            is_echo: self.is_echo(index, &expected),
            is_last_resort: (is_long && !is_output) || self.is_last_resort(index, bearing),
            expected,
        })
    }

    fn bearing(&self, index: usize) -> Option<Bearing> {
        if self.observed.counterparts[index].is_none() {
            return Some(Bearing::OfResult);
        }
        let runs = (&self.settled.outcome, self.before);
        if self
            .observed
            .has_changed(self.catalog, self.act, index, runs)
        {
            return Some(Bearing::Changed);
        }
        self.might_change(index).then_some(Bearing::Unchanged)
    }

    /// That a call leaves alone what it has nothing to do with is no check of it.
    fn might_change(&self, index: usize) -> bool {
        let sequence = &self.observed.after;
        let (act, observer) = (&sequence[self.act], &sequence[index]);
        let (Some(called), Some(object)) = (act.op.member(), observer.vars().next()) else {
            return false;
        };
        if !act.op.output.is_void() && act.op.only_reads() || act.op.is_constructor() {
            return false;
        }
        let is_input = act.vars().any(|var| var == object);
        let reads_written = observer.op.member().is_some_and(|getter| {
            let mut fields = getter.reads.iter().chain([&getter.name]);
            fields.any(|field| called.writes.contains(field))
        });
        let tells_contents =
            matches!(observer.op.action, Action::Look) || OF_CONTENTS.contains(&observer.op.name());
        self.is_of_sink(index)
            || observer.op.fixture().is_some()
            || (is_input && (tells_contents || reads_written))
    }

    fn is_of_sink(&self, index: usize) -> bool {
        let object = self.observed.after[index].receiver();
        object.is_some_and(|var| is_sink(&self.settled.outcome, var))
    }

    fn is_echo(&self, index: usize, expected: &Expected) -> bool {
        let sequence = &self.observed.after;
        let (act, observer) = (&sequence[self.act], &sequence[index]);
        let name = observer.op.name().to_lowercase();
        let is_namesake = |position: usize| {
            let role = act.role(position).map(|role| role.to_lowercase());
            role.is_some_and(|role| role.len() > 2 && name.ends_with(&role))
                && matches!(expected, Expected::Literal(value) if act.args[position].literal() == Some(value))
        };
        let is_count = OF_CONTENTS.contains(&observer.op.name());
        (0..act.args.len()).any(is_namesake)
            || (!is_count && sequence.giver_of(self.act, expected).is_some())
    }

    fn is_last_resort(&self, index: usize, bearing: Bearing) -> bool {
        let observer = &self.observed.after[index];
        let Some(object) = observer.op.receiver_type() else {
            return false;
        };
        let is_of = |classes| self.catalog.is_any(object, classes);
        match observer.op.name() {
            "toString" => {
                let has_contents = is_of(&["java.util.Collection", "java.util.Map"])
                    && self.expected(index).is_some_and(|text| !is_bare(&text));
                let is_value = parser_of(object).is_some()
                    || is_of(&["java.lang.CharSequence"])
                    || object.is("java.lang.Number");
                !(self.is_of_sink(index) || has_contents || is_value)
            }
            "getClass" => observer.receiver() == Some(self.act),
            _ => bearing != Bearing::OfResult && self.tells_progress(index),
        }
    }

    /// How far a call has read its input is its own business.
    fn tells_progress(&self, index: usize) -> bool {
        let op = &self.observed.after[index].op;
        let streams = ["java.io.InputStream", "java.io.Reader"];
        (op.name() == "available" || STEPS.contains(&op.name()))
            && op
                .receiver_type()
                .is_some_and(|ty| self.catalog.is_any(ty, &streams))
    }

    fn repeats(&self, new: &Observation, known: &Observation) -> bool {
        let sequence = &self.observed.after;
        let (new_call, known_call) = (&sequence[new.index], &sequence[known.index]);
        if new_call.args.first() != known_call.args.first() {
            return false;
        }
        if (new_call.op.id, &new_call.args) == (known_call.op.id, &known_call.args) {
            return true;
        }
        let (name, known_name) = (new_call.op.name(), known_call.op.name());
        let tells_all = matches!(known.expected, Expected::Elements(_)) || known_name == "toString";
        match &known.expected {
            // As `getStatusCodeValue` after `getStatusCode`.
            Expected::EnumConstant(..) if name.starts_with(known_name) => true,
            _ if tells_all && (OF_CONTENTS.contains(&name) || name.starts_with("to")) => true,
            Expected::Elements(_) | Expected::SameAs(_) | Expected::Literal(Literal::Text(_))
                if known.expected == new.expected =>
            {
                true
            }
            _ => name == "isEmpty" || (name.starts_with("contains") && new.interest < TELLING),
        }
    }
}

/// As `[]` and `{}`.
fn is_bare(text: &Expected) -> bool {
    matches!(text, Expected::Literal(Literal::Text(units)) if units.len() <= 2)
}

impl Observed {
    /// How a test can spell what a statement has given: as a value, or as an object that it has.
    fn seen(&self, catalog: &Catalog, act: usize, index: usize, value: &Value) -> Option<Expected> {
        let op = &self.after[index].op;
        expectation(catalog, value, op.output).or_else(|| {
            let Value::Object(object) = value else {
                return None;
            };
            let twin = object.twin.filter(|twin| *twin < act)?;
            let is_given = self.after.giver_of(act, &Expected::SameAs(twin)).is_some();
            let is_call = op.member().is_some() && (index == act || is_given);
            is_call.then_some(Expected::SameAs(twin))
        })
    }

    /// Whether an observer sees something else with the act than without. Takes those two runs.
    pub fn has_changed(
        &self,
        catalog: &Catalog,
        act: usize,
        index: usize,
        (with, without): (&Outcome, &Outcome),
    ) -> bool {
        let seen = |value: Option<&Value>| self.seen(catalog, act, index, value?);
        let now = seen(with.value(index));
        self.counterparts[index]
            .is_some_and(|counterpart| now.is_some() && now != seen(without.value(counterpart)))
    }
}
