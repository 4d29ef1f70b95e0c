//! Chooses numbers and strings: mostly plain ones, and often those that the subject itself
//! mentions.

use std::sync::Arc;

use fastrand::Rng;
use java::api::{Constant, Member, Primitive, STRING, Type};
use model::sequence::{Catalog, Literal};

use super::{Corpus, Dictionary};

pub type Text = Arc<[u16]>;

/// A primitive type, or `None` for a string.
pub type Kind = Option<Primitive>;

pub const LONGEST_TEXT: usize = 1000;

const WORDS: &[&str] = &[
    "a",
    "b",
    "c",
    "abc",
    "hello",
    "hello world",
    "A",
    "1",
    "0",
    "x",
];
const ODD_TEXTS: &[&str] = &[
    "",
    "",
    " ",
    "-1",
    "1.5",
    "12",
    "true",
    "a b c",
    "a,b",
    "a=b",
    "a.b",
    "a/b",
    "a-b",
    "a_b",
    "-a",
    "--a",
    "\n",
    "a\nb",
    "\t",
    "\r\n",
    "\"",
    "\"a\"",
    "'",
    "\\",
    "(",
    "[1]",
    "{}",
    "<a>",
    "%",
    "${a}",
    "*",
    "\u{e9}",
    "\u{4e2d}",
    "\u{1f600}",
    "\0",
    "AB",
    "aB",
    "en",
    "US",
    "2024-02-29",
    "9999999999",
    "99999999999999999999",
];
const CHARACTERS: &[u8] = b"aabbcxAZ019  .,-_:/\\\"'\n\t\r#=";
const DECIMALS: &[f64] = &[
    0.5, 1.5, 2.5, -0.5, -1.5, 0.1, 0.25, 0.75, 0.001, 1e-6, 100.0,
];
const ODD_DECIMALS: &[f64] = &[
    f64::NAN,
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    -0.0,
    f64::MAX,
    1e-300,
    1e20,
    -1e20,
];

/// What a string parameter is likely to want, by a word in its name.
const BY_NAME: &[(&[&str], &[&str])] = &[
    (&["charset", "encoding"], &["UTF-8", "UTF-16", "ISO-8859-1"]),
    (&["algorithm"], &["MD5", "SHA-256"]),
    (
        &["url", "uri", "spec", "link"],
        &["http://example.com/a?b=c", "file:/a"],
    ),
    (
        &["addr", "host", "ip"],
        &["192.0.2.1", "::1", "2001:db8::1"],
    ),
    (&["mail"], &["a@example.com"]),
    (&["zone", "id"], &["UTC", "GMT+02:00", "Europe/Paris"]),
    (&["locale", "lang"], &["en", "en_US", "en-US"]),
    (&["class", "type"], &["java.lang.String", "int"]),
    (
        &["regex", "pattern", "format"],
        &["a+", "[a-z]", "%s", "{0}", "yyyy-MM-dd"],
    ),
    (&["path", "file"], &["a/b.txt", "/a", "../a"]),
    (&["name"], &["toString", "length", "MAX_VALUE"]),
];

/// The kinds of literal that can be passed for a type, each as often as it should be chosen.
pub fn kinds_for(catalog: &Catalog, wanted: Type) -> Vec<Kind> {
    use Primitive::*;
    if let Some(primitive) = wanted.unboxed() {
        return vec![Some(primitive)];
    }
    let fits = |kind: &Kind| {
        catalog.is_assignable(kind.map_or(Type::named(STRING), Primitive::boxed), wanted)
    };
    let numbers = [Int, Int, Int, Long, Double, Boolean, Char].map(Some);
    [None; 14].into_iter().chain(numbers).filter(fits).collect()
}

/// The literals that the user asks for.
#[derive(Default)]
pub struct GivenLiterals(pub Vec<Constant>);

impl GivenLiterals {
    /// One time in four, if there is one of that kind.
    pub fn draw(&self, kind: Kind, rng: &mut Rng) -> Option<Literal> {
        let as_kind = |constant: &Constant| match (constant, kind) {
            (Constant::Text(text), None) => Some(Literal::text(text)),
            (Constant::Text(text), Some(Primitive::Char)) => {
                match text.encode_utf16().collect::<Vec<_>>()[..] {
                    [unit] => Some(Literal::Char(unit)),
                    _ => None,
                }
            }
            (_, None | Some(Primitive::Boolean | Primitive::Char)) => None,
            (Constant::Integer(value), Some(primitive)) => {
                Some(Literal::integer(primitive, *value))
                    .filter(|literal| literal.as_integer().is_none_or(|fitted| fitted == *value))
            }
            (
                Constant::Decimal(value),
                Some(primitive @ (Primitive::Float | Primitive::Double)),
            ) => Some(Literal::decimal(primitive, *value)),
            _ => None,
        };
        if self.0.is_empty() || rng.u8(..4) != 0 {
            return None;
        }
        rng.choice(self.0.iter().filter_map(as_kind).collect::<Vec<_>>())
    }
}

