//! What the readers of POMs and of JaCoCo's reports share.

use roxmltree::Node;

/// Those with this name, in any namespace.
pub fn children<'a, 't>(
    parent: Node<'a, 't>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 't>> {
    let children = parent.children();
    children.filter(move |child| child.tag_name().name() == name)
}
