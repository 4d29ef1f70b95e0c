//! Rules to and from JSON: our own format, which extends CallMeMaybe's five keys.

use std::collections::BTreeMap;
use std::path::Path;

use base::error::{Context, Error, Result};
use base::text::{Decoded, read_at_most};
use serde::{Deserialize, Serialize};
use tracing::warn;

use super::parts::Parts;
use super::signature::Signature;
use super::{
    Access, Claim, Condition, Kind, Order, Origin, Other, Promise, Relation, Rule, keys, randoop,
};

/// The most that is read of one file, in a zip or not.
const LARGEST_FILE: u64 = 64 << 20;

const FORMAT: u32 = 1;

/// One rule as it is written. Only `operationSignature` is always there.
#[derive(Default, Serialize, Deserialize)]
#[serde(
    rename_all = "camelCase",
    deny_unknown_fields,
    expecting = "a rule, as a JSON object"
)]
pub struct Record {
    operation_signature: String,
    #[serde(default)]
    is_constructor: bool,
    #[serde(default)]
    must_precede: String,
    #[serde(default)]
    must_follow: String,
    #[serde(default)]
    comment: String,
    class: Option<String>,
    member: Option<String>,
    params: Option<Vec<String>>,
    access: Option<Access>,
    relation: Option<Kind>,
    #[serde(default)]
    other: Vec<String>,
    /// The overloads that are meant, for those names in `other` where not all are.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    overloads: BTreeMap<String, Vec<Vec<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    argument: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exception: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    condition: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    guard: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    advice: bool,
    origin: Option<Origin>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inherited_from: Option<String>,
    file: Option<String>,
    line: Option<u32>,
    format: Option<u32>,
}

/// The rules of one record. Going through this type gives every complaint its position in the file.
#[derive(Deserialize)]
#[serde(try_from = "Record")]
struct Rules(Vec<Rule>);

/// Reads a file of rules: ours, CallMeMaybe's or Randoop's.
pub fn read_rules(path: &Path) -> Result<Vec<Rule>> {
    let file = path.display().to_string();
    let unreadable = || format!("cannot read the rules in {file}");
    let bytes = std::fs::File::open(path)
        .and_then(|file| read_at_most(file, LARGEST_FILE))
        .or_input(unreadable)?;
    if !bytes.starts_with(b"PK") {
        return read_file(file, &bytes);
    }
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(bytes)).or_input(unreadable)?;
    let mut rules = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index(index).or_input(unreadable)?;
        let name = entry.name().to_owned();
        if name.ends_with(".json") && !name.starts_with("__MACOSX/") {
            let bytes = read_at_most(entry, LARGEST_FILE)
                .or_input(|| format!("{}!{name}", unreadable()))?;
            rules.extend(read_file(format!("{file}!{name}"), &bytes)?);
        }
    }
    Ok(rules)
}

fn read_file(file: String, bytes: &[u8]) -> Result<Vec<Rule>> {
    let Decoded {
        text,
        has_stray_bytes,
    } = Decoded::new(bytes, None);
    let mut rules = parse(&text).map_err(|error| {
        Error::Input(format!(
            "{file}: {}",
            keys::with_nearest(&error.to_string())
        ))
    })?;
    if has_stray_bytes {
        let line = text
            .lines()
            .take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER))
            .count()
            + 1;
        let complaint = format!("{file}:{line}: this line is not UTF-8; save the file as UTF-8");
        if rules.iter().any(has_garbled_code) {
            return Err(Error::Input(complaint));
        }
        warn!("{complaint}");
    }
    for rule in &mut rules {
        if rule.file.is_empty() {
            rule.file.clone_from(&file);
        }
    }
    Ok(rules)
}

/// A stray byte in the sentence only spoils a quotation. Elsewhere the rule would miss its member,
/// or say another thing.
fn has_garbled_code(rule: &Rule) -> bool {
    let Rule {
        class,
        member,
        params,
        claim,
        ..
    } = rule;
    format!("{class}{member}{params:?}{claim:?}").contains(char::REPLACEMENT_CHARACTER)
}

fn parse(text: &str) -> serde_json::Result<Vec<Rule>> {
    let document: serde_json::Value = serde_json::from_str(text)?;
    if ["operation", "identifiers", "pre", "post", "throws"]
        .iter()
        .any(|key| document[0].get(key).is_some())
    {
        return randoop::parse(text);
    }
    Ok(serde_json::from_str::<Vec<Rules>>(text)?
        .into_iter()
        .flat_map(|rules| rules.0)
        .collect())
}

