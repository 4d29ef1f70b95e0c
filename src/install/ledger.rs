//! `callmemaybe.lock`: the code that a module's installed tests were made for, so that `update` can tell what is new.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use super::conventions::{bytes_of, text_of};
use super::{Site, tokens, write};
use crate::api::{Class, Name, source_file};
use crate::error::{Context, Error, Result};
use crate::project::Module;

const FILE_NAME: &str = "callmemaybe.lock";
const FORMAT: &str = "format 1";
const PURPOSE: &str = "// The code that callmemaybe's tests were made for: `update` adds tests for the classes that differ. Commit this file.";
/// In the place of a sum, for a class that the user has not asked tests for.
const PASSED_OVER: &str = "-";

pub struct Ledger {
    path: PathBuf,
    /// `None` if there is no file.
    sums: Option<BTreeMap<String, String>>,
}

impl Ledger {
    pub fn open(module: &Module) -> Result<Self> {
        let path = module.layout.test_sources.first().map(|root| root.join(FILE_NAME)).unwrap_or_default();
        let sums = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(parse(&text_of(&read.or_input(|| format!("cannot read {}", path.display()))?)).ok_or_else(
                || {
                    Error::Input(format!(
                        "{} is not of {FORMAT}; upgrade callmemaybe, or delete that file",
                        path.display()
                    ))
                },
            )?),
        };
        Ok(Self { path, sums })
    }

    pub fn exists(&self) -> bool {
        self.sums.is_some()
    }

    /// Whether the class is new, or had tests made for it and has changed since.
    pub fn is_due(&self, module: &Module, class: &Class) -> bool {
        let is_stale = |sum: &String| sum != PASSED_OVER && *sum != code_sum(module, class);
        self.sums.as_ref().is_some_and(|sums| sums.get(class.name.as_str()).is_none_or(is_stale))
    }

    /// Notes that these classes have been searched as they are now. A first file also lists all that were not.
    pub fn record(self, site: &Site, searched: &[Name]) -> Result<()> {
        let module = site.module;
        let others = || {
            module
                .worth_testing(module.own_classes())
                .into_iter()
                .map(|class| (class.name.to_string(), PASSED_OVER.into()))
        };
        let mut sums = self.sums.clone().unwrap_or_else(|| others().collect());
        sums.retain(|class, _| module.api.class(class.as_str().into()).is_some());
        let classes = searched.iter().filter_map(|name| module.api.class(*name));
        sums.extend(classes.map(|class| (class.name.to_string(), code_sum(module, class))));
        if Some(&sums) == self.sums.as_ref() {
            return Ok(());
        }
        let lines: String = sums.iter().map(|(class, sum)| format!("{} {sum}\n", class.escape_default())).collect();
        write(&self.path, &bytes_of(&site.conventions.with_header(&format!("{PURPOSE}\n{FORMAT}\n{lines}"))))
    }
}

/// Of two lines for a class, as a careless merge leaves them, either will do: at worst the class is searched again.
fn parse(text: &str) -> Option<BTreeMap<String, String>> {
    let mut lines = text.lines().map(str::trim).skip_while(|line| *line != FORMAT);
    lines.next()?;
    let entry = |line: &str| {
        let mut words = line.split_whitespace();
        Some((unescaped(words.next()?), words.next()?.to_owned()))
    };
    Some(lines.filter_map(entry).collect())
}

/// Undoes `escape_default`.
fn unescaped(name: &str) -> String {
    let mut pieces = name.split("\\u{");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.filter_map(|piece| piece.split_once('}')).fold(start, |mut text, (digits, rest)| {
        text.extend(u32::from_str_radix(digits, 16).ok().and_then(char::from_u32));
        text + rest
    })
}

/// Of the source's tokens, which are the same under any compiler, formatter and line ends. Else of the class files.
fn code_sum(module: &Module, class: &Class) -> String {
    let file = source_file(&class.name);
    let source = module.layout.sources.iter().find_map(|root| fs::read(root.join(&file)).ok());
    source.map_or_else(
        || {
            let bytes: Vec<u8> =
                module.api.index.family(class.name).filter_map(|name| module.api.bytes_of(name)).flatten().collect();
            format!("{:06x}", xxhash_rust::xxh3::xxh3_64(&bytes) >> 40)
        },
        |source| tokens::code_sum(&crate::text::decode(&source, None)),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_format_opens_whole() {
        let sample = include_str!("../../tests/samples/callmemaybe-1.lock");
        for text in [sample.to_owned(), sample.replace('\n', " \r\n\r\n")] {
            let sums: Vec<_> = parse(&text).unwrap().into_iter().map(|(class, sum)| format!("{class} {sum}")).collect();
            assert_eq!(sums, ["shop.Caf\u{e9} -", "shop.Shelf 3f2a90"]);
        }
        assert!(parse(&sample.replace("format 1", "format 2")).is_none());
    }
}
