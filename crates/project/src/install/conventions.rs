//! Learns from a project's files how a new one should look: header, imports, margins and line ends.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use encoding_rs::{Encoding, UTF_8};
use java::javadoc::parse_java;
use junit::emit::{Layout, TestFile};
use tree_sitter::Node;

use super::braces;
use super::escapes::with_plain_letters;
use super::import_order::ImportOrder;
use super::marked::Marked;
use super::raw_text::text_of;
use super::tokens::{children, import_of, is_comment};

const MOST_FILES: usize = 150;
const USUAL_WIDTHS: [usize; 3] = [80, 100, 120];
/// Fewer lines than this say nothing about how long a line may be.
const LINES_FOR_WIDTH: usize = 1000;

#[derive(Default)]
pub struct Conventions {
    header: String,
    imports: ImportOrder,
    layout: Layout,
    has_crlf: bool,
    has_lone_braces: bool,
    /// That of the sources, if the build names it.
    encoding: Option<&'static Encoding>,
}

/// What one file does.
#[derive(Default)]
struct FileStyle {
    header: String,
    margin: Option<String>,
    has_class_javadoc: bool,
    opens_tightly: bool,
    has_lone_braces: bool,
    has_crlf: bool,
    locals: usize,
    final_locals: usize,
    widths: Vec<usize>,
}

impl Conventions {
    /// The first files count most, since they break ties.
    pub fn learn(
        files: impl Iterator<Item = PathBuf>,
        encoding: Option<&'static Encoding>,
    ) -> Self {
        let mut imports = ImportOrder::default();
        let of_file = |file: PathBuf| {
            let bytes = std::fs::read(file).ok()?;
            let text = base::text::decode(&bytes, encoding);
            if text.contains(junit::emit::GENERATED) {
                return None;
            }
            let style = style_of(&text, &mut imports)?;
            let header = text_of(&encoding.unwrap_or(UTF_8).encode(&style.header).0);
            Some(FileStyle {
                header,
                has_crlf: bytes.contains(&b'\r'),
                ..style
            })
        };
        let all: Vec<FileStyle> = files.filter_map(of_file).take(MOST_FILES).collect();
        let most = |test: fn(&FileStyle) -> bool| {
            2 * all.iter().filter(|style| test(style)).count() > all.len()
        };
        let sum = |of: fn(&FileStyle) -> usize| all.iter().map(of).sum::<usize>();

        let usual = Layout::default();
        let mut header = None;
        if most(|style| !style.header.is_empty()) {
            let headers = all.iter().map(|style| &style.header);
            header = commonest(headers.filter(|header| !header.is_empty()));
        }
        Self {
            header: header.unwrap_or_default(),
            imports,
            layout: Layout {
                width: width_limit(&all).unwrap_or(usual.width),
                indent: commonest(all.iter().filter_map(|style| style.margin.as_ref()))
                    .unwrap_or(usual.indent),
                has_final_locals: 2 * sum(|style| style.final_locals) > sum(|style| style.locals),
                has_javadoc: most(|style| style.has_class_javadoc),
                opens_tightly: most(|style| style.opens_tightly),
            },
            has_crlf: most(|style| style.has_crlf),
            has_lone_braces: most(|style| style.has_lone_braces),
            encoding,
        }
    }

    /// The file as the project would have written it, without a mark.
    pub fn render(&self, file: &TestFile) -> Marked {
        let mut text = file.render_as(&self.layout).text;
        if self.has_lone_braces {
            text = braces::on_own_lines(&text);
        }
        if let Some(encoding) = self.encoding {
            text = with_plain_letters(&text, encoding);
        }
        let parsed = Marked::parse(self.with_header(&text)).expect("it has compiled");
        self.with_imports(&parsed, parsed.imports.clone())
    }

    /// Also with the project's line ends.
    pub fn with_header(&self, text: &str) -> String {
        let text = format!("{}{text}", self.header);
        if self.has_crlf {
            text.replace('\n', "\r\n")
        } else {
            text
        }
    }

    pub fn with_imports(&self, file: &Marked, imports: Vec<String>) -> Marked {
        let mut text = file.text.clone();
        text.replace_range(
            file.import_range.clone(),
            &self.imports.block(imports).replace('\n', file.line_end()),
        );
        Marked::parse(text).expect("only imports have changed")
    }
}

