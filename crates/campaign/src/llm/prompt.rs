//! The words that are sent. Each part has a bound, so that a prompt fits a small model's context.

use serde::{Deserialize, Serialize};

use super::{Answer, Excerpt};

// In bytes.
const MOST_METHOD: usize = 4000;
const MOST_COMMENT: usize = 1200;
const MOST_RELATED: usize = 2000;
const MOST_LIST: usize = 800;
const MOST_EXAMPLE: usize = 800;
const MOST_ANSWER: usize = 2000;

const FORM: &str = "Answer with one Java code block that holds only the statements of the test. \
Use literal values, and no loops, assertions, files, reflection or mocks.";

const FORM_OF_VALUES: &str = "Do not write a test. List five different input values that would take \
    the open branches, as JSON of this form: {\"values\": [\"first\", \"second\"]}";

#[derive(Clone, Serialize, Deserialize)]
pub struct Message {
    pub role: String,
    pub content: String,
}

impl Message {
    pub fn asks_for_values(&self) -> bool {
        self.content.ends_with(FORM_OF_VALUES)
    }

    pub fn new(role: &str, content: String) -> Self {
        Self {
            role: role.to_owned(),
            content,
        }
    }
}

/// A line with branches that no sequence has taken.
pub struct OpenLine {
    /// 0 in a class without line numbers.
    pub line: u32,
    pub open: usize,
    pub total: usize,
}

pub struct Question<'a> {
    pub class: String,
    pub member: String,
    pub source: Option<&'a Excerpt>,
    /// The callers that lead to a private method, the outermost last.
    pub callers: Vec<&'a Excerpt>,
    pub used: Vec<&'a Excerpt>,
    pub shows_comments: bool,
    pub rules: Vec<String>,
    pub open: Vec<OpenLine>,
    /// What a test can call to make the receiver and the arguments.
    pub signatures: Vec<String>,
    pub example: Option<String>,
    /// Hints for this method so far, which keeps the question from being the same one again.
    pub earlier: u32,
    /// Values are to be put into the example.
    pub wants_values: bool,
}

impl Question<'_> {
    /// It is one message, since some chat templates have no system role.
    pub fn messages(&self) -> Vec<Message> {
        let Self { class, member, .. } = self;
        let mut parts = vec![format!(
            "Write a Java test that reaches untested branches of `{member}` in `{class}`."
        )];
        for (heading, body) in self.sections() {
            if !body.is_empty() {
                parts.push(format!("{heading}\n{body}"));
            }
        }
        if let Some(entry) = self.callers.last() {
            parts.push(format!(
                "The method is private. Reach it through `{}`.",
                entry.name
            ));
        }
        if self.earlier > 0 {
            parts.push(format!(
                "This is try {} for this method, so choose unusual inputs.",
                self.earlier + 1
            ));
        }
        parts.push(if self.wants_values {
            FORM_OF_VALUES.into()
        } else {
            format!("Write a different test, with inputs that take the open branches. {FORM}")
        });
        vec![Message::new("user", parts.join("\n\n"))]
    }

    /// Each heading with its body, which may be empty.
    fn sections(&self) -> [(&'static str, String); 6] {
        let method = self
            .source
            .map_or(String::new(), |source| self.method(source));
        let related = self.callers.iter().rev().chain(&self.used);
        let related = those_that_fit(related.map(|one| one.lines.join("\n")), MOST_RELATED);
        let rules = self.rules.iter().map(|rule| format!("- {rule}"));
        let open = self.open.iter().map(|open| self.open_line(open));
        let calls = self.signatures.iter().map(|call| format!("- {call}"));
        let example = match self.example.as_deref() {
            Some(example) if example.len() <= MOST_EXAMPLE => example,
            _ => "",
        };
        [
            ("The method:", fenced(&method)),
            ("Code around it:", fenced(&related)),
            ("Its rules:", those_that_fit(rules, MOST_LIST)),
            ("Open branches:", those_that_fit(open, MOST_LIST)),
            ("A test can call:", those_that_fit(calls, MOST_LIST)),
            ("This test works, but does not reach them:", fenced(example)),
        ]
    }

    /// Of a long method, its head and the stretch that leads up to the first open branch.
    fn method(&self, source: &Excerpt) -> String {
        let comment = if self.shows_comments {
            cut_to_bytes(&source.comment, MOST_COMMENT)
        } else {
            String::new()
        };
        let first_open = self
            .open
            .iter()
            .filter_map(|open| open.line.checked_sub(source.first_line))
            .min();
        let first_open = (first_open.unwrap_or(0) as usize).min(source.lines.len());
        let bytes = |lines: &[String]| lines.iter().map(|line| line.len() + 1).sum::<usize>();
        let is_near = |start: &usize| bytes(&source.lines[*start..first_open]) <= MOST_METHOD / 2;
        let start = (0..first_open)
            .rev()
            .take_while(is_near)
            .last()
            .unwrap_or(first_open);
        let code = match start {
            2.. if bytes(&source.lines) > MOST_METHOD => {
                format!(
                    "{}\n// ...\n{}",
                    source.lines[0],
                    source.lines[start..].join("\n")
                )
            }
            _ => source.lines.join("\n"),
        };
        format!("{comment}\n{}", cut_to_bytes(&code, MOST_METHOD))
    }

    fn open_line(&self, OpenLine { line, open, total }: &OpenLine) -> String {
        let text = self.source.and_then(|source| {
            source
                .lines
                .get(line.checked_sub(source.first_line)? as usize)
        });
        let place = match text {
            Some(text) => format!("`{}`", text.trim()),
            None if *line > 0 => format!("line {line}"),
            None => "the method".into(),
        };
        if open == total {
            format!("- {place} is never reached")
        } else {
            format!("- {place} has {open} of its {total} branches open")
        }
    }
}

