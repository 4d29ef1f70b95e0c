//! Small parts of messages.

/// `1 class`, `2 classes`.
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 {
        ""
    } else if noun.ends_with(['s', 'h']) {
        "es"
    } else {
        "s"
    };
    format!("{number} {noun}{ending}")
}

/// Text from the subject must not drive the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
