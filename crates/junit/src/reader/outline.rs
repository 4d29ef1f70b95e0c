//! Where a file's classes and their members stand, so that finding one does not cost a walk through
//! all.

use std::ops::Range;
use std::sync::OnceLock;

use java::api::Name;
use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::source::{TestClass, TestMethod, Unit, fields, parts};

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
    members: OnceLock<Members>,
}

#[derive(Default)]
struct Members {
    methods: FxHashMap<String, Vec<Place>>,
    set_ups: Vec<Place>,
    /// Each with its declaration, and its position among the declarators there.
    fields: FxHashMap<String, (Place, usize)>,
    /// The static ones first.
    initializers: Vec<Place>,
}

impl Outline {
    /// Adds each class under `parent`, and then those nested in it.
    pub fn collect(unit: &Unit, parent: Node, prefix: &str, depth: usize, found: &mut Vec<Self>) {
        for node in parts(parent)
            .into_iter()
            .filter(|node| CLASS_KINDS.contains(&node.kind()))
        {
            let name = format!("{prefix}{}", unit.field_text(node, "name"));
            found.push(Self {
                name: name.as_str().into(),
                place: node.byte_range(),
                members: OnceLock::new(),
            });
            if let Some(body) = node.child_by_field_name("body")
                && depth < DEEPEST_CLASS
            {
                Self::collect(unit, body, &format!("{name}$"), depth + 1, found);
            }
        }
    }
}

impl Members {
    fn of(class: TestClass) -> Self {
        let mut members = Self::default();
        for method in class.methods() {
            members
                .methods
                .entry(method.name().to_owned())
                .or_default()
                .push(method.node.byte_range());
            if method.set_up_phase().is_some() {
                members.set_ups.push(method.node.byte_range());
            }
        }
        let declarations = [
            class.members("field_declaration"),
            class.members("constant_declaration"),
        ]
        .concat();
        for declaration in declarations {
            for (position, declarator) in fields(declaration, "declarator").into_iter().enumerate()
            {
                let name = class.unit.field_text(declarator, "name");
                members
                    .fields
                    .entry(name.to_owned())
                    .or_insert((declaration.byte_range(), position));
            }
        }
        let initializers = [class.members("static_initializer"), class.members("block")].concat();
        members.initializers = initializers.iter().map(Node::byte_range).collect();
        members
    }
}

impl<'s> TestClass<'s> {
    fn listed(self) -> &'s Members {
        self.outline.members.get_or_init(|| Members::of(self))
    }

    fn methods_at(self, places: &'s [Place]) -> impl Iterator<Item = TestMethod<'s>> {
        places.iter().map(move |place| TestMethod {
            class: self,
            node: self.unit.node_at(place),
        })
    }

    pub(super) fn methods_named(
        self,
        name: &str,
    ) -> impl Iterator<Item = TestMethod<'s>> + use<'s> {
        self.methods_at(self.listed().methods.get(name).map_or(&[], Vec::as_slice))
    }

    pub(super) fn has_method(self, name: &str) -> bool {
        self.listed().methods.contains_key(name)
    }

    pub(super) fn set_ups(self) -> impl Iterator<Item = TestMethod<'s>> {
        self.methods_at(&self.listed().set_ups)
    }

    pub(super) fn initializers(self) -> impl Iterator<Item = Node<'s>> {
        self.listed()
            .initializers
            .iter()
            .map(move |place| self.unit.node_at(place))
    }

    /// A field's declarator, and the declaration around it.
    pub(super) fn field(self, name: &str) -> Option<(Node<'s>, Node<'s>)> {
        let (place, position) = self.listed().fields.get(name)?;
        let declaration = self.unit.node_at(place);
        Some((
            *fields(declaration, "declarator").get(*position)?,
            declaration,
        ))
    }
}
