//! `callmemaybe.lock`: the code that a module's installed tests were made for, so that `update` can
//! tell what is new.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::text;
use java::api::{Class, Name, source_file};

use super::raw_text::{bytes_of, line_end, text_of};
use super::{TestFolder, tokens};
use crate::build::Module;
use crate::user_file;

pub const FILE_NAME: &str = "callmemaybe.lock";
const FORMAT: &str = "format 1";
const PURPOSE: &str = "// The code that callmemaybe's tests were made for: `update` adds tests \
                       for the classes that differ. Commit this file.";
/// In the place of a sum, for a class that the user wants no tests for.
const PASSED_OVER: &str = "-";

pub struct LockFile {
    path: PathBuf,
    /// `None` if there is no file.
    sums: Option<BTreeMap<String, String>>,
}

impl LockFile {
    pub fn open(module: &Module) -> Result<Self> {
        let path = module
            .layout
            .test_sources
            .first()
            .map(|root| root.join(FILE_NAME))
            .unwrap_or_default();
        let sums = user_file::read(&path)?
            .map(|bytes| sums_in(&path, &text_of(&bytes)))
            .transpose()?;
        Ok(Self { path, sums })
    }

    pub fn exists(&self) -> bool {
        self.sums.is_some()
    }

    /// Whether the class is new, or had tests made for it and has changed since.
    pub fn is_due(&self, module: &Module, class: &Class) -> bool {
        let is_stale = |sum: &String| sum != PASSED_OVER && *sum != code_sum(module, class.name);
        self.sums
            .as_ref()
            .is_some_and(|sums| sums.get(class.name.as_str()).is_none_or(is_stale))
    }

    /// Notes the sums of classes that have been searched. A line that somebody has changed since
    /// `open` stays theirs.
    pub fn record(
        &self,
        test_folder: &TestFolder,
        searched: &BTreeMap<String, String>,
    ) -> Result<()> {
        user_file::edit(&self.path, |bytes| {
            let text = match bytes {
                Some(bytes) => text_of(bytes),
                None => test_folder
                    .conventions
                    .with_header(&format!("{PURPOSE}\n{FORMAT}\n")),
            };
            let now = sums_in(&self.path, &text)?;
            let is_as_opened = |class: &String| {
                now.get(class) == self.sums.as_ref().and_then(|sums| sums.get(class))
            };
            let open = searched
                .iter()
                .filter(|(class, sum)| is_as_opened(class) && now.get(*class) != Some(sum));
            Ok(bytes_of(&edited(
                &text,
                open.map(|(class, sum)| (class.clone(), Some(sum.clone())))
                    .collect(),
            )))
        })
    }

    pub fn forget(&self, is_gone: impl Fn(&str) -> bool) -> Result<()> {
        let Some(old) = user_file::read(&self.path)? else {
            return Ok(());
        };
        let text = text_of(&old);
        let gone = sums_in(&self.path, &text)?
            .into_keys()
            .filter(|class| is_gone(class));
        let new = bytes_of(&edited(&text, gone.map(|class| (class, None)).collect()));
        // If somebody saves the file just now, the lines go the next time.
        let _written = user_file::replace(&self.path, Some(&old), Some(&new))?;
        Ok(())
    }
}

fn sums_in(path: &Path, text: &str) -> Result<BTreeMap<String, String>> {
    let problem = || {
        format!(
            "{} is not of {FORMAT}; upgrade callmemaybe, or delete that file",
            path.display()
        )
    };
    parse(text).ok_or_else(|| Error::Input(problem()))
}

/// Of two lines for a class, as a careless merge leaves them, either will do: at worst the class is
/// searched again.
fn parse(text: &str) -> Option<BTreeMap<String, String>> {
    let mut lines = text
        .lines()
        .map(str::trim)
        .skip_while(|line| *line != FORMAT);
    lines.next()?;
    Some(lines.filter_map(entry).collect())
}

fn entry(line: &str) -> Option<(String, String)> {
    let mut words = line.split_whitespace();
    let class = words
        .next()
        .filter(|word| !word.starts_with(['/', '#', '<', '>', '=']))?;
    Some((unescaped(class), words.next()?.to_owned()))
}