/// A limit shows as a cliff: hardly any line is longer.
fn width_limit(all: &[FileStyle]) -> Option<usize> {
    let widths: Vec<&usize> = all.iter().flat_map(|style| &style.widths).collect();
    if widths.len() < LINES_FOR_WIDTH {
        return None;
    }
    let longer_than = |limit: &usize| widths.iter().filter(|width| **width > limit).count();
    USUAL_WIDTHS
        .into_iter()
        .find(|limit| 500 * longer_than(limit) < widths.len())
}

/// Texts that differ only in their digits, such as the years of a copyright, count as one.
fn commonest<'t>(texts: impl Iterator<Item = &'t String>) -> Option<String> {
    let mut counts = BTreeMap::<String, (usize, Reverse<usize>, &String)>::new();
    for (position, text) in texts.enumerate() {
        let key = text.replace(|letter: char| letter.is_ascii_digit(), "");
        let (count, ..) = counts.entry(key).or_insert((0, Reverse(position), text));
        *count += 1;
    }
    counts.into_values().max().map(|(.., text)| text.clone())
}

fn style_of(text: &str, order: &mut ImportOrder) -> Option<FileStyle> {
    let tree = parse_java(text).ok()?;
    let top = children(tree.root_node());
    let class = top.iter().position(|node| {
        node.child_by_field_name("body").is_some() && node.kind() != "module_declaration"
    })?;
    let imports = top
        .iter()
        .filter(|node| node.kind() == "import_declaration");
    order.learn(
        imports.map(|node| {
            (
                node.start_position().row,
                import_of(&text[node.byte_range()]),
            )
        }),
        text,
    );
    let first = top
        .iter()
        .position(|node| !is_comment(node))
        .filter(|first| *first < class);
    let body = top[class].child_by_field_name("body")?;
    let first_member = body.named_child(0);
    let margin = first_member.map(|node| {
        text[node.start_byte() - node.start_position().column..node.start_byte()].to_owned()
    });
    let is_code = |line: &&str| {
        !line.contains("http")
            && !line.starts_with("import ")
            && !line.trim_start().starts_with('*')
    };
    let (locals, final_locals) = count_locals(top[class], text);
    Some(FileStyle {
        header: first
            .map_or("", |first| text[..top[first].start_byte()].trim_start())
            .to_owned(),
        margin: margin.filter(|margin| !margin.is_empty() && margin.trim().is_empty()),
        has_class_javadoc: class > 0 && text[top[class - 1].byte_range()].starts_with("/**"),
        opens_tightly: first_member
            .is_some_and(|node| node.start_position().row == body.start_position().row + 1),
        has_lone_braces: body.start_position().column == 0,
        widths: text
            .lines()
            .filter(is_code)
            .map(|line| line.replace('\t', "    ").len())
            .collect(),
        locals,
        final_locals,
        ..FileStyle::default()
    })
}

/// All local variables, and those that are `final`.
fn count_locals(class: Node, text: &str) -> (usize, usize) {
    let (mut all, mut finals) = (0, 0);
    let mut pending = vec![class];
    while let Some(node) = pending.pop() {
        if node.kind() == "local_variable_declaration" {
            all += 1;
            finals += usize::from(text[node.byte_range()].starts_with("final "));
        }
        pending.extend(children(node));
    }
    (all, finals)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_opens_as_its_neighbours_do() {
        let folder = tempfile::tempdir().unwrap();
        let new = "package p;\n\n// Generated by callmemaybe.\nclass BTest {\n\n    @Test\n    void b() {\n        b();\n    }\n}\n";
        let new = TestFile::parse(new).unwrap();
        for opening in ["{\n", "{\n\n"] {
            let neighbour = folder.path().join("A.java");
            std::fs::write(&neighbour, format!("class A {opening}  int a;\n}}")).unwrap();
            let text = Conventions::learn([neighbour].into_iter(), None)
                .render(&new)
                .text;
            assert!(text.contains(&format!("BTest {opening}  @Test")), "{text}");
        }
    }
}