/// Draws literals from the constants of the member being called, and from those of the whole
/// subject.
pub struct Literals<'a> {
    pub local: &'a Dictionary,
    pub subject: &'a Dictionary,
    pub corpus: &'a Corpus,
    pub rng: &'a mut Rng,
}

impl<'a> Literals<'a> {
    fn known<T>(&mut self, list: impl Fn(&'a Dictionary) -> &'a Vec<T>) -> Option<&'a T> {
        let is_local = !list(self.local).is_empty() && self.rng.bool();
        self.rng
            .choice(list(if is_local { self.local } else { self.subject }))
    }

    fn any<T: Copy>(&mut self, list: &[T]) -> T {
        list[self.rng.usize(..list.len())]
    }

    pub fn of_kind(&mut self, kind: Kind) -> Literal {
        match kind {
            None => Literal::Text(self.text()),
            Some(Primitive::Boolean) => Literal::Boolean(self.rng.bool()),
            Some(Primitive::Char) => Literal::Char(self.character()),
            Some(primitive @ (Primitive::Float | Primitive::Double)) => {
                Literal::decimal(primitive, self.decimal())
            }
            Some(primitive) => Literal::integer(primitive, self.integer(primitive)),
        }
    }

    /// A string that suits the parameter's name, if the name says anything.
    pub fn for_parameter(&mut self, member: &Member, position: usize) -> Option<Literal> {
        // The JDK is compiled without parameter names, and its few producers are named for their
        // input.
        let name = member
            .parameter_names
            .get(position)
            .map_or(java::api::simple_name(&member.owner), |name| name.as_str());
        let name = name.to_lowercase();
        let (_, texts) = BY_NAME.iter().find(|(words, _)| {
            words
                .iter()
                .any(|word| name.starts_with(word) || name.ends_with(word))
        })?;
        Some(Literal::text(self.any(texts)))
    }

    fn integer(&mut self, primitive: Primitive) -> i64 {
        match self.rng.u8(..100) {
            0..50 => self.rng.i64(0..4),
            50..64 => self.rng.i64(1..11),
            64..70 => self.rng.i64(-3..0),
            70..76 => self.rng.i64(11..130),
            76..78 => self.any(&[255, 256, 1000, 1024, -100, 3600, 9999]),
            78..96 => match self.known(|from| &from.integers) {
                Some(known) => known.saturating_add(self.any(&[0, 0, 0, 1, -1])),
                None => self.rng.i64(0..6),
            },
            _ if primitive == Primitive::Long && self.rng.bool() => self.any(&[
                i64::MAX,
                i64::MIN,
                1 << 31,
                1 << 32,
                86_400_000,
                1_700_000_000_000,
            ]),
            _ => self
                .any(&[
                    i32::MAX,
                    i32::MIN,
                    i32::MAX,
                    i32::MIN,
                    i32::MAX - 1,
                    i32::MIN + 1,
                ])
                .into(),
        }
    }

    fn decimal(&mut self) -> f64 {
        match self.rng.u8(..100) {
            0..45 => self.rng.i32(0..5).into(),
            45..60 => self.rng.i32(-10..20).into(),
            60..80 => self.any(DECIMALS),
            80..90 => self.known(|from| &from.decimals).copied().unwrap_or(2.0),
            90..93 => self.integer(Primitive::Int) as f64,
            _ => self.any(ODD_DECIMALS),
        }
    }

    pub fn character(&mut self) -> u16 {
        match self.rng.u8(..100) {
            0..45 => self
                .known(|from| &from.characters)
                .copied()
                .unwrap_or(b'a'.into()),
            45..85 => self.any(CHARACTERS).into(),
            85..97 => self.rng.u16(32..127),
            _ => self.any(&[0, 0x7f, 0xe9, 0x4e2d, 0xd83d, 0xde00, 0xffff]),
        }
    }

    /// A piece that a string may be made of.
    pub fn token(&mut self) -> Text {
        if self.rng.u8(..10) == 0
            && let Some(piece) = self.corpus.piece(self.rng)
        {
            return piece.into();
        }
        let plain = match self.rng.u8(..100) {
            0..30 => match self.known(|from| &from.texts) {
                Some(known) => return known.clone(),
                None => self.any(WORDS).to_owned(),
            },
            30..65 => return [self.character()].into(),
            65..80 => self.any(WORDS).to_owned(),
            80..92 => self.integer(Primitive::Long).to_string(),
            _ => self.any(ODD_TEXTS).to_owned(),
        };
        plain.encode_utf16().collect()
    }

    pub fn text(&mut self) -> Text {
        if self.rng.u8(..8) == 0
            && let Some(known) = self.corpus.text(self.rng)
        {
            return known.clone();
        }
        match self.rng.u8(..100) {
            0..22 => self.any(WORDS).encode_utf16().collect(),
            22..40 => [self.rng.lowercase() as u16].into(),
            40..54 => self.any(ODD_TEXTS).encode_utf16().collect(),
            54..76 => self
                .known(|from| &from.texts)
                .cloned()
                .unwrap_or_else(|| self.token()),
            _ => (0..self.rng.usize(1..6))
                .flat_map(|_| self.token().to_vec())
                .take(LONGEST_TEXT)
                .collect(),
        }
    }
}
