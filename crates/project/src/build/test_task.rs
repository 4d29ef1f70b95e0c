//! Which tests a build runs: the filters of Gradle's `test` task, or of one execution of Surefire.

use std::collections::BTreeSet;

use fancy_regex::Regex;
use globset::GlobBuilder;

use super::TestJvm;

#[derive(Clone, Default)]
pub struct TestTask {
    /// Patterns for the files of test classes. Surefire's can start with `!`, and end in
    /// `#method`.
    pub includes: Vec<String>,
    excludes: Vec<String>,
    /// Surefire's `test` has given the patterns, and so it excludes nothing by default.
    is_named: bool,
    /// The classes that Gradle has let through its file patterns, some of which are code.
    candidates: Option<BTreeSet<String>>,
    /// Gradle's patterns for the names of classes and methods.
    pub name_filters: Vec<String>,
    excluded_names: Vec<String>,
    /// Tags or categories, and the JUnit Platform's engines, each under its key in the
    /// description.
    pub labels: Vec<(String, String)>,
    pub jvm: TestJvm,
}

/// Regular expressions for `a.Class` and `a.Class.method`, which Java reads too. No inclusion means
/// all.
#[derive(Default)]
pub struct NamePatterns {
    pub included: Vec<String>,
    pub excluded: Vec<String>,
}

impl TestTask {
    /// Takes a line of the build's description. It passes over those that are not about choosing
    /// tests.
    pub(super) fn note(&mut self, key: &str, value: &str) {
        let listed = value
            .split(',')
            .map(str::trim)
            .filter(|entry| !entry.is_empty())
            .map(str::to_owned);
        match key {
            "include" => self.includes.extend(listed),
            "only" => {
                self.includes.extend(listed);
                self.is_named = true;
            }
            "exclude" => self.excludes.extend(listed),
            "candidates" => self.candidates = Some(listed.collect()),
            "name-filter" => self.name_filters.push(value.into()),
            "excluded-name" => self.excluded_names.push(value.into()),
            "group" | "excluded-group" | "engine" | "excluded-engine" => self
                .labels
                .extend(listed.map(|label| (key.to_owned(), label))),
            _ => {}
        }
    }

    pub(super) fn use_surefires_defaults(&mut self) {
        if self.includes.is_empty() {
            self.includes = ["**/Test*", "**/*Test", "**/*Tests", "**/*TestCase"]
                .map(str::to_owned)
                .into();
        }
        // Classes marked `@Nested` still run, with their outer class.
        if self.excludes.is_empty() && !self.is_named {
            self.excludes.push("**/*$*".into());
        }
    }

    pub(super) fn groups(&self) -> Vec<&str> {
        self.labels
            .iter()
            .filter(|(key, _)| key == "group")
            .map(|(_, group)| group.as_str())
            .collect()
    }

    /// Whether the build looks for tests in this compiled class. [`Self::name_patterns`] has the
    /// last word.
    pub fn looks_into(&self, class: &str) -> bool {
        match &self.candidates {
            Some(candidates) => candidates.contains(class),
            None => self.admits_file(class),
        }
    }

    /// Whether the build would run a new class of this name.
    pub fn would_run(&self, class: &str) -> bool {
        let test = format!("{class}.test");
        let names_it = |filter: &String| {
            [class, &test]
                .iter()
                .any(|name| is_match(&gradles_regex(filter), name))
        };
        self.admits_file(class)
            && (self.name_filters.is_empty() || self.name_filters.iter().any(names_it))
            && !self.excluded_names.iter().any(names_it)
    }

    /// What chooses among the tests of these classes.
    pub fn name_patterns(&self, classes: &[&str]) -> NamePatterns {
        let mut patterns = NamePatterns {
            included: self
                .name_filters
                .iter()
                .map(|filter| gradles_regex(filter))
                .collect(),
            excluded: self
                .excluded_names
                .iter()
                .map(|filter| gradles_regex(filter))
                .collect(),
        };
        let (included, excluded) = self.file_patterns();
        // Once it looks at methods, Surefire judges a `@Nested` class by its own name.
        let has_methods =
            |patterns: &[FilePattern]| patterns.iter().any(|pattern| pattern.methods.is_some());
        let names_methods = has_methods(&included) || (self.is_named && has_methods(&excluded));
        for class in classes {
            if names_methods {
                patterns.included.extend(
                    included
                        .iter()
                        .filter_map(|pattern| pattern.regex_for(class)),
                );
            }
            patterns.excluded.extend(
                excluded
                    .iter()
                    .filter_map(|pattern| pattern.regex_for(class)),
            );
        }
        patterns
    }

    fn admits_file(&self, class: &str) -> bool {
        let (included, excluded) = self.file_patterns();
        (included.is_empty() || included.iter().any(|pattern| pattern.matches(class)))
            && !excluded
                .iter()
                .any(|pattern| pattern.methods.is_none() && pattern.matches(class))
    }

    /// Those that include, and those that exclude.
    fn file_patterns(&self) -> (Vec<FilePattern<'_>>, Vec<FilePattern<'_>>) {
        let mut included = Vec::new();
        let mut excluded: Vec<_> = self
            .excludes
            .iter()
            .map(|text| FilePattern::parse(text))
            .collect();
        for text in &self.includes {
            match text.strip_prefix('!') {
                Some(negated) => excluded.push(FilePattern::parse(negated)),
                None => included.push(FilePattern::parse(text)),
            }
        }
        (included, excluded)
    }
}

