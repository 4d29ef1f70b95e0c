//! The decisions that the page hands over: to `audit --open` at once, or in a file to `--import`.

use base::error::{Context, Error, Result};
use project::decisions::Status;
use serde::Deserialize;

use super::Ruling;

const FORMAT: u32 = 1;
const LARGEST_BATCH: u64 = 8 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Batch {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(default)]
    decisions: Vec<Entry>,
    /// The ids whose decisions are taken back.
    #[serde(default)]
    pub(super) undo: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    id: String,
    status: Status,
    reason: String,
    ticket: Option<String>,
}

#[derive(Deserialize)]
struct Head {
    format: u32,
}

impl Batch {
    /// `name` says where the bytes are from.
    pub fn read(from: impl std::io::Read, name: &str) -> Result<Self> {
        let unreadable = || format!("cannot read the decisions in {name}");
        let bytes = base::text::read_at_most(from, LARGEST_BATCH).or_input(unreadable)?;
        let text = base::text::decode(&bytes, None);
        let Head { format } = serde_json::from_str(&text).or_input(unreadable)?;
        if format > FORMAT {
            return Err(Error::Input(format!(
                "{name} has format {format}, which needs a newer callmemaybe"
            )));
        }
        serde_json::from_str(&text).or_input(unreadable)
    }

    pub(super) fn rulings(&self) -> impl Iterator<Item = (&str, Ruling)> {
        self.decisions.iter().map(|entry| {
            let ruling = Ruling {
                status: entry.status,
                reason: entry.reason.clone(),
                ticket: entry.ticket.clone(),
            };
            (entry.id.as_str(), ruling)
        })
    }
}
