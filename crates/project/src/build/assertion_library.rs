//! Finds the library that a module's own tests assert with.

use std::fs;

use junit::emit::{GENERATED, Library};

use super::Module;

const MOST_FILES: usize = 150;

/// The one that most files use, if the tests' class path has it.
pub fn usual(module: &Module) -> Library {
    let layout = &module.layout;
    let files = layout.written_files(&layout.test_sources).into_iter();
    let texts = files
        .filter_map(|file| {
            Some(base::text::decode(&fs::read(file).ok()?, layout.charset()).to_string())
        })
        .filter(|text| !text.contains(GENERATED));
    let used: Vec<Library> = texts
        .filter_map(|text| used_in(&text))
        .take(MOST_FILES)
        .collect();
    let is_there =
        |one: &Library| *one == Library::Junit || module.api.class(one.class().into()).is_some();
    // Of equal ones, the last is taken.
    let candidates = Library::ALL.into_iter().rev().filter(is_there);
    candidates
        .max_by_key(|one| used.iter().filter(|other| *other == one).count())
        .unwrap_or(Library::Junit)
}

/// `None` for a file that asserts nothing.
fn used_in(source: &str) -> Option<Library> {
    let count = |starts: &[&str]| -> usize {
        starts
            .iter()
            .map(|start| source.matches(start).count())
            .sum()
    };
    let plain = count(&[
        "assertEquals(",
        "assertTrue(",
        "assertFalse(",
        "assertNull(",
        "assertNotNull(",
    ]);
    if count(&["assertThat("]) <= plain {
        return (plain > 0).then_some(Library::Junit);
    }
    // Hamcrest's matchers also serve other libraries, such as Spring's `MockMvc`.
    let packages = [
        ("org.assertj.", Library::AssertJ),
        ("com.google.common.truth.", Library::Truth),
        ("org.hamcrest.", Library::Hamcrest),
    ];
    let imported = packages
        .into_iter()
        .find(|(package, _)| source.contains(package));
    imported.map(|(_, library)| library)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_counts_for_what_most_of_its_assertions_use() {
        let both = "import static org.hamcrest.Matchers.is; import static org.assertj.core.api.Assertions.*;";
        let sources = [
            format!("{both} assertThat(a).isTrue(); assertThat(b).isNull(); assertTrue(c);"),
            format!("{both} assertThat(a).isTrue(); assertEquals(1, b); assertTrue(c);"),
            format!("{both} mvc.andExpect(status().is(200));"),
            "import static org.hamcrest.CoreMatchers.is; assertThat(a, is(1));".into(),
        ];
        assert_eq!(
            sources.map(|source| used_in(&source)),
            [
                Some(Library::AssertJ),
                Some(Library::Junit),
                None,
                Some(Library::Hamcrest)
            ]
        );
    }
}
