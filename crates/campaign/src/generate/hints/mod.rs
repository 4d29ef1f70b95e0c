//! Asks a language model for a test when one subject's search stalls, after CodaMOSA.
//!
//! Without a time limit, a reply is taken in a fixed number of attempts after its question, however
//! soon it has come, and a missing answer counts the same whatever its cause. So the seed and the
//! answers decide the run.

mod intake;
mod question;

use std::time::Duration;

use base::error::Result;
use engine::search::Search;
use java::api::Name;
use project::report::{HintNote, Hints, OpenedBranch};
use project::rule_sources::SearchClock;
use tracing::warn;

use self::intake::Intake;
use self::question::{Questions, Topic};
use super::module_search::ModuleSearch;
use crate::llm::{self, Answer, Client, Message, Pending, Reply};
use crate::schedule::Allowance;

/// The attempts without a gain that make a stall. Each hint in a row that does not help doubles
/// them.
const STALL: u64 = 4_000;
/// A search with few sequences stalls after this part of them.
const STALLS_PER_SEARCH: u64 = 16;
const MOST_MISSES: u32 = 6;
/// How often a wait looks for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(50);

pub struct Hinter<'a> {
    client: &'a Client,
    module_search: &'a ModuleSearch<'a>,
    allowance: &'a Allowance<'a>,
    questions: Questions<'a>,
    stall: u64,
    /// The attempts so far when the last hint was done with.
    last_hint: u64,
    misses: u32,
    out: Option<Request>,
    /// The subject's branches that were open at the last look.
    open: Vec<usize>,
    report: Hints,
}

struct Request {
    topic: Topic,
    messages: Vec<Message>,
    is_follow_up: bool,
    pending: Pending,
    /// The attempts at which the reply is taken in, if there is no time limit.
    due: u64,
}

/// Marks the statements of the hint at this place in the log, and so all that the search makes of
/// them.
fn author_of(number: usize) -> Name {
    format!("hint#{number}").as_str().into()
}

impl<'a> Hinter<'a> {
    pub fn new(
        client: &'a Client,
        module_search: &'a ModuleSearch<'a>,
        allowance: &'a Allowance<'a>,
        search: &Search,
    ) -> Self {
        let sequences = module_search.settings.sequences;
        Self {
            client,
            module_search,
            allowance,
            questions: Questions::new(module_search),
            stall: sequences.map_or(STALL, |most| STALL.min(most / STALLS_PER_SEARCH).max(1)),
            last_hint: 0,
            misses: 0,
            out: None,
            open: search.archive.own_branches().collect(),
            report: Hints::default(),
        }
    }

    /// Stands in for [`Allowance::grant`]. It asks and takes in what is due, and waits for a
    /// request that is out before it ends the search.
    pub fn grant(&mut self, search: &mut Search, clock: &SearchClock) -> Result<Option<u64>> {
        loop {
            self.credit_mutations(search);
            for warning in self.client.take_warnings() {
                warn!("{warning}");
            }
            let most =
                self.allowance
                    .grant(&search.tally, search.targets.all.len(), clock.elapsed());
            let Some(request) = self.out.take() else {
                if self.has_stalled(search, most.is_none())
                    && self.has_room(search, clock)
                    && self.ask(search, clock)
                {
                    continue;
                }
                return Ok(most);
            };
            let patience = match (self.allowance.longest_wait(clock.elapsed()), most) {
                (None, Some(_)) if search.tally.effort < request.due => None,
                (None, _) => Some(Duration::MAX),
                (Some(_), Some(_)) => Some(Duration::ZERO),
                (Some(left), None) => Some(left),
            };
            let reply = match patience {
                Some(patience) => self.wait(&request.pending, patience)?,
                None => None,
            };
            match reply {
                Some(reply) => self.conclude(request, reply, search, clock),
                None if most.is_some() => {
                    self.out = Some(request);
                    return Ok(most);
                }
                None => {
                    self.record(
                        &request,
                        &Reply::Missing("the search ended before the answer came".into()),
                    );
                    if !self.allowance.is_interrupted() {
                        self.client.abandon(request.pending);
                    }
                    self.misses = MOST_MISSES;
                }
            }
        }
    }

    pub fn into_report(self) -> Hints {
        self.report
    }

    fn has_stalled(&self, search: &Search, is_ending: bool) -> bool {
        let stall = search.tally.effort - search.tally.last_gain.max(self.last_hint);
        self.misses < MOST_MISSES
            && (stall >= self.stall << self.misses || (is_ending && self.misses == 0))
    }

    /// Whether the limits leave enough of the search to make use of an answer.
    fn has_room(&self, search: &Search, clock: &SearchClock) -> bool {
        let needed = search.tally.sequences + self.stall + intake::ROOM;
        !self.allowance.is_interrupted()
            && self
                .module_search
                .settings
                .sequences
                .is_none_or(|most| needed <= most)
            && self.allowance.share_left(clock.elapsed()) != Some(Duration::ZERO)
    }

