//! An installed test file. It knows which of its members the tool wrote, by sums in a comment at
//! the end of its class.
//!
//! The sums are of tokens, so they survive a formatter and a change of line ends, and they travel
//! with the file.

use std::ops::{Range, RangeInclusive};

use encoding_rs::Encoding;
use java::javadoc::{parse_java, unquote};
use junit::emit::Junit;
use tree_sitter::Node;

use super::raw_text::{bytes_of, line_end};
use super::tokens::{children, comment_words, import_of, is_comment, sum};

const FORMAT: u32 = 1;
const OPENING: &str = "Sums by which callmemaybe (format";
const SUMS_PER_LINE: usize = 10;

/// A method, a field or a nested class, with the comments above it.
#[derive(Clone)]
pub struct Member {
    pub name: String,
    pub range: Range<usize>,
    pub is_test: bool,
    pub sum: String,
    /// Of its statements alone.
    pub body_sum: String,
}

pub struct Marked {
    pub text: String,
    /// The binary name of the class under test. Empty if the file has no mark.
    pub subject: String,
    /// The binary name of the test class.
    pub class: String,
    pub members: Vec<Member>,
    /// As in `static a.B.m`, and where they stand.
    pub imports: Vec<String>,
    pub import_range: Range<usize>,
    /// From the end of the last member to the brace that ends the class.
    tail: Range<usize>,
    /// Of the class without its members.
    frame_sum: String,
    sums: Vec<String>,
    /// What a person has written around the mark.
    remarks: Vec<Range<usize>>,
}

impl Marked {
    /// `None` if the text is not one Java class.
    pub fn parse(text: String) -> Option<Self> {
        let tree = parse_java(&masked(&text))
            .ok()
            .filter(|tree| !tree.root_node().has_error())?;
        let top = children(tree.root_node());
        let class = top.iter().find(|node| node.kind() == "class_declaration")?;
        let name = class.child_by_field_name("name")?;
        let body = class.child_by_field_name("body")?;
        let package = top
            .iter()
            .find(|node| node.kind() == "package_declaration")
            .map(|node| import_of(&text[node.byte_range()]) + ".");
        let imports: Vec<&Node> = top
            .iter()
            .filter(|node| node.kind() == "import_declaration")
            .collect();
        let preamble = top
            .iter()
            .rposition(|node| ["import_declaration", "package_declaration"].contains(&node.kind()));

        let mut marked = Self {
            subject: String::new(),
            class: package.unwrap_or_default() + &text[name.byte_range()],
            members: Vec::new(),
            imports: imports
                .iter()
                .map(|node| import_of(&text[node.byte_range()]))
                .collect(),
            import_range: match (imports.first(), imports.last()) {
                (Some(first), Some(last)) => first.start_byte()..last.end_byte(),
                _ => class.start_byte()..class.start_byte(),
            },
            tail: body.start_byte() + 1..body.end_byte() - 1,
            frame_sum: sum(
                &top[preamble.map_or(0, |last| last + 1)..],
                &text,
                Some(body),
            ),
            sums: Vec::new(),
            remarks: Vec::new(),
            text: String::new(),
        };
        marked.read_members(body, &text);
        Some(Self { text, ..marked })
    }

    fn read_members(&mut self, body: Node, text: &str) {
        // The comments since the last member, and then the next member.
        let mut pending = Vec::new();
        for node in children(body).into_iter().filter(|node| node.is_named()) {
            pending.push(node);
            if !is_comment(&node) {
                let own = self.take_mark(std::mem::take(&mut pending), text);
                self.members.push(member(&own, text));
                self.tail.start = node.end_byte();
            }
        }
        let remarks = self.take_mark(pending, text);
        self.remarks = remarks.iter().map(Node::byte_range).collect();
    }

