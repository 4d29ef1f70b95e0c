//! Runs one subject's sequences on a worker, and replaces the worker when it dies.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use base::error::{Error, Result};
use java::api::Name;
use model::exec::{Ending, Executor, Goal, Hazard, Mode, Outcome, Privacy, Step, Trial};
use model::sequence::Operation;

use super::deadline::Overrun;
use super::wire::{Reader, Request, Writer, garbled};
use super::worker::{Death, DeathKind};
use super::{Launcher, Surroundings, Worker};

/// The harness's watchdog acts before this, if it can run.
const PATIENCE: Duration = Duration::from_secs(30);

const OPTIONS: &[&str] = &[
    // Small, so that a runaway allocation fails soon. Fixed, so that memory does not creep up.
    "-Xms192m",
    "-Xmx192m",
    "-Xmn24m",
    "-XX:MaxDirectMemorySize=64m",
    // Each subject loads its classes many times, which would else set off full collections.
    "-XX:MetaspaceSize=96m",
    // Up to Java 17, reflection makes a class for each member after so many calls.
    "-Dsun.reflect.inflationThreshold=400",
    "-XX:MaxJavaStackTraceDepth=64",
    // Parallel streams then run on the calling thread.
    "-Djava.util.concurrent.ForkJoinPool.common.parallelism=0",
    "-Dfile.encoding=UTF-8",
];

/// A worker that has seen this many subjects is retired, with whatever they have leaked.
const MOST_SUBJECTS: usize = 40;
/// Each new class loader runs the static initialisers again, and so adds their threads to those
/// that are there.
const MOST_BACKGROUND_THREADS: u32 = 3;

/// A subject is given up when it has filled the heaps of so many workers in a row.
const MOST_HEAPS_FILLED_BY_THREADS: u32 = 2;
const MOST_HEAPS_FILLED: u32 = 6;
/// A worker that has answered for so long was worth its start, and breaks the row.
const USEFUL_LIFE: Duration = Duration::from_secs(5);

/// After an interruption, most of the time is left for verifying.
const PARTS_OF_GRACE: u32 = 3;

type Reply = std::result::Result<Vec<Outcome>, Death>;

/// Tells of an executor's failure while the executor is lent to a search.
#[derive(Clone, Default)]
pub struct Health(Arc<AtomicBool>);

impl Health {
    pub fn has_failed(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

pub struct JvmExecutor<'a> {
    launcher: &'a Launcher,
    class_path: Vec<PathBuf>,
    worker: Option<Worker>,
    subjects: usize,
    subject: SubjectState,
    goals: Vec<Goal>,
    /// Whether the worker has turned to the subject.
    is_open: bool,
    /// When it did.
    opened: Instant,
    known: Known,
}

/// What lasts for one subject, through all its workers.
#[derive(Default)]
struct SubjectState {
    probed: Vec<Name>,
    beyond: Vec<Name>,
    has_mutants: bool,
    watches_static_state: bool,
    privacy: Privacy,
    failure: Option<Error>,
    health: Health,
    heaps_filled: u32,
    has_threads: bool,
    has_given_up: bool,
}

/// What has crossed the wire once, and goes by a number from then on.
#[derive(Default)]
struct Known {
    names: Vec<Name>,
    /// The harness's number for each operation that it knows, by the operation's id.
    numbers: Vec<Option<u32>>,
    defined: u32,
}

impl Known {
    /// Writes the operation's definition if the harness does not have it yet.
    fn number_of(&mut self, op: &Operation, definitions: &mut Writer) -> u32 {
        if self.numbers.len() <= op.id {
            self.numbers.resize(op.id + 1, None);
        }
        if let Some(number) = self.numbers[op.id] {
            return number;
        }
        definitions.operation(op);
        let number = self.defined;
        self.numbers[op.id] = Some(number);
        self.defined += 1;
        number
    }

    fn run_request(&mut self, trials: &[Trial], mode: Mode) -> Vec<u8> {
        let mut definitions = Writer(Vec::new());
        let mut body = Writer(Vec::with_capacity(128 * trials.len()));
        let defined_before = self.defined;
        for trial in trials {
            body.u32(trial.variation.0);
            body.u8(trial.sequence.len() as u8);
            for statement in trial.sequence.iter() {
                body.u32(self.number_of(&statement.op, &mut definitions));
                body.u8(statement.may_throw);
                body.u8(statement.args.len() as u8);
                for arg in statement.args.iter() {
                    body.arg(arg);
                }
            }
        }
        let mut request = Writer::new(Request::Run);
        request.u32(self.defined - defined_before);
        request.0.extend(definitions.0);
        request.u8(mode.steers);
        request.u8(mode.listens);
        request.u8(mode.detailed);
        request.u64(mode.fuel);
        request.u32(mode.mutant.map_or(u32::MAX, |goal| goal as u32));
        request.u32(trials.len() as u32);
        request.0.extend(body.0);
        request.0
    }
}

impl<'a> JvmExecutor<'a> {
    pub fn start(launcher: &'a Launcher, class_path: Vec<PathBuf>) -> Result<Self> {
        Ok(Self {
            launcher,
            class_path,
            worker: Some(Self::new_worker(launcher)?),
            subjects: 0,
            subject: SubjectState::default(),
            goals: Vec::new(),
            is_open: false,
            opened: Instant::now(),
            known: Known::default(),
        })
    }

