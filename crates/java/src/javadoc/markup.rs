//! Javadoc's HTML and inline tags to sentences, in which code and links stay marked.

use base::text::single_spaced;
use std::ops::Range;

/// Elements that end a sentence, with or without a full stop.
const BLOCKS: &str =
    "p li ul ol dl dt dd table tr td th h1 h2 h3 h4 h5 h6 blockquote div hr caption";
const INLINES: &str =
    "a b i u em strong cite var span sub sup small big font br img dfn kbd samp q s thead tbody";
/// Text that runs on for longer is cut, far beyond what the parser reads.
const MAX_SENTENCE_BYTES: usize = 4000;
/// A sentence that ends in one of these goes on in the next item of a list.
const LIST_LEADS: [&str; 8] = [
    " if:", " until:", " when:", " if", ", or", "; or", ", and", "; and",
];
const ABBREVIATIONS: [&str; 8] = ["e.g", "i.e", "eg", "ie", "cf", "vs", "resp", "approx"];

#[derive(Clone, Debug, PartialEq)]
pub enum Span {
    Text(String),
    Code(String),
    /// `target` is as written: `#read(int)`, `List#add`, `Map`.
    Link {
        target: String,
        label: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    pub spans: Vec<Span>,
    /// As a reader of the rendered page would see it.
    pub text: String,
    pub line: u32,
}

/// The description, or the text of one tag.
#[derive(Debug, Default)]
pub struct Section {
    pub line: u32,
    pub sentences: Vec<Sentence>,
    /// Its `<pre>` blocks and snippets.
    pub code: Vec<Sample>,
    /// A list inside another is a part of that one.
    pub lists: Vec<List>,
    pub tables: Vec<Table>,
    /// Whether it holds `{@inheritDoc}`.
    pub inherits: bool,
    /// Those of its sentences that stand in `{@return ...}`.
    pub(super) inline_result: Vec<Sentence>,
}

#[derive(Debug)]
pub struct Sample {
    pub text: String,
    pub line: u32,
    /// How many of the section's sentences stand before it.
    pub position: usize,
}

#[derive(Debug)]
pub struct List {
    pub is_numbered: bool,
    /// The positions of its sentences among those of the section.
    pub sentences: Range<usize>,
}

#[derive(Debug, Default)]
pub struct Table {
    /// For each cell, the positions of its sentences among those of the section.
    pub rows: Vec<Vec<Range<usize>>>,
}

impl Section {
    pub(super) fn append(&mut self, mut more: Section) {
        let offset = self.sentences.len();
        for sample in &mut more.code {
            sample.position += offset;
        }
        let lists = more.lists.iter_mut().map(|list| &mut list.sentences);
        let rows = more.tables.iter_mut().flat_map(|table| &mut table.rows);
        for sentences in lists.chain(rows.flatten()) {
            *sentences = sentences.start + offset..sentences.end + offset;
        }
        self.sentences.extend(more.sentences);
        self.code.extend(more.code);
        self.lists.extend(more.lists);
        self.tables.extend(more.tables);
    }

    /// Whether Javadoc would fill this section from an overridden method.
    pub fn is_open(&self) -> bool {
        self.inherits || self.sentences.is_empty()
    }
}

struct Reader {
    section: Section,
    sentence: Sentence,
    line: u32,
    /// The elements of which the rest of the text is known to have no end tag.
    never_closed: Vec<String>,
    /// Inside `{@return ...}`: how many sentences came before it, and how many bytes follow it.
    open_return: Option<(usize, usize)>,
    /// Where each list that is still open starts among the sentences.
    open_lists: Vec<usize>,
    /// Where the open cell of a table starts among them.
    open_cell: Option<usize>,
}

/// Reads the text of a description or a tag, which starts on `line`.
pub fn read(text: &str, line: u32) -> Section {
    let section = Section {
        line,
        ..Section::default()
    };
    let mut reader = Reader {
        section,
        sentence: Sentence::default(),
        line,
        never_closed: Vec::new(),
        open_return: None,
        open_lists: Vec::new(),
        open_cell: None,
    };
    let mut rest = text;
    while !rest.is_empty() {
        let after = reader.step(rest);
        reader.line += rest[..rest.len() - after.len()].matches('\n').count() as u32;
        rest = after;
        reader.close_return(rest);
    }
    reader.end_sentence();
    reader.section
}

impl Reader {
    /// Consumes one word, blank, tag or element, and returns the rest.
    fn step<'a>(&mut self, text: &'a str) -> &'a str {
        if let Some(inside) = text.strip_prefix("{@") {
            return self.inline_tag(inside);
        }
        if let Some(rest) = text
            .strip_prefix('<')
            .and_then(|inside| self.element(inside))
        {
            return rest;
        }
        let rest = text.trim_start();
        if rest.len() < text.len() {
            let is_paragraph = text[..text.len() - rest.len()].matches('\n').count() > 1;
            if self.is_at_full_stop(rest)
                || self.sentence.text.len() > MAX_SENTENCE_BYTES
                || is_paragraph && rest.starts_with(char::is_uppercase)
            {
                self.end_sentence();
            }
            self.push_text(" ");
            return rest;
        }
        let end = text
            .char_indices()
            .skip(1)
            .find(|&(_, c)| c.is_whitespace() || c == '<' || c == '{');
        let (word, rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
        // What is left of `{@return ...}`.
        let word = if self.sentence.text.contains('{') || word.contains('{') {
            word.into()
        } else {
            word.replace('}', "")
        };
        self.push_text(&html_escape::decode_html_entities(&word).replace(char::is_whitespace, " "));
        rest
    }