/// The conversation so far, and why its answer was of no use.
pub fn follow_up(mut messages: Vec<Message>, answer: &Answer, problem: &str) -> Vec<Message> {
    // Some servers refuse an empty message.
    let said = if answer.said().is_empty() {
        "(nothing)".into()
    } else {
        cut_to_bytes(answer.said(), MOST_ANSWER)
    };
    messages.push(Message::new("assistant", said));
    messages.push(Message::new(
        "user",
        format!("That did not work: {problem}\n\nWrite the test again. {FORM}"),
    ));
    messages
}

fn fenced(code: &str) -> String {
    if code.is_empty() {
        String::new()
    } else {
        format!("```java\n{}\n```", code.trim())
    }
}

/// The budget of a prompt is in bytes.
fn cut_to_bytes(text: &str, most: usize) -> String {
    let kept = &text[..text.ceil_char_boundary(most)];
    if kept.len() < text.len() {
        format!("{kept} ...")
    } else {
        kept.to_owned()
    }
}

fn those_that_fit(items: impl Iterator<Item = String>, mut room: usize) -> String {
    let mut lines = Vec::new();
    for item in items {
        if item.len() < room {
            room -= item.len() + 1;
            lines.push(item);
        }
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::llm::Outline;

    #[test]
    fn a_long_method_is_shown_where_its_branch_is_open() {
        let filler = "  count += 1;\n".repeat(2000);
        let outline = Outline::of(&format!(
            "class A {{ void f() {{\n{filler}  if (rare) g();\n  h();\n{filler}}} }}"
        ));
        let question = Question {
            class: "A".into(),
            member: "f()".into(),
            source: outline.named("f", 0),
            callers: Vec::new(),
            used: Vec::new(),
            shows_comments: true,
            rules: Vec::new(),
            open: vec![OpenLine {
                line: 2002,
                open: 1,
                total: 2,
            }],
            signatures: Vec::new(),
            example: None,
            earlier: 0,
            wants_values: false,
        };
        let text = question.messages().remove(0).content;
        assert!(text.len() < 2 * MOST_METHOD, "{text}");
        assert!(
            text.contains("void f() {\n// ...") && text.contains("if (rare) g();\nh();"),
            "{text}"
        );
        assert!(
            text.contains("`if (rare) g();` has 1 of its 2 branches open"),
            "{text}"
        );
    }
}
