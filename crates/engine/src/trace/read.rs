//! Reads the JSON Lines that the recorder writes. A line that a kill has cut short costs only
//! itself.

use std::collections::BTreeMap;
use std::sync::Arc;

use base::text::{Decoded, count, decode};
use java::api::{Name, Primitive, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::{Call, FORMAT, Id, Object, State, Trace, Value};

pub const LARGEST_TRACE: u64 = 512 << 20;
/// As JSON, a line takes many times its length.
const LONGEST_LINE: usize = 16 << 20;
/// The JVM's own limit.
const MOST_DIMENSIONS: usize = 255;

/// Why a line is left out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Flaw {
    Damaged,
    TooLong,
}

/// Takes the start of a file.
pub fn is_trace(start: &[u8]) -> bool {
    decode(start, None).starts_with("{\"jvm\":")
}

pub fn read(input: Decoded) -> Result<Trace, String> {
    let mut reader = Reader::default();
    let mut left_out = BTreeMap::<Flaw, Vec<usize>>::new();
    let lines = (1..)
        .zip(input.text.lines())
        .filter(|(_, line)| !line.trim().is_empty());
    for (position, (number, line)) in lines.enumerate() {
        let json = parse(line, input.has_stray_bytes);
        let header = json.as_ref().ok().filter(|json| json["jvm"].is_string());
        match header.and_then(|header| header["format"].as_u64()) {
            Some(format) if format > FORMAT => {
                return Err(format!(
                    "it has format {format}, and this callmemaybe reads format {FORMAT}; upgrade it"
                ));
            }
            None if position == 0 => return Err("it is not a trace of `callmemaybe record`".into()),
            _ => {}
        }
        if let Err(flaw) = json.and_then(|json| reader.line(&json).ok_or(Flaw::Damaged)) {
            left_out.entry(flaw).or_default().push(number);
        }
    }
    let mut trace = reader.trace;
    // These come first, since only the first few problems are shown.
    trace.problems.splice(
        0..0,
        left_out.iter().map(|(flaw, lines)| flaw.describe(lines)),
    );
    trace.calls.sort_by_key(|call| call.start);
    Ok(trace)
}

fn parse(line: &str, has_stray_bytes: bool) -> Result<Json, Flaw> {
    if line.len() > LONGEST_LINE {
        return Err(Flaw::TooLong);
    }
    if has_stray_bytes && line.contains(char::REPLACEMENT_CHARACTER) {
        return Err(Flaw::Damaged);
    }
    serde_json::from_str(line).map_err(|_| Flaw::Damaged)
}

impl Flaw {
    fn describe(self, lines: &[usize]) -> String {
        let what = match self {
            Self::Damaged => "cut short or damaged".to_owned(),
            Self::TooLong => format!("longer than the limit of {} MiB", LONGEST_LINE >> 20),
        };
        format!(
            "{} {what}, and left out; the first is line {}",
            count(lines.len(), "line"),
            lines[0]
        )
    }
}

#[derive(Default)]
struct Reader {
    trace: Trace,
    jvms: FxHashMap<String, u32>,
    class_path: FxHashSet<String>,
    /// That of the line in hand.
    jvm: u32,
    ids: FxHashMap<(u32, u64), Id>,
    long_texts: FxHashMap<Id, Value>,
}

impl Reader {
    fn line(&mut self, json: &Json) -> Option<()> {
        let jvm = json["jvm"].as_str()?;
        let next = self.jvms.len() as u32;
        self.jvm = *self.jvms.entry(jvm.into()).or_insert(next);
        if json["call"].is_string() {
            let call = self.call(json)?;
            self.trace.calls.push(call);
        } else if let Some(home) = json["javaHome"].as_str() {
            self.trace.java_home.get_or_insert(home.into());
        } else if let Some(entries) = json["classPath"].as_array() {
            for entry in entries.iter().filter_map(Json::as_str) {
                if self.class_path.insert(entry.into()) {
                    self.trace.class_path.push(entry.into());
                }
            }
        } else if let Some(problem) = json["problem"].as_str() {
            self.trace.problems.push(problem.into());
        } else {
            // If it could be an object, each line could wrap those before it, without a bound on
            // depth or size.
            let text = self
                .value(&json["text"])
                .filter(|text| text.object().is_none())?;
            let id = self.id(&json["@id"])?;
            self.long_texts.insert(id, text);
        }
        Some(())
    }

