//! Says where and why a test cannot be read.

use std::fmt;

use java::api::LARGEST_TYPE;
use tree_sitter::Node;

use super::interpreter::Interpreter;

/// What could not be read.
#[derive(Clone, Debug)]
pub struct Skip {
    pub file: String,
    pub line: usize,
    pub reason: String,
}

impl fmt::Display for Skip {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}: {}", self.file, self.line, self.reason)
    }
}

impl Interpreter<'_, '_> {
    pub fn skip(&self, at: Node, reason: String) -> Skip {
        Skip {
            file: self.frame.class.unit.file.clone(),
            line: at.start_position().row + 1,
            reason,
        }
    }

    /// The start of a node's text, for a message.
    pub fn quote(&self, node: Node) -> String {
        let words = self.text(node).split_whitespace();
        let mut letters = words
            .flat_map(|word| std::iter::once(' ').chain(word.chars()))
            .skip(1);
        let start: String = letters.by_ref().take(60).collect();
        format!(
            "`{start}{}`",
            if letters.next().is_some() { "..." } else { "" }
        )
    }

    pub fn oversized_type(&self, at: Node) -> Skip {
        self.skip(
            at,
            format!(
                "the type of {} has more than {LARGEST_TYPE} parts",
                self.quote(at)
            ),
        )
    }

    pub fn unsupported(&self, node: Node) -> Skip {
        self.skip(node, format!("a sequence cannot hold {}", self.quote(node)))
    }

    pub fn unknown(&self, node: Node) -> Skip {
        self.skip(
            node,
            format!("{} depends on a value at run time", self.quote(node)),
        )
    }
}
