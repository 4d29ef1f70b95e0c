//! Shares the time among the subjects, and decides when a subject's search ends.
//!
//! What one leaves of its share, because it has stopped gaining, goes to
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
/// With nothing open, only bugs are left to find.
const STALL_WHEN_COVERED: u64 = 8_000;
const STALL_PER_OPEN_GOAL: u64 = 2_000;
const TRIVIAL_STALL: u64 = 2_000;
/// In a class with thousands of members, some pair of them is always new, and the search would
/// never stall.
const MOST_EFFORT: u64 = 1_000_000;
const LEAST_EFFORT: u64 = 10_000;
const PROJECT_EFFORT: f64 = 1_500_000.0;
const EFFORT_PER_WEIGHT: f64 = 800.0;
/// Ends one that has time left, which nobody else needs.
const LONG_STALL: u64 = 1_000_000;
/// Up to this, a subject still counts as gaining, and may overdraw its share.
const GAINING: u64 = 3_000;
/// However short the time is, each member gets a few tries.
const LEAST_ATTEMPTS_PER_MEMBER: u64 = 8;
const MOST_OVERDRAFT: u32 = 2;
/// No overdraft leaves those that wait less than this part of what they were to get.
const RESERVED: f64 = 0.9;
/// A library may fail in so many ways that its verdicts would leave no time for the search.
const SHARE_OF_VERDICTS: f64 = 0.3;
const LEAST_FOR_VERDICTS: Duration = Duration::from_secs(2);
const NEAR_END: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Option<Duration>,
    pub sequences: Option<u64>,
}

pub struct Claim {
    pub subject: Subject,
    pub weight: f64,
}

pub struct Schedule {
    /// The next is last.
    waiting: Mutex<Vec<Claim>>,
    total_weight: f64,
    /// There is more than one subject.
    is_shared: bool,
    limits: Limits,
    jobs: usize,
    /// The time that verdicts may still take, in seconds. It may be owed.
    for_verdicts: Mutex<f64>,
    has_ended: AtomicBool,
}

/// What one subject may spend.
pub struct Allowance<'a> {
    /// Its fair share, and the most that it may take.
    time: Option<(Duration, Duration)>,
    sequences: Option<u64>,
    /// With no limit of the user's.
    most_effort: u64,
    /// All the time that its job has left.
    left: Duration,
    others_wait: bool,
    /// Its claim, as a share of all.
    pub part: f64,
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

/// The order for subjects that stand alone.
pub fn by_size(subjects: Vec<Subject>, api: &Api, limits: Limits) -> Vec<Claim> {
    let claim = |subject| Claim {
        weight: weight(&subject, api),
        subject,
    };
    let mut queue: Vec<Claim> = subjects.into_iter().map(claim).collect();
    queue.sort_by(|left, right| right.weight.total_cmp(&left.weight));
    // With no time to hand on, the longest go first, so that the jobs end together.
    if limits.time.is_some() {
        queue.reverse();
    }
    queue
}

