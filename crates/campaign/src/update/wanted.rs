//! `--class` for subjects that may have gone, so that their names are all that there is.

use java::api::is_within;
use project::build::Wildcard;

/// The patterns that the user gave. None means all classes.
#[derive(Clone, Copy)]
pub struct Wanted<'a>(pub &'a [String]);

impl Wanted<'_> {
    pub(super) fn has(self, subject: &str) -> bool {
        let matches = |pattern: &String| match Wildcard::parse(pattern) {
            Some(wildcard) => wildcard.matches(subject),
            None => is_within(subject, pattern) || subject.replace('$', ".") == *pattern,
        };
        self.0.is_empty() || self.0.iter().any(matches)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_star_stays_in_its_package_and_a_class_has_its_nested_ones() {
        let has = |pattern: &str, subject| Wanted(&[pattern.to_owned()]).has(subject);
        assert!(has("a.*", "a.B") && !has("a.*", "a.b.C") && has("a.**", "a.b.C"));
        assert!(has("a.B", "a.B$C") && has("a.B.C", "a.B$C") && !has("a.B", "a.Bb"));
        assert!(Wanted(&[]).has("a.B"));
    }
}
