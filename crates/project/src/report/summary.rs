//! The few lines that end a run: bugs first, then false alarms, then the tests and where they are.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use base::text::{count, printable, shortened};
use engine::oracle::label;
use java::api::local_name;
use model::verdict::Verdict;

use super::class::newly_fixed;
use super::state::REPORT_HTML;
use super::{ClassReport, Finding, Report, hints};
use crate::decisions::Status;
use crate::out_folder::{ERRORS, REGRESSION};

const MOST_LISTED: usize = 8;
/// Expected exceptions are listed only if there are no more than these.
const FEW: usize = 3;
const LONGEST_QUOTE: usize = 160;

struct Summary<'a> {
    report: &'a Report,
    findings: &'a [&'a Finding],
    classes: &'a [&'a ClassReport],
    out: &'a Path,
    text: String,
}

/// Takes the findings and the classes of this run.
pub fn render(
    report: &Report,
    findings: &[&Finding],
    classes: &[&ClassReport],
    out: &Path,
) -> String {
    let mut summary = Summary {
        report,
        findings,
        classes,
        out,
        text: String::new(),
    };
    summary.add_new_bugs();
    summary.add_unverified();
    summary.add_settled_bugs();
    summary.add_gaps();
    summary.add_misuse();
    summary.add_fixed_bugs();
    summary.add_idle_decisions();
    summary.add_unfinished();
    summary.add_tests();
    summary.add_report();
    summary.text
}

impl<'a> Summary<'a> {
    fn add_new_bugs(&mut self) {
        let mut bugs = self.with(Verdict::Bug);
        let has_any = !bugs.is_empty();
        bugs.retain(|bug| self.report.fails_on(bug));
        if bugs.is_empty() && !self.report.stats.interrupted {
            self.line(if has_any {
                "No new bugs found."
            } else {
                "No bugs found."
            });
        }
        let heading = format!(
            "{}, with failing tests in {}",
            count(bugs.len(), "bug"),
            self.out.join(ERRORS).display()
        );
        self.section(&heading, &bugs, MOST_LISTED);
    }

    fn add_unverified(&mut self) {
        let mut unclear = self.with(Verdict::Unclear);
        unclear.retain(|finding| {
            self.classes
                .iter()
                .any(|class| class.unfinished.is_some() && class.class == finding.subject)
        });
        let heading = count(unclear.len(), "unclear finding") + " in unfinished classes";
        self.section(&heading, &unclear, MOST_LISTED);
    }

    /// Those that do not fail the run.
    fn add_settled_bugs(&mut self) {
        let mut old = Vec::new();
        let mut known = Vec::new();
        let mut dismissed = Vec::new();
        for bug in self.with(Verdict::Bug) {
            match self.report.status(bug) {
                None | Some(Status::Bug) if bug.is_old => old.push(bug),
                None | Some(Status::Bug) => {}
                Some(Status::Known) => known.push(bug),
                Some(Status::NotABug | Status::WrongRule) => dismissed.push(bug),
            }
        }
        let heading = count(old.len(), "bug") + " that the merge base has too";
        self.section(&heading, &old, MOST_LISTED / 2);
        self.section(&count(known.len(), "known bug"), &known, MOST_LISTED);
        let heading = count(dismissed.len(), "bug") + " dismissed in review";
        self.section(&heading, &dismissed, 0);
    }

    /// One line for each missing call, however many members need it.
    fn add_gaps(&mut self) {
        let mut gaps = 0;
        let mut by_call = BTreeMap::<_, BTreeSet<String>>::new();
        for finding in self.with(Verdict::Unclear) {
            if let Some(gap) = &finding.gap
                && self.report.status(finding).is_none()
            {
                gaps += 1;
                let call = format!("{}.{}()", local_name(&gap.class), gap.member);
                by_call
                    .entry(call)
                    .or_default()
                    .insert(label(&finding.member));
            }
        }
        let mut items = Vec::new();
        for (call, members) in by_call {
            let members: Vec<String> = members.into_iter().collect();
            items.push(format!("{call} has to come before {}", members.join(", ")));
        }
        let heading = count(gaps, "gap")
            + " in the docs: calls that are needed first, though no comment says so";
        self.list(&heading, &items, MOST_LISTED / 2);
    }

