//! Ways into a node of the syntax tree.

use tree_sitter::Node;

/// The parts of a node that are neither punctuation nor comments.
pub fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk())
        .filter(|child| !child.is_extra())
        .collect()
}

pub fn fields<'s>(node: Node<'s>, name: &str) -> Vec<Node<'s>> {
    node.children_by_field_name(name, &mut node.walk())
        .collect()
}

/// The parts of a list, such as `arguments`, that the node may lack.
pub fn parts_of<'s>(node: Node<'s>, list: &str) -> Vec<Node<'s>> {
    node.child_by_field_name(list)
        .map(parts)
        .unwrap_or_default()
}
