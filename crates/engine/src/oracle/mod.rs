//! Tells a bug from misuse. `docs/verdicts.md` has the table that this module follows.
//!
//! The search shows the [`Judge`] all that it runs. Failures that look new are assessed, shrunk
//! and, if they break a rule, repaired. What is left is one [`Finding`] for each cause.

mod assess;
mod blame;
mod constraints;
mod contracts;
mod doubts;
mod excuse;
mod inspection;
mod protocol;
mod repair;
mod rulebook;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

pub use assess::{Assessment, Fault, FaultKind, Standing, assess, label, site_of};
pub use blame::STACK_OVERFLOW;
use java::api::{Name, Visibility};
use model::exec::{
    Ending, Executor, Hazard, Mode, OUT_OF_MEMORY, Outcome, Thrown, Trial, Variation,
};
use model::sequence::{Literal, Sequence, TestCase, Treatment};
use model::verdict::Verdict;
pub use protocol::broken_order;
pub use repair::{mend, validated};
pub use rulebook::{RuleSource, Rulebook, takes};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::doubts::doubts;
use self::inspection::Inspection;
use self::repair::{Repair, repair};
use crate::inputs::Builder;
use crate::shrink::{shrink, without_nulls};

const SHRINK_EFFORT: usize = 400;
/// Each run of a call that hangs burns all its fuel.
const HANG_SHRINK_EFFORT: usize = 80;
/// Stack or memory that runs out for a number beyond this is no sign of a missing base case.
const LARGE_FOR_SPACE: f64 = 200.0;
/// Nor is a call that is slow for a number beyond this a hang.
const LARGE_FOR_TIME: f64 = 999.0;

pub struct Finding {
    pub verdict: Verdict,
    /// For a false alarm, `fault.rule` is the rule that the sequence breaks.
    pub fault: Fault,
    pub repaired: Option<Sequence>,
}

pub struct Judge<'a> {
    rules: &'a Rulebook<'a>,
    /// A class that is not public, but that the user asked for by name.
    trusted: Option<Name>,
    /// How often each kind of failure has come up.
    sightings: FxHashMap<u64, u32>,
    /// The causes of calls that have been run with much more fuel, which is too slow to do twice.
    patiently_run: FxHashSet<String>,
    findings: BTreeMap<String, Finding>,
    /// A sequence that breaks a rule is repaired even if it fails as a known bug does.
    pub is_thorough: bool,
}

impl<'a> Judge<'a> {
    pub fn new(rules: &'a Rulebook<'a>, trusted: Option<Name>) -> Self {
        Self {
            rules,
            trusted,
            sightings: FxHashMap::default(),
            patiently_run: FxHashSet::default(),
            findings: BTreeMap::new(),
            is_thorough: false,
        }
    }

    pub fn count(&self) -> usize {
        self.findings.len()
    }

    pub fn has_bug(&self) -> bool {
        self.findings
            .values()
            .any(|finding| finding.verdict == Verdict::Bug)
    }

    /// Takes in another judge's findings. Of two for one cause, the other's stays only if it
    /// `prevails`.
    pub fn adopt(&mut self, other: Self, prevails: bool) {
        for (cause, finding) in other.findings {
            if self.findings.get(&cause).is_none_or(|own| {
                finding.verdict < own.verdict || (prevails && finding.verdict == own.verdict)
            }) {
                self.findings.insert(cause, finding);
            }
        }
    }

    /// In the order of their causes.
    pub fn take_findings(&mut self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = std::mem::take(&mut self.findings).into_values().collect();
        let bugs = findings
            .iter_mut()
            .filter(|finding| finding.verdict == Verdict::Bug);
        doubts::discount_repeats(bugs.map(|finding| &mut finding.fault));
        findings
    }

    /// True ever more rarely for the same thing, but never for the last time: the same symptom can
    /// have another cause.
    fn is_due(&mut self, what: impl Hash, at_first: u32) -> bool {
        let count = self
            .sightings
            .entry(FxBuildHasher.hash_one(what))
            .or_default();
        *count += 1;
        *count <= at_first || (count.is_power_of_two() && *count >= 8 * at_first)
    }