    fn add_misuse(&mut self) {
        let false_alarms = self.with(Verdict::FalseAlarm);
        let heading = format!(
            "{}: failures that come from breaking a documented rule",
            count(false_alarms.len(), "false alarm")
        );
        self.section(&heading, &false_alarms, MOST_LISTED / 2);

        let mut explained = self.with(Verdict::Expected);
        let all = explained.len();
        explained.retain(|finding| finding.sentence.is_some());
        let mut heading =
            count(explained.len(), "expected exception") + " that the Javadoc explains";
        if all > explained.len() {
            heading += &format!(", of {all} in all");
        }
        let most = if explained.len() <= FEW { FEW } else { 0 };
        self.section(&heading, &explained, most);
    }

    fn add_fixed_bugs(&mut self) {
        let titles: Vec<String> = newly_fixed(self.classes)
            .map(|fixed| fixed.title.clone())
            .collect();
        let heading = count(titles.len(), "fixed bug") + ", now guarded by regression tests";
        self.list(&heading, &titles, usize::MAX);
    }

    /// The decisions on this run's classes that no finding answers to any more.
    fn add_idle_decisions(&mut self) {
        let findings = &self.report.findings;
        let answered: BTreeSet<&String> = findings.iter().map(|finding| &finding.id).collect();
        let mut idle = Vec::new();
        for decision in self.report.decisions.iter() {
            if answered.contains(&decision.id) {
                continue;
            }
            let is_its_class = |class: &&ClassReport| {
                class.unfinished.is_none() && decision.is_about(&class.class)
            };
            if decision.finding.is_none() || self.classes.iter().any(is_its_class) {
                let title = decision.finding.as_ref().unwrap_or(&decision.reason);
                idle.push(format!("{} {title}", decision.id));
            }
        }
        let heading = format!(
            "{} without a finding; `audit --undo ID` removes one",
            count(idle.len(), "decision")
        );
        self.list(&heading, &idle, usize::MAX);
    }

    fn add_unfinished(&mut self) {
        let mut items = Vec::new();
        for class in self.classes {
            if let Some(unfinished) = &class.unfinished {
                items.push(format!("{}: {}", class.class, unfinished.reason));
            }
        }
        let heading = count(items.len(), "class") + " not finished; any earlier tests are kept";
        self.list(&heading, &items, MOST_LISTED);
    }

    fn add_tests(&mut self) {
        let covered = self.sum(|class| class.branches.covered);
        let coverage = match (100 * covered).checked_div(self.sum(|class| class.branches.total)) {
            Some(percent) => format!(", reaching {percent}% of their branches"),
            None => String::new(),
        };
        self.line(&format!(
            "{} for {} of {}{coverage}, in {}",
            count(self.sum(|class| class.tests), "regression test"),
            self.sum(|class| usize::from(class.tests > 0)),
            count(self.classes.len(), "class"),
            self.out.join(REGRESSION).display()
        ));
        if let Some(hints) = hints::summary(self.classes) {
            self.line(&hints);
        }
    }

