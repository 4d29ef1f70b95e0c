//! Valid Java in declarations that the grammar does not know.

use std::sync::LazyLock;

use fancy_regex::{Captures, Regex};

/// The import of a module, and annotations before the dots of a last parameter.
static UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"\bimport\s+module\s+[\w.]+\s*;|((?:@[\w.]+(?:\([^()]*\))?\s*)+)\.\.\.";
    Regex::new(pattern).expect("the pattern is valid")
});

/// All else keeps its line and its offset.
pub fn without_unknown_syntax(source: &str) -> String {
    let blank = |found: &Captures<str>| {
        let unknown = found.get(1).map_or(&found[0], |it| it.as_str());
        let blanks = unknown
            .bytes()
            .map(|it| if it == b'\n' { '\n' } else { ' ' });
        blanks.collect::<String>() + &found[0][unknown.len()..]
    };
    UNKNOWN.replace_all(source, blank).into_owned()
}

#[cfg(test)]
mod tests {
    use super::super::read;

    #[test]
    fn newer_java_is_no_problem_but_a_broken_declaration_is() {
        let source = "import module java.base;
            class A extends B {
              A(int n) { if (n < 0) { throw new Error(); } super(n); }
              int kind(Object o) { return switch (o) { case String _, Integer _ -> 1; case A.P(int r) -> r; }; }
              void take(int n, String @a.Nullable ... more) {}
            }";
        let found = read("A.java", source).unwrap();
        assert_eq!(found.problem, None);
        assert_eq!(
            found.classes[0].members[2].param_types(),
            ["int", "String..."]
        );
        assert!(
            read("A.java", "class A { void f( {} }")
                .unwrap()
                .problem
                .is_some()
        );
    }
}
