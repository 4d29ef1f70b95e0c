//! A dependency tree in the scheme of Universal Dependencies, with Penn part-of-speech tags.

use std::sync::LazyLock;

pub(super) static TAGS: LazyLock<Vec<&str>> = LazyLock::new(|| weights::TAGS.lines().collect());
pub(super) static RELATIONS: LazyLock<Vec<&str>> =
    LazyLock::new(|| weights::RELATIONS.lines().collect());

/// One word's place in its tree. `head` counts from 1, and is 0 for the root.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Node {
    pub head: u8,
    pub tag: u8,
    pub relation: u8,
}

/// Words are named by their position in the sentence, from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree(pub(super) Vec<Node>);

impl Tree {
    pub fn head(&self, word: usize) -> Option<usize> {
        usize::from(self.0[word].head).checked_sub(1)
    }

    pub fn tag(&self, word: usize) -> &'static str {
        TAGS[usize::from(self.0[word].tag)]
    }

    /// The relation to the head, with its subtype: `nsubj:pass`.
    pub fn full_relation(&self, word: usize) -> &'static str {
        RELATIONS[usize::from(self.0[word].relation)]
    }

    /// The relation to the head, without its subtype: `nsubj`.
    pub fn relation(&self, word: usize) -> &'static str {
        let full = self.full_relation(word);
        full.split_once(':').map_or(full, |(relation, _)| relation)
    }

    pub fn root(&self) -> usize {
        self.0
            .iter()
            .position(|node| node.head == 0)
            .expect("a tree has a root")
    }

    pub fn children(&self, word: usize) -> impl Iterator<Item = usize> + '_ {
        (0..self.0.len()).filter(move |&child| self.head(child) == Some(word))
    }

    /// The word and then its heads, up to the root.
    pub fn ancestors(&self, word: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(word), |&word| self.head(word))
    }

    /// The word and all that depend on it, in the order of the sentence.
    pub fn subtree(&self, word: usize) -> impl Iterator<Item = usize> + '_ {
        (0..self.0.len())
            .filter(move |&other| self.ancestors(other).any(|ancestor| ancestor == word))
    }
}
