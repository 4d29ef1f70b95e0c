//! Randoop's input files: lists of names and of patterns, literals, and fixtures.

use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use campaign::settings::Reach;
use fancy_regex::Regex;
use java::api::{Constant, package_of};
use java::javadoc;

/// In the place of a literals file, this asks for the constants in the code, which the search
/// always uses.
const CONSTANTS_OF_CODE: &str = "CLASSES";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Level {
    None,
    Class,
    Package,
    All,
}

/// What a line holds, and where it stands.
pub struct Entry {
    pub text: String,
    pub place: String,
}

fn text_of(file: &Path) -> Result<String> {
    Ok(base::text::decode(
        &std::fs::read(file).or_input(|| format!("cannot read {}", file.display()))?,
        None,
    ))
}

/// The lines that are neither blank nor comments, without their margins.
fn lines(file: &Path) -> Result<Vec<Entry>> {
    let entry = |(index, line): (usize, &str)| {
        let text = line.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{1a}');
        let is_comment = text.starts_with('#') || text.starts_with("//");
        (!text.is_empty() && !is_comment).then(|| Entry {
            text: text.into(),
            place: format!("{}:{}", file.display(), index + 1),
        })
    };
    Ok(text_of(file)?
        .lines()
        .enumerate()
        .filter_map(entry)
        .collect())
}

/// Those that were typed after `flag`, and those in the files. No name has a comment's mark in it.
pub fn names(flag: &str, typed: &[String], files: &[PathBuf]) -> Result<Vec<Entry>> {
    let mut entries: Vec<Entry> = typed
        .iter()
        .map(|text| Entry {
            text: text.trim().into(),
            place: flag.into(),
        })
        .collect();
    for file in files {
        for Entry { text, place } in lines(file)? {
            let comments = [" #", "\t#", "//"]
                .iter()
                .filter_map(|mark| text.find(mark));
            let end = comments.min().unwrap_or(text.len());
            entries.push(Entry {
                text: text[..end].trim_end().into(),
                place,
            });
        }
    }
    Ok(entries)
}

pub fn patterns(typed: &[String], files: &[PathBuf]) -> Result<Vec<Regex>> {
    let mut entries: Vec<Entry> = typed
        .iter()
        .map(|text| Entry {
            text: text.clone(),
            place: "a flag".into(),
        })
        .collect();
    for file in files {
        entries.extend(lines(file)?);
    }
    let compile = |entry: &Entry| {
        Regex::new(&unquoted(&entry.text))
            .or_input(|| format!("{}: `{}` is no regular expression", entry.place, entry.text))
    };
    entries.iter().map(compile).collect()
}

pub fn exact_patterns(typed: &[String], files: &[PathBuf]) -> Result<Vec<Regex>> {
    let quoted = names("a flag", typed, files)?
        .into_iter()
        .map(|entry| format!("^\\Q{}\\E$", entry.text));
    patterns(&quoted.collect::<Vec<_>>(), &[])
}

/// Java's `\Q...\E` as escapes. Java also takes `\<` and `\>` for the plain signs.
fn unquoted(pattern: &str) -> String {
    let plain = |part: &str| part.replace("\\<", "<").replace("\\>", ">");
    let mut parts = pattern.split("\\Q");
    let start = plain(parts.next().unwrap_or_default());
    parts.fold(start, |whole, part| {
        let (quoted, rest) = part.split_once("\\E").unwrap_or((part, ""));
        whole + &fancy_regex::escape(quoted) + &plain(rest)
    })
}

/// The statements to run before all tests, after all, before each and after each.
pub fn fixtures(files: [&Option<PathBuf>; 4]) -> Result<Vec<Option<String>>> {
    files
        .iter()
        .map(|file| file.as_deref().map(text_of).transpose())
        .collect()
}

pub fn literals(files: &[PathBuf], level: Level) -> Result<Vec<(Constant, Reach)>> {
    let mut literals = Vec::new();
    for file in files {
        if file == Path::new(CONSTANTS_OF_CODE) {
            continue;
        }
        for (class, value) in literals_in(file)? {
            let reach = match level {
                Level::None => continue,
                Level::Class => Reach::Class(class),
                Level::Package => Reach::Package(package_of(&class).into()),
                Level::All => Reach::All,
            };
            literals.push((value, reach));
        }
    }
    Ok(literals)
}

/// Each with the class whose record has it.
fn literals_in(file: &Path) -> Result<Vec<(String, Constant)>> {
    let mut literals = Vec::new();
    let mut lines = lines(file)?.into_iter();
    let mut next = || {
        lines
            .next()
            .ok_or_else(|| Error::Input(format!("{} ends inside a record", file.display())))
    };
    while let Ok(start) = next() {
        expect(start, "START CLASSLITERALS")?;
        expect(next()?, "CLASSNAME")?;
        let class = next()?.text;
        expect(next()?, "LITERALS")?;
        loop {
            let Entry { text, place } = next()?;
            if text.starts_with("END") {
                break;
            }
            let Some(value) = literal(&text) else {
                return Err(Error::Input(format!(
                    "{place}: `{text}` is no literal such as int:12, char:41 or String:\"a\""
                )));
            };
            literals.extend(value.map(|value| (class.clone(), value)));
        }
    }
    Ok(literals)
}

fn expect(Entry { text, place }: Entry, wanted: &str) -> Result<()> {
    if text.split_whitespace().eq(wanted.split(' ')) {
        return Ok(());
    }
    Err(Error::Input(format!(
        "{place}: expected `{wanted}`, not `{text}`"
    )))
}

/// A boolean or a null is well formed, but adds nothing.
fn literal(text: &str) -> Option<Option<Constant>> {
    let (ty, value) = text.split_once(':')?;
    let value = value.trim();
    Some(Some(match ty.trim().trim_start_matches("java.lang.") {
        _ if value == "null" => return Some(None),
        "boolean" => return value.to_lowercase().parse::<bool>().ok().map(|_| None),
        "byte" | "short" | "int" | "long" => {
            Constant::Integer(value.trim_end_matches(['l', 'L']).parse().ok()?)
        }
        "float" | "double" => Constant::Decimal(
            value
                .parse()
                .or(value.trim_end_matches(['f', 'F', 'd', 'D']).parse())
                .ok()?,
        ),
        "char" => Constant::Text(String::from_utf16_lossy(&[
            u16::from_str_radix(value, 16).ok()?
        ])),
        "String" => Constant::Text(String::from_utf16_lossy(&javadoc::unquote(
            value.strip_prefix('"')?.strip_suffix('"')?,
        )?)),
        _ => return None,
    }))
}
