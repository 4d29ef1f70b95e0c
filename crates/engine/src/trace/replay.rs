//! Repeats recorded calls in a confined worker, and keeps the repetitions that give what was
//! recorded.

use std::collections::{BTreeMap, BTreeSet};

use java::api::{Api, Name, Visibility, simple_name, top_level};
use model::exec::{Ending, Executor, Goal, Mode, Outcome, Taint, Trial};
use model::sequence::{Assertion, Expected, Sequence, TestCase};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Call, Checked, History, Reach, Rebuilt, Restorer, Value};
use crate::batch::run_all;
use crate::search::is_enum_plumbing;
use crate::suite::Rejection;

/// Real inputs take far more than made-up ones.
const FUEL: u64 = 20_000_000;
const VARYING: u16 = Taint::CLOCK | Taint::RANDOM | Taint::ENVIRONMENT;
const BATCH: usize = 24;
/// Of a method's calls from the chosen classes, which the tests of their callers repeat anyway.
const MOST_NESTED_TRIED: usize = 3;
/// A repetition counts if so many recorded values hold for each that does not, which is then not
/// asserted.
const MATCHES_PER_DIFFERENCE: usize = 4;

const DIFFERS: &str =
    "repeated through the public API, it gives another result than the recorded one";
const SHOWS_NOTHING: &str = "nothing of what it does can be seen through the public API";

/// Gives each run the fuel for real inputs.
pub struct Patient<E>(pub E);

impl<E: Executor> Executor for Patient<E> {
    fn goals(&self) -> &[Goal] {
        self.0.goals()
    }

    fn run(&mut self, trials: &[Trial], mode: Mode) -> Vec<Outcome> {
        trials
            .chunks(BATCH)
            .flat_map(|batch| self.0.run(batch, Mode { fuel: FUEL, ..mode }))
            .collect()
    }

    fn renew(&mut self, watch: bool) {
        self.0.renew(watch);
    }

    fn add_mutants(&mut self) {
        self.0.add_mutants();
    }
}

/// A recorded call that can be a test.
pub struct Candidate {
    pub call: usize,
    pub subject: Name,
    pub reach: Reach,
    /// The earlier calls that it has, and might do without.
    pub optional: Vec<usize>,
    pub test: TestCase,
    pub differences: usize,
    /// The goals that it reaches, and whether the call itself is the first to.
    pub goals: Vec<(usize, bool)>,
}

pub struct Replayer<'a> {
    pub api: &'a Api,
    pub history: &'a History<'a>,
    /// By subject.
    pub restorers: BTreeMap<Name, &'a Restorer<'a>>,
    pub executor: &'a mut dyn Executor,
    /// The calls that were tried and gave no test, with the reason.
    pub failures: BTreeMap<usize, String>,
    pub repeated: FxHashSet<usize>,
}

impl<'a> Replayer<'a> {
    pub fn new(
        api: &'a Api,
        history: &'a History<'a>,
        restorers: BTreeMap<Name, &'a Restorer<'a>>,
        executor: &'a mut dyn Executor,
    ) -> Self {
        Self {
            api,
            history,
            restorers,
            executor,
            failures: BTreeMap::new(),
            repeated: FxHashSet::default(),
        }
    }

    /// The receiver's class, which may have inherited the method, or else the member's.
    pub fn subject_of(&self, call: &Call) -> Option<Name> {
        let class = call
            .receiver
            .as_ref()
            .and_then(Value::ty)
            .and_then(|ty| ty.class_name());
        class
            .into_iter()
            .chain([call.owner])
            .filter_map(|class| top_level(self.api, class))
            .find(|class| self.restorers.contains_key(class))
    }

    pub fn is_public(&self, call: &Call) -> bool {
        let mut classes = std::iter::successors(self.api.class(call.owner), |class| {
            self.api.class(class.outer()?)
        });
        call.member(self.api)
            .is_some_and(|member| member.visibility == Visibility::Public)
            && !call.owner.contains(".internal.")
            && classes.all(|class| class.visibility == Visibility::Public)
    }

