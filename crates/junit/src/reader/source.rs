//! Test sources as syntax trees: their classes, and which of their methods are tests.

use std::path::{Path, PathBuf};

use java::api::{Name, local_name, qualified_name};
use java::javadoc::{TooCostly, field_text, parse_java};
use rustc_hash::FxHashMap;
use tree_sitter::{Node, Tree};

use super::outline::{Outline, Place};
use super::syntax::{annotations, parts, parts_of};

const TEST_ANNOTATIONS: &[&str] = &[
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "TestTemplate",
    "Theory",
];
const HEADINGS: &[&str] = &["package_declaration", "import_declaration"];

/// One file.
pub struct Unit {
    pub file: String,
    pub text: String,
    pub package: String,
    /// As written: `java.util.List` or `java.io.*`.
    pub(super) imports: Vec<String>,
    pub(super) static_imports: Vec<String>,
    /// Its bytes were not all in its encoding, so a U+FFFD in it may stand for another character.
    pub has_stray_bytes: bool,
    /// Why it seems to declare nothing.
    pub unparsed: Option<TooCostly>,
    uses_jupiter: bool,
    has_annotated_test: bool,
    tree: Tree,
    /// Each class, and then those nested in it.
    outlines: Vec<Outline>,
}

#[derive(Default)]
pub struct TestSources {
    units: Vec<Unit>,
    /// By the binary name of each class: the position of its unit, and its own there.
    positions: FxHashMap<Name, (usize, usize)>,
}

#[derive(Clone, Copy)]
pub struct TestClass<'s> {
    pub unit: &'s Unit,
    pub name: Name,
    pub(super) node: Node<'s>,
    pub(super) outline: &'s Outline,
}

#[derive(Clone, Copy)]
pub struct TestMethod<'s> {
    pub class: TestClass<'s>,
    pub(super) node: Node<'s>,
}

/// When a set-up method runs, the earlier first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    BeforeAll,
    BeforeEach,
}

impl Unit {
    pub fn parse(file: String, text: String) -> Self {
        let (tree, unparsed) = match parse_java(&text) {
            Ok(tree) => (tree, None),
            Err(why) => (parse_java("").expect("it is within the limits"), Some(why)),
        };
        let mut unit = Self {
            file,
            package: String::new(),
            imports: Vec::new(),
            static_imports: Vec::new(),
            has_stray_bytes: false,
            unparsed,
            uses_jupiter: text.contains("org.junit.jupiter"),
            has_annotated_test: text.contains("@Test"),
            text,
            tree,
            outlines: Vec::new(),
        };
        for node in parts(unit.tree.root_node())
            .into_iter()
            .filter(|node| HEADINGS.contains(&node.kind()))
        {
            let words = unit.text[node.byte_range()]
                .trim_end_matches(';')
                .split_whitespace()
                .collect::<Vec<_>>();
            match (node.kind(), &words[..]) {
                ("package_declaration", [.., name]) => unit.package = (*name).to_owned(),
                ("import_declaration", [_, "static", name @ ..]) => {
                    unit.static_imports.push(name.concat())
                }
                ("import_declaration", [_, name @ ..]) => unit.imports.push(name.concat()),
                _ => {}
            }
        }
        let prefix = qualified_name(&unit.package, "");
        let mut outlines = Vec::new();
        Outline::collect(&unit.text, unit.tree.root_node(), &prefix, 0, &mut outlines);
        Self { outlines, ..unit }
    }

