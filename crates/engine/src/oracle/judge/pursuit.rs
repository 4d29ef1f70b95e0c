//! Takes one fault to its verdict: shrinks it, repairs it, and looks for the evidence that a bug needs.

use std::rc::Rc;

use model::exec::{Ending, Executor, Frame, Mode, Outcome};
use model::sequence::Sequence;
use rules::spec::Rule;

use super::{Judge, misuse_cause};
use crate::cost::{affordable, cost};
use crate::inputs::Builder;
use crate::oracle::assess::{Assessment, assess};
use crate::oracle::cause::{Cause, Method};
use crate::oracle::doubts::doubt_of;
use crate::oracle::exceptions::STACK_OVERFLOW;
use crate::oracle::excuses::{Lab, is_excused_by_experiment};
use crate::oracle::explain::{Explanation, Failure, explain};
use crate::oracle::fault::{Doubt, Fault, Finding, Symptom};
use crate::oracle::protocol::order_of;
use crate::oracle::repair::{self, Repair, repair};
use crate::oracle::{lift, protocol, rank};
use crate::shrink::shrink;

const SHRINK_EFFORT: usize = 400;
/// Each run of a call that hangs burns all its fuel.
const HANG_SHRINK_EFFORT: usize = 80;
/// So many sequences from the published API are judged for one failure in the internals.
const MOST_LIFTED: usize = 3;

