//! Weighs what makes a reviewer less ready to believe a failing sequence.

use model::sequence::{Action, Literal, Sequence, Statement};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fault::Fault;
use super::protocol;
use super::rulebook::Rulebook;

/// What is taken off a finding's confidence.
pub fn penalty(rules: &Rulebook, sequence: &Sequence) -> u8 {
    let any_literal =
        |test: &dyn Fn(&Literal) -> bool| sequence.literals().any(|(.., literal)| test(literal));
    let any = |test: &dyn Fn(&Statement) -> bool| sequence.iter().any(test);
    let last = &sequence[sequence.last_index()];
    let reasons = [
        (any_literal(&Literal::is_huge), 15),
        (
            any_literal(&|literal| literal.as_number().is_some_and(|value| value < 0.0)),
            12,
        ),
        (
            any(&|statement| {
                matches!(statement.op.action, Action::Stub(_) | Action::WriteField(_))
                    && !statement.op.injects()
            }),
            20,
        ),
        (
            any(&|statement| {
                statement
                    .op
                    .member()
                    .is_some_and(|member| member.is_deprecated)
            }),
            15,
        ),
        (
            any(&|statement| statement.repeats_an_object() && statement.op.name() != "equals"),
            15,
        ),
        (needs_other_classes(rules, sequence), 10),
        (protocol::earlier_finisher(sequence).is_some(), 25),
        (
            !last
                .op
                .member()
                .is_some_and(|member| rules.is_of_subject(member)),
            3,
        ),
    ];
    let weights = reasons
        .iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, weight)| weight);
    weights.sum::<u8>() + sequence.len().min(12) as u8
}

/// Whether the sequence needs objects of the library besides the one that fails, which may be what
/// is odd.
fn needs_other_classes(rules: &Rulebook, sequence: &Sequence) -> bool {
    let makers = sequence
        .iter()
        .filter(|statement| !statement.op.has_receiver());
    let classes = makers.filter_map(|statement| Some(statement.op.member()?.owner));
    classes
        .filter(|class| rules.is_examined(*class))
        .collect::<FxHashSet<_>>()
        .len()
        > 1
}

/// Twenty methods of a class with one complaint are a habit of that class, and must not fill the
/// top of the list.
pub fn discount_repeats<'f>(faults: impl Iterator<Item = &'f mut Fault>) {
    let mut faults: Vec<&mut Fault> = faults.collect();
    faults.sort_by_key(|fault| std::cmp::Reverse(fault.confidence));
    let mut seen = FxHashMap::<_, u8>::default();
    for fault in faults {
        let discount = seen.entry((fault.class, fault.symptom)).or_default();
        fault.confidence = fault.confidence.saturating_sub(*discount).max(1);
        *discount = (*discount + 10).min(40);
    }
}