    /// Each class, and then those nested in it.
    pub fn classes(&self) -> Vec<TestClass<'_>> {
        self.outlines
            .iter()
            .map(|outline| self.class(outline))
            .collect()
    }

    fn class<'s>(&'s self, outline: &'s Outline) -> TestClass<'s> {
        TestClass {
            unit: self,
            name: outline.name,
            node: self.node_at(&outline.place),
            outline,
        }
    }

    pub(super) fn node_at(&self, place: &Place) -> Node<'_> {
        let root = self.tree.root_node();
        root.named_descendant_for_byte_range(place.start, place.end)
            .unwrap_or(root)
    }

    pub fn tests(&self) -> impl Iterator<Item = TestMethod<'_>> {
        self.classes()
            .into_iter()
            .flat_map(TestClass::methods)
            .filter(TestMethod::is_test)
    }

    /// The values of its string literals, in order.
    pub fn strings(&self) -> Vec<String> {
        let mut strings = Vec::new();
        let mut pending = vec![self.tree.root_node()];
        while let Some(node) = pending.pop() {
            if node.kind() != "string_literal" {
                pending.extend(parts(node).into_iter().rev());
                continue;
            }
            let literal = super::constants::literal(node.kind(), self.text_of(node));
            strings.extend(
                literal
                    .as_ref()
                    .and_then(|literal| literal.as_text())
                    .map(String::from_utf16_lossy),
            );
        }
        strings
    }

    /// Whether a comment above its class says that this tool has written it.
    pub fn is_generated(&self) -> bool {
        let top = self.tree.root_node();
        let comments: Vec<Node> = top
            .named_children(&mut top.walk())
            .filter(Node::is_extra)
            .collect();
        let words = |comment| {
            self.text_of(comment)
                .trim_start_matches(['/', '*', ' ', '\t', '\r', '\n'])
        };
        comments
            .into_iter()
            .any(|comment| words(comment).starts_with(crate::emit::GENERATED))
    }

    /// The folder in which its package starts, if it lies where its package says.
    pub fn root(&self) -> Option<PathBuf> {
        let folder = std::path::absolute(&self.file).ok()?.parent()?.to_owned();
        let package = self.package.replace('.', "/");
        let depth = Path::new(&package).components().count();
        if !folder.ends_with(&package) {
            return None;
        }
        folder.ancestors().nth(depth).map(Path::to_owned)
    }

    /// Whether its assertions take their message last.
    pub fn uses_jupiter(&self) -> bool {
        self.uses_jupiter
    }

    /// The first line that is not Java.
    pub fn error_line(&self) -> Option<usize> {
        let mut node = self.tree.root_node();
        if !node.has_error() {
            return None;
        }
        while let Some(inner) = node.children(&mut node.walk()).find(Node::has_error) {
            node = inner;
        }
        Some(node.start_position().row + 1)
    }

    pub(super) fn text_of(&self, node: Node) -> &str {
        &self.text[node.byte_range()]
    }

    pub(super) fn field_text(&self, node: Node, name: &str) -> &str {
        field_text(&self.text, node, name)
    }

    /// The declaration's annotation with one of these simple names.
    pub(super) fn annotation<'n>(&self, declaration: Node<'n>, names: &[&str]) -> Option<Node<'n>> {
        let is_named = |node: &Node| names.contains(&local_name(self.field_text(*node, "name")));
        annotations(declaration).into_iter().find(is_named)
    }
}

impl TestSources {
    pub fn new(units: Vec<Unit>) -> Self {
        let mut positions = FxHashMap::default();
        for (unit, Unit { outlines, .. }) in units.iter().enumerate() {
            for (class, outline) in outlines.iter().enumerate() {
                positions.entry(outline.name).or_insert((unit, class));
            }
        }
        Self { units, positions }
    }