/// `**/*Test.java`, `CartTest#adds*+removes` or `%regex[.*Test.class#adds.*]`.
struct FilePattern<'a> {
    class: &'a str,
    methods: Option<&'a str>,
    is_regex: bool,
}

impl<'a> FilePattern<'a> {
    fn parse(text: &'a str) -> Self {
        let regex = text
            .strip_prefix("%regex[")
            .and_then(|rest| rest.strip_suffix(']'));
        let whole = regex.unwrap_or(text);
        let (class, methods) = whole
            .split_once('#')
            .map_or((whole, None), |(class, methods)| (class, Some(methods)));
        Self {
            class: class.trim(),
            methods,
            is_regex: regex.is_some(),
        }
    }

    /// Surefire looks for a pattern in every package, and takes dots for slashes.
    fn matches(&self, class: &str) -> bool {
        let path = class.replace('.', "/");
        if self.class.is_empty() {
            return true;
        }
        if self.is_regex {
            return is_match(self.class, &format!("{path}.class"));
        }
        let pattern = without_extension(self.class).replace('.', "/");
        let ending = if pattern.ends_with('/') { "**" } else { "" };
        let glob = GlobBuilder::new(&format!("**/{}{ending}", pattern.trim_start_matches("**/")))
            .literal_separator(true)
            .build();
        glob.is_ok_and(|glob| glob.compile_matcher().is_match(&path))
    }

    /// `None` if it is about other classes.
    fn regex_for(&self, class: &str) -> Option<String> {
        if !self.matches(class) {
            return None;
        }
        let class = regex_syntax::escape(class);
        let methods = match self.methods {
            None => ".*".to_owned(),
            Some(regex) if self.is_regex => regex.to_owned(),
            Some(list) => {
                let methods = list
                    .split('+')
                    .map(|method| wildcards(method.trim()).replace(r"\?", "."));
                methods.collect::<Vec<_>>().join("|")
            }
        };
        // JUnit 4 names the runs of a parameterised method `adds[0]`.
        Some(format!(r"{class}\.(?:{methods})(?:\[.*)?"))
    }
}

pub(super) fn without_extension(pattern: &str) -> &str {
    [".java", ".class", ".*"]
        .iter()
        .find_map(|end| pattern.strip_suffix(end))
        .unwrap_or(pattern)
}

/// A pattern that starts with a capital is about the name without its package.
fn gradles_regex(filter: &str) -> String {
    let package = if filter.starts_with(char::is_uppercase) {
        r"(?:.*\.)?"
    } else {
        ""
    };
    format!("{package}{}", wildcards(filter))
}

fn wildcards(pattern: &str) -> String {
    pattern
        .split('*')
        .map(regex_syntax::escape)
        .collect::<Vec<_>>()
        .join(".*")
}

fn is_match(regex: &str, text: &str) -> bool {
    Regex::new(&format!("^(?:{regex})$")).is_ok_and(|regex| regex.is_match(text).unwrap_or(false))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::Layout;

    const TESTS: [&str; 4] = [
        "shop.CartTest.adds",
        "shop.CartTest.removes[0]",
        "shop.db.StoreIT.saves",
        "shop.Cart$InnerTest.counts",
    ];

    /// The methods that are left, as the suite's runner would choose them.
    fn chosen(description: &str) -> Vec<&'static str> {
        let task = &Layout::parse(description).tasks[0];
        let runs = |test: &&str| {
            let class = test.rsplit_once('.').unwrap().0;
            let NamePatterns { included, excluded } = task.name_patterns(&[class]);
            let names_it = |regex: &String| is_match(regex, class) || is_match(regex, test);
            task.looks_into(class)
                && (included.is_empty() || included.iter().any(names_it))
                && !excluded.iter().any(names_it)
        };
        TESTS
            .into_iter()
            .filter(runs)
            .map(|test| test.rsplit('.').next().unwrap())
            .collect()
    }

    #[test]
    fn follows_the_patterns_of_surefire() {
        let cases: [(&str, &[&str]); 8] = [
            ("", &["adds", "removes[0]"]),
            ("exclude=**/CartTest.java", &["counts"]),
            (
                "include=**/*\nexclude=**/db/",
                &["adds", "removes[0]", "counts"],
            ),
            (
                "include=CartTest#rem?ves+other, *IT",
                &["removes[0]", "saves"],
            ),
            ("only=*Test, !#adds", &["removes[0]", "counts"]),
            ("include=#add*", &["adds"]),
            ("include=*Test, !CartTest#adds", &["removes[0]"]),
            ("include=%regex[.*/Cart.*#r.*]", &["removes[0]"]),
        ];
        for (lines, expected) in cases {
            assert_eq!(
                chosen(&format!("surefire=3.5.2\n{lines}")),
                expected,
                "{lines}"
            );
        }
    }

    #[test]
    fn follows_the_filter_of_gradle() {
        let cases: [(&str, &[&str]); 6] = [
            ("excluded-name=*IT", &["adds", "removes[0]", "counts"]),
            ("name-filter=CartTest.adds", &["adds"]),
            ("name-filter=*db*", &["saves"]),
            (
                "name-filter=shop.Cart*\nexcluded-name=*.rem*",
                &["adds", "counts"],
            ),
            ("candidates=shop.db.StoreIT", &["saves"]),
            ("candidates=", &[]),
        ];
        for (lines, expected) in cases {
            assert_eq!(chosen(lines), expected, "{lines}");
        }
    }
}
