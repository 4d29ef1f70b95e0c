//! Tests as lines of text, and the source file that they make. These types are stored in the output
//! folder.

use std::collections::{BTreeMap, BTreeSet};

use java::api::{local_name, qualified_name};
use model::sequence::SERIAL_COPY;
use serde::{Deserialize, Serialize};

use super::Junit;
use super::lines::{
    INDENT, comment_lines, free_identifiers, identifiers, without_comment, wrapped,
};
use super::literal::{ascii, comment};

/// How a file is laid out.
#[derive(Clone)]
pub struct Layout {
    pub width: usize,
    pub indent: String,
    pub has_final_locals: bool,
    /// The class's comment is a Javadoc comment.
    pub has_javadoc: bool,
    /// No blank line follows the class's opening brace.
    pub opens_tightly: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            width: 120,
            indent: INDENT.into(),
            has_final_locals: false,
            has_javadoc: false,
            opens_tightly: false,
        }
    }
}

impl Layout {
    fn indented(&self, depth: usize, text: &str) -> String {
        let code = text.trim_start_matches(' ');
        let steps = (text.len() - code.len()) / INDENT.len();
        let spaces = (text.len() - code.len()) % INDENT.len();
        if code.is_empty() {
            String::new()
        } else {
            self.indent.repeat(depth + steps) + &" ".repeat(spaces) + code
        }
    }
}

const ASSERTIONS: &[&str] = &[
    "assertArrayEquals",
    "assertDoesNotThrow",
    "assertEquals",
    "assertFalse",
    "assertNotNull",
    "assertNull",
    "assertSame",
    "assertThrows",
    "assertTimeoutPreemptively",
    "assertTrue",
    "fail",
];

const SERIAL_COPY_BODY: &str = "(java.lang.Object original) throws java.lang.Exception {
    java.io.ByteArrayOutputStream bytes = new java.io.ByteArrayOutputStream();
    try (java.io.ObjectOutputStream out = new java.io.ObjectOutputStream(bytes)) {
        out.writeObject(original);
    }
    return new java.io.ObjectInputStream(new java.io.ByteArrayInputStream(bytes.toByteArray())).readObject();
}";

/// One statement, or an empty line.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Line {
    pub text: String,
    #[serde(skip)]
    pub is_assertion: bool,
    /// The test still makes sense without this assertion.
    #[serde(skip)]
    pub is_optional: bool,
    /// What takes its place then.
    #[serde(skip)]
    pub fallback: Option<String>,
}

