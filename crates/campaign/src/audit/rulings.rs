//! Ties what a reviewer says to the findings of an output folder, and saves it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use base::text::printable;
use model::verdict::Verdict;
use project::build::{ConfigFiles, default_out};
use project::config::{Config, FILE_NAME};
use project::decisions::{self, Decision, Decisions, Status};
use project::report::{self, Finding, Output, Report, RuleNote};
use tracing::info;

use super::{Batch, Filter};

/// A shorter start of an id would too often fit some finding by accident.
const SHORTEST_ID: usize = 4;

/// What a reviewer says, before it is tied to a finding.
pub struct Ruling {
    pub status: Status,
    pub reason: String,
    pub ticket: Option<String>,
}

/// Holds no lock, since a reviewer may think for as long as a run takes.
pub struct Audit {
    pub out: PathBuf,
    files: ConfigFiles,
    pub report: Report,
}

impl Audit {
    /// `out` and `project` are what the user has named.
    pub fn open(out: Option<&Path>, project: Option<&Path>) -> Result<Self> {
        let near = project.unwrap_or(Path::new("."));
        let out = out
            .map(Path::to_owned)
            .or_else(|| report::find_output(Path::new(""), near));
        let out = out.unwrap_or_else(|| default_out(Some(near)));
        let output = Output::open(&out)?;
        let is_named = project.is_some();
        let project = project.map_or_else(|| output.origin().project(), Path::to_owned);
        if !project.is_dir() {
            return Err(Error::Input(format!(
                "{} is not a folder; name the one for {FILE_NAME} with --project",
                project.display()
            )));
        }
        let files = if is_named {
            ConfigFiles::of(&project)
        } else {
            output.origin().config_files()
        };
        // A decision must not go into a file that the next run would refuse.
        Config::load(&files.all())?;
        Ok(Self {
            report: output.report(Decisions::load(&files)?),
            out,
            files,
        })
    }

    pub fn finding(&self, typed: &str) -> Result<&Finding> {
        let findings = self
            .report
            .findings
            .iter()
            .map(|finding| (finding.id.as_str(), finding));
        by_id(
            typed,
            findings,
            &format!("finding in {}", self.out.display()),
        )
    }

    /// The findings that all the filters admit.
    pub fn matching(&self, filters: &[Filter]) -> impl Iterator<Item = &Finding> {
        let findings = self.report.findings.iter();
        findings.filter(|finding| filters.iter().all(|filter| filter.admits(finding)))
    }

    /// Takes in what other runs and reviewers have written meanwhile.
    pub fn reload(&mut self) -> Result<Output> {
        let output = Output::open(&self.out)?;
        Config::load(&self.files.all())?;
        self.report = output.report(Decisions::load(&self.files)?);
        Ok(output)
    }

    /// The page as it is now, for a server that takes its decisions.
    pub fn page(&mut self) -> Result<String> {
        Ok(self.reload()?.page(&self.report))
    }

    /// Nothing is saved if an entry is wrong.
    pub fn apply(&mut self, batch: &Batch) -> Result<()> {
        let decisions = batch
            .rulings()
            .map(|(id, ruling)| decision(self.finding(id)?, &ruling))
            .collect::<Result<Vec<_>>>()?;
        // Someone else may have taken it back already.
        let mut undone = batch.undo.clone();
        undone.retain(|id| self.report.decisions.get(id).is_some());
        self.record(&decisions)?;
        self.undo(&undone)
    }

    pub fn decide(&mut self, ids: &[String], ruling: &Ruling) -> Result<()> {
        let decisions = ids
            .iter()
            .map(|id| decision(self.finding(id)?, ruling))
            .collect::<Result<Vec<_>>>()?;
        self.record(&decisions)?;
        self.refresh()
    }

    fn record(&self, decisions: &[Decision]) -> Result<()> {
        let files = decisions::record(&self.files, decisions)?;
        for (decision, file) in decisions.iter().zip(files) {
            info!(
                "Recorded {} as {} in {}",
                decision.id,
                decision.status.name(),
                file.display()
            );
            if let Some(member) = &decision.member {
                info!(
                    "The rule on {} is switched off from the next run on.",
                    printable(member)
                );
            } else if decision.status == Status::Bug && decision.verdict != Some(Verdict::Bug) {
                info!("It is now listed with the bugs, but only the verdict `bug` fails a run.");
            }
        }
        Ok(())
    }

