//! What the search takes from one run: goals, inputs, failures, and objects for the pool.

use model::exec::{Ending, Outcome, Value};
use model::sequence::{Literal, Sequence};

use super::Search;
use super::archive::has_ended;
use crate::cost::{affordable, cost};
use crate::oracle::STACK_OVERFLOW;

const SEQUENCES_PER_SAMPLE: u64 = 200;

/// Contracts and promises are checked on this share of the sequences, and on all that reach a new
/// goal.
const PERCENT_SCREENED: u8 = 12;
/// Of the objects from sequences that reach nothing new, this share goes into the pool.
const PERCENT_POOLED: u8 = 6;
const PERCENT_POOLED_WITH_NULL: u8 = 10;

impl Search<'_, '_> {
    /// Takes in one run, and returns the statements that reached a goal for the first time.
    pub(super) fn learn(&mut self, sequence: &Sequence, outcome: &Outcome) -> Vec<usize> {
        let last = outcome.steps.len() - 1;
        self.count(sequence, outcome);
        if let Some(sample) = &mut self.sample
            && self.tally.sequences.is_multiple_of(SEQUENCES_PER_SAMPLE)
            && has_ended(outcome, last)
        {
            sample.push(sequence.through(last));
        }
        for index in 0..outcome.returned() {
            self.learn_from_return(sequence, outcome, index);
        }
        let pioneers = self
            .archive
            .learn(&self.targets, sequence, outcome, &mut self.builder.rng);
        if !pioneers.is_empty() {
            self.tally.last_gain = self.tally.effort;
            if self.listens() {
                self.listener.hear_later(sequence);
            }
        }
        let returned = pioneers.iter().filter(|at| **at < outcome.returned());
        if self.is_guided()
            && let Some(pioneer) = returned.max()
        {
            self.learn_inputs(sequence.leading_to(*pioneer));
        }
        self.stock_pool(sequence, outcome, !pioneers.is_empty() && self.is_guided());
        if outcome.returned() <= last {
            self.learn_from_failure(sequence, outcome, last);
        }
        pioneers
    }

    /// The first unit of a run's effort is counted with its slot in the batch.
    pub(super) fn count(&mut self, sequence: &Sequence, outcome: &Outcome) {
        self.tally.sequences += 1;
        self.tally.calls += outcome.steps.len() as u64;
        self.tally.effort += u64::from(cost(sequence, outcome) - 1);
        self.runner.hazards.note_fuel(sequence, outcome);
    }

    /// Takes the calls that have got somewhere new.
    fn learn_inputs(&mut self, sequence: Sequence) {
        for (.., literal) in sequence.literals() {
            if let Literal::Text(text) = literal {
                self.builder.corpus.add(text, &mut self.builder.rng);
            }
        }
        if self.listens() {
            self.products.notice(self.builder.catalog, sequence);
        }
    }

    fn learn_from_return(&mut self, sequence: &Sequence, outcome: &Outcome, index: usize) {
        let op = &sequence[index].op;
        let gives_null =
            outcome.value(index) == Some(&Value::Literal(Literal::Null)) && !op.output.is_void();
        if self.builder.lessons.changes_globals(op) {
            self.runner.hazards.forgive(op);
        }
        let record = self.builder.record(op);
        if gives_null && !op.has_receiver() {
            record.failed += 1;
        } else {
            record.returned += 1;
        }
        self.views
            .learn(self.rules, &self.targets, sequence, outcome, index);
    }

    fn learn_from_failure(&mut self, sequence: &Sequence, outcome: &Outcome, index: usize) {
        self.builder.record(&sequence[index].op).failed += 1;
        let hazards = &mut self.runner.hazards;
        match outcome.ending(index) {
            Ending::Stopped(hazard, detail) => hazards.note(sequence, index, *hazard, detail),
            Ending::Threw(thrown) if thrown.class == STACK_OVERFLOW => {
                hazards.note_involvement(sequence, index, true)
            }
            _ => {}
        }
        if self.judges() && self.views.is_under_test(&self.targets, sequence, index) {
            self.judge.notice(sequence, outcome, index);
        }
    }

    /// The statements whose contracts should be checked: those given, and now and then the last.
    pub(super) fn worth_screening(
        &mut self,
        sequence: &Sequence,
        outcome: &Outcome,
        mut statements: Vec<usize>,
    ) -> Vec<usize> {
        let last = outcome.steps.len() - 1;
        // A change through a view is rare, and is where containers most often go wrong.
        let is_through_view =
            sequence[last].op.name() == "remove" && sequence[last].arguments().is_empty();
        let usual = if is_through_view {
            4 * PERCENT_SCREENED
        } else {
            PERCENT_SCREENED
        };
        if self
            .builder
            .percent(affordable(usual.into(), cost(sequence, outcome)) as u8)
        {
            statements.push(last);
        }
        statements.dedup();
        statements.retain(|index| {
            outcome.returned() >= *index
                && has_ended(outcome, *index)
                && self.views.is_under_test(&self.targets, sequence, *index)
        });
        statements
    }

    fn stock_pool(&mut self, sequence: &Sequence, outcome: &Outcome, is_novel: bool) {
        let builder = &mut *self.builder;
        let chosen = builder
            .rng
            .usize(..objects_made(sequence, outcome).count().max(1));
        let Some(var) = objects_made(sequence, outcome).nth(chosen) else {
            return;
        };
        if !is_novel
            && !builder.pool.lacks(sequence[var].op.output)
            && !builder.percent(PERCENT_POOLED)
        {
            return;
        }
        // A null that was stored away would make every later failure look like the test's fault.
        if sequence.has_null() && !builder.percent(PERCENT_POOLED_WITH_NULL) {
            return;
        }
        let prefix = sequence.through(outcome.returned() - 1);
        if is_novel && let Some(receiver) = prefix[prefix.last_index()].receiver() {
            builder.pool.add(&prefix, receiver, &mut builder.rng);
        }
        builder.pool.add(&prefix, var, &mut builder.rng);
    }
}

/// The variables that hold an object, up to the first statement that fails.
pub(super) fn objects_made(sequence: &Sequence, outcome: &Outcome) -> impl Iterator<Item = usize> {
    let returned = outcome.returned();
    sequence
        .objects()
        .map(|(var, _)| var)
        .filter(move |var| *var < returned && outcome.object(*var).is_some())
}
