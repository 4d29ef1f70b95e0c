//! The named numbers of a class, which comments use as limits and as results.

use tree_sitter::Node;

use super::{Walk, children, has_modifier};

/// What is longer is no literal.
const MAX_VALUE_BYTES: usize = 40;

impl Walk<'_> {
    /// The name of each static final number in a class's body, with the text of its value.
    pub(super) fn constants(&self, body: Node) -> Vec<(String, String)> {
        let mut constants = Vec::new();
        for field in children(body).filter(|&node| self.is_constant_number(node)) {
            for variable in children(field).filter(|node| node.kind() == "variable_declarator") {
                let value = self.field(variable, "value");
                if (1..=MAX_VALUE_BYTES).contains(&value.len()) {
                    constants.push((self.field(variable, "name").to_owned(), value.to_owned()));
                }
            }
        }
        constants
    }

    /// A `float` is left out, since its literal does not give its value as a `double`.
    fn is_constant_number(&self, node: Node) -> bool {
        let is_constant = match node.kind() {
            "constant_declaration" => true,
            "field_declaration" => has_modifier(node, "static") && has_modifier(node, "final"),
            _ => false,
        };
        is_constant
            && matches!(
                self.field(node, "type"),
                "byte" | "short" | "int" | "long" | "double"
            )
    }
}
