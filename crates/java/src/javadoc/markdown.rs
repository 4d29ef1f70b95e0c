//! Rewrites a Markdown (`///`) comment in classic markup, line for line.

use pulldown_cmark::{BrokenLink, Event, Options, Parser, Tag, TagEnd};

pub fn to_classic(text: &str) -> String {
    let lines = text.split('\n');
    let indents = lines
        .clone()
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.len() - line.trim_start_matches([' ', '\t']).len());
    let margin = indents.min().unwrap_or(0);
    let source = lines
        .map(|line| line.get(margin..).unwrap_or(""))
        .collect::<Vec<_>>()
        .join("\n");
    // A link that nothing defines refers to code, unless it is an interval or an index.
    let to_code = |link: BrokenLink| {
        let is_reference = link
            .reference
            .starts_with(|c: char| c == '#' || c.is_alphabetic());
        is_reference.then(|| {
            (
                format!("@{}", link.reference.replace('\\', "")).into(),
                "".into(),
            )
        })
    };
    let mut classic = String::new();
    let mut seen = 0;
    let mut source_lines = 0;
    let mut lines_written = 0;
    let mut open_link: Option<String> = None;
    for (event, range) in
        Parser::new_with_broken_link_callback(&source, Options::ENABLE_TABLES, Some(to_code))
            .into_offset_iter()
    {
        if range.start > seen {
            source_lines += source[seen..range.start].matches('\n').count();
            seen = range.start;
        }
        classic.push_str(&"\n".repeat(source_lines.saturating_sub(lines_written)));
        lines_written = lines_written.max(source_lines);
        let length = classic.len();
        match event {
            Event::Start(Tag::Link { dest_url, .. }) => {
                open_link = dest_url.strip_prefix('@').map(str::to_owned);
                classic.extend(open_link.iter().map(|target| format!("{{@link {target} ")));
            }
            Event::End(TagEnd::Link) => classic.extend(open_link.take().map(|_| "}")),
            // `[#close()]` is its own label.
            Event::Text(label)
                if open_link.as_ref().is_some_and(|target| {
                    target.contains(&*label)
                        && source[..range.end].ends_with(&*label)
                        && !source[range.end..].starts_with("][")
                }) => {}
            Event::Start(Tag::CodeBlock(_)) => classic.push_str("<pre>"),
            Event::End(TagEnd::CodeBlock) => classic.push_str("</pre>"),
            Event::Start(Tag::List(Some(_))) => classic.push_str("<ol>"),
            Event::Start(Tag::List(None)) => classic.push_str("<ul>"),
            Event::End(TagEnd::List(true)) => classic.push_str("</ol>"),
            Event::End(TagEnd::List(false)) => classic.push_str("</ul>"),
            Event::Start(Tag::Item) => classic.push_str("<li>"),
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::TableCell) => {
                classic.push_str("<p>")
            }
            Event::Code(code) => {
                classic.push_str(&format!("<code>{}</code>", html_escape::encode_text(&code)))
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                classic.push_str(&text)
            }
            _ => {}
        }
        lines_written += classic[length..].matches('\n').count();
    }
    classic
}
