//! What a model has made of inputs seen before, in memory and in one append-only file for each
//! model.
//!
//! A record is a 16-byte hash of the input, a count, that many items of three bytes, and a 4-byte
//! checksum. The cache only saves time: what cannot be read is computed again, and what cannot be
//! written is not kept.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::sync::RwLock;

use xxhash_rust::xxh3::xxh3_64;

/// A word's node in a tree, or three scores.
pub type Item = [u8; 3];

/// Raise this when the records, the tokeniser or the decoder change.
const FORMAT: u32 = 1;
/// A larger file is started afresh. The whole JDK fills about a quarter of this.
const MAX_BYTES: usize = 32 << 20;

pub struct Cache {
    known: RwLock<HashMap<u128, Vec<Item>>>,
    file: Option<File>,
}

impl Cache {
    pub fn open(folder: Option<&Path>, name: &str, weights: &[u8]) -> Cache {
        let mut known = HashMap::new();
        let file = folder.and_then(|folder| {
            let path = folder.join(format!("{name}-{FORMAT}-{:016x}", xxh3_64(weights)));
            let bytes = fs::read(&path).unwrap_or_default();
            let mut rest = &bytes[..];
            known.extend(std::iter::from_fn(|| read_record(&mut rest)));
            fs::create_dir_all(folder).ok()?;
            let file = File::options().create(true).append(true).open(path).ok()?;
            if !rest.is_empty() {
                // Records behind a torn one could never be found.
                file.set_len((bytes.len() - rest.len()) as u64).ok()?;
            } else if bytes.len() > MAX_BYTES {
                file.set_len(0).ok()?;
            }
            Some(file)
        });
        Cache {
            known: RwLock::new(known),
            file,
        }
    }

    /// No lock is held while `compute` runs, so two threads may now and then do the same work.
    pub fn get_or_insert(&self, key: u128, compute: impl FnOnce() -> Vec<Item>) -> Vec<Item> {
        if let Some(items) = self.known.read().expect("no holder panics").get(&key) {
            return items.clone();
        }
        let items = compute();
        if let Some(mut file) = self.file.as_ref() {
            // One write for each record keeps the records of concurrent runs apart.
            if let Err(error) = file.write_all(&record(key, &items)) {
                tracing::debug!("cannot cache a model's result: {error}");
            }
        }
        self.known
            .write()
            .expect("no holder panics")
            .insert(key, items.clone());
        items
    }
}

fn record(key: u128, items: &[Item]) -> Vec<u8> {
    let mut bytes = key.to_le_bytes().to_vec();
    bytes.push(items.len() as u8);
    bytes.extend(items.as_flattened());
    bytes.extend((xxh3_64(&bytes) as u32).to_le_bytes());
    bytes
}

fn read_record(bytes: &mut &[u8]) -> Option<(u128, Vec<Item>)> {
    let (body, rest) = bytes.split_at_checked(17 + 3 * usize::from(*bytes.get(16)?))?;
    let (checksum, rest) = rest.split_first_chunk()?;
    if u32::from_le_bytes(*checksum) != xxh3_64(body) as u32 {
        return None;
    }
    *bytes = rest;
    let items = body[17..].as_chunks().0.to_vec();
    Some((u128::from_le_bytes(*body.first_chunk()?), items))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(tag: u8) -> Vec<Item> {
        vec![[0, tag, 2]]
    }

    #[test]
    fn reads_a_record_of_format_1() {
        let sample = [
            7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 2, 134, 194, 134, 148,
        ];
        assert_eq!(record(7, &tree(1)), sample);
        assert_eq!(read_record(&mut &sample[..]), Some((7, tree(1))));
    }

    #[test]
    fn keeps_results_between_runs_and_survives_a_torn_record() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Cache::open(Some(folder.path()), "parses", b"model");
        let first = open();
        first.get_or_insert(1, || tree(1));
        first.file.unwrap().write_all(b"half a record").unwrap();
        open().get_or_insert(2, || tree(2));
        assert_eq!(open().get_or_insert(1, || tree(9)), tree(1));
        assert_eq!(open().get_or_insert(2, || tree(9)), tree(2));
        assert_eq!(
            Cache::open(Some(folder.path()), "parses", b"other").get_or_insert(1, || tree(9)),
            tree(9)
        );
    }
}
