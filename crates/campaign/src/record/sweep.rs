//! Takes out of a finished trace the secrets that the recorder came to know only after it had
//! written them.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use aho_corasick::AhoCorasick;
use jvm::process;
use serde::Deserialize;
use serde_json::{Value, json};

const PLACEHOLDER: &str = "redacted";

/// `list` has a JSON string on each line, from all JVMs that have written to the trace.
pub fn sweep(trace: &Path, list: &Path) -> io::Result<()> {
    let list = fs::read(list)?;
    let words = list
        .split(|byte| *byte == b'\n')
        .filter_map(|line| serde_json::from_slice::<String>(line).ok());
    let secrets = Secrets::new(words)?;
    let folder = process::folder_of(trace);
    let mut swept = BufWriter::new(tempfile::NamedTempFile::new_in(folder)?);
    for line in BufReader::new(File::open(trace)?).split(b'\n') {
        writeln!(swept, "{}", secrets.swept_line(&line?))?;
    }
    swept.into_inner()?.persist(trace)?;
    Ok(())
}

struct Secrets(AhoCorasick);

impl Secrets {
    fn new(words: impl IntoIterator<Item = String>) -> io::Result<Self> {
        AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build(words)
            .map(Self)
            .map_err(io::Error::other)
    }

    /// A line that a kill has cut short loses its contents, but still shows as damaged.
    fn swept_line(&self, line: &[u8]) -> String {
        let Ok(Value::Object(mut parts)) = serde_json::from_slice(line) else {
            return "{\"jvm\":".into();
        };
        for (key, part) in &mut parts {
            self.sweep_part(key, part);
        }
        Value::Object(parts).to_string()
    }

    /// The other parts of a line or of an object are names and counts.
    fn sweep_part(&self, key: &str, part: &mut Value) {
        match (key, part) {
            ("fields" | "changed", Value::Object(values)) => {
                for value in values.values_mut() {
                    self.sweep(value);
                }
            }
            (
                "receiver" | "arguments" | "result" | "text" | "bytes" | "elements" | "entries",
                part,
            ) => self.sweep(part),
            _ => {}
        }
    }

    fn sweep(&self, value: &mut Value) {
        if self.is_secret(value) {
            *value = json!({"@redacted": true});
            return;
        }
        match value {
            Value::String(text) => *text = self.scrubbed(text),
            Value::Array(values) => {
                for value in values {
                    self.sweep(value);
                }
            }
            Value::Object(parts) => {
                for (key, part) in parts {
                    self.sweep_part(key, part);
                }
            }
            _ => {}
        }
    }

    /// Whether nothing of it can be kept.
    fn is_secret(&self, value: &Value) -> bool {
        let is_whole = |text: &str| {
            self.0
                .find_overlapping_iter(text)
                .any(|found| found.len() == text.len())
        };
        match value {
            // In the bytes of UTF-16, a zero stands beside each letter.
            Value::String(text) if text.contains('\0') => self.0.is_match(&text.replace('\0', "")),
            Value::String(text) => is_whole(text),
            Value::Number(number) => is_whole(&number.to_string()),
            _ if value["@type"] == "java.lang.Long" => {
                value["value"].as_str().is_some_and(is_whole)
            }
            _ => Vec::<u16>::deserialize(&value["units"])
                .is_ok_and(|units| self.0.is_match(&String::from_utf16_lossy(&units))),
        }
    }

    /// Secrets that overlap or touch get one placeholder.
    fn scrubbed(&self, text: &str) -> String {
        let mut spans: Vec<_> = self
            .0
            .find_overlapping_iter(text)
            .map(|found| (found.start(), found.end()))
            .collect();
        spans.sort_unstable();
        let mut rest = String::new();
        let mut copied = 0;
        for (start, end) in spans {
            if start > copied || rest.is_empty() {
                rest += &text[copied..start];
                rest += PLACEHOLDER;
            }
            copied = copied.max(end);
        }
        rest + &text[copied..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sweeps_the_programs_values_and_leaves_names_and_counts() {
        let secrets = Secrets::new(["shop", "hop-on", "4711"].map(String::from)).unwrap();
        let line = |values: Value, field: Value| {
            let receiver = json!({"@type": "shop.Cart", "@id": 4711, "fields": {"name": field}});
            json!({"call": "shop.Cart#add()V", "start": 4711, "receiver": receiver, "arguments": values}).to_string()
        };
        let long = json!({"@type": "java.lang.Long", "value": "4711"});
        let before = json!(["é SHOP-on, shop", 47110, 4711, long, "s\0h\0o\0p\0", {"units": [115, 104, 111, 112, 55296]}]);
        let gone = json!({"@redacted": true});
        let after = json!(["é redacted, redacted", 47110, gone, gone, gone, gone]);
        assert_eq!(
            secrets.swept_line(line(before, json!("shop")).as_bytes()),
            line(after, gone)
        );
        assert_eq!(
            secrets.swept_line(b"{\"jvm\":\"a\",\"arguments\":[\"shop"),
            "{\"jvm\":"
        );
    }
}