impl Judge<'_> {
    pub(super) fn pursue(
        &mut self,
        executor: &mut dyn Executor,
        builder: &mut Builder,
        sequence: Sequence,
        cause: &Cause,
        first: &Assessment,
    ) -> Option<Cause> {
        let rules = self.rules;
        let sequence = shrunk(self, executor, builder, sequence, cause, first);
        let mut assessment = assess(rules, executor, &sequence);
        let mut fault = assessment
            .faults()
            .iter()
            .find(|fault| fault.cause == *cause)?
            .clone();

        if matches!(fault.symptom, Symptom::Exhausts(_)) && !sequence.has_huge_number() {
            let obeys_rules = assessment.broken.is_empty();
            fault.looping = self.confirm_hang(executor, &sequence, cause, obeys_rules)?;
            if let Some(frame) = fault.looping.first() {
                fault.cause = Cause::Hang(Method {
                    class: frame.class,
                    name: frame.method,
                });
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
        let broken = match protocol::most_basic(&assessment.broken) {
            Some(broken) if !fault.symptom.is_violation() => broken,
            _ => return self.weigh(executor, builder, fault, &sequence, &assessment.outcome),
        };
        let quoted = broken.rule.clone();
        let repair = repair(rules, executor, builder, &sequence, &assessment.broken);
        let (rule, doubt, repaired) = match repair {
            Repair::StillFails(repaired) => {
                self.is_searching = false;
                return self.judge(executor, builder, repaired);
            }
            Repair::Cures(repaired) => (quoted, Doubt::CuredByRepair, Some(repaired)),
            Repair::EndsInRefusal => (quoted, Doubt::CuredByRepair, None),
            // The rule that was read may be beside the point, and another sentence explain the failure.
            Repair::NotFound => {
                match self.explained(executor, builder, &fault, &sequence, &assessment.outcome) {
                    Explanation::Demanded(rule, repaired @ Some(_)) => {
                        (rule, Doubt::CuredByRepair, repaired)
                    }
                    _ => (quoted, Doubt::NoRepair, None),
                }
            }
        };
        Some(self.note_misuse(fault, rule, doubt, repaired))
    }

    fn explained(
        &self,
        executor: &mut dyn Executor,
        builder: &mut Builder,
        fault: &Fault,
        sequence: &Sequence,
        outcome: &Outcome,
    ) -> Explanation {
        match (fault.symptom, &fault.thrown) {
            (Symptom::Throws(class), Some(thrown)) if class != STACK_OVERFLOW => explain(
                self.rules,
                executor,
                builder,
                &Failure {
                    sequence,
                    outcome,
                    thrown,
                },
            ),
            _ => Explanation::None,
        }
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
        let mut doubt = doubt_of(rules, self.named, &fault, sequence);
        match self.explained(executor, builder, &fault, sequence, outcome) {
            Explanation::Demanded(rule, repaired) => {
                let doubt = if repaired.is_some() {
                    Doubt::CuredByRepair
                } else {
                    Doubt::NoRepair
                };
                return Some(self.note_misuse(fault, rule, doubt, repaired));
            }
            // The test has left another library's object half built.
            Explanation::Undocumented(gap, _) if rules.is_third_party(gap.call.owner) => {
                return None;
            }
            // An order that only the library itself has to keep needs no comment.
            Explanation::Undocumented(gap, repaired) => {
                let (doubt, repaired) = match doubt {
                    Some(Doubt::NotPublished) => (doubt, None),
                    _ => (Some(Doubt::Undocumented(gap)), repaired),
                };
                return Some(self.note(Finding {
                    fault,
                    doubt,
                    repaired,
                }));
            }
            Explanation::Waived(rule) => rank::back_by_waiver(&mut fault, rule),
            Explanation::Unsure(rule) if doubt.is_none() => {
                (doubt, fault.rule) = (Some(Doubt::PossibleMisuse), Some(rule));
            }
            Explanation::Unsure(_) | Explanation::None => {}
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
        if let Some(rule) = &fault.rule {
            self.survey(executor, builder, rule, &sequence[sequence.last_index()].op);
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
        let is_internal = matches!(doubt, Some(Doubt::NotPublished | Doubt::OwnPart));
        let is_inner_parser = doubt.is_none() && self.named.is_none() && rank::needs_text(sequence);
        let way = (fault.cause.clone(), member.key());
        if !(is_internal || is_inner_parser) || !self.tried_to_lift.insert(way) {
            return None;
        }
        let mut entries = lift::entries_to(self.rules, member);
        entries.retain(|entry| is_internal || entry.name == member.name);
        let lifted = lift::lifted(self.rules, executor, builder, &entries, sequence, thrown);
        // The way from outside has to be pursued, however often the one inside has been.
        self.is_searching = false;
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
        // The misuse is that of the call whose comment asks for a prepared argument.
        if order_of(&rule).is_some_and(|order| order.argument.is_some()) {
            (fault.class, fault.member) = (rule.class.as_str().into(), rule.member.as_str().into());
        }
        fault.cause = misuse_cause(&fault, &rule);
        fault.rule = Some(rule);
        self.note(Finding {
            fault,
            doubt: Some(doubt),
            repaired,
        })
    }

    /// Gives the call much more fuel. `None` if it was only slow; else the frames around its
    /// loop, if they are known.
    fn confirm_hang(
        &mut self,
        executor: &mut dyn Executor,
        sequence: &Sequence,
        cause: &Cause,
        obeys_rules: bool,
    ) -> Option<Vec<Frame>> {
        let patient = executor.run_one(sequence, Mode::PATIENT);
        if patient.returned() < sequence.len() && obeys_rules {
            self.patiently_run.insert(cause.clone());
        }
        let Ending::Stopped(hazard, detail) = &patient.steps.last()?.ending else {
            return None;
        };
        hazard.is_exhaustion().then(|| Frame::of_loop(detail))
    }

    fn note_bug(&mut self, mut fault: Fault, sequence: &Sequence, doubt: Option<Doubt>) -> Cause {
        // The sequence is shrunk, so the failure needs that call. One check for it would mend them
        // all.
        if fault.symptom.is_exception()
            && let Some(finisher) = protocol::earlier_finisher(sequence)
        {
            fault.cause = Cause::UseAfter(Method::of(finisher));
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
}

/// The simplest sequence that fails for the same cause, and is no less convincing.
fn shrunk(
    judge: &Judge,
    executor: &mut dyn Executor,
    builder: &mut Builder,
    sequence: Sequence,
    cause: &Cause,
    first: &Assessment,
) -> Sequence {
    let (obeys_rules, cost) = (first.broken.is_empty(), cost(&sequence, &first.outcome));
    let was_inside = judge.goes_inside(&sequence);
    let mut shows = |candidate: &Sequence| {
        if !was_inside && judge.goes_inside(candidate) {
            return false;
        }
        let assessment = assess(judge.rules, executor, candidate);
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
        affordable(SHRINK_EFFORT, cost)
    };
    shrink(
        first.unwrap_or(sequence),
        builder,
        effort,
        &mut |candidate, _| shows(candidate),
    )
}
