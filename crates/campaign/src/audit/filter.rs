//! `--where KEY=VALUE`, which chooses findings by what they have in common.

use std::str::FromStr;

use java::api::{is_within, local_name, simple_name};
use model::verdict::{Grounds, Verdict};
use project::build::Wildcard;
use project::report::Finding;
use serde::de::value::StrDeserializer;
use serde::de::{DeserializeOwned, value};

const KEYS: &str = "verdict, cause, class, member, exception and text";

#[derive(Clone, Debug)]
pub enum Filter {
    Verdict(Verdict),
    Cause(Grounds),
    /// A name, with or without its package, or a pattern as for `--class`.
    Class(String),
    Member(String),
    Exception(String),
    /// In lower case.
    Text(String),
}

impl FromStr for Filter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pair = text.split_once('=');
        let pair = pair.map(|(key, value)| (key.trim(), value.trim()));
        let Some((key, value)) = pair.filter(|(_, value)| !value.is_empty()) else {
            return Err(format!("expected KEY=VALUE; the keys are {KEYS}"));
        };
        Ok(match key {
            "verdict" => Self::Verdict(named(value)?),
            "cause" => Self::Cause(named(value)?),
            "class" => Self::Class(value.into()),
            "member" => Self::Member(value.trim_end_matches("()").into()),
            "exception" => Self::Exception(value.into()),
            "text" => Self::Text(value.to_lowercase()),
            _ => return Err(format!("there is no key `{key}`; the keys are {KEYS}")),
        })
    }
}

/// As `report.json` spells it.
fn named<T: DeserializeOwned>(name: &str) -> Result<T, String> {
    T::deserialize(StrDeserializer::<value::Error>::new(name))
        .map_err(|error| error.to_string().replace("variant", "value"))
}

impl Filter {
    pub fn admits(&self, finding: &Finding) -> bool {
        match self {
            Self::Verdict(verdict) => finding.verdict == *verdict,
            Self::Cause(cause) => finding.cause == Some(*cause),
            Self::Class(name) => match Wildcard::parse(name) {
                Some(pattern) => pattern.matches(&finding.class),
                None => {
                    is_within(&finding.class, name) || is_within(local_name(&finding.class), name)
                }
            },
            Self::Member(name) => finding.member == *name,
            Self::Exception(name) => {
                let thrown = finding.exception.as_deref();
                thrown.is_some_and(|thrown| thrown == name || simple_name(thrown) == name)
            }
            Self::Text(part) => {
                let further = [&finding.sentence, &finding.message, &finding.test];
                let mut texts = further
                    .into_iter()
                    .flatten()
                    .cloned()
                    .chain([finding.title()]);
                texts.any(|text| text.to_lowercase().contains(part))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_looks_at_its_own_part() {
        let finding = serde_json::json!({
            "id": "", "verdict": "unclear", "cause": "not-published", "class": "a.b.Cart$Line",
            "member": "add", "exception": "java.lang.Error", "reason": "add() throws Error",
            "subject": "", "confidence": 1, "code": "",
        });
        let finding: Finding = serde_json::from_value(finding).unwrap();
        for (key, fitting, other) in [
            ("verdict", "unclear", "bug"),
            ("cause", "not-published", "hang"),
            ("class", "a.**", "a.*"),
            ("class", "Cart", "Car"),
            ("member", "add()", "addAll"),
            ("exception", "Error", "lang"),
            ("text", "THROWS err", "returns"),
        ] {
            let admits = |value| {
                Filter::from_str(&format!("{key}={value}"))
                    .unwrap()
                    .admits(&finding)
            };
            assert!(admits(fitting) && !admits(other), "{key}");
        }
    }

    #[test]
    fn a_mistake_is_named_with_what_would_do() {
        let complaint = |text| Filter::from_str(text).unwrap_err();
        assert!(complaint("verdict=bugs").contains("`false-alarm`"));
        assert!(complaint("klass=A").contains("`klass`"));
        assert!(complaint("text=").contains("KEY=VALUE"));
    }
}
