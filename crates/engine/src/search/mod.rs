//! The search for one subject. It does no I/O and reads no clock, so the seed decides all that it
//! does.
//!
//! The core is Randoop's loop: extend sequences from a pool, run them, and keep those that give
//! legal values. The guided strategy adds an archive of the sequences closest to each open branch,
//! and mutates them.

mod archive;
mod hazards;
mod propose;
mod seen;
mod strategy;
mod targets;
mod values;

use std::rc::Rc;

pub use archive::Archive;
pub use hazards::Incident;
use java::api::{Class, Name};
use model::exec::{Ending, Executor, Hazard, Mode, OUT_OF_MEMORY, Outcome, Trial, Variation};
use model::sequence::{Author, MOST_STATEMENTS, Sequence};
use rustc_hash::FxHashSet;
pub use strategy::{Strategy, Technique};
pub use targets::{Provenance, Targets, probed_classes};

use self::archive::Lead;
use self::hazards::Hazards;
use self::propose::{Proposer, Views};
use self::seen::Seen;
use crate::inputs::{Builder, LONGEST_SEQUENCE};
use crate::oracle::{Judge, Rulebook, STACK_OVERFLOW};

const BATCH: usize = 96;
/// A subject with few possible sequences soon has no new one to offer.
const PROPOSALS_PER_SLOT: usize = 6;
const SEQUENCES_PER_SAMPLE: u64 = 200;
/// Contracts and promises are checked on this share of the sequences, and on all that reach a new
/// goal.
const PERCENT_SCREENED: u8 = 12;

/// Objects of these types are explored even where their code is another class's.
const VIEWS: &[&str] = &[
    "java.util.Iterator",
    "java.util.Collection",
    "java.util.Map",
    "java.util.Map$Entry",
    "java.util.Enumeration",
];

#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// Distinct sequences that were run, and their statements.
    pub sequences: u64,
    pub calls: u64,
    /// Slots of batches, whether or not a new sequence was found for them.
    pub attempts: u64,
    /// The attempts so far at the last new goal or finding.
    pub last_gain: u64,
}

pub struct Search<'s, 'a> {
    pub builder: &'s mut Builder<'a>,
    pub executor: &'s mut dyn Executor,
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
    /// If there are any, all new sequences descend from these, and nothing is judged.
    ancestors: Vec<Rc<Sequence>>,
    pub rules: &'s Rulebook<'s>,
    techniques: &'s [Technique],
    subject: &'static Class,
    probed: FxHashSet<Name>,
    views: Views,
    hazards: Hazards,
    seen: Seen,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(
        builder: &'s mut Builder<'a>,
        executor: &'s mut dyn Executor,
        rules: &'s Rulebook<'s>,
        targets: Targets,
        judge: Judge<'s>,
        techniques: &'s [Technique],
    ) -> Self {
        let subject = builder.subject;
        Self {
            archive: Archive::new(executor.goals(), subject.name),
            probed: probed_classes(builder.catalog.api, subject)
                .into_iter()
                .chain([subject.name])
                .collect(),
            builder,
            executor,
            targets,
            judge,
            tally: Tally::default(),
            sample: None,
            pinned: Vec::new(),
            focus: Vec::new(),
            ancestors: Vec::new(),
            rules,
            techniques,
            subject,
            views: Views::default(),
            hazards: Hazards::default(),
            seen: Seen::default(),
        }
    }

    pub fn take_incidents(&mut self) -> Vec<Incident> {
        std::mem::take(&mut self.hazards).into_incidents()
    }

    pub fn uses(&self, technique: Technique) -> bool {
        self.techniques.contains(&technique)
    }

    /// Runs one batch, of at most `most` sequences.
    pub fn step(&mut self, most: u64) -> Vec<(Sequence, Outcome)> {
        let size = BATCH.min(usize::try_from(most).unwrap_or(BATCH));
        let mut batch = Vec::with_capacity(size);
        for _ in 0..size * PROPOSALS_PER_SLOT {
            let proposal = self.propose().filter(|sequence| {
                self.builder.catalog.policy.admits(sequence)
                    && self.hazards.admits(sequence, self.builder)
            });
            batch.extend(proposal.filter(|sequence| self.seen.insert(sequence)));
            if batch.len() == size {
                break;
            }
        }
        self.tally.attempts += BATCH as u64;
        let outcomes = self.try_out(&batch);
        batch.into_iter().zip(outcomes).collect()
    }

