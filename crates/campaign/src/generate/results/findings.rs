//! Turns what the oracle has found into the report's findings, and into the tests that show them.

use engine::oracle;
use engine::oracle::{Cause, Method, Symptom};
use engine::suite::Draft;
use java::api::{Name, simple_name};
use junit::emit;
use junit::emit::{TestFile, quote};
use model::sequence::TestCase;
use model::verdict::{Grounds, Verdict};
use project::report::{Finding, GapNote, RuleNote};
use rules::spec::{Claim, Rule};

use super::ResultWriter;
use crate::generate::places::{place_of, stack_of};

impl ResultWriter<'_> {
    /// Notes the exception that a regression test expects, if any. The test is the last of `file`.
    pub(super) fn note_expected(&mut self, draft: &Draft, test: &TestCase, file: &TestFile) {
        let Some(exception) = draft.throws else {
            return;
        };
        let member = test.sequence[test.act].op.name();
        let id = Cause::Expected {
            class: exception,
            by: Method {
                class: draft.class,
                name: member.into(),
            },
        }
        .id();
        let (cause, why) = if draft.explained_by.is_some() {
            (Grounds::Documented, "as its comment says")
        } else {
            (Grounds::OnPurpose, "on purpose")
        };
        let finding = Finding {
            cause: Some(cause),
            exception: Some(exception.to_string()),
            reason: format!(
                "{} throws {}, {why}",
                oracle::label(member),
                simple_name(&exception)
            ),
            test: last_test(file),
            code: self.printer.test(test).body(),
            confidence: if draft.explained_by.is_some() { 90 } else { 70 },
            ..self.blank(
                id,
                Verdict::Expected,
                draft.class,
                member,
                draft.explained_by.as_deref(),
            )
        };
        self.findings.push(finding);
    }

    fn blank(
        &self,
        id: String,
        verdict: Verdict,
        class: Name,
        member: &str,
        rule: Option<&Rule>,
    ) -> Finding {
        Finding {
            id,
            verdict,
            cause: None,
            class: class.to_string(),
            member: member.to_owned(),
            exception: None,
            reason: String::new(),
            headline: None,
            sentence: rule.map(|rule| rule.sentence.clone()),
            test: None,
            file: None,
            subject: self.subject.to_string(),
            confidence: 0,
            code: String::new(),
            repaired: None,
            message: None,
            place: None,
            stack: Vec::new(),
            rule: rule.map(note_of),
            gap: None,
            kin: Vec::new(),
            also: Vec::new(),
            judged: Vec::new(),
            is_old: false,
        }
    }

    pub(super) fn finding(&mut self, finding: &oracle::Finding, file: &mut TestFile) {
        let fault = &finding.fault;
        let id = fault.cause.id();
        let mut method = self.printer.test(&fault.test);
        let code = self.printer.calls(&fault.test);
        let mut test = None;
        if finding.verdict() != Verdict::Unclear {
            method.comments = vec![format!("{id}: {}.", finding.reason())];
            method.comments.extend(fault.rule.as_deref().map(quote));
            if finding.verdict() == Verdict::FalseAlarm {
                self.printer
                    .disable(&mut method, "breaks a documented rule");
            }
            file.add(method, &[test_name(finding, &self.subject)]);
            test = last_test(file);
        }
        let finding = Finding {
            exception: fault.thrown.as_ref().map(|thrown| thrown.class.to_string()),
            cause: Some(finding.grounds()),
            gap: gap_of(finding),
            kin: oracle::kin_of(self.rules, fault),
            reason: finding.reason(),
            headline: finding.is_misuse().then(|| finding.headline()),
            test,
            confidence: fault.confidence,
            code,
            repaired: finding
                .repaired
                .clone()
                .map(|sequence| self.printer.calls(&TestCase::of(sequence))),
            message: fault
                .thrown
                .as_ref()
                .and_then(|thrown| thrown.message.clone()),
            place: place_of(fault, self.module_search.rules),
            stack: stack_of(fault),
            ..self.blank(
                id,
                finding.verdict(),
                fault.class,
                &fault.member,
                fault.rule.as_deref(),
            )
        };
        self.findings.push(finding);
    }
}

/// As `Class#method`.
fn last_test(file: &TestFile) -> Option<String> {
    Some(format!("{}#{}", file.class(), file.tests.last()?.name))
}

fn test_name(finding: &oracle::Finding, subject: &Name) -> String {
    let fault = &finding.fault;
    let stem = if fault.member == fault.test.sequence[fault.test.act].op.name() {
        emit::stem(&fault.test, subject)
    } else {
        fault.member.replace("<init>", "constructor")
    };
    match (fault.symptom, &fault.thrown) {
        _ if finding.verdict() == Verdict::FalseAlarm => stem + "FailsWhenMisused",
        (Symptom::Exhausts(_), _) => stem + "ShouldEnd",
        (symptom, Some(thrown)) if symptom.is_exception() => {
            stem + "ShouldNotThrow" + simple_name(&thrown.class).trim_end_matches("Exception")
        }
        _ if fault.rule.is_some() => stem + "ShouldDoAsDocumented",
        _ => stem + "ShouldKeepItsContract",
    }
}

fn gap_of(finding: &oracle::Finding) -> Option<GapNote> {
    let gap = finding.gap()?;
    Some(GapNote {
        class: gap.call.owner.to_string(),
        member: gap.call.name.to_string(),
        field: gap.field.to_string(),
        sentence: finding.sentence_to_add()?,
    })
}

pub(super) fn note_of(rule: &Rule) -> RuleNote {
    let (others, argument) = if let Claim::Order(order) = &rule.claim {
        (&order.other[..], order.argument)
    } else {
        (&[][..], None)
    };
    RuleNote {
        class: rule.stated_by().to_owned(),
        member: rule.member.clone(),
        params: rule.params.clone(),
        relation: rule.claim.kind(),
        other: others
            .iter()
            .map(|other| format!("{}{}", if other.negated { "!" } else { "" }, other.name))
            .collect(),
        argument,
        sentence: rule.sentence.clone(),
        file: rule.file.clone(),
        line: rule.line,
    }
}