    fn call(&mut self, json: &Json) -> Option<Call> {
        let (owner, member) = json["call"].as_str()?.split_once('#')?;
        let (name, descriptor) = member.split_at(member.find('(')?);
        let mut optional = |key: &str| {
            json.get(key)
                .map_or(Some(None), |value| self.value(value).map(Some))
        };
        let (receiver, result) = (optional("receiver")?, optional("result")?);
        let changed = json["changed"].as_object().into_iter().flatten();
        let (start, end) = (json["start"].as_u64()?, json["end"].as_u64()?);
        if start >= end {
            return None;
        }
        Some(Call {
            owner: owner.into(),
            name: name.into(),
            descriptor: descriptor.into(),
            thread: self.id(&json["thread"])?,
            depth: json["depth"].as_u64()?.try_into().ok()?,
            start: (self.jvm, start),
            end: (self.jvm, end),
            is_new: json["new"] == true,
            receiver,
            arguments: self.values(&json["arguments"])?,
            result,
            threw: json["threw"].as_str().map(Name::from),
            changed: changed
                .map(|(at, value)| Some((at.parse().ok()?, self.value(value)?)))
                .collect::<Option<_>>()?,
        })
    }

    fn id(&mut self, json: &Json) -> Option<Id> {
        let next = self.ids.len();
        Some(*self.ids.entry((self.jvm, json.as_u64()?)).or_insert(next))
    }

    fn values(&mut self, json: &Json) -> Option<Vec<Value>> {
        json.as_array()?
            .iter()
            .map(|value| self.value(value))
            .collect()
    }

    fn value(&mut self, json: &Json) -> Option<Value> {
        Some(match json {
            Json::Null => Value::Null,
            Json::Bool(truth) => Value::Integer(Primitive::Boolean, (*truth).into()),
            Json::Number(number) => Value::Integer(Primitive::Int, number.as_i64()?),
            Json::String(text) => Value::Text(text.encode_utf16().collect()),
            Json::Array(_) => return None,
            _ if json["@redacted"] == true => Value::Redacted,
            _ if json["@ref"].is_number() => {
                let id = self.id(&json["@ref"])?;
                self.long_texts.get(&id).cloned().unwrap_or(Value::Ref(id))
            }
            _ if json["units"].is_array() => {
                let unit = |unit: &Json| u16::try_from(unit.as_u64()?).ok();
                Value::Text(
                    json["units"]
                        .as_array()?
                        .iter()
                        .map(unit)
                        .collect::<Option<_>>()?,
                )
            }
            _ => self.typed(json)?,
        })
    }

    fn typed(&mut self, json: &Json) -> Option<Value> {
        let ty = type_named(json["@type"].as_str()?)?;
        let name = json["name"].as_str();
        Some(match (ty.unboxed(), name) {
            _ if json["@id"].is_number() => Value::Object(Arc::new(Object {
                id: self.id(&json["@id"])?,
                ty,
                state: self.state(json)?,
            })),
            (Some(primitive @ Primitive::Float), _) => Value::Decimal(
                primitive,
                f64::from(json["value"].as_str()?.parse::<f32>().ok()?).to_bits(),
            ),
            (Some(primitive @ Primitive::Double), _) => Value::Decimal(
                primitive,
                json["value"].as_str()?.parse::<f64>().ok()?.to_bits(),
            ),
            (Some(primitive), _) => {
                Value::Integer(primitive, json["value"].as_str()?.parse().ok()?)
            }
            (None, Some(name)) if ty.is("java.lang.Class") => Value::Class(type_named(name)?),
            (None, Some(name)) => Value::Enum(ty.class_name()?, name.into()),
            (None, None) => Value::TooLong,
        })
    }

    fn state(&mut self, json: &Json) -> Option<State> {
        let size = || usize::try_from(json["size"].as_u64()?).ok();
        Some(if json["@cut"] == true {
            State::Cut
        } else if let Some((class, field)) = json["constant"]
            .as_str()
            .and_then(|name| name.split_once('#'))
        {
            State::Constant(class.into(), field.into())
        } else if let Some(text) = json.get("text") {
            State::Text(self.value(text)?)
        } else if let Some(bytes) = json.get("bytes") {
            State::Bytes(self.value(bytes)?)
        } else if let Some(elements) = json.get("elements") {
            State::Elements(size()?, self.values(elements)?)
        } else if let Some(entries) = json["entries"].as_array() {
            let entry = |pair: &Json| Some((self.value(pair.get(0)?)?, self.value(pair.get(1)?)?));
            State::Entries(size()?, entries.iter().map(entry).collect::<Option<_>>()?)
        } else if let Some(fields) = json["fields"].as_object() {
            let field =
                |(name, value): (&String, _)| Some((name.as_str().into(), self.value(value)?));
            State::Fields(fields.iter().map(field).collect::<Option<_>>()?)
        } else {
            State::Opaque
        })
    }
}

/// Takes `int`, `a.B$C` or `a.B[]`.
fn type_named(name: &str) -> Option<Type> {
    let component = name.trim_end_matches("[]");
    let primitive = Primitive::ALL
        .into_iter()
        .find(|primitive| primitive.keyword() == component);
    let dimensions = (name.len() - component.len()) / 2;
    if dimensions > MOST_DIMENSIONS {
        return None;
    }
    Some((0..dimensions).fold(
        primitive.map_or_else(|| Type::named(component), Type::from),
        |ty, _| ty.array(),
    ))
}
