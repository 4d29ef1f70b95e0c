//! Remembers which calls had to be stopped, so that they are reported and not tried again and
//! again.

use std::collections::BTreeMap;

use java::api::Member;
use model::exec::{Hazard, Outcome};
use model::sequence::{Arg, Literal, Op, Sequence};
use rustc_hash::FxHashMap;

use crate::inputs::{Builder, is_wait};

/// A call that has been stopped this often, and has never returned, is given up.
const STRIKES: u32 = 24;
/// A new JVM, a full heap or a wait costs as much as thousands of sequences.
const STRIKES_OF_COSTLY: u32 = 12;
/// A call that is often stopped and sometimes returns is tried in one of so many sequences.
const THROTTLE: u32 = 8;

/// "Often" is more than once for so many returns.
const RETURNS_PER_STRIKE: u32 = 25;
/// A costly stop counts 2, or 1 if a huge number may be to blame. At this count the call is given up.
const MOST_COSTLY: u32 = 4;
/// A call that usually takes more is tried less often, in proportion.
const CHEAP_FUEL: u32 = 6_000;
const MOST_WASTED_RETRIES: i32 = 6;

pub struct Incident {
    pub member: &'static Member,
    pub hazard: Hazard,
    pub detail: String,
    pub sequence: Sequence,
}

#[derive(Clone, Copy, Default)]
struct Record {
    strikes: u32,
    costly: u32,
    /// Times that something ran out after it was given a huge number.
    overfed: u32,
    /// Times that something ran out in a sequence that had this call, such as one that makes an
    /// endless iterator.
    involved: u32,
    /// What its recent calls have spent, on average.
    fuel: u32,
}

#[derive(Default)]
pub struct Hazards {
    records: Vec<Record>,
    /// By operation: how often more fuel was wasted on it, less how often it helped.
    wasted_fuel: FxHashMap<usize, i32>,
    incidents: BTreeMap<(String, Hazard), Incident>,
}

/// The incidents are reported in this order.
fn key(member: &Member, hazard: Hazard) -> (String, Hazard) {
    (format!("{}.{member}", member.owner), hazard)
}

fn has_huge_number(args: &[Arg]) -> bool {
    args.iter().filter_map(Arg::literal).any(Literal::is_huge)
}

impl Hazards {
    fn make_room(&mut self, sequence: &Sequence) {
        let highest = sequence.iter().map(|statement| statement.op.id).max();
        let count = self.records.len().max(highest.map_or(0, |id| id + 1));
        self.records.resize(count, Record::default());
    }

    pub fn note_fuel(&mut self, sequence: &Sequence, outcome: &Outcome) {
        self.make_room(sequence);
        for (statement, step) in sequence.iter().zip(&outcome.steps) {
            let average = &mut self.records[statement.op.id].fuel;
            *average = (7 * *average + step.fuel) / 8;
        }
    }

    /// `ran_out` is about fuel, memory, time or the stack.
    pub fn note_involvement(&mut self, sequence: &Sequence, index: usize, ran_out: bool) {
        self.make_room(sequence);
        for statement in &sequence[..=index] {
            self.records[statement.op.id].involved += u32::from(ran_out);
        }
    }

    pub fn note(&mut self, sequence: &Sequence, index: usize, hazard: Hazard, detail: &str) {
        // The test is at fault, and another will do better.
        if hazard == Hazard::GivenPath || is_wait(&sequence[index].op) {
            return;
        }
        self.note_involvement(sequence, index, hazard.is_exhaustion());
        let is_costly = hazard.is_costly(detail);
        let weight = if is_costly { STRIKES_OF_COSTLY } else { 1 };
        let overfed: Vec<usize> = (sequence[..=index].iter())
            .filter(|statement| hazard.is_exhaustion() && has_huge_number(&statement.args))
            .map(|statement| statement.op.id)
            .collect();
        for id in &overfed {
            self.records[*id].overfed += weight;
        }
        let record = &mut self.records[sequence[index].op.id];
        record.strikes += if overfed.is_empty() { weight } else { 0 };
        record.costly += u32::from(is_costly) * if overfed.is_empty() { 2 } else { 1 };
        // A mock that always says yes keeps a loop going.
        let is_own_fault =
            hazard.is_exhaustion() && sequence.iter().any(|statement| statement.op.is_mock());
        if !is_own_fault && let Some(member) = sequence[index].op.member() {
            let incident = || Incident {
                member,
                hazard,
                detail: detail.to_owned(),
                sequence: sequence.leading_to(index),
            };
            self.incidents
                .entry(key(member, hazard))
                .or_insert_with(incident);
        }
    }

    /// Takes a call that has returned with the global state set up that it had been refused for.
    pub fn forgive(&mut self, op: &Op) {
        let Some((member, record)) = op
            .member()
            .zip(self.records.get_mut(op.id))
            .filter(|(_, record)| record.strikes > 0)
        else {
            return;
        };
        for hazard in [Hazard::GlobalState, Hazard::StaticState] {
            if self.incidents.remove(&key(member, hazard)).is_some() {
                record.strikes = 0;
            }
        }
    }

    pub fn deserves_more_fuel(&self, op: usize, sequence: &Sequence) -> bool {
        self.wasted_fuel
            .get(&op)
            .is_none_or(|wasted| *wasted < MOST_WASTED_RETRIES)
            && !sequence
                .iter()
                .any(|statement| has_huge_number(&statement.args))
    }

    pub fn note_more_fuel(&mut self, op: usize, has_helped: bool) {
        *self.wasted_fuel.entry(op).or_default() += if has_helped { -1 } else { 1 };
    }

    pub fn admits(&self, sequence: &Sequence, builder: &mut Builder) -> bool {
        sequence.iter().all(|statement| {
            let Some(record) = self.records.get(statement.op.id) else {
                return true;
            };
            let returned = builder.record(&statement.op).returned;
            let is_banned =
                record.costly >= MOST_COSTLY || (record.strikes >= STRIKES && returned == 0);
            let trouble = record.strikes.max(record.involved);
            let is_throttled = trouble >= STRIKES && RETURNS_PER_STRIKE * trouble > returned;
            let is_overfed =
                record.overfed >= STRIKES_OF_COSTLY && has_huge_number(&statement.args);
            let is_affordable =
                record.fuel <= CHEAP_FUEL || builder.rng.u32(..record.fuel) < CHEAP_FUEL;
            !is_banned
                && !is_overfed
                && is_affordable
                && (!is_throttled || builder.rng.u32(..THROTTLE) == 0)
        })
    }

    pub fn into_incidents(self) -> Vec<Incident> {
        self.incidents.into_values().collect()
    }
}
