//! The classes and members that one source file declares, read with tree-sitter.

mod constants;
mod newer;
mod records;
mod signatures;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::{Class, Doc, Member, Param, TooCostly, Unit, Visibility, field_text, parse_java};
use crate::api::qualified_name;

/// Classes and types nested deeper than this are left out, which bounds the recursion.
const MAX_NESTING: usize = 64;
/// The longest comment in the JDK has about 100 KiB.
const MAX_COMMENT_BYTES: usize = 512 << 10;

#[derive(Default)]
pub struct Declarations {
    pub unit: Arc<Unit>,
    pub classes: Vec<Arc<Class>>,
    positions: FxHashMap<String, usize>,
    /// The line and the nature of what kept a part of the file from being read.
    pub problem: Option<(u32, String)>,
}

impl Declarations {
    /// Of two classes with one name, the first.
    pub fn class(&self, name: &str) -> Option<&Arc<Class>> {
        Some(&self.classes[*self.positions.get(name)?])
    }
}

/// Reads all that can be read of `source`, even around syntax errors.
pub fn read(file: &str, source: &str) -> Result<Declarations, TooCostly> {
    let mut tree = parse_java(source)?;
    if tree.root_node().has_error() {
        tree = parse_java(&newer::without_unknown_syntax(source))?;
    }
    let root = tree.root_node();
    let mut walk = Walk {
        source,
        found: Declarations::default(),
    };
    walk.found.unit = Arc::new(walk.unit(file, root));
    if let Some(node) = first_error(root) {
        walk.report(node, "syntax error, or syntax too new to be read");
    }
    walk.body(root, None, 0);
    let mut found = walk.found;
    for (at, class) in found.classes.iter().enumerate() {
        found.positions.entry(class.name.clone()).or_insert(at);
    }
    Ok(found)
}

/// The innermost node of the first error that may hide a declaration. The grammar lacks some of the
/// newer statements and patterns, and a body that has them still ends where it should.
fn first_error(root: Node) -> Option<Node> {
    let is_closed_body = |node: &Node| {
        matches!(node.kind(), "block" | "constructor_body")
            && children(*node)
                .last()
                .is_some_and(|end| end.kind() == "}" && !end.is_missing())
    };
    let mut pending = Vec::from_iter(root.has_error().then_some(root));
    while let Some(node) = pending.pop() {
        let parts: Vec<Node> = children(node).filter(Node::has_error).collect();
        if parts.is_empty() || node.is_error() && parts.iter().all(is_closed_body) {
            return Some(node);
        }
        pending.extend(parts.into_iter().rev().filter(|it| !is_closed_body(it)));
    }
    None
}

struct Walk<'a> {
    source: &'a str,
    found: Declarations,
}

/// The class whose body is being read.
struct Owner {
    name: String,
    is_interface: bool,
    /// A record's components, which its compact constructor does not repeat.
    components: Vec<Param>,
}

