//! Searches for calls that tell a surviving mutant from the real code.

use std::collections::BTreeMap;
use std::rc::Rc;

use model::exec::{Ending, Executor, Mode, Outcome, Taint};
use model::sequence::Sequence;
use rustc_hash::FxHashSet;

use super::score::Score;
use super::{Draft, observe, select, values};
use crate::batch::run_all;
use crate::edit::needed_for;
use crate::oracle::{Rulebook, broken_order, validated};
use crate::search::Search;
use crate::shrink::shrink;

/// A mutant gets so many sequences of a round, and after many rounds only some of the rounds: it
/// may be one that nothing can kill.
const TRIES_PER_ROUND: usize = 6;
const EAGER_ROUNDS: u32 = 8;
const MOST_LEADS: usize = 4;
/// A mutant whose kills would all pin a bug or a misuse stays so.
const MOST_REFUSALS: u32 = 4;
const SHRINK_EFFORT: usize = 100;
const CHANCE: u16 = Taint::CLOCK | Taint::RANDOM | Taint::ENVIRONMENT | Taint::THREADS;

#[derive(Default)]
struct Survivor {
    rounds: u32,
    refusals: u32,
    /// Sequences in which it computes something else.
    leads: Vec<Rc<Sequence>>,
}

struct Hunt<'h> {
    rules: &'h Rulebook<'h>,
    survivors: BTreeMap<usize, Survivor>,
    /// The observers that have been stopped for a hazard.
    banned: FxHashSet<usize>,
}

/// Starts from the `tested` sequences and from the archive. `goes_on` takes the rounds so far, and
/// those up to the last kill.
pub fn hunt(
    search: &mut Search,
    rules: &Rulebook,
    score: &Score,
    tested: Vec<Sequence>,
    goes_on: &dyn Fn(u32, u32) -> bool,
) -> Vec<Draft> {
    let mut hunt = Hunt {
        rules,
        survivors: score
            .alive
            .iter()
            .map(|mutant| (*mutant, Survivor::default()))
            .collect(),
        banned: FxHashSet::default(),
    };
    let mut known = search.archive.candidates();
    known.extend(tested.into_iter().map(Rc::new));
    let (mut drafts, mut round, mut last_kill) = (Vec::new(), 0, 0);
    while !hunt.survivors.is_empty() && goes_on(round, last_kill) {
        let runs = match round {
            0 => with_outcomes(
                search.executor,
                known.iter().map(|one| Sequence::clone(one)).collect(),
            ),
            _ => search.vary(&hunt.leads(), &known),
        };
        round += 1;
        for (mutant, witness) in hunt.witnesses(search, &runs, false) {
            if !hunt.survivors.contains_key(&mutant) || !goes_on(round, round) {
                continue;
            }
            let Some(draft) = hunt.draft(search, score, witness, mutant) else {
                hunt.refuse(mutant);
                continue;
            };
            let own = with_outcomes(search.executor, vec![draft.sequence.clone()]);
            for (other, _) in hunt.witnesses(search, &own, true) {
                hunt.survivors.remove(&other);
            }
            hunt.survivors.remove(&mutant);
            drafts.push(draft);
            last_kill = round;
        }
    }
    drafts
}

fn with_outcomes(
    executor: &mut dyn Executor,
    sequences: Vec<Sequence>,
) -> Vec<(Sequence, Outcome)> {
    let outcomes = run_all(executor, &sequences, Mode::BRIEF);
    sequences.into_iter().zip(outcomes).collect()
}

