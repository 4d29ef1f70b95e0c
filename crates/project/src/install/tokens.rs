//! Sums of Java source that stay the same under a formatter and a change of line ends.

use java::javadoc::parse_java;
use tree_sitter::Node;

pub fn is_comment(node: &Node) -> bool {
    node.kind().ends_with("comment")
}

pub fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}

pub fn comment_words(comment: &str) -> impl Iterator<Item = &str> {
    let inner = comment
        .trim_start_matches(['/', '*'])
        .trim_end_matches("*/");
    inner.split_whitespace().filter(|word| *word != "*")
}

/// `static a.B.m` for `import static a.B.m;`.
pub fn import_of(declaration: &str) -> String {
    let words: Vec<&str> = declaration
        .trim_end_matches(';')
        .split_whitespace()
        .skip(1)
        .collect();
    words.join(" ")
}

/// Six hexadecimal digits.
pub fn short_hash(bytes: &[u8]) -> String {
    format!("{:06x}", xxhash_rust::xxh3::xxh3_64(bytes) >> 40)
}

/// Leaves out what formatters add or take away: space, brackets, commas, `final`, and the breaks in
/// a long string.
pub fn sum(nodes: &[Node], text: &str, skipped: Option<Node>) -> String {
    let mut tokens: Vec<String> = Vec::new();
    let mut pending: Vec<Node> = nodes.iter().rev().copied().collect();
    while let Some(node) = pending.pop() {
        let word = &text[node.byte_range()];
        match node.kind() {
            _ if Some(node) == skipped => {}
            _ if is_comment(&node) => tokens.extend(comment_words(word).map(str::to_owned)),
            "(" | ")" | "," | "final" => {}
            "string_literal" => match &mut tokens[..] {
                [.., first, plus] if plus == "+" && first.ends_with('"') => {
                    *first = format!("{}{}", &first[..first.len() - 1], &word[1..]);
                    tokens.pop();
                }
                _ => tokens.push(word.to_owned()),
            },
            _ if node.child_count() == 0 => tokens.push(word.to_owned()),
            _ => pending.extend(children(node).into_iter().rev()),
        }
    }
    short_hash(tokens.join(" ").as_bytes())
}

/// Of a source file without its comments and its imports.
pub fn code_sum(text: &str) -> String {
    let Ok(tree) = parse_java(text) else {
        return short_hash(text.as_bytes());
    };
    let mut pending = vec![tree.root_node()];
    let mut tokens = Vec::new();
    while let Some(node) = pending.pop() {
        match node.kind() {
            _ if is_comment(&node) => {}
            "import_declaration" => {}
            _ if node.child_count() == 0 => {
                tokens.extend(text[node.byte_range()].split_whitespace())
            }
            _ => pending.extend(children(node)),
        }
    }
    short_hash(tokens.join(" ").as_bytes())
}