/// Sets the sums of classes, or for `None` takes their lines out. All other lines stay as they are.
fn edited(text: &str, changes: BTreeMap<String, Option<String>>) -> String {
    let end = line_end(text);
    let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
    let first = lines
        .iter()
        .position(|line| line.trim() == FORMAT)
        .map_or(lines.len(), |at| at + 1);
    let mut entries: Vec<_> = lines
        .split_off(first)
        .into_iter()
        .map(|line| (entry(&line), line))
        .collect();
    for (class, sum) in changes {
        let is_own = |found: &Option<(String, String)>| {
            found.as_ref().is_some_and(|(other, _)| *other == class)
        };
        let old = entries.iter().position(|(found, _)| is_own(found));
        let next = || {
            entries
                .iter()
                .position(|(found, _)| found.as_ref().is_some_and(|(other, _)| *other > class))
        };
        let at = old.or_else(next).unwrap_or(entries.len());
        let remark = old
            .and_then(|at| entries[at].1.trim().splitn(3, ' ').nth(2))
            .map(|remark| format!(" {remark}"));
        entries.retain(|(found, _)| !is_own(found));
        if let Some(sum) = sum {
            let line = format!(
                "{} {sum}{}{end}",
                class.escape_default(),
                remark.unwrap_or_default()
            );
            entries.insert(at, (Some((class, sum)), line));
        }
    }
    let mut text = String::new();
    for line in lines
        .into_iter()
        .chain(entries.into_iter().map(|(_, line)| line))
    {
        if !text.is_empty() && !text.ends_with('\n') {
            text += end;
        }
        text += &line;
    }
    text
}

/// Undoes `escape_default`.
fn unescaped(name: &str) -> String {
    let mut pieces = name.split("\\u{");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for (digits, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
        let code = u32::from_str_radix(digits, 16).ok();
        text.extend(code.and_then(char::from_u32));
        text += rest;
    }
    text
}

/// Of the source's tokens, which are the same under any compiler, formatter and line ends. Else of
/// the class files.
pub fn code_sum(module: &Module, class: Name) -> String {
    let file = source_file(&class);
    let source = module
        .layout
        .sources
        .iter()
        .find_map(|root| fs::read(root.join(&file)).ok());
    if let Some(source) = source {
        return tokens::code_sum(&text::decode(&source, module.layout.charset()));
    }
    let family = module.api.index.family(class);
    let bytes: Vec<u8> = family
        .filter_map(|name| module.api.bytes_of(name))
        .flatten()
        .collect();
    tokens::short_hash(&bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_lines_of_the_classes_change() {
        let before =
            "format 1\r\n// Ask Kim.\r\na.B 111111 flaky once\r\na.D -\r\na.E 222222\r\na.F -";
        let changes = [
            ("a.B", Some("333333")),
            ("a.C", Some("444444")),
            ("a.E", None),
            ("a.G", Some("555555")),
        ];
        let changes = changes.map(|(class, sum)| (class.to_owned(), sum.map(str::to_owned)));
        assert_eq!(
            edited(before, changes.into()),
            "format 1\r\n// Ask Kim.\r\na.B 333333 flaky once\r\na.C 444444\r\na.D -\r\na.F -\r\n\
             a.G 555555\r\n"
        );
        assert_eq!(edited(before, BTreeMap::new()), before);
    }

    #[test]
    fn the_first_format_opens_whole() {
        let sample = include_str!("../../../../tests/samples/callmemaybe-1.lock");
        for text in [sample.to_owned(), sample.replace('\n', " \r\n\r\n")] {
            let sums: Vec<_> = parse(&text)
                .unwrap()
                .into_iter()
                .map(|(class, sum)| format!("{class} {sum}"))
                .collect();
            assert_eq!(sums, ["shop.Caf\u{e9} -", "shop.Shelf 3f2a90"]);
        }
        assert!(parse(&sample.replace("format 1", "format 2")).is_none());
    }
}
