//! The English of findings. Nothing reads it back: no id and no decision depends on it.

use java::api::simple_name;
use model::exec::Hazard;

use super::fault::{Doubt, Finding, Symptom, Whose};
use super::values::{contrast, recital};

/// How a sentence names a member.
pub fn label(member: &str) -> String {
    if member == "<init>" {
        "the constructor".into()
    } else {
        format!("{member}()")
    }
}

/// What the doubt adds to a headline.
fn caveat(doubt: Doubt) -> String {
    let words = match doubt {
        Doubt::Undocumented(gap) => {
            let call = label(&gap.call.name);
            return format!(" unless {call} is called first, which no comment says");
        }
        Doubt::NeedsHugeArgument => "; it needs a huge argument",
        Doubt::NotPublished => "; it was seen only through members that are not published",
        Doubt::PossibleMisuse => {
            "; it goes away with another order of calls, for which a comment may ask"
        }
        Doubt::Misread => "; that is so for most inputs, so the comment is wrong or was misread",
        Doubt::MadeUpAnnotations => "; it needs a class whose annotations the test has made up",
        Doubt::MadeUpRows => {
            "; it needs a mock to give several objects that may never come together"
        }
        Doubt::UsualInClass => "; other members of the class document that exception",
        Doubt::AssembledByHand => {
            "; it needs an object that is put together by hand, which the library would build"
        }
        Doubt::OwnPart => {
            "; it needs a constructor without a comment, which the library calls for itself"
        }
        Doubt::UncheckedNumber => {
            "; it needs a negative number or an empty span, which an earlier call takes unchecked"
        }
        Doubt::InDependency => "; it fails deep inside a dependency",
        Doubt::Customary => "; many classes depart from the JDK in this way",
        Doubt::ImplausibleObject => "; it needs an object built of an absurd value",
        // Other parts of the sentence tell these.
        Doubt::CuredByRepair
        | Doubt::NoRepair
        | Doubt::GivenHugeArgument
        | Doubt::InsideJdk
        | Doubt::Unbacked => "",
    };
    words.to_owned()
}

impl Finding {
    /// What happens, as the start of a sentence.
    pub fn headline(&self) -> String {
        let doubt = self.doubt.map(caveat).unwrap_or_default();
        format!("{} {}{doubt}", label(&self.fault.member), self.behaviour())
    }

    /// Completes "The method ...".
    fn behaviour(&self) -> String {
        match (self.fault.symptom, self.doubt) {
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
            (Symptom::Throws(class), _) if self.fault.rule.is_some() || self.gap().is_some() => {
                format!("throws {}", simple_name(&class))
            }
            (Symptom::Throws(class), _) => {
                format!("throws {}, which nothing documents", simple_name(&class))
            }
            (Symptom::NeedsOptionalCall(class), _) => {
                format!(
                    "throws {}, though a comment says that the call should work",
                    simple_name(&class)
                )
            }
            (Symptom::RefusesAllowedNull, _) => {
                "throws NullPointerException for a null that its comment allows".into()
            }
            (Symptom::Breaks(law, None), _) => {
                let values = match &self.fault.sides {
                    Some(sides) => Some(contrast(sides)),
                    None => recital(&self.fault.test, &self.fault.readings),
                };
                match values {
                    Some(values) => format!("{}: {values}", law.breach()),
                    None => law.breach(),
                }
            }
            (Symptom::Breaks(law, Some(class)), _) => {
                format!("{}: it throws {}", law.breach(), simple_name(&class))
            }
            (Symptom::FailsAssertion, _) => {
                "fails an assertion that no comment and no contract is known to back".into()
            }
        }
    }

    /// For a gap in the docs: what the comment of the failing member should say.
    pub fn sentence_to_add(&self) -> Option<String> {
        let gap = self.gap()?;
        let (class, method) = (simple_name(&gap.call.owner), gap.call.name);
        let test = &self.fault.test;
        let failing = test.sequence[test.act].op.member()?;
        if gap.call.is_static && gap.call.erased_result.is(&gap.call.owner) {
            return Some(format!(
                "The {{@code {class}}} must have been made by {{@link {class}#{method}}}."
            ));
        }
        let object = match gap.on {
            Whose::Receiver => {
                return Some(format!(
                    "{{@link #{method}}} must be called before this method."
                ));
            }
            Whose::Argument(index) => failing.parameter_names.get(index),
            Whose::Other => None,
        };
        let object = object.map_or(format!("the {{@code {class}}}"), |name| {
            format!("{{@code {name}}}")
        });
        Some(format!(
            "{{@link {class}#{method}}} must have been called on {object}."
        ))
    }

    /// One sentence.
    pub fn reason(&self) -> String {
        let headline = self.headline();
        match self.doubt {
            Some(Doubt::CuredByRepair) => format!(
                "{headline} in a sequence that breaks a documented rule; the failure goes away \
                 when the rule is obeyed"
            ),
            Some(Doubt::NoRepair) => format!(
                "{headline} in a sequence that may break a documented rule; that is not \
                 confirmed, as no sequence that obeys the rule could be built"
            ),
            _ => headline,
        }
    }
}
