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

/// Those among the modifiers of a declaration.
pub fn annotations(declaration: Node) -> Vec<Node> {
    let mut found = match declaration.named_child(0) {
        Some(first) if first.kind() == "modifiers" => parts(first),
        _ => Vec::new(),
    };
    found.retain(|part| part.kind().ends_with("annotation"));
    found
}

/// The parameters of a method or a lambda. `None` for a method reference.
pub fn parameters_of(function: Node) -> Option<Vec<Node>> {
    let list = function.child_by_field_name("parameters")?;
    Some(if list.kind() == "identifier" {
        vec![list]
    } else {
        parts(list)
    })
}

/// The values of an annotation's element, which may go without braces if it has only one.
pub fn element_values(value: Node) -> Vec<Node> {
    match value.kind() {
        "element_value_array_initializer" => parts(value),
        _ => vec![value],
    }
}
