//! Prints test cases as JUnit source that needs nothing of ours.

mod asserts;
mod calls;
mod file;
mod imports;
mod literal;
mod method;
mod names;
mod overloads;

use serde::{Deserialize, Serialize};

pub use file::{Rendered, TestFile, TestMethod};
pub use names::{regression_names, stem};

use self::imports::Imports;
use crate::sequence::{Catalog, TestCase};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
pub enum Junit {
    #[value(name = "4")]
    #[serde(rename = "4")]
    Four,
    #[value(name = "5")]
    #[serde(rename = "5")]
    Five,
}

#[derive(Clone, Copy)]
pub struct Style {
    pub junit: Junit,
    /// JUnit has had it since 4.13.
    pub has_assert_throws: bool,
}

/// Prints the tests of one subject. They share their imports, so any of them can stand in one file.
pub struct Printer<'a> {
    catalog: &'a Catalog<'a>,
    imports: Imports<'a>,
    style: Style,
}

impl<'a> Printer<'a> {
    pub fn new(catalog: &'a Catalog<'a>, style: Style) -> Self {
        Self { catalog, imports: Imports::new(catalog.api, catalog.scope.package), style }
    }

    /// Without a name yet: that depends on the file.
    pub fn test(&mut self, test: &TestCase) -> TestMethod {
        method::method(self.catalog, &mut self.imports, test, self.style)
    }

    /// The calls alone, for a report.
    pub fn calls(&mut self, test: &TestCase) -> String {
        let bare = Style { junit: Junit::Four, ..self.style };
        method::method(self.catalog, &mut Imports::new(self.catalog.api, self.catalog.scope.package), test, bare).body()
    }

    pub fn disable(&mut self, test: &mut TestMethod, why: &str) {
        let marker = self.imports.class(if self.style.junit == Junit::Five {
            "org.junit.jupiter.api.Disabled"
        } else {
            "org.junit.Ignore"
        });
        test.annotations.insert(0, format!("@{marker}({})", literal::string(&why.encode_utf16().collect::<Vec<_>>())));
    }

    /// An empty test class, named after the subject. Give it its imports when all tests are printed.
    pub fn file(&self, subject: &str, suffix: &str, purpose: String) -> TestFile {
        // A file name outside ASCII would depend on the user's locale.
        let stem = literal::ascii(crate::api::local_name(subject)).replace('\\', "").replace('$', "_");
        let package = self.catalog.scope.package.to_string();
        TestFile {
            package,
            name: format!("{stem}{suffix}"),
            junit: self.style.junit,
            purpose,
            imports: Vec::new(),
            tests: Vec::new(),
        }
    }

    pub fn into_imports(self) -> Vec<String> {
        self.imports.into_list()
    }
}