impl<'a> Walk<'a> {
    fn text(&self, node: Node) -> &'a str {
        &self.source[node.byte_range()]
    }

    fn field(&self, node: Node, name: &str) -> &'a str {
        field_text(self.source, node, name)
    }

    fn report(&mut self, node: Node, problem: &str) {
        self.found.problem = Some((line(node), problem.to_owned()));
    }

    fn unit(&mut self, file: &str, root: Node) -> Unit {
        let mut unit = Unit {
            file: file.to_owned(),
            ..Unit::default()
        };
        let mut above = None;
        for node in children(root).take_while(Node::is_extra) {
            self.comment(node, above.replace(node), &mut unit.doc);
        }
        for node in children(root) {
            let parts = children(node).filter(|part| {
                matches!(part.kind(), "identifier" | "scoped_identifier" | "asterisk")
            });
            let name = || {
                parts
                    .map(|part| self.text(part).split_whitespace().collect())
                    .collect::<Vec<String>>()
                    .join(".")
            };
            match node.kind() {
                "package_declaration" => {
                    unit.package = name();
                    unit.annotations = self.annotations(node);
                }
                "module_declaration" => unit.annotations = self.annotations(node),
                "import_declaration" => unit.imports.push(name()),
                _ => {}
            }
        }
        unit
    }

    /// Reads the classes under `body`, and returns the members that stand directly in it.
    fn body(&mut self, body: Node, owner: Option<&Owner>, depth: usize) -> Vec<Member> {
        if depth > MAX_NESTING {
            self.report(
                body,
                &format!("classes are nested more than {MAX_NESTING} deep"),
            );
            return Vec::new();
        }
        let mut members = Vec::new();
        let mut doc = None;
        let mut previous = None;
        for node in children(body) {
            let above = previous.replace(node);
            match node.kind() {
                "block_comment" | "line_comment" => {
                    self.comment(node, above, &mut doc);
                    continue;
                }
                "class_declaration"
                | "interface_declaration"
                | "enum_declaration"
                | "record_declaration"
                | "annotation_type_declaration" => self.class(node, doc.take(), owner, depth),
                "method_declaration"
                | "constructor_declaration"
                | "compact_constructor_declaration" => {
                    members.extend(owner.and_then(|owner| self.member(node, doc.take(), owner)));
                }
                "enum_body_declarations" | "ERROR" => {
                    members.extend(self.body(node, owner, depth + 1))
                }
                _ => {}
            }
            doc = None;
        }
        members
    }

    /// Keeps the last documentation comment in `doc`. Each `///` line is a node of its own.
    fn comment(&mut self, node: Node, above: Option<Node>, doc: &mut Option<Doc>) {
        let text = self.text(node);
        if text.len().max(doc.as_ref().map_or(0, |doc| doc.text.len())) > MAX_COMMENT_BYTES {
            let limit = MAX_COMMENT_BYTES >> 10;
            self.report(
                node,
                &format!("a comment is longer than the limit of {limit} KiB"),
            );
            *doc = None;
        } else if let Some(rest) = text.strip_prefix("///") {
            let is_next_line = above.is_some_and(|above| {
                above.kind() == "line_comment" && line(above) + 1 == line(node)
            });
            // A row of slashes between a comment and its member is a ruler.
            let is_ruler = rest.starts_with('/');
            if is_next_line
                && let Some(doc) = doc
                && doc.is_markdown
            {
                doc.text.extend([rest, "\n"]);
            } else if !is_ruler {
                *doc = Some(Doc {
                    text: format!("{rest}\n"),
                    line: line(node),
                    is_markdown: true,
                    of_record: None,
                });
            }
        } else if let Some(inside) = text
            .strip_prefix("/**")
            .and_then(|rest| rest.strip_suffix("*/"))
        {
            let lines = inside
                .trim_end_matches('*')
                .split('\n')
                .map(|line| line.trim_start().trim_start_matches('*'));
            *doc = Some(Doc {
                text: lines.collect::<Vec<_>>().join("\n"),
                line: line(node),
                is_markdown: false,
                of_record: None,
            });
        }
    }

    fn class(&mut self, node: Node, doc: Option<Doc>, outer: Option<&Owner>, depth: usize) {
        let simple = self.field(node, "name");
        let name = match outer {
            Some(outer) => format!("{}${simple}", outer.name),
            None => qualified_name(&self.found.unit.package, simple),
        };
        let owner = Owner {
            name,
            is_interface: node.kind() == "interface_declaration",
            components: self.params(node),
        };
        let position = self.found.classes.len();
        let body = node.child_by_field_name("body");
        let mut members = body
            .map(|body| self.body(body, Some(&owner), depth + 1))
            .unwrap_or_default();
        if node.kind() == "record_declaration" {
            self.add_canonical_constructor(node, doc.as_ref(), &owner, outer, &mut members);
        }
        let class = Class {
            name: owner.name,
            unit: self.found.unit.clone(),
            supertypes: self.supertypes(node),
            type_variables: self.type_variables(node),
            annotations: self.annotations_before(node),
            doc,
            members,
            constants: body.map(|body| self.constants(body)).unwrap_or_default(),
        };
        self.found.classes.insert(position, Arc::new(class));
    }

    fn supertypes(&self, class: Node) -> Vec<String> {
        let is_clause = |node: &Node| {
            matches!(
                node.kind(),
                "superclass" | "super_interfaces" | "extends_interfaces"
            )
        };
        let mut supertypes = Vec::new();
        for node in children(class).filter(is_clause).flat_map(named) {
            if node.kind() == "type_list" {
                supertypes.extend(named(node).map(|each| self.erased(each, 0)));
            } else {
                supertypes.push(self.erased(node, 0));
            }
        }
        supertypes
    }

    fn member(&self, node: Node, doc: Option<Doc>, owner: &Owner) -> Option<Member> {
        let visibility = visibility(node, owner.is_interface)?;
        let is_compact = node.kind() == "compact_constructor_declaration";
        let thrown = children(node)
            .filter(|child| child.kind() == "throws")
            .flat_map(named);
        Some(Member {
            name: if node.kind() == "method_declaration" {
                self.field(node, "name")
            } else {
                "<init>"
            }
            .to_owned(),
            params: if is_compact {
                owner.components.clone()
            } else {
                self.params(node)
            },
            result: self.declared_type(node, node.child_by_field_name("type"), ""),
            visibility,
            is_static: has_modifier(node, "static"),
            type_variables: self.type_variables(node),
            exceptions: thrown.map(|node| self.erased(node, 0)).collect(),
            annotations: self.annotations_before(node),
            doc,
            line: line(node.child_by_field_name("name").unwrap_or(node)),
        })
    }
}

