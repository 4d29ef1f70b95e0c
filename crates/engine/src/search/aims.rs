//! Aims at each promise: calls its member with the values that promises break on, and changes what
//! it has copied or made a view of.

use std::rc::Rc;

use model::exec::Outcome;
use model::sequence::{Arg, Op, Sequence};
use rules::lexicon::names::decoder_of;
use rules::spec::Kind;

use super::archive::{Archive, Lead};
use super::echo;
use super::propose::Proposer;
use super::targets::Targets;
use crate::inputs::LONGEST_SEQUENCE;
use crate::oracle::{Rulebook, example_calls, is_testable};

/// Each member gets so many tries soon. From then on they share one attempt in twenty.
const FIRST_TRIES: u64 = 200;
const ATTEMPTS_PER_TRY: u64 = 20;
const MOST_LEADS: usize = 12;

#[derive(Default)]
pub struct Aims {
    aims: Vec<Aim>,
    /// The calls of the worked examples that have not been run yet.
    pub examples: Vec<Sequence>,
    tries: u64,
}

struct Aim {
    op: Op,
    /// It is for the changes after the call, which a copy or a view has to stand.
    is_about_later: bool,
    /// Sequences that end in a call which has returned, each with its trace.
    leads: Vec<(u32, Rc<Sequence>)>,
}

impl Aims {
    pub fn new(rules: &Rulebook, targets: &Targets) -> Self {
        let mut aims = Self::default();
        for target in &targets.all {
            let class = target.op.receiver_type().and_then(|ty| ty.class_name());
            let bound = rules.of_call(class.unwrap_or(target.member.owner), target.member);
            let promises = bound
                .iter()
                .filter(|it| it.is_promise && is_testable(&it.rule));
            let (examples, others): (Vec<_>, Vec<_>) =
                promises.partition(|it| it.rule.claim.kind() == Kind::Example);
            aims.examples.extend(
                examples
                    .iter()
                    .filter_map(|it| example_calls(rules, &it.rule)),
            );
            let is_about_later = others.iter().any(|it| {
                matches!(
                    it.rule.claim.kind(),
                    Kind::Copy | Kind::View | Kind::Unmodifiable
                )
            });
            let aim = |is_about_later| Aim {
                op: target.op.clone(),
                is_about_later,
                leads: Vec::new(),
            };
            let is_aim = !others.is_empty() || decoder_of(&target.member.name).is_some();
            aims.aims.extend(is_aim.then(|| aim(false)));
            aims.aims.extend(is_about_later.then(|| aim(true)));
        }
        aims
    }

    /// Whether it is owed tries, after so many attempts of the whole search.
    pub fn is_due(&self, attempts: u64) -> bool {
        let count = self.aims.len() as u64;
        count > 0 && self.tries < count * FIRST_TRIES + attempts / ATTEMPTS_PER_TRY
    }

    /// Takes in a run of which the last statement is to be checked.
    pub fn learn(&mut self, sequence: &Sequence, outcome: &Outcome, rng: &mut fastrand::Rng) {
        let last = sequence.last_index();
        if outcome.value(last).is_none() || sequence.has_null() {
            return;
        }
        let op = &sequence[last].op;
        let Some(aim) = self.aims.iter_mut().find(|aim| aim.op.id == op.id) else {
            return;
        };
        let trace = outcome.steps[last].trace;
        if aim.leads.iter().any(|(known, _)| *known == trace) && aim.leads.len() >= MOST_LEADS / 2 {
            return;
        }
        if aim.leads.len() == MOST_LEADS {
            aim.leads.swap_remove(rng.usize(..MOST_LEADS));
        }
        aim.leads.push((trace, Rc::new(sequence.leading_to(last))));
    }