    /// Looks into a failure of the statement at `index`, unless it has seen enough like it.
    pub fn notice(
        &mut self,
        executor: &mut dyn Executor,
        builder: &mut Builder,
        sequence: &Sequence,
        outcome: &Outcome,
        index: usize,
    ) {
        let Some(member) = sequence[index].op.member() else {
            return;
        };
        let is_refusal = |thrown: &Thrown| {
            let counts_as_error =
                self.rules.catalog.treatment(thrown.class, sequence) == Some(Treatment::Error);
            thrown.deliberate && !thrown.class.ends_with("Error") && !counts_as_error
        };
        let symptom = match outcome.ending(index) {
            Ending::Threw(thrown) if is_refusal(thrown) => return,
            Ending::Threw(thrown) => Some((thrown.class, site_of(thrown).copied())),
            Ending::Stopped(hazard, _) if hazard.is_exhaustion() => None,
            _ => return,
        };
        let is_huge = sequence[..=index]
            .iter()
            .flat_map(|statement| &statement.args)
            .filter_map(|arg| arg.literal())
            .any(Literal::is_huge);
        let breaks_order = symptom.is_some()
            && !broken_order(self.rules, &sequence.through(index), outcome).is_empty();
        let has_null = (sequence.has_null(), outcome.has_unanswered_mock());
        let key = (
            member.owner,
            member.name,
            symptom,
            has_null,
            is_huge,
            breaks_order,
        );
        if !self.is_due(key, if symptom.is_some() && !is_huge { 3 } else { 1 }) {
            return;
        }
        match outcome.ending(index) {
            // Running it again would cost another JVM, or a heap full of garbage.
            Ending::Stopped(hazard, detail)
                if *hazard == Hazard::Timeout || (is_huge && detail == OUT_OF_MEMORY) =>
            {
                self.note_exhaustion(sequence.leading_to(index), *hazard, is_huge);
            }
            _ => drop(self.judge(executor, builder, sequence.leading_to(index))),
        }
    }

    /// Checks contracts and promises on the last call of each sequence, in one batch.
    pub fn screen(
        &mut self,
        executor: &mut dyn Executor,
        builder: &mut Builder,
        runs: &[(Sequence, &Outcome)],
    ) {
        let inspections = runs
            .iter()
            .map(|(sequence, outcome)| (sequence, Inspection::new(self.rules, sequence, outcome)));
        let inspections: Vec<_> = inspections
            .filter(|(_, inspection)| inspection.is_worth_running())
            .collect();
        let trials: Vec<Trial> = inspections
            .iter()
            .map(|(_, inspection)| Trial {
                sequence: &inspection.sequence,
                variation: Variation::PLAIN,
            })
            .collect();
        let outcomes = if trials.is_empty() {
            Vec::new()
        } else {
            executor.run(&trials, Mode::DETAILED)
        };
        for ((sequence, inspection), run) in inspections.iter().zip(outcomes) {
            let op = &sequence[sequence.last_index()].op;
            let violated = inspection
                .checks
                .iter()
                .filter(|check| assess::is_violated(self.rules, inspection, check, &run));
            let keys: Vec<_> = violated
                .map(|check| {
                    let is_about_call = check.blames.is_none() && !check.kind.starts_with("state ");
                    (
                        &check.complaint,
                        check.blames,
                        is_about_call.then_some(op.id),
                        sequence.has_null(),
                        sequence.objects().count().min(4),
                    )
                })
                .collect();
            if keys.into_iter().filter(|key| self.is_due(key, 2)).count() > 0 {
                self.judge(
                    executor,
                    builder,
                    sequence.leading_to(sequence.last_index()),
                );
            }
        }
    }

    /// Returns the cause of the finding that the sequence belongs to, if it does to any.
    pub fn judge(
        &mut self,
        executor: &mut dyn Executor,
        builder: &mut Builder,
        sequence: Sequence,
    ) -> Option<String> {
        let assessment = assess(self.rules, executor, &sequence);
        // A null excuses nothing that still fails when it is replaced.
        if matches!(
            assessment.standing,
            Standing::Expected {
                is_intended: false,
                ..
            } | Standing::Blameless
        ) && sequence.has_null()
            && let Some(replaced) = without_nulls(&sequence, builder)
        {
            return self.judge(executor, builder, replaced);
        }
        let mut first_cause = None;
        for fault in assessment.faults() {
            let is_settled = self.findings.get(&fault.cause).is_some_and(|known| {
                known.verdict == Verdict::Bug && !self.is_promising(known, &sequence)
            }) && (assessment.broken.is_empty() || !self.is_thorough);
            let mut misuses = assessment
                .broken
                .iter()
                .map(|broken| misuse_cause(fault, &broken.rule));
            let explanation = misuses.find(|cause| {
                self.findings.contains_key(cause) && fault.kind != FaultKind::Violation
            });
            let cause = match explanation {
                None if !is_settled && !self.patiently_run.contains(&fault.cause) => self.pursue(
                    executor,
                    builder,
                    sequence.clone(),
                    &fault.cause,
                    assessment.broken.is_empty(),
                ),
                known => known.or(Some(fault.cause.clone())),
            };
            first_cause = first_cause.or(cause);
        }
        first_cause
    }