/// The first statement at which an assertion could tell the two runs apart.
fn first_difference(sequence: &Sequence, plain: &Outcome, mutated: &Outcome) -> Option<usize> {
    (0..plain.steps.len().min(mutated.steps.len())).find(|index| {
        match (plain.ending(*index), mutated.ending(*index)) {
            (Ending::Threw(_), _) if sequence[*index].may_throw => false,
            (Ending::Threw(real), Ending::Threw(other)) => real.class != other.class,
            (Ending::Returned(_), Ending::Returned(_))
                if sequence[*index].op.name() == "hashCode" =>
            {
                false
            }
            (Ending::Returned(_) | Ending::Threw(_), Ending::Stopped(hazard, _)) => {
                hazard.is_exhaustion()
            }
            (real @ (Ending::Returned(_) | Ending::Threw(_)), other) => real != other,
            _ => false,
        }
    })
}

impl Hunt<'_> {
    fn leads(&self) -> Vec<Rc<Sequence>> {
        let all = self.survivors.values().flat_map(|one| &one.leads);
        all.cloned().collect()
    }

    fn refuse(&mut self, mutant: usize) {
        let survivor = self.survivors.entry(mutant).or_default();
        survivor.refusals += 1;
        if survivor.refusals == MOST_REFUSALS {
            self.survivors.remove(&mutant);
        }
    }

    /// For each survivor that one of the runs shows up, the calls as far as the one that does.
    fn witnesses(
        &mut self,
        search: &mut Search,
        runs: &[(Sequence, Outcome)],
        tries_all: bool,
    ) -> Vec<(usize, Sequence)> {
        let meetings = self.due_meetings(runs, tries_all, &mut search.builder.rng);
        let observed = self.observed(search.executor, runs, meetings.values().flatten().copied());
        let witness = |(mutant, meeting): (usize, Vec<usize>)| {
            let sequences = meeting.iter().map(|run| &observed[run].0);
            let mutated = run_all(search.executor, sequences, Mode::under(mutant));
            let shown = meeting.iter().zip(&mutated).filter_map(|(run, mutated)| {
                let (sequence, plain) = &observed[run];
                Some(observed_by(
                    sequence,
                    first_difference(sequence, plain, mutated)?,
                ))
            });
            Some((mutant, shown.min_by_key(Sequence::complexity)?))
        };
        meetings.into_iter().filter_map(witness).collect()
    }

    /// For each survivor whose turn it is, a few of the runs in which it computes something else.
    /// One of those becomes a lead for each survivor.
    fn due_meetings(
        &mut self,
        runs: &[(Sequence, Outcome)],
        tries_all: bool,
        rng: &mut fastrand::Rng,
    ) -> BTreeMap<usize, Vec<usize>> {
        let mut meetings = BTreeMap::<usize, Vec<usize>>::new();
        for (index, (_, outcome)) in runs.iter().enumerate() {
            let ends_fairly = match outcome.steps.last().map(|step| &step.ending) {
                Some(Ending::Threw(thrown)) => thrown.deliberate,
                ending => matches!(ending, Some(Ending::Returned(_))),
            };
            if ends_fairly && !outcome.is_tainted(CHANCE) {
                for reached in outcome
                    .reached
                    .iter()
                    .filter(|one| self.survivors.contains_key(&one.goal))
                {
                    meetings.entry(reached.goal).or_default().push(index);
                }
            }
        }
        meetings.retain(|mutant, meeting| {
            let survivor = self.survivors.get_mut(mutant).expect("only survivors meet");
            rng.shuffle(meeting);
            meeting.truncate(TRIES_PER_ROUND);
            let (lead, outcome) = &runs[meeting[0]];
            if survivor.leads.len() == MOST_LEADS {
                survivor.leads.swap_remove(rng.usize(..MOST_LEADS));
            }
            survivor
                .leads
                .push(Rc::new(lead.leading_to(outcome.steps.len() - 1)));
            survivor.rounds += 1;
            tries_all || rng.u32(..survivor.rounds.div_ceil(EAGER_ROUNDS).isqrt()) == 0
        });
        meetings
    }

    /// Some of the runs again, with observers.
    fn observed(
        &mut self,
        executor: &mut dyn Executor,
        runs: &[(Sequence, Outcome)],
        due: impl Iterator<Item = usize>,
    ) -> BTreeMap<usize, (Sequence, Outcome)> {
        let mut sequences = BTreeMap::new();
        for index in due {
            let (sequence, outcome) = &runs[index];
            sequences.entry(index).or_insert_with(|| {
                observe::observed(
                    self.rules,
                    &sequence.through(outcome.steps.len() - 1),
                    outcome,
                    &self.banned,
                )
            });
        }
        let outcomes = run_all(executor, sequences.values(), Mode::DETAILED);
        for (sequence, outcome) in sequences.values().zip(&outcomes) {
            let mut steps = sequence.iter().zip(&outcome.steps);
            let stopped = steps.find(|(_, step)| matches!(step.ending, Ending::Stopped(..)));
            self.banned
                .extend(stopped.map(|(statement, _)| statement.op.id));
        }
        let pairs = sequences.into_iter().zip(outcomes);
        pairs
            .map(|((index, sequence), outcome)| (index, (sequence, outcome)))
            .collect()
    }

    /// `None` if the test would pin a bug or a misuse, or be of a member that was not asked for.
    fn draft(
        &self,
        search: &mut Search,
        score: &Score,
        witness: Sequence,
        mutant: usize,
    ) -> Option<Draft> {
        let (rules, executor) = (self.rules, &mut *search.executor);
        let plain = executor.run_one(&witness, Mode::BRIEF);
        let ending = |run: &Outcome, calls: &Sequence| {
            let has_ended = run.returned() >= calls.last_index() && !run.is_tainted(CHANCE);
            has_ended.then(|| run.thrown(calls.last_index()).map(|thrown| thrown.class))
        };
        let thrown = ending(&plain, &witness)?;
        let is_fair = |calls: &Sequence, run: &Outcome| {
            ending(run, calls) == Some(thrown)
                && rules.catalog.policy.admits(calls)
                && broken_order(rules, calls, run).is_empty()
        };
        let shows = |executor: &mut dyn Executor, calls: &Sequence| {
            let plain = executor.run_one(calls, Mode::DETAILED);
            is_fair(calls, &plain)
                && plain.reached.iter().any(|one| one.goal == mutant)
                && first_difference(calls, &plain, &executor.run_one(calls, Mode::under(mutant)))
                    == Some(calls.last_index())
        };
        if !shows(executor, &witness) {
            return None;
        }
        let shortest = shrink(witness, search.builder, SHRINK_EFFORT, &mut |simpler, _| {
            shows(executor, simpler)
        });
        let shortest = validated(
            rules,
            executor,
            search.builder,
            shortest,
            &mut |calls, run| {
                is_fair(calls, run) && run.reached.iter().any(|one| one.goal == mutant)
            },
        );
        let shortest = values::chosen(rules.catalog, shortest, &mut |calls| shows(executor, calls));
        let run = executor.run_one(&shortest, Mode::BRIEF);
        let infected = run.reached.iter().find(|one| one.goal == mutant)?.statement;
        let last_call = shortest.iter().rposition(|statement| !statement.may_throw);
        let mut calls = shortest.through(last_call?.max(infected));
        if search.targets.only_sets_up(&calls[calls.last_index()].op) {
            return None;
        }
        calls.iter_mut().for_each(|call| call.may_throw = false);
        let (draft, run) = select::draft(rules, executor, calls)?;
        let run = score.without_mutants(run);
        Some(Draft {
            goals: search
                .archive
                .worthy_goals(&search.targets, &draft.sequence, &run),
            reached: run.reached.iter().map(|one| one.goal).collect(),
            ..draft
        })
    }
}

/// The calls up to this statement, without the observers that it does not need.
fn observed_by(observed: &Sequence, last: usize) -> Sequence {
    let calls = needed_for(observed, |index| {
        index == last || (index < last && !observed[index].may_throw)
    });
    calls.leading_to(calls.last_index())
}
