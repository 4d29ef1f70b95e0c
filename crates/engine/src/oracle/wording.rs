//! The English of findings. Nothing reads it back: no id and no decision depends on it.

use java::api::simple_name;
use model::exec::Hazard;

use super::fault::{Doubt, Finding, Symptom};

/// How a sentence names a member.
pub fn label(member: &str) -> String {
    if member == "<init>" {
        "the constructor".into()
    } else {
        format!("{member}()")
    }
}

impl Finding {
    /// What happens, as the start of a sentence.
    pub fn headline(&self) -> String {
        let what = match (self.fault.symptom, self.doubt) {
            (Symptom::Exhausts(hazard), Some(Doubt::GivenHugeArgument)) => {
                format!("{} for a huge argument", hazard.describe())
            }
            (Symptom::Exhausts(hazard), Some(Doubt::InsideJdk)) => {
                format!(
                    "{} inside the JDK, where a hang cannot be told from a slow call",
                    hazard.describe()
                )
            }
            (Symptom::Exhausts(Hazard::Memory), _) => "runs out of memory".into(),
            (Symptom::Exhausts(_), _) => "does not return".into(),
            (Symptom::Throws(class), _) if self.is_misuse() => {
                format!("throws {}", simple_name(&class))
            }
            (Symptom::Throws(class), _) => {
                format!("throws {}, which nothing documents", simple_name(&class))
            }
            (Symptom::RefusesAllowedNull, _) => {
                "throws NullPointerException for a null that its comment allows".into()
            }
            (Symptom::Breaks(law, None), _) => law.breach(),
            (Symptom::Breaks(law, Some(class)), _) => {
                format!("{}: it throws {}", law.breach(), simple_name(&class))
            }
            (Symptom::FailsAssertion, _) => {
                "fails an assertion that no comment and no contract is known to back".into()
            }
        };
        let doubt = match self.doubt {
            Some(Doubt::NeedsHugeArgument) => "; it needs a huge argument",
            Some(Doubt::NotPublic) => "; it was seen only through members that are not public",
            _ => "",
        };
        format!("{} {what}{doubt}", label(&self.fault.member))
    }

    /// One sentence.
    pub fn reason(&self) -> String {
        let repair = match self.doubt {
            Some(Doubt::CuredByRepair) => "the failure goes away when the rule is obeyed",
            Some(Doubt::NoRepair) => "no sequence that obeys the rule could be built",
            _ => return self.headline(),
        };
        format!(
            "{} in a sequence that breaks a documented rule; {repair}",
            self.headline()
        )
    }
}
