//! Puts first what a maintainer would mend first.

use std::rc::Rc;

use model::exec::Thrown;
use model::sequence::{Action, Arg, Literal, Sequence, Statement};
use rules::spec::{Claim, Rule};
use rustc_hash::{FxHashMap, FxHashSet};

use super::checks::Law;
use super::exceptions::{ASSERTION, OUT_OF_BOUNDS, is_from_jdk, is_null_pointer};
use super::excuses::names_passed_value;
use super::fault::{Fault, Symptom};
use super::kin::accepts_nothing;
use super::protocol;
use super::rulebook::Rulebook;

const CRASH_ON_TEXT: u8 = 95;
pub const OWN_COMMENT: u8 = 80;
/// The code has thrown an error of its own, to say that this cannot happen.
const IMPOSSIBLE_CASE: u8 = 80;
const OWN_INDEX: u8 = 75;
pub const HANG: u8 = 70;
pub const UNSPOKEN_PROMISE: u8 = 65;
const OWN_CODE: u8 = 65;
/// An inherited one, or that of an earlier call.
pub const DISTANT_COMMENT: u8 = 50;
/// Users run without `-ea`.
const FAILED_ASSERT: u8 = 50;
const INSIDE_JDK: u8 = 40;
pub const UNBACKED: u8 = 40;
pub const TIMEOUT_INSIDE_JDK: u8 = 30;
/// To accept a null against the comment harms nobody.
const LENIENT_WITH_NULL: u8 = 30;
const PASSED_VALUE: u8 = 20;
pub const GIVEN_HUGE_ARGUMENT: u8 = 5;

/// The weight of an exception that no contract and no promise speaks of.
pub fn of_accident(rules: &Rulebook, sequence: &Sequence, thrown: &Thrown) -> u8 {
    let catalog = rules.catalog;
    if catalog.is_subclass(thrown.class, ASSERTION) {
        let has_asserts = thrown.frames.first().is_some_and(|site| {
            rules
                .declared_by(site.class)
                .any(|member| member.name == "$assertionsDisabled")
        });
        return if has_asserts {
            FAILED_ASSERT
        } else {
            IMPOSSIBLE_CASE
        };
    }
    if names_passed_value(catalog, sequence, thrown) {
        PASSED_VALUE
    } else if needs_text(sequence) {
        CRASH_ON_TEXT
    } else if catalog.is_subclass(thrown.class, OUT_OF_BOUNDS) {
        OWN_INDEX
    } else if is_from_jdk(thrown) {
        INSIDE_JDK
    } else {
        OWN_CODE
    }
}

/// Whether the last call of a shrunk sequence takes a text that a user could type. Had any text done,
/// the shrinker would have left a plain word.
pub fn needs_text(sequence: &[Statement]) -> bool {
    let call = &sequence[sequence.len() - 1];
    let arrays = call.vars().filter(|var| sequence[*var].op.is_array());
    let inputs = call
        .args
        .iter()
        .chain(arrays.flat_map(|var| &sequence[var].args));
    let mut texts = inputs.filter_map(Arg::literal).filter_map(Literal::as_text);
    texts.any(|units| {
        let text = String::from_utf16_lossy(units);
        let is_typed = text
            .chars()
            .all(|letter| !letter.is_control() || letter.is_whitespace());
        is_typed && !text.chars().all(|letter| letter.is_ascii_lowercase())
    })
}

/// Makes an accident the breach of a sentence that allows its order of calls, or its null.
pub fn back_by_waiver(fault: &mut Fault, rule: Rc<Rule>) {
    if matches!(rule.claim, Claim::AllowsNull(_)) {
        fault.symptom = Symptom::RefusesAllowedNull;
    } else if let Symptom::Throws(class) = fault.symptom {
        fault.symptom = Symptom::NeedsOptionalCall(class);
        fault.confidence = fault.confidence.max(OWN_COMMENT);
    }
    fault.rule = Some(rule);
}

/// From 1 to 100, for a shrunk sequence.
pub fn confidence(rules: &Rulebook, fault: &Fault, sequence: &Sequence) -> u8 {
    let weight = match fault.symptom {
        Symptom::Breaks(Law::Throws(wanted), None) if is_null_pointer(&wanted) => LENIENT_WITH_NULL,
        _ => fault.confidence,
    };
    weight.saturating_sub(penalty(rules, sequence)).max(1)
}

/// What is taken off a finding's confidence.
pub fn penalty(rules: &Rulebook, sequence: &Sequence) -> u8 {
    let has_negative = sequence.literals().any(|(.., it)| it.is_negative());
    let reaches_in = |call: &Statement| {
        matches!(call.op.action, Action::Stub(_) | Action::WriteField(_)) && !call.op.injects()
    };
    let is_deprecated = |call: &Statement| call.op.member().is_some_and(|it| it.is_deprecated);
    let is_puzzling = |call: &Statement| call.repeats_an_object() && call.op.name() != "equals";
    let called = sequence[sequence.last_index()].op.member();
    let reasons = [
        (sequence.has_huge_number(), 15),
        (has_negative, 12),
        (sequence.iter().any(reaches_in), 20),
        (sequence.iter().any(is_deprecated), 15),
        (sequence.iter().any(is_puzzling), 15),
        (needs_other_classes(rules, sequence), 10),
        (accepts_nothing(rules, sequence).is_some(), 10),
        (protocol::earlier_finisher(sequence).is_some(), 25),
        (!called.is_some_and(|it| rules.is_of_subject(it)), 3),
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
