//! Collects the findings of one subject: one for each cause, shrunk, and repaired where it can be.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use java::api::Name;
use model::exec::{
    Ending, Executor, Hazard, Mode, OUT_OF_MEMORY, Outcome, Thrown, Trial, Variation,
};
use model::sequence::{Arg, Literal, Sequence, TestCase, Treatment};
use model::verdict::Verdict;

use rules::spec::Rule;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::assess::{Assessment, Standing, assess};
use super::cause::{Cause, Method};
use super::checks::{Inspection, inspect};
use super::doubts::doubt_of;
use super::exceptions::{STACK_OVERFLOW, site_of};
use super::excuses::{Lab, is_excused_by_experiment};
use super::explain::{Explanation, Failure, explain};
use super::fault::{Doubt, Fault, Finding, Symptom};
use super::lift;
use super::protocol::{self, broken_order};
use super::rank::{self, penalty};
use super::repair::{self, Repair, repair};
use super::rulebook::Rulebook;
use super::violations::is_violated;
use crate::inputs::Builder;
use crate::shrink::{shrink, without_nulls};

const SHRINK_EFFORT: usize = 400;
/// Each run of a call that hangs burns all its fuel.
const HANG_SHRINK_EFFORT: usize = 80;
/// So many sequences from the published API are judged for one failure in the internals.
const MOST_LIFTED: usize = 3;

pub struct Judge<'a> {
    rules: &'a Rulebook<'a>,
    /// The class that the user has asked for by name. It counts as published.
    pub named: Option<Name>,
    /// How often each kind of failure has come up.
    sightings: FxHashMap<u64, u32>,
    /// The causes of calls that have been run with much more fuel, which is too slow to do twice.
    patiently_run: BTreeSet<Cause>,
    /// Each cause and the member from which a way further out has been sought.
    tried_to_lift: BTreeSet<(Cause, usize)>,
    /// The causes that are shown from further out than they were found.
    lifted: BTreeSet<Cause>,
    findings: BTreeMap<Cause, Finding>,
    /// For each bug, the sequence without the observers that its test has.
    witnesses: BTreeMap<Cause, Sequence>,
    /// A sequence that breaks a rule is repaired even if it fails as a known bug does.
    pub is_thorough: bool,
}

