//! Where a file's classes and their members stand, so that finding one does not cost a walk through
//! all.

use std::ops::Range;
use std::sync::OnceLock;

use java::api::Name;
use java::javadoc::field_text;
use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::syntax::parts;

const CLASS_KINDS: &[&str] = &[
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
];
/// Classes that are nested deeper are left out.
const DEEPEST_CLASS: usize = 64;

/// The bytes of a node. Unlike the node, they can be kept beside the tree.
pub type Place = Range<usize>;

pub struct Outline {
    pub name: Name,
    pub place: Place,
    /// Listed when one is first looked for.
    pub members: OnceLock<Members>,
}

#[derive(Default)]
pub struct Members {
    pub methods: FxHashMap<String, Vec<Place>>,
    pub set_ups: Vec<Place>,
    /// Each with its declaration, and its position among the declarators there.
    pub fields: FxHashMap<String, (Place, usize)>,
    /// The static ones first.
    pub initializers: Vec<Place>,
}

impl Outline {
    /// Adds each class under `parent`, and then those nested in it.
    pub fn collect(text: &str, parent: Node, prefix: &str, depth: usize, found: &mut Vec<Self>) {
        for node in parts(parent)
            .into_iter()
            .filter(|node| CLASS_KINDS.contains(&node.kind()))
        {
            let name = format!("{prefix}{}", field_text(text, node, "name"));
            found.push(Self {
                name: name.as_str().into(),
                place: node.byte_range(),
                members: OnceLock::new(),
            });
            if let Some(body) = node.child_by_field_name("body")
                && depth < DEEPEST_CLASS
            {
                Self::collect(text, body, &format!("{name}$"), depth + 1, found);
            }
        }
    }
}
