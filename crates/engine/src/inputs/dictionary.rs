//! The constants of a piece of code, sorted by what they may be an input for.

use java::api::{Constant, Type};
use rustc_hash::FxHashSet;

use super::Text;

const LONGEST_CONSTANT: usize = 200;

#[derive(Default)]
pub struct Dictionary {
    pub(super) integers: Vec<i64>,
    pub(super) decimals: Vec<f64>,
    pub(super) texts: Vec<Text>,
    pub(super) characters: Vec<u16>,
    pub types: Vec<Type>,
    /// Names of files, endings with their dot, and folders with their slash.
    pub file_names: Vec<String>,
}

impl Dictionary {
    pub fn new<'a>(constants: impl IntoIterator<Item = &'a Constant>) -> Self {
        let mut dictionary = Self::default();
        dictionary.extend(constants);
        dictionary
    }

    pub fn texts(&self) -> impl Iterator<Item = String> {
        self.texts.iter().map(|text| String::from_utf16_lossy(text))
    }

    pub fn extend<'a>(&mut self, constants: impl IntoIterator<Item = &'a Constant>) {
        let mut seen = FxHashSet::default();
        for constant in constants
            .into_iter()
            .filter(|constant| seen.insert(format!("{constant:?}")))
        {
            match constant {
                Constant::Integer(value) => {
                    self.integers.push(*value);
                    let is_character =
                        |unit: &u16| matches!(unit, 9..=13 | 32..=126 | 0x2000..=0x2fff | 0xfeff);
                    self.characters
                        .extend(u16::try_from(*value).ok().filter(is_character));
                }
                Constant::Decimal(value) => self.decimals.push(*value),
                // What reads like a sentence is a message, not an input.
                Constant::Text(text) if text.len() > LONGEST_CONSTANT || is_prose(text) => {}
                Constant::Text(text) => {
                    self.texts.push(text.encode_utf16().collect());
                    self.file_names
                        .extend(is_of_file_name(text).then(|| text.clone()));
                }
                Constant::Type(ty) => self.types.push(*ty),
            }
        }
    }
}

/// As `notes.txt`, `.jar` or `META-INF/`, and not as a key or a class is written.
fn is_of_file_name(text: &str) -> bool {
    let is_portable = text
        .chars()
        .all(|letter| letter.is_ascii_alphanumeric() || "._-/".contains(letter))
        && !text.starts_with(['/', '-']);
    let has_ending = text.rsplit_once('.').is_some_and(|(stem, ending)| {
        !stem.contains('.') && (2..=5).contains(&ending.len()) && !ending.contains('/')
    });
    is_portable && (has_ending || text.ends_with('/'))
}

fn is_prose(text: &str) -> bool {
    text.split(' ')
        .filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic))
        .count()
        >= 2
}
