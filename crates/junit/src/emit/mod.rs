//! Prints test cases as JUnit source that needs nothing of ours.

mod asserts;
mod calls;
mod fakes;
mod file;
mod fixtures;
mod fluent;
mod helpers;
mod imports;
mod injection;
mod lines;
mod literal;
mod method;
mod mocks;
mod names;
mod overloads;
mod parse;
mod routes;
mod samples;
mod siblings;
#[cfg(test)]
mod tests;
mod traits;
mod variables;
mod words;

pub use file::{Layout, Line, Rendered, TestFile, TestMethod};
use java::api::simple_name;
pub use lines::identifiers;
use model::sequence::{Assertion, Catalog, Sequence, TestCase};
pub use names::{effect, regression_names, stem};
pub use routes::RouteTest;
use rules::spec::{Claim, Origin, Rule};
use serde::{Deserialize, Serialize};
pub use siblings::{Named, named};

use self::imports::Imports;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
pub enum Junit {
    #[value(name = "4")]
    #[serde(rename = "4")]
    Four,
    #[value(name = "5", alias = "6")]
    #[serde(rename = "5")]
    Five,
}

/// What assertions are written with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    Junit,
    AssertJ,
    Truth,
    Hamcrest,
}

impl Library {
    pub const ALL: [Self; 4] = [Self::Junit, Self::AssertJ, Self::Truth, Self::Hamcrest];

    /// The one that has its `assertThat`.
    pub fn class(self) -> &'static str {
        match self {
            Self::Junit => "org.junit.Assert",
            Self::AssertJ => "org.assertj.core.api.Assertions",
            Self::Truth => "com.google.common.truth.Truth",
            Self::Hamcrest => "org.hamcrest.MatcherAssert",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Style {
    pub junit: Junit,
    pub library: Library,
    /// JUnit has had it since 4.13.
    pub has_assert_throws: bool,
    /// The Java release that the tests are compiled for.
    pub release: u16,
}

/// Prints the tests of one subject. They share their imports, so any of them can stand in one file.
pub struct Printer<'a> {
    catalog: &'a Catalog<'a>,
    imports: Imports<'a>,
    style: Style,
}

impl<'a> Printer<'a> {
    pub fn new(catalog: &'a Catalog<'a>, style: Style) -> Self {
        Self {
            catalog,
            imports: Imports::new(catalog, style),
            style,
        }
    }

    /// Without a name yet: that depends on the file.
    pub fn test(&mut self, test: &TestCase) -> TestMethod {
        method::method(self.catalog, &mut self.imports, test, self.style)
    }

    /// The calls alone, for a report.
    pub fn calls(&mut self, test: &TestCase) -> String {
        let bare = Style {
            junit: Junit::Four,
            library: Library::Junit,
            ..self.style
        };
        method::method(
            self.catalog,
            &mut Imports::new(self.catalog, bare),
            test,
            bare,
        )
        .body()
    }

    /// One statement as an expression, for a message. Its inputs go by the names that their author
    /// gave them.
    pub fn call(&self, sequence: &Sequence, index: usize) -> String {
        self.with_speller(sequence, |speller| {
            speller.expression(index, calls::Context::Free)
        })
    }

    /// What an assertion says of its call, for a message.
    pub fn claim(&self, sequence: &Sequence, assertion: &Assertion) -> String {
        self.with_speller(sequence, |speller| asserts::claim(speller, assertion))
    }

    fn with_speller(
        &self,
        sequence: &Sequence,
        spell: impl FnOnce(&mut calls::Speller) -> String,
    ) -> String {
        let variables = sequence
            .iter()
            .map(|statement| Some(statement.author.as_ref()?.variable?.to_string()))
            .collect();
        let imports = &mut Imports::new(self.catalog, self.style);
        spell(&mut calls::Speller {
            catalog: self.catalog,
            imports,
            sequence,
            variables,
        })
    }

    pub fn disable(&mut self, test: &mut TestMethod, why: &str) {
        let marker = self.imports.class(if self.style.junit == Junit::Five {
            "org.junit.jupiter.api.Disabled"
        } else {
            "org.junit.Ignore"
        });
        test.annotations.insert(
            0,
            format!(
                "@{marker}({})",
                literal::string(&why.encode_utf16().collect::<Vec<_>>())
            ),
        );
    }

    /// An empty test class. Hand it to [`Self::finish`] when all tests are printed.
    pub fn file(&self, name: String, purpose: String) -> TestFile {
        let package = self.catalog.scope.package.to_string();
        TestFile::new(package, name, self.style.junit, purpose)
    }

    /// Gives the files what their tests need.
    pub fn finish<'f>(self, files: impl IntoIterator<Item = &'f mut TestFile>) {
        let (imports, helpers) = self.imports.into_lists();
        for file in files {
            file.imports.clone_from(&imports);
            file.helpers.clone_from(&helpers);
        }
    }
}

/// A class's name as a part of a file's. One outside ASCII would depend on the user's locale.
pub fn file_stem(class: &str) -> String {
    literal::ascii(java::api::local_name(class))
        .replace('\\', "")
        .replace('$', "_")
}

/// `CartRegression2Test` for `CartRegressionTest`. The number goes where a build's filter does not
/// look.
pub fn numbered(class: &str, number: usize) -> String {
    let kinds = ["Regression", "Error", "FalseAlarm", "Amplified", "Recorded"];
    let at = kinds
        .iter()
        .filter_map(|kind| Some(class.rfind(kind)? + kind.len()))
        .max()
        .unwrap_or(class.len());
    format!(
        "{}{number}{}",
        &class[..at],
        class[at..].trim_start_matches(|letter: char| letter.is_ascii_digit())
    )
}

/// The comment of a test that a rule explains.
pub fn quote(rule: &Rule) -> String {
    match &rule.claim {
        Claim::Throws { exception, .. } if !rule.sentence.contains(simple_name(exception)) => {
            format!(
                "Javadoc: \"@throws {} {}\"",
                simple_name(exception),
                rule.sentence
            )
        }
        _ if rule.origin == Origin::Annotation => format!("Annotation: {}", rule.sentence),
        _ => format!("Javadoc: \"{}\"", rule.sentence),
    }
}
