//! The methods of a source file, private ones too, and which of them call which.

use std::collections::BTreeSet;

use java::javadoc::parse_java;
use tree_sitter::Node;

const DECLARATIONS: &[&str] = &[
    "method_declaration",
    "constructor_declaration",
    "compact_constructor_declaration",
];

/// A method, a constructor or a constant, as it is written.
pub struct Excerpt {
    pub name: String,
    pub parameters: usize,
    pub is_private: bool,
    /// Its documentation comment, or nothing.
    pub comment: String,
    /// Counts from 1.
    pub first_line: u32,
    /// Without the margin of the first.
    pub lines: Vec<String>,
    is_constant: bool,
    /// The names that it mentions.
    names: BTreeSet<String>,
}

#[derive(Default)]
pub struct Outline(Vec<Excerpt>);

impl Excerpt {
    fn has_line(&self, line: u32) -> bool {
        line.checked_sub(self.first_line)
            .is_some_and(|offset| (offset as usize) < self.lines.len())
    }

    fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Outline {
    pub fn of(source: &str) -> Self {
        let Ok(tree) = parse_java(source) else {
            return Self::default();
        };
        let is_constant = |node: &Node| {
            let modifiers = node
                .named_child(0)
                .map_or("", |first| &source[first.byte_range()]);
            node.kind() == "field_declaration"
                && modifiers.contains("static")
                && modifiers.contains("final")
        };
        let wanted = descendants(tree.root_node())
            .filter(|node| DECLARATIONS.contains(&node.kind()) || is_constant(node));
        Self(wanted.filter_map(|node| excerpt(node, source)).collect())
    }

    /// The innermost declaration around the line, which for a lambda is the method that it stands
    /// in.
    pub fn at_line(&self, line: u32) -> Option<&Excerpt> {
        self.0
            .iter()
            .filter(|excerpt| excerpt.has_line(line))
            .min_by_key(|excerpt| excerpt.lines.len())
    }

    /// For a class without line numbers. Overloads with as many parameters cannot be told apart.
    pub fn named(&self, name: &str, parameters: usize) -> Option<&Excerpt> {
        self.0.iter().find(|excerpt| {
            !excerpt.is_constant && excerpt.name == name && excerpt.parameters == parameters
        })
    }

    /// The shortest chain of callers that leads from a private method to one that a test can call,
    /// that one last.
    pub fn way_to<'o>(&'o self, method: &'o Excerpt) -> Vec<&'o Excerpt> {
        let mut reached = vec![(method, 0)];
        let mut next = 0;
        while let Some(&(callee, _)) = reached.get(next) {
            if !callee.is_private {
                let chain = std::iter::successors(Some(next), |at| Some(reached[*at].1))
                    .take_while(|at| *at > 0);
                let mut callers: Vec<_> = chain.map(|at| reached[at].0).collect();
                callers.reverse();
                return callers;
            }
            for caller in self
                .0
                .iter()
                .filter(|caller| !caller.is_constant && caller.names.contains(&callee.name))
            {
                if !reached.iter().any(|(known, _)| known.is(caller)) {
                    reached.push((caller, next));
                }
            }
            next += 1;
        }
        Vec::new()
    }

    /// The constants that a method uses, and then the private methods that it calls.
    pub fn used_by<'o>(&'o self, method: &'o Excerpt) -> Vec<&'o Excerpt> {
        let is_used = |other: &&Excerpt| {
            !other.is(method)
                && (other.is_constant || other.is_private)
                && method.names.contains(&other.name)
        };
        let mut used: Vec<_> = self.0.iter().filter(is_used).collect();
        used.sort_by_key(|other| !other.is_constant);
        used
    }
}

/// In the order of the text, and without recursion, since generated sources nest deeply.
fn descendants(root: Node) -> impl Iterator<Item = Node> {
    let mut waiting = vec![root];
    std::iter::from_fn(move || {
        let node = waiting.pop()?;
        let children: Vec<Node> = node.named_children(&mut node.walk()).collect();
        waiting.extend(children.into_iter().rev());
        Some(node)
    })
}

fn excerpt(node: Node, source: &str) -> Option<Excerpt> {
    let text = |node: Node| &source[node.byte_range()];
    let without_margin = |node: Node| -> Vec<String> {
        let margin = |line: &str| {
            line.bytes()
                .take(node.start_position().column)
                .take_while(u8::is_ascii_whitespace)
                .count()
        };
        text(node)
            .lines()
            .map(|line| line[margin(line)..].trim_end().to_owned())
            .collect()
    };
    let is_doc = |node: &Node| {
        node.is_extra()
            && ["/**", "///"]
                .iter()
                .any(|start| text(*node).starts_with(start))
    };
    let mut comment: Vec<Node> = std::iter::successors(node.prev_sibling(), Node::prev_sibling)
        .take_while(is_doc)
        .collect();
    comment.reverse();
    let named = node.child_by_field_name("declarator").unwrap_or(node);
    let modifiers = node
        .named_child(0)
        .filter(|first| first.kind() == "modifiers");
    let names = descendants(node)
        .filter(|part| part.kind().ends_with("identifier") && part.child_count() == 0);
    Some(Excerpt {
        name: text(named.child_by_field_name("name")?).to_owned(),
        parameters: node
            .child_by_field_name("parameters")
            .map_or(0, |list| list.named_child_count()),
        is_private: modifiers.is_some_and(|modifiers| {
            text(modifiers)
                .split_whitespace()
                .any(|word| word == "private")
        }),
        comment: comment
            .into_iter()
            .flat_map(without_margin)
            .collect::<Vec<_>>()
            .join("\n"),
        first_line: node.start_position().row as u32 + 1,
        lines: without_margin(node),
        is_constant: node.kind() == "field_declaration",
        names: names.map(|name| text(name).to_owned()).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "class Till {
  static final int MOST = 9;
  /** Pays. */
  public void pay(int sum) { check(sum); }
  private void check(int sum) { limit(sum); }
  private void limit(int sum) {
    if (sum > MOST) { fail(); }
  }
  private void fail() { fail(); }
  private void unused() { unused(); }
}";

    fn names(excerpts: Vec<&Excerpt>) -> Vec<&str> {
        excerpts
            .into_iter()
            .map(|excerpt| excerpt.name.as_str())
            .collect()
    }

    #[test]
    fn a_private_method_comes_with_the_way_to_it_and_with_what_it_uses() {
        let outline = Outline::of(SOURCE);
        let limit = outline.at_line(7).unwrap();
        assert_eq!(
            limit.lines,
            [
                "private void limit(int sum) {",
                "  if (sum > MOST) { fail(); }",
                "}"
            ]
        );
        assert_eq!(names(outline.way_to(limit)), ["check", "pay"]);
        assert_eq!(names(outline.used_by(limit)), ["MOST", "fail"]);
        assert!(
            outline
                .way_to(outline.named("unused", 0).unwrap())
                .is_empty()
        );
        assert_eq!(outline.named("pay", 1).unwrap().comment, "/** Pays. */");
    }
}
