//! Text that is more or less Java: its brackets, its literals, and the markup around it.

/// Each character outside string and character literals, with its offset and the number of brackets
/// that are open around it. A literal counts as its opening quote.
pub fn outside_literals(text: &str) -> impl Iterator<Item = (usize, char, i32)> + '_ {
    let (mut quote, mut is_escaped, mut depth) = (None, false, 0);
    text.char_indices().filter_map(move |(at, letter)| {
        if let Some(open) = quote {
            if !is_escaped && letter == open {
                quote = None;
            }
            is_escaped = !is_escaped && letter == '\\';
            return None;
        }
        match letter {
            '"' | '\'' => quote = Some(letter),
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        let found = (at, letter, depth);
        depth += i32::from("([{".contains(letter));
        Some(found)
    })
}

/// The length of the bracketed part or the literal that the text starts with.
pub fn enclosed_length(text: &str) -> Option<usize> {
    let mut letters = outside_literals(text);
    let (_, first, _) = letters.next()?;
    if "\"'".contains(first) {
        return Some(letters.next().map_or(text.len(), |(at, ..)| at));
    }
    let (at, ..) = letters.find(|(.., depth)| *depth == 0)?;
    "([{".contains(first).then_some(at + 1)
}

pub fn name_length(text: &str) -> usize {
    let is_part = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '$';
    text.find(|letter| !is_part(letter)).unwrap_or(text.len())
}

/// The length of what goes on with an operand: `.name`, `#name`, `(...)` and `[...]`.
pub fn chain_length(text: &str) -> usize {
    let mut end = 0;
    loop {
        let rest = &text[end..];
        end += match rest.strip_prefix(['.', '#']).map(name_length) {
            Some(name) if name > 0 => 1 + name,
            _ if rest.starts_with(['(', '[']) => match enclosed_length(rest) {
                Some(length) => length,
                None => return end,
            },
            _ => return end,
        };
    }
}

/// The length of the literal, name, call or list that the text starts with.
pub fn operand_length(text: &str) -> usize {
    let start = ["new ", "-", "!"]
        .iter()
        .find(|start| text.starts_with(**start));
    let start = start.map_or(0, |start| start.len());
    let rest = &text[start..];
    let mut end = start + enclosed_length(rest).unwrap_or_else(|| name_length(rest));
    end += chain_length(&text[end..]);
    // `new int[] {1}`.
    let elements = text[end..].trim_start();
    if text[..end].ends_with("[]") && elements.starts_with('{') {
        end = text.len() - elements.len() + enclosed_length(elements).unwrap_or(0);
    }
    end
}

/// Cuts at the commas that no bracket holds.
pub fn items(list: &str) -> Vec<&str> {
    let commas = outside_literals(list).filter(|&(_, letter, depth)| letter == ',' && depth == 0);
    let mut items = Vec::new();
    let mut start = 0;
    for end in commas.map(|(at, ..)| at).chain([list.len()]) {
        items.push(list[start..end].trim());
        start = end + 1;
    }
    items.retain(|item| !item.is_empty());
    items
}

/// `Locale.Category#DISPLAY` and `#LONG` as Java spells them.
pub fn with_dots(text: &str) -> String {
    let mut dotted = text.to_owned();
    let marks: Vec<_> = outside_literals(text)
        .filter(|(_, letter, _)| *letter == '#')
        .collect();
    for (at, ..) in marks.into_iter().rev() {
        let has_owner = text[..at].ends_with(char::is_alphanumeric);
        dotted.replace_range(at..=at, if has_owner { "." } else { "" });
    }
    dotted
}

/// The code of a `<pre>` block or a snippet, line for line.
pub fn without_markup(sample: &str) -> String {
    let mut code = sample.to_owned();
    // The attributes of a snippet end in a colon.
    if let Some((head, body)) = sample.split_once('\n')
        && head.trim_end().ends_with(':')
    {
        code = format!("\n{body}");
    }
    for tag in ["code", "tt", "b", "i", "em", "strong", "blockquote"] {
        code = code
            .replace(&format!("<{tag}>"), "")
            .replace(&format!("</{tag}>"), "");
    }
    while let Some(start) = code.rfind("{@") {
        let inside = &code[start + 2..];
        let (name, rest) = inside.split_at(name_length(inside));
        let mut depth = 0;
        let closes = |letter| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            depth < 0
        };
        let (body, after) = rest.split_once(closes).unwrap_or((rest, ""));
        let shown = match body.trim_start() {
            link if name.starts_with("link") => {
                let (target, label) = link.split_at(chain_length(link).max(operand_length(link)));
                if label.trim().is_empty() {
                    target
                } else {
                    label.trim()
                }
            }
            _ => body,
        };
        code = format!("{}{shown}{after}", &code[..start]);
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_operand_ends_where_java_would_end_it() {
        let operand = |text: &'static str| &text[..operand_length(text)];
        assert_eq!(operand("a.b(\")\", ')').c = 1"), "a.b(\")\", ')').c");
        assert_eq!(operand("\"a\\\"b\" (remark)"), "\"a\\\"b\"");
        assert_eq!(operand("-1.5."), "-1.5");
        assert_eq!(operand("new int[] {1, 2};"), "new int[] {1, 2}");
        assert_eq!(operand("f(x"), "f");
    }

    #[test]
    fn markup_goes_and_lines_stay() {
        assert_eq!(
            without_markup("{@code\nf(new int[] {1})\n}"),
            "\nf(new int[] {1})\n"
        );
        assert_eq!(
            without_markup(" lang=java :\n<b>f</b>({@link #LONG})"),
            "\nf(#LONG)"
        );
        assert_eq!(with_dots("f(#LONG, A#B, \"#\")"), "f(LONG, A.B, \"#\")");
    }
}
