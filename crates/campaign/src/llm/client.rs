//! Gets answers for all jobs of a run: from the cache, or else on a thread of their own, within the
//! budget.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use base::error::{Error, Result};

use super::budget::{self, Budget, Cost};
use super::cache::{Asked, Cache, Entry};
use super::server::{Fault, FaultKind, Server};
use super::{Answer, Endpoint, Key, Message};

const MOST_TRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 3600);
/// A server is given up after this many failed questions in a row. Silence counts twice.
const STRIKES: u32 = 6;
/// The check at the start holds up the whole run, and a refusal comes quickly.
const LONGEST_CHECK: Duration = Duration::from_secs(3);
const MOST_MODELS_LISTED: usize = 8;

pub struct Options {
    pub endpoint: Endpoint,
    pub model: Option<String>,
    pub key: Option<Key>,
    pub requests: u64,
    pub tokens: u64,
    pub answer_tokens: u64,
    pub timeout: Duration,
    pub cache: PathBuf,
}

#[derive(Clone)]
pub struct Client(Arc<Shared>);

struct Shared {
    server: Server,
    budget: Budget,
    cache: Cache,
    answer_tokens: u64,
    timeout: Duration,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    has_answered: bool,
    strikes: u32,
    /// The server has asked to be left alone until then.
    not_before: Option<Instant>,
    /// How long the last answer took.
    delay: Duration,
    warned: BTreeSet<String>,
    unsaid: Vec<String>,
}

pub enum Reply {
    Fresh(Answer),
    Cached(Answer),
    /// With the reason.
    Missing(String),
}

/// A question that is out. Once it is dropped, it is not tried again.
pub struct Pending {
    replies: Receiver<Result<Reply>>,
    cost: Arc<Mutex<Cost>>,
    since: Instant,
}

impl Pending {
    /// `None` if there is no reply yet. It is an error if the key, the model or the address has
    /// proved wrong.
    pub fn wait(&self, longest: Duration) -> Result<Option<Reply>> {
        match self.replies.recv_timeout(longest) {
            Ok(reply) => reply.map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                Ok(Some(Reply::Missing("the request has failed".into())))
            }
        }
    }

    /// What has been sent for it so far.
    pub fn cost(&self) -> Cost {
        *self.cost.lock().expect("no holder panics")
    }
}

impl Client {
    /// Fails if the server refuses the key, the model or the address. One that is down leaves the
    /// cache to answer.
    pub fn connect(options: Options) -> Result<Self> {
        let shared = Shared {
            server: Server::new(options.endpoint, options.model, options.key)?,
            budget: Budget::new(Cost {
                requests: options.requests,
                tokens: options.tokens,
            }),
            cache: Cache {
                folder: options.cache,
            },
            answer_tokens: options.answer_tokens,
            timeout: options.timeout,
            state: Mutex::default(),
        };
        if options.requests > 0 {
            shared.check()?;
        }
        Ok(Self(Arc::new(shared)))
    }

    /// What has to be the same in all shards of a run.
    pub fn model(&self) -> &str {
        self.0.server.model.as_deref().unwrap_or("the server's own")
    }

    /// Returns at once. An answer that is not expected `within` that time is not worth sending for.
    pub fn ask(&self, messages: &[Message], within: Option<Duration>) -> Pending {
        let Shared {
            server,
            answer_tokens,
            ..
        } = &*self.0;
        let redacted =
            |message: &Message| Message::new(&message.role, server.redact(&message.content));
        let asked = Asked {
            server: server.endpoint.to_string(),
            model: server.model.clone(),
            max_tokens: *answer_tokens,
            messages: messages.iter().map(redacted).collect(),
        };
        let (sender, replies) = mpsc::channel();
        let pending = Pending {
            replies,
            cost: Arc::default(),
            since: Instant::now(),
        };
        if let Some(entry) = self.0.cache.get(&asked) {
            self.0.budget.charge(Cost {
                requests: entry.requests,
                tokens: entry.tokens,
            });
            let _ = sender.send(Ok(Reply::Cached(entry.answer)));
        } else if within.is_some_and(|within| within <= self.0.state().delay) {
            let _ = sender.send(Ok(Reply::Missing("too little time is left".into())));
        } else {
            let (shared, cost) = (self.0.clone(), pending.cost.clone());
            std::thread::spawn(move || {
                // The search may have stopped waiting.
                let _ = sender.send(shared.fetch(asked, &cost));
            });
        }
        pending
    }

    /// Gives up waiting. If the answer comes before the run ends, it is still cached.
    pub fn abandon(&self, pending: Pending) {
        let mut state = self.0.state();
        state.delay = state.delay.max(pending.since.elapsed());
        state.warn("a class's time was up before the model had answered (see --time-limit)".into());
    }

    /// The warnings since the last call. None comes twice.
    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.0.state().unsaid)
    }
}

impl State {
    fn warn(&mut self, warning: String) {
        if self.warned.insert(warning.clone()) {
            self.unsaid.push(warning);
        }
    }

    fn pause(&mut self, pause: Duration) {
        self.not_before = self
            .not_before
            .max(Some(Instant::now() + pause.min(LONGEST_PAUSE)));
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }

    fn describe(&self, fault: &Fault) -> String {
        format!(
            "the model server at {} {}",
            self.server.endpoint, fault.text
        )
    }