impl From<&Rule> for Record {
    fn from(rule: &Rule) -> Record {
        let is_constructor = rule.member == "<init>";
        let member = if is_constructor {
            String::new()
        } else {
            format!(".{}", rule.member)
        };
        let mut record = Record {
            operation_signature: format!("{}{member}({})", rule.class, rule.params.join(", ")),
            is_constructor,
            comment: rule.sentence.clone(),
            class: Some(rule.class.clone()),
            member: Some(rule.member.clone()),
            params: Some(rule.params.clone()),
            access: Some(rule.access),
            relation: Some(rule.claim.kind()),
            advice: rule.advice,
            origin: Some(rule.origin),
            inherited_from: rule.inherited_from.clone(),
            file: Some(rule.file.clone()),
            line: Some(rule.line),
            format: Some(FORMAT),
            ..Record::default()
        };
        let text = |condition: &Condition| Some(condition.to_string());
        match &rule.claim {
            Claim::Order(order) => record.set_order(order),
            Claim::Requires(condition) => record.condition = text(condition),
            Claim::AllowsNull(index) => record.argument = Some(*index),
            Claim::Throws {
                exception,
                condition,
            } => {
                record.exception = Some(exception.clone());
                record.condition = text(condition);
            }
            Claim::Promises { guard, property } => {
                record.guard = text(guard);
                record.condition = text(property);
            }
            Claim::Keeps { guard, promise } => {
                record.guard = text(guard);
                record.argument = promise.argument();
                record.code = promise.code().map(ToString::to_string);
                if let Promise::Example { value, .. } = promise {
                    record.value = Some(value.to_string());
                }
            }
        }
        record
    }
}

impl Record {
    fn set_order(&mut self, order: &Order) {
        let object = order
            .argument
            .map_or("receiverObjectID".to_owned(), |index| {
                format!("args[{index}]")
            });
        let call = |other: &Other| {
            let params = other
                .params
                .as_ref()
                .map_or("...".to_owned(), |list| list.join(", "));
            format!("{object}.{}({params})", other.name)
        };
        let calls = order
            .other
            .iter()
            .map(call)
            .collect::<Vec<_>>()
            .join(" || ");
        match order.relation {
            Relation::Before | Relation::Then => self.must_precede = calls,
            Relation::After => self.must_follow = calls,
            Relation::Last | Relation::Once | Relation::Ensures => {}
        }
        for other in &order.other {
            let bare = Other {
                params: None,
                ..other.clone()
            };
            self.other.push(bare.to_string());
            if let Some(params) = &other.params {
                self.overloads
                    .entry(other.name.clone())
                    .or_default()
                    .push(params.clone());
            }
        }
        self.other.dedup();
        self.argument = order.argument;
        self.condition = order.state.as_ref().map(Condition::to_string);
    }

    fn claims(&self) -> std::result::Result<Vec<Claim>, String> {
        let precedes = calls(&self.must_precede)?;
        let follows = calls(&self.must_follow)?;
        let Some(kind) = self.relation else {
            let precede = if self.is_constructor {
                Relation::Then
            } else {
                Relation::Before
            };
            let orders = [(precede, precedes), (Relation::After, follows)]
                .into_iter()
                .filter(|(_, other)| !other.is_empty());
            return Ok(orders
                .map(|(relation, other)| Claim::Order(Order::new(relation, other)))
                .collect());
        };
        let parts = Parts {
            other: if self.other.is_empty() {
                [precedes, follows].concat()
            } else {
                self.others()?
            },
            argument: self.argument,
            condition: self.condition.as_deref(),
            guard: self.guard.as_deref(),
            exception: self.exception.as_deref(),
            code: self.code.as_deref(),
            value: self.value.as_deref(),
        };
        Ok(vec![parts.claim(kind)?])
    }

    fn others(&self) -> std::result::Result<Vec<Other>, String> {
        let mut others = Vec::new();
        for text in &self.other {
            let other = Other::parse(text)?;
            match self.overloads.get(&other.name) {
                Some(overloads) => {
                    others.extend(overloads.iter().map(|params| Other {
                        params: Some(params.clone()),
                        ..other.clone()
                    }));
                }
                None => others.push(other),
            }
        }
        Ok(others)
    }
}

fn calls(alternatives: &str) -> std::result::Result<Vec<Other>, String> {
    alternatives
        .split("||")
        .filter(|call| !call.trim().is_empty())
        .map(Other::parse)
        .collect()
}

impl TryFrom<Record> for Rules {
    type Error = String;

    fn try_from(record: Record) -> std::result::Result<Rules, String> {
        if let Some(format) = record.format.filter(|&format| format != FORMAT) {
            return Err(format!(
                "this rule has format {format}, and this version of callmemaybe reads \
                 format {FORMAT}"
            ));
        }
        let written = Signature::parse(&record.operation_signature, record.is_constructor)?;
        let signature = Signature {
            class: record.class.clone().unwrap_or(written.class),
            member: record.member.clone().unwrap_or(written.member),
            params: record.params.clone().or(written.params),
        };
        let rule = |claim| Rule {
            access: record.access.unwrap_or(Access::Public),
            origin: record.origin.unwrap_or(Origin::User),
            line: record.line.unwrap_or(0),
            inherited_from: record.inherited_from.clone(),
            advice: record.advice,
            ..Rule::by_user(
                signature.clone(),
                claim,
                record.comment.clone(),
                record.file.as_deref().unwrap_or(""),
            )
        };
        let rules: Vec<Rule> = record.claims()?.into_iter().map(rule).collect();
        for rule in &rules {
            rule.claim.check_arguments(rule.params.len())?;
        }
        Ok(Rules(rules))
    }
}