impl<'a> Judge<'a> {
    pub fn new(rules: &'a Rulebook<'a>, named: Option<Name>) -> Self {
        Self {
            rules,
            named,
            tried_to_lift: BTreeSet::new(),
            lifted: BTreeSet::new(),
            witnesses: BTreeMap::new(),
            sightings: FxHashMap::default(),
            patiently_run: BTreeSet::new(),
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
            .any(|finding| finding.verdict() == Verdict::Bug)
    }

    /// Takes in another judge's findings. Of two for one cause, the graver verdict stays, and of
    /// equal ones the other's if it `prevails`.
    pub fn adopt(&mut self, other: Self, prevails: bool) {
        for (cause, finding) in other.findings {
            let is_better = |own: &Finding| {
                finding.verdict() < own.verdict()
                    || (prevails && finding.verdict() == own.verdict())
            };
            if self.findings.get(&cause).is_none_or(is_better) {
                self.witnesses.remove(&cause);
                self.findings.insert(cause, finding);
            }
        }
    }

    /// Drops the bugs that do not show in freshly loaded classes, and so need the static state that
    /// another sequence has left.
    pub fn drop_unrepeatable(&mut self, executor: &mut dyn Executor) {
        for (cause, sequence) in std::mem::take(&mut self.witnesses) {
            let Some(finding) = self.findings.get(&cause) else {
                continue;
            };
            executor.renew(false);
            let assessment = assess(self.rules, executor, &sequence);
            let class_of = |fault: &Fault| fault.thrown.as_ref().map(|thrown| thrown.class);
            let is_same = |fault: &Fault| class_of(fault) == class_of(&finding.fault);
            if !assessment.faults().iter().any(is_same) {
                self.findings.remove(&cause);
            }
        }
    }

    /// In the order of their causes.
    pub fn take_findings(&mut self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = std::mem::take(&mut self.findings).into_values().collect();
        let bugs = findings
            .iter_mut()
            .filter(|finding| finding.verdict() == Verdict::Bug);
        rank::discount_repeats(bugs.map(|finding| &mut finding.fault));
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
        let exception = match outcome.ending(index) {
            Ending::Threw(thrown) if self.is_plain_refusal(thrown, sequence) => return,
            Ending::Threw(thrown) => Some((thrown.class, site_of(thrown).copied())),
            Ending::Stopped(hazard, _) if hazard.is_exhaustion() => None,
            _ => return,
        };
        let inputs = sequence[..=index]
            .iter()
            .flat_map(|statement| &statement.args);
        let is_huge = inputs.filter_map(Arg::literal).any(Literal::is_huge);
        let breaks_order = exception.is_some()
            && !broken_order(self.rules, &sequence.through(index), outcome).is_empty();
        let has_null = (sequence.has_null(), outcome.has_unanswered_mock());
        let kind = (
            member.owner,
            member.name,
            exception,
            has_null,
            is_huge,
            breaks_order,
        );
        if !self.is_due(
            kind,
            if exception.is_some() && !is_huge {
                3
            } else {
                1
            },
        ) {
            return;
        }
        match outcome.ending(index) {
            // Running it again would cost another JVM, or a heap full of garbage.
            Ending::Stopped(hazard, detail)
                if *hazard == Hazard::Timeout || (is_huge && detail == OUT_OF_MEMORY) =>
            {
                self.note_exhaustion(sequence.leading_to(index), *hazard, is_huge);
            }
            _ => {
                self.judge(executor, builder, sequence.leading_to(index));
            }
        }
    }

    fn is_plain_refusal(&self, thrown: &Thrown, sequence: &Sequence) -> bool {
        let counts_as_error =
            self.rules.catalog.treatment(thrown.class, sequence) == Some(Treatment::Error);
        thrown.deliberate && !thrown.class.ends_with("Error") && !counts_as_error
    }

    /// Checks contracts and promises on the last call of each sequence, in one batch.
    pub fn screen(
        &mut self,
        executor: &mut dyn Executor,
        builder: &mut Builder,
        runs: &[(Sequence, &Outcome)],
    ) {
        let mut inspections = Vec::new();
        for (sequence, outcome) in runs {
            let inspection = inspect(self.rules, sequence, outcome);
            if inspection.is_worth_running() {
                inspections.push((sequence, inspection));
            }
        }
        if inspections.is_empty() {
            return;
        }
        let trials: Vec<Trial> = (inspections.iter())
            .map(|(_, inspection)| Trial {
                sequence: &inspection.sequence,
                variation: Variation::PLAIN,
            })
            .collect();
        for ((sequence, inspection), run) in inspections
            .iter()
            .zip(executor.run(&trials, Mode::DETAILED))
        {
            if self.shows_anything_new(sequence, inspection, &run) {
                self.judge(
                    executor,
                    builder,
                    sequence.leading_to(sequence.last_index()),
                );
            }
        }
    }

    fn shows_anything_new(
        &mut self,
        sequence: &Sequence,
        inspection: &Inspection,
        run: &Outcome,
    ) -> bool {
        let mut is_new = false;
        for check in &inspection.checks {
            if is_violated(self.rules, inspection, check, run) {
                let is_about_call = check.blames.is_none() && check.state_of.is_none();
                let call = is_about_call.then_some(sequence[sequence.last_index()].op.id);
                let shape = (sequence.has_null(), sequence.objects().count().min(4));
                is_new |= self.is_due((check.law, check.blames, call, shape), 2);
            }
        }
        is_new
    }

    /// Returns the cause of the finding that the sequence belongs to, if it does to any.
    pub fn judge(
        &mut self,
        executor: &mut dyn Executor,
        builder: &mut Builder,
        sequence: Sequence,
    ) -> Option<Cause> {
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
            let cause = match self.known_cause(fault, &assessment, &sequence) {
                Some(known) => Some(known),
                None => self.pursue(
                    executor,
                    builder,
                    sequence.clone(),
                    &fault.cause,
                    assessment.broken.is_empty(),
                ),
            };
            first_cause = first_cause.or(cause);
        }
        first_cause
    }