    /// From the outside in, since a call that was repeated has repeated all inside it.
    pub fn replay_all(&mut self) -> Vec<Candidate> {
        let calls = self.history.calls;
        let mut by_depth = BTreeMap::<u32, Vec<usize>>::new();
        for (index, call) in calls.iter().enumerate() {
            by_depth.entry(call.depth).or_default().push(index);
        }
        let mut tried = FxHashMap::<(Name, Name, Name), usize>::default();
        let mut candidates = Vec::new();
        for mut targets in by_depth.into_values() {
            targets.retain(|index| {
                let call = &calls[*index];
                if self.subject_of(call).is_none() || self.is_no_test(*index) {
                    return false;
                }
                if !self
                    .history
                    .around(*index)
                    .any(|outer| self.repeated.contains(&outer))
                {
                    return true;
                }
                let count = tried
                    .entry((call.owner, call.name, call.descriptor))
                    .or_default();
                *count += 1;
                *count <= MOST_NESTED_TRIED && self.is_public(call)
            });
            for reach in Reach::ALL {
                let found = self.replay(&targets, reach);
                // More of its past may take a call to the new code that it ran, though the result
                // is the same.
                let is_settled = |found: &&Candidate| {
                    found.differences == 0
                        && !(calls[found.call].is_new && reach == Reach::Commands)
                };
                let settled: FxHashSet<usize> = found
                    .iter()
                    .filter(is_settled)
                    .map(|found| found.call)
                    .collect();
                targets.retain(|index| !settled.contains(index));
                self.repeated.extend(found.iter().map(|found| found.call));
                candidates.extend(found);
                if reach == Reach::Own {
                    let exact = candidates
                        .iter()
                        .filter(|found: &&Candidate| found.differences == 0);
                    let exact: FxHashSet<usize> = exact.map(|found| found.call).collect();
                    targets.retain(|index| !exact.contains(index));
                }
            }
        }
        self.failures
            .retain(|call, _| !self.repeated.contains(call));
        candidates
    }

    /// No test can call `super`. The compiler writes an enum's `values`, a hash code is no
    /// behaviour, and `main` is all.
    fn is_no_test(&self, index: usize) -> bool {
        let call = &self.history.calls[index];
        let receiver = |call: &Call| call.receiver.as_ref().and_then(Value::id);
        let is_to_super = self.history.callers[index]
            .map(|caller| &self.history.calls[caller])
            .is_some_and(|caller| {
                (caller.name, caller.descriptor, receiver(caller))
                    == (call.name, call.descriptor, receiver(call))
                    && caller.owner != call.owner
                    && call.receiver.is_some()
            });
        let member = call.member(self.api);
        is_to_super
            || member.is_some_and(|member| is_enum_plumbing(self.api, member))
            || call.name == "hashCode"
            || (call.name == "main" && call.descriptor == "([Ljava/lang/String;)V")
    }

    fn replay(&mut self, targets: &[usize], reach: Reach) -> Vec<Candidate> {
        let mut found = Vec::new();
        for batch in targets.chunks(BATCH) {
            let mut pending = batch.to_vec();
            while !pending.is_empty() {
                let attempts: Vec<_> = pending
                    .iter()
                    .map(|call| Attempt {
                        call: *call,
                        reach,
                        without: BTreeSet::new(),
                    })
                    .collect();
                let results = self.try_out(&attempts);
                for (call, result) in std::mem::take(&mut pending).into_iter().zip(results) {
                    match result {
                        Ok(candidate) => found.push(candidate),
                        Err(Failure::Earlier) => pending.push(call),
                        Err(Failure::Own(why)) => {
                            self.failures.entry(call).or_insert(why);
                        }
                    }
                }
            }
        }
        found
    }

    /// The candidate again, without some of its earlier calls.
    pub fn without(&mut self, candidate: &Candidate, calls: BTreeSet<usize>) -> Option<Candidate> {
        self.try_out(&[Attempt {
            call: candidate.call,
            reach: candidate.reach,
            without: calls,
        }])
        .pop()?
        .ok()
    }

    /// Runs them as one batch.
    fn try_out(&mut self, attempts: &[Attempt]) -> Vec<Result<Candidate, Failure>> {
        let prepared: Vec<_> = attempts.iter().map(|one| self.prepare(one)).collect();
        let sequences = prepared.iter().flatten().map(|one| &one.checked.sequence);
        let mut outcomes = run_all(self.executor, sequences, Mode::DETAILED).into_iter();
        let judge = |(attempt, prepared): (&Attempt, Result<Prepared, Failure>)| {
            let prepared = prepared?;
            self.judge(attempt, prepared, &outcomes.next().unwrap_or_default())
        };
        attempts.iter().zip(prepared).map(judge).collect()
    }

    fn prepare(&self, attempt: &Attempt) -> Result<Prepared, Failure> {
        let subject = self
            .subject_of(&self.history.calls[attempt.call])
            .expect("only calls with a subject are tried");
        let restorer = self.restorers[&subject];
        let rebuilt = restorer
            .rebuild(attempt.call, attempt.reach, &attempt.without)
            .map_err(Failure::Own)?;
        Ok(Prepared {
            subject,
            checked: Checked::new(&rebuilt, self.history.calls, &restorer.operations),
            rebuilt,
        })
    }

