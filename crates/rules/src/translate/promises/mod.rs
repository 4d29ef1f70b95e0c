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
                if let Some(code) = equivalence::read(scope, model, passage, &guard)
                    && !equivalence::is_taken_back(scope, &code, &readings)
                    && equivalence::is_whole(scope, &code, &guard)
                {
                    findings.push(guard.keeps(Promise::Equivalent(code)));
                }
            } else if !is_weakened(label, &passages, &readings) {
                findings.extend(of_label(scope, passage, label, &guard, known));
            }
        }
        stated.push(Stated {
            sentence: passage.sentence.clone(),
            origin: passage.place.origin(),
            findings,
        });
    }
    if !is_weakened(Label::Example, &passages, &readings) {
        for (passage, reading) in &readings {
            if reading.has(Label::Example) && reading.stance == Stance::Firm {
                stated.push(examples::in_sentence(scope, passage));
            }
        }
        stated.extend(examples::in_samples(scope));
    }
    stated.retain(|it| !it.findings.is_empty());
    stated
}

/// Whether the comment takes a promise back, as a later sentence often does with the summary's.
fn is_weakened(label: Label, passages: &[Passage], readings: &[(&Passage, Reading)]) -> bool {
    let mut views = Vec::new();
    for (passage, reading) in readings {
        let is_loose = reading.stance == Stance::Loose;
        if is_loose && reading.has(label) {
            return true;
        }
        if !is_loose && reading.has(Label::View) {
            views.push(&passage.sentence.text);
        }
    }
    match label {
        // A class that departs from `Map` keeps its summary, and goes on to say so.
        Label::View => passages.iter().any(|passage| {
            let text = &passage.sentence.text;
            english::mentions(text, "snapshot") && !views.contains(&text)
        }),
        // The copy of a view is that of each element.
        Label::Copy => !views.is_empty(),
        _ => false,
    }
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
            if known.iter().any(is_known) {
                return Vec::new();
            }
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
        Label::NoEffect => Vec::from_iter(operands::only_changeable(scope).map(unchanged)),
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