    /// The list of models costs nothing. It can only confirm, though: some servers take names that
    /// they do not list, and some keys may not list. A completion of one token then decides.
    fn check(&self) -> Result<()> {
        let timeout = self.timeout.min(LONGEST_CHECK);
        let models = match self.server.models(timeout) {
            Ok(models)
                if self
                    .server
                    .model
                    .as_ref()
                    .is_some_and(|model| models.contains(model)) =>
            {
                return Ok(());
            }
            Err(fault) if fault.kind == FaultKind::TimedOut => return Ok(()),
            Err(fault) if fault.kind == FaultKind::Unreachable => {
                let mut state = self.state();
                state.strikes = STRIKES;
                state.warn(format!(
                    "{}; only cached hints are used",
                    self.describe(&fault)
                ));
                return Ok(());
            }
            listed => listed.unwrap_or_default(),
        };
        let greeting = [Message::new("user", "Hello".into())];
        if !self.budget.reserve(budget::tokens_of(&greeting) + 1) {
            return Ok(());
        }
        match self.server.complete(&greeting, 1, timeout) {
            Ok(_) => self.state().has_answered = true,
            Err(fault) if matches!(fault.kind, FaultKind::Key | FaultKind::Model) => {
                let offer = match &models[..models.len().min(MOST_MODELS_LISTED)] {
                    some @ [_, ..] if fault.kind == FaultKind::Model => {
                        format!("; it offers {}", some.join(", "))
                    }
                    _ => String::new(),
                };
                return Err(Error::Input(self.describe(&fault) + &offer));
            }
            Err(Fault {
                kind: FaultKind::Passing(Some(pause)),
                ..
            }) => self.state().pause(pause),
            Err(_) => {}
        }
        Ok(())
    }

    fn fetch(&self, asked: Asked, cost: &Arc<Mutex<Cost>>) -> Result<Reply> {
        let question_tokens = budget::tokens_of(&asked.messages);
        let reserved = question_tokens.saturating_add(asked.max_tokens);
        let mut tries = 0;
        loop {
            if let Err(reason) = self.take_turn(reserved, || Arc::strong_count(cost) > 1) {
                return Ok(Reply::Missing(reason));
            }
            tries += 1;
            cost.lock().expect("no holder panics").requests += 1;
            let start = Instant::now();
            let result = self
                .server
                .complete(&asked.messages, asked.max_tokens, self.timeout);
            let used = match &result {
                Ok((answer, counted)) => {
                    counted.unwrap_or(question_tokens + budget::tokens_in(&answer.text))
                }
                Err(Fault {
                    kind: FaultKind::TimedOut | FaultKind::Garbled,
                    ..
                }) => reserved,
                Err(_) => 0,
            };
            self.budget.settle(reserved, used);
            let spent = {
                let mut cost = cost.lock().expect("no holder panics");
                cost.tokens = cost.tokens.saturating_add(used);
                *cost
            };
            let fault = match result {
                Ok((answer, _)) => {
                    let entry = Entry::new(asked, answer, spent.requests, spent.tokens);
                    self.note_answer(&entry, start.elapsed());
                    return Ok(Reply::Fresh(entry.answer));
                }
                Err(fault) => fault,
            };
            if !self.note_fault(&fault, tries)? {
                return Ok(Reply::Missing(format!("the server {}", fault.text)));
            }
        }
    }

    /// Waits as long as the server has asked, and reserves a request. Else it tells why none may be
    /// sent.
    fn take_turn(
        &self,
        tokens: u64,
        is_wanted: impl Fn() -> bool,
    ) -> std::result::Result<(), String> {
        let pause = self
            .state()
            .not_before
            .map(|end| end.saturating_duration_since(Instant::now()))
            .unwrap_or_default();
        if self.state().strikes >= STRIKES {
            return Err("the server has been given up".into());
        }
        let refusal = if pause > self.timeout {
            "the model server asks for a longer pause than --llm-timeout; no hints are sent for \
             until it is over"
                .into()
        } else {
            std::thread::sleep(pause);
            if !is_wanted() {
                return Err("the search has ended".into());
            }
            if self.budget.reserve(tokens) {
                return Ok(());
            }
            let Cost { requests, tokens } = self.budget.limit;
            format!(
                "the budget for hints (--llm-requests {requests}, --llm-tokens {tokens}) allows \
                 no further request"
            )
        };
        self.state().warn(refusal.clone());
        Err(refusal)
    }

    fn note_answer(&self, entry: &Entry, delay: Duration) {
        let stored = self.cache.put(entry);
        let mut state = self.state();
        (state.has_answered, state.strikes, state.delay) = (true, 0, delay);
        if let Err(error) = stored {
            state.warn(format!(
                "cannot cache hints in {}: {}",
                self.cache.folder.display(),
                error.kind()
            ));
        }
        if entry.answer.is_cut_off {
            state.warn(format!(
                "an answer of the model was cut off at --llm-answer-tokens {}",
                self.answer_tokens
            ));
        }
    }

    /// Returns whether to try again.
    fn note_fault(&self, fault: &Fault, tries: u32) -> Result<bool> {
        let mut state = self.state();
        let usual_pause = FIRST_PAUSE * 2u32.pow(tries - 1);
        match fault.kind {
            // A key that expires in the middle of a run must not cost the work so far.
            FaultKind::Key | FaultKind::Model if !state.has_answered => {
                return Err(Error::Input(self.describe(fault)));
            }
            FaultKind::Passing(pause) => state.pause(pause.unwrap_or(usual_pause)),
            FaultKind::Garbled => state.pause(usual_pause),
            _ => {}
        }
        if matches!(fault.kind, FaultKind::Passing(_) | FaultKind::Garbled) && tries < MOST_TRIES {
            return Ok(true);
        }
        state.strikes += match fault.kind {
            FaultKind::Key | FaultKind::Model => STRIKES,
            FaultKind::TimedOut | FaultKind::Unreachable => 2,
            _ => 1,
        };
        state.warn(self.describe(fault));
        if state.strikes >= STRIKES {
            state.warn("the model server is given up; only cached hints are used".into());
        }
        Ok(false)
    }
}
