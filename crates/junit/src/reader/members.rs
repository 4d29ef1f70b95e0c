//! Finds the members of a test class through its outline.

use tree_sitter::Node;

use super::fields::Field;
use super::outline::{Members, Place};
use super::source::{TestClass, TestMethod};
use super::syntax::fields;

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

    pub(super) fn field(self, name: &str) -> Option<Field<'s>> {
        let (place, position) = self.listed().fields.get(name)?;
        let declaration = self.unit.node_at(place);
        Some(Field {
            class: self,
            declarator: *fields(declaration, "declarator").get(*position)?,
            declaration,
        })
    }
}