fn children(node: Node) -> std::vec::IntoIter<Node> {
    node.children(&mut node.walk())
        .collect::<Vec<_>>()
        .into_iter()
}

fn named(node: Node) -> impl Iterator<Item = Node> {
    children(node).filter(|child| child.is_named() && !child.kind().ends_with("comment"))
}

fn modifiers(node: Node) -> Option<Node> {
    node.child(0).filter(|first| first.kind() == "modifiers")
}

fn has_modifier(node: Node, keyword: &str) -> bool {
    modifiers(node).is_some_and(|list| children(list).any(|word| word.kind() == keyword))
}

/// `None` for what is private.
fn visibility(node: Node, is_in_interface: bool) -> Option<Visibility> {
    if has_modifier(node, "private") {
        None
    } else if has_modifier(node, "public") || is_in_interface {
        Some(Visibility::Public)
    } else if has_modifier(node, "protected") {
        Some(Visibility::Protected)
    } else {
        Some(Visibility::Package)
    }
}

fn line(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}

#[cfg(test)]
mod tests {
    use super::super::{Comment, Doc, text};

    #[test]
    fn mutated_sources_give_tidy_sentences_on_their_own_lines() {
        let markdown = "package a; import java.util.*;\n/// A [tap][Tap#open(int)] of `x < 1`, *not* é.\n///\n\
            /// | a | b |\n/// |---|---|\n/// - [#pour()] \\u00e9\n///\n///     code\n/// @param <T> one\n\
            record Tap<T extends List<?>>(int... n) implements A.B { /** <pre>{@code f(\"a\")}</pre> */ Tap {}\n\
            enum E { A; /** {@return it} {@link #a(int) b} <code>c</code> &lt; */ @X int[] f(@Y T t)[] throws E {} } }";
        let samples = [
            include_bytes!("../../../../../tests/fixtures/specs/Kettle.java"),
            markdown.as_bytes(),
        ];
        let words = "{@code |{@link |{@return |{@snippet :|{@inheritDoc}|}|{|<pre>|</pre>|<code>|</code>|<p>|<a href=\"|>|<|\
            <!--|&lt;|&#x0;|&#10;|&|\n|\r| |\u{a0}|\u{2003}|. |é|😀|#m(|)|\"|\\|\\u|\\ud800|`|```|[|]|*|/**|*/|\n/// |> |- |\
            \n@param |\n@throws |\n@return |class |;";
        base::fuzz::mutate(
            &samples,
            &words.split('|').collect::<Vec<_>>(),
            1000,
            |bytes| {
                let source = text::unescape(base::text::decode(bytes, None));
                let found = super::read("A.java", &source).unwrap_or_default();
                let of_members = found
                    .classes
                    .iter()
                    .flat_map(|class| &class.members)
                    .map(|member| &member.doc);
                let mut has_sentence = false;
                for doc in found
                    .classes
                    .iter()
                    .map(|class| &class.doc)
                    .chain(of_members)
                    .flatten()
                {
                    let comment = Comment::read(doc);
                    // A canonical constructor has tags from the comment of its record.
                    let sources: Vec<&Doc> =
                        [doc].into_iter().chain(doc.of_record.as_deref()).collect();
                    let lines =
                        |doc: &Doc| doc.line..=doc.line + 1 + doc.text.matches('\n').count() as u32;
                    let length: usize = sources.iter().map(|doc| doc.text.len()).sum();
                    let tags = comment
                        .params
                        .iter()
                        .chain(&comment.throws)
                        .map(|(_, section)| section);
                    for sentence in tags
                        .chain([&comment.description, &comment.result])
                        .flat_map(|part| &part.sentences)
                    {
                        assert!(
                            sources
                                .iter()
                                .any(|doc| lines(doc).contains(&sentence.line)),
                            "{sentence:?}"
                        );
                        assert!(
                            !sentence.text.contains('\n') && sentence.text == sentence.text.trim(),
                            "{sentence:?}"
                        );
                        has_sentence = true;
                    }
                    assert!(
                        comment
                            .examples()
                            .iter()
                            .all(|example| example.len() <= 4 * length)
                    );
                }
                has_sentence
            },
        );
    }
}
