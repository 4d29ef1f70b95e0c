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
use java::api::local_name;
use model::verdict::Verdict;
use rules::spec::Kind;
use serde::{Deserialize, Serialize};
pub use store::{record, undo};
use toml::Spanned;
use tracing::warn;

use crate::build::ConfigFiles;
use crate::config::{explained, line_at};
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
    pub(crate) fn holds_for(&self, verdict: Verdict, sentence: Option<&str>) -> bool {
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

    /// Whether this is about the class, or about one nested in it. The file keeps only the
    /// finding's title, which starts with the name of its class.
    pub(crate) fn is_about(&self, class: &str) -> bool {
        let Some(title) = &self.finding else {
            return false;
        };
        title.split([':', '$']).next() == local_name(class).split('$').next()
    }

    fn check(&self) -> std::result::Result<(), String> {
        let id = &self.id;
        if id.len() != ID_LENGTH || !id.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return Err(format!(
                "{id:?} is not the id of a finding, which has {ID_LENGTH} hexadecimal digits"
            ));
        }
        if self.reason.trim().is_empty() {
            return Err(format!("the decision on {id} needs a reason"));
        }
        let ticket = self.ticket.as_deref().unwrap_or_default();
        if self.status == Status::Known && ticket.trim().is_empty() {
            return Err(format!("the known bug {id} needs a ticket"));
        }
        Ok(())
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
    let at = |offset, problem: String| format!("line {}: {problem}", line_at(text, offset));
    let file: File = toml::from_str(text).map_err(|error| {
        at(
            error.span().map_or(0, |span| span.start),
            explained(error.message()),
        )
    })?;
    let mut by_id = BTreeMap::<String, Decision>::new();
    for table in file.decision {
        let start = table.span().start;
        let mut decision = table.into_inner();
        decision.id = plain_id(&decision.id);
        decision.check().map_err(|problem| at(start, problem))?;
        // Two branches may both have decided, which matters only if they disagree.
        if let Some(earlier) = by_id.get(&decision.id)
            && earlier.status != decision.status
        {
            let id = &decision.id;
            let first = earlier.status.name();
            let second = decision.status.name();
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
    fn a_decision_is_about_the_class_that_its_title_names() {
        let decisions = parse(&table("bug", "finding = 'Cart$Line: add throws'")).unwrap();
        assert!(decisions["0123456789"].is_about("shop.Cart"));
        assert!(!decisions["0123456789"].is_about("shop.Carton"));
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