    /// Starts from sequences that come from outside, such as a test or a trace, and offers their
    /// objects as inputs.
    pub fn seed(&mut self, mut sequences: Vec<Sequence>) {
        sequences.retain(|sequence| {
            (1..=MOST_STATEMENTS).contains(&sequence.len())
                && self.builder.catalog.policy.admits(sequence)
                && self.seen.insert(sequence)
        });
        for batch in sequences.chunks(BATCH) {
            for (sequence, outcome) in batch.iter().zip(self.try_out(batch)) {
                let returned = outcome.returned();
                for (var, _) in sequence
                    .objects()
                    .filter(|(var, _)| *var < returned && outcome.object(*var).is_some())
                {
                    self.builder.pool.add(
                        &sequence.through(returned - 1),
                        var,
                        &mut self.builder.rng,
                    );
                }
            }
        }
    }

    /// From now on, the search only varies these sequences and what comes of them. Returns their
    /// own runs.
    pub fn start_from(&mut self, mut ancestors: Vec<Sequence>) -> Vec<(Sequence, Outcome)> {
        ancestors
            .retain(|sequence| sequence.len() <= LONGEST_SEQUENCE && self.seen.insert(sequence));
        self.seen = Seen::default();
        self.ancestors = ancestors.iter().cloned().map(Rc::new).collect();
        self.seed(ancestors.clone());
        let outcomes: Vec<Outcome> = ancestors
            .chunks(BATCH)
            .flat_map(|batch| self.run(batch))
            .collect();
        ancestors.into_iter().zip(outcomes).collect()
    }

    fn try_out(&mut self, batch: &[Sequence]) -> Vec<Outcome> {
        let outcomes = self.run(batch);
        let findings = self.judge.count();
        let mut screened = Vec::new();
        for (sequence, outcome) in batch
            .iter()
            .zip(&outcomes)
            .filter(|(_, outcome)| !outcome.steps.is_empty())
        {
            screened.extend(
                self.learn(sequence, outcome)
                    .into_iter()
                    .map(|last| (sequence.through(last), outcome)),
            );
        }
        if self.ancestors.is_empty() {
            self.judge.screen(self.executor, self.builder, &screened);
        }
        if self.judge.count() > findings {
            self.tally.last_gain = self.tally.attempts;
        }
        outcomes
    }

    /// With little fuel at first, and with more for the calls that have not shown it to be wasted
    /// on them.
    fn run(&mut self, batch: &[Sequence]) -> Vec<Outcome> {
        let steers = self.uses(Technique::Archive) && self.uses(Technique::Distances);
        let trial = |sequence| Trial {
            sequence,
            variation: Variation::PLAIN,
        };
        let mut outcomes = self.executor.run(
            &batch.iter().map(trial).collect::<Vec<_>>(),
            Mode {
                steers,
                ..Mode::HASTY
            },
        );
        let starved = |sequence: &Sequence, outcome: &Outcome| match &outcome.steps.last()?.ending {
            Ending::Stopped(Hazard::Fuel | Hazard::Memory, detail) if detail != OUT_OF_MEMORY => {
                Some(sequence[outcome.steps.len() - 1].op.id)
            }
            _ => None,
        };
        for (sequence, outcome) in batch.iter().zip(&mut outcomes) {
            if let Some(op) = starved(sequence, outcome)
                .filter(|op| self.hazards.deserves_more_fuel(*op, sequence))
            {
                *outcome = self.executor.run_one(
                    sequence,
                    Mode {
                        steers,
                        ..Mode::BRIEF
                    },
                );
                self.hazards
                    .note_more_fuel(op, starved(sequence, outcome) != Some(op));
            }
        }
        outcomes
    }