    /// `None` if there may be more to learn from this fault.
    fn known_cause(
        &self,
        fault: &Fault,
        assessment: &Assessment,
        sequence: &Sequence,
    ) -> Option<Cause> {
        if !fault.symptom.is_violation() {
            let mut misuses = assessment
                .broken
                .iter()
                .map(|broken| misuse_cause(fault, &broken.rule));
            if let Some(known) = misuses.find(|cause| self.findings.contains_key(cause)) {
                return Some(known);
            }
        }
        let is_as_convincing = |known: &Finding| {
            let is_lifted = self.lifted.contains(&fault.cause);
            let is_as_plain =
                penalty(self.rules, &known.fault.test.sequence) <= penalty(self.rules, sequence);
            known.verdict() == Verdict::Bug && (is_lifted || is_as_plain)
        };
        let wants_repair = self.is_thorough && !assessment.broken.is_empty();
        let is_settled = self
            .findings
            .get(&fault.cause)
            .is_some_and(is_as_convincing)
            && !wants_repair;
        if is_settled || self.patiently_run.contains(&fault.cause) {
            return Some(fault.cause.clone());
        }
        None
    }

    /// For a test whose own assertion fails, though the code keeps all promises that are known.
    pub fn note_unbacked(&mut self, test: TestCase, outcome: &Outcome) -> Cause {
        let act = (0..=test.act)
            .rfind(|index| test.sequence[*index].op.member().is_some())
            .unwrap_or(test.act);
        let class = self
            .rules
            .class_at(&test.sequence, outcome, act)
            .unwrap_or_default();
        let member = test.sequence[act].op.name().into();
        let fault = Fault {
            symptom: Symptom::FailsAssertion,
            cause: Cause::Assertion(Method {
                class,
                name: member,
            }),
            class,
            member,
            thrown: None,
            rule: None,
            confidence: 40,
            test,
        };
        self.note(Finding {
            fault,
            doubt: Some(Doubt::Unbacked),
            repaired: None,
        })
    }

    fn pursue(
        &mut self,
        executor: &mut dyn Executor,
        builder: &mut Builder,
        sequence: Sequence,
        cause: &Cause,
        obeys_rules: bool,
    ) -> Option<Cause> {
        let rules = self.rules;
        let sequence = shrunk(rules, executor, builder, sequence, cause, obeys_rules);
        let mut assessment = assess(rules, executor, &sequence);
        let mut fault = assessment
            .faults()
            .iter()
            .find(|fault| fault.cause == *cause)?
            .clone();
        let is_huge = sequence.literals().any(|(.., literal)| literal.is_huge());
        if matches!(fault.symptom, Symptom::Exhausts(_)) && !is_huge {
            fault.cause = self.confirm_hang(
                executor,
                &sequence,
                fault.cause,
                assessment.broken.is_empty(),
            )?;
        }
        repair::narrow_to_culprit(
            rules,
            executor,
            builder,
            &sequence,
            &mut assessment.broken,
            cause,
        );
        let broken = match protocol::most_basic(&assessment.broken) {
            Some(broken) if !fault.symptom.is_violation() => broken,
            _ => return self.weigh(executor, builder, fault, &sequence, &assessment.outcome),
        };
        let (doubt, repaired) =
            match repair(rules, executor, builder, &sequence, &assessment.broken) {
                Repair::StillFails(repaired) => return self.judge(executor, builder, repaired),
                Repair::Cures(repaired) => (Doubt::CuredByRepair, Some(repaired)),
                Repair::EndsInRefusal => (Doubt::CuredByRepair, None),
                Repair::NotFound => (Doubt::NoRepair, None),
            };
        Some(self.note_misuse(fault, broken.rule.clone(), doubt, repaired))
    }

