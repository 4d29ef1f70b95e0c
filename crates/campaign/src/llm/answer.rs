//! What the model has said, and the Java in it.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use serde::{Deserialize, Serialize};

/// A model that repeats itself is read only so far.
const MOST_BLOCKS: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub struct Answer {
    pub text: String,
    /// It has reached the limit on tokens.
    pub is_cut_off: bool,
}

impl Answer {
    /// Without the thoughts that a reasoning model puts first.
    pub fn said(&self) -> &str {
        match self.text.rsplit_once("</think>") {
            Some((_, said)) => said.trim(),
            None if self.text.trim_start().starts_with("<think>") => "",
            None => self.text.trim(),
        }
    }

    /// Whether it has the form that a question for values asks for.
    pub fn lists_values(&self) -> bool {
        self.said().contains("\"values\":")
    }

    /// Its fenced blocks of Java, or else its lines from the first that looks like code to the
    /// last.
    pub fn code(&self) -> Vec<String> {
        let (mut blocks, mut is_inside) = (Vec::<String>::new(), false);
        for event in Parser::new(self.said()) {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    is_inside = language.is_empty() || language.to_lowercase().starts_with("java");
                    if is_inside {
                        blocks.push(String::new());
                    }
                }
                Event::End(TagEnd::CodeBlock) => is_inside = false,
                Event::Text(text) if is_inside => {
                    if let Some(block) = blocks.last_mut() {
                        *block += &text;
                    }
                }
                _ => {}
            }
        }
        blocks.retain(|block| block.lines().any(looks_like_code));
        blocks.truncate(MOST_BLOCKS);
        if blocks.is_empty() {
            let lines: Vec<&str> = self
                .said()
                .lines()
                .map(|line| line.trim_matches('`'))
                .collect();
            let first = lines.iter().position(|line| looks_like_code(line));
            let last = lines.iter().rposition(|line| looks_like_code(line));
            blocks.extend(
                first
                    .zip(last)
                    .map(|(first, last)| lines[first..=last].join("\n")),
            );
        }
        blocks
    }
}

fn looks_like_code(line: &str) -> bool {
    let ends_so = |text: &str| text.trim_end().ends_with([';', '{', '}', '(', '=', '+']);
    let starts_call = line.contains(" = ") && line.contains('(');
    ends_so(line)
        || starts_call
        || line
            .match_indices("//")
            .any(|(comment, _)| ends_so(&line[..comment]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code(text: &str) -> Vec<String> {
        Answer {
            text: text.into(),
            is_cut_off: false,
        }
        .code()
    }

    #[test]
    fn takes_the_java_blocks_even_if_the_last_is_not_closed() {
        assert_eq!(
            code("So:\n```java\na();\n```\n```css\np {}\n```\nor\n```\nb();\nc("),
            ["a();\n", "b();\nc("]
        );
    }

    #[test]
    fn finds_code_without_a_fence_and_none_in_prose_or_thoughts() {
        assert_eq!(
            code("Here it is:\na(); // first\nb();\nThat is all."),
            ["a(); // first\nb();"]
        );
        assert_eq!(
            code("<think>\n```java\na();\n```\n</think>\n`b();`"),
            ["b();"]
        );
        assert!(
            code("I would call a() first.").is_empty()
                && code("<think>\na();").is_empty()
                && code("").is_empty()
        );
    }
}
