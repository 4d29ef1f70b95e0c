//! Searches around hand-written tests for new ones that kill the mutants that those leave alive.

use std::collections::BTreeMap;
use std::rc::Rc;

use java::api::Name;
use model::exec::{Goal, Outcome};
use model::sequence::{Sequence, TestCase};

use crate::oracle::Rulebook;
use crate::search::Search;
use crate::suite::{Killer, kills};

/// A mutant is tried on each of its first sequences, and then on ever fewer: it may be one that
/// nothing can kill.
const EAGER_TRIES: u32 = 24;
/// Refining is costly, and a mutant whose kills are all unfair stays so.
const MOST_REFUSALS: u32 = 12;

pub struct Amplified {
    pub test: TestCase,
    /// `Class#method` of the test that it grew from.
    pub original: Name,
    /// The mutant that it was made for, and how many it is the first to kill.
    pub mutant: Goal,
    pub kills: usize,
}

#[derive(Default)]
struct Survivor {
    sightings: u32,
    refusals: u32,
    /// The last sequence that it was tried on.
    lead: Option<Rc<Sequence>>,
}

pub struct Amplifier<'a> {
    killer: Killer<'a>,
    /// By goal.
    alive: BTreeMap<usize, Survivor>,
    pub found: Vec<Amplified>,
}

impl<'a> Amplifier<'a> {
    pub fn new(rules: &'a Rulebook<'a>, alive: impl Iterator<Item = usize>) -> Self {
        Self {
            killer: Killer::new(rules),
            alive: alive.map(|goal| (goal, Survivor::default())).collect(),
            found: Vec::new(),
        }
    }

    pub fn survivors(&self) -> usize {
        self.alive.len()
    }

    /// Tries the sequences that the search has just run on the mutants for which they compute
    /// something else.
    pub fn consider(&mut self, search: &mut Search, runs: &[(Sequence, Outcome)]) {
        for (sequence, outcome) in runs.iter().filter(|(_, outcome)| !outcome.steps.is_empty()) {
            for reached in &outcome.reached {
                let Some(survivor) = self
                    .alive
                    .get_mut(&reached.goal)
                    .filter(|one| one.refusals < MOST_REFUSALS)
                else {
                    continue;
                };
                survivor.sightings += 1;
                let odds = survivor.sightings.div_ceil(EAGER_TRIES).isqrt();
                if search.builder.rng.u32(..odds) > 0 {
                    continue;
                }
                // The difference may show at once, or only in a later call.
                let last = if search.builder.rng.bool() {
                    reached.statement
                } else {
                    outcome.steps.len() - 1
                };
                let candidate = sequence.leading_to(last);
                self.attack(search, &candidate, reached.goal);
                self.alive
                    .entry(reached.goal)
                    .and_modify(|survivor| survivor.lead = Some(candidate.into()));
            }
        }
        let hopeful = self
            .alive
            .values()
            .filter(|survivor| survivor.refusals < MOST_REFUSALS);
        search.focus = hopeful
            .filter_map(|survivor| survivor.lead.clone())
            .collect();
    }

    fn attack(&mut self, search: &mut Search, sequence: &Sequence, mutant: usize) {
        let Some(author) = sequence
            .iter()
            .rev()
            .find_map(|statement| statement.author.as_ref())
        else {
            return;
        };
        let Some(draft) = self.killer.observe(search.executor, sequence, mutant) else {
            return;
        };
        let Some(test) = self
            .killer
            .refine(search.executor, search.builder, &draft, mutant)
        else {
            self.alive
                .entry(mutant)
                .and_modify(|survivor| survivor.refusals += 1);
            return;
        };
        let (catalog, before) = (search.builder.catalog, self.alive.len());
        self.alive.remove(&mutant);
        for reached in search
            .executor
            .run_one(&test.sequence, model::exec::Mode::BRIEF)
            .reached
        {
            if self.alive.contains_key(&reached.goal)
                && kills(catalog, search.executor, &test, reached.goal)
            {
                self.alive.remove(&reached.goal);
            }
        }
        search.tally.last_gain = search.tally.effort;
        let mutant = search.executor.goals()[mutant].clone();
        self.found.push(Amplified {
            test,
            original: author.test,
            mutant,
            kills: before - self.alive.len(),
        });
    }
}
