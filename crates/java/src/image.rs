//! Reads class files from a JDK's `lib/modules`, so that the JDK's API is known without a JVM.
//!
//! The file is a header, a hash table, the offsets of "locations", the locations, their strings,
//! and then the resources. A location is a list of numbers, each with a kind.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use base::error::{Context, Error, Result};
use memmap2::Mmap;
use rustc_hash::FxHashMap;

const MAGIC: usize = 0xCAFE_DADA;
const HEADER: usize = 28;
/// A compressed resource starts with its sizes and the name of its compressor.
const COMPRESSION_HEADER: usize = 29;

const PARENT: usize = 2;
const BASE: usize = 3;
const EXTENSION: usize = 4;
const OFFSET: usize = 5;
const COMPRESSED_SIZE: usize = 6;
const SIZE: usize = 7;

type Location = [usize; 8];

pub struct Image {
    bytes: Mmap,
    resources: usize,
    /// By package, with slashes, and then by the class's name in it.
    classes: FxHashMap<String, FxHashMap<String, Location>>,
}

impl Image {
    pub fn open(java_home: &Path) -> Result<Self> {
        let path = java_home.join("lib/modules");
        // SAFETY: the JVM maps this file too; it does not change while the JDK is installed.
        let bytes = File::open(&path).and_then(|file| unsafe { Mmap::map(&file) });
        Self::index(bytes.or_input(|| format!("cannot read {}", path.display()))?).ok_or_else(
            || {
                Error::Input(format!(
                    "{} is damaged, or of an unknown format",
                    path.display()
                ))
            },
        )
    }

    fn index(bytes: Mmap) -> Option<Self> {
        let number =
            |at: usize| Some(u32::from_ne_bytes(bytes.get(at..at + 4)?.try_into().ok()?) as usize);
        if number(0)? != MAGIC {
            return None;
        }
        let count = number(16)?;
        let offsets = HEADER + 4 * count;
        let locations = offsets + 4 * count;
        let strings = locations + number(20)?;
        let resources = strings + number(24)?;
        let text = |at: usize| {
            std::ffi::CStr::from_bytes_until_nul(bytes.get(strings + at..)?)
                .ok()?
                .to_str()
                .ok()
        };
        let mut classes = FxHashMap::<String, FxHashMap<String, Location>>::default();
        for entry in 0..count {
            let location = location(bytes.get(locations + number(offsets + 4 * entry)?..)?)?;
            if text(location[EXTENSION]) == Some("class")
                && let Some(package) = text(location[PARENT])
                && let Some(name) = text(location[BASE])
            {
                classes
                    .entry(package.to_owned())
                    .or_default()
                    .insert(name.to_owned(), location);
            }
        }
        Some(Self {
            bytes,
            resources,
            classes,
        })
    }

    pub fn read(&self, class: &str) -> Option<Vec<u8>> {
        let (package, name) = class.rsplit_once('.')?;
        let location = self.classes.get(&package.replace('.', "/"))?.get(name)?;
        let stored = self.bytes.get(self.resources + location[OFFSET]..)?;
        if location[COMPRESSED_SIZE] == 0 {
            return Some(stored.get(..location[SIZE])?.to_vec());
        }
        let mut inflated = Vec::new();
        let deflated = stored.get(COMPRESSION_HEADER..location[COMPRESSED_SIZE])?;
        flate2::read::ZlibDecoder::new(deflated)
            .read_to_end(&mut inflated)
            .ok()
            .map(|_| inflated)
    }

    pub fn classes(&self) -> impl Iterator<Item = String> {
        let of_package = |(package, names): (&String, &'_ FxHashMap<String, Location>)| {
            names
                .keys()
                .map(|name| format!("{}.{name}", package.replace('/', ".")))
                .collect::<Vec<_>>()
        };
        self.classes
            .iter()
            .filter(|(package, _)| !package.is_empty())
            .flat_map(of_package)
    }
}

/// Each number starts with a byte that holds its kind and its length. Kind 0 ends the list.
fn location(mut bytes: &[u8]) -> Option<Location> {
    let mut location = Location::default();
    loop {
        let (head, rest) = bytes.split_first()?;
        let kind = usize::from(head >> 3);
        if kind == 0 {
            return Some(location);
        }
        let (digits, rest) = rest.split_at_checked(usize::from(head & 7) + 1)?;
        if let Some(slot) = location.get_mut(kind) {
            *slot = digits
                .iter()
                .fold(0, |value, digit| value << 8 | usize::from(*digit));
        }
        bytes = rest;
    }
}
