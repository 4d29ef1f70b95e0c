//! Java source to a syntax tree, at a bounded cost.

use std::cell::Cell;
use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

/// The parser reports after each hundred steps. Its memory grows with its steps, and not with the
/// text.
const MOST_REPORTS: usize = 100_000;
/// After a `/*` that is never closed, the lexer reads the rest of the file and then starts again.
const MOST_PASSES: usize = 50;
const CHUNK: usize = 4096;

#[derive(Debug, thiserror::Error)]
pub enum TooCostly {
    #[error("it takes more than the limit of {} million steps to parse", MOST_REPORTS / 10_000)]
    Steps,
    #[error("too many of its comments or literals are never closed")]
    Passes,
}

fn java_parser() -> Parser {
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_java::LANGUAGE.into())
        .expect("the grammar fits the library");
    parser
}

/// Syntax errors are nodes of the tree.
pub fn parse_java(source: &str) -> Result<Tree, TooCostly> {
    // Java allows a NUL in a comment or a literal, and a Ctrl-Z at the end. The grammar does not.
    let source = source.replace(['\0', '\u{1a}'], " ");
    let bytes = source.as_bytes();
    let mut reports = 0;
    let chunks = Cell::new(0);
    let most_chunks = MOST_PASSES * (bytes.len() / CHUNK + 1000);
    let mut chunk_at = |start: usize, _| {
        chunks.set(chunks.get() + 1);
        let rest = bytes.get(start..).unwrap_or_default();
        &rest[..rest.len().min(CHUNK)]
    };
    let mut report = |_: &ParseState| {
        reports += 1;
        if reports > MOST_REPORTS || chunks.get() > most_chunks {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let options = ParseOptions::new().progress_callback(&mut report);
    let tree = java_parser().parse_with_options(&mut chunk_at, None, Some(options));
    tree.ok_or(if reports > MOST_REPORTS {
        TooCostly::Steps
    } else {
        TooCostly::Passes
    })
}

/// The text of a node's child, or nothing if it has none in that field.
pub fn field_text<'s>(source: &'s str, node: Node, field: &str) -> &'s str {
    node.child_by_field_name(field)
        .map_or("", |child| &source[child.byte_range()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_may_lie_across_two_chunks() {
        for margin in 0..4 {
            let source = format!(
                "class A {{ int {}{}; }}",
                "a".repeat(margin),
                "é字".repeat(3000)
            );
            assert!(!parse_java(&source).unwrap().root_node().has_error());
        }
    }

    #[test]
    fn takes_the_control_characters_that_java_takes() {
        assert!(
            !parse_java("class A { /** a\0 */ String s = \"\0\"; }\u{1a}")
                .unwrap()
                .root_node()
                .has_error()
        );
    }

    #[test]
    fn gives_up_on_comments_that_are_never_closed() {
        assert!(matches!(
            parse_java(&"/* a ".repeat(50_000)),
            Err(TooCostly::Passes)
        ));
    }
}