    /// Goes down the rest of the table, for a shrunk sequence that breaks no known rule.
    fn weigh(
        &mut self,
        executor: &mut dyn Executor,
        builder: &mut Builder,
        mut fault: Fault,
        sequence: &Sequence,
        outcome: &Outcome,
    ) -> Option<Cause> {
        let rules = self.rules;
        let doubt = doubt_of(rules, self.named, &fault, sequence);
        let explanation = match (fault.symptom, &fault.thrown) {
            (Symptom::Throws(class), Some(thrown)) if class != STACK_OVERFLOW => explain(
                rules,
                executor,
                builder,
                &Failure {
                    sequence,
                    outcome,
                    thrown,
                },
            ),
            _ => Explanation::None,
        };
        match explanation {
            Explanation::Demanded(rule, repaired) => {
                let doubt = if repaired.is_some() {
                    Doubt::CuredByRepair
                } else {
                    Doubt::NoRepair
                };
                return Some(self.note_misuse(fault, rule, doubt, repaired));
            }
            // An order that only the library itself has to keep needs no comment.
            Explanation::Undocumented(gap, repaired) => {
                let finding = match doubt {
                    Some(Doubt::NotPublished) => Finding {
                        fault,
                        doubt,
                        repaired: None,
                    },
                    _ => Finding {
                        fault,
                        doubt: Some(Doubt::Undocumented(gap)),
                        repaired,
                    },
                };
                return Some(self.note(finding));
            }
            Explanation::Waived(rule) => rank::back_by_waiver(&mut fault, rule),
            Explanation::None => {}
        }
        let mut lab = Lab {
            rules,
            executor,
            builder,
            sequence,
        };
        if is_excused_by_experiment(&mut lab, &fault) {
            return None;
        }
        if let Some(cause) = self.lift(executor, builder, &fault, sequence, doubt) {
            return Some(cause);
        }
        Some(self.note_bug(fault, sequence, doubt))
    }

    /// Tries to show the failure from further outside. A published method is
    /// lifted only to one of its own name, which hands a part of its text down to it.
    fn lift(
        &mut self,
        executor: &mut dyn Executor,
        builder: &mut Builder,
        fault: &Fault,
        sequence: &Sequence,
        doubt: Option<Doubt>,
    ) -> Option<Cause> {
        let thrown = fault.thrown.as_ref()?;
        let member = sequence[sequence.last_index()].op.member()?;
        let is_internal = matches!(doubt, Some(Doubt::NotPublished));
        let is_inner_parser = doubt.is_none() && self.named.is_none() && rank::needs_text(sequence);
        if !(is_internal || is_inner_parser)
            || !self
                .tried_to_lift
                .insert((fault.cause.clone(), member.key()))
        {
            return None;
        }
        let mut entries = lift::entries_to(self.rules, member);
        entries.retain(|entry| is_internal || entry.name == member.name);
        let lifted = lift::lifted(self.rules, executor, builder, &entries, sequence, thrown);
        for outer in lifted.into_iter().take(MOST_LIFTED) {
            if let Some(cause) = self.judge(executor, builder, outer)
                && self
                    .findings
                    .get(&cause)
                    .is_some_and(|found| found.doubt.is_none())
            {
                self.lifted.insert(fault.cause.clone());
                return Some(cause);
            }
        }
        None
    }

    fn note_misuse(
        &mut self,
        mut fault: Fault,
        rule: Rc<Rule>,
        doubt: Doubt,
        repaired: Option<Sequence>,
    ) -> Cause {
        fault.cause = misuse_cause(&fault, &rule);
        fault.rule = Some(rule);
        self.note(Finding {
            fault,
            doubt: Some(doubt),
            repaired,
        })
    }