    /// Reads the mark if it is among these nodes, and returns the others. A formatter may have
    /// reflowed it.
    fn take_mark<'t>(&mut self, mut nodes: Vec<Node<'t>>, text: &str) -> Vec<Node<'t>> {
        let words = |node: &Node| comment_words(&text[node.byte_range()]).collect::<Vec<_>>();
        let Some(start) = nodes
            .iter()
            .position(|node| is_comment(node) && words(node).join(" ").starts_with(OPENING))
        else {
            return nodes;
        };
        let is_sum =
            |word: &&str| word.len() == 6 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        let mut read: Vec<&str> = Vec::new();
        while let Some(node) = nodes.get(start) {
            // The opening ends with the subject, and after that only sums belong to the mark.
            let has_subject = read.iter().any(|word| word.ends_with(':'));
            if !is_comment(node) || (has_subject && !words(node).iter().all(is_sum)) {
                break;
            }
            read.extend(words(&nodes.remove(start)));
        }
        let subject = read.iter().position(|word| word.ends_with(':'));
        // A mark of a later format makes all members somebody else's.
        if let Some(at) = subject
            && read.contains(&format!("{FORMAT})").as_str())
        {
            self.subject = read[at].trim_end_matches(':').to_owned();
            self.sums = read[at + 1..]
                .iter()
                .map(|word| (*word).to_owned())
                .collect();
        }
        nodes
    }

    /// Whether the tool wrote this, and nobody has changed it since. Also true of such a member
    /// that was deleted.
    pub fn owns(&self, member: &Member) -> bool {
        self.sums.contains(&member.sum)
    }

    pub fn is_untouched(&self) -> bool {
        self.sums.len() == self.members.len() + 1
            && self.remarks.is_empty()
            && self.sums.contains(&self.frame_sum)
            && self.members.iter().all(|member| self.owns(member))
    }

    pub fn tests(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.is_test)
    }

    pub fn text_of(&self, member: &Member) -> &str {
        &self.text[member.range.clone()]
    }

    /// Counted from 1.
    pub(super) fn lines_of(&self, member: &Member) -> RangeInclusive<usize> {
        let line_of = |offset: usize| self.text[..offset].matches('\n').count() + 1;
        line_of(member.range.start)..=line_of(member.range.end)
    }

    pub(super) fn member_at_line(&self, line: usize) -> Option<&Member> {
        let above = |member: &Member| *self.lines_of(member).end() < line;
        let next = self.members.get(self.members.partition_point(above))?;
        self.lines_of(next).contains(&line).then_some(next)
    }

    /// The words of the comments above a member, as one comment, and as they were before they were
    /// escaped and encoded.
    pub(super) fn comments_of(
        &self,
        member: &Member,
        encoding: Option<&'static Encoding>,
    ) -> Vec<String> {
        let source = base::text::decode(&bytes_of(self.text_of(member)), encoding);
        let lines = source
            .lines()
            .map_while(|line| line.trim().strip_prefix("//"));
        let comment = lines.map(str::trim).collect::<Vec<_>>().join(" ");
        if comment.is_empty() {
            return Vec::new();
        }
        vec![unquote(&comment).map_or(comment, |units| String::from_utf16_lossy(&units))]
    }

    pub fn junit(&self) -> Junit {
        if self
            .imports
            .iter()
            .any(|import| import.contains("junit.jupiter"))
        {
            Junit::Five
        } else {
            Junit::Four
        }
    }

    pub(super) fn line_end(&self) -> &'static str {
        line_end(&self.text)
    }

    /// What stands before a member on its line.
    pub(super) fn margin(&self) -> &str {
        let before = self
            .members
            .first()
            .map_or("    ", |member| &self.text[..member.range.start]);
        &before[before.trim_end_matches([' ', '\t']).len()..]
    }

    /// The text with members replaced or, for `None`, removed, and with others added after them.
    pub(super) fn edited(&self, changes: &[(&Member, Option<String>)], added: &[String]) -> String {
        let end = self.line_end();
        let mut text = self.text.clone();
        let added: String = added
            .iter()
            .map(|member| format!("{end}{end}{}{member}", self.margin()))
            .collect();
        text.insert_str(self.tail.start, &added);
        let mut changes: Vec<_> = changes.iter().collect();
        changes.sort_by_key(|(member, _)| std::cmp::Reverse(member.range.start));
        for (Member { range, .. }, replacement) in changes {
            let start = if replacement.is_some() {
                range.start
            } else {
                text[..range.start].trim_end().len()
            };
            text.replace_range(start..range.end, replacement.as_deref().unwrap_or_default());
        }
        text
    }

    /// The sums that mark this whole file as the tool's.
    pub(super) fn all_sums(&self) -> Vec<String> {
        std::iter::once(&self.frame_sum)
            .chain(self.members.iter().map(|member| &member.sum))
            .cloned()
            .collect()
    }

    pub(super) fn sums(&self) -> &[String] {
        &self.sums
    }

    /// The text with a mark that holds these sums.
    pub(super) fn stamped(&self, subject: &str, sums: &[String]) -> String {
        if self.subject == subject && self.sums.len() == sums.len() {
            return self.with_sums_swapped(sums);
        }
        let end = self.line_end();
        let margin = self.margin();
        let opening = [
            format!("{OPENING} {FORMAT}) knows its own, unedited tests of"),
            format!("{subject}:"),
        ];
        let mark = opening
            .into_iter()
            .chain(sums.chunks(SUMS_PER_LINE).map(|line| line.join(" ")));
        let remarks = self
            .remarks
            .iter()
            .map(|remark| self.text[remark.clone()].to_owned());
        let lines: String = remarks
            .chain(mark.map(|line| format!("// {line}")))
            .map(|line| format!("{margin}{line}{end}"))
            .collect();
        let before = self.without_inner_mark();
        format!("{before}{end}{end}{lines}{}", &self.text[self.tail.end..])
    }

    /// The words are swapped where they stand, so that what a formatter has done stays.
    fn with_sums_swapped(&self, sums: &[String]) -> String {
        let mut text = self.text.clone();
        let mut at = text.rfind(&format!("{}:", self.subject)).unwrap_or(0);
        for (old, new) in self.sums.iter().zip(sums) {
            at += text[at..].find(old).unwrap_or(0);
            text.replace_range(at..at + old.len(), new);
            at += new.len();
        }
        text
    }

    /// All before the tail. If a person has added a member below the mark, the mark moves to the
    /// end again.
    fn without_inner_mark(&self) -> String {
        let mut text = self.text[..self.tail.start].to_owned();
        if let Some(opening) = text.find(OPENING)
            && let Some(start) = text[..opening].rfind("//")
            && let Some(last_sum) = self.sums.last()
            && let Some(offset) = text[start..].find(last_sum)
        {
            let end = start + offset + last_sum.len();
            text.replace_range(text[..start].trim_end().len()..end, "");
        }
        text
    }
}