    /// Looks among the decisions, since one may outlive its finding.
    pub fn undo(&mut self, ids: &[String]) -> Result<()> {
        let decided = || {
            self.report
                .decisions
                .iter()
                .map(|decision| (decision.id.as_str(), decision.id.clone()))
        };
        let among = format!("decision in {}", self.files.nearest().display());
        let ids = ids
            .iter()
            .map(|id| by_id(id, decided(), &among))
            .collect::<Result<Vec<_>>>()?;
        decisions::undo(&self.files, &ids)?;
        for id in BTreeSet::from_iter(ids) {
            info!("Took back the decision on {id}");
        }
        self.refresh()
    }

    fn refresh(&mut self) -> Result<()> {
        let refreshed = Output::open(&self.out)
            .and_then(|output| output.refresh(Decisions::load(&self.files)?));
        self.report = refreshed
            .or_failure(|| format!("{FILE_NAME} is saved, but the reports do not show it yet"))?;
        Ok(())
    }
}

/// The one candidate whose id starts with what was typed.
fn by_id<'c, T>(
    typed: &str,
    candidates: impl Iterator<Item = (&'c str, T)>,
    among: &str,
) -> Result<T> {
    let start = decisions::plain_id(typed);
    if start.len() < SHORTEST_ID {
        return Err(Error::Input(format!(
            "{typed:?} is too short; give at least {SHORTEST_ID} digits of the id"
        )));
    }
    let (ids, mut found): (Vec<_>, Vec<_>) =
        candidates.filter(|(id, _)| id.starts_with(&start)).unzip();
    match found.pop() {
        Some(only) if found.is_empty() => Ok(only),
        Some(_) => Err(Error::Input(format!(
            "{typed:?} starts several ids: {}",
            ids.join(", ")
        ))),
        None => Err(Error::Input(format!(
            "no {among} has the id {typed:?}; `callmemaybe audit --list` shows them"
        ))),
    }
}

fn decision(finding: &Finding, ruling: &Ruling) -> Result<Decision> {
    let rule = (ruling.status == Status::WrongRule)
        .then(|| rule_to_switch_off(finding))
        .transpose()?;
    Ok(Decision {
        id: finding.id.clone(),
        finding: Some(finding.title()),
        verdict: Some(finding.verdict),
        status: ruling.status,
        reason: ruling.reason.trim().to_owned(),
        ticket: ruling
            .ticket
            .as_deref()
            .map(str::trim)
            .filter(|ticket| !ticket.is_empty())
            .map(str::to_owned),
        member: rule.map(RuleNote::signature),
        relation: rule.map(|rule| rule.relation),
        sentence: rule.map(|rule| rule.sentence.clone()),
    })
}

pub fn rule_to_switch_off(finding: &Finding) -> Result<&RuleNote> {
    match &finding.rule {
        None => Err(Error::Input(format!(
            "{} rests on no rule; to dismiss it, use --not-a-bug",
            finding.id
        ))),
        // `[[ignore]]` does not reach the file's own rules.
        Some(rule) if rule.file == FILE_NAME => Err(Error::Input(format!(
            "{} rests on the [[rule]] at line {} of {FILE_NAME}; correct or delete it there",
            finding.id, rule.line
        ))),
        Some(rule) => Ok(rule),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_start_of_an_id_must_fit_one_alone() {
        let find = |typed| {
            by_id(
                typed,
                [("abcd000000", 1), ("abcd111111", 2)].into_iter(),
                "finding",
            )
        };
        assert_eq!(find(" ABCD1").unwrap(), 2);
        assert!(
            find("abcd")
                .unwrap_err()
                .to_string()
                .ends_with("abcd000000, abcd111111")
        );
        assert!(find("").unwrap_err().to_string().contains("too short"));
    }
}
