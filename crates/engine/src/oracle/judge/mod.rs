//! Collects the findings of one subject: one for each cause, shrunk, and repaired where it can be.

mod docket;
mod pursuit;
mod sightings;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use java::api::Name;
use model::exec::{Executor, Outcome};
use model::sequence::{Sequence, Statement, TestCase};
use model::verdict::Verdict;
use rules::spec::Rule;
use rustc_hash::FxHashMap;

use self::docket::Docket;
use super::assess::{Assessment, Standing, assess};
use super::cause::{Cause, Method};
use super::doubts::is_internal;
use super::fault::{Doubt, Fault, Finding, Symptom};
use super::plausibility::plays_the_library;
use super::rank::{self, penalty};
use super::rulebook::Rulebook;
use crate::edit::without_nulls;
use crate::inputs::Builder;

/// A cause that the search brings up is pursued so often, and after that ever more rarely.
const SURE_PURSUITS: u32 = 4;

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
    docket: Docket,
    findings: BTreeMap<Cause, Finding>,
    /// For each bug, the sequence without the observers that its test has.
    witnesses: BTreeMap<Cause, Sequence>,
    /// The repaired sequences that the search has not taken up yet.
    repairs: Vec<Sequence>,
    /// A sequence that breaks a rule is repaired even if it fails as a known bug does.
    pub is_thorough: bool,
    /// The sequence in hand is one of many that a search has come upon.
    is_searching: bool,
}

impl<'a> Judge<'a> {
    pub fn new(rules: &'a Rulebook<'a>, named: Option<Name>) -> Self {
        Self {
            rules,
            named,
            tried_to_lift: BTreeSet::new(),
            lifted: BTreeSet::new(),
            witnesses: BTreeMap::new(),
            repairs: Vec::new(),
            sightings: FxHashMap::default(),
            patiently_run: BTreeSet::new(),
            docket: Docket::default(),
            findings: BTreeMap::new(),
            is_thorough: false,
            is_searching: false,
        }
    }

    pub fn count(&self) -> usize {
        self.findings.len()
    }

    /// Each gets past a failure, and so may lead to code that nothing else has reached.
    pub fn next_repair(&mut self) -> Option<Sequence> {
        self.repairs.pop()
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
        let ledger = self.rules.ledger();
        let mut findings = Vec::new();
        for mut finding in std::mem::take(&mut self.findings).into_values() {
            if let Some(rule) = &finding.fault.rule {
                if finding.fault.symptom.is_violation() && ledger.is_refuted(rule) {
                    continue;
                }
                if finding.doubt.is_none() && ledger.is_misread(rule) {
                    finding.doubt = Some(Doubt::Misread);
                }
            }
            findings.push(finding);
        }
        let bugs = findings
            .iter_mut()
            .filter(|finding| finding.verdict() == Verdict::Bug);
        rank::discount_repeats(bugs.map(|finding| &mut finding.fault));
        findings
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
        let is_excused = matches!(
            assessment.standing,
            Standing::Expected {
                is_intended: false,
                ..
            } | Standing::Blameless
        );
        if is_excused
            && sequence.has_null()
            && let Some(replaced) = without_nulls(&sequence, builder)
        {
            return self.judge(executor, builder, replaced);
        }
        let mut first_cause = None;
        for fault in assessment.faults() {
            let cause = match self.known_cause(fault, &assessment, &sequence) {
                Some(known) => Some(known),
                None if self.is_worn_out(&fault.cause, &sequence) => None,
                None => self.pursue(
                    executor,
                    builder,
                    sequence.clone(),
                    &fault.cause,
                    &assessment,
                ),
            };
            first_cause = first_cause.or(cause);
        }
        first_cause
    }

    /// Whether the search has brought this cause up so often that one more pursuit is unlikely to
    /// end otherwise. It is never so for good.
    fn is_worn_out(&mut self, cause: &Cause, sequence: &Sequence) -> bool {
        let way = (cause.id(), self.goes_inside(sequence));
        self.is_searching && !self.is_due(way, SURE_PURSUITS)
    }

    /// Ways through the internals are counted apart: they are often the easier ones, and would
    /// hide the published way to the same failure.
    fn goes_inside(&self, calls: &[Statement]) -> bool {
        calls
            .iter()
            .any(|call| is_internal(self.rules, self.named, call))
            || plays_the_library(self.rules, self.named, calls)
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
        let name = test.sequence[act].op.name().into();
        let method = Method { class, name };
        let cause = Cause::Assertion(method);
        let fault = Fault::new(Symptom::FailsAssertion, cause, method, rank::UNBACKED, test);
        self.note(Finding {
            fault,
            doubt: Some(Doubt::Unbacked),
            repaired: None,
        })
    }

    fn is_better(&self, finding: &Finding) -> bool {
        let rank = |finding: &Finding| (finding.verdict(), Reverse(finding.fault.confidence));
        let known = self.findings.get(&finding.fault.cause);
        known.is_none_or(|known| rank(finding) < rank(known))
    }

    fn note(&mut self, finding: Finding) -> Cause {
        let cause = finding.fault.cause.clone();
        self.repairs.extend(finding.repaired.clone());
        if self.is_better(&finding) {
            self.findings.insert(cause.clone(), finding);
        }
        cause
    }
}

fn misuse_cause(fault: &Fault, rule: &Rule) -> Cause {
    let rule_of = Method {
        class: rule.stated_by().into(),
        name: rule.member.as_str().into(),
    };
    Cause::Misuse {
        rule_of,
        failure: Box::new(fault.cause.clone()),
    }
}