    fn add_report(&mut self) {
        let mut unclear = self.with(Verdict::Unclear);
        unclear.retain(|finding| finding.gap.is_none() && self.report.status(finding).is_none());
        let rest = [
            (unclear.len(), "unclear finding"),
            (self.sum(|class| class.hazards.len()), "stopped call"),
            (self.sum(|class| class.untested.len()), "untested member"),
        ];
        let rest: Vec<String> = rest
            .into_iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, noun)| count(number, noun))
            .collect();
        let mut line = format!("The report is {}", self.out.join(REPORT_HTML).display());
        if !rest.is_empty() {
            line += &format!(", with {}", rest.join(", "));
        }
        self.line(&line);
    }

    fn with(&self, verdict: Verdict) -> Vec<&'a Finding> {
        let all = self.findings.iter().copied();
        all.filter(|finding| finding.verdict == verdict).collect()
    }

    fn sum(&self, of: fn(&ClassReport) -> usize) -> usize {
        self.classes.iter().map(|class| of(class)).sum()
    }

    /// With `most` at 0, the heading stands alone.
    fn section(&mut self, heading: &str, findings: &[&Finding], most: usize) {
        if findings.is_empty() {
            return;
        }
        self.line(heading);
        if most == 0 {
            return;
        }
        for finding in findings.iter().take(most) {
            let mut line = format!("  {}", finding.short_title());
            if let Some(decision) = self.report.decision(finding)
                && let Some(ticket) = &decision.ticket
            {
                line += &format!(" ({ticket})");
            }
            self.line(&line);
            if let Some(sentence) = &finding.sentence {
                self.line(&format!("      \"{}\"", shortened(sentence, LONGEST_QUOTE)));
            }
        }
        self.count_unlisted(findings.len(), most);
    }

    fn list(&mut self, heading: &str, items: &[String], most: usize) {
        if items.is_empty() {
            return;
        }
        self.line(heading);
        for item in items.iter().take(most) {
            self.line(&format!("  {item}"));
        }
        self.count_unlisted(items.len(), most);
    }

    fn count_unlisted(&mut self, all: usize, most: usize) {
        if all > most {
            self.line(&format!("  and {} more", all - most));
        }
    }

    fn line(&mut self, line: &str) {
        self.text += &printable(line);
        self.text.push('\n');
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::decisions::Decisions;
    use crate::report::Stats;

    fn summary_of(findings: &[Finding]) -> String {
        let report = Report::fold([].iter(), Stats::default(), Decisions::default());
        let findings: Vec<&Finding> = findings.iter().collect();
        render(&report, &findings, &[], Path::new("out"))
    }

    fn finding(verdict: Verdict, reason: &str) -> Finding {
        Finding {
            verdict,
            reason: reason.into(),
            ..Finding::sample("0123456789", "shop.Cart")
        }
    }

    #[test]
    fn a_finding_is_listed_by_its_headline_or_else_by_its_reason() {
        let misuse = Finding {
            headline: Some("add throws".into()),
            ..finding(Verdict::FalseAlarm, "add throws after close")
        };
        let bug = finding(Verdict::Bug, "size is wrong in a sequence");
        let text = summary_of(&[misuse, bug]);
        assert!(text.contains("\n  Cart: add throws\n"), "{text}");
        assert!(
            text.contains("\n  Cart: size is wrong in a sequence\n"),
            "{text}"
        );
    }

    #[test]
    fn gaps_in_the_docs_are_listed_by_the_missing_call() {
        let gap = |member: &str| Finding {
            member: member.into(),
            gap: Some(crate::report::GapNote {
                class: "shop.Cart".into(),
                member: "open".into(),
                field: "items".into(),
                sentence: String::new(),
            }),
            ..finding(Verdict::Unclear, "")
        };
        let text = summary_of(&[gap("add"), gap("total")]);
        assert!(text.contains("\n2 gaps in the docs"), "{text}");
        assert!(
            text.contains("\n  Cart.open() has to come before add(), total()\n"),
            "{text}"
        );
        assert!(!text.contains("unclear"), "{text}");
    }

    #[test]
    fn a_bug_of_the_merge_base_is_not_new() {
        let old = Finding {
            is_old: true,
            ..finding(Verdict::Bug, "add throws")
        };
        let text = summary_of(&vec![old; 5]);
        assert!(
            text.starts_with("No new bugs found.\n5 bugs that the merge base has too\n"),
            "{text}"
        );
        assert!(text.contains("\n  and 1 more\n"), "{text}");
    }
}
