//! Splits a documentation comment into its description and its block tags.

use super::markup::{self, Section, Span};
use super::{Doc, markdown};

#[derive(Debug, Default)]
pub struct Comment {
    /// The main description, and the notes to callers in `@apiNote` and `@implSpec`.
    pub description: Section,
    /// By parameter name.
    pub params: Vec<(String, Section)>,
    pub result: Section,
    /// By exception type, as written.
    pub throws: Vec<(String, Section)>,
    pub deprecation: Section,
}

impl Comment {
    pub fn read(doc: &Doc) -> Comment {
        let mut comment = Comment::default();
        let section = |text: &str, line| {
            if doc.is_markdown {
                markup::read(&markdown::to_classic(text), line)
            } else {
                markup::read(text, line)
            }
        };
        for (index, (line, block)) in blocks(&doc.text).into_iter().enumerate() {
            let line = doc.line + line;
            let (tag, text) = first_word(&block);
            let (name, rest) = first_word(text);
            let lines_of_name = text[..text.len() - rest.len()].matches('\n').count() as u32;
            let named = || section(rest, line + lines_of_name);
            match tag {
                _ if index == 0 => comment.description = section(&block, line),
                "@param" => comment
                    .params
                    .push((name.trim_end_matches([',', ':']).to_owned(), named())),
                "@return" | "@returns" => comment.result = section(text, line),
                "@throws" | "@exception" => {
                    let name = name.trim_matches(|c: char| !c.is_alphanumeric());
                    if !name.is_empty() {
                        comment.throws.push((name.to_owned(), named()));
                    }
                }
                "@deprecated" => comment.deprecation = section(text, line),
                "@apiNote" | "@implSpec" => comment.description.append(section(text, line)),
                _ => {}
            }
        }
        if comment.result.sentences.is_empty() {
            let inline = std::mem::take(&mut comment.description.inline_result);
            comment.result.sentences = inline;
        }
        if let Some(record) = &doc.of_record {
            comment.complete_from(Comment::read(record));
        }
        comment
    }

    /// Takes over the tags of a record that its canonical constructor does not have itself.
    fn complete_from(&mut self, record: Comment) {
        for (name, tag) in record.params {
            if self.params.iter().all(|(own, _)| *own != name) {
                self.params.push((name, tag));
            }
        }
        if self.throws.is_empty() {
            self.throws = record.throws;
        }
    }

    /// The string literals and the pieces of code that the comment shows.
    pub fn examples(&self) -> Vec<String> {
        let tags = self
            .params
            .iter()
            .chain(&self.throws)
            .map(|(_, section)| section);
        let mut examples = Vec::new();
        for section in [&self.description, &self.result].into_iter().chain(tags) {
            for sentence in &section.sentences {
                examples.extend(quoted(&sentence.text));
                for span in &sentence.spans {
                    if let Span::Code(code) = span
                        && !code.contains('"')
                    {
                        examples.push(code.clone());
                    }
                }
            }
            examples.extend(
                section
                    .code
                    .iter()
                    .flat_map(|code| code.text.lines())
                    .flat_map(quoted),
            );
        }
        examples
    }
}

/// The description and then each block tag, with the line it starts on, counted from 0.
fn blocks(text: &str) -> Vec<(u32, String)> {
    let mut blocks = vec![(0, String::new())];
    let mut braces = 0_usize;
    let mut fenced = false;
    for (number, line) in (0..).zip(text.split('\n')) {
        let start = line.trim_start();
        fenced ^= start.starts_with("```") || start.starts_with("~~~");
        // An annotation in an example is no tag, but the standard tags end even an example that was
        // left open.
        let is_standard = matches!(
            first_word(start).0,
            "@param" | "@return" | "@throws" | "@exception"
        );
        let is_tag = start
            .strip_prefix('@')
            .is_some_and(|name| name.starts_with(char::is_lowercase));
        if !fenced && (is_standard || is_tag && braces == 0) {
            blocks.push((number, String::new()));
            braces = 0;
        }
        braces = (braces + line.matches('{').count()).saturating_sub(line.matches('}').count());
        blocks
            .last_mut()
            .expect("the description is always there")
            .1
            .extend([line, "\n"]);
    }
    blocks
}

/// The first word and the rest. An inline tag counts as the word that it wraps.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    if let Some((tag, rest)) = text
        .strip_prefix("{@")
        .and_then(|inside| inside.split_once('}'))
    {
        return (tag.split_whitespace().nth(1).unwrap_or_default(), rest);
    }
    text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()))
}

