//! What reviewers have decided about findings: the `[[decision]]` tables of `callmemaybe.toml`.
//!
//! A decision never changes a verdict. It stands beside it, and says whether a bug still fails the
//! run.

mod edit;
mod store;

use std::collections::BTreeMap;
use std::path::Path;

use base::error::{Error, Result};
use base::text;
use model::verdict::Verdict;
use rules::spec::Kind;
use serde::{Deserialize, Serialize};
pub use store::{record, undo};
use toml::Spanned;
use tracing::warn;

use crate::build::ConfigFiles;
use crate::user_file;

const ID_LENGTH: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Bug,
    /// A bug that has a ticket, and will be mended later.
    Known,
    NotABug,
    /// The finding rests on a rule that the documentation does not mean.
    WrongRule,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decision {
    pub id: String,
    /// Tells a reader of the file what the id stands for.
    pub finding: Option<String>,
    /// The verdict that the reviewer saw.
    pub verdict: Option<Verdict>,
    pub status: Status,
    pub reason: String,
    pub ticket: Option<String>,
    /// For `wrong-rule`, the three keys of the `[[ignore]]` table that switches the rule off.
    pub member: Option<String>,
    pub relation: Option<Kind>,
    pub sentence: Option<String>,
}

/// The decisions of one project, by id.
#[derive(Clone, Debug, Default)]
pub struct Decisions {
    files: ConfigFiles,
    by_id: BTreeMap<String, Decision>,
}

/// The file's other keys are checked by `config`.
#[derive(Deserialize)]
struct File {
    #[serde(default)]
    decision: Vec<Spanned<Decision>>,
}

impl Status {
    /// As the file and the flags spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bug => "bug",
            Self::Known => "known",
            Self::NotABug => "not-a-bug",
            Self::WrongRule => "wrong-rule",
        }
    }

    pub fn dismisses(self) -> bool {
        matches!(self, Self::NotABug | Self::WrongRule)
    }
}

impl Decision {
    /// Whether this still speaks for a finding with its id, which now has this verdict and quotes
    /// this sentence.
    ///
    /// One cause can be a false alarm today and a bug tomorrow, for instance once a wrong rule no
    /// longer excuses it. To have agreed with the false alarm is not to have dismissed the bug.
    pub fn holds_for(&self, verdict: Verdict, sentence: Option<&str>) -> bool {
        let has_become_a_bug =
            verdict == Verdict::Bug && self.verdict.is_some_and(|seen| seen != Verdict::Bug);
        let rests_on_the_rule =
            sentence.is_some_and(|now| now.contains(self.sentence.as_deref().unwrap_or_default()));
        match self.status {
            Status::Bug | Status::Known => true,
            Status::NotABug => !has_become_a_bug,
            Status::WrongRule => !has_become_a_bug && rests_on_the_rule,
        }
    }

    fn check(&self) -> std::result::Result<(), String> {
        if self.id.len() != ID_LENGTH || !self.id.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            Err(format!(
                "{:?} is not the id of a finding, which has {ID_LENGTH} hexadecimal digits",
                self.id
            ))
        } else if self.reason.trim().is_empty() {
            Err(format!("the decision on {} needs a reason", self.id))
        } else if self.status == Status::Known
            && self
                .ticket
                .as_deref()
                .is_none_or(|text| text.trim().is_empty())
        {
            Err(format!("the known bug {} needs a ticket", self.id))
        } else {
            Ok(())
        }
    }
}

impl Decisions {
    /// Of two files that decide on one finding, the nearer counts.
    pub fn load(files: &ConfigFiles) -> Result<Self> {
        let mut by_id = BTreeMap::new();
        for file in files.all().iter().rev() {
            by_id.extend(read(file)?);
        }
        Ok(Self {
            files: files.clone(),
            by_id,
        })
    }

    /// Takes in what was decided during a long run. A file that was broken meanwhile must not cost
    /// the run.
    pub fn reloaded(self) -> Self {
        Self::load(&self.files).unwrap_or_else(|error| {
            warn!("{error}; the decisions that were read at the start are used");
            self
        })
    }

