//! Picks, from all that the search runs, the few sequences that are worth judging.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use model::exec::{Ending, Executor, Hazard, Mode, OUT_OF_MEMORY, Outcome, Thrown, Trial};
use model::sequence::{Arg, Literal, Op, Sequence, Treatment};
use rules::spec::{Kind, Rule};
use rustc_hash::FxBuildHasher;

use super::Judge;
use crate::inputs::Builder;
use crate::oracle::cause::Method;
use crate::oracle::checks::{Inspection, inspect};
use crate::oracle::exceptions::site_of;
use crate::oracle::fault::{Doubt, Fault, Finding};
use crate::oracle::promises::{is_container, is_vacuous, merit, scenarios};
use crate::oracle::protocol::broken_order;
use crate::oracle::rank;
use crate::oracle::violations::{is_kept, is_violated};

const SURVEYED: usize = 80;
const FIRST_SAMPLED: u32 = 10;
const CALLS_PER_SAMPLE: u32 = 12;
/// What one point of a witness's merit is worth in complexity.
const MERIT: i64 = 30;

impl Judge<'_> {
    /// Counts a sighting, and returns how many of its kind there have been, with this one.
    fn sight(&mut self, kind: impl Hash) -> u32 {
        let key = FxBuildHasher.hash_one(kind);
        let count = self.sightings.entry(key).or_default();
        *count += 1;
        *count
    }

    /// True ever more rarely for the same thing, but never for the last time: the same symptom can
    /// have another cause.
    pub(super) fn is_due(&mut self, what: impl Hash, at_first: u32) -> bool {
        let count = self.sight(what);
        count <= at_first || (count.is_power_of_two() && count >= 8 * at_first)
    }

    fn file(&mut self, sequence: Sequence, place: impl Hash) {
        let is_inside = self.goes_inside(&sequence);
        let repeats = self.sight(("filed", place, is_inside)) - 1;
        self.docket.file(self.rules, sequence, is_inside, repeats);
    }

    /// Judges the most promising of the sequences that wait. Returns false if none does.
    pub fn judge_next(&mut self, executor: &mut dyn Executor, builder: &mut Builder) -> bool {
        let Some(sequence) = self.docket.take() else {
            return false;
        };
        self.is_searching = true;
        self.judge(executor, builder, sequence);
        self.is_searching = false;
        true
    }

    /// Files a failure of the statement at `index`, unless it has seen enough like it.
    pub fn notice(&mut self, sequence: &Sequence, outcome: &Outcome, index: usize) {
        let Some(member) = sequence[index].op.member() else {
            return;
        };
        let exception = match outcome.ending(index) {
            Ending::Threw(thrown) if self.is_plain_refusal(thrown, sequence) => return,
            Ending::Threw(thrown) => Some((thrown.class, site_of(thrown).copied())),
            Ending::Stopped(hazard, _) if hazard.is_exhaustion() => None,
            _ => return,
        };
        let inputs = sequence[..=index]
            .iter()
            .flat_map(|statement| &statement.args);
        let is_huge = inputs.filter_map(Arg::literal).any(Literal::is_huge);
        let breaks_order = exception.is_some()
            && !broken_order(self.rules, &sequence.through(index), outcome).is_empty();
        let has_null = (sequence.has_null(), outcome.has_unanswered_mock());
        let kind = (
            member.owner,
            member.name,
            exception,
            has_null,
            is_huge,
            breaks_order,
            self.goes_inside(&sequence[..=index]),
        );
        let at_first = if exception.is_some() && !is_huge {
            3
        } else {
            1
        };
        if !self.is_due(kind, at_first) {
            return;
        }
        match outcome.ending(index) {
            // Running it again would cost another JVM, or a heap full of garbage.
            Ending::Stopped(hazard, detail)
                if *hazard == Hazard::Timeout || (is_huge && detail == OUT_OF_MEMORY) =>
            {
                self.note_exhaustion(sequence.leading_to(index), *hazard, is_huge);
            }
            _ => {
                let place = exception.ok_or((member.owner, member.name));
                self.file(sequence.leading_to(index), place);
            }
        }
    }

    fn is_plain_refusal(&self, thrown: &Thrown, sequence: &Sequence) -> bool {
        let counts_as_error =
            self.rules.catalog.treatment(thrown.class, sequence) == Some(Treatment::Error);
        thrown.deliberate && !thrown.class.ends_with("Error") && !counts_as_error
    }

    /// Checks contracts and promises on the last call of each sequence, in one batch.
    pub fn screen(&mut self, executor: &mut dyn Executor, runs: &[(Sequence, &Outcome)]) {
        let mut inspections = Vec::new();
        for (sequence, outcome) in runs {
            let inspection = inspect(self.rules, sequence, outcome);
            if inspection.is_worth_running() {
                inspections.push((sequence, inspection));
            }
            let is_thorough = self.is_sampled(sequence, outcome);
            let scenarios = scenarios(self.rules, sequence, outcome, is_thorough);
            inspections.extend(scenarios.into_iter().map(|it| (sequence, it)));
        }
        if inspections.is_empty() {
            return;
        }
        let trials: Vec<Trial> = (inspections.iter())
            .map(|(_, inspection)| Trial::plain(&inspection.sequence))
            .collect();
        for ((sequence, inspection), run) in inspections
            .iter()
            .zip(executor.run(&trials, Mode::DETAILED))
        {
            self.count_promises(sequence, inspection, &run);
            if self.shows_anything_new(sequence, inspection, &run) {
                let last = sequence.last_index();
                self.file(sequence.leading_to(last), sequence[last].op.name());
            }
        }
    }

    /// Checks a promise that has been broken on other inputs too, until it is known whether it ever holds.
    pub(super) fn survey(
        &mut self,
        executor: &mut dyn Executor,
        builder: &mut Builder,
        rule: &Rc<Rule>,
        op: &Op,
    ) {
        if !self.rules.ledger().wants_checks(rule) {
            return;
        }
        let fresh = |_| {
            let mut sequence = Sequence::default();
            builder
                .plainly(|builder| builder.call(&mut sequence, op, None))
                .map(|_| sequence)
        };
        let mut sequences: Vec<Sequence> = (0..SURVEYED).filter_map(fresh).collect();
        sequences.retain(|it| self.rules.catalog.policy.admits(it) && !it.has_huge_number());
        let trials: Vec<Trial> = sequences.iter().map(Trial::plain).collect();
        let outcomes = executor.run(&trials, Mode::HASTY);
        let runs = sequences.into_iter().zip(&outcomes);
        let returned: Vec<_> = runs
            .filter(|(sequence, run)| run.returned() == sequence.len())
            .collect();
        self.screen(executor, &returned);
    }

    /// What goes without saying is checked on the first calls of each member, and on a few of the others.
    fn is_sampled(&mut self, sequence: &Sequence, outcome: &Outcome) -> bool {
        let last = sequence.last_index();
        let kind = (
            "sampled",
            sequence[last].op.id,
            outcome.value(last).is_some(),
        );
        let count = self.sight(kind);
        count <= FIRST_SAMPLED || count.is_multiple_of(CALLS_PER_SAMPLE)
    }

    fn count_promises(&self, sequence: &Sequence, inspection: &Inspection, run: &Outcome) {
        for check in &inspection.checks {
            let Some((rule, is_kept)) = check.rule.as_ref().zip(is_kept(inspection, check, run))
            else {
                continue;
            };
            // A null may be beyond the promise.
            if sequence.has_null() && rule.claim.kind() != Kind::Example {
                continue;
            }
            if is_kept && is_vacuous(rule, inspection, run) {
                continue;
            }
            let mut ledger = self.rules.ledger();
            let record = ledger.count(rule, is_kept);
            let op = &sequence[sequence.last_index()].op;
            let may_mutate = op.has_receiver()
                && !op.only_reads()
                && !is_container(self.rules.catalog, op.output);
            if let Some(member) = op.member()
                && !is_kept
                && may_mutate
                && rule.claim.kind() == Kind::Immutable
            {
                record.note_mutator(member);
            }
            let merit = MERIT * merit(inspection, run) - i64::from(sequence.complexity());
            if is_kept
                && record
                    .witness
                    .as_ref()
                    .is_none_or(|(best, _)| merit > *best)
            {
                record.witness = Some((merit, sequence.leading_to(sequence.last_index())));
            }
        }
    }

    fn shows_anything_new(
        &mut self,
        sequence: &Sequence,
        inspection: &Inspection,
        run: &Outcome,
    ) -> bool {
        let mut is_new = false;
        for check in &inspection.checks {
            if is_violated(self.rules, inspection, check, run) {
                let is_about_call = check.blames.is_none() && check.state_of.is_none();
                let call = is_about_call.then_some(sequence[sequence.last_index()].op.id);
                let shape = (sequence.has_null(), sequence.objects().count().min(4));
                let is_inside = self.goes_inside(sequence);
                is_new |= self.is_due((check.law, check.blames, call, shape, is_inside), 2);
            }
        }
        is_new
    }

    fn note_exhaustion(&mut self, sequence: Sequence, hazard: Hazard, is_huge: bool) {
        let Some(member) = sequence[sequence.last_index()].op.member() else {
            return;
        };
        let (doubt, confidence) = if is_huge {
            (Doubt::GivenHugeArgument, rank::GIVEN_HUGE_ARGUMENT)
        } else {
            (Doubt::InsideJdk, rank::TIMEOUT_INSIDE_JDK)
        };
        let fault = Fault::hang(hazard, Method::of(member), confidence, sequence);
        self.note(Finding {
            fault,
            doubt: Some(doubt),
            repaired: None,
        });
    }
}
