//! Words to the WordPiece ids that the encoder reads. The trainer compiles this file too,
//! so that training and parsing cannot drift apart.

use std::collections::HashMap;

/// Only a word's first piece is scored, so the tail of a URL or a hash is wasted work.
const MAX_PIECES_PER_WORD: usize = 5;

/// The pieces of an uncased BERT vocabulary, by id.
pub struct Vocabulary<'a> {
    ids: HashMap<&'a str, u32>,
}

/// A sentence as the encoder reads it.
pub struct Pieces {
    /// The pieces, between `[CLS]` and `[SEP]`.
    pub ids: Vec<u32>,
    /// Where each word starts in `ids`. Entry 0 is `[CLS]`, which stands for the tree's root.
    pub starts: Vec<usize>,
}

impl<'a> Vocabulary<'a> {
    /// Reads a `vocab.txt`, which has one piece a line.
    pub fn new(text: &'a str) -> Self {
        let ids = text.lines().zip(0..).collect();
        Vocabulary { ids }
    }

    pub fn encode(&self, words: &[impl AsRef<str>]) -> Pieces {
        let mut ids = vec![self.id("[CLS]")];
        let mut starts = vec![0];
        for word in words {
            starts.push(ids.len());
            ids.extend(self.word(word.as_ref()));
        }
        ids.push(self.id("[SEP]"));
        Pieces { ids, starts }
    }

    /// The id of a piece that is known to exist, such as `[SEP]`.
    pub fn id(&self, piece: &str) -> u32 {
        self.ids[piece]
    }

    /// The pieces of one word: at least one, and longest match first.
    pub fn word(&self, word: &str) -> Vec<u32> {
        let word: String = word.chars().take(40).flat_map(char::to_lowercase).collect();
        let mut ids = Vec::new();
        let mut rest = word.as_str();
        let mut inside_run = false;
        while !rest.is_empty() && ids.len() < MAX_PIECES_PER_WORD {
            let run = leading_run(rest);
            let prefix = if inside_run { "##" } else { "" };
            let longest = (1..=run.len())
                .rev()
                .filter(|&end| run.is_char_boundary(end))
                .find_map(|end| Some((end, *self.ids.get(&*format!("{prefix}{}", &run[..end]))?)));
            let (end, id) = longest.unwrap_or((run.len(), self.ids["[UNK]"]));
            ids.push(id);
            inside_run = end < run.len();
            rest = &rest[end..];
        }
        if ids.is_empty() {
            ids.push(self.ids["[UNK]"]);
        }
        ids
    }
}

/// The leading letters and digits, or else one character: BERT splits at punctuation.
fn leading_run(text: &str) -> &str {
    match text.char_indices().find(|(_, c)| !c.is_alphanumeric()) {
        Some((0, mark)) => &text[..mark.len_utf8()],
        Some((end, _)) => &text[..end],
        None => text,
    }
}