    pub fn get(&self, id: &str) -> Option<&Decision> {
        self.by_id.get(id)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Decision> {
        self.by_id.values()
    }
}

/// An id may have been pasted with a space, or typed in capitals.
pub fn plain_id(id: &str) -> String {
    id.trim().to_ascii_lowercase()
}

fn read(file: &Path) -> Result<BTreeMap<String, Decision>> {
    let text = text::decode(&user_file::read(file)?.unwrap_or_default(), None);
    parse(&text).map_err(|problem| Error::Input(format!("{}: {problem}", file.display())))
}

fn parse(text: &str) -> std::result::Result<BTreeMap<String, Decision>, String> {
    let at = |offset: usize, problem: String| {
        format!(
            "line {}: {problem}",
            text.bytes()
                .take(offset)
                .filter(|&byte| byte == b'\n')
                .count()
                + 1
        )
    };
    let file: File = toml::from_str(text).map_err(|error| {
        at(
            error.span().map_or(0, |span| span.start),
            crate::config::explained(error.message()),
        )
    })?;
    let mut by_id = BTreeMap::<String, Decision>::new();
    for table in file.decision {
        let (start, mut decision) = (table.span().start, table.into_inner());
        decision.id = plain_id(&decision.id);
        decision.check().map_err(|problem| at(start, problem))?;
        // Two branches may both have decided, which matters only if they disagree.
        if let Some(earlier) = by_id
            .get(&decision.id)
            .filter(|earlier| earlier.status != decision.status)
        {
            let (id, first, second) = (&decision.id, earlier.status.name(), decision.status.name());
            return Err(at(
                start,
                format!("{id} is decided both as `{first}` and as `{second}`; delete one"),
            ));
        }
        by_id.insert(decision.id.clone(), decision);
    }
    Ok(by_id)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(status: &str, more: &str) -> String {
        format!("[[decision]]\nid = '0123456789'\nstatus = '{status}'\nreason = 'why'\n{more}\n")
    }

    fn holds(text: String, verdict: Verdict, sentence: Option<&str>) -> bool {
        parse(&text).unwrap()["0123456789"].holds_for(verdict, sentence)
    }

    #[test]
    fn agreeing_with_a_false_alarm_does_not_dismiss_the_bug_that_it_becomes() {
        assert!(holds(
            table("not-a-bug", "verdict = 'false-alarm'"),
            Verdict::FalseAlarm,
            None
        ));
        assert!(!holds(
            table("not-a-bug", "verdict = 'false-alarm'"),
            Verdict::Bug,
            None
        ));
        assert!(holds(table("not-a-bug", ""), Verdict::Bug, None));
        assert!(holds(
            table("known", "verdict = 'unclear'\nticket = 'T-1'"),
            Verdict::Bug,
            None
        ));
    }

    #[test]
    fn a_wrong_rule_dismisses_only_what_still_rests_on_it() {
        let wrong = || table("wrong-rule", "verdict = 'bug'\nsentence = 'Never null.'");
        assert!(holds(wrong(), Verdict::Bug, Some("Never null.")));
        assert!(!holds(wrong(), Verdict::Bug, Some("Returns zero.")));
        assert!(!holds(wrong(), Verdict::Bug, None));
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, message) in [
            (
                table("known", ""),
                "line 1: the known bug 0123456789 needs a ticket",
            ),
            (table("not-bug", ""), "did you mean `not-a-bug`?"),
            (
                table("bug", "tiket = 'T-1'"),
                "line 5: unknown field `tiket`",
            ),
            (table("bug", "").replace("why", " "), "needs a reason"),
            (
                table("bug", "").replace("0123456789", "0123"),
                "\"0123\" is not the id of a finding",
            ),
            (
                table("bug", "") + &table("not-a-bug", ""),
                "line 6: 0123456789 is decided both as `bug` and as",
            ),
        ] {
            let problem = parse(&text).unwrap_err();
            assert!(problem.contains(message), "{problem}");
        }
    }
}
