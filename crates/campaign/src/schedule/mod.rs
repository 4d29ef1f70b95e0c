//! Shares the time among the subjects.
//!
//! What one leaves of its share, because it has stopped gaining, goes to
//! those after it.

mod allowance;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use java::api::Api;
use jvm::process;
use project::build::Subject;

pub use self::allowance::Allowance;

/// In a class with thousands of members, some pair of them is always new, and the search would
/// never stall.
const MOST_EFFORT: u64 = 1_000_000;
const LEAST_EFFORT: u64 = 10_000;
const PROJECT_EFFORT: f64 = 1_500_000.0;
const EFFORT_PER_WEIGHT: f64 = 800.0;
const MOST_OVERDRAFT: u32 = 2;
/// No overdraft leaves those that wait less than this part of what they were to get.
const RESERVED: f64 = 0.9;
/// A library may fail in so many ways that its verdicts would leave no time for the search.
const SHARE_OF_VERDICTS: f64 = 0.3;
const LEAST_FOR_VERDICTS: Duration = Duration::from_secs(2);
const SHARE_ON_TOP: f64 = 0.08;
/// However others have overrun, a subject keeps this part of its share of the limit. Facades come last.
const LEAST_OF_SHARE: f64 = 0.6;

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Option<Duration>,
    pub sequences: Option<u64>,
}

/// What a job has taken so far, without the time for reading comments.
#[derive(Clone, Copy, Default)]
pub struct Spent {
    pub search: Duration,
    /// It is what the user has waited.
    pub in_all: Duration,
    /// How many subjects it has finished, and the sum of their shares.
    pub subjects: u32,
    pub shares: Duration,
}

impl Spent {
    /// What counts against the limit. A little of the work between two searches comes on top. More
    /// of it takes the search's time, as it would if it ran beside it, but never more than half.
    pub fn charged(self) -> Duration {
        let excess = self
            .in_all
            .saturating_sub(self.search.mul_f64(1.0 + SHARE_ON_TOP));
        self.search + excess.min(self.search)
    }

    /// Even the least search takes time, which the subjects that wait will need too.
    fn usual_overrun(self) -> Duration {
        self.charged().saturating_sub(self.shares) / (self.subjects + 1)
    }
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

    pub fn has_ended(&self) -> bool {
        self.has_ended.load(Ordering::Relaxed) || process::is_interrupted()
    }

    /// Returns what they have then.
    fn add_for_verdicts(&self, seconds: f64) -> f64 {
        let mut left = self
            .for_verdicts
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        *left += seconds;
        *left
    }

    /// The subjects that no job has taken.
    pub fn into_waiting(self) -> Vec<Subject> {
        let waiting = self
            .waiting
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        waiting.into_iter().map(|claim| claim.subject).collect()
    }

    /// The next subject for a job.
    pub fn next(&self, spent: Spent) -> Option<(Subject, Allowance<'_>)> {
        if self.has_ended() {
            return None;
        }
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let Claim { subject, weight } = waiting.pop()?;
        let time = self
            .limits
            .time
            .map(|limit| self.time_for(weight, &waiting, limit, spent));
        if let Some((share, _)) = time {
            self.add_for_verdicts(SHARE_OF_VERDICTS * share.as_secs_f64());
        }
        let limit = self.limits.time.unwrap_or_default();
        let allowance = Allowance {
            time,
            sequences: self.limits.sequences,
            most_effort: most_effort(weight, self.total_weight),
            left: limit.saturating_sub(spent.charged()),
            late: spent.charged().saturating_sub(limit),
            part: weight / self.total_weight,
            others_wait: !waiting.is_empty(),
            schedule: self,
        };
        Some((subject, allowance))
    }

    /// The fair share of a subject of this weight, and the most that it may take.
    fn time_for(
        &self,
        weight: f64,
        waiting: &[Claim],
        limit: Duration,
        spent: Spent,
    ) -> (Duration, Duration) {
        let total = weight + waiting.iter().map(|claim| claim.weight).sum::<f64>();
        let left = limit.saturating_sub(spent.charged());
        let for_overruns = spent.usual_overrun() * waiting.len() as u32 / self.jobs as u32;
        let left = left.saturating_sub(for_overruns).max(left / 2);
        let part_of = |total: f64| (self.jobs as f64 * weight / total).min(1.0);
        let least = limit.mul_f64(LEAST_OF_SHARE * part_of(self.total_weight));
        let share = left.mul_f64(part_of(total)).max(least);
        let reserve = limit.mul_f64(RESERVED * (total - weight) / self.total_weight);
        let most = left.saturating_sub(reserve);
        (share, most.clamp(share, share * MOST_OVERDRAFT))
    }
}

/// A small project shares one budget. In a large one, each class gets what its size asks for.
fn most_effort(weight: f64, total: f64) -> u64 {
    let effort = (PROJECT_EFFORT * weight / total).max(EFFORT_PER_WEIGHT * weight);
    (effort as u64).clamp(LEAST_EFFORT, MOST_EFFORT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn costly_work_between_searches_takes_their_time_but_leaves_them_half() {
        let charged = |search, in_all| {
            let [search, in_all] = [search, in_all].map(Duration::from_secs);
            Spent {
                search,
                in_all,
                ..Spent::default()
            }
            .charged()
            .as_secs_f64()
            .round()
        };
        assert_eq!(charged(50, 53), 50.0);
        assert_eq!(charged(50, 70), 66.0);
        assert_eq!(charged(50, 500), 100.0);
    }
}
