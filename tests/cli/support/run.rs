//! What a run has reported.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

/// For values whose type a format promises.
pub trait Json {
    fn text(&self) -> &str;
    fn items(&self) -> &[Value];
}

impl Json for Value {
    #[track_caller]
    fn text(&self) -> &str {
        let Some(text) = self.as_str() else {
            panic!("{self} is no string")
        };
        text
    }

    #[track_caller]
    fn items(&self) -> &[Value] {
        let Some(items) = self.as_array() else {
            panic!("{self} is no array")
        };
        items
    }
}

pub struct Run {
    pub has_bug: bool,
    pub messages: String,
    pub report: Value,
    pub out: PathBuf,
}

impl Run {
    pub fn findings(&self, verdict: &str) -> Vec<&Value> {
        self.report["findings"]
            .items()
            .iter()
            .filter(|finding| finding["verdict"] == verdict)
            .collect()
    }

    /// `Class#member` for each finding with that verdict, without packages, sorted and without
    /// repeats.
    pub fn members(&self, verdict: &str) -> Vec<String> {
        let mut members: Vec<String> = self.findings(verdict).into_iter().map(member_of).collect();
        members.sort();
        members.dedup();
        members
    }

    pub fn finding(&self, verdict: &str, member: &str) -> &Value {
        let found = self
            .findings(verdict)
            .into_iter()
            .find(|finding| member_of(finding) == member);
        found
            .unwrap_or_else(|| panic!("no {verdict} for {member} in {:#}", self.report["findings"]))
    }

    pub fn class_names(&self) -> Vec<&str> {
        let classes = self.report["classes"].items().iter();
        classes.map(|class| class["class"].text()).collect()
    }

    pub fn class(&self, simple_name: &str) -> &Value {
        let classes = self.report["classes"].items();
        let found = classes
            .iter()
            .find(|class| without_package(class["class"].text()) == simple_name);
        found.unwrap_or_else(|| panic!("no class {simple_name} in the report"))
    }

    /// A key of the entries in one of a class's lists that are about a member, such as `Cart#add`.
    pub fn notes(&self, list: &str, member: &str, key: &str) -> Vec<&str> {
        let entries = self.class(member.split('#').next().unwrap())[list]
            .items()
            .iter();
        let about =
            entries.filter(|entry| entry["member"].text().starts_with(&format!("{member}(")));
        about.map(|entry| entry[key].text()).collect()
    }

    /// The source of a class's regression tests.
    pub fn tests_of(&self, simple_name: &str) -> String {
        let file = self.class(simple_name)["file"]
            .as_str()
            .unwrap_or_else(|| panic!("{simple_name} has no tests"));
        fs::read_to_string(self.out.join(file)).unwrap()
    }
}

fn member_of(finding: &Value) -> String {
    let class = without_package(finding["class"].text());
    format!("{class}#{}", finding["member"].text())
}

fn without_package(class: &str) -> &str {
    class.rsplit('.').next().unwrap()
}