    /// For a test whose own assertion fails, though the code keeps all promises that are known.
    /// Returns the cause.
    pub fn note_unbacked(&mut self, test: TestCase, outcome: &Outcome) -> String {
        let act = (0..=test.act)
            .rfind(|index| test.sequence[*index].op.member().is_some())
            .unwrap_or(test.act);
        let (class, member) = (
            self.rules
                .class_at(&test.sequence, outcome, act)
                .unwrap_or_default(),
            test.sequence[act].op.name(),
        );
        let fault = Fault {
            kind: FaultKind::Violation,
            cause: format!("assertion {class}.{member}"),
            class,
            member: member.into(),
            thrown: None,
            reason: format!(
                "{} fails an assertion that no comment and no contract is known to back",
                label(member)
            ),
            rule: None,
            confidence: 40,
            test,
        };
        self.note(Finding {
            verdict: Verdict::Unclear,
            fault,
            repaired: None,
        })
    }

    /// Whether the sequence might show a known bug more convincingly.
    fn is_promising(&self, known: &Finding, sequence: &Sequence) -> bool {
        doubts(self.rules, sequence) < doubts(self.rules, &known.fault.test.sequence)
    }

    fn pursue(
        &mut self,
        executor: &mut dyn Executor,
        builder: &mut Builder,
        sequence: Sequence,
        cause: &str,
        obeys_rules: bool,
    ) -> Option<String> {
        let rules = self.rules;
        let shows = |executor: &mut dyn Executor, candidate: &Sequence| {
            let assessment = assess(rules, executor, candidate);
            (!obeys_rules || assessment.broken.is_empty())
                && assessment.faults().iter().any(|fault| fault.cause == cause)
        };
        // A broken state shows after every later call too, and the first is the one that broke it.
        let first = (0..sequence.last_index())
            .map(|last| sequence.leading_to(last))
            .find(|shorter| shows(executor, shorter));
        let effort = if cause.starts_with("hang") {
            HANG_SHRINK_EFFORT
        } else {
            SHRINK_EFFORT
        };
        let sequence = shrink(
            first.unwrap_or(sequence),
            builder,
            effort,
            &mut |candidate, _| shows(executor, candidate),
        );
        let mut assessment = assess(rules, executor, &sequence);
        let mut fault = assessment
            .faults()
            .iter()
            .find(|fault| fault.cause == cause)
            .cloned()?;
        let is_huge = sequence.literals().any(|(.., literal)| literal.is_huge());
        if matches!(fault.kind, FaultKind::Exhaustion(_)) && !is_huge {
            let patient = executor.run_one(&sequence, Mode::PATIENT);
            if patient.returned() < sequence.len() && assessment.broken.is_empty() {
                self.patiently_run.insert(fault.cause.clone());
            }
            match patient.steps.last().map(|step| &step.ending) {
                Some(Ending::Stopped(Hazard::Fuel, looping)) if !looping.is_empty() => {
                    fault.cause = format!("hang {looping}")
                }
                Some(Ending::Stopped(hazard, _)) if hazard.is_exhaustion() => {}
                _ => return None,
            }
        }
        repair::narrow_to_culprit(
            rules,
            executor,
            builder,
            &sequence,
            &mut assessment.broken,
            cause,
        );
        let Some(broken) =
            protocol::most_basic(&assessment.broken).filter(|_| fault.kind != FaultKind::Violation)
        else {
            return Some(self.note_bug(fault, &sequence));
        };
        match repair(rules, executor, builder, &sequence, &assessment.broken) {
            Repair::StillFails(repaired) => self.judge(executor, builder, repaired),
            found => {
                fault.cause = misuse_cause(&fault, &broken.rule);
                fault.rule = Some(broken.rule.clone());
                let (verdict, why, repaired) = match found {
                    Repair::Cures(repaired) => (
                        Verdict::FalseAlarm,
                        "the failure goes away when the rule is obeyed",
                        Some(repaired),
                    ),
                    _ => (
                        Verdict::Unclear,
                        "no sequence that obeys the rule could be built",
                        None,
                    ),
                };
                let what = fault.reason.split(", which").next().unwrap_or_default();
                fault.reason = format!("{what} in a sequence that breaks a documented rule; {why}");
                Some(self.note(Finding {
                    verdict,
                    fault,
                    repaired,
                }))
            }
        }
    }

