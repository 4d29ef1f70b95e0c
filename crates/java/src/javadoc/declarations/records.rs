//! A record's canonical constructor, which the record's own comment documents.

use tree_sitter::Node;

use super::{Owner, Walk, line, visibility};
use crate::javadoc::{Doc, Member};

impl Walk<'_> {
    /// Adds the constructor if it is implicit, and hands it the record's comment.
    pub(super) fn add_canonical_constructor(
        &self,
        record: Node,
        doc: Option<&Doc>,
        owner: &Owner,
        outer: Option<&Owner>,
        members: &mut Vec<Member>,
    ) {
        let is_in_interface = outer.is_some_and(|outer| outer.is_interface);
        let Some(visibility) = visibility(record, is_in_interface) else {
            return;
        };
        let implicit = Member {
            name: "<init>".to_owned(),
            params: owner.components.clone(),
            result: self.declared_type(record, None, ""),
            visibility,
            is_static: false,
            type_variables: Vec::new(),
            exceptions: Vec::new(),
            annotations: Vec::new(),
            doc: None,
            line: line(record.child_by_field_name("name").unwrap_or(record)),
        };
        let declared = members.iter().position(|member| {
            member.is_constructor() && member.param_types() == implicit.param_types()
        });
        if declared.is_none() {
            members.insert(0, implicit);
        }
        if let Some(doc) = doc {
            let own = members[declared.unwrap_or(0)].doc.get_or_insert_default();
            own.of_record = Some(Box::new(doc.clone()));
        }
    }
}
