//! The search for one subject. It does no I/O and reads no clock, so the seed decides all that it
//! does.
//!
//! The core is Randoop's loop: extend sequences from a pool, run them, and keep those that give
//! legal values. The guided strategy adds an archive of the sequences closest to each open branch,
//! and mutates them.

mod aims;
mod archive;
mod echo;
mod grants;
mod hazards;
mod learn;
mod listener;
mod mutate;
mod packed;
mod plan;
mod products;
mod propose;
mod runner;
mod seen;
mod share;
mod shared;
mod strategy;
mod targets;
#[cfg(test)]
mod tests;
mod values;
mod views;

use std::ops::Range;
use std::rc::Rc;

pub use archive::{Archive, method_of};
pub use hazards::Incident;
use java::api::{Name, is_within};
use model::exec::{Ending, Executor, Outcome};
use model::sequence::{MOST_STATEMENTS, Sequence};
pub use shared::SharedInputs;
pub use strategy::Strategy;
pub use targets::{Provenance, Targets, is_enum_plumbing, probed_classes};

use self::aims::Aims;
use self::learn::objects_made;
use self::listener::Listener;
use self::plan::Planner;
use self::products::Products;
use self::propose::Proposer;
use self::runner::Runner;
use self::seen::Seen;
use self::share::Share;
use self::views::Views;
use crate::inputs::{Builder, LONGEST_SEQUENCE};
use crate::oracle::{Judge, Rulebook};

const BATCH: usize = 96;
/// At most so many of a batch aim at promises.
const AIMED: usize = 16;
/// A subject with few possible sequences soon has no new one to offer.
const PROPOSALS_PER_SLOT: usize = 6;

#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// Distinct sequences that were run, and their statements.
    pub sequences: u64,
    pub calls: u64,
    /// Slots of batches, whether or not a new sequence was found for them.
    pub attempts: u64,
    /// The attempts, of which those that take long count several times.
    pub effort: u64,
    /// The effort so far at the last new goal or finding.
    pub last_gain: u64,
    /// The subject neither branches nor calls other classes, so all is soon seen.
    pub is_trivial: bool,
    /// The methods and branches that deserve a test, and have not been reached.
    pub open: usize,
}

pub struct Search<'s, 'a> {
    pub builder: &'s mut Builder<'a>,
    pub executor: &'s mut dyn Executor,
    pub rules: &'s Rulebook<'s>,
    pub targets: Targets,
    pub archive: Archive,
    pub judge: Judge<'s>,
    pub tally: Tally,
    /// If wanted, a share of the sequences that were not stopped, as far as they got.
    pub sample: Option<Vec<Sequence>>,
    /// Sequences that are to become tests, whether or not they reach anything new.
    pub pinned: Vec<Sequence>,
    /// Sequences that deserve more mutations than their goals would get them.
    pub focus: Vec<Rc<Sequence>>,
    /// Failures wait for [`Self::judge_next`], and are not judged after each batch.
    pub defers_verdicts: bool,
    is_guided: bool,
    views: Views,
    /// If there are any, all new sequences descend from these, and nothing is judged.
    ancestors: Vec<Rc<Sequence>>,
    runner: Runner,
    listener: Listener,
    products: Products,
    /// Made for the first batch, since it takes the reading of all comments.
    aims: Option<Aims>,
    /// Of the sequences that differ from their lead in one string only.
    retyped: Share,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(
        builder: &'s mut Builder<'a>,
        executor: &'s mut dyn Executor,
        rules: &'s Rulebook<'s>,
        targets: Targets,
        judge: Judge<'s>,
        strategy: Strategy,
    ) -> Self {
        let is_guided = strategy == Strategy::Guided;
        Self {
            archive: Archive::new(executor.goals(), builder.subject.name),
            is_guided,
            views: Views::new(builder.catalog, builder.subject),
            ancestors: Vec::new(),
            runner: Runner::new(is_guided),
            builder,
            executor,
            rules,
            targets,
            judge,
            tally: Tally::default(),
            sample: None,
            pinned: Vec::new(),
            focus: Vec::new(),
            defers_verdicts: false,
            listener: Listener::default(),
            products: Products::default(),
            aims: None,
            retyped: Share::default(),
        }
    }

    pub fn take_incidents(&mut self) -> Vec<Incident> {
        let mut incidents = std::mem::take(&mut self.runner.hazards).into_incidents();
        // A dependency's call that was tried for an input is nothing that the user could mend.
        let (api, subject) = (self.builder.catalog.api, self.builder.subject.name);
        incidents.retain(|incident| {
            let owner = incident.member.owner;
            !api.is_dependency(owner, subject)
                || self.builder.catalog.is_subclass(subject, owner.as_str())
        });
        incidents
    }

