//! Shares the time among the subjects, and decides when a subject's search ends.
//!
//! Small subjects go first. What one leaves of its share, because it has stopped gaining, goes to
//! those after it.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use engine::search::Tally;
use java::api::Api;
use jvm::process;
use project::build::Subject;

// Stalls are counted in attempts since the last gain, so that they do not depend on the machine.
/// Ends a search when there is no time limit.
const STALL: u64 = 40_000;
const TRIVIAL_STALL: u64 = 2_000;
/// In a class with thousands of members, some pair of them is always new, and the search would
/// never stall.
const MOST_ATTEMPTS: u64 = 1_000_000;
/// Ends one that has time left, which nobody else needs.
const LONG_STALL: u64 = 1_000_000;
/// Up to this, a subject still counts as gaining, and may overdraw its share.
const GAINING: u64 = 3_000;
/// However short the time is, each member gets a few tries.
const LEAST_ATTEMPTS_PER_MEMBER: u64 = 8;
const MOST_OVERDRAFT: u32 = 2;

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Option<Duration>,
    pub sequences: Option<u64>,
}

pub struct Schedule {
    /// The next is last. Each has its weight.
    waiting: Mutex<Vec<(Subject, f64)>>,
    limits: Limits,
    jobs: usize,
    has_ended: AtomicBool,
}

/// What one subject may spend.
pub struct Allowance<'a> {
    /// Its fair share, and all the time that its job has left.
    time: Option<(Duration, Duration)>,
    sequences: Option<u64>,
    others_wait: bool,
    schedule: &'a Schedule,
}

/// A subject's claim to the time.
pub fn weight(subject: &Subject, api: &Api) -> f64 {
    let family = api
        .index
        .family(subject.class.name)
        .filter_map(|name| api.class(name));
    let members = family
        .map(|class| class.members.len())
        .sum::<usize>()
        .max(subject.class.members.len());
    (members as f64 + 4.0).sqrt()
}

impl Schedule {
    pub fn new(subjects: Vec<Subject>, api: &Api, limits: Limits, jobs: usize) -> Self {
        let mut waiting: Vec<_> = subjects
            .into_iter()
            .map(|subject| (subject.clone(), weight(&subject, api)))
            .collect();
        waiting.sort_by(|left, right| right.1.total_cmp(&left.1));
        if limits.time.is_none() {
            // With no time to hand on, the longest go first, so that the jobs end together.
            waiting.reverse();
        }
        Self {
            waiting: Mutex::new(waiting),
            limits,
            jobs,
            has_ended: AtomicBool::new(false),
        }
    }

    /// Ends the searches of all jobs.
    pub fn end(&self) {
        self.has_ended.store(true, Ordering::Relaxed);
    }

    fn has_ended(&self) -> bool {
        self.has_ended.load(Ordering::Relaxed) || process::is_interrupted()
    }

    /// The subjects that no job has taken.
    pub fn into_waiting(self) -> Vec<Subject> {
        let waiting = self
            .waiting
            .into_inner()
            .unwrap_or_else(std::sync::PoisonError::into_inner);
        waiting.into_iter().map(|(subject, _)| subject).collect()
    }

    /// The next subject for a job that has searched for `spent` so far.
    pub fn next(&self, spent: Duration) -> Option<(Subject, Allowance<'_>)> {
        if self.has_ended() {
            return None;
        }
        let mut waiting = self
            .waiting
            .lock()
            .unwrap_or_else(std::sync::PoisonError::into_inner);
        let (subject, weight) = waiting.pop()?;
        let total = weight + waiting.iter().map(|(_, weight)| weight).sum::<f64>();
        let time = self.limits.time.map(|limit| {
            let left = limit.saturating_sub(spent);
            (
                left.mul_f64((self.jobs as f64 * weight / total).min(1.0)),
                left,
            )
        });
        Some((
            subject,
            Allowance {
                time,
                sequences: self.limits.sequences,
                others_wait: !waiting.is_empty(),
                schedule: self,
            },
        ))
    }
}

impl Allowance<'_> {
    /// `None` without a time limit.
    pub fn share_left(&self, elapsed: Duration) -> Option<Duration> {
        self.time.map(|(share, _)| share.saturating_sub(elapsed))
    }

    /// How long the subject may wait for a hint: as long as one that still gains may search.
    pub fn longest_wait(&self, elapsed: Duration) -> Option<Duration> {
        self.time
            .map(|(share, left)| left.min(share * MOST_OVERDRAFT).saturating_sub(elapsed))
    }

    pub fn is_interrupted(&self) -> bool {
        self.schedule.has_ended()
    }

    /// How many more sequences the search may run now. `None` ends it.
    pub fn grant(&self, tally: &Tally, members: usize, elapsed: Duration) -> Option<u64> {
        let stall = tally.effort - tally.last_gain;
        let patience = if tally.is_trivial {
            TRIVIAL_STALL
        } else {
            STALL
        };
        let has_stalled = stall >= patience.max(tally.last_gain);
        let goes_on = match self.time {
            _ if self.is_interrupted() || members == 0 => false,
            // A subject with few possible sequences never gets to the number.
            None if self.sequences.is_some() => tally.attempts < STALL + 4 * tally.sequences,
            None => !has_stalled && tally.effort < MOST_ATTEMPTS,
            Some(_) if tally.attempts < LEAST_ATTEMPTS_PER_MEMBER * members as u64 => true,
            Some((share, left)) if elapsed >= share => {
                stall < GAINING && elapsed < left.min(share * MOST_OVERDRAFT)
            }
            Some((share, _)) => {
                stall < LONG_STALL
                    && tally.attempts < STALL + 20 * tally.sequences
                    && !(self.others_wait && has_stalled && elapsed >= share / 2)
            }
        };
        let left = self
            .sequences
            .map_or(u64::MAX, |most| most.saturating_sub(tally.sequences));
        (goes_on && left > 0).then_some(left)
    }
}