    /// Ends the sentence of an open `{@return ...}`, if only `rest` is left to read.
    fn close_return(&mut self, rest: &str) {
        let is_past = |(_, following): &mut (usize, usize)| rest.len() <= *following;
        if let Some((first, _)) = self.open_return.take_if(is_past) {
            self.end_sentence();
            let inside = &self.section.sentences[first..];
            self.section.inline_result.extend_from_slice(inside);
        }
    }

    fn is_at_full_stop(&self, rest: &str) -> bool {
        let text = self.sentence.text.trim_end_matches([')', '"']);
        let Some(before) = text.strip_suffix(['.', '!', '?']) else {
            return false;
        };
        let word = before.rsplit([' ', '(']).next().unwrap_or_default();
        let is_code = matches!(self.sentence.spans.last(), Some(Span::Code(_)));
        let is_open =
            self.sentence.text.matches('(').count() > self.sentence.text.matches(')').count();
        let continues = word == "etc" || word.ends_with('.') || is_open;
        !(is_code
            || ABBREVIATIONS.contains(&&*word.to_lowercase())
            || continues && !rest.starts_with(char::is_uppercase))
    }

    fn inline_tag<'a>(&mut self, inside: &'a str) -> &'a str {
        let name_end = inside.find(|c: char| !c.is_alphabetic());
        let (name, text) = inside.split_at(name_end.unwrap_or(inside.len()));
        if name == "return" && self.open_return.is_none() {
            let (_, rest) = until_closing_brace(text);
            self.open_return = Some((self.section.sentences.len(), rest.len()));
        }
        if matches!(name, "return" | "summary") {
            self.push_text(if name == "return" { "Returns" } else { "" });
            return text;
        }
        let (body, rest) = until_closing_brace(text);
        match name {
            "code" | "value" => self.push_code(single_spaced(body)),
            "literal" | "index" | "systemProperty" => self.push_text(&single_spaced(body)),
            "link" | "linkplain" => self.push_link(&single_spaced(body)),
            "snippet" => self.push_example(body),
            "inheritDoc" => {
                self.section.inherits = true;
                self.end_sentence();
            }
            _ => {}
        }
        rest
    }

    /// Consumes an element's tag, or all of a code element. Any other `<` is text.
    fn element<'a>(&mut self, inside: &'a str) -> Option<&'a str> {
        if let Some(comment) = inside.strip_prefix("!--") {
            return Some(comment.split_once("-->").map_or("", |(_, rest)| rest));
        }
        let is_opening = !inside.starts_with('/');
        let tag = inside.strip_prefix('/').unwrap_or(inside);
        let (name, attributes) = tag.split_at(tag.find(|c: char| !c.is_ascii_alphanumeric())?);
        let name = name.to_ascii_lowercase();
        let is = |names: &str| names.split(' ').any(|known| known == name);
        if !(is("pre code tt") || is(BLOCKS) || is(INLINES))
            || !attributes.starts_with(['>', '/', ' ', '\n', '\t'])
        {
            return None;
        }
        if !attributes.as_bytes()[..attributes.len().min(MAX_SENTENCE_BYTES)].contains(&b'>') {
            return None;
        }
        let rest = attributes.split_once('>')?.1;
        if is("pre code tt") && is_opening {
            return Some(self.code_element(&name, rest));
        }
        match name.as_str() {
            // The items of a list that a colon opens go on with its sentence.
            "ul" | "ol" | "li" if self.is_in_list() => self.push_text(" "),
            _ if is(BLOCKS) => self.end_sentence(),
            "br" if self.is_at_full_stop(rest)
                || rest.trim_start().starts_with(char::is_uppercase) =>
            {
                self.end_sentence()
            }
            "br" => self.push_text(" "),
            "sup" if is_opening => self.push_text("^"),
            _ => {}
        }
        if is("ul ol") && is_opening {
            self.open_lists.push(self.section.sentences.len());
        } else if is("ul ol") {
            self.end_list(name == "ol");
        } else if is("table tr td th") {
            self.table_tag(&name, is_opening);
        }
        Some(rest)
    }

    /// Any tag of a table ends the open cell, since a cell's end tag may be left out.
    fn table_tag(&mut self, name: &str, is_opening: bool) {
        let Section {
            sentences, tables, ..
        } = &mut self.section;
        let row = tables.last_mut().and_then(|table| table.rows.last_mut());
        if let (Some(start), Some(row)) = (self.open_cell.take(), row) {
            row.push(start..sentences.len());
        }
        match (name, tables.last_mut()) {
            _ if !is_opening => {}
            ("table", _) => tables.push(Table::default()),
            ("tr", Some(table)) => table.rows.push(Vec::new()),
            _ => self.open_cell = Some(sentences.len()),
        }
    }

    fn end_list(&mut self, is_numbered: bool) {
        if let Some(start) = self.open_lists.pop()
            && self.open_lists.is_empty()
        {
            self.section.lists.push(List {
                is_numbered,
                sentences: start..self.section.sentences.len(),
            });
        }
    }

    /// Consumes the content and the end tag of a `pre`, `code` or `tt`.
    fn code_element<'a>(&mut self, name: &str, text: &'a str) -> &'a str {
        if name != "pre" && text.trim_start().starts_with("{@link") {
            return text;
        }
        let (body, rest) = self.until_end_tag(text, name);
        if name == "pre" {
            self.push_example(&html_escape::decode_html_entities(body));
        } else {
            let code = without_tags(body);
            self.push_code(single_spaced(&html_escape::decode_html_entities(&code)));
        }
        rest
    }

    /// The content of an element and what follows it. One that is never closed holds its first
    /// word.
    fn until_end_tag<'a>(&mut self, text: &'a str, name: &str) -> (&'a str, &'a str) {
        if !self.never_closed.iter().any(|known| known == name) {
            let closes = |at: &usize| {
                text.get(at + 2..at + 2 + name.len())
                    .is_some_and(|tag| tag.eq_ignore_ascii_case(name))
            };
            if let Some(at) = text.match_indices("</").map(|(at, _)| at).find(closes) {
                return (
                    &text[..at],
                    text[at..].split_once('>').map_or("", |(_, rest)| rest),
                );
            }
            self.never_closed.push(name.to_owned());
        }
        text.split_at(text.find([' ', '\n', '<']).unwrap_or(text.len()))
    }

    fn is_in_list(&self) -> bool {
        let text = self.sentence.text.trim_end();
        LIST_LEADS.iter().any(|end| text.ends_with(end))
    }

    fn push_link(&mut self, body: &str) {
        let name_end = body.find([' ', '(']).unwrap_or(body.len());
        let has_parameters = body[name_end..].trim_start().starts_with('(');
        let target_end = match body.find(')') {
            Some(at) if has_parameters => at + 1,
            _ => name_end,
        };
        let (target, label) = body.split_at(target_end);
        let label = without_tags(label).replace("{@code ", "").replace('}', "");
        let label = single_spaced(&html_escape::decode_html_entities(&label));
        let shown = if label.is_empty() {
            target.trim_start_matches('#').replace('#', ".")
        } else {
            label.clone()
        };
        self.push(
            Span::Link {
                target: target.to_owned(),
                label,
            },
            &shown,
        );
    }

    fn push_code(&mut self, code: String) {
        self.push(Span::Code(code.clone()), &code);
    }

    fn push_example(&mut self, code: &str) {
        self.end_sentence();
        self.section.code.push(Sample {
            text: code.to_owned(),
            line: self.line,
            position: self.section.sentences.len(),
        });
    }

    fn push_text(&mut self, text: &str) {
        let follows_blank = self.sentence.text.is_empty() || self.sentence.text.ends_with(' ');
        let text = if follows_blank {
            text.trim_start()
        } else {
            text
        };
        if let Some(Span::Text(last)) = self.sentence.spans.last_mut() {
            last.push_str(text);
            self.sentence.text.push_str(text);
        } else {
            self.push(Span::Text(text.to_owned()), text);
        }
    }

    fn push(&mut self, span: Span, shown: &str) {
        if shown.is_empty() {
            return;
        }
        if self.sentence.spans.is_empty() {
            self.sentence.line = self.line;
        }
        self.sentence.text.push_str(shown);
        self.sentence.spans.push(span);
    }

    fn end_sentence(&mut self) {
        let mut sentence = std::mem::take(&mut self.sentence);
        sentence.text = sentence.text.trim().to_owned();
        if let Some(Span::Text(last)) = sentence.spans.last_mut() {
            last.truncate(last.trim_end().len());
        }
        sentence
            .spans
            .retain(|span| *span != Span::Text(String::new()));
        if sentence
            .text
            .contains(|c: char| c.is_alphanumeric() || c == '"')
        {
            self.section.sentences.push(sentence);
        }
    }
}

fn without_tags(html: &str) -> String {
    let mut parts = html.split('<');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_tag = |tag: &str| {
            INLINES
                .split(' ')
                .chain(["code", "tt"])
                .any(|name| name == tag.trim_start_matches('/'))
        };
        match part.split_once('>') {
            Some((tag, rest)) if is_tag(tag) => text.push_str(rest),
            _ => text.extend(["<", part]),
        }
    }
    text
}

fn until_closing_brace(text: &str) -> (&str, &str) {
    let mut depth = 0;
    for (at, brace) in text.match_indices(['{', '}']) {
        depth += if brace == "{" { 1 } else { -1 };
        if depth < 0 {
            return (&text[..at], &text[at + 1..]);
        }
    }
    (text, "")
}