    fn new_worker(launcher: &Launcher) -> Result<Worker> {
        Worker::start_with_grace(
            launcher,
            OPTIONS,
            Surroundings::InMemory,
            launcher.grace / PARTS_OF_GRACE,
        )
    }

    /// Turns to a subject, whose goals are in the `probed` classes.
    pub fn open(&mut self, probed: Vec<Name>) -> Result<()> {
        self.open_with(probed, Vec::new())
    }

    /// The classes `beyond` have goals too, which count only within calls of the probed ones. They
    /// get no mutants, and their static state is not watched.
    pub fn open_with(&mut self, probed: Vec<Name>, beyond: Vec<Name>) -> Result<()> {
        self.subjects += 1;
        if self.subjects.is_multiple_of(MOST_SUBJECTS) || self.background_threads() > 0 {
            self.worker = None;
        }
        self.subject = SubjectState {
            probed,
            beyond,
            ..SubjectState::default()
        };
        self.is_open = false;
        self.ready()?;
        Ok(())
    }

    /// Fails if a worker could not be replaced, or the subject was given up. All sequences since
    /// then were skipped.
    pub fn check(&mut self) -> Result<()> {
        self.subject.failure.take().map_or(Ok(()), Err)
    }

    /// For the subject that is open.
    pub fn health(&self) -> Health {
        self.subject.health.clone()
    }

    /// Whether the failure was the subject's own doing.
    pub fn has_given_up(&self) -> bool {
        self.subject.has_given_up
    }

    /// Whether the subject has started threads, as a static initialiser may.
    pub fn has_threads(&self) -> bool {
        self.subject.has_threads
    }

    fn background_threads(&self) -> u32 {
        self.worker
            .as_ref()
            .map_or(0, |worker| worker.progress().background_threads())
    }

    fn fail(&mut self, failure: Error) {
        self.subject.failure = Some(failure);
        self.subject.health.0.store(true, Ordering::Relaxed);
    }

    fn ready(&mut self) -> Result<&mut Worker> {
        let mut worker = self
            .worker
            .take()
            .map_or_else(|| Self::new_worker(self.launcher), Ok)?;
        if !self.is_open {
            let failed =
                |death: Death| Error::Failure(format!("the JVM did not start: {}", death.cause));
            let mut request = Writer::new(Request::Open);
            request.paths(&self.class_path);
            request.u8(self.subject.has_mutants);
            request.texts(&self.subject.probed);
            request.texts(&self.subject.beyond);
            let reply = worker.ask(&request.0, PATIENCE).map_err(failed)?;
            self.known = Known::default();
            let goals = Reader::new(&reply, &mut self.known.names).list(Reader::goal);
            self.goals = goals.ok_or_else(garbled)?;
            if self.subject.watches_static_state {
                worker.ask(&renewal(true), PATIENCE).map_err(failed)?;
            }
            self.is_open = true;
            self.opened = Instant::now();
        }
        Ok(self.worker.insert(worker))
    }

    /// The next sequence starts another.
    pub fn discard_worker(&mut self) {
        self.worker = None;
        self.is_open = false;
    }

    fn attempt(&mut self, trials: &[Trial], mode: Mode) -> Result<Reply> {
        // A new worker knows no operation, so it has to be there before the request is written.
        self.ready()?;
        let request = self.known.run_request(trials, mode);
        Ok(self.ready()?.ask(&request, PATIENCE).and_then(|reply| {
            let mut reader = Reader::new(&reply, &mut self.known.names);
            let outcomes: Option<Vec<Outcome>> = trials
                .iter()
                .map(|_| reader.outcome().map(without_strays))
                .collect();
            outcomes.ok_or_else(|| Death {
                at: None,
                kind: DeathKind::Crash,
                cause: "a garbled reply".into(),
            })
        }))
    }

    /// Takes how long the worker had answered before the request that found its heap full.
    fn note_full_heap(&mut self, life: Duration, has_threads: bool) -> Result<()> {
        self.discard_worker();
        self.subject.heaps_filled = if life > USEFUL_LIFE {
            1
        } else {
            self.subject.heaps_filled + 1
        };
        let (most, habit) = if has_threads {
            (MOST_HEAPS_FILLED_BY_THREADS, "starts threads, and fills")
        } else {
            (MOST_HEAPS_FILLED, "fills")
        };
        self.subject.has_given_up = self.subject.heaps_filled >= most;
        if self.subject.has_given_up {
            return Err(Error::Failure(format!(
                "it {habit} the heap of one JVM after another"
            )));
        }
        Ok(())
    }

