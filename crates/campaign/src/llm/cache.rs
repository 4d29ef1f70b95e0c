//! The answers so far: one JSON file for each, named by a hash of what was asked.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Answer, Message};

const FORMAT: u32 = 1;

/// All that decides an answer.
#[derive(Serialize, Deserialize)]
pub struct Asked {
    pub server: String,
    pub model: Option<String>,
    pub max_tokens: u64,
    pub messages: Vec<Message>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    format: u32,
    #[serde(flatten)]
    asked: Asked,
    pub answer: Answer,
    /// What the answer took, with the tries that failed.
    pub requests: u64,
    pub tokens: u64,
}

pub struct Cache {
    pub folder: PathBuf,
}

impl Entry {
    pub fn new(asked: Asked, answer: Answer, requests: u64, tokens: u64) -> Self {
        Self {
            format: FORMAT,
            asked,
            answer,
            requests,
            tokens,
        }
    }
}

impl Cache {
    fn path(&self, asked: &Asked) -> PathBuf {
        let hash =
            xxhash_rust::xxh3::xxh3_128(&serde_json::to_vec(asked).expect("it is plain data"));
        self.folder.join(format!("{FORMAT}-{hash:032x}.json"))
    }

    /// A file that cannot be read is as good as none.
    pub fn get(&self, asked: &Asked) -> Option<Entry> {
        let entry: Entry = serde_json::from_slice(&std::fs::read(self.path(asked)).ok()?).ok()?;
        (entry.format == FORMAT).then_some(entry)
    }

    /// The file appears whole or not at all, and only its owner can read it.
    pub fn put(&self, entry: &Entry) -> io::Result<()> {
        std::fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        writeln!(file, "{}", serde_json::to_string_pretty(entry)?)?;
        file.persist(self.path(&entry.asked))?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn asked(model: &str) -> Asked {
        let messages = vec![Message::new(
            "user",
            "Write a test for `Cart.total()`.".into(),
        )];
        Asked {
            server: "http://127.0.0.1:8080/v1".into(),
            model: Some(model.into()),
            max_tokens: 1024,
            messages,
        }
    }

    #[test]
    fn finds_an_answer_of_format_1_for_its_own_model_only() {
        let cache = Cache {
            folder: concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/samples/hints-1").into(),
        };
        let entry = cache
            .get(&asked("small"))
            .unwrap_or_else(|| panic!("{:?}", cache.path(&asked("small"))));
        assert_eq!(
            (entry.answer.text.as_str(), entry.tokens),
            ("new Cart().total();", 19)
        );
        assert!(cache.get(&asked("large")).is_none());
    }

    #[test]
    fn a_damaged_file_is_passed_over_and_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache {
            folder: folder.path().into(),
        };
        std::fs::write(cache.path(&asked("small")), "{\"format\": 1, \"ser").unwrap();
        assert!(cache.get(&asked("small")).is_none());
        cache
            .put(&Entry::new(
                asked("small"),
                Answer {
                    text: "f();".into(),
                    is_cut_off: true,
                },
                1,
                2,
            ))
            .unwrap();
        assert!(cache.get(&asked("small")).unwrap().answer.is_cut_off);
    }
}