    pub fn is_guided(&self) -> bool {
        self.is_guided
    }

    /// Whether the suite that follows is to be tried on mutants.
    pub fn tries_mutants(&self) -> bool {
        self.is_guided() && !self.builder.subject.is_jdk
    }

    /// Call it when it is settled which goals deserve a test.
    pub fn size_up(&mut self) {
        let (catalog, subject) = (self.builder.catalog, self.builder.subject.name);
        let is_own = |[class, _]: &[Name; 2]| {
            is_within(class, &subject) || catalog.is_subclass(subject, class.as_str())
        };
        let mut members = self.targets.all.iter().map(|target| target.member);
        self.tally.open = self.archive.open_count();
        self.tally.is_trivial = self.archive.own_branches().next().is_none()
            && !self.builder.subject.is_jdk
            && members.all(|member| member.calls.iter().all(is_own));
    }

    /// Runs one batch, of at most `most` sequences.
    pub fn step(&mut self, most: u64) -> Vec<(Sequence, Outcome)> {
        let size = BATCH.min(usize::try_from(most).unwrap_or(BATCH));
        let mut batch = self.follow_ups(size / 4);
        let mut aimed = 0..0;
        let mut retyped = 0..0;
        if self.listens() {
            let start = batch.len();
            self.aim(&mut batch, size);
            aimed = start..batch.len();
            let share = (size - batch.len()) * usize::from(self.retyped.percent()) / 100;
            self.fill(&mut batch, share, |planner, _| planner.retyped());
            retyped = aimed.end..batch.len();
        }
        let rest = size - batch.len();
        self.fill(&mut batch, rest, |planner, ancestors| match ancestors {
            [] => planner.next(),
            _ => planner.next_from(ancestors),
        });
        self.tally.attempts += size as u64;
        self.tally.effort += size as u64;
        let (outcomes, gains) = self.try_out(&batch, aimed);
        for (index, has_gained) in gains.into_iter().enumerate() {
            self.retyped.note(retyped.contains(&index), has_gained);
        }
        if self.listens() {
            self.listener
                .after_batch(self.executor, self.builder, &batch, &outcomes);
            self.products.collect(self.executor, self.builder);
        }
        self.tally.open = self.archive.open_count();
        batch.into_iter().zip(outcomes).collect()
    }

    /// Runs one batch of variations, mostly of the `leads`. The archive learns nothing from them, so
    /// the executor may have other goals by now.
    pub fn vary(
        &mut self,
        leads: &[Rc<Sequence>],
        others: &[Rc<Sequence>],
    ) -> Vec<(Sequence, Outcome)> {
        let mut batch = Vec::new();
        self.fill(&mut batch, BATCH, |planner, _| {
            planner.variation(leads, others)
        });
        self.runner.steers = false;
        let outcomes = self.runner.run(self.executor, &batch, |_| false);
        self.tally.effort += batch.len() as u64;
        for (sequence, outcome) in batch.iter().zip(&outcomes) {
            self.count(sequence, outcome);
            if let Some(Ending::Stopped(hazard, detail)) =
                outcome.steps.last().map(|step| &step.ending)
            {
                self.runner
                    .hazards
                    .note(sequence, outcome.steps.len() - 1, *hazard, detail);
            }
        }
        batch.into_iter().zip(outcomes).collect()
    }

    /// Starts from sequences that come from outside, such as a test or a trace, and offers their
    /// objects as inputs.
    pub fn seed(&mut self, mut sequences: Vec<Sequence>) {
        sequences.retain(|sequence| {
            (1..=MOST_STATEMENTS).contains(&sequence.len())
                && self.builder.catalog.policy.admits(sequence)
                && self.runner.seen.insert(sequence)
        });
        for batch in sequences.chunks(BATCH) {
            for (sequence, outcome) in batch.iter().zip(self.try_out(batch, 0..0).0) {
                for var in objects_made(sequence, &outcome) {
                    let prefix = sequence.through(outcome.returned() - 1);
                    self.builder.pool.add(&prefix, var, &mut self.builder.rng);
                }
            }
        }
    }