    /// A variation of an ancestor, or of one of its descendants. It keeps the name of the test that
    /// it comes from.
    fn descendant(&mut self) -> Option<Sequence> {
        let plain = |sequence: &Rc<Sequence>| Lead {
            sequence: sequence.clone(),
            operands: None,
        };
        let lead = match self.builder.rng.u8(..100) {
            0..30 => self.closest_to_open_goal(),
            30..65 => self.builder.rng.choice(&self.focus).map(plain),
            65..75 => self.archive.reaching_some_goal(&mut self.builder.rng),
            _ => None,
        };
        let lead = lead.or_else(|| self.builder.rng.choice(&self.ancestors).map(plain))?;
        let choice = self.builder.rng.u8(..100);
        let mut proposer = Proposer {
            builder: self.builder,
            targets: &self.targets,
            views: &mut self.views,
        };
        let sequence = match choice {
            0..65 => proposer.mutated(&lead),
            65..92 => proposer.extended(Sequence::clone(&lead.sequence)),
            92..96 => proposer.swarm(Sequence::clone(&lead.sequence)),
            _ => proposer.siblings(&lead.sequence),
        }?;
        let mut sequence = self.steered_by_rules(sequence);
        let test = lead
            .sequence
            .iter()
            .rev()
            .find_map(|statement| statement.author.as_ref())?
            .test;
        let author = Rc::new(Author {
            test,
            variable: None,
        });
        sequence
            .iter_mut()
            .for_each(|statement| _ = statement.author.get_or_insert_with(|| author.clone()));
        Some(sequence)
    }

    fn propose(&mut self) -> Option<Sequence> {
        if !self.ancestors.is_empty() {
            return self.descendant();
        }
        let swarms = self.uses(Technique::Swarms);
        let choice = self.builder.rng.u8(if self.uses(Technique::Archive) {
            0..100
        } else {
            0..34
        });
        let lead = match choice {
            0..34 => None,
            72..78 if !self.focus.is_empty() => {
                self.builder.rng.choice(&self.focus).map(|sequence| Lead {
                    sequence: sequence.clone(),
                    operands: None,
                })
            }
            34..72 => self
                .closest_to_open_goal()
                .or_else(|| self.archive.reaching_some_goal(&mut self.builder.rng)),
            _ => self.archive.reaching_some_goal(&mut self.builder.rng),
        };
        let mut proposer = Proposer {
            builder: self.builder,
            targets: &self.targets,
            views: &mut self.views,
        };
        let sequence = match (choice, lead) {
            (83..86, Some(lead)) => proposer.walked(Sequence::clone(&lead.sequence)),
            (86..96, Some(lead)) => proposer.extended(Sequence::clone(&lead.sequence)),
            (96.., Some(lead)) if swarms => proposer.swarm(Sequence::clone(&lead.sequence)),
            (_, Some(lead)) => proposer.mutated(&lead),
            (0..18, _) => proposer.fresh(),
            (18..28, _) => proposer
                .fresh()
                .and_then(|sequence| proposer.extended(sequence)),
            (28..31, _) if swarms => proposer
                .fresh()
                .and_then(|sequence| proposer.swarm(sequence)),
            _ => proposer
                .fresh()
                .and_then(|sequence| proposer.siblings(&sequence)),
        }?;
        Some(if self.uses(Technique::Rules) && choice < 31 {
            self.steered_by_rules(sequence)
        } else {
            sequence
        })
    }

    fn closest_to_open_goal(&mut self) -> Option<Lead> {
        self.uses(Technique::Distances).then_some(())?;
        let lead = self.archive.closest_to_open_goal(&mut self.builder.rng)?;
        Some(Lead {
            operands: lead.operands.filter(|_| self.uses(Technique::Operands)),
            ..lead
        })
    }

    /// Most new sequences are made to obey the rules on order, which gets them into deep states.
    fn steered_by_rules(&mut self, mut sequence: Sequence) -> Sequence {
        while self.builder.percent(75) {
            let broken = crate::oracle::broken_order(self.rules, &sequence, &Outcome::default());
            let Some(mended) = broken
                .first()
                .and_then(|broken| crate::oracle::mend(self.builder, &sequence, broken))
            else {
                break;
            };
            sequence = mended;
        }
        sequence
    }