    /// Returns whether there was anything to ask.
    fn ask(&mut self, search: &mut Search, clock: &SearchClock) -> bool {
        match self.questions.next(search) {
            Some((topic, messages)) => self.send(topic, messages, false, search, clock),
            None => {
                self.last_hint = search.tally.effort;
                self.misses += 1;
            }
        }
        self.out.is_some()
    }

    fn send(
        &mut self,
        topic: Topic,
        messages: Vec<Message>,
        is_follow_up: bool,
        search: &Search,
        clock: &SearchClock,
    ) {
        let pending = self
            .client
            .ask(&messages, self.allowance.longest_wait(clock.elapsed()));
        self.out = Some(Request {
            topic,
            messages,
            is_follow_up,
            pending,
            due: search.tally.effort + self.stall / 2,
        });
    }

    fn wait(&self, pending: &Pending, mut patience: Duration) -> Result<Option<Reply>> {
        loop {
            let reply = pending.wait(patience.min(GLANCE))?;
            patience = patience.saturating_sub(GLANCE);
            if reply.is_some() || patience.is_zero() || self.allowance.is_interrupted() {
                return Ok(reply);
            }
        }
    }

    fn conclude(
        &mut self,
        request: Request,
        reply: Reply,
        search: &mut Search,
        clock: &SearchClock,
    ) {
        self.record(&request, &reply);
        self.last_hint = search.tally.effort;
        self.misses += u32::from(!request.is_follow_up);
        let (Reply::Fresh(answer) | Reply::Cached(answer)) = reply else {
            return;
        };
        let problem = self.take_in(&request, &answer, search);
        let is_worth_it = !answer.lists_values()
            && !request.is_follow_up
            && request.topic.is_open(search)
            && self.has_room(search, clock);
        if is_worth_it && let Some(problem) = problem {
            self.send(
                request.topic,
                llm::follow_up(request.messages, &answer, &problem),
                true,
                search,
                clock,
            );
        }
    }

    /// A question that has neither been sent nor found in the cache was not asked.
    fn record(&mut self, request: &Request, reply: &Reply) {
        let cost = request.pending.cost();
        let problem = match reply {
            Reply::Missing(_) if cost.requests == 0 => return,
            Reply::Missing(reason) => Some(reason.clone()),
            Reply::Fresh(_) | Reply::Cached(_) => None,
        };
        let report = &mut self.report;
        report.asked += 1;
        report.cached += usize::from(matches!(reply, Reply::Cached(_)));
        report.requests += cost.requests;
        report.tokens = report.tokens.saturating_add(cost.tokens);
        let member = request.topic.label.clone();
        report.log.push(HintNote {
            member,
            follow_up: request.is_follow_up,
            problem,
            ..HintNote::default()
        });
    }

    /// Runs the answer that was recorded last. Returns what was wrong with it.
    fn take_in(
        &mut self,
        request: &Request,
        answer: &Answer,
        search: &mut Search,
    ) -> Option<String> {
        let number = self.report.log.len() - 1;
        let author = author_of(number);
        let entrances = request.topic.entrances(search);
        let intake = if answer.lists_values() {
            let has_run = intake::try_values(answer, author, &entrances, search);
            Intake {
                has_run,
                problem: (!has_run).then(|| "the answer holds no value".into()),
            }
        } else {
            let intake = intake::take_in(answer, author, self.module_search.module, search);
            if !intake.has_run {
                intake::try_values(answer, author, &entrances, search);
            }
            intake
        };
        for goal in self.newly_reached(search) {
            self.credit(number, goal, false, search);
        }
        let note = &mut self.report.log[number];
        note.usable = intake.has_run || !note.opened.is_empty();
        note.problem = intake.problem;
        self.report.usable += usize::from(note.usable);
        note.problem.clone()
    }

    fn newly_reached(&mut self, search: &Search) -> Vec<usize> {
        self.open
            .extract_if(.., |goal| search.archive.reaching(*goal).is_some())
            .collect()
    }

    fn credit_mutations(&mut self, search: &Search) {
        for goal in self.newly_reached(search) {
            let statements = search
                .archive
                .reaching(goal)
                .into_iter()
                .flat_map(|sequence| sequence.iter());
            let authors: Vec<Name> = statements
                .filter_map(|statement| Some(statement.author.as_ref()?.test))
                .collect();
            if let Some(number) =
                (0..self.report.log.len()).rfind(|number| authors.contains(&author_of(*number)))
            {
                self.credit(number, goal, true, search);
            }
        }
    }

    fn credit(&mut self, number: usize, goal: usize, by_mutation: bool, search: &Search) {
        let Some(goal) = search.archive.goal(goal) else {
            return;
        };
        let member = question::label(search.builder.catalog.api, goal);
        let line = (goal.line > 0).then_some(goal.line);
        let note = &mut self.report.log[number];
        note.opened.push(OpenedBranch {
            member,
            line,
            by_mutation,
        });
        if by_mutation && !note.usable {
            note.usable = true;
            self.report.usable += 1;
        }
        self.misses = 0;
    }
}
