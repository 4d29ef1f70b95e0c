//! The manifest of a jar.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use base::text::{decode, read_at_most};
use percent_encoding::percent_decode_str;
use zip::ZipArchive;

/// That of a signed jar has a digest for each entry.
const LARGEST_MANIFEST: u64 = 64 << 20;

/// With its continuation lines joined.
pub struct Manifest(String);

impl Manifest {
    /// One that is missing or cannot be read says nothing.
    pub fn of(jar: &mut ZipArchive<impl Read + Seek>) -> Self {
        let Ok(entry) = jar.by_name("META-INF/MANIFEST.MF") else {
            return Self(String::new());
        };
        Self::parse(&read_at_most(entry, LARGEST_MANIFEST).unwrap_or_default())
    }

    /// `None` for what is no jar, such as a folder.
    pub fn of_jar(path: &Path) -> Option<Self> {
        Some(Self::of(&mut crate::jar::open(path).ok()?))
    }

    fn parse(bytes: &[u8]) -> Self {
        Self(decode(bytes, None).replace("\n ", ""))
    }

    fn values(&self, key: &'static str) -> impl Iterator<Item = &str> {
        let attributes = self.0.lines().filter_map(|line| line.split_once(':'));
        attributes
            .filter(move |(name, _)| name.eq_ignore_ascii_case(key))
            .map(|(_, value)| value.trim())
    }

    pub fn value(&self, key: &'static str) -> Option<&str> {
        self.values(key).next()
    }

    /// In the main section, or in that of any package.
    pub fn is_true(&self, key: &'static str) -> bool {
        self.values(key)
            .any(|value| value.eq_ignore_ascii_case("true"))
    }

    /// What the jar at this path brings onto the class path. The manifest lists it as URLs.
    pub fn class_path(&self, jar: &Path) -> Vec<PathBuf> {
        let mut entries = Vec::new();
        for url in self.values("Class-Path").flat_map(str::split_whitespace) {
            let path = percent_decode_str(url.trim_start_matches("file:")).decode_utf8_lossy();
            entries.push(jar.with_file_name(&*path));
        }
        entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_class_path_is_a_list_of_urls_that_may_be_folded() {
        let manifest = Manifest::parse(b"Class-Path: my%20lib/a.j\r\n ar file:caf%C3%A9.jar\r\n");
        assert_eq!(
            manifest.class_path(Path::new("app/main.jar")),
            ["app/my lib/a.jar", "app/café.jar"].map(PathBuf::from)
        );
    }

    #[test]
    fn one_sealed_package_counts() {
        let manifest = Manifest::parse(b"Sealed: false\n\nName: shop/\nSealed: true\n");
        assert!(manifest.is_true("Sealed"));
        assert!(!manifest.is_true("Multi-Release"));
    }

    #[test]
    fn case_does_not_matter_in_a_name_or_a_truth_value() {
        assert!(Manifest::parse(b"multi-release: TRUE\n").is_true("Multi-Release"));
    }
}