    /// Takes in one run, and returns the statements whose contracts should be checked.
    fn learn(&mut self, sequence: &Sequence, outcome: &Outcome) -> Vec<usize> {
        let last = outcome.steps.len() - 1;
        let returned = outcome.returned();
        self.tally.sequences += 1;
        self.tally.calls += outcome.steps.len() as u64;
        if let Some(sample) = &mut self.sample
            && self.tally.sequences.is_multiple_of(SEQUENCES_PER_SAMPLE)
            && matches!(outcome.ending(last), Ending::Returned(_) | Ending::Threw(_))
        {
            sample.push(sequence.through(last));
        }
        for (index, statement) in sequence[..returned].iter().enumerate() {
            let is_null = outcome.value(index).is_some_and(|value| {
                *value == model::exec::Value::Literal(model::sequence::Literal::Null)
            });
            let record = self.builder.record(&statement.op);
            *(if is_null && !statement.op.output.is_void() && !statement.op.has_receiver() {
                &mut record.failed
            } else {
                &mut record.returned
            }) += 1;
            if !self.views.operations.contains(&statement.op.id)
                && self.gives_view(sequence, outcome, index)
            {
                self.views.operations.insert(statement.op.id);
            }
        }
        let mut pioneers =
            self.archive
                .learn(&self.targets, sequence, outcome, &mut self.builder.rng);
        if !pioneers.is_empty() {
            self.tally.last_gain = self.tally.attempts;
        }
        self.stock_pool(
            sequence,
            outcome,
            !pioneers.is_empty() && self.uses(Technique::Archive),
        );
        if returned <= last {
            self.builder.record(&sequence[last].op).failed += 1;
            match outcome.ending(last) {
                Ending::Stopped(hazard, detail) => {
                    self.hazards.note(sequence, last, *hazard, detail)
                }
                Ending::Threw(thrown) if thrown.class == STACK_OVERFLOW => {
                    self.hazards.note_involvement(sequence, last, true)
                }
                _ => {}
            }
            if self.ancestors.is_empty() && self.is_under_test(sequence, last) {
                self.judge
                    .notice(self.executor, self.builder, sequence, outcome, last);
            }
        }
        // A change through a view is rare, and is where containers most often go wrong.
        let is_through_view =
            sequence[last].op.name() == "remove" && sequence[last].arguments().is_empty();
        pioneers.extend(Some(last).filter(|_| {
            self.builder.percent(if is_through_view {
                4 * PERCENT_SCREENED
            } else {
                PERCENT_SCREENED
            })
        }));
        pioneers.retain(|index| {
            returned >= *index
                && matches!(
                    outcome.ending(*index),
                    Ending::Returned(_) | Ending::Threw(_)
                )
                && self.is_under_test(sequence, *index)
        });
        pioneers
    }

    /// A target, or a call on something that a target gave. What only builds an argument is another
    /// class's business.
    fn is_under_test(&self, sequence: &Sequence, index: usize) -> bool {
        let statement = &sequence[index];
        match statement.receiver() {
            Some(_) if self.targets.only_sets_up(&statement.op) => false,
            Some(receiver) => self.views.operations.contains(&sequence[receiver].op.id),
            None => self.targets.provenance(&statement.op).is_some(),
        }
    }

    fn gives_view(&self, sequence: &Sequence, outcome: &Outcome, index: usize) -> bool {
        let Some(object) = outcome.object(index) else {
            return false;
        };
        let catalog = self.builder.catalog;
        let ty = sequence[index].op.output;
        let is_subjects = java::api::is_within(&object.class, &self.subject.name)
            || catalog.is_subclass(object.class, self.subject.name.as_str());
        let is_derived =
            || self.is_under_test(sequence, index) && self.rules.is_examined(object.class);
        let is_stub_of_subject =
            object.class.ends_with("$$Stub") && ty.class_name() == Some(self.subject.name);
        !ty.is_plain()
            && (is_subjects
                || is_stub_of_subject
                || ((self.probed.contains(&object.class) || catalog.is_any(ty, VIEWS))
                    && is_derived()))
    }

    fn stock_pool(&mut self, sequence: &Sequence, outcome: &Outcome, is_novel: bool) {
        let returned = outcome.returned();
        let objects = || {
            sequence
                .objects()
                .filter(|(var, _)| *var < returned && outcome.object(*var).is_some())
        };
        let Some((var, ty)) = objects().nth(self.builder.rng.usize(..objects().count().max(1)))
        else {
            return;
        };
        let receiver = sequence[returned - 1].receiver().filter(|_| is_novel);
        let is_wanted = is_novel || self.builder.pool.lacks(ty) || self.builder.percent(6);
        // A null that was stored away would make every later failure look like the test's fault.
        if is_wanted && (!sequence.has_null() || self.builder.percent(10)) {
            let prefix = sequence.through(returned - 1);
            for var in receiver.into_iter().chain([var]) {
                self.builder.pool.add(&prefix, var, &mut self.builder.rng);
            }
        }
    }
}
