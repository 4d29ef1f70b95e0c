//! What an output folder remembers between runs, and how it is read and written together with the
//! reports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use junit::emit::TestFile;
use serde::{Deserialize, Serialize};

use super::folder::{Files, Folder, Manifest, fingerprint};
use super::{Inventory, Origin, Report, Stats, SubjectResult, html, sarif};
use crate::build::Shard;
use crate::out_folder::STATE_FOLDER;

const STATE_FORMAT: u32 = 1;
pub const REPORT_JSON: &str = "report.json";
pub const REPORT_HTML: &str = "report.html";
const REPORT_SARIF: &str = "report.sarif";

#[derive(Default, Serialize, Deserialize)]
pub struct State {
    format: u32,
    pub files: Manifest,
    pub subjects: BTreeMap<String, SubjectResult>,
    /// Where each subject's class came from, as an [`Inventory`] names it. It is empty where that
    /// is not known.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub homes: BTreeMap<String, PathBuf>,
    /// These three are of the last run.
    #[serde(default)]
    pub stats: Stats,
    #[serde(default)]
    pub origin: Origin,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    /// The shards that have written here, each with its own search's figures.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shards: Vec<(ShardRecord, Stats)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ShardRecord {
    pub shard: Shard,
    /// What all shards of its run have in common.
    pub run: BTreeMap<String, String>,
    pub subjects: Vec<String>,
    /// For `merge`, which has no project to look at.
    #[serde(default)]
    pub inventory: Inventory,
}

pub fn state_file() -> String {
    format!("{STATE_FOLDER}/state.json")
}

/// Locks the folder, and fails if a report could not be written there.
pub fn open(out: &Path) -> Result<(Folder, State)> {
    let folder = Folder::open(out).or_input(|| format!("cannot write to {}", out.display()))?;
    let state = read_state(&folder)?;
    // The reports are derived, so one of ours may be replaced even if a formatter has been over it.
    for report in [REPORT_JSON, REPORT_HTML, REPORT_SARIF] {
        if !state.files.contains_key(report) && !folder.may_replace(report, &state.files) {
            return Err(Error::Input(format!(
                "{} was not written by callmemaybe; move it, or choose another --out",
                out.join(report).display()
            )));
        }
    }
    Ok((folder, state))
}

fn read_state(folder: &Folder) -> Result<State> {
    let damaged = || {
        format!(
            "cannot read {}; choose another --out, or delete that folder",
            folder.root().join(state_file()).display()
        )
    };
    let Some(bytes) = folder.read(&state_file()).or_input(damaged)? else {
        return Ok(State::default());
    };
    let value: serde_json::Value = serde_json::from_slice(&bytes).or_input(damaged)?;
    if value["format"]
        .as_u64()
        .is_some_and(|format| format > STATE_FORMAT.into())
    {
        return Err(Error::Input(format!(
            "{} was written by a newer callmemaybe; upgrade, or choose another --out",
            folder.root().display()
        )));
    }
    serde_json::from_value(value).or_input(damaged)
}

/// Fails now if [`super::publish()`] would, before the search has cost any time.
pub fn check_writable(out: &Path) -> Result<()> {
    open(out)?;
    Ok(())
}

/// Adds a file that lasts until the next run. Returns false if one of the user's is in the way.
pub(crate) fn add_file(out: &Path, path: &str, text: String) -> Result<bool> {
    let (folder, state) = open(out)?;
    let is_free = folder.may_replace(path, &state.files);
    if is_free {
        let files = [(path.to_owned(), text.into_bytes())].into();
        commit(&folder, state, files, Vec::new())?;
    }
    Ok(is_free)
}

/// What `gen` has stored in the folder. Like [`check_writable`], it fails if nothing could be
/// published there.
pub fn earlier_results(out: &Path) -> Result<Vec<SubjectResult>> {
    let (_, state) = open(out)?;
    Ok(state
        .subjects
        .into_values()
        .filter(|result| result.class.by.is_empty())
        .collect())
}

/// The stored results with these keys, each with its regression tests unless a person has edited
/// their file.
pub(super) fn earlier_results_with_tests(
    out: &Path,
    keys: &BTreeSet<String>,
) -> Result<BTreeMap<String, SubjectResult>> {
    let (folder, mut state) = open(out)?;
    state.subjects.retain(|key, _| keys.contains(key));
    for result in state.subjects.values_mut() {
        let path = result
            .class
            .file
            .as_ref()
            .filter(|path| folder.may_replace(path, &state.files));
        let bytes = path.and_then(|path| folder.read(path).ok()?);
        result.regression =
            bytes.and_then(|bytes| TestFile::parse(&String::from_utf8_lossy(&bytes)));
    }
    Ok(state.subjects)
}

pub fn reports(report: &Report, origin: &Origin) -> Files {
    Files::from([
        (REPORT_JSON.into(), pretty(&report.to_json())),
        (
            REPORT_HTML.into(),
            html::render(report, origin, false).into_bytes(),
        ),
        (REPORT_SARIF.into(), pretty(&sarif::render(report, origin))),
    ])
}

/// Writes the files together with the state, which from then on knows them as the tool's own.
pub fn commit(
    folder: &Folder,
    mut state: State,
    mut files: Files,
    removed: Vec<String>,
) -> Result<()> {
    state.files.extend(
        files
            .iter()
            .map(|(path, content)| (path.clone(), fingerprint(content))),
    );
    state.format = STATE_FORMAT;
    files.insert(state_file(), pretty(&state));
    folder.commit(&files, removed).or_failure(|| {
        let root = folder.root().display();
        if folder.is_half_written() {
            format!("cannot finish writing to {root}, which the next run will try again")
        } else {
            format!("cannot write to {root}, whose earlier contents are unchanged")
        }
    })
}

fn pretty(value: &impl Serialize) -> Vec<u8> {
    let mut json = serde_json::to_vec_pretty(value).expect("all keys are strings");
    json.push(b'\n');
    json
}