    /// Runs a batch, and replaces a worker whose heap is full. If the subject has threads then, any
    /// call may have failed for a thread's fault, so none is blamed and the batch runs again.
    fn attempt_with_room(&mut self, trials: &[Trial], mode: Mode) -> Result<Reply> {
        loop {
            self.ready()?;
            let life = self.opened.elapsed();
            let reply = self.attempt(trials, mode)?;
            let has_threads = self.background_threads() > 0;
            self.subject.has_threads |= has_threads;
            let death = reply.as_ref().err().map(|death| death.kind);
            let died_of_full_heap = death == Some(DeathKind::Overrun(Overrun::FullHeap));
            let is_heap_full = died_of_full_heap
                || (has_threads && death == Some(DeathKind::HarnessFailed))
                || self
                    .worker
                    .as_ref()
                    .is_some_and(|worker| worker.progress().has_full_heap());
            if is_heap_full && has_threads {
                self.note_full_heap(life, true)?;
                continue;
            }
            if died_of_full_heap {
                self.note_full_heap(life, false)?;
            } else if is_heap_full {
                // A call has filled a static field. The search soon gives that call up.
                self.discard_worker();
            }
            return Ok(reply);
        }
    }

    /// A death costs the batch's results, so the batch is run again without the sequence that
    /// caused it.
    fn run_surviving(&mut self, trials: &[Trial], mode: Mode) -> Result<Vec<Outcome>> {
        let mut outcomes = vec![Outcome::default(); trials.len()];
        let mut pending: Vec<usize> = (0..trials.len()).collect();
        let mut unexplained = 0;
        while !pending.is_empty() {
            let batch: Vec<Trial> = pending.iter().map(|index| trials[*index]).collect();
            let death = match self.attempt_with_room(&batch, mode)? {
                Ok(done) => {
                    for (index, outcome) in pending.into_iter().zip(done) {
                        outcomes[index] = outcome;
                    }
                    break;
                }
                Err(death) => death,
            };
            self.discard_worker();
            let is_in_batch = |(item, statement): &(usize, usize)| {
                batch
                    .get(*item)
                    .is_some_and(|trial| *statement < trial.sequence.len())
            };
            let Some((item, statement)) = death.at.filter(is_in_batch) else {
                unexplained += 1;
                if unexplained > 1 {
                    return Err(Error::Failure(format!(
                        "the JVM failed outside any call: {}",
                        death.cause
                    )));
                }
                continue;
            };
            let mut steps = vec![Step::from(Ending::Skipped); statement];
            steps.push(match death.kind {
                DeathKind::Overrun(_) => Ending::Stopped(Hazard::Timeout, String::new()).into(),
                DeathKind::Crash | DeathKind::HarnessFailed => {
                    Ending::Stopped(Hazard::Crash, death.cause).into()
                }
            });
            outcomes[pending.remove(item)].steps = steps;
            // Each further death would cost a new JVM, so the other uses of that call are skipped.
            let culprit = batch[item].sequence[statement].op.id;
            pending.retain(|index| {
                trials[*index]
                    .sequence
                    .iter()
                    .all(|statement| statement.op.id != culprit)
            });
        }
        Ok(outcomes)
    }
}

/// A thread of the subject may reach goals between statements, and under the number of one that
/// never ran.
fn without_strays(mut outcome: Outcome) -> Outcome {
    outcome
        .reached
        .retain(|reached| reached.statement < outcome.steps.len());
    outcome
        .near_misses
        .retain(|miss| miss.at.statement < outcome.steps.len());
    outcome
        .wishes
        .retain(|wish| wish.statement < outcome.steps.len());
    outcome
}

fn renewal(watch: bool) -> Vec<u8> {
    let mut request = Writer::new(Request::Renew);
    request.u8(watch);
    request.0
}

impl Executor for JvmExecutor<'_> {
    fn goals(&self) -> &[Goal] {
        &self.goals
    }

    fn run(&mut self, trials: &[Trial], mode: Mode) -> Vec<Outcome> {
        let mut privacy = std::mem::take(&mut self.subject.privacy);
        let outcomes = privacy.run(trials, mode, |trials, mode| {
            let outcomes = match self.subject.failure.take() {
                Some(failure) => Err(failure),
                None => self.run_surviving(trials, mode),
            };
            outcomes.unwrap_or_else(|failure| {
                self.fail(failure);
                vec![Outcome::default(); trials.len()]
            })
        });
        self.subject.privacy = privacy;
        outcomes
    }

    fn add_mutants(&mut self) {
        self.subject.has_mutants = true;
        self.subject.beyond.clear();
        self.subject.privacy = Privacy::default();
        self.is_open = false;
        if let Err(failure) = self.ready() {
            self.fail(failure);
        }
    }

    fn renew(&mut self, watch: bool) {
        self.subject.watches_static_state = watch;
        if self.background_threads() > MOST_BACKGROUND_THREADS {
            self.discard_worker();
        }
        if let Some(worker) = &mut self.worker
            && worker.ask(&renewal(watch), PATIENCE).is_err()
        {
            self.discard_worker();
        }
    }
}
