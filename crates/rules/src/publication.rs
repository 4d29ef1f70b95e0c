//! Whether a name, an annotation or a comment says that code is not for its library's users.

use crate::lexicon::publication::{ANNOTATIONS, KINDS_OF_CODE, PACKAGES, PHRASES, TAGS};

pub fn is_internal_package(package: &str) -> bool {
    package.split('.').any(|part| PACKAGES.contains(&part))
}

/// Takes the simple name, and the enum constants among its values: `@API(status = INTERNAL)`.
pub fn is_internal_annotation<'v>(name: &str, mut values: impl Iterator<Item = &'v str>) -> bool {
    name.contains("Internal")
        || ANNOTATIONS.contains(&name)
        || (name == "API" && values.any(|one| one == "INTERNAL"))
}

/// Takes the comment of a class, a member or a package, with its markup.
pub fn is_internal_comment(comment: &str) -> bool {
    let lower = comment.to_lowercase();
    let words: Vec<&str> = lower
        .split(|letter: char| letter.is_whitespace() || letter == '*')
        .filter(|word| !word.is_empty())
        .collect();
    let is_tag = |word: &&str| {
        let name = word
            .strip_prefix('@')
            .and_then(|tag| tag.rsplit('.').next());
        name.is_some_and(|name| TAGS.contains(&name))
    };
    // The text of `@param` and its like is about something else.
    let end = words.iter().position(|word| word.starts_with('@'));
    let description = words[..end.unwrap_or(words.len())].join(" ");
    words.iter().any(is_tag)
        || calls_itself_internal(&words)
        || PHRASES.iter().any(|phrase| description.contains(phrase))
}

/// "Internal: ...", or "Internal helper for ...", but not "Internal rate of return".
fn calls_itself_internal(words: &[&str]) -> bool {
    let bare = |word: &&str| {
        word.trim_end_matches(|letter: char| !letter.is_alphabetic())
            .to_owned()
    };
    let names_code = |word: String| KINDS_OF_CODE.iter().any(|kind| word.starts_with(kind));
    match words {
        ["internal", rest @ ..] => rest.iter().take(3).map(bare).any(names_code) || rest.is_empty(),
        [first, ..] => bare(first) == "internal",
        [] => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_marks_its_element_in_its_description_or_by_a_tag() {
        for comment in [
            "Internal string utilities.",
            "Internal: handles events.",
            "Splits a line. This class is\n * not part of the public API.",
            "A pool of bytes.\n@acme.internal",
        ] {
            assert!(is_internal_comment(comment), "{comment}");
        }
        for comment in [
            "Grows its internal buffer as needed.",
            "Internal rate of return.",
            "Internally uses a heap.",
            "Reads.\n@param scratch a buffer for internal use",
        ] {
            assert!(!is_internal_comment(comment), "{comment}");
        }
    }

    #[test]
    fn a_package_is_internal_by_a_whole_part_of_its_name() {
        assert!(is_internal_package("a.impl.b") && !is_internal_package("a.international"));
    }

    #[test]
    fn an_annotation_marks_by_its_name_or_its_status() {
        assert!(is_internal_annotation("InternalApi", [].into_iter()));
        assert!(is_internal_annotation("API", ["INTERNAL"].into_iter()));
        assert!(!is_internal_annotation("API", ["STABLE"].into_iter()));
    }
}
