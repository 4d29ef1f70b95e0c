//! Reads the promises whose breach throws nothing: purity, shape, equivalence, round trips, algebra
//! and worked examples.
//!
//! The promise model tells a sentence's kind of promise, and how firmly it is made. The other files
//! find the terms: the guard, the operand, the bound, or the code that the member is compared with.

mod binding;
mod equivalence;
mod examples;
mod guard;
mod labels;
mod mentions;
mod operands;
mod passage;
mod resolve;
mod round_trip;
mod shape;
mod snippet;
mod training;

use java::javadoc::Sentence;
pub use labels::LABELS;
use labels::{Label, Reading, Stance};
use passage::{Passage, Place};

use super::scope::Scope;
use super::{Finding, english};
use crate::nlp::classifier::Classifier;
use crate::spec::{Claim, Condition, Kind, Operand, Origin, Promise, Rule, Term};

/// What one sentence, or one line of an example, states.
pub struct Stated {
    pub sentence: Sentence,
    pub origin: Origin,
    pub findings: Vec<Finding>,
}

/// `known` are the rules that the comment has given so far. `quote` opens a sentence's explanation.
pub fn in_comment(
    scope: &Scope,
    model: &Classifier<LABELS>,
    known: &[Rule],
    quote: &dyn Fn(&Sentence),
) -> Vec<Stated> {
    let passages = passage::passages(scope.member, scope.comment);
    let read = |passage| {
        let mut reading = Reading::of(scope, model, passage)?;
        if reading.stance == Stance::Loose
            && reading.labels == [Label::Equivalent]
            && equivalence::only_sets_flag(scope, passage)
        {
            reading.stance = Stance::Firm;
        }
        Some((passage, reading))
    };
    let readings: Vec<(&Passage, Reading)> = passages.iter().filter_map(read).collect();
    // A later sentence often takes back what the summary has said.
    let is_weakened = |label: Label| {
        let weakens = |(_, other): &(_, Reading)| other.stance == Stance::Loose && other.has(label);
        // The copy of a view is that of each element.
        let views = || {
            readings
                .iter()
                .filter(|(_, it)| it.has(Label::View) && it.stance != Stance::Loose)
        };
        // A class that departs from `Map` keeps its summary, and goes on to say so.
        let is_snapshot = |sentence: &Sentence| {
            english::mentions(&sentence.text, "snapshot")
                && views().all(|(it, _)| it.sentence.text != sentence.text)
        };
        readings.iter().any(weakens)
            || label == Label::View && passages.iter().any(|it| is_snapshot(it.sentence))
            || label == Label::Copy && views().next().is_some()
    };
    let mut stated = Vec::new();
    for (passage, reading) in &readings {
        quote(passage.sentence);
        scope.note(|| format!("promises {:?}: {:?}", reading.labels, reading.stance));
        let Some(guard) = guard::of(scope, passage, reading) else {
            continue;
        };
        let mut findings = Vec::new();
        for &label in &reading.labels {
            // A likeness to one method takes nothing from an equivalence to another.
            if label == Label::Equivalent {
                let found = equivalence::read(scope, model, passage, &guard);
                let found = found.filter(|it| !equivalence::is_taken_back(scope, it, &readings));
                let found = found.filter(|it| equivalence::is_whole(scope, it, &guard));
                findings.extend(found.map(|code| guard.keeps(Promise::Equivalent(code))));
            } else if !is_weakened(label) {
                findings.extend(of_label(scope, passage, label, &guard, known));
            }
        }
        stated.push(Stated {
            sentence: passage.sentence.clone(),
            origin: passage.place.origin(),
            findings,
        });
    }
    if !is_weakened(Label::Example) {
        let in_prose = readings
            .iter()
            .filter(|(_, reading)| reading.has(Label::Example));
        for (passage, _) in in_prose.filter(|(_, reading)| reading.stance == Stance::Firm) {
            stated.push(examples::in_sentence(scope, passage));
        }
        stated.extend(examples::in_samples(scope));
    }
    stated.retain(|it| !it.findings.is_empty());
    stated
}

fn of_label(
    scope: &Scope,
    passage: &Passage,
    label: Label,
    guard: &guard::Guard,
    known: &[Rule],
) -> Vec<Finding> {
    if passage.place == Place::Class {
        let is_promised = label == Label::Immutable && guard.condition == Condition::Always;
        return Vec::from_iter(is_promised.then(|| guard.keeps(Promise::Immutable)));
    }
    let has = |kind: Kind| known.iter().any(|rule| rule.claim.kind() == kind);
    let promises = match label {
        Label::Undoes | Label::UndoneBy => {
            return Vec::from_iter(round_trip::read(scope, passage, label, guard));
        }
        Label::Empties if has(Kind::Ensures) => return Vec::new(),
        Label::NotEmpty | Label::Range | Label::AtMost | Label::SameLength | Label::Empties => {
            let is_known = |rule: &Rule| {
                rule.sentence == passage.sentence.text && shape::bounds_result(&rule.claim)
            };
            let property = shape::read(scope, passage, label, guard);
            let property = property.filter(|_| !known.iter().any(is_known));
            let claim = |property| Claim::Promises {
                guard: guard.condition.clone(),
                property,
            };
            return Vec::from_iter(property.map(claim).map(Finding::from));
        }
        Label::NoEffect if guard.condition == Condition::Always => Vec::new(),
        Label::KeepsThis | Label::NoEffect if scope.has_receiver() => {
            vec![Promise::Unchanged(Operand::Receiver)]
        }
        Label::NoEffect => operands::only_changeable(scope).map(unchanged).collect(),
        Label::KeepsArgument if operands::is_about_receiver(scope, passage) => {
            vec![Promise::Unchanged(Operand::Receiver)]
        }
        Label::KeepsArgument => operands::meant(scope, passage).map(unchanged).collect(),
        Label::CopiesArgument => operands::meant(scope, passage)
            .map(Promise::Copies)
            .collect(),
        Label::Idempotent => vec![Promise::Idempotent],
        Label::Symmetric if operands::can_swap(scope) => vec![Promise::Symmetric],
        _ if !operands::gives_object(scope) => Vec::new(),
        Label::Copy => vec![Promise::Copy],
        // An array shows no change of its source's size.
        Label::View
            if scope
                .type_of(&Term::Result)
                .is_some_and(|it| it.ends_with(']')) =>
        {
            Vec::new()
        }
        Label::View => vec![Promise::View],
        Label::Unmodifiable => vec![Promise::Unmodifiable],
        Label::Ascending => vec![Promise::Ascending],
        Label::Descending => vec![Promise::Descending],
        Label::Distinct => vec![Promise::Distinct],
        _ => Vec::new(),
    };
    promises.into_iter().map(|it| guard.keeps(it)).collect()
}

fn unchanged(argument: usize) -> Promise {
    Promise::Unchanged(Operand::Argument(argument))
}