    /// For each aim in turn.
    pub fn propose(&mut self, proposer: &mut Proposer, archive: &mut Archive) -> Option<Sequence> {
        let aim = self
            .aims
            .get((self.tries % self.aims.len().max(1) as u64) as usize)?;
        self.tries += 1;
        if aim.is_about_later {
            let known = archive.reaching_some_goal(&mut proposer.builder.rng)?;
            return before_change(proposer, &known.sequence, &aim.op);
        }
        let rng = &mut proposer.builder.rng;
        let (lead, choice) = (rng.choice(&aim.leads).map(|(_, lead)| lead), rng.u8(..100));
        let sequence = match (lead, choice) {
            (Some(lead), 0..10) => fed_back(lead).or_else(|| echo::echoed(lead, rng))?,
            (Some(lead), 10..30) => echo::echoed(lead, rng)?,
            (Some(lead), 30..60) => proposer.mutated(&Lead::of(lead))?,
            (Some(lead), 60..80) => with_other_state(proposer, lead)?,
            _ => {
                let mut fresh = Sequence::default();
                proposer.builder.call(&mut fresh, &aim.op, None)?;
                fresh
            }
        };
        (sequence.len() <= LONGEST_SEQUENCE).then_some(sequence)
    }
}

/// Gives the last call its own result, which holds the very signs that an encoder has to escape.
fn fed_back(lead: &Sequence) -> Option<Sequence> {
    let (mut sequence, last) = (lead.clone(), &lead[lead.last_index()]);
    let position = last
        .op
        .inputs
        .iter()
        .rposition(|ty| *ty == last.op.output)?;
    let mut args = last.args.clone();
    args[position] = Arg::Var(lead.last_index());
    sequence.add(&last.op, args);
    Some(sequence)
}

/// Takes a copy or a view just before the last call of a sequence that has reached a goal, so that
/// each way to change an object gets its turn. That call may then go to the new object.
fn before_change(proposer: &mut Proposer, known: &Sequence, op: &Op) -> Option<Sequence> {
    let (builder, last) = (&mut *proposer.builder, known.last_index());
    let catalog = builder.catalog;
    let source = if known[last].op.only_reads() {
        None
    } else {
        known[last].receiver()
    };
    let fits = |source: usize| {
        op.inputs
            .iter()
            .position(|ty| catalog.is_assignable(known[source].op.output, *ty))
    };
    let Some((source, position)) = source.and_then(|source| Some((source, fits(source)?))) else {
        return changed_afterwards(proposer, op);
    };
    let mut sequence = known.clone();
    let made = sequence.insert_at(last, |head| {
        let receiver = (position == 0 && op.has_receiver()).then_some(source);
        let made = builder.call(head, op, receiver)?;
        head[made].args[position] = Arg::Var(source);
        Some(made)
    })?;
    let last = sequence.last_index();
    if catalog.is_assignable(op.output, sequence[last].op.inputs[0]) && builder.rng.bool() {
        sequence[last].args[0] = Arg::Var(made);
    }
    Some(sequence.leading_to(last)).filter(|it| it.len() <= LONGEST_SEQUENCE)
}

/// A new call of `op`, and then a change of its result or of one of its inputs.
fn changed_afterwards(proposer: &mut Proposer, op: &Op) -> Option<Sequence> {
    let mut sequence = Sequence::default();
    let made = proposer.builder.call(&mut sequence, op, None)?;
    let objects: Vec<usize> = sequence[made].vars().chain([made]).collect();
    let object = proposer.builder.rng.choice(objects)?;
    change(proposer, &mut sequence, object)?;
    Some(sequence)
}

/// A few more calls on the receiver before the last, often with values that it has had already.
fn with_other_state(proposer: &mut Proposer, lead: &Sequence) -> Option<Sequence> {
    let mut sequence = lead.clone();
    let object = lead[lead.last_index()].args.iter().find_map(Arg::var)?;
    sequence.insert_at(lead.last_index(), |head| {
        for _ in 0..proposer.builder.rng.usize(1..4) {
            change(proposer, head, object);
        }
    });
    let rng = &mut proposer.builder.rng;
    if rng.bool()
        && let Some(echoed) = echo::echoed(&sequence, rng)
    {
        return Some(echoed);
    }
    Some(sequence)
}

fn change(proposer: &mut Proposer, sequence: &mut Sequence, var: usize) -> Option<usize> {
    let changers = proposer.builder.changers(&sequence[var].op);
    let op = proposer.builder.rng.choice(changers.iter())?;
    proposer.builder.call(sequence, op, Some(var))
}