impl Schedule {
    pub fn new(mut queue: Vec<Claim>, limits: Limits, jobs: usize) -> Self {
        queue.reverse();
        Self {
            total_weight: queue.iter().map(|claim| claim.weight).sum(),
            is_shared: queue.len() > 1,
            waiting: Mutex::new(queue),
            limits,
            jobs,
            for_verdicts: Mutex::new(LEAST_FOR_VERDICTS.as_secs_f64()),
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

    /// Returns what they have then.
    fn add_for_verdicts(&self, seconds: f64) -> f64 {
        let mut left = self
            .for_verdicts
            .lock()
            .unwrap_or_else(std::sync::PoisonError::into_inner);
        *left += seconds;
        *left
    }

    /// Whether the end is too far off to leave all verifying until then.
    pub fn has_long_to_go(&self, spent: Duration) -> bool {
        let waiting = self
            .waiting
            .lock()
            .unwrap_or_else(std::sync::PoisonError::into_inner);
        let is_far = |limit: Duration| limit.saturating_sub(spent) > NEAR_END;
        !waiting.is_empty() && self.limits.time.is_none_or(is_far)
    }

    /// The subjects that no job has taken.
    pub fn into_waiting(self) -> Vec<Subject> {
        let waiting = self
            .waiting
            .into_inner()
            .unwrap_or_else(std::sync::PoisonError::into_inner);
        waiting.into_iter().map(|claim| claim.subject).collect()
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
        let Claim { subject, weight } = waiting.pop()?;
        let total = weight + waiting.iter().map(|claim| claim.weight).sum::<f64>();
        let time = self.limits.time.map(|limit| {
            let left = limit.saturating_sub(spent);
            let share = left.mul_f64((self.jobs as f64 * weight / total).min(1.0));
            let reserve = limit.mul_f64(RESERVED * (total - weight) / self.total_weight);
            (
                share,
                left.saturating_sub(reserve)
                    .clamp(share, share * MOST_OVERDRAFT),
            )
        });
        if let Some((share, _)) = time {
            self.add_for_verdicts(SHARE_OF_VERDICTS * share.as_secs_f64());
        }
        Some((
            subject,
            Allowance {
                time,
                sequences: self.limits.sequences,
                most_effort: most_effort(weight, self.total_weight),
                left: self.limits.time.unwrap_or_default().saturating_sub(spent),
                part: weight / self.total_weight,
                others_wait: !waiting.is_empty(),
                schedule: self,
            },
        ))
    }
}

/// A small project shares one budget. In a large one, each class gets what its size asks for.
fn most_effort(weight: f64, total: f64) -> u64 {
    let effort = (PROJECT_EFFORT * weight / total).max(EFFORT_PER_WEIGHT * weight);
    (effort as u64).clamp(LEAST_EFFORT, MOST_EFFORT)
}

/// How long a search goes on without a gain.
fn patience(tally: &Tally) -> u64 {
    if tally.is_trivial {
        return TRIVIAL_STALL;
    }
    STALL.min(STALL_WHEN_COVERED + STALL_PER_OPEN_GOAL * tally.open as u64)
}

impl Allowance<'_> {
    /// `None` without a time limit.
    pub fn share_left(&self, elapsed: Duration) -> Option<Duration> {
        self.time.map(|(share, _)| share.saturating_sub(elapsed))
    }

    /// How long the subject may wait for a hint: as long as one that still gains may search.
    pub fn longest_wait(&self, elapsed: Duration) -> Option<Duration> {
        self.time.map(|(_, most)| most.saturating_sub(elapsed))
    }

    /// Whether verdicts and search compete for time.
    pub fn rations_verdicts(&self) -> bool {
        self.time.is_some() && self.schedule.is_shared
    }

    pub fn allows_verdict(&self, elapsed: Duration) -> bool {
        elapsed < self.left + LEAST_FOR_VERDICTS && self.schedule.add_for_verdicts(0.0) > 0.0
    }

    pub fn note_verdict(&self, took: Duration) {
        self.schedule.add_for_verdicts(-took.as_secs_f64());
    }

    pub fn is_interrupted(&self) -> bool {
        self.schedule.has_ended()
    }

    /// How many more sequences the search may run now. `None` ends it.
    pub fn grant(&self, tally: &Tally, members: usize, elapsed: Duration) -> Option<u64> {
        let stall = tally.effort - tally.last_gain;
        let has_stalled = stall >= patience(tally).max(tally.last_gain);
        let goes_on = match self.time {
            _ if self.is_interrupted() || members == 0 => false,
            // A subject with few possible sequences never gets to the number.
            None if self.sequences.is_some() => tally.attempts < STALL + 4 * tally.sequences,
            None => !has_stalled && tally.effort < self.most_effort,
            Some(_) if tally.attempts < LEAST_ATTEMPTS_PER_MEMBER * members as u64 => true,
            Some((share, most)) if elapsed >= share => stall < GAINING && elapsed < most,
            Some((share, _)) => {
                let may_yield = match tally.open {
                    0 => stall >= GAINING && elapsed >= share / 4,
                    _ => has_stalled && elapsed >= share / 2,
                };
                stall < LONG_STALL
                    && tally.attempts < STALL + 20 * tally.sequences
                    && !(self.others_wait && may_yield)
            }
        };
        let left = self
            .sequences
            .map_or(u64::MAX, |most| most.saturating_sub(tally.sequences));
        (goes_on && left > 0).then_some(left)
    }
}