    /// From now on, the search only varies these sequences and what comes of them. Returns their
    /// own runs.
    pub fn start_from(&mut self, mut ancestors: Vec<Sequence>) -> Vec<(Sequence, Outcome)> {
        ancestors.retain(|sequence| {
            sequence.len() <= LONGEST_SEQUENCE && self.runner.seen.insert(sequence)
        });
        self.runner.seen = Seen::default();
        self.ancestors = ancestors.iter().cloned().map(Rc::new).collect();
        self.seed(ancestors.clone());
        let mut outcomes = Vec::new();
        for batch in ancestors.chunks(BATCH) {
            outcomes.extend(self.runner.run(self.executor, batch, |_| true));
        }
        ancestors.into_iter().zip(outcomes).collect()
    }

    fn listens(&self) -> bool {
        self.is_guided() && self.judges()
    }

    fn judges(&self) -> bool {
        self.ancestors.is_empty()
    }

    /// Up to so many sequences that grant a wish, and as many that the judge has repaired.
    fn follow_ups(&mut self, most: usize) -> Vec<Sequence> {
        let mut is_new = |sequence: &Sequence| {
            self.builder.catalog.policy.admits(sequence) && self.runner.seen.insert(sequence)
        };
        let mut batch: Vec<Sequence> =
            std::iter::from_fn(|| self.listener.next_granted(&mut is_new))
                .take(most)
                .collect();
        if self.is_guided {
            let repairs = std::iter::from_fn(|| self.judge.next_repair());
            batch.extend(repairs.filter(is_new).take(most));
        }
        batch
    }

    /// Adds up to so many new sequences. `propose` takes the ancestors too.
    fn fill(
        &mut self,
        batch: &mut Vec<Sequence>,
        count: usize,
        propose: impl Fn(&mut Planner, &[Rc<Sequence>]) -> Option<Sequence>,
    ) {
        let mut planner = Planner {
            proposer: Proposer {
                builder: self.builder,
                targets: &self.targets,
                views: &mut self.views,
            },
            archive: &mut self.archive,
            rules: self.rules,
            is_guided: self.is_guided,
            focus: &self.focus,
        };
        let proposals = (0..count * PROPOSALS_PER_SLOT).filter_map(|_| {
            let sequence = propose(&mut planner, &self.ancestors)?;
            self.runner
                .admits(&sequence, planner.proposer.builder)
                .then_some(sequence)
        });
        batch.extend(proposals.take(count));
    }

    /// Adds worked examples and tries at promises, to a batch that is to have this size.
    fn aim(&mut self, batch: &mut Vec<Sequence>, size: usize) {
        let aims = self
            .aims
            .get_or_insert_with(|| Aims::new(self.rules, &self.targets));
        let room = size - batch.len();
        let count = aims.examples.len().min(room / 2);
        batch.extend(aims.examples.drain(..count));
        for _ in 0..AIMED.min(room / 4) {
            if !aims.is_due(self.tally.attempts) {
                break;
            }
            let mut proposer = Proposer {
                builder: self.builder,
                targets: &self.targets,
                views: &mut self.views,
            };
            let proposed = aims.propose(&mut proposer, &mut self.archive);
            batch.extend(proposed.filter(|it| self.runner.admits(it, self.builder)));
        }
    }

    /// Also returns whether each has reached a goal for the first time. The last calls of those that
    /// are `aimed` are always checked.
    fn try_out(&mut self, batch: &[Sequence], aimed: Range<usize>) -> (Vec<Outcome>, Vec<bool>) {
        let is_open = |goal| self.archive.reaching(goal).is_none();
        let outcomes = self.runner.run(self.executor, batch, is_open);
        let mut gains = vec![false; batch.len()];
        let mut screened = Vec::new();
        for (index, (sequence, outcome)) in batch.iter().zip(&outcomes).enumerate() {
            if outcome.steps.is_empty() {
                continue;
            }
            let mut notable = self.learn(sequence, outcome);
            gains[index] = !notable.is_empty();
            notable.extend(aimed.contains(&index).then(|| outcome.steps.len() - 1));
            for last in self.worth_screening(sequence, outcome, notable) {
                let calls = sequence.through(last);
                if let Some(aims) = &mut self.aims {
                    aims.learn(&calls, outcome, &mut self.builder.rng);
                }
                screened.push((calls, outcome));
            }
        }
        if self.judges() {
            self.judge.screen(self.executor, &screened);
        }
        while !self.defers_verdicts && self.judge_next() {}
        (outcomes, gains)
    }

    /// Takes one failure to its verdict. Returns false if none is waiting.
    pub fn judge_next(&mut self) -> bool {
        let findings = self.judge.count();
        let has_judged = self.judge.judge_next(self.executor, self.builder);
        if self.judge.count() > findings {
            self.tally.last_gain = self.tally.effort;
        }
        has_judged
    }
}
