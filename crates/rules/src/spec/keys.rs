//! Words a user's mistyped key or value as a mistake that is easy to mend.

/// Adds the nearest known name to serde's "unknown field `x`, expected one of `a`, `b`".
pub fn with_nearest(message: &str) -> String {
    let message = message.trim_end();
    let complaint = ["unknown field `", "unknown variant `"]
        .iter()
        .find_map(|start| message.rfind(start));
    let mut names = message[complaint.unwrap_or(message.len())..]
        .split('`')
        .skip(1)
        .step_by(2);
    let Some(typed) = names.next() else {
        return message.to_owned();
    };
    nearest(typed, names).map_or(message.to_owned(), |nearest| {
        format!("{message}; did you mean `{nearest}`?")
    })
}

pub fn nearest<'n>(typed: &str, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    let typed = typed.to_lowercase();
    let closeness = |name: &&str| (strsim::jaro_winkler(&typed, &name.to_lowercase()) * 1e3) as u32;
    names.max_by_key(closeness)
}