    /// Gives the call much more fuel. `None` if it was only slow; else the cause, by the method
    /// that holds the loop.
    fn confirm_hang(
        &mut self,
        executor: &mut dyn Executor,
        sequence: &Sequence,
        cause: Cause,
        obeys_rules: bool,
    ) -> Option<Cause> {
        let patient = executor.run_one(sequence, Mode::PATIENT);
        if patient.returned() < sequence.len() && obeys_rules {
            self.patiently_run.insert(cause.clone());
        }
        let Ending::Stopped(hazard, detail) = &patient.steps.last()?.ending else {
            return None;
        };
        match detail.rsplit_once('.') {
            Some((class, name)) if *hazard == Hazard::Fuel => Some(Cause::Hang(Method {
                class: class.into(),
                name: name.into(),
            })),
            _ if hazard.is_exhaustion() => Some(cause),
            _ => None,
        }
    }

    fn note_exhaustion(&mut self, sequence: Sequence, hazard: Hazard, is_huge: bool) {
        let Some(member) = sequence[sequence.last_index()].op.member() else {
            return;
        };
        let (doubt, confidence) = if is_huge {
            (Doubt::GivenHugeArgument, 5)
        } else {
            (Doubt::InsideJdk, 30)
        };
        let fault = Fault {
            symptom: Symptom::Exhausts(hazard),
            cause: Cause::Hang(Method {
                class: member.owner,
                name: member.name,
            }),
            class: member.owner,
            member: member.name,
            thrown: None,
            rule: None,
            confidence,
            test: TestCase {
                has_timeout: true,
                ..TestCase::of(sequence)
            },
        };
        self.note(Finding {
            fault,
            doubt: Some(doubt),
            repaired: None,
        });
    }

    fn note_bug(&mut self, mut fault: Fault, sequence: &Sequence, doubt: Option<Doubt>) -> Cause {
        // The sequence is shrunk, so the failure needs that call. One check for it would mend them
        // all.
        if fault.symptom.is_exception()
            && let Some(finisher) = protocol::earlier_finisher(sequence)
        {
            fault.cause = Cause::UseAfter(Method {
                class: finisher.owner,
                name: finisher.name,
            });
        }
        fault.confidence = rank::confidence(self.rules, &fault, sequence);
        let finding = Finding {
            fault,
            doubt,
            repaired: None,
        };
        if doubt.is_none() && self.is_better(&finding) {
            self.witnesses
                .insert(finding.fault.cause.clone(), sequence.clone());
        }
        self.note(finding)
    }

    fn is_better(&self, finding: &Finding) -> bool {
        let rank = |finding: &Finding| (finding.verdict(), Reverse(finding.fault.confidence));
        let known = self.findings.get(&finding.fault.cause);
        known.is_none_or(|known| rank(finding) < rank(known))
    }

    fn note(&mut self, finding: Finding) -> Cause {
        let cause = finding.fault.cause.clone();
        if self.is_better(&finding) {
            self.findings.insert(cause.clone(), finding);
        }
        cause
    }
}

/// The simplest sequence that fails for the same cause.
fn shrunk(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    builder: &mut Builder,
    sequence: Sequence,
    cause: &Cause,
    obeys_rules: bool,
) -> Sequence {
    let mut shows = |candidate: &Sequence| {
        let assessment = assess(rules, executor, candidate);
        (!obeys_rules || assessment.broken.is_empty())
            && assessment
                .faults()
                .iter()
                .any(|fault| fault.cause == *cause)
    };
    // A broken state shows after every later call too, and the first is the one that broke it.
    let first = (0..sequence.last_index())
        .map(|last| sequence.leading_to(last))
        .find(&mut shows);
    let effort = if matches!(cause, Cause::Hang(_)) {
        HANG_SHRINK_EFFORT
    } else {
        SHRINK_EFFORT
    };
    shrink(
        first.unwrap_or(sequence),
        builder,
        effort,
        &mut |candidate, _| shows(candidate),
    )
}

fn misuse_cause(fault: &Fault, rule: &Rule) -> Cause {
    let class = rule.inherited_from.as_ref().unwrap_or(&rule.class);
    let rule_of = Method {
        class: class.as_str().into(),
        name: rule.member.as_str().into(),
    };
    Cause::Misuse {
        rule_of,
        failure: Box::new(fault.cause.clone()),
    }
}