/// What stands between double quotes, with Java's escapes replaced.
fn quoted(text: &str) -> Vec<String> {
    let mut literals = Vec::new();
    let mut open: Option<String> = None;
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match (character, &mut open) {
            ('"', None) => open = Some(String::new()),
            ('"', Some(_)) => literals.extend(open.take()),
            ('\\', Some(literal)) => {
                literal.extend(characters.next().map(|escaped| match escaped {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    other => other,
                }))
            }
            (_, Some(literal)) => literal.push(character),
            (_, None) => {}
        }
    }
    literals
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, is_markdown: bool) -> Comment {
        Comment::read(&Doc {
            text: text.into(),
            line: 10,
            is_markdown,
            of_record: None,
        })
    }

    fn sentences(section: &Section) -> Vec<(u32, &str)> {
        section
            .sentences
            .iter()
            .map(|sentence| (sentence.line, sentence.text.as_str()))
            .collect()
    }

    #[test]
    fn splits_tags_and_sentences_and_keeps_their_lines() {
        let text = "\n Opens it, e.g. a file. Call {@link #a(int) this}\n if x &lt; 1 <p>Or <code>b()</code>\n\
                    <pre>{@code\n @Override\n f(\"in\"); }</pre>\n @param n the\n size\n @throws X {@inheritDoc}";
        let comment = read(text, false);
        let expected = [
            (11, "Opens it, e.g. a file."),
            (11, "Call this if x < 1"),
            (12, "Or b()"),
        ];
        assert_eq!(sentences(&comment.description), expected);
        assert_eq!(sentences(&comment.params[0].1), [(16, "the size")]);
        assert!(comment.throws[0].1.inherits);
        assert_eq!(comment.examples(), ["b()", "in"]);
    }

    #[test]
    fn an_inline_return_is_both_the_summary_and_the_tag() {
        let comment = read(" {@return the {@code size}, never 0} It is cached.", false);
        assert_eq!(
            sentences(&comment.description),
            [(10, "Returns the size, never 0"), (10, "It is cached.")]
        );
        assert_eq!(
            sentences(&comment.result),
            [(10, "Returns the size, never 0")]
        );
    }

    #[test]
    fn markdown_gives_the_same_spans_as_classic_markup() {
        let markdown = read(
            " Call [#open(int)] or `start()`\n *before* [it][#use].\n\n - Next\n @return `a < b`",
            true,
        );
        let classic = read(
            " Call {@link #open(int)} or {@code start()}\n <em>before</em> {@link #use it}.\n\n <li>Next\n @return {@code a < b}",
            false,
        );
        assert_eq!(
            markdown.description.sentences,
            classic.description.sentences
        );
        assert_eq!(markdown.result.sentences, classic.result.sentences);
    }

    #[test]
    fn lists_and_samples_know_their_place_among_the_sentences() {
        let classic = " Hi.\n@apiNote Do:<ol><li>One.<ul><li>Two.</ul></ol>\n<pre>f();</pre>";
        let markdown = " Hi. Do:\n 1. One.\n    - Two.\n\n ```\n f();\n ```";
        for comment in [read(classic, false), read(markdown, true)] {
            let Section { lists, code, .. } = comment.description;
            assert_eq!((lists.len(), lists[0].is_numbered), (1, true));
            assert_eq!((lists[0].sentences.clone(), code[0].position), (2..4, 4));
        }
    }

    #[test]
    fn a_table_knows_the_sentences_of_each_cell() {
        let text = " Hi.<table><tr><th>Call<th>Needs<tr><td>One. Two.</td><td></td></table>Bye.";
        let tables = read(text, false).description.tables;
        assert_eq!(tables[0].rows, [[1..2, 2..3], [3..5, 5..5]]);
    }

    #[test]
    fn any_markup_gives_tidy_sentences_on_lines_of_the_comment() {
        let parts = "{@code |{@link |{@return |{@literal |}|{|<pre>|</pre>|<code>|</code>|<p>|<a href=\"|>|<|<!--|&lt;|&|\n| |\
                     . |é|Word|#m(|)|\"|\\|`|```|[|]|*|\n@param |\n@throws |\n@return ";
        let parts: Vec<&str> = parts.split('|').collect();
        let mut random = fastrand::Rng::with_seed(7);
        for round in 0..4000 {
            let text: String = (0..random.usize(..30))
                .map(|_| parts[random.usize(..parts.len())])
                .collect();
            let comment = read(&text, round % 2 == 0);
            for (line, sentence) in sentences(&comment.description)
                .into_iter()
                .chain(sentences(&comment.result))
            {
                assert!(
                    (10..=11 + text.matches('\n').count() as u32).contains(&line),
                    "{text:?}"
                );
                assert!(
                    !sentence.is_empty() && !sentence.contains('\n') && sentence == sentence.trim(),
                    "{text:?}"
                );
            }
        }
    }
}