    fn note_exhaustion(&mut self, sequence: Sequence, hazard: Hazard, is_huge: bool) {
        let Some(member) = sequence[sequence.last_index()].op.member() else {
            return;
        };
        let why = if is_huge {
            "for a huge argument"
        } else {
            "inside the JDK, where a hang cannot be told from a slow call"
        };
        let fault = Fault {
            kind: FaultKind::Exhaustion(hazard),
            cause: format!("hang {}.{}", member.owner, member.name),
            class: member.owner,
            member: member.name,
            thrown: None,
            reason: format!("{} {} {why}", label(&member.name), hazard.describe()),
            rule: None,
            confidence: if is_huge { 5 } else { 30 },
            test: TestCase {
                has_timeout: true,
                ..TestCase::of(sequence)
            },
        };
        self.note(Finding {
            verdict: Verdict::Unclear,
            fault,
            repaired: None,
        });
    }

    fn note_bug(&mut self, mut fault: Fault, sequence: &Sequence) -> String {
        let limit = match fault.kind {
            FaultKind::Exhaustion(Hazard::Memory) => Some(LARGE_FOR_SPACE),
            FaultKind::Exhaustion(_) => Some(LARGE_FOR_TIME),
            _ => fault
                .thrown
                .as_ref()
                .filter(|thrown| thrown.class == STACK_OVERFLOW)
                .map(|_| LARGE_FOR_SPACE),
        };
        let exceeds = |literal: &Literal, limit: f64| {
            let number = literal
                .as_number()
                .filter(|_| !matches!(literal, Literal::Char(_)));
            literal.is_huge() || number.is_some_and(|value| value.abs() > limit)
        };
        let missing = match () {
            _ if limit.is_some_and(|limit| {
                sequence
                    .literals()
                    .any(|(.., literal)| exceeds(literal, limit))
            }) =>
            {
                Some("it needs a huge argument")
            }
            _ if self.uses_internals(sequence) => {
                Some("it was seen only through members that are not public")
            }
            _ => None,
        };
        // The sequence is shrunk, so the failure needs that call. One check for it would mend them
        // all.
        if let Some(finisher) =
            protocol::earlier_finisher(sequence).filter(|_| fault.kind == FaultKind::Exception)
        {
            fault.cause = format!("use after {}.{}", finisher.owner, finisher.name);
        }
        fault.confidence = fault
            .confidence
            .saturating_sub(doubts(self.rules, sequence))
            .max(1);
        fault
            .reason
            .extend(missing.map(|missing| format!("; {missing}")));
        self.note(Finding {
            verdict: if missing.is_some() {
                Verdict::Unclear
            } else {
                Verdict::Bug
            },
            fault,
            repaired: None,
        })
    }

    /// Code that is not public may count on its callers, without saying so.
    fn uses_internals(&self, sequence: &Sequence) -> bool {
        sequence.iter().any(|statement| {
            let ty = if statement.op.has_receiver() {
                statement.op.inputs[0].class_name()
            } else {
                statement.op.member().map(|member| member.owner)
            };
            let class = ty.and_then(|name| self.rules.catalog.api.class(name));
            let is_trusted = class.is_some_and(is_called_by_framework)
                || class
                    .zip(self.trusted)
                    .is_some_and(|(class, trusted)| java::api::is_within(&class.name, &trusted));
            let is_public = |member: &java::api::Member| member.visibility == Visibility::Public;
            !is_trusted
                && !statement.op.injects()
                && class.is_some_and(|class| {
                    class.visibility < Visibility::Public
                        || !statement.op.member().is_some_and(is_public)
                        || class.package().contains(".internal")
                })
        })
    }

    /// Returns the cause.
    fn note(&mut self, finding: Finding) -> String {
        let cause = finding.fault.cause.clone();
        let rank =
            |finding: &Finding| (finding.verdict, std::cmp::Reverse(finding.fault.confidence));
        if self
            .findings
            .get(&finding.fault.cause)
            .is_none_or(|known| rank(&finding) < rank(known))
        {
            self.findings.insert(finding.fault.cause.clone(), finding);
        }
        cause
    }
}

/// A misuse has its own id, since the same place can fail for a bug as well.
fn misuse_cause(fault: &Fault, rule: &rules::spec::Rule) -> String {
    format!(
        "misuse of {}.{}: {}",
        rule.inherited_from.as_ref().unwrap_or(&rule.class),
        rule.member,
        fault.cause
    )
}

/// Such a class need not be public for any input to reach it.
fn is_called_by_framework(class: &java::api::Class) -> bool {
    let roles = [
        "Component",
        "Service",
        "Controller",
        "RestController",
        "Named",
        "ApplicationScoped",
        "Stateless",
    ];
    roles.iter().any(|role| class.is_annotated(role))
}