impl Line {
    pub fn code(text: String) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    pub fn is_declaration(&self) -> bool {
        self.text
            .split_once(" = ")
            .is_some_and(|(left, _)| left.contains(' ') && !left.contains(['(', '{']))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TestMethod {
    pub name: String,
    pub comments: Vec<String>,
    pub annotations: Vec<String>,
    /// The warnings that javac would give.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub suppressed: BTreeSet<String>,
    /// As they are declared.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub parameters: String,
    pub throws: Option<String>,
    pub lines: Vec<Line>,
    #[serde(skip)]
    pub has_timeout: bool,
    #[serde(skip)]
    pub uses_fields: bool,
    /// It is worth keeping whether or not it adds coverage.
    #[serde(skip)]
    pub guards_a_fix: bool,
    /// The test that it retells, and that it is kept with.
    #[serde(skip)]
    pub retells: Option<String>,
}

impl TestMethod {
    /// The statements alone, for a report.
    pub fn body(&self) -> String {
        self.lines
            .iter()
            .flat_map(|line| wrapped(&line.text, Layout::default().width))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// With a space before it, or empty.
    pub(super) fn throws_clause(&self) -> String {
        self.throws
            .as_ref()
            .map_or(String::new(), |class| format!(" throws {class}"))
    }

    /// The source, each line of it with the position of the statement that it belongs to.
    fn render(&self, visibility: &str, layout: &Layout) -> Vec<(String, Option<usize>)> {
        let mut head = vec![String::new()];
        for text in &self.comments {
            head.extend(comment_lines(text, layout.width));
        }
        head.extend(
            self.annotations
                .iter()
                .flat_map(|it| it.lines())
                .map(str::to_owned),
        );
        head.extend(suppression(&self.suppressed));
        let throws = self.throws_clause();
        head.push(format!(
            "{visibility}void {}({}){throws} {{",
            self.name, self.parameters
        ));
        let mut source: Vec<_> = head
            .iter()
            .map(|text| (layout.indented(1, text), None))
            .collect();
        for (index, line) in self.lines.iter().enumerate() {
            let is_final = layout.has_final_locals && line.is_declaration();
            let modifier = if is_final { "final " } else { "" };
            for text in wrapped(&format!("{modifier}{}", line.text), layout.width) {
                source.push((layout.indented(2, &text), Some(index)));
            }
        }
        source.push((layout.indented(1, "}"), None));
        source
    }

    /// Returns false if the test cannot do without the line.
    pub fn drop_assertion(&mut self, index: usize) -> bool {
        let has_others = self.lines.iter().filter(|line| line.is_assertion).count() > 1;
        if !(self.lines[index].is_optional && has_others) {
            return false;
        }
        match self.lines[index].fallback.take() {
            Some(call) => self.lines[index] = Line::code(call),
            None => {
                self.lines.remove(index);
            }
        }
        self.lines.pop_if(|last| last.text.is_empty());
        true
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestFile {
    pub package: String,
    pub name: String,
    pub junit: Junit,
    /// The class comment.
    pub purpose: String,
    /// All that the tests may need, some as `static a.B.m`. Only those that they mention are
    /// written.
    pub imports: Vec<String>,
    pub tests: Vec<TestMethod>,
    /// Members that the tests may need, by name. Only those that are mentioned are written, and
    /// the nameless one.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub helpers: BTreeMap<String, String>,
    /// Those of the class.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub annotations: Vec<String>,
    /// The warnings that javac would give outside the tests.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub suppressed: BTreeSet<String>,
}

/// A test, and a line in that test.
type Origin = (usize, Option<usize>);

pub struct Rendered {
    pub text: String,
    /// For each line of the text.
    origins: Vec<Option<Origin>>,
}

impl Rendered {
    /// Takes a line number as javac counts them.
    pub fn origin(&self, line: usize) -> Option<Origin> {
        *self.origins.get(line.checked_sub(1)?)?
    }
}

impl TestFile {
    pub fn class(&self) -> String {
        qualified_name(&self.package, &self.name)
    }

    /// An empty class.
    pub fn new(package: String, name: String, junit: Junit, purpose: String) -> Self {
        Self {
            package,
            name,
            junit,
            purpose,
            imports: Vec::new(),
            tests: Vec::new(),
            helpers: BTreeMap::new(),
            annotations: Vec::new(),
            suppressed: BTreeSet::new(),
        }
    }

    /// Relative to a source root, with forward slashes.
    pub fn path(&self) -> String {
        format!("{}.java", self.class().replace('.', "/"))
    }

    /// Adds a test under the first of its names that is free, or else under the first with a
    /// number.
    pub fn add(&mut self, mut test: TestMethod, names: &[String]) {
        let numbered = (2..).map(|number| format!("{}{number}", names[0]));
        let is_free = |name: &String| {
            !ASSERTIONS.contains(&name.as_str())
                && self.tests.iter().all(|other| other.name != *name)
        };
        test.name = names
            .iter()
            .cloned()
            .chain(numbered)
            .find(is_free)
            .expect("there are more numbers than tests");
        self.tests.push(test);
    }

    pub fn render(&self) -> Rendered {
        self.render_as(&Layout::default())
    }

    pub fn render_as(&self, layout: &Layout) -> Rendered {
        let (words, helpers) = self.needs(&self.tests);
        let head = self.head(&words, layout);
        let body = self.members(helpers, layout);
        let lines: Vec<_> = head
            .into_iter()
            .map(|text| (text, None))
            .chain(body)
            .chain([("}".to_owned(), None)])
            .collect();
        let text: String = lines.iter().map(|(text, _)| ascii(text) + "\n").collect();
        Rendered {
            text,
            origins: lines.into_iter().map(|(_, origin)| origin).collect(),
        }
    }

    /// JUnit 4 finds only public classes and tests.
    fn modifier(&self) -> &'static str {
        if self.junit == Junit::Four {
            "public "
        } else {
            ""
        }
    }

    /// The lines up to the brace that opens the class.
    fn head(&self, words: &BTreeSet<String>, layout: &Layout) -> Vec<String> {
        let mut head = self.preamble(words);
        let purpose = comment(&self.purpose);
        if layout.has_javadoc {
            head.extend(["/**".into(), format!(" * {purpose}"), " */".into()]);
        } else {
            head.push(format!("// {purpose}"));
        }
        head.extend(self.annotations.iter().cloned());
        head.extend(suppression(&self.suppressed));
        head.push(format!("{}class {} {{", self.modifier(), self.name));
        head
    }

    /// The lines of the fields, then of the tests, and then of the other helpers.
    fn members(&self, helpers: Vec<String>, layout: &Layout) -> Vec<(String, Option<Origin>)> {
        let (mut fields, methods): (Vec<String>, Vec<String>) = helpers
            .into_iter()
            .partition(|helper| helper.ends_with(';'));
        // A field has to come after those that its value needs, which need less than it does.
        fields.sort_by_cached_key(|field| {
            let (_, needed) = self.needs_of(field.lines().flat_map(identifiers).collect());
            needed.len()
        });
        let laid_out = |members: Vec<String>| {
            let lines = members
                .iter()
                .flat_map(|member| std::iter::once("").chain(member.lines()));
            lines
                .map(|line| (layout.indented(1, line), None))
                .collect::<Vec<_>>()
        };
        let mut body = laid_out(fields);
        close_up(&mut body);
        for (number, test) in self.tests.iter().enumerate() {
            for (text, line) in test.render(self.modifier(), layout) {
                body.push((text, Some((number, line))));
            }
        }
        body.extend(laid_out(methods));
        if layout.opens_tightly && body.first().is_some_and(|(text, _)| text.is_empty()) {
            body.remove(0);
        }
        body
    }

    /// The names that the tests mention, and the helpers among them, which may mention more.
    fn needs(&self, tests: &[TestMethod]) -> (BTreeSet<String>, Vec<String>) {
        let mentioned = tests.iter().flat_map(|test| {
            let lines = test.lines.iter().map(|line| &line.text);
            let code = lines.chain(&test.annotations).chain(&test.throws);
            free_identifiers(code.flat_map(|text| text.lines()).map(without_comment))
        });
        self.needs_of(mentioned.collect())
    }

    fn needs_of(&self, mut words: BTreeSet<String>) -> (BTreeSet<String>, Vec<String>) {
        let mut unused = self.helpers.clone();
        unused.insert(
            SERIAL_COPY.into(),
            format!("private static java.lang.Object {SERIAL_COPY}{SERIAL_COPY_BODY}"),
        );
        let mut helpers = Vec::new();
        while let Some(name) = unused
            .keys()
            .find(|name| name.is_empty() || words.contains(*name))
            .cloned()
        {
            let helper = unused.remove(&name).unwrap_or_default();
            words.extend(helper.lines().flat_map(identifiers));
            helpers.push(helper);
        }
        (words, helpers)
    }

    /// The positions of the tests that need a helper which has this line.
    pub fn users_of(&self, line: &str) -> Vec<usize> {
        let has_line = |helper: &String| helper.lines().any(|own| ascii(own.trim()) == line.trim());
        let needs_it = |test: &usize| {
            self.needs(&self.tests[*test..=*test])
                .1
                .iter()
                .any(has_line)
        };
        (0..self.tests.len()).filter(needs_it).collect()
    }

    /// Takes in a test of another file, unless a simple name means one class here and another
    /// there.
    pub fn absorb(&mut self, other: &TestFile, test: &TestMethod) -> bool {
        let (other_words, _) = other.needs(std::slice::from_ref(test));
        let meaning = |file: &TestFile, word: &String| {
            (
                file.imports
                    .iter()
                    .find(|class| local_name(class) == word)
                    .cloned(),
                file.helpers.get(word).cloned(),
            )
        };
        let differing: Vec<&String> = other_words
            .iter()
            .filter(|word| meaning(self, word) != meaning(other, word))
            .collect();
        if !differing.is_empty() {
            let (own_words, _) = self.needs(&self.tests);
            if differing.iter().any(|word| own_words.contains(*word)) {
                return false;
            }
        }
        self.imports.extend(
            other
                .imports
                .iter()
                .filter(|class| other_words.contains(local_name(class)))
                .cloned(),
        );
        self.imports.sort();
        self.imports.dedup();
        self.helpers.extend(
            other
                .helpers
                .clone()
                .into_iter()
                .filter(|(name, _)| other_words.contains(name)),
        );
        self.suppressed.extend(other.suppressed.iter().cloned());
        self.tests.push(test.clone());
        true
    }

    fn preamble(&self, words: &BTreeSet<String>) -> Vec<String> {
        let asserts = if self.junit == Junit::Four {
            "org.junit.Assert"
        } else {
            "org.junit.jupiter.api.Assertions"
        };
        let is_mentioned = |class: &&String| words.contains(local_name(class));
        let (mut statics, classes): (Vec<String>, Vec<String>) = self
            .imports
            .iter()
            .filter(is_mentioned)
            .cloned()
            .partition(|name| name.starts_with("static "));
        statics.extend(
            ASSERTIONS
                .iter()
                .filter(|name| words.contains(**name))
                .map(|name| format!("static {asserts}.{name}")),
        );
        statics.sort();
        let lines = |names: Vec<String>| {
            names
                .into_iter()
                .map(|name| format!("import {name};"))
                .collect()
        };
        let groups: [Vec<String>; 3] = [
            (!self.package.is_empty())
                .then(|| format!("package {};", self.package))
                .into_iter()
                .collect(),
            lines(statics),
            lines(classes),
        ];
        groups
            .into_iter()
            .filter(|group| !group.is_empty())
            .flat_map(|group| group.into_iter().chain([String::new()]))
            .collect()
    }
}

/// Takes out the empty lines between fields that have no annotation.
fn close_up(lines: &mut Vec<(String, Option<Origin>)>) {
    let is_field = |text: &str| text.trim_start().starts_with("private final ");
    for at in (1..lines.len().saturating_sub(1)).rev() {
        if lines[at].0.is_empty() && is_field(&lines[at - 1].0) && is_field(&lines[at + 1].0) {
            lines.remove(at);
        }
    }
}

fn suppression(lints: &BTreeSet<String>) -> Option<String> {
    let list = lints
        .iter()
        .map(|lint| format!("\"{lint}\""))
        .collect::<Vec<_>>()
        .join(", ");
    match lints.len() {
        0 => None,
        1 => Some(format!("@SuppressWarnings({list})")),
        _ => Some(format!("@SuppressWarnings({{{list}}})")),
    }
}