    fn judge(
        &self,
        attempt: &Attempt,
        prepared: Prepared,
        outcome: &Outcome,
    ) -> Result<Candidate, Failure> {
        let Prepared {
            subject,
            rebuilt,
            checked,
        } = prepared;
        let act = checked.act;
        self.check_endings(subject, &rebuilt, outcome, attempt.without.is_empty())?;
        let agreement = match checked.compare(outcome) {
            Some(found) if found.differences * MATCHES_PER_DIFFERENCE <= found.matches => found,
            _ if outcome.is_tainted(VARYING) => {
                return Err(Failure::Own(Rejection::NothingSteady.to_string()));
            }
            _ => return Err(Failure::Own(DIFFERS.into())),
        };
        let test = telling(agreement.test, outcome).ok_or(Failure::Own(SHOWS_NOTHING.into()))?;
        let reached = outcome.reached.iter().filter(|one| one.statement <= act);
        Ok(Candidate {
            call: attempt.call,
            subject,
            reach: attempt.reach,
            optional: rebuilt.optional,
            test,
            differences: agreement.differences,
            goals: reached
                .map(|one| (one.goal, one.statement == act))
                .collect(),
        })
    }

    fn check_endings(
        &self,
        subject: Name,
        rebuilt: &Rebuilt,
        outcome: &Outcome,
        learns: bool,
    ) -> Result<(), Failure> {
        let (target, act) = rebuilt.calls[rebuilt.calls.len() - 1];
        let at = outcome.returned().min(act);
        let recorded = if at == act {
            self.history.calls[target].threw
        } else {
            None
        };
        let why = match outcome.ending(at) {
            Ending::Returned(_) if recorded.is_none() => return Ok(()),
            Ending::Threw(thrown) if recorded == Some(thrown.class) => {
                if thrown.deliberate || thrown.class != "java.lang.NullPointerException" {
                    return Ok(());
                }
                "it throws a NullPointerException by accident, which is not worth pinning"
                    .to_owned()
            }
            Ending::Returned(_) | Ending::Skipped => DIFFERS.to_owned(),
            Ending::Threw(thrown) => format!(
                "repeated in a test, it throws {}",
                simple_name(&thrown.class)
            ),
            Ending::Stopped(hazard, _) => format!("it {}", hazard.describe()),
        };
        // Calls that only went wrong for want of their own past may still serve with more of it.
        let is_lasting = matches!(outcome.ending(at), Ending::Stopped(..))
            || outcome.is_tainted(Taint::ENVIRONMENT);
        let earlier = rebuilt
            .calls
            .iter()
            .find(|(_, statement)| *statement == at && at < act);
        match earlier {
            Some((call, _))
                if learns
                    && is_lasting
                    && self.restorers[&subject].rule_out(*call, why.clone()) =>
            {
                Err(Failure::Earlier)
            }
            _ if at < act => Err(Failure::Own(format!(
                "{} cannot set it up: {why}",
                label(&rebuilt.sequence, at)
            ))),
            _ => Err(Failure::Own(why)),
        }
    }
}

/// One way to repeat a call.
struct Attempt {
    call: usize,
    reach: Reach,
    /// The earlier calls to leave out.
    without: BTreeSet<usize>,
}

struct Prepared {
    subject: Name,
    rebuilt: Rebuilt,
    checked: Checked,
}

enum Failure {
    /// An earlier call has been ruled out, so another try may go better.
    Earlier,
    Own(String),
}

fn label(sequence: &Sequence, statement: usize) -> String {
    let member = sequence[statement].op.member();
    member.map_or("a test".into(), |member| {
        format!("{}#{member}", java::api::local_name(&member.owner))
    })
}

pub fn says_something(test: &TestCase) -> bool {
    test.assertions
        .iter()
        .any(|assertion| assertion.vars()[0] >= test.act)
}

/// The test with only the observers that it asserts. A method's result is at least asserted to be
/// there.
fn telling(mut test: TestCase, outcome: &Outcome) -> Option<TestCase> {
    if !says_something(&test)
        && outcome.object(test.act).is_some()
        && !test.sequence[test.act].op.is_constructor()
    {
        test.assertions
            .push(Assertion::Is(test.act, Expected::NotNull));
    }
    says_something(&test).then(|| test.without_unused_observers())
}
