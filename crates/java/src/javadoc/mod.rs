//! Java sources to classes, members and the sentences of their comments.

mod comment;
mod declarations;
mod files;
mod markdown;
mod markup;
mod sources;
mod syntax;
mod text;
mod types;

use std::sync::Arc;

pub use comment::Comment;
pub use markup::{List, Sample, Section, Sentence, Span};
pub use sources::Sources;
pub use syntax::{TooCostly, field_text, parse_java};
pub use text::{undecodable_line, unquote};
pub use types::is_primitive;

/// What the classes of one source file share.
#[derive(Debug, Default)]
pub struct Unit {
    /// The path inside the folder or archive, with forward slashes.
    pub file: String,
    pub package: String,
    /// As written: `java.util.List` or `java.io.*`.
    pub imports: Vec<String>,
    /// The annotations of a `package-info.java` or a `module-info.java`.
    pub annotations: Vec<String>,
    /// The comment that opens the file, which in a `package-info.java` is the package's.
    pub doc: Option<Doc>,
}

#[derive(Debug)]
pub struct Class {
    /// The binary name: `java.util.Map$Entry`.
    pub name: String,
    pub unit: Arc<Unit>,
    /// As written, without type arguments; the superclass comes first.
    pub supertypes: Vec<String>,
    pub type_variables: Vec<TypeVariable>,
    /// Simple names.
    pub annotations: Vec<String>,
    pub doc: Option<Doc>,
    /// The methods and constructors that are not private.
    pub members: Vec<Member>,
    /// The static final numbers, each with the text that it is set to.
    pub constants: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Member {
    /// The simple name, or `<init>`.
    pub name: String,
    pub params: Vec<Param>,
    pub result: Type,
    pub visibility: Visibility,
    pub is_static: bool,
    pub type_variables: Vec<TypeVariable>,
    /// The types in the `throws` clause.
    pub exceptions: Vec<String>,
    /// Simple names.
    pub annotations: Vec<String>,
    pub doc: Option<Doc>,
    pub line: u32,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub of_type: Type,
}

#[derive(Clone, Debug)]
pub struct Type {
    /// As written, without type arguments: `int`, `Map.Entry`, `byte[]`, `String...`.
    pub name: String,
    /// The simple names of the annotations that speak of the value itself, not of its elements.
    pub annotations: Vec<String>,
}

#[derive(Debug)]
pub struct TypeVariable {
    pub name: String,
    pub bound: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Public,
    Protected,
    Package,
}

/// A documentation comment, without its delimiters and margins. [`Comment::read`] takes it apart.
#[derive(Clone, Debug, Default)]
pub struct Doc {
    text: String,
    line: u32,
    is_markdown: bool,
    /// For a canonical constructor: the comment of its record, which documents the components.
    of_record: Option<Box<Doc>>,
}

impl Doc {
    /// The text with its markup, for a quick look at its words.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl Class {
    pub fn simple_name(&self) -> &str {
        simple_name(&self.name)
    }

    /// The class's own comment, and then those of its members.
    pub fn docs(&self) -> impl Iterator<Item = &Doc> {
        self.comments().map(|(_, doc)| doc)
    }

    /// Like [`Class::docs`], each with the member that it documents.
    pub fn comments(&self) -> impl Iterator<Item = (Option<&Member>, &Doc)> {
        let members = self.members.iter();
        let of_members = members.filter_map(|member| Some((Some(member), member.doc.as_ref()?)));
        self.doc.iter().map(|doc| (None, doc)).chain(of_members)
    }
}

impl Member {
    pub fn is_constructor(&self) -> bool {
        self.name == "<init>"
    }

    pub fn param_types(&self) -> Vec<String> {
        self.params
            .iter()
            .map(|param| param.of_type.name.clone())
            .collect()
    }
}

/// `Entry` for `java.util.Map$Entry`, and `String...` for `java.lang.String...`.
pub fn simple_name(name: &str) -> &str {
    name.trim_end_matches('.')
        .rfind(['.', '$'])
        .map_or(name, |at| &name[at + 1..])
}
