//! A sentence's words with their dependency tree, and the questions that both kinds of translation
//! ask of it.

use std::fmt;

use super::words::{Meaning, Word, WordSlice};
use crate::lexicon::Vocabulary;
use crate::nlp::Tree;

pub struct Parsed {
    pub words: Vec<Word>,
    pub tree: Tree,
}

impl Parsed {
    /// The children of `word` that have one of the `relations`, which blanks part.
    pub fn children<'a>(
        &'a self,
        word: usize,
        relations: &'a str,
    ) -> impl Iterator<Item = usize> + 'a {
        self.tree
            .children(word)
            .filter(move |&child| self.has_relation(child, relations))
    }

    pub fn child(&self, word: usize, relations: &str) -> Option<usize> {
        self.children(word, relations).next()
    }

    pub fn has_relation(&self, word: usize, relations: &str) -> bool {
        relations
            .split(' ')
            .any(|relation| relation == self.tree.relation(word))
    }

    /// Whether one of the words in `list` depends directly on `word`.
    pub fn has_child_word(&self, word: usize, list: impl Vocabulary) -> bool {
        self.tree
            .children(word)
            .any(|child| self.words[child].is(list))
    }

    pub fn is_at(&self, word: usize, list: impl Vocabulary) -> bool {
        self.words.is_at(word, list)
    }

    pub fn follows(&self, word: usize, list: impl Vocabulary) -> bool {
        word > 0 && self.is_at(word - 1, list)
    }

    /// The word and those that are coordinated with it, in the order of the sentence.
    pub fn conjuncts(&self, word: usize) -> Vec<usize> {
        let is_joined = |&other: &usize| {
            self.tree
                .ancestors(other)
                .take_while(|&at| at != word)
                .all(|at| self.has_relation(at, "conj"))
        };
        self.tree.subtree(word).filter(is_joined).collect()
    }

    /// Whether the word is the head of a clause.
    pub fn is_predicate(&self, word: usize) -> bool {
        let is_verb =
            self.tree.tag(word).starts_with("VB") && self.words[word].meaning == Meaning::Plain;
        is_verb && !self.has_relation(word, "amod aux cop case compound")
            || self.child(word, "cop nsubj csubj aux").is_some()
    }

    /// Like [`Parsed::is_predicate`], but also for a bare adjective, as in "is closed or broken".
    pub fn is_clause(&self, word: usize) -> bool {
        self.is_predicate(word) || self.tree.tag(word) == "JJ"
    }

    /// The words that restrict a noun, but not its determiner.
    pub fn modifiers(&self, noun: usize) -> Vec<usize> {
        let direct = self.children(noun, "amod compound flat nummod");
        direct
            .flat_map(|child| self.tree.subtree(child))
            .filter(|&word| !self.has_relation(word, "punct"))
            .collect()
    }
}

/// The tree, one word a line, indented by depth.
impl fmt::Display for Parsed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut pending = vec![(self.tree.root(), 0)];
        while let Some((at, depth)) = pending.pop() {
            let indent = "  ".repeat(depth);
            let word = &self.words[at].text;
            writeln!(
                out,
                "{indent}{} {word} ({})",
                self.tree.full_relation(at),
                self.tree.tag(at)
            )?;
            let children: Vec<_> = self
                .tree
                .children(at)
                .filter(|&child| !self.has_relation(child, "punct"))
                .collect();
            pending.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
        }
        Ok(())
    }
}