    /// Puts a class, and a method, around code that lacks them. Lines keep their numbers.
    pub(super) fn of_snippet(code: &str, package: &str) -> Self {
        let is_heading = |line: &&str| {
            ["import ", "package "]
                .iter()
                .any(|start| line.trim_start().starts_with(start))
        };
        let imports: String = code
            .lines()
            .filter(|line| line.trim_start().starts_with("import "))
            .map(|line| line.split_inclusive(';').next().unwrap_or_default())
            .collect();
        let body: String = code
            .lines()
            .map(|line| {
                if is_heading(&line) {
                    "\n".into()
                } else {
                    format!("{line}\n")
                }
            })
            .collect();
        let head = if package.is_empty() {
            imports
        } else {
            format!("package {package}; {imports}")
        };
        // An answer that was cut off lacks its last braces.
        let open = code
            .matches('{')
            .count()
            .saturating_sub(code.matches('}').count());
        let body = if open > 0 {
            body[..body.rfind([';', '{', '}']).map_or(0, |at| at + 1)].to_owned()
                + &"}".repeat(open)
        } else {
            body
        };
        let forms = [
            format!("{head}{body}"),
            format!("{head} class Snippet {{ {body} }}"),
        ];
        let mut units = forms
            .into_iter()
            .map(|text| Unit::parse("the code".into(), text));
        // As a member of a class, `new Cart();` looks like a method without a body.
        let has_method = |unit: &Unit| {
            let mut methods = unit
                .classes()
                .into_iter()
                .flat_map(TestClass::methods_without_parameters);
            methods.any(|method| method.node.child_by_field_name("body").is_some())
        };
        let bare = || {
            Unit::parse(
                "the code".into(),
                format!("{head} class Snippet {{ void test() {{ {body} }} }}"),
            )
        };
        Self::new(vec![units.find(has_method).unwrap_or_else(bare)])
    }

    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    pub(super) fn class(&self, name: Name) -> Option<TestClass<'_>> {
        let (unit, class) = *self.positions.get(&name)?;
        Some(self.units[unit].class(&self.units[unit].outlines[class]))
    }

    pub fn has_class(&self, name: Name) -> bool {
        self.positions.contains_key(&name)
    }
}

impl<'s> TestClass<'s> {
    pub(super) fn members(self, kind: &str) -> Vec<Node<'s>> {
        let members = parts_of(self.node, "body");
        members
            .into_iter()
            .filter(|member| member.kind() == kind)
            .collect()
    }

    pub(super) fn methods(self) -> impl Iterator<Item = TestMethod<'s>> {
        self.members("method_declaration")
            .into_iter()
            .map(move |node| TestMethod { class: self, node })
    }

    pub(super) fn methods_without_parameters(self) -> Vec<TestMethod<'s>> {
        let is_entry =
            |method: &TestMethod| method.parameters().is_empty() || method.name() == "main";
        self.methods()
            .filter(|method| is_entry(method) && method.set_up_phase().is_none())
            .collect()
    }
}

impl<'s> TestMethod<'s> {
    pub fn name(&self) -> &'s str {
        self.class.unit.field_text(self.node, "name")
    }

    pub(super) fn parameters(&self) -> Vec<Node<'s>> {
        parts_of(self.node, "parameters")
    }

    /// JUnit 3 knows its tests and its set-up by their names.
    fn is_of_junit_3(&self) -> bool {
        let extends = self.class.node.child_by_field_name("superclass").is_some();
        extends && !self.class.unit.has_annotated_test && self.parameters().is_empty()
    }

    fn is_test(&self) -> bool {
        self.class
            .unit
            .annotation(self.node, TEST_ANNOTATIONS)
            .is_some()
            || (self.name().starts_with("test") && self.is_of_junit_3())
    }

    pub fn is_disabled(&self) -> bool {
        [self.node, self.class.node].iter().any(|node| {
            self.class
                .unit
                .annotation(*node, &["Disabled", "Ignore"])
                .is_some()
        })
    }

    /// `None` if it is no set-up.
    pub(super) fn set_up_phase(&self) -> Option<Phase> {
        let has = |names: &[&str]| self.class.unit.annotation(self.node, names).is_some();
        if has(&["BeforeClass", "BeforeAll"]) {
            return Some(Phase::BeforeAll);
        }
        let is_named_so = self.name() == "setUp" && self.is_of_junit_3();
        (is_named_so || has(&["Before", "BeforeEach"])).then_some(Phase::BeforeEach)
    }
}
