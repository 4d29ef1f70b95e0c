//! Looks for a way from the published API to a failure that was found in a library's internals.

use std::collections::VecDeque;

use java::api::{Member, Visibility};
use model::exec::{Executor, Mode, Thrown, Trial};
use model::sequence::{Arg, Literal, Op, Sequence};

use super::exceptions::site_of;
use super::rulebook::Rulebook;
use crate::cost::cost;
use crate::inputs::Builder;

const MOST_ENTRIES: usize = 8;
const MOST_CALLERS: usize = 300;
const ATTEMPTS: usize = 200;
/// The attempts at an entry go in batches, and stop when they have cost as much as so many cheap runs.
const BATCH: usize = 25;
const BUDGET: u32 = 250;
/// A text that fails as one field of a line may need so many fields around it.
const MOST_FIELDS: usize = 7;
const SEPARATORS: [char; 3] = [' ', ',', '\n'];

/// The published members from which the code can get to this one, the nearest first.
pub fn entries_to(rules: &Rulebook, member: &'static Member) -> Vec<&'static Member> {
    let mut seen = vec![member.key()];
    let mut waiting = VecDeque::from([member]);
    let mut entries = Vec::new();
    while let Some(callee) = waiting.pop_front()
        && entries.len() < MOST_ENTRIES
        && seen.len() < MOST_CALLERS
    {
        for caller in rules.catalog.api.callers_of(callee) {
            if seen.contains(&caller.key()) {
                continue;
            }
            seen.push(caller.key());
            let is_overload = (caller.owner, caller.name) == (member.owner, member.name);
            if !is_overload && is_entry(rules, caller) {
                entries.push(caller);
            } else {
                waiting.push_back(caller);
            }
        }
    }
    entries.truncate(MOST_ENTRIES);
    entries
}

fn is_entry(rules: &Rulebook, member: &Member) -> bool {
    let class = rules.catalog.api.class(member.owner);
    class.is_some_and(|class| {
        class.visibility.min(member.visibility) == Visibility::Public
            && rules.is_published(class, member)
            && !class.members.iter().any(|other| rules.is_part(other))
    })
}

/// Sequences that end in one of the entries, with the failing one's values, and fail in the same
/// place. The simplest comes first.
pub fn lifted(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    builder: &mut Builder,
    entries: &[&'static Member],
    failing: &Sequence,
    thrown: &Thrown,
) -> Vec<Sequence> {
    let values: Vec<&Literal> = failing.literals().map(|(.., literal)| literal).collect();
    let is_same = |other: &Thrown| other.class == thrown.class && site_of(other) == site_of(thrown);
    let mut hits = Vec::new();
    for op in entries
        .iter()
        .filter_map(|entry| rules.catalog.declared(entry, None, 0))
    {
        let mut spent = 0;
        for _ in 0..ATTEMPTS / BATCH {
            let candidates = attempts(builder, &op, &values);
            if candidates.is_empty() || spent > BUDGET {
                break;
            }
            let trials: Vec<Trial> = candidates.iter().map(Trial::plain).collect();
            let outcomes = executor.run(&trials, Mode::BRIEF);
            for (sequence, outcome) in candidates.into_iter().zip(outcomes) {
                spent += cost(&sequence, &outcome);
                if outcome.thrown(sequence.last_index()).is_some_and(is_same) {
                    hits.push(sequence);
                }
            }
        }
    }
    hits.sort_by_key(Sequence::complexity);
    hits
}

fn attempts(builder: &mut Builder, entry: &Op, values: &[&Literal]) -> Vec<Sequence> {
    let mut candidates = Vec::new();
    for attempt in 0..BATCH {
        let mut sequence = Sequence::default();
        if builder
            .plainly(|builder| builder.call(&mut sequence, entry, None))
            .is_some()
        {
            // The entry's own constants may lead there as well as the failing values do.
            if attempt % 2 == 0 {
                graft(&mut sequence, values, &mut builder.rng);
            }
            candidates.push(sequence);
        }
    }
    candidates
}

/// Puts the values where literals of their kinds stand: always in the last call, and now and then
/// in the set-up.
fn graft(sequence: &mut Sequence, values: &[&Literal], rng: &mut fastrand::Rng) {
    let last = sequence.last_index();
    for (index, statement) in sequence.iter_mut().enumerate() {
        for arg in &mut statement.args {
            let Arg::Literal(old) = arg else { continue };
            if index < last && rng.u8(..4) > 0 {
                continue;
            }
            let alike = values
                .iter()
                .filter(|value| value.static_type() == old.static_type());
            let Some(value) = rng.choice(alike.collect::<Vec<_>>()) else {
                continue;
            };
            *old = match (value.as_text(), old.as_text()) {
                (Some(part), Some(context)) => {
                    let [part, context] = [part, context].map(String::from_utf16_lossy);
                    Literal::text(&embedded(&part, &context, rng))
                }
                _ => Literal::clone(value),
            };
        }
    }
}

/// An inner parser is given a part of what the outer one reads.
fn embedded(part: &str, context: &str, rng: &mut fastrand::Rng) -> String {
    let separator = SEPARATORS[rng
        .usize(..2 * SEPARATORS.len())
        .saturating_sub(SEPARATORS.len())];
    match rng.u8(..8) {
        0 => part.to_owned(),
        1 => format!("{context}{part}"),
        2 => format!("{part}{context}"),
        3 => {
            let mut fields: Vec<&str> = context.split(separator).collect();
            let at = rng.usize(..fields.len());
            fields[at] = part;
            fields.join(&separator.to_string())
        }
        _ => vec![part; rng.usize(2..=MOST_FIELDS)].join(&separator.to_string()),
    }
}