/// The class that a mark names, however damaged the file around it is.
pub fn subject_in(text: &str) -> Option<String> {
    let words: Vec<&str> = text
        .split_whitespace()
        .filter(|word| !["//", "*"].contains(word))
        .collect();
    let opening: Vec<&str> = OPENING.split(' ').collect();
    let start = words
        .windows(opening.len())
        .position(|window| window == opening)?;
    Some(
        words[start..]
            .iter()
            .find_map(|word| word.strip_suffix(':'))
            .unwrap_or_default()
            .to_owned(),
    )
}

/// The text has a character for each byte. For the parser, each one beyond ASCII becomes a letter
/// of the same length.
fn masked(text: &str) -> String {
    let start = bytes_of(&text.chars().take(3).collect::<String>());
    let mark_length = Encoding::for_bom(&start).map_or(0, |(_, length)| length);
    let rest = text
        .chars()
        .skip(mark_length)
        .map(|letter| if letter.is_ascii() { letter } else { 'é' });
    "  ".repeat(mark_length).chars().chain(rest).collect()
}

fn member(nodes: &[Node], text: &str) -> Member {
    let declaration = nodes[nodes.len() - 1];
    let named = declaration
        .child_by_field_name("declarator")
        .unwrap_or(declaration);
    let modifiers = declaration
        .named_child(0)
        .filter(|node| node.kind() == "modifiers")
        .map(children)
        .unwrap_or_default();
    let is_test = |node: &Node| {
        node.child_by_field_name("name")
            .is_some_and(|name| text[name.byte_range()].ends_with("Test"))
    };
    Member {
        name: named
            .child_by_field_name("name")
            .map_or("", |name| &text[name.byte_range()])
            .to_owned(),
        range: nodes[0].start_byte()..declaration.end_byte(),
        is_test: modifiers.iter().any(is_test),
        sum: sum(nodes, text, None),
        body_sum: sum(
            declaration.child_by_field_name("body").as_slice(),
            text,
            None,
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::install::raw_text::text_of;

    const SAMPLE: &str = include_str!("../../../../tests/samples/installed-1.java");

    fn own_tests(text: &str) -> (Vec<String>, bool) {
        let file = Marked::parse(text.into()).unwrap();
        (
            file.members
                .iter()
                .filter(|member| file.owns(member))
                .map(|member| member.name.clone())
                .collect(),
            file.is_untouched(),
        )
    }

    #[test]
    fn knows_its_tests_after_a_formatter_and_a_windows_checkout() {
        let formatted = (SAMPLE
            .replace("    ", "\t")
            .replace("Shelf shelf", "final Shelf shelf"))
        .replace("\"green tea\"", "\"green \"\n + \"tea\"")
        .replace("tests of\n\t//", "tests of")
        .replace('\n', "\r\n");
        for text in [SAMPLE, &formatted] {
            assert_eq!(
                own_tests(text),
                (
                    vec!["countReturnsZero".into(), "takeReturnsFalse".into()],
                    true
                )
            );
        }
        assert_eq!(Marked::parse(formatted).unwrap().subject, "shop.Shelf");
    }

    #[test]
    fn reads_a_file_with_a_byte_order_mark_and_names_beyond_ascii() {
        let saved = format!("\u{feff}{}", SAMPLE.replace("void count", "void größe"));
        let text = text_of(saved.as_bytes());
        assert_eq!(own_tests(&text), (vec!["takeReturnsFalse".into()], false));
    }

    #[test]
    fn the_mark_of_a_broken_file_is_still_seen() {
        let broken = SAMPLE
            .replacen(");", "", 1)
            .replace("by which", "by\n// which");
        assert!(Marked::parse(broken.clone()).is_none());
        assert_eq!(subject_in(&broken).as_deref(), Some("shop.Shelf"));
        assert_eq!(subject_in("// Generated by callmemaybe: no sums"), None);
    }

    #[test]
    fn any_edit_shows() {
        let edits = [
            ("(0,", "(1,"),
            ("void count", "void mine"),
            ("assertEquals(0", "// mine\nassertEquals(0"),
        ];
        for (old, new) in edits {
            assert_eq!(
                own_tests(&SAMPLE.replace(old, new)),
                (vec!["takeReturnsFalse".into()], false),
                "{new}"
            );
        }
        let end = SAMPLE.rfind('}').unwrap();
        for addition in ["// mine\n}", "void mine() {}\n}", "}\n// mine"] {
            let (own, is_untouched) = own_tests(&format!("{}{addition}", &SAMPLE[..end]));
            assert!(own.len() == 2 && !is_untouched, "{addition}");
        }
    }

    #[test]
    fn a_member_below_the_mark_stays_when_the_mark_is_written_again() {
        let file = Marked::parse(SAMPLE.replace("\n}", "\n\n    void mine() {}\n}")).unwrap();
        let text = file.stamped("shop.Shelf", &file.sums()[..2]);
        assert_eq!(text.matches(OPENING).count(), 1);
        assert!(text.find("void mine").unwrap() < text.find(OPENING).unwrap());
        assert_eq!(own_tests(&text).0, ["countReturnsZero"]);
    }

    #[test]
    fn a_comment_is_read_as_it_was_before_it_was_printed() {
        let comment = "// caf\\u00e9 \\\\d voilà\n// again\n@Test";
        let saved = SAMPLE.replacen("@Test", comment, 1);
        let file = Marked::parse(text_of(saved.as_bytes())).unwrap();
        assert_eq!(
            file.comments_of(&file.members[0], None),
            ["café \\d voilà again"]
        );
    }

    #[test]
    fn a_line_belongs_to_the_member_around_it() {
        let file = Marked::parse(SAMPLE.into()).unwrap();
        let name_at = |line| file.member_at_line(line).map_or("", |member| &member.name);
        assert_eq!(
            [10, 11, 15, 16, 17, 21, 22].map(name_at),
            [
                "",
                "countReturnsZero",
                "countReturnsZero",
                "",
                "takeReturnsFalse",
                "takeReturnsFalse",
                ""
            ]
        );
    }
}
