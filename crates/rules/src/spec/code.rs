//! Java code in a rule: an expression, or statements. It calls the parts of a call `receiver`,
//! `args[0]` and `result`.

use std::fmt;

use java::javadoc::parse_java;
use tree_sitter::{Node, Tree};

use super::expression::{MAX_DEPTH, MAX_LENGTH, is_within_depth};

/// It is known to parse, and to be of a bounded size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    text: String,
    is_expression: bool,
}

/// A [`Code`] as statements, and their syntax tree.
pub(crate) struct Syntax {
    pub source: String,
    pub tree: Tree,
}

const BEFORE_EXPRESSION: &str = "return ";

impl Code {
    pub fn parse(text: &str) -> Result<Code, String> {
        let text = text.trim();
        if text.len() > MAX_LENGTH {
            return Err(format!(
                "the code `{text:.40}...` is longer than the limit of {MAX_LENGTH} bytes"
            ));
        }
        let forms = [(text.trim_end_matches(';'), true), (text, false)];
        let mut forms = forms.into_iter().map(|(text, is_expression)| Code {
            text: text.to_owned(),
            is_expression,
        });
        forms
            .find(|code| !code.text.is_empty() && code.syntax().is_some())
            .ok_or_else(|| format!("`{text}` is neither an expression nor statements of Java"))
    }

    /// The body of a method that gives the code's value, if it has one.
    pub fn statements(&self) -> String {
        if self.is_expression {
            format!("{BEFORE_EXPRESSION}{}\n;", self.text)
        } else {
            format!("{}\n", self.text)
        }
    }

    pub(crate) fn syntax(&self) -> Option<Syntax> {
        let source = self.statements();
        let tree = parse_java(&source).ok()?;
        let root = tree.root_node();
        let is_statement = |node: Node| {
            node.is_extra()
                || node.kind().ends_with("statement")
                || node.kind().contains("variable")
        };
        let is_whole = !root.has_error()
            && (!self.is_expression || root.named_child_count() == 1)
            && root.named_children(&mut root.walk()).all(is_statement)
            && is_within_depth(root, MAX_DEPTH);
        is_whole.then_some(Syntax { source, tree })
    }

    /// The same kind of code, with other text in the place of [`Code::statements`].
    pub(crate) fn rewritten(&self, statements: &str) -> Option<Code> {
        let mut text = statements;
        if self.is_expression {
            text = text.strip_prefix(BEFORE_EXPRESSION)?.strip_suffix(';')?;
        }
        Code::parse(text).ok()
    }

    pub(crate) fn uses_receiver(&self) -> bool {
        let has_it = |syntax: Syntax| {
            syntax
                .nodes()
                .iter()
                .any(|it| syntax.text(*it) == "receiver")
        };
        self.syntax().is_some_and(has_it)
    }

    /// The indexes in its `args[...]`.
    pub fn arguments(&self) -> Vec<usize> {
        let Some(syntax) = self.syntax() else {
            return Vec::new();
        };
        let index = |node: Node| {
            let index = syntax.text(node).strip_prefix("args[")?;
            index.strip_suffix(']')?.parse().ok()
        };
        let nodes = syntax.nodes().into_iter();
        let accesses = nodes.filter(|node| node.kind() == "array_access");
        accesses.filter_map(index).collect()
    }
}

impl Syntax {
    pub fn text(&self, node: Node) -> &str {
        &self.source[node.byte_range()]
    }

    /// In the order of the text, each before its parts.
    pub fn nodes(&self) -> Vec<Node<'_>> {
        let (mut nodes, mut pending) = (Vec::new(), vec![self.tree.root_node()]);
        while let Some(node) = pending.pop() {
            nodes.push(node);
            let parts: Vec<Node> = node.named_children(&mut node.walk()).collect();
            pending.extend(parts.into_iter().rev());
        }
        nodes
    }
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_an_expression_from_statements_and_refuses_the_rest() {
        let kind = |text| Code::parse(text).map(|code| code.is_expression);
        assert_eq!(kind("receiver.add(args[0]);"), Ok(true));
        assert_eq!(kind("new int[] {1}"), Ok(true));
        assert_eq!(kind("for (var e : args[0]) receiver.add(e);"), Ok(false));
        assert_eq!(kind("a(); b();"), Ok(false));
        for bad in ["", "f(", "} void g() {", "class A {}", "1; } {"] {
            assert!(kind(bad).is_err(), "{bad}");
        }
        let deep = format!("{}1{}", "(".repeat(200), ")".repeat(200));
        assert!(kind(&deep).is_err());
    }

    #[test]
    fn knows_which_arguments_it_uses() {
        let code = Code::parse("f(args[2], \"args[7]\").g(args[0])").unwrap();
        assert_eq!(code.arguments(), [2, 0]);
    }
}
