//! The parts of a declaration's head: parameters, types, type variables and annotations.

use tree_sitter::Node;

use super::{MAX_NESTING, Walk, children, modifiers, named};
use crate::javadoc::{Param, Type, TypeVariable, simple_name};

/// Packages whose annotations are type annotations: before an array type, they speak of its
/// elements.
const TYPE_ANNOTATIONS: [&str; 3] = ["org.jspecify.", "org.checkerframework.", "org.eclipse.jdt."];

impl Walk<'_> {
    pub(super) fn params(&self, node: Node) -> Vec<Param> {
        let list = node
            .child_by_field_name("parameters")
            .into_iter()
            .flat_map(named);
        let param = |node: Node| match node.kind() {
            "formal_parameter" => {
                let of_type = self.declared_type(node, node.child_by_field_name("type"), "");
                Some(Param {
                    name: self.field(node, "name").to_owned(),
                    of_type,
                })
            }
            "spread_parameter" => {
                let name = self.field(
                    children(node).find(|child| child.kind() == "variable_declarator")?,
                    "name",
                );
                let element = named(node).find(|child| child.kind() != "modifiers");
                Some(Param {
                    name: name.to_owned(),
                    of_type: self.declared_type(node, element, "..."),
                })
            }
            _ => None,
        };
        list.filter_map(param).collect()
    }

    /// The type of a parameter or a result, with the brackets that may follow the name.
    pub(super) fn declared_type(
        &self,
        declaration: Node,
        node: Option<Node>,
        suffix: &str,
    ) -> Type {
        let Some(node) = node else {
            return Type {
                name: "void".to_owned(),
                annotations: Vec::new(),
            };
        };
        let brackets = "[]".repeat(self.field(declaration, "dimensions").matches('[').count());
        let name = format!("{}{brackets}{suffix}", self.erased(node, 0));
        let mut annotations = self.annotations_before(declaration);
        if suffix.is_empty() {
            annotations.extend(self.annotations(declaration));
        }
        if name.ends_with([']', '.']) {
            let imports = &self.found.unit.imports;
            if imports.iter().any(|import| {
                TYPE_ANNOTATIONS
                    .iter()
                    .any(|package| import.starts_with(package))
            }) {
                annotations.clear();
            }
            let own = if suffix.is_empty() {
                node.child_by_field_name("dimensions")
            } else {
                Some(declaration)
            };
            annotations.extend(own.map(|node| self.annotations(node)).unwrap_or_default());
        } else {
            let raw = if node.kind() == "generic_type" {
                node.child(0).unwrap_or(node)
            } else {
                node
            };
            annotations.extend(self.annotations(raw));
        }
        Type { name, annotations }
    }

    pub(super) fn erased(&self, node: Node, depth: usize) -> String {
        match node.kind() {
            "type_arguments" | "annotation" | "marker_annotation" | "block_comment"
            | "line_comment" => String::new(),
            _ if node.child_count() == 0 || depth > MAX_NESTING => self.text(node).to_owned(),
            _ => children(node)
                .map(|child| self.erased(child, depth + 1))
                .collect(),
        }
    }

    pub(super) fn type_variables(&self, node: Node) -> Vec<TypeVariable> {
        let variable = |node: Node| {
            let child = |kind| children(node).find(|child| child.kind() == kind);
            let bound = child("type_bound").and_then(|bounds| named(bounds).next());
            let name = self.text(child("type_identifier")?).to_owned();
            Some(TypeVariable {
                name,
                bound: bound.map(|bound| self.erased(bound, 0)),
            })
        };
        node.child_by_field_name("type_parameters")
            .into_iter()
            .flat_map(named)
            .filter_map(variable)
            .collect()
    }

    /// The annotations among the modifiers of a declaration.
    pub(super) fn annotations_before(&self, declaration: Node) -> Vec<String> {
        modifiers(declaration).map_or(Vec::new(), |list| self.annotations(list))
    }

    pub(super) fn annotations(&self, node: Node) -> Vec<String> {
        let annotations = children(node).filter(|child| child.kind().ends_with("annotation"));
        annotations
            .map(|annotation| simple_name(self.field(annotation, "name")).to_owned())
            .collect()
    }
}
